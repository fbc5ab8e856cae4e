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
#     z' = x' + (t - 1) / t' * (x' - x)
#     turn' = dot(z - x', x' - x)
#     adapt t = where(turn > 0 or t > 0.2 / sqrt(eps), 1, t)
#     residual unbalanced(x' - z, x, gamma * norm(force))
#     return x
#
# A name that starts with d is a tangent, with a first axis of D directions.


@kernel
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


@kernel
def step__joined2(first, last, C, H, W, n, from_weight, fft, joined2):
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            for i2 in simd(0, W):
                from_weight_ = from_weight[row + i2]
                value = from_weight_ * (from_weight_ * fft[row2 + 2 * i2 + 1])
                value2 = from_weight_ * (from_weight_ * fft[row2 + 2 * i2])
                joined2[row2 + 2 * i2 + 1] = value
                joined2[row2 + 2 * i2] = value2


@kernel
def step__total(first, last, C, H, W, n, S_im, ifft, S_re, total, total2):
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            row3 = i1 * W
            for i2 in simd(0, W):
                S_im_ = S_im[row + i2]
                ifft_ = ifft[row2 + 2 * i2 + 1]
                S_re_ = S_re[row + i2]
                ifft_2 = ifft[row2 + 2 * i2]
                value = S_im_ * ifft_ + S_re_ * ifft_2
                value2 = S_re_ * ifft_ - S_im_ * ifft_2
                total[row3 + i2] += value
                total2[row3 + i2] += value2


@kernel.reaching(rows=0)
def step__t(first, last, H, W, z_re, gamma, total, from_S_im_y_re, z_im, total2, from_S_re_y_re, t2, t3):
    gamma_ = gamma[0]
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            force_re = total[row + i1] + from_S_im_y_re[row + i1]
            force_im = total2[row + i1] + from_S_re_y_re[row + i1]
            value = z_re[row + i1] - gamma_ * force_re
            value2 = z_im[row + i1] - gamma_ * force_im
            t2[row + i1] = value
            t3[row + i1] = value2


@kernel
def step__joined3(first, last, n, W, n2, n3, t2, t3, joined3, joined4):
    for i0 in range(first, last):
        row = i0 * W + n2 * W
        row2 = i0 * W + n3 * W
        for i1 in simd(0, W):
            value = t2[row + i1]
            value2 = t3[row + i1]
            joined3[row2 + i1] = value
            joined4[row2 + i1] = value2


@kernel
def step__t2(first, last, n, W, t2, t3, t4, t5, joined3, joined4):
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
        row9 = i0 * W
        for i1 in simd(0, W):
            t2_ = t2[row + i1]
            t2_2 = t2[row2 + i1]
            t2_3 = t2[row3 + i1]
            t2_4 = t2[row4 + i1]
            t2_5 = t2[row5 + i1]
            t = real(-0.2303778133088965) * t2_ + real(0.7148465705529157) * t2_2 + real(-0.6308807679298589) * t2_3 + real(-0.027983769416859854) * t2_4 + real(0.18703481171909309) * t2_5
            t2_6 = t2[row6 + i1]
            t2_7 = t2[row7 + i1]
            t2_8 = t2[row8 + i1]
            t3_ = t3[row + i1]
            t3_2 = t3[row2 + i1]
            t3_3 = t3[row3 + i1]
            t3_4 = t3[row4 + i1]
            t3_5 = t3[row5 + i1]
            t6 = real(-0.2303778133088965) * t3_ + real(0.7148465705529157) * t3_2 + real(-0.6308807679298589) * t3_3 + real(-0.027983769416859854) * t3_4 + real(0.18703481171909309) * t3_5
            t3_6 = t3[row6 + i1]
            t3_7 = t3[row7 + i1]
            t3_8 = t3[row8 + i1]
            t7 = real(-0.010597401785069032) * t2_ + real(0.0328830116668852) * t2_2 + real(0.030841381835560764) * t2_3 + real(-0.18703481171909309) * t2_4 + real(-0.027983769416859854) * t2_5
            t8 = real(-0.010597401785069032) * t3_ + real(0.0328830116668852) * t3_2 + real(0.030841381835560764) * t3_3 + real(-0.18703481171909309) * t3_4 + real(-0.027983769416859854) * t3_5
            value = t + real(0.030841381835560764) * t2_6 + real(-0.0328830116668852) * t2_7 + real(-0.010597401785069032) * t2_8
            value2 = t6 + real(0.030841381835560764) * t3_6 + real(-0.0328830116668852) * t3_7 + real(-0.010597401785069032) * t3_8
            value3 = t7 + real(0.6308807679298589) * t2_6 + real(0.7148465705529157) * t2_7 + real(0.2303778133088965) * t2_8
            value4 = t8 + real(0.6308807679298589) * t3_6 + real(0.7148465705529157) * t3_7 + real(0.2303778133088965) * t3_8
            t4[row9 + i1] = value
            t5[row9 + i1] = value2
            joined3[row9 + i1] = value3
            joined4[row9 + i1] = value4


@kernel
def step__joined4(first, last, n, n2, n3, W, n4, n5, t4, t5, joined5, joined6):
    for i0 in range(first, last):
        row = i0 * W
        row2 = i0 * n5
        for i1 in simd(0, n2):
            value = t4[row + i1 + n3]
            value2 = t5[row + i1 + n3]
            joined5[row2 + i1 + n4] = value
            joined6[row2 + i1 + n4] = value2


@kernel
def step__t3(first, last, n, n2, W, n3, t4, lam, gamma_lam, t5, t6, joined5, joined6, t7):
    test = lam[0] > real(0.0)
    gamma_lam_ = gamma_lam[0]
    for i0 in range(first, last):
        row = i0 * W
        row2 = i0 * n2
        row3 = i0 * n3
        for i1 in simd(0, n2):
            wrapped = wrap(i1, 2, n2)
            t4_ = t4[row + 2 * wrapped]
            wrapped2 = wrap(i1, 1, n2)
            t4_2 = t4[row + 2 * wrapped2 + 1]
            t4_3 = t4[row + 2 * wrapped2]
            t4_4 = t4[row + 2 * i1 + 1]
            t4_5 = t4[row + 2 * i1]
            t = real(-0.2303778133088965) * t4_ + real(0.7148465705529157) * t4_2 + real(-0.6308807679298589) * t4_3 + real(-0.027983769416859854) * t4_4 + real(0.18703481171909309) * t4_5
            wrapped3 = wrap(i1, -1, n2)
            t4_6 = t4[row + 2 * wrapped3 + 1]
            t4_7 = t4[row + 2 * wrapped3]
            wrapped4 = wrap(i1, -2, n2)
            t4_8 = t4[row + 2 * wrapped4 + 1]
            t2 = t + real(0.030841381835560764) * t4_6 + real(-0.0328830116668852) * t4_7 + real(-0.010597401785069032) * t4_8
            t5_ = t5[row + 2 * wrapped]
            t5_2 = t5[row + 2 * wrapped2 + 1]
            t5_3 = t5[row + 2 * wrapped2]
            t5_4 = t5[row + 2 * i1 + 1]
            t5_5 = t5[row + 2 * i1]
            t3 = real(-0.2303778133088965) * t5_ + real(0.7148465705529157) * t5_2 + real(-0.6308807679298589) * t5_3 + real(-0.027983769416859854) * t5_4 + real(0.18703481171909309) * t5_5
            t5_6 = t5[row + 2 * wrapped3 + 1]
            t5_7 = t5[row + 2 * wrapped3]
            t5_8 = t5[row + 2 * wrapped4 + 1]
            t8 = t3 + real(0.030841381835560764) * t5_6 + real(-0.0328830116668852) * t5_7 + real(-0.010597401785069032) * t5_8
            t9 = sqrt(t2 * t2 + t8 * t8)
            test2 = gamma_lam_ < t9
            t10 = where(t9 > real(0.0), real(1) / t9, real(0.0))
            t11 = real(-0.010597401785069032) * t4_ + real(0.0328830116668852) * t4_2 + real(0.030841381835560764) * t4_3 + real(-0.18703481171909309) * t4_4 + real(-0.027983769416859854) * t4_5
            t12 = real(-0.010597401785069032) * t5_ + real(0.0328830116668852) * t5_2 + real(0.030841381835560764) * t5_3 + real(-0.18703481171909309) * t5_4 + real(-0.027983769416859854) * t5_5
            value = t2 - where(test, where(test2, t2 - gamma_lam_ * (t10 * t2), real(0.0)), t2)
            value2 = t11 + real(0.6308807679298589) * t4_6 + real(0.7148465705529157) * t4_7 + real(0.2303778133088965) * t4_8
            value3 = t12 + real(0.6308807679298589) * t5_6 + real(0.7148465705529157) * t5_7 + real(0.2303778133088965) * t5_8
            value4 = t8 - where(test, where(test2, t8 - gamma_lam_ * (t10 * t8), real(0.0)), t8)
            t6[row2 + i1] = value
            joined5[row3 + i1] = value2
            joined6[row3 + i1] = value3
            t7[row2 + i1] = value4


@kernel.reaching(rows=0)
def step__t4(first, last, n, n2, joined5, lam, gamma_lam, joined6, t12, t13):
    test = lam[0] > real(0.0)
    gamma_lam_ = gamma_lam[0]
    for i0 in range(first, last):
        row = i0 * n2
        for i1 in simd(0, n2):
            joined5_ = joined5[row + i1]
            joined6_ = joined6[row + i1]
            t = sqrt(joined5_ * joined5_ + joined6_ * joined6_)
            test2 = gamma_lam_ < t
            t2 = where(t > real(0.0), real(1) / t, real(0.0))
            value = joined5_ - where(test, where(test2, joined5_ - gamma_lam_ * (t2 * joined5_), real(0.0)), joined5_)
            value2 = joined6_ - where(test, where(test2, joined6_ - gamma_lam_ * (t2 * joined6_), real(0.0)), joined6_)
            t12[row + i1] = value
            t13[row + i1] = value2


@kernel
def step__joined5(first, last, n, n2, n3, W, t6, t12, t7, t13, joined15, joined16):
    for i0 in range(first, last):
        row = i0 * n2
        row2 = i0 * n3
        row3 = i0 * W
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
            t2 = t + real(0.030841381835560764) * t6_2 + real(0.6308807679298589) * t12_2 + real(0.7148465705529157) * t6_3 + real(0.0328830116668852) * t12_3
            t3 = real(0.18703481171909309) * t6_ + real(-0.027983769416859854) * t12_ + real(-0.0328830116668852) * t6_2 + real(0.7148465705529157) * t12_2 + real(-0.6308807679298589) * t6_3
            wrapped4 = wrap(i1, -2, n2)
            t4 = t3 + real(0.030841381835560764) * t12_3 + real(-0.2303778133088965) * t6[row + wrapped4] + real(-0.010597401785069032) * t12[row2 + wrapped4]
            t7_ = t7[row + i1]
            t13_ = t13[row2 + i1]
            t5 = real(-0.027983769416859854) * t7_ + real(-0.18703481171909309) * t13_ + real(-0.010597401785069032) * t7[row + wrapped] + real(0.2303778133088965) * t13[row2 + wrapped]
            t7_2 = t7[row + wrapped2]
            t13_2 = t13[row2 + wrapped2]
            t7_3 = t7[row + wrapped3]
            t13_3 = t13[row2 + wrapped3]
            t8 = t5 + real(0.030841381835560764) * t7_2 + real(0.6308807679298589) * t13_2 + real(0.7148465705529157) * t7_3 + real(0.0328830116668852) * t13_3
            t9 = real(0.18703481171909309) * t7_ + real(-0.027983769416859854) * t13_ + real(-0.0328830116668852) * t7_2 + real(0.7148465705529157) * t13_2 + real(-0.6308807679298589) * t7_3
            t10 = t9 + real(0.030841381835560764) * t13_3 + real(-0.2303778133088965) * t7[row + wrapped4] + real(-0.010597401785069032) * t13[row2 + wrapped4]
            joined15[row3 + 2 * i1 + 1] = t2
            joined15[row3 + 2 * i1] = t4
            joined16[row3 + 2 * i1 + 1] = t8
            joined16[row3 + 2 * i1] = t10


@kernel.reaching(rows=0)
def step__t5(first, last, n, n2, n3, joined17, lam, gamma_lam, joined18, t24, t25):
    test = lam[0] > real(0.0)
    gamma_lam_ = gamma_lam[0]
    for i0 in range(first, last):
        row = i0 * n3
        row2 = i0 * n2
        for i1 in simd(0, n2):
            wrapped = wrap(i1, 2, n2)
            wrapped2 = wrap(i1, 1, n2)
            t = real(-0.2303778133088965) * joined17[row + 2 * wrapped] + real(0.7148465705529157) * joined17[row + 2 * wrapped2 + 1]
            t2 = t + real(-0.6308807679298589) * joined17[row + 2 * wrapped2] + real(-0.027983769416859854) * joined17[row + 2 * i1 + 1]
            wrapped3 = wrap(i1, -1, n2)
            t3 = t2 + real(0.18703481171909309) * joined17[row + 2 * i1] + real(0.030841381835560764) * joined17[row + 2 * wrapped3 + 1]
            wrapped4 = wrap(i1, -2, n2)
            t4 = t3 + real(-0.0328830116668852) * joined17[row + 2 * wrapped3] + real(-0.010597401785069032) * joined17[row + 2 * wrapped4 + 1]
            t5 = real(-0.2303778133088965) * joined18[row + 2 * wrapped] + real(0.7148465705529157) * joined18[row + 2 * wrapped2 + 1]
            t6 = t5 + real(-0.6308807679298589) * joined18[row + 2 * wrapped2] + real(-0.027983769416859854) * joined18[row + 2 * i1 + 1]
            t7 = t6 + real(0.18703481171909309) * joined18[row + 2 * i1] + real(0.030841381835560764) * joined18[row + 2 * wrapped3 + 1]
            t8 = t7 + real(-0.0328830116668852) * joined18[row + 2 * wrapped3] + real(-0.010597401785069032) * joined18[row + 2 * wrapped4 + 1]
            t9 = sqrt(t4 * t4 + t8 * t8)
            test2 = gamma_lam_ < t9
            t10 = where(t9 > real(0.0), real(1) / t9, real(0.0))
            value = t4 - where(test, where(test2, t4 - gamma_lam_ * (t10 * t4), real(0.0)), t4)
            value2 = t8 - where(test, where(test2, t8 - gamma_lam_ * (t10 * t8), real(0.0)), t8)
            t24[row2 + i1] = value
            t25[row2 + i1] = value2


@kernel
def step__joined6(first, last, n, n2, n3, t24, t25, joined23, joined24):
    for i0 in range(first, last):
        row = i0 * n2
        row2 = i0 * n3
        for i1 in simd(0, n2):
            t24_ = t24[row + i1]
            wrapped = wrap(i1, 2, n2)
            wrapped2 = wrap(i1, 1, n2)
            t24_2 = t24[row + wrapped2]
            wrapped3 = wrap(i1, -1, n2)
            t24_3 = t24[row + wrapped3]
            t = real(-0.027983769416859854) * t24_ + real(-0.010597401785069032) * t24[row + wrapped] + real(0.030841381835560764) * t24_2 + real(0.7148465705529157) * t24_3
            wrapped4 = wrap(i1, -2, n2)
            t2 = real(0.18703481171909309) * t24_ + real(-0.0328830116668852) * t24_2 + real(-0.6308807679298589) * t24_3 + real(-0.2303778133088965) * t24[row + wrapped4]
            t25_ = t25[row + i1]
            t25_2 = t25[row + wrapped2]
            t25_3 = t25[row + wrapped3]
            t3 = real(-0.027983769416859854) * t25_ + real(-0.010597401785069032) * t25[row + wrapped] + real(0.030841381835560764) * t25_2 + real(0.7148465705529157) * t25_3
            t4 = real(0.18703481171909309) * t25_ + real(-0.0328830116668852) * t25_2 + real(-0.6308807679298589) * t25_3 + real(-0.2303778133088965) * t25[row + wrapped4]
            joined23[row2 + 2 * i1 + 1] = t
            joined23[row2 + 2 * i1] = t2
            joined24[row2 + 2 * i1 + 1] = t3
            joined24[row2 + 2 * i1] = t4


@kernel
def step__joined7(first, last, n, n2, joined25, joined23, joined26, joined24, joined27, joined28):
    for i0 in range(first, last):
        row = i0 * n2
        wrapped = wrap(i0, 2, n)
        row2 = wrapped * n2
        wrapped2 = wrap(i0, 1, n)
        row3 = wrapped2 * n2
        wrapped3 = wrap(i0, -1, n)
        row4 = wrapped3 * n2
        wrapped4 = wrap(i0, -2, n)
        row5 = wrapped4 * n2
        row6 = 2 * i0 * n2 + n2
        row7 = 2 * i0 * n2
        for i1 in simd(0, n2):
            joined25_ = joined25[row + i1]
            joined23_ = joined23[row + i1]
            t = real(-0.027983769416859854) * joined25_ + real(-0.18703481171909309) * joined23_ + real(-0.010597401785069032) * joined25[row2 + i1] + real(0.2303778133088965) * joined23[row2 + i1]
            joined25_2 = joined25[row3 + i1]
            joined23_2 = joined23[row3 + i1]
            joined25_3 = joined25[row4 + i1]
            joined23_3 = joined23[row4 + i1]
            t2 = t + real(0.030841381835560764) * joined25_2 + real(0.6308807679298589) * joined23_2 + real(0.7148465705529157) * joined25_3 + real(0.0328830116668852) * joined23_3
            t3 = real(0.18703481171909309) * joined25_ + real(-0.027983769416859854) * joined23_ + real(-0.0328830116668852) * joined25_2 + real(0.7148465705529157) * joined23_2 + real(-0.6308807679298589) * joined25_3
            t4 = t3 + real(0.030841381835560764) * joined23_3 + real(-0.2303778133088965) * joined25[row5 + i1] + real(-0.010597401785069032) * joined23[row5 + i1]
            joined26_ = joined26[row + i1]
            joined24_ = joined24[row + i1]
            t5 = real(-0.027983769416859854) * joined26_ + real(-0.18703481171909309) * joined24_ + real(-0.010597401785069032) * joined26[row2 + i1] + real(0.2303778133088965) * joined24[row2 + i1]
            joined26_2 = joined26[row3 + i1]
            joined24_2 = joined24[row3 + i1]
            joined26_3 = joined26[row4 + i1]
            joined24_3 = joined24[row4 + i1]
            t6 = t5 + real(0.030841381835560764) * joined26_2 + real(0.6308807679298589) * joined24_2 + real(0.7148465705529157) * joined26_3 + real(0.0328830116668852) * joined24_3
            t7 = real(0.18703481171909309) * joined26_ + real(-0.027983769416859854) * joined24_ + real(-0.0328830116668852) * joined26_2 + real(0.7148465705529157) * joined24_2 + real(-0.6308807679298589) * joined26_3
            t8 = t7 + real(0.030841381835560764) * joined24_3 + real(-0.2303778133088965) * joined26[row5 + i1] + real(-0.010597401785069032) * joined24[row5 + i1]
            joined27[row6 + i1] = t2
            joined27[row7 + i1] = t4
            joined28[row6 + i1] = t6
            joined28[row7 + i1] = t8


