"""A solver written by `proxdsl compile` for the numba backend. Edit the model, not this file."""

from proxdsl.runtime import calls
from proxdsl.runtime.cpu import kernel
from proxdsl.runtime.cpu.scalars import isfinite, read, real, simd, sqrt, where, wrap
from proxdsl.runtime.loading import solver_class

# The model, and then any files that it imports.
SOURCES = {
    'block_cs.prox': """\
# Compressed sensing with block-sparse wavelet coefficients. The overlapping
# blocks split into B*B simple terms G_i, one for each offset.
data   signs[H, W]
data   m[H, W] bool
param  lam
choice B in {1, 2, 3, 4, 6, 8}

Phi = dct() @ diag(signs)
Psi = wavelet("db4", levels=3)

unknown a like Psi @ [H, W]
signal  x[H, W] = Psi.T @ a
observe y[H, W] = Phi @ x + noise(sigma) where m

F = misfit(y)
G = lam / B * norm21(blocks(B, overlap=true) @ detail() @ a)

minimize F + G
scheme gfb
""",
}

# The scheme is gfb, as asked.
#
#     f (smooth): misfit(y)
#     g[1] (simple): norm21(blocks(B, overlap=true) @ detail() @ a)
#
#     setting gamma = where(f.lipschitz > 0, 1.8 / f.lipschitz, 1 / curvature)
#     state x = start
#     state z[i] = start
#     Q = sum[i](1)
#     force = f.grad(x)
#     u = 2 * x - gamma * force
#     z[i]' = z[i] - x + g[i].prox(u - z[i], Q * gamma)
#     x' = sum[i](z[i]') / Q
#     residual unbalanced(x' - x, x, gamma * f.forces(x))
#     residual norm(z[i]' - z[i]) / (spread * sqrt(count(z[i])))
#     return x
#
# A name that starts with d is a tangent, with a first axis of D directions.


@kernel.reaching()
def step__joined(first, last, n, n2, n3, n4, n5, x_da1, joined, joined_rows):
    for i0 in range(first, last):
        row = i0 * n4
        row2 = joined_rows[i0]
        for i1 in simd(0, n2):
            value = x_da1[row + i1 + n3]
            joined[row2 + i1 + n5] = value


@kernel.reaching()
def step__joined2(first, last, n, n2, n3, x_ad3, x_aa3, joined4, t, joined4_rows):
    for i0 in range(first, last):
        row = i0 * n2
        row2 = i0 * n3
        row3 = joined4_rows[i0]
        for i1 in simd(0, n2):
            x_ad3_ = x_ad3[row + i1]
            x_aa3_ = x_aa3[row2 + i1]
            wrapped = wrap(i1, 2, n2)
            t2 = real(-0.027983769416859854) * x_ad3_ + real(-0.18703481171909309) * x_aa3_ + real(-0.010597401785069032) * x_ad3[row + wrapped] + real(0.2303778133088965) * x_aa3[row2 + wrapped]
            wrapped2 = wrap(i1, 1, n2)
            x_ad3_2 = x_ad3[row + wrapped2]
            x_aa3_2 = x_aa3[row2 + wrapped2]
            wrapped3 = wrap(i1, -1, n2)
            x_ad3_3 = x_ad3[row + wrapped3]
            x_aa3_3 = x_aa3[row2 + wrapped3]
            t3 = t2 + (real(0.030841381835560764) * x_ad3_2 + real(0.6308807679298589) * x_aa3_2 + real(0.7148465705529157) * x_ad3_3 + real(0.0328830116668852) * x_aa3_3)
            wrapped4 = wrap(i1, -2, n2)
            t4 = real(-0.6308807679298589) * x_ad3_3 + real(0.030841381835560764) * x_aa3_3 + real(-0.2303778133088965) * x_ad3[row + wrapped4] + real(-0.010597401785069032) * x_aa3[row2 + wrapped4]
            t5 = real(0.18703481171909309) * x_ad3_ + real(-0.027983769416859854) * x_aa3_ + real(-0.0328830116668852) * x_ad3_2 + real(0.7148465705529157) * x_aa3_2 + t4
            value = -x_ad3_
            joined4[row3 + 2 * i1 + 1] = t3
            joined4[row3 + 2 * i1] = t5
            t[row + i1] = value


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
def step__joined6(first, last, n, n2, x_ad2, joined5, joined6, joined5_rows, joined6_rows):
    for i0 in range(first, last):
        row = i0 * n2
        row2 = joined5_rows[i0]
        row3 = joined6_rows[i0]
        for i1 in simd(0, n2):
            x_ad2_ = x_ad2[row + i1]
            joined5_ = joined5[row2 + i1]
            wrapped = wrap(i1, 2, n2)
            t = real(-0.027983769416859854) * x_ad2_ + real(-0.18703481171909309) * joined5_ + real(-0.010597401785069032) * x_ad2[row + wrapped] + real(0.2303778133088965) * joined5[row2 + wrapped]
            wrapped2 = wrap(i1, 1, n2)
            x_ad2_2 = x_ad2[row + wrapped2]
            joined5_2 = joined5[row2 + wrapped2]
            wrapped3 = wrap(i1, -1, n2)
            x_ad2_3 = x_ad2[row + wrapped3]
            joined5_3 = joined5[row2 + wrapped3]
            t2 = t + (real(0.030841381835560764) * x_ad2_2 + real(0.6308807679298589) * joined5_2 + real(0.7148465705529157) * x_ad2_3 + real(0.0328830116668852) * joined5_3)
            wrapped4 = wrap(i1, -2, n2)
            t3 = real(-0.6308807679298589) * x_ad2_3 + real(0.030841381835560764) * joined5_3 + real(-0.2303778133088965) * x_ad2[row + wrapped4] + real(-0.010597401785069032) * joined5[row2 + wrapped4]
            t4 = real(0.18703481171909309) * x_ad2_ + real(-0.027983769416859854) * joined5_ + real(-0.0328830116668852) * x_ad2_2 + real(0.7148465705529157) * joined5_2 + t3
            joined6[row3 + 2 * i1 + 1] = t2
            joined6[row3 + 2 * i1] = t4


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step__t(first, last, H, W, x, signs, t5, x_rows):
    for i0 in range(first, last):
        row = x_rows[i0]
        row2 = i0 * W
        for i1 in simd(0, W):
            value = x[row + i1] * signs[row2 + i1]
            t5[row2 + i1] = value


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step__t2(first, last, H, W, weight, t5, t6):
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            value = weight[row + i1] * t5[row + i1]
            t6[row + i1] = value


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step__t3(first, last, n, n2, x_aa3, t7, t7_rows):
    for i0 in range(first, last):
        row = i0 * n2
        row2 = t7_rows[i0]
        for i1 in simd(0, n2):
            value = -x_aa3[row + i1]
            t7[row2 + i1] = value


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step__t4(first, last, n, n2, x_da3, t8):
    for i0 in range(first, last):
        row = i0 * n2
        for i1 in simd(0, n2):
            value = -x_da3[row + i1]
            t8[row + i1] = value


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step__t5(first, last, H, W, signs, t6, t13, t13_rows):
    for i0 in range(first, last):
        row = i0 * W
        row2 = t13_rows[i0]
        for i1 in simd(0, W):
            value = signs[row + i1] * t6[row + i1]
            t13[row2 + i1] = value


@kernel.reaching(t13=(2, -3, 4))
def step__joined7(first, last, n, W, t13, joined9, t14, t13_rows, joined9_rows, t14_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 2, n)
        row = t13_rows[2 * wrapped]
        wrapped2 = wrap(i0, 1, n)
        row2 = t13_rows[2 * wrapped2 + 1]
        row3 = t13_rows[2 * wrapped2]
        row4 = t13_rows[2 * i0 + 1]
        row5 = t13_rows[2 * i0]
        wrapped3 = wrap(i0, -1, n)
        row6 = t13_rows[2 * wrapped3 + 1]
        row7 = t13_rows[2 * wrapped3]
        wrapped4 = wrap(i0, -2, n)
        row8 = t13_rows[2 * wrapped4 + 1]
        row9 = joined9_rows[i0]
        row10 = t14_rows[i0]
        for i1 in simd(0, W):
            t13_ = t13[row + i1]
            t13_2 = t13[row2 + i1]
            t13_3 = t13[row3 + i1]
            t13_4 = t13[row4 + i1]
            t13_5 = t13[row5 + i1]
            t13_6 = t13[row6 + i1]
            t13_7 = t13[row7 + i1]
            t13_8 = t13[row8 + i1]
            t = real(-0.010597401785069032) * t13_ + real(0.0328830116668852) * t13_2 + real(0.030841381835560764) * t13_3 + real(-0.18703481171909309) * t13_4 + (real(-0.027983769416859854) * t13_5 + real(0.6308807679298589) * t13_6 + real(0.7148465705529157) * t13_7 + real(0.2303778133088965) * t13_8)
            t2 = real(-0.2303778133088965) * t13_ + real(0.7148465705529157) * t13_2 + real(-0.6308807679298589) * t13_3 + real(-0.027983769416859854) * t13_4 + (real(0.18703481171909309) * t13_5 + real(0.030841381835560764) * t13_6 + real(-0.0328830116668852) * t13_7 + real(-0.010597401785069032) * t13_8)
            joined9[row9 + i1] = t
            t14[row10 + i1] = t2


@kernel.reaching()
def step__u_ad(first, last, n, n2, joined9, x_ad1, gamma, from_signs_weight11, joined10, u_ad1, joined9_rows, joined10_rows):
    gamma_ = gamma[0]
    for i0 in range(first, last):
        row = joined9_rows[i0]
        row2 = i0 * n2
        row3 = joined10_rows[i0]
        for i1 in simd(0, n2):
            wrapped = wrap(i1, 2, n2)
            joined9_ = joined9[row + 2 * wrapped]
            wrapped2 = wrap(i1, 1, n2)
            joined9_2 = joined9[row + 2 * wrapped2 + 1]
            joined9_3 = joined9[row + 2 * wrapped2]
            joined9_4 = joined9[row + 2 * i1 + 1]
            joined9_5 = joined9[row + 2 * i1]
            wrapped3 = wrap(i1, -1, n2)
            joined9_6 = joined9[row + 2 * wrapped3 + 1]
            joined9_7 = joined9[row + 2 * wrapped3]
            wrapped4 = wrap(i1, -2, n2)
            joined9_8 = joined9[row + 2 * wrapped4 + 1]
            t = real(-0.2303778133088965) * joined9_ + real(0.7148465705529157) * joined9_2 + real(-0.6308807679298589) * joined9_3 + real(-0.027983769416859854) * joined9_4 + (real(0.18703481171909309) * joined9_5 + real(0.030841381835560764) * joined9_6 + real(-0.0328830116668852) * joined9_7 + real(-0.010597401785069032) * joined9_8)
            force_ad1 = t - from_signs_weight11[row2 + i1]
            u_ad1_2 = real(2.0) * x_ad1[row2 + i1] - gamma_ * force_ad1
            t2 = real(-0.010597401785069032) * joined9_ + real(0.0328830116668852) * joined9_2 + real(0.030841381835560764) * joined9_3 + real(-0.18703481171909309) * joined9_4 + (real(-0.027983769416859854) * joined9_5 + real(0.6308807679298589) * joined9_6 + real(0.7148465705529157) * joined9_7 + real(0.2303778133088965) * joined9_8)
            joined10[row3 + i1] = t2
            u_ad1[row2 + i1] = u_ad1_2


@kernel
def step__total(first, last, B, n, n2, n3, u_ad1, z_ad1, from_sizes12, total):
    for i0 in range(0, B):
        for i1 in range(first, last):
            for i2 in range(0, n):
                row = i2 * n2
                row2 = i0 * n2 * n * B + i1 * n2 * n + i2 * n2
                row3 = i0 * n + i2
                group = from_sizes12[row3]
                row4 = i0 * n2 * n3 * B + i1 * n2 * n3 + group * n2
                for i3 in simd(0, n2):
                    t = u_ad1[row + i3] - z_ad1[row2 + i3]
                    value = t * t
                    total[row4 + i3] += value


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step__u_da(first, last, n, n2, x_da1, gamma, joined11, from_signs_weight12, u_da1, joined11_rows):
    gamma_ = gamma[0]
    for i0 in range(first, last):
        row = joined11_rows[i0]
        row2 = i0 * n2
        for i1 in simd(0, n2):
            force_da1 = joined11[row + i1] - from_signs_weight12[row2 + i1]
            u_da1_2 = real(2.0) * x_da1[row2 + i1] - gamma_ * force_da1
            u_da1[row2 + i1] = u_da1_2


@kernel
def step__total2(first, last, B, n, n2, n3, total, from_sizes13, total3):
    for i0 in range(0, B):
        for i1 in range(0, B):
            for i2 in range(first, last):
                row = i0 * n2 * n * B + i1 * n2 * n + i2 * n2
                row2 = i1 * n2
                row3 = i0 * n3 * n * B + i1 * n3 * n + i2 * n3
                for i3 in simd(0, n2):
                    group = from_sizes13[row2 + i3]
                    value = total[row + i3]
                    total3[row3 + group] += value


@kernel.joining(top=0, bottom=0)
@kernel.across_planes()
@kernel.reaching()
def step__t6(first, last, B, n, n2, from_Q_gamma, total3, t17, first_plane, last_plane):
    from_Q_gamma_ = from_Q_gamma[0]
    for i0 in range(0, B):
        for i1 in range(first_plane, last_plane):
            for i2 in range(first, last):
                row = i0 * n2 * n * B + i1 * n2 * n + i2 * n2
                for i3 in simd(0, n2):
                    r_ad1 = sqrt(total3[row + i3])
                    value = where(from_Q_gamma_ < r_ad1, real(1.0) - from_Q_gamma_ * (real(1) / r_ad1), real(0.0))
                    t17[row + i3] = value


@kernel
def step__z_ad(first, last, B, n, n2, n3, n4, z_ad1, t11, from_lam, t17, from_sizes13, from_sizes12, u_ad1, total12):
    test = from_lam[0] > real(0.0)
    for i0 in range(0, B):
        for i1 in range(0, B):
            for i2 in range(first, last):
                row = i0 * n2 * n * B + i1 * n2 * n + i2 * n2
                row2 = i2 * n2
                row3 = i0 * n + i2
                group = from_sizes12[row3]
                row4 = i1 * n2
                row5 = i0 * n3 * n4 * B + i1 * n3 * n4 + group * n3
                for i3 in simd(0, n2):
                    z_ad1_ = z_ad1[row + i3]
                    group2 = from_sizes13[row4 + i3]
                    t = u_ad1[row2 + i3] - z_ad1_
                    z_next_ad1 = z_ad1_ + t11[row2 + i3] + where(test, t17[row5 + group2] * t, t)
                    z_ad1[row + i3] = z_next_ad1
                    total12[row2 + i3] += z_next_ad1


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step__u_aa(first, last, n, n2, x_aa3, gamma, joined16, from_signs_weight4, u_aa3, joined16_rows, u_aa3_rows):
    gamma_ = gamma[0]
    for i0 in range(first, last):
        row = joined16_rows[i0]
        row2 = i0 * n2
        row3 = u_aa3_rows[i0]
        for i1 in simd(0, n2):
            force_aa3 = joined16[row + i1] - from_signs_weight4[row2 + i1]
            u_aa3_2 = real(2.0) * x_aa3[row2 + i1] - gamma_ * force_aa3
            u_aa3[row3 + i1] = u_aa3_2


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step__x_ad(first, last, n, n2, one_over_Q, total12, x_ad1):
    one_over_Q_ = one_over_Q[0]
    for i0 in range(first, last):
        row = i0 * n2
        for i1 in simd(0, n2):
            x_next_ad1 = one_over_Q_ * total12[row + i1]
            x_ad1[row + i1] = x_next_ad1


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step__z_aa(first, last, B, n, n2, z_aa3, t7, u_aa3, total21, t7_rows, u_aa3_rows, total21_rows):
    for i0 in range(0, B):
        for i1 in range(0, B):
            for i2 in range(first, last):
                row = i0 * n2 * n * B + i1 * n2 * n + i2 * n2
                row2 = t7_rows[i2]
                row3 = u_aa3_rows[i2]
                row4 = total21_rows[i2]
                for i3 in simd(0, n2):
                    z_aa3_ = z_aa3[row + i3]
                    z_next_aa3 = z_aa3_ + t7[row2 + i3] + (u_aa3[row3 + i3] - z_aa3_)
                    z_aa3[row + i3] = z_next_aa3
                    total21[row4 + i3] = where(i0 + i1 > 0, total21[row4 + i3], real(0)) + z_next_aa3


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step__x_aa(first, last, n, n2, one_over_Q, total21, x_aa3, total21_rows):
    one_over_Q_ = one_over_Q[0]
    for i0 in range(first, last):
        row = total21_rows[i0]
        row2 = i0 * n2
        for i1 in simd(0, n2):
            x_next_aa3 = one_over_Q_ * total21[row + i1]
            x_aa3[row2 + i1] = x_next_aa3


def step(run, H, W, B, z_aa3, x_aa3, gamma, signs, weight, x_dd1, x_da1, x_ad1, x_dd2, x_da2, x_ad2, x_dd3, x_da3, x_ad3, from_signs_weight4, z_ad3, from_lam, from_Q_gamma, from_signs_weight5, from_sizes4, from_sizes5, z_da3, from_signs_weight6, from_sizes6, from_sizes7, z_dd3, from_signs_weight7, z_ad2, from_signs_weight8, from_sizes8, from_sizes9, z_da2, from_signs_weight9, from_sizes10, from_sizes11, z_dd2, from_signs_weight10, z_ad1, from_signs_weight11, from_sizes12, from_sizes13, z_da1, from_signs_weight12, from_sizes14, from_sizes15, z_dd1, from_signs_weight13, one_over_Q):
    """One iteration of gfb."""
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
    H8 = (H3 - 2) // B
    H9 = (H2 - 2) // B
    W8 = (W2 - 2) // B
    H10 = (H5 - 2) // B
    H11 = (H4 - 2) // B
    W9 = (W3 - 2) // B
    W10 = (W4 - 2) // B
    H12 = (H7 - 2) // B
    H13 = (H6 - 2) // B
    W11 = (W5 - 2) // B
    W12 = (W6 - 2) // B
    W13 = (W7 - 2) // B
    joined = run.rows(H2, W)
    run.launch(step__joined, (H2, W - 2*W2), 0, [H2, W - 2*W2, W2, W3, 2*W2], [x_da1, joined])
    joined2 = run.rows(H4, W3)
    run.launch(step__joined, (H4, W3 - 2*W4), 0, [H4, W3 - 2*W4, W4, W5, 2*W4], [x_da2, joined2])
    joined3 = run.rows(H6, W5)
    run.launch(step__joined, (H6, W5 - 2*W6), 0, [H6, W5 - 2*W6, W6, W7, 2*W6], [x_da3, joined3])
    joined4 = run.rows(H7, W5)
    run.launch(step__joined, (H7, W5 - 2*W6), 0, [H7, W5 - 2*W6, W6, W7, 2*W6], [x_aa3, joined4])
    t = run.empty(H7, W6)
    run.launch(step__joined2, (H7, W6), 0, [H7, W6, W7], [x_ad3, x_aa3, joined4, t])
    t2 = run.empty(H6, W6)
    run.launch(step__joined2, (H6, W6), 0, [H6, W6, W7], [x_dd3, x_da3, joined3, t2])
    t3 = run.empty(H4, W4)
    run.launch(step__joined2, (H4, W4), 0, [H4, W4, W5], [x_dd2, x_da2, joined2, t3])
    t4 = run.empty(H2, W2)
    run.launch(step__joined2, (H2, W2), 0, [H2, W2, W3], [x_dd1, x_da1, joined, t4])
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
    x = run.rows(H, W)
    run.launch(step__joined3, (H - 2*H2, W), 0, [H - 2*H2, W, H2, 2*H2], [joined8, x])
    run.launch(step__joined4, (H2, W), 0, [H2, W], [joined, joined8, x])
    t5 = run.empty(H, W)
    run.launch(step__t, (H, W), 0, [H, W], [x, signs, t5])
    run.call(calls.dct, t5, t5, axes=(-2, -1))
    t6 = run.empty(H, W)
    run.launch(step__t2, (H, W), 0, [H, W], [weight, t5, t6])
    run.release(t5)
    run.call(calls.idct, t6, t6, axes=(-2, -1))
    t7 = run.rows(H7, W7)
    run.launch(step__t3, (H7, W7), 0, [H7, W7], [x_aa3, t7])
    t8 = run.empty(H6, W7)
    run.launch(step__t4, (H6, W7), 0, [H6, W7], [x_da3, t8])
    t9 = run.empty(H5, W4)
    run.launch(step__t4, (H5, W4), 0, [H5, W4], [x_ad2, t9])
    t10 = run.empty(H4, W5)
    run.launch(step__t4, (H4, W5), 0, [H4, W5], [x_da2, t10])
    t11 = run.empty(H3, W2)
    run.launch(step__t4, (H3, W2), 0, [H3, W2], [x_ad1, t11])
    t12 = run.empty(H2, W3)
    run.launch(step__t4, (H2, W3), 0, [H2, W3], [x_da1, t12])
    t13 = run.rows(H, W)
    run.launch(step__t5, (H, W), 0, [H, W], [signs, t6, t13])
    run.release(t6)
    joined9 = run.rows(H3, W)
    run.launch(step__joined3, (H - 2*H2, W), 0, [H - 2*H2, W, 2*H2, H2], [t13, joined9])
    t14 = run.rows(H2, W)
    run.launch(step__joined7, (H2, W), 0, [H2, W], [t13, joined9, t14])
    joined10 = run.rows(H3, W3)
    run.launch(step__joined5, (H3, W - 2*W2), 0, [H3, W - 2*W2, 2*W2, W2], [joined9, joined10])
    u_ad1 = run.empty(H3, W2)
    run.launch(step__u_ad, (H3, W2), 0, [H3, W2], [joined9, x_ad1, gamma, from_signs_weight11, joined10, u_ad1])
    joined11 = run.rows(H2, W3)
    run.launch(step__joined5, (H2, W - 2*W2), 0, [H2, W - 2*W2, 2*W2, W2], [t14, joined11])
    u_dd1 = run.empty(H2, W2)
    run.launch(step__u_ad, (H2, W2), 0, [H2, W2], [t14, x_dd1, gamma, from_signs_weight13, joined11, u_dd1])
    joined12 = run.rows(H5, W3)
    run.launch(step__joined3, (H3 - 2*H4, W3), 0, [H3 - 2*H4, W3, 2*H4, H4], [joined10, joined12])
    t15 = run.rows(H4, W3)
    run.launch(step__joined7, (H4, W3), 0, [H4, W3], [joined10, joined12, t15])
    total = run.empty(B, B, H8 + 2, W2)
    run.zero(total)
    run.launch(step__total, (B, B, H3, W2), 1, [B, H3, W2, H8 + 2], [u_ad1, z_ad1, from_sizes12, total])
    u_da1 = run.empty(H2, W3)
    run.launch(step__u_da, (H2, W3), 0, [H2, W3], [x_da1, gamma, joined11, from_signs_weight12, u_da1])
    total2 = run.empty(B, B, H9 + 2, W2)
    run.zero(total2)
    run.launch(step__total, (B, B, H2, W2), 1, [B, H2, W2, H9 + 2], [u_dd1, z_dd1, from_sizes14, total2])
    joined13 = run.rows(H5, W5)
    run.launch(step__joined5, (H5, W3 - 2*W4), 0, [H5, W3 - 2*W4, 2*W4, W4], [joined12, joined13])
    u_ad2 = run.empty(H5, W4)
    run.launch(step__u_ad, (H5, W4), 0, [H5, W4], [joined12, x_ad2, gamma, from_signs_weight8, joined13, u_ad2])
    joined14 = run.rows(H4, W5)
    run.launch(step__joined5, (H4, W3 - 2*W4), 0, [H4, W3 - 2*W4, 2*W4, W4], [t15, joined14])
    u_dd2 = run.empty(H4, W4)
    run.launch(step__u_ad, (H4, W4), 0, [H4, W4], [t15, x_dd2, gamma, from_signs_weight10, joined14, u_dd2])
    total3 = run.empty(B, B, H8 + 2, W8 + 2)
    run.zero(total3)
    run.launch(step__total2, (B, B, H8 + 2, W2), 2, [B, H8 + 2, W2, W8 + 2], [total, from_sizes13, total3])
    run.release(total)
    total4 = run.empty(B, B, H9 + 2, W3)
    run.zero(total4)
    run.launch(step__total, (B, B, H2, W3), 1, [B, H2, W3, H9 + 2], [u_da1, z_da1, from_sizes14, total4])
    total5 = run.empty(B, B, H9 + 2, W8 + 2)
    run.zero(total5)
    run.launch(step__total2, (B, B, H9 + 2, W2), 2, [B, H9 + 2, W2, W8 + 2], [total2, from_sizes13, total5])
    run.release(total2)
    joined15 = run.rows(H7, W5)
    run.launch(step__joined3, (H5 - 2*H6, W5), 0, [H5 - 2*H6, W5, 2*H6, H6], [joined13, joined15])
    t16 = run.rows(H6, W5)
    run.launch(step__joined7, (H6, W5), 0, [H6, W5], [joined13, joined15, t16])
    total6 = run.empty(B, B, H10 + 2, W4)
    run.zero(total6)
    run.launch(step__total, (B, B, H5, W4), 1, [B, H5, W4, H10 + 2], [u_ad2, z_ad2, from_sizes8, total6])
    u_da2 = run.empty(H4, W5)
    run.launch(step__u_da, (H4, W5), 0, [H4, W5], [x_da2, gamma, joined14, from_signs_weight9, u_da2])
    total7 = run.empty(B, B, H11 + 2, W4)
    run.zero(total7)
    run.launch(step__total, (B, B, H4, W4), 1, [B, H4, W4, H11 + 2], [u_dd2, z_dd2, from_sizes10, total7])
    t17 = run.empty(B, B, H8 + 2, W8 + 2)
    run.launch(step__t6, (B, B, H8 + 2, W8 + 2), 2, [B, H8 + 2, W8 + 2], [from_Q_gamma, total3, t17])
    run.release(total3)
    total8 = run.empty(B, B, H9 + 2, W9 + 2)
    run.zero(total8)
    run.launch(step__total2, (B, B, H9 + 2, W3), 2, [B, H9 + 2, W3, W9 + 2], [total4, from_sizes15, total8])
    run.release(total4)
    t18 = run.empty(B, B, H9 + 2, W8 + 2)
    run.launch(step__t6, (B, B, H9 + 2, W8 + 2), 2, [B, H9 + 2, W8 + 2], [from_Q_gamma, total5, t18])
    run.release(total5)
    joined16 = run.rows(H7, W7)
    run.launch(step__joined5, (H7, W5 - 2*W6), 0, [H7, W5 - 2*W6, 2*W6, W6], [joined15, joined16])
    u_ad3 = run.empty(H7, W6)
    run.launch(step__u_ad, (H7, W6), 0, [H7, W6], [joined15, x_ad3, gamma, from_signs_weight5, joined16, u_ad3])
    joined17 = run.rows(H6, W7)
    run.launch(step__joined5, (H6, W5 - 2*W6), 0, [H6, W5 - 2*W6, 2*W6, W6], [t16, joined17])
    u_dd3 = run.empty(H6, W6)
    run.launch(step__u_ad, (H6, W6), 0, [H6, W6], [t16, x_dd3, gamma, from_signs_weight7, joined17, u_dd3])
    total9 = run.empty(B, B, H10 + 2, W10 + 2)
    run.zero(total9)
    run.launch(step__total2, (B, B, H10 + 2, W4), 2, [B, H10 + 2, W4, W10 + 2], [total6, from_sizes9, total9])
    run.release(total6)
    total10 = run.empty(B, B, H11 + 2, W5)
    run.zero(total10)
    run.launch(step__total, (B, B, H4, W5), 1, [B, H4, W5, H11 + 2], [u_da2, z_da2, from_sizes10, total10])
    total11 = run.empty(B, B, H11 + 2, W10 + 2)
    run.zero(total11)
    run.launch(step__total2, (B, B, H11 + 2, W4), 2, [B, H11 + 2, W4, W10 + 2], [total7, from_sizes9, total11])
    run.release(total7)
    t19 = run.empty(B, B, H9 + 2, W9 + 2)
    run.launch(step__t6, (B, B, H9 + 2, W9 + 2), 2, [B, H9 + 2, W9 + 2], [from_Q_gamma, total8, t19])
    run.release(total8)
    total12 = run.empty(H3, W2)
    run.zero(total12)
    run.launch(step__z_ad, (B, B, H3, W2), 2, [B, H3, W2, W8 + 2, H8 + 2], [z_ad1, t11, from_lam, t17, from_sizes13, from_sizes12, u_ad1, total12])
    run.release(t11, t17, u_ad1)
    total13 = run.empty(H2, W2)
    run.zero(total13)
    run.launch(step__z_ad, (B, B, H2, W2), 2, [B, H2, W2, W8 + 2, H9 + 2], [z_dd1, t4, from_lam, t18, from_sizes13, from_sizes14, u_dd1, total13])
    run.release(t4, t18, u_dd1)
    u_aa3 = run.rows(H7, W7)
    run.launch(step__u_aa, (H7, W7), 0, [H7, W7], [x_aa3, gamma, joined16, from_signs_weight4, u_aa3])
    total14 = run.empty(B, B, H12 + 2, W6)
    run.zero(total14)
    run.launch(step__total, (B, B, H7, W6), 1, [B, H7, W6, H12 + 2], [u_ad3, z_ad3, from_sizes4, total14])
    u_da3 = run.empty(H6, W7)
    run.launch(step__u_da, (H6, W7), 0, [H6, W7], [x_da3, gamma, joined17, from_signs_weight6, u_da3])
    total15 = run.empty(B, B, H13 + 2, W6)
    run.zero(total15)
    run.launch(step__total, (B, B, H6, W6), 1, [B, H6, W6, H13 + 2], [u_dd3, z_dd3, from_sizes6, total15])
    t20 = run.empty(B, B, H10 + 2, W10 + 2)
    run.launch(step__t6, (B, B, H10 + 2, W10 + 2), 2, [B, H10 + 2, W10 + 2], [from_Q_gamma, total9, t20])
    run.release(total9)
    total16 = run.empty(B, B, H11 + 2, W11 + 2)
    run.zero(total16)
    run.launch(step__total2, (B, B, H11 + 2, W5), 2, [B, H11 + 2, W5, W11 + 2], [total10, from_sizes11, total16])
    run.release(total10)
    t21 = run.empty(B, B, H11 + 2, W10 + 2)
    run.launch(step__t6, (B, B, H11 + 2, W10 + 2), 2, [B, H11 + 2, W10 + 2], [from_Q_gamma, total11, t21])
    run.release(total11)
    run.launch(step__x_ad, (H3, W2), 0, [H3, W2], [one_over_Q, total12, x_ad1])
    run.release(total12)
    total17 = run.empty(H2, W3)
    run.zero(total17)
    run.launch(step__z_ad, (B, B, H2, W3), 2, [B, H2, W3, W9 + 2, H9 + 2], [z_da1, t12, from_lam, t19, from_sizes15, from_sizes14, u_da1, total17])
    run.release(t12, t19, u_da1)
    run.launch(step__x_ad, (H2, W2), 0, [H2, W2], [one_over_Q, total13, x_dd1])
    run.release(total13)
    total18 = run.empty(B, B, H12 + 2, W12 + 2)
    run.zero(total18)
    run.launch(step__total2, (B, B, H12 + 2, W6), 2, [B, H12 + 2, W6, W12 + 2], [total14, from_sizes5, total18])
    run.release(total14)
    total19 = run.empty(B, B, H13 + 2, W7)
    run.zero(total19)
    run.launch(step__total, (B, B, H6, W7), 1, [B, H6, W7, H13 + 2], [u_da3, z_da3, from_sizes6, total19])
    total20 = run.empty(B, B, H13 + 2, W12 + 2)
    run.zero(total20)
    run.launch(step__total2, (B, B, H13 + 2, W6), 2, [B, H13 + 2, W6, W12 + 2], [total15, from_sizes5, total20])
    run.release(total15)
    t22 = run.empty(B, B, H11 + 2, W11 + 2)
    run.launch(step__t6, (B, B, H11 + 2, W11 + 2), 2, [B, H11 + 2, W11 + 2], [from_Q_gamma, total16, t22])
    run.release(total16)
    total21 = run.rows(H7, W7)
    run.launch(step__z_aa, (B, B, H7, W7), 2, [B, H7, W7], [z_aa3, t7, u_aa3, total21])
    total22 = run.empty(H5, W4)
    run.zero(total22)
    run.launch(step__z_ad, (B, B, H5, W4), 2, [B, H5, W4, W10 + 2, H10 + 2], [z_ad2, t9, from_lam, t20, from_sizes9, from_sizes8, u_ad2, total22])
    run.release(t9, t20, u_ad2)
    total23 = run.empty(H4, W4)
    run.zero(total23)
    run.launch(step__z_ad, (B, B, H4, W4), 2, [B, H4, W4, W10 + 2, H11 + 2], [z_dd2, t3, from_lam, t21, from_sizes9, from_sizes10, u_dd2, total23])
    run.release(t3, t21, u_dd2)
    run.launch(step__x_ad, (H2, W3), 0, [H2, W3], [one_over_Q, total17, x_da1])
    run.release(total17)
    t23 = run.empty(B, B, H12 + 2, W12 + 2)
    run.launch(step__t6, (B, B, H12 + 2, W12 + 2), 2, [B, H12 + 2, W12 + 2], [from_Q_gamma, total18, t23])
    run.release(total18)
    total24 = run.empty(B, B, H13 + 2, W13 + 2)
    run.zero(total24)
    run.launch(step__total2, (B, B, H13 + 2, W7), 2, [B, H13 + 2, W7, W13 + 2], [total19, from_sizes7, total24])
    run.release(total19)
    t24 = run.empty(B, B, H13 + 2, W12 + 2)
    run.launch(step__t6, (B, B, H13 + 2, W12 + 2), 2, [B, H13 + 2, W12 + 2], [from_Q_gamma, total20, t24])
    run.release(total20)
    run.launch(step__x_aa, (H7, W7), 0, [H7, W7], [one_over_Q, total21, x_aa3])
    run.launch(step__x_ad, (H5, W4), 0, [H5, W4], [one_over_Q, total22, x_ad2])
    run.release(total22)
    total25 = run.empty(H4, W5)
    run.zero(total25)
    run.launch(step__z_ad, (B, B, H4, W5), 2, [B, H4, W5, W11 + 2, H11 + 2], [z_da2, t10, from_lam, t22, from_sizes11, from_sizes10, u_da2, total25])
    run.release(t10, t22, u_da2)
    run.launch(step__x_ad, (H4, W4), 0, [H4, W4], [one_over_Q, total23, x_dd2])
    run.release(total23)
    t25 = run.empty(B, B, H13 + 2, W13 + 2)
    run.launch(step__t6, (B, B, H13 + 2, W13 + 2), 2, [B, H13 + 2, W13 + 2], [from_Q_gamma, total24, t25])
    run.release(total24)
    total26 = run.empty(H7, W6)
    run.zero(total26)
    run.launch(step__z_ad, (B, B, H7, W6), 2, [B, H7, W6, W12 + 2, H12 + 2], [z_ad3, t, from_lam, t23, from_sizes5, from_sizes4, u_ad3, total26])
    run.release(t, t23, u_ad3)
    total27 = run.empty(H6, W6)
    run.zero(total27)
    run.launch(step__z_ad, (B, B, H6, W6), 2, [B, H6, W6, W12 + 2, H13 + 2], [z_dd3, t2, from_lam, t24, from_sizes5, from_sizes6, u_dd3, total27])
    run.release(t2, t24, u_dd3)
    run.launch(step__x_ad, (H4, W5), 0, [H4, W5], [one_over_Q, total25, x_da2])
    run.release(total25)
    run.launch(step__x_ad, (H7, W6), 0, [H7, W6], [one_over_Q, total26, x_ad3])
    run.release(total26)
    total28 = run.empty(H6, W7)
    run.zero(total28)
    run.launch(step__z_ad, (B, B, H6, W7), 2, [B, H6, W7, W13 + 2, H13 + 2], [z_da3, t8, from_lam, t25, from_sizes7, from_sizes6, u_da3, total28])
    run.release(t8, t25, u_da3)
    run.launch(step__x_ad, (H6, W6), 0, [H6, W6], [one_over_Q, total27, x_dd3])
    run.release(total27)
    run.launch(step__x_ad, (H6, W7), 0, [H6, W7], [one_over_Q, total28, x_da3])
    run.release(total28)
    return [
        'z_aa3', 'z_ad3', 'z_da3', 'z_dd3', 'z_ad2', 'z_da2', 'z_dd2', 'z_ad1', 'z_da1', 'z_dd1', 'x_aa3',
        'x_ad3', 'x_da3', 'x_dd3', 'x_ad2', 'x_da2', 'x_dd2', 'x_ad1', 'x_da1', 'x_dd1',
    ]


