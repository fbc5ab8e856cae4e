"""A solver written by `proxdsl compile` for the numba backend. Edit the model, not this file."""

from proxdsl.runtime import calls, views
from proxdsl.runtime.cpu import kernel
from proxdsl.runtime.cpu.scalars import absolute, isfinite, read, real, simd, sqrt, where, wrap
from proxdsl.runtime.loading import solver_class

# The model, and then any files that it imports.
SOURCES = {
    'multiscale_cs.prox': """\
# Compressed sensing with one weight for each scale of an undecimated wavelet transform.
unknown x[H, W]
data    signs[H, W]
data    m[H, W] bool
param   lam1, lam2, lam3

observe y[H, W] = dct() @ diag(signs) @ x + noise(sigma) where m

c = wavelet("db2", levels=3, undecimated=true) @ x

minimize misfit(y)
    + lam1 * norm1(detail(1) @ c)
    + lam2 * norm1(detail(2) @ c)
    + lam3 * norm1(detail(3) @ c)
""",
}

# The scheme is chambolle_pock, chosen because every function has a prox, so operators need only be applied; for this, every entry of signs must have the same magnitude, or the model is compiled anew.
#
#     g (simple): misfit(y)
#     h[1] (simple): norm1(detail(1) @ c), with K[1] = detail @ wavelet
#     h[2] (simple): norm1(detail(2) @ c), with K[2] = detail @ wavelet
#     h[3] (simple): norm1(detail(3) @ c), with K[3] = detail @ wavelet
#
#     setting sigma[i] = where(given(tau) > 0, 0.99 / (given(tau) * L2), where(h[i].smooth, 0.1, 4) * h[i].curvature)
#     setting tau = 0.99 / where(load > 0, load, curvature)
#     setting relax = 1.8
#     state x = start
#     state p[i] = zeros(K[i] @ start)
#     L[i] = opnorm(K[i])
#     L2 = opnorm(sum[i](K[i].T @ K[i]))
#     load = min(sum[i](sigma[i] * L[i]^2), max[i](sigma[i]) * L2)
#     u = g.prox(x - tau * sum[i](K[i].T @ p[i]), tau)
#     w = 2 * u - x
#     q[i] = h[i].conj.prox(p[i] + sigma[i] * K[i] @ w, sigma[i])
#     x' = x + relax * (u - x)
#     p[i]' = (1 - relax) * p[i] + relax * q[i]
#     balanced[i] = towards(sigma[i], norm(moved(p[i])) / (L[i] * norm(moved(x))), h[i].curvature)
#     forces = sqrt(sum[i](norm(K[i].T @ p[i])^2))
#     adapt sigma[i] = where(given(tau) > 0, sigma[i], balanced[i])
#     residual unbalanced(u - x, x, 2 * tau * forces)
#     residual norm(q[i] - p[i]) / (sigma[i] * L[i] * spread * sqrt(count(x)))
#     return u
#
# A name that starts with d is a tangent, with a first axis of D directions.


@kernel.reaching()
def step__t(first, last, H, W, p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, t, t2, t3, t4, t_rows, t2_rows, t3_rows, t4_rows):
    for i0 in range(first, last):
        row = i0 * W
        row2 = t_rows[i0]
        row3 = t2_rows[i0]
        row4 = t3_rows[i0]
        row5 = t4_rows[i0]
        for i1 in simd(0, W):
            wrapped = wrap(i1, 1, W)
            t5 = real(-0.15849364905389032) * p1_dd1[row + i1] + real(0.5915063509461096) * p1_da1[row + i1] + real(-0.09150635094610965) * p1_dd1[row + wrapped]
            wrapped2 = wrap(i1, -1, W)
            wrapped3 = wrap(i1, -2, W)
            t6 = real(0.5915063509461096) * p1_dd1[row + wrapped2] + real(0.15849364905389032) * p1_da1[row + wrapped2] + real(-0.34150635094610965) * p1_dd1[row + wrapped3]
            wrapped4 = wrap(i1, 2, W)
            t7 = real(-0.15849364905389032) * p2_dd2[row + i1] + real(0.5915063509461096) * p2_da2[row + i1] + real(-0.09150635094610965) * p2_dd2[row + wrapped4]
            wrapped5 = wrap(i1, -4, W)
            t8 = real(0.5915063509461096) * p2_dd2[row + wrapped3] + real(0.15849364905389032) * p2_da2[row + wrapped3] + real(-0.34150635094610965) * p2_dd2[row + wrapped5]
            wrapped6 = wrap(i1, 4, W)
            t9 = real(-0.15849364905389032) * p3_dd3[row + i1] + real(0.5915063509461096) * p3_da3[row + i1] + real(-0.09150635094610965) * p3_dd3[row + wrapped6]
            wrapped7 = wrap(i1, -8, W)
            t10 = real(0.5915063509461096) * p3_dd3[row + wrapped5] + real(0.15849364905389032) * p3_da3[row + wrapped5] + real(-0.34150635094610965) * p3_dd3[row + wrapped7]
            t11 = real(-0.15849364905389032) * p3_ad3[row + i1] + real(-0.09150635094610965) * p3_ad3[row + wrapped6] + real(0.5915063509461096) * p3_ad3[row + wrapped5]
            value = t5 + real(0.34150635094610965) * p1_da1[row + wrapped] + (t6 + real(-0.09150635094610965) * p1_da1[row + wrapped3])
            value2 = t7 + real(0.34150635094610965) * p2_da2[row + wrapped4] + (t8 + real(-0.09150635094610965) * p2_da2[row + wrapped5])
            value3 = t9 + real(0.34150635094610965) * p3_da3[row + wrapped6] + (t10 + real(-0.09150635094610965) * p3_da3[row + wrapped7])
            value4 = t11 + real(-0.34150635094610965) * p3_ad3[row + wrapped7]
            t[row2 + i1] = value
            t2[row3 + i1] = value2
            t3[row4 + i1] = value3
            t4[row5 + i1] = value4


@kernel.joining(top=8, bottom=4)
@kernel.reaching(t3=(1, -8, 4), t4=(1, -8, 4))
def step__t2(first, last, H, W, t3, t4, t5, t3_rows, t4_rows, t5_rows):
    for i0 in range(first, last):
        row = t3_rows[i0]
        row2 = t4_rows[i0]
        wrapped = wrap(i0, 4, H)
        row3 = t3_rows[wrapped]
        row4 = t4_rows[wrapped]
        wrapped2 = wrap(i0, -4, H)
        row5 = t3_rows[wrapped2]
        row6 = t4_rows[wrapped2]
        wrapped3 = wrap(i0, -8, H)
        row7 = t3_rows[wrapped3]
        row8 = t4_rows[wrapped3]
        row9 = t5_rows[i0]
        for i1 in simd(0, W):
            t = real(-0.15849364905389032) * t3[row + i1] + real(0.5915063509461096) * t4[row2 + i1] + real(-0.09150635094610965) * t3[row3 + i1]
            t2 = real(0.5915063509461096) * t3[row5 + i1] + real(0.15849364905389032) * t4[row6 + i1] + real(-0.34150635094610965) * t3[row7 + i1]
            value = t + real(0.34150635094610965) * t4[row4 + i1] + (t2 + real(-0.09150635094610965) * t4[row8 + i1])
            t5[row9 + i1] = value


@kernel.reaching()
def step__t3(first, last, H, W, t5, p2_ad2, t6, t5_rows, t6_rows):
    for i0 in range(first, last):
        row = t5_rows[i0]
        row2 = i0 * W
        row3 = t6_rows[i0]
        for i1 in simd(0, W):
            wrapped = wrap(i1, 2, W)
            t = real(0.5915063509461096) * t5[row + i1] + real(-0.15849364905389032) * p2_ad2[row2 + i1] + real(0.34150635094610965) * t5[row + wrapped]
            wrapped2 = wrap(i1, -2, W)
            wrapped3 = wrap(i1, -4, W)
            t2 = real(0.15849364905389032) * t5[row + wrapped2] + real(0.5915063509461096) * p2_ad2[row2 + wrapped2] + real(-0.09150635094610965) * t5[row + wrapped3]
            value = t + real(-0.09150635094610965) * p2_ad2[row2 + wrapped] + (t2 + real(-0.34150635094610965) * p2_ad2[row2 + wrapped3])
            t6[row3 + i1] = value


@kernel.joining(top=4, bottom=2)
@kernel.reaching(t2=(1, -4, 2), t6=(1, -4, 2))
def step__t4(first, last, H, W, t2, t6, t7, t2_rows, t6_rows, t7_rows):
    for i0 in range(first, last):
        row = t2_rows[i0]
        row2 = t6_rows[i0]
        wrapped = wrap(i0, 2, H)
        row3 = t2_rows[wrapped]
        row4 = t6_rows[wrapped]
        wrapped2 = wrap(i0, -2, H)
        row5 = t2_rows[wrapped2]
        row6 = t6_rows[wrapped2]
        wrapped3 = wrap(i0, -4, H)
        row7 = t2_rows[wrapped3]
        row8 = t6_rows[wrapped3]
        row9 = t7_rows[i0]
        for i1 in simd(0, W):
            t = real(-0.15849364905389032) * t2[row + i1] + real(0.5915063509461096) * t6[row2 + i1] + real(-0.09150635094610965) * t2[row3 + i1]
            t3 = real(0.5915063509461096) * t2[row5 + i1] + real(0.15849364905389032) * t6[row6 + i1] + real(-0.34150635094610965) * t2[row7 + i1]
            value = t + real(0.34150635094610965) * t6[row4 + i1] + (t3 + real(-0.09150635094610965) * t6[row8 + i1])
            t7[row9 + i1] = value


@kernel.reaching()
def step__t5(first, last, H, W, t7, p1_ad1, t8, t7_rows, t8_rows):
    for i0 in range(first, last):
        row = t7_rows[i0]
        row2 = i0 * W
        row3 = t8_rows[i0]
        for i1 in simd(0, W):
            wrapped = wrap(i1, 1, W)
            t = real(0.5915063509461096) * t7[row + i1] + real(-0.15849364905389032) * p1_ad1[row2 + i1] + real(0.34150635094610965) * t7[row + wrapped]
            wrapped2 = wrap(i1, -1, W)
            wrapped3 = wrap(i1, -2, W)
            t2 = real(0.15849364905389032) * t7[row + wrapped2] + real(0.5915063509461096) * p1_ad1[row2 + wrapped2] + real(-0.09150635094610965) * t7[row + wrapped3]
            value = t + real(-0.09150635094610965) * p1_ad1[row2 + wrapped] + (t2 + real(-0.34150635094610965) * p1_ad1[row2 + wrapped3])
            t8[row3 + i1] = value


@kernel.joining(top=2, bottom=1)
@kernel.reaching(t=(1, -2, 1), t8=(1, -2, 1))
def step__t6(first, last, H, W, x, tau, t, t8, signs, t9, t10, t_rows, t8_rows, t9_rows):
    tau_ = tau[0]
    for i0 in range(first, last):
        row = i0 * W
        row2 = t_rows[i0]
        row3 = t8_rows[i0]
        wrapped = wrap(i0, 1, H)
        row4 = t_rows[wrapped]
        row5 = t8_rows[wrapped]
        wrapped2 = wrap(i0, -1, H)
        row6 = t_rows[wrapped2]
        row7 = t8_rows[wrapped2]
        wrapped3 = wrap(i0, -2, H)
        row8 = t_rows[wrapped3]
        row9 = t8_rows[wrapped3]
        row10 = t9_rows[i0]
        for i1 in simd(0, W):
            t2 = real(-0.15849364905389032) * t[row2 + i1] + real(0.5915063509461096) * t8[row3 + i1] + real(-0.09150635094610965) * t[row4 + i1]
            t3 = real(0.5915063509461096) * t[row6 + i1] + real(0.15849364905389032) * t8[row7 + i1] + real(-0.34150635094610965) * t[row8 + i1]
            t4 = tau_ * (t2 + real(0.34150635094610965) * t8[row5 + i1] + (t3 + real(-0.09150635094610965) * t8[row9 + i1]))
            t5 = x[row + i1] - t4
            value = t5 * signs[row + i1]
            t9[row10 + i1] = t5
            t10[row + i1] = value


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step__t7(first, last, H, W, from_signs_tau, weight, dct, y, t11):
    from_signs_tau_ = from_signs_tau[0]
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            weight_ = weight[row + i1]
            t = real(1.0) + from_signs_tau_ * weight_
            t2 = where(t > real(0.0), real(1) / t, real(0.0)) * (dct[row + i1] + from_signs_tau_ * (weight_ * y[row + i1]))
            t11[row + i1] = t2


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step__x(first, last, H, W, x, relax, t9, from_signs2, signs, t10, t11, w, t9_rows, w_rows):
    from_signs2_ = from_signs2[0]
    relax_ = relax[0]
    for i0 in range(first, last):
        row = t9_rows[i0]
        row2 = i0 * W
        row3 = w_rows[i0]
        for i1 in simd(0, W):
            u = t9[row + i1] - from_signs2_ * (signs[row2 + i1] * (t10[row2 + i1] - t11[row2 + i1]))
            x_ = x[row2 + i1]
            x_next = x_ + relax_ * (u - x_)
            w2 = real(2.0) * u - x_
            x[row2 + i1] = x_next
            w[row3 + i1] = w2


@kernel.joining(top=1, bottom=2)
@kernel.reaching(w=(1, -1, 2))
def step__t8(first, last, H, W, w, t12, t13, w_rows, t12_rows, t13_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 2, H)
        row = w_rows[wrapped]
        wrapped2 = wrap(i0, 1, H)
        row2 = w_rows[wrapped2]
        row3 = w_rows[i0]
        wrapped3 = wrap(i0, -1, H)
        row4 = w_rows[wrapped3]
        row5 = t12_rows[i0]
        row6 = t13_rows[i0]
        for i1 in simd(0, W):
            w_ = w[row + i1]
            w_2 = w[row2 + i1]
            w_3 = w[row3 + i1]
            w_4 = w[row4 + i1]
            value = real(-0.09150635094610965) * w_ + real(0.15849364905389032) * w_2 + real(0.5915063509461096) * w_3 + real(0.34150635094610965) * w_4
            value2 = real(-0.34150635094610965) * w_ + real(0.5915063509461096) * w_2 + real(-0.15849364905389032) * w_3 + real(-0.09150635094610965) * w_4
            t12[row5 + i1] = value
            t13[row6 + i1] = value2


@kernel.reaching()
def step__p1_ad(first, last, H, W, from_relax, p1_ad1, relax_sigma1, lam1, one_over_sigma1_lam1, one_over_sigma1, t12, p1_da1, t13, p1_dd1, t14, t12_rows, t13_rows, t14_rows):
    from_relax_ = from_relax[0]
    relax_sigma1_ = relax_sigma1[0]
    test = lam1[0] > real(0.0)
    one_over_sigma1_lam1_ = one_over_sigma1_lam1[0]
    one_over_sigma1_ = one_over_sigma1[0]
    for i0 in range(first, last):
        row = i0 * W
        row2 = t12_rows[i0]
        row3 = t13_rows[i0]
        row4 = t14_rows[i0]
        for i1 in simd(0, W):
            p1_ad1_ = p1_ad1[row + i1]
            wrapped = wrap(i1, 2, W)
            t12_ = t12[row2 + wrapped]
            wrapped2 = wrap(i1, 1, W)
            t12_2 = t12[row2 + wrapped2]
            t12_3 = t12[row2 + i1]
            wrapped3 = wrap(i1, -1, W)
            t12_4 = t12[row2 + wrapped3]
            t = one_over_sigma1_ * p1_ad1_ + (real(-0.34150635094610965) * t12_ + real(0.5915063509461096) * t12_2 + real(-0.15849364905389032) * t12_3 + real(-0.09150635094610965) * t12_4)
            t2 = where(t > real(0.0), real(1.0), where(t < real(0.0), real(-1.0), real(0.0)))
            p1_next_ad1 = from_relax_ * p1_ad1_ + relax_sigma1_ * where(test, where(one_over_sigma1_lam1_ < absolute(t), one_over_sigma1_lam1_ * t2, t), real(0.0))
            p1_da1_ = p1_da1[row + i1]
            t13_ = t13[row3 + wrapped]
            t13_2 = t13[row3 + wrapped2]
            t13_3 = t13[row3 + i1]
            t13_4 = t13[row3 + wrapped3]
            t3 = one_over_sigma1_ * p1_da1_ + (real(-0.09150635094610965) * t13_ + real(0.15849364905389032) * t13_2 + real(0.5915063509461096) * t13_3 + real(0.34150635094610965) * t13_4)
            t4 = where(t3 > real(0.0), real(1.0), where(t3 < real(0.0), real(-1.0), real(0.0)))
            p1_next_da1 = from_relax_ * p1_da1_ + relax_sigma1_ * where(test, where(one_over_sigma1_lam1_ < absolute(t3), one_over_sigma1_lam1_ * t4, t3), real(0.0))
            p1_dd1_ = p1_dd1[row + i1]
            t5 = one_over_sigma1_ * p1_dd1_ + (real(-0.34150635094610965) * t13_ + real(0.5915063509461096) * t13_2 + real(-0.15849364905389032) * t13_3 + real(-0.09150635094610965) * t13_4)
            t6 = where(t5 > real(0.0), real(1.0), where(t5 < real(0.0), real(-1.0), real(0.0)))
            p1_next_dd1 = from_relax_ * p1_dd1_ + relax_sigma1_ * where(test, where(one_over_sigma1_lam1_ < absolute(t5), one_over_sigma1_lam1_ * t6, t5), real(0.0))
            value = real(-0.09150635094610965) * t12_ + real(0.15849364905389032) * t12_2 + real(0.5915063509461096) * t12_3 + real(0.34150635094610965) * t12_4
            p1_ad1[row + i1] = p1_next_ad1
            p1_da1[row + i1] = p1_next_da1
            p1_dd1[row + i1] = p1_next_dd1
            t14[row4 + i1] = value


@kernel.joining(top=2, bottom=4)
@kernel.reaching(t14=(1, -2, 4))
def step__t9(first, last, H, W, t14, t15, t16, t14_rows, t15_rows, t16_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 4, H)
        row = t14_rows[wrapped]
        wrapped2 = wrap(i0, 2, H)
        row2 = t14_rows[wrapped2]
        row3 = t14_rows[i0]
        wrapped3 = wrap(i0, -2, H)
        row4 = t14_rows[wrapped3]
        row5 = t15_rows[i0]
        row6 = t16_rows[i0]
        for i1 in simd(0, W):
            t14_ = t14[row + i1]
            t14_2 = t14[row2 + i1]
            t14_3 = t14[row3 + i1]
            t14_4 = t14[row4 + i1]
            value = real(-0.09150635094610965) * t14_ + real(0.15849364905389032) * t14_2 + real(0.5915063509461096) * t14_3 + real(0.34150635094610965) * t14_4
            value2 = real(-0.34150635094610965) * t14_ + real(0.5915063509461096) * t14_2 + real(-0.15849364905389032) * t14_3 + real(-0.09150635094610965) * t14_4
            t15[row5 + i1] = value
            t16[row6 + i1] = value2


@kernel.reaching()
def step__p2_ad(first, last, H, W, from_relax, p2_ad2, relax_sigma2, lam2, one_over_sigma2_lam2, one_over_sigma2, t15, p2_da2, t16, p2_dd2, t17, t15_rows, t16_rows, t17_rows):
    from_relax_ = from_relax[0]
    relax_sigma2_ = relax_sigma2[0]
    test = lam2[0] > real(0.0)
    one_over_sigma2_lam2_ = one_over_sigma2_lam2[0]
    one_over_sigma2_ = one_over_sigma2[0]
    for i0 in range(first, last):
        row = i0 * W
        row2 = t15_rows[i0]
        row3 = t16_rows[i0]
        row4 = t17_rows[i0]
        for i1 in simd(0, W):
            p2_ad2_ = p2_ad2[row + i1]
            wrapped = wrap(i1, 4, W)
            t15_ = t15[row2 + wrapped]
            wrapped2 = wrap(i1, 2, W)
            t15_2 = t15[row2 + wrapped2]
            t15_3 = t15[row2 + i1]
            wrapped3 = wrap(i1, -2, W)
            t15_4 = t15[row2 + wrapped3]
            t = one_over_sigma2_ * p2_ad2_ + (real(-0.34150635094610965) * t15_ + real(0.5915063509461096) * t15_2 + real(-0.15849364905389032) * t15_3 + real(-0.09150635094610965) * t15_4)
            t2 = where(t > real(0.0), real(1.0), where(t < real(0.0), real(-1.0), real(0.0)))
            p2_next_ad2 = from_relax_ * p2_ad2_ + relax_sigma2_ * where(test, where(one_over_sigma2_lam2_ < absolute(t), one_over_sigma2_lam2_ * t2, t), real(0.0))
            p2_da2_ = p2_da2[row + i1]
            t16_ = t16[row3 + wrapped]
            t16_2 = t16[row3 + wrapped2]
            t16_3 = t16[row3 + i1]
            t16_4 = t16[row3 + wrapped3]
            t3 = one_over_sigma2_ * p2_da2_ + (real(-0.09150635094610965) * t16_ + real(0.15849364905389032) * t16_2 + real(0.5915063509461096) * t16_3 + real(0.34150635094610965) * t16_4)
            t4 = where(t3 > real(0.0), real(1.0), where(t3 < real(0.0), real(-1.0), real(0.0)))
            p2_next_da2 = from_relax_ * p2_da2_ + relax_sigma2_ * where(test, where(one_over_sigma2_lam2_ < absolute(t3), one_over_sigma2_lam2_ * t4, t3), real(0.0))
            p2_dd2_ = p2_dd2[row + i1]
            t5 = one_over_sigma2_ * p2_dd2_ + (real(-0.34150635094610965) * t16_ + real(0.5915063509461096) * t16_2 + real(-0.15849364905389032) * t16_3 + real(-0.09150635094610965) * t16_4)
            t6 = where(t5 > real(0.0), real(1.0), where(t5 < real(0.0), real(-1.0), real(0.0)))
            p2_next_dd2 = from_relax_ * p2_dd2_ + relax_sigma2_ * where(test, where(one_over_sigma2_lam2_ < absolute(t5), one_over_sigma2_lam2_ * t6, t5), real(0.0))
            value = real(-0.09150635094610965) * t15_ + real(0.15849364905389032) * t15_2 + real(0.5915063509461096) * t15_3 + real(0.34150635094610965) * t15_4
            p2_ad2[row + i1] = p2_next_ad2
            p2_da2[row + i1] = p2_next_da2
            p2_dd2[row + i1] = p2_next_dd2
            t17[row4 + i1] = value


@kernel.joining(top=4, bottom=8)
@kernel.reaching(t17=(1, -4, 8))
def step__t10(first, last, H, W, t17, t18, t19, t17_rows, t18_rows, t19_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 8, H)
        row = t17_rows[wrapped]
        wrapped2 = wrap(i0, 4, H)
        row2 = t17_rows[wrapped2]
        row3 = t17_rows[i0]
        wrapped3 = wrap(i0, -4, H)
        row4 = t17_rows[wrapped3]
        row5 = t18_rows[i0]
        row6 = t19_rows[i0]
        for i1 in simd(0, W):
            t17_ = t17[row + i1]
            t17_2 = t17[row2 + i1]
            t17_3 = t17[row3 + i1]
            t17_4 = t17[row4 + i1]
            value = real(-0.09150635094610965) * t17_ + real(0.15849364905389032) * t17_2 + real(0.5915063509461096) * t17_3 + real(0.34150635094610965) * t17_4
            value2 = real(-0.34150635094610965) * t17_ + real(0.5915063509461096) * t17_2 + real(-0.15849364905389032) * t17_3 + real(-0.09150635094610965) * t17_4
            t18[row5 + i1] = value
            t19[row6 + i1] = value2


