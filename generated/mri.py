"""A solver written by `proxdsl compile` for the numba backend. Edit the model, not this file."""

from proxdsl.runtime import calls, views
from proxdsl.runtime.cpu import kernel
from proxdsl.runtime.cpu.scalars import absolute, isfinite, real, simd, sqrt, where, wrap
from proxdsl.runtime.loading import solver_class

# The model, and then any files that it imports.
SOURCES = {
    'mri.prox': """\
# Multi-coil compressed-sensing MRI. S holds the coil sensitivities.
unknown x[H, W] complex
data    S[C, H, W] complex
data    m[H, W] bool
param   lam

Phi = fft(over=(H, W), centered=true) @ diag(S)
observe y[C, H, W] = Phi @ x + noise(sigma) where m

minimize misfit(y) + lam * norm1(detail() @ wavelet("db4", levels=3) @ x)
scheme fista
""",
}

# The scheme is fista, as asked.
#
#     f (smooth): misfit(y)
#     g (simple): norm1(detail() @ wavelet("db4", levels=3) @ x)
#
#     setting gamma = 1 / where(f.lipschitz > 0, f.lipschitz, curvature)
#     state x = start
#     state z = start
#     state t = 1
#     state turn = 0
#     force = f.grad(z)
#     x' = g.prox(z - gamma * force, gamma)
#     t' = (1 + sqrt(1 + 4 * t^2)) / 2
#     z' = x' + where(t > 32 and abs(x') == 0, 0, (t - 1) / t' * (x' - x))
#     turn' = dot(z - x', x' - x)
#     adapt t = where(turn > 0 or t > 0.2 / sqrt(eps), 1, t)
#     residual unbalanced(x' - z, x, gamma * f.forces(z))
#     return x
#
# A name that starts with d is a tangent, with a first axis of D directions.


@kernel.reaching()
def step__joined(first, last, C, H, W, n, z_re, S_im, z_im, S_re, joined):
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i1 * W
            row2 = i0 * W * H + i1 * W
            row3 = i0 * n * H + i1 * n
            for i2 in simd(0, W):
                z_re_ = z_re[row + i2]
                S_im_ = S_im[row2 + i2]
                z_im_ = z_im[row + i2]
                S_re_ = S_re[row2 + i2]
                value = z_re_ * S_im_ + z_im_ * S_re_
                value2 = z_re_ * S_re_ - z_im_ * S_im_
                joined[row3 + 2 * i2 + 1] = value
                joined[row3 + 2 * i2] = value2


@kernel.reaching()
def step__total(first, last, C, H, W, n, S_im, joined, S_re, total, total2, total_rows, total2_rows):
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            row3 = total_rows[i1]
            row4 = total2_rows[i1]
            for i2 in simd(0, W):
                S_im_ = S_im[row + i2]
                joined_ = joined[row2 + 2 * i2 + 1]
                S_re_ = S_re[row + i2]
                joined_2 = joined[row2 + 2 * i2]
                value = S_im_ * joined_ + S_re_ * joined_2
                value2 = S_re_ * joined_ - S_im_ * joined_2
                total[row3 + i2] = where(i0 > 0, total[row3 + i2], real(0)) + value
                total2[row4 + i2] = where(i0 > 0, total2[row4 + i2], real(0)) + value2


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step__t(first, last, H, W, z_re, gamma, total, from_S_im_weight, z_im, total2, from_S_re_weight, t2, t3, total_rows, total2_rows, t2_rows, t3_rows):
    gamma_ = gamma[0]
    for i0 in range(first, last):
        row = total_rows[i0]
        row2 = i0 * W
        row3 = total2_rows[i0]
        row4 = t2_rows[i0]
        row5 = t3_rows[i0]
        for i1 in simd(0, W):
            force_re = total[row + i1] - from_S_im_weight[row2 + i1]
            force_im = total2[row3 + i1] - from_S_re_weight[row2 + i1]
            value = z_re[row2 + i1] - gamma_ * force_re
            value2 = z_im[row2 + i1] - gamma_ * force_im
            t2[row4 + i1] = value
            t3[row5 + i1] = value2


@kernel.reaching(t2=(0, 0, 0), t3=(0, 0, 0), joined2=(0, 0, 0), joined3=(0, 0, 0))
def step__joined2(first, last, n, W, n2, n3, t2, t3, joined2, joined3, t2_rows, t3_rows, joined2_rows, joined3_rows):
    for i0 in range(first, last):
        row = t2_rows[i0 + n2]
        row2 = t3_rows[i0 + n2]
        row3 = joined2_rows[i0 + n3]
        row4 = joined3_rows[i0 + n3]
        for i1 in simd(0, W):
            value = t2[row + i1]
            value2 = t3[row2 + i1]
            joined2[row3 + i1] = value
            joined3[row4 + i1] = value2


@kernel.reaching(t2=(2, -3, 4), t3=(2, -3, 4))
def step__t2(first, last, n, W, t2, t3, t4, t5, joined2, joined3, t2_rows, t3_rows, t4_rows, t5_rows, joined2_rows, joined3_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 2, n)
        row = t2_rows[2 * wrapped]
        wrapped2 = wrap(i0, 1, n)
        row2 = t2_rows[2 * wrapped2 + 1]
        row3 = t2_rows[2 * wrapped2]
        row4 = t2_rows[2 * i0 + 1]
        row5 = t2_rows[2 * i0]
        wrapped3 = wrap(i0, -1, n)
        row6 = t2_rows[2 * wrapped3 + 1]
        row7 = t2_rows[2 * wrapped3]
        wrapped4 = wrap(i0, -2, n)
        row8 = t2_rows[2 * wrapped4 + 1]
        row9 = t3_rows[2 * wrapped]
        row10 = t3_rows[2 * wrapped2 + 1]
        row11 = t3_rows[2 * wrapped2]
        row12 = t3_rows[2 * i0 + 1]
        row13 = t3_rows[2 * i0]
        row14 = t3_rows[2 * wrapped3 + 1]
        row15 = t3_rows[2 * wrapped3]
        row16 = t3_rows[2 * wrapped4 + 1]
        row17 = t4_rows[i0]
        row18 = t5_rows[i0]
        row19 = joined2_rows[i0]
        row20 = joined3_rows[i0]
        for i1 in simd(0, W):
            t2_ = t2[row + i1]
            t2_2 = t2[row2 + i1]
            t2_3 = t2[row3 + i1]
            t2_4 = t2[row4 + i1]
            t2_5 = t2[row5 + i1]
            t2_6 = t2[row6 + i1]
            t2_7 = t2[row7 + i1]
            t2_8 = t2[row8 + i1]
            t = real(-0.2303778133088965) * t2_ + real(0.7148465705529157) * t2_2 + real(-0.6308807679298589) * t2_3 + real(-0.027983769416859854) * t2_4 + (real(0.18703481171909309) * t2_5 + real(0.030841381835560764) * t2_6 + real(-0.0328830116668852) * t2_7 + real(-0.010597401785069032) * t2_8)
            t3_ = t3[row9 + i1]
            t3_2 = t3[row10 + i1]
            t3_3 = t3[row11 + i1]
            t3_4 = t3[row12 + i1]
            t3_5 = t3[row13 + i1]
            t3_6 = t3[row14 + i1]
            t3_7 = t3[row15 + i1]
            t3_8 = t3[row16 + i1]
            t6 = real(-0.2303778133088965) * t3_ + real(0.7148465705529157) * t3_2 + real(-0.6308807679298589) * t3_3 + real(-0.027983769416859854) * t3_4 + (real(0.18703481171909309) * t3_5 + real(0.030841381835560764) * t3_6 + real(-0.0328830116668852) * t3_7 + real(-0.010597401785069032) * t3_8)
            t7 = real(-0.010597401785069032) * t2_ + real(0.0328830116668852) * t2_2 + real(0.030841381835560764) * t2_3 + real(-0.18703481171909309) * t2_4 + (real(-0.027983769416859854) * t2_5 + real(0.6308807679298589) * t2_6 + real(0.7148465705529157) * t2_7 + real(0.2303778133088965) * t2_8)
            t8 = real(-0.010597401785069032) * t3_ + real(0.0328830116668852) * t3_2 + real(0.030841381835560764) * t3_3 + real(-0.18703481171909309) * t3_4 + (real(-0.027983769416859854) * t3_5 + real(0.6308807679298589) * t3_6 + real(0.7148465705529157) * t3_7 + real(0.2303778133088965) * t3_8)
            t4[row17 + i1] = t
            t5[row18 + i1] = t6
            joined2[row19 + i1] = t7
            joined3[row20 + i1] = t8


@kernel.reaching()
def step__joined3(first, last, n, n2, n3, n4, t4, t5, joined4, joined5, t4_rows, t5_rows, joined4_rows, joined5_rows):
    for i0 in range(first, last):
        row = t4_rows[i0]
        row2 = t5_rows[i0]
        row3 = joined4_rows[i0]
        row4 = joined5_rows[i0]
        for i1 in simd(0, n2):
            value = t4[row + i1 + n3]
            value2 = t5[row2 + i1 + n3]
            joined4[row3 + i1 + n4] = value
            joined5[row4 + i1 + n4] = value2


@kernel.reaching()
def step__t3(first, last, n, n2, lam, gamma_lam, t4, t5, t6, joined4, joined5, t7, t4_rows, t5_rows, t6_rows, joined4_rows, joined5_rows, t7_rows):
    test = lam[0] > real(0.0)
    gamma_lam_ = gamma_lam[0]
    for i0 in range(first, last):
        row = t4_rows[i0]
        row2 = t5_rows[i0]
        row3 = t6_rows[i0]
        row4 = joined4_rows[i0]
        row5 = joined5_rows[i0]
        row6 = t7_rows[i0]
        for i1 in simd(0, n2):
            wrapped = wrap(i1, 2, n2)
            t4_ = t4[row + 2 * wrapped]
            wrapped2 = wrap(i1, 1, n2)
            t4_2 = t4[row + 2 * wrapped2 + 1]
            t4_3 = t4[row + 2 * wrapped2]
            t4_4 = t4[row + 2 * i1 + 1]
            t4_5 = t4[row + 2 * i1]
            wrapped3 = wrap(i1, -1, n2)
            t4_6 = t4[row + 2 * wrapped3 + 1]
            t4_7 = t4[row + 2 * wrapped3]
            wrapped4 = wrap(i1, -2, n2)
            t4_8 = t4[row + 2 * wrapped4 + 1]
            t = real(-0.2303778133088965) * t4_ + real(0.7148465705529157) * t4_2 + real(-0.6308807679298589) * t4_3 + real(-0.027983769416859854) * t4_4 + (real(0.18703481171909309) * t4_5 + real(0.030841381835560764) * t4_6 + real(-0.0328830116668852) * t4_7 + real(-0.010597401785069032) * t4_8)
            t5_ = t5[row2 + 2 * wrapped]
            t5_2 = t5[row2 + 2 * wrapped2 + 1]
            t5_3 = t5[row2 + 2 * wrapped2]
            t5_4 = t5[row2 + 2 * i1 + 1]
            t5_5 = t5[row2 + 2 * i1]
            t5_6 = t5[row2 + 2 * wrapped3 + 1]
            t5_7 = t5[row2 + 2 * wrapped3]
            t5_8 = t5[row2 + 2 * wrapped4 + 1]
            t2 = real(-0.2303778133088965) * t5_ + real(0.7148465705529157) * t5_2 + real(-0.6308807679298589) * t5_3 + real(-0.027983769416859854) * t5_4 + (real(0.18703481171909309) * t5_5 + real(0.030841381835560764) * t5_6 + real(-0.0328830116668852) * t5_7 + real(-0.010597401785069032) * t5_8)
            t3 = sqrt(t * t + t2 * t2)
            test2 = gamma_lam_ < t3
            t8 = where(t3 > real(0.0), real(1) / t3, real(0.0))
            t9 = real(-0.010597401785069032) * t4_ + real(0.0328830116668852) * t4_2 + real(0.030841381835560764) * t4_3 + real(-0.18703481171909309) * t4_4 + (real(-0.027983769416859854) * t4_5 + real(0.6308807679298589) * t4_6 + real(0.7148465705529157) * t4_7 + real(0.2303778133088965) * t4_8)
            t10 = real(-0.010597401785069032) * t5_ + real(0.0328830116668852) * t5_2 + real(0.030841381835560764) * t5_3 + real(-0.18703481171909309) * t5_4 + (real(-0.027983769416859854) * t5_5 + real(0.6308807679298589) * t5_6 + real(0.7148465705529157) * t5_7 + real(0.2303778133088965) * t5_8)
            value = where(test, where(test2, t - gamma_lam_ * (t8 * t), real(0.0)), t)
            value2 = where(test, where(test2, t2 - gamma_lam_ * (t8 * t2), real(0.0)), t2)
            t6[row3 + i1] = value
            joined4[row4 + i1] = t9
            joined5[row5 + i1] = t10
            t7[row6 + i1] = value2


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step__t4(first, last, n, n2, lam, gamma_lam, joined4, joined5, t12, t13, joined4_rows, joined5_rows, t12_rows, t13_rows):
    test = lam[0] > real(0.0)
    gamma_lam_ = gamma_lam[0]
    for i0 in range(first, last):
        row = joined4_rows[i0]
        row2 = joined5_rows[i0]
        row3 = t12_rows[i0]
        row4 = t13_rows[i0]
        for i1 in simd(0, n2):
            joined4_ = joined4[row + i1]
            joined5_ = joined5[row2 + i1]
            t = sqrt(joined4_ * joined4_ + joined5_ * joined5_)
            test2 = gamma_lam_ < t
            t2 = where(t > real(0.0), real(1) / t, real(0.0))
            value = where(test, where(test2, joined4_ - gamma_lam_ * (t2 * joined4_), real(0.0)), joined4_)
            value2 = where(test, where(test2, joined5_ - gamma_lam_ * (t2 * joined5_), real(0.0)), joined5_)
            t12[row3 + i1] = value
            t13[row4 + i1] = value2


@kernel.reaching()
def step__joined4(first, last, n, n2, t6, t12, t7, t13, joined14, joined15, t6_rows, t12_rows, t7_rows, t13_rows, joined14_rows, joined15_rows):
    for i0 in range(first, last):
        row = t6_rows[i0]
        row2 = t12_rows[i0]
        row3 = t7_rows[i0]
        row4 = t13_rows[i0]
        row5 = joined14_rows[i0]
        row6 = joined15_rows[i0]
        for i1 in simd(0, n2):
            t6_ = t6[row + i1]
            t12_ = t12[row2 + i1]
            wrapped = wrap(i1, 2, n2)
            t = real(-0.027983769416859854) * t6_ + real(-0.18703481171909309) * t12_ + real(-0.010597401785069032) * t6[row + wrapped] + real(0.2303778133088965) * t12[row2 + wrapped]
            wrapped2 = wrap(i1, 1, n2)
            t6_2 = t6[row + wrapped2]
            t12_2 = t12[row2 + wrapped2]
            wrapped3 = wrap(i1, -1, n2)
            t6_3 = t6[row + wrapped3]
            t12_3 = t12[row2 + wrapped3]
            t2 = t + (real(0.030841381835560764) * t6_2 + real(0.6308807679298589) * t12_2 + real(0.7148465705529157) * t6_3 + real(0.0328830116668852) * t12_3)
            wrapped4 = wrap(i1, -2, n2)
            t3 = real(-0.6308807679298589) * t6_3 + real(0.030841381835560764) * t12_3 + real(-0.2303778133088965) * t6[row + wrapped4] + real(-0.010597401785069032) * t12[row2 + wrapped4]
            t4 = real(0.18703481171909309) * t6_ + real(-0.027983769416859854) * t12_ + real(-0.0328830116668852) * t6_2 + real(0.7148465705529157) * t12_2 + t3
            t7_ = t7[row3 + i1]
            t13_ = t13[row4 + i1]
            t5 = real(-0.027983769416859854) * t7_ + real(-0.18703481171909309) * t13_ + real(-0.010597401785069032) * t7[row3 + wrapped] + real(0.2303778133088965) * t13[row4 + wrapped]
            t7_2 = t7[row3 + wrapped2]
            t13_2 = t13[row4 + wrapped2]
            t7_3 = t7[row3 + wrapped3]
            t13_3 = t13[row4 + wrapped3]
            t8 = t5 + (real(0.030841381835560764) * t7_2 + real(0.6308807679298589) * t13_2 + real(0.7148465705529157) * t7_3 + real(0.0328830116668852) * t13_3)
            t9 = real(-0.6308807679298589) * t7_3 + real(0.030841381835560764) * t13_3 + real(-0.2303778133088965) * t7[row3 + wrapped4] + real(-0.010597401785069032) * t13[row4 + wrapped4]
            t10 = real(0.18703481171909309) * t7_ + real(-0.027983769416859854) * t13_ + real(-0.0328830116668852) * t7_2 + real(0.7148465705529157) * t13_2 + t9
            joined14[row5 + 2 * i1 + 1] = t2
            joined14[row5 + 2 * i1] = t4
            joined15[row6 + 2 * i1 + 1] = t8
            joined15[row6 + 2 * i1] = t10


@kernel.reaching()
def step__t5(first, last, n, n2, lam, gamma_lam, joined16, joined17, t24, t25, t26, t27, joined16_rows, joined17_rows, t24_rows, t25_rows, t26_rows, t27_rows):
    test = lam[0] > real(0.0)
    gamma_lam_ = gamma_lam[0]
    for i0 in range(first, last):
        row = joined16_rows[i0]
        row2 = joined17_rows[i0]
        row3 = t24_rows[i0]
        row4 = t25_rows[i0]
        row5 = t26_rows[i0]
        row6 = t27_rows[i0]
        for i1 in simd(0, n2):
            wrapped = wrap(i1, 2, n2)
            joined16_ = joined16[row + 2 * wrapped]
            wrapped2 = wrap(i1, 1, n2)
            joined16_2 = joined16[row + 2 * wrapped2 + 1]
            joined16_3 = joined16[row + 2 * wrapped2]
            joined16_4 = joined16[row + 2 * i1 + 1]
            joined16_5 = joined16[row + 2 * i1]
            wrapped3 = wrap(i1, -1, n2)
            joined16_6 = joined16[row + 2 * wrapped3 + 1]
            joined16_7 = joined16[row + 2 * wrapped3]
            wrapped4 = wrap(i1, -2, n2)
            joined16_8 = joined16[row + 2 * wrapped4 + 1]
            t = real(-0.2303778133088965) * joined16_ + real(0.7148465705529157) * joined16_2 + real(-0.6308807679298589) * joined16_3 + real(-0.027983769416859854) * joined16_4 + (real(0.18703481171909309) * joined16_5 + real(0.030841381835560764) * joined16_6 + real(-0.0328830116668852) * joined16_7 + real(-0.010597401785069032) * joined16_8)
            joined17_ = joined17[row2 + 2 * wrapped]
            joined17_2 = joined17[row2 + 2 * wrapped2 + 1]
            joined17_3 = joined17[row2 + 2 * wrapped2]
            joined17_4 = joined17[row2 + 2 * i1 + 1]
            joined17_5 = joined17[row2 + 2 * i1]
            joined17_6 = joined17[row2 + 2 * wrapped3 + 1]
            joined17_7 = joined17[row2 + 2 * wrapped3]
            joined17_8 = joined17[row2 + 2 * wrapped4 + 1]
            t2 = real(-0.2303778133088965) * joined17_ + real(0.7148465705529157) * joined17_2 + real(-0.6308807679298589) * joined17_3 + real(-0.027983769416859854) * joined17_4 + (real(0.18703481171909309) * joined17_5 + real(0.030841381835560764) * joined17_6 + real(-0.0328830116668852) * joined17_7 + real(-0.010597401785069032) * joined17_8)
            t3 = sqrt(t * t + t2 * t2)
            test2 = gamma_lam_ < t3
            t4 = where(t3 > real(0.0), real(1) / t3, real(0.0))
            t5 = real(-0.010597401785069032) * joined16_ + real(0.0328830116668852) * joined16_2 + real(0.030841381835560764) * joined16_3 + real(-0.18703481171909309) * joined16_4 + (real(-0.027983769416859854) * joined16_5 + real(0.6308807679298589) * joined16_6 + real(0.7148465705529157) * joined16_7 + real(0.2303778133088965) * joined16_8)
            t6 = real(-0.010597401785069032) * joined17_ + real(0.0328830116668852) * joined17_2 + real(0.030841381835560764) * joined17_3 + real(-0.18703481171909309) * joined17_4 + (real(-0.027983769416859854) * joined17_5 + real(0.6308807679298589) * joined17_6 + real(0.7148465705529157) * joined17_7 + real(0.2303778133088965) * joined17_8)
            value = where(test, where(test2, t - gamma_lam_ * (t4 * t), real(0.0)), t)
            value2 = where(test, where(test2, t2 - gamma_lam_ * (t4 * t2), real(0.0)), t2)
            t24[row3 + i1] = value
            t25[row4 + i1] = t5
            t26[row5 + i1] = value2
            t27[row6 + i1] = t6


@kernel.reaching()
def step__joined5(first, last, n, n2, n3, joined16, joined17, joined22, joined23, joined16_rows, joined17_rows, joined22_rows, joined23_rows):
    for i0 in range(first, last):
        row = joined16_rows[i0]
        row2 = joined17_rows[i0]
        row3 = joined22_rows[i0]
        row4 = joined23_rows[i0]
        for i1 in simd(0, n2):
            value = joined16[row + i1 + n3]
            value2 = joined17[row2 + i1 + n3]
            joined22[row3 + i1 + n3] = value
            joined23[row4 + i1 + n3] = value2


