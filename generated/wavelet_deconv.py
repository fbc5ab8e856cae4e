"""A solver written by `proxdsl compile` for the numba backend. Edit the model, not this file."""

from proxdsl.runtime import calls
from proxdsl.runtime.cpu import kernel
from proxdsl.runtime.cpu.scalars import absolute, isfinite, read, real, simd, sqrt, where, wrap
from proxdsl.runtime.loading import solver_class

# The model, and then any files that it imports.
SOURCES = {
    'wavelet_deconv.prox': """\
# Deconvolution with sparse orthogonal wavelet coefficients.
data  psf[h, w]
param lam

Phi = conv(psf, boundary="periodic")
Psi = wavelet("db4", levels=3)

unknown a like Psi @ [H, W]
signal  x[H, W] = Psi.T @ a
observe y[H, W] = Phi @ x + noise(sigma)

F = 1/2 * sum_squares(Phi @ x - y)
G = lam * norm1(detail() @ a)

minimize F + G
scheme fista
""",
}

# The scheme is fista, as asked.
#
#     f (smooth): sum_squares(Phi @ x - y)
#     g (simple): norm1(detail() @ a)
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
def step__joined(first, last, n, n2, n3, n4, n5, z_da1, joined, joined_rows):
    for i0 in range(first, last):
        row = i0 * n4
        row2 = joined_rows[i0]
        for i1 in simd(0, n2):
            value = z_da1[row + i1 + n3]
            joined[row2 + i1 + n5] = value


@kernel.reaching()
def step__joined2(first, last, n, n2, n3, z_dd1, z_da1, joined, joined_rows):
    for i0 in range(first, last):
        row = i0 * n2
        row2 = i0 * n3
        row3 = joined_rows[i0]
        for i1 in simd(0, n2):
            z_dd1_ = z_dd1[row + i1]
            z_da1_ = z_da1[row2 + i1]
            wrapped = wrap(i1, 2, n2)
            t = real(-0.027983769416859854) * z_dd1_ + real(-0.18703481171909309) * z_da1_ + real(-0.010597401785069032) * z_dd1[row + wrapped] + real(0.2303778133088965) * z_da1[row2 + wrapped]
            wrapped2 = wrap(i1, 1, n2)
            z_dd1_2 = z_dd1[row + wrapped2]
            z_da1_2 = z_da1[row2 + wrapped2]
            wrapped3 = wrap(i1, -1, n2)
            z_dd1_3 = z_dd1[row + wrapped3]
            z_da1_3 = z_da1[row2 + wrapped3]
            t2 = t + (real(0.030841381835560764) * z_dd1_2 + real(0.6308807679298589) * z_da1_2 + real(0.7148465705529157) * z_dd1_3 + real(0.0328830116668852) * z_da1_3)
            wrapped4 = wrap(i1, -2, n2)
            t3 = real(-0.6308807679298589) * z_dd1_3 + real(0.030841381835560764) * z_da1_3 + real(-0.2303778133088965) * z_dd1[row + wrapped4] + real(-0.010597401785069032) * z_da1[row2 + wrapped4]
            t4 = real(0.18703481171909309) * z_dd1_ + real(-0.027983769416859854) * z_da1_ + real(-0.0328830116668852) * z_dd1_2 + real(0.7148465705529157) * z_da1_2 + t3
            joined[row3 + 2 * i1 + 1] = t2
            joined[row3 + 2 * i1] = t4


@kernel.reaching(joined4=(0, 0, 0), joined5=(0, 0, 0))
def step__joined3(first, last, n, n2, n3, n4, joined4, joined5, joined4_rows, joined5_rows):
    for i0 in range(first, last):
        row = joined4_rows[i0 + n3]
        row2 = joined5_rows[i0 + n4]
        for i1 in simd(0, n2):
            value = joined4[row + i1]
            joined5[row2 + i1] = value


@kernel.reaching(joined3=(1, -2, 2), joined4=(1, -2, 2), joined5=(2, 0, 1))
def step__joined4(first, last, n, n2, joined3, joined4, joined5, joined3_rows, joined4_rows, joined5_rows):
    for i0 in range(first, last):
        row = joined3_rows[i0]
        row2 = joined4_rows[i0]
        wrapped = wrap(i0, 2, n)
        row3 = joined3_rows[wrapped]
        row4 = joined4_rows[wrapped]
        wrapped2 = wrap(i0, 1, n)
        row5 = joined3_rows[wrapped2]
        row6 = joined4_rows[wrapped2]
        wrapped3 = wrap(i0, -1, n)
        row7 = joined3_rows[wrapped3]
        row8 = joined4_rows[wrapped3]
        wrapped4 = wrap(i0, -2, n)
        row9 = joined3_rows[wrapped4]
        row10 = joined4_rows[wrapped4]
        row11 = joined5_rows[2 * i0 + 1]
        row12 = joined5_rows[2 * i0]
        for i1 in simd(0, n2):
            joined3_ = joined3[row + i1]
            joined4_ = joined4[row2 + i1]
            t = real(-0.027983769416859854) * joined3_ + real(-0.18703481171909309) * joined4_ + real(-0.010597401785069032) * joined3[row3 + i1] + real(0.2303778133088965) * joined4[row4 + i1]
            joined3_2 = joined3[row5 + i1]
            joined4_2 = joined4[row6 + i1]
            joined3_3 = joined3[row7 + i1]
            joined4_3 = joined4[row8 + i1]
            t2 = t + (real(0.030841381835560764) * joined3_2 + real(0.6308807679298589) * joined4_2 + real(0.7148465705529157) * joined3_3 + real(0.0328830116668852) * joined4_3)
            t3 = real(-0.6308807679298589) * joined3_3 + real(0.030841381835560764) * joined4_3 + real(-0.2303778133088965) * joined3[row9 + i1] + real(-0.010597401785069032) * joined4[row10 + i1]
            t4 = real(0.18703481171909309) * joined3_ + real(-0.027983769416859854) * joined4_ + real(-0.0328830116668852) * joined3_2 + real(0.7148465705529157) * joined4_2 + t3
            joined5[row11 + i1] = t2
            joined5[row12 + i1] = t4


@kernel.reaching()
def step__joined5(first, last, n, n2, n3, n4, joined5, joined6, joined5_rows, joined6_rows):
    for i0 in range(first, last):
        row = joined5_rows[i0]
        row2 = joined6_rows[i0]
        for i1 in simd(0, n2):
            value = joined5[row + i1 + n3]
            joined6[row2 + i1 + n4] = value


@kernel.reaching()
def step__joined6(first, last, n, n2, z_ad2, joined5, joined6, joined5_rows, joined6_rows):
    for i0 in range(first, last):
        row = i0 * n2
        row2 = joined5_rows[i0]
        row3 = joined6_rows[i0]
        for i1 in simd(0, n2):
            z_ad2_ = z_ad2[row + i1]
            joined5_ = joined5[row2 + i1]
            wrapped = wrap(i1, 2, n2)
            t = real(-0.027983769416859854) * z_ad2_ + real(-0.18703481171909309) * joined5_ + real(-0.010597401785069032) * z_ad2[row + wrapped] + real(0.2303778133088965) * joined5[row2 + wrapped]
            wrapped2 = wrap(i1, 1, n2)
            z_ad2_2 = z_ad2[row + wrapped2]
            joined5_2 = joined5[row2 + wrapped2]
            wrapped3 = wrap(i1, -1, n2)
            z_ad2_3 = z_ad2[row + wrapped3]
            joined5_3 = joined5[row2 + wrapped3]
            t2 = t + (real(0.030841381835560764) * z_ad2_2 + real(0.6308807679298589) * joined5_2 + real(0.7148465705529157) * z_ad2_3 + real(0.0328830116668852) * joined5_3)
            wrapped4 = wrap(i1, -2, n2)
            t3 = real(-0.6308807679298589) * z_ad2_3 + real(0.030841381835560764) * joined5_3 + real(-0.2303778133088965) * z_ad2[row + wrapped4] + real(-0.010597401785069032) * joined5[row2 + wrapped4]
            t4 = real(0.18703481171909309) * z_ad2_ + real(-0.027983769416859854) * joined5_ + real(-0.0328830116668852) * z_ad2_2 + real(0.7148465705529157) * joined5_2 + t3
            joined6[row3 + 2 * i1 + 1] = t2
            joined6[row3 + 2 * i1] = t4


@kernel.reaching(joined8=(0, 0, 0), joined9=(0, 0, 0))
def step__joined7(first, last, n, W, n2, n3, joined8, joined9, joined8_rows):
    for i0 in range(first, last):
        row = joined8_rows[i0 + n2]
        row2 = i0 * W + n3 * W
        for i1 in simd(0, W):
            value = joined8[row + i1]
            joined9[row2 + i1] = value


@kernel.reaching(joined=(1, -2, 2), joined8=(1, -2, 2), joined9=(2, 0, 1))
def step__joined8(first, last, n, W, joined, joined8, joined9, joined_rows, joined8_rows):
    for i0 in range(first, last):
        row = joined_rows[i0]
        row2 = joined8_rows[i0]
        wrapped = wrap(i0, 2, n)
        row3 = joined_rows[wrapped]
        row4 = joined8_rows[wrapped]
        wrapped2 = wrap(i0, 1, n)
        row5 = joined_rows[wrapped2]
        row6 = joined8_rows[wrapped2]
        wrapped3 = wrap(i0, -1, n)
        row7 = joined_rows[wrapped3]
        row8 = joined8_rows[wrapped3]
        wrapped4 = wrap(i0, -2, n)
        row9 = joined_rows[wrapped4]
        row10 = joined8_rows[wrapped4]
        row11 = 2 * i0 * W + W
        row12 = 2 * i0 * W
        for i1 in simd(0, W):
            joined_ = joined[row + i1]
            joined8_ = joined8[row2 + i1]
            t = real(-0.027983769416859854) * joined_ + real(-0.18703481171909309) * joined8_ + real(-0.010597401785069032) * joined[row3 + i1] + real(0.2303778133088965) * joined8[row4 + i1]
            joined_2 = joined[row5 + i1]
            joined8_2 = joined8[row6 + i1]
            joined_3 = joined[row7 + i1]
            joined8_3 = joined8[row8 + i1]
            t2 = t + (real(0.030841381835560764) * joined_2 + real(0.6308807679298589) * joined8_2 + real(0.7148465705529157) * joined_3 + real(0.0328830116668852) * joined8_3)
            t3 = real(-0.6308807679298589) * joined_3 + real(0.030841381835560764) * joined8_3 + real(-0.2303778133088965) * joined[row9 + i1] + real(-0.010597401785069032) * joined8[row10 + i1]
            t4 = real(0.18703481171909309) * joined_ + real(-0.027983769416859854) * joined8_ + real(-0.0328830116668852) * joined_2 + real(0.7148465705529157) * joined8_2 + t3
            joined9[row11 + i1] = t2
            joined9[row12 + i1] = t4


@kernel.reaching(joined9=(0, 0, 0), joined10=(0, 0, 0))
def step__joined9(first, last, n, W, n2, n3, joined9, joined10, joined10_rows):
    for i0 in range(first, last):
        row = i0 * W + n2 * W
        row2 = joined10_rows[i0 + n3]
        for i1 in simd(0, W):
            value = joined9[row + i1]
            joined10[row2 + i1] = value


@kernel.reaching(joined9=(2, -3, 4))
def step__joined10(first, last, n, W, joined9, joined10, t2, joined10_rows, t2_rows):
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
        row9 = joined10_rows[i0]
        row10 = t2_rows[i0]
        for i1 in simd(0, W):
            joined9_ = joined9[row + i1]
            joined9_2 = joined9[row2 + i1]
            joined9_3 = joined9[row3 + i1]
            joined9_4 = joined9[row4 + i1]
            joined9_5 = joined9[row5 + i1]
            joined9_6 = joined9[row6 + i1]
            joined9_7 = joined9[row7 + i1]
            joined9_8 = joined9[row8 + i1]
            t = real(-0.010597401785069032) * joined9_ + real(0.0328830116668852) * joined9_2 + real(0.030841381835560764) * joined9_3 + real(-0.18703481171909309) * joined9_4 + (real(-0.027983769416859854) * joined9_5 + real(0.6308807679298589) * joined9_6 + real(0.7148465705529157) * joined9_7 + real(0.2303778133088965) * joined9_8)
            t3 = real(-0.2303778133088965) * joined9_ + real(0.7148465705529157) * joined9_2 + real(-0.6308807679298589) * joined9_3 + real(-0.027983769416859854) * joined9_4 + (real(0.18703481171909309) * joined9_5 + real(0.030841381835560764) * joined9_6 + real(-0.0328830116668852) * joined9_7 + real(-0.010597401785069032) * joined9_8)
            joined10[row9 + i1] = t
            t2[row10 + i1] = t3


@kernel.reaching()
def step__x_ad(first, last, n, n2, joined10, lam, gamma_lam, z_ad1, gamma, from_y_blur8, t, x_ad1, joined11, total, joined10_rows, joined11_rows):
    test = lam[0] > real(0.0)
    gamma_lam_ = gamma_lam[0]
    gamma_ = gamma[0]
    t_ = t[0]
    t_next = real(0.5) * (real(1.0) + sqrt(real(1.0) + real(4.0) * (t_ * t_)))
    test2 = (where(t_ > real(32.0), real(1.0), real(0.0)) == real(0.0)) == 0
    t5 = (t_ + real(-1.0)) * (real(1) / t_next)
    for i0 in range(first, last):
        row = joined10_rows[i0]
        row2 = i0 * n2
        row3 = joined11_rows[i0]
        for i1 in simd(0, n2):
            wrapped = wrap(i1, 2, n2)
            joined10_ = joined10[row + 2 * wrapped]
            wrapped2 = wrap(i1, 1, n2)
            joined10_2 = joined10[row + 2 * wrapped2 + 1]
            joined10_3 = joined10[row + 2 * wrapped2]
            joined10_4 = joined10[row + 2 * i1 + 1]
            joined10_5 = joined10[row + 2 * i1]
            wrapped3 = wrap(i1, -1, n2)
            joined10_6 = joined10[row + 2 * wrapped3 + 1]
            joined10_7 = joined10[row + 2 * wrapped3]
            wrapped4 = wrap(i1, -2, n2)
            joined10_8 = joined10[row + 2 * wrapped4 + 1]
            t2 = real(-0.2303778133088965) * joined10_ + real(0.7148465705529157) * joined10_2 + real(-0.6308807679298589) * joined10_3 + real(-0.027983769416859854) * joined10_4 + (real(0.18703481171909309) * joined10_5 + real(0.030841381835560764) * joined10_6 + real(-0.0328830116668852) * joined10_7 + real(-0.010597401785069032) * joined10_8)
            force_ad1 = t2 - from_y_blur8[row2 + i1]
            z_ad1_ = z_ad1[row2 + i1]
            t3 = z_ad1_ - gamma_ * force_ad1
            t4 = where(t3 > real(0.0), real(1.0), where(t3 < real(0.0), real(-1.0), real(0.0)))
            x_next_ad1 = where(test, where(gamma_lam_ < absolute(t3), t3 - gamma_lam_ * t4, real(0.0)), t3)
            t6 = x_next_ad1 - x_ad1[row2 + i1]
            z_next_ad1 = x_next_ad1 + where(test2 & (absolute(x_next_ad1) == real(0.0)), real(0.0), t5 * t6)
            t7 = real(-0.010597401785069032) * joined10_ + real(0.0328830116668852) * joined10_2 + real(0.030841381835560764) * joined10_3 + real(-0.18703481171909309) * joined10_4 + (real(-0.027983769416859854) * joined10_5 + real(0.6308807679298589) * joined10_6 + real(0.7148465705529157) * joined10_7 + real(0.2303778133088965) * joined10_8)
            value = (z_ad1_ - x_next_ad1) * t6
            joined11[row3 + i1] = t7
            x_ad1[row2 + i1] = x_next_ad1
            z_ad1[row2 + i1] = z_next_ad1
            total[i0] += value


@kernel.reaching(joined11=(2, -3, 4))
def step__joined11(first, last, n, n2, joined11, joined13, t3, joined11_rows, joined13_rows, t3_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 2, n)
        row = joined11_rows[2 * wrapped]
        wrapped2 = wrap(i0, 1, n)
        row2 = joined11_rows[2 * wrapped2 + 1]
        row3 = joined11_rows[2 * wrapped2]
        row4 = joined11_rows[2 * i0 + 1]
        row5 = joined11_rows[2 * i0]
        wrapped3 = wrap(i0, -1, n)
        row6 = joined11_rows[2 * wrapped3 + 1]
        row7 = joined11_rows[2 * wrapped3]
        wrapped4 = wrap(i0, -2, n)
        row8 = joined11_rows[2 * wrapped4 + 1]
        row9 = joined13_rows[i0]
        row10 = t3_rows[i0]
        for i1 in simd(0, n2):
            joined11_ = joined11[row + i1]
            joined11_2 = joined11[row2 + i1]
            joined11_3 = joined11[row3 + i1]
            joined11_4 = joined11[row4 + i1]
            joined11_5 = joined11[row5 + i1]
            joined11_6 = joined11[row6 + i1]
            joined11_7 = joined11[row7 + i1]
            joined11_8 = joined11[row8 + i1]
            t = real(-0.010597401785069032) * joined11_ + real(0.0328830116668852) * joined11_2 + real(0.030841381835560764) * joined11_3 + real(-0.18703481171909309) * joined11_4 + (real(-0.027983769416859854) * joined11_5 + real(0.6308807679298589) * joined11_6 + real(0.7148465705529157) * joined11_7 + real(0.2303778133088965) * joined11_8)
            t2 = real(-0.2303778133088965) * joined11_ + real(0.7148465705529157) * joined11_2 + real(-0.6308807679298589) * joined11_3 + real(-0.027983769416859854) * joined11_4 + (real(0.18703481171909309) * joined11_5 + real(0.030841381835560764) * joined11_6 + real(-0.0328830116668852) * joined11_7 + real(-0.010597401785069032) * joined11_8)
            joined13[row9 + i1] = t
            t3[row10 + i1] = t2


@kernel.reaching()
def step__x_da(first, last, n, n2, lam, gamma_lam, z_da1, gamma, joined12, from_y_blur9, t, x_da1, total3, joined12_rows):
    test = lam[0] > real(0.0)
    gamma_lam_ = gamma_lam[0]
    gamma_ = gamma[0]
    t_ = t[0]
    t_next = real(0.5) * (real(1.0) + sqrt(real(1.0) + real(4.0) * (t_ * t_)))
    test2 = (where(t_ > real(32.0), real(1.0), real(0.0)) == real(0.0)) == 0
    t4 = (t_ + real(-1.0)) * (real(1) / t_next)
    for i0 in range(first, last):
        row = joined12_rows[i0]
        row2 = i0 * n2
        for i1 in simd(0, n2):
            force_da1 = joined12[row + i1] - from_y_blur9[row2 + i1]
            z_da1_ = z_da1[row2 + i1]
            t2 = z_da1_ - gamma_ * force_da1
            t3 = where(t2 > real(0.0), real(1.0), where(t2 < real(0.0), real(-1.0), real(0.0)))
            x_next_da1 = where(test, where(gamma_lam_ < absolute(t2), t2 - gamma_lam_ * t3, real(0.0)), t2)
            t5 = x_next_da1 - x_da1[row2 + i1]
            z_next_da1 = x_next_da1 + where(test2 & (absolute(x_next_da1) == real(0.0)), real(0.0), t4 * t5)
            value = (z_da1_ - x_next_da1) * t5
            x_da1[row2 + i1] = x_next_da1
            z_da1[row2 + i1] = z_next_da1
            total3[i0] += value


@kernel.reaching()
def step__x_aa(first, last, n, n2, z_aa3, gamma, joined17, from_y_blur, t, x_aa3, total9, joined17_rows):
    gamma_ = gamma[0]
    t_ = t[0]
    t_next = real(0.5) * (real(1.0) + sqrt(real(1.0) + real(4.0) * (t_ * t_)))
    test = (where(t_ > real(32.0), real(1.0), real(0.0)) == real(0.0)) == 0
    t3 = (t_ + real(-1.0)) * (real(1) / t_next)
    for i0 in range(first, last):
        row = joined17_rows[i0]
        row2 = i0 * n2
        for i1 in simd(0, n2):
            force_aa3 = joined17[row + i1] - from_y_blur[row2 + i1]
            t2 = gamma_ * force_aa3
            x_next_aa3 = z_aa3[row2 + i1] - t2
            t4 = x_next_aa3 - x_aa3[row2 + i1]
            z_next_aa3 = x_next_aa3 + where(test & (absolute(x_next_aa3) == real(0.0)), real(0.0), t3 * t4)
            value = t2 * t4
            x_aa3[row2 + i1] = x_next_aa3
            z_aa3[row2 + i1] = z_next_aa3
            total9[i0] += value


@kernel
def step__turn(first, last, total9, total7, total10, total8, total4, total6, total5, total, total3, total2, t, turn):
    turn_next = total9[0] + total7[0] + total10[0] + total8[0] + total4[0] + (total6[0] + total5[0] + total[0] + total3[0] + total2[0])
    t_ = t[0]
    t_next = real(0.5) * (real(1.0) + sqrt(real(1.0) + real(4.0) * (t_ * t_)))
    turn[0] = turn_next
    t[0] = t_next