@kernel
def step__x_re(first, last, H, W, t2, joined35, t3, joined36, t, x_re, x_im, z_re, z_im, turn_next):
    t_ = t[0]
    t_next = real(0.5) * (real(1.0) + sqrt(real(1.0) + real(4.0) * (t_ * t_)))
    t4 = (t_ + real(-1.0)) * (real(1) / t_next)
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            x_next_re = t2[row + i1] - joined35[row + i1]
            x_next_im = t3[row + i1] - joined36[row + i1]
            t5 = x_next_re - x_re[row + i1]
            z_next_re = x_next_re + t4 * t5
            t6 = x_next_im - x_im[row + i1]
            z_next_im = x_next_im + t4 * t6
            value = (z_re[row + i1] - x_next_re) * t5 + (z_im[row + i1] - x_next_im) * t6
            x_re[row + i1] = x_next_re
            x_im[row + i1] = x_next_im
            z_re[row + i1] = z_next_re
            z_im[row + i1] = z_next_im
            turn_next[0] += value


@kernel
def step__turn(first, last, turn_next, t, turn):
    t_ = t[0]
    t_next = real(0.5) * (real(1.0) + sqrt(real(1.0) + real(4.0) * (t_ * t_)))
    value = turn_next[0]
    turn[0] = value
    t[0] = t_next


def step(run, C, H, W, z_re, gamma, S_im, from_weight, S_re, z_im, from_S_im_y_re, lam, gamma_lam, from_S_re_y_re, t, x_re, x_im):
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
    fft = run.empty(C, H, 2*W)
    run.call(calls.fft, fft, joined, axes=(-2, -1), centered=True)
    run.release(joined)
    joined2 = run.empty(C, H, 2*W)
    run.launch(step__joined2, (C, H, W), 1, [C, H, W, 2*W], [from_weight, fft, joined2])
    run.release(fft)
    ifft = run.empty(C, H, 2*W)
    run.call(calls.ifft, ifft, joined2, axes=(-2, -1), centered=True)
    run.release(joined2)
    total = run.empty(H, W)
    run.zero(total)
    total2 = run.empty(H, W)
    run.zero(total2)
    run.launch(step__total, (C, H, W), 1, [C, H, W, 2*W], [S_im, ifft, S_re, total, total2])
    run.release(ifft)
    t2 = run.empty(H, W)
    t3 = run.empty(H, W)
    run.launch(step__t, (H, W), 0, [H, W], [z_re, gamma, total, from_S_im_y_re, z_im, total2, from_S_re_y_re, t2, t3])
    run.release(total, total2)
    joined3 = run.empty(H2, W)
    joined4 = run.empty(H2, W)
    run.launch(step__joined3, (H - 2*H3, W), 0, [H - 2*H3, W, 2*H3, H3], [t2, t3, joined3, joined4])
    t4 = run.empty(H3, W)
    t5 = run.empty(H3, W)
    run.launch(step__t2, (H3, W), 0, [H3, W], [t2, t3, t4, t5, joined3, joined4])
    joined5 = run.empty(H3, W2)
    joined6 = run.empty(H3, W2)
    run.launch(step__joined4, (H3, W - 2*W3), 0, [H3, W - 2*W3, 2*W3, W, W3, W2], [t4, t5, joined5, joined6])
    joined7 = run.empty(H2, W2)
    joined8 = run.empty(H2, W2)
    run.launch(step__joined4, (H2, W - 2*W3), 0, [H2, W - 2*W3, 2*W3, W, W3, W2], [joined3, joined4, joined7, joined8])
    t6 = run.empty(H3, W3)
    t7 = run.empty(H3, W3)
    run.launch(step__t3, (H3, W3), 0, [H3, W3, W, W2], [t4, lam, gamma_lam, t5, t6, joined5, joined6, t7])
    run.release(t4, t5)
    t8 = run.empty(H2, W3)
    t9 = run.empty(H2, W3)
    run.launch(step__t3, (H2, W3), 0, [H2, W3, W, W2], [joined3, lam, gamma_lam, joined4, t8, joined7, joined8, t9])
    run.release(joined3, joined4)
    joined9 = run.empty(H4, W2)
    joined10 = run.empty(H4, W2)
    run.launch(step__joined3, (H2 - 2*H5, W2), 0, [H2 - 2*H5, W2, 2*H5, H5], [joined7, joined8, joined9, joined10])
    t10 = run.empty(H5, W2)
    t11 = run.empty(H5, W2)
    run.launch(step__t2, (H5, W2), 0, [H5, W2], [joined7, joined8, t10, t11, joined9, joined10])
    run.release(joined7, joined8)
    t12 = run.empty(H3, W2)
    t13 = run.empty(H3, W2)
    run.launch(step__t4, (H3, W2), 0, [H3, W2], [joined5, lam, gamma_lam, joined6, t12, t13])
    run.release(joined5, joined6)
    joined11 = run.empty(H5, W4)
    joined12 = run.empty(H5, W4)
    run.launch(step__joined4, (H5, W2 - 2*W5), 0, [H5, W2 - 2*W5, 2*W5, W2, W5, W4], [t10, t11, joined11, joined12])
    joined13 = run.empty(H4, W4)
    joined14 = run.empty(H4, W4)
    run.launch(step__joined4, (H4, W2 - 2*W5), 0, [H4, W2 - 2*W5, 2*W5, W2, W5, W4], [joined9, joined10, joined13, joined14])
    joined15 = run.empty(H3, W)
    joined16 = run.empty(H3, W)
    run.launch(step__joined4, (H3, W - 2*W3), 0, [H3, W - 2*W3, W3, W2, 2*W3, W], [t12, t13, joined15, joined16])
    run.launch(step__joined5, (H3, W3), 0, [H3, W3, W2, W], [t6, t12, t7, t13, joined15, joined16])
    run.release(t6, t12, t7, t13)
    t14 = run.empty(H5, W5)
    t15 = run.empty(H5, W5)
    run.launch(step__t3, (H5, W5), 0, [H5, W5, W2, W4], [t10, lam, gamma_lam, t11, t14, joined11, joined12, t15])
    run.release(t10, t11)
    t16 = run.empty(H4, W5)
    t17 = run.empty(H4, W5)
    run.launch(step__t3, (H4, W5), 0, [H4, W5, W2, W4], [joined9, lam, gamma_lam, joined10, t16, joined13, joined14, t17])
    run.release(joined9, joined10)
    joined17 = run.empty(H6, W4)
    joined18 = run.empty(H6, W4)
    run.launch(step__joined3, (H4 - 2*H7, W4), 0, [H4 - 2*H7, W4, 2*H7, H7], [joined13, joined14, joined17, joined18])
    t18 = run.empty(H7, W4)
    t19 = run.empty(H7, W4)
    run.launch(step__t2, (H7, W4), 0, [H7, W4], [joined13, joined14, t18, t19, joined17, joined18])
    run.release(joined13, joined14)
    t20 = run.empty(H5, W4)
    t21 = run.empty(H5, W4)
    run.launch(step__t4, (H5, W4), 0, [H5, W4], [joined11, lam, gamma_lam, joined12, t20, t21])
    run.release(joined11, joined12)
    joined19 = run.empty(H7, W6)
    joined20 = run.empty(H7, W6)
    run.launch(step__joined4, (H7, W4 - 2*W7), 0, [H7, W4 - 2*W7, 2*W7, W4, W7, W6], [t18, t19, joined19, joined20])
    joined21 = run.empty(H5, W2)
    joined22 = run.empty(H5, W2)
    run.launch(step__joined4, (H5, W2 - 2*W5), 0, [H5, W2 - 2*W5, W5, W4, 2*W5, W2], [t20, t21, joined21, joined22])
    run.launch(step__joined5, (H5, W5), 0, [H5, W5, W4, W2], [t14, t20, t15, t21, joined21, joined22])
    run.release(t14, t20, t15, t21)
    t22 = run.empty(H7, W7)
    t23 = run.empty(H7, W7)
    run.launch(step__t3, (H7, W7), 0, [H7, W7, W4, W6], [t18, lam, gamma_lam, t19, t22, joined19, joined20, t23])
    run.release(t18, t19)
    t24 = run.empty(H6, W7)
    t25 = run.empty(H6, W7)
    run.launch(step__t5, (H6, W7), 0, [H6, W7, W4], [joined17, lam, gamma_lam, joined18, t24, t25])
    run.release(joined17, joined18)
    t26 = run.empty(H7, W6)
    t27 = run.empty(H7, W6)
    run.launch(step__t4, (H7, W6), 0, [H7, W6], [joined19, lam, gamma_lam, joined20, t26, t27])
    run.release(joined19, joined20)
    joined23 = run.empty(H6, W4)
    run.zero(joined23)
    joined24 = run.empty(H6, W4)
    run.zero(joined24)
    run.launch(step__joined6, (H6, W7), 0, [H6, W7, W4], [t24, t25, joined23, joined24])
    run.release(t24, t25)
    joined25 = run.empty(H7, W4)
    joined26 = run.empty(H7, W4)
    run.launch(step__joined4, (H7, W4 - 2*W7), 0, [H7, W4 - 2*W7, W7, W6, 2*W7, W4], [t26, t27, joined25, joined26])
    run.launch(step__joined5, (H7, W7), 0, [H7, W7, W6, W4], [t22, t26, t23, t27, joined25, joined26])
    run.release(t22, t26, t23, t27)
    joined27 = run.empty(H4, W4)
    joined28 = run.empty(H4, W4)
    run.launch(step__joined3, (H4 - 2*H7, W4), 0, [H4 - 2*H7, W4, H7, 2*H7], [joined23, joined24, joined27, joined28])
    run.launch(step__joined7, (H7, W4), 0, [H7, W4], [joined25, joined23, joined26, joined24, joined27, joined28])
    run.release(joined25, joined23, joined26, joined24)
    joined29 = run.empty(H4, W2)
    joined30 = run.empty(H4, W2)
    run.launch(step__joined4, (H4, W2 - 2*W5), 0, [H4, W2 - 2*W5, W5, W4, 2*W5, W2], [joined27, joined28, joined29, joined30])
    run.launch(step__joined5, (H4, W5), 0, [H4, W5, W4, W2], [t16, joined27, t17, joined28, joined29, joined30])
    run.release(t16, joined27, t17, joined28)
    joined31 = run.empty(H2, W2)
    joined32 = run.empty(H2, W2)
    run.launch(step__joined3, (H2 - 2*H5, W2), 0, [H2 - 2*H5, W2, H5, 2*H5], [joined29, joined30, joined31, joined32])
    run.launch(step__joined7, (H5, W2), 0, [H5, W2], [joined21, joined29, joined22, joined30, joined31, joined32])
    run.release(joined21, joined29, joined22, joined30)
    joined33 = run.empty(H2, W)
    joined34 = run.empty(H2, W)
    run.launch(step__joined4, (H2, W - 2*W3), 0, [H2, W - 2*W3, W3, W2, 2*W3, W], [joined31, joined32, joined33, joined34])
    run.launch(step__joined5, (H2, W3), 0, [H2, W3, W2, W], [t8, joined31, t9, joined32, joined33, joined34])
    run.release(t8, joined31, t9, joined32)
    joined35 = run.empty(H, W)
    joined36 = run.empty(H, W)
    run.launch(step__joined3, (H - 2*H3, W), 0, [H - 2*H3, W, H3, 2*H3], [joined33, joined34, joined35, joined36])
    run.launch(step__joined7, (H3, W), 0, [H3, W], [joined15, joined33, joined16, joined34, joined35, joined36])
    run.release(joined15, joined33, joined16, joined34)
    turn_next = run.empty()
    run.launch(step__x_re, (H, W), 0, [H, W], [t2, joined35, t3, joined36, t, x_re, x_im, z_re, z_im], [turn_next])
    run.release(t2, joined35, t3, joined36)
    turn = run.output('turn')
    run.launch(step__turn, (), None, [], [turn_next, t, turn])
    run.release(turn_next)
    return ['x_re', 'x_im', 't', 'z_re', 'z_im', 'turn']


@kernel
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


@kernel
def step_tangent__joined2(first, last, D, C, H, W, n, from_weight, fft, dfft, joined2, djoined2):
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            for d in range(D):
                drow = d * n * H * C + row2
                for i2 in simd(0, W):
                    from_weight_ = from_weight[row + i2]
                    value = from_weight_ * (from_weight_ * fft[row2 + 2 * i2 + 1])
                    value2 = from_weight_ * (from_weight_ * fft[row2 + 2 * i2])
                    dvalue = from_weight_ * (from_weight_ * dfft[drow + 2 * i2 + 1])
                    dvalue2 = from_weight_ * (from_weight_ * dfft[drow + 2 * i2])
                    joined2[row2 + 2 * i2 + 1] = value
                    joined2[row2 + 2 * i2] = value2
                    djoined2[drow + 2 * i2 + 1] = dvalue
                    djoined2[drow + 2 * i2] = dvalue2


@kernel
def step_tangent__total(first, last, D, C, H, W, n, S_im, ifft, S_re, difft, total, total2, dtotal, dtotal2):
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            row3 = i1 * W
            for d in range(D):
                final = d == D - 1
                drow = d * n * H * C + row2
                drow2 = d * W * H + row3
                for i2 in simd(0, W):
                    S_im_ = S_im[row + i2]
                    ifft_ = ifft[row2 + 2 * i2 + 1]
                    S_re_ = S_re[row + i2]
                    ifft_2 = ifft[row2 + 2 * i2]
                    difft_ = difft[drow + 2 * i2 + 1]
                    difft_2 = difft[drow + 2 * i2]
                    value = S_im_ * ifft_ + S_re_ * ifft_2
                    value2 = S_re_ * ifft_ - S_im_ * ifft_2
                    dvalue = S_im_ * difft_ + S_re_ * difft_2
                    dvalue2 = S_re_ * difft_ - S_im_ * difft_2
                    total[row3 + i2] += where(final, value, real(0))
                    total2[row3 + i2] += where(final, value2, real(0))
                    dtotal[drow2 + i2] += dvalue
                    dtotal2[drow2 + i2] += dvalue2


@kernel.reaching(rows=0)
def step_tangent__t(first, last, D, H, W, z_re, gamma, total, from_S_im_y_re, z_im, total2, from_S_re_y_re, dz_re, dtotal, dfrom_S_im_weight, dz_im, dtotal2, dfrom_S_re_weight, t2, t3, dt, dt2):
    gamma_ = gamma[0]
    for i0 in range(first, last):
        row = i0 * W
        for d in range(D):
            drow = d * W * H + row
            for i1 in simd(0, W):
                force_re = total[row + i1] + from_S_im_y_re[row + i1]
                dforce_re = dtotal[drow + i1] + dfrom_S_im_weight[drow + i1]
                force_im = total2[row + i1] + from_S_re_y_re[row + i1]
                dforce_im = dtotal2[drow + i1] + dfrom_S_re_weight[drow + i1]
                value = z_re[row + i1] - gamma_ * force_re
                value2 = z_im[row + i1] - gamma_ * force_im
                dvalue = dz_re[drow + i1] - gamma_ * dforce_re
                dvalue2 = dz_im[drow + i1] - gamma_ * dforce_im
                t2[row + i1] = value
                t3[row + i1] = value2
                dt[drow + i1] = dvalue
                dt2[drow + i1] = dvalue2


@kernel
def step_tangent__joined3(first, last, D, n, W, n2, H, n3, n4, t2, t3, dt, dt2, joined3, joined4, djoined3, djoined4):
    for i0 in range(first, last):
        row = i0 * W + n2 * W
        row2 = i0 * W + n3 * W
        for d in range(D):
            drow = d * W * H + row
            drow2 = d * W * n4 + row2
            for i1 in simd(0, W):
                value = t2[row + i1]
                value2 = t3[row + i1]
                dvalue = dt[drow + i1]
                dvalue2 = dt2[drow + i1]
                joined3[row2 + i1] = value
                joined4[row2 + i1] = value2
                djoined3[drow2 + i1] = dvalue
                djoined4[drow2 + i1] = dvalue2