@kernel.reaching()
def step__p3_ad(first, last, H, W, from_relax, p3_ad3, relax_sigma3, lam3, one_over_sigma3_lam3, one_over_sigma3, t18, p3_da3, t19, p3_dd3, t18_rows, t19_rows):
    from_relax_ = from_relax[0]
    relax_sigma3_ = relax_sigma3[0]
    test = lam3[0] > real(0.0)
    one_over_sigma3_lam3_ = one_over_sigma3_lam3[0]
    one_over_sigma3_ = one_over_sigma3[0]
    for i0 in range(first, last):
        row = i0 * W
        row2 = t18_rows[i0]
        row3 = t19_rows[i0]
        for i1 in simd(0, W):
            p3_ad3_ = p3_ad3[row + i1]
            wrapped = wrap(i1, 8, W)
            wrapped2 = wrap(i1, 4, W)
            t = real(-0.34150635094610965) * t18[row2 + wrapped] + real(0.5915063509461096) * t18[row2 + wrapped2] + real(-0.15849364905389032) * t18[row2 + i1]
            wrapped3 = wrap(i1, -4, W)
            t2 = one_over_sigma3_ * p3_ad3_ + (t + real(-0.09150635094610965) * t18[row2 + wrapped3])
            t3 = where(t2 > real(0.0), real(1.0), where(t2 < real(0.0), real(-1.0), real(0.0)))
            p3_next_ad3 = from_relax_ * p3_ad3_ + relax_sigma3_ * where(test, where(one_over_sigma3_lam3_ < absolute(t2), one_over_sigma3_lam3_ * t3, t2), real(0.0))
            p3_da3_ = p3_da3[row + i1]
            t19_ = t19[row3 + wrapped]
            t19_2 = t19[row3 + wrapped2]
            t19_3 = t19[row3 + i1]
            t19_4 = t19[row3 + wrapped3]
            t4 = one_over_sigma3_ * p3_da3_ + (real(-0.09150635094610965) * t19_ + real(0.15849364905389032) * t19_2 + real(0.5915063509461096) * t19_3 + real(0.34150635094610965) * t19_4)
            t5 = where(t4 > real(0.0), real(1.0), where(t4 < real(0.0), real(-1.0), real(0.0)))
            p3_next_da3 = from_relax_ * p3_da3_ + relax_sigma3_ * where(test, where(one_over_sigma3_lam3_ < absolute(t4), one_over_sigma3_lam3_ * t5, t4), real(0.0))
            p3_dd3_ = p3_dd3[row + i1]
            t6 = one_over_sigma3_ * p3_dd3_ + (real(-0.34150635094610965) * t19_ + real(0.5915063509461096) * t19_2 + real(-0.15849364905389032) * t19_3 + real(-0.09150635094610965) * t19_4)
            t7 = where(t6 > real(0.0), real(1.0), where(t6 < real(0.0), real(-1.0), real(0.0)))
            p3_next_dd3 = from_relax_ * p3_dd3_ + relax_sigma3_ * where(test, where(one_over_sigma3_lam3_ < absolute(t6), one_over_sigma3_lam3_ * t7, t6), real(0.0))
            p3_ad3[row + i1] = p3_next_ad3
            p3_da3[row + i1] = p3_next_da3
            p3_dd3[row + i1] = p3_next_dd3


def step(run, H, W, x, relax, tau, p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, p2_ad2, p1_ad1, from_signs2, signs, from_signs_tau, weight, y, from_relax, relax_sigma1, lam1, one_over_sigma1_lam1, one_over_sigma1, relax_sigma2, lam2, one_over_sigma2_lam2, one_over_sigma2, relax_sigma3, lam3, one_over_sigma3_lam3, one_over_sigma3):
    """One iteration of chambolle_pock."""
    t = run.rows(H, W)
    t2 = run.rows(H, W)
    t3 = run.rows(H, W)
    t4 = run.rows(H, W)
    run.launch(step__t, (H, W), 0, [H, W], [p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, t, t2, t3, t4])
    t5 = run.rows(H, W)
    run.launch(step__t2, (H, W), 0, [H, W], [t3, t4, t5])
    t6 = run.rows(H, W)
    run.launch(step__t3, (H, W), 0, [H, W], [t5, p2_ad2, t6])
    t7 = run.rows(H, W)
    run.launch(step__t4, (H, W), 0, [H, W], [t2, t6, t7])
    t8 = run.rows(H, W)
    run.launch(step__t5, (H, W), 0, [H, W], [t7, p1_ad1, t8])
    t9 = run.rows(H, W)
    t10 = run.empty(H, W)
    run.launch(step__t6, (H, W), 0, [H, W], [x, tau, t, t8, signs, t9, t10])
    dct = run.empty(H, W)
    run.call(calls.dct, dct, t10, axes=(-2, -1))
    t11 = run.empty(H, W)
    run.launch(step__t7, (H, W), 0, [H, W], [from_signs_tau, weight, dct, y, t11])
    run.release(dct)
    run.call(calls.idct, t11, t11, axes=(-2, -1))
    w = run.rows(H, W)
    run.launch(step__x, (H, W), 0, [H, W], [x, relax, t9, from_signs2, signs, t10, t11, w])
    run.release(t10, t11)
    t12 = run.rows(H, W)
    t13 = run.rows(H, W)
    run.launch(step__t8, (H, W), 0, [H, W], [w, t12, t13])
    t14 = run.rows(H, W)
    run.launch(step__p1_ad, (H, W), 0, [H, W], [from_relax, p1_ad1, relax_sigma1, lam1, one_over_sigma1_lam1, one_over_sigma1, t12, p1_da1, t13, p1_dd1, t14])
    t15 = run.rows(H, W)
    t16 = run.rows(H, W)
    run.launch(step__t9, (H, W), 0, [H, W], [t14, t15, t16])
    t17 = run.rows(H, W)
    run.launch(step__p2_ad, (H, W), 0, [H, W], [from_relax, p2_ad2, relax_sigma2, lam2, one_over_sigma2_lam2, one_over_sigma2, t15, p2_da2, t16, p2_dd2, t17])
    t18 = run.rows(H, W)
    t19 = run.rows(H, W)
    run.launch(step__t10, (H, W), 0, [H, W], [t17, t18, t19])
    run.launch(step__p3_ad, (H, W), 0, [H, W], [from_relax, p3_ad3, relax_sigma3, lam3, one_over_sigma3_lam3, one_over_sigma3, t18, p3_da3, t19, p3_dd3])
    return ['x', 'p1_ad1', 'p1_da1', 'p1_dd1', 'p2_ad2', 'p2_da2', 'p2_dd2', 'p3_ad3', 'p3_da3', 'p3_dd3']


@kernel.reaching()
def step_tangent__t(first, last, D, H, W, p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, dp1_dd1, dp1_da1, dp2_dd2, dp2_da2, dp3_dd3, dp3_da3, dp3_ad3, t, t2, t3, t4, dt, dt2, dt3, dt4, t_rows, t2_rows, t3_rows, t4_rows, dt_rows, dt2_rows, dt3_rows, dt4_rows):
    for i0 in range(first, last):
        row = i0 * W
        for d in range(D):
            drow = d * W * H + row
            drow2 = dt_rows[d * H + i0]
            drow3 = dt2_rows[d * H + i0]
            drow4 = dt3_rows[d * H + i0]
            drow5 = dt4_rows[d * H + i0]
            for i1 in simd(0, W):
                wrapped = wrap(i1, 1, W)
                wrapped2 = wrap(i1, -1, W)
                wrapped3 = wrap(i1, -2, W)
                wrapped4 = wrap(i1, 2, W)
                wrapped5 = wrap(i1, -4, W)
                wrapped6 = wrap(i1, 4, W)
                wrapped7 = wrap(i1, -8, W)
                dt5 = real(-0.15849364905389032) * dp1_dd1[drow + i1] + real(0.5915063509461096) * dp1_da1[drow + i1] + real(-0.09150635094610965) * dp1_dd1[drow + wrapped]
                dt6 = real(0.5915063509461096) * dp1_dd1[drow + wrapped2] + real(0.15849364905389032) * dp1_da1[drow + wrapped2] + real(-0.34150635094610965) * dp1_dd1[drow + wrapped3]
                dt7 = real(-0.15849364905389032) * dp2_dd2[drow + i1] + real(0.5915063509461096) * dp2_da2[drow + i1] + real(-0.09150635094610965) * dp2_dd2[drow + wrapped4]
                dt8 = real(0.5915063509461096) * dp2_dd2[drow + wrapped3] + real(0.15849364905389032) * dp2_da2[drow + wrapped3] + real(-0.34150635094610965) * dp2_dd2[drow + wrapped5]
                dt9 = real(-0.15849364905389032) * dp3_dd3[drow + i1] + real(0.5915063509461096) * dp3_da3[drow + i1] + real(-0.09150635094610965) * dp3_dd3[drow + wrapped6]
                dt10 = real(0.5915063509461096) * dp3_dd3[drow + wrapped5] + real(0.15849364905389032) * dp3_da3[drow + wrapped5] + real(-0.34150635094610965) * dp3_dd3[drow + wrapped7]
                dt11 = real(-0.15849364905389032) * dp3_ad3[drow + i1] + real(-0.09150635094610965) * dp3_ad3[drow + wrapped6] + real(0.5915063509461096) * dp3_ad3[drow + wrapped5]
                dvalue = dt5 + real(0.34150635094610965) * dp1_da1[drow + wrapped] + (dt6 + real(-0.09150635094610965) * dp1_da1[drow + wrapped3])
                dvalue2 = dt7 + real(0.34150635094610965) * dp2_da2[drow + wrapped4] + (dt8 + real(-0.09150635094610965) * dp2_da2[drow + wrapped5])
                dvalue3 = dt9 + real(0.34150635094610965) * dp3_da3[drow + wrapped6] + (dt10 + real(-0.09150635094610965) * dp3_da3[drow + wrapped7])
                dvalue4 = dt11 + real(-0.34150635094610965) * dp3_ad3[drow + wrapped7]
                dt[drow2 + i1] = dvalue
                dt2[drow3 + i1] = dvalue2
                dt3[drow4 + i1] = dvalue3
                dt4[drow5 + i1] = dvalue4
    for i0 in range(first, last):
        row = i0 * W
        row2 = t_rows[i0]
        row3 = t2_rows[i0]
        row4 = t3_rows[i0]
        row5 = t4_rows[i0]
        for i1 in simd(0, W):
            wrapped = wrap(i1, 1, W)
            t5 = real(-0.15849364905389032) * p1_dd1[row + i1] + real(0.5915063509461096) * p1_da1[row + i1] + real(-0.09150635094610965) * p1_dd1[row + wrapped]
            wrapped2 = wrap(i1, -1, W)
            wrapped3 = wrap(i1, -2, W)
            t6 = real(0.5915063509461096) * p1_dd1[row + wrapped2] + real(0.15849364905389032) * p1_da1[row + wrapped2] + real(-0.34150635094610965) * p1_dd1[row + wrapped3]
            wrapped4 = wrap(i1, 2, W)
            t7 = real(-0.15849364905389032) * p2_dd2[row + i1] + real(0.5915063509461096) * p2_da2[row + i1] + real(-0.09150635094610965) * p2_dd2[row + wrapped4]
            wrapped5 = wrap(i1, -4, W)
            t8 = real(0.5915063509461096) * p2_dd2[row + wrapped3] + real(0.15849364905389032) * p2_da2[row + wrapped3] + real(-0.34150635094610965) * p2_dd2[row + wrapped5]
            wrapped6 = wrap(i1, 4, W)
            t9 = real(-0.15849364905389032) * p3_dd3[row + i1] + real(0.5915063509461096) * p3_da3[row + i1] + real(-0.09150635094610965) * p3_dd3[row + wrapped6]
            wrapped7 = wrap(i1, -8, W)
            t10 = real(0.5915063509461096) * p3_dd3[row + wrapped5] + real(0.15849364905389032) * p3_da3[row + wrapped5] + real(-0.34150635094610965) * p3_dd3[row + wrapped7]
            t11 = real(-0.15849364905389032) * p3_ad3[row + i1] + real(-0.09150635094610965) * p3_ad3[row + wrapped6] + real(0.5915063509461096) * p3_ad3[row + wrapped5]
            value = t5 + real(0.34150635094610965) * p1_da1[row + wrapped] + (t6 + real(-0.09150635094610965) * p1_da1[row + wrapped3])
            value2 = t7 + real(0.34150635094610965) * p2_da2[row + wrapped4] + (t8 + real(-0.09150635094610965) * p2_da2[row + wrapped5])
            value3 = t9 + real(0.34150635094610965) * p3_da3[row + wrapped6] + (t10 + real(-0.09150635094610965) * p3_da3[row + wrapped7])
            value4 = t11 + real(-0.34150635094610965) * p3_ad3[row + wrapped7]
            t[row2 + i1] = value
            t2[row3 + i1] = value2
            t3[row4 + i1] = value3
            t4[row5 + i1] = value4


@kernel.joining(top=8, bottom=4)
@kernel.reaching(t3=(1, -8, 4), t4=(1, -8, 4), dt3=(1, -8, 4), dt4=(1, -8, 4))
def step_tangent__t2(first, last, D, H, W, t3, t4, dt3, dt4, t5, dt5, t3_rows, t4_rows, dt3_rows, dt4_rows, t5_rows, dt5_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 4, H)
        wrapped2 = wrap(i0, -4, H)
        wrapped3 = wrap(i0, -8, H)
        for d in range(D):
            drow = dt3_rows[d * H + i0]
            drow2 = dt4_rows[d * H + i0]
            drow3 = dt3_rows[d * H + wrapped]
            drow4 = dt4_rows[d * H + wrapped]
            drow5 = dt3_rows[d * H + wrapped2]
            drow6 = dt4_rows[d * H + wrapped2]
            drow7 = dt3_rows[d * H + wrapped3]
            drow8 = dt4_rows[d * H + wrapped3]
            drow9 = dt5_rows[d * H + i0]
            for i1 in simd(0, W):
                dt = real(-0.15849364905389032) * dt3[drow + i1] + real(0.5915063509461096) * dt4[drow2 + i1] + real(-0.09150635094610965) * dt3[drow3 + i1]
                dt2 = real(0.5915063509461096) * dt3[drow5 + i1] + real(0.15849364905389032) * dt4[drow6 + i1] + real(-0.34150635094610965) * dt3[drow7 + i1]
                dvalue = dt + real(0.34150635094610965) * dt4[drow4 + i1] + (dt2 + real(-0.09150635094610965) * dt4[drow8 + i1])
                dt5[drow9 + i1] = dvalue
    for i0 in range(first, last):
        row = t3_rows[i0]
        row2 = t4_rows[i0]
        wrapped = wrap(i0, 4, H)
        row3 = t3_rows[wrapped]
        row4 = t4_rows[wrapped]
        wrapped2 = wrap(i0, -4, H)
        row5 = t3_rows[wrapped2]
        row6 = t4_rows[wrapped2]
        wrapped3 = wrap(i0, -8, H)
        row7 = t3_rows[wrapped3]
        row8 = t4_rows[wrapped3]
        row9 = t5_rows[i0]
        for i1 in simd(0, W):
            t = real(-0.15849364905389032) * t3[row + i1] + real(0.5915063509461096) * t4[row2 + i1] + real(-0.09150635094610965) * t3[row3 + i1]
            t2 = real(0.5915063509461096) * t3[row5 + i1] + real(0.15849364905389032) * t4[row6 + i1] + real(-0.34150635094610965) * t3[row7 + i1]
            value = t + real(0.34150635094610965) * t4[row4 + i1] + (t2 + real(-0.09150635094610965) * t4[row8 + i1])
            t5[row9 + i1] = value


@kernel.reaching()
def step_tangent__t3(first, last, D, H, W, t5, p2_ad2, dt5, dp2_ad2, t6, dt6, t5_rows, dt5_rows, t6_rows, dt6_rows):
    for i0 in range(first, last):
        row2 = i0 * W
        for d in range(D):
            drow = dt5_rows[d * H + i0]
            drow2 = d * W * H + row2
            drow3 = dt6_rows[d * H + i0]
            for i1 in simd(0, W):
                wrapped = wrap(i1, 2, W)
                wrapped2 = wrap(i1, -2, W)
                wrapped3 = wrap(i1, -4, W)
                dt = real(0.5915063509461096) * dt5[drow + i1] + real(-0.15849364905389032) * dp2_ad2[drow2 + i1] + real(0.34150635094610965) * dt5[drow + wrapped]
                dt2 = real(0.15849364905389032) * dt5[drow + wrapped2] + real(0.5915063509461096) * dp2_ad2[drow2 + wrapped2] + real(-0.09150635094610965) * dt5[drow + wrapped3]
                dvalue = dt + real(-0.09150635094610965) * dp2_ad2[drow2 + wrapped] + (dt2 + real(-0.34150635094610965) * dp2_ad2[drow2 + wrapped3])
                dt6[drow3 + i1] = dvalue
    for i0 in range(first, last):
        row = t5_rows[i0]
        row2 = i0 * W
        row3 = t6_rows[i0]
        for i1 in simd(0, W):
            wrapped = wrap(i1, 2, W)
            t = real(0.5915063509461096) * t5[row + i1] + real(-0.15849364905389032) * p2_ad2[row2 + i1] + real(0.34150635094610965) * t5[row + wrapped]
            wrapped2 = wrap(i1, -2, W)
            wrapped3 = wrap(i1, -4, W)
            t2 = real(0.15849364905389032) * t5[row + wrapped2] + real(0.5915063509461096) * p2_ad2[row2 + wrapped2] + real(-0.09150635094610965) * t5[row + wrapped3]
            value = t + real(-0.09150635094610965) * p2_ad2[row2 + wrapped] + (t2 + real(-0.34150635094610965) * p2_ad2[row2 + wrapped3])
            t6[row3 + i1] = value


@kernel.joining(top=4, bottom=2)
@kernel.reaching(t2=(1, -4, 2), t6=(1, -4, 2), dt2=(1, -4, 2), dt6=(1, -4, 2))
def step_tangent__t4(first, last, D, H, W, t2, t6, dt2, dt6, t7, dt7, t2_rows, t6_rows, dt2_rows, dt6_rows, t7_rows, dt7_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 2, H)
        wrapped2 = wrap(i0, -2, H)
        wrapped3 = wrap(i0, -4, H)
        for d in range(D):
            drow = dt2_rows[d * H + i0]
            drow2 = dt6_rows[d * H + i0]
            drow3 = dt2_rows[d * H + wrapped]
            drow4 = dt6_rows[d * H + wrapped]
            drow5 = dt2_rows[d * H + wrapped2]
            drow6 = dt6_rows[d * H + wrapped2]
            drow7 = dt2_rows[d * H + wrapped3]
            drow8 = dt6_rows[d * H + wrapped3]
            drow9 = dt7_rows[d * H + i0]
            for i1 in simd(0, W):
                dt = real(-0.15849364905389032) * dt2[drow + i1] + real(0.5915063509461096) * dt6[drow2 + i1] + real(-0.09150635094610965) * dt2[drow3 + i1]
                dt3 = real(0.5915063509461096) * dt2[drow5 + i1] + real(0.15849364905389032) * dt6[drow6 + i1] + real(-0.34150635094610965) * dt2[drow7 + i1]
                dvalue = dt + real(0.34150635094610965) * dt6[drow4 + i1] + (dt3 + real(-0.09150635094610965) * dt6[drow8 + i1])
                dt7[drow9 + i1] = dvalue
    for i0 in range(first, last):
        row = t2_rows[i0]
        row2 = t6_rows[i0]
        wrapped = wrap(i0, 2, H)
        row3 = t2_rows[wrapped]
        row4 = t6_rows[wrapped]
        wrapped2 = wrap(i0, -2, H)
        row5 = t2_rows[wrapped2]
        row6 = t6_rows[wrapped2]
        wrapped3 = wrap(i0, -4, H)
        row7 = t2_rows[wrapped3]
        row8 = t6_rows[wrapped3]
        row9 = t7_rows[i0]
        for i1 in simd(0, W):
            t = real(-0.15849364905389032) * t2[row + i1] + real(0.5915063509461096) * t6[row2 + i1] + real(-0.09150635094610965) * t2[row3 + i1]
            t3 = real(0.5915063509461096) * t2[row5 + i1] + real(0.15849364905389032) * t6[row6 + i1] + real(-0.34150635094610965) * t2[row7 + i1]
            value = t + real(0.34150635094610965) * t6[row4 + i1] + (t3 + real(-0.09150635094610965) * t6[row8 + i1])
            t7[row9 + i1] = value


@kernel.reaching()
def step_tangent__t5(first, last, D, H, W, t7, p1_ad1, dt7, dp1_ad1, t8, dt8, t7_rows, dt7_rows, t8_rows, dt8_rows):
    for i0 in range(first, last):
        row2 = i0 * W
        for d in range(D):
            drow = dt7_rows[d * H + i0]
            drow2 = d * W * H + row2
            drow3 = dt8_rows[d * H + i0]
            for i1 in simd(0, W):
                wrapped = wrap(i1, 1, W)
                wrapped2 = wrap(i1, -1, W)
                wrapped3 = wrap(i1, -2, W)
                dt = real(0.5915063509461096) * dt7[drow + i1] + real(-0.15849364905389032) * dp1_ad1[drow2 + i1] + real(0.34150635094610965) * dt7[drow + wrapped]
                dt2 = real(0.15849364905389032) * dt7[drow + wrapped2] + real(0.5915063509461096) * dp1_ad1[drow2 + wrapped2] + real(-0.09150635094610965) * dt7[drow + wrapped3]
                dvalue = dt + real(-0.09150635094610965) * dp1_ad1[drow2 + wrapped] + (dt2 + real(-0.34150635094610965) * dp1_ad1[drow2 + wrapped3])
                dt8[drow3 + i1] = dvalue
    for i0 in range(first, last):
        row = t7_rows[i0]
        row2 = i0 * W
        row3 = t8_rows[i0]
        for i1 in simd(0, W):
            wrapped = wrap(i1, 1, W)
            t = real(0.5915063509461096) * t7[row + i1] + real(-0.15849364905389032) * p1_ad1[row2 + i1] + real(0.34150635094610965) * t7[row + wrapped]
            wrapped2 = wrap(i1, -1, W)
            wrapped3 = wrap(i1, -2, W)
            t2 = real(0.15849364905389032) * t7[row + wrapped2] + real(0.5915063509461096) * p1_ad1[row2 + wrapped2] + real(-0.09150635094610965) * t7[row + wrapped3]
            value = t + real(-0.09150635094610965) * p1_ad1[row2 + wrapped] + (t2 + real(-0.34150635094610965) * p1_ad1[row2 + wrapped3])
            t8[row3 + i1] = value


@kernel.joining(top=2, bottom=1)
@kernel.reaching(t=(1, -2, 1), t8=(1, -2, 1), dt=(1, -2, 1), dt8=(1, -2, 1))
def step_tangent__t6(first, last, D, H, W, x, tau, t, t8, signs, dx, dt, dt8, t9, t10, dt9, dt10, t_rows, t8_rows, dt_rows, dt8_rows, t9_rows, dt9_rows):
    tau_ = tau[0]
    for i0 in range(first, last):
        row = i0 * W
        row2 = t_rows[i0]
        row3 = t8_rows[i0]
        wrapped = wrap(i0, 1, H)
        row4 = t_rows[wrapped]
        row5 = t8_rows[wrapped]
        wrapped2 = wrap(i0, -1, H)
        row6 = t_rows[wrapped2]
        row7 = t8_rows[wrapped2]
        wrapped3 = wrap(i0, -2, H)
        row8 = t_rows[wrapped3]
        row9 = t8_rows[wrapped3]
        row10 = t9_rows[i0]
        for d in range(D):
            drow = d * W * H + row
            drow2 = dt_rows[d * H + i0]
            drow3 = dt8_rows[d * H + i0]
            drow4 = dt_rows[d * H + wrapped]
            drow5 = dt8_rows[d * H + wrapped]
            drow6 = dt_rows[d * H + wrapped2]
            drow7 = dt8_rows[d * H + wrapped2]
            drow8 = dt_rows[d * H + wrapped3]
            drow9 = dt8_rows[d * H + wrapped3]
            drow10 = dt9_rows[d * H + i0]
            for i1 in simd(0, W):
                t2 = real(-0.15849364905389032) * t[row2 + i1] + real(0.5915063509461096) * t8[row3 + i1] + real(-0.09150635094610965) * t[row4 + i1]
                t3 = real(0.5915063509461096) * t[row6 + i1] + real(0.15849364905389032) * t8[row7 + i1] + real(-0.34150635094610965) * t[row8 + i1]
                t4 = tau_ * (t2 + real(0.34150635094610965) * t8[row5 + i1] + (t3 + real(-0.09150635094610965) * t8[row9 + i1]))
                t5 = x[row + i1] - t4
                signs_ = signs[row + i1]
                dt2 = real(-0.15849364905389032) * dt[drow2 + i1] + real(0.5915063509461096) * dt8[drow3 + i1] + real(-0.09150635094610965) * dt[drow4 + i1]
                dt3 = real(0.5915063509461096) * dt[drow6 + i1] + real(0.15849364905389032) * dt8[drow7 + i1] + real(-0.34150635094610965) * dt[drow8 + i1]
                dt4 = tau_ * (dt2 + real(0.34150635094610965) * dt8[drow5 + i1] + (dt3 + real(-0.09150635094610965) * dt8[drow9 + i1]))
                dt5 = dx[drow + i1] - dt4
                value = t5 * signs_
                dvalue = signs_ * dt5
                t9[row10 + i1] = t5
                t10[row + i1] = value
                dt9[drow10 + i1] = dt5
                dt10[drow + i1] = dvalue


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step_tangent__t7(first, last, D, H, W, from_signs_tau, weight, dct, y, ddct, dy, t11, dt11):
    from_signs_tau_ = from_signs_tau[0]
    for i0 in range(first, last):
        row = i0 * W
        for d in range(D):
            drow = d * W * H + row
            for i1 in simd(0, W):
                weight_ = weight[row + i1]
                t = real(1.0) + from_signs_tau_ * weight_
                t2 = where(t > real(0.0), real(1) / t, real(0.0))
                value = t2 * (dct[row + i1] + from_signs_tau_ * (weight_ * y[row + i1]))
                dvalue = t2 * (ddct[drow + i1] + from_signs_tau_ * (weight_ * dy[drow + i1]))
                t11[row + i1] = value
                dt11[drow + i1] = dvalue


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step_tangent__x(first, last, D, H, W, x, relax, t9, from_signs2, signs, t10, t11, dx, dt9, dt10, dt11, w, dw, t9_rows, dt9_rows, w_rows, dw_rows):
    from_signs2_ = from_signs2[0]
    relax_ = relax[0]
    for i0 in range(first, last):
        row = t9_rows[i0]
        row2 = i0 * W
        row3 = w_rows[i0]
        for d in range(D):
            final = d == D - 1
            drow = dt9_rows[d * H + i0]
            drow2 = d * W * H + row2
            drow3 = dw_rows[d * H + i0]
            for i1 in simd(0, W):
                signs_ = signs[row2 + i1]
                u = t9[row + i1] - from_signs2_ * (signs_ * (t10[row2 + i1] - t11[row2 + i1]))
                du = dt9[drow + i1] - from_signs2_ * (signs_ * (dt10[drow2 + i1] - dt11[drow2 + i1]))
                x_ = x[row2 + i1]
                x_next = x_ + relax_ * (u - x_)
                dx_ = dx[drow2 + i1]
                dx_next = dx_ + relax_ * (du - dx_)
                w2 = real(2.0) * u - x_
                dw2 = real(2.0) * du - dx_
                x[row2 + i1] = where(final, x_next, x[row2 + i1])
                dx[drow2 + i1] = dx_next
                w[row3 + i1] = w2
                dw[drow3 + i1] = dw2