@kernel.reaching()
def step_tangent__joined(first, last, D, n, n2, n3, n4, n5, x_da1, dx_da1, joined, djoined, joined_rows, djoined_rows):
    for i0 in range(first, last):
        row = i0 * n4
        for d in range(D):
            drow = d * n4 * n + row
            drow2 = djoined_rows[d * n + i0]
            for i1 in simd(0, n2):
                dvalue = dx_da1[drow + i1 + n3]
                djoined[drow2 + i1 + n5] = dvalue
    for i0 in range(first, last):
        row = i0 * n4
        row2 = joined_rows[i0]
        for i1 in simd(0, n2):
            value = x_da1[row + i1 + n3]
            joined[row2 + i1 + n5] = value


@kernel.reaching()
def step_tangent__joined2(first, last, D, n, n2, n3, x_ad3, x_aa3, dx_ad3, dx_aa3, joined4, djoined4, t, joined4_rows, djoined4_rows):
    for i0 in range(first, last):
        row = i0 * n2
        row2 = i0 * n3
        for d in range(D):
            drow = d * n2 * n + row
            drow2 = d * n3 * n + row2
            drow3 = djoined4_rows[d * n + i0]
            for i1 in simd(0, n2):
                wrapped = wrap(i1, 2, n2)
                wrapped2 = wrap(i1, 1, n2)
                wrapped3 = wrap(i1, -1, n2)
                wrapped4 = wrap(i1, -2, n2)
                dx_ad3_ = dx_ad3[drow + i1]
                dx_aa3_ = dx_aa3[drow2 + i1]
                dt = real(-0.027983769416859854) * dx_ad3_ + real(-0.18703481171909309) * dx_aa3_ + real(-0.010597401785069032) * dx_ad3[drow + wrapped] + real(0.2303778133088965) * dx_aa3[drow2 + wrapped]
                dx_ad3_2 = dx_ad3[drow + wrapped2]
                dx_aa3_2 = dx_aa3[drow2 + wrapped2]
                dx_ad3_3 = dx_ad3[drow + wrapped3]
                dx_aa3_3 = dx_aa3[drow2 + wrapped3]
                dt2 = dt + (real(0.030841381835560764) * dx_ad3_2 + real(0.6308807679298589) * dx_aa3_2 + real(0.7148465705529157) * dx_ad3_3 + real(0.0328830116668852) * dx_aa3_3)
                dt3 = real(-0.6308807679298589) * dx_ad3_3 + real(0.030841381835560764) * dx_aa3_3 + real(-0.2303778133088965) * dx_ad3[drow + wrapped4] + real(-0.010597401785069032) * dx_aa3[drow2 + wrapped4]
                dt4 = real(0.18703481171909309) * dx_ad3_ + real(-0.027983769416859854) * dx_aa3_ + real(-0.0328830116668852) * dx_ad3_2 + real(0.7148465705529157) * dx_aa3_2 + dt3
                djoined4[drow3 + 2 * i1 + 1] = dt2
                djoined4[drow3 + 2 * i1] = dt4
    for i0 in range(first, last):
        row = i0 * n2
        row2 = i0 * n3
        row3 = joined4_rows[i0]
        for i1 in simd(0, n2):
            x_ad3_ = x_ad3[row + i1]
            x_aa3_ = x_aa3[row2 + i1]
            wrapped = wrap(i1, 2, n2)
            t2 = real(-0.027983769416859854) * x_ad3_ + real(-0.18703481171909309) * x_aa3_ + real(-0.010597401785069032) * x_ad3[row + wrapped] + real(0.2303778133088965) * x_aa3[row2 + wrapped]
            wrapped2 = wrap(i1, 1, n2)
            x_ad3_2 = x_ad3[row + wrapped2]
            x_aa3_2 = x_aa3[row2 + wrapped2]
            wrapped3 = wrap(i1, -1, n2)
            x_ad3_3 = x_ad3[row + wrapped3]
            x_aa3_3 = x_aa3[row2 + wrapped3]
            t3 = t2 + (real(0.030841381835560764) * x_ad3_2 + real(0.6308807679298589) * x_aa3_2 + real(0.7148465705529157) * x_ad3_3 + real(0.0328830116668852) * x_aa3_3)
            wrapped4 = wrap(i1, -2, n2)
            t4 = real(-0.6308807679298589) * x_ad3_3 + real(0.030841381835560764) * x_aa3_3 + real(-0.2303778133088965) * x_ad3[row + wrapped4] + real(-0.010597401785069032) * x_aa3[row2 + wrapped4]
            t5 = real(0.18703481171909309) * x_ad3_ + real(-0.027983769416859854) * x_aa3_ + real(-0.0328830116668852) * x_ad3_2 + real(0.7148465705529157) * x_aa3_2 + t4
            value = -x_ad3_
            joined4[row3 + 2 * i1 + 1] = t3
            joined4[row3 + 2 * i1] = t5
            t[row + i1] = value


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
def step_tangent__joined6(first, last, D, n, n2, x_ad2, joined5, dx_ad2, djoined5, joined6, djoined6, joined5_rows, djoined5_rows, joined6_rows, djoined6_rows):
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
                dx_ad2_ = dx_ad2[drow + i1]
                djoined5_ = djoined5[drow2 + i1]
                dt = real(-0.027983769416859854) * dx_ad2_ + real(-0.18703481171909309) * djoined5_ + real(-0.010597401785069032) * dx_ad2[drow + wrapped] + real(0.2303778133088965) * djoined5[drow2 + wrapped]
                dx_ad2_2 = dx_ad2[drow + wrapped2]
                djoined5_2 = djoined5[drow2 + wrapped2]
                dx_ad2_3 = dx_ad2[drow + wrapped3]
                djoined5_3 = djoined5[drow2 + wrapped3]
                dt2 = dt + (real(0.030841381835560764) * dx_ad2_2 + real(0.6308807679298589) * djoined5_2 + real(0.7148465705529157) * dx_ad2_3 + real(0.0328830116668852) * djoined5_3)
                dt3 = real(-0.6308807679298589) * dx_ad2_3 + real(0.030841381835560764) * djoined5_3 + real(-0.2303778133088965) * dx_ad2[drow + wrapped4] + real(-0.010597401785069032) * djoined5[drow2 + wrapped4]
                dt4 = real(0.18703481171909309) * dx_ad2_ + real(-0.027983769416859854) * djoined5_ + real(-0.0328830116668852) * dx_ad2_2 + real(0.7148465705529157) * djoined5_2 + dt3
                djoined6[drow3 + 2 * i1 + 1] = dt2
                djoined6[drow3 + 2 * i1] = dt4
    for i0 in range(first, last):
        row = i0 * n2
        row2 = joined5_rows[i0]
        row3 = joined6_rows[i0]
        for i1 in simd(0, n2):
            x_ad2_ = x_ad2[row + i1]
            joined5_ = joined5[row2 + i1]
            wrapped = wrap(i1, 2, n2)
            t = real(-0.027983769416859854) * x_ad2_ + real(-0.18703481171909309) * joined5_ + real(-0.010597401785069032) * x_ad2[row + wrapped] + real(0.2303778133088965) * joined5[row2 + wrapped]
            wrapped2 = wrap(i1, 1, n2)
            x_ad2_2 = x_ad2[row + wrapped2]
            joined5_2 = joined5[row2 + wrapped2]
            wrapped3 = wrap(i1, -1, n2)
            x_ad2_3 = x_ad2[row + wrapped3]
            joined5_3 = joined5[row2 + wrapped3]
            t2 = t + (real(0.030841381835560764) * x_ad2_2 + real(0.6308807679298589) * joined5_2 + real(0.7148465705529157) * x_ad2_3 + real(0.0328830116668852) * joined5_3)
            wrapped4 = wrap(i1, -2, n2)
            t3 = real(-0.6308807679298589) * x_ad2_3 + real(0.030841381835560764) * joined5_3 + real(-0.2303778133088965) * x_ad2[row + wrapped4] + real(-0.010597401785069032) * joined5[row2 + wrapped4]
            t4 = real(0.18703481171909309) * x_ad2_ + real(-0.027983769416859854) * joined5_ + real(-0.0328830116668852) * x_ad2_2 + real(0.7148465705529157) * joined5_2 + t3
            joined6[row3 + 2 * i1 + 1] = t2
            joined6[row3 + 2 * i1] = t4


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step_tangent__t(first, last, D, H, W, x, signs, dx, t5, dt, x_rows, dx_rows):
    for i0 in range(first, last):
        row = x_rows[i0]
        row2 = i0 * W
        for d in range(D):
            drow = dx_rows[d * H + i0]
            drow2 = d * W * H + row2
            for i1 in simd(0, W):
                signs_ = signs[row2 + i1]
                value = x[row + i1] * signs_
                dvalue = signs_ * dx[drow + i1]
                t5[row2 + i1] = value
                dt[drow2 + i1] = dvalue


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step_tangent__t2(first, last, D, H, W, weight, t5, dt, t6, dt2):
    for i0 in range(first, last):
        row = i0 * W
        for d in range(D):
            drow = d * W * H + row
            for i1 in simd(0, W):
                weight_ = weight[row + i1]
                value = weight_ * t5[row + i1]
                dvalue = weight_ * dt[drow + i1]
                t6[row + i1] = value
                dt2[drow + i1] = dvalue


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step_tangent__t3(first, last, D, H, W, signs, t6, dt2, t13, dt3, t13_rows, dt3_rows):
    for i0 in range(first, last):
        row = i0 * W
        row2 = t13_rows[i0]
        for d in range(D):
            drow = d * W * H + row
            drow2 = dt3_rows[d * H + i0]
            for i1 in simd(0, W):
                signs_ = signs[row + i1]
                value = signs_ * t6[row + i1]
                dvalue = signs_ * dt2[drow + i1]
                t13[row2 + i1] = value
                dt3[drow2 + i1] = dvalue


@kernel.reaching(t13=(2, -3, 4), dt3=(2, -3, 4))
def step_tangent__joined7(first, last, D, n, W, H, n2, t13, dt3, joined9, djoined9, t14, dt4, t13_rows, dt3_rows, joined9_rows, djoined9_rows, t14_rows, dt4_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 2, n)
        wrapped2 = wrap(i0, 1, n)
        wrapped3 = wrap(i0, -1, n)
        wrapped4 = wrap(i0, -2, n)
        for d in range(D):
            drow = dt3_rows[d * H + 2 * wrapped]
            drow2 = dt3_rows[d * H + 2 * wrapped2 + 1]
            drow3 = dt3_rows[d * H + 2 * wrapped2]
            drow4 = dt3_rows[d * H + 2 * i0 + 1]
            drow5 = dt3_rows[d * H + 2 * i0]
            drow6 = dt3_rows[d * H + 2 * wrapped3 + 1]
            drow7 = dt3_rows[d * H + 2 * wrapped3]
            drow8 = dt3_rows[d * H + 2 * wrapped4 + 1]
            drow9 = djoined9_rows[d * n2 + i0]
            drow10 = dt4_rows[d * n + i0]
            for i1 in simd(0, W):
                dt3_ = dt3[drow + i1]
                dt3_2 = dt3[drow2 + i1]
                dt3_3 = dt3[drow3 + i1]
                dt3_4 = dt3[drow4 + i1]
                dt3_5 = dt3[drow5 + i1]
                dt3_6 = dt3[drow6 + i1]
                dt3_7 = dt3[drow7 + i1]
                dt3_8 = dt3[drow8 + i1]
                dt = real(-0.010597401785069032) * dt3_ + real(0.0328830116668852) * dt3_2 + real(0.030841381835560764) * dt3_3 + real(-0.18703481171909309) * dt3_4 + (real(-0.027983769416859854) * dt3_5 + real(0.6308807679298589) * dt3_6 + real(0.7148465705529157) * dt3_7 + real(0.2303778133088965) * dt3_8)
                dt2 = real(-0.2303778133088965) * dt3_ + real(0.7148465705529157) * dt3_2 + real(-0.6308807679298589) * dt3_3 + real(-0.027983769416859854) * dt3_4 + (real(0.18703481171909309) * dt3_5 + real(0.030841381835560764) * dt3_6 + real(-0.0328830116668852) * dt3_7 + real(-0.010597401785069032) * dt3_8)
                djoined9[drow9 + i1] = dt
                dt4[drow10 + i1] = dt2
    for i0 in range(first, last):
        wrapped = wrap(i0, 2, n)
        row = t13_rows[2 * wrapped]
        wrapped2 = wrap(i0, 1, n)
        row2 = t13_rows[2 * wrapped2 + 1]
        row3 = t13_rows[2 * wrapped2]
        row4 = t13_rows[2 * i0 + 1]
        row5 = t13_rows[2 * i0]
        wrapped3 = wrap(i0, -1, n)
        row6 = t13_rows[2 * wrapped3 + 1]
        row7 = t13_rows[2 * wrapped3]
        wrapped4 = wrap(i0, -2, n)
        row8 = t13_rows[2 * wrapped4 + 1]
        row9 = joined9_rows[i0]
        row10 = t14_rows[i0]
        for i1 in simd(0, W):
            t13_ = t13[row + i1]
            t13_2 = t13[row2 + i1]
            t13_3 = t13[row3 + i1]
            t13_4 = t13[row4 + i1]
            t13_5 = t13[row5 + i1]
            t13_6 = t13[row6 + i1]
            t13_7 = t13[row7 + i1]
            t13_8 = t13[row8 + i1]
            t = real(-0.010597401785069032) * t13_ + real(0.0328830116668852) * t13_2 + real(0.030841381835560764) * t13_3 + real(-0.18703481171909309) * t13_4 + (real(-0.027983769416859854) * t13_5 + real(0.6308807679298589) * t13_6 + real(0.7148465705529157) * t13_7 + real(0.2303778133088965) * t13_8)
            t2 = real(-0.2303778133088965) * t13_ + real(0.7148465705529157) * t13_2 + real(-0.6308807679298589) * t13_3 + real(-0.027983769416859854) * t13_4 + (real(0.18703481171909309) * t13_5 + real(0.030841381835560764) * t13_6 + real(-0.0328830116668852) * t13_7 + real(-0.010597401785069032) * t13_8)
            joined9[row9 + i1] = t
            t14[row10 + i1] = t2


@kernel.reaching()
def step_tangent__u_ad(first, last, D, n, n2, joined9, djoined9, x_ad1, gamma, from_signs_weight11, dx_ad1, dfrom_signs_weight8, joined10, djoined10, u_ad1, du_ad1, joined9_rows, djoined9_rows, joined10_rows, djoined10_rows):
    gamma_ = gamma[0]
    for i0 in range(first, last):
        row2 = i0 * n2
        for d in range(D):
            drow = djoined9_rows[d * n + i0]
            drow2 = d * n2 * n + row2
            drow3 = djoined10_rows[d * n + i0]
            for i1 in simd(0, n2):
                wrapped = wrap(i1, 2, n2)
                wrapped2 = wrap(i1, 1, n2)
                wrapped3 = wrap(i1, -1, n2)
                wrapped4 = wrap(i1, -2, n2)
                djoined9_ = djoined9[drow + 2 * wrapped]
                djoined9_2 = djoined9[drow + 2 * wrapped2 + 1]
                djoined9_3 = djoined9[drow + 2 * wrapped2]
                djoined9_4 = djoined9[drow + 2 * i1 + 1]
                djoined9_5 = djoined9[drow + 2 * i1]
                djoined9_6 = djoined9[drow + 2 * wrapped3 + 1]
                djoined9_7 = djoined9[drow + 2 * wrapped3]
                djoined9_8 = djoined9[drow + 2 * wrapped4 + 1]
                dt = real(-0.2303778133088965) * djoined9_ + real(0.7148465705529157) * djoined9_2 + real(-0.6308807679298589) * djoined9_3 + real(-0.027983769416859854) * djoined9_4 + (real(0.18703481171909309) * djoined9_5 + real(0.030841381835560764) * djoined9_6 + real(-0.0328830116668852) * djoined9_7 + real(-0.010597401785069032) * djoined9_8)
                dforce_ad1 = dt - dfrom_signs_weight8[drow2 + i1]
                du_ad1_2 = real(2.0) * dx_ad1[drow2 + i1] - gamma_ * dforce_ad1
                dt2 = real(-0.010597401785069032) * djoined9_ + real(0.0328830116668852) * djoined9_2 + real(0.030841381835560764) * djoined9_3 + real(-0.18703481171909309) * djoined9_4 + (real(-0.027983769416859854) * djoined9_5 + real(0.6308807679298589) * djoined9_6 + real(0.7148465705529157) * djoined9_7 + real(0.2303778133088965) * djoined9_8)
                djoined10[drow3 + i1] = dt2
                du_ad1[drow2 + i1] = du_ad1_2
    for i0 in range(first, last):
        row = joined9_rows[i0]
        row2 = i0 * n2
        row3 = joined10_rows[i0]
        for i1 in simd(0, n2):
            wrapped = wrap(i1, 2, n2)
            joined9_ = joined9[row + 2 * wrapped]
            wrapped2 = wrap(i1, 1, n2)
            joined9_2 = joined9[row + 2 * wrapped2 + 1]
            joined9_3 = joined9[row + 2 * wrapped2]
            joined9_4 = joined9[row + 2 * i1 + 1]
            joined9_5 = joined9[row + 2 * i1]
            wrapped3 = wrap(i1, -1, n2)
            joined9_6 = joined9[row + 2 * wrapped3 + 1]
            joined9_7 = joined9[row + 2 * wrapped3]
            wrapped4 = wrap(i1, -2, n2)
            joined9_8 = joined9[row + 2 * wrapped4 + 1]
            t = real(-0.2303778133088965) * joined9_ + real(0.7148465705529157) * joined9_2 + real(-0.6308807679298589) * joined9_3 + real(-0.027983769416859854) * joined9_4 + (real(0.18703481171909309) * joined9_5 + real(0.030841381835560764) * joined9_6 + real(-0.0328830116668852) * joined9_7 + real(-0.010597401785069032) * joined9_8)
            force_ad1 = t - from_signs_weight11[row2 + i1]
            u_ad1_2 = real(2.0) * x_ad1[row2 + i1] - gamma_ * force_ad1
            t2 = real(-0.010597401785069032) * joined9_ + real(0.0328830116668852) * joined9_2 + real(0.030841381835560764) * joined9_3 + real(-0.18703481171909309) * joined9_4 + (real(-0.027983769416859854) * joined9_5 + real(0.6308807679298589) * joined9_6 + real(0.7148465705529157) * joined9_7 + real(0.2303778133088965) * joined9_8)
            joined10[row3 + i1] = t2
            u_ad1[row2 + i1] = u_ad1_2


@kernel
def step_tangent__total(first, last, D, B, n, n2, n3, u_ad1, z_ad1, du_ad1, dz_ad1, from_sizes12, total, dtotal):
    for i0 in range(0, B):
        for i1 in range(first, last):
            for i2 in range(0, n):
                row = i2 * n2
                row2 = i0 * n2 * n * B + i1 * n2 * n + i2 * n2
                row3 = i0 * n + i2
                group = from_sizes12[row3]
                row4 = i0 * n2 * n3 * B + i1 * n2 * n3 + group * n2
                for d in range(D):
                    final = d == D - 1
                    drow = d * n2 * n + row
                    drow2 = d * n2 * n * B * B + row2
                    drow3 = d * n2 * n3 * B * B + row4
                    for i3 in simd(0, n2):
                        t = u_ad1[row + i3] - z_ad1[row2 + i3]
                        value = t * t
                        dvalue = real(2.0) * (t * (du_ad1[drow + i3] - dz_ad1[drow2 + i3]))
                        total[row4 + i3] += where(final, value, real(0))
                        dtotal[drow3 + i3] += dvalue


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step_tangent__u_da(first, last, D, n, n2, x_da1, gamma, joined11, from_signs_weight12, dx_da1, djoined11, dfrom_signs_weight9, u_da1, du_da1, joined11_rows, djoined11_rows):
    gamma_ = gamma[0]
    for i0 in range(first, last):
        row2 = i0 * n2
        for d in range(D):
            drow = djoined11_rows[d * n + i0]
            drow2 = d * n2 * n + row2
            for i1 in simd(0, n2):
                dforce_da1 = djoined11[drow + i1] - dfrom_signs_weight9[drow2 + i1]
                du_da1_2 = real(2.0) * dx_da1[drow2 + i1] - gamma_ * dforce_da1
                du_da1[drow2 + i1] = du_da1_2
    for i0 in range(first, last):
        row = joined11_rows[i0]
        row2 = i0 * n2
        for i1 in simd(0, n2):
            force_da1 = joined11[row + i1] - from_signs_weight12[row2 + i1]
            u_da1_2 = real(2.0) * x_da1[row2 + i1] - gamma_ * force_da1
            u_da1[row2 + i1] = u_da1_2