@kernel
def step_tangent__t2(first, last, D, n, W, H, n2, t2, t3, dt, dt2, t4, t5, joined3, joined4, dt3, dt4, djoined3, djoined4):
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
        row9 = i0 * W
        for d in range(D):
            drow = d * W * H + row
            drow2 = d * W * H + row2
            drow3 = d * W * H + row3
            drow4 = d * W * H + row4
            drow5 = d * W * H + row5
            drow6 = d * W * H + row6
            drow7 = d * W * H + row7
            drow8 = d * W * H + row8
            drow9 = d * W * n + row9
            drow10 = d * W * n2 + row9
            for i1 in simd(0, W):
                t2_ = t2[row + i1]
                t2_2 = t2[row2 + i1]
                t2_3 = t2[row3 + i1]
                t2_4 = t2[row4 + i1]
                t2_5 = t2[row5 + i1]
                t = real(-0.2303778133088965) * t2_ + real(0.7148465705529157) * t2_2 + real(-0.6308807679298589) * t2_3 + real(-0.027983769416859854) * t2_4 + real(0.18703481171909309) * t2_5
                t2_6 = t2[row6 + i1]
                t2_7 = t2[row7 + i1]
                t2_8 = t2[row8 + i1]
                t3_ = t3[row + i1]
                t3_2 = t3[row2 + i1]
                t3_3 = t3[row3 + i1]
                t3_4 = t3[row4 + i1]
                t3_5 = t3[row5 + i1]
                t6 = real(-0.2303778133088965) * t3_ + real(0.7148465705529157) * t3_2 + real(-0.6308807679298589) * t3_3 + real(-0.027983769416859854) * t3_4 + real(0.18703481171909309) * t3_5
                t3_6 = t3[row6 + i1]
                t3_7 = t3[row7 + i1]
                t3_8 = t3[row8 + i1]
                t7 = real(-0.010597401785069032) * t2_ + real(0.0328830116668852) * t2_2 + real(0.030841381835560764) * t2_3 + real(-0.18703481171909309) * t2_4 + real(-0.027983769416859854) * t2_5
                t8 = real(-0.010597401785069032) * t3_ + real(0.0328830116668852) * t3_2 + real(0.030841381835560764) * t3_3 + real(-0.18703481171909309) * t3_4 + real(-0.027983769416859854) * t3_5
                dt_ = dt[drow + i1]
                dt_2 = dt[drow2 + i1]
                dt_3 = dt[drow3 + i1]
                dt_4 = dt[drow4 + i1]
                dt_5 = dt[drow5 + i1]
                dt5 = real(-0.2303778133088965) * dt_ + real(0.7148465705529157) * dt_2 + real(-0.6308807679298589) * dt_3 + real(-0.027983769416859854) * dt_4 + real(0.18703481171909309) * dt_5
                dt_6 = dt[drow6 + i1]
                dt_7 = dt[drow7 + i1]
                dt_8 = dt[drow8 + i1]
                dt2_ = dt2[drow + i1]
                dt2_2 = dt2[drow2 + i1]
                dt2_3 = dt2[drow3 + i1]
                dt2_4 = dt2[drow4 + i1]
                dt2_5 = dt2[drow5 + i1]
                dt6 = real(-0.2303778133088965) * dt2_ + real(0.7148465705529157) * dt2_2 + real(-0.6308807679298589) * dt2_3 + real(-0.027983769416859854) * dt2_4 + real(0.18703481171909309) * dt2_5
                dt2_6 = dt2[drow6 + i1]
                dt2_7 = dt2[drow7 + i1]
                dt2_8 = dt2[drow8 + i1]
                dt7 = real(-0.010597401785069032) * dt_ + real(0.0328830116668852) * dt_2 + real(0.030841381835560764) * dt_3 + real(-0.18703481171909309) * dt_4 + real(-0.027983769416859854) * dt_5
                dt8 = real(-0.010597401785069032) * dt2_ + real(0.0328830116668852) * dt2_2 + real(0.030841381835560764) * dt2_3 + real(-0.18703481171909309) * dt2_4 + real(-0.027983769416859854) * dt2_5
                value = t + real(0.030841381835560764) * t2_6 + real(-0.0328830116668852) * t2_7 + real(-0.010597401785069032) * t2_8
                value2 = t6 + real(0.030841381835560764) * t3_6 + real(-0.0328830116668852) * t3_7 + real(-0.010597401785069032) * t3_8
                value3 = t7 + real(0.6308807679298589) * t2_6 + real(0.7148465705529157) * t2_7 + real(0.2303778133088965) * t2_8
                value4 = t8 + real(0.6308807679298589) * t3_6 + real(0.7148465705529157) * t3_7 + real(0.2303778133088965) * t3_8
                dvalue = dt5 + real(0.030841381835560764) * dt_6 + real(-0.0328830116668852) * dt_7 + real(-0.010597401785069032) * dt_8
                dvalue2 = dt6 + real(0.030841381835560764) * dt2_6 + real(-0.0328830116668852) * dt2_7 + real(-0.010597401785069032) * dt2_8
                dvalue3 = dt7 + real(0.6308807679298589) * dt_6 + real(0.7148465705529157) * dt_7 + real(0.2303778133088965) * dt_8
                dvalue4 = dt8 + real(0.6308807679298589) * dt2_6 + real(0.7148465705529157) * dt2_7 + real(0.2303778133088965) * dt2_8
                t4[row9 + i1] = value
                t5[row9 + i1] = value2
                joined3[row9 + i1] = value3
                joined4[row9 + i1] = value4
                dt3[drow9 + i1] = dvalue
                dt4[drow9 + i1] = dvalue2
                djoined3[drow10 + i1] = dvalue3
                djoined4[drow10 + i1] = dvalue4


@kernel
def step_tangent__joined4(first, last, D, n, n2, n3, W, n4, n5, t4, t5, dt3, dt4, joined5, joined6, djoined5, djoined6):
    for i0 in range(first, last):
        row = i0 * W
        row2 = i0 * n5
        for d in range(D):
            drow = d * W * n + row
            drow2 = d * n5 * n + row2
            for i1 in simd(0, n2):
                value = t4[row + i1 + n3]
                value2 = t5[row + i1 + n3]
                dvalue = dt3[drow + i1 + n3]
                dvalue2 = dt4[drow + i1 + n3]
                joined5[row2 + i1 + n4] = value
                joined6[row2 + i1 + n4] = value2
                djoined5[drow2 + i1 + n4] = dvalue
                djoined6[drow2 + i1 + n4] = dvalue2


@kernel
def step_tangent__t3(first, last, D, n, n2, W, n3, t4, lam, gamma_lam, t5, dt3, dgamma_lam, dt4, t6, joined5, joined6, dt5, djoined5, djoined6, t7, dt6):
    test = lam[0] > real(0.0)
    gamma_lam_ = gamma_lam[0]
    for i0 in range(first, last):
        row = i0 * W
        row2 = i0 * n2
        row3 = i0 * n3
        for d in range(D):
            drow = d * W * n + row
            dgamma_lam_ = dgamma_lam[d]
            drow2 = d * n2 * n + row2
            drow3 = d * n3 * n + row3
            for i1 in simd(0, n2):
                wrapped = wrap(i1, 2, n2)
                t4_ = t4[row + 2 * wrapped]
                wrapped2 = wrap(i1, 1, n2)
                t4_2 = t4[row + 2 * wrapped2 + 1]
                t4_3 = t4[row + 2 * wrapped2]
                t4_4 = t4[row + 2 * i1 + 1]
                t4_5 = t4[row + 2 * i1]
                t = real(-0.2303778133088965) * t4_ + real(0.7148465705529157) * t4_2 + real(-0.6308807679298589) * t4_3 + real(-0.027983769416859854) * t4_4 + real(0.18703481171909309) * t4_5
                wrapped3 = wrap(i1, -1, n2)
                t4_6 = t4[row + 2 * wrapped3 + 1]
                t4_7 = t4[row + 2 * wrapped3]
                wrapped4 = wrap(i1, -2, n2)
                t4_8 = t4[row + 2 * wrapped4 + 1]
                t2 = t + real(0.030841381835560764) * t4_6 + real(-0.0328830116668852) * t4_7 + real(-0.010597401785069032) * t4_8
                t5_ = t5[row + 2 * wrapped]
                t5_2 = t5[row + 2 * wrapped2 + 1]
                t5_3 = t5[row + 2 * wrapped2]
                t5_4 = t5[row + 2 * i1 + 1]
                t5_5 = t5[row + 2 * i1]
                t3 = real(-0.2303778133088965) * t5_ + real(0.7148465705529157) * t5_2 + real(-0.6308807679298589) * t5_3 + real(-0.027983769416859854) * t5_4 + real(0.18703481171909309) * t5_5
                t5_6 = t5[row + 2 * wrapped3 + 1]
                t5_7 = t5[row + 2 * wrapped3]
                t5_8 = t5[row + 2 * wrapped4 + 1]
                t8 = t3 + real(0.030841381835560764) * t5_6 + real(-0.0328830116668852) * t5_7 + real(-0.010597401785069032) * t5_8
                t9 = sqrt(t2 * t2 + t8 * t8)
                test2 = gamma_lam_ < t9
                test3 = t9 > real(0.0)
                t10 = real(1) / t9
                t11 = where(test3, t10, real(0.0))
                t12 = t11 * t2
                t13 = real(-0.010597401785069032) * t4_ + real(0.0328830116668852) * t4_2 + real(0.030841381835560764) * t4_3 + real(-0.18703481171909309) * t4_4 + real(-0.027983769416859854) * t4_5
                t14 = real(-0.010597401785069032) * t5_ + real(0.0328830116668852) * t5_2 + real(0.030841381835560764) * t5_3 + real(-0.18703481171909309) * t5_4 + real(-0.027983769416859854) * t5_5
                dt3_ = dt3[drow + 2 * wrapped]
                dt3_2 = dt3[drow + 2 * wrapped2 + 1]
                dt3_3 = dt3[drow + 2 * wrapped2]
                dt3_4 = dt3[drow + 2 * i1 + 1]
                dt3_5 = dt3[drow + 2 * i1]
                dt = real(-0.2303778133088965) * dt3_ + real(0.7148465705529157) * dt3_2 + real(-0.6308807679298589) * dt3_3 + real(-0.027983769416859854) * dt3_4 + real(0.18703481171909309) * dt3_5
                dt3_6 = dt3[drow + 2 * wrapped3 + 1]
                dt3_7 = dt3[drow + 2 * wrapped3]
                dt3_8 = dt3[drow + 2 * wrapped4 + 1]
                dt2 = dt + real(0.030841381835560764) * dt3_6 + real(-0.0328830116668852) * dt3_7 + real(-0.010597401785069032) * dt3_8
                dt4_ = dt4[drow + 2 * wrapped]
                dt4_2 = dt4[drow + 2 * wrapped2 + 1]
                dt4_3 = dt4[drow + 2 * wrapped2]
                dt4_4 = dt4[drow + 2 * i1 + 1]
                dt4_5 = dt4[drow + 2 * i1]
                dt7 = real(-0.2303778133088965) * dt4_ + real(0.7148465705529157) * dt4_2 + real(-0.6308807679298589) * dt4_3 + real(-0.027983769416859854) * dt4_4 + real(0.18703481171909309) * dt4_5
                dt4_6 = dt4[drow + 2 * wrapped3 + 1]
                dt4_7 = dt4[drow + 2 * wrapped3]
                dt4_8 = dt4[drow + 2 * wrapped4 + 1]
                dt8 = dt7 + real(0.030841381835560764) * dt4_6 + real(-0.0328830116668852) * dt4_7 + real(-0.010597401785069032) * dt4_8
                dt9 = where(test3, real(0.5) * t10, real(0.0)) * (real(2.0) * (t2 * dt2) + real(2.0) * (t8 * dt8))
                dt10 = where(test3, -(t10 * t10 * dt9), real(0.0))
                dt11 = where(test, where(test2, dt2 - (dgamma_lam_ * t12 + gamma_lam_ * (t2 * dt10 + t11 * dt2)), real(0.0)), dt2)
                dt12 = real(-0.010597401785069032) * dt3_ + real(0.0328830116668852) * dt3_2 + real(0.030841381835560764) * dt3_3 + real(-0.18703481171909309) * dt3_4 + real(-0.027983769416859854) * dt3_5
                dt13 = real(-0.010597401785069032) * dt4_ + real(0.0328830116668852) * dt4_2 + real(0.030841381835560764) * dt4_3 + real(-0.18703481171909309) * dt4_4 + real(-0.027983769416859854) * dt4_5
                t15 = t11 * t8
                dt14 = where(test, where(test2, dt8 - (dgamma_lam_ * t15 + gamma_lam_ * (t8 * dt10 + t11 * dt8)), real(0.0)), dt8)
                value = t2 - where(test, where(test2, t2 - gamma_lam_ * t12, real(0.0)), t2)
                value2 = t13 + real(0.6308807679298589) * t4_6 + real(0.7148465705529157) * t4_7 + real(0.2303778133088965) * t4_8
                value3 = t14 + real(0.6308807679298589) * t5_6 + real(0.7148465705529157) * t5_7 + real(0.2303778133088965) * t5_8
                dvalue = dt2 - dt11
                dvalue2 = dt12 + real(0.6308807679298589) * dt3_6 + real(0.7148465705529157) * dt3_7 + real(0.2303778133088965) * dt3_8
                dvalue3 = dt13 + real(0.6308807679298589) * dt4_6 + real(0.7148465705529157) * dt4_7 + real(0.2303778133088965) * dt4_8
                value4 = t8 - where(test, where(test2, t8 - gamma_lam_ * t15, real(0.0)), t8)
                dvalue4 = dt8 - dt14
                t6[row2 + i1] = value
                joined5[row3 + i1] = value2
                joined6[row3 + i1] = value3
                dt5[drow2 + i1] = dvalue
                djoined5[drow3 + i1] = dvalue2
                djoined6[drow3 + i1] = dvalue3
                t7[row2 + i1] = value4
                dt6[drow2 + i1] = dvalue4


@kernel.reaching(rows=0)
def step_tangent__t4(first, last, D, n, n2, joined5, lam, gamma_lam, joined6, djoined5, dgamma_lam, djoined6, t12, dt11, t13, dt12):
    test = lam[0] > real(0.0)
    gamma_lam_ = gamma_lam[0]
    for i0 in range(first, last):
        row = i0 * n2
        for d in range(D):
            drow = d * n2 * n + row
            dgamma_lam_ = dgamma_lam[d]
            for i1 in simd(0, n2):
                joined5_ = joined5[row + i1]
                joined6_ = joined6[row + i1]
                t = sqrt(joined5_ * joined5_ + joined6_ * joined6_)
                test2 = gamma_lam_ < t
                test3 = t > real(0.0)
                t2 = real(1) / t
                t3 = where(test3, t2, real(0.0))
                t4 = t3 * joined5_
                djoined5_ = djoined5[drow + i1]
                djoined6_ = djoined6[drow + i1]
                dt = where(test3, real(0.5) * t2, real(0.0)) * (real(2.0) * (joined5_ * djoined5_) + real(2.0) * (joined6_ * djoined6_))
                dt2 = where(test3, -(t2 * t2 * dt), real(0.0))
                dt3 = where(test, where(test2, djoined5_ - (dgamma_lam_ * t4 + gamma_lam_ * (joined5_ * dt2 + t3 * djoined5_)), real(0.0)), djoined5_)
                t5 = t3 * joined6_
                dt4 = where(test, where(test2, djoined6_ - (dgamma_lam_ * t5 + gamma_lam_ * (joined6_ * dt2 + t3 * djoined6_)), real(0.0)), djoined6_)
                value = joined5_ - where(test, where(test2, joined5_ - gamma_lam_ * t4, real(0.0)), joined5_)
                dvalue = djoined5_ - dt3
                value2 = joined6_ - where(test, where(test2, joined6_ - gamma_lam_ * t5, real(0.0)), joined6_)
                dvalue2 = djoined6_ - dt4
                t12[row + i1] = value
                dt11[drow + i1] = dvalue
                t13[row + i1] = value2
                dt12[drow + i1] = dvalue2


@kernel
def step_tangent__joined5(first, last, D, n, n2, n3, n4, n5, W, t12, dt11, t13, dt12, joined15, djoined15, joined16, djoined16):
    for i0 in range(first, last):
        row = i0 * n4
        row2 = i0 * W
        for d in range(D):
            drow = d * n4 * n + row
            drow2 = d * W * n + row2
            for i1 in simd(0, n2):
                value = t12[row + i1 + n3]
                dvalue = dt11[drow + i1 + n3]
                value2 = t13[row + i1 + n3]
                dvalue2 = dt12[drow + i1 + n3]
                joined15[row2 + i1 + n5] = value
                djoined15[drow2 + i1 + n5] = dvalue
                joined16[row2 + i1 + n5] = value2
                djoined16[drow2 + i1 + n5] = dvalue2