def step(run, H, W, z_aa3, gamma, z_dd1, z_da1, z_ad1, z_dd2, z_da2, z_ad2, z_dd3, z_da3, z_ad3, blur, from_y_blur, lam, gamma_lam, from_y_blur2, from_y_blur3, from_y_blur4, from_y_blur5, from_y_blur6, from_y_blur7, from_y_blur8, from_y_blur9, from_y_blur10, t, x_aa3, x_ad3, x_da3, x_dd3, x_ad2, x_da2, x_dd2, x_ad1, x_da1, x_dd1):
    """One iteration of fista."""
    H2 = H // 2
    W2 = W // 2
    W3 = (W + 1) // 2
    H3 = (H + 1) // 2
    H4 = H3 // 2
    W4 = W3 // 2
    W5 = (W3 + 1) // 2
    H5 = (H3 + 1) // 2
    H6 = H5 // 2
    W6 = W5 // 2
    W7 = (W5 + 1) // 2
    H7 = (H5 + 1) // 2
    joined = run.rows(H2, W)
    run.launch(step__joined, (H2, W - 2*W2), 0, [H2, W - 2*W2, W2, W3, 2*W2], [z_da1, joined])
    run.launch(step__joined2, (H2, W2), 0, [H2, W2, W3], [z_dd1, z_da1, joined])
    joined2 = run.rows(H4, W3)
    run.launch(step__joined, (H4, W3 - 2*W4), 0, [H4, W3 - 2*W4, W4, W5, 2*W4], [z_da2, joined2])
    run.launch(step__joined2, (H4, W4), 0, [H4, W4, W5], [z_dd2, z_da2, joined2])
    joined3 = run.rows(H6, W5)
    run.launch(step__joined, (H6, W5 - 2*W6), 0, [H6, W5 - 2*W6, W6, W7, 2*W6], [z_da3, joined3])
    run.launch(step__joined2, (H6, W6), 0, [H6, W6, W7], [z_dd3, z_da3, joined3])
    joined4 = run.rows(H7, W5)
    run.launch(step__joined, (H7, W5 - 2*W6), 0, [H7, W5 - 2*W6, W6, W7, 2*W6], [z_aa3, joined4])
    run.launch(step__joined2, (H7, W6), 0, [H7, W6, W7], [z_ad3, z_aa3, joined4])
    joined5 = run.rows(H5, W5)
    run.launch(step__joined3, (H5 - 2*H6, W5), 0, [H5 - 2*H6, W5, H6, 2*H6], [joined4, joined5])
    run.launch(step__joined4, (H6, W5), 0, [H6, W5], [joined3, joined4, joined5])
    joined6 = run.rows(H5, W3)
    run.launch(step__joined5, (H5, W3 - 2*W4), 0, [H5, W3 - 2*W4, W4, 2*W4], [joined5, joined6])
    run.launch(step__joined6, (H5, W4), 0, [H5, W4], [z_ad2, joined5, joined6])
    joined7 = run.rows(H3, W3)
    run.launch(step__joined3, (H3 - 2*H4, W3), 0, [H3 - 2*H4, W3, H4, 2*H4], [joined6, joined7])
    run.launch(step__joined4, (H4, W3), 0, [H4, W3], [joined2, joined6, joined7])
    joined8 = run.rows(H3, W)
    run.launch(step__joined5, (H3, W - 2*W2), 0, [H3, W - 2*W2, W2, 2*W2], [joined7, joined8])
    run.launch(step__joined6, (H3, W2), 0, [H3, W2], [z_ad1, joined7, joined8])
    joined9 = run.empty(H, W)
    run.launch(step__joined7, (H - 2*H2, W), 0, [H - 2*H2, W, H2, 2*H2], [joined8, joined9])
    run.launch(step__joined8, (H2, W), 0, [H2, W], [joined, joined8, joined9])
    run.call(blur.gram, joined9, joined9)
    joined10 = run.rows(H3, W)
    run.launch(step__joined9, (H - 2*H2, W), 0, [H - 2*H2, W, 2*H2, H2], [joined9, joined10])
    t2 = run.rows(H2, W)
    run.launch(step__joined10, (H2, W), 0, [H2, W], [joined9, joined10, t2])
    run.release(joined9)
    joined11 = run.rows(H3, W3)
    run.launch(step__joined5, (H3, W - 2*W2), 0, [H3, W - 2*W2, 2*W2, W2], [joined10, joined11])
    joined12 = run.rows(H2, W3)
    run.launch(step__joined5, (H2, W - 2*W2), 0, [H2, W - 2*W2, 2*W2, W2], [t2, joined12])
    total = run.empty()
    run.launch(step__x_ad, (H3, W2), 0, [H3, W2], [joined10, lam, gamma_lam, z_ad1, gamma, from_y_blur8, t, x_ad1, joined11], [total])
    total2 = run.empty()
    run.launch(step__x_ad, (H2, W2), 0, [H2, W2], [t2, lam, gamma_lam, z_dd1, gamma, from_y_blur10, t, x_dd1, joined12], [total2])
    joined13 = run.rows(H5, W3)
    run.launch(step__joined3, (H3 - 2*H4, W3), 0, [H3 - 2*H4, W3, 2*H4, H4], [joined11, joined13])
    t3 = run.rows(H4, W3)
    run.launch(step__joined11, (H4, W3), 0, [H4, W3], [joined11, joined13, t3])
    total3 = run.empty()
    run.launch(step__x_da, (H2, W3), 0, [H2, W3], [lam, gamma_lam, z_da1, gamma, joined12, from_y_blur9, t, x_da1], [total3])
    joined14 = run.rows(H5, W5)
    run.launch(step__joined5, (H5, W3 - 2*W4), 0, [H5, W3 - 2*W4, 2*W4, W4], [joined13, joined14])
    joined15 = run.rows(H4, W5)
    run.launch(step__joined5, (H4, W3 - 2*W4), 0, [H4, W3 - 2*W4, 2*W4, W4], [t3, joined15])
    total4 = run.empty()
    run.launch(step__x_ad, (H5, W4), 0, [H5, W4], [joined13, lam, gamma_lam, z_ad2, gamma, from_y_blur5, t, x_ad2, joined14], [total4])
    total5 = run.empty()
    run.launch(step__x_ad, (H4, W4), 0, [H4, W4], [t3, lam, gamma_lam, z_dd2, gamma, from_y_blur7, t, x_dd2, joined15], [total5])
    joined16 = run.rows(H7, W5)
    run.launch(step__joined3, (H5 - 2*H6, W5), 0, [H5 - 2*H6, W5, 2*H6, H6], [joined14, joined16])
    t4 = run.rows(H6, W5)
    run.launch(step__joined11, (H6, W5), 0, [H6, W5], [joined14, joined16, t4])
    total6 = run.empty()
    run.launch(step__x_da, (H4, W5), 0, [H4, W5], [lam, gamma_lam, z_da2, gamma, joined15, from_y_blur6, t, x_da2], [total6])
    joined17 = run.rows(H7, W7)
    run.launch(step__joined5, (H7, W5 - 2*W6), 0, [H7, W5 - 2*W6, 2*W6, W6], [joined16, joined17])
    joined18 = run.rows(H6, W7)
    run.launch(step__joined5, (H6, W5 - 2*W6), 0, [H6, W5 - 2*W6, 2*W6, W6], [t4, joined18])
    total7 = run.empty()
    run.launch(step__x_ad, (H7, W6), 0, [H7, W6], [joined16, lam, gamma_lam, z_ad3, gamma, from_y_blur2, t, x_ad3, joined17], [total7])
    total8 = run.empty()
    run.launch(step__x_ad, (H6, W6), 0, [H6, W6], [t4, lam, gamma_lam, z_dd3, gamma, from_y_blur4, t, x_dd3, joined18], [total8])
    total9 = run.empty()
    run.launch(step__x_aa, (H7, W7), 0, [H7, W7], [z_aa3, gamma, joined17, from_y_blur, t, x_aa3], [total9])
    total10 = run.empty()
    run.launch(step__x_da, (H6, W7), 0, [H6, W7], [lam, gamma_lam, z_da3, gamma, joined18, from_y_blur3, t, x_da3], [total10])
    turn = run.output('turn')
    run.launch(step__turn, (), None, [], [total9, total7, total10, total8, total4, total6, total5, total, total3, total2, t, turn])
    run.release(total9, total7, total10, total8, total4, total6, total5, total, total3, total2)
    return [
        'x_aa3', 'x_ad3', 'x_da3', 'x_dd3', 'x_ad2', 'x_da2', 'x_dd2', 'x_ad1', 'x_da1', 'x_dd1', 't',
        'z_aa3', 'z_ad3', 'z_da3', 'z_dd3', 'z_ad2', 'z_da2', 'z_dd2', 'z_ad1', 'z_da1', 'z_dd1', 'turn',
    ]


@kernel.reaching()
def step_tangent__joined(first, last, D, n, n2, n3, n4, n5, z_da1, dz_da1, joined, djoined, joined_rows, djoined_rows):
    for i0 in range(first, last):
        row = i0 * n4
        for d in range(D):
            drow = d * n4 * n + row
            drow2 = djoined_rows[d * n + i0]
            for i1 in simd(0, n2):
                dvalue = dz_da1[drow + i1 + n3]
                djoined[drow2 + i1 + n5] = dvalue
    for i0 in range(first, last):
        row = i0 * n4
        row2 = joined_rows[i0]
        for i1 in simd(0, n2):
            value = z_da1[row + i1 + n3]
            joined[row2 + i1 + n5] = value


@kernel.reaching()
def step_tangent__joined2(first, last, D, n, n2, n3, z_dd1, z_da1, dz_dd1, dz_da1, joined, djoined, joined_rows, djoined_rows):
    for i0 in range(first, last):
        row = i0 * n2
        row2 = i0 * n3
        for d in range(D):
            drow = d * n2 * n + row
            drow2 = d * n3 * n + row2
            drow3 = djoined_rows[d * n + i0]
            for i1 in simd(0, n2):
                wrapped = wrap(i1, 2, n2)
                wrapped2 = wrap(i1, 1, n2)
                wrapped3 = wrap(i1, -1, n2)
                wrapped4 = wrap(i1, -2, n2)
                dz_dd1_ = dz_dd1[drow + i1]
                dz_da1_ = dz_da1[drow2 + i1]
                dt = real(-0.027983769416859854) * dz_dd1_ + real(-0.18703481171909309) * dz_da1_ + real(-0.010597401785069032) * dz_dd1[drow + wrapped] + real(0.2303778133088965) * dz_da1[drow2 + wrapped]
                dz_dd1_2 = dz_dd1[drow + wrapped2]
                dz_da1_2 = dz_da1[drow2 + wrapped2]
                dz_dd1_3 = dz_dd1[drow + wrapped3]
                dz_da1_3 = dz_da1[drow2 + wrapped3]
                dt2 = dt + (real(0.030841381835560764) * dz_dd1_2 + real(0.6308807679298589) * dz_da1_2 + real(0.7148465705529157) * dz_dd1_3 + real(0.0328830116668852) * dz_da1_3)
                dt3 = real(-0.6308807679298589) * dz_dd1_3 + real(0.030841381835560764) * dz_da1_3 + real(-0.2303778133088965) * dz_dd1[drow + wrapped4] + real(-0.010597401785069032) * dz_da1[drow2 + wrapped4]
                dt4 = real(0.18703481171909309) * dz_dd1_ + real(-0.027983769416859854) * dz_da1_ + real(-0.0328830116668852) * dz_dd1_2 + real(0.7148465705529157) * dz_da1_2 + dt3
                djoined[drow3 + 2 * i1 + 1] = dt2
                djoined[drow3 + 2 * i1] = dt4
    for i0 in range(first, last):
        row = i0 * n2
        row2 = i0 * n3
        row3 = joined_rows[i0]
        for i1 in simd(0, n2):
            z_dd1_ = z_dd1[row + i1]
            z_da1_ = z_da1[row2 + i1]
            wrapped = wrap(i1, 2, n2)
            t = real(-0.027983769416859854) * z_dd1_ + real(-0.18703481171909309) * z_da1_ + real(-0.010597401785069032) * z_dd1[row + wrapped] + real(0.2303778133088965) * z_da1[row2 + wrapped]
            wrapped2 = wrap(i1, 1, n2)
            z_dd1_2 = z_dd1[row + wrapped2]
            z_da1_2 = z_da1[row2 + wrapped2]
            wrapped3 = wrap(i1, -1, n2)
            z_dd1_3 = z_dd1[row + wrapped3]
            z_da1_3 = z_da1[row2 + wrapped3]
            t2 = t + (real(0.030841381835560764) * z_dd1_2 + real(0.6308807679298589) * z_da1_2 + real(0.7148465705529157) * z_dd1_3 + real(0.0328830116668852) * z_da1_3)
            wrapped4 = wrap(i1, -2, n2)
            t3 = real(-0.6308807679298589) * z_dd1_3 + real(0.030841381835560764) * z_da1_3 + real(-0.2303778133088965) * z_dd1[row + wrapped4] + real(-0.010597401785069032) * z_da1[row2 + wrapped4]
            t4 = real(0.18703481171909309) * z_dd1_ + real(-0.027983769416859854) * z_da1_ + real(-0.0328830116668852) * z_dd1_2 + real(0.7148465705529157) * z_da1_2 + t3
            joined[row3 + 2 * i1 + 1] = t2
            joined[row3 + 2 * i1] = t4


@kernel.reaching(joined4=(0, 0, 0), djoined4=(0, 0, 0), joined5=(0, 0, 0), djoined5=(0, 0, 0))
def step_tangent__joined3(first, last, D, n, n2, n3, n4, n5, n6, joined4, djoined4, joined5, djoined5, joined4_rows, djoined4_rows, joined5_rows, djoined5_rows):
    for i0 in range(first, last):
        for d in range(D):
            drow = djoined4_rows[d * n4 + i0 + n3]
            drow2 = djoined5_rows[d * n6 + i0 + n5]
            for i1 in simd(0, n2):
                dvalue = djoined4[drow + i1]
                djoined5[drow2 + i1] = dvalue
    for i0 in range(first, last):
        row = joined4_rows[i0 + n3]
        row2 = joined5_rows[i0 + n5]
        for i1 in simd(0, n2):
            value = joined4[row + i1]
            joined5[row2 + i1] = value


@kernel.reaching(joined3=(1, -2, 2), joined4=(1, -2, 2), djoined3=(1, -2, 2), djoined4=(1, -2, 2), joined5=(2, 0, 1), djoined5=(2, 0, 1))
def step_tangent__joined4(first, last, D, n, n2, n3, n4, joined3, joined4, djoined3, djoined4, joined5, djoined5, joined3_rows, joined4_rows, djoined3_rows, djoined4_rows, joined5_rows, djoined5_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 2, n)
        wrapped2 = wrap(i0, 1, n)
        wrapped3 = wrap(i0, -1, n)
        wrapped4 = wrap(i0, -2, n)
        for d in range(D):
            drow = djoined3_rows[d * n + i0]
            drow2 = djoined4_rows[d * n3 + i0]
            drow3 = djoined3_rows[d * n + wrapped]
            drow4 = djoined4_rows[d * n3 + wrapped]
            drow5 = djoined3_rows[d * n + wrapped2]
            drow6 = djoined4_rows[d * n3 + wrapped2]
            drow7 = djoined3_rows[d * n + wrapped3]
            drow8 = djoined4_rows[d * n3 + wrapped3]
            drow9 = djoined3_rows[d * n + wrapped4]
            drow10 = djoined4_rows[d * n3 + wrapped4]
            drow11 = djoined5_rows[d * n4 + 2 * i0 + 1]
            drow12 = djoined5_rows[d * n4 + 2 * i0]
            for i1 in simd(0, n2):
                djoined3_ = djoined3[drow + i1]
                djoined4_ = djoined4[drow2 + i1]
                dt = real(-0.027983769416859854) * djoined3_ + real(-0.18703481171909309) * djoined4_ + real(-0.010597401785069032) * djoined3[drow3 + i1] + real(0.2303778133088965) * djoined4[drow4 + i1]
                djoined3_2 = djoined3[drow5 + i1]
                djoined4_2 = djoined4[drow6 + i1]
                djoined3_3 = djoined3[drow7 + i1]
                djoined4_3 = djoined4[drow8 + i1]
                dt2 = dt + (real(0.030841381835560764) * djoined3_2 + real(0.6308807679298589) * djoined4_2 + real(0.7148465705529157) * djoined3_3 + real(0.0328830116668852) * djoined4_3)
                dt3 = real(-0.6308807679298589) * djoined3_3 + real(0.030841381835560764) * djoined4_3 + real(-0.2303778133088965) * djoined3[drow9 + i1] + real(-0.010597401785069032) * djoined4[drow10 + i1]
                dt4 = real(0.18703481171909309) * djoined3_ + real(-0.027983769416859854) * djoined4_ + real(-0.0328830116668852) * djoined3_2 + real(0.7148465705529157) * djoined4_2 + dt3
                djoined5[drow11 + i1] = dt2
                djoined5[drow12 + i1] = dt4
    for i0 in range(first, last):
        row = joined3_rows[i0]
        row2 = joined4_rows[i0]
        wrapped = wrap(i0, 2, n)
        row3 = joined3_rows[wrapped]
        row4 = joined4_rows[wrapped]
        wrapped2 = wrap(i0, 1, n)
        row5 = joined3_rows[wrapped2]
        row6 = joined4_rows[wrapped2]
        wrapped3 = wrap(i0, -1, n)
        row7 = joined3_rows[wrapped3]
        row8 = joined4_rows[wrapped3]
        wrapped4 = wrap(i0, -2, n)
        row9 = joined3_rows[wrapped4]
        row10 = joined4_rows[wrapped4]
        row11 = joined5_rows[2 * i0 + 1]
        row12 = joined5_rows[2 * i0]
        for i1 in simd(0, n2):
            joined3_ = joined3[row + i1]
            joined4_ = joined4[row2 + i1]
            t = real(-0.027983769416859854) * joined3_ + real(-0.18703481171909309) * joined4_ + real(-0.010597401785069032) * joined3[row3 + i1] + real(0.2303778133088965) * joined4[row4 + i1]
            joined3_2 = joined3[row5 + i1]
            joined4_2 = joined4[row6 + i1]
            joined3_3 = joined3[row7 + i1]
            joined4_3 = joined4[row8 + i1]
            t2 = t + (real(0.030841381835560764) * joined3_2 + real(0.6308807679298589) * joined4_2 + real(0.7148465705529157) * joined3_3 + real(0.0328830116668852) * joined4_3)
            t3 = real(-0.6308807679298589) * joined3_3 + real(0.030841381835560764) * joined4_3 + real(-0.2303778133088965) * joined3[row9 + i1] + real(-0.010597401785069032) * joined4[row10 + i1]
            t4 = real(0.18703481171909309) * joined3_ + real(-0.027983769416859854) * joined4_ + real(-0.0328830116668852) * joined3_2 + real(0.7148465705529157) * joined4_2 + t3
            joined5[row11 + i1] = t2
            joined5[row12 + i1] = t4


@kernel.reaching()
def step_tangent__joined5(first, last, D, n, n2, n3, n4, joined5, djoined5, joined6, djoined6, joined5_rows, djoined5_rows, joined6_rows, djoined6_rows):
    for i0 in range(first, last):
        for d in range(D):
            drow = djoined5_rows[d * n + i0]
            drow2 = djoined6_rows[d * n + i0]
            for i1 in simd(0, n2):
                dvalue = djoined5[drow + i1 + n3]
                djoined6[drow2 + i1 + n4] = dvalue
    for i0 in range(first, last):
        row = joined5_rows[i0]
        row2 = joined6_rows[i0]
        for i1 in simd(0, n2):
            value = joined5[row + i1 + n3]
            joined6[row2 + i1 + n4] = value


@kernel.reaching()
def step_tangent__joined6(first, last, D, n, n2, z_ad2, joined5, dz_ad2, djoined5, joined6, djoined6, joined5_rows, djoined5_rows, joined6_rows, djoined6_rows):
    for i0 in range(first, last):
        row = i0 * n2
        for d in range(D):
            drow = d * n2 * n + row
            drow2 = djoined5_rows[d * n + i0]
            drow3 = djoined6_rows[d * n + i0]
            for i1 in simd(0, n2):
                wrapped = wrap(i1, 2, n2)
                wrapped2 = wrap(i1, 1, n2)
                wrapped3 = wrap(i1, -1, n2)
                wrapped4 = wrap(i1, -2, n2)
                dz_ad2_ = dz_ad2[drow + i1]
                djoined5_ = djoined5[drow2 + i1]
                dt = real(-0.027983769416859854) * dz_ad2_ + real(-0.18703481171909309) * djoined5_ + real(-0.010597401785069032) * dz_ad2[drow + wrapped] + real(0.2303778133088965) * djoined5[drow2 + wrapped]
                dz_ad2_2 = dz_ad2[drow + wrapped2]
                djoined5_2 = djoined5[drow2 + wrapped2]
                dz_ad2_3 = dz_ad2[drow + wrapped3]
                djoined5_3 = djoined5[drow2 + wrapped3]
                dt2 = dt + (real(0.030841381835560764) * dz_ad2_2 + real(0.6308807679298589) * djoined5_2 + real(0.7148465705529157) * dz_ad2_3 + real(0.0328830116668852) * djoined5_3)
                dt3 = real(-0.6308807679298589) * dz_ad2_3 + real(0.030841381835560764) * djoined5_3 + real(-0.2303778133088965) * dz_ad2[drow + wrapped4] + real(-0.010597401785069032) * djoined5[drow2 + wrapped4]
                dt4 = real(0.18703481171909309) * dz_ad2_ + real(-0.027983769416859854) * djoined5_ + real(-0.0328830116668852) * dz_ad2_2 + real(0.7148465705529157) * djoined5_2 + dt3
                djoined6[drow3 + 2 * i1 + 1] = dt2
                djoined6[drow3 + 2 * i1] = dt4
    for i0 in range(first, last):
        row = i0 * n2
        row2 = joined5_rows[i0]
        row3 = joined6_rows[i0]
        for i1 in simd(0, n2):
            z_ad2_ = z_ad2[row + i1]
            joined5_ = joined5[row2 + i1]
            wrapped = wrap(i1, 2, n2)
            t = real(-0.027983769416859854) * z_ad2_ + real(-0.18703481171909309) * joined5_ + real(-0.010597401785069032) * z_ad2[row + wrapped] + real(0.2303778133088965) * joined5[row2 + wrapped]
            wrapped2 = wrap(i1, 1, n2)
            z_ad2_2 = z_ad2[row + wrapped2]
            joined5_2 = joined5[row2 + wrapped2]
            wrapped3 = wrap(i1, -1, n2)
            z_ad2_3 = z_ad2[row + wrapped3]
            joined5_3 = joined5[row2 + wrapped3]
            t2 = t + (real(0.030841381835560764) * z_ad2_2 + real(0.6308807679298589) * joined5_2 + real(0.7148465705529157) * z_ad2_3 + real(0.0328830116668852) * joined5_3)
            wrapped4 = wrap(i1, -2, n2)
            t3 = real(-0.6308807679298589) * z_ad2_3 + real(0.030841381835560764) * joined5_3 + real(-0.2303778133088965) * z_ad2[row + wrapped4] + real(-0.010597401785069032) * joined5[row2 + wrapped4]
            t4 = real(0.18703481171909309) * z_ad2_ + real(-0.027983769416859854) * joined5_ + real(-0.0328830116668852) * z_ad2_2 + real(0.7148465705529157) * joined5_2 + t3
            joined6[row3 + 2 * i1 + 1] = t2
            joined6[row3 + 2 * i1] = t4