@kernel.joining(top=1, bottom=2)
@kernel.reaching(w=(1, -1, 2), dw=(1, -1, 2))
def step_tangent__t8(first, last, D, H, W, w, dw, t12, dt12, t13, dt13, w_rows, dw_rows, t12_rows, dt12_rows, t13_rows, dt13_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 2, H)
        wrapped2 = wrap(i0, 1, H)
        wrapped3 = wrap(i0, -1, H)
        for d in range(D):
            drow = dw_rows[d * H + wrapped]
            drow2 = dw_rows[d * H + wrapped2]
            drow3 = dw_rows[d * H + i0]
            drow4 = dw_rows[d * H + wrapped3]
            drow5 = dt12_rows[d * H + i0]
            drow6 = dt13_rows[d * H + i0]
            for i1 in simd(0, W):
                dw_ = dw[drow + i1]
                dw_2 = dw[drow2 + i1]
                dw_3 = dw[drow3 + i1]
                dw_4 = dw[drow4 + i1]
                dvalue = real(-0.09150635094610965) * dw_ + real(0.15849364905389032) * dw_2 + real(0.5915063509461096) * dw_3 + real(0.34150635094610965) * dw_4
                dvalue2 = real(-0.34150635094610965) * dw_ + real(0.5915063509461096) * dw_2 + real(-0.15849364905389032) * dw_3 + real(-0.09150635094610965) * dw_4
                dt12[drow5 + i1] = dvalue
                dt13[drow6 + i1] = dvalue2
    for i0 in range(first, last):
        wrapped = wrap(i0, 2, H)
        row = w_rows[wrapped]
        wrapped2 = wrap(i0, 1, H)
        row2 = w_rows[wrapped2]
        row3 = w_rows[i0]
        wrapped3 = wrap(i0, -1, H)
        row4 = w_rows[wrapped3]
        row5 = t12_rows[i0]
        row6 = t13_rows[i0]
        for i1 in simd(0, W):
            w_ = w[row + i1]
            w_2 = w[row2 + i1]
            w_3 = w[row3 + i1]
            w_4 = w[row4 + i1]
            value = real(-0.09150635094610965) * w_ + real(0.15849364905389032) * w_2 + real(0.5915063509461096) * w_3 + real(0.34150635094610965) * w_4
            value2 = real(-0.34150635094610965) * w_ + real(0.5915063509461096) * w_2 + real(-0.15849364905389032) * w_3 + real(-0.09150635094610965) * w_4
            t12[row5 + i1] = value
            t13[row6 + i1] = value2


@kernel.reaching()
def step_tangent__p1_ad(first, last, D, H, W, from_relax, p1_ad1, relax_sigma1, lam1, one_over_sigma1_lam1, one_over_sigma1, t12, dp1_ad1, done_over_sigma1_lam1, dt12, p1_da1, t13, dp1_da1, dt13, p1_dd1, dp1_dd1, t14, dt14, t12_rows, dt12_rows, t13_rows, dt13_rows, t14_rows, dt14_rows):
    from_relax_ = from_relax[0]
    relax_sigma1_ = relax_sigma1[0]
    test = lam1[0] > real(0.0)
    one_over_sigma1_lam1_ = one_over_sigma1_lam1[0]
    one_over_sigma1_ = one_over_sigma1[0]
    for i0 in range(first, last):
        row = i0 * W
        row2 = t12_rows[i0]
        row3 = t13_rows[i0]
        row4 = t14_rows[i0]
        for d in range(D):
            final = d == D - 1
            drow = d * W * H + row
            done_over_sigma1_lam1_ = done_over_sigma1_lam1[d]
            drow2 = dt12_rows[d * H + i0]
            drow3 = dt13_rows[d * H + i0]
            drow4 = dt14_rows[d * H + i0]
            for i1 in simd(0, W):
                p1_ad1_ = p1_ad1[row + i1]
                wrapped = wrap(i1, 2, W)
                t12_ = t12[row2 + wrapped]
                wrapped2 = wrap(i1, 1, W)
                t12_2 = t12[row2 + wrapped2]
                t12_3 = t12[row2 + i1]
                wrapped3 = wrap(i1, -1, W)
                t12_4 = t12[row2 + wrapped3]
                t = one_over_sigma1_ * p1_ad1_ + (real(-0.34150635094610965) * t12_ + real(0.5915063509461096) * t12_2 + real(-0.15849364905389032) * t12_3 + real(-0.09150635094610965) * t12_4)
                test2 = one_over_sigma1_lam1_ < absolute(t)
                t2 = where(t > real(0.0), real(1.0), where(t < real(0.0), real(-1.0), real(0.0)))
                p1_next_ad1 = from_relax_ * p1_ad1_ + relax_sigma1_ * where(test, where(test2, one_over_sigma1_lam1_ * t2, t), real(0.0))
                dp1_ad1_ = dp1_ad1[drow + i1]
                dt12_ = dt12[drow2 + wrapped]
                dt12_2 = dt12[drow2 + wrapped2]
                dt12_3 = dt12[drow2 + i1]
                dt12_4 = dt12[drow2 + wrapped3]
                dt = one_over_sigma1_ * dp1_ad1_ + (real(-0.34150635094610965) * dt12_ + real(0.5915063509461096) * dt12_2 + real(-0.15849364905389032) * dt12_3 + real(-0.09150635094610965) * dt12_4)
                dp1_next_ad1 = from_relax_ * dp1_ad1_ + relax_sigma1_ * where(test, where(test2, done_over_sigma1_lam1_ * t2, dt), real(0.0))
                p1_da1_ = p1_da1[row + i1]
                t13_ = t13[row3 + wrapped]
                t13_2 = t13[row3 + wrapped2]
                t13_3 = t13[row3 + i1]
                t13_4 = t13[row3 + wrapped3]
                t3 = one_over_sigma1_ * p1_da1_ + (real(-0.09150635094610965) * t13_ + real(0.15849364905389032) * t13_2 + real(0.5915063509461096) * t13_3 + real(0.34150635094610965) * t13_4)
                test3 = one_over_sigma1_lam1_ < absolute(t3)
                t4 = where(t3 > real(0.0), real(1.0), where(t3 < real(0.0), real(-1.0), real(0.0)))
                p1_next_da1 = from_relax_ * p1_da1_ + relax_sigma1_ * where(test, where(test3, one_over_sigma1_lam1_ * t4, t3), real(0.0))
                dp1_da1_ = dp1_da1[drow + i1]
                dt13_ = dt13[drow3 + wrapped]
                dt13_2 = dt13[drow3 + wrapped2]
                dt13_3 = dt13[drow3 + i1]
                dt13_4 = dt13[drow3 + wrapped3]
                dt2 = one_over_sigma1_ * dp1_da1_ + (real(-0.09150635094610965) * dt13_ + real(0.15849364905389032) * dt13_2 + real(0.5915063509461096) * dt13_3 + real(0.34150635094610965) * dt13_4)
                dp1_next_da1 = from_relax_ * dp1_da1_ + relax_sigma1_ * where(test, where(test3, done_over_sigma1_lam1_ * t4, dt2), real(0.0))
                p1_dd1_ = p1_dd1[row + i1]
                t5 = one_over_sigma1_ * p1_dd1_ + (real(-0.34150635094610965) * t13_ + real(0.5915063509461096) * t13_2 + real(-0.15849364905389032) * t13_3 + real(-0.09150635094610965) * t13_4)
                test4 = one_over_sigma1_lam1_ < absolute(t5)
                t6 = where(t5 > real(0.0), real(1.0), where(t5 < real(0.0), real(-1.0), real(0.0)))
                p1_next_dd1 = from_relax_ * p1_dd1_ + relax_sigma1_ * where(test, where(test4, one_over_sigma1_lam1_ * t6, t5), real(0.0))
                dp1_dd1_ = dp1_dd1[drow + i1]
                dt3 = one_over_sigma1_ * dp1_dd1_ + (real(-0.34150635094610965) * dt13_ + real(0.5915063509461096) * dt13_2 + real(-0.15849364905389032) * dt13_3 + real(-0.09150635094610965) * dt13_4)
                dp1_next_dd1 = from_relax_ * dp1_dd1_ + relax_sigma1_ * where(test, where(test4, done_over_sigma1_lam1_ * t6, dt3), real(0.0))
                value = real(-0.09150635094610965) * t12_ + real(0.15849364905389032) * t12_2 + real(0.5915063509461096) * t12_3 + real(0.34150635094610965) * t12_4
                dvalue = real(-0.09150635094610965) * dt12_ + real(0.15849364905389032) * dt12_2 + real(0.5915063509461096) * dt12_3 + real(0.34150635094610965) * dt12_4
                p1_ad1[row + i1] = where(final, p1_next_ad1, p1_ad1[row + i1])
                dp1_ad1[drow + i1] = dp1_next_ad1
                p1_da1[row + i1] = where(final, p1_next_da1, p1_da1[row + i1])
                dp1_da1[drow + i1] = dp1_next_da1
                p1_dd1[row + i1] = where(final, p1_next_dd1, p1_dd1[row + i1])
                dp1_dd1[drow + i1] = dp1_next_dd1
                t14[row4 + i1] = value
                dt14[drow4 + i1] = dvalue


@kernel.joining(top=2, bottom=4)
@kernel.reaching(t14=(1, -2, 4), dt14=(1, -2, 4))
def step_tangent__t9(first, last, D, H, W, t14, dt14, t15, dt15, t16, dt16, t14_rows, dt14_rows, t15_rows, dt15_rows, t16_rows, dt16_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 4, H)
        wrapped2 = wrap(i0, 2, H)
        wrapped3 = wrap(i0, -2, H)
        for d in range(D):
            drow = dt14_rows[d * H + wrapped]
            drow2 = dt14_rows[d * H + wrapped2]
            drow3 = dt14_rows[d * H + i0]
            drow4 = dt14_rows[d * H + wrapped3]
            drow5 = dt15_rows[d * H + i0]
            drow6 = dt16_rows[d * H + i0]
            for i1 in simd(0, W):
                dt14_ = dt14[drow + i1]
                dt14_2 = dt14[drow2 + i1]
                dt14_3 = dt14[drow3 + i1]
                dt14_4 = dt14[drow4 + i1]
                dvalue = real(-0.09150635094610965) * dt14_ + real(0.15849364905389032) * dt14_2 + real(0.5915063509461096) * dt14_3 + real(0.34150635094610965) * dt14_4
                dvalue2 = real(-0.34150635094610965) * dt14_ + real(0.5915063509461096) * dt14_2 + real(-0.15849364905389032) * dt14_3 + real(-0.09150635094610965) * dt14_4
                dt15[drow5 + i1] = dvalue
                dt16[drow6 + i1] = dvalue2
    for i0 in range(first, last):
        wrapped = wrap(i0, 4, H)
        row = t14_rows[wrapped]
        wrapped2 = wrap(i0, 2, H)
        row2 = t14_rows[wrapped2]
        row3 = t14_rows[i0]
        wrapped3 = wrap(i0, -2, H)
        row4 = t14_rows[wrapped3]
        row5 = t15_rows[i0]
        row6 = t16_rows[i0]
        for i1 in simd(0, W):
            t14_ = t14[row + i1]
            t14_2 = t14[row2 + i1]
            t14_3 = t14[row3 + i1]
            t14_4 = t14[row4 + i1]
            value = real(-0.09150635094610965) * t14_ + real(0.15849364905389032) * t14_2 + real(0.5915063509461096) * t14_3 + real(0.34150635094610965) * t14_4
            value2 = real(-0.34150635094610965) * t14_ + real(0.5915063509461096) * t14_2 + real(-0.15849364905389032) * t14_3 + real(-0.09150635094610965) * t14_4
            t15[row5 + i1] = value
            t16[row6 + i1] = value2


@kernel.reaching()
def step_tangent__p2_ad(first, last, D, H, W, from_relax, p2_ad2, relax_sigma2, lam2, one_over_sigma2_lam2, one_over_sigma2, t15, dp2_ad2, done_over_sigma2_lam2, dt15, p2_da2, t16, dp2_da2, dt16, p2_dd2, dp2_dd2, t17, dt17, t15_rows, dt15_rows, t16_rows, dt16_rows, t17_rows, dt17_rows):
    from_relax_ = from_relax[0]
    relax_sigma2_ = relax_sigma2[0]
    test = lam2[0] > real(0.0)
    one_over_sigma2_lam2_ = one_over_sigma2_lam2[0]
    one_over_sigma2_ = one_over_sigma2[0]
    for i0 in range(first, last):
        row = i0 * W
        row2 = t15_rows[i0]
        row3 = t16_rows[i0]
        row4 = t17_rows[i0]
        for d in range(D):
            final = d == D - 1
            drow = d * W * H + row
            done_over_sigma2_lam2_ = done_over_sigma2_lam2[d]
            drow2 = dt15_rows[d * H + i0]
            drow3 = dt16_rows[d * H + i0]
            drow4 = dt17_rows[d * H + i0]
            for i1 in simd(0, W):
                p2_ad2_ = p2_ad2[row + i1]
                wrapped = wrap(i1, 4, W)
                t15_ = t15[row2 + wrapped]
                wrapped2 = wrap(i1, 2, W)
                t15_2 = t15[row2 + wrapped2]
                t15_3 = t15[row2 + i1]
                wrapped3 = wrap(i1, -2, W)
                t15_4 = t15[row2 + wrapped3]
                t = one_over_sigma2_ * p2_ad2_ + (real(-0.34150635094610965) * t15_ + real(0.5915063509461096) * t15_2 + real(-0.15849364905389032) * t15_3 + real(-0.09150635094610965) * t15_4)
                test2 = one_over_sigma2_lam2_ < absolute(t)
                t2 = where(t > real(0.0), real(1.0), where(t < real(0.0), real(-1.0), real(0.0)))
                p2_next_ad2 = from_relax_ * p2_ad2_ + relax_sigma2_ * where(test, where(test2, one_over_sigma2_lam2_ * t2, t), real(0.0))
                dp2_ad2_ = dp2_ad2[drow + i1]
                dt15_ = dt15[drow2 + wrapped]
                dt15_2 = dt15[drow2 + wrapped2]
                dt15_3 = dt15[drow2 + i1]
                dt15_4 = dt15[drow2 + wrapped3]
                dt = one_over_sigma2_ * dp2_ad2_ + (real(-0.34150635094610965) * dt15_ + real(0.5915063509461096) * dt15_2 + real(-0.15849364905389032) * dt15_3 + real(-0.09150635094610965) * dt15_4)
                dp2_next_ad2 = from_relax_ * dp2_ad2_ + relax_sigma2_ * where(test, where(test2, done_over_sigma2_lam2_ * t2, dt), real(0.0))
                p2_da2_ = p2_da2[row + i1]
                t16_ = t16[row3 + wrapped]
                t16_2 = t16[row3 + wrapped2]
                t16_3 = t16[row3 + i1]
                t16_4 = t16[row3 + wrapped3]
                t3 = one_over_sigma2_ * p2_da2_ + (real(-0.09150635094610965) * t16_ + real(0.15849364905389032) * t16_2 + real(0.5915063509461096) * t16_3 + real(0.34150635094610965) * t16_4)
                test3 = one_over_sigma2_lam2_ < absolute(t3)
                t4 = where(t3 > real(0.0), real(1.0), where(t3 < real(0.0), real(-1.0), real(0.0)))
                p2_next_da2 = from_relax_ * p2_da2_ + relax_sigma2_ * where(test, where(test3, one_over_sigma2_lam2_ * t4, t3), real(0.0))
                dp2_da2_ = dp2_da2[drow + i1]
                dt16_ = dt16[drow3 + wrapped]
                dt16_2 = dt16[drow3 + wrapped2]
                dt16_3 = dt16[drow3 + i1]
                dt16_4 = dt16[drow3 + wrapped3]
                dt2 = one_over_sigma2_ * dp2_da2_ + (real(-0.09150635094610965) * dt16_ + real(0.15849364905389032) * dt16_2 + real(0.5915063509461096) * dt16_3 + real(0.34150635094610965) * dt16_4)
                dp2_next_da2 = from_relax_ * dp2_da2_ + relax_sigma2_ * where(test, where(test3, done_over_sigma2_lam2_ * t4, dt2), real(0.0))
                p2_dd2_ = p2_dd2[row + i1]
                t5 = one_over_sigma2_ * p2_dd2_ + (real(-0.34150635094610965) * t16_ + real(0.5915063509461096) * t16_2 + real(-0.15849364905389032) * t16_3 + real(-0.09150635094610965) * t16_4)
                test4 = one_over_sigma2_lam2_ < absolute(t5)
                t6 = where(t5 > real(0.0), real(1.0), where(t5 < real(0.0), real(-1.0), real(0.0)))
                p2_next_dd2 = from_relax_ * p2_dd2_ + relax_sigma2_ * where(test, where(test4, one_over_sigma2_lam2_ * t6, t5), real(0.0))
                dp2_dd2_ = dp2_dd2[drow + i1]
                dt3 = one_over_sigma2_ * dp2_dd2_ + (real(-0.34150635094610965) * dt16_ + real(0.5915063509461096) * dt16_2 + real(-0.15849364905389032) * dt16_3 + real(-0.09150635094610965) * dt16_4)
                dp2_next_dd2 = from_relax_ * dp2_dd2_ + relax_sigma2_ * where(test, where(test4, done_over_sigma2_lam2_ * t6, dt3), real(0.0))
                value = real(-0.09150635094610965) * t15_ + real(0.15849364905389032) * t15_2 + real(0.5915063509461096) * t15_3 + real(0.34150635094610965) * t15_4
                dvalue = real(-0.09150635094610965) * dt15_ + real(0.15849364905389032) * dt15_2 + real(0.5915063509461096) * dt15_3 + real(0.34150635094610965) * dt15_4
                p2_ad2[row + i1] = where(final, p2_next_ad2, p2_ad2[row + i1])
                dp2_ad2[drow + i1] = dp2_next_ad2
                p2_da2[row + i1] = where(final, p2_next_da2, p2_da2[row + i1])
                dp2_da2[drow + i1] = dp2_next_da2
                p2_dd2[row + i1] = where(final, p2_next_dd2, p2_dd2[row + i1])
                dp2_dd2[drow + i1] = dp2_next_dd2
                t17[row4 + i1] = value
                dt17[drow4 + i1] = dvalue


@kernel.joining(top=4, bottom=8)
@kernel.reaching(t17=(1, -4, 8), dt17=(1, -4, 8))
def step_tangent__t10(first, last, D, H, W, t17, dt17, t18, dt18, t19, dt19, t17_rows, dt17_rows, t18_rows, dt18_rows, t19_rows, dt19_rows):
    for i0 in range(first, last):
        wrapped = wrap(i0, 8, H)
        wrapped2 = wrap(i0, 4, H)
        wrapped3 = wrap(i0, -4, H)
        for d in range(D):
            drow = dt17_rows[d * H + wrapped]
            drow2 = dt17_rows[d * H + wrapped2]
            drow3 = dt17_rows[d * H + i0]
            drow4 = dt17_rows[d * H + wrapped3]
            drow5 = dt18_rows[d * H + i0]
            drow6 = dt19_rows[d * H + i0]
            for i1 in simd(0, W):
                dt17_ = dt17[drow + i1]
                dt17_2 = dt17[drow2 + i1]
                dt17_3 = dt17[drow3 + i1]
                dt17_4 = dt17[drow4 + i1]
                dvalue = real(-0.09150635094610965) * dt17_ + real(0.15849364905389032) * dt17_2 + real(0.5915063509461096) * dt17_3 + real(0.34150635094610965) * dt17_4
                dvalue2 = real(-0.34150635094610965) * dt17_ + real(0.5915063509461096) * dt17_2 + real(-0.15849364905389032) * dt17_3 + real(-0.09150635094610965) * dt17_4
                dt18[drow5 + i1] = dvalue
                dt19[drow6 + i1] = dvalue2
    for i0 in range(first, last):
        wrapped = wrap(i0, 8, H)
        row = t17_rows[wrapped]
        wrapped2 = wrap(i0, 4, H)
        row2 = t17_rows[wrapped2]
        row3 = t17_rows[i0]
        wrapped3 = wrap(i0, -4, H)
        row4 = t17_rows[wrapped3]
        row5 = t18_rows[i0]
        row6 = t19_rows[i0]
        for i1 in simd(0, W):
            t17_ = t17[row + i1]
            t17_2 = t17[row2 + i1]
            t17_3 = t17[row3 + i1]
            t17_4 = t17[row4 + i1]
            value = real(-0.09150635094610965) * t17_ + real(0.15849364905389032) * t17_2 + real(0.5915063509461096) * t17_3 + real(0.34150635094610965) * t17_4
            value2 = real(-0.34150635094610965) * t17_ + real(0.5915063509461096) * t17_2 + real(-0.15849364905389032) * t17_3 + real(-0.09150635094610965) * t17_4
            t18[row5 + i1] = value
            t19[row6 + i1] = value2