@kernel
def step_tangent__joined6(first, last, D, n, n2, n3, W, t6, t12, dt5, dt11, t7, t13, dt6, dt12, joined15, djoined15, joined16, djoined16):
    for i0 in range(first, last):
        row = i0 * n2
        row2 = i0 * n3
        row3 = i0 * W
        for d in range(D):
            drow = d * n2 * n + row
            drow2 = d * n3 * n + row2
            drow3 = d * W * n + row3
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
                t2 = t + real(0.030841381835560764) * t6_2 + real(0.6308807679298589) * t12_2 + real(0.7148465705529157) * t6_3 + real(0.0328830116668852) * t12_3
                t3 = real(0.18703481171909309) * t6_ + real(-0.027983769416859854) * t12_ + real(-0.0328830116668852) * t6_2 + real(0.7148465705529157) * t12_2 + real(-0.6308807679298589) * t6_3
                wrapped4 = wrap(i1, -2, n2)
                t4 = t3 + real(0.030841381835560764) * t12_3 + real(-0.2303778133088965) * t6[row + wrapped4] + real(-0.010597401785069032) * t12[row2 + wrapped4]
                dt5_ = dt5[drow + i1]
                dt11_ = dt11[drow2 + i1]
                dt = real(-0.027983769416859854) * dt5_ + real(-0.18703481171909309) * dt11_ + real(-0.010597401785069032) * dt5[drow + wrapped] + real(0.2303778133088965) * dt11[drow2 + wrapped]
                dt5_2 = dt5[drow + wrapped2]
                dt11_2 = dt11[drow2 + wrapped2]
                dt5_3 = dt5[drow + wrapped3]
                dt11_3 = dt11[drow2 + wrapped3]
                dt2 = dt + real(0.030841381835560764) * dt5_2 + real(0.6308807679298589) * dt11_2 + real(0.7148465705529157) * dt5_3 + real(0.0328830116668852) * dt11_3
                dt3 = real(0.18703481171909309) * dt5_ + real(-0.027983769416859854) * dt11_ + real(-0.0328830116668852) * dt5_2 + real(0.7148465705529157) * dt11_2 + real(-0.6308807679298589) * dt5_3
                dt4 = dt3 + real(0.030841381835560764) * dt11_3 + real(-0.2303778133088965) * dt5[drow + wrapped4] + real(-0.010597401785069032) * dt11[drow2 + wrapped4]
                t7_ = t7[row + i1]
                t13_ = t13[row2 + i1]
                t5 = real(-0.027983769416859854) * t7_ + real(-0.18703481171909309) * t13_ + real(-0.010597401785069032) * t7[row + wrapped] + real(0.2303778133088965) * t13[row2 + wrapped]
                t7_2 = t7[row + wrapped2]
                t13_2 = t13[row2 + wrapped2]
                t7_3 = t7[row + wrapped3]
                t13_3 = t13[row2 + wrapped3]
                t8 = t5 + real(0.030841381835560764) * t7_2 + real(0.6308807679298589) * t13_2 + real(0.7148465705529157) * t7_3 + real(0.0328830116668852) * t13_3
                t9 = real(0.18703481171909309) * t7_ + real(-0.027983769416859854) * t13_ + real(-0.0328830116668852) * t7_2 + real(0.7148465705529157) * t13_2 + real(-0.6308807679298589) * t7_3
                t10 = t9 + real(0.030841381835560764) * t13_3 + real(-0.2303778133088965) * t7[row + wrapped4] + real(-0.010597401785069032) * t13[row2 + wrapped4]
                dt6_ = dt6[drow + i1]
                dt12_ = dt12[drow2 + i1]
                dt7 = real(-0.027983769416859854) * dt6_ + real(-0.18703481171909309) * dt12_ + real(-0.010597401785069032) * dt6[drow + wrapped] + real(0.2303778133088965) * dt12[drow2 + wrapped]
                dt6_2 = dt6[drow + wrapped2]
                dt12_2 = dt12[drow2 + wrapped2]
                dt6_3 = dt6[drow + wrapped3]
                dt12_3 = dt12[drow2 + wrapped3]
                dt8 = dt7 + real(0.030841381835560764) * dt6_2 + real(0.6308807679298589) * dt12_2 + real(0.7148465705529157) * dt6_3 + real(0.0328830116668852) * dt12_3
                dt9 = real(0.18703481171909309) * dt6_ + real(-0.027983769416859854) * dt12_ + real(-0.0328830116668852) * dt6_2 + real(0.7148465705529157) * dt12_2 + real(-0.6308807679298589) * dt6_3
                dt10 = dt9 + real(0.030841381835560764) * dt12_3 + real(-0.2303778133088965) * dt6[drow + wrapped4] + real(-0.010597401785069032) * dt12[drow2 + wrapped4]
                joined15[row3 + 2 * i1 + 1] = t2
                joined15[row3 + 2 * i1] = t4
                djoined15[drow3 + 2 * i1 + 1] = dt2
                djoined15[drow3 + 2 * i1] = dt4
                joined16[row3 + 2 * i1 + 1] = t8
                joined16[row3 + 2 * i1] = t10
                djoined16[drow3 + 2 * i1 + 1] = dt8
                djoined16[drow3 + 2 * i1] = dt10


@kernel.reaching(rows=0)
def step_tangent__t5(first, last, D, n, n2, n3, joined17, lam, gamma_lam, joined18, djoined17, dgamma_lam, djoined18, t24, dt23, t25, dt24):
    test = lam[0] > real(0.0)
    gamma_lam_ = gamma_lam[0]
    for i0 in range(first, last):
        row = i0 * n3
        row2 = i0 * n2
        for d in range(D):
            drow = d * n3 * n + row
            dgamma_lam_ = dgamma_lam[d]
            drow2 = d * n2 * n + row2
            for i1 in simd(0, n2):
                wrapped = wrap(i1, 2, n2)
                wrapped2 = wrap(i1, 1, n2)
                t = real(-0.2303778133088965) * joined17[row + 2 * wrapped] + real(0.7148465705529157) * joined17[row + 2 * wrapped2 + 1]
                t2 = t + real(-0.6308807679298589) * joined17[row + 2 * wrapped2] + real(-0.027983769416859854) * joined17[row + 2 * i1 + 1]
                wrapped3 = wrap(i1, -1, n2)
                t3 = t2 + real(0.18703481171909309) * joined17[row + 2 * i1] + real(0.030841381835560764) * joined17[row + 2 * wrapped3 + 1]
                wrapped4 = wrap(i1, -2, n2)
                t4 = t3 + real(-0.0328830116668852) * joined17[row + 2 * wrapped3] + real(-0.010597401785069032) * joined17[row + 2 * wrapped4 + 1]
                t5 = real(-0.2303778133088965) * joined18[row + 2 * wrapped] + real(0.7148465705529157) * joined18[row + 2 * wrapped2 + 1]
                t6 = t5 + real(-0.6308807679298589) * joined18[row + 2 * wrapped2] + real(-0.027983769416859854) * joined18[row + 2 * i1 + 1]
                t7 = t6 + real(0.18703481171909309) * joined18[row + 2 * i1] + real(0.030841381835560764) * joined18[row + 2 * wrapped3 + 1]
                t8 = t7 + real(-0.0328830116668852) * joined18[row + 2 * wrapped3] + real(-0.010597401785069032) * joined18[row + 2 * wrapped4 + 1]
                t9 = sqrt(t4 * t4 + t8 * t8)
                test2 = gamma_lam_ < t9
                test3 = t9 > real(0.0)
                t10 = real(1) / t9
                t11 = where(test3, t10, real(0.0))
                t12 = t11 * t4
                dt = real(-0.2303778133088965) * djoined17[drow + 2 * wrapped] + real(0.7148465705529157) * djoined17[drow + 2 * wrapped2 + 1]
                dt2 = dt + real(-0.6308807679298589) * djoined17[drow + 2 * wrapped2] + real(-0.027983769416859854) * djoined17[drow + 2 * i1 + 1]
                dt3 = dt2 + real(0.18703481171909309) * djoined17[drow + 2 * i1] + real(0.030841381835560764) * djoined17[drow + 2 * wrapped3 + 1]
                dt4 = dt3 + real(-0.0328830116668852) * djoined17[drow + 2 * wrapped3] + real(-0.010597401785069032) * djoined17[drow + 2 * wrapped4 + 1]
                dt5 = real(-0.2303778133088965) * djoined18[drow + 2 * wrapped] + real(0.7148465705529157) * djoined18[drow + 2 * wrapped2 + 1]
                dt6 = dt5 + real(-0.6308807679298589) * djoined18[drow + 2 * wrapped2] + real(-0.027983769416859854) * djoined18[drow + 2 * i1 + 1]
                dt7 = dt6 + real(0.18703481171909309) * djoined18[drow + 2 * i1] + real(0.030841381835560764) * djoined18[drow + 2 * wrapped3 + 1]
                dt8 = dt7 + real(-0.0328830116668852) * djoined18[drow + 2 * wrapped3] + real(-0.010597401785069032) * djoined18[drow + 2 * wrapped4 + 1]
                dt9 = where(test3, real(0.5) * t10, real(0.0)) * (real(2.0) * (t4 * dt4) + real(2.0) * (t8 * dt8))
                dt10 = where(test3, -(t10 * t10 * dt9), real(0.0))
                dt11 = where(test, where(test2, dt4 - (dgamma_lam_ * t12 + gamma_lam_ * (t4 * dt10 + t11 * dt4)), real(0.0)), dt4)
                t13 = t11 * t8
                dt12 = where(test, where(test2, dt8 - (dgamma_lam_ * t13 + gamma_lam_ * (t8 * dt10 + t11 * dt8)), real(0.0)), dt8)
                value = t4 - where(test, where(test2, t4 - gamma_lam_ * t12, real(0.0)), t4)
                dvalue = dt4 - dt11
                value2 = t8 - where(test, where(test2, t8 - gamma_lam_ * t13, real(0.0)), t8)
                dvalue2 = dt8 - dt12
                t24[row2 + i1] = value
                dt23[drow2 + i1] = dvalue
                t25[row2 + i1] = value2
                dt24[drow2 + i1] = dvalue2


@kernel
def step_tangent__joined7(first, last, D, n, n2, n3, t24, dt23, t25, dt24, joined23, djoined23, joined24, djoined24):
    for i0 in range(first, last):
        row = i0 * n2
        row2 = i0 * n3
        for d in range(D):
            drow = d * n2 * n + row
            drow2 = d * n3 * n + row2
            for i1 in simd(0, n2):
                t24_ = t24[row + i1]
                wrapped = wrap(i1, 2, n2)
                wrapped2 = wrap(i1, 1, n2)
                t24_2 = t24[row + wrapped2]
                wrapped3 = wrap(i1, -1, n2)
                t24_3 = t24[row + wrapped3]
                t = real(-0.027983769416859854) * t24_ + real(-0.010597401785069032) * t24[row + wrapped] + real(0.030841381835560764) * t24_2 + real(0.7148465705529157) * t24_3
                wrapped4 = wrap(i1, -2, n2)
                t2 = real(0.18703481171909309) * t24_ + real(-0.0328830116668852) * t24_2 + real(-0.6308807679298589) * t24_3 + real(-0.2303778133088965) * t24[row + wrapped4]
                dt23_ = dt23[drow + i1]
                dt23_2 = dt23[drow + wrapped2]
                dt23_3 = dt23[drow + wrapped3]
                dt = real(-0.027983769416859854) * dt23_ + real(-0.010597401785069032) * dt23[drow + wrapped] + real(0.030841381835560764) * dt23_2 + real(0.7148465705529157) * dt23_3
                dt2 = real(0.18703481171909309) * dt23_ + real(-0.0328830116668852) * dt23_2 + real(-0.6308807679298589) * dt23_3 + real(-0.2303778133088965) * dt23[drow + wrapped4]
                t25_ = t25[row + i1]
                t25_2 = t25[row + wrapped2]
                t25_3 = t25[row + wrapped3]
                t3 = real(-0.027983769416859854) * t25_ + real(-0.010597401785069032) * t25[row + wrapped] + real(0.030841381835560764) * t25_2 + real(0.7148465705529157) * t25_3
                t4 = real(0.18703481171909309) * t25_ + real(-0.0328830116668852) * t25_2 + real(-0.6308807679298589) * t25_3 + real(-0.2303778133088965) * t25[row + wrapped4]
                dt24_ = dt24[drow + i1]
                dt24_2 = dt24[drow + wrapped2]
                dt24_3 = dt24[drow + wrapped3]
                dt3 = real(-0.027983769416859854) * dt24_ + real(-0.010597401785069032) * dt24[drow + wrapped] + real(0.030841381835560764) * dt24_2 + real(0.7148465705529157) * dt24_3
                dt4 = real(0.18703481171909309) * dt24_ + real(-0.0328830116668852) * dt24_2 + real(-0.6308807679298589) * dt24_3 + real(-0.2303778133088965) * dt24[drow + wrapped4]
                joined23[row2 + 2 * i1 + 1] = t
                joined23[row2 + 2 * i1] = t2
                djoined23[drow2 + 2 * i1 + 1] = dt
                djoined23[drow2 + 2 * i1] = dt2
                joined24[row2 + 2 * i1 + 1] = t3
                joined24[row2 + 2 * i1] = t4
                djoined24[drow2 + 2 * i1 + 1] = dt3
                djoined24[drow2 + 2 * i1] = dt4


@kernel
def step_tangent__joined8(first, last, D, n, n2, n3, n4, n5, n6, joined23, djoined23, joined24, djoined24, joined27, djoined27, joined28, djoined28):
    for i0 in range(first, last):
        row = i0 * n2 + n3 * n2
        row2 = i0 * n2 + n5 * n2
        for d in range(D):
            drow = d * n2 * n4 + row
            drow2 = d * n2 * n6 + row2
            for i1 in simd(0, n2):
                value = joined23[row + i1]
                dvalue = djoined23[drow + i1]
                value2 = joined24[row + i1]
                dvalue2 = djoined24[drow + i1]
                joined27[row2 + i1] = value
                djoined27[drow2 + i1] = dvalue
                joined28[row2 + i1] = value2
                djoined28[drow2 + i1] = dvalue2


@kernel
def step_tangent__joined9(first, last, D, n, n2, n3, n4, joined25, joined23, djoined25, djoined23, joined26, joined24, djoined26, djoined24, joined27, djoined27, joined28, djoined28):
    for i0 in range(first, last):
        row = i0 * n2
        wrapped = wrap(i0, 2, n)
        row2 = wrapped * n2
        wrapped2 = wrap(i0, 1, n)
        row3 = wrapped2 * n2
        wrapped3 = wrap(i0, -1, n)
        row4 = wrapped3 * n2
        wrapped4 = wrap(i0, -2, n)
        row5 = wrapped4 * n2
        row6 = 2 * i0 * n2 + n2
        row7 = 2 * i0 * n2
        for d in range(D):
            drow = d * n2 * n + row
            drow2 = d * n2 * n3 + row
            drow3 = d * n2 * n + row2
            drow4 = d * n2 * n3 + row2
            drow5 = d * n2 * n + row3
            drow6 = d * n2 * n3 + row3
            drow7 = d * n2 * n + row4
            drow8 = d * n2 * n3 + row4
            drow9 = d * n2 * n + row5
            drow10 = d * n2 * n3 + row5
            drow11 = d * n2 * n4 + row6
            drow12 = d * n2 * n4 + row7
            for i1 in simd(0, n2):
                joined25_ = joined25[row + i1]
                joined23_ = joined23[row + i1]
                t = real(-0.027983769416859854) * joined25_ + real(-0.18703481171909309) * joined23_ + real(-0.010597401785069032) * joined25[row2 + i1] + real(0.2303778133088965) * joined23[row2 + i1]
                joined25_2 = joined25[row3 + i1]
                joined23_2 = joined23[row3 + i1]
                joined25_3 = joined25[row4 + i1]
                joined23_3 = joined23[row4 + i1]
                t2 = t + real(0.030841381835560764) * joined25_2 + real(0.6308807679298589) * joined23_2 + real(0.7148465705529157) * joined25_3 + real(0.0328830116668852) * joined23_3
                t3 = real(0.18703481171909309) * joined25_ + real(-0.027983769416859854) * joined23_ + real(-0.0328830116668852) * joined25_2 + real(0.7148465705529157) * joined23_2 + real(-0.6308807679298589) * joined25_3
                t4 = t3 + real(0.030841381835560764) * joined23_3 + real(-0.2303778133088965) * joined25[row5 + i1] + real(-0.010597401785069032) * joined23[row5 + i1]
                djoined25_ = djoined25[drow + i1]
                djoined23_ = djoined23[drow2 + i1]
                dt = real(-0.027983769416859854) * djoined25_ + real(-0.18703481171909309) * djoined23_ + real(-0.010597401785069032) * djoined25[drow3 + i1] + real(0.2303778133088965) * djoined23[drow4 + i1]
                djoined25_2 = djoined25[drow5 + i1]
                djoined23_2 = djoined23[drow6 + i1]
                djoined25_3 = djoined25[drow7 + i1]
                djoined23_3 = djoined23[drow8 + i1]
                dt2 = dt + real(0.030841381835560764) * djoined25_2 + real(0.6308807679298589) * djoined23_2 + real(0.7148465705529157) * djoined25_3 + real(0.0328830116668852) * djoined23_3
                dt3 = real(0.18703481171909309) * djoined25_ + real(-0.027983769416859854) * djoined23_ + real(-0.0328830116668852) * djoined25_2 + real(0.7148465705529157) * djoined23_2 + real(-0.6308807679298589) * djoined25_3
                dt4 = dt3 + real(0.030841381835560764) * djoined23_3 + real(-0.2303778133088965) * djoined25[drow9 + i1] + real(-0.010597401785069032) * djoined23[drow10 + i1]
                joined26_ = joined26[row + i1]
                joined24_ = joined24[row + i1]
                t5 = real(-0.027983769416859854) * joined26_ + real(-0.18703481171909309) * joined24_ + real(-0.010597401785069032) * joined26[row2 + i1] + real(0.2303778133088965) * joined24[row2 + i1]
                joined26_2 = joined26[row3 + i1]
                joined24_2 = joined24[row3 + i1]
                joined26_3 = joined26[row4 + i1]
                joined24_3 = joined24[row4 + i1]
                t6 = t5 + real(0.030841381835560764) * joined26_2 + real(0.6308807679298589) * joined24_2 + real(0.7148465705529157) * joined26_3 + real(0.0328830116668852) * joined24_3
                t7 = real(0.18703481171909309) * joined26_ + real(-0.027983769416859854) * joined24_ + real(-0.0328830116668852) * joined26_2 + real(0.7148465705529157) * joined24_2 + real(-0.6308807679298589) * joined26_3
                t8 = t7 + real(0.030841381835560764) * joined24_3 + real(-0.2303778133088965) * joined26[row5 + i1] + real(-0.010597401785069032) * joined24[row5 + i1]
                djoined26_ = djoined26[drow + i1]
                djoined24_ = djoined24[drow2 + i1]
                dt5 = real(-0.027983769416859854) * djoined26_ + real(-0.18703481171909309) * djoined24_ + real(-0.010597401785069032) * djoined26[drow3 + i1] + real(0.2303778133088965) * djoined24[drow4 + i1]
                djoined26_2 = djoined26[drow5 + i1]
                djoined24_2 = djoined24[drow6 + i1]
                djoined26_3 = djoined26[drow7 + i1]
                djoined24_3 = djoined24[drow8 + i1]
                dt6 = dt5 + real(0.030841381835560764) * djoined26_2 + real(0.6308807679298589) * djoined24_2 + real(0.7148465705529157) * djoined26_3 + real(0.0328830116668852) * djoined24_3
                dt7 = real(0.18703481171909309) * djoined26_ + real(-0.027983769416859854) * djoined24_ + real(-0.0328830116668852) * djoined26_2 + real(0.7148465705529157) * djoined24_2 + real(-0.6308807679298589) * djoined26_3
                dt8 = dt7 + real(0.030841381835560764) * djoined24_3 + real(-0.2303778133088965) * djoined26[drow9 + i1] + real(-0.010597401785069032) * djoined24[drow10 + i1]
                joined27[row6 + i1] = t2
                joined27[row7 + i1] = t4
                djoined27[drow11 + i1] = dt2
                djoined27[drow12 + i1] = dt4
                joined28[row6 + i1] = t6
                joined28[row7 + i1] = t8
                djoined28[drow11 + i1] = dt6
                djoined28[drow12 + i1] = dt8