@kernel
def step_tangent__total2(first, last, D, B, n, n2, n3, total, dtotal, from_sizes13, total3, dtotal3):
    for i0 in range(0, B):
        for i1 in range(0, B):
            for i2 in range(first, last):
                row = i0 * n2 * n * B + i1 * n2 * n + i2 * n2
                row2 = i1 * n2
                row3 = i0 * n3 * n * B + i1 * n3 * n + i2 * n3
                for d in range(D):
                    drow = d * n2 * n * B * B + row
                    drow2 = d * n3 * n * B * B + row3
                    for i3 in simd(0, n2):
                        group = from_sizes13[row2 + i3]
                        dvalue = dtotal[drow + i3]
                        dtotal3[drow2 + group] += dvalue
    for i0 in range(0, B):
        for i1 in range(0, B):
            for i2 in range(first, last):
                row = i0 * n2 * n * B + i1 * n2 * n + i2 * n2
                row2 = i1 * n2
                row3 = i0 * n3 * n * B + i1 * n3 * n + i2 * n3
                for i3 in simd(0, n2):
                    group = from_sizes13[row2 + i3]
                    value = total[row + i3]
                    total3[row3 + group] += value


@kernel.joining(top=0, bottom=0)
@kernel.across_planes()
@kernel.reaching()
def step_tangent__t4(first, last, D, B, n, n2, from_Q_gamma, total3, dfrom_Q_gamma, dtotal3, t17, dt7, first_plane, last_plane):
    from_Q_gamma_ = from_Q_gamma[0]
    for i0 in range(0, B):
        for i1 in range(first_plane, last_plane):
            for i2 in range(first, last):
                row = i0 * n2 * n * B + i1 * n2 * n + i2 * n2
                for d in range(D):
                    drow = d * n2 * n * B * B + row
                    dfrom_Q_gamma_ = dfrom_Q_gamma[d]
                    for i3 in simd(0, n2):
                        r_ad1 = sqrt(total3[row + i3])
                        t = real(1) / r_ad1
                        dr_ad1 = where(r_ad1 > real(0.0), real(0.5) * t * dtotal3[drow + i3], real(0.0))
                        test = from_Q_gamma_ < r_ad1
                        value = where(test, real(1.0) - from_Q_gamma_ * t, real(0.0))
                        dvalue = where(test, -(dfrom_Q_gamma_ * t - from_Q_gamma_ * (t * t * dr_ad1)), real(0.0))
                        t17[row + i3] = value
                        dt7[drow + i3] = dvalue


@kernel
def step_tangent__z_ad(first, last, D, B, n, n2, n3, n4, z_ad1, t11, from_lam, t17, from_sizes13, from_sizes12, u_ad1, dz_ad1, dx_ad1, dt7, du_ad1, total12, dtotal12):
    test = from_lam[0] > real(0.0)
    for i0 in range(0, B):
        for i1 in range(0, B):
            for i2 in range(first, last):
                row = i0 * n2 * n * B + i1 * n2 * n + i2 * n2
                row2 = i2 * n2
                row3 = i0 * n + i2
                group = from_sizes12[row3]
                row4 = i1 * n2
                row5 = i0 * n3 * n4 * B + i1 * n3 * n4 + group * n3
                for d in range(D):
                    final = d == D - 1
                    drow = d * n2 * n * B * B + row
                    drow2 = d * n2 * n + row2
                    drow3 = d * n3 * n4 * B * B + row5
                    for i3 in simd(0, n2):
                        z_ad1_ = z_ad1[row + i3]
                        group2 = from_sizes13[row4 + i3]
                        t17_ = t17[row5 + group2]
                        t = u_ad1[row2 + i3] - z_ad1_
                        z_next_ad1 = z_ad1_ + t11[row2 + i3] + where(test, t17_ * t, t)
                        dz_ad1_ = dz_ad1[drow + i3]
                        dt = du_ad1[drow2 + i3] - dz_ad1_
                        dz_next_ad1 = dz_ad1_ - dx_ad1[drow2 + i3] + where(test, t * dt7[drow3 + group2] + t17_ * dt, dt)
                        z_ad1[row + i3] = where(final, z_next_ad1, z_ad1[row + i3])
                        dz_ad1[drow + i3] = dz_next_ad1
                        total12[row2 + i3] += where(final, z_next_ad1, real(0))
                        dtotal12[drow2 + i3] += dz_next_ad1


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step_tangent__u_aa(first, last, D, n, n2, x_aa3, gamma, joined16, from_signs_weight4, dx_aa3, djoined16, dfrom_signs_weight, u_aa3, du_aa3, joined16_rows, djoined16_rows, u_aa3_rows, du_aa3_rows):
    gamma_ = gamma[0]
    for i0 in range(first, last):
        row2 = i0 * n2
        for d in range(D):
            drow = djoined16_rows[d * n + i0]
            drow2 = d * n2 * n + row2
            drow3 = du_aa3_rows[d * n + i0]
            for i1 in simd(0, n2):
                dforce_aa3 = djoined16[drow + i1] - dfrom_signs_weight[drow2 + i1]
                du_aa3_2 = real(2.0) * dx_aa3[drow2 + i1] - gamma_ * dforce_aa3
                du_aa3[drow3 + i1] = du_aa3_2
    for i0 in range(first, last):
        row = joined16_rows[i0]
        row2 = i0 * n2
        row3 = u_aa3_rows[i0]
        for i1 in simd(0, n2):
            force_aa3 = joined16[row + i1] - from_signs_weight4[row2 + i1]
            u_aa3_2 = real(2.0) * x_aa3[row2 + i1] - gamma_ * force_aa3
            u_aa3[row3 + i1] = u_aa3_2


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step_tangent__x_ad(first, last, D, n, n2, one_over_Q, total12, dtotal12, x_ad1, dx_ad1):
    one_over_Q_ = one_over_Q[0]
    for i0 in range(first, last):
        row = i0 * n2
        for d in range(D):
            drow = d * n2 * n + row
            for i1 in simd(0, n2):
                dx_next_ad1 = one_over_Q_ * dtotal12[drow + i1]
                dx_ad1[drow + i1] = dx_next_ad1
    for i0 in range(first, last):
        row = i0 * n2
        for i1 in simd(0, n2):
            x_next_ad1 = one_over_Q_ * total12[row + i1]
            x_ad1[row + i1] = x_next_ad1


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step_tangent__z_aa(first, last, D, B, n, n2, z_aa3, t7, u_aa3, dz_aa3, dx_aa3, du_aa3, total21, dtotal21, t7_rows, u_aa3_rows, du_aa3_rows, total21_rows, dtotal21_rows):
    for i0 in range(0, B):
        for i1 in range(0, B):
            for i2 in range(first, last):
                row = i0 * n2 * n * B + i1 * n2 * n + i2 * n2
                row4 = i2 * n2
                for d in range(D):
                    drow = d * n2 * n * B * B + row
                    drow2 = d * n2 * n + row4
                    drow3 = du_aa3_rows[d * n + i2]
                    drow4 = dtotal21_rows[d * n + i2]
                    for i3 in simd(0, n2):
                        dz_aa3_ = dz_aa3[drow + i3]
                        dz_next_aa3 = dz_aa3_ - dx_aa3[drow2 + i3] + (du_aa3[drow3 + i3] - dz_aa3_)
                        dz_aa3[drow + i3] = dz_next_aa3
                        dtotal21[drow4 + i3] = where(i0 + i1 > 0, dtotal21[drow4 + i3], real(0)) + dz_next_aa3
    for i0 in range(0, B):
        for i1 in range(0, B):
            for i2 in range(first, last):
                row = i0 * n2 * n * B + i1 * n2 * n + i2 * n2
                row2 = t7_rows[i2]
                row3 = u_aa3_rows[i2]
                row5 = total21_rows[i2]
                for i3 in simd(0, n2):
                    z_aa3_ = z_aa3[row + i3]
                    z_next_aa3 = z_aa3_ + t7[row2 + i3] + (u_aa3[row3 + i3] - z_aa3_)
                    z_aa3[row + i3] = z_next_aa3
                    total21[row5 + i3] = where(i0 + i1 > 0, total21[row5 + i3], real(0)) + z_next_aa3


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step_tangent__x_aa(first, last, D, n, n2, one_over_Q, total21, dtotal21, x_aa3, dx_aa3, total21_rows, dtotal21_rows):
    one_over_Q_ = one_over_Q[0]
    for i0 in range(first, last):
        row2 = i0 * n2
        for d in range(D):
            drow = dtotal21_rows[d * n + i0]
            drow2 = d * n2 * n + row2
            for i1 in simd(0, n2):
                dx_next_aa3 = one_over_Q_ * dtotal21[drow + i1]
                dx_aa3[drow2 + i1] = dx_next_aa3
    for i0 in range(first, last):
        row = total21_rows[i0]
        row2 = i0 * n2
        for i1 in simd(0, n2):
            x_next_aa3 = one_over_Q_ * total21[row + i1]
            x_aa3[row2 + i1] = x_next_aa3


def step_tangent(run, D, H, W, B, z_aa3, x_aa3, gamma, signs, weight, x_dd1, x_da1, x_ad1, x_dd2, x_da2, x_ad2, x_dd3, x_da3, x_ad3, from_signs_weight4, dz_aa3, dx_aa3, dx_dd1, dx_da1, dx_ad1, dx_dd2, dx_da2, dx_ad2, dx_dd3, dx_da3, dx_ad3, dfrom_signs_weight, z_ad3, from_lam, from_Q_gamma, from_signs_weight5, from_sizes4, from_sizes5, dz_ad3, dfrom_Q_gamma, dfrom_signs_weight2, z_da3, from_signs_weight6, from_sizes6, from_sizes7, dz_da3, dfrom_signs_weight3, z_dd3, from_signs_weight7, dz_dd3, dfrom_signs_weight4, z_ad2, from_signs_weight8, from_sizes8, from_sizes9, dz_ad2, dfrom_signs_weight5, z_da2, from_signs_weight9, from_sizes10, from_sizes11, dz_da2, dfrom_signs_weight6, z_dd2, from_signs_weight10, dz_dd2, dfrom_signs_weight7, z_ad1, from_signs_weight11, from_sizes12, from_sizes13, dz_ad1, dfrom_signs_weight8, z_da1, from_signs_weight12, from_sizes14, from_sizes15, dz_da1, dfrom_signs_weight9, z_dd1, from_signs_weight13, dz_dd1, dfrom_signs_weight10, one_over_Q):
    """One iteration of gfb, with tangents."""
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
    H8 = (H3 - 2) // B
    H9 = (H2 - 2) // B
    W8 = (W2 - 2) // B
    H10 = (H5 - 2) // B
    H11 = (H4 - 2) // B
    W9 = (W3 - 2) // B
    W10 = (W4 - 2) // B
    H12 = (H7 - 2) // B
    H13 = (H6 - 2) // B
    W11 = (W5 - 2) // B
    W12 = (W6 - 2) // B
    W13 = (W7 - 2) // B
    joined = run.rows(H2, W)
    djoined = run.rows(D, H2, W)
    run.launch(step_tangent__joined, (H2, W - 2*W2), 0, [D, H2, W - 2*W2, W2, W3, 2*W2], [x_da1, dx_da1, joined, djoined])
    joined2 = run.rows(H4, W3)
    djoined2 = run.rows(D, H4, W3)
    run.launch(step_tangent__joined, (H4, W3 - 2*W4), 0, [D, H4, W3 - 2*W4, W4, W5, 2*W4], [x_da2, dx_da2, joined2, djoined2])
    joined3 = run.rows(H6, W5)
    djoined3 = run.rows(D, H6, W5)
    run.launch(step_tangent__joined, (H6, W5 - 2*W6), 0, [D, H6, W5 - 2*W6, W6, W7, 2*W6], [x_da3, dx_da3, joined3, djoined3])
    joined4 = run.rows(H7, W5)
    djoined4 = run.rows(D, H7, W5)
    run.launch(step_tangent__joined, (H7, W5 - 2*W6), 0, [D, H7, W5 - 2*W6, W6, W7, 2*W6], [x_aa3, dx_aa3, joined4, djoined4])
    t = run.empty(H7, W6)
    run.launch(step_tangent__joined2, (H7, W6), 0, [D, H7, W6, W7], [x_ad3, x_aa3, dx_ad3, dx_aa3, joined4, djoined4, t])
    t2 = run.empty(H6, W6)
    run.launch(step_tangent__joined2, (H6, W6), 0, [D, H6, W6, W7], [x_dd3, x_da3, dx_dd3, dx_da3, joined3, djoined3, t2])
    t3 = run.empty(H4, W4)
    run.launch(step_tangent__joined2, (H4, W4), 0, [D, H4, W4, W5], [x_dd2, x_da2, dx_dd2, dx_da2, joined2, djoined2, t3])
    t4 = run.empty(H2, W2)
    run.launch(step_tangent__joined2, (H2, W2), 0, [D, H2, W2, W3], [x_dd1, x_da1, dx_dd1, dx_da1, joined, djoined, t4])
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
    x = run.rows(H, W)
    dx = run.rows(D, H, W)
    run.launch(step_tangent__joined3, (H - 2*H2, W), 0, [D, H - 2*H2, W, H2, H3, 2*H2, H], [joined8, djoined8, x, dx])
    run.launch(step_tangent__joined4, (H2, W), 0, [D, H2, W, H3, H], [joined, joined8, djoined, djoined8, x, dx])
    t5 = run.empty(H, W)
    dt = run.empty(D, H, W)
    run.launch(step_tangent__t, (H, W), 0, [D, H, W], [x, signs, dx, t5, dt])
    run.call(calls.dct, t5, t5, axes=(-2, -1))
    run.call(calls.dct, dt, dt, axes=(-2, -1))
    t6 = run.empty(H, W)
    dt2 = run.empty(D, H, W)
    run.launch(step_tangent__t2, (H, W), 0, [D, H, W], [weight, t5, dt, t6, dt2])
    run.release(t5, dt)
    run.call(calls.idct, t6, t6, axes=(-2, -1))
    run.call(calls.idct, dt2, dt2, axes=(-2, -1))
    t7 = run.rows(H7, W7)
    run.launch(step__t3, (H7, W7), 0, [H7, W7], [x_aa3, t7])
    t8 = run.empty(H6, W7)
    run.launch(step__t4, (H6, W7), 0, [H6, W7], [x_da3, t8])
    t9 = run.empty(H5, W4)
    run.launch(step__t4, (H5, W4), 0, [H5, W4], [x_ad2, t9])
    t10 = run.empty(H4, W5)
    run.launch(step__t4, (H4, W5), 0, [H4, W5], [x_da2, t10])
    t11 = run.empty(H3, W2)
    run.launch(step__t4, (H3, W2), 0, [H3, W2], [x_ad1, t11])
    t12 = run.empty(H2, W3)
    run.launch(step__t4, (H2, W3), 0, [H2, W3], [x_da1, t12])
    t13 = run.rows(H, W)
    dt3 = run.rows(D, H, W)
    run.launch(step_tangent__t3, (H, W), 0, [D, H, W], [signs, t6, dt2, t13, dt3])
    run.release(t6, dt2)
    joined9 = run.rows(H3, W)
    djoined9 = run.rows(D, H3, W)
    run.launch(step_tangent__joined3, (H - 2*H2, W), 0, [D, H - 2*H2, W, 2*H2, H, H2, H3], [t13, dt3, joined9, djoined9])
    t14 = run.rows(H2, W)
    dt4 = run.rows(D, H2, W)
    run.launch(step_tangent__joined7, (H2, W), 0, [D, H2, W, H, H3], [t13, dt3, joined9, djoined9, t14, dt4])
    joined10 = run.rows(H3, W3)
    djoined10 = run.rows(D, H3, W3)
    run.launch(step_tangent__joined5, (H3, W - 2*W2), 0, [D, H3, W - 2*W2, 2*W2, W2], [joined9, djoined9, joined10, djoined10])
    u_ad1 = run.empty(H3, W2)
    du_ad1 = run.empty(D, H3, W2)
    run.launch(step_tangent__u_ad, (H3, W2), 0, [D, H3, W2], [joined9, djoined9, x_ad1, gamma, from_signs_weight11, dx_ad1, dfrom_signs_weight8, joined10, djoined10, u_ad1, du_ad1])
    joined11 = run.rows(H2, W3)
    djoined11 = run.rows(D, H2, W3)
    run.launch(step_tangent__joined5, (H2, W - 2*W2), 0, [D, H2, W - 2*W2, 2*W2, W2], [t14, dt4, joined11, djoined11])
    u_dd1 = run.empty(H2, W2)
    du_dd1 = run.empty(D, H2, W2)
    run.launch(step_tangent__u_ad, (H2, W2), 0, [D, H2, W2], [t14, dt4, x_dd1, gamma, from_signs_weight13, dx_dd1, dfrom_signs_weight10, joined11, djoined11, u_dd1, du_dd1])
    joined12 = run.rows(H5, W3)
    djoined12 = run.rows(D, H5, W3)
    run.launch(step_tangent__joined3, (H3 - 2*H4, W3), 0, [D, H3 - 2*H4, W3, 2*H4, H3, H4, H5], [joined10, djoined10, joined12, djoined12])
    t15 = run.rows(H4, W3)
    dt5 = run.rows(D, H4, W3)
    run.launch(step_tangent__joined7, (H4, W3), 0, [D, H4, W3, H3, H5], [joined10, djoined10, joined12, djoined12, t15, dt5])
    total = run.empty(B, B, H8 + 2, W2)
    run.zero(total)
    dtotal = run.empty(D, B, B, H8 + 2, W2)
    run.zero(dtotal)
    run.launch(step_tangent__total, (B, B, H3, W2), 1, [D, B, H3, W2, H8 + 2], [u_ad1, z_ad1, du_ad1, dz_ad1, from_sizes12, total, dtotal])
    u_da1 = run.empty(H2, W3)
    du_da1 = run.empty(D, H2, W3)
    run.launch(step_tangent__u_da, (H2, W3), 0, [D, H2, W3], [x_da1, gamma, joined11, from_signs_weight12, dx_da1, djoined11, dfrom_signs_weight9, u_da1, du_da1])
    total2 = run.empty(B, B, H9 + 2, W2)
    run.zero(total2)
    dtotal2 = run.empty(D, B, B, H9 + 2, W2)
    run.zero(dtotal2)
    run.launch(step_tangent__total, (B, B, H2, W2), 1, [D, B, H2, W2, H9 + 2], [u_dd1, z_dd1, du_dd1, dz_dd1, from_sizes14, total2, dtotal2])
    joined13 = run.rows(H5, W5)
    djoined13 = run.rows(D, H5, W5)
    run.launch(step_tangent__joined5, (H5, W3 - 2*W4), 0, [D, H5, W3 - 2*W4, 2*W4, W4], [joined12, djoined12, joined13, djoined13])
    u_ad2 = run.empty(H5, W4)
    du_ad2 = run.empty(D, H5, W4)
    run.launch(step_tangent__u_ad, (H5, W4), 0, [D, H5, W4], [joined12, djoined12, x_ad2, gamma, from_signs_weight8, dx_ad2, dfrom_signs_weight5, joined13, djoined13, u_ad2, du_ad2])
    joined14 = run.rows(H4, W5)
    djoined14 = run.rows(D, H4, W5)
    run.launch(step_tangent__joined5, (H4, W3 - 2*W4), 0, [D, H4, W3 - 2*W4, 2*W4, W4], [t15, dt5, joined14, djoined14])
    u_dd2 = run.empty(H4, W4)
    du_dd2 = run.empty(D, H4, W4)
    run.launch(step_tangent__u_ad, (H4, W4), 0, [D, H4, W4], [t15, dt5, x_dd2, gamma, from_signs_weight10, dx_dd2, dfrom_signs_weight7, joined14, djoined14, u_dd2, du_dd2])
    total3 = run.empty(B, B, H8 + 2, W8 + 2)
    run.zero(total3)
    dtotal3 = run.empty(D, B, B, H8 + 2, W8 + 2)
    run.zero(dtotal3)
    run.launch(step_tangent__total2, (B, B, H8 + 2, W2), 2, [D, B, H8 + 2, W2, W8 + 2], [total, dtotal, from_sizes13, total3, dtotal3])
    run.release(total, dtotal)
    total4 = run.empty(B, B, H9 + 2, W3)
    run.zero(total4)
    dtotal4 = run.empty(D, B, B, H9 + 2, W3)
    run.zero(dtotal4)
    run.launch(step_tangent__total, (B, B, H2, W3), 1, [D, B, H2, W3, H9 + 2], [u_da1, z_da1, du_da1, dz_da1, from_sizes14, total4, dtotal4])
    total5 = run.empty(B, B, H9 + 2, W8 + 2)
    run.zero(total5)
    dtotal5 = run.empty(D, B, B, H9 + 2, W8 + 2)
    run.zero(dtotal5)
    run.launch(step_tangent__total2, (B, B, H9 + 2, W2), 2, [D, B, H9 + 2, W2, W8 + 2], [total2, dtotal2, from_sizes13, total5, dtotal5])
    run.release(total2, dtotal2)
    joined15 = run.rows(H7, W5)
    djoined15 = run.rows(D, H7, W5)
    run.launch(step_tangent__joined3, (H5 - 2*H6, W5), 0, [D, H5 - 2*H6, W5, 2*H6, H5, H6, H7], [joined13, djoined13, joined15, djoined15])
    t16 = run.rows(H6, W5)
    dt6 = run.rows(D, H6, W5)
    run.launch(step_tangent__joined7, (H6, W5), 0, [D, H6, W5, H5, H7], [joined13, djoined13, joined15, djoined15, t16, dt6])
    total6 = run.empty(B, B, H10 + 2, W4)
    run.zero(total6)
    dtotal6 = run.empty(D, B, B, H10 + 2, W4)
    run.zero(dtotal6)
    run.launch(step_tangent__total, (B, B, H5, W4), 1, [D, B, H5, W4, H10 + 2], [u_ad2, z_ad2, du_ad2, dz_ad2, from_sizes8, total6, dtotal6])
    u_da2 = run.empty(H4, W5)
    du_da2 = run.empty(D, H4, W5)
    run.launch(step_tangent__u_da, (H4, W5), 0, [D, H4, W5], [x_da2, gamma, joined14, from_signs_weight9, dx_da2, djoined14, dfrom_signs_weight6, u_da2, du_da2])
    total7 = run.empty(B, B, H11 + 2, W4)
    run.zero(total7)
    dtotal7 = run.empty(D, B, B, H11 + 2, W4)
    run.zero(dtotal7)
    run.launch(step_tangent__total, (B, B, H4, W4), 1, [D, B, H4, W4, H11 + 2], [u_dd2, z_dd2, du_dd2, dz_dd2, from_sizes10, total7, dtotal7])
    t17 = run.empty(B, B, H8 + 2, W8 + 2)
    dt7 = run.empty(D, B, B, H8 + 2, W8 + 2)
    run.launch(step_tangent__t4, (B, B, H8 + 2, W8 + 2), 2, [D, B, H8 + 2, W8 + 2], [from_Q_gamma, total3, dfrom_Q_gamma, dtotal3, t17, dt7])
    run.release(total3, dtotal3)
    total8 = run.empty(B, B, H9 + 2, W9 + 2)
    run.zero(total8)
    dtotal8 = run.empty(D, B, B, H9 + 2, W9 + 2)
    run.zero(dtotal8)
    run.launch(step_tangent__total2, (B, B, H9 + 2, W3), 2, [D, B, H9 + 2, W3, W9 + 2], [total4, dtotal4, from_sizes15, total8, dtotal8])
    run.release(total4, dtotal4)
    t18 = run.empty(B, B, H9 + 2, W8 + 2)
    dt8 = run.empty(D, B, B, H9 + 2, W8 + 2)
    run.launch(step_tangent__t4, (B, B, H9 + 2, W8 + 2), 2, [D, B, H9 + 2, W8 + 2], [from_Q_gamma, total5, dfrom_Q_gamma, dtotal5, t18, dt8])
    run.release(total5, dtotal5)
    joined16 = run.rows(H7, W7)
    djoined16 = run.rows(D, H7, W7)
    run.launch(step_tangent__joined5, (H7, W5 - 2*W6), 0, [D, H7, W5 - 2*W6, 2*W6, W6], [joined15, djoined15, joined16, djoined16])
    u_ad3 = run.empty(H7, W6)
    du_ad3 = run.empty(D, H7, W6)
    run.launch(step_tangent__u_ad, (H7, W6), 0, [D, H7, W6], [joined15, djoined15, x_ad3, gamma, from_signs_weight5, dx_ad3, dfrom_signs_weight2, joined16, djoined16, u_ad3, du_ad3])
    joined17 = run.rows(H6, W7)
    djoined17 = run.rows(D, H6, W7)
    run.launch(step_tangent__joined5, (H6, W5 - 2*W6), 0, [D, H6, W5 - 2*W6, 2*W6, W6], [t16, dt6, joined17, djoined17])
    u_dd3 = run.empty(H6, W6)
    du_dd3 = run.empty(D, H6, W6)
    run.launch(step_tangent__u_ad, (H6, W6), 0, [D, H6, W6], [t16, dt6, x_dd3, gamma, from_signs_weight7, dx_dd3, dfrom_signs_weight4, joined17, djoined17, u_dd3, du_dd3])
    total9 = run.empty(B, B, H10 + 2, W10 + 2)
    run.zero(total9)
    dtotal9 = run.empty(D, B, B, H10 + 2, W10 + 2)
    run.zero(dtotal9)
    run.launch(step_tangent__total2, (B, B, H10 + 2, W4), 2, [D, B, H10 + 2, W4, W10 + 2], [total6, dtotal6, from_sizes9, total9, dtotal9])
    run.release(total6, dtotal6)
    total10 = run.empty(B, B, H11 + 2, W5)
    run.zero(total10)
    dtotal10 = run.empty(D, B, B, H11 + 2, W5)
    run.zero(dtotal10)
    run.launch(step_tangent__total, (B, B, H4, W5), 1, [D, B, H4, W5, H11 + 2], [u_da2, z_da2, du_da2, dz_da2, from_sizes10, total10, dtotal10])
    total11 = run.empty(B, B, H11 + 2, W10 + 2)
    run.zero(total11)
    dtotal11 = run.empty(D, B, B, H11 + 2, W10 + 2)
    run.zero(dtotal11)
    run.launch(step_tangent__total2, (B, B, H11 + 2, W4), 2, [D, B, H11 + 2, W4, W10 + 2], [total7, dtotal7, from_sizes9, total11, dtotal11])
    run.release(total7, dtotal7)
    t19 = run.empty(B, B, H9 + 2, W9 + 2)
    dt9 = run.empty(D, B, B, H9 + 2, W9 + 2)
    run.launch(step_tangent__t4, (B, B, H9 + 2, W9 + 2), 2, [D, B, H9 + 2, W9 + 2], [from_Q_gamma, total8, dfrom_Q_gamma, dtotal8, t19, dt9])
    run.release(total8, dtotal8)
    total12 = run.empty(H3, W2)
    run.zero(total12)
    dtotal12 = run.empty(D, H3, W2)
    run.zero(dtotal12)
    run.launch(step_tangent__z_ad, (B, B, H3, W2), 2, [D, B, H3, W2, W8 + 2, H8 + 2], [z_ad1, t11, from_lam, t17, from_sizes13, from_sizes12, u_ad1, dz_ad1, dx_ad1, dt7, du_ad1, total12, dtotal12])
    run.release(t11, t17, u_ad1, dt7, du_ad1)
    total13 = run.empty(H2, W2)
    run.zero(total13)
    dtotal13 = run.empty(D, H2, W2)
    run.zero(dtotal13)
    run.launch(step_tangent__z_ad, (B, B, H2, W2), 2, [D, B, H2, W2, W8 + 2, H9 + 2], [z_dd1, t4, from_lam, t18, from_sizes13, from_sizes14, u_dd1, dz_dd1, dx_dd1, dt8, du_dd1, total13, dtotal13])
    run.release(t4, t18, u_dd1, dt8, du_dd1)
    u_aa3 = run.rows(H7, W7)
    du_aa3 = run.rows(D, H7, W7)
    run.launch(step_tangent__u_aa, (H7, W7), 0, [D, H7, W7], [x_aa3, gamma, joined16, from_signs_weight4, dx_aa3, djoined16, dfrom_signs_weight, u_aa3, du_aa3])
    total14 = run.empty(B, B, H12 + 2, W6)
    run.zero(total14)
    dtotal14 = run.empty(D, B, B, H12 + 2, W6)
    run.zero(dtotal14)
    run.launch(step_tangent__total, (B, B, H7, W6), 1, [D, B, H7, W6, H12 + 2], [u_ad3, z_ad3, du_ad3, dz_ad3, from_sizes4, total14, dtotal14])
    u_da3 = run.empty(H6, W7)
    du_da3 = run.empty(D, H6, W7)
    run.launch(step_tangent__u_da, (H6, W7), 0, [D, H6, W7], [x_da3, gamma, joined17, from_signs_weight6, dx_da3, djoined17, dfrom_signs_weight3, u_da3, du_da3])
    total15 = run.empty(B, B, H13 + 2, W6)
    run.zero(total15)
    dtotal15 = run.empty(D, B, B, H13 + 2, W6)
    run.zero(dtotal15)
    run.launch(step_tangent__total, (B, B, H6, W6), 1, [D, B, H6, W6, H13 + 2], [u_dd3, z_dd3, du_dd3, dz_dd3, from_sizes6, total15, dtotal15])
    t20 = run.empty(B, B, H10 + 2, W10 + 2)
    dt10 = run.empty(D, B, B, H10 + 2, W10 + 2)
    run.launch(step_tangent__t4, (B, B, H10 + 2, W10 + 2), 2, [D, B, H10 + 2, W10 + 2], [from_Q_gamma, total9, dfrom_Q_gamma, dtotal9, t20, dt10])
    run.release(total9, dtotal9)
    total16 = run.empty(B, B, H11 + 2, W11 + 2)
    run.zero(total16)
    dtotal16 = run.empty(D, B, B, H11 + 2, W11 + 2)
    run.zero(dtotal16)
    run.launch(step_tangent__total2, (B, B, H11 + 2, W5), 2, [D, B, H11 + 2, W5, W11 + 2], [total10, dtotal10, from_sizes11, total16, dtotal16])
    run.release(total10, dtotal10)
    t21 = run.empty(B, B, H11 + 2, W10 + 2)
    dt11 = run.empty(D, B, B, H11 + 2, W10 + 2)
    run.launch(step_tangent__t4, (B, B, H11 + 2, W10 + 2), 2, [D, B, H11 + 2, W10 + 2], [from_Q_gamma, total11, dfrom_Q_gamma, dtotal11, t21, dt11])
    run.release(total11, dtotal11)
    run.launch(step_tangent__x_ad, (H3, W2), 0, [D, H3, W2], [one_over_Q, total12, dtotal12, x_ad1, dx_ad1])
    run.release(total12, dtotal12)
    total17 = run.empty(H2, W3)
    run.zero(total17)
    dtotal17 = run.empty(D, H2, W3)
    run.zero(dtotal17)
    run.launch(step_tangent__z_ad, (B, B, H2, W3), 2, [D, B, H2, W3, W9 + 2, H9 + 2], [z_da1, t12, from_lam, t19, from_sizes15, from_sizes14, u_da1, dz_da1, dx_da1, dt9, du_da1, total17, dtotal17])
    run.release(t12, t19, u_da1, dt9, du_da1)
    run.launch(step_tangent__x_ad, (H2, W2), 0, [D, H2, W2], [one_over_Q, total13, dtotal13, x_dd1, dx_dd1])
    run.release(total13, dtotal13)
    total18 = run.empty(B, B, H12 + 2, W12 + 2)
    run.zero(total18)
    dtotal18 = run.empty(D, B, B, H12 + 2, W12 + 2)
    run.zero(dtotal18)
    run.launch(step_tangent__total2, (B, B, H12 + 2, W6), 2, [D, B, H12 + 2, W6, W12 + 2], [total14, dtotal14, from_sizes5, total18, dtotal18])
    run.release(total14, dtotal14)
    total19 = run.empty(B, B, H13 + 2, W7)
    run.zero(total19)
    dtotal19 = run.empty(D, B, B, H13 + 2, W7)
    run.zero(dtotal19)
    run.launch(step_tangent__total, (B, B, H6, W7), 1, [D, B, H6, W7, H13 + 2], [u_da3, z_da3, du_da3, dz_da3, from_sizes6, total19, dtotal19])
    total20 = run.empty(B, B, H13 + 2, W12 + 2)
    run.zero(total20)
    dtotal20 = run.empty(D, B, B, H13 + 2, W12 + 2)
    run.zero(dtotal20)
    run.launch(step_tangent__total2, (B, B, H13 + 2, W6), 2, [D, B, H13 + 2, W6, W12 + 2], [total15, dtotal15, from_sizes5, total20, dtotal20])
    run.release(total15, dtotal15)
    t22 = run.empty(B, B, H11 + 2, W11 + 2)
    dt12 = run.empty(D, B, B, H11 + 2, W11 + 2)
    run.launch(step_tangent__t4, (B, B, H11 + 2, W11 + 2), 2, [D, B, H11 + 2, W11 + 2], [from_Q_gamma, total16, dfrom_Q_gamma, dtotal16, t22, dt12])
    run.release(total16, dtotal16)
    total21 = run.rows(H7, W7)
    dtotal21 = run.rows(D, H7, W7)
    run.launch(step_tangent__z_aa, (B, B, H7, W7), 2, [D, B, H7, W7], [z_aa3, t7, u_aa3, dz_aa3, dx_aa3, du_aa3, total21, dtotal21])
    total22 = run.empty(H5, W4)
    run.zero(total22)
    dtotal22 = run.empty(D, H5, W4)
    run.zero(dtotal22)
    run.launch(step_tangent__z_ad, (B, B, H5, W4), 2, [D, B, H5, W4, W10 + 2, H10 + 2], [z_ad2, t9, from_lam, t20, from_sizes9, from_sizes8, u_ad2, dz_ad2, dx_ad2, dt10, du_ad2, total22, dtotal22])
    run.release(t9, t20, u_ad2, dt10, du_ad2)
    total23 = run.empty(H4, W4)
    run.zero(total23)
    dtotal23 = run.empty(D, H4, W4)
    run.zero(dtotal23)
    run.launch(step_tangent__z_ad, (B, B, H4, W4), 2, [D, B, H4, W4, W10 + 2, H11 + 2], [z_dd2, t3, from_lam, t21, from_sizes9, from_sizes10, u_dd2, dz_dd2, dx_dd2, dt11, du_dd2, total23, dtotal23])
    run.release(t3, t21, u_dd2, dt11, du_dd2)
    run.launch(step_tangent__x_ad, (H2, W3), 0, [D, H2, W3], [one_over_Q, total17, dtotal17, x_da1, dx_da1])
    run.release(total17, dtotal17)
    t23 = run.empty(B, B, H12 + 2, W12 + 2)
    dt13 = run.empty(D, B, B, H12 + 2, W12 + 2)
    run.launch(step_tangent__t4, (B, B, H12 + 2, W12 + 2), 2, [D, B, H12 + 2, W12 + 2], [from_Q_gamma, total18, dfrom_Q_gamma, dtotal18, t23, dt13])
    run.release(total18, dtotal18)
    total24 = run.empty(B, B, H13 + 2, W13 + 2)
    run.zero(total24)
    dtotal24 = run.empty(D, B, B, H13 + 2, W13 + 2)
    run.zero(dtotal24)
    run.launch(step_tangent__total2, (B, B, H13 + 2, W7), 2, [D, B, H13 + 2, W7, W13 + 2], [total19, dtotal19, from_sizes7, total24, dtotal24])
    run.release(total19, dtotal19)
    t24 = run.empty(B, B, H13 + 2, W12 + 2)
    dt14 = run.empty(D, B, B, H13 + 2, W12 + 2)
    run.launch(step_tangent__t4, (B, B, H13 + 2, W12 + 2), 2, [D, B, H13 + 2, W12 + 2], [from_Q_gamma, total20, dfrom_Q_gamma, dtotal20, t24, dt14])
    run.release(total20, dtotal20)
    run.launch(step_tangent__x_aa, (H7, W7), 0, [D, H7, W7], [one_over_Q, total21, dtotal21, x_aa3, dx_aa3])
    run.launch(step_tangent__x_ad, (H5, W4), 0, [D, H5, W4], [one_over_Q, total22, dtotal22, x_ad2, dx_ad2])
    run.release(total22, dtotal22)
    total25 = run.empty(H4, W5)
    run.zero(total25)
    dtotal25 = run.empty(D, H4, W5)
    run.zero(dtotal25)
    run.launch(step_tangent__z_ad, (B, B, H4, W5), 2, [D, B, H4, W5, W11 + 2, H11 + 2], [z_da2, t10, from_lam, t22, from_sizes11, from_sizes10, u_da2, dz_da2, dx_da2, dt12, du_da2, total25, dtotal25])
    run.release(t10, t22, u_da2, dt12, du_da2)
    run.launch(step_tangent__x_ad, (H4, W4), 0, [D, H4, W4], [one_over_Q, total23, dtotal23, x_dd2, dx_dd2])
    run.release(total23, dtotal23)
    t25 = run.empty(B, B, H13 + 2, W13 + 2)
    dt15 = run.empty(D, B, B, H13 + 2, W13 + 2)
    run.launch(step_tangent__t4, (B, B, H13 + 2, W13 + 2), 2, [D, B, H13 + 2, W13 + 2], [from_Q_gamma, total24, dfrom_Q_gamma, dtotal24, t25, dt15])
    run.release(total24, dtotal24)
    total26 = run.empty(H7, W6)
    run.zero(total26)
    dtotal26 = run.empty(D, H7, W6)
    run.zero(dtotal26)
    run.launch(step_tangent__z_ad, (B, B, H7, W6), 2, [D, B, H7, W6, W12 + 2, H12 + 2], [z_ad3, t, from_lam, t23, from_sizes5, from_sizes4, u_ad3, dz_ad3, dx_ad3, dt13, du_ad3, total26, dtotal26])
    run.release(t, t23, u_ad3, dt13, du_ad3)
    total27 = run.empty(H6, W6)
    run.zero(total27)
    dtotal27 = run.empty(D, H6, W6)
    run.zero(dtotal27)
    run.launch(step_tangent__z_ad, (B, B, H6, W6), 2, [D, B, H6, W6, W12 + 2, H13 + 2], [z_dd3, t2, from_lam, t24, from_sizes5, from_sizes6, u_dd3, dz_dd3, dx_dd3, dt14, du_dd3, total27, dtotal27])
    run.release(t2, t24, u_dd3, dt14, du_dd3)
    run.launch(step_tangent__x_ad, (H4, W5), 0, [D, H4, W5], [one_over_Q, total25, dtotal25, x_da2, dx_da2])
    run.release(total25, dtotal25)
    run.launch(step_tangent__x_ad, (H7, W6), 0, [D, H7, W6], [one_over_Q, total26, dtotal26, x_ad3, dx_ad3])
    run.release(total26, dtotal26)
    total28 = run.empty(H6, W7)
    run.zero(total28)
    dtotal28 = run.empty(D, H6, W7)
    run.zero(dtotal28)
    run.launch(step_tangent__z_ad, (B, B, H6, W7), 2, [D, B, H6, W7, W13 + 2, H13 + 2], [z_da3, t8, from_lam, t25, from_sizes7, from_sizes6, u_da3, dz_da3, dx_da3, dt15, du_da3, total28, dtotal28])
    run.release(t8, t25, u_da3, dt15, du_da3)
    run.launch(step_tangent__x_ad, (H6, W6), 0, [D, H6, W6], [one_over_Q, total27, dtotal27, x_dd3, dx_dd3])
    run.release(total27, dtotal27)
    run.launch(step_tangent__x_ad, (H6, W7), 0, [D, H6, W7], [one_over_Q, total28, dtotal28, x_da3, dx_da3])
    run.release(total28, dtotal28)
    return [
        'z_aa3', 'dz_aa3', 'z_ad3', 'dz_ad3', 'z_da3', 'dz_da3', 'z_dd3', 'dz_dd3', 'z_ad2', 'dz_ad2',
        'z_da2', 'dz_da2', 'z_dd2', 'dz_dd2', 'z_ad1', 'dz_ad1', 'z_da1', 'dz_da1', 'z_dd1', 'dz_dd1',
        'x_aa3', 'dx_aa3', 'x_ad3', 'dx_ad3', 'x_da3', 'dx_da3', 'x_dd3', 'dx_dd3', 'x_ad2', 'dx_ad2',
        'x_da2', 'dx_da2', 'x_dd2', 'dx_dd2', 'x_ad1', 'dx_ad1', 'x_da1', 'dx_da1', 'x_dd1', 'dx_dd1',
    ]