@kernel.reaching(joined24=(1, -2, 2), joined22=(1, -2, 2), joined25=(1, -2, 2), joined23=(1, -2, 2), joined26=(2, 0, 1), joined27=(2, 0, 1))
def step__joined6(first, last, n, n2, joined24, joined22, joined25, joined23, joined26, joined27, joined24_rows, joined22_rows, joined25_rows, joined23_rows, joined26_rows, joined27_rows):
    for i0 in range(first, last):
        row = joined24_rows[i0]
        row2 = joined22_rows[i0]
        wrapped = wrap(i0, 2, n)
        row3 = joined24_rows[wrapped]
        row4 = joined22_rows[wrapped]
        wrapped2 = wrap(i0, 1, n)
        row5 = joined24_rows[wrapped2]
        row6 = joined22_rows[wrapped2]
        wrapped3 = wrap(i0, -1, n)
        row7 = joined24_rows[wrapped3]
        row8 = joined22_rows[wrapped3]
        wrapped4 = wrap(i0, -2, n)
        row9 = joined24_rows[wrapped4]
        row10 = joined22_rows[wrapped4]
        row11 = joined25_rows[i0]
        row12 = joined23_rows[i0]
        row13 = joined25_rows[wrapped]
        row14 = joined23_rows[wrapped]
        row15 = joined25_rows[wrapped2]
        row16 = joined23_rows[wrapped2]
        row17 = joined25_rows[wrapped3]
        row18 = joined23_rows[wrapped3]
        row19 = joined25_rows[wrapped4]
        row20 = joined23_rows[wrapped4]
        row21 = joined26_rows[2 * i0 + 1]
        row22 = joined26_rows[2 * i0]
        row23 = joined27_rows[2 * i0 + 1]
        row24 = joined27_rows[2 * i0]
        for i1 in simd(0, n2):
            joined24_ = joined24[row + i1]
            joined22_ = joined22[row2 + i1]
            t = real(-0.027983769416859854) * joined24_ + real(-0.18703481171909309) * joined22_ + real(-0.010597401785069032) * joined24[row3 + i1] + real(0.2303778133088965) * joined22[row4 + i1]
            joined24_2 = joined24[row5 + i1]
            joined22_2 = joined22[row6 + i1]
            joined24_3 = joined24[row7 + i1]
            joined22_3 = joined22[row8 + i1]
            t2 = t + (real(0.030841381835560764) * joined24_2 + real(0.6308807679298589) * joined22_2 + real(0.7148465705529157) * joined24_3 + real(0.0328830116668852) * joined22_3)
            t3 = real(-0.6308807679298589) * joined24_3 + real(0.030841381835560764) * joined22_3 + real(-0.2303778133088965) * joined24[row9 + i1] + real(-0.010597401785069032) * joined22[row10 + i1]
            t4 = real(0.18703481171909309) * joined24_ + real(-0.027983769416859854) * joined22_ + real(-0.0328830116668852) * joined24_2 + real(0.7148465705529157) * joined22_2 + t3
            joined25_ = joined25[row11 + i1]
            joined23_ = joined23[row12 + i1]
            t5 = real(-0.027983769416859854) * joined25_ + real(-0.18703481171909309) * joined23_ + real(-0.010597401785069032) * joined25[row13 + i1] + real(0.2303778133088965) * joined23[row14 + i1]
            joined25_2 = joined25[row15 + i1]
            joined23_2 = joined23[row16 + i1]
            joined25_3 = joined25[row17 + i1]
            joined23_3 = joined23[row18 + i1]
            t6 = t5 + (real(0.030841381835560764) * joined25_2 + real(0.6308807679298589) * joined23_2 + real(0.7148465705529157) * joined25_3 + real(0.0328830116668852) * joined23_3)
            t7 = real(-0.6308807679298589) * joined25_3 + real(0.030841381835560764) * joined23_3 + real(-0.2303778133088965) * joined25[row19 + i1] + real(-0.010597401785069032) * joined23[row20 + i1]
            t8 = real(0.18703481171909309) * joined25_ + real(-0.027983769416859854) * joined23_ + real(-0.0328830116668852) * joined25_2 + real(0.7148465705529157) * joined23_2 + t7
            joined26[row21 + i1] = t2
            joined26[row22 + i1] = t4
            joined27[row23 + i1] = t6
            joined27[row24 + i1] = t8


@kernel.reaching()
def step__z_re(first, last, H, W, x_next_re, t, x_next_im, x_re, x_im, z_re, z_im, turn_next, x_next_re_rows, x_next_im_rows):
    t_ = t[0]
    t_next = real(0.5) * (real(1.0) + sqrt(real(1.0) + real(4.0) * (t_ * t_)))
    test = (where(t_ > real(32.0), real(1.0), real(0.0)) == real(0.0)) == 0
    t2 = (t_ + real(-1.0)) * (real(1) / t_next)
    for i0 in range(first, last):
        row = x_next_re_rows[i0]
        row2 = x_next_im_rows[i0]
        row3 = i0 * W
        for i1 in simd(0, W):
            x_next_re_ = x_next_re[row + i1]
            x_next_im_ = x_next_im[row2 + i1]
            test2 = test & (sqrt(x_next_re_ * x_next_re_ + x_next_im_ * x_next_im_) == real(0.0))
            t3 = x_next_re_ - x_re[row3 + i1]
            z_next_re = x_next_re_ + where(test2, real(0.0), t2 * t3)
            t4 = x_next_im_ - x_im[row3 + i1]
            z_next_im = x_next_im_ + where(test2, real(0.0), t2 * t4)
            value = (z_re[row3 + i1] - x_next_re_) * t3 + (z_im[row3 + i1] - x_next_im_) * t4
            z_re[row3 + i1] = z_next_re
            z_im[row3 + i1] = z_next_im
            turn_next[i0] += value
            x_re[row3 + i1] = x_next_re_
            x_im[row3 + i1] = x_next_im_


@kernel
def step__turn(first, last, turn_next, t, turn):
    t_ = t[0]
    t_next = real(0.5) * (real(1.0) + sqrt(real(1.0) + real(4.0) * (t_ * t_)))
    value = turn_next[0]
    turn[0] = value
    t[0] = t_next


def step(run, C, H, W, lam, gamma_lam, z_re, gamma, S_im, S_re, z_im, weight, from_S_im_weight, from_S_re_weight, t, x_re, x_im):
    """One iteration of fista."""
    H2 = (H + 1) // 2
    H3 = H // 2
    W2 = (W + 1) // 2
    W3 = W // 2
    H4 = (H2 + 1) // 2
    H5 = H2 // 2
    W4 = (W2 + 1) // 2
    W5 = W2 // 2
    H6 = (H4 + 1) // 2
    H7 = H4 // 2
    W6 = (W4 + 1) // 2
    W7 = W4 // 2
    joined = run.empty(C, H, 2*W)
    run.launch(step__joined, (C, H, W), 1, [C, H, W, 2*W], [z_re, S_im, z_im, S_re, joined])
    run.call(calls.fft_filtered, joined, joined, weight, axes=(-2, -1), centered=True)
    total = run.rows(H, W)
    total2 = run.rows(H, W)
    run.launch(step__total, (C, H, W), 1, [C, H, W, 2*W], [S_im, joined, S_re, total, total2])
    run.release(joined)
    t2 = run.rows(H, W)
    t3 = run.rows(H, W)
    run.launch(step__t, (H, W), 0, [H, W], [z_re, gamma, total, from_S_im_weight, z_im, total2, from_S_re_weight, t2, t3])
    joined2 = run.rows(H2, W)
    joined3 = run.rows(H2, W)
    run.launch(step__joined2, (H - 2*H3, W), 0, [H - 2*H3, W, 2*H3, H3], [t2, t3, joined2, joined3])
    t4 = run.rows(H3, W)
    t5 = run.rows(H3, W)
    run.launch(step__t2, (H3, W), 0, [H3, W], [t2, t3, t4, t5, joined2, joined3])
    joined4 = run.rows(H3, W2)
    joined5 = run.rows(H3, W2)
    run.launch(step__joined3, (H3, W - 2*W3), 0, [H3, W - 2*W3, 2*W3, W3], [t4, t5, joined4, joined5])
    joined6 = run.rows(H2, W2)
    joined7 = run.rows(H2, W2)
    run.launch(step__joined3, (H2, W - 2*W3), 0, [H2, W - 2*W3, 2*W3, W3], [joined2, joined3, joined6, joined7])
    t6 = run.rows(H3, W3)
    t7 = run.rows(H3, W3)
    run.launch(step__t3, (H3, W3), 0, [H3, W3], [lam, gamma_lam, t4, t5, t6, joined4, joined5, t7])
    t8 = run.rows(H2, W3)
    t9 = run.rows(H2, W3)
    run.launch(step__t3, (H2, W3), 0, [H2, W3], [lam, gamma_lam, joined2, joined3, t8, joined6, joined7, t9])
    joined8 = run.rows(H4, W2)
    joined9 = run.rows(H4, W2)
    run.launch(step__joined2, (H2 - 2*H5, W2), 0, [H2 - 2*H5, W2, 2*H5, H5], [joined6, joined7, joined8, joined9])
    t10 = run.rows(H5, W2)
    t11 = run.rows(H5, W2)
    run.launch(step__t2, (H5, W2), 0, [H5, W2], [joined6, joined7, t10, t11, joined8, joined9])
    t12 = run.rows(H3, W2)
    t13 = run.rows(H3, W2)
    run.launch(step__t4, (H3, W2), 0, [H3, W2], [lam, gamma_lam, joined4, joined5, t12, t13])
    joined10 = run.rows(H5, W4)
    joined11 = run.rows(H5, W4)
    run.launch(step__joined3, (H5, W2 - 2*W5), 0, [H5, W2 - 2*W5, 2*W5, W5], [t10, t11, joined10, joined11])
    joined12 = run.rows(H4, W4)
    joined13 = run.rows(H4, W4)
    run.launch(step__joined3, (H4, W2 - 2*W5), 0, [H4, W2 - 2*W5, 2*W5, W5], [joined8, joined9, joined12, joined13])
    joined14 = run.rows(H3, W)
    joined15 = run.rows(H3, W)
    run.launch(step__joined3, (H3, W - 2*W3), 0, [H3, W - 2*W3, W3, 2*W3], [t12, t13, joined14, joined15])
    run.launch(step__joined4, (H3, W3), 0, [H3, W3], [t6, t12, t7, t13, joined14, joined15])
    t14 = run.rows(H5, W5)
    t15 = run.rows(H5, W5)
    run.launch(step__t3, (H5, W5), 0, [H5, W5], [lam, gamma_lam, t10, t11, t14, joined10, joined11, t15])
    t16 = run.rows(H4, W5)
    t17 = run.rows(H4, W5)
    run.launch(step__t3, (H4, W5), 0, [H4, W5], [lam, gamma_lam, joined8, joined9, t16, joined12, joined13, t17])
    joined16 = run.rows(H6, W4)
    joined17 = run.rows(H6, W4)
    run.launch(step__joined2, (H4 - 2*H7, W4), 0, [H4 - 2*H7, W4, 2*H7, H7], [joined12, joined13, joined16, joined17])
    t18 = run.rows(H7, W4)
    t19 = run.rows(H7, W4)
    run.launch(step__t2, (H7, W4), 0, [H7, W4], [joined12, joined13, t18, t19, joined16, joined17])
    t20 = run.rows(H5, W4)
    t21 = run.rows(H5, W4)
    run.launch(step__t4, (H5, W4), 0, [H5, W4], [lam, gamma_lam, joined10, joined11, t20, t21])
    joined18 = run.rows(H7, W6)
    joined19 = run.rows(H7, W6)
    run.launch(step__joined3, (H7, W4 - 2*W7), 0, [H7, W4 - 2*W7, 2*W7, W7], [t18, t19, joined18, joined19])
    joined20 = run.rows(H5, W2)
    joined21 = run.rows(H5, W2)
    run.launch(step__joined3, (H5, W2 - 2*W5), 0, [H5, W2 - 2*W5, W5, 2*W5], [t20, t21, joined20, joined21])
    run.launch(step__joined4, (H5, W5), 0, [H5, W5], [t14, t20, t15, t21, joined20, joined21])
    t22 = run.rows(H7, W7)
    t23 = run.rows(H7, W7)
    run.launch(step__t3, (H7, W7), 0, [H7, W7], [lam, gamma_lam, t18, t19, t22, joined18, joined19, t23])
    t24 = run.rows(H6, W7)
    t25 = run.rows(H6, W7)
    t26 = run.rows(H6, W7)
    t27 = run.rows(H6, W7)
    run.launch(step__t5, (H6, W7), 0, [H6, W7], [lam, gamma_lam, joined16, joined17, t24, t25, t26, t27])
    joined22 = run.rows(H6, W4)
    joined23 = run.rows(H6, W4)
    run.launch(step__joined5, (H6, W4 - 2*W7), 0, [H6, W4 - 2*W7, 2*W7], [joined16, joined17, joined22, joined23])
    t28 = run.rows(H7, W6)
    t29 = run.rows(H7, W6)
    run.launch(step__t4, (H7, W6), 0, [H7, W6], [lam, gamma_lam, joined18, joined19, t28, t29])
    run.launch(step__joined4, (H6, W7), 0, [H6, W7], [t24, t25, t26, t27, joined22, joined23])
    joined24 = run.rows(H7, W4)
    joined25 = run.rows(H7, W4)
    run.launch(step__joined3, (H7, W4 - 2*W7), 0, [H7, W4 - 2*W7, W7, 2*W7], [t28, t29, joined24, joined25])
    run.launch(step__joined4, (H7, W7), 0, [H7, W7], [t22, t28, t23, t29, joined24, joined25])
    joined26 = run.rows(H4, W4)
    joined27 = run.rows(H4, W4)
    run.launch(step__joined2, (H4 - 2*H7, W4), 0, [H4 - 2*H7, W4, H7, 2*H7], [joined22, joined23, joined26, joined27])
    run.launch(step__joined6, (H7, W4), 0, [H7, W4], [joined24, joined22, joined25, joined23, joined26, joined27])
    joined28 = run.rows(H4, W2)
    joined29 = run.rows(H4, W2)
    run.launch(step__joined3, (H4, W2 - 2*W5), 0, [H4, W2 - 2*W5, W5, 2*W5], [joined26, joined27, joined28, joined29])
    run.launch(step__joined4, (H4, W5), 0, [H4, W5], [t16, joined26, t17, joined27, joined28, joined29])
    joined30 = run.rows(H2, W2)
    joined31 = run.rows(H2, W2)
    run.launch(step__joined2, (H2 - 2*H5, W2), 0, [H2 - 2*H5, W2, H5, 2*H5], [joined28, joined29, joined30, joined31])
    run.launch(step__joined6, (H5, W2), 0, [H5, W2], [joined20, joined28, joined21, joined29, joined30, joined31])
    joined32 = run.rows(H2, W)
    joined33 = run.rows(H2, W)
    run.launch(step__joined3, (H2, W - 2*W3), 0, [H2, W - 2*W3, W3, 2*W3], [joined30, joined31, joined32, joined33])
    run.launch(step__joined4, (H2, W3), 0, [H2, W3], [t8, joined30, t9, joined31, joined32, joined33])
    x_next_re = run.rows(H, W)
    x_next_im = run.rows(H, W)
    run.launch(step__joined2, (H - 2*H3, W), 0, [H - 2*H3, W, H3, 2*H3], [joined32, joined33, x_next_re, x_next_im])
    run.launch(step__joined6, (H3, W), 0, [H3, W], [joined14, joined32, joined15, joined33, x_next_re, x_next_im])
    turn_next = run.empty()
    run.launch(step__z_re, (H, W), 0, [H, W], [x_next_re, t, x_next_im, x_re, x_im, z_re, z_im], [turn_next])
    turn = run.output('turn')
    run.launch(step__turn, (), None, [], [turn_next, t, turn])
    run.release(turn_next)
    return ['x_re', 'x_im', 't', 'z_re', 'z_im', 'turn']


@kernel.reaching()
def step_tangent__joined(first, last, D, C, H, W, n, z_re, S_im, z_im, S_re, dz_re, dz_im, joined, djoined):
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i1 * W
            row2 = i0 * W * H + i1 * W
            row3 = i0 * n * H + i1 * n
            for d in range(D):
                drow = d * W * H + row
                drow2 = d * n * H * C + row3
                for i2 in simd(0, W):
                    z_re_ = z_re[row + i2]
                    S_im_ = S_im[row2 + i2]
                    z_im_ = z_im[row + i2]
                    S_re_ = S_re[row2 + i2]
                    dz_re_ = dz_re[drow + i2]
                    dz_im_ = dz_im[drow + i2]
                    value = z_re_ * S_im_ + z_im_ * S_re_
                    value2 = z_re_ * S_re_ - z_im_ * S_im_
                    dvalue = S_im_ * dz_re_ + S_re_ * dz_im_
                    dvalue2 = S_re_ * dz_re_ - S_im_ * dz_im_
                    joined[row3 + 2 * i2 + 1] = value
                    joined[row3 + 2 * i2] = value2
                    djoined[drow2 + 2 * i2 + 1] = dvalue
                    djoined[drow2 + 2 * i2] = dvalue2


@kernel.reaching()
def step_tangent__total(first, last, D, C, H, W, n, S_im, joined, S_re, djoined, total, total2, dtotal, dtotal2, total_rows, total2_rows, dtotal_rows, dtotal2_rows):
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            row3 = total_rows[i1]
            row4 = total2_rows[i1]
            for d in range(D):
                final = d == D - 1
                drow = d * n * H * C + row2
                drow2 = dtotal_rows[d * H + i1]
                drow3 = dtotal2_rows[d * H + i1]
                for i2 in simd(0, W):
                    S_im_ = S_im[row + i2]
                    joined_ = joined[row2 + 2 * i2 + 1]
                    S_re_ = S_re[row + i2]
                    joined_2 = joined[row2 + 2 * i2]
                    djoined_ = djoined[drow + 2 * i2 + 1]
                    djoined_2 = djoined[drow + 2 * i2]
                    value = S_im_ * joined_ + S_re_ * joined_2
                    value2 = S_re_ * joined_ - S_im_ * joined_2
                    dvalue = S_im_ * djoined_ + S_re_ * djoined_2
                    dvalue2 = S_re_ * djoined_ - S_im_ * djoined_2
                    total[row3 + i2] = where(final, where(i0 > 0, total[row3 + i2], real(0)) + value, total[row3 + i2])
                    total2[row4 + i2] = where(final, where(i0 > 0, total2[row4 + i2], real(0)) + value2, total2[row4 + i2])
                    dtotal[drow2 + i2] = where(i0 > 0, dtotal[drow2 + i2], real(0)) + dvalue
                    dtotal2[drow3 + i2] = where(i0 > 0, dtotal2[drow3 + i2], real(0)) + dvalue2


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step_tangent__t(first, last, D, H, W, z_re, gamma, total, from_S_im_weight, z_im, total2, from_S_re_weight, dz_re, dtotal, dfrom_S_im_weight, dz_im, dtotal2, dfrom_S_re_weight, t2, t3, dt, dt2, total_rows, total2_rows, dtotal_rows, dtotal2_rows, t2_rows, t3_rows, dt_rows, dt2_rows):
    gamma_ = gamma[0]
    for i0 in range(first, last):
        row2 = i0 * W
        for d in range(D):
            drow = dtotal_rows[d * H + i0]
            drow2 = d * W * H + row2
            drow3 = dtotal2_rows[d * H + i0]
            drow4 = dt_rows[d * H + i0]
            drow5 = dt2_rows[d * H + i0]
            for i1 in simd(0, W):
                dforce_re = dtotal[drow + i1] - dfrom_S_im_weight[drow2 + i1]
                dforce_im = dtotal2[drow3 + i1] - dfrom_S_re_weight[drow2 + i1]
                dvalue = dz_re[drow2 + i1] - gamma_ * dforce_re
                dvalue2 = dz_im[drow2 + i1] - gamma_ * dforce_im
                dt[drow4 + i1] = dvalue
                dt2[drow5 + i1] = dvalue2
    for i0 in range(first, last):
        row = total_rows[i0]
        row2 = i0 * W
        row3 = total2_rows[i0]
        row4 = t2_rows[i0]
        row5 = t3_rows[i0]
        for i1 in simd(0, W):
            force_re = total[row + i1] - from_S_im_weight[row2 + i1]
            force_im = total2[row3 + i1] - from_S_re_weight[row2 + i1]
            value = z_re[row2 + i1] - gamma_ * force_re
            value2 = z_im[row2 + i1] - gamma_ * force_im
            t2[row4 + i1] = value
            t3[row5 + i1] = value2


@kernel.reaching(t2=(0, 0, 0), t3=(0, 0, 0), dt=(0, 0, 0), dt2=(0, 0, 0), joined2=(0, 0, 0), joined3=(0, 0, 0), djoined2=(0, 0, 0), djoined3=(0, 0, 0))
def step_tangent__joined2(first, last, D, n, W, n2, H, n3, n4, t2, t3, dt, dt2, joined2, joined3, djoined2, djoined3, t2_rows, t3_rows, dt_rows, dt2_rows, joined2_rows, joined3_rows, djoined2_rows, djoined3_rows):
    for i0 in range(first, last):
        for d in range(D):
            drow = dt_rows[d * H + i0 + n2]
            drow2 = dt2_rows[d * H + i0 + n2]
            drow3 = djoined2_rows[d * n4 + i0 + n3]
            drow4 = djoined3_rows[d * n4 + i0 + n3]
            for i1 in simd(0, W):
                dvalue = dt[drow + i1]
                dvalue2 = dt2[drow2 + i1]
                djoined2[drow3 + i1] = dvalue
                djoined3[drow4 + i1] = dvalue2
    for i0 in range(first, last):
        row = t2_rows[i0 + n2]
        row2 = t3_rows[i0 + n2]
        row3 = joined2_rows[i0 + n3]
        row4 = joined3_rows[i0 + n3]
        for i1 in simd(0, W):
            value = t2[row + i1]
            value2 = t3[row2 + i1]
            joined2[row3 + i1] = value
            joined3[row4 + i1] = value2