@kernel
def step_tangent__x_re(first, last, D, H, W, t2, joined35, dt, djoined35, t3, joined36, dt2, djoined36, t, x_re, dx_re, x_im, dx_im, z_re, z_im, dz_re, dz_im, turn_next):
    t_ = t[0]
    t_next = real(0.5) * (real(1.0) + sqrt(real(1.0) + real(4.0) * (t_ * t_)))
    t4 = (t_ + real(-1.0)) * (real(1) / t_next)
    for i0 in range(first, last):
        row = i0 * W
        for d in range(D):
            final = d == D - 1
            drow = d * W * H + row
            for i1 in simd(0, W):
                x_next_re = t2[row + i1] - joined35[row + i1]
                dx_next_re = dt[drow + i1] - djoined35[drow + i1]
                x_next_im = t3[row + i1] - joined36[row + i1]
                dx_next_im = dt2[drow + i1] - djoined36[drow + i1]
                t5 = x_next_re - x_re[row + i1]
                z_next_re = x_next_re + t4 * t5
                dz_next_re = dx_next_re + t4 * (dx_next_re - dx_re[drow + i1])
                t6 = x_next_im - x_im[row + i1]
                z_next_im = x_next_im + t4 * t6
                dz_next_im = dx_next_im + t4 * (dx_next_im - dx_im[drow + i1])
                value = (z_re[row + i1] - x_next_re) * t5 + (z_im[row + i1] - x_next_im) * t6
                x_re[row + i1] = where(final, x_next_re, x_re[row + i1])
                dx_re[drow + i1] = dx_next_re
                x_im[row + i1] = where(final, x_next_im, x_im[row + i1])
                dx_im[drow + i1] = dx_next_im
                z_re[row + i1] = where(final, z_next_re, z_re[row + i1])
                dz_re[drow + i1] = dz_next_re
                z_im[row + i1] = where(final, z_next_im, z_im[row + i1])
                dz_im[drow + i1] = dz_next_im
                turn_next[0] += where(final, value, real(0))


def step_tangent(run, D, C, H, W, z_re, gamma, S_im, from_weight, S_re, z_im, from_S_im_y_re, lam, gamma_lam, from_S_re_y_re, dz_re, dz_im, dfrom_S_im_weight, dgamma_lam, dfrom_S_re_weight, t, x_re, dx_re, x_im, dx_im):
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
    fft = run.empty(C, H, 2*W)
    run.call(calls.fft, fft, joined, axes=(-2, -1), centered=True)
    run.release(joined)
    dfft = run.empty(D, C, H, 2*W)
    run.call(calls.fft, dfft, djoined, axes=(-2, -1), centered=True)
    run.release(djoined)
    joined2 = run.empty(C, H, 2*W)
    djoined2 = run.empty(D, C, H, 2*W)
    run.launch(step_tangent__joined2, (C, H, W), 1, [D, C, H, W, 2*W], [from_weight, fft, dfft, joined2, djoined2])
    run.release(fft, dfft)
    ifft = run.empty(C, H, 2*W)
    run.call(calls.ifft, ifft, joined2, axes=(-2, -1), centered=True)
    run.release(joined2)
    difft = run.empty(D, C, H, 2*W)
    run.call(calls.ifft, difft, djoined2, axes=(-2, -1), centered=True)
    run.release(djoined2)
    total = run.empty(H, W)
    run.zero(total)
    total2 = run.empty(H, W)
    run.zero(total2)
    dtotal = run.empty(D, H, W)
    run.zero(dtotal)
    dtotal2 = run.empty(D, H, W)
    run.zero(dtotal2)
    run.launch(step_tangent__total, (C, H, W), 1, [D, C, H, W, 2*W], [S_im, ifft, S_re, difft, total, total2, dtotal, dtotal2])
    run.release(ifft, difft)
    t2 = run.empty(H, W)
    t3 = run.empty(H, W)
    dt = run.empty(D, H, W)
    dt2 = run.empty(D, H, W)
    run.launch(step_tangent__t, (H, W), 0, [D, H, W], [z_re, gamma, total, from_S_im_y_re, z_im, total2, from_S_re_y_re, dz_re, dtotal, dfrom_S_im_weight, dz_im, dtotal2, dfrom_S_re_weight, t2, t3, dt, dt2])
    run.release(total, total2, dtotal, dtotal2)
    joined3 = run.empty(H2, W)
    joined4 = run.empty(H2, W)
    djoined3 = run.empty(D, H2, W)
    djoined4 = run.empty(D, H2, W)
    run.launch(step_tangent__joined3, (H - 2*H3, W), 0, [D, H - 2*H3, W, 2*H3, H, H3, H2], [t2, t3, dt, dt2, joined3, joined4, djoined3, djoined4])
    t4 = run.empty(H3, W)
    t5 = run.empty(H3, W)
    dt3 = run.empty(D, H3, W)
    dt4 = run.empty(D, H3, W)
    run.launch(step_tangent__t2, (H3, W), 0, [D, H3, W, H, H2], [t2, t3, dt, dt2, t4, t5, joined3, joined4, dt3, dt4, djoined3, djoined4])
    joined5 = run.empty(H3, W2)
    joined6 = run.empty(H3, W2)
    djoined5 = run.empty(D, H3, W2)
    djoined6 = run.empty(D, H3, W2)
    run.launch(step_tangent__joined4, (H3, W - 2*W3), 0, [D, H3, W - 2*W3, 2*W3, W, W3, W2], [t4, t5, dt3, dt4, joined5, joined6, djoined5, djoined6])
    joined7 = run.empty(H2, W2)
    joined8 = run.empty(H2, W2)
    djoined7 = run.empty(D, H2, W2)
    djoined8 = run.empty(D, H2, W2)
    run.launch(step_tangent__joined4, (H2, W - 2*W3), 0, [D, H2, W - 2*W3, 2*W3, W, W3, W2], [joined3, joined4, djoined3, djoined4, joined7, joined8, djoined7, djoined8])
    t6 = run.empty(H3, W3)
    dt5 = run.empty(D, H3, W3)
    t7 = run.empty(H3, W3)
    dt6 = run.empty(D, H3, W3)
    run.launch(step_tangent__t3, (H3, W3), 0, [D, H3, W3, W, W2], [t4, lam, gamma_lam, t5, dt3, dgamma_lam, dt4, t6, joined5, joined6, dt5, djoined5, djoined6, t7, dt6])
    run.release(t4, t5, dt3, dt4)
    t8 = run.empty(H2, W3)
    dt7 = run.empty(D, H2, W3)
    t9 = run.empty(H2, W3)
    dt8 = run.empty(D, H2, W3)
    run.launch(step_tangent__t3, (H2, W3), 0, [D, H2, W3, W, W2], [joined3, lam, gamma_lam, joined4, djoined3, dgamma_lam, djoined4, t8, joined7, joined8, dt7, djoined7, djoined8, t9, dt8])
    run.release(joined3, joined4, djoined3, djoined4)
    joined9 = run.empty(H4, W2)
    joined10 = run.empty(H4, W2)
    djoined9 = run.empty(D, H4, W2)
    djoined10 = run.empty(D, H4, W2)
    run.launch(step_tangent__joined3, (H2 - 2*H5, W2), 0, [D, H2 - 2*H5, W2, 2*H5, H2, H5, H4], [joined7, joined8, djoined7, djoined8, joined9, joined10, djoined9, djoined10])
    t10 = run.empty(H5, W2)
    t11 = run.empty(H5, W2)
    dt9 = run.empty(D, H5, W2)
    dt10 = run.empty(D, H5, W2)
    run.launch(step_tangent__t2, (H5, W2), 0, [D, H5, W2, H2, H4], [joined7, joined8, djoined7, djoined8, t10, t11, joined9, joined10, dt9, dt10, djoined9, djoined10])
    run.release(joined7, joined8, djoined7, djoined8)
    t12 = run.empty(H3, W2)
    dt11 = run.empty(D, H3, W2)
    t13 = run.empty(H3, W2)
    dt12 = run.empty(D, H3, W2)
    run.launch(step_tangent__t4, (H3, W2), 0, [D, H3, W2], [joined5, lam, gamma_lam, joined6, djoined5, dgamma_lam, djoined6, t12, dt11, t13, dt12])
    run.release(joined5, joined6, djoined5, djoined6)
    joined11 = run.empty(H5, W4)
    joined12 = run.empty(H5, W4)
    djoined11 = run.empty(D, H5, W4)
    djoined12 = run.empty(D, H5, W4)
    run.launch(step_tangent__joined4, (H5, W2 - 2*W5), 0, [D, H5, W2 - 2*W5, 2*W5, W2, W5, W4], [t10, t11, dt9, dt10, joined11, joined12, djoined11, djoined12])
    joined13 = run.empty(H4, W4)
    joined14 = run.empty(H4, W4)
    djoined13 = run.empty(D, H4, W4)
    djoined14 = run.empty(D, H4, W4)
    run.launch(step_tangent__joined4, (H4, W2 - 2*W5), 0, [D, H4, W2 - 2*W5, 2*W5, W2, W5, W4], [joined9, joined10, djoined9, djoined10, joined13, joined14, djoined13, djoined14])
    joined15 = run.empty(H3, W)
    djoined15 = run.empty(D, H3, W)
    joined16 = run.empty(H3, W)
    djoined16 = run.empty(D, H3, W)
    run.launch(step_tangent__joined5, (H3, W - 2*W3), 0, [D, H3, W - 2*W3, W3, W2, 2*W3, W], [t12, dt11, t13, dt12, joined15, djoined15, joined16, djoined16])
    run.launch(step_tangent__joined6, (H3, W3), 0, [D, H3, W3, W2, W], [t6, t12, dt5, dt11, t7, t13, dt6, dt12, joined15, djoined15, joined16, djoined16])
    run.release(t6, t12, dt5, dt11, t7, t13, dt6, dt12)
    t14 = run.empty(H5, W5)
    dt13 = run.empty(D, H5, W5)
    t15 = run.empty(H5, W5)
    dt14 = run.empty(D, H5, W5)
    run.launch(step_tangent__t3, (H5, W5), 0, [D, H5, W5, W2, W4], [t10, lam, gamma_lam, t11, dt9, dgamma_lam, dt10, t14, joined11, joined12, dt13, djoined11, djoined12, t15, dt14])
    run.release(t10, t11, dt9, dt10)
    t16 = run.empty(H4, W5)
    dt15 = run.empty(D, H4, W5)
    t17 = run.empty(H4, W5)
    dt16 = run.empty(D, H4, W5)
    run.launch(step_tangent__t3, (H4, W5), 0, [D, H4, W5, W2, W4], [joined9, lam, gamma_lam, joined10, djoined9, dgamma_lam, djoined10, t16, joined13, joined14, dt15, djoined13, djoined14, t17, dt16])
    run.release(joined9, joined10, djoined9, djoined10)
    joined17 = run.empty(H6, W4)
    joined18 = run.empty(H6, W4)
    djoined17 = run.empty(D, H6, W4)
    djoined18 = run.empty(D, H6, W4)
    run.launch(step_tangent__joined3, (H4 - 2*H7, W4), 0, [D, H4 - 2*H7, W4, 2*H7, H4, H7, H6], [joined13, joined14, djoined13, djoined14, joined17, joined18, djoined17, djoined18])
    t18 = run.empty(H7, W4)
    t19 = run.empty(H7, W4)
    dt17 = run.empty(D, H7, W4)
    dt18 = run.empty(D, H7, W4)
    run.launch(step_tangent__t2, (H7, W4), 0, [D, H7, W4, H4, H6], [joined13, joined14, djoined13, djoined14, t18, t19, joined17, joined18, dt17, dt18, djoined17, djoined18])
    run.release(joined13, joined14, djoined13, djoined14)
    t20 = run.empty(H5, W4)
    dt19 = run.empty(D, H5, W4)
    t21 = run.empty(H5, W4)
    dt20 = run.empty(D, H5, W4)
    run.launch(step_tangent__t4, (H5, W4), 0, [D, H5, W4], [joined11, lam, gamma_lam, joined12, djoined11, dgamma_lam, djoined12, t20, dt19, t21, dt20])
    run.release(joined11, joined12, djoined11, djoined12)
    joined19 = run.empty(H7, W6)
    joined20 = run.empty(H7, W6)
    djoined19 = run.empty(D, H7, W6)
    djoined20 = run.empty(D, H7, W6)
    run.launch(step_tangent__joined4, (H7, W4 - 2*W7), 0, [D, H7, W4 - 2*W7, 2*W7, W4, W7, W6], [t18, t19, dt17, dt18, joined19, joined20, djoined19, djoined20])
    joined21 = run.empty(H5, W2)
    djoined21 = run.empty(D, H5, W2)
    joined22 = run.empty(H5, W2)
    djoined22 = run.empty(D, H5, W2)
    run.launch(step_tangent__joined5, (H5, W2 - 2*W5), 0, [D, H5, W2 - 2*W5, W5, W4, 2*W5, W2], [t20, dt19, t21, dt20, joined21, djoined21, joined22, djoined22])
    run.launch(step_tangent__joined6, (H5, W5), 0, [D, H5, W5, W4, W2], [t14, t20, dt13, dt19, t15, t21, dt14, dt20, joined21, djoined21, joined22, djoined22])
    run.release(t14, t20, dt13, dt19, t15, t21, dt14, dt20)
    t22 = run.empty(H7, W7)
    dt21 = run.empty(D, H7, W7)
    t23 = run.empty(H7, W7)
    dt22 = run.empty(D, H7, W7)
    run.launch(step_tangent__t3, (H7, W7), 0, [D, H7, W7, W4, W6], [t18, lam, gamma_lam, t19, dt17, dgamma_lam, dt18, t22, joined19, joined20, dt21, djoined19, djoined20, t23, dt22])
    run.release(t18, t19, dt17, dt18)
    t24 = run.empty(H6, W7)
    dt23 = run.empty(D, H6, W7)
    t25 = run.empty(H6, W7)
    dt24 = run.empty(D, H6, W7)
    run.launch(step_tangent__t5, (H6, W7), 0, [D, H6, W7, W4], [joined17, lam, gamma_lam, joined18, djoined17, dgamma_lam, djoined18, t24, dt23, t25, dt24])
    run.release(joined17, joined18, djoined17, djoined18)
    t26 = run.empty(H7, W6)
    dt25 = run.empty(D, H7, W6)
    t27 = run.empty(H7, W6)
    dt26 = run.empty(D, H7, W6)
    run.launch(step_tangent__t4, (H7, W6), 0, [D, H7, W6], [joined19, lam, gamma_lam, joined20, djoined19, dgamma_lam, djoined20, t26, dt25, t27, dt26])
    run.release(joined19, joined20, djoined19, djoined20)
    joined23 = run.empty(H6, W4)
    run.zero(joined23)
    djoined23 = run.empty(D, H6, W4)
    run.zero(djoined23)
    joined24 = run.empty(H6, W4)
    run.zero(joined24)
    djoined24 = run.empty(D, H6, W4)
    run.zero(djoined24)
    run.launch(step_tangent__joined7, (H6, W7), 0, [D, H6, W7, W4], [t24, dt23, t25, dt24, joined23, djoined23, joined24, djoined24])
    run.release(t24, dt23, t25, dt24)
    joined25 = run.empty(H7, W4)
    djoined25 = run.empty(D, H7, W4)
    joined26 = run.empty(H7, W4)
    djoined26 = run.empty(D, H7, W4)
    run.launch(step_tangent__joined5, (H7, W4 - 2*W7), 0, [D, H7, W4 - 2*W7, W7, W6, 2*W7, W4], [t26, dt25, t27, dt26, joined25, djoined25, joined26, djoined26])
    run.launch(step_tangent__joined6, (H7, W7), 0, [D, H7, W7, W6, W4], [t22, t26, dt21, dt25, t23, t27, dt22, dt26, joined25, djoined25, joined26, djoined26])
    run.release(t22, t26, dt21, dt25, t23, t27, dt22, dt26)
    joined27 = run.empty(H4, W4)
    djoined27 = run.empty(D, H4, W4)
    joined28 = run.empty(H4, W4)
    djoined28 = run.empty(D, H4, W4)
    run.launch(step_tangent__joined8, (H4 - 2*H7, W4), 0, [D, H4 - 2*H7, W4, H7, H6, 2*H7, H4], [joined23, djoined23, joined24, djoined24, joined27, djoined27, joined28, djoined28])
    run.launch(step_tangent__joined9, (H7, W4), 0, [D, H7, W4, H6, H4], [joined25, joined23, djoined25, djoined23, joined26, joined24, djoined26, djoined24, joined27, djoined27, joined28, djoined28])
    run.release(joined25, joined23, djoined25, djoined23, joined26, joined24, djoined26, djoined24)
    joined29 = run.empty(H4, W2)
    djoined29 = run.empty(D, H4, W2)
    joined30 = run.empty(H4, W2)
    djoined30 = run.empty(D, H4, W2)
    run.launch(step_tangent__joined5, (H4, W2 - 2*W5), 0, [D, H4, W2 - 2*W5, W5, W4, 2*W5, W2], [joined27, djoined27, joined28, djoined28, joined29, djoined29, joined30, djoined30])
    run.launch(step_tangent__joined6, (H4, W5), 0, [D, H4, W5, W4, W2], [t16, joined27, dt15, djoined27, t17, joined28, dt16, djoined28, joined29, djoined29, joined30, djoined30])
    run.release(t16, joined27, dt15, djoined27, t17, joined28, dt16, djoined28)
    joined31 = run.empty(H2, W2)
    djoined31 = run.empty(D, H2, W2)
    joined32 = run.empty(H2, W2)
    djoined32 = run.empty(D, H2, W2)
    run.launch(step_tangent__joined8, (H2 - 2*H5, W2), 0, [D, H2 - 2*H5, W2, H5, H4, 2*H5, H2], [joined29, djoined29, joined30, djoined30, joined31, djoined31, joined32, djoined32])
    run.launch(step_tangent__joined9, (H5, W2), 0, [D, H5, W2, H4, H2], [joined21, joined29, djoined21, djoined29, joined22, joined30, djoined22, djoined30, joined31, djoined31, joined32, djoined32])
    run.release(joined21, joined29, djoined21, djoined29, joined22, joined30, djoined22, djoined30)
    joined33 = run.empty(H2, W)
    djoined33 = run.empty(D, H2, W)
    joined34 = run.empty(H2, W)
    djoined34 = run.empty(D, H2, W)
    run.launch(step_tangent__joined5, (H2, W - 2*W3), 0, [D, H2, W - 2*W3, W3, W2, 2*W3, W], [joined31, djoined31, joined32, djoined32, joined33, djoined33, joined34, djoined34])
    run.launch(step_tangent__joined6, (H2, W3), 0, [D, H2, W3, W2, W], [t8, joined31, dt7, djoined31, t9, joined32, dt8, djoined32, joined33, djoined33, joined34, djoined34])
    run.release(t8, joined31, dt7, djoined31, t9, joined32, dt8, djoined32)
    joined35 = run.empty(H, W)
    djoined35 = run.empty(D, H, W)
    joined36 = run.empty(H, W)
    djoined36 = run.empty(D, H, W)
    run.launch(step_tangent__joined8, (H - 2*H3, W), 0, [D, H - 2*H3, W, H3, H2, 2*H3, H], [joined33, djoined33, joined34, djoined34, joined35, djoined35, joined36, djoined36])
    run.launch(step_tangent__joined9, (H3, W), 0, [D, H3, W, H2, H], [joined15, joined33, djoined15, djoined33, joined16, joined34, djoined16, djoined34, joined35, djoined35, joined36, djoined36])
    run.release(joined15, joined33, djoined15, djoined33, joined16, joined34, djoined16, djoined34)
    turn_next = run.empty()
    run.launch(step_tangent__x_re, (H, W), 0, [D, H, W], [t2, joined35, dt, djoined35, t3, joined36, dt2, djoined36, t, x_re, dx_re, x_im, dx_im, z_re, z_im, dz_re, dz_im], [turn_next])
    run.release(t2, joined35, dt, djoined35, t3, joined36, dt2, djoined36)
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
    t8 = 50.0 * t7
    t9 = real(H*W)
    t10 = calls.fft(S, axes=(-2, -1), centered=True)
    t11 = views.crop(t10, -1, 0, W, 2)
    t12 = views.crop(t10, -1, 1, W, 2)
    t13 = xp.where(weight > 0.0, real(1.0), 0.0)
    t14 = t13 * t11
    t15 = t13 * t12
    t16 = views.total(t14 * t14 + t15 * t15, (-3, -2, -1))
    return {
        'S_im': S_im,
        'S_re': S_re,
        'from_weight_S_im': t7,
        'from_weight_S_im2': xp.where(t8 > 0.0, t8, xp.inf),
        'from_S_im_S_re': xp.where(t5 > 0.0, 1 / t5, 0.0),
        'from_S_im_S_re2': 0.0001 * t5 * t9,
        'from_S': t11,
        'from_S2': t12,
        'from_weight_S': t16,
        'from_weight_S2': 1 / t16,
        'from_sizes': 1 / t9,
        'from_weight': xp.sqrt(weight),
        'from_eps': 0.2 * (1 / xp.sqrt(eps)),
        'from_eps2': 4.0 * eps,
    }