@kernel.reaching()
def step_tangent__p3_ad(first, last, D, H, W, from_relax, p3_ad3, relax_sigma3, lam3, one_over_sigma3_lam3, one_over_sigma3, t18, dp3_ad3, done_over_sigma3_lam3, dt18, p3_da3, t19, dp3_da3, dt19, p3_dd3, dp3_dd3, t18_rows, dt18_rows, t19_rows, dt19_rows):
    from_relax_ = from_relax[0]
    relax_sigma3_ = relax_sigma3[0]
    test = lam3[0] > real(0.0)
    one_over_sigma3_lam3_ = one_over_sigma3_lam3[0]
    one_over_sigma3_ = one_over_sigma3[0]
    for i0 in range(first, last):
        row = i0 * W
        row2 = t18_rows[i0]
        row3 = t19_rows[i0]
        for d in range(D):
            final = d == D - 1
            drow = d * W * H + row
            done_over_sigma3_lam3_ = done_over_sigma3_lam3[d]
            drow2 = dt18_rows[d * H + i0]
            drow3 = dt19_rows[d * H + i0]
            for i1 in simd(0, W):
                p3_ad3_ = p3_ad3[row + i1]
                wrapped = wrap(i1, 8, W)
                wrapped2 = wrap(i1, 4, W)
                t = real(-0.34150635094610965) * t18[row2 + wrapped] + real(0.5915063509461096) * t18[row2 + wrapped2] + real(-0.15849364905389032) * t18[row2 + i1]
                wrapped3 = wrap(i1, -4, W)
                t2 = one_over_sigma3_ * p3_ad3_ + (t + real(-0.09150635094610965) * t18[row2 + wrapped3])
                test2 = one_over_sigma3_lam3_ < absolute(t2)
                t3 = where(t2 > real(0.0), real(1.0), where(t2 < real(0.0), real(-1.0), real(0.0)))
                p3_next_ad3 = from_relax_ * p3_ad3_ + relax_sigma3_ * where(test, where(test2, one_over_sigma3_lam3_ * t3, t2), real(0.0))
                dp3_ad3_ = dp3_ad3[drow + i1]
                dt = real(-0.34150635094610965) * dt18[drow2 + wrapped] + real(0.5915063509461096) * dt18[drow2 + wrapped2] + real(-0.15849364905389032) * dt18[drow2 + i1]
                dt2 = where(test, where(test2, done_over_sigma3_lam3_ * t3, one_over_sigma3_ * dp3_ad3_ + (dt + real(-0.09150635094610965) * dt18[drow2 + wrapped3])), real(0.0))
                dp3_next_ad3 = from_relax_ * dp3_ad3_ + relax_sigma3_ * dt2
                p3_da3_ = p3_da3[row + i1]
                t19_ = t19[row3 + wrapped]
                t19_2 = t19[row3 + wrapped2]
                t19_3 = t19[row3 + i1]
                t19_4 = t19[row3 + wrapped3]
                t4 = one_over_sigma3_ * p3_da3_ + (real(-0.09150635094610965) * t19_ + real(0.15849364905389032) * t19_2 + real(0.5915063509461096) * t19_3 + real(0.34150635094610965) * t19_4)
                test3 = one_over_sigma3_lam3_ < absolute(t4)
                t5 = where(t4 > real(0.0), real(1.0), where(t4 < real(0.0), real(-1.0), real(0.0)))
                p3_next_da3 = from_relax_ * p3_da3_ + relax_sigma3_ * where(test, where(test3, one_over_sigma3_lam3_ * t5, t4), real(0.0))
                dp3_da3_ = dp3_da3[drow + i1]
                dt19_ = dt19[drow3 + wrapped]
                dt19_2 = dt19[drow3 + wrapped2]
                dt19_3 = dt19[drow3 + i1]
                dt19_4 = dt19[drow3 + wrapped3]
                dt3 = one_over_sigma3_ * dp3_da3_ + (real(-0.09150635094610965) * dt19_ + real(0.15849364905389032) * dt19_2 + real(0.5915063509461096) * dt19_3 + real(0.34150635094610965) * dt19_4)
                dp3_next_da3 = from_relax_ * dp3_da3_ + relax_sigma3_ * where(test, where(test3, done_over_sigma3_lam3_ * t5, dt3), real(0.0))
                p3_dd3_ = p3_dd3[row + i1]
                t6 = one_over_sigma3_ * p3_dd3_ + (real(-0.34150635094610965) * t19_ + real(0.5915063509461096) * t19_2 + real(-0.15849364905389032) * t19_3 + real(-0.09150635094610965) * t19_4)
                test4 = one_over_sigma3_lam3_ < absolute(t6)
                t7 = where(t6 > real(0.0), real(1.0), where(t6 < real(0.0), real(-1.0), real(0.0)))
                p3_next_dd3 = from_relax_ * p3_dd3_ + relax_sigma3_ * where(test, where(test4, one_over_sigma3_lam3_ * t7, t6), real(0.0))
                dp3_dd3_ = dp3_dd3[drow + i1]
                dt4 = one_over_sigma3_ * dp3_dd3_ + (real(-0.34150635094610965) * dt19_ + real(0.5915063509461096) * dt19_2 + real(-0.15849364905389032) * dt19_3 + real(-0.09150635094610965) * dt19_4)
                dp3_next_dd3 = from_relax_ * dp3_dd3_ + relax_sigma3_ * where(test, where(test4, done_over_sigma3_lam3_ * t7, dt4), real(0.0))
                p3_ad3[row + i1] = where(final, p3_next_ad3, p3_ad3[row + i1])
                dp3_ad3[drow + i1] = dp3_next_ad3
                p3_da3[row + i1] = where(final, p3_next_da3, p3_da3[row + i1])
                dp3_da3[drow + i1] = dp3_next_da3
                p3_dd3[row + i1] = where(final, p3_next_dd3, p3_dd3[row + i1])
                dp3_dd3[drow + i1] = dp3_next_dd3


def step_tangent(run, D, H, W, x, relax, tau, p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, p2_ad2, p1_ad1, from_signs2, signs, from_signs_tau, weight, y, dx, dp1_dd1, dp1_da1, dp2_dd2, dp2_da2, dp3_dd3, dp3_da3, dp3_ad3, dp2_ad2, dp1_ad1, dy, from_relax, relax_sigma1, lam1, one_over_sigma1_lam1, one_over_sigma1, done_over_sigma1_lam1, relax_sigma2, lam2, one_over_sigma2_lam2, one_over_sigma2, done_over_sigma2_lam2, relax_sigma3, lam3, one_over_sigma3_lam3, one_over_sigma3, done_over_sigma3_lam3):
    """One iteration of chambolle_pock, with tangents."""
    t = run.rows(H, W)
    t2 = run.rows(H, W)
    t3 = run.rows(H, W)
    t4 = run.rows(H, W)
    dt = run.rows(D, H, W)
    dt2 = run.rows(D, H, W)
    dt3 = run.rows(D, H, W)
    dt4 = run.rows(D, H, W)
    run.launch(step_tangent__t, (H, W), 0, [D, H, W], [p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, dp1_dd1, dp1_da1, dp2_dd2, dp2_da2, dp3_dd3, dp3_da3, dp3_ad3, t, t2, t3, t4, dt, dt2, dt3, dt4])
    t5 = run.rows(H, W)
    dt5 = run.rows(D, H, W)
    run.launch(step_tangent__t2, (H, W), 0, [D, H, W], [t3, t4, dt3, dt4, t5, dt5])
    t6 = run.rows(H, W)
    dt6 = run.rows(D, H, W)
    run.launch(step_tangent__t3, (H, W), 0, [D, H, W], [t5, p2_ad2, dt5, dp2_ad2, t6, dt6])
    t7 = run.rows(H, W)
    dt7 = run.rows(D, H, W)
    run.launch(step_tangent__t4, (H, W), 0, [D, H, W], [t2, t6, dt2, dt6, t7, dt7])
    t8 = run.rows(H, W)
    dt8 = run.rows(D, H, W)
    run.launch(step_tangent__t5, (H, W), 0, [D, H, W], [t7, p1_ad1, dt7, dp1_ad1, t8, dt8])
    t9 = run.rows(H, W)
    t10 = run.empty(H, W)
    dt9 = run.rows(D, H, W)
    dt10 = run.empty(D, H, W)
    run.launch(step_tangent__t6, (H, W), 0, [D, H, W], [x, tau, t, t8, signs, dx, dt, dt8, t9, t10, dt9, dt10])
    dct = run.empty(H, W)
    run.call(calls.dct, dct, t10, axes=(-2, -1))
    ddct = run.empty(D, H, W)
    run.call(calls.dct, ddct, dt10, axes=(-2, -1))
    t11 = run.empty(H, W)
    dt11 = run.empty(D, H, W)
    run.launch(step_tangent__t7, (H, W), 0, [D, H, W], [from_signs_tau, weight, dct, y, ddct, dy, t11, dt11])
    run.release(dct, ddct)
    run.call(calls.idct, t11, t11, axes=(-2, -1))
    run.call(calls.idct, dt11, dt11, axes=(-2, -1))
    w = run.rows(H, W)
    dw = run.rows(D, H, W)
    run.launch(step_tangent__x, (H, W), 0, [D, H, W], [x, relax, t9, from_signs2, signs, t10, t11, dx, dt9, dt10, dt11, w, dw])
    run.release(t10, t11, dt10, dt11)
    t12 = run.rows(H, W)
    dt12 = run.rows(D, H, W)
    t13 = run.rows(H, W)
    dt13 = run.rows(D, H, W)
    run.launch(step_tangent__t8, (H, W), 0, [D, H, W], [w, dw, t12, dt12, t13, dt13])
    t14 = run.rows(H, W)
    dt14 = run.rows(D, H, W)
    run.launch(step_tangent__p1_ad, (H, W), 0, [D, H, W], [from_relax, p1_ad1, relax_sigma1, lam1, one_over_sigma1_lam1, one_over_sigma1, t12, dp1_ad1, done_over_sigma1_lam1, dt12, p1_da1, t13, dp1_da1, dt13, p1_dd1, dp1_dd1, t14, dt14])
    t15 = run.rows(H, W)
    dt15 = run.rows(D, H, W)
    t16 = run.rows(H, W)
    dt16 = run.rows(D, H, W)
    run.launch(step_tangent__t9, (H, W), 0, [D, H, W], [t14, dt14, t15, dt15, t16, dt16])
    t17 = run.rows(H, W)
    dt17 = run.rows(D, H, W)
    run.launch(step_tangent__p2_ad, (H, W), 0, [D, H, W], [from_relax, p2_ad2, relax_sigma2, lam2, one_over_sigma2_lam2, one_over_sigma2, t15, dp2_ad2, done_over_sigma2_lam2, dt15, p2_da2, t16, dp2_da2, dt16, p2_dd2, dp2_dd2, t17, dt17])
    t18 = run.rows(H, W)
    dt18 = run.rows(D, H, W)
    t19 = run.rows(H, W)
    dt19 = run.rows(D, H, W)
    run.launch(step_tangent__t10, (H, W), 0, [D, H, W], [t17, dt17, t18, dt18, t19, dt19])
    run.launch(step_tangent__p3_ad, (H, W), 0, [D, H, W], [from_relax, p3_ad3, relax_sigma3, lam3, one_over_sigma3_lam3, one_over_sigma3, t18, dp3_ad3, done_over_sigma3_lam3, dt18, p3_da3, t19, dp3_da3, dt19, p3_dd3, dp3_dd3])
    return [
        'x', 'dx', 'p1_ad1', 'dp1_ad1', 'p1_da1', 'dp1_da1', 'p1_dd1', 'dp1_dd1', 'p2_ad2', 'dp2_ad2',
        'p2_da2', 'dp2_da2', 'p2_dd2', 'dp2_dd2', 'p3_ad3', 'dp3_ad3', 'p3_da3', 'dp3_da3', 'p3_dd3',
        'dp3_dd3',
    ]


def setup(xp, real, H, W, signs, weight, eps):
    """What depends on the data alone."""
    H2 = H // 256
    H3 = (H*W) // 65536
    t = calls.largest(signs * signs, rank=2)
    t2 = real(H*W)
    t3 = calls.dct(signs, axes=(-2, -1))
    t4 = xp.where(weight > 0.0, real(1.0), 0.0) * t3
    t5 = views.total(t4 * t4, (-2, -1))
    t6 = xp.sqrt(calls.largest(weight, rank=2)) * xp.sqrt(t)
    t7 = t6 * t6
    t8 = 50.0 * t7
    return {
        'from_signs': t,
        'from_signs2': xp.where(t > 0.0, 1 / t, 0.0),
        'from_signs3': 0.0001 * t * t2,
        'from_signs4': t3,
        'from_weight_signs': t5,
        'from_weight_signs2': 1 / t5,
        'from_sizes': 1 / t2,
        'from_weight_signs3': t7,
        'from_weight_signs4': xp.where(t7 > 0.0, t7, 1.0),
        'from_eps': xp.where(eps > 1e-10, real(1e+19), 1e+154),
        'from_sizes2': xp.sqrt(t2),
        'from_weight_signs5': xp.where(t8 > 0.0, t8, xp.inf),
        'from_sizes3': xp.where(real(min(1, H2, H3)) > 0.0, real(1.391805812445612), 1.0),
        'from_eps2': 4.0 * eps,
    }


@kernel.reaching()
def absorb__total(first, last, H, W, weight, from_signs4, y, total):
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            t = where(weight[row + i1] > real(0.0), real(1.0), real(0.0))
            value = t * from_signs4[row + i1] * (t * y[row + i1])
            total[i0] += value


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def absorb__t(first, last, H, W, weight, y, from_signs3, from_weight_signs, total, from_weight_signs2, from_signs4, t):
    t2 = where(from_signs3[0] < from_weight_signs[0], total[0] * from_weight_signs2[0], real(0.0))
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            test = weight[row + i1] > real(0.0)
            t3 = where(test, real(1.0), real(0.0)) * y[row + i1] - where(test, t2, real(0.0)) * from_signs4[row + i1]
            t[row + i1] = t3


@kernel.reaching()
def absorb__total2(first, last, H, W, from_signs2, signs, t, total2):
    from_signs2_ = from_signs2[0]
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            t2 = from_signs2_ * (signs[row + i1] * t[row + i1])
            value = t2 * t2
            total2[i0] += value


@kernel
def absorb__from_signs_weight(first, last, total2, from_sizes, from_signs3, from_weight_signs, total, from_weight_signs2, from_weight_signs4, from_eps, from_sizes2, from_signs_weight4, from_signs_weight3, from_signs_weight2, from_signs_weight):
    t = where(from_signs3[0] < from_weight_signs[0], total[0] * from_weight_signs2[0], real(0.0))
    t2 = sqrt(total2[0] * from_sizes[0]) + real(1e-05) * absolute(t)
    t3 = where(t2 > real(0.0), t2, real(1.0))
    t4 = t3 * from_weight_signs4[0]
    from_eps_ = from_eps[0]
    test = (where(t4 < t3, t4, t3) * from_eps_ > real(3.0)) & (where(t3 < t4, t4, t3) * from_sizes2[0] < from_eps_)
    value = real(1) / t3
    value2 = where(test, real(1.0), real(0.0))
    from_signs_weight4[0] = value
    from_signs_weight3[0] = value2
    from_signs_weight2[0] = t3
    from_signs_weight[0] = t


def absorb(run, H, W, from_signs3, from_weight_signs, weight, from_signs4, y, from_weight_signs2, from_signs2, signs, from_sizes, from_weight_signs4, from_eps, from_sizes2):
    """What depends on the measurements."""
    total = run.empty()
    run.launch(absorb__total, (H, W), 0, [H, W], [weight, from_signs4, y], [total])
    t = run.empty(H, W)
    run.launch(absorb__t, (H, W), 0, [H, W], [weight, y, from_signs3, from_weight_signs, total, from_weight_signs2, from_signs4, t])
    run.call(calls.idct, t, t, axes=(-2, -1))
    total2 = run.empty()
    run.launch(absorb__total2, (H, W), 0, [H, W], [from_signs2, signs, t], [total2])
    run.release(t)
    from_signs_weight4 = run.output('from_signs_weight4')
    from_signs_weight3 = run.output('from_signs_weight3')
    from_signs_weight2 = run.output('from_signs_weight2')
    from_signs_weight = run.output('from_signs_weight')
    run.launch(absorb__from_signs_weight, (), None, [], [total2, from_sizes, from_signs3, from_weight_signs, total, from_weight_signs2, from_weight_signs4, from_eps, from_sizes2, from_signs_weight4, from_signs_weight3, from_signs_weight2, from_signs_weight])
    run.release(total2, total)
    return ['from_signs_weight', 'from_signs_weight2', 'from_signs_weight3', 'from_signs_weight4']


@kernel.reaching()
def absorb_tangent__dtotal(first, last, D, H, W, weight, from_signs4, dy, dtotal):
    for i0 in range(first, last):
        row = i0 * W
        for d in range(D):
            drow = d * W * H + row
            for i1 in simd(0, W):
                t = where(weight[row + i1] > real(0.0), real(1.0), real(0.0))
                dvalue = t * from_signs4[row + i1] * (t * dy[drow + i1])
                dtotal[i0 * D + d] += dvalue


@kernel
def absorb_tangent__dfrom_signs_weight(first, last, D, from_signs3, from_weight_signs, from_weight_signs2, dtotal, dfrom_signs_weight):
    for d in range(D):
        dvalue = where(from_signs3[0] < from_weight_signs[0], from_weight_signs2[0] * dtotal[d], real(0.0))
        dfrom_signs_weight[d] = dvalue


def absorb_tangent(run, D, H, W, from_signs3, from_weight_signs, from_weight_signs2, weight, from_signs4, dy):
    """What depends on the measurements: tangents."""
    dtotal = run.empty(D)
    run.launch(absorb_tangent__dtotal, (H, W), 0, [D, H, W], [weight, from_signs4, dy], [dtotal])
    dfrom_signs_weight = run.output('dfrom_signs_weight', D)
    run.launch(absorb_tangent__dfrom_signs_weight, (), None, [D], [from_signs3, from_weight_signs, from_weight_signs2, dtotal, dfrom_signs_weight])
    run.release(dtotal)
    return ['dfrom_signs_weight']


@kernel
def prepare__from_sigma3_signs(first, last, sigma3, from_signs_weight2, from_sizes2, sigma2, sigma1, tau, from_weight_signs5, lam3, from_signs_weight4, from_weight_signs3, lam1, lam2, held_tau, relax, from_signs, from_sigma3_signs, from_sigma2_signs, from_sigma1_signs, from_tau, from_weight_signs11, from_weight_signs10, from_weight_signs9, from_weight_signs8, from_weight_signs7, from_weight_signs6, from_held_tau, one_over_sigma3_lam3, one_over_sigma3, relax_sigma3, one_over_sigma2_lam2, one_over_sigma2, relax_sigma2, one_over_sigma1_lam1, one_over_sigma1, relax_sigma1, from_relax, from_signs_tau):
    sigma3_ = sigma3[0]
    from_signs_weight2_ = from_signs_weight2[0]
    from_sizes2_ = from_sizes2[0]
    sigma2_ = sigma2[0]
    sigma1_ = sigma1[0]
    tau_ = tau[0]
    from_weight_signs5_ = from_weight_signs5[0]
    lam3_ = lam3[0]
    from_signs_weight4_ = from_signs_weight4[0]
    t = lam3_ * from_signs_weight4_
    t2 = where(from_weight_signs5_ < t, from_weight_signs5_, t)
    lam1_ = lam1[0]
    t3 = lam1_ * from_signs_weight4_
    t4 = where(from_weight_signs5_ < t3, from_weight_signs5_, t3)
    lam2_ = lam2[0]
    t5 = lam2_ * from_signs_weight4_
    t6 = where(from_weight_signs5_ < t5, from_weight_signs5_, t5)
    t7 = from_weight_signs3[0] + t4 + t6 + t2
    t8 = real(0.1) * where(t7 > real(0.0), t7, real(1.0))
    t9 = where(t2 > real(0.0), t2, t8)
    t10 = where(t6 > real(0.0), t6, t8)
    t11 = where(t4 > real(0.0), t4, t8)
    held_tau_ = held_tau[0]
    t12 = real(1) / sigma3_
    relax_ = relax[0]
    t13 = real(1) / sigma2_
    t14 = real(1) / sigma1_
    value = real(1) / (sigma3_ * from_signs_weight2_ * from_sizes2_)
    value2 = real(1) / (sigma2_ * from_signs_weight2_ * from_sizes2_)
    value3 = real(1) / (sigma1_ * from_signs_weight2_ * from_sizes2_)
    value4 = real(2.0) * tau_
    value5 = real(1e-12) * t9
    value6 = real(100000000.0) * t9
    value7 = real(1e-12) * t10
    value8 = real(100000000.0) * t10
    value9 = real(1e-12) * t11
    value10 = real(100000000.0) * t11
    value11 = where(isfinite(held_tau_), held_tau_, real(0.0))
    value12 = t12 * lam3_
    value13 = relax_ * sigma3_
    value14 = t13 * lam2_
    value15 = relax_ * sigma2_
    value16 = t14 * lam1_
    value17 = relax_ * sigma1_
    value18 = real(1.0) - relax_
    value19 = from_signs[0] * tau_
    from_sigma3_signs[0] = value
    from_sigma2_signs[0] = value2
    from_sigma1_signs[0] = value3
    from_tau[0] = value4
    from_weight_signs11[0] = value5
    from_weight_signs10[0] = value6
    from_weight_signs9[0] = value7
    from_weight_signs8[0] = value8
    from_weight_signs7[0] = value9
    from_weight_signs6[0] = value10
    from_held_tau[0] = value11
    one_over_sigma3_lam3[0] = value12
    one_over_sigma3[0] = t12
    relax_sigma3[0] = value13
    one_over_sigma2_lam2[0] = value14
    one_over_sigma2[0] = t13
    relax_sigma2[0] = value15
    one_over_sigma1_lam1[0] = value16
    one_over_sigma1[0] = t14
    relax_sigma1[0] = value17
    from_relax[0] = value18
    from_signs_tau[0] = value19


def prepare(run, from_signs, tau, relax, sigma1, lam1, sigma2, lam2, sigma3, lam3, held_tau, from_weight_signs5, from_signs_weight4, from_weight_signs3, from_signs_weight2, from_sizes2):
    """What depends on the params and settings."""
    from_sigma3_signs = run.output('from_sigma3_signs')
    from_sigma2_signs = run.output('from_sigma2_signs')
    from_sigma1_signs = run.output('from_sigma1_signs')
    from_tau = run.output('from_tau')
    from_weight_signs11 = run.output('from_weight_signs11')
    from_weight_signs10 = run.output('from_weight_signs10')
    from_weight_signs9 = run.output('from_weight_signs9')
    from_weight_signs8 = run.output('from_weight_signs8')
    from_weight_signs7 = run.output('from_weight_signs7')
    from_weight_signs6 = run.output('from_weight_signs6')
    from_held_tau = run.output('from_held_tau')
    one_over_sigma3_lam3 = run.output('one_over_sigma3_lam3')
    one_over_sigma3 = run.output('one_over_sigma3')
    relax_sigma3 = run.output('relax_sigma3')
    one_over_sigma2_lam2 = run.output('one_over_sigma2_lam2')
    one_over_sigma2 = run.output('one_over_sigma2')
    relax_sigma2 = run.output('relax_sigma2')
    one_over_sigma1_lam1 = run.output('one_over_sigma1_lam1')
    one_over_sigma1 = run.output('one_over_sigma1')
    relax_sigma1 = run.output('relax_sigma1')
    from_relax = run.output('from_relax')
    from_signs_tau = run.output('from_signs_tau')
    run.launch(prepare__from_sigma3_signs, (), None, [], [sigma3, from_signs_weight2, from_sizes2, sigma2, sigma1, tau, from_weight_signs5, lam3, from_signs_weight4, from_weight_signs3, lam1, lam2, held_tau, relax, from_signs, from_sigma3_signs, from_sigma2_signs, from_sigma1_signs, from_tau, from_weight_signs11, from_weight_signs10, from_weight_signs9, from_weight_signs8, from_weight_signs7, from_weight_signs6, from_held_tau, one_over_sigma3_lam3, one_over_sigma3, relax_sigma3, one_over_sigma2_lam2, one_over_sigma2, relax_sigma2, one_over_sigma1_lam1, one_over_sigma1, relax_sigma1, from_relax, from_signs_tau])
    return [
        'from_signs_tau', 'from_relax', 'relax_sigma1', 'one_over_sigma1', 'one_over_sigma1_lam1',
        'relax_sigma2', 'one_over_sigma2', 'one_over_sigma2_lam2', 'relax_sigma3', 'one_over_sigma3',
        'one_over_sigma3_lam3', 'from_held_tau', 'from_weight_signs6', 'from_weight_signs7',
        'from_weight_signs8', 'from_weight_signs9', 'from_weight_signs10', 'from_weight_signs11', 'from_tau',
        'from_sigma1_signs', 'from_sigma2_signs', 'from_sigma3_signs',
    ]


@kernel
def prepare_tangent__done_over_sigma3_lam(first, last, D, one_over_sigma3, dlam3, one_over_sigma2, dlam2, one_over_sigma1, dlam1, done_over_sigma3_lam3, done_over_sigma2_lam2, done_over_sigma1_lam1):
    for d in range(D):
        dvalue = one_over_sigma3[0] * dlam3[d]
        dvalue2 = one_over_sigma2[0] * dlam2[d]
        dvalue3 = one_over_sigma1[0] * dlam1[d]
        done_over_sigma3_lam3[d] = dvalue
        done_over_sigma2_lam2[d] = dvalue2
        done_over_sigma1_lam1[d] = dvalue3


def prepare_tangent(run, D, one_over_sigma1, dlam1, one_over_sigma2, dlam2, one_over_sigma3, dlam3):
    """What depends on the params and settings: tangents."""
    done_over_sigma3_lam3 = run.output('done_over_sigma3_lam3', D)
    done_over_sigma2_lam2 = run.output('done_over_sigma2_lam2', D)
    done_over_sigma1_lam1 = run.output('done_over_sigma1_lam1', D)
    run.launch(prepare_tangent__done_over_sigma3_lam, (), None, [D], [one_over_sigma3, dlam3, one_over_sigma2, dlam2, one_over_sigma1, dlam1, done_over_sigma3_lam3, done_over_sigma2_lam2, done_over_sigma1_lam1])
    return ['done_over_sigma1_lam1', 'done_over_sigma2_lam2', 'done_over_sigma3_lam3']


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