@kernel.reaching(joined8=(0, 0, 0), djoined8=(0, 0, 0), joined9=(0, 0, 0), djoined9=(0, 0, 0))
def step_tangent__joined7(first, last, D, n, W, n2, n3, n4, H, joined8, djoined8, joined9, djoined9, joined8_rows, djoined8_rows):
    for i0 in range(first, last):
        row2 = i0 * W + n4 * W
        for d in range(D):
            drow = djoined8_rows[d * n3 + i0 + n2]
            drow2 = d * W * H + row2
            for i1 in simd(0, W):
                dvalue = djoined8[drow + i1]
                djoined9[drow2 + i1] = dvalue
    for i0 in range(first, last):
        row = joined8_rows[i0 + n2]
        row2 = i0 * W + n4 * W
        for i1 in simd(0, W):
            value = joined8[row + i1]
            joined9[row2 + i1] = value


@kernel.reaching(joined=(1, -2, 2), joined8=(1, -2, 2), djoined=(1, -2, 2), djoined8=(1, -2, 2), joined9=(2, 0, 1), djoined9=(2, 0, 1))
def step_tangent__joined8(first, last, D, n, W, n2, H, joined, joined8, djoined, djoined8, joined9, djoined9, joined_rows, joined8_rows, djoined_rows, djoined8_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 2, n)
        wrapped2 = wrap(i0, 1, n)
        wrapped3 = wrap(i0, -1, n)
        wrapped4 = wrap(i0, -2, n)
        row11 = 2 * i0 * W + W
        row12 = 2 * i0 * W
        for d in range(D):
            drow = djoined_rows[d * n + i0]
            drow2 = djoined8_rows[d * n2 + i0]
            drow3 = djoined_rows[d * n + wrapped]
            drow4 = djoined8_rows[d * n2 + wrapped]
            drow5 = djoined_rows[d * n + wrapped2]
            drow6 = djoined8_rows[d * n2 + wrapped2]
            drow7 = djoined_rows[d * n + wrapped3]
            drow8 = djoined8_rows[d * n2 + wrapped3]
            drow9 = djoined_rows[d * n + wrapped4]
            drow10 = djoined8_rows[d * n2 + wrapped4]
            drow11 = d * W * H + row11
            drow12 = d * W * H + row12
            for i1 in simd(0, W):
                djoined_ = djoined[drow + i1]
                djoined8_ = djoined8[drow2 + i1]
                dt = real(-0.027983769416859854) * djoined_ + real(-0.18703481171909309) * djoined8_ + real(-0.010597401785069032) * djoined[drow3 + i1] + real(0.2303778133088965) * djoined8[drow4 + i1]
                djoined_2 = djoined[drow5 + i1]
                djoined8_2 = djoined8[drow6 + i1]
                djoined_3 = djoined[drow7 + i1]
                djoined8_3 = djoined8[drow8 + i1]
                dt2 = dt + (real(0.030841381835560764) * djoined_2 + real(0.6308807679298589) * djoined8_2 + real(0.7148465705529157) * djoined_3 + real(0.0328830116668852) * djoined8_3)
                dt3 = real(-0.6308807679298589) * djoined_3 + real(0.030841381835560764) * djoined8_3 + real(-0.2303778133088965) * djoined[drow9 + i1] + real(-0.010597401785069032) * djoined8[drow10 + i1]
                dt4 = real(0.18703481171909309) * djoined_ + real(-0.027983769416859854) * djoined8_ + real(-0.0328830116668852) * djoined_2 + real(0.7148465705529157) * djoined8_2 + dt3
                djoined9[drow11 + i1] = dt2
                djoined9[drow12 + i1] = dt4
    for i0 in range(first, last):
        row = joined_rows[i0]
        row2 = joined8_rows[i0]
        wrapped = wrap(i0, 2, n)
        row3 = joined_rows[wrapped]
        row4 = joined8_rows[wrapped]
        wrapped2 = wrap(i0, 1, n)
        row5 = joined_rows[wrapped2]
        row6 = joined8_rows[wrapped2]
        wrapped3 = wrap(i0, -1, n)
        row7 = joined_rows[wrapped3]
        row8 = joined8_rows[wrapped3]
        wrapped4 = wrap(i0, -2, n)
        row9 = joined_rows[wrapped4]
        row10 = joined8_rows[wrapped4]
        row11 = 2 * i0 * W + W
        row12 = 2 * i0 * W
        for i1 in simd(0, W):
            joined_ = joined[row + i1]
            joined8_ = joined8[row2 + i1]
            t = real(-0.027983769416859854) * joined_ + real(-0.18703481171909309) * joined8_ + real(-0.010597401785069032) * joined[row3 + i1] + real(0.2303778133088965) * joined8[row4 + i1]
            joined_2 = joined[row5 + i1]
            joined8_2 = joined8[row6 + i1]
            joined_3 = joined[row7 + i1]
            joined8_3 = joined8[row8 + i1]
            t2 = t + (real(0.030841381835560764) * joined_2 + real(0.6308807679298589) * joined8_2 + real(0.7148465705529157) * joined_3 + real(0.0328830116668852) * joined8_3)
            t3 = real(-0.6308807679298589) * joined_3 + real(0.030841381835560764) * joined8_3 + real(-0.2303778133088965) * joined[row9 + i1] + real(-0.010597401785069032) * joined8[row10 + i1]
            t4 = real(0.18703481171909309) * joined_ + real(-0.027983769416859854) * joined8_ + real(-0.0328830116668852) * joined_2 + real(0.7148465705529157) * joined8_2 + t3
            joined9[row11 + i1] = t2
            joined9[row12 + i1] = t4


@kernel.reaching(joined9=(0, 0, 0), djoined9=(0, 0, 0), joined10=(0, 0, 0), djoined10=(0, 0, 0))
def step_tangent__joined9(first, last, D, n, W, n2, H, n3, n4, joined9, djoined9, joined10, djoined10, joined10_rows, djoined10_rows):
    for i0 in range(first, last):
        row = i0 * W + n2 * W
        for d in range(D):
            drow = d * W * H + row
            drow2 = djoined10_rows[d * n4 + i0 + n3]
            for i1 in simd(0, W):
                dvalue = djoined9[drow + i1]
                djoined10[drow2 + i1] = dvalue
    for i0 in range(first, last):
        row = i0 * W + n2 * W
        row2 = joined10_rows[i0 + n3]
        for i1 in simd(0, W):
            value = joined9[row + i1]
            joined10[row2 + i1] = value


@kernel.reaching(joined9=(2, -3, 4), djoined9=(2, -3, 4))
def step_tangent__joined10(first, last, D, n, W, H, n2, joined9, djoined9, joined10, djoined10, t2, dt, joined10_rows, djoined10_rows, t2_rows, dt_rows):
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
        for d in range(D):
            drow = d * W * H + row
            drow2 = d * W * H + row2
            drow3 = d * W * H + row3
            drow4 = d * W * H + row4
            drow5 = d * W * H + row5
            drow6 = d * W * H + row6
            drow7 = d * W * H + row7
            drow8 = d * W * H + row8
            drow9 = djoined10_rows[d * n2 + i0]
            drow10 = dt_rows[d * n + i0]
            for i1 in simd(0, W):
                djoined9_ = djoined9[drow + i1]
                djoined9_2 = djoined9[drow2 + i1]
                djoined9_3 = djoined9[drow3 + i1]
                djoined9_4 = djoined9[drow4 + i1]
                djoined9_5 = djoined9[drow5 + i1]
                djoined9_6 = djoined9[drow6 + i1]
                djoined9_7 = djoined9[drow7 + i1]
                djoined9_8 = djoined9[drow8 + i1]
                dt2 = real(-0.010597401785069032) * djoined9_ + real(0.0328830116668852) * djoined9_2 + real(0.030841381835560764) * djoined9_3 + real(-0.18703481171909309) * djoined9_4 + (real(-0.027983769416859854) * djoined9_5 + real(0.6308807679298589) * djoined9_6 + real(0.7148465705529157) * djoined9_7 + real(0.2303778133088965) * djoined9_8)
                dt3 = real(-0.2303778133088965) * djoined9_ + real(0.7148465705529157) * djoined9_2 + real(-0.6308807679298589) * djoined9_3 + real(-0.027983769416859854) * djoined9_4 + (real(0.18703481171909309) * djoined9_5 + real(0.030841381835560764) * djoined9_6 + real(-0.0328830116668852) * djoined9_7 + real(-0.010597401785069032) * djoined9_8)
                djoined10[drow9 + i1] = dt2
                dt[drow10 + i1] = dt3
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
        row9 = joined10_rows[i0]
        row10 = t2_rows[i0]
        for i1 in simd(0, W):
            joined9_ = joined9[row + i1]
            joined9_2 = joined9[row2 + i1]
            joined9_3 = joined9[row3 + i1]
            joined9_4 = joined9[row4 + i1]
            joined9_5 = joined9[row5 + i1]
            joined9_6 = joined9[row6 + i1]
            joined9_7 = joined9[row7 + i1]
            joined9_8 = joined9[row8 + i1]
            t = real(-0.010597401785069032) * joined9_ + real(0.0328830116668852) * joined9_2 + real(0.030841381835560764) * joined9_3 + real(-0.18703481171909309) * joined9_4 + (real(-0.027983769416859854) * joined9_5 + real(0.6308807679298589) * joined9_6 + real(0.7148465705529157) * joined9_7 + real(0.2303778133088965) * joined9_8)
            t3 = real(-0.2303778133088965) * joined9_ + real(0.7148465705529157) * joined9_2 + real(-0.6308807679298589) * joined9_3 + real(-0.027983769416859854) * joined9_4 + (real(0.18703481171909309) * joined9_5 + real(0.030841381835560764) * joined9_6 + real(-0.0328830116668852) * joined9_7 + real(-0.010597401785069032) * joined9_8)
            joined10[row9 + i1] = t
            t2[row10 + i1] = t3


@kernel.reaching()
def step_tangent__x_ad(first, last, D, n, n2, joined10, djoined10, lam, gamma_lam, z_ad1, gamma, from_y_blur8, dz_ad1, dfrom_y_blur8, dgamma_lam, t, x_ad1, dx_ad1, joined11, djoined11, total, joined10_rows, djoined10_rows, joined11_rows, djoined11_rows):
    test = lam[0] > real(0.0)
    gamma_lam_ = gamma_lam[0]
    gamma_ = gamma[0]
    t_ = t[0]
    t_next = real(0.5) * (real(1.0) + sqrt(real(1.0) + real(4.0) * (t_ * t_)))
    test3 = (where(t_ > real(32.0), real(1.0), real(0.0)) == real(0.0)) == 0
    t5 = (t_ + real(-1.0)) * (real(1) / t_next)
    for i0 in range(first, last):
        row = joined10_rows[i0]
        row2 = i0 * n2
        row3 = joined11_rows[i0]
        for d in range(D):
            final = d == D - 1
            drow = djoined10_rows[d * n + i0]
            drow2 = d * n2 * n + row2
            dgamma_lam_ = dgamma_lam[d]
            drow3 = djoined11_rows[d * n + i0]
            for i1 in simd(0, n2):
                wrapped = wrap(i1, 2, n2)
                joined10_ = joined10[row + 2 * wrapped]
                wrapped2 = wrap(i1, 1, n2)
                joined10_2 = joined10[row + 2 * wrapped2 + 1]
                joined10_3 = joined10[row + 2 * wrapped2]
                joined10_4 = joined10[row + 2 * i1 + 1]
                joined10_5 = joined10[row + 2 * i1]
                wrapped3 = wrap(i1, -1, n2)
                joined10_6 = joined10[row + 2 * wrapped3 + 1]
                joined10_7 = joined10[row + 2 * wrapped3]
                wrapped4 = wrap(i1, -2, n2)
                joined10_8 = joined10[row + 2 * wrapped4 + 1]
                t2 = real(-0.2303778133088965) * joined10_ + real(0.7148465705529157) * joined10_2 + real(-0.6308807679298589) * joined10_3 + real(-0.027983769416859854) * joined10_4 + (real(0.18703481171909309) * joined10_5 + real(0.030841381835560764) * joined10_6 + real(-0.0328830116668852) * joined10_7 + real(-0.010597401785069032) * joined10_8)
                force_ad1 = t2 - from_y_blur8[row2 + i1]
                djoined10_ = djoined10[drow + 2 * wrapped]
                djoined10_2 = djoined10[drow + 2 * wrapped2 + 1]
                djoined10_3 = djoined10[drow + 2 * wrapped2]
                djoined10_4 = djoined10[drow + 2 * i1 + 1]
                djoined10_5 = djoined10[drow + 2 * i1]
                djoined10_6 = djoined10[drow + 2 * wrapped3 + 1]
                djoined10_7 = djoined10[drow + 2 * wrapped3]
                djoined10_8 = djoined10[drow + 2 * wrapped4 + 1]
                dt = real(-0.2303778133088965) * djoined10_ + real(0.7148465705529157) * djoined10_2 + real(-0.6308807679298589) * djoined10_3 + real(-0.027983769416859854) * djoined10_4 + (real(0.18703481171909309) * djoined10_5 + real(0.030841381835560764) * djoined10_6 + real(-0.0328830116668852) * djoined10_7 + real(-0.010597401785069032) * djoined10_8)
                dforce_ad1 = dt - dfrom_y_blur8[drow2 + i1]
                z_ad1_ = z_ad1[row2 + i1]
                t3 = z_ad1_ - gamma_ * force_ad1
                test2 = gamma_lam_ < absolute(t3)
                t4 = where(t3 > real(0.0), real(1.0), where(t3 < real(0.0), real(-1.0), real(0.0)))
                x_next_ad1 = where(test, where(test2, t3 - gamma_lam_ * t4, real(0.0)), t3)
                dt2 = dz_ad1[drow2 + i1] - gamma_ * dforce_ad1
                dx_next_ad1 = where(test, where(test2, dt2 - dgamma_lam_ * t4, real(0.0)), dt2)
                test4 = test3 & (absolute(x_next_ad1) == real(0.0))
                t6 = x_next_ad1 - x_ad1[row2 + i1]
                z_next_ad1 = x_next_ad1 + where(test4, real(0.0), t5 * t6)
                dz_next_ad1 = dx_next_ad1 + where(test4, real(0.0), t5 * (dx_next_ad1 - dx_ad1[drow2 + i1]))
                t7 = real(-0.010597401785069032) * joined10_ + real(0.0328830116668852) * joined10_2 + real(0.030841381835560764) * joined10_3 + real(-0.18703481171909309) * joined10_4 + (real(-0.027983769416859854) * joined10_5 + real(0.6308807679298589) * joined10_6 + real(0.7148465705529157) * joined10_7 + real(0.2303778133088965) * joined10_8)
                dt3 = real(-0.010597401785069032) * djoined10_ + real(0.0328830116668852) * djoined10_2 + real(0.030841381835560764) * djoined10_3 + real(-0.18703481171909309) * djoined10_4 + (real(-0.027983769416859854) * djoined10_5 + real(0.6308807679298589) * djoined10_6 + real(0.7148465705529157) * djoined10_7 + real(0.2303778133088965) * djoined10_8)
                value = (z_ad1_ - x_next_ad1) * t6
                joined11[row3 + i1] = t7
                djoined11[drow3 + i1] = dt3
                x_ad1[row2 + i1] = where(final, x_next_ad1, x_ad1[row2 + i1])
                dx_ad1[drow2 + i1] = dx_next_ad1
                z_ad1[row2 + i1] = where(final, z_next_ad1, z_ad1[row2 + i1])
                dz_ad1[drow2 + i1] = dz_next_ad1
                total[i0] += where(final, value, real(0))


@kernel.reaching(joined11=(2, -3, 4), djoined11=(2, -3, 4))
def step_tangent__joined11(first, last, D, n, n2, n3, n4, joined11, djoined11, joined13, djoined13, t3, dt2, joined11_rows, djoined11_rows, joined13_rows, djoined13_rows, t3_rows, dt2_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 2, n)
        wrapped2 = wrap(i0, 1, n)
        wrapped3 = wrap(i0, -1, n)
        wrapped4 = wrap(i0, -2, n)
        for d in range(D):
            drow = djoined11_rows[d * n3 + 2 * wrapped]
            drow2 = djoined11_rows[d * n3 + 2 * wrapped2 + 1]
            drow3 = djoined11_rows[d * n3 + 2 * wrapped2]
            drow4 = djoined11_rows[d * n3 + 2 * i0 + 1]
            drow5 = djoined11_rows[d * n3 + 2 * i0]
            drow6 = djoined11_rows[d * n3 + 2 * wrapped3 + 1]
            drow7 = djoined11_rows[d * n3 + 2 * wrapped3]
            drow8 = djoined11_rows[d * n3 + 2 * wrapped4 + 1]
            drow9 = djoined13_rows[d * n4 + i0]
            drow10 = dt2_rows[d * n + i0]
            for i1 in simd(0, n2):
                djoined11_ = djoined11[drow + i1]
                djoined11_2 = djoined11[drow2 + i1]
                djoined11_3 = djoined11[drow3 + i1]
                djoined11_4 = djoined11[drow4 + i1]
                djoined11_5 = djoined11[drow5 + i1]
                djoined11_6 = djoined11[drow6 + i1]
                djoined11_7 = djoined11[drow7 + i1]
                djoined11_8 = djoined11[drow8 + i1]
                dt = real(-0.010597401785069032) * djoined11_ + real(0.0328830116668852) * djoined11_2 + real(0.030841381835560764) * djoined11_3 + real(-0.18703481171909309) * djoined11_4 + (real(-0.027983769416859854) * djoined11_5 + real(0.6308807679298589) * djoined11_6 + real(0.7148465705529157) * djoined11_7 + real(0.2303778133088965) * djoined11_8)
                dt3 = real(-0.2303778133088965) * djoined11_ + real(0.7148465705529157) * djoined11_2 + real(-0.6308807679298589) * djoined11_3 + real(-0.027983769416859854) * djoined11_4 + (real(0.18703481171909309) * djoined11_5 + real(0.030841381835560764) * djoined11_6 + real(-0.0328830116668852) * djoined11_7 + real(-0.010597401785069032) * djoined11_8)
                djoined13[drow9 + i1] = dt
                dt2[drow10 + i1] = dt3
    for i0 in range(first, last):
        wrapped = wrap(i0, 2, n)
        row = joined11_rows[2 * wrapped]
        wrapped2 = wrap(i0, 1, n)
        row2 = joined11_rows[2 * wrapped2 + 1]
        row3 = joined11_rows[2 * wrapped2]
        row4 = joined11_rows[2 * i0 + 1]
        row5 = joined11_rows[2 * i0]
        wrapped3 = wrap(i0, -1, n)
        row6 = joined11_rows[2 * wrapped3 + 1]
        row7 = joined11_rows[2 * wrapped3]
        wrapped4 = wrap(i0, -2, n)
        row8 = joined11_rows[2 * wrapped4 + 1]
        row9 = joined13_rows[i0]
        row10 = t3_rows[i0]
        for i1 in simd(0, n2):
            joined11_ = joined11[row + i1]
            joined11_2 = joined11[row2 + i1]
            joined11_3 = joined11[row3 + i1]
            joined11_4 = joined11[row4 + i1]
            joined11_5 = joined11[row5 + i1]
            joined11_6 = joined11[row6 + i1]
            joined11_7 = joined11[row7 + i1]
            joined11_8 = joined11[row8 + i1]
            t = real(-0.010597401785069032) * joined11_ + real(0.0328830116668852) * joined11_2 + real(0.030841381835560764) * joined11_3 + real(-0.18703481171909309) * joined11_4 + (real(-0.027983769416859854) * joined11_5 + real(0.6308807679298589) * joined11_6 + real(0.7148465705529157) * joined11_7 + real(0.2303778133088965) * joined11_8)
            t2 = real(-0.2303778133088965) * joined11_ + real(0.7148465705529157) * joined11_2 + real(-0.6308807679298589) * joined11_3 + real(-0.027983769416859854) * joined11_4 + (real(0.18703481171909309) * joined11_5 + real(0.030841381835560764) * joined11_6 + real(-0.0328830116668852) * joined11_7 + real(-0.010597401785069032) * joined11_8)
            joined13[row9 + i1] = t
            t3[row10 + i1] = t2