def setup(real, xp, like, B, H, W, weight, signs, eps):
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
    Q = real(B**2)
    t = calls.largest(signs * signs, rank=2)
    t2 = xp.sqrt(calls.largest(weight, rank=2)) * xp.sqrt(t)
    t3 = t2 * t2
    t4 = real(H4*W4) + real(H4*W5) + real(H5*W4) + real(H5*W5) + real(H3*W6) + (real(H6*W3) + real(H6*W6) + real(H2*W7) + real(H7*W2) + real(H7*W7))
    t5 = 50.0 * t3
    t6 = real(B**2*H2*W7 + B**2*H3*W6 + B**2*H4*W4 + B**2*H4*W5 + B**2*H5*W4 + B**2*H5*W5 + B**2*H6*W3 + B**2*H6*W6 + B**2*H7*W2 + B**2*H7*W7)
    return {
        'from_sizes': 1 / real(B),
        'from_weight_signs': t3,
        'from_signs': xp.where(t > 0.0, 1 / t, 0.0),
        'from_sizes2': 1 / t4,
        'from_weight_signs2': xp.where(t3 > 0.0, t3, 1.0),
        'from_eps': xp.where(eps > 1e-10, real(1e+19), 1e+154),
        'from_sizes3': xp.sqrt(t4),
        'from_weight_signs3': 1.8 * (1 / t3),
        'from_weight_signs4': xp.where(t5 > 0.0, t5, xp.inf),
        'from_Q': xp.sqrt(Q),
        'from_sizes4': calls.tile_index(n=H4, size=B, overlap=True, like=like),
        'from_sizes5': calls.tile_index(n=W5, size=B, overlap=True, like=like),
        'from_sizes6': calls.tile_index(n=H5, size=B, overlap=True, like=like),
        'from_sizes7': calls.tile_index(n=W4, size=B, overlap=True, like=like),
        'from_sizes8': calls.tile_index(n=H3, size=B, overlap=True, like=like),
        'from_sizes9': calls.tile_index(n=W6, size=B, overlap=True, like=like),
        'from_sizes10': calls.tile_index(n=H6, size=B, overlap=True, like=like),
        'from_sizes11': calls.tile_index(n=W3, size=B, overlap=True, like=like),
        'from_sizes12': calls.tile_index(n=H2, size=B, overlap=True, like=like),
        'from_sizes13': calls.tile_index(n=W7, size=B, overlap=True, like=like),
        'from_sizes14': calls.tile_index(n=H7, size=B, overlap=True, like=like),
        'from_sizes15': calls.tile_index(n=W2, size=B, overlap=True, like=like),
        'one_over_Q': 1 / Q,
        'from_eps2': 4.0 * eps,
        'from_sizes16': xp.sqrt(t6),
    }


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def absorb__t(first, last, H, W, weight, y, t, t2):
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            weight_ = weight[row + i1]
            y_ = y[row + i1]
            value = where(weight_ > real(0.0), real(1.0), real(0.0)) * y_
            value2 = weight_ * y_
            t[row + i1] = value
            t2[row + i1] = value2


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def absorb__t2(first, last, H, W, signs, t, t2, t3, t4, t3_rows, t4_rows):
    for i0 in range(first, last):
        row = i0 * W
        row2 = t3_rows[i0]
        row3 = t4_rows[i0]
        for i1 in simd(0, W):
            signs_ = signs[row + i1]
            value = signs_ * t[row + i1]
            value2 = signs_ * t2[row + i1]
            t3[row2 + i1] = value
            t4[row3 + i1] = value2


@kernel.reaching(t3=(0, 0, 0), t4=(0, 0, 0), joined=(0, 0, 0), joined2=(0, 0, 0))
def absorb__joined(first, last, n, W, n2, n3, t3, t4, joined, joined2, t3_rows, t4_rows, joined_rows, joined2_rows):
    for i0 in range(first, last):
        row = t3_rows[i0 + n2]
        row2 = t4_rows[i0 + n2]
        row3 = joined_rows[i0 + n3]
        row4 = joined2_rows[i0 + n3]
        for i1 in simd(0, W):
            value = t3[row + i1]
            value2 = t4[row2 + i1]
            joined[row3 + i1] = value
            joined2[row4 + i1] = value2


@kernel.reaching(t3=(2, -3, 4), t4=(2, -3, 4))
def absorb__joined2(first, last, n, W, t3, t4, joined, t5, joined2, t6, t3_rows, t4_rows, joined_rows, t5_rows, joined2_rows, t6_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 2, n)
        row = t3_rows[2 * wrapped]
        wrapped2 = wrap(i0, 1, n)
        row2 = t3_rows[2 * wrapped2 + 1]
        row3 = t3_rows[2 * wrapped2]
        row4 = t3_rows[2 * i0 + 1]
        row5 = t3_rows[2 * i0]
        wrapped3 = wrap(i0, -1, n)
        row6 = t3_rows[2 * wrapped3 + 1]
        row7 = t3_rows[2 * wrapped3]
        wrapped4 = wrap(i0, -2, n)
        row8 = t3_rows[2 * wrapped4 + 1]
        row9 = t4_rows[2 * wrapped]
        row10 = t4_rows[2 * wrapped2 + 1]
        row11 = t4_rows[2 * wrapped2]
        row12 = t4_rows[2 * i0 + 1]
        row13 = t4_rows[2 * i0]
        row14 = t4_rows[2 * wrapped3 + 1]
        row15 = t4_rows[2 * wrapped3]
        row16 = t4_rows[2 * wrapped4 + 1]
        row17 = joined_rows[i0]
        row18 = t5_rows[i0]
        row19 = joined2_rows[i0]
        row20 = t6_rows[i0]
        for i1 in simd(0, W):
            t3_ = t3[row + i1]
            t3_2 = t3[row2 + i1]
            t3_3 = t3[row3 + i1]
            t3_4 = t3[row4 + i1]
            t3_5 = t3[row5 + i1]
            t3_6 = t3[row6 + i1]
            t3_7 = t3[row7 + i1]
            t3_8 = t3[row8 + i1]
            t = real(-0.010597401785069032) * t3_ + real(0.0328830116668852) * t3_2 + real(0.030841381835560764) * t3_3 + real(-0.18703481171909309) * t3_4 + (real(-0.027983769416859854) * t3_5 + real(0.6308807679298589) * t3_6 + real(0.7148465705529157) * t3_7 + real(0.2303778133088965) * t3_8)
            t2 = real(-0.2303778133088965) * t3_ + real(0.7148465705529157) * t3_2 + real(-0.6308807679298589) * t3_3 + real(-0.027983769416859854) * t3_4 + (real(0.18703481171909309) * t3_5 + real(0.030841381835560764) * t3_6 + real(-0.0328830116668852) * t3_7 + real(-0.010597401785069032) * t3_8)
            t4_ = t4[row9 + i1]
            t4_2 = t4[row10 + i1]
            t4_3 = t4[row11 + i1]
            t4_4 = t4[row12 + i1]
            t4_5 = t4[row13 + i1]
            t4_6 = t4[row14 + i1]
            t4_7 = t4[row15 + i1]
            t4_8 = t4[row16 + i1]
            t7 = real(-0.010597401785069032) * t4_ + real(0.0328830116668852) * t4_2 + real(0.030841381835560764) * t4_3 + real(-0.18703481171909309) * t4_4 + (real(-0.027983769416859854) * t4_5 + real(0.6308807679298589) * t4_6 + real(0.7148465705529157) * t4_7 + real(0.2303778133088965) * t4_8)
            t8 = real(-0.2303778133088965) * t4_ + real(0.7148465705529157) * t4_2 + real(-0.6308807679298589) * t4_3 + real(-0.027983769416859854) * t4_4 + (real(0.18703481171909309) * t4_5 + real(0.030841381835560764) * t4_6 + real(-0.0328830116668852) * t4_7 + real(-0.010597401785069032) * t4_8)
            joined[row17 + i1] = t
            t5[row18 + i1] = t2
            joined2[row19 + i1] = t7
            t6[row20 + i1] = t8


@kernel.reaching()
def absorb__joined3(first, last, n, n2, n3, n4, joined, joined2, joined3, joined4, joined_rows, joined2_rows, joined3_rows, joined4_rows):
    for i0 in range(first, last):
        row = joined_rows[i0]
        row2 = joined2_rows[i0]
        row3 = joined3_rows[i0]
        row4 = joined4_rows[i0]
        for i1 in simd(0, n2):
            value = joined[row + i1 + n3]
            value2 = joined2[row2 + i1 + n3]
            joined3[row3 + i1 + n4] = value
            joined4[row4 + i1 + n4] = value2


@kernel.reaching()
def absorb__from_signs_weight(first, last, n, n2, joined, from_signs, joined2, joined3, joined4, from_signs_weight11, total, joined_rows, joined2_rows, joined3_rows, joined4_rows):
    from_signs_ = from_signs[0]
    for i0 in range(first, last):
        row = joined_rows[i0]
        row2 = joined2_rows[i0]
        row3 = joined3_rows[i0]
        row4 = joined4_rows[i0]
        row5 = i0 * n2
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
            t3 = from_signs_ * t2
            joined2_ = joined2[row2 + 2 * wrapped]
            joined2_2 = joined2[row2 + 2 * wrapped2 + 1]
            joined2_3 = joined2[row2 + 2 * wrapped2]
            joined2_4 = joined2[row2 + 2 * i1 + 1]
            joined2_5 = joined2[row2 + 2 * i1]
            joined2_6 = joined2[row2 + 2 * wrapped3 + 1]
            joined2_7 = joined2[row2 + 2 * wrapped3]
            joined2_8 = joined2[row2 + 2 * wrapped4 + 1]
            t4 = real(-0.010597401785069032) * joined2_ + real(0.0328830116668852) * joined2_2 + real(0.030841381835560764) * joined2_3 + real(-0.18703481171909309) * joined2_4 + (real(-0.027983769416859854) * joined2_5 + real(0.6308807679298589) * joined2_6 + real(0.7148465705529157) * joined2_7 + real(0.2303778133088965) * joined2_8)
            t5 = real(-0.2303778133088965) * joined2_ + real(0.7148465705529157) * joined2_2 + real(-0.6308807679298589) * joined2_3 + real(-0.027983769416859854) * joined2_4 + (real(0.18703481171909309) * joined2_5 + real(0.030841381835560764) * joined2_6 + real(-0.0328830116668852) * joined2_7 + real(-0.010597401785069032) * joined2_8)
            value = t3 * t3
            joined3[row3 + i1] = t
            total[i0] += value
            joined4[row4 + i1] = t4
            from_signs_weight11[row5 + i1] = t5


@kernel.reaching()
def absorb__from_signs_weight2(first, last, n, n2, n3, n4, n5, t5, t6, joined5, from_signs_weight12, t5_rows, t6_rows, joined5_rows):
    for i0 in range(first, last):
        row = t5_rows[i0]
        row2 = t6_rows[i0]
        row3 = joined5_rows[i0]
        row4 = i0 * n5
        for i1 in simd(0, n2):
            value = t5[row + i1 + n3]
            value2 = t6[row2 + i1 + n3]
            joined5[row3 + i1 + n4] = value
            from_signs_weight12[row4 + i1 + n4] = value2


@kernel.reaching()
def absorb__from_signs_weight3(first, last, n, n2, n3, t5, from_signs, t6, joined5, from_signs_weight12, from_signs_weight13, total2, t5_rows, t6_rows, joined5_rows):
    from_signs_ = from_signs[0]
    for i0 in range(first, last):
        row = t5_rows[i0]
        row2 = t6_rows[i0]
        row3 = joined5_rows[i0]
        row4 = i0 * n3
        row5 = i0 * n2
        for i1 in simd(0, n2):
            wrapped = wrap(i1, 2, n2)
            t5_ = t5[row + 2 * wrapped]
            wrapped2 = wrap(i1, 1, n2)
            t5_2 = t5[row + 2 * wrapped2 + 1]
            t5_3 = t5[row + 2 * wrapped2]
            t5_4 = t5[row + 2 * i1 + 1]
            t5_5 = t5[row + 2 * i1]
            wrapped3 = wrap(i1, -1, n2)
            t5_6 = t5[row + 2 * wrapped3 + 1]
            t5_7 = t5[row + 2 * wrapped3]
            wrapped4 = wrap(i1, -2, n2)
            t5_8 = t5[row + 2 * wrapped4 + 1]
            t = real(-0.010597401785069032) * t5_ + real(0.0328830116668852) * t5_2 + real(0.030841381835560764) * t5_3 + real(-0.18703481171909309) * t5_4 + (real(-0.027983769416859854) * t5_5 + real(0.6308807679298589) * t5_6 + real(0.7148465705529157) * t5_7 + real(0.2303778133088965) * t5_8)
            t2 = real(-0.2303778133088965) * t5_ + real(0.7148465705529157) * t5_2 + real(-0.6308807679298589) * t5_3 + real(-0.027983769416859854) * t5_4 + (real(0.18703481171909309) * t5_5 + real(0.030841381835560764) * t5_6 + real(-0.0328830116668852) * t5_7 + real(-0.010597401785069032) * t5_8)
            t3 = from_signs_ * t2
            t6_ = t6[row2 + 2 * wrapped]
            t6_2 = t6[row2 + 2 * wrapped2 + 1]
            t6_3 = t6[row2 + 2 * wrapped2]
            t6_4 = t6[row2 + 2 * i1 + 1]
            t6_5 = t6[row2 + 2 * i1]
            t6_6 = t6[row2 + 2 * wrapped3 + 1]
            t6_7 = t6[row2 + 2 * wrapped3]
            t6_8 = t6[row2 + 2 * wrapped4 + 1]
            t4 = real(-0.010597401785069032) * t6_ + real(0.0328830116668852) * t6_2 + real(0.030841381835560764) * t6_3 + real(-0.18703481171909309) * t6_4 + (real(-0.027983769416859854) * t6_5 + real(0.6308807679298589) * t6_6 + real(0.7148465705529157) * t6_7 + real(0.2303778133088965) * t6_8)
            t7 = real(-0.2303778133088965) * t6_ + real(0.7148465705529157) * t6_2 + real(-0.6308807679298589) * t6_3 + real(-0.027983769416859854) * t6_4 + (real(0.18703481171909309) * t6_5 + real(0.030841381835560764) * t6_6 + real(-0.0328830116668852) * t6_7 + real(-0.010597401785069032) * t6_8)
            value = t3 * t3
            joined5[row3 + i1] = t
            total2[i0] += value
            from_signs_weight12[row4 + i1] = t4
            from_signs_weight13[row5 + i1] = t7


@kernel.reaching()
def absorb__total(first, last, n, n2, from_signs, joined5, total3, joined5_rows):
    from_signs_ = from_signs[0]
    for i0 in range(first, last):
        row = joined5_rows[i0]
        for i1 in simd(0, n2):
            t = from_signs_ * joined5[row + i1]
            value = t * t
            total3[i0] += value


@kernel
def absorb__from_signs_weight4(first, last, total9, total7, total10, total8, total4, total6, total5, total, total3, total2, from_sizes2, from_sizes16, from_weight_signs2, from_eps, from_sizes3, from_signs_weight14, from_signs_weight3, from_signs_weight2, from_signs_weight):
    t = total9[0] + total7[0] + total10[0] + total8[0] + total4[0] + (total6[0] + total5[0] + total[0] + total3[0] + total2[0])
    t2 = sqrt(t * from_sizes2[0])
    t3 = where(t2 > real(0.0), t2, real(1.0))
    t4 = t3 * from_weight_signs2[0]
    from_eps_ = from_eps[0]
    test = (where(t4 < t3, t4, t3) * from_eps_ > real(3.0)) & (where(t3 < t4, t4, t3) * from_sizes3[0] < from_eps_)
    value = real(1) / (t3 * from_sizes16[0])
    value2 = real(1) / t3
    value3 = where(test, real(1.0), real(0.0))
    from_signs_weight14[0] = value
    from_signs_weight3[0] = value2
    from_signs_weight2[0] = value3
    from_signs_weight[0] = t3