@kernel
def absorb__t(first, last, C, H, W, n, weight, from_S, y, from_S2, from_weight, t, t2, t3, t4, joined, total):
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            for i2 in simd(0, W):
                t5 = where(weight[row + i2] > real(0.0), real(1.0), real(0.0))
                t6 = t5 * from_S[row + i2]
                y_ = y[row2 + 2 * i2]
                t7 = t5 * y_
                t8 = t5 * from_S2[row + i2]
                y_2 = y[row2 + 2 * i2 + 1]
                t9 = t5 * y_2
                from_weight_ = from_weight[row + i2]
                value = t6 * t7 + t8 * t9
                value2 = -(y_2 * from_weight_ * from_weight_)
                value3 = -(y_ * from_weight_ * from_weight_)
                t[row + i2] = t6
                t2[row + i2] = t7
                t3[row + i2] = t8
                t4[row + i2] = t9
                total[0] += value
                joined[row2 + 2 * i2 + 1] = value2
                joined[row2 + 2 * i2] = value3


@kernel
def absorb__joined(first, last, C, H, W, n, t4, from_S_im_S_re2, from_weight_S, total, from_weight_S2, t3, t2, t, joined2):
    t5 = where(from_S_im_S_re2[0] < from_weight_S[0], total[0] * from_weight_S2[0], real(0.0))
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            for i2 in simd(0, W):
                value = t4[row + i2] - t5 * t3[row + i2]
                value2 = t2[row + i2] - t5 * t[row + i2]
                joined2[row2 + 2 * i2 + 1] = value
                joined2[row2 + 2 * i2] = value2


@kernel
def absorb__total(first, last, H, W, from_S_im_S_re, total2, total3, total4):
    from_S_im_S_re_ = from_S_im_S_re[0]
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            t = from_S_im_S_re_ * total2[row + i1]
            t2 = from_S_im_S_re_ * total3[row + i1]
            value = t * t + t2 * t2
            total4[0] += value


@kernel
def absorb__from_S_im_S_re(first, last, total4, from_sizes, from_S_im_S_re2, from_weight_S, total, from_weight_S2, from_S_im_S_re5, from_S_im_S_re4, from_S_im_S_re3):
    t = where(from_S_im_S_re2[0] < from_weight_S[0], total[0] * from_weight_S2[0], real(0.0))
    t2 = sqrt(total4[0] * from_sizes[0]) + real(1e-05) * absolute(t)
    t3 = where(t2 > real(0.0), t2, real(1.0))
    value = real(1) / t3
    from_S_im_S_re5[0] = value
    from_S_im_S_re4[0] = t3
    from_S_im_S_re3[0] = t


def absorb(run, C, H, W, from_S_im_S_re2, from_weight_S, weight, from_S, y, from_S2, from_weight_S2, from_S_im_S_re, S_im, S_re, from_sizes, from_weight):
    """What depends on the measurements."""
    t = run.empty(C, H, W)
    t2 = run.empty(C, H, W)
    t3 = run.empty(C, H, W)
    t4 = run.empty(C, H, W)
    total = run.empty()
    joined = run.empty(C, H, 2*W)
    run.launch(absorb__t, (C, H, W), 1, [C, H, W, 2*W], [weight, from_S, y, from_S2, from_weight, t, t2, t3, t4, joined], [total])
    ifft = run.empty(C, H, 2*W)
    run.call(calls.ifft, ifft, joined, axes=(-2, -1), centered=True)
    run.release(joined)
    joined2 = run.empty(C, H, 2*W)
    run.launch(absorb__joined, (C, H, W), 1, [C, H, W, 2*W], [t4, from_S_im_S_re2, from_weight_S, total, from_weight_S2, t3, t2, t, joined2])
    run.release(t4, t3, t2, t)
    ifft2 = run.empty(C, H, 2*W)
    run.call(calls.ifft, ifft2, joined2, axes=(-2, -1), centered=True)
    run.release(joined2)
    from_S_im_y_re = run.output('from_S_im_y_re', H, W)
    run.zero(from_S_im_y_re)
    from_S_re_y_re = run.output('from_S_re_y_re', H, W)
    run.zero(from_S_re_y_re)
    run.launch(step__total, (C, H, W), 1, [C, H, W, 2*W], [S_im, ifft, S_re, from_S_im_y_re, from_S_re_y_re])
    run.release(ifft)
    total2 = run.empty(H, W)
    run.zero(total2)
    total3 = run.empty(H, W)
    run.zero(total3)
    run.launch(step__total, (C, H, W), 1, [C, H, W, 2*W], [S_im, ifft2, S_re, total2, total3])
    run.release(ifft2)
    total4 = run.empty()
    run.launch(absorb__total, (H, W), 0, [H, W], [from_S_im_S_re, total2, total3], [total4])
    run.release(total2, total3)
    from_S_im_S_re5 = run.output('from_S_im_S_re5')
    from_S_im_S_re4 = run.output('from_S_im_S_re4')
    from_S_im_S_re3 = run.output('from_S_im_S_re3')
    run.launch(absorb__from_S_im_S_re, (), None, [], [total4, from_sizes, from_S_im_S_re2, from_weight_S, total, from_weight_S2, from_S_im_S_re5, from_S_im_S_re4, from_S_im_S_re3])
    run.release(total4, total)
    return ['from_S_im_S_re3', 'from_S_im_S_re4', 'from_S_im_S_re5', 'from_S_im_y_re', 'from_S_re_y_re']


@kernel
def absorb_tangent__dtotal(first, last, D, C, H, W, n, weight, from_S, dy, from_S2, from_weight, djoined, dtotal):
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            for d in range(D):
                drow = d * n * H * C + row2
                for i2 in simd(0, W):
                    t = where(weight[row + i2] > real(0.0), real(1.0), real(0.0))
                    dy_ = dy[drow + 2 * i2]
                    dy_2 = dy[drow + 2 * i2 + 1]
                    from_weight_ = from_weight[row + i2]
                    dvalue = t * from_S[row + i2] * (t * dy_) + t * from_S2[row + i2] * (t * dy_2)
                    dvalue2 = -(from_weight_ * (from_weight_ * dy_2))
                    dvalue3 = -(from_weight_ * (from_weight_ * dy_))
                    dtotal[d] += dvalue
                    djoined[drow + 2 * i2 + 1] = dvalue2
                    djoined[drow + 2 * i2] = dvalue3


@kernel
def absorb_tangent__dfrom_S_im_weight(first, last, D, C, H, W, n, S_im, difft, S_re, dfrom_S_im_weight, dfrom_S_re_weight):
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
                    difft_ = difft[drow + 2 * i2 + 1]
                    S_re_ = S_re[row + i2]
                    difft_2 = difft[drow + 2 * i2]
                    dvalue = S_im_ * difft_ + S_re_ * difft_2
                    dvalue2 = S_re_ * difft_ - S_im_ * difft_2
                    dfrom_S_im_weight[drow2 + i2] += dvalue
                    dfrom_S_re_weight[drow2 + i2] += dvalue2


@kernel
def absorb_tangent__dfrom_S_im_S_re(first, last, D, from_S_im_S_re2, from_weight_S, from_weight_S2, dtotal, dfrom_S_im_S_re):
    for d in range(D):
        dvalue = where(from_S_im_S_re2[0] < from_weight_S[0], from_weight_S2[0] * dtotal[d], real(0.0))
        dfrom_S_im_S_re[d] = dvalue


def absorb_tangent(run, D, C, H, W, from_S_im_S_re2, from_weight_S, from_weight_S2, weight, from_S, dy, from_S2, S_im, from_weight, S_re):
    """What depends on the measurements: tangents."""
    dtotal = run.empty(D)
    djoined = run.empty(D, C, H, 2*W)
    run.launch(absorb_tangent__dtotal, (C, H, W), 1, [D, C, H, W, 2*W], [weight, from_S, dy, from_S2, from_weight, djoined], [dtotal])
    difft = run.empty(D, C, H, 2*W)
    run.call(calls.ifft, difft, djoined, axes=(-2, -1), centered=True)
    run.release(djoined)
    dfrom_S_im_weight = run.output('dfrom_S_im_weight', D, H, W)
    run.zero(dfrom_S_im_weight)
    dfrom_S_re_weight = run.output('dfrom_S_re_weight', D, H, W)
    run.zero(dfrom_S_re_weight)
    run.launch(absorb_tangent__dfrom_S_im_weight, (C, H, W), 1, [D, C, H, W, 2*W], [S_im, difft, S_re, dfrom_S_im_weight, dfrom_S_re_weight])
    run.release(difft)
    dfrom_S_im_S_re = run.output('dfrom_S_im_S_re', D)
    run.launch(absorb_tangent__dfrom_S_im_S_re, (), None, [D], [from_S_im_S_re2, from_weight_S, from_weight_S2, dtotal, dfrom_S_im_S_re])
    run.release(dtotal)
    return ['dfrom_S_im_S_re', 'dfrom_S_im_weight', 'dfrom_S_re_weight']


def prepare(gamma, lam):
    """What depends on the params and settings."""
    return {
        'gamma_lam': gamma * lam,
    }


def prepare_tangent(gamma, dlam):
    """What depends on the params and settings: tangents."""
    return {
        'dgamma_lam': gamma * dlam,
    }


def observed(C, H, W, m):
    """From the observe line: observed."""
    return {
        'observed': views.spread(m, (C, H, W), (-2, -1)),
    }


def normal(W, C, H, S_im, vector, S_re):
    """The operator after its adjoint."""
    dt = views.join(-1, 2*W, (views.crop(vector, -1, 0, W, 2), 0, 2), (views.crop(vector, -1, 1, W, 2), 1, 2))
    dt2 = calls.ifft(dt, axes=(-2, -1), centered=True)
    dt3 = views.crop(dt2, -1, 1, W, 2)
    dt4 = views.crop(dt2, -1, 0, W, 2)
    dt5 = views.spread(views.total(S_im * dt3 + S_re * dt4, (-3,)), (C, H, W), (-2, -1))
    dt6 = views.spread(views.total(S_re * dt3 - S_im * dt4, (-3,)), (C, H, W), (-2, -1))
    dt7 = views.join(-1, 2*W, (dt5 * S_re - dt6 * S_im, 0, 2), (dt5 * S_im + dt6 * S_re, 1, 2))
    return {
        'normal': calls.fft(dt7, axes=(-2, -1), centered=True),
    }


def check_weights(real, xp, lam, gamma, from_weight_S_im):
    """What must hold, by what it means if it does not."""
    t = xp.where((gamma > 0.0) & (gamma * from_weight_S_im <= 1.0001), real(0.0), 1.0)
    return {
        'the weight of norm1(detail() @ wavelet("db4", levels=3) @ x) must not be negative: the problem would not be convex': xp.where(lam >= 0.0, real(1.0), 0.0),
        'the weight of norm1(detail() @ wavelet("db4", levels=3) @ x) must be finite': xp.where(xp.isfinite(lam), real(1.0), 0.0),
        'the scheme fista needs 0 < gamma and gamma * f.lipschitz <= 1.0001': xp.where(t == 0.0, real(1.0), 0.0),
    }


def settings(xp, held_gamma, from_weight_S_im, from_weight_S_im2, lam, from_S_im_S_re5, from_S_im_S_re4):
    """The settings that are not held."""
    t = lam * from_S_im_S_re5
    t2 = from_weight_S_im + xp.where(from_weight_S_im2 < t, from_weight_S_im2, t)
    t3 = xp.where(from_weight_S_im > 0.0, from_weight_S_im, xp.where(t2 > 0.0, t2, 1.0))
    return {
        'gamma': xp.where(xp.isfinite(held_gamma), held_gamma, 1 / t3),
        'spread': from_S_im_S_re4,
    }


@kernel
def start__joined(first, last, C, H, W, n, weight, y, from_S_im_S_re3, from_S2, from_S, joined):
    from_S_im_S_re3_ = from_S_im_S_re3[0]
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            for i2 in simd(0, W):
                t = where(weight[row + i2] > real(0.0), real(1.0), real(0.0))
                value = t * y[row2 + 2 * i2 + 1] - from_S_im_S_re3_ * (t * from_S2[row + i2])
                value2 = t * y[row2 + 2 * i2] - from_S_im_S_re3_ * (t * from_S[row + i2])
                joined[row2 + 2 * i2 + 1] = value
                joined[row2 + 2 * i2] = value2


@kernel.reaching(rows=0)
def start__x_re(first, last, H, W, from_S_im_S_re, total, from_S_im_S_re3, total2, x_re, x_im, z_im, z_re):
    from_S_im_S_re_ = from_S_im_S_re[0]
    from_S_im_S_re3_ = from_S_im_S_re3[0]
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            t = from_S_im_S_re_ * total[row + i1] + from_S_im_S_re3_
            t2 = from_S_im_S_re_ * total2[row + i1]
            x_re[row + i1] = t
            x_im[row + i1] = t2
            z_im[row + i1] = t2
            z_re[row + i1] = t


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
    ifft = run.empty(C, H, 2*W)
    run.call(calls.ifft, ifft, joined, axes=(-2, -1), centered=True)
    run.release(joined)
    total = run.empty(H, W)
    run.zero(total)
    total2 = run.empty(H, W)
    run.zero(total2)
    run.launch(step__total, (C, H, W), 1, [C, H, W, 2*W], [S_im, ifft, S_re, total, total2])
    run.release(ifft)
    x_re = run.output('x_re', H, W)
    x_im = run.output('x_im', H, W)
    z_im = run.output('z_im', H, W)
    z_re = run.output('z_re', H, W)
    run.launch(start__x_re, (H, W), 0, [H, W], [from_S_im_S_re, total, from_S_im_S_re3, total2, x_re, x_im, z_im, z_re])
    run.release(total, total2)
    turn = run.output('turn')
    t = run.output('t')
    run.launch(start__turn, (), None, [], [turn, t])
    return ['x_re', 'x_im', 'z_re', 'z_im', 't', 'turn']