def check_weights(xp, real, lam1, lam2, lam3, tau, sigma1, sigma2, sigma3, relax, from_signs_weight3):
    """What must hold, by what it means if it does not."""
    t = xp.where(sigma1 < sigma2, sigma2, sigma1)
    t2 = 3.0 * xp.where(t < sigma3, sigma3, t)
    t3 = sigma1 + sigma2 + sigma3
    load = xp.where(t2 < t3, t2, t3)
    t4 = tau > 0.0
    t5 = tau * load <= 1.0
    t6 = relax > 0.0
    t7 = relax < 2.0
    t8 = xp.where((((t4 & (sigma1 > 0.0)) & t5) & t6) & t7, real(0.0), 1.0) == 0.0
    t9 = xp.where((((t4 & (sigma2 > 0.0)) & t5) & t6) & t7, real(0.0), 1.0) == 0.0
    t10 = xp.where((((t4 & (sigma3 > 0.0)) & t5) & t6) & t7, real(0.0), 1.0) == 0.0
    return {
        'the weight of norm1(detail(1) @ c) must not be negative: the problem would not be convex': xp.where(lam1 >= 0.0, real(1.0), 0.0),
        'the weight of norm1(detail(1) @ c) must be finite': xp.where(xp.isfinite(lam1), real(1.0), 0.0),
        'the weight of norm1(detail(2) @ c) must not be negative: the problem would not be convex': xp.where(lam2 >= 0.0, real(1.0), 0.0),
        'the weight of norm1(detail(2) @ c) must be finite': xp.where(xp.isfinite(lam2), real(1.0), 0.0),
        'the weight of norm1(detail(3) @ c) must not be negative: the problem would not be convex': xp.where(lam3 >= 0.0, real(1.0), 0.0),
        'the weight of norm1(detail(3) @ c) must be finite': xp.where(xp.isfinite(lam3), real(1.0), 0.0),
        'the scheme chambolle_pock needs tau > 0 and sigma[i] > 0 and tau * load <= 1 and 0 < relax and relax < 2': xp.where((t8 & t9) & t10, real(1.0), 0.0),
        'the unknowns, or the forces on them, are too large or too small to be squared. Pass dtype="float64", or use other units': from_signs_weight3,
    }


def hopes(real, xp, signs):
    """What the choice of scheme rests on."""
    t = signs * signs
    t2 = views.total(xp.where(0.99999 * calls.largest(t, rank=2) < t, real(0.0), 1.0), (-2, -1))
    return {
        'every entry of signs must have the same magnitude': xp.where(t2 == 0.0, real(1.0), 0.0),
    }


def factors(real):
    """What multiplies each param in the balance of the terms."""
    return {
        'lam1': real(1.0),
        'lam2': real(1.0),
        'lam3': real(1.0),
    }


@kernel
def settings__checks_hold(first, last, lam1, lam2, lam3, held_tau, held_sigma1, from_weight_signs5, from_signs_weight4, from_weight_signs3, held_sigma2, held_sigma3, held_relax, from_signs_weight3, from_signs_weight2, checks_hold, spread_, relax, tau, sigma3, sigma2, sigma1):
    lam1_ = lam1[0]
    t = where(lam1_ >= real(0.0), real(1.0), real(0.0)) * where(isfinite(lam1_), real(1.0), real(0.0))
    lam2_ = lam2[0]
    t2 = t * where(lam2_ >= real(0.0), real(1.0), real(0.0)) * where(isfinite(lam2_), real(1.0), real(0.0))
    lam3_ = lam3[0]
    t3 = t2 * where(lam3_ >= real(0.0), real(1.0), real(0.0)) * where(isfinite(lam3_), real(1.0), real(0.0))
    held_tau_ = held_tau[0]
    test = isfinite(held_tau_)
    held_sigma1_ = held_sigma1[0]
    t4 = where(test, held_tau_, real(0.0))
    test2 = t4 > real(0.0)
    t5 = real(0.99) * (real(1) / (real(3.0) * t4))
    from_weight_signs5_ = from_weight_signs5[0]
    from_signs_weight4_ = from_signs_weight4[0]
    t6 = lam1_ * from_signs_weight4_
    t7 = where(from_weight_signs5_ < t6, from_weight_signs5_, t6)
    t8 = lam2_ * from_signs_weight4_
    t9 = where(from_weight_signs5_ < t8, from_weight_signs5_, t8)
    t10 = lam3_ * from_signs_weight4_
    t11 = where(from_weight_signs5_ < t10, from_weight_signs5_, t10)
    t12 = from_weight_signs3[0] + t7 + t9 + t11
    t13 = where(t12 > real(0.0), t12, real(1.0))
    t14 = real(0.1) * t13
    t15 = where(isfinite(held_sigma1_), held_sigma1_, where(test2, t5, real(4.0) * where(t7 > real(0.0), t7, t14)))
    held_sigma2_ = held_sigma2[0]
    t16 = where(isfinite(held_sigma2_), held_sigma2_, where(test2, t5, real(4.0) * where(t9 > real(0.0), t9, t14)))
    t17 = where(t15 < t16, t16, t15)
    held_sigma3_ = held_sigma3[0]
    t18 = where(isfinite(held_sigma3_), held_sigma3_, where(test2, t5, real(4.0) * where(t11 > real(0.0), t11, t14)))
    t19 = real(3.0) * where(t17 < t18, t18, t17)
    t20 = t15 + t16 + t18
    t21 = where(t19 < t20, t19, t20)
    t22 = where(test, held_tau_, real(0.99) * (real(1) / where(t21 > real(0.0), t21, t13)))
    test3 = t22 > real(0.0)
    test4 = t22 * t21 <= real(1.0)
    held_relax_ = held_relax[0]
    t23 = where(isfinite(held_relax_), held_relax_, real(1.8))
    test5 = t23 > real(0.0)
    test6 = t23 < real(2.0)
    test7 = where((((test3 & (t15 > real(0.0))) & test4) & test5) & test6, real(0.0), real(1.0)) == real(0.0)
    test8 = where((((test3 & (t16 > real(0.0))) & test4) & test5) & test6, real(0.0), real(1.0)) == real(0.0)
    test9 = where((((test3 & (t18 > real(0.0))) & test4) & test5) & test6, real(0.0), real(1.0)) == real(0.0)
    value = t3 * where((test7 & test8) & test9, real(1.0), real(0.0)) * from_signs_weight3[0]
    value2 = from_signs_weight2[0]
    checks_hold[0] = value
    spread_[0] = value2
    relax[0] = t23
    tau[0] = t22
    sigma3[0] = t18
    sigma2[0] = t16
    sigma1[0] = t15


def settings(run, held_sigma1, held_tau, from_weight_signs5, lam1, from_signs_weight4, from_weight_signs3, lam2, lam3, held_sigma2, held_sigma3, held_relax, from_signs_weight2, from_signs_weight3):
    """The settings that are not held."""
    checks_hold = run.output('checks hold')
    spread_ = run.output('spread')
    relax = run.output('relax')
    tau = run.output('tau')
    sigma3 = run.output('sigma3')
    sigma2 = run.output('sigma2')
    sigma1 = run.output('sigma1')
    run.launch(settings__checks_hold, (), None, [], [lam1, lam2, lam3, held_tau, held_sigma1, from_weight_signs5, from_signs_weight4, from_weight_signs3, held_sigma2, held_sigma3, held_relax, from_signs_weight3, from_signs_weight2, checks_hold, spread_, relax, tau, sigma3, sigma2, sigma1])
    return ['sigma1', 'sigma2', 'sigma3', 'tau', 'relax', 'spread', 'checks hold']


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start__p1_ad1_before(first, last, n, W, p1_ad1_before, p3_dd3_before, p3_da3_before, p3_ad3_before, p2_dd2_before, p2_da2_before, p2_ad2_before, p1_dd1_before, p1_da1_before):
    t = real(0.0)
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            p1_ad1_before[row + i1] = t
            p3_dd3_before[row + i1] = t
            p3_da3_before[row + i1] = t
            p3_ad3_before[row + i1] = t
            p2_dd2_before[row + i1] = t
            p2_da2_before[row + i1] = t
            p2_ad2_before[row + i1] = t
            p1_dd1_before[row + i1] = t
            p1_da1_before[row + i1] = t


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start__p1_ad(first, last, H, W, weight, y, from_signs_weight, from_signs4, t, p1_ad1, p3_dd3, p3_da3, p3_ad3, p2_dd2, p2_da2, p2_ad2, p1_dd1, p1_da1):
    from_signs_weight_ = from_signs_weight[0]
    t3 = real(0.0)
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            test = weight[row + i1] > real(0.0)
            t2 = where(test, real(1.0), real(0.0)) * y[row + i1] - where(test, from_signs_weight_, real(0.0)) * from_signs4[row + i1]
            t[row + i1] = t2
            p1_ad1[row + i1] = t3
            p3_dd3[row + i1] = t3
            p3_da3[row + i1] = t3
            p3_ad3[row + i1] = t3
            p2_dd2[row + i1] = t3
            p2_da2[row + i1] = t3
            p2_ad2[row + i1] = t3
            p1_dd1[row + i1] = t3
            p1_da1[row + i1] = t3


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start__x(first, last, H, W, from_signs2, signs, t, from_signs_weight, x):
    from_signs2_ = from_signs2[0]
    from_signs_weight_ = from_signs_weight[0]
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            value = from_signs2_ * (signs[row + i1] * t[row + i1]) + from_signs_weight_
            x[row + i1] = value


@kernel
def start__x_before(first, last, n, W, n2, H, n3, n4, n5, n6, n7, n8, x, x_before):
    test = real(n3) > real(0.0)
    for i0 in range(first, last):
        inside = i0 * n2 < H
        row = i0 * n2 * W
        inside2 = i0 * n2 + n3 < H
        row2 = i0 * n2 * W + n3 * W
        inside3 = i0 * n2 + n4 < H
        row3 = i0 * n2 * W + n4 * W
        inside4 = i0 * n2 + n5 < H
        row4 = i0 * n2 * W + n5 * W
        inside5 = i0 * n2 + n6 < H
        row5 = i0 * n2 * W + n6 * W
        inside6 = i0 * n2 + n7 < H
        row6 = i0 * n2 * W + n7 * W
        inside7 = i0 * n2 + n8 < H
        row7 = i0 * n2 * W + n8 * W
        row8 = i0 * W
        for i1 in simd(0, W):
            t = read(x, row2 + i1, inside2) + read(x, row3 + i1, inside3) + real(-0.5857864376269049) * read(x, row4 + i1, inside4)
            t2 = t + real(-0.5857864376269049) * read(x, row5 + i1, inside5) + read(x, row6 + i1, inside6)
            t3 = read(x, row + i1, inside) + where(test, t2 + real(-0.5857864376269049) * read(x, row7 + i1, inside7), real(0.0))
            x_before[row8 + i1] = t3


def start(run, H, W, from_signs2, signs, weight, y, from_signs_weight, from_signs4):
    """The first state."""
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    p1_ad1_before = run.output('p1_ad1_before', H4, W)
    p3_dd3_before = run.output('p3_dd3_before', H4, W)
    p3_da3_before = run.output('p3_da3_before', H4, W)
    p3_ad3_before = run.output('p3_ad3_before', H4, W)
    p2_dd2_before = run.output('p2_dd2_before', H4, W)
    p2_da2_before = run.output('p2_da2_before', H4, W)
    p2_ad2_before = run.output('p2_ad2_before', H4, W)
    p1_dd1_before = run.output('p1_dd1_before', H4, W)
    p1_da1_before = run.output('p1_da1_before', H4, W)
    run.launch(start__p1_ad1_before, (H4, W), 0, [H4, W], [p1_ad1_before, p3_dd3_before, p3_da3_before, p3_ad3_before, p2_dd2_before, p2_da2_before, p2_ad2_before, p1_dd1_before, p1_da1_before])
    t = run.empty(H, W)
    p1_ad1 = run.output('p1_ad1', H, W)
    p3_dd3 = run.output('p3_dd3', H, W)
    p3_da3 = run.output('p3_da3', H, W)
    p3_ad3 = run.output('p3_ad3', H, W)
    p2_dd2 = run.output('p2_dd2', H, W)
    p2_da2 = run.output('p2_da2', H, W)
    p2_ad2 = run.output('p2_ad2', H, W)
    p1_dd1 = run.output('p1_dd1', H, W)
    p1_da1 = run.output('p1_da1', H, W)
    run.launch(start__p1_ad, (H, W), 0, [H, W], [weight, y, from_signs_weight, from_signs4, t, p1_ad1, p3_dd3, p3_da3, p3_ad3, p2_dd2, p2_da2, p2_ad2, p1_dd1, p1_da1])
    run.call(calls.idct, t, t, axes=(-2, -1))
    x = run.output('x', H, W)
    run.launch(start__x, (H, W), 0, [H, W], [from_signs2, signs, t, from_signs_weight, x])
    run.release(t)
    x_before = run.output('x_before', H4, W)
    run.launch(start__x_before, (H4, W), 0, [H4, W, 6*min(1, H2, H3) + 1, H, min(1, H2, H3), 2*min(1, H2, H3), 3*min(1, H2, H3), 4*min(1, H2, H3), 5*min(1, H2, H3), 6*min(1, H2, H3)], [x, x_before])
    return [
        'x', 'p1_ad1', 'p1_da1', 'p1_dd1', 'p2_ad2', 'p2_da2', 'p2_dd2', 'p3_ad3', 'p3_da3', 'p3_dd3',
        'p1_ad1_before', 'p1_da1_before', 'p1_dd1_before', 'x_before', 'p2_ad2_before', 'p2_da2_before',
        'p2_dd2_before', 'p3_ad3_before', 'p3_da3_before', 'p3_dd3_before',
    ]


@kernel
def adapt__p1_ad1_before(first, last, n, W, n2, H, n3, n4, n5, n6, n7, n8, p1_ad1, p1_da1, p1_dd1, p1_ad1_before, p1_da1_before, p1_dd1_before, x, x_before, p2_ad2, p2_da2, p2_dd2, p2_ad2_before, p2_da2_before, p2_dd2_before, p3_ad3, p3_da3, p3_dd3, p3_ad3_before, p3_da3_before, p3_dd3_before, total, total2, total3, total4):
    test = real(n3) > real(0.0)
    for i0 in range(first, last):
        inside = i0 * n2 < H
        row = i0 * n2 * W
        inside2 = i0 * n2 + n3 < H
        row2 = i0 * n2 * W + n3 * W
        inside3 = i0 * n2 + n4 < H
        row3 = i0 * n2 * W + n4 * W
        inside4 = i0 * n2 + n5 < H
        row4 = i0 * n2 * W + n5 * W
        inside5 = i0 * n2 + n6 < H
        row5 = i0 * n2 * W + n6 * W
        inside6 = i0 * n2 + n7 < H
        row6 = i0 * n2 * W + n7 * W
        inside7 = i0 * n2 + n8 < H
        row7 = i0 * n2 * W + n8 * W
        row8 = i0 * W
        for i1 in simd(0, W):
            t = read(p1_ad1, row2 + i1, inside2) + read(p1_ad1, row3 + i1, inside3) + real(-0.5857864376269049) * read(p1_ad1, row4 + i1, inside4)
            t2 = t + real(-0.5857864376269049) * read(p1_ad1, row5 + i1, inside5) + read(p1_ad1, row6 + i1, inside6)
            t3 = read(p1_ad1, row + i1, inside) + where(test, t2 + real(-0.5857864376269049) * read(p1_ad1, row7 + i1, inside7), real(0.0))
            t4 = read(p1_da1, row2 + i1, inside2) + read(p1_da1, row3 + i1, inside3) + real(-0.5857864376269049) * read(p1_da1, row4 + i1, inside4)
            t5 = t4 + real(-0.5857864376269049) * read(p1_da1, row5 + i1, inside5) + read(p1_da1, row6 + i1, inside6)
            t6 = read(p1_da1, row + i1, inside) + where(test, t5 + real(-0.5857864376269049) * read(p1_da1, row7 + i1, inside7), real(0.0))
            t7 = read(p1_dd1, row2 + i1, inside2) + read(p1_dd1, row3 + i1, inside3) + real(-0.5857864376269049) * read(p1_dd1, row4 + i1, inside4)
            t8 = t7 + real(-0.5857864376269049) * read(p1_dd1, row5 + i1, inside5) + read(p1_dd1, row6 + i1, inside6)
            t9 = read(p1_dd1, row + i1, inside) + where(test, t8 + real(-0.5857864376269049) * read(p1_dd1, row7 + i1, inside7), real(0.0))
            t10 = t3 - p1_ad1_before[row8 + i1]
            t11 = t6 - p1_da1_before[row8 + i1]
            t12 = t9 - p1_dd1_before[row8 + i1]
            t13 = read(x, row2 + i1, inside2) + read(x, row3 + i1, inside3) + real(-0.5857864376269049) * read(x, row4 + i1, inside4)
            t14 = t13 + real(-0.5857864376269049) * read(x, row5 + i1, inside5) + read(x, row6 + i1, inside6)
            t15 = read(x, row + i1, inside) + where(test, t14 + real(-0.5857864376269049) * read(x, row7 + i1, inside7), real(0.0))
            t16 = t15 - x_before[row8 + i1]
            t17 = read(p2_ad2, row2 + i1, inside2) + read(p2_ad2, row3 + i1, inside3) + real(-0.5857864376269049) * read(p2_ad2, row4 + i1, inside4)
            t18 = t17 + real(-0.5857864376269049) * read(p2_ad2, row5 + i1, inside5) + read(p2_ad2, row6 + i1, inside6)
            t19 = read(p2_ad2, row + i1, inside) + where(test, t18 + real(-0.5857864376269049) * read(p2_ad2, row7 + i1, inside7), real(0.0))
            t20 = read(p2_da2, row2 + i1, inside2) + read(p2_da2, row3 + i1, inside3) + real(-0.5857864376269049) * read(p2_da2, row4 + i1, inside4)
            t21 = t20 + real(-0.5857864376269049) * read(p2_da2, row5 + i1, inside5) + read(p2_da2, row6 + i1, inside6)
            t22 = read(p2_da2, row + i1, inside) + where(test, t21 + real(-0.5857864376269049) * read(p2_da2, row7 + i1, inside7), real(0.0))
            t23 = read(p2_dd2, row2 + i1, inside2) + read(p2_dd2, row3 + i1, inside3) + real(-0.5857864376269049) * read(p2_dd2, row4 + i1, inside4)
            t24 = t23 + real(-0.5857864376269049) * read(p2_dd2, row5 + i1, inside5) + read(p2_dd2, row6 + i1, inside6)
            t25 = read(p2_dd2, row + i1, inside) + where(test, t24 + real(-0.5857864376269049) * read(p2_dd2, row7 + i1, inside7), real(0.0))
            t26 = t19 - p2_ad2_before[row8 + i1]
            t27 = t22 - p2_da2_before[row8 + i1]
            t28 = t25 - p2_dd2_before[row8 + i1]
            t29 = read(p3_ad3, row2 + i1, inside2) + read(p3_ad3, row3 + i1, inside3) + real(-0.5857864376269049) * read(p3_ad3, row4 + i1, inside4)
            t30 = t29 + real(-0.5857864376269049) * read(p3_ad3, row5 + i1, inside5) + read(p3_ad3, row6 + i1, inside6)
            t31 = read(p3_ad3, row + i1, inside) + where(test, t30 + real(-0.5857864376269049) * read(p3_ad3, row7 + i1, inside7), real(0.0))
            t32 = read(p3_da3, row2 + i1, inside2) + read(p3_da3, row3 + i1, inside3) + real(-0.5857864376269049) * read(p3_da3, row4 + i1, inside4)
            t33 = t32 + real(-0.5857864376269049) * read(p3_da3, row5 + i1, inside5) + read(p3_da3, row6 + i1, inside6)
            t34 = read(p3_da3, row + i1, inside) + where(test, t33 + real(-0.5857864376269049) * read(p3_da3, row7 + i1, inside7), real(0.0))
            t35 = read(p3_dd3, row2 + i1, inside2) + read(p3_dd3, row3 + i1, inside3) + real(-0.5857864376269049) * read(p3_dd3, row4 + i1, inside4)
            t36 = t35 + real(-0.5857864376269049) * read(p3_dd3, row5 + i1, inside5) + read(p3_dd3, row6 + i1, inside6)
            t37 = read(p3_dd3, row + i1, inside) + where(test, t36 + real(-0.5857864376269049) * read(p3_dd3, row7 + i1, inside7), real(0.0))
            t38 = t31 - p3_ad3_before[row8 + i1]
            t39 = t34 - p3_da3_before[row8 + i1]
            t40 = t37 - p3_dd3_before[row8 + i1]
            value = t10 * t10 + t11 * t11 + t12 * t12
            value2 = t16 * t16
            value3 = t26 * t26 + t27 * t27 + t28 * t28
            value4 = t38 * t38 + t39 * t39 + t40 * t40
            p1_ad1_before[row8 + i1] = t3
            p1_da1_before[row8 + i1] = t6
            p1_dd1_before[row8 + i1] = t9
            total[0] += value
            x_before[row8 + i1] = t15
            total2[0] += value2
            p2_ad2_before[row8 + i1] = t19
            p2_da2_before[row8 + i1] = t22
            p2_dd2_before[row8 + i1] = t25
            total3[0] += value3
            p3_ad3_before[row8 + i1] = t31
            p3_da3_before[row8 + i1] = t34
            p3_dd3_before[row8 + i1] = t37
            total4[0] += value4


@kernel
def adapt__next_held_sigma(first, last, from_held_tau, sigma3, from_weight_signs10, from_sizes3, total4, total2, one_over_sigma3, from_weight_signs11, sigma2, from_weight_signs8, total3, one_over_sigma2, from_weight_signs9, sigma1, from_weight_signs6, total, one_over_sigma1, from_weight_signs7, next_held_sigma3, next_held_sigma2, next_held_sigma1):
    test = from_held_tau[0] > real(0.0)
    sigma3_ = sigma3[0]
    from_weight_signs10_ = from_weight_signs10[0]
    from_sizes3_ = from_sizes3[0]
    t = real(1) / sqrt(from_sizes3_ * total2[0])
    t2 = sqrt(from_sizes3_ * total4[0]) * t
    t3 = where(t2 >= real(0.0), t2 * one_over_sigma3[0], real(1.0))
    t4 = sqrt(t3)
    t5 = sqrt(t4)
    t6 = real(0.25) * t3
    t7 = where(t5 < t6, t6, t5)
    t8 = where(t7 < t4, t7, t4)
    t9 = where(t8 < real(0.25), real(0.25), t8)
    t10 = where(t9 > real(4.0), real(4.0), t9) * sigma3_
    from_weight_signs11_ = from_weight_signs11[0]
    t11 = where(t10 < from_weight_signs11_, from_weight_signs11_, t10)
    sigma2_ = sigma2[0]
    from_weight_signs8_ = from_weight_signs8[0]
    t12 = sqrt(from_sizes3_ * total3[0]) * t
    t13 = where(t12 >= real(0.0), t12 * one_over_sigma2[0], real(1.0))
    t14 = sqrt(t13)
    t15 = sqrt(t14)
    t16 = real(0.25) * t13
    t17 = where(t15 < t16, t16, t15)
    t18 = where(t17 < t14, t17, t14)
    t19 = where(t18 < real(0.25), real(0.25), t18)
    t20 = where(t19 > real(4.0), real(4.0), t19) * sigma2_
    from_weight_signs9_ = from_weight_signs9[0]
    t21 = where(t20 < from_weight_signs9_, from_weight_signs9_, t20)
    sigma1_ = sigma1[0]
    from_weight_signs6_ = from_weight_signs6[0]
    t22 = sqrt(from_sizes3_ * total[0]) * t
    t23 = where(t22 >= real(0.0), t22 * one_over_sigma1[0], real(1.0))
    t24 = sqrt(t23)
    t25 = sqrt(t24)
    t26 = real(0.25) * t23
    t27 = where(t25 < t26, t26, t25)
    t28 = where(t27 < t24, t27, t24)
    t29 = where(t28 < real(0.25), real(0.25), t28)
    t30 = where(t29 > real(4.0), real(4.0), t29) * sigma1_
    from_weight_signs7_ = from_weight_signs7[0]
    t31 = where(t30 < from_weight_signs7_, from_weight_signs7_, t30)
    value = where(test, sigma3_, where(from_weight_signs10_ < t11, from_weight_signs10_, t11))
    value2 = where(test, sigma2_, where(from_weight_signs8_ < t21, from_weight_signs8_, t21))
    value3 = where(test, sigma1_, where(from_weight_signs6_ < t31, from_weight_signs6_, t31))
    next_held_sigma3[0] = value
    next_held_sigma2[0] = value2
    next_held_sigma1[0] = value3