@kernel.reaching(t2=(2, -3, 4), t3=(2, -3, 4), dt=(2, -3, 4), dt2=(2, -3, 4))
def step_tangent__t2(first, last, D, n, W, H, n2, t2, t3, dt, dt2, t4, t5, joined2, joined3, dt3, dt4, djoined2, djoined3, t2_rows, t3_rows, dt_rows, dt2_rows, t4_rows, t5_rows, joined2_rows, joined3_rows, dt3_rows, dt4_rows, djoined2_rows, djoined3_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 2, n)
        wrapped2 = wrap(i0, 1, n)
        wrapped3 = wrap(i0, -1, n)
        wrapped4 = wrap(i0, -2, n)
        for d in range(D):
            drow = dt_rows[d * H + 2 * wrapped]
            drow2 = dt_rows[d * H + 2 * wrapped2 + 1]
            drow3 = dt_rows[d * H + 2 * wrapped2]
            drow4 = dt_rows[d * H + 2 * i0 + 1]
            drow5 = dt_rows[d * H + 2 * i0]
            drow6 = dt_rows[d * H + 2 * wrapped3 + 1]
            drow7 = dt_rows[d * H + 2 * wrapped3]
            drow8 = dt_rows[d * H + 2 * wrapped4 + 1]
            drow9 = dt2_rows[d * H + 2 * wrapped]
            drow10 = dt2_rows[d * H + 2 * wrapped2 + 1]
            drow11 = dt2_rows[d * H + 2 * wrapped2]
            drow12 = dt2_rows[d * H + 2 * i0 + 1]
            drow13 = dt2_rows[d * H + 2 * i0]
            drow14 = dt2_rows[d * H + 2 * wrapped3 + 1]
            drow15 = dt2_rows[d * H + 2 * wrapped3]
            drow16 = dt2_rows[d * H + 2 * wrapped4 + 1]
            drow17 = dt3_rows[d * n + i0]
            drow18 = dt4_rows[d * n + i0]
            drow19 = djoined2_rows[d * n2 + i0]
            drow20 = djoined3_rows[d * n2 + i0]
            for i1 in simd(0, W):
                dt_ = dt[drow + i1]
                dt_2 = dt[drow2 + i1]
                dt_3 = dt[drow3 + i1]
                dt_4 = dt[drow4 + i1]
                dt_5 = dt[drow5 + i1]
                dt_6 = dt[drow6 + i1]
                dt_7 = dt[drow7 + i1]
                dt_8 = dt[drow8 + i1]
                dt5 = real(-0.2303778133088965) * dt_ + real(0.7148465705529157) * dt_2 + real(-0.6308807679298589) * dt_3 + real(-0.027983769416859854) * dt_4 + (real(0.18703481171909309) * dt_5 + real(0.030841381835560764) * dt_6 + real(-0.0328830116668852) * dt_7 + real(-0.010597401785069032) * dt_8)
                dt2_ = dt2[drow9 + i1]
                dt2_2 = dt2[drow10 + i1]
                dt2_3 = dt2[drow11 + i1]
                dt2_4 = dt2[drow12 + i1]
                dt2_5 = dt2[drow13 + i1]
                dt2_6 = dt2[drow14 + i1]
                dt2_7 = dt2[drow15 + i1]
                dt2_8 = dt2[drow16 + i1]
                dt6 = real(-0.2303778133088965) * dt2_ + real(0.7148465705529157) * dt2_2 + real(-0.6308807679298589) * dt2_3 + real(-0.027983769416859854) * dt2_4 + (real(0.18703481171909309) * dt2_5 + real(0.030841381835560764) * dt2_6 + real(-0.0328830116668852) * dt2_7 + real(-0.010597401785069032) * dt2_8)
                dt7 = real(-0.010597401785069032) * dt_ + real(0.0328830116668852) * dt_2 + real(0.030841381835560764) * dt_3 + real(-0.18703481171909309) * dt_4 + (real(-0.027983769416859854) * dt_5 + real(0.6308807679298589) * dt_6 + real(0.7148465705529157) * dt_7 + real(0.2303778133088965) * dt_8)
                dt8 = real(-0.010597401785069032) * dt2_ + real(0.0328830116668852) * dt2_2 + real(0.030841381835560764) * dt2_3 + real(-0.18703481171909309) * dt2_4 + (real(-0.027983769416859854) * dt2_5 + real(0.6308807679298589) * dt2_6 + real(0.7148465705529157) * dt2_7 + real(0.2303778133088965) * dt2_8)
                dt3[drow17 + i1] = dt5
                dt4[drow18 + i1] = dt6
                djoined2[drow19 + i1] = dt7
                djoined3[drow20 + i1] = dt8
    for i0 in range(first, last):
        wrapped = wrap(i0, 2, n)
        row = t2_rows[2 * wrapped]
        wrapped2 = wrap(i0, 1, n)
        row2 = t2_rows[2 * wrapped2 + 1]
        row3 = t2_rows[2 * wrapped2]
        row4 = t2_rows[2 * i0 + 1]
        row5 = t2_rows[2 * i0]
        wrapped3 = wrap(i0, -1, n)
        row6 = t2_rows[2 * wrapped3 + 1]
        row7 = t2_rows[2 * wrapped3]
        wrapped4 = wrap(i0, -2, n)
        row8 = t2_rows[2 * wrapped4 + 1]
        row9 = t3_rows[2 * wrapped]
        row10 = t3_rows[2 * wrapped2 + 1]
        row11 = t3_rows[2 * wrapped2]
        row12 = t3_rows[2 * i0 + 1]
        row13 = t3_rows[2 * i0]
        row14 = t3_rows[2 * wrapped3 + 1]
        row15 = t3_rows[2 * wrapped3]
        row16 = t3_rows[2 * wrapped4 + 1]
        row17 = t4_rows[i0]
        row18 = t5_rows[i0]
        row19 = joined2_rows[i0]
        row20 = joined3_rows[i0]
        for i1 in simd(0, W):
            t2_ = t2[row + i1]
            t2_2 = t2[row2 + i1]
            t2_3 = t2[row3 + i1]
            t2_4 = t2[row4 + i1]
            t2_5 = t2[row5 + i1]
            t2_6 = t2[row6 + i1]
            t2_7 = t2[row7 + i1]
            t2_8 = t2[row8 + i1]
            t = real(-0.2303778133088965) * t2_ + real(0.7148465705529157) * t2_2 + real(-0.6308807679298589) * t2_3 + real(-0.027983769416859854) * t2_4 + (real(0.18703481171909309) * t2_5 + real(0.030841381835560764) * t2_6 + real(-0.0328830116668852) * t2_7 + real(-0.010597401785069032) * t2_8)
            t3_ = t3[row9 + i1]
            t3_2 = t3[row10 + i1]
            t3_3 = t3[row11 + i1]
            t3_4 = t3[row12 + i1]
            t3_5 = t3[row13 + i1]
            t3_6 = t3[row14 + i1]
            t3_7 = t3[row15 + i1]
            t3_8 = t3[row16 + i1]
            t6 = real(-0.2303778133088965) * t3_ + real(0.7148465705529157) * t3_2 + real(-0.6308807679298589) * t3_3 + real(-0.027983769416859854) * t3_4 + (real(0.18703481171909309) * t3_5 + real(0.030841381835560764) * t3_6 + real(-0.0328830116668852) * t3_7 + real(-0.010597401785069032) * t3_8)
            t7 = real(-0.010597401785069032) * t2_ + real(0.0328830116668852) * t2_2 + real(0.030841381835560764) * t2_3 + real(-0.18703481171909309) * t2_4 + (real(-0.027983769416859854) * t2_5 + real(0.6308807679298589) * t2_6 + real(0.7148465705529157) * t2_7 + real(0.2303778133088965) * t2_8)
            t8 = real(-0.010597401785069032) * t3_ + real(0.0328830116668852) * t3_2 + real(0.030841381835560764) * t3_3 + real(-0.18703481171909309) * t3_4 + (real(-0.027983769416859854) * t3_5 + real(0.6308807679298589) * t3_6 + real(0.7148465705529157) * t3_7 + real(0.2303778133088965) * t3_8)
            t4[row17 + i1] = t
            t5[row18 + i1] = t6
            joined2[row19 + i1] = t7
            joined3[row20 + i1] = t8


@kernel.reaching()
def step_tangent__joined3(first, last, D, n, n2, n3, n4, t4, t5, dt3, dt4, joined4, joined5, djoined4, djoined5, t4_rows, t5_rows, dt3_rows, dt4_rows, joined4_rows, joined5_rows, djoined4_rows, djoined5_rows):
    for i0 in range(first, last):
        for d in range(D):
            drow = dt3_rows[d * n + i0]
            drow2 = dt4_rows[d * n + i0]
            drow3 = djoined4_rows[d * n + i0]
            drow4 = djoined5_rows[d * n + i0]
            for i1 in simd(0, n2):
                dvalue = dt3[drow + i1 + n3]
                dvalue2 = dt4[drow2 + i1 + n3]
                djoined4[drow3 + i1 + n4] = dvalue
                djoined5[drow4 + i1 + n4] = dvalue2
    for i0 in range(first, last):
        row = t4_rows[i0]
        row2 = t5_rows[i0]
        row3 = joined4_rows[i0]
        row4 = joined5_rows[i0]
        for i1 in simd(0, n2):
            value = t4[row + i1 + n3]
            value2 = t5[row2 + i1 + n3]
            joined4[row3 + i1 + n4] = value
            joined5[row4 + i1 + n4] = value2


@kernel.reaching()
def step_tangent__t3(first, last, D, n, n2, lam, gamma_lam, t4, t5, dt3, dgamma_lam, dt4, t6, joined4, joined5, dt5, djoined4, djoined5, t7, dt6, t4_rows, t5_rows, dt3_rows, dt4_rows, t6_rows, joined4_rows, joined5_rows, dt5_rows, djoined4_rows, djoined5_rows, t7_rows, dt6_rows):
    test = lam[0] > real(0.0)
    gamma_lam_ = gamma_lam[0]
    for i0 in range(first, last):
        row = t4_rows[i0]
        row2 = t5_rows[i0]
        row3 = t6_rows[i0]
        row4 = joined4_rows[i0]
        row5 = joined5_rows[i0]
        row6 = t7_rows[i0]
        for d in range(D):
            drow = dt3_rows[d * n + i0]
            dgamma_lam_ = dgamma_lam[d]
            drow2 = dt4_rows[d * n + i0]
            drow3 = dt5_rows[d * n + i0]
            drow4 = djoined4_rows[d * n + i0]
            drow5 = djoined5_rows[d * n + i0]
            drow6 = dt6_rows[d * n + i0]
            for i1 in simd(0, n2):
                wrapped = wrap(i1, 2, n2)
                t4_ = t4[row + 2 * wrapped]
                wrapped2 = wrap(i1, 1, n2)
                t4_2 = t4[row + 2 * wrapped2 + 1]
                t4_3 = t4[row + 2 * wrapped2]
                t4_4 = t4[row + 2 * i1 + 1]
                t4_5 = t4[row + 2 * i1]
                wrapped3 = wrap(i1, -1, n2)
                t4_6 = t4[row + 2 * wrapped3 + 1]
                t4_7 = t4[row + 2 * wrapped3]
                wrapped4 = wrap(i1, -2, n2)
                t4_8 = t4[row + 2 * wrapped4 + 1]
                t = real(-0.2303778133088965) * t4_ + real(0.7148465705529157) * t4_2 + real(-0.6308807679298589) * t4_3 + real(-0.027983769416859854) * t4_4 + (real(0.18703481171909309) * t4_5 + real(0.030841381835560764) * t4_6 + real(-0.0328830116668852) * t4_7 + real(-0.010597401785069032) * t4_8)
                t5_ = t5[row2 + 2 * wrapped]
                t5_2 = t5[row2 + 2 * wrapped2 + 1]
                t5_3 = t5[row2 + 2 * wrapped2]
                t5_4 = t5[row2 + 2 * i1 + 1]
                t5_5 = t5[row2 + 2 * i1]
                t5_6 = t5[row2 + 2 * wrapped3 + 1]
                t5_7 = t5[row2 + 2 * wrapped3]
                t5_8 = t5[row2 + 2 * wrapped4 + 1]
                t2 = real(-0.2303778133088965) * t5_ + real(0.7148465705529157) * t5_2 + real(-0.6308807679298589) * t5_3 + real(-0.027983769416859854) * t5_4 + (real(0.18703481171909309) * t5_5 + real(0.030841381835560764) * t5_6 + real(-0.0328830116668852) * t5_7 + real(-0.010597401785069032) * t5_8)
                t3 = sqrt(t * t + t2 * t2)
                test2 = gamma_lam_ < t3
                test3 = t3 > real(0.0)
                t8 = real(1) / t3
                t9 = where(test3, t8, real(0.0))
                t10 = t9 * t
                t11 = real(-0.010597401785069032) * t4_ + real(0.0328830116668852) * t4_2 + real(0.030841381835560764) * t4_3 + real(-0.18703481171909309) * t4_4 + (real(-0.027983769416859854) * t4_5 + real(0.6308807679298589) * t4_6 + real(0.7148465705529157) * t4_7 + real(0.2303778133088965) * t4_8)
                t12 = real(-0.010597401785069032) * t5_ + real(0.0328830116668852) * t5_2 + real(0.030841381835560764) * t5_3 + real(-0.18703481171909309) * t5_4 + (real(-0.027983769416859854) * t5_5 + real(0.6308807679298589) * t5_6 + real(0.7148465705529157) * t5_7 + real(0.2303778133088965) * t5_8)
                dt3_ = dt3[drow + 2 * wrapped]
                dt3_2 = dt3[drow + 2 * wrapped2 + 1]
                dt3_3 = dt3[drow + 2 * wrapped2]
                dt3_4 = dt3[drow + 2 * i1 + 1]
                dt3_5 = dt3[drow + 2 * i1]
                dt3_6 = dt3[drow + 2 * wrapped3 + 1]
                dt3_7 = dt3[drow + 2 * wrapped3]
                dt3_8 = dt3[drow + 2 * wrapped4 + 1]
                dt = real(-0.2303778133088965) * dt3_ + real(0.7148465705529157) * dt3_2 + real(-0.6308807679298589) * dt3_3 + real(-0.027983769416859854) * dt3_4 + (real(0.18703481171909309) * dt3_5 + real(0.030841381835560764) * dt3_6 + real(-0.0328830116668852) * dt3_7 + real(-0.010597401785069032) * dt3_8)
                dt4_ = dt4[drow2 + 2 * wrapped]
                dt4_2 = dt4[drow2 + 2 * wrapped2 + 1]
                dt4_3 = dt4[drow2 + 2 * wrapped2]
                dt4_4 = dt4[drow2 + 2 * i1 + 1]
                dt4_5 = dt4[drow2 + 2 * i1]
                dt4_6 = dt4[drow2 + 2 * wrapped3 + 1]
                dt4_7 = dt4[drow2 + 2 * wrapped3]
                dt4_8 = dt4[drow2 + 2 * wrapped4 + 1]
                dt2 = real(-0.2303778133088965) * dt4_ + real(0.7148465705529157) * dt4_2 + real(-0.6308807679298589) * dt4_3 + real(-0.027983769416859854) * dt4_4 + (real(0.18703481171909309) * dt4_5 + real(0.030841381835560764) * dt4_6 + real(-0.0328830116668852) * dt4_7 + real(-0.010597401785069032) * dt4_8)
                dt7 = where(test3, -(t8 * t8 * where(test3, t8 * (t * dt + t2 * dt2), real(0.0))), real(0.0))
                dt8 = where(test, where(test2, dt - (dgamma_lam_ * t10 + gamma_lam_ * (t * dt7 + t9 * dt)), real(0.0)), dt)
                dt9 = real(-0.010597401785069032) * dt3_ + real(0.0328830116668852) * dt3_2 + real(0.030841381835560764) * dt3_3 + real(-0.18703481171909309) * dt3_4 + (real(-0.027983769416859854) * dt3_5 + real(0.6308807679298589) * dt3_6 + real(0.7148465705529157) * dt3_7 + real(0.2303778133088965) * dt3_8)
                dt10 = real(-0.010597401785069032) * dt4_ + real(0.0328830116668852) * dt4_2 + real(0.030841381835560764) * dt4_3 + real(-0.18703481171909309) * dt4_4 + (real(-0.027983769416859854) * dt4_5 + real(0.6308807679298589) * dt4_6 + real(0.7148465705529157) * dt4_7 + real(0.2303778133088965) * dt4_8)
                t13 = t9 * t2
                dt11 = where(test, where(test2, dt2 - (dgamma_lam_ * t13 + gamma_lam_ * (t2 * dt7 + t9 * dt2)), real(0.0)), dt2)
                value = where(test, where(test2, t - gamma_lam_ * t10, real(0.0)), t)
                value2 = where(test, where(test2, t2 - gamma_lam_ * t13, real(0.0)), t2)
                t6[row3 + i1] = value
                joined4[row4 + i1] = t11
                joined5[row5 + i1] = t12
                dt5[drow3 + i1] = dt8
                djoined4[drow4 + i1] = dt9
                djoined5[drow5 + i1] = dt10
                t7[row6 + i1] = value2
                dt6[drow6 + i1] = dt11


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step_tangent__t4(first, last, D, n, n2, lam, gamma_lam, joined4, joined5, djoined4, dgamma_lam, djoined5, t12, dt11, t13, dt12, joined4_rows, joined5_rows, djoined4_rows, djoined5_rows, t12_rows, dt11_rows, t13_rows, dt12_rows):
    test = lam[0] > real(0.0)
    gamma_lam_ = gamma_lam[0]
    for i0 in range(first, last):
        row = joined4_rows[i0]
        row2 = joined5_rows[i0]
        row3 = t12_rows[i0]
        row4 = t13_rows[i0]
        for d in range(D):
            drow = djoined4_rows[d * n + i0]
            dgamma_lam_ = dgamma_lam[d]
            drow2 = djoined5_rows[d * n + i0]
            drow3 = dt11_rows[d * n + i0]
            drow4 = dt12_rows[d * n + i0]
            for i1 in simd(0, n2):
                joined4_ = joined4[row + i1]
                joined5_ = joined5[row2 + i1]
                t = sqrt(joined4_ * joined4_ + joined5_ * joined5_)
                test2 = gamma_lam_ < t
                test3 = t > real(0.0)
                t2 = real(1) / t
                t3 = where(test3, t2, real(0.0))
                t4 = t3 * joined4_
                djoined4_ = djoined4[drow + i1]
                djoined5_ = djoined5[drow2 + i1]
                dt = where(test3, -(t2 * t2 * where(test3, t2 * (joined4_ * djoined4_ + joined5_ * djoined5_), real(0.0))), real(0.0))
                dt2 = where(test, where(test2, djoined4_ - (dgamma_lam_ * t4 + gamma_lam_ * (joined4_ * dt + t3 * djoined4_)), real(0.0)), djoined4_)
                t5 = t3 * joined5_
                dt3 = where(test, where(test2, djoined5_ - (dgamma_lam_ * t5 + gamma_lam_ * (joined5_ * dt + t3 * djoined5_)), real(0.0)), djoined5_)
                value = where(test, where(test2, joined4_ - gamma_lam_ * t4, real(0.0)), joined4_)
                value2 = where(test, where(test2, joined5_ - gamma_lam_ * t5, real(0.0)), joined5_)
                t12[row3 + i1] = value
                dt11[drow3 + i1] = dt2
                t13[row4 + i1] = value2
                dt12[drow4 + i1] = dt3


@kernel.reaching()
def step_tangent__joined4(first, last, D, n, n2, n3, n4, t12, dt11, t13, dt12, joined14, djoined14, joined15, djoined15, t12_rows, dt11_rows, t13_rows, dt12_rows, joined14_rows, djoined14_rows, joined15_rows, djoined15_rows):
    for i0 in range(first, last):
        for d in range(D):
            drow = dt11_rows[d * n + i0]
            drow2 = dt12_rows[d * n + i0]
            drow3 = djoined14_rows[d * n + i0]
            drow4 = djoined15_rows[d * n + i0]
            for i1 in simd(0, n2):
                dvalue = dt11[drow + i1 + n3]
                dvalue2 = dt12[drow2 + i1 + n3]
                djoined14[drow3 + i1 + n4] = dvalue
                djoined15[drow4 + i1 + n4] = dvalue2
    for i0 in range(first, last):
        row = t12_rows[i0]
        row2 = t13_rows[i0]
        row3 = joined14_rows[i0]
        row4 = joined15_rows[i0]
        for i1 in simd(0, n2):
            value = t12[row + i1 + n3]
            value2 = t13[row2 + i1 + n3]
            joined14[row3 + i1 + n4] = value
            joined15[row4 + i1 + n4] = value2