@kernel.reaching()
def step_tangent__x_da(first, last, D, n, n2, lam, gamma_lam, z_da1, gamma, joined12, from_y_blur9, dz_da1, djoined12, dfrom_y_blur9, dgamma_lam, t, x_da1, dx_da1, total3, joined12_rows, djoined12_rows):
    test = lam[0] > real(0.0)
    gamma_lam_ = gamma_lam[0]
    gamma_ = gamma[0]
    t_ = t[0]
    t_next = real(0.5) * (real(1.0) + sqrt(real(1.0) + real(4.0) * (t_ * t_)))
    test3 = (where(t_ > real(32.0), real(1.0), real(0.0)) == real(0.0)) == 0
    t4 = (t_ + real(-1.0)) * (real(1) / t_next)
    for i0 in range(first, last):
        row = joined12_rows[i0]
        row2 = i0 * n2
        for d in range(D):
            final = d == D - 1
            drow = djoined12_rows[d * n + i0]
            drow2 = d * n2 * n + row2
            dgamma_lam_ = dgamma_lam[d]
            for i1 in simd(0, n2):
                force_da1 = joined12[row + i1] - from_y_blur9[row2 + i1]
                dforce_da1 = djoined12[drow + i1] - dfrom_y_blur9[drow2 + i1]
                z_da1_ = z_da1[row2 + i1]
                t2 = z_da1_ - gamma_ * force_da1
                test2 = gamma_lam_ < absolute(t2)
                t3 = where(t2 > real(0.0), real(1.0), where(t2 < real(0.0), real(-1.0), real(0.0)))
                x_next_da1 = where(test, where(test2, t2 - gamma_lam_ * t3, real(0.0)), t2)
                dt = dz_da1[drow2 + i1] - gamma_ * dforce_da1
                dx_next_da1 = where(test, where(test2, dt - dgamma_lam_ * t3, real(0.0)), dt)
                test4 = test3 & (absolute(x_next_da1) == real(0.0))
                t5 = x_next_da1 - x_da1[row2 + i1]
                z_next_da1 = x_next_da1 + where(test4, real(0.0), t4 * t5)
                dz_next_da1 = dx_next_da1 + where(test4, real(0.0), t4 * (dx_next_da1 - dx_da1[drow2 + i1]))
                value = (z_da1_ - x_next_da1) * t5
                x_da1[row2 + i1] = where(final, x_next_da1, x_da1[row2 + i1])
                dx_da1[drow2 + i1] = dx_next_da1
                z_da1[row2 + i1] = where(final, z_next_da1, z_da1[row2 + i1])
                dz_da1[drow2 + i1] = dz_next_da1
                total3[i0] += where(final, value, real(0))


@kernel.reaching()
def step_tangent__x_aa(first, last, D, n, n2, z_aa3, gamma, joined17, from_y_blur, dz_aa3, djoined17, dfrom_y_blur, t, x_aa3, dx_aa3, total9, joined17_rows, djoined17_rows):
    gamma_ = gamma[0]
    t_ = t[0]
    t_next = real(0.5) * (real(1.0) + sqrt(real(1.0) + real(4.0) * (t_ * t_)))
    test = (where(t_ > real(32.0), real(1.0), real(0.0)) == real(0.0)) == 0
    t3 = (t_ + real(-1.0)) * (real(1) / t_next)
    for i0 in range(first, last):
        row = joined17_rows[i0]
        row2 = i0 * n2
        for d in range(D):
            final = d == D - 1
            drow = djoined17_rows[d * n + i0]
            drow2 = d * n2 * n + row2
            for i1 in simd(0, n2):
                force_aa3 = joined17[row + i1] - from_y_blur[row2 + i1]
                dforce_aa3 = djoined17[drow + i1] - dfrom_y_blur[drow2 + i1]
                t2 = gamma_ * force_aa3
                x_next_aa3 = z_aa3[row2 + i1] - t2
                dx_next_aa3 = dz_aa3[drow2 + i1] - gamma_ * dforce_aa3
                test2 = test & (absolute(x_next_aa3) == real(0.0))
                t4 = x_next_aa3 - x_aa3[row2 + i1]
                z_next_aa3 = x_next_aa3 + where(test2, real(0.0), t3 * t4)
                dz_next_aa3 = dx_next_aa3 + where(test2, real(0.0), t3 * (dx_next_aa3 - dx_aa3[drow2 + i1]))
                value = t2 * t4
                x_aa3[row2 + i1] = where(final, x_next_aa3, x_aa3[row2 + i1])
                dx_aa3[drow2 + i1] = dx_next_aa3
                z_aa3[row2 + i1] = where(final, z_next_aa3, z_aa3[row2 + i1])
                dz_aa3[drow2 + i1] = dz_next_aa3
                total9[i0] += where(final, value, real(0))


def step_tangent(run, D, H, W, z_aa3, gamma, z_dd1, z_da1, z_ad1, z_dd2, z_da2, z_ad2, z_dd3, z_da3, z_ad3, blur, from_y_blur, dz_aa3, dz_dd1, dz_da1, dz_ad1, dz_dd2, dz_da2, dz_ad2, dz_dd3, dz_da3, dz_ad3, dfrom_y_blur, lam, gamma_lam, from_y_blur2, dfrom_y_blur2, dgamma_lam, from_y_blur3, dfrom_y_blur3, from_y_blur4, dfrom_y_blur4, from_y_blur5, dfrom_y_blur5, from_y_blur6, dfrom_y_blur6, from_y_blur7, dfrom_y_blur7, from_y_blur8, dfrom_y_blur8, from_y_blur9, dfrom_y_blur9, from_y_blur10, dfrom_y_blur10, t, x_aa3, dx_aa3, x_ad3, dx_ad3, x_da3, dx_da3, x_dd3, dx_dd3, x_ad2, dx_ad2, x_da2, dx_da2, x_dd2, dx_dd2, x_ad1, dx_ad1, x_da1, dx_da1, x_dd1, dx_dd1):
    """One iteration of fista, with tangents."""
    H2 = H // 2
    W2 = W // 2
    W3 = (W + 1) // 2
    H3 = (H + 1) // 2
    H4 = H3 // 2
    W4 = W3 // 2
    W5 = (W3 + 1) // 2
    H5 = (H3 + 1) // 2
    H6 = H5 // 2
    W6 = W5 // 2
    W7 = (W5 + 1) // 2
    H7 = (H5 + 1) // 2
    joined = run.rows(H2, W)
    djoined = run.rows(D, H2, W)
    run.launch(step_tangent__joined, (H2, W - 2*W2), 0, [D, H2, W - 2*W2, W2, W3, 2*W2], [z_da1, dz_da1, joined, djoined])
    run.launch(step_tangent__joined2, (H2, W2), 0, [D, H2, W2, W3], [z_dd1, z_da1, dz_dd1, dz_da1, joined, djoined])
    joined2 = run.rows(H4, W3)
    djoined2 = run.rows(D, H4, W3)
    run.launch(step_tangent__joined, (H4, W3 - 2*W4), 0, [D, H4, W3 - 2*W4, W4, W5, 2*W4], [z_da2, dz_da2, joined2, djoined2])
    run.launch(step_tangent__joined2, (H4, W4), 0, [D, H4, W4, W5], [z_dd2, z_da2, dz_dd2, dz_da2, joined2, djoined2])
    joined3 = run.rows(H6, W5)
    djoined3 = run.rows(D, H6, W5)
    run.launch(step_tangent__joined, (H6, W5 - 2*W6), 0, [D, H6, W5 - 2*W6, W6, W7, 2*W6], [z_da3, dz_da3, joined3, djoined3])
    run.launch(step_tangent__joined2, (H6, W6), 0, [D, H6, W6, W7], [z_dd3, z_da3, dz_dd3, dz_da3, joined3, djoined3])
    joined4 = run.rows(H7, W5)
    djoined4 = run.rows(D, H7, W5)
    run.launch(step_tangent__joined, (H7, W5 - 2*W6), 0, [D, H7, W5 - 2*W6, W6, W7, 2*W6], [z_aa3, dz_aa3, joined4, djoined4])
    run.launch(step_tangent__joined2, (H7, W6), 0, [D, H7, W6, W7], [z_ad3, z_aa3, dz_ad3, dz_aa3, joined4, djoined4])
    joined5 = run.rows(H5, W5)
    djoined5 = run.rows(D, H5, W5)
    run.launch(step_tangent__joined3, (H5 - 2*H6, W5), 0, [D, H5 - 2*H6, W5, H6, H7, 2*H6, H5], [joined4, djoined4, joined5, djoined5])
    run.launch(step_tangent__joined4, (H6, W5), 0, [D, H6, W5, H7, H5], [joined3, joined4, djoined3, djoined4, joined5, djoined5])
    joined6 = run.rows(H5, W3)
    djoined6 = run.rows(D, H5, W3)
    run.launch(step_tangent__joined5, (H5, W3 - 2*W4), 0, [D, H5, W3 - 2*W4, W4, 2*W4], [joined5, djoined5, joined6, djoined6])
    run.launch(step_tangent__joined6, (H5, W4), 0, [D, H5, W4], [z_ad2, joined5, dz_ad2, djoined5, joined6, djoined6])
    joined7 = run.rows(H3, W3)
    djoined7 = run.rows(D, H3, W3)
    run.launch(step_tangent__joined3, (H3 - 2*H4, W3), 0, [D, H3 - 2*H4, W3, H4, H5, 2*H4, H3], [joined6, djoined6, joined7, djoined7])
    run.launch(step_tangent__joined4, (H4, W3), 0, [D, H4, W3, H5, H3], [joined2, joined6, djoined2, djoined6, joined7, djoined7])
    joined8 = run.rows(H3, W)
    djoined8 = run.rows(D, H3, W)
    run.launch(step_tangent__joined5, (H3, W - 2*W2), 0, [D, H3, W - 2*W2, W2, 2*W2], [joined7, djoined7, joined8, djoined8])
    run.launch(step_tangent__joined6, (H3, W2), 0, [D, H3, W2], [z_ad1, joined7, dz_ad1, djoined7, joined8, djoined8])
    joined9 = run.empty(H, W)
    djoined9 = run.empty(D, H, W)
    run.launch(step_tangent__joined7, (H - 2*H2, W), 0, [D, H - 2*H2, W, H2, H3, 2*H2, H], [joined8, djoined8, joined9, djoined9])
    run.launch(step_tangent__joined8, (H2, W), 0, [D, H2, W, H3, H], [joined, joined8, djoined, djoined8, joined9, djoined9])
    run.call(blur.gram, joined9, joined9)
    run.call(blur.gram, djoined9, djoined9)
    joined10 = run.rows(H3, W)
    djoined10 = run.rows(D, H3, W)
    run.launch(step_tangent__joined9, (H - 2*H2, W), 0, [D, H - 2*H2, W, 2*H2, H, H2, H3], [joined9, djoined9, joined10, djoined10])
    t2 = run.rows(H2, W)
    dt = run.rows(D, H2, W)
    run.launch(step_tangent__joined10, (H2, W), 0, [D, H2, W, H, H3], [joined9, djoined9, joined10, djoined10, t2, dt])
    run.release(joined9, djoined9)
    joined11 = run.rows(H3, W3)
    djoined11 = run.rows(D, H3, W3)
    run.launch(step_tangent__joined5, (H3, W - 2*W2), 0, [D, H3, W - 2*W2, 2*W2, W2], [joined10, djoined10, joined11, djoined11])
    joined12 = run.rows(H2, W3)
    djoined12 = run.rows(D, H2, W3)
    run.launch(step_tangent__joined5, (H2, W - 2*W2), 0, [D, H2, W - 2*W2, 2*W2, W2], [t2, dt, joined12, djoined12])
    total = run.empty()
    run.launch(step_tangent__x_ad, (H3, W2), 0, [D, H3, W2], [joined10, djoined10, lam, gamma_lam, z_ad1, gamma, from_y_blur8, dz_ad1, dfrom_y_blur8, dgamma_lam, t, x_ad1, dx_ad1, joined11, djoined11], [total])
    total2 = run.empty()
    run.launch(step_tangent__x_ad, (H2, W2), 0, [D, H2, W2], [t2, dt, lam, gamma_lam, z_dd1, gamma, from_y_blur10, dz_dd1, dfrom_y_blur10, dgamma_lam, t, x_dd1, dx_dd1, joined12, djoined12], [total2])
    joined13 = run.rows(H5, W3)
    djoined13 = run.rows(D, H5, W3)
    run.launch(step_tangent__joined3, (H3 - 2*H4, W3), 0, [D, H3 - 2*H4, W3, 2*H4, H3, H4, H5], [joined11, djoined11, joined13, djoined13])
    t3 = run.rows(H4, W3)
    dt2 = run.rows(D, H4, W3)
    run.launch(step_tangent__joined11, (H4, W3), 0, [D, H4, W3, H3, H5], [joined11, djoined11, joined13, djoined13, t3, dt2])
    total3 = run.empty()
    run.launch(step_tangent__x_da, (H2, W3), 0, [D, H2, W3], [lam, gamma_lam, z_da1, gamma, joined12, from_y_blur9, dz_da1, djoined12, dfrom_y_blur9, dgamma_lam, t, x_da1, dx_da1], [total3])
    joined14 = run.rows(H5, W5)
    djoined14 = run.rows(D, H5, W5)
    run.launch(step_tangent__joined5, (H5, W3 - 2*W4), 0, [D, H5, W3 - 2*W4, 2*W4, W4], [joined13, djoined13, joined14, djoined14])
    joined15 = run.rows(H4, W5)
    djoined15 = run.rows(D, H4, W5)
    run.launch(step_tangent__joined5, (H4, W3 - 2*W4), 0, [D, H4, W3 - 2*W4, 2*W4, W4], [t3, dt2, joined15, djoined15])
    total4 = run.empty()
    run.launch(step_tangent__x_ad, (H5, W4), 0, [D, H5, W4], [joined13, djoined13, lam, gamma_lam, z_ad2, gamma, from_y_blur5, dz_ad2, dfrom_y_blur5, dgamma_lam, t, x_ad2, dx_ad2, joined14, djoined14], [total4])
    total5 = run.empty()
    run.launch(step_tangent__x_ad, (H4, W4), 0, [D, H4, W4], [t3, dt2, lam, gamma_lam, z_dd2, gamma, from_y_blur7, dz_dd2, dfrom_y_blur7, dgamma_lam, t, x_dd2, dx_dd2, joined15, djoined15], [total5])
    joined16 = run.rows(H7, W5)
    djoined16 = run.rows(D, H7, W5)
    run.launch(step_tangent__joined3, (H5 - 2*H6, W5), 0, [D, H5 - 2*H6, W5, 2*H6, H5, H6, H7], [joined14, djoined14, joined16, djoined16])
    t4 = run.rows(H6, W5)
    dt3 = run.rows(D, H6, W5)
    run.launch(step_tangent__joined11, (H6, W5), 0, [D, H6, W5, H5, H7], [joined14, djoined14, joined16, djoined16, t4, dt3])
    total6 = run.empty()
    run.launch(step_tangent__x_da, (H4, W5), 0, [D, H4, W5], [lam, gamma_lam, z_da2, gamma, joined15, from_y_blur6, dz_da2, djoined15, dfrom_y_blur6, dgamma_lam, t, x_da2, dx_da2], [total6])
    joined17 = run.rows(H7, W7)
    djoined17 = run.rows(D, H7, W7)
    run.launch(step_tangent__joined5, (H7, W5 - 2*W6), 0, [D, H7, W5 - 2*W6, 2*W6, W6], [joined16, djoined16, joined17, djoined17])
    joined18 = run.rows(H6, W7)
    djoined18 = run.rows(D, H6, W7)
    run.launch(step_tangent__joined5, (H6, W5 - 2*W6), 0, [D, H6, W5 - 2*W6, 2*W6, W6], [t4, dt3, joined18, djoined18])
    total7 = run.empty()
    run.launch(step_tangent__x_ad, (H7, W6), 0, [D, H7, W6], [joined16, djoined16, lam, gamma_lam, z_ad3, gamma, from_y_blur2, dz_ad3, dfrom_y_blur2, dgamma_lam, t, x_ad3, dx_ad3, joined17, djoined17], [total7])
    total8 = run.empty()
    run.launch(step_tangent__x_ad, (H6, W6), 0, [D, H6, W6], [t4, dt3, lam, gamma_lam, z_dd3, gamma, from_y_blur4, dz_dd3, dfrom_y_blur4, dgamma_lam, t, x_dd3, dx_dd3, joined18, djoined18], [total8])
    total9 = run.empty()
    run.launch(step_tangent__x_aa, (H7, W7), 0, [D, H7, W7], [z_aa3, gamma, joined17, from_y_blur, dz_aa3, djoined17, dfrom_y_blur, t, x_aa3, dx_aa3], [total9])
    total10 = run.empty()
    run.launch(step_tangent__x_da, (H6, W7), 0, [D, H6, W7], [lam, gamma_lam, z_da3, gamma, joined18, from_y_blur3, dz_da3, djoined18, dfrom_y_blur3, dgamma_lam, t, x_da3, dx_da3], [total10])
    turn = run.output('turn')
    run.launch(step__turn, (), None, [], [total9, total7, total10, total8, total4, total6, total5, total, total3, total2, t, turn])
    run.release(total9, total7, total10, total8, total4, total6, total5, total, total3, total2)
    return [
        'x_aa3', 'dx_aa3', 'x_ad3', 'dx_ad3', 'x_da3', 'dx_da3', 'x_dd3', 'dx_dd3', 'x_ad2', 'dx_ad2',
        'x_da2', 'dx_da2', 'x_dd2', 'dx_dd2', 'x_ad1', 'dx_ad1', 'x_da1', 'dx_da1', 'x_dd1', 'dx_dd1', 't',
        'z_aa3', 'dz_aa3', 'z_ad3', 'dz_ad3', 'z_da3', 'dz_da3', 'z_dd3', 'dz_dd3', 'z_ad2', 'dz_ad2',
        'z_da2', 'dz_da2', 'z_dd2', 'dz_dd2', 'z_ad1', 'dz_ad1', 'z_da1', 'dz_da1', 'z_dd1', 'dz_dd1', 'turn',
    ]


def setup(real, xp, H, W, psf, eps):
    """What depends on the data alone."""
    H2 = (H + 1) // 2
    W2 = (W + 1) // 2
    H3 = (H2 + 1) // 2
    W3 = (W2 + 1) // 2
    H4 = (H3 + 1) // 2
    W4 = (W3 + 1) // 2
    W5 = W3 // 2
    H5 = H3 // 2
    W6 = W2 // 2
    H6 = H2 // 2
    W7 = W // 2
    H7 = H // 2
    blur = calls.Convolution(psf, sizes=(H, W), axes=(-2, -1), boundary='periodic', normalize=False, name='psf')
    t = real(blur.norm())
    t2 = t * t
    t3 = t2 > 0.0
    t4 = real(H4*W4) + real(H4*W5) + real(H5*W4) + real(H5*W5) + real(H3*W6) + (real(H6*W3) + real(H6*W6) + real(H2*W7) + real(H7*W2) + real(H7*W7))
    t5 = 50.0 * t2
    return {
        'blur': blur,
        'from_blur': t2,
        'from_blur2': xp.where(t3, 1 / t2, 0.0),
        'from_sizes': 1 / t4,
        'from_blur3': xp.where(t3, t2, 1.0),
        'from_eps': xp.where(eps > 1e-10, real(1e+19), 1e+154),
        'from_sizes2': xp.sqrt(t4),
        'from_blur4': xp.where(t5 > 0.0, t5, xp.inf),
        'from_eps2': 0.2 * (1 / xp.sqrt(eps)),
        'from_eps3': 4.0 * eps,
    }


@kernel.reaching()
def absorb__from_y_blur(first, last, n, n2, n3, n4, n5, t, from_y_blur9, t_rows):
    for i0 in range(first, last):
        row = t_rows[i0]
        row2 = i0 * n5
        for i1 in simd(0, n2):
            value = t[row + i1 + n3]
            from_y_blur9[row2 + i1 + n4] = value


@kernel.reaching()
def absorb__from_y_blur2(first, last, n, n2, joined, from_blur2, joined2, from_y_blur8, total, joined_rows, joined2_rows):
    from_blur2_ = from_blur2[0]
    for i0 in range(first, last):
        row = joined_rows[i0]
        row2 = joined2_rows[i0]
        row3 = i0 * n2
        for i1 in simd(0, n2):
            wrapped = wrap(i1, 2, n2)
            joined_ = joined[row + 2 * wrapped]
            wrapped2 = wrap(i1, 1, n2)
            joined_2 = joined[row + 2 * wrapped2 + 1]
            joined_3 = joined[row + 2 * wrapped2]
            joined_4 = joined[row + 2 * i1 + 1]
            joined_5 = joined[row + 2 * i1]
            wrapped3 = wrap(i1, -1, n2)
            joined_6 = joined[row + 2 * wrapped3 + 1]
            joined_7 = joined[row + 2 * wrapped3]
            wrapped4 = wrap(i1, -2, n2)
            joined_8 = joined[row + 2 * wrapped4 + 1]
            t = real(-0.010597401785069032) * joined_ + real(0.0328830116668852) * joined_2 + real(0.030841381835560764) * joined_3 + real(-0.18703481171909309) * joined_4 + (real(-0.027983769416859854) * joined_5 + real(0.6308807679298589) * joined_6 + real(0.7148465705529157) * joined_7 + real(0.2303778133088965) * joined_8)
            t2 = real(-0.2303778133088965) * joined_ + real(0.7148465705529157) * joined_2 + real(-0.6308807679298589) * joined_3 + real(-0.027983769416859854) * joined_4 + (real(0.18703481171909309) * joined_5 + real(0.030841381835560764) * joined_6 + real(-0.0328830116668852) * joined_7 + real(-0.010597401785069032) * joined_8)
            t3 = from_blur2_ * t2
            value = t3 * t3
            joined2[row2 + i1] = t
            from_y_blur8[row3 + i1] = t2
            total[i0] += value


@kernel.reaching()
def absorb__from_y_blur3(first, last, n, n2, n3, t, from_blur2, from_y_blur9, from_y_blur10, total2, t_rows):
    from_blur2_ = from_blur2[0]
    for i0 in range(first, last):
        row = t_rows[i0]
        row2 = i0 * n3
        row3 = i0 * n2
        for i1 in simd(0, n2):
            wrapped = wrap(i1, 2, n2)
            t_ = t[row + 2 * wrapped]
            wrapped2 = wrap(i1, 1, n2)
            t_2 = t[row + 2 * wrapped2 + 1]
            t_3 = t[row + 2 * wrapped2]
            t_4 = t[row + 2 * i1 + 1]
            t_5 = t[row + 2 * i1]
            wrapped3 = wrap(i1, -1, n2)
            t_6 = t[row + 2 * wrapped3 + 1]
            t_7 = t[row + 2 * wrapped3]
            wrapped4 = wrap(i1, -2, n2)
            t_8 = t[row + 2 * wrapped4 + 1]
            t2 = real(-0.010597401785069032) * t_ + real(0.0328830116668852) * t_2 + real(0.030841381835560764) * t_3 + real(-0.18703481171909309) * t_4 + (real(-0.027983769416859854) * t_5 + real(0.6308807679298589) * t_6 + real(0.7148465705529157) * t_7 + real(0.2303778133088965) * t_8)
            t3 = real(-0.2303778133088965) * t_ + real(0.7148465705529157) * t_2 + real(-0.6308807679298589) * t_3 + real(-0.027983769416859854) * t_4 + (real(0.18703481171909309) * t_5 + real(0.030841381835560764) * t_6 + real(-0.0328830116668852) * t_7 + real(-0.010597401785069032) * t_8)
            t4 = from_blur2_ * t3
            value = t4 * t4
            from_y_blur9[row2 + i1] = t2
            from_y_blur10[row3 + i1] = t3
            total2[i0] += value