def absorb(run, H, W, from_signs, signs, weight, y, from_sizes2, from_weight_signs2, from_eps, from_sizes3, from_sizes16):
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
    t = run.empty(H, W)
    t2 = run.empty(H, W)
    run.launch(absorb__t, (H, W), 0, [H, W], [weight, y, t, t2])
    run.call(calls.idct, t, t, axes=(-2, -1))
    run.call(calls.idct, t2, t2, axes=(-2, -1))
    t3 = run.rows(H, W)
    t4 = run.rows(H, W)
    run.launch(absorb__t2, (H, W), 0, [H, W], [signs, t, t2, t3, t4])
    run.release(t, t2)
    joined = run.rows(H2, W)
    joined2 = run.rows(H2, W)
    run.launch(absorb__joined, (H - 2*H3, W), 0, [H - 2*H3, W, 2*H3, H3], [t3, t4, joined, joined2])
    t5 = run.rows(H3, W)
    t6 = run.rows(H3, W)
    run.launch(absorb__joined2, (H3, W), 0, [H3, W], [t3, t4, joined, t5, joined2, t6])
    joined3 = run.rows(H2, W2)
    joined4 = run.rows(H2, W2)
    run.launch(absorb__joined3, (H2, W - 2*W3), 0, [H2, W - 2*W3, 2*W3, W3], [joined, joined2, joined3, joined4])
    total = run.empty()
    from_signs_weight11 = run.output('from_signs_weight11', H2, W3)
    run.launch(absorb__from_signs_weight, (H2, W3), 0, [H2, W3], [joined, from_signs, joined2, joined3, joined4, from_signs_weight11], [total])
    joined5 = run.rows(H3, W2)
    from_signs_weight12 = run.output('from_signs_weight12', H3, W2)
    run.launch(absorb__from_signs_weight2, (H3, W - 2*W3), 0, [H3, W - 2*W3, 2*W3, W3, W2], [t5, t6, joined5, from_signs_weight12])
    total2 = run.empty()
    from_signs_weight13 = run.output('from_signs_weight13', H3, W3)
    run.launch(absorb__from_signs_weight3, (H3, W3), 0, [H3, W3, W2], [t5, from_signs, t6, joined5, from_signs_weight12, from_signs_weight13], [total2])
    total3 = run.empty()
    run.launch(absorb__total, (H3, W2), 0, [H3, W2], [from_signs, joined5], [total3])
    joined6 = run.rows(H4, W2)
    joined7 = run.rows(H4, W2)
    run.launch(absorb__joined, (H2 - 2*H5, W2), 0, [H2 - 2*H5, W2, 2*H5, H5], [joined3, joined4, joined6, joined7])
    t7 = run.rows(H5, W2)
    t8 = run.rows(H5, W2)
    run.launch(absorb__joined2, (H5, W2), 0, [H5, W2], [joined3, joined4, joined6, t7, joined7, t8])
    joined8 = run.rows(H4, W4)
    joined9 = run.rows(H4, W4)
    run.launch(absorb__joined3, (H4, W2 - 2*W5), 0, [H4, W2 - 2*W5, 2*W5, W5], [joined6, joined7, joined8, joined9])
    total4 = run.empty()
    from_signs_weight8 = run.output('from_signs_weight8', H4, W5)
    run.launch(absorb__from_signs_weight, (H4, W5), 0, [H4, W5], [joined6, from_signs, joined7, joined8, joined9, from_signs_weight8], [total4])
    joined10 = run.rows(H5, W4)
    from_signs_weight9 = run.output('from_signs_weight9', H5, W4)
    run.launch(absorb__from_signs_weight2, (H5, W2 - 2*W5), 0, [H5, W2 - 2*W5, 2*W5, W5, W4], [t7, t8, joined10, from_signs_weight9])
    total5 = run.empty()
    from_signs_weight10 = run.output('from_signs_weight10', H5, W5)
    run.launch(absorb__from_signs_weight3, (H5, W5), 0, [H5, W5, W4], [t7, from_signs, t8, joined10, from_signs_weight9, from_signs_weight10], [total5])
    total6 = run.empty()
    run.launch(absorb__total, (H5, W4), 0, [H5, W4], [from_signs, joined10], [total6])
    joined11 = run.rows(H6, W4)
    joined12 = run.rows(H6, W4)
    run.launch(absorb__joined, (H4 - 2*H7, W4), 0, [H4 - 2*H7, W4, 2*H7, H7], [joined8, joined9, joined11, joined12])
    t9 = run.rows(H7, W4)
    t10 = run.rows(H7, W4)
    run.launch(absorb__joined2, (H7, W4), 0, [H7, W4], [joined8, joined9, joined11, t9, joined12, t10])
    joined13 = run.rows(H6, W6)
    from_signs_weight4 = run.output('from_signs_weight4', H6, W6)
    run.launch(absorb__from_signs_weight2, (H6, W4 - 2*W7), 0, [H6, W4 - 2*W7, 2*W7, W7, W6], [joined11, joined12, joined13, from_signs_weight4])
    total7 = run.empty()
    from_signs_weight5 = run.output('from_signs_weight5', H6, W7)
    run.launch(absorb__from_signs_weight3, (H6, W7), 0, [H6, W7, W6], [joined11, from_signs, joined12, joined13, from_signs_weight4, from_signs_weight5], [total7])
    joined14 = run.rows(H7, W6)
    from_signs_weight6 = run.output('from_signs_weight6', H7, W6)
    run.launch(absorb__from_signs_weight2, (H7, W4 - 2*W7), 0, [H7, W4 - 2*W7, 2*W7, W7, W6], [t9, t10, joined14, from_signs_weight6])
    total8 = run.empty()
    from_signs_weight7 = run.output('from_signs_weight7', H7, W7)
    run.launch(absorb__from_signs_weight3, (H7, W7), 0, [H7, W7, W6], [t9, from_signs, t10, joined14, from_signs_weight6, from_signs_weight7], [total8])
    total9 = run.empty()
    run.launch(absorb__total, (H6, W6), 0, [H6, W6], [from_signs, joined13], [total9])
    total10 = run.empty()
    run.launch(absorb__total, (H7, W6), 0, [H7, W6], [from_signs, joined14], [total10])
    from_signs_weight14 = run.output('from_signs_weight14')
    from_signs_weight3 = run.output('from_signs_weight3')
    from_signs_weight2 = run.output('from_signs_weight2')
    from_signs_weight = run.output('from_signs_weight')
    run.launch(absorb__from_signs_weight4, (), None, [], [total9, total7, total10, total8, total4, total6, total5, total, total3, total2, from_sizes2, from_sizes16, from_weight_signs2, from_eps, from_sizes3, from_signs_weight14, from_signs_weight3, from_signs_weight2, from_signs_weight])
    run.release(total9, total7, total10, total8, total4, total6, total5, total, total3, total2)
    return [
        'from_signs_weight', 'from_signs_weight2', 'from_signs_weight3', 'from_signs_weight4',
        'from_signs_weight5', 'from_signs_weight6', 'from_signs_weight7', 'from_signs_weight8',
        'from_signs_weight9', 'from_signs_weight10', 'from_signs_weight11', 'from_signs_weight12',
        'from_signs_weight13', 'from_signs_weight14',
    ]


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def absorb_tangent__dt(first, last, D, H, W, weight, dy, dt):
    for i0 in range(first, last):
        row = i0 * W
        for d in range(D):
            drow = d * W * H + row
            for i1 in simd(0, W):
                dvalue = weight[row + i1] * dy[drow + i1]
                dt[drow + i1] = dvalue


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def absorb_tangent__dt2(first, last, D, H, W, signs, dt, dt2, dt2_rows):
    for i0 in range(first, last):
        row = i0 * W
        for d in range(D):
            drow = d * W * H + row
            drow2 = dt2_rows[d * H + i0]
            for i1 in simd(0, W):
                dvalue = signs[row + i1] * dt[drow + i1]
                dt2[drow2 + i1] = dvalue


@kernel.reaching(dt2=(0, 0, 0), djoined=(0, 0, 0))
def absorb_tangent__djoined(first, last, D, n, W, n2, H, n3, n4, dt2, djoined, dt2_rows, djoined_rows):
    for i0 in range(first, last):
        for d in range(D):
            drow = dt2_rows[d * H + i0 + n2]
            drow2 = djoined_rows[d * n4 + i0 + n3]
            for i1 in simd(0, W):
                dvalue = dt2[drow + i1]
                djoined[drow2 + i1] = dvalue


@kernel.reaching(dt2=(2, -3, 4))
def absorb_tangent__djoined2(first, last, D, n, W, H, n2, dt2, djoined, dt3, dt2_rows, djoined_rows, dt3_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 2, n)
        wrapped2 = wrap(i0, 1, n)
        wrapped3 = wrap(i0, -1, n)
        wrapped4 = wrap(i0, -2, n)
        for d in range(D):
            drow = dt2_rows[d * H + 2 * wrapped]
            drow2 = dt2_rows[d * H + 2 * wrapped2 + 1]
            drow3 = dt2_rows[d * H + 2 * wrapped2]
            drow4 = dt2_rows[d * H + 2 * i0 + 1]
            drow5 = dt2_rows[d * H + 2 * i0]
            drow6 = dt2_rows[d * H + 2 * wrapped3 + 1]
            drow7 = dt2_rows[d * H + 2 * wrapped3]
            drow8 = dt2_rows[d * H + 2 * wrapped4 + 1]
            drow9 = djoined_rows[d * n2 + i0]
            drow10 = dt3_rows[d * n + i0]
            for i1 in simd(0, W):
                dt2_ = dt2[drow + i1]
                dt2_2 = dt2[drow2 + i1]
                dt2_3 = dt2[drow3 + i1]
                dt2_4 = dt2[drow4 + i1]
                dt2_5 = dt2[drow5 + i1]
                dt2_6 = dt2[drow6 + i1]
                dt2_7 = dt2[drow7 + i1]
                dt2_8 = dt2[drow8 + i1]
                dt = real(-0.010597401785069032) * dt2_ + real(0.0328830116668852) * dt2_2 + real(0.030841381835560764) * dt2_3 + real(-0.18703481171909309) * dt2_4 + (real(-0.027983769416859854) * dt2_5 + real(0.6308807679298589) * dt2_6 + real(0.7148465705529157) * dt2_7 + real(0.2303778133088965) * dt2_8)
                dt4 = real(-0.2303778133088965) * dt2_ + real(0.7148465705529157) * dt2_2 + real(-0.6308807679298589) * dt2_3 + real(-0.027983769416859854) * dt2_4 + (real(0.18703481171909309) * dt2_5 + real(0.030841381835560764) * dt2_6 + real(-0.0328830116668852) * dt2_7 + real(-0.010597401785069032) * dt2_8)
                djoined[drow9 + i1] = dt
                dt3[drow10 + i1] = dt4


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
def absorb_tangent__dfrom_signs_weight(first, last, D, n, n2, djoined, djoined2, dfrom_signs_weight8, djoined_rows, djoined2_rows):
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
                dfrom_signs_weight8[drow3 + i1] = dt2


@kernel.reaching()
def absorb_tangent__dfrom_signs_weight2(first, last, D, n, n2, n3, n4, n5, dt3, dfrom_signs_weight9, dt3_rows):
    for i0 in range(first, last):
        row = i0 * n5
        for d in range(D):
            drow = dt3_rows[d * n + i0]
            drow2 = d * n5 * n + row
            for i1 in simd(0, n2):
                dvalue = dt3[drow + i1 + n3]
                dfrom_signs_weight9[drow2 + i1 + n4] = dvalue


@kernel.reaching()
def absorb_tangent__dfrom_signs_weight3(first, last, D, n, n2, n3, dt3, dfrom_signs_weight9, dfrom_signs_weight10, dt3_rows):
    for i0 in range(first, last):
        row = i0 * n3
        row2 = i0 * n2
        for d in range(D):
            drow = dt3_rows[d * n + i0]
            drow2 = d * n3 * n + row
            drow3 = d * n2 * n + row2
            for i1 in simd(0, n2):
                wrapped = wrap(i1, 2, n2)
                dt3_ = dt3[drow + 2 * wrapped]
                wrapped2 = wrap(i1, 1, n2)
                dt3_2 = dt3[drow + 2 * wrapped2 + 1]
                dt3_3 = dt3[drow + 2 * wrapped2]
                dt3_4 = dt3[drow + 2 * i1 + 1]
                dt3_5 = dt3[drow + 2 * i1]
                wrapped3 = wrap(i1, -1, n2)
                dt3_6 = dt3[drow + 2 * wrapped3 + 1]
                dt3_7 = dt3[drow + 2 * wrapped3]
                wrapped4 = wrap(i1, -2, n2)
                dt3_8 = dt3[drow + 2 * wrapped4 + 1]
                dt = real(-0.010597401785069032) * dt3_ + real(0.0328830116668852) * dt3_2 + real(0.030841381835560764) * dt3_3 + real(-0.18703481171909309) * dt3_4 + (real(-0.027983769416859854) * dt3_5 + real(0.6308807679298589) * dt3_6 + real(0.7148465705529157) * dt3_7 + real(0.2303778133088965) * dt3_8)
                dt2 = real(-0.2303778133088965) * dt3_ + real(0.7148465705529157) * dt3_2 + real(-0.6308807679298589) * dt3_3 + real(-0.027983769416859854) * dt3_4 + (real(0.18703481171909309) * dt3_5 + real(0.030841381835560764) * dt3_6 + real(-0.0328830116668852) * dt3_7 + real(-0.010597401785069032) * dt3_8)
                dfrom_signs_weight9[drow2 + i1] = dt
                dfrom_signs_weight10[drow3 + i1] = dt2


def absorb_tangent(run, D, H, W, signs, weight, dy):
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
    dt = run.empty(D, H, W)
    run.launch(absorb_tangent__dt, (H, W), 0, [D, H, W], [weight, dy, dt])
    run.call(calls.idct, dt, dt, axes=(-2, -1))
    dt2 = run.rows(D, H, W)
    run.launch(absorb_tangent__dt2, (H, W), 0, [D, H, W], [signs, dt, dt2])
    run.release(dt)
    djoined = run.rows(D, H2, W)
    run.launch(absorb_tangent__djoined, (H - 2*H3, W), 0, [D, H - 2*H3, W, 2*H3, H, H3, H2], [dt2, djoined])
    dt3 = run.rows(D, H3, W)
    run.launch(absorb_tangent__djoined2, (H3, W), 0, [D, H3, W, H, H2], [dt2, djoined, dt3])
    djoined2 = run.rows(D, H2, W2)
    run.launch(absorb_tangent__djoined3, (H2, W - 2*W3), 0, [D, H2, W - 2*W3, 2*W3, W3], [djoined, djoined2])
    dfrom_signs_weight8 = run.output('dfrom_signs_weight8', D, H2, W3)
    run.launch(absorb_tangent__dfrom_signs_weight, (H2, W3), 0, [D, H2, W3], [djoined, djoined2, dfrom_signs_weight8])
    dfrom_signs_weight9 = run.output('dfrom_signs_weight9', D, H3, W2)
    run.launch(absorb_tangent__dfrom_signs_weight2, (H3, W - 2*W3), 0, [D, H3, W - 2*W3, 2*W3, W3, W2], [dt3, dfrom_signs_weight9])
    dfrom_signs_weight10 = run.output('dfrom_signs_weight10', D, H3, W3)
    run.launch(absorb_tangent__dfrom_signs_weight3, (H3, W3), 0, [D, H3, W3, W2], [dt3, dfrom_signs_weight9, dfrom_signs_weight10])
    djoined3 = run.rows(D, H4, W2)
    run.launch(absorb_tangent__djoined, (H2 - 2*H5, W2), 0, [D, H2 - 2*H5, W2, 2*H5, H2, H5, H4], [djoined2, djoined3])
    dt4 = run.rows(D, H5, W2)
    run.launch(absorb_tangent__djoined2, (H5, W2), 0, [D, H5, W2, H2, H4], [djoined2, djoined3, dt4])
    djoined4 = run.rows(D, H4, W4)
    run.launch(absorb_tangent__djoined3, (H4, W2 - 2*W5), 0, [D, H4, W2 - 2*W5, 2*W5, W5], [djoined3, djoined4])
    dfrom_signs_weight5 = run.output('dfrom_signs_weight5', D, H4, W5)
    run.launch(absorb_tangent__dfrom_signs_weight, (H4, W5), 0, [D, H4, W5], [djoined3, djoined4, dfrom_signs_weight5])
    dfrom_signs_weight6 = run.output('dfrom_signs_weight6', D, H5, W4)
    run.launch(absorb_tangent__dfrom_signs_weight2, (H5, W2 - 2*W5), 0, [D, H5, W2 - 2*W5, 2*W5, W5, W4], [dt4, dfrom_signs_weight6])
    dfrom_signs_weight7 = run.output('dfrom_signs_weight7', D, H5, W5)
    run.launch(absorb_tangent__dfrom_signs_weight3, (H5, W5), 0, [D, H5, W5, W4], [dt4, dfrom_signs_weight6, dfrom_signs_weight7])
    djoined5 = run.rows(D, H6, W4)
    run.launch(absorb_tangent__djoined, (H4 - 2*H7, W4), 0, [D, H4 - 2*H7, W4, 2*H7, H4, H7, H6], [djoined4, djoined5])
    dt5 = run.rows(D, H7, W4)
    run.launch(absorb_tangent__djoined2, (H7, W4), 0, [D, H7, W4, H4, H6], [djoined4, djoined5, dt5])
    dfrom_signs_weight = run.output('dfrom_signs_weight', D, H6, W6)
    run.launch(absorb_tangent__dfrom_signs_weight2, (H6, W4 - 2*W7), 0, [D, H6, W4 - 2*W7, 2*W7, W7, W6], [djoined5, dfrom_signs_weight])
    dfrom_signs_weight2 = run.output('dfrom_signs_weight2', D, H6, W7)
    run.launch(absorb_tangent__dfrom_signs_weight3, (H6, W7), 0, [D, H6, W7, W6], [djoined5, dfrom_signs_weight, dfrom_signs_weight2])
    dfrom_signs_weight3 = run.output('dfrom_signs_weight3', D, H7, W6)
    run.launch(absorb_tangent__dfrom_signs_weight2, (H7, W4 - 2*W7), 0, [D, H7, W4 - 2*W7, 2*W7, W7, W6], [dt5, dfrom_signs_weight3])
    dfrom_signs_weight4 = run.output('dfrom_signs_weight4', D, H7, W7)
    run.launch(absorb_tangent__dfrom_signs_weight3, (H7, W7), 0, [D, H7, W7, W6], [dt5, dfrom_signs_weight3, dfrom_signs_weight4])
    return [
        'dfrom_signs_weight', 'dfrom_signs_weight2', 'dfrom_signs_weight3', 'dfrom_signs_weight4',
        'dfrom_signs_weight5', 'dfrom_signs_weight6', 'dfrom_signs_weight7', 'dfrom_signs_weight8',
        'dfrom_signs_weight9', 'dfrom_signs_weight10',
    ]


@kernel
def prepare__from_Q_gamma(first, last, n, gamma, lam, from_sizes, from_Q_gamma, from_lam):
    Q = real(n)
    t = lam[0] * from_sizes[0]
    value = Q * gamma[0] * t
    from_Q_gamma[0] = value
    from_lam[0] = t


def prepare(run, B, lam, from_sizes, gamma):
    """What depends on the params and settings."""
    from_Q_gamma = run.output('from_Q_gamma')
    from_lam = run.output('from_lam')
    run.launch(prepare__from_Q_gamma, (), None, [B**2], [gamma, lam, from_sizes, from_Q_gamma, from_lam])
    return ['from_lam', 'from_Q_gamma']


@kernel
def prepare_tangent__dfrom_Q_gamma(first, last, D, n, gamma, from_sizes, dlam, dfrom_Q_gamma):
    Q = real(n)
    for d in range(D):
        dvalue = Q * gamma[0] * (from_sizes[0] * dlam[d])
        dfrom_Q_gamma[d] = dvalue


def prepare_tangent(run, D, B, gamma, from_sizes, dlam):
    """What depends on the params and settings: tangents."""
    dfrom_Q_gamma = run.output('dfrom_Q_gamma', D)
    run.launch(prepare_tangent__dfrom_Q_gamma, (), None, [D, B**2], [gamma, from_sizes, dlam, dfrom_Q_gamma])
    return ['dfrom_Q_gamma']


def observed(m):
    """From the observe line: observed."""
    return {
        'observed': m,
    }


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def normal__dt(first, last, D, H, W, signs, didct, dt):
    for i0 in range(first, last):
        row = i0 * W
        for d in range(D):
            drow = d * W * H + row
            for i1 in simd(0, W):
                signs_ = signs[row + i1]
                dvalue = signs_ * didct[drow + i1] * signs_
                dt[drow + i1] = dvalue


def normal(run, D, H, W, signs, vector):
    """The operator after its adjoint."""
    didct = run.empty(D, H, W)
    run.call(calls.idct, didct, vector, axes=(-2, -1))
    dt = run.empty(D, H, W)
    run.launch(normal__dt, (H, W), 0, [D, H, W], [signs, didct, dt])
    run.release(didct)
    normal_ = run.output('normal', D, H, W)
    run.call(calls.dct, normal_, dt, axes=(-2, -1))
    run.release(dt)
    return ['normal']


def check_weights(real, xp, lam, from_sizes, gamma, from_weight_signs, from_signs_weight2):
    """What must hold, by what it means if it does not."""
    t = lam * from_sizes
    t2 = xp.where((gamma > 0.0) & (gamma * from_weight_signs < 2.0), real(0.0), 1.0)
    return {
        'the weight of norm21(blocks(B, overlap=true) @ detail() @ a) must not be negative: the problem would not be convex': xp.where(t >= 0.0, real(1.0), 0.0),
        'the weight of norm21(blocks(B, overlap=true) @ detail() @ a) must be finite': xp.where(xp.isfinite(t), real(1.0), 0.0),
        'the scheme gfb needs 0 < gamma and gamma * f.lipschitz < 2': xp.where(t2 == 0.0, real(1.0), 0.0),
        'the unknowns, or the forces on them, are too large or too small to be squared. Pass dtype="float64", or use other units': from_signs_weight2,
    }


def factors(real, B):
    """What multiplies each param in the balance of the terms."""
    return {
        'lam': 1 / real(B),
    }


@kernel
def settings__checks_hold(first, last, lam, from_sizes, held_gamma, from_weight_signs, from_weight_signs3, from_weight_signs4, from_Q, from_signs_weight3, from_signs_weight2, from_signs_weight, checks_hold, spread_, gamma):
    t = lam[0] * from_sizes[0]
    t2 = where(t >= real(0.0), real(1.0), real(0.0)) * where(isfinite(t), real(1.0), real(0.0))
    held_gamma_ = held_gamma[0]
    from_weight_signs_ = from_weight_signs[0]
    from_weight_signs4_ = from_weight_signs4[0]
    t3 = t * from_Q[0] * from_signs_weight3[0]
    t4 = from_weight_signs_ + where(from_weight_signs4_ < t3, from_weight_signs4_, t3)
    t5 = where(from_weight_signs_ > real(0.0), from_weight_signs3[0], real(1) / where(t4 > real(0.0), t4, real(1.0)))
    t6 = where(isfinite(held_gamma_), held_gamma_, t5)
    test = where((t6 > real(0.0)) & (t6 * from_weight_signs_ < real(2.0)), real(0.0), real(1.0)) == real(0.0)
    value = t2 * where(test, real(1.0), real(0.0)) * from_signs_weight2[0]
    value2 = from_signs_weight[0]
    checks_hold[0] = value
    spread_[0] = value2
    gamma[0] = t6


def settings(run, held_gamma, from_weight_signs, from_weight_signs3, from_weight_signs4, lam, from_sizes, from_Q, from_signs_weight3, from_signs_weight, from_signs_weight2):
    """The settings that are not held."""
    checks_hold = run.output('checks hold')
    spread_ = run.output('spread')
    gamma = run.output('gamma')
    run.launch(settings__checks_hold, (), None, [], [lam, from_sizes, held_gamma, from_weight_signs, from_weight_signs3, from_weight_signs4, from_Q, from_signs_weight3, from_signs_weight2, from_signs_weight, checks_hold, spread_, gamma])
    return ['gamma', 'spread', 'checks hold']


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start__t(first, last, H, W, weight, y, t):
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            t2 = where(weight[row + i1] > real(0.0), real(1.0), real(0.0)) * y[row + i1]
            t[row + i1] = t2


@kernel.reaching()
def start__x_ad(first, last, n, n2, joined, from_signs, joined2, t4, x_ad1, joined_rows, joined2_rows, t4_rows):
    from_signs_ = from_signs[0]
    for i0 in range(first, last):
        row = joined_rows[i0]
        row2 = joined2_rows[i0]
        row3 = t4_rows[i0]
        row4 = i0 * n2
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
            value = from_signs_ * t2
            joined2[row2 + i1] = t
            t4[row3 + i1] = t2
            x_ad1[row4 + i1] = value


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start__z_ad(first, last, B, n, n2, from_signs, t4, z_ad1, t4_rows):
    from_signs_ = from_signs[0]
    for i0 in range(0, B):
        for i1 in range(0, B):
            for i2 in range(first, last):
                row = t4_rows[i2]
                row2 = i0 * n2 * n * B + i1 * n2 * n + i2 * n2
                for i3 in simd(0, n2):
                    value = from_signs_ * t4[row + i3]
                    z_ad1[row2 + i3] = value


def start(run, H, W, B, from_signs, signs, weight, y):
    """The first state."""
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
    t = run.empty(H, W)
    run.launch(start__t, (H, W), 0, [H, W], [weight, y, t])
    run.call(calls.idct, t, t, axes=(-2, -1))
    t2 = run.rows(H, W)
    run.launch(step__t5, (H, W), 0, [H, W], [signs, t, t2])
    run.release(t)
    joined = run.rows(H2, W)
    run.launch(step__joined3, (H - 2*H3, W), 0, [H - 2*H3, W, 2*H3, H3], [t2, joined])
    t3 = run.rows(H3, W)
    run.launch(step__joined7, (H3, W), 0, [H3, W], [t2, joined, t3])
    joined2 = run.rows(H2, W2)
    run.launch(step__joined5, (H2, W - 2*W3), 0, [H2, W - 2*W3, 2*W3, W3], [joined, joined2])
    t4 = run.rows(H2, W3)
    x_ad1 = run.output('x_ad1', H2, W3)
    run.launch(start__x_ad, (H2, W3), 0, [H2, W3], [joined, from_signs, joined2, t4, x_ad1])
    joined3 = run.rows(H3, W2)
    run.launch(step__joined5, (H3, W - 2*W3), 0, [H3, W - 2*W3, 2*W3, W3], [t3, joined3])
    t5 = run.rows(H3, W3)
    x_dd1 = run.output('x_dd1', H3, W3)
    run.launch(start__x_ad, (H3, W3), 0, [H3, W3], [t3, from_signs, joined3, t5, x_dd1])
    joined4 = run.rows(H4, W2)
    run.launch(step__joined3, (H2 - 2*H5, W2), 0, [H2 - 2*H5, W2, 2*H5, H5], [joined2, joined4])
    t6 = run.rows(H5, W2)
    run.launch(step__joined7, (H5, W2), 0, [H5, W2], [joined2, joined4, t6])
    x_da1 = run.output('x_da1', H3, W2)
    run.launch(step__x_aa, (H3, W2), 0, [H3, W2], [from_signs, joined3, x_da1])
    z_ad1 = run.output('z_ad1', B, B, H2, W3)
    run.launch(start__z_ad, (B, B, H2, W3), 2, [B, H2, W3], [from_signs, t4, z_ad1])
    z_da1 = run.output('z_da1', B, B, H3, W2)
    run.launch(start__z_ad, (B, B, H3, W2), 2, [B, H3, W2], [from_signs, joined3, z_da1])
    z_dd1 = run.output('z_dd1', B, B, H3, W3)
    run.launch(start__z_ad, (B, B, H3, W3), 2, [B, H3, W3], [from_signs, t5, z_dd1])
    joined5 = run.rows(H4, W4)
    run.launch(step__joined5, (H4, W2 - 2*W5), 0, [H4, W2 - 2*W5, 2*W5, W5], [joined4, joined5])
    t7 = run.rows(H4, W5)
    x_ad2 = run.output('x_ad2', H4, W5)
    run.launch(start__x_ad, (H4, W5), 0, [H4, W5], [joined4, from_signs, joined5, t7, x_ad2])
    joined6 = run.rows(H5, W4)
    run.launch(step__joined5, (H5, W2 - 2*W5), 0, [H5, W2 - 2*W5, 2*W5, W5], [t6, joined6])
    t8 = run.rows(H5, W5)
    x_dd2 = run.output('x_dd2', H5, W5)
    run.launch(start__x_ad, (H5, W5), 0, [H5, W5], [t6, from_signs, joined6, t8, x_dd2])
    joined7 = run.rows(H6, W4)
    run.launch(step__joined3, (H4 - 2*H7, W4), 0, [H4 - 2*H7, W4, 2*H7, H7], [joined5, joined7])
    t9 = run.rows(H7, W4)
    run.launch(step__joined7, (H7, W4), 0, [H7, W4], [joined5, joined7, t9])
    x_da2 = run.output('x_da2', H5, W4)
    run.launch(step__x_aa, (H5, W4), 0, [H5, W4], [from_signs, joined6, x_da2])
    z_ad2 = run.output('z_ad2', B, B, H4, W5)
    run.launch(start__z_ad, (B, B, H4, W5), 2, [B, H4, W5], [from_signs, t7, z_ad2])
    z_da2 = run.output('z_da2', B, B, H5, W4)
    run.launch(start__z_ad, (B, B, H5, W4), 2, [B, H5, W4], [from_signs, joined6, z_da2])
    z_dd2 = run.output('z_dd2', B, B, H5, W5)
    run.launch(start__z_ad, (B, B, H5, W5), 2, [B, H5, W5], [from_signs, t8, z_dd2])
    joined8 = run.rows(H6, W6)
    run.launch(step__joined5, (H6, W4 - 2*W7), 0, [H6, W4 - 2*W7, 2*W7, W7], [joined7, joined8])
    t10 = run.rows(H6, W7)
    x_ad3 = run.output('x_ad3', H6, W7)
    run.launch(start__x_ad, (H6, W7), 0, [H6, W7], [joined7, from_signs, joined8, t10, x_ad3])
    joined9 = run.rows(H7, W6)
    run.launch(step__joined5, (H7, W4 - 2*W7), 0, [H7, W4 - 2*W7, 2*W7, W7], [t9, joined9])
    t11 = run.rows(H7, W7)
    x_dd3 = run.output('x_dd3', H7, W7)
    run.launch(start__x_ad, (H7, W7), 0, [H7, W7], [t9, from_signs, joined9, t11, x_dd3])
    x_aa3 = run.output('x_aa3', H6, W6)
    run.launch(step__x_aa, (H6, W6), 0, [H6, W6], [from_signs, joined8, x_aa3])
    x_da3 = run.output('x_da3', H7, W6)
    run.launch(step__x_aa, (H7, W6), 0, [H7, W6], [from_signs, joined9, x_da3])
    z_aa3 = run.output('z_aa3', B, B, H6, W6)
    run.launch(start__z_ad, (B, B, H6, W6), 2, [B, H6, W6], [from_signs, joined8, z_aa3])
    z_ad3 = run.output('z_ad3', B, B, H6, W7)
    run.launch(start__z_ad, (B, B, H6, W7), 2, [B, H6, W7], [from_signs, t10, z_ad3])
    z_da3 = run.output('z_da3', B, B, H7, W6)
    run.launch(start__z_ad, (B, B, H7, W6), 2, [B, H7, W6], [from_signs, joined9, z_da3])
    z_dd3 = run.output('z_dd3', B, B, H7, W7)
    run.launch(start__z_ad, (B, B, H7, W7), 2, [B, H7, W7], [from_signs, t11, z_dd3])
    return [
        'x_aa3', 'x_ad3', 'x_da3', 'x_dd3', 'x_ad2', 'x_da2', 'x_dd2', 'x_ad1', 'x_da1', 'x_dd1', 'z_aa3',
        'z_ad3', 'z_da3', 'z_dd3', 'z_ad2', 'z_da2', 'z_dd2', 'z_ad1', 'z_da1', 'z_dd1',
    ]