@kernel.reaching()
def step_tangent__joined5(first, last, D, n, n2, t6, t12, dt5, dt11, t7, t13, dt6, dt12, joined14, djoined14, joined15, djoined15, t6_rows, t12_rows, dt5_rows, dt11_rows, t7_rows, t13_rows, dt6_rows, dt12_rows, joined14_rows, djoined14_rows, joined15_rows, djoined15_rows):
    for i0 in range(first, last):
        for d in range(D):
            drow = dt5_rows[d * n + i0]
            drow2 = dt11_rows[d * n + i0]
            drow3 = dt6_rows[d * n + i0]
            drow4 = dt12_rows[d * n + i0]
            drow5 = djoined14_rows[d * n + i0]
            drow6 = djoined15_rows[d * n + i0]
            for i1 in simd(0, n2):
                wrapped = wrap(i1, 2, n2)
                wrapped2 = wrap(i1, 1, n2)
                wrapped3 = wrap(i1, -1, n2)
                wrapped4 = wrap(i1, -2, n2)
                dt5_ = dt5[drow + i1]
                dt11_ = dt11[drow2 + i1]
                dt = real(-0.027983769416859854) * dt5_ + real(-0.18703481171909309) * dt11_ + real(-0.010597401785069032) * dt5[drow + wrapped] + real(0.2303778133088965) * dt11[drow2 + wrapped]
                dt5_2 = dt5[drow + wrapped2]
                dt11_2 = dt11[drow2 + wrapped2]
                dt5_3 = dt5[drow + wrapped3]
                dt11_3 = dt11[drow2 + wrapped3]
                dt2 = dt + (real(0.030841381835560764) * dt5_2 + real(0.6308807679298589) * dt11_2 + real(0.7148465705529157) * dt5_3 + real(0.0328830116668852) * dt11_3)
                dt3 = real(-0.6308807679298589) * dt5_3 + real(0.030841381835560764) * dt11_3 + real(-0.2303778133088965) * dt5[drow + wrapped4] + real(-0.010597401785069032) * dt11[drow2 + wrapped4]
                dt4 = real(0.18703481171909309) * dt5_ + real(-0.027983769416859854) * dt11_ + real(-0.0328830116668852) * dt5_2 + real(0.7148465705529157) * dt11_2 + dt3
                dt6_ = dt6[drow3 + i1]
                dt12_ = dt12[drow4 + i1]
                dt7 = real(-0.027983769416859854) * dt6_ + real(-0.18703481171909309) * dt12_ + real(-0.010597401785069032) * dt6[drow3 + wrapped] + real(0.2303778133088965) * dt12[drow4 + wrapped]
                dt6_2 = dt6[drow3 + wrapped2]
                dt12_2 = dt12[drow4 + wrapped2]
                dt6_3 = dt6[drow3 + wrapped3]
                dt12_3 = dt12[drow4 + wrapped3]
                dt8 = dt7 + (real(0.030841381835560764) * dt6_2 + real(0.6308807679298589) * dt12_2 + real(0.7148465705529157) * dt6_3 + real(0.0328830116668852) * dt12_3)
                dt9 = real(-0.6308807679298589) * dt6_3 + real(0.030841381835560764) * dt12_3 + real(-0.2303778133088965) * dt6[drow3 + wrapped4] + real(-0.010597401785069032) * dt12[drow4 + wrapped4]
                dt10 = real(0.18703481171909309) * dt6_ + real(-0.027983769416859854) * dt12_ + real(-0.0328830116668852) * dt6_2 + real(0.7148465705529157) * dt12_2 + dt9
                djoined14[drow5 + 2 * i1 + 1] = dt2
                djoined14[drow5 + 2 * i1] = dt4
                djoined15[drow6 + 2 * i1 + 1] = dt8
                djoined15[drow6 + 2 * i1] = dt10
    for i0 in range(first, last):
        row = t6_rows[i0]
        row2 = t12_rows[i0]
        row3 = t7_rows[i0]
        row4 = t13_rows[i0]
        row5 = joined14_rows[i0]
        row6 = joined15_rows[i0]
        for i1 in simd(0, n2):
            t6_ = t6[row + i1]
            t12_ = t12[row2 + i1]
            wrapped = wrap(i1, 2, n2)
            t = real(-0.027983769416859854) * t6_ + real(-0.18703481171909309) * t12_ + real(-0.010597401785069032) * t6[row + wrapped] + real(0.2303778133088965) * t12[row2 + wrapped]
            wrapped2 = wrap(i1, 1, n2)
            t6_2 = t6[row + wrapped2]
            t12_2 = t12[row2 + wrapped2]
            wrapped3 = wrap(i1, -1, n2)
            t6_3 = t6[row + wrapped3]
            t12_3 = t12[row2 + wrapped3]
            t2 = t + (real(0.030841381835560764) * t6_2 + real(0.6308807679298589) * t12_2 + real(0.7148465705529157) * t6_3 + real(0.0328830116668852) * t12_3)
            wrapped4 = wrap(i1, -2, n2)
            t3 = real(-0.6308807679298589) * t6_3 + real(0.030841381835560764) * t12_3 + real(-0.2303778133088965) * t6[row + wrapped4] + real(-0.010597401785069032) * t12[row2 + wrapped4]
            t4 = real(0.18703481171909309) * t6_ + real(-0.027983769416859854) * t12_ + real(-0.0328830116668852) * t6_2 + real(0.7148465705529157) * t12_2 + t3
            t7_ = t7[row3 + i1]
            t13_ = t13[row4 + i1]
            t5 = real(-0.027983769416859854) * t7_ + real(-0.18703481171909309) * t13_ + real(-0.010597401785069032) * t7[row3 + wrapped] + real(0.2303778133088965) * t13[row4 + wrapped]
            t7_2 = t7[row3 + wrapped2]
            t13_2 = t13[row4 + wrapped2]
            t7_3 = t7[row3 + wrapped3]
            t13_3 = t13[row4 + wrapped3]
            t8 = t5 + (real(0.030841381835560764) * t7_2 + real(0.6308807679298589) * t13_2 + real(0.7148465705529157) * t7_3 + real(0.0328830116668852) * t13_3)
            t9 = real(-0.6308807679298589) * t7_3 + real(0.030841381835560764) * t13_3 + real(-0.2303778133088965) * t7[row3 + wrapped4] + real(-0.010597401785069032) * t13[row4 + wrapped4]
            t10 = real(0.18703481171909309) * t7_ + real(-0.027983769416859854) * t13_ + real(-0.0328830116668852) * t7_2 + real(0.7148465705529157) * t13_2 + t9
            joined14[row5 + 2 * i1 + 1] = t2
            joined14[row5 + 2 * i1] = t4
            joined15[row6 + 2 * i1 + 1] = t8
            joined15[row6 + 2 * i1] = t10


@kernel.reaching()
def step_tangent__t5(first, last, D, n, n2, lam, gamma_lam, joined16, joined17, djoined16, dgamma_lam, djoined17, t24, t25, dt23, dt24, t26, t27, dt25, dt26, joined16_rows, joined17_rows, djoined16_rows, djoined17_rows, t24_rows, t25_rows, dt23_rows, dt24_rows, t26_rows, t27_rows, dt25_rows, dt26_rows):
    test = lam[0] > real(0.0)
    gamma_lam_ = gamma_lam[0]
    for i0 in range(first, last):
        row = joined16_rows[i0]
        row2 = joined17_rows[i0]
        row3 = t24_rows[i0]
        row4 = t25_rows[i0]
        row5 = t26_rows[i0]
        row6 = t27_rows[i0]
        for d in range(D):
            drow = djoined16_rows[d * n + i0]
            dgamma_lam_ = dgamma_lam[d]
            drow2 = djoined17_rows[d * n + i0]
            drow3 = dt23_rows[d * n + i0]
            drow4 = dt24_rows[d * n + i0]
            drow5 = dt25_rows[d * n + i0]
            drow6 = dt26_rows[d * n + i0]
            for i1 in simd(0, n2):
                wrapped = wrap(i1, 2, n2)
                joined16_ = joined16[row + 2 * wrapped]
                wrapped2 = wrap(i1, 1, n2)
                joined16_2 = joined16[row + 2 * wrapped2 + 1]
                joined16_3 = joined16[row + 2 * wrapped2]
                joined16_4 = joined16[row + 2 * i1 + 1]
                joined16_5 = joined16[row + 2 * i1]
                wrapped3 = wrap(i1, -1, n2)
                joined16_6 = joined16[row + 2 * wrapped3 + 1]
                joined16_7 = joined16[row + 2 * wrapped3]
                wrapped4 = wrap(i1, -2, n2)
                joined16_8 = joined16[row + 2 * wrapped4 + 1]
                t = real(-0.2303778133088965) * joined16_ + real(0.7148465705529157) * joined16_2 + real(-0.6308807679298589) * joined16_3 + real(-0.027983769416859854) * joined16_4 + (real(0.18703481171909309) * joined16_5 + real(0.030841381835560764) * joined16_6 + real(-0.0328830116668852) * joined16_7 + real(-0.010597401785069032) * joined16_8)
                joined17_ = joined17[row2 + 2 * wrapped]
                joined17_2 = joined17[row2 + 2 * wrapped2 + 1]
                joined17_3 = joined17[row2 + 2 * wrapped2]
                joined17_4 = joined17[row2 + 2 * i1 + 1]
                joined17_5 = joined17[row2 + 2 * i1]
                joined17_6 = joined17[row2 + 2 * wrapped3 + 1]
                joined17_7 = joined17[row2 + 2 * wrapped3]
                joined17_8 = joined17[row2 + 2 * wrapped4 + 1]
                t2 = real(-0.2303778133088965) * joined17_ + real(0.7148465705529157) * joined17_2 + real(-0.6308807679298589) * joined17_3 + real(-0.027983769416859854) * joined17_4 + (real(0.18703481171909309) * joined17_5 + real(0.030841381835560764) * joined17_6 + real(-0.0328830116668852) * joined17_7 + real(-0.010597401785069032) * joined17_8)
                t3 = sqrt(t * t + t2 * t2)
                test2 = gamma_lam_ < t3
                test3 = t3 > real(0.0)
                t4 = real(1) / t3
                t5 = where(test3, t4, real(0.0))
                t6 = t5 * t
                t7 = real(-0.010597401785069032) * joined16_ + real(0.0328830116668852) * joined16_2 + real(0.030841381835560764) * joined16_3 + real(-0.18703481171909309) * joined16_4 + (real(-0.027983769416859854) * joined16_5 + real(0.6308807679298589) * joined16_6 + real(0.7148465705529157) * joined16_7 + real(0.2303778133088965) * joined16_8)
                djoined16_ = djoined16[drow + 2 * wrapped]
                djoined16_2 = djoined16[drow + 2 * wrapped2 + 1]
                djoined16_3 = djoined16[drow + 2 * wrapped2]
                djoined16_4 = djoined16[drow + 2 * i1 + 1]
                djoined16_5 = djoined16[drow + 2 * i1]
                djoined16_6 = djoined16[drow + 2 * wrapped3 + 1]
                djoined16_7 = djoined16[drow + 2 * wrapped3]
                djoined16_8 = djoined16[drow + 2 * wrapped4 + 1]
                dt = real(-0.2303778133088965) * djoined16_ + real(0.7148465705529157) * djoined16_2 + real(-0.6308807679298589) * djoined16_3 + real(-0.027983769416859854) * djoined16_4 + (real(0.18703481171909309) * djoined16_5 + real(0.030841381835560764) * djoined16_6 + real(-0.0328830116668852) * djoined16_7 + real(-0.010597401785069032) * djoined16_8)
                djoined17_ = djoined17[drow2 + 2 * wrapped]
                djoined17_2 = djoined17[drow2 + 2 * wrapped2 + 1]
                djoined17_3 = djoined17[drow2 + 2 * wrapped2]
                djoined17_4 = djoined17[drow2 + 2 * i1 + 1]
                djoined17_5 = djoined17[drow2 + 2 * i1]
                djoined17_6 = djoined17[drow2 + 2 * wrapped3 + 1]
                djoined17_7 = djoined17[drow2 + 2 * wrapped3]
                djoined17_8 = djoined17[drow2 + 2 * wrapped4 + 1]
                dt2 = real(-0.2303778133088965) * djoined17_ + real(0.7148465705529157) * djoined17_2 + real(-0.6308807679298589) * djoined17_3 + real(-0.027983769416859854) * djoined17_4 + (real(0.18703481171909309) * djoined17_5 + real(0.030841381835560764) * djoined17_6 + real(-0.0328830116668852) * djoined17_7 + real(-0.010597401785069032) * djoined17_8)
                dt3 = where(test3, -(t4 * t4 * where(test3, t4 * (t * dt + t2 * dt2), real(0.0))), real(0.0))
                dt4 = where(test, where(test2, dt - (dgamma_lam_ * t6 + gamma_lam_ * (t * dt3 + t5 * dt)), real(0.0)), dt)
                dt5 = real(-0.010597401785069032) * djoined16_ + real(0.0328830116668852) * djoined16_2 + real(0.030841381835560764) * djoined16_3 + real(-0.18703481171909309) * djoined16_4 + (real(-0.027983769416859854) * djoined16_5 + real(0.6308807679298589) * djoined16_6 + real(0.7148465705529157) * djoined16_7 + real(0.2303778133088965) * djoined16_8)
                t8 = t5 * t2
                t9 = real(-0.010597401785069032) * joined17_ + real(0.0328830116668852) * joined17_2 + real(0.030841381835560764) * joined17_3 + real(-0.18703481171909309) * joined17_4 + (real(-0.027983769416859854) * joined17_5 + real(0.6308807679298589) * joined17_6 + real(0.7148465705529157) * joined17_7 + real(0.2303778133088965) * joined17_8)
                dt6 = where(test, where(test2, dt2 - (dgamma_lam_ * t8 + gamma_lam_ * (t2 * dt3 + t5 * dt2)), real(0.0)), dt2)
                dt7 = real(-0.010597401785069032) * djoined17_ + real(0.0328830116668852) * djoined17_2 + real(0.030841381835560764) * djoined17_3 + real(-0.18703481171909309) * djoined17_4 + (real(-0.027983769416859854) * djoined17_5 + real(0.6308807679298589) * djoined17_6 + real(0.7148465705529157) * djoined17_7 + real(0.2303778133088965) * djoined17_8)
                value = where(test, where(test2, t - gamma_lam_ * t6, real(0.0)), t)
                value2 = where(test, where(test2, t2 - gamma_lam_ * t8, real(0.0)), t2)
                t24[row3 + i1] = value
                t25[row4 + i1] = t7
                dt23[drow3 + i1] = dt4
                dt24[drow4 + i1] = dt5
                t26[row5 + i1] = value2
                t27[row6 + i1] = t9
                dt25[drow5 + i1] = dt6
                dt26[drow6 + i1] = dt7


@kernel.reaching()
def step_tangent__joined6(first, last, D, n, n2, n3, joined16, djoined16, joined17, djoined17, joined22, djoined22, joined23, djoined23, joined16_rows, djoined16_rows, joined17_rows, djoined17_rows, joined22_rows, djoined22_rows, joined23_rows, djoined23_rows):
    for i0 in range(first, last):
        for d in range(D):
            drow = djoined16_rows[d * n + i0]
            drow2 = djoined17_rows[d * n + i0]
            drow3 = djoined22_rows[d * n + i0]
            drow4 = djoined23_rows[d * n + i0]
            for i1 in simd(0, n2):
                dvalue = djoined16[drow + i1 + n3]
                dvalue2 = djoined17[drow2 + i1 + n3]
                djoined22[drow3 + i1 + n3] = dvalue
                djoined23[drow4 + i1 + n3] = dvalue2
    for i0 in range(first, last):
        row = joined16_rows[i0]
        row2 = joined17_rows[i0]
        row3 = joined22_rows[i0]
        row4 = joined23_rows[i0]
        for i1 in simd(0, n2):
            value = joined16[row + i1 + n3]
            value2 = joined17[row2 + i1 + n3]
            joined22[row3 + i1 + n3] = value
            joined23[row4 + i1 + n3] = value2


@kernel.reaching(joined22=(0, 0, 0), djoined22=(0, 0, 0), joined23=(0, 0, 0), djoined23=(0, 0, 0), joined26=(0, 0, 0), djoined26=(0, 0, 0), joined27=(0, 0, 0), djoined27=(0, 0, 0))
def step_tangent__joined7(first, last, D, n, n2, n3, n4, n5, n6, joined22, djoined22, joined23, djoined23, joined26, djoined26, joined27, djoined27, joined22_rows, djoined22_rows, joined23_rows, djoined23_rows, joined26_rows, djoined26_rows, joined27_rows, djoined27_rows):
    for i0 in range(first, last):
        for d in range(D):
            drow = djoined22_rows[d * n4 + i0 + n3]
            drow2 = djoined23_rows[d * n4 + i0 + n3]
            drow3 = djoined26_rows[d * n6 + i0 + n5]
            drow4 = djoined27_rows[d * n6 + i0 + n5]
            for i1 in simd(0, n2):
                dvalue = djoined22[drow + i1]
                dvalue2 = djoined23[drow2 + i1]
                djoined26[drow3 + i1] = dvalue
                djoined27[drow4 + i1] = dvalue2
    for i0 in range(first, last):
        row = joined22_rows[i0 + n3]
        row2 = joined23_rows[i0 + n3]
        row3 = joined26_rows[i0 + n5]
        row4 = joined27_rows[i0 + n5]
        for i1 in simd(0, n2):
            value = joined22[row + i1]
            value2 = joined23[row2 + i1]
            joined26[row3 + i1] = value
            joined27[row4 + i1] = value2


@kernel.reaching(joined24=(1, -2, 2), joined22=(1, -2, 2), djoined24=(1, -2, 2), djoined22=(1, -2, 2), joined25=(1, -2, 2), joined23=(1, -2, 2), djoined25=(1, -2, 2), djoined23=(1, -2, 2), joined26=(2, 0, 1), djoined26=(2, 0, 1), joined27=(2, 0, 1), djoined27=(2, 0, 1))
def step_tangent__joined8(first, last, D, n, n2, n3, n4, joined24, joined22, djoined24, djoined22, joined25, joined23, djoined25, djoined23, joined26, djoined26, joined27, djoined27, joined24_rows, joined22_rows, djoined24_rows, djoined22_rows, joined25_rows, joined23_rows, djoined25_rows, djoined23_rows, joined26_rows, djoined26_rows, joined27_rows, djoined27_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 2, n)
        wrapped2 = wrap(i0, 1, n)
        wrapped3 = wrap(i0, -1, n)
        wrapped4 = wrap(i0, -2, n)
        for d in range(D):
            drow = djoined24_rows[d * n + i0]
            drow2 = djoined22_rows[d * n3 + i0]
            drow3 = djoined24_rows[d * n + wrapped]
            drow4 = djoined22_rows[d * n3 + wrapped]
            drow5 = djoined24_rows[d * n + wrapped2]
            drow6 = djoined22_rows[d * n3 + wrapped2]
            drow7 = djoined24_rows[d * n + wrapped3]
            drow8 = djoined22_rows[d * n3 + wrapped3]
            drow9 = djoined24_rows[d * n + wrapped4]
            drow10 = djoined22_rows[d * n3 + wrapped4]
            drow11 = djoined25_rows[d * n + i0]
            drow12 = djoined23_rows[d * n3 + i0]
            drow13 = djoined25_rows[d * n + wrapped]
            drow14 = djoined23_rows[d * n3 + wrapped]
            drow15 = djoined25_rows[d * n + wrapped2]
            drow16 = djoined23_rows[d * n3 + wrapped2]
            drow17 = djoined25_rows[d * n + wrapped3]
            drow18 = djoined23_rows[d * n3 + wrapped3]
            drow19 = djoined25_rows[d * n + wrapped4]
            drow20 = djoined23_rows[d * n3 + wrapped4]
            drow21 = djoined26_rows[d * n4 + 2 * i0 + 1]
            drow22 = djoined26_rows[d * n4 + 2 * i0]
            drow23 = djoined27_rows[d * n4 + 2 * i0 + 1]
            drow24 = djoined27_rows[d * n4 + 2 * i0]
            for i1 in simd(0, n2):
                djoined24_ = djoined24[drow + i1]
                djoined22_ = djoined22[drow2 + i1]
                dt = real(-0.027983769416859854) * djoined24_ + real(-0.18703481171909309) * djoined22_ + real(-0.010597401785069032) * djoined24[drow3 + i1] + real(0.2303778133088965) * djoined22[drow4 + i1]
                djoined24_2 = djoined24[drow5 + i1]
                djoined22_2 = djoined22[drow6 + i1]
                djoined24_3 = djoined24[drow7 + i1]
                djoined22_3 = djoined22[drow8 + i1]
                dt2 = dt + (real(0.030841381835560764) * djoined24_2 + real(0.6308807679298589) * djoined22_2 + real(0.7148465705529157) * djoined24_3 + real(0.0328830116668852) * djoined22_3)
                dt3 = real(-0.6308807679298589) * djoined24_3 + real(0.030841381835560764) * djoined22_3 + real(-0.2303778133088965) * djoined24[drow9 + i1] + real(-0.010597401785069032) * djoined22[drow10 + i1]
                dt4 = real(0.18703481171909309) * djoined24_ + real(-0.027983769416859854) * djoined22_ + real(-0.0328830116668852) * djoined24_2 + real(0.7148465705529157) * djoined22_2 + dt3
                djoined25_ = djoined25[drow11 + i1]
                djoined23_ = djoined23[drow12 + i1]
                dt5 = real(-0.027983769416859854) * djoined25_ + real(-0.18703481171909309) * djoined23_ + real(-0.010597401785069032) * djoined25[drow13 + i1] + real(0.2303778133088965) * djoined23[drow14 + i1]
                djoined25_2 = djoined25[drow15 + i1]
                djoined23_2 = djoined23[drow16 + i1]
                djoined25_3 = djoined25[drow17 + i1]
                djoined23_3 = djoined23[drow18 + i1]
                dt6 = dt5 + (real(0.030841381835560764) * djoined25_2 + real(0.6308807679298589) * djoined23_2 + real(0.7148465705529157) * djoined25_3 + real(0.0328830116668852) * djoined23_3)
                dt7 = real(-0.6308807679298589) * djoined25_3 + real(0.030841381835560764) * djoined23_3 + real(-0.2303778133088965) * djoined25[drow19 + i1] + real(-0.010597401785069032) * djoined23[drow20 + i1]
                dt8 = real(0.18703481171909309) * djoined25_ + real(-0.027983769416859854) * djoined23_ + real(-0.0328830116668852) * djoined25_2 + real(0.7148465705529157) * djoined23_2 + dt7
                djoined26[drow21 + i1] = dt2
                djoined26[drow22 + i1] = dt4
                djoined27[drow23 + i1] = dt6
                djoined27[drow24 + i1] = dt8
    for i0 in range(first, last):
        row = joined24_rows[i0]
        row2 = joined22_rows[i0]
        wrapped = wrap(i0, 2, n)
        row3 = joined24_rows[wrapped]
        row4 = joined22_rows[wrapped]
        wrapped2 = wrap(i0, 1, n)
        row5 = joined24_rows[wrapped2]
        row6 = joined22_rows[wrapped2]
        wrapped3 = wrap(i0, -1, n)
        row7 = joined24_rows[wrapped3]
        row8 = joined22_rows[wrapped3]
        wrapped4 = wrap(i0, -2, n)
        row9 = joined24_rows[wrapped4]
        row10 = joined22_rows[wrapped4]
        row11 = joined25_rows[i0]
        row12 = joined23_rows[i0]
        row13 = joined25_rows[wrapped]
        row14 = joined23_rows[wrapped]
        row15 = joined25_rows[wrapped2]
        row16 = joined23_rows[wrapped2]
        row17 = joined25_rows[wrapped3]
        row18 = joined23_rows[wrapped3]
        row19 = joined25_rows[wrapped4]
        row20 = joined23_rows[wrapped4]
        row21 = joined26_rows[2 * i0 + 1]
        row22 = joined26_rows[2 * i0]
        row23 = joined27_rows[2 * i0 + 1]
        row24 = joined27_rows[2 * i0]
        for i1 in simd(0, n2):
            joined24_ = joined24[row + i1]
            joined22_ = joined22[row2 + i1]
            t = real(-0.027983769416859854) * joined24_ + real(-0.18703481171909309) * joined22_ + real(-0.010597401785069032) * joined24[row3 + i1] + real(0.2303778133088965) * joined22[row4 + i1]
            joined24_2 = joined24[row5 + i1]
            joined22_2 = joined22[row6 + i1]
            joined24_3 = joined24[row7 + i1]
            joined22_3 = joined22[row8 + i1]
            t2 = t + (real(0.030841381835560764) * joined24_2 + real(0.6308807679298589) * joined22_2 + real(0.7148465705529157) * joined24_3 + real(0.0328830116668852) * joined22_3)
            t3 = real(-0.6308807679298589) * joined24_3 + real(0.030841381835560764) * joined22_3 + real(-0.2303778133088965) * joined24[row9 + i1] + real(-0.010597401785069032) * joined22[row10 + i1]
            t4 = real(0.18703481171909309) * joined24_ + real(-0.027983769416859854) * joined22_ + real(-0.0328830116668852) * joined24_2 + real(0.7148465705529157) * joined22_2 + t3
            joined25_ = joined25[row11 + i1]
            joined23_ = joined23[row12 + i1]
            t5 = real(-0.027983769416859854) * joined25_ + real(-0.18703481171909309) * joined23_ + real(-0.010597401785069032) * joined25[row13 + i1] + real(0.2303778133088965) * joined23[row14 + i1]
            joined25_2 = joined25[row15 + i1]
            joined23_2 = joined23[row16 + i1]
            joined25_3 = joined25[row17 + i1]
            joined23_3 = joined23[row18 + i1]
            t6 = t5 + (real(0.030841381835560764) * joined25_2 + real(0.6308807679298589) * joined23_2 + real(0.7148465705529157) * joined25_3 + real(0.0328830116668852) * joined23_3)
            t7 = real(-0.6308807679298589) * joined25_3 + real(0.030841381835560764) * joined23_3 + real(-0.2303778133088965) * joined25[row19 + i1] + real(-0.010597401785069032) * joined23[row20 + i1]
            t8 = real(0.18703481171909309) * joined25_ + real(-0.027983769416859854) * joined23_ + real(-0.0328830116668852) * joined25_2 + real(0.7148465705529157) * joined23_2 + t7
            joined26[row21 + i1] = t2
            joined26[row22 + i1] = t4
            joined27[row23 + i1] = t6
            joined27[row24 + i1] = t8