@kernel.reaching()
def absorb__total(first, last, n, n2, from_blur2, from_y_blur9, total3):
    from_blur2_ = from_blur2[0]
    for i0 in range(first, last):
        row = i0 * n2
        for i1 in simd(0, n2):
            t = from_blur2_ * from_y_blur9[row + i1]
            value = t * t
            total3[i0] += value


@kernel
def absorb__from_blur_y(first, last, total9, total7, total10, total8, total4, total6, total5, total, total3, total2, from_sizes, from_blur3, from_eps, from_sizes2, from_blur_y3, from_blur_y2, from_blur_y):
    t = total9[0] + total7[0] + total10[0] + total8[0] + total4[0] + (total6[0] + total5[0] + total[0] + total3[0] + total2[0])
    t2 = sqrt(t * from_sizes[0])
    t3 = where(t2 > real(0.0), t2, real(1.0))
    t4 = t3 * from_blur3[0]
    from_eps_ = from_eps[0]
    test = (where(t4 < t3, t4, t3) * from_eps_ > real(3.0)) & (where(t3 < t4, t4, t3) * from_sizes2[0] < from_eps_)
    value = real(1) / t3
    value2 = where(test, real(1.0), real(0.0))
    from_blur_y3[0] = value
    from_blur_y2[0] = value2
    from_blur_y[0] = t3


def absorb(run, H, W, y, blur, from_blur2, from_sizes, from_blur3, from_eps, from_sizes2):
    """What depends on the measurements."""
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
    adjoint = run.empty(H, W)
    run.call(blur.adjoint, adjoint, y)
    joined = run.rows(H2, W)
    run.launch(step__joined9, (H - 2*H3, W), 0, [H - 2*H3, W, 2*H3, H3], [adjoint, joined])
    t = run.rows(H3, W)
    run.launch(step__joined10, (H3, W), 0, [H3, W], [adjoint, joined, t])
    run.release(adjoint)
    joined2 = run.rows(H2, W2)
    run.launch(step__joined5, (H2, W - 2*W3), 0, [H2, W - 2*W3, 2*W3, W3], [joined, joined2])
    from_y_blur9 = run.output('from_y_blur9', H3, W2)
    run.launch(absorb__from_y_blur, (H3, W - 2*W3), 0, [H3, W - 2*W3, 2*W3, W3, W2], [t, from_y_blur9])
    from_y_blur8 = run.output('from_y_blur8', H2, W3)
    total = run.empty()
    run.launch(absorb__from_y_blur2, (H2, W3), 0, [H2, W3], [joined, from_blur2, joined2, from_y_blur8], [total])
    from_y_blur10 = run.output('from_y_blur10', H3, W3)
    total2 = run.empty()
    run.launch(absorb__from_y_blur3, (H3, W3), 0, [H3, W3, W2], [t, from_blur2, from_y_blur9, from_y_blur10], [total2])
    joined3 = run.rows(H4, W2)
    run.launch(step__joined3, (H2 - 2*H5, W2), 0, [H2 - 2*H5, W2, 2*H5, H5], [joined2, joined3])
    t2 = run.rows(H5, W2)
    run.launch(step__joined11, (H5, W2), 0, [H5, W2], [joined2, joined3, t2])
    total3 = run.empty()
    run.launch(absorb__total, (H3, W2), 0, [H3, W2], [from_blur2, from_y_blur9], [total3])
    joined4 = run.rows(H4, W4)
    run.launch(step__joined5, (H4, W2 - 2*W5), 0, [H4, W2 - 2*W5, 2*W5, W5], [joined3, joined4])
    from_y_blur6 = run.output('from_y_blur6', H5, W4)
    run.launch(absorb__from_y_blur, (H5, W2 - 2*W5), 0, [H5, W2 - 2*W5, 2*W5, W5, W4], [t2, from_y_blur6])
    from_y_blur5 = run.output('from_y_blur5', H4, W5)
    total4 = run.empty()
    run.launch(absorb__from_y_blur2, (H4, W5), 0, [H4, W5], [joined3, from_blur2, joined4, from_y_blur5], [total4])
    from_y_blur7 = run.output('from_y_blur7', H5, W5)
    total5 = run.empty()
    run.launch(absorb__from_y_blur3, (H5, W5), 0, [H5, W5, W4], [t2, from_blur2, from_y_blur6, from_y_blur7], [total5])
    joined5 = run.rows(H6, W4)
    run.launch(step__joined3, (H4 - 2*H7, W4), 0, [H4 - 2*H7, W4, 2*H7, H7], [joined4, joined5])
    t3 = run.rows(H7, W4)
    run.launch(step__joined11, (H7, W4), 0, [H7, W4], [joined4, joined5, t3])
    total6 = run.empty()
    run.launch(absorb__total, (H5, W4), 0, [H5, W4], [from_blur2, from_y_blur6], [total6])
    from_y_blur = run.output('from_y_blur', H6, W6)
    run.launch(absorb__from_y_blur, (H6, W4 - 2*W7), 0, [H6, W4 - 2*W7, 2*W7, W7, W6], [joined5, from_y_blur])
    from_y_blur3 = run.output('from_y_blur3', H7, W6)
    run.launch(absorb__from_y_blur, (H7, W4 - 2*W7), 0, [H7, W4 - 2*W7, 2*W7, W7, W6], [t3, from_y_blur3])
    from_y_blur2 = run.output('from_y_blur2', H6, W7)
    total7 = run.empty()
    run.launch(absorb__from_y_blur3, (H6, W7), 0, [H6, W7, W6], [joined5, from_blur2, from_y_blur, from_y_blur2], [total7])
    from_y_blur4 = run.output('from_y_blur4', H7, W7)
    total8 = run.empty()
    run.launch(absorb__from_y_blur3, (H7, W7), 0, [H7, W7, W6], [t3, from_blur2, from_y_blur3, from_y_blur4], [total8])
    total9 = run.empty()
    run.launch(absorb__total, (H6, W6), 0, [H6, W6], [from_blur2, from_y_blur], [total9])
    total10 = run.empty()
    run.launch(absorb__total, (H7, W6), 0, [H7, W6], [from_blur2, from_y_blur3], [total10])
    from_blur_y3 = run.output('from_blur_y3')
    from_blur_y2 = run.output('from_blur_y2')
    from_blur_y = run.output('from_blur_y')
    run.launch(absorb__from_blur_y, (), None, [], [total9, total7, total10, total8, total4, total6, total5, total, total3, total2, from_sizes, from_blur3, from_eps, from_sizes2, from_blur_y3, from_blur_y2, from_blur_y])
    run.release(total9, total7, total10, total8, total4, total6, total5, total, total3, total2)
    return [
        'from_y_blur', 'from_y_blur2', 'from_y_blur3', 'from_y_blur4', 'from_y_blur5', 'from_y_blur6',
        'from_y_blur7', 'from_y_blur8', 'from_y_blur9', 'from_y_blur10', 'from_blur_y', 'from_blur_y2',
        'from_blur_y3',
    ]


@kernel.reaching(dadjoint=(0, 0, 0), djoined=(0, 0, 0))
def absorb_tangent__djoined(first, last, D, n, W, n2, H, n3, n4, dadjoint, djoined, djoined_rows):
    for i0 in range(first, last):
        row = i0 * W + n2 * W
        for d in range(D):
            drow = d * W * H + row
            drow2 = djoined_rows[d * n4 + i0 + n3]
            for i1 in simd(0, W):
                dvalue = dadjoint[drow + i1]
                djoined[drow2 + i1] = dvalue


@kernel.reaching(dadjoint=(2, -3, 4))
def absorb_tangent__djoined2(first, last, D, n, W, H, n2, dadjoint, djoined, dt, djoined_rows, dt_rows):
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
        for d in range(D):
            drow = d * W * H + row
            drow2 = d * W * H + row2
            drow3 = d * W * H + row3
            drow4 = d * W * H + row4
            drow5 = d * W * H + row5
            drow6 = d * W * H + row6
            drow7 = d * W * H + row7
            drow8 = d * W * H + row8
            drow9 = djoined_rows[d * n2 + i0]
            drow10 = dt_rows[d * n + i0]
            for i1 in simd(0, W):
                dadjoint_ = dadjoint[drow + i1]
                dadjoint_2 = dadjoint[drow2 + i1]
                dadjoint_3 = dadjoint[drow3 + i1]
                dadjoint_4 = dadjoint[drow4 + i1]
                dadjoint_5 = dadjoint[drow5 + i1]
                dadjoint_6 = dadjoint[drow6 + i1]
                dadjoint_7 = dadjoint[drow7 + i1]
                dadjoint_8 = dadjoint[drow8 + i1]
                dt2 = real(-0.010597401785069032) * dadjoint_ + real(0.0328830116668852) * dadjoint_2 + real(0.030841381835560764) * dadjoint_3 + real(-0.18703481171909309) * dadjoint_4 + (real(-0.027983769416859854) * dadjoint_5 + real(0.6308807679298589) * dadjoint_6 + real(0.7148465705529157) * dadjoint_7 + real(0.2303778133088965) * dadjoint_8)
                dt3 = real(-0.2303778133088965) * dadjoint_ + real(0.7148465705529157) * dadjoint_2 + real(-0.6308807679298589) * dadjoint_3 + real(-0.027983769416859854) * dadjoint_4 + (real(0.18703481171909309) * dadjoint_5 + real(0.030841381835560764) * dadjoint_6 + real(-0.0328830116668852) * dadjoint_7 + real(-0.010597401785069032) * dadjoint_8)
                djoined[drow9 + i1] = dt2
                dt[drow10 + i1] = dt3


@kernel.reaching()
def absorb_tangent__djoined3(first, last, D, n, n2, n3, n4, djoined, djoined2, djoined_rows, djoined2_rows):
    for i0 in range(first, last):
        for d in range(D):
            drow = djoined_rows[d * n + i0]
            drow2 = djoined2_rows[d * n + i0]
            for i1 in simd(0, n2):
                dvalue = djoined[drow + i1 + n3]
                djoined2[drow2 + i1 + n4] = dvalue


@kernel.reaching()
def absorb_tangent__dfrom_y_blur(first, last, D, n, n2, djoined, djoined2, dfrom_y_blur8, djoined_rows, djoined2_rows):
    for i0 in range(first, last):
        row = i0 * n2
        for d in range(D):
            drow = djoined_rows[d * n + i0]
            drow2 = djoined2_rows[d * n + i0]
            drow3 = d * n2 * n + row
            for i1 in simd(0, n2):
                wrapped = wrap(i1, 2, n2)
                djoined_ = djoined[drow + 2 * wrapped]
                wrapped2 = wrap(i1, 1, n2)
                djoined_2 = djoined[drow + 2 * wrapped2 + 1]
                djoined_3 = djoined[drow + 2 * wrapped2]
                djoined_4 = djoined[drow + 2 * i1 + 1]
                djoined_5 = djoined[drow + 2 * i1]
                wrapped3 = wrap(i1, -1, n2)
                djoined_6 = djoined[drow + 2 * wrapped3 + 1]
                djoined_7 = djoined[drow + 2 * wrapped3]
                wrapped4 = wrap(i1, -2, n2)
                djoined_8 = djoined[drow + 2 * wrapped4 + 1]
                dt = real(-0.010597401785069032) * djoined_ + real(0.0328830116668852) * djoined_2 + real(0.030841381835560764) * djoined_3 + real(-0.18703481171909309) * djoined_4 + (real(-0.027983769416859854) * djoined_5 + real(0.6308807679298589) * djoined_6 + real(0.7148465705529157) * djoined_7 + real(0.2303778133088965) * djoined_8)
                dt2 = real(-0.2303778133088965) * djoined_ + real(0.7148465705529157) * djoined_2 + real(-0.6308807679298589) * djoined_3 + real(-0.027983769416859854) * djoined_4 + (real(0.18703481171909309) * djoined_5 + real(0.030841381835560764) * djoined_6 + real(-0.0328830116668852) * djoined_7 + real(-0.010597401785069032) * djoined_8)
                djoined2[drow2 + i1] = dt
                dfrom_y_blur8[drow3 + i1] = dt2


@kernel.reaching()
def absorb_tangent__dfrom_y_blur2(first, last, D, n, n2, n3, n4, n5, dt, dfrom_y_blur9, dt_rows):
    for i0 in range(first, last):
        row = i0 * n5
        for d in range(D):
            drow = dt_rows[d * n + i0]
            drow2 = d * n5 * n + row
            for i1 in simd(0, n2):
                dvalue = dt[drow + i1 + n3]
                dfrom_y_blur9[drow2 + i1 + n4] = dvalue


@kernel.reaching()
def absorb_tangent__dfrom_y_blur3(first, last, D, n, n2, n3, dt, dfrom_y_blur9, dfrom_y_blur10, dt_rows):
    for i0 in range(first, last):
        row = i0 * n3
        row2 = i0 * n2
        for d in range(D):
            drow = dt_rows[d * n + i0]
            drow2 = d * n3 * n + row
            drow3 = d * n2 * n + row2
            for i1 in simd(0, n2):
                wrapped = wrap(i1, 2, n2)
                dt_ = dt[drow + 2 * wrapped]
                wrapped2 = wrap(i1, 1, n2)
                dt_2 = dt[drow + 2 * wrapped2 + 1]
                dt_3 = dt[drow + 2 * wrapped2]
                dt_4 = dt[drow + 2 * i1 + 1]
                dt_5 = dt[drow + 2 * i1]
                wrapped3 = wrap(i1, -1, n2)
                dt_6 = dt[drow + 2 * wrapped3 + 1]
                dt_7 = dt[drow + 2 * wrapped3]
                wrapped4 = wrap(i1, -2, n2)
                dt_8 = dt[drow + 2 * wrapped4 + 1]
                dt2 = real(-0.010597401785069032) * dt_ + real(0.0328830116668852) * dt_2 + real(0.030841381835560764) * dt_3 + real(-0.18703481171909309) * dt_4 + (real(-0.027983769416859854) * dt_5 + real(0.6308807679298589) * dt_6 + real(0.7148465705529157) * dt_7 + real(0.2303778133088965) * dt_8)
                dt3 = real(-0.2303778133088965) * dt_ + real(0.7148465705529157) * dt_2 + real(-0.6308807679298589) * dt_3 + real(-0.027983769416859854) * dt_4 + (real(0.18703481171909309) * dt_5 + real(0.030841381835560764) * dt_6 + real(-0.0328830116668852) * dt_7 + real(-0.010597401785069032) * dt_8)
                dfrom_y_blur9[drow2 + i1] = dt2
                dfrom_y_blur10[drow3 + i1] = dt3


@kernel.reaching(djoined2=(0, 0, 0), djoined3=(0, 0, 0))
def absorb_tangent__djoined4(first, last, D, n, n2, n3, n4, n5, n6, djoined2, djoined3, djoined2_rows, djoined3_rows):
    for i0 in range(first, last):
        for d in range(D):
            drow = djoined2_rows[d * n4 + i0 + n3]
            drow2 = djoined3_rows[d * n6 + i0 + n5]
            for i1 in simd(0, n2):
                dvalue = djoined2[drow + i1]
                djoined3[drow2 + i1] = dvalue


@kernel.reaching(djoined2=(2, -3, 4))
def absorb_tangent__djoined5(first, last, D, n, n2, n3, n4, djoined2, djoined3, dt2, djoined2_rows, djoined3_rows, dt2_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 2, n)
        wrapped2 = wrap(i0, 1, n)
        wrapped3 = wrap(i0, -1, n)
        wrapped4 = wrap(i0, -2, n)
        for d in range(D):
            drow = djoined2_rows[d * n3 + 2 * wrapped]
            drow2 = djoined2_rows[d * n3 + 2 * wrapped2 + 1]
            drow3 = djoined2_rows[d * n3 + 2 * wrapped2]
            drow4 = djoined2_rows[d * n3 + 2 * i0 + 1]
            drow5 = djoined2_rows[d * n3 + 2 * i0]
            drow6 = djoined2_rows[d * n3 + 2 * wrapped3 + 1]
            drow7 = djoined2_rows[d * n3 + 2 * wrapped3]
            drow8 = djoined2_rows[d * n3 + 2 * wrapped4 + 1]
            drow9 = djoined3_rows[d * n4 + i0]
            drow10 = dt2_rows[d * n + i0]
            for i1 in simd(0, n2):
                djoined2_ = djoined2[drow + i1]
                djoined2_2 = djoined2[drow2 + i1]
                djoined2_3 = djoined2[drow3 + i1]
                djoined2_4 = djoined2[drow4 + i1]
                djoined2_5 = djoined2[drow5 + i1]
                djoined2_6 = djoined2[drow6 + i1]
                djoined2_7 = djoined2[drow7 + i1]
                djoined2_8 = djoined2[drow8 + i1]
                dt = real(-0.010597401785069032) * djoined2_ + real(0.0328830116668852) * djoined2_2 + real(0.030841381835560764) * djoined2_3 + real(-0.18703481171909309) * djoined2_4 + (real(-0.027983769416859854) * djoined2_5 + real(0.6308807679298589) * djoined2_6 + real(0.7148465705529157) * djoined2_7 + real(0.2303778133088965) * djoined2_8)
                dt3 = real(-0.2303778133088965) * djoined2_ + real(0.7148465705529157) * djoined2_2 + real(-0.6308807679298589) * djoined2_3 + real(-0.027983769416859854) * djoined2_4 + (real(0.18703481171909309) * djoined2_5 + real(0.030841381835560764) * djoined2_6 + real(-0.0328830116668852) * djoined2_7 + real(-0.010597401785069032) * djoined2_8)
                djoined3[drow9 + i1] = dt
                dt2[drow10 + i1] = dt3


def absorb_tangent(run, D, H, W, dy, blur):
    """What depends on the measurements: tangents."""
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
    dadjoint = run.empty(D, H, W)
    run.call(blur.adjoint, dadjoint, dy)
    djoined = run.rows(D, H2, W)
    run.launch(absorb_tangent__djoined, (H - 2*H3, W), 0, [D, H - 2*H3, W, 2*H3, H, H3, H2], [dadjoint, djoined])
    dt = run.rows(D, H3, W)
    run.launch(absorb_tangent__djoined2, (H3, W), 0, [D, H3, W, H, H2], [dadjoint, djoined, dt])
    run.release(dadjoint)
    djoined2 = run.rows(D, H2, W2)
    run.launch(absorb_tangent__djoined3, (H2, W - 2*W3), 0, [D, H2, W - 2*W3, 2*W3, W3], [djoined, djoined2])
    dfrom_y_blur8 = run.output('dfrom_y_blur8', D, H2, W3)
    run.launch(absorb_tangent__dfrom_y_blur, (H2, W3), 0, [D, H2, W3], [djoined, djoined2, dfrom_y_blur8])
    dfrom_y_blur9 = run.output('dfrom_y_blur9', D, H3, W2)
    run.launch(absorb_tangent__dfrom_y_blur2, (H3, W - 2*W3), 0, [D, H3, W - 2*W3, 2*W3, W3, W2], [dt, dfrom_y_blur9])
    dfrom_y_blur10 = run.output('dfrom_y_blur10', D, H3, W3)
    run.launch(absorb_tangent__dfrom_y_blur3, (H3, W3), 0, [D, H3, W3, W2], [dt, dfrom_y_blur9, dfrom_y_blur10])
    djoined3 = run.rows(D, H4, W2)
    run.launch(absorb_tangent__djoined4, (H2 - 2*H5, W2), 0, [D, H2 - 2*H5, W2, 2*H5, H2, H5, H4], [djoined2, djoined3])
    dt2 = run.rows(D, H5, W2)
    run.launch(absorb_tangent__djoined5, (H5, W2), 0, [D, H5, W2, H2, H4], [djoined2, djoined3, dt2])
    djoined4 = run.rows(D, H4, W4)
    run.launch(absorb_tangent__djoined3, (H4, W2 - 2*W5), 0, [D, H4, W2 - 2*W5, 2*W5, W5], [djoined3, djoined4])
    dfrom_y_blur5 = run.output('dfrom_y_blur5', D, H4, W5)
    run.launch(absorb_tangent__dfrom_y_blur, (H4, W5), 0, [D, H4, W5], [djoined3, djoined4, dfrom_y_blur5])
    dfrom_y_blur6 = run.output('dfrom_y_blur6', D, H5, W4)
    run.launch(absorb_tangent__dfrom_y_blur2, (H5, W2 - 2*W5), 0, [D, H5, W2 - 2*W5, 2*W5, W5, W4], [dt2, dfrom_y_blur6])
    dfrom_y_blur7 = run.output('dfrom_y_blur7', D, H5, W5)
    run.launch(absorb_tangent__dfrom_y_blur3, (H5, W5), 0, [D, H5, W5, W4], [dt2, dfrom_y_blur6, dfrom_y_blur7])
    djoined5 = run.rows(D, H6, W4)
    run.launch(absorb_tangent__djoined4, (H4 - 2*H7, W4), 0, [D, H4 - 2*H7, W4, 2*H7, H4, H7, H6], [djoined4, djoined5])
    dt3 = run.rows(D, H7, W4)
    run.launch(absorb_tangent__djoined5, (H7, W4), 0, [D, H7, W4, H4, H6], [djoined4, djoined5, dt3])
    dfrom_y_blur = run.output('dfrom_y_blur', D, H6, W6)
    run.launch(absorb_tangent__dfrom_y_blur2, (H6, W4 - 2*W7), 0, [D, H6, W4 - 2*W7, 2*W7, W7, W6], [djoined5, dfrom_y_blur])
    dfrom_y_blur2 = run.output('dfrom_y_blur2', D, H6, W7)
    run.launch(absorb_tangent__dfrom_y_blur3, (H6, W7), 0, [D, H6, W7, W6], [djoined5, dfrom_y_blur, dfrom_y_blur2])
    dfrom_y_blur3 = run.output('dfrom_y_blur3', D, H7, W6)
    run.launch(absorb_tangent__dfrom_y_blur2, (H7, W4 - 2*W7), 0, [D, H7, W4 - 2*W7, 2*W7, W7, W6], [dt3, dfrom_y_blur3])
    dfrom_y_blur4 = run.output('dfrom_y_blur4', D, H7, W7)
    run.launch(absorb_tangent__dfrom_y_blur3, (H7, W7), 0, [D, H7, W7, W6], [dt3, dfrom_y_blur3, dfrom_y_blur4])
    return [
        'dfrom_y_blur', 'dfrom_y_blur2', 'dfrom_y_blur3', 'dfrom_y_blur4', 'dfrom_y_blur5', 'dfrom_y_blur6',
        'dfrom_y_blur7', 'dfrom_y_blur8', 'dfrom_y_blur9', 'dfrom_y_blur10',
    ]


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