@kernel
def adapt__t(first, last, turn, from_eps, t):
    t_ = t[0]
    value = where((turn[0] > real(0.0)) | (from_eps[0] < t_), real(1.0), t_)
    t[0] = value


def adapt(run, turn, from_eps, t):
    """New settings, from how the state has moved."""
    run.launch(adapt__t, (), None, [], [turn, from_eps, t])
    return ['t']


@kernel
def review__total(first, last, H, W, x_re, x_im, total):
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            x_re_ = x_re[row + i1]
            x_im_ = x_im[row + i1]
            value = x_re_ * x_re_ + x_im_ * x_im_
            total[0] += value


@kernel
def review__t(first, last, H, W, z_re, gamma, total2, from_S_im_y_re, z_im, total3, from_S_re_y_re, t, t2, total4):
    gamma_ = gamma[0]
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            force_re = total2[row + i1] + from_S_im_y_re[row + i1]
            force_im = total3[row + i1] + from_S_re_y_re[row + i1]
            value = z_re[row + i1] - gamma_ * force_re
            value2 = z_im[row + i1] - gamma_ * force_im
            value3 = force_re * force_re + force_im * force_im
            t[row + i1] = value
            t2[row + i1] = value2
            total4[0] += value3


@kernel
def review__total2(first, last, H, W, t, joined35, z_re, t2, joined36, z_im, total5):
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            x_next_re = t[row + i1] - joined35[row + i1]
            x_next_im = t2[row + i1] - joined36[row + i1]
            t3 = x_next_re - z_re[row + i1]
            t4 = x_next_im - z_im[row + i1]
            value = t3 * t3 + t4 * t4
            total5[0] += value


@kernel
def review__residual(first, last, total5, from_eps2, total, gamma, total4, residual_0):
    t = sqrt(total[0])
    t2 = sqrt(total5[0]) - from_eps2[0] * t
    value = where(t2 < real(0.0), real(0.0), t2) * (real(1) / (gamma[0] * sqrt(total4[0]) + real(1e-07) * t))
    residual_0[0] = value


def review(run, C, H, W, z_re, gamma, S_im, from_weight, S_re, z_im, from_S_im_y_re, lam, gamma_lam, from_S_re_y_re, from_eps2, x_re, x_im):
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
    fft = run.empty(C, H, 2*W)
    run.call(calls.fft, fft, joined, axes=(-2, -1), centered=True)
    run.release(joined)
    joined2 = run.empty(C, H, 2*W)
    run.launch(step__joined2, (C, H, W), 1, [C, H, W, 2*W], [from_weight, fft, joined2])
    run.release(fft)
    ifft = run.empty(C, H, 2*W)
    run.call(calls.ifft, ifft, joined2, axes=(-2, -1), centered=True)
    run.release(joined2)
    total2 = run.empty(H, W)
    run.zero(total2)
    total3 = run.empty(H, W)
    run.zero(total3)
    run.launch(step__total, (C, H, W), 1, [C, H, W, 2*W], [S_im, ifft, S_re, total2, total3])
    run.release(ifft)
    t = run.empty(H, W)
    t2 = run.empty(H, W)
    total4 = run.empty()
    run.launch(review__t, (H, W), 0, [H, W], [z_re, gamma, total2, from_S_im_y_re, z_im, total3, from_S_re_y_re, t, t2], [total4])
    run.release(total2, total3)
    joined3 = run.empty(H2, W)
    joined4 = run.empty(H2, W)
    run.launch(step__joined3, (H - 2*H3, W), 0, [H - 2*H3, W, 2*H3, H3], [t, t2, joined3, joined4])
    t3 = run.empty(H3, W)
    t4 = run.empty(H3, W)
    run.launch(step__t2, (H3, W), 0, [H3, W], [t, t2, t3, t4, joined3, joined4])
    joined5 = run.empty(H3, W2)
    joined6 = run.empty(H3, W2)
    run.launch(step__joined4, (H3, W - 2*W3), 0, [H3, W - 2*W3, 2*W3, W, W3, W2], [t3, t4, joined5, joined6])
    joined7 = run.empty(H2, W2)
    joined8 = run.empty(H2, W2)
    run.launch(step__joined4, (H2, W - 2*W3), 0, [H2, W - 2*W3, 2*W3, W, W3, W2], [joined3, joined4, joined7, joined8])
    t5 = run.empty(H3, W3)
    t6 = run.empty(H3, W3)
    run.launch(step__t3, (H3, W3), 0, [H3, W3, W, W2], [t3, lam, gamma_lam, t4, t5, joined5, joined6, t6])
    run.release(t3, t4)
    t7 = run.empty(H2, W3)
    t8 = run.empty(H2, W3)
    run.launch(step__t3, (H2, W3), 0, [H2, W3, W, W2], [joined3, lam, gamma_lam, joined4, t7, joined7, joined8, t8])
    run.release(joined3, joined4)
    joined9 = run.empty(H4, W2)
    joined10 = run.empty(H4, W2)
    run.launch(step__joined3, (H2 - 2*H5, W2), 0, [H2 - 2*H5, W2, 2*H5, H5], [joined7, joined8, joined9, joined10])
    t9 = run.empty(H5, W2)
    t10 = run.empty(H5, W2)
    run.launch(step__t2, (H5, W2), 0, [H5, W2], [joined7, joined8, t9, t10, joined9, joined10])
    run.release(joined7, joined8)
    t11 = run.empty(H3, W2)
    t12 = run.empty(H3, W2)
    run.launch(step__t4, (H3, W2), 0, [H3, W2], [joined5, lam, gamma_lam, joined6, t11, t12])
    run.release(joined5, joined6)
    joined11 = run.empty(H5, W4)
    joined12 = run.empty(H5, W4)
    run.launch(step__joined4, (H5, W2 - 2*W5), 0, [H5, W2 - 2*W5, 2*W5, W2, W5, W4], [t9, t10, joined11, joined12])
    joined13 = run.empty(H4, W4)
    joined14 = run.empty(H4, W4)
    run.launch(step__joined4, (H4, W2 - 2*W5), 0, [H4, W2 - 2*W5, 2*W5, W2, W5, W4], [joined9, joined10, joined13, joined14])
    joined15 = run.empty(H3, W)
    joined16 = run.empty(H3, W)
    run.launch(step__joined4, (H3, W - 2*W3), 0, [H3, W - 2*W3, W3, W2, 2*W3, W], [t11, t12, joined15, joined16])
    run.launch(step__joined5, (H3, W3), 0, [H3, W3, W2, W], [t5, t11, t6, t12, joined15, joined16])
    run.release(t5, t11, t6, t12)
    t13 = run.empty(H5, W5)
    t14 = run.empty(H5, W5)
    run.launch(step__t3, (H5, W5), 0, [H5, W5, W2, W4], [t9, lam, gamma_lam, t10, t13, joined11, joined12, t14])
    run.release(t9, t10)
    t15 = run.empty(H4, W5)
    t16 = run.empty(H4, W5)
    run.launch(step__t3, (H4, W5), 0, [H4, W5, W2, W4], [joined9, lam, gamma_lam, joined10, t15, joined13, joined14, t16])
    run.release(joined9, joined10)
    joined17 = run.empty(H6, W4)
    joined18 = run.empty(H6, W4)
    run.launch(step__joined3, (H4 - 2*H7, W4), 0, [H4 - 2*H7, W4, 2*H7, H7], [joined13, joined14, joined17, joined18])
    t17 = run.empty(H7, W4)
    t18 = run.empty(H7, W4)
    run.launch(step__t2, (H7, W4), 0, [H7, W4], [joined13, joined14, t17, t18, joined17, joined18])
    run.release(joined13, joined14)
    t19 = run.empty(H5, W4)
    t20 = run.empty(H5, W4)
    run.launch(step__t4, (H5, W4), 0, [H5, W4], [joined11, lam, gamma_lam, joined12, t19, t20])
    run.release(joined11, joined12)
    joined19 = run.empty(H7, W6)
    joined20 = run.empty(H7, W6)
    run.launch(step__joined4, (H7, W4 - 2*W7), 0, [H7, W4 - 2*W7, 2*W7, W4, W7, W6], [t17, t18, joined19, joined20])
    joined21 = run.empty(H5, W2)
    joined22 = run.empty(H5, W2)
    run.launch(step__joined4, (H5, W2 - 2*W5), 0, [H5, W2 - 2*W5, W5, W4, 2*W5, W2], [t19, t20, joined21, joined22])
    run.launch(step__joined5, (H5, W5), 0, [H5, W5, W4, W2], [t13, t19, t14, t20, joined21, joined22])
    run.release(t13, t19, t14, t20)
    t21 = run.empty(H7, W7)
    t22 = run.empty(H7, W7)
    run.launch(step__t3, (H7, W7), 0, [H7, W7, W4, W6], [t17, lam, gamma_lam, t18, t21, joined19, joined20, t22])
    run.release(t17, t18)
    t23 = run.empty(H6, W7)
    t24 = run.empty(H6, W7)
    run.launch(step__t5, (H6, W7), 0, [H6, W7, W4], [joined17, lam, gamma_lam, joined18, t23, t24])
    run.release(joined17, joined18)
    t25 = run.empty(H7, W6)
    t26 = run.empty(H7, W6)
    run.launch(step__t4, (H7, W6), 0, [H7, W6], [joined19, lam, gamma_lam, joined20, t25, t26])
    run.release(joined19, joined20)
    joined23 = run.empty(H6, W4)
    run.zero(joined23)
    joined24 = run.empty(H6, W4)
    run.zero(joined24)
    run.launch(step__joined6, (H6, W7), 0, [H6, W7, W4], [t23, t24, joined23, joined24])
    run.release(t23, t24)
    joined25 = run.empty(H7, W4)
    joined26 = run.empty(H7, W4)
    run.launch(step__joined4, (H7, W4 - 2*W7), 0, [H7, W4 - 2*W7, W7, W6, 2*W7, W4], [t25, t26, joined25, joined26])
    run.launch(step__joined5, (H7, W7), 0, [H7, W7, W6, W4], [t21, t25, t22, t26, joined25, joined26])
    run.release(t21, t25, t22, t26)
    joined27 = run.empty(H4, W4)
    joined28 = run.empty(H4, W4)
    run.launch(step__joined3, (H4 - 2*H7, W4), 0, [H4 - 2*H7, W4, H7, 2*H7], [joined23, joined24, joined27, joined28])
    run.launch(step__joined7, (H7, W4), 0, [H7, W4], [joined25, joined23, joined26, joined24, joined27, joined28])
    run.release(joined25, joined23, joined26, joined24)
    joined29 = run.empty(H4, W2)
    joined30 = run.empty(H4, W2)
    run.launch(step__joined4, (H4, W2 - 2*W5), 0, [H4, W2 - 2*W5, W5, W4, 2*W5, W2], [joined27, joined28, joined29, joined30])
    run.launch(step__joined5, (H4, W5), 0, [H4, W5, W4, W2], [t15, joined27, t16, joined28, joined29, joined30])
    run.release(t15, joined27, t16, joined28)
    joined31 = run.empty(H2, W2)
    joined32 = run.empty(H2, W2)
    run.launch(step__joined3, (H2 - 2*H5, W2), 0, [H2 - 2*H5, W2, H5, 2*H5], [joined29, joined30, joined31, joined32])
    run.launch(step__joined7, (H5, W2), 0, [H5, W2], [joined21, joined29, joined22, joined30, joined31, joined32])
    run.release(joined21, joined29, joined22, joined30)
    joined33 = run.empty(H2, W)
    joined34 = run.empty(H2, W)
    run.launch(step__joined4, (H2, W - 2*W3), 0, [H2, W - 2*W3, W3, W2, 2*W3, W], [joined31, joined32, joined33, joined34])
    run.launch(step__joined5, (H2, W3), 0, [H2, W3, W2, W], [t7, joined31, t8, joined32, joined33, joined34])
    run.release(t7, joined31, t8, joined32)
    joined35 = run.empty(H, W)
    joined36 = run.empty(H, W)
    run.launch(step__joined3, (H - 2*H3, W), 0, [H - 2*H3, W, H3, 2*H3], [joined33, joined34, joined35, joined36])
    run.launch(step__joined7, (H3, W), 0, [H3, W], [joined15, joined33, joined16, joined34, joined35, joined36])
    run.release(joined15, joined33, joined16, joined34)
    total5 = run.empty()
    run.launch(review__total2, (H, W), 0, [H, W], [t, joined35, z_re, t2, joined36, z_im], [total5])
    run.release(t, joined35, t2, joined36)
    residual_0 = run.output('residual 0')
    run.launch(review__residual, (), None, [], [total5, from_eps2, total, gamma, total4, residual_0])
    run.release(total5, total, total4)
    return ['residual 0']


@kernel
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


@kernel
def results__joined(first, last, n, W, x_re, x_im, joined2, joined3, t2, t3):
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
        row9 = i0 * W
        for i1 in simd(0, W):
            x_re_ = x_re[row + i1]
            x_re_2 = x_re[row2 + i1]
            x_re_3 = x_re[row3 + i1]
            x_re_4 = x_re[row4 + i1]
            x_re_5 = x_re[row5 + i1]
            t = real(-0.010597401785069032) * x_re_ + real(0.0328830116668852) * x_re_2 + real(0.030841381835560764) * x_re_3 + real(-0.18703481171909309) * x_re_4 + real(-0.027983769416859854) * x_re_5
            x_re_6 = x_re[row6 + i1]
            x_re_7 = x_re[row7 + i1]
            x_re_8 = x_re[row8 + i1]
            x_im_ = x_im[row + i1]
            x_im_2 = x_im[row2 + i1]
            x_im_3 = x_im[row3 + i1]
            x_im_4 = x_im[row4 + i1]
            x_im_5 = x_im[row5 + i1]
            t4 = real(-0.010597401785069032) * x_im_ + real(0.0328830116668852) * x_im_2 + real(0.030841381835560764) * x_im_3 + real(-0.18703481171909309) * x_im_4 + real(-0.027983769416859854) * x_im_5
            x_im_6 = x_im[row6 + i1]
            x_im_7 = x_im[row7 + i1]
            x_im_8 = x_im[row8 + i1]
            t5 = real(-0.2303778133088965) * x_re_ + real(0.7148465705529157) * x_re_2 + real(-0.6308807679298589) * x_re_3 + real(-0.027983769416859854) * x_re_4 + real(0.18703481171909309) * x_re_5
            t6 = real(-0.2303778133088965) * x_im_ + real(0.7148465705529157) * x_im_2 + real(-0.6308807679298589) * x_im_3 + real(-0.027983769416859854) * x_im_4 + real(0.18703481171909309) * x_im_5
            value = t + real(0.6308807679298589) * x_re_6 + real(0.7148465705529157) * x_re_7 + real(0.2303778133088965) * x_re_8
            value2 = t4 + real(0.6308807679298589) * x_im_6 + real(0.7148465705529157) * x_im_7 + real(0.2303778133088965) * x_im_8
            value3 = t5 + real(0.030841381835560764) * x_re_6 + real(-0.0328830116668852) * x_re_7 + real(-0.010597401785069032) * x_re_8
            value4 = t6 + real(0.030841381835560764) * x_im_6 + real(-0.0328830116668852) * x_im_7 + real(-0.010597401785069032) * x_im_8
            joined2[row9 + i1] = value
            joined3[row9 + i1] = value2
            t2[row9 + i1] = value3
            t3[row9 + i1] = value4


@kernel
def results__total(first, last, H, W, x_re, x_im, z_re, z_im, total):
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            t = where(isfinite(x_re[row + i1]), real(0.0), real(1.0)) + where(isfinite(x_im[row + i1]), real(0.0), real(1.0))
            t2 = t + where(isfinite(z_re[row + i1]), real(0.0), real(1.0)) + where(isfinite(z_im[row + i1]), real(0.0), real(1.0))
            total[0] += t2


@kernel
def results__joined2(first, last, n, n2, W, n3, joined2, joined3, joined4, joined5, total2):
    for i0 in range(first, last):
        row = i0 * W
        row2 = i0 * n3
        for i1 in simd(0, n2):
            wrapped = wrap(i1, 2, n2)
            joined2_ = joined2[row + 2 * wrapped]
            wrapped2 = wrap(i1, 1, n2)
            joined2_2 = joined2[row + 2 * wrapped2 + 1]
            joined2_3 = joined2[row + 2 * wrapped2]
            joined2_4 = joined2[row + 2 * i1 + 1]
            joined2_5 = joined2[row + 2 * i1]
            t = real(-0.010597401785069032) * joined2_ + real(0.0328830116668852) * joined2_2 + real(0.030841381835560764) * joined2_3 + real(-0.18703481171909309) * joined2_4 + real(-0.027983769416859854) * joined2_5
            wrapped3 = wrap(i1, -1, n2)
            joined2_6 = joined2[row + 2 * wrapped3 + 1]
            joined2_7 = joined2[row + 2 * wrapped3]
            wrapped4 = wrap(i1, -2, n2)
            joined2_8 = joined2[row + 2 * wrapped4 + 1]
            joined3_ = joined3[row + 2 * wrapped]
            joined3_2 = joined3[row + 2 * wrapped2 + 1]
            joined3_3 = joined3[row + 2 * wrapped2]
            joined3_4 = joined3[row + 2 * i1 + 1]
            joined3_5 = joined3[row + 2 * i1]
            t2 = real(-0.010597401785069032) * joined3_ + real(0.0328830116668852) * joined3_2 + real(0.030841381835560764) * joined3_3 + real(-0.18703481171909309) * joined3_4 + real(-0.027983769416859854) * joined3_5
            joined3_6 = joined3[row + 2 * wrapped3 + 1]
            joined3_7 = joined3[row + 2 * wrapped3]
            joined3_8 = joined3[row + 2 * wrapped4 + 1]
            t3 = real(-0.2303778133088965) * joined2_ + real(0.7148465705529157) * joined2_2 + real(-0.6308807679298589) * joined2_3 + real(-0.027983769416859854) * joined2_4 + real(0.18703481171909309) * joined2_5
            t4 = t3 + real(0.030841381835560764) * joined2_6 + real(-0.0328830116668852) * joined2_7 + real(-0.010597401785069032) * joined2_8
            t5 = real(-0.2303778133088965) * joined3_ + real(0.7148465705529157) * joined3_2 + real(-0.6308807679298589) * joined3_3 + real(-0.027983769416859854) * joined3_4 + real(0.18703481171909309) * joined3_5
            t6 = t5 + real(0.030841381835560764) * joined3_6 + real(-0.0328830116668852) * joined3_7 + real(-0.010597401785069032) * joined3_8
            value = t + real(0.6308807679298589) * joined2_6 + real(0.7148465705529157) * joined2_7 + real(0.2303778133088965) * joined2_8
            value2 = t2 + real(0.6308807679298589) * joined3_6 + real(0.7148465705529157) * joined3_7 + real(0.2303778133088965) * joined3_8
            value3 = sqrt(t4 * t4 + t6 * t6)
            joined4[row2 + i1] = value
            joined5[row2 + i1] = value2
            total2[0] += value3