def adapt(run, H, W, from_held_tau, sigma1, from_weight_signs6, from_sizes3, p1_ad1, p1_ad1_before, p1_da1, p1_da1_before, p1_dd1, p1_dd1_before, x, x_before, one_over_sigma1, from_weight_signs7, sigma2, from_weight_signs8, p2_ad2, p2_ad2_before, p2_da2, p2_da2_before, p2_dd2, p2_dd2_before, one_over_sigma2, from_weight_signs9, sigma3, from_weight_signs10, p3_ad3, p3_ad3_before, p3_da3, p3_da3_before, p3_dd3, p3_dd3_before, one_over_sigma3, from_weight_signs11):
    """New settings, from how the state has moved."""
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    total = run.empty()
    total2 = run.empty()
    total3 = run.empty()
    total4 = run.empty()
    run.launch(adapt__p1_ad1_before, (H4, W), 0, [H4, W, 6*min(1, H2, H3) + 1, H, min(1, H2, H3), 2*min(1, H2, H3), 3*min(1, H2, H3), 4*min(1, H2, H3), 5*min(1, H2, H3), 6*min(1, H2, H3)], [p1_ad1, p1_da1, p1_dd1, p1_ad1_before, p1_da1_before, p1_dd1_before, x, x_before, p2_ad2, p2_da2, p2_dd2, p2_ad2_before, p2_da2_before, p2_dd2_before, p3_ad3, p3_da3, p3_dd3, p3_ad3_before, p3_da3_before, p3_dd3_before], [total, total2, total3, total4])
    next_held_sigma3 = run.output('next held_sigma3')
    next_held_sigma2 = run.output('next held_sigma2')
    next_held_sigma1 = run.output('next held_sigma1')
    run.launch(adapt__next_held_sigma, (), None, [], [from_held_tau, sigma3, from_weight_signs10, from_sizes3, total4, total2, one_over_sigma3, from_weight_signs11, sigma2, from_weight_signs8, total3, one_over_sigma2, from_weight_signs9, sigma1, from_weight_signs6, total, one_over_sigma1, from_weight_signs7, next_held_sigma3, next_held_sigma2, next_held_sigma1])
    run.release(total4, total2, total3, total)
    return [
        'next held_sigma1', 'next held_sigma2', 'next held_sigma3', 'p1_ad1_before', 'p1_da1_before',
        'p1_dd1_before', 'x_before', 'p2_ad2_before', 'p2_da2_before', 'p2_dd2_before', 'p3_ad3_before',
        'p3_da3_before', 'p3_dd3_before',
    ]


@kernel.reaching()
def review__t(first, last, H, W, p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, x, p1_ad1, p2_ad2, t, t2, t3, t4, t5, t6, total, t_rows, t2_rows, t3_rows, t4_rows, t5_rows, t6_rows):
    for i0 in range(first, last):
        row = i0 * W
        row2 = t_rows[i0]
        row3 = t2_rows[i0]
        row4 = t3_rows[i0]
        row5 = t4_rows[i0]
        row6 = t5_rows[i0]
        row7 = t6_rows[i0]
        for i1 in simd(0, W):
            wrapped = wrap(i1, 1, W)
            t7 = real(-0.15849364905389032) * p1_dd1[row + i1] + real(0.5915063509461096) * p1_da1[row + i1] + real(-0.09150635094610965) * p1_dd1[row + wrapped]
            wrapped2 = wrap(i1, -1, W)
            wrapped3 = wrap(i1, -2, W)
            t8 = real(0.5915063509461096) * p1_dd1[row + wrapped2] + real(0.15849364905389032) * p1_da1[row + wrapped2] + real(-0.34150635094610965) * p1_dd1[row + wrapped3]
            wrapped4 = wrap(i1, 2, W)
            t9 = real(-0.15849364905389032) * p2_dd2[row + i1] + real(0.5915063509461096) * p2_da2[row + i1] + real(-0.09150635094610965) * p2_dd2[row + wrapped4]
            wrapped5 = wrap(i1, -4, W)
            t10 = real(0.5915063509461096) * p2_dd2[row + wrapped3] + real(0.15849364905389032) * p2_da2[row + wrapped3] + real(-0.34150635094610965) * p2_dd2[row + wrapped5]
            wrapped6 = wrap(i1, 4, W)
            t11 = real(-0.15849364905389032) * p3_dd3[row + i1] + real(0.5915063509461096) * p3_da3[row + i1] + real(-0.09150635094610965) * p3_dd3[row + wrapped6]
            wrapped7 = wrap(i1, -8, W)
            t12 = real(0.5915063509461096) * p3_dd3[row + wrapped5] + real(0.15849364905389032) * p3_da3[row + wrapped5] + real(-0.34150635094610965) * p3_dd3[row + wrapped7]
            t13 = real(-0.15849364905389032) * p3_ad3[row + i1] + real(-0.09150635094610965) * p3_ad3[row + wrapped6] + real(0.5915063509461096) * p3_ad3[row + wrapped5]
            x_ = x[row + i1]
            t14 = real(-0.15849364905389032) * p1_ad1[row + i1] + real(-0.09150635094610965) * p1_ad1[row + wrapped] + real(0.5915063509461096) * p1_ad1[row + wrapped2]
            t15 = real(-0.15849364905389032) * p2_ad2[row + i1] + real(-0.09150635094610965) * p2_ad2[row + wrapped4] + real(0.5915063509461096) * p2_ad2[row + wrapped3]
            value = t7 + real(0.34150635094610965) * p1_da1[row + wrapped] + (t8 + real(-0.09150635094610965) * p1_da1[row + wrapped3])
            value2 = t9 + real(0.34150635094610965) * p2_da2[row + wrapped4] + (t10 + real(-0.09150635094610965) * p2_da2[row + wrapped5])
            value3 = t11 + real(0.34150635094610965) * p3_da3[row + wrapped6] + (t12 + real(-0.09150635094610965) * p3_da3[row + wrapped7])
            value4 = t13 + real(-0.34150635094610965) * p3_ad3[row + wrapped7]
            value5 = x_ * x_
            value6 = t14 + real(-0.34150635094610965) * p1_ad1[row + wrapped3]
            value7 = t15 + real(-0.34150635094610965) * p2_ad2[row + wrapped5]
            t[row2 + i1] = value
            t2[row3 + i1] = value2
            t3[row4 + i1] = value3
            t4[row5 + i1] = value4
            total[i0] += value5
            t5[row6 + i1] = value6
            t6[row7 + i1] = value7


@kernel.reaching(t=(1, -2, 1), t2=(1, -4, 2), t3=(1, -8, 4), t4=(1, -8, 4), t5=(1, -2, 1), t6=(1, -4, 2))
def review__t2(first, last, H, W, t, t2, t3, t4, t5, t6, t7, t8, t9, t10, total2, t_rows, t2_rows, t3_rows, t4_rows, t5_rows, t6_rows, t7_rows, t8_rows, t9_rows, t10_rows):
    for i0 in range(first, last):
        row = t_rows[i0]
        row2 = t2_rows[i0]
        row3 = t3_rows[i0]
        row4 = t4_rows[i0]
        wrapped = wrap(i0, 4, H)
        row5 = t3_rows[wrapped]
        row6 = t4_rows[wrapped]
        wrapped2 = wrap(i0, -4, H)
        row7 = t3_rows[wrapped2]
        row8 = t4_rows[wrapped2]
        wrapped3 = wrap(i0, -8, H)
        row9 = t3_rows[wrapped3]
        row10 = t4_rows[wrapped3]
        row11 = t5_rows[i0]
        wrapped4 = wrap(i0, 1, H)
        row12 = t_rows[wrapped4]
        row13 = t5_rows[wrapped4]
        wrapped5 = wrap(i0, -1, H)
        row14 = t_rows[wrapped5]
        row15 = t5_rows[wrapped5]
        wrapped6 = wrap(i0, -2, H)
        row16 = t_rows[wrapped6]
        row17 = t5_rows[wrapped6]
        row18 = t6_rows[i0]
        wrapped7 = wrap(i0, 2, H)
        row19 = t2_rows[wrapped7]
        row20 = t6_rows[wrapped7]
        row21 = t2_rows[wrapped6]
        row22 = t6_rows[wrapped6]
        row23 = t2_rows[wrapped2]
        row24 = t6_rows[wrapped2]
        row25 = t7_rows[i0]
        row26 = t8_rows[i0]
        row27 = t9_rows[i0]
        row28 = t10_rows[i0]
        for i1 in simd(0, W):
            t11 = real(-0.15849364905389032) * t[row + i1]
            t12 = real(-0.15849364905389032) * t2[row2 + i1]
            t13 = real(-0.15849364905389032) * t3[row3 + i1] + real(0.5915063509461096) * t4[row4 + i1] + real(-0.09150635094610965) * t3[row5 + i1]
            t14 = real(0.5915063509461096) * t3[row7 + i1] + real(0.15849364905389032) * t4[row8 + i1] + real(-0.34150635094610965) * t3[row9 + i1]
            t15 = t11 + real(0.5915063509461096) * t5[row11 + i1] + real(-0.09150635094610965) * t[row12 + i1] + real(0.34150635094610965) * t5[row13 + i1]
            t16 = real(0.5915063509461096) * t[row14 + i1] + real(0.15849364905389032) * t5[row15 + i1] + real(-0.34150635094610965) * t[row16 + i1]
            t17 = t15 + (t16 + real(-0.09150635094610965) * t5[row17 + i1])
            t18 = t12 + real(0.5915063509461096) * t6[row18 + i1] + real(-0.09150635094610965) * t2[row19 + i1] + real(0.34150635094610965) * t6[row20 + i1]
            t19 = real(0.5915063509461096) * t2[row21 + i1] + real(0.15849364905389032) * t6[row22 + i1] + real(-0.34150635094610965) * t2[row23 + i1]
            value = t13 + real(0.34150635094610965) * t4[row6 + i1] + (t14 + real(-0.09150635094610965) * t4[row10 + i1])
            value2 = t17 * t17
            value3 = t18 + (t19 + real(-0.09150635094610965) * t6[row24 + i1])
            t7[row25 + i1] = t11
            t8[row26 + i1] = t12
            t9[row27 + i1] = value
            total2[i0] += value2
            t10[row28 + i1] = value3


@kernel.reaching()
def review__t3(first, last, H, W, t9, p2_ad2, t10, t11, t12, t13, t9_rows, t10_rows, t11_rows, t12_rows, t13_rows):
    for i0 in range(first, last):
        row = t9_rows[i0]
        row2 = i0 * W
        row3 = t10_rows[i0]
        row4 = t11_rows[i0]
        row5 = t12_rows[i0]
        row6 = t13_rows[i0]
        for i1 in simd(0, W):
            t = real(0.5915063509461096) * t9[row + i1]
            wrapped = wrap(i1, 2, W)
            t2 = real(0.34150635094610965) * t9[row + wrapped]
            wrapped2 = wrap(i1, -2, W)
            t3 = real(0.15849364905389032) * t9[row + wrapped2]
            wrapped3 = wrap(i1, -4, W)
            t4 = real(-0.09150635094610965) * t9[row + wrapped3]
            t5 = t + real(-0.15849364905389032) * p2_ad2[row2 + i1] + t2 + real(-0.09150635094610965) * p2_ad2[row2 + wrapped] + (t3 + real(0.5915063509461096) * p2_ad2[row2 + wrapped2] + t4 + real(-0.34150635094610965) * p2_ad2[row2 + wrapped3])
            wrapped4 = wrap(i1, 1, W)
            wrapped5 = wrap(i1, -1, W)
            t6 = real(0.5915063509461096) * t10[row3 + i1] + real(0.34150635094610965) * t10[row3 + wrapped4] + real(0.15849364905389032) * t10[row3 + wrapped5]
            value = t6 + real(-0.09150635094610965) * t10[row3 + wrapped2]
            value2 = t + t2 + t3 + t4
            t11[row4 + i1] = t5
            t12[row5 + i1] = value
            t13[row6 + i1] = value2


@kernel.reaching(t11=(1, -4, 2), t2=(1, -4, 2), t12=(1, -2, 1), t13=(1, -4, 2))
def review__t4(first, last, H, W, t8, t11, t2, t12, t13, t14, t15, total3, t8_rows, t11_rows, t2_rows, t12_rows, t13_rows, t14_rows, t15_rows):
    for i0 in range(first, last):
        row = t8_rows[i0]
        row2 = t11_rows[i0]
        wrapped = wrap(i0, 2, H)
        row3 = t2_rows[wrapped]
        row4 = t11_rows[wrapped]
        wrapped2 = wrap(i0, -2, H)
        row5 = t2_rows[wrapped2]
        row6 = t11_rows[wrapped2]
        wrapped3 = wrap(i0, -4, H)
        row7 = t2_rows[wrapped3]
        row8 = t11_rows[wrapped3]
        row9 = t12_rows[i0]
        wrapped4 = wrap(i0, 1, H)
        row10 = t12_rows[wrapped4]
        wrapped5 = wrap(i0, -1, H)
        row11 = t12_rows[wrapped5]
        row12 = t12_rows[wrapped2]
        row13 = t13_rows[i0]
        row14 = t13_rows[wrapped]
        row15 = t13_rows[wrapped2]
        row16 = t13_rows[wrapped3]
        row17 = t14_rows[i0]
        row18 = t15_rows[i0]
        for i1 in simd(0, W):
            t = t8[row + i1] + real(0.5915063509461096) * t11[row2 + i1] + real(-0.09150635094610965) * t2[row3 + i1]
            t3 = real(0.5915063509461096) * t2[row5 + i1] + real(0.15849364905389032) * t11[row6 + i1] + real(-0.34150635094610965) * t2[row7 + i1]
            t4 = real(0.5915063509461096) * t12[row9 + i1] + real(0.34150635094610965) * t12[row10 + i1] + real(0.15849364905389032) * t12[row11 + i1]
            t5 = t4 + real(-0.09150635094610965) * t12[row12 + i1]
            t6 = real(0.5915063509461096) * t13[row13 + i1] + real(0.34150635094610965) * t13[row14 + i1] + real(0.15849364905389032) * t13[row15 + i1]
            value = t + real(0.34150635094610965) * t11[row4 + i1] + (t3 + real(-0.09150635094610965) * t11[row8 + i1])
            value2 = t5 * t5
            value3 = t6 + real(-0.09150635094610965) * t13[row16 + i1]
            t14[row17 + i1] = value
            total3[i0] += value2
            t15[row18 + i1] = value3


@kernel.reaching()
def review__t5(first, last, H, W, t14, p1_ad1, t15, t16, t17, t14_rows, t15_rows, t16_rows, t17_rows):
    for i0 in range(first, last):
        row = t14_rows[i0]
        row2 = i0 * W
        row3 = t15_rows[i0]
        row4 = t16_rows[i0]
        row5 = t17_rows[i0]
        for i1 in simd(0, W):
            wrapped = wrap(i1, 1, W)
            t = real(0.5915063509461096) * t14[row + i1] + real(-0.15849364905389032) * p1_ad1[row2 + i1] + real(0.34150635094610965) * t14[row + wrapped]
            wrapped2 = wrap(i1, -1, W)
            wrapped3 = wrap(i1, -2, W)
            t2 = real(0.15849364905389032) * t14[row + wrapped2] + real(0.5915063509461096) * p1_ad1[row2 + wrapped2] + real(-0.09150635094610965) * t14[row + wrapped3]
            t3 = real(0.5915063509461096) * t15[row3 + i1] + real(0.34150635094610965) * t15[row3 + wrapped] + real(0.15849364905389032) * t15[row3 + wrapped2]
            value = t + real(-0.09150635094610965) * p1_ad1[row2 + wrapped] + (t2 + real(-0.34150635094610965) * p1_ad1[row2 + wrapped3])
            value2 = t3 + real(-0.09150635094610965) * t15[row3 + wrapped3]
            t16[row4 + i1] = value
            t17[row5 + i1] = value2


@kernel.reaching(t16=(1, -2, 1), t=(1, -2, 1), t17=(1, -2, 1))
def review__t6(first, last, H, W, x, tau, t7, t16, t, signs, t17, t18, t19, total4, t7_rows, t16_rows, t_rows, t17_rows, t18_rows):
    tau_ = tau[0]
    for i0 in range(first, last):
        row = i0 * W
        row2 = t7_rows[i0]
        row3 = t16_rows[i0]
        wrapped = wrap(i0, 1, H)
        row4 = t_rows[wrapped]
        row5 = t16_rows[wrapped]
        wrapped2 = wrap(i0, -1, H)
        row6 = t_rows[wrapped2]
        row7 = t16_rows[wrapped2]
        wrapped3 = wrap(i0, -2, H)
        row8 = t_rows[wrapped3]
        row9 = t16_rows[wrapped3]
        row10 = t17_rows[i0]
        row11 = t17_rows[wrapped]
        row12 = t17_rows[wrapped2]
        row13 = t17_rows[wrapped3]
        row14 = t18_rows[i0]
        for i1 in simd(0, W):
            t2 = t7[row2 + i1] + real(0.5915063509461096) * t16[row3 + i1] + real(-0.09150635094610965) * t[row4 + i1]
            t3 = real(0.5915063509461096) * t[row6 + i1] + real(0.15849364905389032) * t16[row7 + i1] + real(-0.34150635094610965) * t[row8 + i1]
            t4 = tau_ * (t2 + real(0.34150635094610965) * t16[row5 + i1] + (t3 + real(-0.09150635094610965) * t16[row9 + i1]))
            t5 = x[row + i1] - t4
            t6 = real(0.5915063509461096) * t17[row10 + i1] + real(0.34150635094610965) * t17[row11 + i1] + real(0.15849364905389032) * t17[row12 + i1]
            t8 = t6 + real(-0.09150635094610965) * t17[row13 + i1]
            value = t5 * signs[row + i1]
            value2 = t8 * t8
            t18[row14 + i1] = t5
            t19[row + i1] = value
            total4[i0] += value2


@kernel.reaching()
def review__w(first, last, H, W, t18, from_signs2, signs, t19, t20, x, w, total5, t18_rows, w_rows):
    from_signs2_ = from_signs2[0]
    for i0 in range(first, last):
        row = t18_rows[i0]
        row2 = i0 * W
        row3 = w_rows[i0]
        for i1 in simd(0, W):
            u = t18[row + i1] - from_signs2_ * (signs[row2 + i1] * (t19[row2 + i1] - t20[row2 + i1]))
            x_ = x[row2 + i1]
            w2 = real(2.0) * u - x_
            t = u - x_
            value = t * t
            total5[i0] += value
            w[row3 + i1] = w2


@kernel.reaching()
def review__total(first, last, H, W, sigma1, lam1, one_over_sigma1_lam1, one_over_sigma1, p1_ad1, t21, p1_da1, t22, p1_dd1, t23, total6, t21_rows, t22_rows, t23_rows):
    sigma1_ = sigma1[0]
    test = lam1[0] > real(0.0)
    one_over_sigma1_lam1_ = one_over_sigma1_lam1[0]
    one_over_sigma1_ = one_over_sigma1[0]
    for i0 in range(first, last):
        row = i0 * W
        row2 = t21_rows[i0]
        row3 = t22_rows[i0]
        row4 = t23_rows[i0]
        for i1 in simd(0, W):
            p1_ad1_ = p1_ad1[row + i1]
            wrapped = wrap(i1, 2, W)
            t21_ = t21[row2 + wrapped]
            wrapped2 = wrap(i1, 1, W)
            t21_2 = t21[row2 + wrapped2]
            t21_3 = t21[row2 + i1]
            wrapped3 = wrap(i1, -1, W)
            t21_4 = t21[row2 + wrapped3]
            t = one_over_sigma1_ * p1_ad1_ + (real(-0.34150635094610965) * t21_ + real(0.5915063509461096) * t21_2 + real(-0.15849364905389032) * t21_3 + real(-0.09150635094610965) * t21_4)
            t2 = where(t > real(0.0), real(1.0), where(t < real(0.0), real(-1.0), real(0.0)))
            q1_ad1 = sigma1_ * where(test, where(one_over_sigma1_lam1_ < absolute(t), one_over_sigma1_lam1_ * t2, t), real(0.0))
            p1_da1_ = p1_da1[row + i1]
            t22_ = t22[row3 + wrapped]
            t22_2 = t22[row3 + wrapped2]
            t22_3 = t22[row3 + i1]
            t22_4 = t22[row3 + wrapped3]
            t3 = one_over_sigma1_ * p1_da1_ + (real(-0.09150635094610965) * t22_ + real(0.15849364905389032) * t22_2 + real(0.5915063509461096) * t22_3 + real(0.34150635094610965) * t22_4)
            t4 = where(t3 > real(0.0), real(1.0), where(t3 < real(0.0), real(-1.0), real(0.0)))
            q1_da1 = sigma1_ * where(test, where(one_over_sigma1_lam1_ < absolute(t3), one_over_sigma1_lam1_ * t4, t3), real(0.0))
            p1_dd1_ = p1_dd1[row + i1]
            t5 = one_over_sigma1_ * p1_dd1_ + (real(-0.34150635094610965) * t22_ + real(0.5915063509461096) * t22_2 + real(-0.15849364905389032) * t22_3 + real(-0.09150635094610965) * t22_4)
            t6 = where(t5 > real(0.0), real(1.0), where(t5 < real(0.0), real(-1.0), real(0.0)))
            q1_dd1 = sigma1_ * where(test, where(one_over_sigma1_lam1_ < absolute(t5), one_over_sigma1_lam1_ * t6, t5), real(0.0))
            t7 = q1_ad1 - p1_ad1_
            t8 = q1_da1 - p1_da1_
            t9 = q1_dd1 - p1_dd1_
            value = t7 * t7 + t8 * t8 + t9 * t9
            value2 = real(-0.09150635094610965) * t21_ + real(0.15849364905389032) * t21_2 + real(0.5915063509461096) * t21_3 + real(0.34150635094610965) * t21_4
            total6[i0] += value
            t23[row4 + i1] = value2


@kernel.reaching()
def review__total2(first, last, H, W, sigma2, lam2, one_over_sigma2_lam2, one_over_sigma2, p2_ad2, t24, p2_da2, t25, p2_dd2, t26, total7, t24_rows, t25_rows, t26_rows):
    sigma2_ = sigma2[0]
    test = lam2[0] > real(0.0)
    one_over_sigma2_lam2_ = one_over_sigma2_lam2[0]
    one_over_sigma2_ = one_over_sigma2[0]
    for i0 in range(first, last):
        row = i0 * W
        row2 = t24_rows[i0]
        row3 = t25_rows[i0]
        row4 = t26_rows[i0]
        for i1 in simd(0, W):
            p2_ad2_ = p2_ad2[row + i1]
            wrapped = wrap(i1, 4, W)
            t24_ = t24[row2 + wrapped]
            wrapped2 = wrap(i1, 2, W)
            t24_2 = t24[row2 + wrapped2]
            t24_3 = t24[row2 + i1]
            wrapped3 = wrap(i1, -2, W)
            t24_4 = t24[row2 + wrapped3]
            t = one_over_sigma2_ * p2_ad2_ + (real(-0.34150635094610965) * t24_ + real(0.5915063509461096) * t24_2 + real(-0.15849364905389032) * t24_3 + real(-0.09150635094610965) * t24_4)
            t2 = where(t > real(0.0), real(1.0), where(t < real(0.0), real(-1.0), real(0.0)))
            q2_ad2 = sigma2_ * where(test, where(one_over_sigma2_lam2_ < absolute(t), one_over_sigma2_lam2_ * t2, t), real(0.0))
            p2_da2_ = p2_da2[row + i1]
            t25_ = t25[row3 + wrapped]
            t25_2 = t25[row3 + wrapped2]
            t25_3 = t25[row3 + i1]
            t25_4 = t25[row3 + wrapped3]
            t3 = one_over_sigma2_ * p2_da2_ + (real(-0.09150635094610965) * t25_ + real(0.15849364905389032) * t25_2 + real(0.5915063509461096) * t25_3 + real(0.34150635094610965) * t25_4)
            t4 = where(t3 > real(0.0), real(1.0), where(t3 < real(0.0), real(-1.0), real(0.0)))
            q2_da2 = sigma2_ * where(test, where(one_over_sigma2_lam2_ < absolute(t3), one_over_sigma2_lam2_ * t4, t3), real(0.0))
            p2_dd2_ = p2_dd2[row + i1]
            t5 = one_over_sigma2_ * p2_dd2_ + (real(-0.34150635094610965) * t25_ + real(0.5915063509461096) * t25_2 + real(-0.15849364905389032) * t25_3 + real(-0.09150635094610965) * t25_4)
            t6 = where(t5 > real(0.0), real(1.0), where(t5 < real(0.0), real(-1.0), real(0.0)))
            q2_dd2 = sigma2_ * where(test, where(one_over_sigma2_lam2_ < absolute(t5), one_over_sigma2_lam2_ * t6, t5), real(0.0))
            t7 = q2_ad2 - p2_ad2_
            t8 = q2_da2 - p2_da2_
            t9 = q2_dd2 - p2_dd2_
            value = t7 * t7 + t8 * t8 + t9 * t9
            value2 = real(-0.09150635094610965) * t24_ + real(0.15849364905389032) * t24_2 + real(0.5915063509461096) * t24_3 + real(0.34150635094610965) * t24_4
            total7[i0] += value
            t26[row4 + i1] = value2