@kernel.reaching()
def step_tangent__z_re(first, last, D, H, W, x_next_re, t, x_next_im, x_re, dx_next_re, dx_re, x_im, dx_next_im, dx_im, z_re, z_im, dz_re, dz_im, turn_next, x_next_re_rows, x_next_im_rows, dx_next_re_rows, dx_next_im_rows):
    t_ = t[0]
    t_next = real(0.5) * (real(1.0) + sqrt(real(1.0) + real(4.0) * (t_ * t_)))
    test = (where(t_ > real(32.0), real(1.0), real(0.0)) == real(0.0)) == 0
    t2 = (t_ + real(-1.0)) * (real(1) / t_next)
    for i0 in range(first, last):
        row = x_next_re_rows[i0]
        row2 = x_next_im_rows[i0]
        row3 = i0 * W
        for d in range(D):
            final = d == D - 1
            drow = dx_next_re_rows[d * H + i0]
            drow2 = d * W * H + row3
            drow3 = dx_next_im_rows[d * H + i0]
            for i1 in simd(0, W):
                x_next_re_ = x_next_re[row + i1]
                x_next_im_ = x_next_im[row2 + i1]
                test2 = test & (sqrt(x_next_re_ * x_next_re_ + x_next_im_ * x_next_im_) == real(0.0))
                t3 = x_next_re_ - x_re[row3 + i1]
                z_next_re = x_next_re_ + where(test2, real(0.0), t2 * t3)
                dx_next_re_ = dx_next_re[drow + i1]
                dz_next_re = dx_next_re_ + where(test2, real(0.0), t2 * (dx_next_re_ - dx_re[drow2 + i1]))
                t4 = x_next_im_ - x_im[row3 + i1]
                z_next_im = x_next_im_ + where(test2, real(0.0), t2 * t4)
                dx_next_im_ = dx_next_im[drow3 + i1]
                dz_next_im = dx_next_im_ + where(test2, real(0.0), t2 * (dx_next_im_ - dx_im[drow2 + i1]))
                value = (z_re[row3 + i1] - x_next_re_) * t3 + (z_im[row3 + i1] - x_next_im_) * t4
                z_re[row3 + i1] = where(final, z_next_re, z_re[row3 + i1])
                dz_re[drow2 + i1] = dz_next_re
                z_im[row3 + i1] = where(final, z_next_im, z_im[row3 + i1])
                dz_im[drow2 + i1] = dz_next_im
                turn_next[i0] += where(final, value, real(0))
                x_re[row3 + i1] = where(final, x_next_re_, x_re[row3 + i1])
                dx_re[drow2 + i1] = dx_next_re_
                x_im[row3 + i1] = where(final, x_next_im_, x_im[row3 + i1])
                dx_im[drow2 + i1] = dx_next_im_


def step_tangent(run, D, C, H, W, lam, gamma_lam, z_re, gamma, S_im, S_re, z_im, weight, from_S_im_weight, from_S_re_weight, dz_re, dz_im, dfrom_S_im_weight, dgamma_lam, dfrom_S_re_weight, t, x_re, dx_re, x_im, dx_im):
    """One iteration of fista, with tangents."""
    H2 = (H + 1) // 2
    H3 = H // 2
    W2 = (W + 1) // 2
    W3 = W // 2
    H4 = (H2 + 1) // 2
    H5 = H2 // 2
    W4 = (W2 + 1) // 2
    W5 = W2 // 2
    H6 = (H4 + 1) // 2
    H7 = H4 // 2
    W6 = (W4 + 1) // 2
    W7 = W4 // 2
    joined = run.empty(C, H, 2*W)
    djoined = run.empty(D, C, H, 2*W)
    run.launch(step_tangent__joined, (C, H, W), 1, [D, C, H, W, 2*W], [z_re, S_im, z_im, S_re, dz_re, dz_im, joined, djoined])
    run.call(calls.fft_filtered, joined, joined, weight, axes=(-2, -1), centered=True)
    run.call(calls.fft_filtered, djoined, djoined, weight, axes=(-2, -1), centered=True)
    total = run.rows(H, W)
    total2 = run.rows(H, W)
    dtotal = run.rows(D, H, W)
    dtotal2 = run.rows(D, H, W)
    run.launch(step_tangent__total, (C, H, W), 1, [D, C, H, W, 2*W], [S_im, joined, S_re, djoined, total, total2, dtotal, dtotal2])
    run.release(joined, djoined)
    t2 = run.rows(H, W)
    t3 = run.rows(H, W)
    dt = run.rows(D, H, W)
    dt2 = run.rows(D, H, W)
    run.launch(step_tangent__t, (H, W), 0, [D, H, W], [z_re, gamma, total, from_S_im_weight, z_im, total2, from_S_re_weight, dz_re, dtotal, dfrom_S_im_weight, dz_im, dtotal2, dfrom_S_re_weight, t2, t3, dt, dt2])
    joined2 = run.rows(H2, W)
    joined3 = run.rows(H2, W)
    djoined2 = run.rows(D, H2, W)
    djoined3 = run.rows(D, H2, W)
    run.launch(step_tangent__joined2, (H - 2*H3, W), 0, [D, H - 2*H3, W, 2*H3, H, H3, H2], [t2, t3, dt, dt2, joined2, joined3, djoined2, djoined3])
    t4 = run.rows(H3, W)
    t5 = run.rows(H3, W)
    dt3 = run.rows(D, H3, W)
    dt4 = run.rows(D, H3, W)
    run.launch(step_tangent__t2, (H3, W), 0, [D, H3, W, H, H2], [t2, t3, dt, dt2, t4, t5, joined2, joined3, dt3, dt4, djoined2, djoined3])
    joined4 = run.rows(H3, W2)
    joined5 = run.rows(H3, W2)
    djoined4 = run.rows(D, H3, W2)
    djoined5 = run.rows(D, H3, W2)
    run.launch(step_tangent__joined3, (H3, W - 2*W3), 0, [D, H3, W - 2*W3, 2*W3, W3], [t4, t5, dt3, dt4, joined4, joined5, djoined4, djoined5])
    joined6 = run.rows(H2, W2)
    joined7 = run.rows(H2, W2)
    djoined6 = run.rows(D, H2, W2)
    djoined7 = run.rows(D, H2, W2)
    run.launch(step_tangent__joined3, (H2, W - 2*W3), 0, [D, H2, W - 2*W3, 2*W3, W3], [joined2, joined3, djoined2, djoined3, joined6, joined7, djoined6, djoined7])
    t6 = run.rows(H3, W3)
    dt5 = run.rows(D, H3, W3)
    t7 = run.rows(H3, W3)
    dt6 = run.rows(D, H3, W3)
    run.launch(step_tangent__t3, (H3, W3), 0, [D, H3, W3], [lam, gamma_lam, t4, t5, dt3, dgamma_lam, dt4, t6, joined4, joined5, dt5, djoined4, djoined5, t7, dt6])
    t8 = run.rows(H2, W3)
    dt7 = run.rows(D, H2, W3)
    t9 = run.rows(H2, W3)
    dt8 = run.rows(D, H2, W3)
    run.launch(step_tangent__t3, (H2, W3), 0, [D, H2, W3], [lam, gamma_lam, joined2, joined3, djoined2, dgamma_lam, djoined3, t8, joined6, joined7, dt7, djoined6, djoined7, t9, dt8])
    joined8 = run.rows(H4, W2)
    joined9 = run.rows(H4, W2)
    djoined8 = run.rows(D, H4, W2)
    djoined9 = run.rows(D, H4, W2)
    run.launch(step_tangent__joined2, (H2 - 2*H5, W2), 0, [D, H2 - 2*H5, W2, 2*H5, H2, H5, H4], [joined6, joined7, djoined6, djoined7, joined8, joined9, djoined8, djoined9])
    t10 = run.rows(H5, W2)
    t11 = run.rows(H5, W2)
    dt9 = run.rows(D, H5, W2)
    dt10 = run.rows(D, H5, W2)
    run.launch(step_tangent__t2, (H5, W2), 0, [D, H5, W2, H2, H4], [joined6, joined7, djoined6, djoined7, t10, t11, joined8, joined9, dt9, dt10, djoined8, djoined9])
    t12 = run.rows(H3, W2)
    dt11 = run.rows(D, H3, W2)
    t13 = run.rows(H3, W2)
    dt12 = run.rows(D, H3, W2)
    run.launch(step_tangent__t4, (H3, W2), 0, [D, H3, W2], [lam, gamma_lam, joined4, joined5, djoined4, dgamma_lam, djoined5, t12, dt11, t13, dt12])
    joined10 = run.rows(H5, W4)
    joined11 = run.rows(H5, W4)
    djoined10 = run.rows(D, H5, W4)
    djoined11 = run.rows(D, H5, W4)
    run.launch(step_tangent__joined3, (H5, W2 - 2*W5), 0, [D, H5, W2 - 2*W5, 2*W5, W5], [t10, t11, dt9, dt10, joined10, joined11, djoined10, djoined11])
    joined12 = run.rows(H4, W4)
    joined13 = run.rows(H4, W4)
    djoined12 = run.rows(D, H4, W4)
    djoined13 = run.rows(D, H4, W4)
    run.launch(step_tangent__joined3, (H4, W2 - 2*W5), 0, [D, H4, W2 - 2*W5, 2*W5, W5], [joined8, joined9, djoined8, djoined9, joined12, joined13, djoined12, djoined13])
    joined14 = run.rows(H3, W)
    djoined14 = run.rows(D, H3, W)
    joined15 = run.rows(H3, W)
    djoined15 = run.rows(D, H3, W)
    run.launch(step_tangent__joined4, (H3, W - 2*W3), 0, [D, H3, W - 2*W3, W3, 2*W3], [t12, dt11, t13, dt12, joined14, djoined14, joined15, djoined15])
    run.launch(step_tangent__joined5, (H3, W3), 0, [D, H3, W3], [t6, t12, dt5, dt11, t7, t13, dt6, dt12, joined14, djoined14, joined15, djoined15])
    t14 = run.rows(H5, W5)
    dt13 = run.rows(D, H5, W5)
    t15 = run.rows(H5, W5)
    dt14 = run.rows(D, H5, W5)
    run.launch(step_tangent__t3, (H5, W5), 0, [D, H5, W5], [lam, gamma_lam, t10, t11, dt9, dgamma_lam, dt10, t14, joined10, joined11, dt13, djoined10, djoined11, t15, dt14])
    t16 = run.rows(H4, W5)
    dt15 = run.rows(D, H4, W5)
    t17 = run.rows(H4, W5)
    dt16 = run.rows(D, H4, W5)
    run.launch(step_tangent__t3, (H4, W5), 0, [D, H4, W5], [lam, gamma_lam, joined8, joined9, djoined8, dgamma_lam, djoined9, t16, joined12, joined13, dt15, djoined12, djoined13, t17, dt16])
    joined16 = run.rows(H6, W4)
    joined17 = run.rows(H6, W4)
    djoined16 = run.rows(D, H6, W4)
    djoined17 = run.rows(D, H6, W4)
    run.launch(step_tangent__joined2, (H4 - 2*H7, W4), 0, [D, H4 - 2*H7, W4, 2*H7, H4, H7, H6], [joined12, joined13, djoined12, djoined13, joined16, joined17, djoined16, djoined17])
    t18 = run.rows(H7, W4)
    t19 = run.rows(H7, W4)
    dt17 = run.rows(D, H7, W4)
    dt18 = run.rows(D, H7, W4)
    run.launch(step_tangent__t2, (H7, W4), 0, [D, H7, W4, H4, H6], [joined12, joined13, djoined12, djoined13, t18, t19, joined16, joined17, dt17, dt18, djoined16, djoined17])
    t20 = run.rows(H5, W4)
    dt19 = run.rows(D, H5, W4)
    t21 = run.rows(H5, W4)
    dt20 = run.rows(D, H5, W4)
    run.launch(step_tangent__t4, (H5, W4), 0, [D, H5, W4], [lam, gamma_lam, joined10, joined11, djoined10, dgamma_lam, djoined11, t20, dt19, t21, dt20])
    joined18 = run.rows(H7, W6)
    joined19 = run.rows(H7, W6)
    djoined18 = run.rows(D, H7, W6)
    djoined19 = run.rows(D, H7, W6)
    run.launch(step_tangent__joined3, (H7, W4 - 2*W7), 0, [D, H7, W4 - 2*W7, 2*W7, W7], [t18, t19, dt17, dt18, joined18, joined19, djoined18, djoined19])
    joined20 = run.rows(H5, W2)
    djoined20 = run.rows(D, H5, W2)
    joined21 = run.rows(H5, W2)
    djoined21 = run.rows(D, H5, W2)
    run.launch(step_tangent__joined4, (H5, W2 - 2*W5), 0, [D, H5, W2 - 2*W5, W5, 2*W5], [t20, dt19, t21, dt20, joined20, djoined20, joined21, djoined21])
    run.launch(step_tangent__joined5, (H5, W5), 0, [D, H5, W5], [t14, t20, dt13, dt19, t15, t21, dt14, dt20, joined20, djoined20, joined21, djoined21])
    t22 = run.rows(H7, W7)
    dt21 = run.rows(D, H7, W7)
    t23 = run.rows(H7, W7)
    dt22 = run.rows(D, H7, W7)
    run.launch(step_tangent__t3, (H7, W7), 0, [D, H7, W7], [lam, gamma_lam, t18, t19, dt17, dgamma_lam, dt18, t22, joined18, joined19, dt21, djoined18, djoined19, t23, dt22])
    t24 = run.rows(H6, W7)
    t25 = run.rows(H6, W7)
    dt23 = run.rows(D, H6, W7)
    dt24 = run.rows(D, H6, W7)
    t26 = run.rows(H6, W7)
    t27 = run.rows(H6, W7)
    dt25 = run.rows(D, H6, W7)
    dt26 = run.rows(D, H6, W7)
    run.launch(step_tangent__t5, (H6, W7), 0, [D, H6, W7], [lam, gamma_lam, joined16, joined17, djoined16, dgamma_lam, djoined17, t24, t25, dt23, dt24, t26, t27, dt25, dt26])
    joined22 = run.rows(H6, W4)
    djoined22 = run.rows(D, H6, W4)
    joined23 = run.rows(H6, W4)
    djoined23 = run.rows(D, H6, W4)
    run.launch(step_tangent__joined6, (H6, W4 - 2*W7), 0, [D, H6, W4 - 2*W7, 2*W7], [joined16, djoined16, joined17, djoined17, joined22, djoined22, joined23, djoined23])
    t28 = run.rows(H7, W6)
    dt27 = run.rows(D, H7, W6)
    t29 = run.rows(H7, W6)
    dt28 = run.rows(D, H7, W6)
    run.launch(step_tangent__t4, (H7, W6), 0, [D, H7, W6], [lam, gamma_lam, joined18, joined19, djoined18, dgamma_lam, djoined19, t28, dt27, t29, dt28])
    run.launch(step_tangent__joined5, (H6, W7), 0, [D, H6, W7], [t24, t25, dt23, dt24, t26, t27, dt25, dt26, joined22, djoined22, joined23, djoined23])
    joined24 = run.rows(H7, W4)
    djoined24 = run.rows(D, H7, W4)
    joined25 = run.rows(H7, W4)
    djoined25 = run.rows(D, H7, W4)
    run.launch(step_tangent__joined4, (H7, W4 - 2*W7), 0, [D, H7, W4 - 2*W7, W7, 2*W7], [t28, dt27, t29, dt28, joined24, djoined24, joined25, djoined25])
    run.launch(step_tangent__joined5, (H7, W7), 0, [D, H7, W7], [t22, t28, dt21, dt27, t23, t29, dt22, dt28, joined24, djoined24, joined25, djoined25])
    joined26 = run.rows(H4, W4)
    djoined26 = run.rows(D, H4, W4)
    joined27 = run.rows(H4, W4)
    djoined27 = run.rows(D, H4, W4)
    run.launch(step_tangent__joined7, (H4 - 2*H7, W4), 0, [D, H4 - 2*H7, W4, H7, H6, 2*H7, H4], [joined22, djoined22, joined23, djoined23, joined26, djoined26, joined27, djoined27])
    run.launch(step_tangent__joined8, (H7, W4), 0, [D, H7, W4, H6, H4], [joined24, joined22, djoined24, djoined22, joined25, joined23, djoined25, djoined23, joined26, djoined26, joined27, djoined27])
    joined28 = run.rows(H4, W2)
    djoined28 = run.rows(D, H4, W2)
    joined29 = run.rows(H4, W2)
    djoined29 = run.rows(D, H4, W2)
    run.launch(step_tangent__joined4, (H4, W2 - 2*W5), 0, [D, H4, W2 - 2*W5, W5, 2*W5], [joined26, djoined26, joined27, djoined27, joined28, djoined28, joined29, djoined29])
    run.launch(step_tangent__joined5, (H4, W5), 0, [D, H4, W5], [t16, joined26, dt15, djoined26, t17, joined27, dt16, djoined27, joined28, djoined28, joined29, djoined29])
    joined30 = run.rows(H2, W2)
    djoined30 = run.rows(D, H2, W2)
    joined31 = run.rows(H2, W2)
    djoined31 = run.rows(D, H2, W2)
    run.launch(step_tangent__joined7, (H2 - 2*H5, W2), 0, [D, H2 - 2*H5, W2, H5, H4, 2*H5, H2], [joined28, djoined28, joined29, djoined29, joined30, djoined30, joined31, djoined31])
    run.launch(step_tangent__joined8, (H5, W2), 0, [D, H5, W2, H4, H2], [joined20, joined28, djoined20, djoined28, joined21, joined29, djoined21, djoined29, joined30, djoined30, joined31, djoined31])
    joined32 = run.rows(H2, W)
    djoined32 = run.rows(D, H2, W)
    joined33 = run.rows(H2, W)
    djoined33 = run.rows(D, H2, W)
    run.launch(step_tangent__joined4, (H2, W - 2*W3), 0, [D, H2, W - 2*W3, W3, 2*W3], [joined30, djoined30, joined31, djoined31, joined32, djoined32, joined33, djoined33])
    run.launch(step_tangent__joined5, (H2, W3), 0, [D, H2, W3], [t8, joined30, dt7, djoined30, t9, joined31, dt8, djoined31, joined32, djoined32, joined33, djoined33])
    x_next_re = run.rows(H, W)
    dx_next_re = run.rows(D, H, W)
    x_next_im = run.rows(H, W)
    dx_next_im = run.rows(D, H, W)
    run.launch(step_tangent__joined7, (H - 2*H3, W), 0, [D, H - 2*H3, W, H3, H2, 2*H3, H], [joined32, djoined32, joined33, djoined33, x_next_re, dx_next_re, x_next_im, dx_next_im])
    run.launch(step_tangent__joined8, (H3, W), 0, [D, H3, W, H2, H], [joined14, joined32, djoined14, djoined32, joined15, joined33, djoined15, djoined33, x_next_re, dx_next_re, x_next_im, dx_next_im])
    turn_next = run.empty()
    run.launch(step_tangent__z_re, (H, W), 0, [D, H, W], [x_next_re, t, x_next_im, x_re, dx_next_re, dx_re, x_im, dx_next_im, dx_im, z_re, z_im, dz_re, dz_im], [turn_next])
    turn = run.output('turn')
    run.launch(step__turn, (), None, [], [turn_next, t, turn])
    run.release(turn_next)
    return ['x_re', 'dx_re', 'x_im', 'dx_im', 't', 'z_re', 'dz_re', 'z_im', 'dz_im', 'turn']


def setup(xp, real, W, H, S, weight, eps):
    """What depends on the data alone."""
    S_im = views.crop(S, -1, 1, W, 2)
    S_re = views.crop(S, -1, 0, W, 2)
    t = S_im + S_re
    t2 = S_re - S_im
    t3 = calls.largest(views.total(S_im * t + S_re * t2, (-3,)), rank=2)
    t4 = calls.largest(views.total(S_re * t - S_im * t2, (-3,)), rank=2)
    t5 = xp.where(t3 < t4, t4, t3)
    t6 = xp.sqrt(calls.largest(weight, rank=3)) * xp.sqrt(t5)
    t7 = t6 * t6
    t8 = real(H*W)
    t9 = calls.fft(S, axes=(-2, -1), centered=True)
    t10 = views.crop(t9, -1, 0, W, 2)
    t11 = views.crop(t9, -1, 1, W, 2)
    t12 = xp.where(weight > 0.0, real(1.0), 0.0)
    t13 = t12 * t10
    t14 = t12 * t11
    t15 = views.total(t13 * t13 + t14 * t14, (-3, -2, -1))
    t16 = 50.0 * t7
    return {
        'S_im': S_im,
        'S_re': S_re,
        'from_weight_S_im': t7,
        'from_S_im_S_re': xp.where(t5 > 0.0, 1 / t5, 0.0),
        'from_S_im_S_re2': 0.0001 * t5 * t8,
        'from_S': t10,
        'from_S2': t11,
        'from_weight_S': t15,
        'from_weight_S2': 1 / t15,
        'from_sizes': 1 / t8,
        'from_weight_S_im2': xp.where(t7 > 0.0, t7, 1.0),
        'from_eps': xp.where(eps > 1e-10, real(1e+19), 1e+154),
        'from_sizes2': xp.sqrt(t8),
        'from_weight_S_im3': xp.where(t16 > 0.0, t16, xp.inf),
        'from_eps2': 0.2 * (1 / xp.sqrt(eps)),
        'from_eps3': 4.0 * eps,
    }