@kernel.reaching()
def review__joined(first, last, n, n2, n3, x_ad3, x_aa3, joined4, t, total, joined4_rows):
    for i0 in range(first, last):
        row = i0 * n2
        row2 = i0 * n3
        row3 = joined4_rows[i0]
        for i1 in simd(0, n2):
            x_ad3_ = x_ad3[row + i1]
            x_aa3_ = x_aa3[row2 + i1]
            wrapped = wrap(i1, 2, n2)
            t2 = real(-0.027983769416859854) * x_ad3_ + real(-0.18703481171909309) * x_aa3_ + real(-0.010597401785069032) * x_ad3[row + wrapped] + real(0.2303778133088965) * x_aa3[row2 + wrapped]
            wrapped2 = wrap(i1, 1, n2)
            x_ad3_2 = x_ad3[row + wrapped2]
            x_aa3_2 = x_aa3[row2 + wrapped2]
            wrapped3 = wrap(i1, -1, n2)
            x_ad3_3 = x_ad3[row + wrapped3]
            x_aa3_3 = x_aa3[row2 + wrapped3]
            t3 = t2 + (real(0.030841381835560764) * x_ad3_2 + real(0.6308807679298589) * x_aa3_2 + real(0.7148465705529157) * x_ad3_3 + real(0.0328830116668852) * x_aa3_3)
            wrapped4 = wrap(i1, -2, n2)
            t4 = real(-0.6308807679298589) * x_ad3_3 + real(0.030841381835560764) * x_aa3_3 + real(-0.2303778133088965) * x_ad3[row + wrapped4] + real(-0.010597401785069032) * x_aa3[row2 + wrapped4]
            t5 = real(0.18703481171909309) * x_ad3_ + real(-0.027983769416859854) * x_aa3_ + real(-0.0328830116668852) * x_ad3_2 + real(0.7148465705529157) * x_aa3_2 + t4
            value = -x_ad3_
            value2 = x_ad3_ * x_ad3_
            joined4[row3 + 2 * i1 + 1] = t3
            joined4[row3 + 2 * i1] = t5
            t[row + i1] = value
            total[i0] += value2


@kernel.reaching()
def review__t(first, last, n, n2, x_aa3, t7, total5, t7_rows):
    for i0 in range(first, last):
        row = i0 * n2
        row2 = t7_rows[i0]
        for i1 in simd(0, n2):
            x_aa3_ = x_aa3[row + i1]
            value = -x_aa3_
            value2 = x_aa3_ * x_aa3_
            t7[row2 + i1] = value
            total5[i0] += value2


@kernel.reaching()
def review__t2(first, last, n, n2, x_da3, t8, total6):
    for i0 in range(first, last):
        row = i0 * n2
        for i1 in simd(0, n2):
            x_da3_ = x_da3[row + i1]
            value = -x_da3_
            value2 = x_da3_ * x_da3_
            t8[row + i1] = value
            total6[i0] += value2


@kernel.reaching()
def review__u_ad(first, last, n, n2, joined9, x_ad1, gamma, from_signs_weight11, joined10, u_ad1, total11, joined9_rows, joined10_rows):
    gamma_ = gamma[0]
    for i0 in range(first, last):
        row = joined9_rows[i0]
        row2 = i0 * n2
        row3 = joined10_rows[i0]
        for i1 in simd(0, n2):
            wrapped = wrap(i1, 2, n2)
            joined9_ = joined9[row + 2 * wrapped]
            wrapped2 = wrap(i1, 1, n2)
            joined9_2 = joined9[row + 2 * wrapped2 + 1]
            joined9_3 = joined9[row + 2 * wrapped2]
            joined9_4 = joined9[row + 2 * i1 + 1]
            joined9_5 = joined9[row + 2 * i1]
            wrapped3 = wrap(i1, -1, n2)
            joined9_6 = joined9[row + 2 * wrapped3 + 1]
            joined9_7 = joined9[row + 2 * wrapped3]
            wrapped4 = wrap(i1, -2, n2)
            joined9_8 = joined9[row + 2 * wrapped4 + 1]
            t = real(-0.2303778133088965) * joined9_ + real(0.7148465705529157) * joined9_2 + real(-0.6308807679298589) * joined9_3 + real(-0.027983769416859854) * joined9_4 + (real(0.18703481171909309) * joined9_5 + real(0.030841381835560764) * joined9_6 + real(-0.0328830116668852) * joined9_7 + real(-0.010597401785069032) * joined9_8)
            force_ad1 = t - from_signs_weight11[row2 + i1]
            u_ad1_2 = real(2.0) * x_ad1[row2 + i1] - gamma_ * force_ad1
            t2 = real(-0.010597401785069032) * joined9_ + real(0.0328830116668852) * joined9_2 + real(0.030841381835560764) * joined9_3 + real(-0.18703481171909309) * joined9_4 + (real(-0.027983769416859854) * joined9_5 + real(0.6308807679298589) * joined9_6 + real(0.7148465705529157) * joined9_7 + real(0.2303778133088965) * joined9_8)
            value = force_ad1 * force_ad1
            joined10[row3 + i1] = t2
            u_ad1[row2 + i1] = u_ad1_2
            total11[i0] += value


@kernel.reaching()
def review__u_da(first, last, n, n2, x_da1, gamma, joined11, from_signs_weight12, u_da1, total15, joined11_rows):
    gamma_ = gamma[0]
    for i0 in range(first, last):
        row = joined11_rows[i0]
        row2 = i0 * n2
        for i1 in simd(0, n2):
            force_da1 = joined11[row + i1] - from_signs_weight12[row2 + i1]
            u_da1_2 = real(2.0) * x_da1[row2 + i1] - gamma_ * force_da1
            value = force_da1 * force_da1
            u_da1[row2 + i1] = u_da1_2
            total15[i0] += value


@kernel
def review__total(first, last, B, n, n2, n3, n4, z_ad1, t11, from_lam, t17, from_sizes13, from_sizes12, u_ad1, total30, total31):
    test = from_lam[0] > real(0.0)
    for i0 in range(0, B):
        for i1 in range(0, B):
            for i2 in range(first, last):
                row = i0 * n2 * n * B + i1 * n2 * n + i2 * n2
                row2 = i2 * n2
                row3 = i0 * n + i2
                group = from_sizes12[row3]
                row4 = i1 * n2
                row5 = i0 * n3 * n4 * B + i1 * n3 * n4 + group * n3
                for i3 in simd(0, n2):
                    z_ad1_ = z_ad1[row + i3]
                    group2 = from_sizes13[row4 + i3]
                    t = u_ad1[row2 + i3] - z_ad1_
                    z_next_ad1 = z_ad1_ + t11[row2 + i3] + where(test, t17[row5 + group2] * t, t)
                    t2 = z_next_ad1 - z_ad1_
                    value = t2 * t2
                    total30[row2 + i3] += z_next_ad1
                    total31[0] += value


@kernel.reaching()
def review__total2(first, last, n, n2, one_over_Q, total30, x_ad1, total37):
    one_over_Q_ = one_over_Q[0]
    for i0 in range(first, last):
        row = i0 * n2
        for i1 in simd(0, n2):
            x_next_ad1 = one_over_Q_ * total30[row + i1]
            t = x_next_ad1 - x_ad1[row + i1]
            value = t * t
            total37[i0] += value


@kernel.reaching()
def review__u_aa(first, last, n, n2, x_aa3, gamma, joined16, from_signs_weight4, u_aa3, total39, joined16_rows, u_aa3_rows):
    gamma_ = gamma[0]
    for i0 in range(first, last):
        row = joined16_rows[i0]
        row2 = i0 * n2
        row3 = u_aa3_rows[i0]
        for i1 in simd(0, n2):
            force_aa3 = joined16[row + i1] - from_signs_weight4[row2 + i1]
            u_aa3_2 = real(2.0) * x_aa3[row2 + i1] - gamma_ * force_aa3
            value = force_aa3 * force_aa3
            u_aa3[row3 + i1] = u_aa3_2
            total39[i0] += value


@kernel.reaching()
def review__total3(first, last, B, n, n2, z_aa3, t7, u_aa3, total47, total48, t7_rows, u_aa3_rows, total47_rows):
    for i0 in range(0, B):
        for i1 in range(0, B):
            for i2 in range(first, last):
                row = i0 * n2 * n * B + i1 * n2 * n + i2 * n2
                row2 = t7_rows[i2]
                row3 = u_aa3_rows[i2]
                row4 = total47_rows[i2]
                for i3 in simd(0, n2):
                    z_aa3_ = z_aa3[row + i3]
                    z_next_aa3 = z_aa3_ + t7[row2 + i3] + (u_aa3[row3 + i3] - z_aa3_)
                    t = z_next_aa3 - z_aa3_
                    value = t * t
                    total47[row4 + i3] = where(i0 + i1 > 0, total47[row4 + i3], real(0)) + z_next_aa3
                    total48[i2] += value


@kernel.reaching()
def review__total4(first, last, n, n2, one_over_Q, total47, x_aa3, total53, total47_rows):
    one_over_Q_ = one_over_Q[0]
    for i0 in range(first, last):
        row = total47_rows[i0]
        row2 = i0 * n2
        for i1 in simd(0, n2):
            x_next_aa3 = one_over_Q_ * total47[row + i1]
            t = x_next_aa3 - x_aa3[row2 + i1]
            value = t * t
            total53[i0] += value


@kernel
def review__residual(first, last, total48, total61, total67, total63, total50, total58, total52, total31, total42, total33, from_signs_weight14, total53, total64, total68, total65, total55, total59, total56, total37, total46, total38, from_eps2, total5, total, total6, total2, total7, total8, total3, total9, total10, total4, gamma, total39, total28, total40, total29, total19, total24, total20, total11, total15, total12, residual_1, residual_0):
    t = total53[0] + total64[0] + total68[0] + total65[0] + total55[0] + (total59[0] + total56[0] + total37[0] + total46[0] + total38[0])
    t2 = total5[0] + total[0] + total6[0] + total2[0] + total7[0] + (total8[0] + total3[0] + total9[0] + total10[0] + total4[0])
    t3 = sqrt(t2)
    t4 = sqrt(t) - from_eps2[0] * t3
    t5 = total39[0] + total28[0] + total40[0] + total29[0] + total19[0] + (total24[0] + total20[0] + total11[0] + total15[0] + total12[0])
    value = where(t4 < real(0.0), real(0.0), t4) * (real(1) / (gamma[0] * sqrt(t5) + real(1e-07) * t3))
    t6 = total48[0] + total61[0] + total67[0] + total63[0] + total50[0] + (total58[0] + total52[0] + total31[0] + total42[0] + total33[0])
    value2 = sqrt(t6) * from_signs_weight14[0]
    residual_1[0] = value2
    residual_0[0] = value


def review(run, H, W, B, one_over_Q, z_aa3, x_aa3, gamma, signs, weight, x_dd1, x_da1, x_ad1, x_dd2, x_da2, x_ad2, x_dd3, x_da3, x_ad3, from_signs_weight4, z_ad3, from_lam, from_Q_gamma, from_signs_weight5, from_sizes4, from_sizes5, z_da3, from_signs_weight6, from_sizes6, from_sizes7, z_dd3, from_signs_weight7, z_ad2, from_signs_weight8, from_sizes8, from_sizes9, z_da2, from_signs_weight9, from_sizes10, from_sizes11, z_dd2, from_signs_weight10, z_ad1, from_signs_weight11, from_sizes12, from_sizes13, z_da1, from_signs_weight12, from_sizes14, from_sizes15, z_dd1, from_signs_weight13, from_eps2, from_signs_weight14):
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
    H8 = (H3 - 2) // B
    H9 = (H2 - 2) // B
    W8 = (W2 - 2) // B
    H10 = (H5 - 2) // B
    H11 = (H4 - 2) // B
    W9 = (W3 - 2) // B
    W10 = (W4 - 2) // B
    H12 = (H7 - 2) // B
    H13 = (H6 - 2) // B
    W11 = (W5 - 2) // B
    W12 = (W6 - 2) // B
    W13 = (W7 - 2) // B
    joined = run.rows(H2, W)
    run.launch(step__joined, (H2, W - 2*W2), 0, [H2, W - 2*W2, W2, W3, 2*W2], [x_da1, joined])
    joined2 = run.rows(H4, W3)
    run.launch(step__joined, (H4, W3 - 2*W4), 0, [H4, W3 - 2*W4, W4, W5, 2*W4], [x_da2, joined2])
    joined3 = run.rows(H6, W5)
    run.launch(step__joined, (H6, W5 - 2*W6), 0, [H6, W5 - 2*W6, W6, W7, 2*W6], [x_da3, joined3])
    joined4 = run.rows(H7, W5)
    run.launch(step__joined, (H7, W5 - 2*W6), 0, [H7, W5 - 2*W6, W6, W7, 2*W6], [x_aa3, joined4])
    t = run.empty(H7, W6)
    total = run.empty()
    run.launch(review__joined, (H7, W6), 0, [H7, W6, W7], [x_ad3, x_aa3, joined4, t], [total])
    t2 = run.empty(H6, W6)
    total2 = run.empty()
    run.launch(review__joined, (H6, W6), 0, [H6, W6, W7], [x_dd3, x_da3, joined3, t2], [total2])
    t3 = run.empty(H4, W4)
    total3 = run.empty()
    run.launch(review__joined, (H4, W4), 0, [H4, W4, W5], [x_dd2, x_da2, joined2, t3], [total3])
    t4 = run.empty(H2, W2)
    total4 = run.empty()
    run.launch(review__joined, (H2, W2), 0, [H2, W2, W3], [x_dd1, x_da1, joined, t4], [total4])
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
    x = run.rows(H, W)
    run.launch(step__joined3, (H - 2*H2, W), 0, [H - 2*H2, W, H2, 2*H2], [joined8, x])
    run.launch(step__joined4, (H2, W), 0, [H2, W], [joined, joined8, x])
    t5 = run.empty(H, W)
    run.launch(step__t, (H, W), 0, [H, W], [x, signs, t5])
    run.call(calls.dct, t5, t5, axes=(-2, -1))
    t6 = run.empty(H, W)
    run.launch(step__t2, (H, W), 0, [H, W], [weight, t5, t6])
    run.release(t5)
    run.call(calls.idct, t6, t6, axes=(-2, -1))
    t7 = run.rows(H7, W7)
    total5 = run.empty()
    run.launch(review__t, (H7, W7), 0, [H7, W7], [x_aa3, t7], [total5])
    t8 = run.empty(H6, W7)
    total6 = run.empty()
    run.launch(review__t2, (H6, W7), 0, [H6, W7], [x_da3, t8], [total6])
    t9 = run.empty(H5, W4)
    total7 = run.empty()
    run.launch(review__t2, (H5, W4), 0, [H5, W4], [x_ad2, t9], [total7])
    t10 = run.empty(H4, W5)
    total8 = run.empty()
    run.launch(review__t2, (H4, W5), 0, [H4, W5], [x_da2, t10], [total8])
    t11 = run.empty(H3, W2)
    total9 = run.empty()
    run.launch(review__t2, (H3, W2), 0, [H3, W2], [x_ad1, t11], [total9])
    t12 = run.empty(H2, W3)
    total10 = run.empty()
    run.launch(review__t2, (H2, W3), 0, [H2, W3], [x_da1, t12], [total10])
    t13 = run.rows(H, W)
    run.launch(step__t5, (H, W), 0, [H, W], [signs, t6, t13])
    run.release(t6)
    joined9 = run.rows(H3, W)
    run.launch(step__joined3, (H - 2*H2, W), 0, [H - 2*H2, W, 2*H2, H2], [t13, joined9])
    t14 = run.rows(H2, W)
    run.launch(step__joined7, (H2, W), 0, [H2, W], [t13, joined9, t14])
    joined10 = run.rows(H3, W3)
    run.launch(step__joined5, (H3, W - 2*W2), 0, [H3, W - 2*W2, 2*W2, W2], [joined9, joined10])
    joined11 = run.rows(H2, W3)
    run.launch(step__joined5, (H2, W - 2*W2), 0, [H2, W - 2*W2, 2*W2, W2], [t14, joined11])
    u_ad1 = run.empty(H3, W2)
    total11 = run.empty()
    run.launch(review__u_ad, (H3, W2), 0, [H3, W2], [joined9, x_ad1, gamma, from_signs_weight11, joined10, u_ad1], [total11])
    u_dd1 = run.empty(H2, W2)
    total12 = run.empty()
    run.launch(review__u_ad, (H2, W2), 0, [H2, W2], [t14, x_dd1, gamma, from_signs_weight13, joined11, u_dd1], [total12])
    joined12 = run.rows(H5, W3)
    run.launch(step__joined3, (H3 - 2*H4, W3), 0, [H3 - 2*H4, W3, 2*H4, H4], [joined10, joined12])
    t15 = run.rows(H4, W3)
    run.launch(step__joined7, (H4, W3), 0, [H4, W3], [joined10, joined12, t15])
    total13 = run.empty(B, B, H8 + 2, W2)
    run.zero(total13)
    run.launch(step__total, (B, B, H3, W2), 1, [B, H3, W2, H8 + 2], [u_ad1, z_ad1, from_sizes12, total13])
    total14 = run.empty(B, B, H9 + 2, W2)
    run.zero(total14)
    run.launch(step__total, (B, B, H2, W2), 1, [B, H2, W2, H9 + 2], [u_dd1, z_dd1, from_sizes14, total14])
    u_da1 = run.empty(H2, W3)
    total15 = run.empty()
    run.launch(review__u_da, (H2, W3), 0, [H2, W3], [x_da1, gamma, joined11, from_signs_weight12, u_da1], [total15])
    joined13 = run.rows(H5, W5)
    run.launch(step__joined5, (H5, W3 - 2*W4), 0, [H5, W3 - 2*W4, 2*W4, W4], [joined12, joined13])
    joined14 = run.rows(H4, W5)
    run.launch(step__joined5, (H4, W3 - 2*W4), 0, [H4, W3 - 2*W4, 2*W4, W4], [t15, joined14])
    total16 = run.empty(B, B, H8 + 2, W8 + 2)
    run.zero(total16)
    run.launch(step__total2, (B, B, H8 + 2, W2), 2, [B, H8 + 2, W2, W8 + 2], [total13, from_sizes13, total16])
    run.release(total13)
    total17 = run.empty(B, B, H9 + 2, W3)
    run.zero(total17)
    run.launch(step__total, (B, B, H2, W3), 1, [B, H2, W3, H9 + 2], [u_da1, z_da1, from_sizes14, total17])
    total18 = run.empty(B, B, H9 + 2, W8 + 2)
    run.zero(total18)
    run.launch(step__total2, (B, B, H9 + 2, W2), 2, [B, H9 + 2, W2, W8 + 2], [total14, from_sizes13, total18])
    run.release(total14)
    u_ad2 = run.empty(H5, W4)
    total19 = run.empty()
    run.launch(review__u_ad, (H5, W4), 0, [H5, W4], [joined12, x_ad2, gamma, from_signs_weight8, joined13, u_ad2], [total19])
    u_dd2 = run.empty(H4, W4)
    total20 = run.empty()
    run.launch(review__u_ad, (H4, W4), 0, [H4, W4], [t15, x_dd2, gamma, from_signs_weight10, joined14, u_dd2], [total20])
    joined15 = run.rows(H7, W5)
    run.launch(step__joined3, (H5 - 2*H6, W5), 0, [H5 - 2*H6, W5, 2*H6, H6], [joined13, joined15])
    t16 = run.rows(H6, W5)
    run.launch(step__joined7, (H6, W5), 0, [H6, W5], [joined13, joined15, t16])
    total21 = run.empty(B, B, H10 + 2, W4)
    run.zero(total21)
    run.launch(step__total, (B, B, H5, W4), 1, [B, H5, W4, H10 + 2], [u_ad2, z_ad2, from_sizes8, total21])
    total22 = run.empty(B, B, H11 + 2, W4)
    run.zero(total22)
    run.launch(step__total, (B, B, H4, W4), 1, [B, H4, W4, H11 + 2], [u_dd2, z_dd2, from_sizes10, total22])
    t17 = run.empty(B, B, H8 + 2, W8 + 2)
    run.launch(step__t6, (B, B, H8 + 2, W8 + 2), 2, [B, H8 + 2, W8 + 2], [from_Q_gamma, total16, t17])
    run.release(total16)
    total23 = run.empty(B, B, H9 + 2, W9 + 2)
    run.zero(total23)
    run.launch(step__total2, (B, B, H9 + 2, W3), 2, [B, H9 + 2, W3, W9 + 2], [total17, from_sizes15, total23])
    run.release(total17)
    t18 = run.empty(B, B, H9 + 2, W8 + 2)
    run.launch(step__t6, (B, B, H9 + 2, W8 + 2), 2, [B, H9 + 2, W8 + 2], [from_Q_gamma, total18, t18])
    run.release(total18)
    u_da2 = run.empty(H4, W5)
    total24 = run.empty()
    run.launch(review__u_da, (H4, W5), 0, [H4, W5], [x_da2, gamma, joined14, from_signs_weight9, u_da2], [total24])
    joined16 = run.rows(H7, W7)
    run.launch(step__joined5, (H7, W5 - 2*W6), 0, [H7, W5 - 2*W6, 2*W6, W6], [joined15, joined16])
    joined17 = run.rows(H6, W7)
    run.launch(step__joined5, (H6, W5 - 2*W6), 0, [H6, W5 - 2*W6, 2*W6, W6], [t16, joined17])
    total25 = run.empty(B, B, H10 + 2, W10 + 2)
    run.zero(total25)
    run.launch(step__total2, (B, B, H10 + 2, W4), 2, [B, H10 + 2, W4, W10 + 2], [total21, from_sizes9, total25])
    run.release(total21)
    total26 = run.empty(B, B, H11 + 2, W5)
    run.zero(total26)
    run.launch(step__total, (B, B, H4, W5), 1, [B, H4, W5, H11 + 2], [u_da2, z_da2, from_sizes10, total26])
    total27 = run.empty(B, B, H11 + 2, W10 + 2)
    run.zero(total27)
    run.launch(step__total2, (B, B, H11 + 2, W4), 2, [B, H11 + 2, W4, W10 + 2], [total22, from_sizes9, total27])
    run.release(total22)
    t19 = run.empty(B, B, H9 + 2, W9 + 2)
    run.launch(step__t6, (B, B, H9 + 2, W9 + 2), 2, [B, H9 + 2, W9 + 2], [from_Q_gamma, total23, t19])
    run.release(total23)
    u_ad3 = run.empty(H7, W6)
    total28 = run.empty()
    run.launch(review__u_ad, (H7, W6), 0, [H7, W6], [joined15, x_ad3, gamma, from_signs_weight5, joined16, u_ad3], [total28])
    u_dd3 = run.empty(H6, W6)
    total29 = run.empty()
    run.launch(review__u_ad, (H6, W6), 0, [H6, W6], [t16, x_dd3, gamma, from_signs_weight7, joined17, u_dd3], [total29])
    total30 = run.empty(H3, W2)
    run.zero(total30)
    total31 = run.empty()
    run.launch(review__total, (B, B, H3, W2), 2, [B, H3, W2, W8 + 2, H8 + 2], [z_ad1, t11, from_lam, t17, from_sizes13, from_sizes12, u_ad1, total30], [total31])
    run.release(t11, t17, u_ad1)
    total32 = run.empty(H2, W2)
    run.zero(total32)
    total33 = run.empty()
    run.launch(review__total, (B, B, H2, W2), 2, [B, H2, W2, W8 + 2, H9 + 2], [z_dd1, t4, from_lam, t18, from_sizes13, from_sizes14, u_dd1, total32], [total33])
    run.release(t4, t18, u_dd1)
    total34 = run.empty(B, B, H12 + 2, W6)
    run.zero(total34)
    run.launch(step__total, (B, B, H7, W6), 1, [B, H7, W6, H12 + 2], [u_ad3, z_ad3, from_sizes4, total34])
    total35 = run.empty(B, B, H13 + 2, W6)
    run.zero(total35)
    run.launch(step__total, (B, B, H6, W6), 1, [B, H6, W6, H13 + 2], [u_dd3, z_dd3, from_sizes6, total35])
    t20 = run.empty(B, B, H10 + 2, W10 + 2)
    run.launch(step__t6, (B, B, H10 + 2, W10 + 2), 2, [B, H10 + 2, W10 + 2], [from_Q_gamma, total25, t20])
    run.release(total25)
    total36 = run.empty(B, B, H11 + 2, W11 + 2)
    run.zero(total36)
    run.launch(step__total2, (B, B, H11 + 2, W5), 2, [B, H11 + 2, W5, W11 + 2], [total26, from_sizes11, total36])
    run.release(total26)
    t21 = run.empty(B, B, H11 + 2, W10 + 2)
    run.launch(step__t6, (B, B, H11 + 2, W10 + 2), 2, [B, H11 + 2, W10 + 2], [from_Q_gamma, total27, t21])
    run.release(total27)
    total37 = run.empty()
    run.launch(review__total2, (H3, W2), 0, [H3, W2], [one_over_Q, total30, x_ad1], [total37])
    run.release(total30)
    total38 = run.empty()
    run.launch(review__total2, (H2, W2), 0, [H2, W2], [one_over_Q, total32, x_dd1], [total38])
    run.release(total32)
    u_aa3 = run.rows(H7, W7)
    total39 = run.empty()
    run.launch(review__u_aa, (H7, W7), 0, [H7, W7], [x_aa3, gamma, joined16, from_signs_weight4, u_aa3], [total39])
    u_da3 = run.empty(H6, W7)
    total40 = run.empty()
    run.launch(review__u_da, (H6, W7), 0, [H6, W7], [x_da3, gamma, joined17, from_signs_weight6, u_da3], [total40])
    total41 = run.empty(H2, W3)
    run.zero(total41)
    total42 = run.empty()
    run.launch(review__total, (B, B, H2, W3), 2, [B, H2, W3, W9 + 2, H9 + 2], [z_da1, t12, from_lam, t19, from_sizes15, from_sizes14, u_da1, total41], [total42])
    run.release(t12, t19, u_da1)
    total43 = run.empty(B, B, H12 + 2, W12 + 2)
    run.zero(total43)
    run.launch(step__total2, (B, B, H12 + 2, W6), 2, [B, H12 + 2, W6, W12 + 2], [total34, from_sizes5, total43])
    run.release(total34)
    total44 = run.empty(B, B, H13 + 2, W7)
    run.zero(total44)
    run.launch(step__total, (B, B, H6, W7), 1, [B, H6, W7, H13 + 2], [u_da3, z_da3, from_sizes6, total44])
    total45 = run.empty(B, B, H13 + 2, W12 + 2)
    run.zero(total45)
    run.launch(step__total2, (B, B, H13 + 2, W6), 2, [B, H13 + 2, W6, W12 + 2], [total35, from_sizes5, total45])
    run.release(total35)
    t22 = run.empty(B, B, H11 + 2, W11 + 2)
    run.launch(step__t6, (B, B, H11 + 2, W11 + 2), 2, [B, H11 + 2, W11 + 2], [from_Q_gamma, total36, t22])
    run.release(total36)
    total46 = run.empty()
    run.launch(review__total2, (H2, W3), 0, [H2, W3], [one_over_Q, total41, x_da1], [total46])
    run.release(total41)
    total47 = run.rows(H7, W7)
    total48 = run.empty()
    run.launch(review__total3, (B, B, H7, W7), 2, [B, H7, W7], [z_aa3, t7, u_aa3, total47], [total48])
    total49 = run.empty(H5, W4)
    run.zero(total49)
    total50 = run.empty()
    run.launch(review__total, (B, B, H5, W4), 2, [B, H5, W4, W10 + 2, H10 + 2], [z_ad2, t9, from_lam, t20, from_sizes9, from_sizes8, u_ad2, total49], [total50])
    run.release(t9, t20, u_ad2)
    total51 = run.empty(H4, W4)
    run.zero(total51)
    total52 = run.empty()
    run.launch(review__total, (B, B, H4, W4), 2, [B, H4, W4, W10 + 2, H11 + 2], [z_dd2, t3, from_lam, t21, from_sizes9, from_sizes10, u_dd2, total51], [total52])
    run.release(t3, t21, u_dd2)
    total53 = run.empty()
    run.launch(review__total4, (H7, W7), 0, [H7, W7], [one_over_Q, total47, x_aa3], [total53])
    t23 = run.empty(B, B, H12 + 2, W12 + 2)
    run.launch(step__t6, (B, B, H12 + 2, W12 + 2), 2, [B, H12 + 2, W12 + 2], [from_Q_gamma, total43, t23])
    run.release(total43)
    total54 = run.empty(B, B, H13 + 2, W13 + 2)
    run.zero(total54)
    run.launch(step__total2, (B, B, H13 + 2, W7), 2, [B, H13 + 2, W7, W13 + 2], [total44, from_sizes7, total54])
    run.release(total44)
    t24 = run.empty(B, B, H13 + 2, W12 + 2)
    run.launch(step__t6, (B, B, H13 + 2, W12 + 2), 2, [B, H13 + 2, W12 + 2], [from_Q_gamma, total45, t24])
    run.release(total45)
    total55 = run.empty()
    run.launch(review__total2, (H5, W4), 0, [H5, W4], [one_over_Q, total49, x_ad2], [total55])
    run.release(total49)
    total56 = run.empty()
    run.launch(review__total2, (H4, W4), 0, [H4, W4], [one_over_Q, total51, x_dd2], [total56])
    run.release(total51)
    total57 = run.empty(H4, W5)
    run.zero(total57)
    total58 = run.empty()
    run.launch(review__total, (B, B, H4, W5), 2, [B, H4, W5, W11 + 2, H11 + 2], [z_da2, t10, from_lam, t22, from_sizes11, from_sizes10, u_da2, total57], [total58])
    run.release(t10, t22, u_da2)
    t25 = run.empty(B, B, H13 + 2, W13 + 2)
    run.launch(step__t6, (B, B, H13 + 2, W13 + 2), 2, [B, H13 + 2, W13 + 2], [from_Q_gamma, total54, t25])
    run.release(total54)
    total59 = run.empty()
    run.launch(review__total2, (H4, W5), 0, [H4, W5], [one_over_Q, total57, x_da2], [total59])
    run.release(total57)
    total60 = run.empty(H7, W6)
    run.zero(total60)
    total61 = run.empty()
    run.launch(review__total, (B, B, H7, W6), 2, [B, H7, W6, W12 + 2, H12 + 2], [z_ad3, t, from_lam, t23, from_sizes5, from_sizes4, u_ad3, total60], [total61])
    run.release(t, t23, u_ad3)
    total62 = run.empty(H6, W6)
    run.zero(total62)
    total63 = run.empty()
    run.launch(review__total, (B, B, H6, W6), 2, [B, H6, W6, W12 + 2, H13 + 2], [z_dd3, t2, from_lam, t24, from_sizes5, from_sizes6, u_dd3, total62], [total63])
    run.release(t2, t24, u_dd3)
    total64 = run.empty()
    run.launch(review__total2, (H7, W6), 0, [H7, W6], [one_over_Q, total60, x_ad3], [total64])
    run.release(total60)
    total65 = run.empty()
    run.launch(review__total2, (H6, W6), 0, [H6, W6], [one_over_Q, total62, x_dd3], [total65])
    run.release(total62)
    total66 = run.empty(H6, W7)
    run.zero(total66)
    total67 = run.empty()
    run.launch(review__total, (B, B, H6, W7), 2, [B, H6, W7, W13 + 2, H13 + 2], [z_da3, t8, from_lam, t25, from_sizes7, from_sizes6, u_da3, total66], [total67])
    run.release(t8, t25, u_da3)
    total68 = run.empty()
    run.launch(review__total2, (H6, W7), 0, [H6, W7], [one_over_Q, total66, x_da3], [total68])
    run.release(total66)
    residual_1 = run.output('residual 1')
    residual_0 = run.output('residual 0')
    run.launch(review__residual, (), None, [], [total48, total61, total67, total63, total50, total58, total52, total31, total42, total33, from_signs_weight14, total53, total64, total68, total65, total55, total59, total56, total37, total46, total38, from_eps2, total5, total, total6, total2, total7, total8, total3, total9, total10, total4, gamma, total39, total28, total40, total29, total19, total24, total20, total11, total15, total12, residual_1, residual_0])
    run.release(total48, total61, total67, total63, total50, total58, total52, total31, total42, total33, total53, total64, total68, total65, total55, total59, total56, total37, total46, total38, total5, total, total6, total2, total7, total8, total3, total9, total10, total4, total39, total28, total40, total29, total19, total24, total20, total11, total15, total12)
    return ['residual 0', 'residual 1']