@kernel.reaching()
def review__total3(first, last, H, W, sigma3, lam3, one_over_sigma3_lam3, one_over_sigma3, p3_ad3, t27, p3_da3, t28, p3_dd3, total8, t27_rows, t28_rows):
    sigma3_ = sigma3[0]
    test = lam3[0] > real(0.0)
    one_over_sigma3_lam3_ = one_over_sigma3_lam3[0]
    one_over_sigma3_ = one_over_sigma3[0]
    for i0 in range(first, last):
        row = i0 * W
        row2 = t27_rows[i0]
        row3 = t28_rows[i0]
        for i1 in simd(0, W):
            p3_ad3_ = p3_ad3[row + i1]
            wrapped = wrap(i1, 8, W)
            wrapped2 = wrap(i1, 4, W)
            t = real(-0.34150635094610965) * t27[row2 + wrapped] + real(0.5915063509461096) * t27[row2 + wrapped2] + real(-0.15849364905389032) * t27[row2 + i1]
            wrapped3 = wrap(i1, -4, W)
            t2 = one_over_sigma3_ * p3_ad3_ + (t + real(-0.09150635094610965) * t27[row2 + wrapped3])
            t3 = where(t2 > real(0.0), real(1.0), where(t2 < real(0.0), real(-1.0), real(0.0)))
            q3_ad3 = sigma3_ * where(test, where(one_over_sigma3_lam3_ < absolute(t2), one_over_sigma3_lam3_ * t3, t2), real(0.0))
            p3_da3_ = p3_da3[row + i1]
            t28_ = t28[row3 + wrapped]
            t28_2 = t28[row3 + wrapped2]
            t28_3 = t28[row3 + i1]
            t28_4 = t28[row3 + wrapped3]
            t4 = one_over_sigma3_ * p3_da3_ + (real(-0.09150635094610965) * t28_ + real(0.15849364905389032) * t28_2 + real(0.5915063509461096) * t28_3 + real(0.34150635094610965) * t28_4)
            t5 = where(t4 > real(0.0), real(1.0), where(t4 < real(0.0), real(-1.0), real(0.0)))
            q3_da3 = sigma3_ * where(test, where(one_over_sigma3_lam3_ < absolute(t4), one_over_sigma3_lam3_ * t5, t4), real(0.0))
            p3_dd3_ = p3_dd3[row + i1]
            t6 = one_over_sigma3_ * p3_dd3_ + (real(-0.34150635094610965) * t28_ + real(0.5915063509461096) * t28_2 + real(-0.15849364905389032) * t28_3 + real(-0.09150635094610965) * t28_4)
            t7 = where(t6 > real(0.0), real(1.0), where(t6 < real(0.0), real(-1.0), real(0.0)))
            q3_dd3 = sigma3_ * where(test, where(one_over_sigma3_lam3_ < absolute(t6), one_over_sigma3_lam3_ * t7, t6), real(0.0))
            t8 = q3_ad3 - p3_ad3_
            t9 = q3_da3 - p3_da3_
            t10 = q3_dd3 - p3_dd3_
            value = t8 * t8 + t9 * t9 + t10 * t10
            total8[i0] += value


@kernel
def review__residual(first, last, total8, from_sigma3_signs, total7, from_sigma2_signs, total6, from_sigma1_signs, total5, from_eps2, total, from_tau, total2, total3, total4, residual_3, residual_2, residual_1, residual_0):
    forces = sqrt(total2[0] + total3[0] + total4[0])
    t = sqrt(total[0])
    t2 = sqrt(total5[0]) - from_eps2[0] * t
    value = where(t2 < real(0.0), real(0.0), t2) * (real(1) / (from_tau[0] * forces + real(1e-07) * t))
    value2 = sqrt(total8[0]) * from_sigma3_signs[0]
    value3 = sqrt(total7[0]) * from_sigma2_signs[0]
    value4 = sqrt(total6[0]) * from_sigma1_signs[0]
    residual_3[0] = value2
    residual_2[0] = value3
    residual_1[0] = value4
    residual_0[0] = value


def review(run, H, W, x, tau, p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, p2_ad2, p1_ad1, from_signs2, signs, from_signs_tau, weight, y, from_eps2, from_tau, sigma1, lam1, one_over_sigma1_lam1, one_over_sigma1, from_sigma1_signs, sigma2, lam2, one_over_sigma2_lam2, one_over_sigma2, from_sigma2_signs, sigma3, lam3, one_over_sigma3_lam3, one_over_sigma3, from_sigma3_signs):
    """How far the state is from optimal."""
    t = run.rows(H, W)
    t2 = run.rows(H, W)
    t3 = run.rows(H, W)
    t4 = run.rows(H, W)
    total = run.empty()
    t5 = run.rows(H, W)
    t6 = run.rows(H, W)
    run.launch(review__t, (H, W), 0, [H, W], [p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, x, p1_ad1, p2_ad2, t, t2, t3, t4, t5, t6], [total])
    t7 = run.rows(H, W)
    t8 = run.rows(H, W)
    t9 = run.rows(H, W)
    total2 = run.empty()
    t10 = run.rows(H, W)
    run.launch(review__t2, (H, W), 0, [H, W], [t, t2, t3, t4, t5, t6, t7, t8, t9, t10], [total2])
    t11 = run.rows(H, W)
    t12 = run.rows(H, W)
    t13 = run.rows(H, W)
    run.launch(review__t3, (H, W), 0, [H, W], [t9, p2_ad2, t10, t11, t12, t13])
    t14 = run.rows(H, W)
    total3 = run.empty()
    t15 = run.rows(H, W)
    run.launch(review__t4, (H, W), 0, [H, W], [t8, t11, t2, t12, t13, t14, t15], [total3])
    t16 = run.rows(H, W)
    t17 = run.rows(H, W)
    run.launch(review__t5, (H, W), 0, [H, W], [t14, p1_ad1, t15, t16, t17])
    t18 = run.rows(H, W)
    t19 = run.empty(H, W)
    total4 = run.empty()
    run.launch(review__t6, (H, W), 0, [H, W], [x, tau, t7, t16, t, signs, t17, t18, t19], [total4])
    dct = run.empty(H, W)
    run.call(calls.dct, dct, t19, axes=(-2, -1))
    t20 = run.empty(H, W)
    run.launch(step__t7, (H, W), 0, [H, W], [from_signs_tau, weight, dct, y, t20])
    run.release(dct)
    run.call(calls.idct, t20, t20, axes=(-2, -1))
    total5 = run.empty()
    w = run.rows(H, W)
    run.launch(review__w, (H, W), 0, [H, W], [t18, from_signs2, signs, t19, t20, x, w], [total5])
    run.release(t19, t20)
    t21 = run.rows(H, W)
    t22 = run.rows(H, W)
    run.launch(step__t8, (H, W), 0, [H, W], [w, t21, t22])
    total6 = run.empty()
    t23 = run.rows(H, W)
    run.launch(review__total, (H, W), 0, [H, W], [sigma1, lam1, one_over_sigma1_lam1, one_over_sigma1, p1_ad1, t21, p1_da1, t22, p1_dd1, t23], [total6])
    t24 = run.rows(H, W)
    t25 = run.rows(H, W)
    run.launch(step__t9, (H, W), 0, [H, W], [t23, t24, t25])
    total7 = run.empty()
    t26 = run.rows(H, W)
    run.launch(review__total2, (H, W), 0, [H, W], [sigma2, lam2, one_over_sigma2_lam2, one_over_sigma2, p2_ad2, t24, p2_da2, t25, p2_dd2, t26], [total7])
    t27 = run.rows(H, W)
    t28 = run.rows(H, W)
    run.launch(step__t10, (H, W), 0, [H, W], [t26, t27, t28])
    total8 = run.empty()
    run.launch(review__total3, (H, W), 0, [H, W], [sigma3, lam3, one_over_sigma3_lam3, one_over_sigma3, p3_ad3, t27, p3_da3, t28, p3_dd3], [total8])
    residual_3 = run.output('residual 3')
    residual_2 = run.output('residual 2')
    residual_1 = run.output('residual 1')
    residual_0 = run.output('residual 0')
    run.launch(review__residual, (), None, [], [total8, from_sigma3_signs, total7, from_sigma2_signs, total6, from_sigma1_signs, total5, from_eps2, total, from_tau, total2, total3, total4, residual_3, residual_2, residual_1, residual_0])
    run.release(total8, total7, total6, total5, total, total2, total3, total4)
    return ['residual 0', 'residual 1', 'residual 2', 'residual 3']


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def signal__signal(first, last, H, W, t9, from_signs2, signs, t10, t11, signal_, t9_rows):
    from_signs2_ = from_signs2[0]
    for i0 in range(first, last):
        row = t9_rows[i0]
        row2 = i0 * W
        for i1 in simd(0, W):
            u = t9[row + i1] - from_signs2_ * (signs[row2 + i1] * (t10[row2 + i1] - t11[row2 + i1]))
            signal_[row2 + i1] = u


def signal(run, H, W, x, tau, p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, p2_ad2, p1_ad1, from_signs2, signs, from_signs_tau, weight, y):
    """The main result."""
    t = run.rows(H, W)
    t2 = run.rows(H, W)
    t3 = run.rows(H, W)
    t4 = run.rows(H, W)
    run.launch(step__t, (H, W), 0, [H, W], [p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, t, t2, t3, t4])
    t5 = run.rows(H, W)
    run.launch(step__t2, (H, W), 0, [H, W], [t3, t4, t5])
    t6 = run.rows(H, W)
    run.launch(step__t3, (H, W), 0, [H, W], [t5, p2_ad2, t6])
    t7 = run.rows(H, W)
    run.launch(step__t4, (H, W), 0, [H, W], [t2, t6, t7])
    t8 = run.rows(H, W)
    run.launch(step__t5, (H, W), 0, [H, W], [t7, p1_ad1, t8])
    t9 = run.rows(H, W)
    t10 = run.empty(H, W)
    run.launch(step__t6, (H, W), 0, [H, W], [x, tau, t, t8, signs, t9, t10])
    dct = run.empty(H, W)
    run.call(calls.dct, dct, t10, axes=(-2, -1))
    t11 = run.empty(H, W)
    run.launch(step__t7, (H, W), 0, [H, W], [from_signs_tau, weight, dct, y, t11])
    run.release(dct)
    run.call(calls.idct, t11, t11, axes=(-2, -1))
    signal_ = run.output('signal', H, W)
    run.launch(signal__signal, (H, W), 0, [H, W], [t9, from_signs2, signs, t10, t11, signal_])
    run.release(t10, t11)
    return ['signal']


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def predict__t(first, last, H, W, t9, from_signs2, signs, t10, t11, t12, t9_rows):
    from_signs2_ = from_signs2[0]
    for i0 in range(first, last):
        row = t9_rows[i0]
        row2 = i0 * W
        for i1 in simd(0, W):
            signs_ = signs[row2 + i1]
            u = t9[row + i1] - from_signs2_ * (signs_ * (t10[row2 + i1] - t11[row2 + i1]))
            value = u * signs_
            t12[row2 + i1] = value


def predict(run, H, W, x, tau, p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, p2_ad2, p1_ad1, from_signs2, signs, from_signs_tau, weight, y):
    """The measurements that the result explains."""
    t = run.rows(H, W)
    t2 = run.rows(H, W)
    t3 = run.rows(H, W)
    t4 = run.rows(H, W)
    run.launch(step__t, (H, W), 0, [H, W], [p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, t, t2, t3, t4])
    t5 = run.rows(H, W)
    run.launch(step__t2, (H, W), 0, [H, W], [t3, t4, t5])
    t6 = run.rows(H, W)
    run.launch(step__t3, (H, W), 0, [H, W], [t5, p2_ad2, t6])
    t7 = run.rows(H, W)
    run.launch(step__t4, (H, W), 0, [H, W], [t2, t6, t7])
    t8 = run.rows(H, W)
    run.launch(step__t5, (H, W), 0, [H, W], [t7, p1_ad1, t8])
    t9 = run.rows(H, W)
    t10 = run.empty(H, W)
    run.launch(step__t6, (H, W), 0, [H, W], [x, tau, t, t8, signs, t9, t10])
    dct = run.empty(H, W)
    run.call(calls.dct, dct, t10, axes=(-2, -1))
    t11 = run.empty(H, W)
    run.launch(step__t7, (H, W), 0, [H, W], [from_signs_tau, weight, dct, y, t11])
    run.release(dct)
    run.call(calls.idct, t11, t11, axes=(-2, -1))
    t12 = run.empty(H, W)
    run.launch(predict__t, (H, W), 0, [H, W], [t9, from_signs2, signs, t10, t11, t12])
    run.release(t10, t11)
    prediction_ = run.output('prediction', H, W)
    run.call(calls.dct, prediction_, t12, axes=(-2, -1))
    run.release(t12)
    return ['prediction']


@kernel.reaching()
def results__t(first, last, H, W, p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, x, p1_ad1, p2_ad2, t, t2, t3, t4, total, t_rows, t2_rows, t3_rows, t4_rows):
    for i0 in range(first, last):
        row = i0 * W
        row2 = t_rows[i0]
        row3 = t2_rows[i0]
        row4 = t3_rows[i0]
        row5 = t4_rows[i0]
        for i1 in simd(0, W):
            p1_dd1_ = p1_dd1[row + i1]
            p1_da1_ = p1_da1[row + i1]
            wrapped = wrap(i1, 1, W)
            t5 = real(-0.15849364905389032) * p1_dd1_ + real(0.5915063509461096) * p1_da1_ + real(-0.09150635094610965) * p1_dd1[row + wrapped] + real(0.34150635094610965) * p1_da1[row + wrapped]
            wrapped2 = wrap(i1, -1, W)
            wrapped3 = wrap(i1, -2, W)
            t6 = real(0.5915063509461096) * p1_dd1[row + wrapped2] + real(0.15849364905389032) * p1_da1[row + wrapped2] + real(-0.34150635094610965) * p1_dd1[row + wrapped3]
            p2_dd2_ = p2_dd2[row + i1]
            p2_da2_ = p2_da2[row + i1]
            wrapped4 = wrap(i1, 2, W)
            t7 = real(-0.15849364905389032) * p2_dd2_ + real(0.5915063509461096) * p2_da2_ + real(-0.09150635094610965) * p2_dd2[row + wrapped4] + real(0.34150635094610965) * p2_da2[row + wrapped4]
            wrapped5 = wrap(i1, -4, W)
            t8 = real(0.5915063509461096) * p2_dd2[row + wrapped3] + real(0.15849364905389032) * p2_da2[row + wrapped3] + real(-0.34150635094610965) * p2_dd2[row + wrapped5]
            p3_dd3_ = p3_dd3[row + i1]
            p3_da3_ = p3_da3[row + i1]
            wrapped6 = wrap(i1, 4, W)
            t9 = real(-0.15849364905389032) * p3_dd3_ + real(0.5915063509461096) * p3_da3_ + real(-0.09150635094610965) * p3_dd3[row + wrapped6] + real(0.34150635094610965) * p3_da3[row + wrapped6]
            wrapped7 = wrap(i1, -8, W)
            t10 = real(0.5915063509461096) * p3_dd3[row + wrapped5] + real(0.15849364905389032) * p3_da3[row + wrapped5] + real(-0.34150635094610965) * p3_dd3[row + wrapped7]
            p3_ad3_ = p3_ad3[row + i1]
            t11 = real(-0.15849364905389032) * p3_ad3_ + real(-0.09150635094610965) * p3_ad3[row + wrapped6] + real(0.5915063509461096) * p3_ad3[row + wrapped5]
            t12 = where(isfinite(x[row + i1]), real(0.0), real(1.0)) + where(isfinite(p1_ad1[row + i1]), real(0.0), real(1.0))
            t13 = t12 + where(isfinite(p1_da1_), real(0.0), real(1.0)) + where(isfinite(p1_dd1_), real(0.0), real(1.0))
            t14 = t13 + where(isfinite(p2_ad2[row + i1]), real(0.0), real(1.0)) + where(isfinite(p2_da2_), real(0.0), real(1.0))
            t15 = t14 + where(isfinite(p2_dd2_), real(0.0), real(1.0)) + where(isfinite(p3_ad3_), real(0.0), real(1.0))
            t16 = t15 + where(isfinite(p3_da3_), real(0.0), real(1.0)) + where(isfinite(p3_dd3_), real(0.0), real(1.0))
            value = t5 + (t6 + real(-0.09150635094610965) * p1_da1[row + wrapped3])
            value2 = t7 + (t8 + real(-0.09150635094610965) * p2_da2[row + wrapped5])
            value3 = t9 + (t10 + real(-0.09150635094610965) * p3_da3[row + wrapped7])
            value4 = t11 + real(-0.34150635094610965) * p3_ad3[row + wrapped7]
            t[row2 + i1] = value
            t2[row3 + i1] = value2
            t3[row4 + i1] = value3
            t4[row5 + i1] = value4
            total[i0] += t16


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def results__u(first, last, H, W, t9, from_signs2, signs, t10, t11, u, t12, t9_rows, u_rows):
    from_signs2_ = from_signs2[0]
    for i0 in range(first, last):
        row = t9_rows[i0]
        row2 = i0 * W
        row3 = u_rows[i0]
        for i1 in simd(0, W):
            signs_ = signs[row2 + i1]
            u2 = t9[row + i1] - from_signs2_ * (signs_ * (t10[row2 + i1] - t11[row2 + i1]))
            value = u2 * signs_
            u[row3 + i1] = u2
            t12[row2 + i1] = value


@kernel.reaching()
def results__value(first, last, H, W, t12, weight, y, t13, t14, t15, value, value2, t13_rows, t14_rows, t15_rows):
    for i0 in range(first, last):
        row = i0 * W
        row2 = t13_rows[i0]
        row3 = t14_rows[i0]
        row4 = t15_rows[i0]
        for i1 in simd(0, W):
            t = sqrt(weight[row + i1])
            t2 = t12[row + i1] * t - y[row + i1] * t
            wrapped = wrap(i1, 2, W)
            t13_ = t13[row2 + wrapped]
            wrapped2 = wrap(i1, 1, W)
            t13_2 = t13[row2 + wrapped2]
            t13_3 = t13[row2 + i1]
            wrapped3 = wrap(i1, -1, W)
            t13_4 = t13[row2 + wrapped3]
            t3 = absolute(real(-0.34150635094610965) * t13_ + real(0.5915063509461096) * t13_2 + real(-0.15849364905389032) * t13_3 + real(-0.09150635094610965) * t13_4)
            t14_ = t14[row3 + wrapped]
            t14_2 = t14[row3 + wrapped2]
            t14_3 = t14[row3 + i1]
            t14_4 = t14[row3 + wrapped3]
            t4 = absolute(real(-0.09150635094610965) * t14_ + real(0.15849364905389032) * t14_2 + real(0.5915063509461096) * t14_3 + real(0.34150635094610965) * t14_4)
            t5 = absolute(real(-0.34150635094610965) * t14_ + real(0.5915063509461096) * t14_2 + real(-0.15849364905389032) * t14_3 + real(-0.09150635094610965) * t14_4)
            value3 = t2 * t2
            value4 = t3 + t4 + t5
            value5 = real(-0.09150635094610965) * t13_ + real(0.15849364905389032) * t13_2 + real(0.5915063509461096) * t13_3 + real(0.34150635094610965) * t13_4
            value[i0] += value3
            value2[i0] += value4
            t15[row4 + i1] = value5


@kernel.reaching()
def results__value2(first, last, H, W, t16, t17, t18, value3, t16_rows, t17_rows, t18_rows):
    for i0 in range(first, last):
        row = t16_rows[i0]
        row2 = t17_rows[i0]
        row3 = t18_rows[i0]
        for i1 in simd(0, W):
            wrapped = wrap(i1, 4, W)
            t16_ = t16[row + wrapped]
            wrapped2 = wrap(i1, 2, W)
            t16_2 = t16[row + wrapped2]
            t16_3 = t16[row + i1]
            wrapped3 = wrap(i1, -2, W)
            t16_4 = t16[row + wrapped3]
            t = absolute(real(-0.34150635094610965) * t16_ + real(0.5915063509461096) * t16_2 + real(-0.15849364905389032) * t16_3 + real(-0.09150635094610965) * t16_4)
            t17_ = t17[row2 + wrapped]
            t17_2 = t17[row2 + wrapped2]
            t17_3 = t17[row2 + i1]
            t17_4 = t17[row2 + wrapped3]
            t2 = absolute(real(-0.09150635094610965) * t17_ + real(0.15849364905389032) * t17_2 + real(0.5915063509461096) * t17_3 + real(0.34150635094610965) * t17_4)
            t3 = absolute(real(-0.34150635094610965) * t17_ + real(0.5915063509461096) * t17_2 + real(-0.15849364905389032) * t17_3 + real(-0.09150635094610965) * t17_4)
            value = t + t2 + t3
            value2 = real(-0.09150635094610965) * t16_ + real(0.15849364905389032) * t16_2 + real(0.5915063509461096) * t16_3 + real(0.34150635094610965) * t16_4
            value3[i0] += value
            t18[row3 + i1] = value2


@kernel.reaching()
def results__value3(first, last, H, W, t19, t20, value4, t19_rows, t20_rows):
    for i0 in range(first, last):
        row = t19_rows[i0]
        row2 = t20_rows[i0]
        for i1 in simd(0, W):
            wrapped = wrap(i1, 8, W)
            wrapped2 = wrap(i1, 4, W)
            t = real(-0.34150635094610965) * t19[row + wrapped] + real(0.5915063509461096) * t19[row + wrapped2] + real(-0.15849364905389032) * t19[row + i1]
            wrapped3 = wrap(i1, -4, W)
            t20_ = t20[row2 + wrapped]
            t20_2 = t20[row2 + wrapped2]
            t20_3 = t20[row2 + i1]
            t20_4 = t20[row2 + wrapped3]
            t2 = absolute(real(-0.09150635094610965) * t20_ + real(0.15849364905389032) * t20_2 + real(0.5915063509461096) * t20_3 + real(0.34150635094610965) * t20_4)
            t3 = absolute(real(-0.34150635094610965) * t20_ + real(0.5915063509461096) * t20_2 + real(-0.15849364905389032) * t20_3 + real(-0.09150635094610965) * t20_4)
            value = absolute(t + real(-0.09150635094610965) * t19[row + wrapped3]) + t2 + t3
            value4[i0] += value


@kernel
def results__state_faults(first, last, total, value, lam1, value2, lam2, value3, lam3, value4, state_faults, objective_):
    t = real(0.5) * value[0] + lam1[0] * value2[0] + lam2[0] * value3[0] + lam3[0] * value4[0]
    value5 = total[0]
    state_faults[0] = value5
    objective_[0] = t