@kernel.across_planes()
@kernel.reaching()
def absorb__total(first, last, C, H, W, n, weight, from_S, y, from_S2, joined, total, first_plane, last_plane):
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            for i2 in simd(0, W):
                weight_ = weight[row + i2]
                t = where(weight_ > real(0.0), real(1.0), real(0.0))
                y_ = y[row2 + 2 * i2]
                y_2 = y[row2 + 2 * i2 + 1]
                value = t * from_S[row + i2] * (t * y_) + t * from_S2[row + i2] * (t * y_2)
                value2 = weight_ * y_2
                value3 = weight_ * y_
                total[i0 * H + i1] += value
                joined[row2 + 2 * i2 + 1] = value2
                joined[row2 + 2 * i2] = value3


@kernel.across_planes()
@kernel.reaching()
def absorb__joined(first, last, C, H, W, n, weight, y, from_S_im_S_re2, from_weight_S, total, from_weight_S2, from_S2, from_S, joined2, first_plane, last_plane):
    t2 = where(from_S_im_S_re2[0] < from_weight_S[0], total[0] * from_weight_S2[0], real(0.0))
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            for i2 in simd(0, W):
                test = weight[row + i2] > real(0.0)
                t = where(test, real(1.0), real(0.0))
                t3 = where(test, t2, real(0.0))
                value = t * y[row2 + 2 * i2 + 1] - t3 * from_S2[row + i2]
                value2 = t * y[row2 + 2 * i2] - t3 * from_S[row + i2]
                joined2[row2 + 2 * i2 + 1] = value
                joined2[row2 + 2 * i2] = value2


@kernel.reaching()
def absorb__from_S_im_weight(first, last, C, H, W, n, S_im, joined, S_re, from_S_im_weight, from_S_re_weight):
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            row3 = i1 * W
            for i2 in simd(0, W):
                S_im_ = S_im[row + i2]
                joined_ = joined[row2 + 2 * i2 + 1]
                S_re_ = S_re[row + i2]
                joined_2 = joined[row2 + 2 * i2]
                value = S_im_ * joined_ + S_re_ * joined_2
                value2 = S_re_ * joined_ - S_im_ * joined_2
                from_S_im_weight[row3 + i2] = where(i0 > 0, from_S_im_weight[row3 + i2], real(0)) + value
                from_S_re_weight[row3 + i2] = where(i0 > 0, from_S_re_weight[row3 + i2], real(0)) + value2


@kernel.reaching()
def absorb__total2(first, last, H, W, from_S_im_S_re, total2, total3, total4, total2_rows, total3_rows):
    from_S_im_S_re_ = from_S_im_S_re[0]
    for i0 in range(first, last):
        row = total2_rows[i0]
        row2 = total3_rows[i0]
        for i1 in simd(0, W):
            t = from_S_im_S_re_ * total2[row + i1]
            t2 = from_S_im_S_re_ * total3[row2 + i1]
            value = t * t + t2 * t2
            total4[i0] += value


@kernel
def absorb__from_S_im_S_re(first, last, total4, from_sizes, from_S_im_S_re2, from_weight_S, total, from_weight_S2, from_weight_S_im2, from_eps, from_sizes2, from_S_im_S_re6, from_S_im_S_re5, from_S_im_S_re4, from_S_im_S_re3):
    t = where(from_S_im_S_re2[0] < from_weight_S[0], total[0] * from_weight_S2[0], real(0.0))
    t2 = sqrt(total4[0] * from_sizes[0]) + real(1e-05) * absolute(t)
    t3 = where(t2 > real(0.0), t2, real(1.0))
    t4 = t3 * from_weight_S_im2[0]
    from_eps_ = from_eps[0]
    test = (where(t4 < t3, t4, t3) * from_eps_ > real(3.0)) & (where(t3 < t4, t4, t3) * from_sizes2[0] < from_eps_)
    value = real(1) / t3
    value2 = where(test, real(1.0), real(0.0))
    from_S_im_S_re6[0] = value
    from_S_im_S_re5[0] = value2
    from_S_im_S_re4[0] = t3
    from_S_im_S_re3[0] = t


def absorb(run, C, H, W, from_S_im_S_re2, from_weight_S, weight, from_S, y, from_S2, from_weight_S2, from_S_im_S_re, S_im, S_re, from_sizes, from_weight_S_im2, from_eps, from_sizes2):
    """What depends on the measurements."""
    total = run.empty()
    joined = run.empty(C, H, 2*W)
    run.launch(absorb__total, (C, H, W), 1, [C, H, W, 2*W], [weight, from_S, y, from_S2, joined], [total])
    run.call(calls.ifft, joined, joined, axes=(-2, -1), centered=True)
    joined2 = run.empty(C, H, 2*W)
    run.launch(absorb__joined, (C, H, W), 1, [C, H, W, 2*W], [weight, y, from_S_im_S_re2, from_weight_S, total, from_weight_S2, from_S2, from_S, joined2])
    run.call(calls.ifft, joined2, joined2, axes=(-2, -1), centered=True)
    from_S_im_weight = run.output('from_S_im_weight', H, W)
    from_S_re_weight = run.output('from_S_re_weight', H, W)
    run.launch(absorb__from_S_im_weight, (C, H, W), 1, [C, H, W, 2*W], [S_im, joined, S_re, from_S_im_weight, from_S_re_weight])
    run.release(joined)
    total2 = run.rows(H, W)
    total3 = run.rows(H, W)
    run.launch(step__total, (C, H, W), 1, [C, H, W, 2*W], [S_im, joined2, S_re, total2, total3])
    run.release(joined2)
    total4 = run.empty()
    run.launch(absorb__total2, (H, W), 0, [H, W], [from_S_im_S_re, total2, total3], [total4])
    from_S_im_S_re6 = run.output('from_S_im_S_re6')
    from_S_im_S_re5 = run.output('from_S_im_S_re5')
    from_S_im_S_re4 = run.output('from_S_im_S_re4')
    from_S_im_S_re3 = run.output('from_S_im_S_re3')
    run.launch(absorb__from_S_im_S_re, (), None, [], [total4, from_sizes, from_S_im_S_re2, from_weight_S, total, from_weight_S2, from_weight_S_im2, from_eps, from_sizes2, from_S_im_S_re6, from_S_im_S_re5, from_S_im_S_re4, from_S_im_S_re3])
    run.release(total4, total)
    return [
        'from_S_im_S_re3', 'from_S_im_S_re4', 'from_S_im_S_re5', 'from_S_im_S_re6', 'from_S_im_weight',
        'from_S_re_weight',
    ]


@kernel.across_planes()
@kernel.reaching()
def absorb_tangent__dtotal(first, last, D, C, H, W, n, weight, from_S, dy, from_S2, djoined, dtotal, first_plane, last_plane):
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            for d in range(D):
                drow = d * n * H * C + row2
                for i2 in simd(0, W):
                    weight_ = weight[row + i2]
                    t = where(weight_ > real(0.0), real(1.0), real(0.0))
                    dy_ = dy[drow + 2 * i2]
                    dy_2 = dy[drow + 2 * i2 + 1]
                    dvalue = t * from_S[row + i2] * (t * dy_) + t * from_S2[row + i2] * (t * dy_2)
                    dvalue2 = weight_ * dy_2
                    dvalue3 = weight_ * dy_
                    dtotal[(i0 * H + i1) * D + d] += dvalue
                    djoined[drow + 2 * i2 + 1] = dvalue2
                    djoined[drow + 2 * i2] = dvalue3


@kernel.reaching()
def absorb_tangent__dfrom_S_im_weight(first, last, D, C, H, W, n, S_im, djoined, S_re, dfrom_S_im_weight, dfrom_S_re_weight):
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            row3 = i1 * W
            for d in range(D):
                drow = d * n * H * C + row2
                drow2 = d * W * H + row3
                for i2 in simd(0, W):
                    S_im_ = S_im[row + i2]
                    djoined_ = djoined[drow + 2 * i2 + 1]
                    S_re_ = S_re[row + i2]
                    djoined_2 = djoined[drow + 2 * i2]
                    dvalue = S_im_ * djoined_ + S_re_ * djoined_2
                    dvalue2 = S_re_ * djoined_ - S_im_ * djoined_2
                    dfrom_S_im_weight[drow2 + i2] = where(i0 > 0, dfrom_S_im_weight[drow2 + i2], real(0)) + dvalue
                    dfrom_S_re_weight[drow2 + i2] = where(i0 > 0, dfrom_S_re_weight[drow2 + i2], real(0)) + dvalue2


@kernel
def absorb_tangent__dfrom_S_im_S_re(first, last, D, from_S_im_S_re2, from_weight_S, from_weight_S2, dtotal, dfrom_S_im_S_re):
    for d in range(D):
        dvalue = where(from_S_im_S_re2[0] < from_weight_S[0], from_weight_S2[0] * dtotal[d], real(0.0))
        dfrom_S_im_S_re[d] = dvalue


def absorb_tangent(run, D, C, H, W, from_S_im_S_re2, from_weight_S, from_weight_S2, weight, from_S, dy, from_S2, S_im, S_re):
    """What depends on the measurements: tangents."""
    dtotal = run.empty(D)
    djoined = run.empty(D, C, H, 2*W)
    run.launch(absorb_tangent__dtotal, (C, H, W), 1, [D, C, H, W, 2*W], [weight, from_S, dy, from_S2, djoined], [dtotal])
    run.call(calls.ifft, djoined, djoined, axes=(-2, -1), centered=True)
    dfrom_S_im_weight = run.output('dfrom_S_im_weight', D, H, W)
    dfrom_S_re_weight = run.output('dfrom_S_re_weight', D, H, W)
    run.launch(absorb_tangent__dfrom_S_im_weight, (C, H, W), 1, [D, C, H, W, 2*W], [S_im, djoined, S_re, dfrom_S_im_weight, dfrom_S_re_weight])
    run.release(djoined)
    dfrom_S_im_S_re = run.output('dfrom_S_im_S_re', D)
    run.launch(absorb_tangent__dfrom_S_im_S_re, (), None, [D], [from_S_im_S_re2, from_weight_S, from_weight_S2, dtotal, dfrom_S_im_S_re])
    run.release(dtotal)
    return ['dfrom_S_im_S_re', 'dfrom_S_im_weight', 'dfrom_S_re_weight']


@kernel
def prepare__gamma_lam(first, last, gamma, lam, gamma_lam):
    value = gamma[0] * lam[0]
    gamma_lam[0] = value


def prepare(run, gamma, lam):
    """What depends on the params and settings."""
    gamma_lam = run.output('gamma_lam')
    run.launch(prepare__gamma_lam, (), None, [], [gamma, lam, gamma_lam])
    return ['gamma_lam']


@kernel
def prepare_tangent__dgamma_lam(first, last, D, gamma, dlam, dgamma_lam):
    for d in range(D):
        dvalue = gamma[0] * dlam[d]
        dgamma_lam[d] = dvalue


def prepare_tangent(run, D, gamma, dlam):
    """What depends on the params and settings: tangents."""
    dgamma_lam = run.output('dgamma_lam', D)
    run.launch(prepare_tangent__dgamma_lam, (), None, [D], [gamma, dlam, dgamma_lam])
    return ['dgamma_lam']


def observed(C, H, W, m):
    """From the observe line: observed."""
    return {
        'observed': views.spread(m, (C, H, W), (-2, -1)),
    }


@kernel.across_planes()
@kernel.reaching()
def normal__djoined(first, last, D, C, H, W, n, vector_, djoined, first_plane, last_plane):
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * n * H + i1 * n
            for d in range(D):
                drow = d * n * H * C + row
                for i2 in simd(0, W):
                    dvalue = vector_[drow + 2 * i2 + 1]
                    dvalue2 = vector_[drow + 2 * i2]
                    djoined[drow + 2 * i2 + 1] = dvalue
                    djoined[drow + 2 * i2] = dvalue2


@kernel.reaching()
def normal__dtotal(first, last, D, C, H, W, n, S_im, djoined, S_re, dtotal, dtotal2, dtotal_rows, dtotal2_rows):
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            for d in range(D):
                drow = d * n * H * C + row2
                drow2 = dtotal_rows[d * H + i1]
                drow3 = dtotal2_rows[d * H + i1]
                for i2 in simd(0, W):
                    S_im_ = S_im[row + i2]
                    djoined_ = djoined[drow + 2 * i2 + 1]
                    S_re_ = S_re[row + i2]
                    djoined_2 = djoined[drow + 2 * i2]
                    dvalue = S_im_ * djoined_ + S_re_ * djoined_2
                    dvalue2 = S_re_ * djoined_ - S_im_ * djoined_2
                    dtotal[drow2 + i2] = where(i0 > 0, dtotal[drow2 + i2], real(0)) + dvalue
                    dtotal2[drow3 + i2] = where(i0 > 0, dtotal2[drow3 + i2], real(0)) + dvalue2


@kernel.reaching()
def normal__djoined2(first, last, D, C, H, W, n, dtotal, S_im, dtotal2, S_re, djoined2, dtotal_rows, dtotal2_rows):
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            for d in range(D):
                drow = dtotal_rows[d * H + i1]
                drow2 = dtotal2_rows[d * H + i1]
                drow3 = d * n * H * C + row2
                for i2 in simd(0, W):
                    dtotal_ = dtotal[drow + i2]
                    S_im_ = S_im[row + i2]
                    dtotal2_ = dtotal2[drow2 + i2]
                    S_re_ = S_re[row + i2]
                    dvalue = dtotal_ * S_im_ + dtotal2_ * S_re_
                    dvalue2 = dtotal_ * S_re_ - dtotal2_ * S_im_
                    djoined2[drow3 + 2 * i2 + 1] = dvalue
                    djoined2[drow3 + 2 * i2] = dvalue2


def normal(run, D, C, H, W, S_im, vector, S_re):
    """The operator after its adjoint."""
    djoined = run.empty(D, C, H, 2*W)
    run.launch(normal__djoined, (C, H, W), 1, [D, C, H, W, 2*W], [vector, djoined])
    run.call(calls.ifft, djoined, djoined, axes=(-2, -1), centered=True)
    dtotal = run.rows(D, H, W)
    dtotal2 = run.rows(D, H, W)
    run.launch(normal__dtotal, (C, H, W), 1, [D, C, H, W, 2*W], [S_im, djoined, S_re, dtotal, dtotal2])
    run.release(djoined)
    djoined2 = run.empty(D, C, H, 2*W)
    run.launch(normal__djoined2, (C, H, W), 1, [D, C, H, W, 2*W], [dtotal, S_im, dtotal2, S_re, djoined2])
    normal_ = run.output('normal', D, C, H, 2*W)
    run.call(calls.fft, normal_, djoined2, axes=(-2, -1), centered=True)
    run.release(djoined2)
    return ['normal']


def check_weights(real, xp, lam, gamma, from_weight_S_im, from_S_im_S_re5):
    """What must hold, by what it means if it does not."""
    t = xp.where((gamma > 0.0) & (gamma * from_weight_S_im <= 1.0001), real(0.0), 1.0)
    return {
        'the weight of norm1(detail() @ wavelet("db4", levels=3) @ x) must not be negative: the problem would not be convex': xp.where(lam >= 0.0, real(1.0), 0.0),
        'the weight of norm1(detail() @ wavelet("db4", levels=3) @ x) must be finite': xp.where(xp.isfinite(lam), real(1.0), 0.0),
        'the scheme fista needs 0 < gamma and gamma * f.lipschitz <= 1.0001': xp.where(t == 0.0, real(1.0), 0.0),
        'the unknowns, or the forces on them, are too large or too small to be squared. Pass dtype="float64", or use other units': from_S_im_S_re5,
    }


def factors(real):
    """What multiplies each param in the balance of the terms."""
    return {
        'lam': real(1.0),
    }


@kernel
def settings__checks_hold(first, last, lam, held_gamma, from_weight_S_im, from_weight_S_im3, from_S_im_S_re6, from_S_im_S_re5, from_S_im_S_re4, checks_hold, spread_, gamma):
    lam_ = lam[0]
    t = where(lam_ >= real(0.0), real(1.0), real(0.0)) * where(isfinite(lam_), real(1.0), real(0.0))
    held_gamma_ = held_gamma[0]
    from_weight_S_im_ = from_weight_S_im[0]
    from_weight_S_im3_ = from_weight_S_im3[0]
    t2 = lam_ * from_S_im_S_re6[0]
    t3 = from_weight_S_im_ + where(from_weight_S_im3_ < t2, from_weight_S_im3_, t2)
    t4 = real(1) / where(from_weight_S_im_ > real(0.0), from_weight_S_im_, where(t3 > real(0.0), t3, real(1.0)))
    t5 = where(isfinite(held_gamma_), held_gamma_, t4)
    test = where((t5 > real(0.0)) & (t5 * from_weight_S_im_ <= real(1.0001)), real(0.0), real(1.0)) == real(0.0)
    value = t * where(test, real(1.0), real(0.0)) * from_S_im_S_re5[0]
    value2 = from_S_im_S_re4[0]
    checks_hold[0] = value
    spread_[0] = value2
    gamma[0] = t5


def settings(run, held_gamma, from_weight_S_im, from_weight_S_im3, lam, from_S_im_S_re6, from_S_im_S_re4, from_S_im_S_re5):
    """The settings that are not held."""
    checks_hold = run.output('checks hold')
    spread_ = run.output('spread')
    gamma = run.output('gamma')
    run.launch(settings__checks_hold, (), None, [], [lam, held_gamma, from_weight_S_im, from_weight_S_im3, from_S_im_S_re6, from_S_im_S_re5, from_S_im_S_re4, checks_hold, spread_, gamma])
    return ['gamma', 'spread', 'checks hold']