def power(blur):
    """The half spectrum of `normal`."""
    return {
        'power': blur.power(),
    }


def normal(run, D, H, W, vector, blur):
    """The operator after its adjoint."""
    dadjoint = run.empty(D, H, W)
    run.call(blur.adjoint, dadjoint, vector)
    normal_ = run.output('normal', D, H, W)
    run.call(blur.forward, normal_, dadjoint)
    run.release(dadjoint)
    return ['normal']


def check_weights(real, xp, lam, gamma, from_blur, from_blur_y2):
    """What must hold, by what it means if it does not."""
    t = xp.where((gamma > 0.0) & (gamma * from_blur <= 1.0001), real(0.0), 1.0) == 0.0
    return {
        'the weight of norm1(detail() @ a) must not be negative: the problem would not be convex': xp.where(lam >= 0.0, real(1.0), 0.0),
        'the weight of norm1(detail() @ a) must be finite': xp.where(xp.isfinite(lam), real(1.0), 0.0),
        'the scheme fista needs 0 < gamma and gamma * f.lipschitz <= 1.0001': xp.where(t, real(1.0), 0.0),
        'the unknowns, or the forces on them, are too large or too small to be squared. Pass dtype="float64", or use other units': from_blur_y2,
    }


def factors(real):
    """What multiplies each param in the balance of the terms."""
    return {
        'lam': real(1.0),
    }


@kernel
def settings__checks_hold(first, last, lam, held_gamma, from_blur, from_blur4, from_blur_y3, from_blur_y2, from_blur_y, checks_hold, spread_, gamma):
    lam_ = lam[0]
    t = where(lam_ >= real(0.0), real(1.0), real(0.0)) * where(isfinite(lam_), real(1.0), real(0.0))
    held_gamma_ = held_gamma[0]
    from_blur_ = from_blur[0]
    from_blur4_ = from_blur4[0]
    t2 = lam_ * from_blur_y3[0]
    t3 = from_blur_ + where(from_blur4_ < t2, from_blur4_, t2)
    t4 = real(1) / where(from_blur_ > real(0.0), from_blur_, where(t3 > real(0.0), t3, real(1.0)))
    t5 = where(isfinite(held_gamma_), held_gamma_, t4)
    test = where((t5 > real(0.0)) & (t5 * from_blur_ <= real(1.0001)), real(0.0), real(1.0)) == real(0.0)
    value = t * where(test, real(1.0), real(0.0)) * from_blur_y2[0]
    value2 = from_blur_y[0]
    checks_hold[0] = value
    spread_[0] = value2
    gamma[0] = t5


def settings(run, held_gamma, from_blur, from_blur4, lam, from_blur_y3, from_blur_y, from_blur_y2):
    """The settings that are not held."""
    checks_hold = run.output('checks hold')
    spread_ = run.output('spread')
    gamma = run.output('gamma')
    run.launch(settings__checks_hold, (), None, [], [lam, held_gamma, from_blur, from_blur4, from_blur_y3, from_blur_y2, from_blur_y, checks_hold, spread_, gamma])
    return ['gamma', 'spread', 'checks hold']


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start__x_dd(first, last, n, n2, from_blur2, from_y_blur10, x_dd1, z_dd1):
    from_blur2_ = from_blur2[0]
    for i0 in range(first, last):
        row = i0 * n2
        for i1 in simd(0, n2):
            t = from_blur2_ * from_y_blur10[row + i1]
            x_dd1[row + i1] = t
            z_dd1[row + i1] = t


@kernel
def start__turn(first, last, turn, t):
    value = real(0.0)
    value2 = real(1.0)
    turn[0] = value
    t[0] = value2


def start(run, H, W, from_blur2, from_y_blur, from_y_blur2, from_y_blur3, from_y_blur4, from_y_blur5, from_y_blur6, from_y_blur7, from_y_blur8, from_y_blur9, from_y_blur10):
    """The first state."""
    H2 = H // 2
    W2 = W // 2
    W3 = (W + 1) // 2
    H3 = (H + 1) // 2
    H4 = H3 // 2
    W4 = W3 // 2
    W5 = (W3 + 1) // 2
    H5 = (H3 + 1) // 2
    H6 = H5 // 2
    W6 = W5 // 2
    W7 = (W5 + 1) // 2
    H7 = (H5 + 1) // 2
    x_dd1 = run.output('x_dd1', H2, W2)
    z_dd1 = run.output('z_dd1', H2, W2)
    run.launch(start__x_dd, (H2, W2), 0, [H2, W2], [from_blur2, from_y_blur10, x_dd1, z_dd1])
    x_da1 = run.output('x_da1', H2, W3)
    z_da1 = run.output('z_da1', H2, W3)
    run.launch(start__x_dd, (H2, W3), 0, [H2, W3], [from_blur2, from_y_blur9, x_da1, z_da1])
    x_ad1 = run.output('x_ad1', H3, W2)
    z_ad1 = run.output('z_ad1', H3, W2)
    run.launch(start__x_dd, (H3, W2), 0, [H3, W2], [from_blur2, from_y_blur8, x_ad1, z_ad1])
    x_dd2 = run.output('x_dd2', H4, W4)
    z_dd2 = run.output('z_dd2', H4, W4)
    run.launch(start__x_dd, (H4, W4), 0, [H4, W4], [from_blur2, from_y_blur7, x_dd2, z_dd2])
    x_da2 = run.output('x_da2', H4, W5)
    z_da2 = run.output('z_da2', H4, W5)
    run.launch(start__x_dd, (H4, W5), 0, [H4, W5], [from_blur2, from_y_blur6, x_da2, z_da2])
    x_ad2 = run.output('x_ad2', H5, W4)
    z_ad2 = run.output('z_ad2', H5, W4)
    run.launch(start__x_dd, (H5, W4), 0, [H5, W4], [from_blur2, from_y_blur5, x_ad2, z_ad2])
    x_dd3 = run.output('x_dd3', H6, W6)
    z_dd3 = run.output('z_dd3', H6, W6)
    run.launch(start__x_dd, (H6, W6), 0, [H6, W6], [from_blur2, from_y_blur4, x_dd3, z_dd3])
    x_da3 = run.output('x_da3', H6, W7)
    z_da3 = run.output('z_da3', H6, W7)
    run.launch(start__x_dd, (H6, W7), 0, [H6, W7], [from_blur2, from_y_blur3, x_da3, z_da3])
    x_ad3 = run.output('x_ad3', H7, W6)
    z_ad3 = run.output('z_ad3', H7, W6)
    run.launch(start__x_dd, (H7, W6), 0, [H7, W6], [from_blur2, from_y_blur2, x_ad3, z_ad3])
    x_aa3 = run.output('x_aa3', H7, W7)
    z_aa3 = run.output('z_aa3', H7, W7)
    run.launch(start__x_dd, (H7, W7), 0, [H7, W7], [from_blur2, from_y_blur, x_aa3, z_aa3])
    turn = run.output('turn')
    t = run.output('t')
    run.launch(start__turn, (), None, [], [turn, t])
    return [
        'x_aa3', 'x_ad3', 'x_da3', 'x_dd3', 'x_ad2', 'x_da2', 'x_dd2', 'x_ad1', 'x_da1', 'x_dd1', 'z_aa3',
        'z_ad3', 'z_da3', 'z_dd3', 'z_ad2', 'z_da2', 'z_dd2', 'z_ad1', 'z_da1', 'z_dd1', 't', 'turn',
    ]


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
def review__total(first, last, n, n2, x_aa3, total):
    for i0 in range(first, last):
        row = i0 * n2
        for i1 in simd(0, n2):
            x_aa3_ = x_aa3[row + i1]
            value = x_aa3_ * x_aa3_
            total[i0] += value


@kernel.reaching()
def review__joined(first, last, n, n2, n3, z_ad3, z_aa3, x_ad3, joined4, total2, joined4_rows):
    for i0 in range(first, last):
        row = i0 * n2
        row2 = i0 * n3
        row3 = joined4_rows[i0]
        for i1 in simd(0, n2):
            z_ad3_ = z_ad3[row + i1]
            z_aa3_ = z_aa3[row2 + i1]
            wrapped = wrap(i1, 2, n2)
            t = real(-0.027983769416859854) * z_ad3_ + real(-0.18703481171909309) * z_aa3_ + real(-0.010597401785069032) * z_ad3[row + wrapped] + real(0.2303778133088965) * z_aa3[row2 + wrapped]
            wrapped2 = wrap(i1, 1, n2)
            z_ad3_2 = z_ad3[row + wrapped2]
            z_aa3_2 = z_aa3[row2 + wrapped2]
            wrapped3 = wrap(i1, -1, n2)
            z_ad3_3 = z_ad3[row + wrapped3]
            z_aa3_3 = z_aa3[row2 + wrapped3]
            t2 = t + (real(0.030841381835560764) * z_ad3_2 + real(0.6308807679298589) * z_aa3_2 + real(0.7148465705529157) * z_ad3_3 + real(0.0328830116668852) * z_aa3_3)
            wrapped4 = wrap(i1, -2, n2)
            t3 = real(-0.6308807679298589) * z_ad3_3 + real(0.030841381835560764) * z_aa3_3 + real(-0.2303778133088965) * z_ad3[row + wrapped4] + real(-0.010597401785069032) * z_aa3[row2 + wrapped4]
            t4 = real(0.18703481171909309) * z_ad3_ + real(-0.027983769416859854) * z_aa3_ + real(-0.0328830116668852) * z_ad3_2 + real(0.7148465705529157) * z_aa3_2 + t3
            x_ad3_ = x_ad3[row + i1]
            value = x_ad3_ * x_ad3_
            joined4[row3 + 2 * i1 + 1] = t2
            joined4[row3 + 2 * i1] = t4
            total2[i0] += value


@kernel.reaching()
def review__joined2(first, last, n, n2, joined10, lam, gamma_lam, z_ad1, gamma, from_y_blur8, joined11, total11, total12, joined10_rows, joined11_rows):
    test = lam[0] > real(0.0)
    gamma_lam_ = gamma_lam[0]
    gamma_ = gamma[0]
    for i0 in range(first, last):
        row = joined10_rows[i0]
        row2 = i0 * n2
        row3 = joined11_rows[i0]
        for i1 in simd(0, n2):
            wrapped = wrap(i1, 2, n2)
            joined10_ = joined10[row + 2 * wrapped]
            wrapped2 = wrap(i1, 1, n2)
            joined10_2 = joined10[row + 2 * wrapped2 + 1]
            joined10_3 = joined10[row + 2 * wrapped2]
            joined10_4 = joined10[row + 2 * i1 + 1]
            joined10_5 = joined10[row + 2 * i1]
            wrapped3 = wrap(i1, -1, n2)
            joined10_6 = joined10[row + 2 * wrapped3 + 1]
            joined10_7 = joined10[row + 2 * wrapped3]
            wrapped4 = wrap(i1, -2, n2)
            joined10_8 = joined10[row + 2 * wrapped4 + 1]
            t = real(-0.2303778133088965) * joined10_ + real(0.7148465705529157) * joined10_2 + real(-0.6308807679298589) * joined10_3 + real(-0.027983769416859854) * joined10_4 + (real(0.18703481171909309) * joined10_5 + real(0.030841381835560764) * joined10_6 + real(-0.0328830116668852) * joined10_7 + real(-0.010597401785069032) * joined10_8)
            force_ad1 = t - from_y_blur8[row2 + i1]
            z_ad1_ = z_ad1[row2 + i1]
            t2 = z_ad1_ - gamma_ * force_ad1
            t3 = where(t2 > real(0.0), real(1.0), where(t2 < real(0.0), real(-1.0), real(0.0)))
            x_next_ad1 = where(test, where(gamma_lam_ < absolute(t2), t2 - gamma_lam_ * t3, real(0.0)), t2)
            t4 = real(-0.010597401785069032) * joined10_ + real(0.0328830116668852) * joined10_2 + real(0.030841381835560764) * joined10_3 + real(-0.18703481171909309) * joined10_4 + (real(-0.027983769416859854) * joined10_5 + real(0.6308807679298589) * joined10_6 + real(0.7148465705529157) * joined10_7 + real(0.2303778133088965) * joined10_8)
            t5 = x_next_ad1 - z_ad1_
            value = t5 * t5
            value2 = force_ad1 * force_ad1
            joined11[row3 + i1] = t4
            total11[i0] += value
            total12[i0] += value2


@kernel.reaching()
def review__total2(first, last, n, n2, lam, gamma_lam, z_da1, gamma, joined12, from_y_blur9, total15, total16, joined12_rows):
    test = lam[0] > real(0.0)
    gamma_lam_ = gamma_lam[0]
    gamma_ = gamma[0]
    for i0 in range(first, last):
        row = joined12_rows[i0]
        row2 = i0 * n2
        for i1 in simd(0, n2):
            force_da1 = joined12[row + i1] - from_y_blur9[row2 + i1]
            z_da1_ = z_da1[row2 + i1]
            t = z_da1_ - gamma_ * force_da1
            t2 = where(t > real(0.0), real(1.0), where(t < real(0.0), real(-1.0), real(0.0)))
            x_next_da1 = where(test, where(gamma_lam_ < absolute(t), t - gamma_lam_ * t2, real(0.0)), t)
            t3 = x_next_da1 - z_da1_
            value = t3 * t3
            value2 = force_da1 * force_da1
            total15[i0] += value
            total16[i0] += value2


@kernel.reaching()
def review__total3(first, last, n, n2, z_aa3, gamma, joined17, from_y_blur, total27, total28, joined17_rows):
    gamma_ = gamma[0]
    for i0 in range(first, last):
        row = joined17_rows[i0]
        row2 = i0 * n2
        for i1 in simd(0, n2):
            force_aa3 = joined17[row + i1] - from_y_blur[row2 + i1]
            z_aa3_ = z_aa3[row2 + i1]
            x_next_aa3 = z_aa3_ - gamma_ * force_aa3
            t = x_next_aa3 - z_aa3_
            value = t * t
            value2 = force_aa3 * force_aa3
            total27[i0] += value
            total28[i0] += value2


@kernel
def review__residual(first, last, total27, total23, total29, total25, total17, total21, total19, total11, total15, total13, from_eps3, total, total2, total3, total4, total5, total6, total7, total8, total9, total10, gamma, total28, total24, total30, total26, total18, total22, total20, total12, total16, total14, residual_0):
    t = total27[0] + total23[0] + total29[0] + total25[0] + total17[0] + (total21[0] + total19[0] + total11[0] + total15[0] + total13[0])
    t2 = total[0] + total2[0] + total3[0] + total4[0] + total5[0] + (total6[0] + total7[0] + total8[0] + total9[0] + total10[0])
    t3 = sqrt(t2)
    t4 = sqrt(t) - from_eps3[0] * t3
    t5 = total28[0] + total24[0] + total30[0] + total26[0] + total18[0] + (total22[0] + total20[0] + total12[0] + total16[0] + total14[0])
    value = where(t4 < real(0.0), real(0.0), t4) * (real(1) / (gamma[0] * sqrt(t5) + real(1e-07) * t3))
    residual_0[0] = value


def review(run, H, W, z_aa3, gamma, z_dd1, z_da1, z_ad1, z_dd2, z_da2, z_ad2, z_dd3, z_da3, z_ad3, blur, from_y_blur, lam, gamma_lam, from_y_blur2, from_y_blur3, from_y_blur4, from_y_blur5, from_y_blur6, from_y_blur7, from_y_blur8, from_y_blur9, from_y_blur10, from_eps3, x_aa3, x_ad3, x_da3, x_dd3, x_ad2, x_da2, x_dd2, x_ad1, x_da1, x_dd1):
    """How far the state is from optimal."""
    H2 = H // 2
    W2 = W // 2
    W3 = (W + 1) // 2
    H3 = (H + 1) // 2
    H4 = H3 // 2
    W4 = W3 // 2
    W5 = (W3 + 1) // 2
    H5 = (H3 + 1) // 2
    H6 = H5 // 2
    W6 = W5 // 2
    W7 = (W5 + 1) // 2
    H7 = (H5 + 1) // 2
    joined = run.rows(H2, W)
    run.launch(step__joined, (H2, W - 2*W2), 0, [H2, W - 2*W2, W2, W3, 2*W2], [z_da1, joined])
    joined2 = run.rows(H4, W3)
    run.launch(step__joined, (H4, W3 - 2*W4), 0, [H4, W3 - 2*W4, W4, W5, 2*W4], [z_da2, joined2])
    joined3 = run.rows(H6, W5)
    run.launch(step__joined, (H6, W5 - 2*W6), 0, [H6, W5 - 2*W6, W6, W7, 2*W6], [z_da3, joined3])
    joined4 = run.rows(H7, W5)
    run.launch(step__joined, (H7, W5 - 2*W6), 0, [H7, W5 - 2*W6, W6, W7, 2*W6], [z_aa3, joined4])
    total = run.empty()
    run.launch(review__total, (H7, W7), 0, [H7, W7], [x_aa3], [total])
    total2 = run.empty()
    run.launch(review__joined, (H7, W6), 0, [H7, W6, W7], [z_ad3, z_aa3, x_ad3, joined4], [total2])
    total3 = run.empty()
    run.launch(review__total, (H6, W7), 0, [H6, W7], [x_da3], [total3])
    total4 = run.empty()
    run.launch(review__joined, (H6, W6), 0, [H6, W6, W7], [z_dd3, z_da3, x_dd3, joined3], [total4])
    total5 = run.empty()
    run.launch(review__total, (H5, W4), 0, [H5, W4], [x_ad2], [total5])
    total6 = run.empty()
    run.launch(review__total, (H4, W5), 0, [H4, W5], [x_da2], [total6])
    total7 = run.empty()
    run.launch(review__joined, (H4, W4), 0, [H4, W4, W5], [z_dd2, z_da2, x_dd2, joined2], [total7])
    total8 = run.empty()
    run.launch(review__total, (H3, W2), 0, [H3, W2], [x_ad1], [total8])
    total9 = run.empty()
    run.launch(review__total, (H2, W3), 0, [H2, W3], [x_da1], [total9])
    total10 = run.empty()
    run.launch(review__joined, (H2, W2), 0, [H2, W2, W3], [z_dd1, z_da1, x_dd1, joined], [total10])
    joined5 = run.rows(H5, W5)
    run.launch(step__joined3, (H5 - 2*H6, W5), 0, [H5 - 2*H6, W5, H6, 2*H6], [joined4, joined5])
    run.launch(step__joined4, (H6, W5), 0, [H6, W5], [joined3, joined4, joined5])
    joined6 = run.rows(H5, W3)
    run.launch(step__joined5, (H5, W3 - 2*W4), 0, [H5, W3 - 2*W4, W4, 2*W4], [joined5, joined6])
    run.launch(step__joined6, (H5, W4), 0, [H5, W4], [z_ad2, joined5, joined6])
    joined7 = run.rows(H3, W3)
    run.launch(step__joined3, (H3 - 2*H4, W3), 0, [H3 - 2*H4, W3, H4, 2*H4], [joined6, joined7])
    run.launch(step__joined4, (H4, W3), 0, [H4, W3], [joined2, joined6, joined7])
    joined8 = run.rows(H3, W)
    run.launch(step__joined5, (H3, W - 2*W2), 0, [H3, W - 2*W2, W2, 2*W2], [joined7, joined8])
    run.launch(step__joined6, (H3, W2), 0, [H3, W2], [z_ad1, joined7, joined8])
    joined9 = run.empty(H, W)
    run.launch(step__joined7, (H - 2*H2, W), 0, [H - 2*H2, W, H2, 2*H2], [joined8, joined9])
    run.launch(step__joined8, (H2, W), 0, [H2, W], [joined, joined8, joined9])
    run.call(blur.gram, joined9, joined9)
    joined10 = run.rows(H3, W)
    run.launch(step__joined9, (H - 2*H2, W), 0, [H - 2*H2, W, 2*H2, H2], [joined9, joined10])
    t = run.rows(H2, W)
    run.launch(step__joined10, (H2, W), 0, [H2, W], [joined9, joined10, t])
    run.release(joined9)
    joined11 = run.rows(H3, W3)
    run.launch(step__joined5, (H3, W - 2*W2), 0, [H3, W - 2*W2, 2*W2, W2], [joined10, joined11])
    joined12 = run.rows(H2, W3)
    run.launch(step__joined5, (H2, W - 2*W2), 0, [H2, W - 2*W2, 2*W2, W2], [t, joined12])
    total11 = run.empty()
    total12 = run.empty()
    run.launch(review__joined2, (H3, W2), 0, [H3, W2], [joined10, lam, gamma_lam, z_ad1, gamma, from_y_blur8, joined11], [total11, total12])
    total13 = run.empty()
    total14 = run.empty()
    run.launch(review__joined2, (H2, W2), 0, [H2, W2], [t, lam, gamma_lam, z_dd1, gamma, from_y_blur10, joined12], [total13, total14])
    joined13 = run.rows(H5, W3)
    run.launch(step__joined3, (H3 - 2*H4, W3), 0, [H3 - 2*H4, W3, 2*H4, H4], [joined11, joined13])
    t2 = run.rows(H4, W3)
    run.launch(step__joined11, (H4, W3), 0, [H4, W3], [joined11, joined13, t2])
    total15 = run.empty()
    total16 = run.empty()
    run.launch(review__total2, (H2, W3), 0, [H2, W3], [lam, gamma_lam, z_da1, gamma, joined12, from_y_blur9], [total15, total16])
    joined14 = run.rows(H5, W5)
    run.launch(step__joined5, (H5, W3 - 2*W4), 0, [H5, W3 - 2*W4, 2*W4, W4], [joined13, joined14])
    joined15 = run.rows(H4, W5)
    run.launch(step__joined5, (H4, W3 - 2*W4), 0, [H4, W3 - 2*W4, 2*W4, W4], [t2, joined15])
    total17 = run.empty()
    total18 = run.empty()
    run.launch(review__joined2, (H5, W4), 0, [H5, W4], [joined13, lam, gamma_lam, z_ad2, gamma, from_y_blur5, joined14], [total17, total18])
    total19 = run.empty()
    total20 = run.empty()
    run.launch(review__joined2, (H4, W4), 0, [H4, W4], [t2, lam, gamma_lam, z_dd2, gamma, from_y_blur7, joined15], [total19, total20])
    joined16 = run.rows(H7, W5)
    run.launch(step__joined3, (H5 - 2*H6, W5), 0, [H5 - 2*H6, W5, 2*H6, H6], [joined14, joined16])
    t3 = run.rows(H6, W5)
    run.launch(step__joined11, (H6, W5), 0, [H6, W5], [joined14, joined16, t3])
    total21 = run.empty()
    total22 = run.empty()
    run.launch(review__total2, (H4, W5), 0, [H4, W5], [lam, gamma_lam, z_da2, gamma, joined15, from_y_blur6], [total21, total22])
    joined17 = run.rows(H7, W7)
    run.launch(step__joined5, (H7, W5 - 2*W6), 0, [H7, W5 - 2*W6, 2*W6, W6], [joined16, joined17])
    joined18 = run.rows(H6, W7)
    run.launch(step__joined5, (H6, W5 - 2*W6), 0, [H6, W5 - 2*W6, 2*W6, W6], [t3, joined18])
    total23 = run.empty()
    total24 = run.empty()
    run.launch(review__joined2, (H7, W6), 0, [H7, W6], [joined16, lam, gamma_lam, z_ad3, gamma, from_y_blur2, joined17], [total23, total24])
    total25 = run.empty()
    total26 = run.empty()
    run.launch(review__joined2, (H6, W6), 0, [H6, W6], [t3, lam, gamma_lam, z_dd3, gamma, from_y_blur4, joined18], [total25, total26])
    total27 = run.empty()
    total28 = run.empty()
    run.launch(review__total3, (H7, W7), 0, [H7, W7], [z_aa3, gamma, joined17, from_y_blur], [total27, total28])
    total29 = run.empty()
    total30 = run.empty()
    run.launch(review__total2, (H6, W7), 0, [H6, W7], [lam, gamma_lam, z_da3, gamma, joined18, from_y_blur3], [total29, total30])
    residual_0 = run.output('residual 0')
    run.launch(review__residual, (), None, [], [total27, total23, total29, total25, total17, total21, total19, total11, total15, total13, from_eps3, total, total2, total3, total4, total5, total6, total7, total8, total9, total10, gamma, total28, total24, total30, total26, total18, total22, total20, total12, total16, total14, residual_0])
    run.release(total27, total23, total29, total25, total17, total21, total19, total11, total15, total13, total, total2, total3, total4, total5, total6, total7, total8, total9, total10, total28, total24, total30, total26, total18, total22, total20, total12, total16, total14)
    return ['residual 0']