@kernel.reaching()
def signal__joined(first, last, n, n2, n3, x_dd1, x_da1, joined, joined_rows):
    for i0 in range(first, last):
        row = i0 * n2
        row2 = i0 * n3
        row3 = joined_rows[i0]
        for i1 in simd(0, n2):
            x_dd1_ = x_dd1[row + i1]
            x_da1_ = x_da1[row2 + i1]
            wrapped = wrap(i1, 2, n2)
            t = real(-0.027983769416859854) * x_dd1_ + real(-0.18703481171909309) * x_da1_ + real(-0.010597401785069032) * x_dd1[row + wrapped] + real(0.2303778133088965) * x_da1[row2 + wrapped]
            wrapped2 = wrap(i1, 1, n2)
            x_dd1_2 = x_dd1[row + wrapped2]
            x_da1_2 = x_da1[row2 + wrapped2]
            wrapped3 = wrap(i1, -1, n2)
            x_dd1_3 = x_dd1[row + wrapped3]
            x_da1_3 = x_da1[row2 + wrapped3]
            t2 = t + (real(0.030841381835560764) * x_dd1_2 + real(0.6308807679298589) * x_da1_2 + real(0.7148465705529157) * x_dd1_3 + real(0.0328830116668852) * x_da1_3)
            wrapped4 = wrap(i1, -2, n2)
            t3 = real(-0.6308807679298589) * x_dd1_3 + real(0.030841381835560764) * x_da1_3 + real(-0.2303778133088965) * x_dd1[row + wrapped4] + real(-0.010597401785069032) * x_da1[row2 + wrapped4]
            t4 = real(0.18703481171909309) * x_dd1_ + real(-0.027983769416859854) * x_da1_ + real(-0.0328830116668852) * x_dd1_2 + real(0.7148465705529157) * x_da1_2 + t3
            joined[row3 + 2 * i1 + 1] = t2
            joined[row3 + 2 * i1] = t4


@kernel.reaching(joined8=(0, 0, 0), signal_=(0, 0, 0))
def signal__signal(first, last, n, W, n2, n3, joined8, signal_, joined8_rows):
    for i0 in range(first, last):
        row = joined8_rows[i0 + n2]
        row2 = i0 * W + n3 * W
        for i1 in simd(0, W):
            value = joined8[row + i1]
            signal_[row2 + i1] = value


@kernel.reaching(joined=(1, -2, 2), joined8=(1, -2, 2), signal_=(2, 0, 1))
def signal__signal2(first, last, n, W, joined, joined8, signal_, joined_rows, joined8_rows):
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
            signal_[row11 + i1] = t2
            signal_[row12 + i1] = t4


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
    run.launch(signal__joined, (H2, W2), 0, [H2, W2, W3], [x_dd1, x_da1, joined])
    joined2 = run.rows(H4, W3)
    run.launch(step__joined, (H4, W3 - 2*W4), 0, [H4, W3 - 2*W4, W4, W5, 2*W4], [x_da2, joined2])
    run.launch(signal__joined, (H4, W4), 0, [H4, W4, W5], [x_dd2, x_da2, joined2])
    joined3 = run.rows(H6, W5)
    run.launch(step__joined, (H6, W5 - 2*W6), 0, [H6, W5 - 2*W6, W6, W7, 2*W6], [x_da3, joined3])
    run.launch(signal__joined, (H6, W6), 0, [H6, W6, W7], [x_dd3, x_da3, joined3])
    joined4 = run.rows(H7, W5)
    run.launch(step__joined, (H7, W5 - 2*W6), 0, [H7, W5 - 2*W6, W6, W7, 2*W6], [x_aa3, joined4])
    run.launch(signal__joined, (H7, W6), 0, [H7, W6, W7], [x_ad3, x_aa3, joined4])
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
    run.launch(signal__signal, (H - 2*H2, W), 0, [H - 2*H2, W, H2, 2*H2], [joined8, signal_])
    run.launch(signal__signal2, (H2, W), 0, [H2, W], [joined, joined8, signal_])
    return ['signal']


def predict(run, H, W, x_dd1, x_da1, x_ad1, x_dd2, x_da2, x_ad2, x_dd3, x_da3, x_ad3, x_aa3, signs):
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
    run.launch(signal__joined, (H2, W2), 0, [H2, W2, W3], [x_dd1, x_da1, joined])
    joined2 = run.rows(H4, W3)
    run.launch(step__joined, (H4, W3 - 2*W4), 0, [H4, W3 - 2*W4, W4, W5, 2*W4], [x_da2, joined2])
    run.launch(signal__joined, (H4, W4), 0, [H4, W4, W5], [x_dd2, x_da2, joined2])
    joined3 = run.rows(H6, W5)
    run.launch(step__joined, (H6, W5 - 2*W6), 0, [H6, W5 - 2*W6, W6, W7, 2*W6], [x_da3, joined3])
    run.launch(signal__joined, (H6, W6), 0, [H6, W6, W7], [x_dd3, x_da3, joined3])
    joined4 = run.rows(H7, W5)
    run.launch(step__joined, (H7, W5 - 2*W6), 0, [H7, W5 - 2*W6, W6, W7, 2*W6], [x_aa3, joined4])
    run.launch(signal__joined, (H7, W6), 0, [H7, W6, W7], [x_ad3, x_aa3, joined4])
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
    x = run.rows(H, W)
    run.launch(step__joined3, (H - 2*H2, W), 0, [H - 2*H2, W, H2, 2*H2], [joined8, x])
    run.launch(step__joined4, (H2, W), 0, [H2, W], [joined, joined8, x])
    t = run.empty(H, W)
    run.launch(step__t, (H, W), 0, [H, W], [x, signs, t])
    prediction_ = run.output('prediction', H, W)
    run.call(calls.dct, prediction_, t, axes=(-2, -1))
    run.release(t)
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


@kernel.across_planes()
@kernel.reaching()
def results__total(first, last, B, n, n2, z_aa3, total, first_plane, last_plane):
    for i0 in range(0, B):
        for i1 in range(first_plane, last_plane):
            for i2 in range(first, last):
                row = i0 * n2 * n * B + i1 * n2 * n + i2 * n2
                for i3 in simd(0, n2):
                    value = where(isfinite(z_aa3[row + i3]), real(0.0), real(1.0))
                    total[i1 * n + i2] += value


@kernel
def results__total2(first, last, B, n, n2, n3, x_ad3, z_ad3, from_sizes4, total2, total3):
    for i0 in range(0, B):
        for i1 in range(first, last):
            for i2 in range(0, n):
                row = i2 * n2
                row2 = i0 * n2 * n * B + i1 * n2 * n + i2 * n2
                row3 = i0 * n + i2
                group = from_sizes4[row3]
                row4 = i0 * n2 * n3 * B + i1 * n2 * n3 + group * n2
                for i3 in simd(0, n2):
                    x_ad3_ = x_ad3[row + i3]
                    value = x_ad3_ * x_ad3_
                    value2 = where(isfinite(z_ad3[row2 + i3]), real(0.0), real(1.0))
                    total2[row4 + i3] += value
                    total3[0] += value2


@kernel.reaching()
def results__total3(first, last, n, n2, x_aa3, total20):
    for i0 in range(first, last):
        row = i0 * n2
        for i1 in simd(0, n2):
            value = where(isfinite(x_aa3[row + i1]), real(0.0), real(1.0))
            total20[i0] += value


@kernel.reaching()
def results__joined(first, last, n, n2, n3, x_ad3, x_aa3, joined4, total21, joined4_rows):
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
            value = where(isfinite(x_ad3_), real(0.0), real(1.0))
            joined4[row3 + 2 * i1 + 1] = t2
            joined4[row3 + 2 * i1] = t4
            total21[i0] += value


@kernel.across_planes()
@kernel.reaching()
def results__total4(first, last, B, n, n2, total30, total39, first_plane, last_plane):
    for i0 in range(0, B):
        for i1 in range(first_plane, last_plane):
            for i2 in range(first, last):
                row = i0 * n2 * n * B + i1 * n2 * n + i2 * n2
                for i3 in simd(0, n2):
                    r_ad3 = sqrt(total30[row + i3])
                    total39[i1 * n + i2] += r_ad3


@kernel.reaching()
def results__value(first, last, H, W, t, weight, y, value):
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            t2 = sqrt(weight[row + i1])
            t3 = t[row + i1] * t2 - y[row + i1] * t2
            value2 = t3 * t3
            value[i0] += value2


@kernel
def results__state_faults(first, last, total, total3, total5, total7, total9, total11, total13, total15, total17, total19, total20, total21, total22, total23, total24, total25, total26, total27, total28, total29, value, from_lam, total39, total40, total41, total42, total43, total44, total45, total46, total47, state_faults, objective_):
    value2 = total39[0] + total40[0] + total41[0] + total42[0] + (total43[0] + total44[0] + total45[0] + total46[0] + total47[0])
    t = total[0] + total3[0] + total5[0] + total7[0] + total9[0] + (total11[0] + total13[0] + total15[0] + total17[0] + total19[0])
    t2 = total20[0] + total21[0] + total22[0] + total23[0] + total24[0] + (total25[0] + total26[0] + total27[0] + total28[0] + total29[0])
    value3 = t + t2
    value4 = real(0.5) * value[0] + from_lam[0] * value2
    state_faults[0] = value3
    objective_[0] = value4


def results(run, H, W, B, x_aa3, x_ad3, x_da3, x_dd3, x_ad2, x_da2, x_dd2, x_ad1, x_da1, x_dd1, signs, weight, y, from_lam, from_sizes4, from_sizes5, from_sizes6, from_sizes7, from_sizes8, from_sizes9, from_sizes10, from_sizes11, from_sizes12, from_sizes13, from_sizes14, from_sizes15, z_aa3, z_ad3, z_da3, z_dd3, z_ad2, z_da2, z_dd2, z_ad1, z_da1, z_dd1):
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
    H8 = (H5 - 2) // B
    H9 = (H6 - 2) // B
    H10 = (H4 - 2) // B
    H11 = (H7 - 2) // B
    H12 = (H3 - 2) // B
    H13 = (H2 - 2) // B
    W8 = (W6 - 2) // B
    W9 = (W5 - 2) // B
    W10 = (W7 - 2) // B
    W11 = (W4 - 2) // B
    W12 = (W2 - 2) // B
    W13 = (W3 - 2) // B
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
    run.launch(results__total, (B, B, H5, W5), 2, [B, H5, W5], [z_aa3], [total])
    total2 = run.empty(B, B, H8 + 2, W6)
    run.zero(total2)
    total3 = run.empty()
    run.launch(results__total2, (B, B, H5, W6), 1, [B, H5, W6, H8 + 2], [x_ad3, z_ad3, from_sizes4, total2], [total3])
    total4 = run.empty(B, B, H9 + 2, W5)
    run.zero(total4)
    total5 = run.empty()
    run.launch(results__total2, (B, B, H6, W5), 1, [B, H6, W5, H9 + 2], [x_da3, z_da3, from_sizes6, total4], [total5])
    total6 = run.empty(B, B, H9 + 2, W6)
    run.zero(total6)
    total7 = run.empty()
    run.launch(results__total2, (B, B, H6, W6), 1, [B, H6, W6, H9 + 2], [x_dd3, z_dd3, from_sizes6, total6], [total7])
    total8 = run.empty(B, B, H10 + 2, W7)
    run.zero(total8)
    total9 = run.empty()
    run.launch(results__total2, (B, B, H4, W7), 1, [B, H4, W7, H10 + 2], [x_ad2, z_ad2, from_sizes8, total8], [total9])
    total10 = run.empty(B, B, H11 + 2, W4)
    run.zero(total10)
    total11 = run.empty()
    run.launch(results__total2, (B, B, H7, W4), 1, [B, H7, W4, H11 + 2], [x_da2, z_da2, from_sizes10, total10], [total11])
    total12 = run.empty(B, B, H11 + 2, W7)
    run.zero(total12)
    total13 = run.empty()
    run.launch(results__total2, (B, B, H7, W7), 1, [B, H7, W7, H11 + 2], [x_dd2, z_dd2, from_sizes10, total12], [total13])
    total14 = run.empty(B, B, H12 + 2, W2)
    run.zero(total14)
    total15 = run.empty()
    run.launch(results__total2, (B, B, H3, W2), 1, [B, H3, W2, H12 + 2], [x_ad1, z_ad1, from_sizes12, total14], [total15])
    total16 = run.empty(B, B, H13 + 2, W3)
    run.zero(total16)
    total17 = run.empty()
    run.launch(results__total2, (B, B, H2, W3), 1, [B, H2, W3, H13 + 2], [x_da1, z_da1, from_sizes14, total16], [total17])
    total18 = run.empty(B, B, H13 + 2, W2)
    run.zero(total18)
    total19 = run.empty()
    run.launch(results__total2, (B, B, H2, W2), 1, [B, H2, W2, H13 + 2], [x_dd1, z_dd1, from_sizes14, total18], [total19])
    total20 = run.empty()
    run.launch(results__total3, (H5, W5), 0, [H5, W5], [x_aa3], [total20])
    total21 = run.empty()
    run.launch(results__joined, (H5, W6), 0, [H5, W6, W5], [x_ad3, x_aa3, joined4], [total21])
    total22 = run.empty()
    run.launch(results__total3, (H6, W5), 0, [H6, W5], [x_da3], [total22])
    total23 = run.empty()
    run.launch(results__joined, (H6, W6), 0, [H6, W6, W5], [x_dd3, x_da3, joined3], [total23])
    total24 = run.empty()
    run.launch(results__total3, (H4, W7), 0, [H4, W7], [x_ad2], [total24])
    total25 = run.empty()
    run.launch(results__total3, (H7, W4), 0, [H7, W4], [x_da2], [total25])
    total26 = run.empty()
    run.launch(results__joined, (H7, W7), 0, [H7, W7, W4], [x_dd2, x_da2, joined2], [total26])
    total27 = run.empty()
    run.launch(results__total3, (H3, W2), 0, [H3, W2], [x_ad1], [total27])
    total28 = run.empty()
    run.launch(results__total3, (H2, W3), 0, [H2, W3], [x_da1], [total28])
    total29 = run.empty()
    run.launch(results__joined, (H2, W2), 0, [H2, W2, W3], [x_dd1, x_da1, joined], [total29])
    joined5 = run.rows(H4, W4)
    run.launch(step__joined3, (H4 - 2*H6, W4), 0, [H4 - 2*H6, W4, H6, 2*H6], [joined4, joined5])
    run.launch(step__joined4, (H6, W4), 0, [H6, W4], [joined3, joined4, joined5])
    total30 = run.empty(B, B, H8 + 2, W8 + 2)
    run.zero(total30)
    run.launch(step__total2, (B, B, H8 + 2, W6), 2, [B, H8 + 2, W6, W8 + 2], [total2, from_sizes5, total30])
    run.release(total2)
    total31 = run.empty(B, B, H9 + 2, W9 + 2)
    run.zero(total31)
    run.launch(step__total2, (B, B, H9 + 2, W5), 2, [B, H9 + 2, W5, W9 + 2], [total4, from_sizes7, total31])
    run.release(total4)
    total32 = run.empty(B, B, H9 + 2, W8 + 2)
    run.zero(total32)
    run.launch(step__total2, (B, B, H9 + 2, W6), 2, [B, H9 + 2, W6, W8 + 2], [total6, from_sizes5, total32])
    run.release(total6)
    total33 = run.empty(B, B, H10 + 2, W10 + 2)
    run.zero(total33)
    run.launch(step__total2, (B, B, H10 + 2, W7), 2, [B, H10 + 2, W7, W10 + 2], [total8, from_sizes9, total33])
    run.release(total8)
    total34 = run.empty(B, B, H11 + 2, W11 + 2)
    run.zero(total34)
    run.launch(step__total2, (B, B, H11 + 2, W4), 2, [B, H11 + 2, W4, W11 + 2], [total10, from_sizes11, total34])
    run.release(total10)
    total35 = run.empty(B, B, H11 + 2, W10 + 2)
    run.zero(total35)
    run.launch(step__total2, (B, B, H11 + 2, W7), 2, [B, H11 + 2, W7, W10 + 2], [total12, from_sizes9, total35])
    run.release(total12)
    total36 = run.empty(B, B, H12 + 2, W12 + 2)
    run.zero(total36)
    run.launch(step__total2, (B, B, H12 + 2, W2), 2, [B, H12 + 2, W2, W12 + 2], [total14, from_sizes13, total36])
    run.release(total14)
    total37 = run.empty(B, B, H13 + 2, W13 + 2)
    run.zero(total37)
    run.launch(step__total2, (B, B, H13 + 2, W3), 2, [B, H13 + 2, W3, W13 + 2], [total16, from_sizes15, total37])
    run.release(total16)
    total38 = run.empty(B, B, H13 + 2, W12 + 2)
    run.zero(total38)
    run.launch(step__total2, (B, B, H13 + 2, W2), 2, [B, H13 + 2, W2, W12 + 2], [total18, from_sizes13, total38])
    run.release(total18)
    joined6 = run.rows(H4, W3)
    run.launch(step__joined5, (H4, W3 - 2*W7), 0, [H4, W3 - 2*W7, W7, 2*W7], [joined5, joined6])
    run.launch(step__joined6, (H4, W7), 0, [H4, W7], [x_ad2, joined5, joined6])
    total39 = run.empty()
    run.launch(results__total4, (B, B, H8 + 2, W8 + 2), 2, [B, H8 + 2, W8 + 2], [total30], [total39])
    run.release(total30)
    total40 = run.empty()
    run.launch(results__total4, (B, B, H9 + 2, W9 + 2), 2, [B, H9 + 2, W9 + 2], [total31], [total40])
    run.release(total31)
    total41 = run.empty()
    run.launch(results__total4, (B, B, H9 + 2, W8 + 2), 2, [B, H9 + 2, W8 + 2], [total32], [total41])
    run.release(total32)
    total42 = run.empty()
    run.launch(results__total4, (B, B, H10 + 2, W10 + 2), 2, [B, H10 + 2, W10 + 2], [total33], [total42])
    run.release(total33)
    total43 = run.empty()
    run.launch(results__total4, (B, B, H11 + 2, W11 + 2), 2, [B, H11 + 2, W11 + 2], [total34], [total43])
    run.release(total34)
    total44 = run.empty()
    run.launch(results__total4, (B, B, H11 + 2, W10 + 2), 2, [B, H11 + 2, W10 + 2], [total35], [total44])
    run.release(total35)
    total45 = run.empty()
    run.launch(results__total4, (B, B, H12 + 2, W12 + 2), 2, [B, H12 + 2, W12 + 2], [total36], [total45])
    run.release(total36)
    total46 = run.empty()
    run.launch(results__total4, (B, B, H13 + 2, W13 + 2), 2, [B, H13 + 2, W13 + 2], [total37], [total46])
    run.release(total37)
    total47 = run.empty()
    run.launch(results__total4, (B, B, H13 + 2, W12 + 2), 2, [B, H13 + 2, W12 + 2], [total38], [total47])
    run.release(total38)
    joined7 = run.rows(H3, W3)
    run.launch(step__joined3, (H3 - 2*H7, W3), 0, [H3 - 2*H7, W3, H7, 2*H7], [joined6, joined7])
    run.launch(step__joined4, (H7, W3), 0, [H7, W3], [joined2, joined6, joined7])
    joined8 = run.rows(H3, W)
    run.launch(step__joined5, (H3, W - 2*W2), 0, [H3, W - 2*W2, W2, 2*W2], [joined7, joined8])
    run.launch(step__joined6, (H3, W2), 0, [H3, W2], [x_ad1, joined7, joined8])
    x = run.rows(H, W)
    run.launch(step__joined3, (H - 2*H2, W), 0, [H - 2*H2, W, H2, 2*H2], [joined8, x])
    run.launch(step__joined4, (H2, W), 0, [H2, W], [joined, joined8, x])
    t = run.empty(H, W)
    run.launch(step__t, (H, W), 0, [H, W], [x, signs, t])
    run.call(calls.dct, t, t, axes=(-2, -1))
    value = run.empty()
    run.launch(results__value, (H, W), 0, [H, W], [t, weight, y], [value])
    run.release(t)
    state_faults = run.output('state faults')
    objective_ = run.output('objective')
    run.launch(results__state_faults, (), None, [], [total, total3, total5, total7, total9, total11, total13, total15, total17, total19, total20, total21, total22, total23, total24, total25, total26, total27, total28, total29, value, from_lam, total39, total40, total41, total42, total43, total44, total45, total46, total47, state_faults, objective_])
    run.release(total, total3, total5, total7, total9, total11, total13, total15, total17, total19, total20, total21, total22, total23, total24, total25, total26, total27, total28, total29, value, total39, total40, total41, total42, total43, total44, total45, total46, total47)
    return ['result 1', 'objective', 'state faults']


def measure(true_x, signs):
    """The measurements of a known signal, without noise."""
    return {
        'measured': calls.dct(true_x * signs, axes=(-2, -1)),
    }


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start_tangent__t(first, last, D, H, W, weight, y, dy, t, dt):
    for i0 in range(first, last):
        row = i0 * W
        for d in range(D):
            drow = d * W * H + row
            for i1 in simd(0, W):
                t2 = where(weight[row + i1] > real(0.0), real(1.0), real(0.0))
                value = t2 * y[row + i1]
                dvalue = t2 * dy[drow + i1]
                t[row + i1] = value
                dt[drow + i1] = dvalue