@kernel
def results__value(first, last, C, H, W, n, from_weight, fft, y, value):
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            for i2 in simd(0, W):
                from_weight_ = from_weight[row + i2]
                t = from_weight_ * fft[row2 + 2 * i2] - y[row2 + 2 * i2] * from_weight_
                t2 = from_weight_ * fft[row2 + 2 * i2 + 1] - y[row2 + 2 * i2 + 1] * from_weight_
                value2 = t * t + t2 * t2
                value[0] += value2


@kernel
def results__total2(first, last, n, n2, joined6, joined7, total4):
    for i0 in range(first, last):
        row = i0 * n2
        for i1 in simd(0, n2):
            joined6_ = joined6[row + i1]
            joined7_ = joined7[row + i1]
            value = sqrt(joined6_ * joined6_ + joined7_ * joined7_)
            total4[0] += value


@kernel
def results__total3(first, last, n, n2, n3, joined14, joined15, total8):
    for i0 in range(first, last):
        row = i0 * n3
        for i1 in simd(0, n2):
            wrapped = wrap(i1, 2, n2)
            wrapped2 = wrap(i1, 1, n2)
            t = real(-0.2303778133088965) * joined14[row + 2 * wrapped] + real(0.7148465705529157) * joined14[row + 2 * wrapped2 + 1]
            t2 = t + real(-0.6308807679298589) * joined14[row + 2 * wrapped2] + real(-0.027983769416859854) * joined14[row + 2 * i1 + 1]
            wrapped3 = wrap(i1, -1, n2)
            t3 = t2 + real(0.18703481171909309) * joined14[row + 2 * i1] + real(0.030841381835560764) * joined14[row + 2 * wrapped3 + 1]
            wrapped4 = wrap(i1, -2, n2)
            t4 = t3 + real(-0.0328830116668852) * joined14[row + 2 * wrapped3] + real(-0.010597401785069032) * joined14[row + 2 * wrapped4 + 1]
            t5 = real(-0.2303778133088965) * joined15[row + 2 * wrapped] + real(0.7148465705529157) * joined15[row + 2 * wrapped2 + 1]
            t6 = t5 + real(-0.6308807679298589) * joined15[row + 2 * wrapped2] + real(-0.027983769416859854) * joined15[row + 2 * i1 + 1]
            t7 = t6 + real(0.18703481171909309) * joined15[row + 2 * i1] + real(0.030841381835560764) * joined15[row + 2 * wrapped3 + 1]
            t8 = t7 + real(-0.0328830116668852) * joined15[row + 2 * wrapped3] + real(-0.010597401785069032) * joined15[row + 2 * wrapped4 + 1]
            value = sqrt(t4 * t4 + t8 * t8)
            total8[0] += value


@kernel
def results__state_faults(first, last, total, t, turn, value, lam, total8, total10, total9, total5, total7, total6, total2, total4, total3, state_faults, objective_):
    t2 = total8[0] + total10[0] + total9[0] + total5[0] + total7[0] + total6[0] + total2[0]
    value2 = t2 + total4[0] + total3[0]
    t3 = where(isfinite(t[0]), real(0.0), real(1.0)) + where(isfinite(turn[0]), real(0.0), real(1.0))
    value3 = total[0] + t3
    value4 = real(0.5) * value[0] + lam[0] * value2
    state_faults[0] = value3
    objective_[0] = value4


def results(run, C, H, W, from_weight, x_re, S_re, x_im, S_im, y, lam, z_re, z_im, t, turn):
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
    joined2 = run.empty(H2, W)
    joined3 = run.empty(H2, W)
    run.launch(step__joined3, (H - 2*H3, W), 0, [H - 2*H3, W, 2*H3, H3], [x_re, x_im, joined2, joined3])
    t2 = run.empty(H3, W)
    t3 = run.empty(H3, W)
    run.launch(results__joined, (H3, W), 0, [H3, W], [x_re, x_im, joined2, joined3, t2, t3])
    total = run.empty()
    run.launch(results__total, (H, W), 0, [H, W], [x_re, x_im, z_re, z_im], [total])
    fft = run.empty(C, H, 2*W)
    run.call(calls.fft, fft, joined, axes=(-2, -1), centered=True)
    run.release(joined)
    joined4 = run.empty(H2, W2)
    joined5 = run.empty(H2, W2)
    run.launch(step__joined4, (H2, W - 2*W3), 0, [H2, W - 2*W3, 2*W3, W, W3, W2], [joined2, joined3, joined4, joined5])
    total2 = run.empty()
    run.launch(results__joined2, (H2, W3), 0, [H2, W3, W, W2], [joined2, joined3, joined4, joined5], [total2])
    run.release(joined2, joined3)
    joined6 = run.empty(H3, W2)
    joined7 = run.empty(H3, W2)
    run.launch(step__joined4, (H3, W - 2*W3), 0, [H3, W - 2*W3, 2*W3, W, W3, W2], [t2, t3, joined6, joined7])
    total3 = run.empty()
    run.launch(results__joined2, (H3, W3), 0, [H3, W3, W, W2], [t2, t3, joined6, joined7], [total3])
    run.release(t2, t3)
    value = run.empty()
    run.launch(results__value, (C, H, W), 1, [C, H, W, 2*W], [from_weight, fft, y], [value])
    run.release(fft)
    joined8 = run.empty(H4, W2)
    joined9 = run.empty(H4, W2)
    run.launch(step__joined3, (H2 - 2*H5, W2), 0, [H2 - 2*H5, W2, 2*H5, H5], [joined4, joined5, joined8, joined9])
    t4 = run.empty(H5, W2)
    t5 = run.empty(H5, W2)
    run.launch(results__joined, (H5, W2), 0, [H5, W2], [joined4, joined5, joined8, joined9, t4, t5])
    run.release(joined4, joined5)
    total4 = run.empty()
    run.launch(results__total2, (H3, W2), 0, [H3, W2], [joined6, joined7], [total4])
    run.release(joined6, joined7)
    joined10 = run.empty(H4, W4)
    joined11 = run.empty(H4, W4)
    run.launch(step__joined4, (H4, W2 - 2*W5), 0, [H4, W2 - 2*W5, 2*W5, W2, W5, W4], [joined8, joined9, joined10, joined11])
    total5 = run.empty()
    run.launch(results__joined2, (H4, W5), 0, [H4, W5, W2, W4], [joined8, joined9, joined10, joined11], [total5])
    run.release(joined8, joined9)
    joined12 = run.empty(H5, W4)
    joined13 = run.empty(H5, W4)
    run.launch(step__joined4, (H5, W2 - 2*W5), 0, [H5, W2 - 2*W5, 2*W5, W2, W5, W4], [t4, t5, joined12, joined13])
    total6 = run.empty()
    run.launch(results__joined2, (H5, W5), 0, [H5, W5, W2, W4], [t4, t5, joined12, joined13], [total6])
    run.release(t4, t5)
    joined14 = run.empty(H6, W4)
    joined15 = run.empty(H6, W4)
    run.launch(step__joined3, (H4 - 2*H7, W4), 0, [H4 - 2*H7, W4, 2*H7, H7], [joined10, joined11, joined14, joined15])
    t6 = run.empty(H7, W4)
    t7 = run.empty(H7, W4)
    run.launch(results__joined, (H7, W4), 0, [H7, W4], [joined10, joined11, joined14, joined15, t6, t7])
    run.release(joined10, joined11)
    total7 = run.empty()
    run.launch(results__total2, (H5, W4), 0, [H5, W4], [joined12, joined13], [total7])
    run.release(joined12, joined13)
    total8 = run.empty()
    run.launch(results__total3, (H6, W6), 0, [H6, W6, W4], [joined14, joined15], [total8])
    run.release(joined14, joined15)
    joined16 = run.empty(H7, W7)
    joined17 = run.empty(H7, W7)
    run.launch(step__joined4, (H7, W4 - 2*W6), 0, [H7, W4 - 2*W6, 2*W6, W4, W6, W7], [t6, t7, joined16, joined17])
    total9 = run.empty()
    run.launch(results__joined2, (H7, W6), 0, [H7, W6, W4, W7], [t6, t7, joined16, joined17], [total9])
    run.release(t6, t7)
    total10 = run.empty()
    run.launch(results__total2, (H7, W7), 0, [H7, W7], [joined16, joined17], [total10])
    run.release(joined16, joined17)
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


@kernel
def start_tangent__joined(first, last, D, C, H, W, n, weight, y, from_S_im_S_re3, from_S2, from_S, dy, dfrom_S_im_S_re, joined, djoined):
    from_S_im_S_re3_ = from_S_im_S_re3[0]
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            for d in range(D):
                drow = d * n * H * C + row2
                dfrom_S_im_S_re_ = dfrom_S_im_S_re[d]
                for i2 in simd(0, W):
                    t = where(weight[row + i2] > real(0.0), real(1.0), real(0.0))
                    t2 = t * from_S2[row + i2]
                    t3 = t * from_S[row + i2]
                    value = t * y[row2 + 2 * i2 + 1] - from_S_im_S_re3_ * t2
                    value2 = t * y[row2 + 2 * i2] - from_S_im_S_re3_ * t3
                    dvalue = t * dy[drow + 2 * i2 + 1] - dfrom_S_im_S_re_ * t2
                    dvalue2 = t * dy[drow + 2 * i2] - dfrom_S_im_S_re_ * t3
                    joined[row2 + 2 * i2 + 1] = value
                    joined[row2 + 2 * i2] = value2
                    djoined[drow + 2 * i2 + 1] = dvalue
                    djoined[drow + 2 * i2] = dvalue2


@kernel
def start_tangent__total(first, last, D, C, H, W, n, S_im, ifft, S_re, difft, total, dtotal, total2, dtotal2):
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            row2 = i0 * n * H + i1 * n
            row3 = i1 * W
            for d in range(D):
                final = d == D - 1
                drow = d * n * H * C + row2
                drow2 = d * W * H + row3
                for i2 in simd(0, W):
                    S_im_ = S_im[row + i2]
                    ifft_ = ifft[row2 + 2 * i2 + 1]
                    S_re_ = S_re[row + i2]
                    ifft_2 = ifft[row2 + 2 * i2]
                    difft_ = difft[drow + 2 * i2 + 1]
                    difft_2 = difft[drow + 2 * i2]
                    value = S_im_ * ifft_ + S_re_ * ifft_2
                    dvalue = S_im_ * difft_ + S_re_ * difft_2
                    value2 = S_re_ * ifft_ - S_im_ * ifft_2
                    dvalue2 = S_re_ * difft_ - S_im_ * difft_2
                    total[row3 + i2] += where(final, value, real(0))
                    dtotal[drow2 + i2] += dvalue
                    total2[row3 + i2] += where(final, value2, real(0))
                    dtotal2[drow2 + i2] += dvalue2


@kernel.reaching(rows=0)
def start_tangent__x_re(first, last, D, H, W, from_S_im_S_re, total, from_S_im_S_re3, dtotal, dfrom_S_im_S_re, total2, dtotal2, x_re, dx_re, x_im, dx_im, dz_im, z_im, dz_re, z_re):
    from_S_im_S_re_ = from_S_im_S_re[0]
    from_S_im_S_re3_ = from_S_im_S_re3[0]
    for i0 in range(first, last):
        row = i0 * W
        for d in range(D):
            drow = d * W * H + row
            dfrom_S_im_S_re_ = dfrom_S_im_S_re[d]
            for i1 in simd(0, W):
                t = from_S_im_S_re_ * total[row + i1] + from_S_im_S_re3_
                dt = from_S_im_S_re_ * dtotal[drow + i1] + dfrom_S_im_S_re_
                t2 = from_S_im_S_re_ * total2[row + i1]
                dt2 = from_S_im_S_re_ * dtotal2[drow + i1]
                x_re[row + i1] = t
                dx_re[drow + i1] = dt
                x_im[row + i1] = t2
                dx_im[drow + i1] = dt2
                dz_im[drow + i1] = dt2
                z_im[row + i1] = t2
                dz_re[drow + i1] = dt
                z_re[row + i1] = t


def start_tangent(run, D, C, H, W, from_S_im_S_re, S_im, weight, y, from_S_im_S_re3, from_S, from_S2, S_re, dy, dfrom_S_im_S_re):
    """The first state, with tangents."""
    joined = run.empty(C, H, 2*W)
    djoined = run.empty(D, C, H, 2*W)
    run.launch(start_tangent__joined, (C, H, W), 1, [D, C, H, W, 2*W], [weight, y, from_S_im_S_re3, from_S2, from_S, dy, dfrom_S_im_S_re, joined, djoined])
    ifft = run.empty(C, H, 2*W)
    run.call(calls.ifft, ifft, joined, axes=(-2, -1), centered=True)
    run.release(joined)
    difft = run.empty(D, C, H, 2*W)
    run.call(calls.ifft, difft, djoined, axes=(-2, -1), centered=True)
    run.release(djoined)
    total = run.empty(H, W)
    run.zero(total)
    dtotal = run.empty(D, H, W)
    run.zero(dtotal)
    total2 = run.empty(H, W)
    run.zero(total2)
    dtotal2 = run.empty(D, H, W)
    run.zero(dtotal2)
    run.launch(start_tangent__total, (C, H, W), 1, [D, C, H, W, 2*W], [S_im, ifft, S_re, difft, total, dtotal, total2, dtotal2])
    run.release(ifft, difft)
    x_re = run.output('x_re', H, W)
    dx_re = run.output('dx_re', D, H, W)
    x_im = run.output('x_im', H, W)
    dx_im = run.output('dx_im', D, H, W)
    dz_im = run.output('dz_im', D, H, W)
    z_im = run.output('z_im', H, W)
    dz_re = run.output('dz_re', D, H, W)
    z_re = run.output('z_re', H, W)
    run.launch(start_tangent__x_re, (H, W), 0, [D, H, W], [from_S_im_S_re, total, from_S_im_S_re3, dtotal, dfrom_S_im_S_re, total2, dtotal2, x_re, dx_re, x_im, dx_im, dz_im, z_im, dz_re, z_re])
    run.release(total, dtotal, total2, dtotal2)
    turn = run.output('turn')
    t = run.output('t')
    run.launch(start__turn, (), None, [], [turn, t])
    return ['x_re', 'dx_re', 'x_im', 'dx_im', 'z_re', 'dz_re', 'z_im', 'dz_im', 't', 'turn']


@kernel
def signal_tangent__signal(first, last, D, H, W, n, x_im, x_re, dx_im, dx_re, signal_, dsignal_):
    for i0 in range(first, last):
        row = i0 * W
        row2 = i0 * n
        for d in range(D):
            drow = d * W * H + row
            drow2 = d * n * H + row2
            for i1 in simd(0, W):
                value = x_im[row + i1]
                value2 = x_re[row + i1]
                dvalue = dx_im[drow + i1]
                dvalue2 = dx_re[drow + i1]
                signal_[row2 + 2 * i1 + 1] = value
                signal_[row2 + 2 * i1] = value2
                dsignal_[drow2 + 2 * i1 + 1] = dvalue
                dsignal_[drow2 + 2 * i1] = dvalue2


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
FORMAT = 2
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
        'lam': {'slot': 'lam', 'low': 0.0, 'high': None, 'default': None, 'used': True, 'degree': 1.0},
    },
    'choices': {},
    'seeds': {'y': 'dy', 'lam': 'dlam'},
    'observe': {
        'name': 'y', 'sigma': 'sigma', 'level': None, 'weight': 'weight', 'fits_residual': True,
        'operators': ['diag(S)', 'fft'], 'has_matrix': False, 'channels': [], 'sample_axes': None,
        'sample_is_complex': False,
    },
    'outputs': {'x': 'complex'},
    'truth': {'x': 'true_x'},
    'settings': {'gamma': [('gamma', 'held_gamma')]},
    'adapted_states': ['t'],
    'scheme': 'fista',
    'reason': 'as asked',
    'roles': ['f (smooth): misfit(y)', 'g (simple): norm1(detail() @ wavelet("db4", levels=3) @ x)'],
    'tangent_states': {'dx_im': 'x_im', 'dx_re': 'x_re', 'dz_im': 'z_im', 'dz_re': 'z_re'},
}
PROGRAMS = [
    step, step_tangent, setup, absorb, absorb_tangent, prepare, prepare_tangent, observed, normal,
    check_weights, settings, start, adapt, review, signal, predict, results, measure, start_tangent,
    signal_tangent, predict_tangent, shapes,
]

Solver = solver_class(globals())