def signal(run, H, W, x_dd1, x_da1, x_ad1, x_dd2, x_da2, x_ad2, x_dd3, x_da3, x_ad3, x_aa3):
    """The main result."""
    H2 = H // 2
    W2 = W // 2
    W3 = (W + 1) // 2
    H3 = (H + 1) // 2
    H4 = H3 // 2
    W4 = W3 // 2
    W5 = (W3 + 1) // 2
    H5 = (H3 + 1) // 2
    H6 = H5 // 2
    W6 = W5 // 2
    W7 = (W5 + 1) // 2
    H7 = (H5 + 1) // 2
    joined = run.rows(H2, W)
    run.launch(step__joined, (H2, W - 2*W2), 0, [H2, W - 2*W2, W2, W3, 2*W2], [x_da1, joined])
    run.launch(step__joined2, (H2, W2), 0, [H2, W2, W3], [x_dd1, x_da1, joined])
    joined2 = run.rows(H4, W3)
    run.launch(step__joined, (H4, W3 - 2*W4), 0, [H4, W3 - 2*W4, W4, W5, 2*W4], [x_da2, joined2])
    run.launch(step__joined2, (H4, W4), 0, [H4, W4, W5], [x_dd2, x_da2, joined2])
    joined3 = run.rows(H6, W5)
    run.launch(step__joined, (H6, W5 - 2*W6), 0, [H6, W5 - 2*W6, W6, W7, 2*W6], [x_da3, joined3])
    run.launch(step__joined2, (H6, W6), 0, [H6, W6, W7], [x_dd3, x_da3, joined3])
    joined4 = run.rows(H7, W5)
    run.launch(step__joined, (H7, W5 - 2*W6), 0, [H7, W5 - 2*W6, W6, W7, 2*W6], [x_aa3, joined4])
    run.launch(step__joined2, (H7, W6), 0, [H7, W6, W7], [x_ad3, x_aa3, joined4])
    joined5 = run.rows(H5, W5)
    run.launch(step__joined3, (H5 - 2*H6, W5), 0, [H5 - 2*H6, W5, H6, 2*H6], [joined4, joined5])
    run.launch(step__joined4, (H6, W5), 0, [H6, W5], [joined3, joined4, joined5])
    joined6 = run.rows(H5, W3)
    run.launch(step__joined5, (H5, W3 - 2*W4), 0, [H5, W3 - 2*W4, W4, 2*W4], [joined5, joined6])
    run.launch(step__joined6, (H5, W4), 0, [H5, W4], [x_ad2, joined5, joined6])
    joined7 = run.rows(H3, W3)
    run.launch(step__joined3, (H3 - 2*H4, W3), 0, [H3 - 2*H4, W3, H4, 2*H4], [joined6, joined7])
    run.launch(step__joined4, (H4, W3), 0, [H4, W3], [joined2, joined6, joined7])
    joined8 = run.rows(H3, W)
    run.launch(step__joined5, (H3, W - 2*W2), 0, [H3, W - 2*W2, W2, 2*W2], [joined7, joined8])
    run.launch(step__joined6, (H3, W2), 0, [H3, W2], [x_ad1, joined7, joined8])
    signal_ = run.output('signal', H, W)
    run.launch(step__joined7, (H - 2*H2, W), 0, [H - 2*H2, W, H2, 2*H2], [joined8, signal_])
    run.launch(step__joined8, (H2, W), 0, [H2, W], [joined, joined8, signal_])
    return ['signal']


def predict(run, H, W, x_dd1, x_da1, x_ad1, x_dd2, x_da2, x_ad2, x_dd3, x_da3, x_ad3, x_aa3, blur):
    """The measurements that the result explains."""
    H2 = H // 2
    W2 = W // 2
    W3 = (W + 1) // 2
    H3 = (H + 1) // 2
    H4 = H3 // 2
    W4 = W3 // 2
    W5 = (W3 + 1) // 2
    H5 = (H3 + 1) // 2
    H6 = H5 // 2
    W6 = W5 // 2
    W7 = (W5 + 1) // 2
    H7 = (H5 + 1) // 2
    joined = run.rows(H2, W)
    run.launch(step__joined, (H2, W - 2*W2), 0, [H2, W - 2*W2, W2, W3, 2*W2], [x_da1, joined])
    run.launch(step__joined2, (H2, W2), 0, [H2, W2, W3], [x_dd1, x_da1, joined])
    joined2 = run.rows(H4, W3)
    run.launch(step__joined, (H4, W3 - 2*W4), 0, [H4, W3 - 2*W4, W4, W5, 2*W4], [x_da2, joined2])
    run.launch(step__joined2, (H4, W4), 0, [H4, W4, W5], [x_dd2, x_da2, joined2])
    joined3 = run.rows(H6, W5)
    run.launch(step__joined, (H6, W5 - 2*W6), 0, [H6, W5 - 2*W6, W6, W7, 2*W6], [x_da3, joined3])
    run.launch(step__joined2, (H6, W6), 0, [H6, W6, W7], [x_dd3, x_da3, joined3])
    joined4 = run.rows(H7, W5)
    run.launch(step__joined, (H7, W5 - 2*W6), 0, [H7, W5 - 2*W6, W6, W7, 2*W6], [x_aa3, joined4])
    run.launch(step__joined2, (H7, W6), 0, [H7, W6, W7], [x_ad3, x_aa3, joined4])
    joined5 = run.rows(H5, W5)
    run.launch(step__joined3, (H5 - 2*H6, W5), 0, [H5 - 2*H6, W5, H6, 2*H6], [joined4, joined5])
    run.launch(step__joined4, (H6, W5), 0, [H6, W5], [joined3, joined4, joined5])
    joined6 = run.rows(H5, W3)
    run.launch(step__joined5, (H5, W3 - 2*W4), 0, [H5, W3 - 2*W4, W4, 2*W4], [joined5, joined6])
    run.launch(step__joined6, (H5, W4), 0, [H5, W4], [x_ad2, joined5, joined6])
    joined7 = run.rows(H3, W3)
    run.launch(step__joined3, (H3 - 2*H4, W3), 0, [H3 - 2*H4, W3, H4, 2*H4], [joined6, joined7])
    run.launch(step__joined4, (H4, W3), 0, [H4, W3], [joined2, joined6, joined7])
    joined8 = run.rows(H3, W)
    run.launch(step__joined5, (H3, W - 2*W2), 0, [H3, W - 2*W2, W2, 2*W2], [joined7, joined8])
    run.launch(step__joined6, (H3, W2), 0, [H3, W2], [x_ad1, joined7, joined8])
    x = run.empty(H, W)
    run.launch(step__joined7, (H - 2*H2, W), 0, [H - 2*H2, W, H2, 2*H2], [joined8, x])
    run.launch(step__joined8, (H2, W), 0, [H2, W], [joined, joined8, x])
    prediction_ = run.output('prediction', H, W)
    run.call(blur.forward, prediction_, x)
    run.release(x)
    return ['prediction']


@kernel
def results__result(first, last, n, n2, n3, n4, n5, n6, n7, n8, n9, n10, n11, n12, n13, n14, n15, n16, n17, n18, n19, x_aa3, x_ad3, x_da3, x_dd3, x_ad2, x_da2, x_dd2, x_ad1, x_da1, x_dd1, result_1):
    for i0 in range(first, last):
        inside2 = i0 < n4
        row = i0 * n3
        row2 = i0 * n6
        inside5 = i0 + n7 >= 0
        inside6 = i0 + n7 < n8
        row3 = i0 * n3 + n7 * n3
        row4 = i0 * n6 + n7 * n6
        inside9 = i0 < n11
        row5 = i0 * n10
        inside11 = i0 + n13 >= 0
        inside12 = i0 + n13 < n14
        row6 = i0 * n12 + n13 * n12
        row7 = i0 * n10 + n13 * n10
        inside14 = i0 < n16
        row8 = i0 * n17
        inside16 = i0 + n19 >= 0
        row9 = i0 * n18 + n19 * n18
        row10 = i0 * n17 + n19 * n17
        row11 = i0 * n2
        for i1 in simd(0, n2):
            inside = i1 < n3
            inside3 = i1 + n5 >= 0
            inside4 = i1 + n5 < n6
            t = read(x_aa3, row + i1, inside & inside2) + read(x_ad3, row2 + i1 + n5, inside3 & inside4 & inside2)
            t2 = t + read(x_da3, row3 + i1, inside & inside5 & inside6) + read(x_dd3, row4 + i1 + n5, inside3 & inside4 & inside5 & inside6)
            inside7 = i1 + n9 >= 0
            inside8 = i1 + n9 < n10
            inside10 = i1 < n12
            t3 = read(x_da2, row6 + i1, inside10 & inside11 & inside12) + read(x_dd2, row7 + i1 + n9, inside7 & inside8 & inside11 & inside12)
            inside13 = i1 + n15 >= 0
            inside15 = i1 < n18
            t4 = t3 + read(x_ad1, row8 + i1 + n15, inside13 & inside14) + read(x_da1, row9 + i1, inside15 & inside16)
            t5 = t2 + read(x_ad2, row5 + i1 + n9, inside7 & inside8 & inside9) + (t4 + read(x_dd1, row10 + i1 + n15, inside13 & inside16))
            result_1[row11 + i1] = t5


@kernel.reaching()
def results__total(first, last, n, n2, x_aa3, z_aa3, total):
    for i0 in range(first, last):
        row = i0 * n2
        for i1 in simd(0, n2):
            t = where(isfinite(x_aa3[row + i1]), real(0.0), real(1.0)) + where(isfinite(z_aa3[row + i1]), real(0.0), real(1.0))
            total[i0] += t


@kernel.reaching()
def results__joined(first, last, n, n2, n3, x_ad3, x_aa3, z_ad3, joined4, total2, total3, joined4_rows):
    for i0 in range(first, last):
        row = i0 * n2
        row2 = i0 * n3
        row3 = joined4_rows[i0]
        for i1 in simd(0, n2):
            x_ad3_ = x_ad3[row + i1]
            x_aa3_ = x_aa3[row2 + i1]
            wrapped = wrap(i1, 2, n2)
            t = real(-0.027983769416859854) * x_ad3_ + real(-0.18703481171909309) * x_aa3_ + real(-0.010597401785069032) * x_ad3[row + wrapped] + real(0.2303778133088965) * x_aa3[row2 + wrapped]
            wrapped2 = wrap(i1, 1, n2)
            x_ad3_2 = x_ad3[row + wrapped2]
            x_aa3_2 = x_aa3[row2 + wrapped2]
            wrapped3 = wrap(i1, -1, n2)
            x_ad3_3 = x_ad3[row + wrapped3]
            x_aa3_3 = x_aa3[row2 + wrapped3]
            t2 = t + (real(0.030841381835560764) * x_ad3_2 + real(0.6308807679298589) * x_aa3_2 + real(0.7148465705529157) * x_ad3_3 + real(0.0328830116668852) * x_aa3_3)
            wrapped4 = wrap(i1, -2, n2)
            t3 = real(-0.6308807679298589) * x_ad3_3 + real(0.030841381835560764) * x_aa3_3 + real(-0.2303778133088965) * x_ad3[row + wrapped4] + real(-0.010597401785069032) * x_aa3[row2 + wrapped4]
            t4 = real(0.18703481171909309) * x_ad3_ + real(-0.027983769416859854) * x_aa3_ + real(-0.0328830116668852) * x_ad3_2 + real(0.7148465705529157) * x_aa3_2 + t3
            t5 = where(isfinite(x_ad3_), real(0.0), real(1.0)) + where(isfinite(z_ad3[row + i1]), real(0.0), real(1.0))
            value = absolute(x_ad3_)
            joined4[row3 + 2 * i1 + 1] = t2
            joined4[row3 + 2 * i1] = t4
            total2[i0] += value
            total3[i0] += t5


@kernel.reaching()
def results__total2(first, last, n, n2, x_da3, z_da3, total4, total5):
    for i0 in range(first, last):
        row = i0 * n2
        for i1 in simd(0, n2):
            x_da3_ = x_da3[row + i1]
            t = where(isfinite(x_da3_), real(0.0), real(1.0)) + where(isfinite(z_da3[row + i1]), real(0.0), real(1.0))
            value = absolute(x_da3_)
            total4[i0] += value
            total5[i0] += t


@kernel.reaching()
def results__value(first, last, H, W, x, y, value):
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            t = x[row + i1] - y[row + i1]
            value2 = t * t
            value[i0] += value2


@kernel
def results__state_faults(first, last, total, total3, total5, total7, total9, total11, total13, total15, total17, total19, t, turn, value, lam, total2, total4, total6, total8, total10, total12, total14, total16, total18, state_faults, objective_):
    value2 = total2[0] + total4[0] + total6[0] + total8[0] + (total10[0] + total12[0] + total14[0] + total16[0] + total18[0])
    t2 = where(isfinite(t[0]), real(0.0), real(1.0)) + where(isfinite(turn[0]), real(0.0), real(1.0))
    t3 = total[0] + total3[0] + total5[0] + total7[0] + total9[0] + (total11[0] + total13[0] + total15[0] + total17[0] + total19[0] + t2)
    value3 = real(0.5) * value[0] + lam[0] * value2
    state_faults[0] = t3
    objective_[0] = value3


def results(run, H, W, x_aa3, x_ad3, x_da3, x_dd3, x_ad2, x_da2, x_dd2, x_ad1, x_da1, x_dd1, blur, y, lam, z_aa3, z_ad3, z_da3, z_dd3, z_ad2, z_da2, z_dd2, z_ad1, z_da1, z_dd1, t, turn):
    """The other results, the objective, and how much of the state is not finite."""
    H2 = H // 2
    H3 = (H + 1) // 2
    W2 = W // 2
    W3 = (W + 1) // 2
    W4 = (W3 + 1) // 2
    W5 = (W4 + 1) // 2
    H4 = (H3 + 1) // 2
    H5 = (H4 + 1) // 2
    W6 = W4 // 2
    H6 = H4 // 2
    W7 = W3 // 2
    H7 = H3 // 2
    result_1 = run.output('result 1', H2 + H3, W2 + W3)
    run.launch(results__result, (H2 + H3, W2 + W3), 0, [H2 + H3, W2 + W3, W5, H5, -W5, W6, -H5, H6, -W4, W7, H4, W4, -H4, H7, -W3, H3, W2, W3, -H3], [x_aa3, x_ad3, x_da3, x_dd3, x_ad2, x_da2, x_dd2, x_ad1, x_da1, x_dd1, result_1])
    joined = run.rows(H2, W)
    run.launch(step__joined, (H2, W - 2*W2), 0, [H2, W - 2*W2, W2, W3, 2*W2], [x_da1, joined])
    joined2 = run.rows(H7, W3)
    run.launch(step__joined, (H7, W3 - 2*W7), 0, [H7, W3 - 2*W7, W7, W4, 2*W7], [x_da2, joined2])
    joined3 = run.rows(H6, W4)
    run.launch(step__joined, (H6, W4 - 2*W6), 0, [H6, W4 - 2*W6, W6, W5, 2*W6], [x_da3, joined3])
    joined4 = run.rows(H5, W4)
    run.launch(step__joined, (H5, W4 - 2*W6), 0, [H5, W4 - 2*W6, W6, W5, 2*W6], [x_aa3, joined4])
    total = run.empty()
    run.launch(results__total, (H5, W5), 0, [H5, W5], [x_aa3, z_aa3], [total])
    total2 = run.empty()
    total3 = run.empty()
    run.launch(results__joined, (H5, W6), 0, [H5, W6, W5], [x_ad3, x_aa3, z_ad3, joined4], [total2, total3])
    total4 = run.empty()
    total5 = run.empty()
    run.launch(results__total2, (H6, W5), 0, [H6, W5], [x_da3, z_da3], [total4, total5])
    total6 = run.empty()
    total7 = run.empty()
    run.launch(results__joined, (H6, W6), 0, [H6, W6, W5], [x_dd3, x_da3, z_dd3, joined3], [total6, total7])
    total8 = run.empty()
    total9 = run.empty()
    run.launch(results__total2, (H4, W7), 0, [H4, W7], [x_ad2, z_ad2], [total8, total9])
    total10 = run.empty()
    total11 = run.empty()
    run.launch(results__total2, (H7, W4), 0, [H7, W4], [x_da2, z_da2], [total10, total11])
    total12 = run.empty()
    total13 = run.empty()
    run.launch(results__joined, (H7, W7), 0, [H7, W7, W4], [x_dd2, x_da2, z_dd2, joined2], [total12, total13])
    total14 = run.empty()
    total15 = run.empty()
    run.launch(results__total2, (H3, W2), 0, [H3, W2], [x_ad1, z_ad1], [total14, total15])
    total16 = run.empty()
    total17 = run.empty()
    run.launch(results__total2, (H2, W3), 0, [H2, W3], [x_da1, z_da1], [total16, total17])
    total18 = run.empty()
    total19 = run.empty()
    run.launch(results__joined, (H2, W2), 0, [H2, W2, W3], [x_dd1, x_da1, z_dd1, joined], [total18, total19])
    joined5 = run.rows(H4, W4)
    run.launch(step__joined3, (H4 - 2*H6, W4), 0, [H4 - 2*H6, W4, H6, 2*H6], [joined4, joined5])
    run.launch(step__joined4, (H6, W4), 0, [H6, W4], [joined3, joined4, joined5])
    joined6 = run.rows(H4, W3)
    run.launch(step__joined5, (H4, W3 - 2*W7), 0, [H4, W3 - 2*W7, W7, 2*W7], [joined5, joined6])
    run.launch(step__joined6, (H4, W7), 0, [H4, W7], [x_ad2, joined5, joined6])
    joined7 = run.rows(H3, W3)
    run.launch(step__joined3, (H3 - 2*H7, W3), 0, [H3 - 2*H7, W3, H7, 2*H7], [joined6, joined7])
    run.launch(step__joined4, (H7, W3), 0, [H7, W3], [joined2, joined6, joined7])
    joined8 = run.rows(H3, W)
    run.launch(step__joined5, (H3, W - 2*W2), 0, [H3, W - 2*W2, W2, 2*W2], [joined7, joined8])
    run.launch(step__joined6, (H3, W2), 0, [H3, W2], [x_ad1, joined7, joined8])
    x = run.empty(H, W)
    run.launch(step__joined7, (H - 2*H2, W), 0, [H - 2*H2, W, H2, 2*H2], [joined8, x])
    run.launch(step__joined8, (H2, W), 0, [H2, W], [joined, joined8, x])
    run.call(blur.forward, x, x)
    value = run.empty()
    run.launch(results__value, (H, W), 0, [H, W], [x, y], [value])
    run.release(x)
    state_faults = run.output('state faults')
    objective_ = run.output('objective')
    run.launch(results__state_faults, (), None, [], [total, total3, total5, total7, total9, total11, total13, total15, total17, total19, t, turn, value, lam, total2, total4, total6, total8, total10, total12, total14, total16, total18, state_faults, objective_])
    run.release(total, total3, total5, total7, total9, total11, total13, total15, total17, total19, value, total2, total4, total6, total8, total10, total12, total14, total16, total18)
    return ['result 1', 'objective', 'state faults']