def results(run, H, W, x, tau, p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, p2_ad2, p1_ad1, from_signs2, signs, from_signs_tau, weight, y, lam1, lam2, lam3):
    """The other results, the objective, and how much of the state is not finite."""
    t = run.rows(H, W)
    t2 = run.rows(H, W)
    t3 = run.rows(H, W)
    t4 = run.rows(H, W)
    total = run.empty()
    run.launch(results__t, (H, W), 0, [H, W], [p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, x, p1_ad1, p2_ad2, t, t2, t3, t4], [total])
    t5 = run.rows(H, W)
    run.launch(step__t2, (H, W), 0, [H, W], [t3, t4, t5])
    t6 = run.rows(H, W)
    run.launch(step__t3, (H, W), 0, [H, W], [t5, p2_ad2, t6])
    t7 = run.rows(H, W)
    run.launch(step__t4, (H, W), 0, [H, W], [t2, t6, t7])
    t8 = run.rows(H, W)
    run.launch(step__t5, (H, W), 0, [H, W], [t7, p1_ad1, t8])
    t9 = run.rows(H, W)
    t10 = run.empty(H, W)
    run.launch(step__t6, (H, W), 0, [H, W], [x, tau, t, t8, signs, t9, t10])
    dct = run.empty(H, W)
    run.call(calls.dct, dct, t10, axes=(-2, -1))
    t11 = run.empty(H, W)
    run.launch(step__t7, (H, W), 0, [H, W], [from_signs_tau, weight, dct, y, t11])
    run.release(dct)
    run.call(calls.idct, t11, t11, axes=(-2, -1))
    u = run.rows(H, W)
    t12 = run.empty(H, W)
    run.launch(results__u, (H, W), 0, [H, W], [t9, from_signs2, signs, t10, t11, u, t12])
    run.release(t10, t11)
    run.call(calls.dct, t12, t12, axes=(-2, -1))
    t13 = run.rows(H, W)
    t14 = run.rows(H, W)
    run.launch(step__t8, (H, W), 0, [H, W], [u, t13, t14])
    value = run.empty()
    value2 = run.empty()
    t15 = run.rows(H, W)
    run.launch(results__value, (H, W), 0, [H, W], [t12, weight, y, t13, t14, t15], [value, value2])
    run.release(t12)
    t16 = run.rows(H, W)
    t17 = run.rows(H, W)
    run.launch(step__t9, (H, W), 0, [H, W], [t15, t16, t17])
    value3 = run.empty()
    t18 = run.rows(H, W)
    run.launch(results__value2, (H, W), 0, [H, W], [t16, t17, t18], [value3])
    t19 = run.rows(H, W)
    t20 = run.rows(H, W)
    run.launch(step__t10, (H, W), 0, [H, W], [t18, t19, t20])
    value4 = run.empty()
    run.launch(results__value3, (H, W), 0, [H, W], [t19, t20], [value4])
    state_faults = run.output('state faults')
    objective_ = run.output('objective')
    run.launch(results__state_faults, (), None, [], [total, value, lam1, value2, lam2, value3, lam3, value4, state_faults, objective_])
    run.release(total, value, value2, value3, value4)
    return ['objective', 'state faults']


def measure(true_x, signs):
    """The measurements of a known signal, without noise."""
    return {
        'measured': calls.dct(true_x * signs, axes=(-2, -1)),
    }


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start_tangent__p1_ad(first, last, D, H, W, weight, y, from_signs_weight, from_signs4, dy, dfrom_signs_weight, t, dt, p1_ad1, dp3_dd3, p3_dd3, dp3_da3, p3_da3, dp3_ad3, p3_ad3, dp2_dd2, p2_dd2, dp2_da2, p2_da2, dp2_ad2, p2_ad2, dp1_dd1, p1_dd1, dp1_da1, p1_da1, dp1_ad1):
    from_signs_weight_ = from_signs_weight[0]
    t3 = real(0.0)
    for i0 in range(first, last):
        row = i0 * W
        for d in range(D):
            drow = d * W * H + row
            dfrom_signs_weight_ = dfrom_signs_weight[d]
            for i1 in simd(0, W):
                test = weight[row + i1] > real(0.0)
                t2 = where(test, real(1.0), real(0.0))
                from_signs4_ = from_signs4[row + i1]
                value = t2 * y[row + i1] - where(test, from_signs_weight_, real(0.0)) * from_signs4_
                dvalue = t2 * dy[drow + i1] - from_signs4_ * where(test, dfrom_signs_weight_, real(0.0))
                t[row + i1] = value
                dt[drow + i1] = dvalue
                p1_ad1[row + i1] = t3
                dp3_dd3[drow + i1] = t3
                p3_dd3[row + i1] = t3
                dp3_da3[drow + i1] = t3
                p3_da3[row + i1] = t3
                dp3_ad3[drow + i1] = t3
                p3_ad3[row + i1] = t3
                dp2_dd2[drow + i1] = t3
                p2_dd2[row + i1] = t3
                dp2_da2[drow + i1] = t3
                p2_da2[row + i1] = t3
                dp2_ad2[drow + i1] = t3
                p2_ad2[row + i1] = t3
                dp1_dd1[drow + i1] = t3
                p1_dd1[row + i1] = t3
                dp1_da1[drow + i1] = t3
                p1_da1[row + i1] = t3
                dp1_ad1[drow + i1] = t3


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start_tangent__x(first, last, D, H, W, from_signs2, signs, t, from_signs_weight, dt, dfrom_signs_weight, x, dx):
    from_signs2_ = from_signs2[0]
    from_signs_weight_ = from_signs_weight[0]
    for i0 in range(first, last):
        row = i0 * W
        for d in range(D):
            drow = d * W * H + row
            dfrom_signs_weight_ = dfrom_signs_weight[d]
            for i1 in simd(0, W):
                signs_ = signs[row + i1]
                value = from_signs2_ * (signs_ * t[row + i1]) + from_signs_weight_
                dvalue = from_signs2_ * (signs_ * dt[drow + i1]) + dfrom_signs_weight_
                x[row + i1] = value
                dx[drow + i1] = dvalue


def start_tangent(run, D, H, W, from_signs2, signs, weight, y, from_signs_weight, from_signs4, dy, dfrom_signs_weight):
    """The first state, with tangents."""
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    p1_ad1_before = run.output('p1_ad1_before', H4, W)
    p3_dd3_before = run.output('p3_dd3_before', H4, W)
    p3_da3_before = run.output('p3_da3_before', H4, W)
    p3_ad3_before = run.output('p3_ad3_before', H4, W)
    p2_dd2_before = run.output('p2_dd2_before', H4, W)
    p2_da2_before = run.output('p2_da2_before', H4, W)
    p2_ad2_before = run.output('p2_ad2_before', H4, W)
    p1_dd1_before = run.output('p1_dd1_before', H4, W)
    p1_da1_before = run.output('p1_da1_before', H4, W)
    run.launch(start__p1_ad1_before, (H4, W), 0, [H4, W], [p1_ad1_before, p3_dd3_before, p3_da3_before, p3_ad3_before, p2_dd2_before, p2_da2_before, p2_ad2_before, p1_dd1_before, p1_da1_before])
    t = run.empty(H, W)
    dt = run.empty(D, H, W)
    p1_ad1 = run.output('p1_ad1', H, W)
    dp3_dd3 = run.output('dp3_dd3', D, H, W)
    p3_dd3 = run.output('p3_dd3', H, W)
    dp3_da3 = run.output('dp3_da3', D, H, W)
    p3_da3 = run.output('p3_da3', H, W)
    dp3_ad3 = run.output('dp3_ad3', D, H, W)
    p3_ad3 = run.output('p3_ad3', H, W)
    dp2_dd2 = run.output('dp2_dd2', D, H, W)
    p2_dd2 = run.output('p2_dd2', H, W)
    dp2_da2 = run.output('dp2_da2', D, H, W)
    p2_da2 = run.output('p2_da2', H, W)
    dp2_ad2 = run.output('dp2_ad2', D, H, W)
    p2_ad2 = run.output('p2_ad2', H, W)
    dp1_dd1 = run.output('dp1_dd1', D, H, W)
    p1_dd1 = run.output('p1_dd1', H, W)
    dp1_da1 = run.output('dp1_da1', D, H, W)
    p1_da1 = run.output('p1_da1', H, W)
    dp1_ad1 = run.output('dp1_ad1', D, H, W)
    run.launch(start_tangent__p1_ad, (H, W), 0, [D, H, W], [weight, y, from_signs_weight, from_signs4, dy, dfrom_signs_weight, t, dt, p1_ad1, dp3_dd3, p3_dd3, dp3_da3, p3_da3, dp3_ad3, p3_ad3, dp2_dd2, p2_dd2, dp2_da2, p2_da2, dp2_ad2, p2_ad2, dp1_dd1, p1_dd1, dp1_da1, p1_da1, dp1_ad1])
    run.call(calls.idct, t, t, axes=(-2, -1))
    run.call(calls.idct, dt, dt, axes=(-2, -1))
    x = run.output('x', H, W)
    dx = run.output('dx', D, H, W)
    run.launch(start_tangent__x, (H, W), 0, [D, H, W], [from_signs2, signs, t, from_signs_weight, dt, dfrom_signs_weight, x, dx])
    run.release(t, dt)
    x_before = run.output('x_before', H4, W)
    run.launch(start__x_before, (H4, W), 0, [H4, W, 6*min(1, H2, H3) + 1, H, min(1, H2, H3), 2*min(1, H2, H3), 3*min(1, H2, H3), 4*min(1, H2, H3), 5*min(1, H2, H3), 6*min(1, H2, H3)], [x, x_before])
    return [
        'x', 'dx', 'p1_ad1', 'dp1_ad1', 'p1_da1', 'dp1_da1', 'p1_dd1', 'dp1_dd1', 'p2_ad2', 'dp2_ad2',
        'p2_da2', 'dp2_da2', 'p2_dd2', 'dp2_dd2', 'p3_ad3', 'dp3_ad3', 'p3_da3', 'dp3_da3', 'p3_dd3',
        'dp3_dd3', 'p1_ad1_before', 'p1_da1_before', 'p1_dd1_before', 'x_before', 'p2_ad2_before',
        'p2_da2_before', 'p2_dd2_before', 'p3_ad3_before', 'p3_da3_before', 'p3_dd3_before',
    ]


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def signal_tangent__signal(first, last, D, H, W, t9, from_signs2, signs, t10, t11, dt9, dt10, dt11, signal_, dsignal_, t9_rows, dt9_rows):
    from_signs2_ = from_signs2[0]
    for i0 in range(first, last):
        row = t9_rows[i0]
        row2 = i0 * W
        for d in range(D):
            drow = dt9_rows[d * H + i0]
            drow2 = d * W * H + row2
            for i1 in simd(0, W):
                signs_ = signs[row2 + i1]
                u = t9[row + i1] - from_signs2_ * (signs_ * (t10[row2 + i1] - t11[row2 + i1]))
                du = dt9[drow + i1] - from_signs2_ * (signs_ * (dt10[drow2 + i1] - dt11[drow2 + i1]))
                signal_[row2 + i1] = u
                dsignal_[drow2 + i1] = du


def signal_tangent(run, D, H, W, x, tau, p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, p2_ad2, p1_ad1, from_signs2, signs, from_signs_tau, weight, y, dx, dp1_dd1, dp1_da1, dp2_dd2, dp2_da2, dp3_dd3, dp3_da3, dp3_ad3, dp2_ad2, dp1_ad1, dy):
    """The main result, with tangents."""
    t = run.rows(H, W)
    t2 = run.rows(H, W)
    t3 = run.rows(H, W)
    t4 = run.rows(H, W)
    dt = run.rows(D, H, W)
    dt2 = run.rows(D, H, W)
    dt3 = run.rows(D, H, W)
    dt4 = run.rows(D, H, W)
    run.launch(step_tangent__t, (H, W), 0, [D, H, W], [p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, dp1_dd1, dp1_da1, dp2_dd2, dp2_da2, dp3_dd3, dp3_da3, dp3_ad3, t, t2, t3, t4, dt, dt2, dt3, dt4])
    t5 = run.rows(H, W)
    dt5 = run.rows(D, H, W)
    run.launch(step_tangent__t2, (H, W), 0, [D, H, W], [t3, t4, dt3, dt4, t5, dt5])
    t6 = run.rows(H, W)
    dt6 = run.rows(D, H, W)
    run.launch(step_tangent__t3, (H, W), 0, [D, H, W], [t5, p2_ad2, dt5, dp2_ad2, t6, dt6])
    t7 = run.rows(H, W)
    dt7 = run.rows(D, H, W)
    run.launch(step_tangent__t4, (H, W), 0, [D, H, W], [t2, t6, dt2, dt6, t7, dt7])
    t8 = run.rows(H, W)
    dt8 = run.rows(D, H, W)
    run.launch(step_tangent__t5, (H, W), 0, [D, H, W], [t7, p1_ad1, dt7, dp1_ad1, t8, dt8])
    t9 = run.rows(H, W)
    t10 = run.empty(H, W)
    dt9 = run.rows(D, H, W)
    dt10 = run.empty(D, H, W)
    run.launch(step_tangent__t6, (H, W), 0, [D, H, W], [x, tau, t, t8, signs, dx, dt, dt8, t9, t10, dt9, dt10])
    dct = run.empty(H, W)
    run.call(calls.dct, dct, t10, axes=(-2, -1))
    ddct = run.empty(D, H, W)
    run.call(calls.dct, ddct, dt10, axes=(-2, -1))
    t11 = run.empty(H, W)
    dt11 = run.empty(D, H, W)
    run.launch(step_tangent__t7, (H, W), 0, [D, H, W], [from_signs_tau, weight, dct, y, ddct, dy, t11, dt11])
    run.release(dct, ddct)
    run.call(calls.idct, t11, t11, axes=(-2, -1))
    run.call(calls.idct, dt11, dt11, axes=(-2, -1))
    signal_ = run.output('signal', H, W)
    dsignal_ = run.output('dsignal', D, H, W)
    run.launch(signal_tangent__signal, (H, W), 0, [D, H, W], [t9, from_signs2, signs, t10, t11, dt9, dt10, dt11, signal_, dsignal_])
    run.release(t10, t11, dt10, dt11)
    return ['signal', 'dsignal']


def finish(run, D, H, W, x, tau, p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, p2_ad2, p1_ad1, from_signs2, signs, from_signs_tau, weight, y, dx, dp1_dd1, dp1_da1, dp2_dd2, dp2_da2, dp3_dd3, dp3_da3, dp3_ad3, dp2_ad2, dp1_ad1, dy):
    """The main result and its tangents, in place of a state. The iteration cannot go on."""
    t = run.rows(H, W)
    t2 = run.rows(H, W)
    t3 = run.rows(H, W)
    t4 = run.rows(H, W)
    dt = run.rows(D, H, W)
    dt2 = run.rows(D, H, W)
    dt3 = run.rows(D, H, W)
    dt4 = run.rows(D, H, W)
    run.launch(step_tangent__t, (H, W), 0, [D, H, W], [p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, dp1_dd1, dp1_da1, dp2_dd2, dp2_da2, dp3_dd3, dp3_da3, dp3_ad3, t, t2, t3, t4, dt, dt2, dt3, dt4])
    t5 = run.rows(H, W)
    dt5 = run.rows(D, H, W)
    run.launch(step_tangent__t2, (H, W), 0, [D, H, W], [t3, t4, dt3, dt4, t5, dt5])
    t6 = run.rows(H, W)
    dt6 = run.rows(D, H, W)
    run.launch(step_tangent__t3, (H, W), 0, [D, H, W], [t5, p2_ad2, dt5, dp2_ad2, t6, dt6])
    t7 = run.rows(H, W)
    dt7 = run.rows(D, H, W)
    run.launch(step_tangent__t4, (H, W), 0, [D, H, W], [t2, t6, dt2, dt6, t7, dt7])
    t8 = run.rows(H, W)
    dt8 = run.rows(D, H, W)
    run.launch(step_tangent__t5, (H, W), 0, [D, H, W], [t7, p1_ad1, dt7, dp1_ad1, t8, dt8])
    t9 = run.rows(H, W)
    t10 = run.empty(H, W)
    dt9 = run.rows(D, H, W)
    dt10 = run.empty(D, H, W)
    run.launch(step_tangent__t6, (H, W), 0, [D, H, W], [x, tau, t, t8, signs, dx, dt, dt8, t9, t10, dt9, dt10])
    dct = run.empty(H, W)
    run.call(calls.dct, dct, t10, axes=(-2, -1))
    ddct = run.empty(D, H, W)
    run.call(calls.dct, ddct, dt10, axes=(-2, -1))
    t11 = run.empty(H, W)
    dt11 = run.empty(D, H, W)
    run.launch(step_tangent__t7, (H, W), 0, [D, H, W], [from_signs_tau, weight, dct, y, ddct, dy, t11, dt11])
    run.release(dct, ddct)
    run.call(calls.idct, t11, t11, axes=(-2, -1))
    run.call(calls.idct, dt11, dt11, axes=(-2, -1))
    run.launch(signal_tangent__signal, (H, W), 0, [D, H, W], [t9, from_signs2, signs, t10, t11, dt9, dt10, dt11, x, dx])
    run.release(t10, t11, dt10, dt11)
    return ['x', 'dx']


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def predict_tangent__t(first, last, D, H, W, t9, from_signs2, signs, t10, t11, dt9, dt10, dt11, t12, dt12, t9_rows, dt9_rows):
    from_signs2_ = from_signs2[0]
    for i0 in range(first, last):
        row = t9_rows[i0]
        row2 = i0 * W
        for d in range(D):
            drow = dt9_rows[d * H + i0]
            drow2 = d * W * H + row2
            for i1 in simd(0, W):
                signs_ = signs[row2 + i1]
                u = t9[row + i1] - from_signs2_ * (signs_ * (t10[row2 + i1] - t11[row2 + i1]))
                du = dt9[drow + i1] - from_signs2_ * (signs_ * (dt10[drow2 + i1] - dt11[drow2 + i1]))
                value = u * signs_
                dvalue = signs_ * du
                t12[row2 + i1] = value
                dt12[drow2 + i1] = dvalue


def predict_tangent(run, D, H, W, x, tau, p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, p2_ad2, p1_ad1, from_signs2, signs, from_signs_tau, weight, y, dx, dp1_dd1, dp1_da1, dp2_dd2, dp2_da2, dp3_dd3, dp3_da3, dp3_ad3, dp2_ad2, dp1_ad1, dy):
    """The measurements that the result explains, with tangents."""
    t = run.rows(H, W)
    t2 = run.rows(H, W)
    t3 = run.rows(H, W)
    t4 = run.rows(H, W)
    dt = run.rows(D, H, W)
    dt2 = run.rows(D, H, W)
    dt3 = run.rows(D, H, W)
    dt4 = run.rows(D, H, W)
    run.launch(step_tangent__t, (H, W), 0, [D, H, W], [p1_dd1, p1_da1, p2_dd2, p2_da2, p3_dd3, p3_da3, p3_ad3, dp1_dd1, dp1_da1, dp2_dd2, dp2_da2, dp3_dd3, dp3_da3, dp3_ad3, t, t2, t3, t4, dt, dt2, dt3, dt4])
    t5 = run.rows(H, W)
    dt5 = run.rows(D, H, W)
    run.launch(step_tangent__t2, (H, W), 0, [D, H, W], [t3, t4, dt3, dt4, t5, dt5])
    t6 = run.rows(H, W)
    dt6 = run.rows(D, H, W)
    run.launch(step_tangent__t3, (H, W), 0, [D, H, W], [t5, p2_ad2, dt5, dp2_ad2, t6, dt6])
    t7 = run.rows(H, W)
    dt7 = run.rows(D, H, W)
    run.launch(step_tangent__t4, (H, W), 0, [D, H, W], [t2, t6, dt2, dt6, t7, dt7])
    t8 = run.rows(H, W)
    dt8 = run.rows(D, H, W)
    run.launch(step_tangent__t5, (H, W), 0, [D, H, W], [t7, p1_ad1, dt7, dp1_ad1, t8, dt8])
    t9 = run.rows(H, W)
    t10 = run.empty(H, W)
    dt9 = run.rows(D, H, W)
    dt10 = run.empty(D, H, W)
    run.launch(step_tangent__t6, (H, W), 0, [D, H, W], [x, tau, t, t8, signs, dx, dt, dt8, t9, t10, dt9, dt10])
    dct = run.empty(H, W)
    run.call(calls.dct, dct, t10, axes=(-2, -1))
    ddct = run.empty(D, H, W)
    run.call(calls.dct, ddct, dt10, axes=(-2, -1))
    t11 = run.empty(H, W)
    dt11 = run.empty(D, H, W)
    run.launch(step_tangent__t7, (H, W), 0, [D, H, W], [from_signs_tau, weight, dct, y, ddct, dy, t11, dt11])
    run.release(dct, ddct)
    run.call(calls.idct, t11, t11, axes=(-2, -1))
    run.call(calls.idct, dt11, dt11, axes=(-2, -1))
    t12 = run.empty(H, W)
    dt12 = run.empty(D, H, W)
    run.launch(predict_tangent__t, (H, W), 0, [D, H, W], [t9, from_signs2, signs, t10, t11, dt9, dt10, dt11, t12, dt12])
    run.release(t10, t11, dt10, dt11)
    prediction_ = run.output('prediction', H, W)
    run.call(calls.dct, prediction_, t12, axes=(-2, -1))
    run.release(t12)
    dprediction_ = run.output('dprediction', D, H, W)
    run.call(calls.dct, dprediction_, dt12, axes=(-2, -1))
    run.release(dt12)
    return ['prediction', 'dprediction']


def shapes(H, W):
    """The shapes that the free sizes imply."""
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    return {
        'data signs': (H, W),
        'data m': (H, W),
        'data y': (H, W),
        'output x': (H, W),
        'size H': (H,),
        'size W': (W,),
        'state x': (H, W),
        'state p1_ad1': (H, W),
        'state p1_da1': (H, W),
        'state p1_dd1': (H, W),
        'state p2_ad2': (H, W),
        'state p2_da2': (H, W),
        'state p2_dd2': (H, W),
        'state p3_ad3': (H, W),
        'state p3_da3': (H, W),
        'state p3_dd3': (H, W),
        'state p1_ad1_before': (H4, W),
        'state p1_da1_before': (H4, W),
        'state p1_dd1_before': (H4, W),
        'state x_before': (H4, W),
        'state p2_ad2_before': (H4, W),
        'state p2_da2_before': (H4, W),
        'state p2_dd2_before': (H4, W),
        'state p3_ad3_before': (H4, W),
        'state p3_da3_before': (H4, W),
        'state p3_dd3_before': (H4, W),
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
    'sizes': {'H': 'H', 'W': 'W'},
    'derived_sizes': [],
    'params': {
        'lam1': {
            'slot': 'lam1', 'low': 0.0, 'high': None, 'default': None, 'used': True, 'degree': 1.0,
            'extent': 0.0, 'weighs_smooth': False,
        },
        'lam2': {
            'slot': 'lam2', 'low': 0.0, 'high': None, 'default': None, 'used': True, 'degree': 1.0,
            'extent': 0.0, 'weighs_smooth': False,
        },
        'lam3': {
            'slot': 'lam3', 'low': 0.0, 'high': None, 'default': None, 'used': True, 'degree': 1.0,
            'extent': 0.0, 'weighs_smooth': False,
        },
    },
    'choices': {},
    'seeds': {'y': 'dy', 'lam1': 'dlam1', 'lam2': 'dlam2', 'lam3': 'dlam3'},
    'observe': {
        'name': 'y', 'sigma': 'sigma', 'level': None, 'weight': 'weight', 'fits_residual': True,
        'is_robust': False, 'operators': ['diag(signs)', 'dct'], 'has_matrix': False, 'channels': [],
        'sample_axes': None, 'sample_is_complex': False,
    },
    'outputs': {'x': 'real'},
    'truth': {'x': 'true_x'},
    'settings': {
        'sigma': [('sigma1', 'held_sigma1'), ('sigma2', 'held_sigma2'), ('sigma3', 'held_sigma3')],
        'tau': [('tau', 'held_tau')], 'relax': [('relax', 'held_relax')],
    },
    'direct': False,
    'adapted_states': [],
    'scheme': 'chambolle_pock',
    'reason': 'chosen because every function has a prox, so operators need only be applied; for this, every entry of signs must have the same magnitude, or the model is compiled anew',
    'roles': [
        'g (simple): misfit(y)', 'h[1] (simple): norm1(detail(1) @ c), with K[1] = detail @ wavelet',
        'h[2] (simple): norm1(detail(2) @ c), with K[2] = detail @ wavelet',
        'h[3] (simple): norm1(detail(3) @ c), with K[3] = detail @ wavelet',
    ],
    'tangent_states': {
        'dp1_ad1': 'p1_ad1', 'dp1_da1': 'p1_da1', 'dp1_dd1': 'p1_dd1', 'dp2_ad2': 'p2_ad2',
        'dp2_da2': 'p2_da2', 'dp2_dd2': 'p2_dd2', 'dp3_ad3': 'p3_ad3', 'dp3_da3': 'p3_da3',
        'dp3_dd3': 'p3_dd3', 'dx': 'x',
    },
}
PROGRAMS = [
    step, step_tangent, setup, absorb, absorb_tangent, prepare, prepare_tangent, observed, normal,
    check_weights, hopes, factors, settings, start, adapt, review, signal, predict, results, measure,
    start_tangent, signal_tangent, finish, predict_tangent, shapes,
]

Solver = solver_class(globals())