@kernel.across_planes()
@kernel.reaching()
def start__joined(first, last, C, H, W, n, weight, y, from_S_im_S_re3, from_S2, from_S, joined, first_plane, last_plane):
    from_S_im_S_re3_ = from_S_im_S_re3[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            for i2 in simd(0, W):
                test = weight[row + i2] > real(0.0)
                t = where(test, real(1.0), real(0.0))
                t2 = where(test, from_S_im_S_re3_, real(0.0))
                value = t * y[row2 + 2 * i2 + 1] - t2 * from_S2[row + i2]
                value2 = t * y[row2 + 2 * i2] - t2 * from_S[row + i2]
                joined[row2 + 2 * i2 + 1] = value
                joined[row2 + 2 * i2] = value2


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start__x_re(first, last, H, W, from_S_im_S_re, total, from_S_im_S_re3, total2, x_re, x_im, z_im, z_re, total_rows, total2_rows):
    from_S_im_S_re_ = from_S_im_S_re[0]
    from_S_im_S_re3_ = from_S_im_S_re3[0]
    for i0 in range(first, last):
        row = total_rows[i0]
        row2 = total2_rows[i0]
        row3 = i0 * W
        for i1 in simd(0, W):
            t = from_S_im_S_re_ * total[row + i1] + from_S_im_S_re3_
            t2 = from_S_im_S_re_ * total2[row2 + i1]
            x_re[row3 + i1] = t
            x_im[row3 + i1] = t2
            z_im[row3 + i1] = t2
            z_re[row3 + i1] = t


@kernel
def start__turn(first, last, turn, t):
    value = real(0.0)
    value2 = real(1.0)
    turn[0] = value
    t[0] = value2


def start(run, C, H, W, from_S_im_S_re, S_im, weight, y, from_S_im_S_re3, from_S, from_S2, S_re):
    """The first state."""
    joined = run.empty(C, H, 2*W)
    run.launch(start__joined, (C, H, W), 1, [C, H, W, 2*W], [weight, y, from_S_im_S_re3, from_S2, from_S, joined])
    run.call(calls.ifft, joined, joined, axes=(-2, -1), centered=True)
    total = run.rows(H, W)
    total2 = run.rows(H, W)
    run.launch(step__total, (C, H, W), 1, [C, H, W, 2*W], [S_im, joined, S_re, total, total2])
    run.release(joined)
    x_re = run.output('x_re', H, W)
    x_im = run.output('x_im', H, W)
    z_im = run.output('z_im', H, W)
    z_re = run.output('z_re', H, W)
    run.launch(start__x_re, (H, W), 0, [H, W], [from_S_im_S_re, total, from_S_im_S_re3, total2, x_re, x_im, z_im, z_re])
    turn = run.output('turn')
    t = run.output('t')
    run.launch(start__turn, (), None, [], [turn, t])
    return ['x_re', 'x_im', 'z_re', 'z_im', 't', 'turn']


@kernel
def adapt__t(first, last, turn, from_eps2, t):
    t_ = t[0]
    value = where((turn[0] > real(0.0)) | (from_eps2[0] < t_), real(1.0), t_)
    t[0] = value


def adapt(run, turn, from_eps2, t):
    """New settings, from how the state has moved."""
    run.launch(adapt__t, (), None, [], [turn, from_eps2, t])
    return ['t']


@kernel.reaching()
def review__total(first, last, H, W, x_re, x_im, total):
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            x_re_ = x_re[row + i1]
            x_im_ = x_im[row + i1]
            value = x_re_ * x_re_ + x_im_ * x_im_
            total[i0] += value


@kernel.reaching()
def review__t(first, last, H, W, z_re, gamma, total2, from_S_im_weight, z_im, total3, from_S_re_weight, t, t2, total4, total2_rows, total3_rows, t_rows, t2_rows):
    gamma_ = gamma[0]
    for i0 in range(first, last):
        row = total2_rows[i0]
        row2 = i0 * W
        row3 = total3_rows[i0]
        row4 = t_rows[i0]
        row5 = t2_rows[i0]
        for i1 in simd(0, W):
            force_re = total2[row + i1] - from_S_im_weight[row2 + i1]
            force_im = total3[row3 + i1] - from_S_re_weight[row2 + i1]
            value = z_re[row2 + i1] - gamma_ * force_re
            value2 = z_im[row2 + i1] - gamma_ * force_im
            value3 = force_re * force_re + force_im * force_im
            t[row4 + i1] = value
            t2[row5 + i1] = value2
            total4[i0] += value3


@kernel.reaching()
def review__total2(first, last, H, W, x_next_re, z_re, x_next_im, z_im, total5, x_next_re_rows, x_next_im_rows):
    for i0 in range(first, last):
        row = x_next_re_rows[i0]
        row2 = i0 * W
        row3 = x_next_im_rows[i0]
        for i1 in simd(0, W):
            t = x_next_re[row + i1] - z_re[row2 + i1]
            t2 = x_next_im[row3 + i1] - z_im[row2 + i1]
            value = t * t + t2 * t2
            total5[i0] += value


@kernel
def review__residual(first, last, total5, from_eps3, total, gamma, total4, residual_0):
    t = sqrt(total[0])
    t2 = sqrt(total5[0]) - from_eps3[0] * t
    value = where(t2 < real(0.0), real(0.0), t2) * (real(1) / (gamma[0] * sqrt(total4[0]) + real(1e-07) * t))
    residual_0[0] = value


def review(run, C, H, W, lam, gamma_lam, z_re, gamma, S_im, S_re, z_im, weight, from_S_im_weight, from_S_re_weight, from_eps3, x_re, x_im):
    """How far the state is from optimal."""
    H2 = (H + 1) // 2
    H3 = H // 2
    W2 = (W + 1) // 2
    W3 = W // 2
    H4 = (H2 + 1) // 2
    H5 = H2 // 2
    W4 = (W2 + 1) // 2
    W5 = W2 // 2
    H6 = (H4 + 1) // 2
    H7 = H4 // 2
    W6 = (W4 + 1) // 2
    W7 = W4 // 2
    joined = run.empty(C, H, 2*W)
    run.launch(step__joined, (C, H, W), 1, [C, H, W, 2*W], [z_re, S_im, z_im, S_re, joined])
    total = run.empty()
    run.launch(review__total, (H, W), 0, [H, W], [x_re, x_im], [total])
    run.call(calls.fft_filtered, joined, joined, weight, axes=(-2, -1), centered=True)
    total2 = run.rows(H, W)
    total3 = run.rows(H, W)
    run.launch(step__total, (C, H, W), 1, [C, H, W, 2*W], [S_im, joined, S_re, total2, total3])
    run.release(joined)
    t = run.rows(H, W)
    t2 = run.rows(H, W)
    total4 = run.empty()
    run.launch(review__t, (H, W), 0, [H, W], [z_re, gamma, total2, from_S_im_weight, z_im, total3, from_S_re_weight, t, t2], [total4])
    joined2 = run.rows(H2, W)
    joined3 = run.rows(H2, W)
    run.launch(step__joined2, (H - 2*H3, W), 0, [H - 2*H3, W, 2*H3, H3], [t, t2, joined2, joined3])
    t3 = run.rows(H3, W)
    t4 = run.rows(H3, W)
    run.launch(step__t2, (H3, W), 0, [H3, W], [t, t2, t3, t4, joined2, joined3])
    joined4 = run.rows(H3, W2)
    joined5 = run.rows(H3, W2)
    run.launch(step__joined3, (H3, W - 2*W3), 0, [H3, W - 2*W3, 2*W3, W3], [t3, t4, joined4, joined5])
    joined6 = run.rows(H2, W2)
    joined7 = run.rows(H2, W2)
    run.launch(step__joined3, (H2, W - 2*W3), 0, [H2, W - 2*W3, 2*W3, W3], [joined2, joined3, joined6, joined7])
    t5 = run.rows(H3, W3)
    t6 = run.rows(H3, W3)
    run.launch(step__t3, (H3, W3), 0, [H3, W3], [lam, gamma_lam, t3, t4, t5, joined4, joined5, t6])
    t7 = run.rows(H2, W3)
    t8 = run.rows(H2, W3)
    run.launch(step__t3, (H2, W3), 0, [H2, W3], [lam, gamma_lam, joined2, joined3, t7, joined6, joined7, t8])
    joined8 = run.rows(H4, W2)
    joined9 = run.rows(H4, W2)
    run.launch(step__joined2, (H2 - 2*H5, W2), 0, [H2 - 2*H5, W2, 2*H5, H5], [joined6, joined7, joined8, joined9])
    t9 = run.rows(H5, W2)
    t10 = run.rows(H5, W2)
    run.launch(step__t2, (H5, W2), 0, [H5, W2], [joined6, joined7, t9, t10, joined8, joined9])
    t11 = run.rows(H3, W2)
    t12 = run.rows(H3, W2)
    run.launch(step__t4, (H3, W2), 0, [H3, W2], [lam, gamma_lam, joined4, joined5, t11, t12])
    joined10 = run.rows(H5, W4)
    joined11 = run.rows(H5, W4)
    run.launch(step__joined3, (H5, W2 - 2*W5), 0, [H5, W2 - 2*W5, 2*W5, W5], [t9, t10, joined10, joined11])
    joined12 = run.rows(H4, W4)
    joined13 = run.rows(H4, W4)
    run.launch(step__joined3, (H4, W2 - 2*W5), 0, [H4, W2 - 2*W5, 2*W5, W5], [joined8, joined9, joined12, joined13])
    joined14 = run.rows(H3, W)
    joined15 = run.rows(H3, W)
    run.launch(step__joined3, (H3, W - 2*W3), 0, [H3, W - 2*W3, W3, 2*W3], [t11, t12, joined14, joined15])
    run.launch(step__joined4, (H3, W3), 0, [H3, W3], [t5, t11, t6, t12, joined14, joined15])
    t13 = run.rows(H5, W5)
    t14 = run.rows(H5, W5)
    run.launch(step__t3, (H5, W5), 0, [H5, W5], [lam, gamma_lam, t9, t10, t13, joined10, joined11, t14])
    t15 = run.rows(H4, W5)
    t16 = run.rows(H4, W5)
    run.launch(step__t3, (H4, W5), 0, [H4, W5], [lam, gamma_lam, joined8, joined9, t15, joined12, joined13, t16])
    joined16 = run.rows(H6, W4)
    joined17 = run.rows(H6, W4)
    run.launch(step__joined2, (H4 - 2*H7, W4), 0, [H4 - 2*H7, W4, 2*H7, H7], [joined12, joined13, joined16, joined17])
    t17 = run.rows(H7, W4)
    t18 = run.rows(H7, W4)
    run.launch(step__t2, (H7, W4), 0, [H7, W4], [joined12, joined13, t17, t18, joined16, joined17])
    t19 = run.rows(H5, W4)
    t20 = run.rows(H5, W4)
    run.launch(step__t4, (H5, W4), 0, [H5, W4], [lam, gamma_lam, joined10, joined11, t19, t20])
    joined18 = run.rows(H7, W6)
    joined19 = run.rows(H7, W6)
    run.launch(step__joined3, (H7, W4 - 2*W7), 0, [H7, W4 - 2*W7, 2*W7, W7], [t17, t18, joined18, joined19])
    joined20 = run.rows(H5, W2)
    joined21 = run.rows(H5, W2)
    run.launch(step__joined3, (H5, W2 - 2*W5), 0, [H5, W2 - 2*W5, W5, 2*W5], [t19, t20, joined20, joined21])
    run.launch(step__joined4, (H5, W5), 0, [H5, W5], [t13, t19, t14, t20, joined20, joined21])
    t21 = run.rows(H7, W7)
    t22 = run.rows(H7, W7)
    run.launch(step__t3, (H7, W7), 0, [H7, W7], [lam, gamma_lam, t17, t18, t21, joined18, joined19, t22])
    t23 = run.rows(H6, W7)
    t24 = run.rows(H6, W7)
    t25 = run.rows(H6, W7)
    t26 = run.rows(H6, W7)
    run.launch(step__t5, (H6, W7), 0, [H6, W7], [lam, gamma_lam, joined16, joined17, t23, t24, t25, t26])
    joined22 = run.rows(H6, W4)
    joined23 = run.rows(H6, W4)
    run.launch(step__joined5, (H6, W4 - 2*W7), 0, [H6, W4 - 2*W7, 2*W7], [joined16, joined17, joined22, joined23])
    t27 = run.rows(H7, W6)
    t28 = run.rows(H7, W6)
    run.launch(step__t4, (H7, W6), 0, [H7, W6], [lam, gamma_lam, joined18, joined19, t27, t28])
    run.launch(step__joined4, (H6, W7), 0, [H6, W7], [t23, t24, t25, t26, joined22, joined23])
    joined24 = run.rows(H7, W4)
    joined25 = run.rows(H7, W4)
    run.launch(step__joined3, (H7, W4 - 2*W7), 0, [H7, W4 - 2*W7, W7, 2*W7], [t27, t28, joined24, joined25])
    run.launch(step__joined4, (H7, W7), 0, [H7, W7], [t21, t27, t22, t28, joined24, joined25])
    joined26 = run.rows(H4, W4)
    joined27 = run.rows(H4, W4)
    run.launch(step__joined2, (H4 - 2*H7, W4), 0, [H4 - 2*H7, W4, H7, 2*H7], [joined22, joined23, joined26, joined27])
    run.launch(step__joined6, (H7, W4), 0, [H7, W4], [joined24, joined22, joined25, joined23, joined26, joined27])
    joined28 = run.rows(H4, W2)
    joined29 = run.rows(H4, W2)
    run.launch(step__joined3, (H4, W2 - 2*W5), 0, [H4, W2 - 2*W5, W5, 2*W5], [joined26, joined27, joined28, joined29])
    run.launch(step__joined4, (H4, W5), 0, [H4, W5], [t15, joined26, t16, joined27, joined28, joined29])
    joined30 = run.rows(H2, W2)
    joined31 = run.rows(H2, W2)
    run.launch(step__joined2, (H2 - 2*H5, W2), 0, [H2 - 2*H5, W2, H5, 2*H5], [joined28, joined29, joined30, joined31])
    run.launch(step__joined6, (H5, W2), 0, [H5, W2], [joined20, joined28, joined21, joined29, joined30, joined31])
    joined32 = run.rows(H2, W)
    joined33 = run.rows(H2, W)
    run.launch(step__joined3, (H2, W - 2*W3), 0, [H2, W - 2*W3, W3, 2*W3], [joined30, joined31, joined32, joined33])
    run.launch(step__joined4, (H2, W3), 0, [H2, W3], [t7, joined30, t8, joined31, joined32, joined33])
    x_next_re = run.rows(H, W)
    x_next_im = run.rows(H, W)
    run.launch(step__joined2, (H - 2*H3, W), 0, [H - 2*H3, W, H3, 2*H3], [joined32, joined33, x_next_re, x_next_im])
    run.launch(step__joined6, (H3, W), 0, [H3, W], [joined14, joined32, joined15, joined33, x_next_re, x_next_im])
    total5 = run.empty()
    run.launch(review__total2, (H, W), 0, [H, W], [x_next_re, z_re, x_next_im, z_im], [total5])
    residual_0 = run.output('residual 0')
    run.launch(review__residual, (), None, [], [total5, from_eps3, total, gamma, total4, residual_0])
    run.release(total5, total, total4)
    return ['residual 0']


@kernel.reaching()
def signal__signal(first, last, H, W, n, x_im, x_re, signal_):
    for i0 in range(first, last):
        row = i0 * W
        row2 = i0 * n
        for i1 in simd(0, W):
            value = x_im[row + i1]
            value2 = x_re[row + i1]
            signal_[row2 + 2 * i1 + 1] = value
            signal_[row2 + 2 * i1] = value2


def signal(run, H, W, x_re, x_im):
    """The main result."""
    signal_ = run.output('signal', H, 2*W)
    run.launch(signal__signal, (H, W), 0, [H, W, 2*W], [x_im, x_re, signal_])
    return ['signal']


def predict(run, C, H, W, x_re, S_re, x_im, S_im):
    """The measurements that the result explains."""
    joined = run.empty(C, H, 2*W)
    run.launch(step__joined, (C, H, W), 1, [C, H, W, 2*W], [x_re, S_im, x_im, S_re, joined])
    prediction_ = run.output('prediction', C, H, 2*W)
    run.call(calls.fft, prediction_, joined, axes=(-2, -1), centered=True)
    run.release(joined)
    return ['prediction']


@kernel.reaching()
def results__total(first, last, H, W, x_re, x_im, z_re, z_im, total):
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            t = where(isfinite(x_re[row + i1]), real(0.0), real(1.0)) + where(isfinite(x_im[row + i1]), real(0.0), real(1.0))
            t2 = t + where(isfinite(z_re[row + i1]), real(0.0), real(1.0)) + where(isfinite(z_im[row + i1]), real(0.0), real(1.0))
            total[i0] += t2


@kernel.reaching(x_re=(0, 0, 0), x_im=(0, 0, 0), joined2=(0, 0, 0), joined3=(0, 0, 0))
def results__joined(first, last, n, W, n2, n3, x_re, x_im, joined2, joined3, joined2_rows, joined3_rows):
    for i0 in range(first, last):
        row = i0 * W + n2 * W
        row2 = joined2_rows[i0 + n3]
        row3 = joined3_rows[i0 + n3]
        for i1 in simd(0, W):
            value = x_re[row + i1]
            value2 = x_im[row + i1]
            joined2[row2 + i1] = value
            joined3[row3 + i1] = value2


@kernel.reaching(x_re=(2, -3, 4), x_im=(2, -3, 4))
def results__joined2(first, last, n, W, x_re, x_im, joined2, joined3, t2, t3, joined2_rows, joined3_rows, t2_rows, t3_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 2, n)
        row = 2 * wrapped * W
        wrapped2 = wrap(i0, 1, n)
        row2 = 2 * wrapped2 * W + W
        row3 = 2 * wrapped2 * W
        row4 = 2 * i0 * W + W
        row5 = 2 * i0 * W
        wrapped3 = wrap(i0, -1, n)
        row6 = 2 * wrapped3 * W + W
        row7 = 2 * wrapped3 * W
        wrapped4 = wrap(i0, -2, n)
        row8 = 2 * wrapped4 * W + W
        row9 = joined2_rows[i0]
        row10 = joined3_rows[i0]
        row11 = t2_rows[i0]
        row12 = t3_rows[i0]
        for i1 in simd(0, W):
            x_re_ = x_re[row + i1]
            x_re_2 = x_re[row2 + i1]
            x_re_3 = x_re[row3 + i1]
            x_re_4 = x_re[row4 + i1]
            x_re_5 = x_re[row5 + i1]
            x_re_6 = x_re[row6 + i1]
            x_re_7 = x_re[row7 + i1]
            x_re_8 = x_re[row8 + i1]
            t = real(-0.010597401785069032) * x_re_ + real(0.0328830116668852) * x_re_2 + real(0.030841381835560764) * x_re_3 + real(-0.18703481171909309) * x_re_4 + (real(-0.027983769416859854) * x_re_5 + real(0.6308807679298589) * x_re_6 + real(0.7148465705529157) * x_re_7 + real(0.2303778133088965) * x_re_8)
            x_im_ = x_im[row + i1]
            x_im_2 = x_im[row2 + i1]
            x_im_3 = x_im[row3 + i1]
            x_im_4 = x_im[row4 + i1]
            x_im_5 = x_im[row5 + i1]
            x_im_6 = x_im[row6 + i1]
            x_im_7 = x_im[row7 + i1]
            x_im_8 = x_im[row8 + i1]
            t4 = real(-0.010597401785069032) * x_im_ + real(0.0328830116668852) * x_im_2 + real(0.030841381835560764) * x_im_3 + real(-0.18703481171909309) * x_im_4 + (real(-0.027983769416859854) * x_im_5 + real(0.6308807679298589) * x_im_6 + real(0.7148465705529157) * x_im_7 + real(0.2303778133088965) * x_im_8)
            t5 = real(-0.2303778133088965) * x_re_ + real(0.7148465705529157) * x_re_2 + real(-0.6308807679298589) * x_re_3 + real(-0.027983769416859854) * x_re_4 + (real(0.18703481171909309) * x_re_5 + real(0.030841381835560764) * x_re_6 + real(-0.0328830116668852) * x_re_7 + real(-0.010597401785069032) * x_re_8)
            t6 = real(-0.2303778133088965) * x_im_ + real(0.7148465705529157) * x_im_2 + real(-0.6308807679298589) * x_im_3 + real(-0.027983769416859854) * x_im_4 + (real(0.18703481171909309) * x_im_5 + real(0.030841381835560764) * x_im_6 + real(-0.0328830116668852) * x_im_7 + real(-0.010597401785069032) * x_im_8)
            joined2[row9 + i1] = t
            joined3[row10 + i1] = t4
            t2[row11 + i1] = t5
            t3[row12 + i1] = t6


@kernel.reaching()
def results__joined3(first, last, n, n2, joined2, joined3, joined4, joined5, total2, joined2_rows, joined3_rows, joined4_rows, joined5_rows):
    for i0 in range(first, last):
        row = joined2_rows[i0]
        row2 = joined3_rows[i0]
        row3 = joined4_rows[i0]
        row4 = joined5_rows[i0]
        for i1 in simd(0, n2):
            wrapped = wrap(i1, 2, n2)
            joined2_ = joined2[row + 2 * wrapped]
            wrapped2 = wrap(i1, 1, n2)
            joined2_2 = joined2[row + 2 * wrapped2 + 1]
            joined2_3 = joined2[row + 2 * wrapped2]
            joined2_4 = joined2[row + 2 * i1 + 1]
            joined2_5 = joined2[row + 2 * i1]
            wrapped3 = wrap(i1, -1, n2)
            joined2_6 = joined2[row + 2 * wrapped3 + 1]
            joined2_7 = joined2[row + 2 * wrapped3]
            wrapped4 = wrap(i1, -2, n2)
            joined2_8 = joined2[row + 2 * wrapped4 + 1]
            t = real(-0.010597401785069032) * joined2_ + real(0.0328830116668852) * joined2_2 + real(0.030841381835560764) * joined2_3 + real(-0.18703481171909309) * joined2_4 + (real(-0.027983769416859854) * joined2_5 + real(0.6308807679298589) * joined2_6 + real(0.7148465705529157) * joined2_7 + real(0.2303778133088965) * joined2_8)
            joined3_ = joined3[row2 + 2 * wrapped]
            joined3_2 = joined3[row2 + 2 * wrapped2 + 1]
            joined3_3 = joined3[row2 + 2 * wrapped2]
            joined3_4 = joined3[row2 + 2 * i1 + 1]
            joined3_5 = joined3[row2 + 2 * i1]
            joined3_6 = joined3[row2 + 2 * wrapped3 + 1]
            joined3_7 = joined3[row2 + 2 * wrapped3]
            joined3_8 = joined3[row2 + 2 * wrapped4 + 1]
            t2 = real(-0.010597401785069032) * joined3_ + real(0.0328830116668852) * joined3_2 + real(0.030841381835560764) * joined3_3 + real(-0.18703481171909309) * joined3_4 + (real(-0.027983769416859854) * joined3_5 + real(0.6308807679298589) * joined3_6 + real(0.7148465705529157) * joined3_7 + real(0.2303778133088965) * joined3_8)
            t3 = real(-0.2303778133088965) * joined2_ + real(0.7148465705529157) * joined2_2 + real(-0.6308807679298589) * joined2_3 + real(-0.027983769416859854) * joined2_4 + (real(0.18703481171909309) * joined2_5 + real(0.030841381835560764) * joined2_6 + real(-0.0328830116668852) * joined2_7 + real(-0.010597401785069032) * joined2_8)
            t4 = real(-0.2303778133088965) * joined3_ + real(0.7148465705529157) * joined3_2 + real(-0.6308807679298589) * joined3_3 + real(-0.027983769416859854) * joined3_4 + (real(0.18703481171909309) * joined3_5 + real(0.030841381835560764) * joined3_6 + real(-0.0328830116668852) * joined3_7 + real(-0.010597401785069032) * joined3_8)
            value = sqrt(t3 * t3 + t4 * t4)
            joined4[row3 + i1] = t
            joined5[row4 + i1] = t2
            total2[i0] += value


@kernel.across_planes()
@kernel.reaching()
def results__value(first, last, C, H, W, n, weight, joined, y, value, first_plane, last_plane):
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            for i2 in simd(0, W):
                t = sqrt(weight[row + i2])
                t2 = t * joined[row2 + 2 * i2] - y[row2 + 2 * i2] * t
                t3 = t * joined[row2 + 2 * i2 + 1] - y[row2 + 2 * i2 + 1] * t
                value2 = t2 * t2 + t3 * t3
                value[i0 * H + i1] += value2


@kernel.reaching(joined4=(2, -3, 4), joined5=(2, -3, 4))
def results__joined4(first, last, n, n2, joined4, joined5, joined8, joined9, t4, t5, joined4_rows, joined5_rows, joined8_rows, joined9_rows, t4_rows, t5_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 2, n)
        row = joined4_rows[2 * wrapped]
        wrapped2 = wrap(i0, 1, n)
        row2 = joined4_rows[2 * wrapped2 + 1]
        row3 = joined4_rows[2 * wrapped2]
        row4 = joined4_rows[2 * i0 + 1]
        row5 = joined4_rows[2 * i0]
        wrapped3 = wrap(i0, -1, n)
        row6 = joined4_rows[2 * wrapped3 + 1]
        row7 = joined4_rows[2 * wrapped3]
        wrapped4 = wrap(i0, -2, n)
        row8 = joined4_rows[2 * wrapped4 + 1]
        row9 = joined5_rows[2 * wrapped]
        row10 = joined5_rows[2 * wrapped2 + 1]
        row11 = joined5_rows[2 * wrapped2]
        row12 = joined5_rows[2 * i0 + 1]
        row13 = joined5_rows[2 * i0]
        row14 = joined5_rows[2 * wrapped3 + 1]
        row15 = joined5_rows[2 * wrapped3]
        row16 = joined5_rows[2 * wrapped4 + 1]
        row17 = joined8_rows[i0]
        row18 = joined9_rows[i0]
        row19 = t4_rows[i0]
        row20 = t5_rows[i0]
        for i1 in simd(0, n2):
            joined4_ = joined4[row + i1]
            joined4_2 = joined4[row2 + i1]
            joined4_3 = joined4[row3 + i1]
            joined4_4 = joined4[row4 + i1]
            joined4_5 = joined4[row5 + i1]
            joined4_6 = joined4[row6 + i1]
            joined4_7 = joined4[row7 + i1]
            joined4_8 = joined4[row8 + i1]
            t = real(-0.010597401785069032) * joined4_ + real(0.0328830116668852) * joined4_2 + real(0.030841381835560764) * joined4_3 + real(-0.18703481171909309) * joined4_4 + (real(-0.027983769416859854) * joined4_5 + real(0.6308807679298589) * joined4_6 + real(0.7148465705529157) * joined4_7 + real(0.2303778133088965) * joined4_8)
            joined5_ = joined5[row9 + i1]
            joined5_2 = joined5[row10 + i1]
            joined5_3 = joined5[row11 + i1]
            joined5_4 = joined5[row12 + i1]
            joined5_5 = joined5[row13 + i1]
            joined5_6 = joined5[row14 + i1]
            joined5_7 = joined5[row15 + i1]
            joined5_8 = joined5[row16 + i1]
            t2 = real(-0.010597401785069032) * joined5_ + real(0.0328830116668852) * joined5_2 + real(0.030841381835560764) * joined5_3 + real(-0.18703481171909309) * joined5_4 + (real(-0.027983769416859854) * joined5_5 + real(0.6308807679298589) * joined5_6 + real(0.7148465705529157) * joined5_7 + real(0.2303778133088965) * joined5_8)
            t3 = real(-0.2303778133088965) * joined4_ + real(0.7148465705529157) * joined4_2 + real(-0.6308807679298589) * joined4_3 + real(-0.027983769416859854) * joined4_4 + (real(0.18703481171909309) * joined4_5 + real(0.030841381835560764) * joined4_6 + real(-0.0328830116668852) * joined4_7 + real(-0.010597401785069032) * joined4_8)
            t6 = real(-0.2303778133088965) * joined5_ + real(0.7148465705529157) * joined5_2 + real(-0.6308807679298589) * joined5_3 + real(-0.027983769416859854) * joined5_4 + (real(0.18703481171909309) * joined5_5 + real(0.030841381835560764) * joined5_6 + real(-0.0328830116668852) * joined5_7 + real(-0.010597401785069032) * joined5_8)
            joined8[row17 + i1] = t
            joined9[row18 + i1] = t2
            t4[row19 + i1] = t3
            t5[row20 + i1] = t6


@kernel.reaching()
def results__total2(first, last, n, n2, joined6, joined7, total4, joined6_rows, joined7_rows):
    for i0 in range(first, last):
        row = joined6_rows[i0]
        row2 = joined7_rows[i0]
        for i1 in simd(0, n2):
            joined6_ = joined6[row + i1]
            joined7_ = joined7[row2 + i1]
            value = sqrt(joined6_ * joined6_ + joined7_ * joined7_)
            total4[i0] += value


@kernel.reaching()
def results__total3(first, last, n, n2, joined14, joined15, total8, joined14_rows, joined15_rows):
    for i0 in range(first, last):
        row = joined14_rows[i0]
        row2 = joined15_rows[i0]
        for i1 in simd(0, n2):
            wrapped = wrap(i1, 2, n2)
            wrapped2 = wrap(i1, 1, n2)
            t = real(-0.2303778133088965) * joined14[row + 2 * wrapped] + real(0.7148465705529157) * joined14[row + 2 * wrapped2 + 1]
            t2 = t + real(-0.6308807679298589) * joined14[row + 2 * wrapped2] + real(-0.027983769416859854) * joined14[row + 2 * i1 + 1]
            wrapped3 = wrap(i1, -1, n2)
            t3 = real(0.18703481171909309) * joined14[row + 2 * i1] + real(0.030841381835560764) * joined14[row + 2 * wrapped3 + 1]
            wrapped4 = wrap(i1, -2, n2)
            t4 = t3 + real(-0.0328830116668852) * joined14[row + 2 * wrapped3] + real(-0.010597401785069032) * joined14[row + 2 * wrapped4 + 1]
            t5 = t2 + t4
            t6 = real(-0.2303778133088965) * joined15[row2 + 2 * wrapped] + real(0.7148465705529157) * joined15[row2 + 2 * wrapped2 + 1]
            t7 = t6 + real(-0.6308807679298589) * joined15[row2 + 2 * wrapped2] + real(-0.027983769416859854) * joined15[row2 + 2 * i1 + 1]
            t8 = real(0.18703481171909309) * joined15[row2 + 2 * i1] + real(0.030841381835560764) * joined15[row2 + 2 * wrapped3 + 1]
            t9 = t8 + real(-0.0328830116668852) * joined15[row2 + 2 * wrapped3] + real(-0.010597401785069032) * joined15[row2 + 2 * wrapped4 + 1]
            t10 = t7 + t9
            value = sqrt(t5 * t5 + t10 * t10)
            total8[i0] += value


@kernel
def results__state_faults(first, last, total, t, turn, value, lam, total8, total10, total9, total5, total7, total6, total2, total4, total3, state_faults, objective_):
    value2 = total8[0] + total10[0] + total9[0] + total5[0] + (total7[0] + total6[0] + total2[0] + total4[0] + total3[0])
    t2 = where(isfinite(t[0]), real(0.0), real(1.0)) + where(isfinite(turn[0]), real(0.0), real(1.0))
    value3 = total[0] + t2
    value4 = real(0.5) * value[0] + lam[0] * value2
    state_faults[0] = value3
    objective_[0] = value4


def results(run, C, H, W, weight, x_re, S_re, x_im, S_im, y, lam, z_re, z_im, t, turn):
    """The other results, the objective, and how much of the state is not finite."""
    H2 = (H + 1) // 2
    H3 = H // 2
    W2 = (W + 1) // 2
    W3 = W // 2
    H4 = (H2 + 1) // 2
    H5 = H2 // 2
    W4 = (W2 + 1) // 2
    W5 = W2 // 2
    H6 = (H4 + 1) // 2
    H7 = H4 // 2
    W6 = W4 // 2
    W7 = (W4 + 1) // 2
    joined = run.empty(C, H, 2*W)
    run.launch(step__joined, (C, H, W), 1, [C, H, W, 2*W], [x_re, S_im, x_im, S_re, joined])
    total = run.empty()
    run.launch(results__total, (H, W), 0, [H, W], [x_re, x_im, z_re, z_im], [total])
    run.call(calls.fft, joined, joined, axes=(-2, -1), centered=True)
    joined2 = run.rows(H2, W)
    joined3 = run.rows(H2, W)
    run.launch(results__joined, (H - 2*H3, W), 0, [H - 2*H3, W, 2*H3, H3], [x_re, x_im, joined2, joined3])
    t2 = run.rows(H3, W)
    t3 = run.rows(H3, W)
    run.launch(results__joined2, (H3, W), 0, [H3, W], [x_re, x_im, joined2, joined3, t2, t3])
    joined4 = run.rows(H2, W2)
    joined5 = run.rows(H2, W2)
    run.launch(step__joined3, (H2, W - 2*W3), 0, [H2, W - 2*W3, 2*W3, W3], [joined2, joined3, joined4, joined5])
    total2 = run.empty()
    run.launch(results__joined3, (H2, W3), 0, [H2, W3], [joined2, joined3, joined4, joined5], [total2])
    joined6 = run.rows(H3, W2)
    joined7 = run.rows(H3, W2)
    run.launch(step__joined3, (H3, W - 2*W3), 0, [H3, W - 2*W3, 2*W3, W3], [t2, t3, joined6, joined7])
    total3 = run.empty()
    run.launch(results__joined3, (H3, W3), 0, [H3, W3], [t2, t3, joined6, joined7], [total3])
    value = run.empty()
    run.launch(results__value, (C, H, W), 1, [C, H, W, 2*W], [weight, joined, y], [value])
    run.release(joined)
    joined8 = run.rows(H4, W2)
    joined9 = run.rows(H4, W2)
    run.launch(step__joined2, (H2 - 2*H5, W2), 0, [H2 - 2*H5, W2, 2*H5, H5], [joined4, joined5, joined8, joined9])
    t4 = run.rows(H5, W2)
    t5 = run.rows(H5, W2)
    run.launch(results__joined4, (H5, W2), 0, [H5, W2], [joined4, joined5, joined8, joined9, t4, t5])
    total4 = run.empty()
    run.launch(results__total2, (H3, W2), 0, [H3, W2], [joined6, joined7], [total4])
    joined10 = run.rows(H4, W4)
    joined11 = run.rows(H4, W4)
    run.launch(step__joined3, (H4, W2 - 2*W5), 0, [H4, W2 - 2*W5, 2*W5, W5], [joined8, joined9, joined10, joined11])
    total5 = run.empty()
    run.launch(results__joined3, (H4, W5), 0, [H4, W5], [joined8, joined9, joined10, joined11], [total5])
    joined12 = run.rows(H5, W4)
    joined13 = run.rows(H5, W4)
    run.launch(step__joined3, (H5, W2 - 2*W5), 0, [H5, W2 - 2*W5, 2*W5, W5], [t4, t5, joined12, joined13])
    total6 = run.empty()
    run.launch(results__joined3, (H5, W5), 0, [H5, W5], [t4, t5, joined12, joined13], [total6])
    joined14 = run.rows(H6, W4)
    joined15 = run.rows(H6, W4)
    run.launch(step__joined2, (H4 - 2*H7, W4), 0, [H4 - 2*H7, W4, 2*H7, H7], [joined10, joined11, joined14, joined15])
    t6 = run.rows(H7, W4)
    t7 = run.rows(H7, W4)
    run.launch(results__joined4, (H7, W4), 0, [H7, W4], [joined10, joined11, joined14, joined15, t6, t7])
    total7 = run.empty()
    run.launch(results__total2, (H5, W4), 0, [H5, W4], [joined12, joined13], [total7])
    total8 = run.empty()
    run.launch(results__total3, (H6, W6), 0, [H6, W6], [joined14, joined15], [total8])
    joined16 = run.rows(H7, W7)
    joined17 = run.rows(H7, W7)
    run.launch(step__joined3, (H7, W4 - 2*W6), 0, [H7, W4 - 2*W6, 2*W6, W6], [t6, t7, joined16, joined17])
    total9 = run.empty()
    run.launch(results__joined3, (H7, W6), 0, [H7, W6], [t6, t7, joined16, joined17], [total9])
    total10 = run.empty()
    run.launch(results__total2, (H7, W7), 0, [H7, W7], [joined16, joined17], [total10])
    state_faults = run.output('state faults')
    objective_ = run.output('objective')
    run.launch(results__state_faults, (), None, [], [total, t, turn, value, lam, total8, total10, total9, total5, total7, total6, total2, total4, total3, state_faults, objective_])
    run.release(total, value, total8, total10, total9, total5, total7, total6, total2, total4, total3)
    return ['objective', 'state faults']


def measure(W, C, H, true_x, S_re, S_im):
    """The measurements of a known signal, without noise."""
    t = views.spread(views.crop(true_x, -1, 0, W, 2), (C, H, W), (-2, -1))
    t2 = views.spread(views.crop(true_x, -1, 1, W, 2), (C, H, W), (-2, -1))
    t3 = views.join(-1, 2*W, (t * S_re - t2 * S_im, 0, 2), (t * S_im + t2 * S_re, 1, 2))
    return {
        'measured': calls.fft(t3, axes=(-2, -1), centered=True),
    }


@kernel.across_planes()
@kernel.reaching()
def start_tangent__joined(first, last, D, C, H, W, n, weight, y, from_S_im_S_re3, from_S2, from_S, dy, dfrom_S_im_S_re, joined, djoined, first_plane, last_plane):
    from_S_im_S_re3_ = from_S_im_S_re3[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            for d in range(D):
                drow = d * n * H * C + row2
                dfrom_S_im_S_re_ = dfrom_S_im_S_re[d]
                for i2 in simd(0, W):
                    test = weight[row + i2] > real(0.0)
                    t = where(test, real(1.0), real(0.0))
                    t2 = where(test, from_S_im_S_re3_, real(0.0))
                    from_S2_ = from_S2[row + i2]
                    from_S_ = from_S[row + i2]
                    dt = where(test, dfrom_S_im_S_re_, real(0.0))
                    value = t * y[row2 + 2 * i2 + 1] - t2 * from_S2_
                    value2 = t * y[row2 + 2 * i2] - t2 * from_S_
                    dvalue = t * dy[drow + 2 * i2 + 1] - from_S2_ * dt
                    dvalue2 = t * dy[drow + 2 * i2] - from_S_ * dt
                    joined[row2 + 2 * i2 + 1] = value
                    joined[row2 + 2 * i2] = value2
                    djoined[drow + 2 * i2 + 1] = dvalue
                    djoined[drow + 2 * i2] = dvalue2


@kernel.reaching()
def start_tangent__total(first, last, D, C, H, W, n, S_im, joined, S_re, djoined, total, dtotal, total2, dtotal2, total_rows, dtotal_rows, total2_rows, dtotal2_rows):
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            row3 = total_rows[i1]
            row4 = total2_rows[i1]
            for d in range(D):
                final = d == D - 1
                drow = d * n * H * C + row2
                drow2 = dtotal_rows[d * H + i1]
                drow3 = dtotal2_rows[d * H + i1]
                for i2 in simd(0, W):
                    S_im_ = S_im[row + i2]
                    joined_ = joined[row2 + 2 * i2 + 1]
                    S_re_ = S_re[row + i2]
                    joined_2 = joined[row2 + 2 * i2]
                    djoined_ = djoined[drow + 2 * i2 + 1]
                    djoined_2 = djoined[drow + 2 * i2]
                    value = S_im_ * joined_ + S_re_ * joined_2
                    dvalue = S_im_ * djoined_ + S_re_ * djoined_2
                    value2 = S_re_ * joined_ - S_im_ * joined_2
                    dvalue2 = S_re_ * djoined_ - S_im_ * djoined_2
                    total[row3 + i2] = where(final, where(i0 > 0, total[row3 + i2], real(0)) + value, total[row3 + i2])
                    dtotal[drow2 + i2] = where(i0 > 0, dtotal[drow2 + i2], real(0)) + dvalue
                    total2[row4 + i2] = where(final, where(i0 > 0, total2[row4 + i2], real(0)) + value2, total2[row4 + i2])
                    dtotal2[drow3 + i2] = where(i0 > 0, dtotal2[drow3 + i2], real(0)) + dvalue2


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start_tangent__x_re(first, last, D, H, W, from_S_im_S_re, total, from_S_im_S_re3, dtotal, dfrom_S_im_S_re, total2, dtotal2, x_re, dx_re, x_im, dx_im, dz_im, z_im, dz_re, z_re, total_rows, dtotal_rows, total2_rows, dtotal2_rows):
    from_S_im_S_re_ = from_S_im_S_re[0]
    from_S_im_S_re3_ = from_S_im_S_re3[0]
    for i0 in range(first, last):
        row3 = i0 * W
        for d in range(D):
            drow = dtotal_rows[d * H + i0]
            dfrom_S_im_S_re_ = dfrom_S_im_S_re[d]
            drow2 = dtotal2_rows[d * H + i0]
            drow3 = d * W * H + row3
            for i1 in simd(0, W):
                dt = from_S_im_S_re_ * dtotal[drow + i1] + dfrom_S_im_S_re_
                dt2 = from_S_im_S_re_ * dtotal2[drow2 + i1]
                dx_re[drow3 + i1] = dt
                dx_im[drow3 + i1] = dt2
                dz_im[drow3 + i1] = dt2
                dz_re[drow3 + i1] = dt
    for i0 in range(first, last):
        row = total_rows[i0]
        row2 = total2_rows[i0]
        row3 = i0 * W
        for i1 in simd(0, W):
            t = from_S_im_S_re_ * total[row + i1] + from_S_im_S_re3_
            t2 = from_S_im_S_re_ * total2[row2 + i1]
            x_re[row3 + i1] = t
            x_im[row3 + i1] = t2
            z_im[row3 + i1] = t2
            z_re[row3 + i1] = t


def start_tangent(run, D, C, H, W, from_S_im_S_re, S_im, weight, y, from_S_im_S_re3, from_S, from_S2, S_re, dy, dfrom_S_im_S_re):
    """The first state, with tangents."""
    joined = run.empty(C, H, 2*W)
    djoined = run.empty(D, C, H, 2*W)
    run.launch(start_tangent__joined, (C, H, W), 1, [D, C, H, W, 2*W], [weight, y, from_S_im_S_re3, from_S2, from_S, dy, dfrom_S_im_S_re, joined, djoined])
    run.call(calls.ifft, joined, joined, axes=(-2, -1), centered=True)
    run.call(calls.ifft, djoined, djoined, axes=(-2, -1), centered=True)
    total = run.rows(H, W)
    dtotal = run.rows(D, H, W)
    total2 = run.rows(H, W)
    dtotal2 = run.rows(D, H, W)
    run.launch(start_tangent__total, (C, H, W), 1, [D, C, H, W, 2*W], [S_im, joined, S_re, djoined, total, dtotal, total2, dtotal2])
    run.release(joined, djoined)
    x_re = run.output('x_re', H, W)
    dx_re = run.output('dx_re', D, H, W)
    x_im = run.output('x_im', H, W)
    dx_im = run.output('dx_im', D, H, W)
    dz_im = run.output('dz_im', D, H, W)
    z_im = run.output('z_im', H, W)
    dz_re = run.output('dz_re', D, H, W)
    z_re = run.output('z_re', H, W)
    run.launch(start_tangent__x_re, (H, W), 0, [D, H, W], [from_S_im_S_re, total, from_S_im_S_re3, dtotal, dfrom_S_im_S_re, total2, dtotal2, x_re, dx_re, x_im, dx_im, dz_im, z_im, dz_re, z_re])
    turn = run.output('turn')
    t = run.output('t')
    run.launch(start__turn, (), None, [], [turn, t])
    return ['x_re', 'dx_re', 'x_im', 'dx_im', 'z_re', 'dz_re', 'z_im', 'dz_im', 't', 'turn']


@kernel.reaching()
def signal_tangent__signal(first, last, D, H, W, n, x_im, x_re, dx_im, dx_re, signal_, dsignal_):
    for i0 in range(first, last):
        row = i0 * W
        row2 = i0 * n
        for d in range(D):
            drow = d * W * H + row
            drow2 = d * n * H + row2
            for i1 in simd(0, W):
                dvalue = dx_im[drow + i1]
                dvalue2 = dx_re[drow + i1]
                dsignal_[drow2 + 2 * i1 + 1] = dvalue
                dsignal_[drow2 + 2 * i1] = dvalue2
    for i0 in range(first, last):
        row = i0 * W
        row2 = i0 * n
        for i1 in simd(0, W):
            value = x_im[row + i1]
            value2 = x_re[row + i1]
            signal_[row2 + 2 * i1 + 1] = value
            signal_[row2 + 2 * i1] = value2


def signal_tangent(run, D, H, W, x_re, x_im, dx_re, dx_im):
    """The main result, with tangents."""
    signal_ = run.output('signal', H, 2*W)
    dsignal_ = run.output('dsignal', D, H, 2*W)
    run.launch(signal_tangent__signal, (H, W), 0, [D, H, W, 2*W], [x_im, x_re, dx_im, dx_re, signal_, dsignal_])
    return ['signal', 'dsignal']


def predict_tangent(run, D, C, H, W, x_re, S_re, x_im, S_im, dx_re, dx_im):
    """The measurements that the result explains, with tangents."""
    joined = run.empty(C, H, 2*W)
    djoined = run.empty(D, C, H, 2*W)
    run.launch(step_tangent__joined, (C, H, W), 1, [D, C, H, W, 2*W], [x_re, S_im, x_im, S_re, dx_re, dx_im, joined, djoined])
    prediction_ = run.output('prediction', C, H, 2*W)
    run.call(calls.fft, prediction_, joined, axes=(-2, -1), centered=True)
    run.release(joined)
    dprediction_ = run.output('dprediction', D, C, H, 2*W)
    run.call(calls.fft, dprediction_, djoined, axes=(-2, -1), centered=True)
    run.release(djoined)
    return ['prediction', 'dprediction']


def shapes(C, H, W):
    """The shapes that the free sizes imply."""
    return {
        'data S': (C, H, W),
        'data m': (H, W),
        'data y': (C, H, W),
        'output x': (H, W),
        'size H': (H,),
        'size W': (W,),
        'size C': (C,),
        'state x_re': (H, W),
        'state x_im': (H, W),
        'state z_re': (H, W),
        'state z_im': (H, W),
        'state t': (),
        'state turn': (),
    }


# What the runtime needs to know. If its own format is another, it compiles SOURCES again.
FORMAT = 5
OPTIONS = {'backend': 'numba', 'scheme': None, 'weighted': False}
MODEL = {
    'data': {
        'S': {'kind': 'complex', 'axes': [('C', 'C'), ('H', 'H'), ('W', 'W')], 'slot': 'S'},
        'm': {'kind': 'bool', 'axes': [('H', 'H'), ('W', 'W')], 'slot': 'm'},
        'y': {'kind': 'complex', 'axes': [('C', 'C'), ('H', 'H'), ('W', 'W')], 'slot': 'y'},
    },
    'sizes': {'H': 'H', 'W': 'W', 'C': 'C'},
    'derived_sizes': [],
    'params': {
        'lam': {
            'slot': 'lam', 'low': 0.0, 'high': None, 'default': None, 'used': True, 'degree': 1.0,
            'extent': 0.0, 'weighs_smooth': False,
        },
    },
    'choices': {},
    'seeds': {'y': 'dy', 'lam': 'dlam'},
    'observe': {
        'name': 'y', 'sigma': 'sigma', 'level': None, 'weight': 'weight', 'fits_residual': True,
        'is_robust': False, 'operators': ['diag(S)', 'fft'], 'has_matrix': False, 'channels': [],
        'sample_axes': None, 'sample_is_complex': False,
    },
    'outputs': {'x': 'complex'},
    'truth': {'x': 'true_x'},
    'settings': {'gamma': [('gamma', 'held_gamma')]},
    'direct': False,
    'adapted_states': ['t'],
    'scheme': 'fista',
    'reason': 'as asked',
    'roles': ['f (smooth): misfit(y)', 'g (simple): norm1(detail() @ wavelet("db4", levels=3) @ x)'],
    'tangent_states': {'dx_im': 'x_im', 'dx_re': 'x_re', 'dz_im': 'z_im', 'dz_re': 'z_re'},
}
PROGRAMS = [
    step, step_tangent, setup, absorb, absorb_tangent, prepare, prepare_tangent, observed, normal,
    check_weights, factors, settings, start, adapt, review, signal, predict, results, measure, start_tangent,
    signal_tangent, predict_tangent, shapes,
]

Solver = solver_class(globals())