def measure(true_x, blur):
    """The measurements of a known signal, without noise."""
    return {
        'measured': blur.forward(true_x),
    }


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start_tangent__x_dd(first, last, D, n, n2, from_blur2, from_y_blur10, dfrom_y_blur10, x_dd1, dx_dd1, dz_dd1, z_dd1):
    from_blur2_ = from_blur2[0]
    for i0 in range(first, last):
        row = i0 * n2
        for d in range(D):
            drow = d * n2 * n + row
            for i1 in simd(0, n2):
                dt = from_blur2_ * dfrom_y_blur10[drow + i1]
                dx_dd1[drow + i1] = dt
                dz_dd1[drow + i1] = dt
    for i0 in range(first, last):
        row = i0 * n2
        for i1 in simd(0, n2):
            t = from_blur2_ * from_y_blur10[row + i1]
            x_dd1[row + i1] = t
            z_dd1[row + i1] = t


def start_tangent(run, D, H, W, from_blur2, from_y_blur, dfrom_y_blur, from_y_blur2, dfrom_y_blur2, from_y_blur3, dfrom_y_blur3, from_y_blur4, dfrom_y_blur4, from_y_blur5, dfrom_y_blur5, from_y_blur6, dfrom_y_blur6, from_y_blur7, dfrom_y_blur7, from_y_blur8, dfrom_y_blur8, from_y_blur9, dfrom_y_blur9, from_y_blur10, dfrom_y_blur10):
    """The first state, with tangents."""
    H2 = H // 2
    W2 = W // 2
    W3 = (W + 1) // 2
    H3 = (H + 1) // 2
    H4 = H3 // 2
    W4 = W3 // 2
    W5 = (W3 + 1) // 2
    H5 = (H3 + 1) // 2
    H6 = H5 // 2
    W6 = W5 // 2
    W7 = (W5 + 1) // 2
    H7 = (H5 + 1) // 2
    x_dd1 = run.output('x_dd1', H2, W2)
    dx_dd1 = run.output('dx_dd1', D, H2, W2)
    dz_dd1 = run.output('dz_dd1', D, H2, W2)
    z_dd1 = run.output('z_dd1', H2, W2)
    run.launch(start_tangent__x_dd, (H2, W2), 0, [D, H2, W2], [from_blur2, from_y_blur10, dfrom_y_blur10, x_dd1, dx_dd1, dz_dd1, z_dd1])
    x_da1 = run.output('x_da1', H2, W3)
    dx_da1 = run.output('dx_da1', D, H2, W3)
    dz_da1 = run.output('dz_da1', D, H2, W3)
    z_da1 = run.output('z_da1', H2, W3)
    run.launch(start_tangent__x_dd, (H2, W3), 0, [D, H2, W3], [from_blur2, from_y_blur9, dfrom_y_blur9, x_da1, dx_da1, dz_da1, z_da1])
    x_ad1 = run.output('x_ad1', H3, W2)
    dx_ad1 = run.output('dx_ad1', D, H3, W2)
    dz_ad1 = run.output('dz_ad1', D, H3, W2)
    z_ad1 = run.output('z_ad1', H3, W2)
    run.launch(start_tangent__x_dd, (H3, W2), 0, [D, H3, W2], [from_blur2, from_y_blur8, dfrom_y_blur8, x_ad1, dx_ad1, dz_ad1, z_ad1])
    x_dd2 = run.output('x_dd2', H4, W4)
    dx_dd2 = run.output('dx_dd2', D, H4, W4)
    dz_dd2 = run.output('dz_dd2', D, H4, W4)
    z_dd2 = run.output('z_dd2', H4, W4)
    run.launch(start_tangent__x_dd, (H4, W4), 0, [D, H4, W4], [from_blur2, from_y_blur7, dfrom_y_blur7, x_dd2, dx_dd2, dz_dd2, z_dd2])
    x_da2 = run.output('x_da2', H4, W5)
    dx_da2 = run.output('dx_da2', D, H4, W5)
    dz_da2 = run.output('dz_da2', D, H4, W5)
    z_da2 = run.output('z_da2', H4, W5)
    run.launch(start_tangent__x_dd, (H4, W5), 0, [D, H4, W5], [from_blur2, from_y_blur6, dfrom_y_blur6, x_da2, dx_da2, dz_da2, z_da2])
    x_ad2 = run.output('x_ad2', H5, W4)
    dx_ad2 = run.output('dx_ad2', D, H5, W4)
    dz_ad2 = run.output('dz_ad2', D, H5, W4)
    z_ad2 = run.output('z_ad2', H5, W4)
    run.launch(start_tangent__x_dd, (H5, W4), 0, [D, H5, W4], [from_blur2, from_y_blur5, dfrom_y_blur5, x_ad2, dx_ad2, dz_ad2, z_ad2])
    x_dd3 = run.output('x_dd3', H6, W6)
    dx_dd3 = run.output('dx_dd3', D, H6, W6)
    dz_dd3 = run.output('dz_dd3', D, H6, W6)
    z_dd3 = run.output('z_dd3', H6, W6)
    run.launch(start_tangent__x_dd, (H6, W6), 0, [D, H6, W6], [from_blur2, from_y_blur4, dfrom_y_blur4, x_dd3, dx_dd3, dz_dd3, z_dd3])
    x_da3 = run.output('x_da3', H6, W7)
    dx_da3 = run.output('dx_da3', D, H6, W7)
    dz_da3 = run.output('dz_da3', D, H6, W7)
    z_da3 = run.output('z_da3', H6, W7)
    run.launch(start_tangent__x_dd, (H6, W7), 0, [D, H6, W7], [from_blur2, from_y_blur3, dfrom_y_blur3, x_da3, dx_da3, dz_da3, z_da3])
    x_ad3 = run.output('x_ad3', H7, W6)
    dx_ad3 = run.output('dx_ad3', D, H7, W6)
    dz_ad3 = run.output('dz_ad3', D, H7, W6)
    z_ad3 = run.output('z_ad3', H7, W6)
    run.launch(start_tangent__x_dd, (H7, W6), 0, [D, H7, W6], [from_blur2, from_y_blur2, dfrom_y_blur2, x_ad3, dx_ad3, dz_ad3, z_ad3])
    x_aa3 = run.output('x_aa3', H7, W7)
    dx_aa3 = run.output('dx_aa3', D, H7, W7)
    dz_aa3 = run.output('dz_aa3', D, H7, W7)
    z_aa3 = run.output('z_aa3', H7, W7)
    run.launch(start_tangent__x_dd, (H7, W7), 0, [D, H7, W7], [from_blur2, from_y_blur, dfrom_y_blur, x_aa3, dx_aa3, dz_aa3, z_aa3])
    turn = run.output('turn')
    t = run.output('t')
    run.launch(start__turn, (), None, [], [turn, t])
    return [
        'x_aa3', 'dx_aa3', 'x_ad3', 'dx_ad3', 'x_da3', 'dx_da3', 'x_dd3', 'dx_dd3', 'x_ad2', 'dx_ad2',
        'x_da2', 'dx_da2', 'x_dd2', 'dx_dd2', 'x_ad1', 'dx_ad1', 'x_da1', 'dx_da1', 'x_dd1', 'dx_dd1',
        'z_aa3', 'dz_aa3', 'z_ad3', 'dz_ad3', 'z_da3', 'dz_da3', 'z_dd3', 'dz_dd3', 'z_ad2', 'dz_ad2',
        'z_da2', 'dz_da2', 'z_dd2', 'dz_dd2', 'z_ad1', 'dz_ad1', 'z_da1', 'dz_da1', 'z_dd1', 'dz_dd1', 't',
        'turn',
    ]


def signal_tangent(run, D, H, W, x_dd1, x_da1, x_ad1, x_dd2, x_da2, x_ad2, x_dd3, x_da3, x_ad3, x_aa3, dx_dd1, dx_da1, dx_ad1, dx_dd2, dx_da2, dx_ad2, dx_dd3, dx_da3, dx_ad3, dx_aa3):
    """The main result, with tangents."""
    H2 = H // 2
    W2 = W // 2
    W3 = (W + 1) // 2
    H3 = (H + 1) // 2
    H4 = H3 // 2
    W4 = W3 // 2
    W5 = (W3 + 1) // 2
    H5 = (H3 + 1) // 2
    H6 = H5 // 2
    W6 = W5 // 2
    W7 = (W5 + 1) // 2
    H7 = (H5 + 1) // 2
    joined = run.rows(H2, W)
    djoined = run.rows(D, H2, W)
    run.launch(step_tangent__joined, (H2, W - 2*W2), 0, [D, H2, W - 2*W2, W2, W3, 2*W2], [x_da1, dx_da1, joined, djoined])
    run.launch(step_tangent__joined2, (H2, W2), 0, [D, H2, W2, W3], [x_dd1, x_da1, dx_dd1, dx_da1, joined, djoined])
    joined2 = run.rows(H4, W3)
    djoined2 = run.rows(D, H4, W3)
    run.launch(step_tangent__joined, (H4, W3 - 2*W4), 0, [D, H4, W3 - 2*W4, W4, W5, 2*W4], [x_da2, dx_da2, joined2, djoined2])
    run.launch(step_tangent__joined2, (H4, W4), 0, [D, H4, W4, W5], [x_dd2, x_da2, dx_dd2, dx_da2, joined2, djoined2])
    joined3 = run.rows(H6, W5)
    djoined3 = run.rows(D, H6, W5)
    run.launch(step_tangent__joined, (H6, W5 - 2*W6), 0, [D, H6, W5 - 2*W6, W6, W7, 2*W6], [x_da3, dx_da3, joined3, djoined3])
    run.launch(step_tangent__joined2, (H6, W6), 0, [D, H6, W6, W7], [x_dd3, x_da3, dx_dd3, dx_da3, joined3, djoined3])
    joined4 = run.rows(H7, W5)
    djoined4 = run.rows(D, H7, W5)
    run.launch(step_tangent__joined, (H7, W5 - 2*W6), 0, [D, H7, W5 - 2*W6, W6, W7, 2*W6], [x_aa3, dx_aa3, joined4, djoined4])
    run.launch(step_tangent__joined2, (H7, W6), 0, [D, H7, W6, W7], [x_ad3, x_aa3, dx_ad3, dx_aa3, joined4, djoined4])
    joined5 = run.rows(H5, W5)
    djoined5 = run.rows(D, H5, W5)
    run.launch(step_tangent__joined3, (H5 - 2*H6, W5), 0, [D, H5 - 2*H6, W5, H6, H7, 2*H6, H5], [joined4, djoined4, joined5, djoined5])
    run.launch(step_tangent__joined4, (H6, W5), 0, [D, H6, W5, H7, H5], [joined3, joined4, djoined3, djoined4, joined5, djoined5])
    joined6 = run.rows(H5, W3)
    djoined6 = run.rows(D, H5, W3)
    run.launch(step_tangent__joined5, (H5, W3 - 2*W4), 0, [D, H5, W3 - 2*W4, W4, 2*W4], [joined5, djoined5, joined6, djoined6])
    run.launch(step_tangent__joined6, (H5, W4), 0, [D, H5, W4], [x_ad2, joined5, dx_ad2, djoined5, joined6, djoined6])
    joined7 = run.rows(H3, W3)
    djoined7 = run.rows(D, H3, W3)
    run.launch(step_tangent__joined3, (H3 - 2*H4, W3), 0, [D, H3 - 2*H4, W3, H4, H5, 2*H4, H3], [joined6, djoined6, joined7, djoined7])
    run.launch(step_tangent__joined4, (H4, W3), 0, [D, H4, W3, H5, H3], [joined2, joined6, djoined2, djoined6, joined7, djoined7])
    joined8 = run.rows(H3, W)
    djoined8 = run.rows(D, H3, W)
    run.launch(step_tangent__joined5, (H3, W - 2*W2), 0, [D, H3, W - 2*W2, W2, 2*W2], [joined7, djoined7, joined8, djoined8])
    run.launch(step_tangent__joined6, (H3, W2), 0, [D, H3, W2], [x_ad1, joined7, dx_ad1, djoined7, joined8, djoined8])
    signal_ = run.output('signal', H, W)
    dsignal_ = run.output('dsignal', D, H, W)
    run.launch(step_tangent__joined7, (H - 2*H2, W), 0, [D, H - 2*H2, W, H2, H3, 2*H2, H], [joined8, djoined8, signal_, dsignal_])
    run.launch(step_tangent__joined8, (H2, W), 0, [D, H2, W, H3, H], [joined, joined8, djoined, djoined8, signal_, dsignal_])
    return ['signal', 'dsignal']


def predict_tangent(run, D, H, W, x_dd1, x_da1, x_ad1, x_dd2, x_da2, x_ad2, x_dd3, x_da3, x_ad3, x_aa3, blur, dx_dd1, dx_da1, dx_ad1, dx_dd2, dx_da2, dx_ad2, dx_dd3, dx_da3, dx_ad3, dx_aa3):
    """The measurements that the result explains, with tangents."""
    H2 = H // 2
    W2 = W // 2
    W3 = (W + 1) // 2
    H3 = (H + 1) // 2
    H4 = H3 // 2
    W4 = W3 // 2
    W5 = (W3 + 1) // 2
    H5 = (H3 + 1) // 2
    H6 = H5 // 2
    W6 = W5 // 2
    W7 = (W5 + 1) // 2
    H7 = (H5 + 1) // 2
    joined = run.rows(H2, W)
    djoined = run.rows(D, H2, W)
    run.launch(step_tangent__joined, (H2, W - 2*W2), 0, [D, H2, W - 2*W2, W2, W3, 2*W2], [x_da1, dx_da1, joined, djoined])
    run.launch(step_tangent__joined2, (H2, W2), 0, [D, H2, W2, W3], [x_dd1, x_da1, dx_dd1, dx_da1, joined, djoined])
    joined2 = run.rows(H4, W3)
    djoined2 = run.rows(D, H4, W3)
    run.launch(step_tangent__joined, (H4, W3 - 2*W4), 0, [D, H4, W3 - 2*W4, W4, W5, 2*W4], [x_da2, dx_da2, joined2, djoined2])
    run.launch(step_tangent__joined2, (H4, W4), 0, [D, H4, W4, W5], [x_dd2, x_da2, dx_dd2, dx_da2, joined2, djoined2])
    joined3 = run.rows(H6, W5)
    djoined3 = run.rows(D, H6, W5)
    run.launch(step_tangent__joined, (H6, W5 - 2*W6), 0, [D, H6, W5 - 2*W6, W6, W7, 2*W6], [x_da3, dx_da3, joined3, djoined3])
    run.launch(step_tangent__joined2, (H6, W6), 0, [D, H6, W6, W7], [x_dd3, x_da3, dx_dd3, dx_da3, joined3, djoined3])
    joined4 = run.rows(H7, W5)
    djoined4 = run.rows(D, H7, W5)
    run.launch(step_tangent__joined, (H7, W5 - 2*W6), 0, [D, H7, W5 - 2*W6, W6, W7, 2*W6], [x_aa3, dx_aa3, joined4, djoined4])
    run.launch(step_tangent__joined2, (H7, W6), 0, [D, H7, W6, W7], [x_ad3, x_aa3, dx_ad3, dx_aa3, joined4, djoined4])
    joined5 = run.rows(H5, W5)
    djoined5 = run.rows(D, H5, W5)
    run.launch(step_tangent__joined3, (H5 - 2*H6, W5), 0, [D, H5 - 2*H6, W5, H6, H7, 2*H6, H5], [joined4, djoined4, joined5, djoined5])
    run.launch(step_tangent__joined4, (H6, W5), 0, [D, H6, W5, H7, H5], [joined3, joined4, djoined3, djoined4, joined5, djoined5])
    joined6 = run.rows(H5, W3)
    djoined6 = run.rows(D, H5, W3)
    run.launch(step_tangent__joined5, (H5, W3 - 2*W4), 0, [D, H5, W3 - 2*W4, W4, 2*W4], [joined5, djoined5, joined6, djoined6])
    run.launch(step_tangent__joined6, (H5, W4), 0, [D, H5, W4], [x_ad2, joined5, dx_ad2, djoined5, joined6, djoined6])
    joined7 = run.rows(H3, W3)
    djoined7 = run.rows(D, H3, W3)
    run.launch(step_tangent__joined3, (H3 - 2*H4, W3), 0, [D, H3 - 2*H4, W3, H4, H5, 2*H4, H3], [joined6, djoined6, joined7, djoined7])
    run.launch(step_tangent__joined4, (H4, W3), 0, [D, H4, W3, H5, H3], [joined2, joined6, djoined2, djoined6, joined7, djoined7])
    joined8 = run.rows(H3, W)
    djoined8 = run.rows(D, H3, W)
    run.launch(step_tangent__joined5, (H3, W - 2*W2), 0, [D, H3, W - 2*W2, W2, 2*W2], [joined7, djoined7, joined8, djoined8])
    run.launch(step_tangent__joined6, (H3, W2), 0, [D, H3, W2], [x_ad1, joined7, dx_ad1, djoined7, joined8, djoined8])
    x = run.empty(H, W)
    dx = run.empty(D, H, W)
    run.launch(step_tangent__joined7, (H - 2*H2, W), 0, [D, H - 2*H2, W, H2, H3, 2*H2, H], [joined8, djoined8, x, dx])
    run.launch(step_tangent__joined8, (H2, W), 0, [D, H2, W, H3, H], [joined, joined8, djoined, djoined8, x, dx])
    prediction_ = run.output('prediction', H, W)
    run.call(blur.forward, prediction_, x)
    run.release(x)
    dprediction_ = run.output('dprediction', D, H, W)
    run.call(blur.forward, dprediction_, dx)
    run.release(dx)
    return ['prediction', 'dprediction']


def shapes(h, w, H, W):
    """The shapes that the free sizes imply."""
    H2 = H // 2
    H3 = (H + 1) // 2
    W2 = W // 2
    W3 = (W + 1) // 2
    H4 = (H3 + 1) // 2
    H5 = (H4 + 1) // 2
    W4 = (W3 + 1) // 2
    W5 = (W4 + 1) // 2
    W6 = W4 // 2
    H6 = H4 // 2
    W7 = W3 // 2
    H7 = H3 // 2
    return {
        'data psf': (h, w),
        'data y': (H, W),
        'output x': (H, W),
        'output a': (H2 + H3, W2 + W3),
        'size h': (h,),
        'size w': (w,),
        'size H': (H,),
        'size W': (W,),
        'state x_aa3': (H5, W5),
        'state x_ad3': (H5, W6),
        'state x_da3': (H6, W5),
        'state x_dd3': (H6, W6),
        'state x_ad2': (H4, W7),
        'state x_da2': (H7, W4),
        'state x_dd2': (H7, W7),
        'state x_ad1': (H3, W2),
        'state x_da1': (H2, W3),
        'state x_dd1': (H2, W2),
        'state z_aa3': (H5, W5),
        'state z_ad3': (H5, W6),
        'state z_da3': (H6, W5),
        'state z_dd3': (H6, W6),
        'state z_ad2': (H4, W7),
        'state z_da2': (H7, W4),
        'state z_dd2': (H7, W7),
        'state z_ad1': (H3, W2),
        'state z_da1': (H2, W3),
        'state z_dd1': (H2, W2),
        'state t': (),
        'state turn': (),
    }


# What the runtime needs to know. If its own format is another, it compiles SOURCES again.
FORMAT = 5
OPTIONS = {'backend': 'numba', 'scheme': None, 'weighted': False}
MODEL = {
    'data': {
        'psf': {'kind': 'real', 'axes': [('h', 'h'), ('w', 'w')], 'slot': 'psf'},
        'y': {'kind': 'real', 'axes': [('H', 'H'), ('W', 'W')], 'slot': 'y'},
    },
    'sizes': {'h': 'h', 'w': 'w', 'H': 'H', 'W': 'W'},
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
        'name': 'y', 'sigma': 'sigma', 'level': None, 'weight': None, 'fits_residual': True,
        'is_robust': False, 'operators': ['wavelet.T', 'conv'], 'has_matrix': False, 'channels': [],
        'sample_axes': None, 'sample_is_complex': False,
    },
    'outputs': {'x': 'real', 'a': 'real'},
    'truth': {'x': 'true_x'},
    'settings': {'gamma': [('gamma', 'held_gamma')]},
    'direct': False,
    'adapted_states': ['t'],
    'scheme': 'fista',
    'reason': 'as asked',
    'roles': ['f (smooth): sum_squares(Phi @ x - y)', 'g (simple): norm1(detail() @ a)'],
    'tangent_states': {
        'dx_aa3': 'x_aa3', 'dx_ad1': 'x_ad1', 'dx_ad2': 'x_ad2', 'dx_ad3': 'x_ad3', 'dx_da1': 'x_da1',
        'dx_da2': 'x_da2', 'dx_da3': 'x_da3', 'dx_dd1': 'x_dd1', 'dx_dd2': 'x_dd2', 'dx_dd3': 'x_dd3',
        'dz_aa3': 'z_aa3', 'dz_ad1': 'z_ad1', 'dz_ad2': 'z_ad2', 'dz_ad3': 'z_ad3', 'dz_da1': 'z_da1',
        'dz_da2': 'z_da2', 'dz_da3': 'z_da3', 'dz_dd1': 'z_dd1', 'dz_dd2': 'z_dd2', 'dz_dd3': 'z_dd3',
    },
}
PROGRAMS = [
    step, step_tangent, setup, absorb, absorb_tangent, prepare, prepare_tangent, power, normal, check_weights,
    factors, settings, start, adapt, review, signal, predict, results, measure, start_tangent, signal_tangent,
    predict_tangent, shapes,
]

Solver = solver_class(globals())