@kernel.reaching()
def start_tangent__x_ad(first, last, D, n, n2, joined, djoined, from_signs, joined2, djoined2, t4, x_ad1, dt4, dx_ad1, joined_rows, djoined_rows, joined2_rows, djoined2_rows, t4_rows, dt4_rows):
    from_signs_ = from_signs[0]
    for i0 in range(first, last):
        row4 = i0 * n2
        for d in range(D):
            drow = djoined_rows[d * n + i0]
            drow2 = djoined2_rows[d * n + i0]
            drow3 = dt4_rows[d * n + i0]
            drow4 = d * n2 * n + row4
            for i1 in simd(0, n2):
                wrapped = wrap(i1, 2, n2)
                wrapped2 = wrap(i1, 1, n2)
                wrapped3 = wrap(i1, -1, n2)
                wrapped4 = wrap(i1, -2, n2)
                djoined_ = djoined[drow + 2 * wrapped]
                djoined_2 = djoined[drow + 2 * wrapped2 + 1]
                djoined_3 = djoined[drow + 2 * wrapped2]
                djoined_4 = djoined[drow + 2 * i1 + 1]
                djoined_5 = djoined[drow + 2 * i1]
                djoined_6 = djoined[drow + 2 * wrapped3 + 1]
                djoined_7 = djoined[drow + 2 * wrapped3]
                djoined_8 = djoined[drow + 2 * wrapped4 + 1]
                dt = real(-0.010597401785069032) * djoined_ + real(0.0328830116668852) * djoined_2 + real(0.030841381835560764) * djoined_3 + real(-0.18703481171909309) * djoined_4 + (real(-0.027983769416859854) * djoined_5 + real(0.6308807679298589) * djoined_6 + real(0.7148465705529157) * djoined_7 + real(0.2303778133088965) * djoined_8)
                dt2 = real(-0.2303778133088965) * djoined_ + real(0.7148465705529157) * djoined_2 + real(-0.6308807679298589) * djoined_3 + real(-0.027983769416859854) * djoined_4 + (real(0.18703481171909309) * djoined_5 + real(0.030841381835560764) * djoined_6 + real(-0.0328830116668852) * djoined_7 + real(-0.010597401785069032) * djoined_8)
                dvalue = from_signs_ * dt2
                djoined2[drow2 + i1] = dt
                dt4[drow3 + i1] = dt2
                dx_ad1[drow4 + i1] = dvalue
    for i0 in range(first, last):
        row = joined_rows[i0]
        row2 = joined2_rows[i0]
        row3 = t4_rows[i0]
        row4 = i0 * n2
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
            value = from_signs_ * t2
            joined2[row2 + i1] = t
            t4[row3 + i1] = t2
            x_ad1[row4 + i1] = value


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start_tangent__x_da(first, last, D, n, n2, from_signs, joined3, djoined3, x_da1, dx_da1, joined3_rows, djoined3_rows):
    from_signs_ = from_signs[0]
    for i0 in range(first, last):
        row2 = i0 * n2
        for d in range(D):
            drow = djoined3_rows[d * n + i0]
            drow2 = d * n2 * n + row2
            for i1 in simd(0, n2):
                dvalue = from_signs_ * djoined3[drow + i1]
                dx_da1[drow2 + i1] = dvalue
    for i0 in range(first, last):
        row = joined3_rows[i0]
        row2 = i0 * n2
        for i1 in simd(0, n2):
            value = from_signs_ * joined3[row + i1]
            x_da1[row2 + i1] = value


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start_tangent__z_ad(first, last, D, B, n, n2, from_signs, t4, dt4, z_ad1, dz_ad1, t4_rows, dt4_rows):
    from_signs_ = from_signs[0]
    for i0 in range(0, B):
        for i1 in range(0, B):
            for i2 in range(first, last):
                row2 = i0 * n2 * n * B + i1 * n2 * n + i2 * n2
                for d in range(D):
                    drow = dt4_rows[d * n + i2]
                    drow2 = d * n2 * n * B * B + row2
                    for i3 in simd(0, n2):
                        dvalue = from_signs_ * dt4[drow + i3]
                        dz_ad1[drow2 + i3] = dvalue
    for i0 in range(0, B):
        for i1 in range(0, B):
            for i2 in range(first, last):
                row = t4_rows[i2]
                row2 = i0 * n2 * n * B + i1 * n2 * n + i2 * n2
                for i3 in simd(0, n2):
                    value = from_signs_ * t4[row + i3]
                    z_ad1[row2 + i3] = value


def start_tangent(run, D, H, W, B, from_signs, signs, weight, y, dy):
    """The first state, with tangents."""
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
    t = run.empty(H, W)
    dt = run.empty(D, H, W)
    run.launch(start_tangent__t, (H, W), 0, [D, H, W], [weight, y, dy, t, dt])
    run.call(calls.idct, t, t, axes=(-2, -1))
    run.call(calls.idct, dt, dt, axes=(-2, -1))
    t2 = run.rows(H, W)
    dt2 = run.rows(D, H, W)
    run.launch(step_tangent__t3, (H, W), 0, [D, H, W], [signs, t, dt, t2, dt2])
    run.release(t, dt)
    joined = run.rows(H2, W)
    djoined = run.rows(D, H2, W)
    run.launch(step_tangent__joined3, (H - 2*H3, W), 0, [D, H - 2*H3, W, 2*H3, H, H3, H2], [t2, dt2, joined, djoined])
    t3 = run.rows(H3, W)
    dt3 = run.rows(D, H3, W)
    run.launch(step_tangent__joined7, (H3, W), 0, [D, H3, W, H, H2], [t2, dt2, joined, djoined, t3, dt3])
    joined2 = run.rows(H2, W2)
    djoined2 = run.rows(D, H2, W2)
    run.launch(step_tangent__joined5, (H2, W - 2*W3), 0, [D, H2, W - 2*W3, 2*W3, W3], [joined, djoined, joined2, djoined2])
    t4 = run.rows(H2, W3)
    x_ad1 = run.output('x_ad1', H2, W3)
    dt4 = run.rows(D, H2, W3)
    dx_ad1 = run.output('dx_ad1', D, H2, W3)
    run.launch(start_tangent__x_ad, (H2, W3), 0, [D, H2, W3], [joined, djoined, from_signs, joined2, djoined2, t4, x_ad1, dt4, dx_ad1])
    joined3 = run.rows(H3, W2)
    djoined3 = run.rows(D, H3, W2)
    run.launch(step_tangent__joined5, (H3, W - 2*W3), 0, [D, H3, W - 2*W3, 2*W3, W3], [t3, dt3, joined3, djoined3])
    t5 = run.rows(H3, W3)
    x_dd1 = run.output('x_dd1', H3, W3)
    dt5 = run.rows(D, H3, W3)
    dx_dd1 = run.output('dx_dd1', D, H3, W3)
    run.launch(start_tangent__x_ad, (H3, W3), 0, [D, H3, W3], [t3, dt3, from_signs, joined3, djoined3, t5, x_dd1, dt5, dx_dd1])
    joined4 = run.rows(H4, W2)
    djoined4 = run.rows(D, H4, W2)
    run.launch(step_tangent__joined3, (H2 - 2*H5, W2), 0, [D, H2 - 2*H5, W2, 2*H5, H2, H5, H4], [joined2, djoined2, joined4, djoined4])
    t6 = run.rows(H5, W2)
    dt6 = run.rows(D, H5, W2)
    run.launch(step_tangent__joined7, (H5, W2), 0, [D, H5, W2, H2, H4], [joined2, djoined2, joined4, djoined4, t6, dt6])
    x_da1 = run.output('x_da1', H3, W2)
    dx_da1 = run.output('dx_da1', D, H3, W2)
    run.launch(start_tangent__x_da, (H3, W2), 0, [D, H3, W2], [from_signs, joined3, djoined3, x_da1, dx_da1])
    z_ad1 = run.output('z_ad1', B, B, H2, W3)
    dz_ad1 = run.output('dz_ad1', D, B, B, H2, W3)
    run.launch(start_tangent__z_ad, (B, B, H2, W3), 2, [D, B, H2, W3], [from_signs, t4, dt4, z_ad1, dz_ad1])
    z_da1 = run.output('z_da1', B, B, H3, W2)
    dz_da1 = run.output('dz_da1', D, B, B, H3, W2)
    run.launch(start_tangent__z_ad, (B, B, H3, W2), 2, [D, B, H3, W2], [from_signs, joined3, djoined3, z_da1, dz_da1])
    z_dd1 = run.output('z_dd1', B, B, H3, W3)
    dz_dd1 = run.output('dz_dd1', D, B, B, H3, W3)
    run.launch(start_tangent__z_ad, (B, B, H3, W3), 2, [D, B, H3, W3], [from_signs, t5, dt5, z_dd1, dz_dd1])
    joined5 = run.rows(H4, W4)
    djoined5 = run.rows(D, H4, W4)
    run.launch(step_tangent__joined5, (H4, W2 - 2*W5), 0, [D, H4, W2 - 2*W5, 2*W5, W5], [joined4, djoined4, joined5, djoined5])
    t7 = run.rows(H4, W5)
    x_ad2 = run.output('x_ad2', H4, W5)
    dt7 = run.rows(D, H4, W5)
    dx_ad2 = run.output('dx_ad2', D, H4, W5)
    run.launch(start_tangent__x_ad, (H4, W5), 0, [D, H4, W5], [joined4, djoined4, from_signs, joined5, djoined5, t7, x_ad2, dt7, dx_ad2])
    joined6 = run.rows(H5, W4)
    djoined6 = run.rows(D, H5, W4)
    run.launch(step_tangent__joined5, (H5, W2 - 2*W5), 0, [D, H5, W2 - 2*W5, 2*W5, W5], [t6, dt6, joined6, djoined6])
    t8 = run.rows(H5, W5)
    x_dd2 = run.output('x_dd2', H5, W5)
    dt8 = run.rows(D, H5, W5)
    dx_dd2 = run.output('dx_dd2', D, H5, W5)
    run.launch(start_tangent__x_ad, (H5, W5), 0, [D, H5, W5], [t6, dt6, from_signs, joined6, djoined6, t8, x_dd2, dt8, dx_dd2])
    joined7 = run.rows(H6, W4)
    djoined7 = run.rows(D, H6, W4)
    run.launch(step_tangent__joined3, (H4 - 2*H7, W4), 0, [D, H4 - 2*H7, W4, 2*H7, H4, H7, H6], [joined5, djoined5, joined7, djoined7])
    t9 = run.rows(H7, W4)
    dt9 = run.rows(D, H7, W4)
    run.launch(step_tangent__joined7, (H7, W4), 0, [D, H7, W4, H4, H6], [joined5, djoined5, joined7, djoined7, t9, dt9])
    x_da2 = run.output('x_da2', H5, W4)
    dx_da2 = run.output('dx_da2', D, H5, W4)
    run.launch(start_tangent__x_da, (H5, W4), 0, [D, H5, W4], [from_signs, joined6, djoined6, x_da2, dx_da2])
    z_ad2 = run.output('z_ad2', B, B, H4, W5)
    dz_ad2 = run.output('dz_ad2', D, B, B, H4, W5)
    run.launch(start_tangent__z_ad, (B, B, H4, W5), 2, [D, B, H4, W5], [from_signs, t7, dt7, z_ad2, dz_ad2])
    z_da2 = run.output('z_da2', B, B, H5, W4)
    dz_da2 = run.output('dz_da2', D, B, B, H5, W4)
    run.launch(start_tangent__z_ad, (B, B, H5, W4), 2, [D, B, H5, W4], [from_signs, joined6, djoined6, z_da2, dz_da2])
    z_dd2 = run.output('z_dd2', B, B, H5, W5)
    dz_dd2 = run.output('dz_dd2', D, B, B, H5, W5)
    run.launch(start_tangent__z_ad, (B, B, H5, W5), 2, [D, B, H5, W5], [from_signs, t8, dt8, z_dd2, dz_dd2])
    joined8 = run.rows(H6, W6)
    djoined8 = run.rows(D, H6, W6)
    run.launch(step_tangent__joined5, (H6, W4 - 2*W7), 0, [D, H6, W4 - 2*W7, 2*W7, W7], [joined7, djoined7, joined8, djoined8])
    t10 = run.rows(H6, W7)
    x_ad3 = run.output('x_ad3', H6, W7)
    dt10 = run.rows(D, H6, W7)
    dx_ad3 = run.output('dx_ad3', D, H6, W7)
    run.launch(start_tangent__x_ad, (H6, W7), 0, [D, H6, W7], [joined7, djoined7, from_signs, joined8, djoined8, t10, x_ad3, dt10, dx_ad3])
    joined9 = run.rows(H7, W6)
    djoined9 = run.rows(D, H7, W6)
    run.launch(step_tangent__joined5, (H7, W4 - 2*W7), 0, [D, H7, W4 - 2*W7, 2*W7, W7], [t9, dt9, joined9, djoined9])
    t11 = run.rows(H7, W7)
    x_dd3 = run.output('x_dd3', H7, W7)
    dt11 = run.rows(D, H7, W7)
    dx_dd3 = run.output('dx_dd3', D, H7, W7)
    run.launch(start_tangent__x_ad, (H7, W7), 0, [D, H7, W7], [t9, dt9, from_signs, joined9, djoined9, t11, x_dd3, dt11, dx_dd3])
    x_aa3 = run.output('x_aa3', H6, W6)
    dx_aa3 = run.output('dx_aa3', D, H6, W6)
    run.launch(start_tangent__x_da, (H6, W6), 0, [D, H6, W6], [from_signs, joined8, djoined8, x_aa3, dx_aa3])
    x_da3 = run.output('x_da3', H7, W6)
    dx_da3 = run.output('dx_da3', D, H7, W6)
    run.launch(start_tangent__x_da, (H7, W6), 0, [D, H7, W6], [from_signs, joined9, djoined9, x_da3, dx_da3])
    z_aa3 = run.output('z_aa3', B, B, H6, W6)
    dz_aa3 = run.output('dz_aa3', D, B, B, H6, W6)
    run.launch(start_tangent__z_ad, (B, B, H6, W6), 2, [D, B, H6, W6], [from_signs, joined8, djoined8, z_aa3, dz_aa3])
    z_ad3 = run.output('z_ad3', B, B, H6, W7)
    dz_ad3 = run.output('dz_ad3', D, B, B, H6, W7)
    run.launch(start_tangent__z_ad, (B, B, H6, W7), 2, [D, B, H6, W7], [from_signs, t10, dt10, z_ad3, dz_ad3])
    z_da3 = run.output('z_da3', B, B, H7, W6)
    dz_da3 = run.output('dz_da3', D, B, B, H7, W6)
    run.launch(start_tangent__z_ad, (B, B, H7, W6), 2, [D, B, H7, W6], [from_signs, joined9, djoined9, z_da3, dz_da3])
    z_dd3 = run.output('z_dd3', B, B, H7, W7)
    dz_dd3 = run.output('dz_dd3', D, B, B, H7, W7)
    run.launch(start_tangent__z_ad, (B, B, H7, W7), 2, [D, B, H7, W7], [from_signs, t11, dt11, z_dd3, dz_dd3])
    return [
        'x_aa3', 'dx_aa3', 'x_ad3', 'dx_ad3', 'x_da3', 'dx_da3', 'x_dd3', 'dx_dd3', 'x_ad2', 'dx_ad2',
        'x_da2', 'dx_da2', 'x_dd2', 'dx_dd2', 'x_ad1', 'dx_ad1', 'x_da1', 'dx_da1', 'x_dd1', 'dx_dd1',
        'z_aa3', 'dz_aa3', 'z_ad3', 'dz_ad3', 'z_da3', 'dz_da3', 'z_dd3', 'dz_dd3', 'z_ad2', 'dz_ad2',
        'z_da2', 'dz_da2', 'z_dd2', 'dz_dd2', 'z_ad1', 'dz_ad1', 'z_da1', 'dz_da1', 'z_dd1', 'dz_dd1',
    ]


@kernel.reaching()
def signal_tangent__joined(first, last, D, n, n2, n3, x_dd1, x_da1, dx_dd1, dx_da1, joined, djoined, joined_rows, djoined_rows):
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
                dx_dd1_ = dx_dd1[drow + i1]
                dx_da1_ = dx_da1[drow2 + i1]
                dt = real(-0.027983769416859854) * dx_dd1_ + real(-0.18703481171909309) * dx_da1_ + real(-0.010597401785069032) * dx_dd1[drow + wrapped] + real(0.2303778133088965) * dx_da1[drow2 + wrapped]
                dx_dd1_2 = dx_dd1[drow + wrapped2]
                dx_da1_2 = dx_da1[drow2 + wrapped2]
                dx_dd1_3 = dx_dd1[drow + wrapped3]
                dx_da1_3 = dx_da1[drow2 + wrapped3]
                dt2 = dt + (real(0.030841381835560764) * dx_dd1_2 + real(0.6308807679298589) * dx_da1_2 + real(0.7148465705529157) * dx_dd1_3 + real(0.0328830116668852) * dx_da1_3)
                dt3 = real(-0.6308807679298589) * dx_dd1_3 + real(0.030841381835560764) * dx_da1_3 + real(-0.2303778133088965) * dx_dd1[drow + wrapped4] + real(-0.010597401785069032) * dx_da1[drow2 + wrapped4]
                dt4 = real(0.18703481171909309) * dx_dd1_ + real(-0.027983769416859854) * dx_da1_ + real(-0.0328830116668852) * dx_dd1_2 + real(0.7148465705529157) * dx_da1_2 + dt3
                djoined[drow3 + 2 * i1 + 1] = dt2
                djoined[drow3 + 2 * i1] = dt4
    for i0 in range(first, last):
        row = i0 * n2
        row2 = i0 * n3
        row3 = joined_rows[i0]
        for i1 in simd(0, n2):
            x_dd1_ = x_dd1[row + i1]
            x_da1_ = x_da1[row2 + i1]
            wrapped = wrap(i1, 2, n2)
            t = real(-0.027983769416859854) * x_dd1_ + real(-0.18703481171909309) * x_da1_ + real(-0.010597401785069032) * x_dd1[row + wrapped] + real(0.2303778133088965) * x_da1[row2 + wrapped]
            wrapped2 = wrap(i1, 1, n2)
            x_dd1_2 = x_dd1[row + wrapped2]
            x_da1_2 = x_da1[row2 + wrapped2]
            wrapped3 = wrap(i1, -1, n2)
            x_dd1_3 = x_dd1[row + wrapped3]
            x_da1_3 = x_da1[row2 + wrapped3]
            t2 = t + (real(0.030841381835560764) * x_dd1_2 + real(0.6308807679298589) * x_da1_2 + real(0.7148465705529157) * x_dd1_3 + real(0.0328830116668852) * x_da1_3)
            wrapped4 = wrap(i1, -2, n2)
            t3 = real(-0.6308807679298589) * x_dd1_3 + real(0.030841381835560764) * x_da1_3 + real(-0.2303778133088965) * x_dd1[row + wrapped4] + real(-0.010597401785069032) * x_da1[row2 + wrapped4]
            t4 = real(0.18703481171909309) * x_dd1_ + real(-0.027983769416859854) * x_da1_ + real(-0.0328830116668852) * x_dd1_2 + real(0.7148465705529157) * x_da1_2 + t3
            joined[row3 + 2 * i1 + 1] = t2
            joined[row3 + 2 * i1] = t4


@kernel.reaching(joined8=(0, 0, 0), djoined8=(0, 0, 0), signal_=(0, 0, 0), dsignal_=(0, 0, 0))
def signal_tangent__signal(first, last, D, n, W, n2, n3, n4, H, joined8, djoined8, signal_, dsignal_, joined8_rows, djoined8_rows):
    for i0 in range(first, last):
        row2 = i0 * W + n4 * W
        for d in range(D):
            drow = djoined8_rows[d * n3 + i0 + n2]
            drow2 = d * W * H + row2
            for i1 in simd(0, W):
                dvalue = djoined8[drow + i1]
                dsignal_[drow2 + i1] = dvalue
    for i0 in range(first, last):
        row = joined8_rows[i0 + n2]
        row2 = i0 * W + n4 * W
        for i1 in simd(0, W):
            value = joined8[row + i1]
            signal_[row2 + i1] = value


@kernel.reaching(joined=(1, -2, 2), joined8=(1, -2, 2), djoined=(1, -2, 2), djoined8=(1, -2, 2), signal_=(2, 0, 1), dsignal_=(2, 0, 1))
def signal_tangent__signal2(first, last, D, n, W, n2, H, joined, joined8, djoined, djoined8, signal_, dsignal_, joined_rows, joined8_rows, djoined_rows, djoined8_rows):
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
                dsignal_[drow11 + i1] = dt2
                dsignal_[drow12 + i1] = dt4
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
            signal_[row11 + i1] = t2
            signal_[row12 + i1] = t4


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
    run.launch(signal_tangent__joined, (H2, W2), 0, [D, H2, W2, W3], [x_dd1, x_da1, dx_dd1, dx_da1, joined, djoined])
    joined2 = run.rows(H4, W3)
    djoined2 = run.rows(D, H4, W3)
    run.launch(step_tangent__joined, (H4, W3 - 2*W4), 0, [D, H4, W3 - 2*W4, W4, W5, 2*W4], [x_da2, dx_da2, joined2, djoined2])
    run.launch(signal_tangent__joined, (H4, W4), 0, [D, H4, W4, W5], [x_dd2, x_da2, dx_dd2, dx_da2, joined2, djoined2])
    joined3 = run.rows(H6, W5)
    djoined3 = run.rows(D, H6, W5)
    run.launch(step_tangent__joined, (H6, W5 - 2*W6), 0, [D, H6, W5 - 2*W6, W6, W7, 2*W6], [x_da3, dx_da3, joined3, djoined3])
    run.launch(signal_tangent__joined, (H6, W6), 0, [D, H6, W6, W7], [x_dd3, x_da3, dx_dd3, dx_da3, joined3, djoined3])
    joined4 = run.rows(H7, W5)
    djoined4 = run.rows(D, H7, W5)
    run.launch(step_tangent__joined, (H7, W5 - 2*W6), 0, [D, H7, W5 - 2*W6, W6, W7, 2*W6], [x_aa3, dx_aa3, joined4, djoined4])
    run.launch(signal_tangent__joined, (H7, W6), 0, [D, H7, W6, W7], [x_ad3, x_aa3, dx_ad3, dx_aa3, joined4, djoined4])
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
    run.launch(signal_tangent__signal, (H - 2*H2, W), 0, [D, H - 2*H2, W, H2, H3, 2*H2, H], [joined8, djoined8, signal_, dsignal_])
    run.launch(signal_tangent__signal2, (H2, W), 0, [D, H2, W, H3, H], [joined, joined8, djoined, djoined8, signal_, dsignal_])
    return ['signal', 'dsignal']


def predict_tangent(run, D, H, W, x_dd1, x_da1, x_ad1, x_dd2, x_da2, x_ad2, x_dd3, x_da3, x_ad3, x_aa3, signs, dx_dd1, dx_da1, dx_ad1, dx_dd2, dx_da2, dx_ad2, dx_dd3, dx_da3, dx_ad3, dx_aa3):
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
    run.launch(signal_tangent__joined, (H2, W2), 0, [D, H2, W2, W3], [x_dd1, x_da1, dx_dd1, dx_da1, joined, djoined])
    joined2 = run.rows(H4, W3)
    djoined2 = run.rows(D, H4, W3)
    run.launch(step_tangent__joined, (H4, W3 - 2*W4), 0, [D, H4, W3 - 2*W4, W4, W5, 2*W4], [x_da2, dx_da2, joined2, djoined2])
    run.launch(signal_tangent__joined, (H4, W4), 0, [D, H4, W4, W5], [x_dd2, x_da2, dx_dd2, dx_da2, joined2, djoined2])
    joined3 = run.rows(H6, W5)
    djoined3 = run.rows(D, H6, W5)
    run.launch(step_tangent__joined, (H6, W5 - 2*W6), 0, [D, H6, W5 - 2*W6, W6, W7, 2*W6], [x_da3, dx_da3, joined3, djoined3])
    run.launch(signal_tangent__joined, (H6, W6), 0, [D, H6, W6, W7], [x_dd3, x_da3, dx_dd3, dx_da3, joined3, djoined3])
    joined4 = run.rows(H7, W5)
    djoined4 = run.rows(D, H7, W5)
    run.launch(step_tangent__joined, (H7, W5 - 2*W6), 0, [D, H7, W5 - 2*W6, W6, W7, 2*W6], [x_aa3, dx_aa3, joined4, djoined4])
    run.launch(signal_tangent__joined, (H7, W6), 0, [D, H7, W6, W7], [x_ad3, x_aa3, dx_ad3, dx_aa3, joined4, djoined4])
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
    x = run.rows(H, W)
    dx = run.rows(D, H, W)
    run.launch(step_tangent__joined3, (H - 2*H2, W), 0, [D, H - 2*H2, W, H2, H3, 2*H2, H], [joined8, djoined8, x, dx])
    run.launch(step_tangent__joined4, (H2, W), 0, [D, H2, W, H3, H], [joined, joined8, djoined, djoined8, x, dx])
    t = run.empty(H, W)
    dt = run.empty(D, H, W)
    run.launch(step_tangent__t, (H, W), 0, [D, H, W], [x, signs, dx, t, dt])
    prediction_ = run.output('prediction', H, W)
    run.call(calls.dct, prediction_, t, axes=(-2, -1))
    run.release(t)
    dprediction_ = run.output('dprediction', D, H, W)
    run.call(calls.dct, dprediction_, dt, axes=(-2, -1))
    run.release(dt)
    return ['prediction', 'dprediction']


def shapes(H, W, B):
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
        'data signs': (H, W),
        'data m': (H, W),
        'data y': (H, W),
        'output x': (H, W),
        'output a': (H2 + H3, W2 + W3),
        'size H': (H,),
        'size W': (W,),
        'size B': (B,),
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
        'state z_aa3': (B, B, H5, W5),
        'state z_ad3': (B, B, H5, W6),
        'state z_da3': (B, B, H6, W5),
        'state z_dd3': (B, B, H6, W6),
        'state z_ad2': (B, B, H4, W7),
        'state z_da2': (B, B, H7, W4),
        'state z_dd2': (B, B, H7, W7),
        'state z_ad1': (B, B, H3, W2),
        'state z_da1': (B, B, H2, W3),
        'state z_dd1': (B, B, H2, W2),
    }


# What the runtime needs to know. If its own format is another, it compiles SOURCES again.
FORMAT = 5
OPTIONS = {'backend': 'numba', 'scheme': None, 'weighted': False}
MODEL = {
    'data': {
        'signs': {'kind': 'real', 'axes': [('H', 'H'), ('W', 'W')], 'slot': 'signs'},
        'm': {'kind': 'bool', 'axes': [('H', 'H'), ('W', 'W')], 'slot': 'm'},
        'y': {'kind': 'real', 'axes': [('H', 'H'), ('W', 'W')], 'slot': 'y'},
    },
    'sizes': {'H': 'H', 'W': 'W', 'B': 'B'},
    'derived_sizes': [],
    'params': {
        'lam': {
            'slot': 'lam', 'low': 0.0, 'high': None, 'default': None, 'used': True, 'degree': 1.0,
            'extent': 0.0, 'weighs_smooth': False,
        },
    },
    'choices': {'B': {'values': [1, 2, 3, 4, 6, 8], 'default': None}},
    'seeds': {'y': 'dy', 'lam': 'dlam'},
    'observe': {
        'name': 'y', 'sigma': 'sigma', 'level': None, 'weight': 'weight', 'fits_residual': True,
        'is_robust': False, 'operators': ['wavelet.T', 'diag(signs)', 'dct'], 'has_matrix': False,
        'channels': [], 'sample_axes': None, 'sample_is_complex': False,
    },
    'outputs': {'x': 'real', 'a': 'real'},
    'truth': {'x': 'true_x'},
    'settings': {'gamma': [('gamma', 'held_gamma')]},
    'direct': False,
    'adapted_states': [],
    'scheme': 'gfb',
    'reason': 'as asked',
    'roles': ['f (smooth): misfit(y)', 'g[1] (simple): norm21(blocks(B, overlap=true) @ detail() @ a)'],
    'tangent_states': {
        'dx_aa3': 'x_aa3', 'dx_ad1': 'x_ad1', 'dx_ad2': 'x_ad2', 'dx_ad3': 'x_ad3', 'dx_da1': 'x_da1',
        'dx_da2': 'x_da2', 'dx_da3': 'x_da3', 'dx_dd1': 'x_dd1', 'dx_dd2': 'x_dd2', 'dx_dd3': 'x_dd3',
        'dz_aa3': 'z_aa3', 'dz_ad1': 'z_ad1', 'dz_ad2': 'z_ad2', 'dz_ad3': 'z_ad3', 'dz_da1': 'z_da1',
        'dz_da2': 'z_da2', 'dz_da3': 'z_da3', 'dz_dd1': 'z_dd1', 'dz_dd2': 'z_dd2', 'dz_dd3': 'z_dd3',
    },
}
PROGRAMS = [
    step, step_tangent, setup, absorb, absorb_tangent, prepare, prepare_tangent, observed, normal,
    check_weights, factors, settings, start, review, signal, predict, results, measure, start_tangent,
    signal_tangent, predict_tangent, shapes,
]

Solver = solver_class(globals())
