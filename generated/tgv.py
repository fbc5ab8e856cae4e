"""A solver written by `proxdsl compile` for the numba backend. Edit the model, not this file."""

from proxdsl.runtime.cpu import kernel
from proxdsl.runtime.cpu.scalars import absolute, inf, isfinite, read, real, simd, sqrt, where
from proxdsl.runtime.loading import solver_class

# The model, and then any files that it imports.
SOURCES = {
    'tgv.prox': """\
# Total generalised variation: two unknowns, two weights.
unknown x[H, W]
unknown v like grad() @ [H, W]
param   lam
param   ratio in [0.5, 8] = 2

observe y[H, W] = x + noise(sigma)

minimize misfit(y) + lam * norm21(grad() @ x - v) + lam * ratio * norm21(symgrad() @ v)
""",
}

# The scheme is chambolle_pock, chosen because every function has a prox, so operators need only be applied.
#
#     g (simple): misfit(y)
#     h[1] (simple): norm21(grad() @ x - v), with K[1] = (grad @ x + v)
#     h[2] (simple): norm21(symgrad() @ v), with K[2] = symgrad @ v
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


@kernel.joining(top=1, bottom=1)
@kernel.reaching(p1_H=(1, -1, 0), p2_HW=(1, 0, 1), p2_HH=(1, 0, 1))
def step__x_x(first, last, H, W, n, n2, x_x, relax, from_tau, tau, p1_W, p1_H, y, x_v_H, p2_HW, p2_HH, x_v_W, p2_WW, from_tau2, w_x, w_v_H, w_v_W, w_x_rows, w_v_H_rows, w_v_W_rows):
    from_tau_ = from_tau[0]
    tau_ = tau[0]
    relax_ = relax[0]
    from_tau2_ = from_tau2[0]
    for i0 in range(first, last):
        row = i0 * W
        inside3 = i0 < n2
        inside4 = i0 - 1 >= 0
        row2 = i0 * W - W
        row3 = i0 * W + W
        row4 = w_x_rows[i0]
        row5 = w_v_H_rows[i0]
        row6 = w_v_W_rows[i0]
        for i1 in simd(0, W):
            x_x_ = x_x[row + i1]
            inside = i1 - 1 >= 0
            inside2 = i1 < n
            t = read(p1_W, row + i1 - 1, inside) - read(p1_W, row + i1, inside2) - read(p1_H, row + i1, inside3)
            t2 = x_x_ - tau_ * (t + read(p1_H, row2 + i1, inside4)) + tau_ * y[row + i1]
            u_x = from_tau_ * t2
            x_next_x = x_x_ + relax_ * (u_x - x_x_)
            x_v_H_ = x_v_H[row + i1]
            t3 = real(0.7071067811865476) * read(p2_HW, row + i1, inside2) + real(-0.7071067811865476) * read(p2_HW, row + i1 + 1, inside2)
            t4 = t3 + read(p2_HH, row + i1, inside3) - read(p2_HH, row3 + i1, inside3) - p1_H[row + i1]
            u_v_H = x_v_H_ - tau_ * t4
            x_next_v_H = x_v_H_ + relax_ * (u_v_H - x_v_H_)
            x_v_W_ = x_v_W[row + i1]
            t5 = read(p2_WW, row + i1, inside2) - read(p2_WW, row + i1 + 1, inside2) + real(0.7071067811865476) * read(p2_HW, row + i1, inside3)
            u_v_W = x_v_W_ - tau_ * (t5 + real(-0.7071067811865476) * read(p2_HW, row3 + i1, inside3) - p1_W[row + i1])
            x_next_v_W = x_v_W_ + relax_ * (u_v_W - x_v_W_)
            w_x2 = from_tau2_ * t2 - x_x_
            w_v_H2 = real(2.0) * u_v_H - x_v_H_
            w_v_W2 = real(2.0) * u_v_W - x_v_W_
            x_x[row + i1] = x_next_x
            x_v_H[row + i1] = x_next_v_H
            x_v_W[row + i1] = x_next_v_W
            w_x[row4 + i1] = w_x2
            w_v_H[row5 + i1] = w_v_H2
            w_v_W[row6 + i1] = w_v_W2


@kernel.joining(top=1, bottom=1)
@kernel.reaching(w_x=(1, 0, 1), w_v_H=(1, -1, 0), w_v_W=(1, -1, 0))
def step__p1_H(first, last, H, W, n, n2, from_relax, p1_H, from_lam_sigma1, one_over_sigma1, w_x, w_v_H, p1_W, w_v_W, relax_sigma1_over_sigma1_lam, from_relax_sigma1, p2_HH, from_lam_ratio, one_over_sigma2, sigma2, p2_HW, from_sigma2, p2_WW, relax_sigma2_over_sigma2_lam_ratio, from_relax_sigma2, w_x_rows, w_v_H_rows, w_v_W_rows):
    one_over_sigma1_ = one_over_sigma1[0]
    from_relax_ = from_relax[0]
    from_lam_sigma1_ = from_lam_sigma1[0]
    relax_sigma1_over_sigma1_lam_ = relax_sigma1_over_sigma1_lam[0]
    from_relax_sigma1_ = from_relax_sigma1[0]
    one_over_sigma2_ = one_over_sigma2[0]
    sigma2_ = sigma2[0]
    from_sigma2_ = from_sigma2[0]
    from_lam_ratio_ = from_lam_ratio[0]
    relax_sigma2_over_sigma2_lam_ratio_ = relax_sigma2_over_sigma2_lam_ratio[0]
    from_relax_sigma2_ = from_relax_sigma2[0]
    for i0 in range(first, last):
        row = i0 * W
        inside = i0 < n
        row2 = read(w_x_rows, i0 + 1, inside)
        row3 = read(w_x_rows, i0, inside)
        row4 = w_v_H_rows[i0]
        row5 = w_x_rows[i0]
        row6 = w_v_W_rows[i0]
        inside3 = i0 - 1 >= 0
        row7 = read(w_v_H_rows, i0 - 1, inside3)
        row8 = read(w_v_H_rows, i0, inside)
        row9 = read(w_v_W_rows, i0 - 1, inside3)
        row10 = read(w_v_W_rows, i0, inside)
        for i1 in simd(0, W):
            p1_H_ = p1_H[row + i1]
            t = read(w_x, row2 + i1, inside) - read(w_x, row3 + i1, inside) - w_v_H[row4 + i1]
            t2 = one_over_sigma1_ * p1_H_ + t
            p1_W_ = p1_W[row + i1]
            inside2 = i1 < n2
            t3 = read(w_x, row5 + i1 + 1, inside2) - read(w_x, row5 + i1, inside2) - w_v_W[row6 + i1]
            t4 = one_over_sigma1_ * p1_W_ + t3
            r = sqrt(t2 * t2 + t4 * t4)
            t5 = where(from_lam_sigma1_ < r, relax_sigma1_over_sigma1_lam_ * (real(1) / r), from_relax_sigma1_)
            p1_next_H = from_relax_ * p1_H_ + t5 * t2
            p1_next_W = from_relax_ * p1_W_ + t5 * t4
            p2_HH_ = p2_HH[row + i1]
            t6 = one_over_sigma2_ * (p2_HH_ - sigma2_ * (read(w_v_H, row7 + i1, inside3) - read(w_v_H, row8 + i1, inside)))
            p2_HW_ = p2_HW[row + i1]
            inside4 = i1 - 1 >= 0
            t7 = -(read(w_v_H, row4 + i1 - 1, inside4) - read(w_v_H, row4 + i1, inside2)) - (read(w_v_W, row9 + i1, inside3) - read(w_v_W, row10 + i1, inside))
            t8 = one_over_sigma2_ * (p2_HW_ + from_sigma2_ * t7)
            p2_WW_ = p2_WW[row + i1]
            t9 = p2_WW_ - sigma2_ * (read(w_v_W, row6 + i1 - 1, inside4) - read(w_v_W, row6 + i1, inside2))
            t10 = one_over_sigma2_ * t9
            r2 = sqrt(t6 * t6 + t8 * t8 + t10 * t10)
            t11 = where(from_lam_ratio_ < r2, relax_sigma2_over_sigma2_lam_ratio_ * (real(1) / r2), from_relax_sigma2_)
            p2_next_HH = from_relax_ * p2_HH_ + t11 * t6
            p2_next_HW = from_relax_ * p2_HW_ + t11 * t8
            p2_next_WW = from_relax_ * p2_WW_ + t11 * t10
            p1_H[row + i1] = p1_next_H
            p1_W[row + i1] = p1_next_W
            p2_HH[row + i1] = p2_next_HH
            p2_HW[row + i1] = p2_next_HW
            p2_WW[row + i1] = p2_next_WW


def step(run, H, W, x_x, relax, from_tau, tau, p1_W, p1_H, y, x_v_H, p2_HW, p2_HH, x_v_W, p2_WW, from_relax, from_lam_sigma1, one_over_sigma1, from_tau2, relax_sigma1_over_sigma1_lam, from_relax_sigma1, from_lam_ratio, one_over_sigma2, sigma2, from_sigma2, relax_sigma2_over_sigma2_lam_ratio, from_relax_sigma2):
    """One iteration of chambolle_pock."""
    w_x = run.rows(H, W)
    w_v_H = run.rows(H, W)
    w_v_W = run.rows(H, W)
    run.launch(step__x_x, (H, W), 0, [H, W, W - 1, H - 1], [x_x, relax, from_tau, tau, p1_W, p1_H, y, x_v_H, p2_HW, p2_HH, x_v_W, p2_WW, from_tau2, w_x, w_v_H, w_v_W])
    run.launch(step__p1_H, (H, W), 0, [H, W, H - 1, W - 1], [from_relax, p1_H, from_lam_sigma1, one_over_sigma1, w_x, w_v_H, p1_W, w_v_W, relax_sigma1_over_sigma1_lam, from_relax_sigma1, p2_HH, from_lam_ratio, one_over_sigma2, sigma2, p2_HW, from_sigma2, p2_WW, relax_sigma2_over_sigma2_lam_ratio, from_relax_sigma2])
    return ['x_x', 'x_v_H', 'x_v_W', 'p1_H', 'p1_W', 'p2_HH', 'p2_HW', 'p2_WW']


@kernel.joining(top=1, bottom=1)
@kernel.reaching(p1_H=(1, -1, 0), dp1_H=(1, -1, 0), p2_HW=(1, 0, 1), p2_HH=(1, 0, 1), dp2_HW=(1, 0, 1), dp2_HH=(1, 0, 1))
def step_tangent__x_x(first, last, D, H, W, n, n2, x_x, relax, from_tau, tau, p1_W, p1_H, y, dx_x, dp1_W, dp1_H, dy, x_v_H, p2_HW, p2_HH, dx_v_H, dp2_HW, dp2_HH, x_v_W, p2_WW, dx_v_W, dp2_WW, from_tau2, w_x, w_v_H, w_v_W, dw_x, dw_v_H, dw_v_W, w_x_rows, w_v_H_rows, w_v_W_rows, dw_x_rows, dw_v_H_rows, dw_v_W_rows):
    from_tau_ = from_tau[0]
    tau_ = tau[0]
    relax_ = relax[0]
    from_tau2_ = from_tau2[0]
    for i0 in range(first, last):
        row = i0 * W
        inside3 = i0 < n2
        inside4 = i0 - 1 >= 0
        row2 = i0 * W - W
        row3 = i0 * W + W
        for d in range(D):
            drow = d * W * H + row
            drow2 = d * W * H + row2
            drow3 = d * W * H + row3
            drow4 = dw_x_rows[d * H + i0]
            drow5 = dw_v_H_rows[d * H + i0]
            drow6 = dw_v_W_rows[d * H + i0]
            for i1 in simd(0, W):
                inside = i1 - 1 >= 0
                inside2 = i1 < n
                dx_x_ = dx_x[drow + i1]
                dt = read(dp1_W, drow + i1 - 1, inside) - read(dp1_W, drow + i1, inside2) - read(dp1_H, drow + i1, inside3)
                dt2 = dx_x_ - tau_ * (dt + read(dp1_H, drow2 + i1, inside4)) + tau_ * dy[drow + i1]
                du_x = from_tau_ * dt2
                dx_next_x = dx_x_ + relax_ * (du_x - dx_x_)
                dx_v_H_ = dx_v_H[drow + i1]
                dt3 = real(0.7071067811865476) * read(dp2_HW, drow + i1, inside2) + real(-0.7071067811865476) * read(dp2_HW, drow + i1 + 1, inside2)
                dt4 = dt3 + read(dp2_HH, drow + i1, inside3) - read(dp2_HH, drow3 + i1, inside3) - dp1_H[drow + i1]
                du_v_H = dx_v_H_ - tau_ * dt4
                dx_next_v_H = dx_v_H_ + relax_ * (du_v_H - dx_v_H_)
                dx_v_W_ = dx_v_W[drow + i1]
                dt5 = read(dp2_WW, drow + i1, inside2) - read(dp2_WW, drow + i1 + 1, inside2) + real(0.7071067811865476) * read(dp2_HW, drow + i1, inside3)
                du_v_W = dx_v_W_ - tau_ * (dt5 + real(-0.7071067811865476) * read(dp2_HW, drow3 + i1, inside3) - dp1_W[drow + i1])
                dx_next_v_W = dx_v_W_ + relax_ * (du_v_W - dx_v_W_)
                dw_x2 = from_tau2_ * dt2 - dx_x_
                dw_v_H2 = real(2.0) * du_v_H - dx_v_H_
                dw_v_W2 = real(2.0) * du_v_W - dx_v_W_
                dx_x[drow + i1] = dx_next_x
                dx_v_H[drow + i1] = dx_next_v_H
                dx_v_W[drow + i1] = dx_next_v_W
                dw_x[drow4 + i1] = dw_x2
                dw_v_H[drow5 + i1] = dw_v_H2
                dw_v_W[drow6 + i1] = dw_v_W2
    for i0 in range(first, last):
        row = i0 * W
        inside3 = i0 < n2
        inside4 = i0 - 1 >= 0
        row2 = i0 * W - W
        row3 = i0 * W + W
        row4 = w_x_rows[i0]
        row5 = w_v_H_rows[i0]
        row6 = w_v_W_rows[i0]
        for i1 in simd(0, W):
            x_x_ = x_x[row + i1]
            inside = i1 - 1 >= 0
            inside2 = i1 < n
            t = read(p1_W, row + i1 - 1, inside) - read(p1_W, row + i1, inside2) - read(p1_H, row + i1, inside3)
            t2 = x_x_ - tau_ * (t + read(p1_H, row2 + i1, inside4)) + tau_ * y[row + i1]
            u_x = from_tau_ * t2
            x_next_x = x_x_ + relax_ * (u_x - x_x_)
            x_v_H_ = x_v_H[row + i1]
            t3 = real(0.7071067811865476) * read(p2_HW, row + i1, inside2) + real(-0.7071067811865476) * read(p2_HW, row + i1 + 1, inside2)
            t4 = t3 + read(p2_HH, row + i1, inside3) - read(p2_HH, row3 + i1, inside3) - p1_H[row + i1]
            u_v_H = x_v_H_ - tau_ * t4
            x_next_v_H = x_v_H_ + relax_ * (u_v_H - x_v_H_)
            x_v_W_ = x_v_W[row + i1]
            t5 = read(p2_WW, row + i1, inside2) - read(p2_WW, row + i1 + 1, inside2) + real(0.7071067811865476) * read(p2_HW, row + i1, inside3)
            u_v_W = x_v_W_ - tau_ * (t5 + real(-0.7071067811865476) * read(p2_HW, row3 + i1, inside3) - p1_W[row + i1])
            x_next_v_W = x_v_W_ + relax_ * (u_v_W - x_v_W_)
            w_x2 = from_tau2_ * t2 - x_x_
            w_v_H2 = real(2.0) * u_v_H - x_v_H_
            w_v_W2 = real(2.0) * u_v_W - x_v_W_
            x_x[row + i1] = x_next_x
            x_v_H[row + i1] = x_next_v_H
            x_v_W[row + i1] = x_next_v_W
            w_x[row4 + i1] = w_x2
            w_v_H[row5 + i1] = w_v_H2
            w_v_W[row6 + i1] = w_v_W2


@kernel.joining(top=1, bottom=1)
@kernel.reaching(w_x=(1, 0, 1), w_v_H=(1, -1, 0), w_v_W=(1, -1, 0), dw_x=(1, 0, 1), dw_v_H=(1, -1, 0), dw_v_W=(1, -1, 0))
def step_tangent__p1_H(first, last, D, H, W, n, n2, from_relax, p1_H, from_lam_sigma1, one_over_sigma1, w_x, w_v_H, p1_W, w_v_W, relax_sigma1_over_sigma1_lam, from_relax_sigma1, dp1_H, drelax_sigma1_over_sigma1_lam, dw_x, dw_v_H, dp1_W, dw_v_W, p2_HH, from_lam_ratio, one_over_sigma2, sigma2, p2_HW, from_sigma2, p2_WW, relax_sigma2_over_sigma2_lam_ratio, from_relax_sigma2, dp2_HH, dfrom_relax_sigma2, dp2_HW, dp2_WW, w_x_rows, w_v_H_rows, w_v_W_rows, dw_x_rows, dw_v_H_rows, dw_v_W_rows):
    one_over_sigma1_ = one_over_sigma1[0]
    one_over_sigma2_ = one_over_sigma2[0]
    sigma2_ = sigma2[0]
    from_sigma2_ = from_sigma2[0]
    from_relax_ = from_relax[0]
    from_lam_sigma1_ = from_lam_sigma1[0]
    relax_sigma1_over_sigma1_lam_ = relax_sigma1_over_sigma1_lam[0]
    from_relax_sigma1_ = from_relax_sigma1[0]
    from_lam_ratio_ = from_lam_ratio[0]
    relax_sigma2_over_sigma2_lam_ratio_ = relax_sigma2_over_sigma2_lam_ratio[0]
    from_relax_sigma2_ = from_relax_sigma2[0]
    for i0 in range(first, last):
        row = i0 * W
        inside = i0 < n
        row2 = read(w_x_rows, i0 + 1, inside)
        row3 = read(w_x_rows, i0, inside)
        row4 = w_v_H_rows[i0]
        row5 = w_x_rows[i0]
        row6 = w_v_W_rows[i0]
        inside3 = i0 - 1 >= 0
        row7 = read(w_v_H_rows, i0 - 1, inside3)
        row8 = read(w_v_H_rows, i0, inside)
        row9 = read(w_v_W_rows, i0 - 1, inside3)
        row10 = read(w_v_W_rows, i0, inside)
        for d in range(D):
            final = d == D - 1
            drow = d * W * H + row
            drow2 = read(dw_v_H_rows, d * H + i0 - 1, inside3)
            drow3 = read(dw_v_H_rows, d * H + i0, inside)
            drow4 = dw_v_H_rows[d * H + i0]
            drow5 = read(dw_v_W_rows, d * H + i0 - 1, inside3)
            drow6 = read(dw_v_W_rows, d * H + i0, inside)
            drow7 = dw_v_W_rows[d * H + i0]
            drelax_sigma1_over_sigma1_lam_ = drelax_sigma1_over_sigma1_lam[d]
            drow8 = read(dw_x_rows, d * H + i0 + 1, inside)
            drow9 = read(dw_x_rows, d * H + i0, inside)
            drow10 = dw_x_rows[d * H + i0]
            dfrom_relax_sigma2_ = dfrom_relax_sigma2[d]
            for i1 in simd(0, W):
                p1_H_ = p1_H[row + i1]
                t = read(w_x, row2 + i1, inside) - read(w_x, row3 + i1, inside) - w_v_H[row4 + i1]
                t2 = one_over_sigma1_ * p1_H_ + t
                p1_W_ = p1_W[row + i1]
                inside2 = i1 < n2
                t3 = read(w_x, row5 + i1 + 1, inside2) - read(w_x, row5 + i1, inside2) - w_v_W[row6 + i1]
                t4 = one_over_sigma1_ * p1_W_ + t3
                r = sqrt(t2 * t2 + t4 * t4)
                p2_HH_ = p2_HH[row + i1]
                t5 = one_over_sigma2_ * (p2_HH_ - sigma2_ * (read(w_v_H, row7 + i1, inside3) - read(w_v_H, row8 + i1, inside)))
                p2_HW_ = p2_HW[row + i1]
                inside4 = i1 - 1 >= 0
                t6 = -(read(w_v_H, row4 + i1 - 1, inside4) - read(w_v_H, row4 + i1, inside2)) - (read(w_v_W, row9 + i1, inside3) - read(w_v_W, row10 + i1, inside))
                t7 = one_over_sigma2_ * (p2_HW_ + from_sigma2_ * t6)
                p2_WW_ = p2_WW[row + i1]
                t8 = p2_WW_ - sigma2_ * (read(w_v_W, row6 + i1 - 1, inside4) - read(w_v_W, row6 + i1, inside2))
                t9 = one_over_sigma2_ * t8
                r2 = sqrt(t5 * t5 + t7 * t7 + t9 * t9)
                t10 = real(1) / r2
                dp2_HH_ = dp2_HH[drow + i1]
                dt = one_over_sigma2_ * (dp2_HH_ - sigma2_ * (read(dw_v_H, drow2 + i1, inside3) - read(dw_v_H, drow3 + i1, inside)))
                dp2_HW_ = dp2_HW[drow + i1]
                dt2 = -(read(dw_v_H, drow4 + i1 - 1, inside4) - read(dw_v_H, drow4 + i1, inside2)) - (read(dw_v_W, drow5 + i1, inside3) - read(dw_v_W, drow6 + i1, inside))
                dt3 = one_over_sigma2_ * (dp2_HW_ + from_sigma2_ * dt2)
                dp2_WW_ = dp2_WW[drow + i1]
                dt4 = dp2_WW_ - sigma2_ * (read(dw_v_W, drow7 + i1 - 1, inside4) - read(dw_v_W, drow7 + i1, inside2))
                dt5 = one_over_sigma2_ * dt4
                dr = where(r2 > real(0.0), t10 * (t5 * dt + t7 * dt3 + t9 * dt5), real(0.0))
                test = from_lam_sigma1_ < r
                t11 = real(1) / r
                t12 = where(test, relax_sigma1_over_sigma1_lam_ * t11, from_relax_sigma1_)
                p1_next_H = from_relax_ * p1_H_ + t12 * t2
                dp1_H_ = dp1_H[drow + i1]
                dt6 = read(dw_x, drow8 + i1, inside) - read(dw_x, drow9 + i1, inside) - dw_v_H[drow4 + i1]
                dt7 = one_over_sigma1_ * dp1_H_ + dt6
                dp1_W_ = dp1_W[drow + i1]
                dt8 = read(dw_x, drow10 + i1 + 1, inside2) - read(dw_x, drow10 + i1, inside2) - dw_v_W[drow7 + i1]
                dt9 = one_over_sigma1_ * dp1_W_ + dt8
                dr2 = where(r > real(0.0), t11 * (t2 * dt7 + t4 * dt9), real(0.0))
                dt10 = where(test, drelax_sigma1_over_sigma1_lam_ * t11 - relax_sigma1_over_sigma1_lam_ * (t11 * t11 * dr2), real(0.0))
                dp1_next_H = from_relax_ * dp1_H_ + (t2 * dt10 + t12 * dt7)
                p1_next_W = from_relax_ * p1_W_ + t12 * t4
                dp1_next_W = from_relax_ * dp1_W_ + (t4 * dt10 + t12 * dt9)
                test2 = from_lam_ratio_ < r2
                t13 = where(test2, relax_sigma2_over_sigma2_lam_ratio_ * t10, from_relax_sigma2_)
                p2_next_HH = from_relax_ * p2_HH_ + t13 * t5
                dt11 = where(test2, dfrom_relax_sigma2_ * t10 - relax_sigma2_over_sigma2_lam_ratio_ * (t10 * t10 * dr), real(0.0))
                dp2_next_HH = from_relax_ * dp2_HH_ + (t5 * dt11 + t13 * dt)
                p2_next_HW = from_relax_ * p2_HW_ + t13 * t7
                dp2_next_HW = from_relax_ * dp2_HW_ + (t7 * dt11 + t13 * dt3)
                p2_next_WW = from_relax_ * p2_WW_ + t13 * t9
                dp2_next_WW = from_relax_ * dp2_WW_ + (t9 * dt11 + t13 * dt5)
                p1_H[row + i1] = where(final, p1_next_H, p1_H[row + i1])
                dp1_H[drow + i1] = dp1_next_H
                p1_W[row + i1] = where(final, p1_next_W, p1_W[row + i1])
                dp1_W[drow + i1] = dp1_next_W
                p2_HH[row + i1] = where(final, p2_next_HH, p2_HH[row + i1])
                dp2_HH[drow + i1] = dp2_next_HH
                p2_HW[row + i1] = where(final, p2_next_HW, p2_HW[row + i1])
                dp2_HW[drow + i1] = dp2_next_HW
                p2_WW[row + i1] = where(final, p2_next_WW, p2_WW[row + i1])
                dp2_WW[drow + i1] = dp2_next_WW


def step_tangent(run, D, H, W, x_x, relax, from_tau, tau, p1_W, p1_H, y, dx_x, dp1_W, dp1_H, dy, x_v_H, p2_HW, p2_HH, dx_v_H, dp2_HW, dp2_HH, x_v_W, p2_WW, dx_v_W, dp2_WW, from_relax, from_lam_sigma1, one_over_sigma1, from_tau2, relax_sigma1_over_sigma1_lam, from_relax_sigma1, drelax_sigma1_over_sigma1_lam, from_lam_ratio, one_over_sigma2, sigma2, from_sigma2, relax_sigma2_over_sigma2_lam_ratio, from_relax_sigma2, dfrom_relax_sigma2):
    """One iteration of chambolle_pock, with tangents."""
    w_x = run.rows(H, W)
    w_v_H = run.rows(H, W)
    w_v_W = run.rows(H, W)
    dw_x = run.rows(D, H, W)
    dw_v_H = run.rows(D, H, W)
    dw_v_W = run.rows(D, H, W)
    run.launch(step_tangent__x_x, (H, W), 0, [D, H, W, W - 1, H - 1], [x_x, relax, from_tau, tau, p1_W, p1_H, y, dx_x, dp1_W, dp1_H, dy, x_v_H, p2_HW, p2_HH, dx_v_H, dp2_HW, dp2_HH, x_v_W, p2_WW, dx_v_W, dp2_WW, from_tau2, w_x, w_v_H, w_v_W, dw_x, dw_v_H, dw_v_W])
    run.launch(step_tangent__p1_H, (H, W), 0, [D, H, W, H - 1, W - 1], [from_relax, p1_H, from_lam_sigma1, one_over_sigma1, w_x, w_v_H, p1_W, w_v_W, relax_sigma1_over_sigma1_lam, from_relax_sigma1, dp1_H, drelax_sigma1_over_sigma1_lam, dw_x, dw_v_H, dp1_W, dw_v_W, p2_HH, from_lam_ratio, one_over_sigma2, sigma2, p2_HW, from_sigma2, p2_WW, relax_sigma2_over_sigma2_lam_ratio, from_relax_sigma2, dp2_HH, dfrom_relax_sigma2, dp2_HW, dp2_WW])
    return [
        'x_x', 'dx_x', 'x_v_H', 'dx_v_H', 'x_v_W', 'dx_v_W', 'p1_H', 'dp1_H', 'p1_W', 'dp1_W', 'p2_HH',
        'dp2_HH', 'p2_HW', 'dp2_HW', 'p2_WW', 'dp2_WW',
    ]


def setup(real, xp, H, W, eps):
    """What depends on the data alone."""
    H2 = H // 256
    H3 = (H*W) // 65536
    t = real(H*W)
    t2 = 3.0 * t
    return {
        'from_sizes': 0.0001 * t,
        'from_sizes2': 1 / t,
        'from_sizes3': 1 / t2,
        'from_eps': xp.where(eps > 1e-10, real(1e+19), 1e+154),
        'from_sizes4': xp.sqrt(t2),
        'from_sizes5': xp.where(real(min(1, H2, H3)) > 0.0, real(1.391805812445612), 1.0),
        'from_eps2': 4.0 * eps,
        'from_sizes6': xp.sqrt(real(3*H*W)),
    }


@kernel.reaching()
def absorb__total(first, last, H, W, y, total):
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            value = y[row + i1]
            total[i0] += value


@kernel.reaching()
def absorb__total2(first, last, H, W, n, y, from_sizes, total, from_sizes2, total2):
    t = where(from_sizes[0] < real(n), total[0] * from_sizes2[0], real(0.0))
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            t2 = y[row + i1] - t
            value = t2 * t2
            total2[i0] += value


@kernel
def absorb__from_y(first, last, n, total2, from_sizes3, from_sizes, total, from_sizes2, from_eps, from_sizes4, from_y2, from_y_eps, from_y):
    t = real(1e-05) * absolute(where(from_sizes[0] < real(n), total[0] * from_sizes2[0], real(0.0)))
    t2 = sqrt(total2[0] * from_sizes3[0]) + t
    t3 = where(t2 > real(0.0), t2, real(1.0))
    from_eps_ = from_eps[0]
    t4 = where((t3 * from_eps_ > real(3.0)) & (t3 * from_sizes4[0] < from_eps_), real(1.0), real(0.0))
    value = real(1) / t3
    from_y2[0] = value
    from_y_eps[0] = t4
    from_y[0] = t3


def absorb(run, H, W, y, from_sizes, from_sizes2, from_sizes3, from_eps, from_sizes4):
    """What depends on the measurements."""
    total = run.empty()
    run.launch(absorb__total, (H, W), 0, [H, W], [y], [total])
    total2 = run.empty()
    run.launch(absorb__total2, (H, W), 0, [H, W, H*W], [y, from_sizes, total, from_sizes2], [total2])
    from_y2 = run.output('from_y2')
    from_y_eps = run.output('from_y_eps')
    from_y = run.output('from_y')
    run.launch(absorb__from_y, (), None, [H*W], [total2, from_sizes3, from_sizes, total, from_sizes2, from_eps, from_sizes4, from_y2, from_y_eps, from_y])
    run.release(total2, total)
    return ['from_y', 'from_y_eps', 'from_y2']


@kernel
def prepare__from_sigma2_y(first, last, sigma2, from_y, from_sizes6, sigma1, tau, lam, ratio, from_y2, held_tau, relax, from_sigma2_y, from_sigma1_y, from_tau3, from_lam_ratio3, from_lam_ratio2, from_lam_y2, from_lam_y, from_held_tau, from_relax_sigma2, from_sigma2_lam, relax_sigma2_over_sigma2_lam_ratio, sigma2_over_sigma2_lam_ratio, from_sigma2, from_lam_ratio, one_over_sigma2, lam_ratio, from_relax_sigma1, from_sigma1_lam, relax_sigma1_over_sigma1_lam, sigma1_over_sigma1_lam, from_tau2, from_lam_sigma1, one_over_sigma1, from_relax, from_tau):
    sigma2_ = sigma2[0]
    from_y_ = from_y[0]
    from_sizes6_ = from_sizes6[0]
    sigma1_ = sigma1[0]
    tau_ = tau[0]
    lam_ = lam[0]
    t = lam_ * ratio[0]
    from_y2_ = from_y2[0]
    t2 = t * from_y2_
    t3 = where(t2 > real(6.249999999999998), real(6.249999999999998), t2)
    t4 = lam_ * from_y2_
    t5 = where(t4 > real(5.555555555555554), real(5.555555555555554), t4)
    t6 = real(1.0) + real(9.000000000000004) * t5 + real(8.000000000000002) * t3
    t7 = where(t6 > real(0.0), t6, real(1.0))
    t8 = where(t3 > real(0.0), t3, real(0.012499999999999997) * t7)
    t9 = where(t5 > real(0.0), t5, real(0.011111111111111106) * t7)
    held_tau_ = held_tau[0]
    relax_ = relax[0]
    test = t > real(0.0)
    t10 = sigma2_ * where(test, real(1.0), real(0.0))
    t11 = real(1) / sigma2_
    t12 = t11 * t
    t13 = sigma2_ * t12
    test2 = lam_ > real(0.0)
    t14 = sigma1_ * where(test2, real(1.0), real(0.0))
    t15 = real(1) / sigma1_
    t16 = t15 * lam_
    t17 = sigma1_ * t16
    t18 = real(1.0) + tau_
    t19 = where(t18 > real(0.0), real(1) / t18, real(0.0))
    value = real(1) / (real(2.8284271247461903) * sigma2_ * from_y_ * from_sizes6_)
    value2 = real(1) / (real(3.0000000000000004) * sigma1_ * from_y_ * from_sizes6_)
    value3 = real(2.0) * tau_
    value4 = real(1e-12) * t8
    value5 = real(100000000.0) * t8
    value6 = real(1e-12) * t9
    value7 = real(100000000.0) * t9
    value8 = where(isfinite(held_tau_), held_tau_, real(0.0))
    value9 = relax_ * t10
    value10 = relax_ * t13
    value11 = real(0.7071067811865476) * sigma2_
    value12 = where(test, t12, real(inf))
    value13 = relax_ * t14
    value14 = relax_ * t17
    value15 = real(2.0) * t19
    value16 = where(test2, t16, real(inf))
    value17 = real(1.0) - relax_
    from_sigma2_y[0] = value
    from_sigma1_y[0] = value2
    from_tau3[0] = value3
    from_lam_ratio3[0] = value4
    from_lam_ratio2[0] = value5
    from_lam_y2[0] = value6
    from_lam_y[0] = value7
    from_held_tau[0] = value8
    from_relax_sigma2[0] = value9
    from_sigma2_lam[0] = t10
    relax_sigma2_over_sigma2_lam_ratio[0] = value10
    sigma2_over_sigma2_lam_ratio[0] = t13
    from_sigma2[0] = value11
    from_lam_ratio[0] = value12
    one_over_sigma2[0] = t11
    lam_ratio[0] = t
    from_relax_sigma1[0] = value13
    from_sigma1_lam[0] = t14
    relax_sigma1_over_sigma1_lam[0] = value14
    sigma1_over_sigma1_lam[0] = t17
    from_tau2[0] = value15
    from_lam_sigma1[0] = value16
    one_over_sigma1[0] = t15
    from_relax[0] = value17
    from_tau[0] = t19


def prepare(run, tau, relax, sigma1, lam, ratio, sigma2, held_tau, from_y2, from_y, from_sizes6):
    """What depends on the params and settings."""
    from_sigma2_y = run.output('from_sigma2_y')
    from_sigma1_y = run.output('from_sigma1_y')
    from_tau3 = run.output('from_tau3')
    from_lam_ratio3 = run.output('from_lam_ratio3')
    from_lam_ratio2 = run.output('from_lam_ratio2')
    from_lam_y2 = run.output('from_lam_y2')
    from_lam_y = run.output('from_lam_y')
    from_held_tau = run.output('from_held_tau')
    from_relax_sigma2 = run.output('from_relax_sigma2')
    from_sigma2_lam = run.output('from_sigma2_lam')
    relax_sigma2_over_sigma2_lam_ratio = run.output('relax_sigma2_over_sigma2_lam_ratio')
    sigma2_over_sigma2_lam_ratio = run.output('sigma2_over_sigma2_lam_ratio')
    from_sigma2 = run.output('from_sigma2')
    from_lam_ratio = run.output('from_lam_ratio')
    one_over_sigma2 = run.output('one_over_sigma2')
    lam_ratio = run.output('lam_ratio')
    from_relax_sigma1 = run.output('from_relax_sigma1')
    from_sigma1_lam = run.output('from_sigma1_lam')
    relax_sigma1_over_sigma1_lam = run.output('relax_sigma1_over_sigma1_lam')
    sigma1_over_sigma1_lam = run.output('sigma1_over_sigma1_lam')
    from_tau2 = run.output('from_tau2')
    from_lam_sigma1 = run.output('from_lam_sigma1')
    one_over_sigma1 = run.output('one_over_sigma1')
    from_relax = run.output('from_relax')
    from_tau = run.output('from_tau')
    run.launch(prepare__from_sigma2_y, (), None, [], [sigma2, from_y, from_sizes6, sigma1, tau, lam, ratio, from_y2, held_tau, relax, from_sigma2_y, from_sigma1_y, from_tau3, from_lam_ratio3, from_lam_ratio2, from_lam_y2, from_lam_y, from_held_tau, from_relax_sigma2, from_sigma2_lam, relax_sigma2_over_sigma2_lam_ratio, sigma2_over_sigma2_lam_ratio, from_sigma2, from_lam_ratio, one_over_sigma2, lam_ratio, from_relax_sigma1, from_sigma1_lam, relax_sigma1_over_sigma1_lam, sigma1_over_sigma1_lam, from_tau2, from_lam_sigma1, one_over_sigma1, from_relax, from_tau])
    return [
        'from_tau', 'from_relax', 'one_over_sigma1', 'from_lam_sigma1', 'from_tau2', 'sigma1_over_sigma1_lam',
        'relax_sigma1_over_sigma1_lam', 'from_sigma1_lam', 'from_relax_sigma1', 'lam_ratio',
        'one_over_sigma2', 'from_lam_ratio', 'from_sigma2', 'sigma2_over_sigma2_lam_ratio',
        'relax_sigma2_over_sigma2_lam_ratio', 'from_sigma2_lam', 'from_relax_sigma2', 'from_held_tau',
        'from_lam_y', 'from_lam_y2', 'from_lam_ratio2', 'from_lam_ratio3', 'from_tau3', 'from_sigma1_y',
        'from_sigma2_y',
    ]


@kernel
def prepare_tangent__dfrom_relax_sigma(first, last, D, relax, sigma2, one_over_sigma2, ratio, dlam, lam, dratio, sigma1, one_over_sigma1, dfrom_relax_sigma2, drelax_sigma1_over_sigma1_lam):
    relax_ = relax[0]
    for d in range(D):
        dlam_ = dlam[d]
        dvalue = relax_ * (sigma2[0] * (one_over_sigma2[0] * (ratio[0] * dlam_ + lam[0] * dratio[d])))
        dvalue2 = relax_ * (sigma1[0] * (one_over_sigma1[0] * dlam_))
        dfrom_relax_sigma2[d] = dvalue
        drelax_sigma1_over_sigma1_lam[d] = dvalue2


def prepare_tangent(run, D, relax, sigma1, one_over_sigma1, dlam, sigma2, one_over_sigma2, ratio, lam, dratio):
    """What depends on the params and settings: tangents."""
    dfrom_relax_sigma2 = run.output('dfrom_relax_sigma2', D)
    drelax_sigma1_over_sigma1_lam = run.output('drelax_sigma1_over_sigma1_lam', D)
    run.launch(prepare_tangent__dfrom_relax_sigma, (), None, [D], [relax, sigma2, one_over_sigma2, ratio, dlam, lam, dratio, sigma1, one_over_sigma1, dfrom_relax_sigma2, drelax_sigma1_over_sigma1_lam])
    return ['drelax_sigma1_over_sigma1_lam', 'dfrom_relax_sigma2']


def gain(real):
    """The number by which `normal` multiplies."""
    return {
        'gain': real(1.0),
    }


def normal(vector):
    """The operator after its adjoint."""
    return {
        'normal': vector,
    }


def check_weights(xp, real, lam, ratio, tau, sigma1, sigma2, relax, from_y_eps):
    """What must hold, by what it means if it does not."""
    t = 11.828427124746192 * xp.where(sigma1 < sigma2, sigma2, sigma1)
    t2 = 9.000000000000004 * sigma1 + 8.000000000000002 * sigma2
    load = xp.where(t < t2, t, t2)
    t3 = lam * ratio
    t4 = tau > 0.0
    t5 = tau * load <= 1.0
    t6 = relax > 0.0
    t7 = relax < 2.0
    t8 = xp.where((((t4 & (sigma1 > 0.0)) & t5) & t6) & t7, real(0.0), 1.0) == 0.0
    t9 = xp.where((((t4 & (sigma2 > 0.0)) & t5) & t6) & t7, real(0.0), 1.0) == 0.0
    return {
        'the weight of norm21(grad() @ x - v) must not be negative: the problem would not be convex': xp.where(lam >= 0.0, real(1.0), 0.0),
        'the weight of norm21(grad() @ x - v) must be finite': xp.where(xp.isfinite(lam), real(1.0), 0.0),
        'the weight of norm21(symgrad() @ v) must not be negative: the problem would not be convex': xp.where(t3 >= 0.0, real(1.0), 0.0),
        'the weight of norm21(symgrad() @ v) must be finite': xp.where(xp.isfinite(t3), real(1.0), 0.0),
        'the scheme chambolle_pock needs tau > 0 and sigma[i] > 0 and tau * load <= 1 and 0 < relax and relax < 2': xp.where(t8 & t9, real(1.0), 0.0),
        'the unknowns, or the forces on them, are too large or too small to be squared. Pass dtype="float64", or use other units': from_y_eps,
    }


def factors(real):
    """What multiplies each param in the balance of the terms."""
    return {
        'lam': real(1.0),
    }


@kernel
def settings__checks_hold(first, last, lam, ratio, held_tau, held_sigma1, from_y2, held_sigma2, held_relax, from_y_eps, from_y, checks_hold, spread_, relax, tau, sigma2, sigma1):
    lam_ = lam[0]
    t = where(lam_ >= real(0.0), real(1.0), real(0.0)) * where(isfinite(lam_), real(1.0), real(0.0))
    t2 = lam_ * ratio[0]
    t3 = t * where(t2 >= real(0.0), real(1.0), real(0.0)) * where(isfinite(t2), real(1.0), real(0.0))
    held_tau_ = held_tau[0]
    test = isfinite(held_tau_)
    held_sigma1_ = held_sigma1[0]
    t4 = where(test, held_tau_, real(0.0))
    test2 = t4 > real(0.0)
    t5 = real(0.99) * (real(1) / (real(11.828427124746192) * t4))
    from_y2_ = from_y2[0]
    t6 = lam_ * from_y2_
    t7 = where(t6 > real(5.555555555555554), real(5.555555555555554), t6)
    t8 = t2 * from_y2_
    t9 = where(t8 > real(6.249999999999998), real(6.249999999999998), t8)
    t10 = real(1.0) + real(9.000000000000004) * t7 + real(8.000000000000002) * t9
    t11 = where(t10 > real(0.0), t10, real(1.0))
    t12 = where(test2, t5, real(4.0) * where(t7 > real(0.0), t7, real(0.011111111111111106) * t11))
    t13 = where(isfinite(held_sigma1_), held_sigma1_, t12)
    held_sigma2_ = held_sigma2[0]
    t14 = where(test2, t5, real(4.0) * where(t9 > real(0.0), t9, real(0.012499999999999997) * t11))
    t15 = where(isfinite(held_sigma2_), held_sigma2_, t14)
    t16 = real(11.828427124746192) * where(t13 < t15, t15, t13)
    t17 = real(9.000000000000004) * t13 + real(8.000000000000002) * t15
    t18 = where(t16 < t17, t16, t17)
    t19 = where(test, held_tau_, real(0.99) * (real(1) / where(t18 > real(0.0), t18, t11)))
    test3 = t19 > real(0.0)
    test4 = t19 * t18 <= real(1.0)
    held_relax_ = held_relax[0]
    t20 = where(isfinite(held_relax_), held_relax_, real(1.8))
    test5 = t20 > real(0.0)
    test6 = t20 < real(2.0)
    test7 = where((((test3 & (t13 > real(0.0))) & test4) & test5) & test6, real(0.0), real(1.0)) == real(0.0)
    test8 = where((((test3 & (t15 > real(0.0))) & test4) & test5) & test6, real(0.0), real(1.0)) == real(0.0)
    value = t3 * where(test7 & test8, real(1.0), real(0.0)) * from_y_eps[0]
    value2 = from_y[0]
    checks_hold[0] = value
    spread_[0] = value2
    relax[0] = t20
    tau[0] = t19
    sigma2[0] = t15
    sigma1[0] = t13


def settings(run, held_sigma1, held_tau, lam, from_y2, ratio, held_sigma2, held_relax, from_y, from_y_eps):
    """The settings that are not held."""
    checks_hold = run.output('checks hold')
    spread_ = run.output('spread')
    relax = run.output('relax')
    tau = run.output('tau')
    sigma2 = run.output('sigma2')
    sigma1 = run.output('sigma1')
    run.launch(settings__checks_hold, (), None, [], [lam, ratio, held_tau, held_sigma1, from_y2, held_sigma2, held_relax, from_y_eps, from_y, checks_hold, spread_, relax, tau, sigma2, sigma1])
    return ['sigma1', 'sigma2', 'tau', 'relax', 'spread', 'checks hold']


@kernel.reaching(y=None)
def start__p1_H_before(first, last, n, W, n2, H, n3, n4, n5, n6, n7, n8, y, p1_H_before, x_x_before, p2_WW_before, p2_HW_before, p2_HH_before, x_v_W_before, x_v_H_before, p1_W_before):
    t = real(0.0)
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
            t2 = read(y, row2 + i1, inside2) + read(y, row3 + i1, inside3) + real(-0.5857864376269049) * read(y, row4 + i1, inside4)
            t3 = t2 + real(-0.5857864376269049) * read(y, row5 + i1, inside5) + read(y, row6 + i1, inside6)
            t4 = read(y, row + i1, inside) + where(test, t3 + real(-0.5857864376269049) * read(y, row7 + i1, inside7), real(0.0))
            p1_H_before[row8 + i1] = t
            x_x_before[row8 + i1] = t4
            p2_WW_before[row8 + i1] = t
            p2_HW_before[row8 + i1] = t
            p2_HH_before[row8 + i1] = t
            x_v_W_before[row8 + i1] = t
            x_v_H_before[row8 + i1] = t
            p1_W_before[row8 + i1] = t


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start__x_v_H(first, last, H, W, y, x_v_H, p2_WW, p2_HW, p2_HH, p1_W, p1_H, x_v_W, x_x):
    t = real(0.0)
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            value = y[row + i1]
            x_v_H[row + i1] = t
            p2_WW[row + i1] = t
            p2_HW[row + i1] = t
            p2_HH[row + i1] = t
            p1_W[row + i1] = t
            p1_H[row + i1] = t
            x_v_W[row + i1] = t
            x_x[row + i1] = value


def start(run, H, W, y):
    """The first state."""
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    p1_H_before = run.output('p1_H_before', H4, W)
    x_x_before = run.output('x_x_before', H4, W)
    p2_WW_before = run.output('p2_WW_before', H4, W)
    p2_HW_before = run.output('p2_HW_before', H4, W)
    p2_HH_before = run.output('p2_HH_before', H4, W)
    x_v_W_before = run.output('x_v_W_before', H4, W)
    x_v_H_before = run.output('x_v_H_before', H4, W)
    p1_W_before = run.output('p1_W_before', H4, W)
    run.launch(start__p1_H_before, (H4, W), 0, [H4, W, 6*min(1, H2, H3) + 1, H, min(1, H2, H3), 2*min(1, H2, H3), 3*min(1, H2, H3), 4*min(1, H2, H3), 5*min(1, H2, H3), 6*min(1, H2, H3)], [y, p1_H_before, x_x_before, p2_WW_before, p2_HW_before, p2_HH_before, x_v_W_before, x_v_H_before, p1_W_before])
    x_v_H = run.output('x_v_H', H, W)
    p2_WW = run.output('p2_WW', H, W)
    p2_HW = run.output('p2_HW', H, W)
    p2_HH = run.output('p2_HH', H, W)
    p1_W = run.output('p1_W', H, W)
    p1_H = run.output('p1_H', H, W)
    x_v_W = run.output('x_v_W', H, W)
    x_x = run.output('x_x', H, W)
    run.launch(start__x_v_H, (H, W), 0, [H, W], [y, x_v_H, p2_WW, p2_HW, p2_HH, p1_W, p1_H, x_v_W, x_x])
    return [
        'x_x', 'x_v_H', 'x_v_W', 'p1_H', 'p1_W', 'p2_HH', 'p2_HW', 'p2_WW', 'p1_H_before', 'p1_W_before',
        'x_x_before', 'x_v_H_before', 'x_v_W_before', 'p2_HH_before', 'p2_HW_before', 'p2_WW_before',
    ]


@kernel
def adapt__p1_H_before(first, last, n, W, n2, H, n3, n4, n5, n6, n7, n8, p1_H, p1_W, p1_H_before, p1_W_before, x_x, x_v_H, x_v_W, x_x_before, x_v_H_before, x_v_W_before, p2_HH, p2_HW, p2_WW, p2_HH_before, p2_HW_before, p2_WW_before, total, total2, total3):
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
            t = read(p1_H, row2 + i1, inside2) + read(p1_H, row3 + i1, inside3) + real(-0.5857864376269049) * read(p1_H, row4 + i1, inside4)
            t2 = t + real(-0.5857864376269049) * read(p1_H, row5 + i1, inside5) + read(p1_H, row6 + i1, inside6)
            t3 = read(p1_H, row + i1, inside) + where(test, t2 + real(-0.5857864376269049) * read(p1_H, row7 + i1, inside7), real(0.0))
            t4 = read(p1_W, row2 + i1, inside2) + read(p1_W, row3 + i1, inside3) + real(-0.5857864376269049) * read(p1_W, row4 + i1, inside4)
            t5 = t4 + real(-0.5857864376269049) * read(p1_W, row5 + i1, inside5) + read(p1_W, row6 + i1, inside6)
            t6 = read(p1_W, row + i1, inside) + where(test, t5 + real(-0.5857864376269049) * read(p1_W, row7 + i1, inside7), real(0.0))
            t7 = t3 - p1_H_before[row8 + i1]
            t8 = t6 - p1_W_before[row8 + i1]
            t9 = read(x_x, row2 + i1, inside2) + read(x_x, row3 + i1, inside3) + real(-0.5857864376269049) * read(x_x, row4 + i1, inside4)
            t10 = t9 + real(-0.5857864376269049) * read(x_x, row5 + i1, inside5) + read(x_x, row6 + i1, inside6)
            t11 = read(x_x, row + i1, inside) + where(test, t10 + real(-0.5857864376269049) * read(x_x, row7 + i1, inside7), real(0.0))
            t12 = read(x_v_H, row2 + i1, inside2) + read(x_v_H, row3 + i1, inside3) + real(-0.5857864376269049) * read(x_v_H, row4 + i1, inside4)
            t13 = t12 + real(-0.5857864376269049) * read(x_v_H, row5 + i1, inside5) + read(x_v_H, row6 + i1, inside6)
            t14 = read(x_v_H, row + i1, inside) + where(test, t13 + real(-0.5857864376269049) * read(x_v_H, row7 + i1, inside7), real(0.0))
            t15 = read(x_v_W, row2 + i1, inside2) + read(x_v_W, row3 + i1, inside3) + real(-0.5857864376269049) * read(x_v_W, row4 + i1, inside4)
            t16 = t15 + real(-0.5857864376269049) * read(x_v_W, row5 + i1, inside5) + read(x_v_W, row6 + i1, inside6)
            t17 = read(x_v_W, row + i1, inside) + where(test, t16 + real(-0.5857864376269049) * read(x_v_W, row7 + i1, inside7), real(0.0))
            t18 = t11 - x_x_before[row8 + i1]
            t19 = t14 - x_v_H_before[row8 + i1]
            t20 = t17 - x_v_W_before[row8 + i1]
            t21 = read(p2_HH, row2 + i1, inside2) + read(p2_HH, row3 + i1, inside3) + real(-0.5857864376269049) * read(p2_HH, row4 + i1, inside4)
            t22 = t21 + real(-0.5857864376269049) * read(p2_HH, row5 + i1, inside5) + read(p2_HH, row6 + i1, inside6)
            t23 = read(p2_HH, row + i1, inside) + where(test, t22 + real(-0.5857864376269049) * read(p2_HH, row7 + i1, inside7), real(0.0))
            t24 = read(p2_HW, row2 + i1, inside2) + read(p2_HW, row3 + i1, inside3) + real(-0.5857864376269049) * read(p2_HW, row4 + i1, inside4)
            t25 = t24 + real(-0.5857864376269049) * read(p2_HW, row5 + i1, inside5) + read(p2_HW, row6 + i1, inside6)
            t26 = read(p2_HW, row + i1, inside) + where(test, t25 + real(-0.5857864376269049) * read(p2_HW, row7 + i1, inside7), real(0.0))
            t27 = read(p2_WW, row2 + i1, inside2) + read(p2_WW, row3 + i1, inside3) + real(-0.5857864376269049) * read(p2_WW, row4 + i1, inside4)
            t28 = t27 + real(-0.5857864376269049) * read(p2_WW, row5 + i1, inside5) + read(p2_WW, row6 + i1, inside6)
            t29 = read(p2_WW, row + i1, inside) + where(test, t28 + real(-0.5857864376269049) * read(p2_WW, row7 + i1, inside7), real(0.0))
            t30 = t23 - p2_HH_before[row8 + i1]
            t31 = t26 - p2_HW_before[row8 + i1]
            t32 = t29 - p2_WW_before[row8 + i1]
            value = t7 * t7 + t8 * t8
            value2 = t18 * t18 + t19 * t19 + t20 * t20
            value3 = t30 * t30 + t31 * t31 + t32 * t32
            p1_H_before[row8 + i1] = t3
            p1_W_before[row8 + i1] = t6
            total[0] += value
            x_x_before[row8 + i1] = t11
            x_v_H_before[row8 + i1] = t14
            x_v_W_before[row8 + i1] = t17
            total2[0] += value2
            p2_HH_before[row8 + i1] = t23
            p2_HW_before[row8 + i1] = t26
            p2_WW_before[row8 + i1] = t29
            total3[0] += value3


@kernel
def adapt__next_held_sigma(first, last, from_held_tau, sigma2, from_lam_ratio2, from_sizes5, total3, total2, one_over_sigma2, from_lam_ratio3, sigma1, from_lam_y, total, one_over_sigma1, from_lam_y2, next_held_sigma2, next_held_sigma1):
    test = from_held_tau[0] > real(0.0)
    sigma2_ = sigma2[0]
    from_lam_ratio2_ = from_lam_ratio2[0]
    from_sizes5_ = from_sizes5[0]
    t = sqrt(from_sizes5_ * total2[0])
    t2 = sqrt(from_sizes5_ * total3[0]) * (real(1) / (real(2.8284271247461903) * t))
    t3 = where(t2 >= real(0.0), t2 * one_over_sigma2[0], real(1.0))
    t4 = sqrt(t3)
    t5 = sqrt(t4)
    t6 = real(0.25) * t3
    t7 = where(t5 < t6, t6, t5)
    t8 = where(t7 < t4, t7, t4)
    t9 = where(t8 < real(0.25), real(0.25), t8)
    t10 = where(t9 > real(4.0), real(4.0), t9) * sigma2_
    from_lam_ratio3_ = from_lam_ratio3[0]
    t11 = where(t10 < from_lam_ratio3_, from_lam_ratio3_, t10)
    sigma1_ = sigma1[0]
    from_lam_y_ = from_lam_y[0]
    t12 = sqrt(from_sizes5_ * total[0]) * (real(1) / (real(3.0000000000000004) * t))
    t13 = where(t12 >= real(0.0), t12 * one_over_sigma1[0], real(1.0))
    t14 = sqrt(t13)
    t15 = sqrt(t14)
    t16 = real(0.25) * t13
    t17 = where(t15 < t16, t16, t15)
    t18 = where(t17 < t14, t17, t14)
    t19 = where(t18 < real(0.25), real(0.25), t18)
    t20 = where(t19 > real(4.0), real(4.0), t19) * sigma1_
    from_lam_y2_ = from_lam_y2[0]
    t21 = where(t20 < from_lam_y2_, from_lam_y2_, t20)
    value = where(test, sigma2_, where(from_lam_ratio2_ < t11, from_lam_ratio2_, t11))
    value2 = where(test, sigma1_, where(from_lam_y_ < t21, from_lam_y_, t21))
    next_held_sigma2[0] = value
    next_held_sigma1[0] = value2


def adapt(run, H, W, from_held_tau, sigma1, from_lam_y, from_sizes5, p1_H, p1_H_before, p1_W, p1_W_before, x_x, x_x_before, x_v_H, x_v_H_before, x_v_W, x_v_W_before, one_over_sigma1, from_lam_y2, sigma2, from_lam_ratio2, p2_HH, p2_HH_before, p2_HW, p2_HW_before, p2_WW, p2_WW_before, one_over_sigma2, from_lam_ratio3):
    """New settings, from how the state has moved."""
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    total = run.empty()
    total2 = run.empty()
    total3 = run.empty()
    run.launch(adapt__p1_H_before, (H4, W), 0, [H4, W, 6*min(1, H2, H3) + 1, H, min(1, H2, H3), 2*min(1, H2, H3), 3*min(1, H2, H3), 4*min(1, H2, H3), 5*min(1, H2, H3), 6*min(1, H2, H3)], [p1_H, p1_W, p1_H_before, p1_W_before, x_x, x_v_H, x_v_W, x_x_before, x_v_H_before, x_v_W_before, p2_HH, p2_HW, p2_WW, p2_HH_before, p2_HW_before, p2_WW_before], [total, total2, total3])
    next_held_sigma2 = run.output('next held_sigma2')
    next_held_sigma1 = run.output('next held_sigma1')
    run.launch(adapt__next_held_sigma, (), None, [], [from_held_tau, sigma2, from_lam_ratio2, from_sizes5, total3, total2, one_over_sigma2, from_lam_ratio3, sigma1, from_lam_y, total, one_over_sigma1, from_lam_y2, next_held_sigma2, next_held_sigma1])
    run.release(total3, total2, total)
    return [
        'next held_sigma1', 'next held_sigma2', 'p1_H_before', 'p1_W_before', 'x_x_before', 'x_v_H_before',
        'x_v_W_before', 'p2_HH_before', 'p2_HW_before', 'p2_WW_before',
    ]


@kernel.reaching(p1_H=(1, -1, 0), p2_HW=(1, 0, 1), p2_HH=(1, 0, 1))
def review__w_x(first, last, H, W, n, n2, from_tau, x_x, tau, p1_W, p1_H, y, x_v_H, p2_HW, p2_HH, x_v_W, p2_WW, from_tau2, w_x, w_v_H, w_v_W, total, total2, total3, total4, w_x_rows, w_v_H_rows, w_v_W_rows):
    from_tau_ = from_tau[0]
    tau_ = tau[0]
    from_tau2_ = from_tau2[0]
    for i0 in range(first, last):
        row = i0 * W
        inside3 = i0 < n2
        inside4 = i0 - 1 >= 0
        row2 = i0 * W - W
        row3 = i0 * W + W
        row4 = w_x_rows[i0]
        row5 = w_v_H_rows[i0]
        row6 = w_v_W_rows[i0]
        for i1 in simd(0, W):
            x_x_ = x_x[row + i1]
            inside = i1 - 1 >= 0
            inside2 = i1 < n
            t = read(p1_W, row + i1 - 1, inside) - read(p1_W, row + i1, inside2) - read(p1_H, row + i1, inside3)
            t2 = t + read(p1_H, row2 + i1, inside4)
            t3 = x_x_ - tau_ * t2 + tau_ * y[row + i1]
            u_x = from_tau_ * t3
            x_v_H_ = x_v_H[row + i1]
            t4 = real(0.7071067811865476) * read(p2_HW, row + i1, inside2) + real(-0.7071067811865476) * read(p2_HW, row + i1 + 1, inside2)
            t5 = t4 + read(p2_HH, row + i1, inside3) - read(p2_HH, row3 + i1, inside3)
            p1_H_ = p1_H[row + i1]
            u_v_H = x_v_H_ - tau_ * (t5 - p1_H_)
            x_v_W_ = x_v_W[row + i1]
            t6 = read(p2_WW, row + i1, inside2) - read(p2_WW, row + i1 + 1, inside2) + real(0.7071067811865476) * read(p2_HW, row + i1, inside3)
            t7 = t6 + real(-0.7071067811865476) * read(p2_HW, row3 + i1, inside3)
            p1_W_ = p1_W[row + i1]
            u_v_W = x_v_W_ - tau_ * (t7 - p1_W_)
            w_x2 = from_tau2_ * t3 - x_x_
            w_v_H2 = real(2.0) * u_v_H - x_v_H_
            w_v_W2 = real(2.0) * u_v_W - x_v_W_
            t8 = u_x - x_x_
            t9 = u_v_H - x_v_H_
            t10 = u_v_W - x_v_W_
            value = t8 * t8 + t9 * t9 + t10 * t10
            value2 = x_x_ * x_x_ + x_v_H_ * x_v_H_ + x_v_W_ * x_v_W_
            value3 = t2 * t2 + p1_H_ * p1_H_ + p1_W_ * p1_W_
            value4 = t5 * t5 + t7 * t7
            total[i0] += value
            total2[i0] += value2
            total3[i0] += value3
            total4[i0] += value4
            w_x[row4 + i1] = w_x2
            w_v_H[row5 + i1] = w_v_H2
            w_v_W[row6 + i1] = w_v_W2


@kernel.reaching(w_x=(1, 0, 1), w_v_H=(1, -1, 0), w_v_W=(1, -1, 0))
def review__total(first, last, H, W, n, n2, from_lam_sigma1, one_over_sigma1, p1_H, w_x, w_v_H, p1_W, w_v_W, sigma1_over_sigma1_lam, from_sigma1_lam, from_lam_ratio, one_over_sigma2, p2_HH, sigma2, p2_HW, from_sigma2, p2_WW, sigma2_over_sigma2_lam_ratio, from_sigma2_lam, total5, total6, w_x_rows, w_v_H_rows, w_v_W_rows):
    one_over_sigma1_ = one_over_sigma1[0]
    from_lam_sigma1_ = from_lam_sigma1[0]
    sigma1_over_sigma1_lam_ = sigma1_over_sigma1_lam[0]
    from_sigma1_lam_ = from_sigma1_lam[0]
    one_over_sigma2_ = one_over_sigma2[0]
    sigma2_ = sigma2[0]
    from_sigma2_ = from_sigma2[0]
    from_lam_ratio_ = from_lam_ratio[0]
    sigma2_over_sigma2_lam_ratio_ = sigma2_over_sigma2_lam_ratio[0]
    from_sigma2_lam_ = from_sigma2_lam[0]
    for i0 in range(first, last):
        row = i0 * W
        inside = i0 < n
        row2 = read(w_x_rows, i0 + 1, inside)
        row3 = read(w_x_rows, i0, inside)
        row4 = w_v_H_rows[i0]
        row5 = w_x_rows[i0]
        row6 = w_v_W_rows[i0]
        inside3 = i0 - 1 >= 0
        row7 = read(w_v_H_rows, i0 - 1, inside3)
        row8 = read(w_v_H_rows, i0, inside)
        row9 = read(w_v_W_rows, i0 - 1, inside3)
        row10 = read(w_v_W_rows, i0, inside)
        for i1 in simd(0, W):
            p1_H_ = p1_H[row + i1]
            t = read(w_x, row2 + i1, inside) - read(w_x, row3 + i1, inside) - w_v_H[row4 + i1]
            t2 = one_over_sigma1_ * p1_H_ + t
            p1_W_ = p1_W[row + i1]
            inside2 = i1 < n2
            t3 = read(w_x, row5 + i1 + 1, inside2) - read(w_x, row5 + i1, inside2) - w_v_W[row6 + i1]
            t4 = one_over_sigma1_ * p1_W_ + t3
            r = sqrt(t2 * t2 + t4 * t4)
            t5 = where(from_lam_sigma1_ < r, sigma1_over_sigma1_lam_ * (real(1) / r), from_sigma1_lam_)
            q1_H = t5 * t2
            q1_W = t5 * t4
            p2_HH_ = p2_HH[row + i1]
            t6 = one_over_sigma2_ * (p2_HH_ - sigma2_ * (read(w_v_H, row7 + i1, inside3) - read(w_v_H, row8 + i1, inside)))
            p2_HW_ = p2_HW[row + i1]
            inside4 = i1 - 1 >= 0
            t7 = -(read(w_v_H, row4 + i1 - 1, inside4) - read(w_v_H, row4 + i1, inside2)) - (read(w_v_W, row9 + i1, inside3) - read(w_v_W, row10 + i1, inside))
            t8 = one_over_sigma2_ * (p2_HW_ + from_sigma2_ * t7)
            p2_WW_ = p2_WW[row + i1]
            t9 = p2_WW_ - sigma2_ * (read(w_v_W, row6 + i1 - 1, inside4) - read(w_v_W, row6 + i1, inside2))
            t10 = one_over_sigma2_ * t9
            r2 = sqrt(t6 * t6 + t8 * t8 + t10 * t10)
            t11 = where(from_lam_ratio_ < r2, sigma2_over_sigma2_lam_ratio_ * (real(1) / r2), from_sigma2_lam_)
            q2_HH = t11 * t6
            q2_HW = t11 * t8
            q2_WW = t11 * t10
            t12 = q1_H - p1_H_
            t13 = q1_W - p1_W_
            t14 = q2_HH - p2_HH_
            t15 = q2_HW - p2_HW_
            t16 = q2_WW - p2_WW_
            value = t12 * t12 + t13 * t13
            value2 = t14 * t14 + t15 * t15 + t16 * t16
            total5[i0] += value
            total6[i0] += value2


@kernel
def review__residual(first, last, total6, from_sigma2_y, total5, from_sigma1_y, total, from_eps2, total2, from_tau3, total3, total4, residual_2, residual_1, residual_0):
    forces = sqrt(total3[0] + total4[0])
    t = sqrt(total2[0])
    t2 = sqrt(total[0]) - from_eps2[0] * t
    value = where(t2 < real(0.0), real(0.0), t2) * (real(1) / (from_tau3[0] * forces + real(1e-07) * t))
    value2 = sqrt(total6[0]) * from_sigma2_y[0]
    value3 = sqrt(total5[0]) * from_sigma1_y[0]
    residual_2[0] = value2
    residual_1[0] = value3
    residual_0[0] = value


def review(run, H, W, from_tau, x_x, tau, p1_W, p1_H, y, x_v_H, p2_HW, p2_HH, x_v_W, p2_WW, from_eps2, from_tau3, from_lam_sigma1, one_over_sigma1, from_tau2, sigma1_over_sigma1_lam, from_sigma1_lam, from_sigma1_y, from_lam_ratio, one_over_sigma2, sigma2, from_sigma2, sigma2_over_sigma2_lam_ratio, from_sigma2_lam, from_sigma2_y):
    """How far the state is from optimal."""
    total = run.empty()
    total2 = run.empty()
    total3 = run.empty()
    total4 = run.empty()
    w_x = run.rows(H, W)
    w_v_H = run.rows(H, W)
    w_v_W = run.rows(H, W)
    run.launch(review__w_x, (H, W), 0, [H, W, W - 1, H - 1], [from_tau, x_x, tau, p1_W, p1_H, y, x_v_H, p2_HW, p2_HH, x_v_W, p2_WW, from_tau2, w_x, w_v_H, w_v_W], [total, total2, total3, total4])
    total5 = run.empty()
    total6 = run.empty()
    run.launch(review__total, (H, W), 0, [H, W, H - 1, W - 1], [from_lam_sigma1, one_over_sigma1, p1_H, w_x, w_v_H, p1_W, w_v_W, sigma1_over_sigma1_lam, from_sigma1_lam, from_lam_ratio, one_over_sigma2, p2_HH, sigma2, p2_HW, from_sigma2, p2_WW, sigma2_over_sigma2_lam_ratio, from_sigma2_lam], [total5, total6])
    residual_2 = run.output('residual 2')
    residual_1 = run.output('residual 1')
    residual_0 = run.output('residual 0')
    run.launch(review__residual, (), None, [], [total6, from_sigma2_y, total5, from_sigma1_y, total, from_eps2, total2, from_tau3, total3, total4, residual_2, residual_1, residual_0])
    run.release(total6, total5, total, total2, total3, total4)
    return ['residual 0', 'residual 1', 'residual 2']


@kernel.joining(top=1, bottom=1)
@kernel.reaching(p1_H=(1, -1, 0))
def signal__signal(first, last, H, W, n, n2, from_tau, x_x, tau, p1_W, p1_H, y, signal_):
    from_tau_ = from_tau[0]
    tau_ = tau[0]
    for i0 in range(first, last):
        row = i0 * W
        inside3 = i0 < n2
        inside4 = i0 - 1 >= 0
        row2 = i0 * W - W
        for i1 in simd(0, W):
            inside = i1 - 1 >= 0
            inside2 = i1 < n
            t = read(p1_W, row + i1 - 1, inside) - read(p1_W, row + i1, inside2) - read(p1_H, row + i1, inside3)
            t2 = x_x[row + i1] - tau_ * (t + read(p1_H, row2 + i1, inside4)) + tau_ * y[row + i1]
            u_x = from_tau_ * t2
            signal_[row + i1] = u_x


def signal(run, H, W, from_tau, x_x, tau, p1_W, p1_H, y):
    """The main result."""
    signal_ = run.output('signal', H, W)
    run.launch(signal__signal, (H, W), 0, [H, W, W - 1, H - 1], [from_tau, x_x, tau, p1_W, p1_H, y, signal_])
    return ['signal']


@kernel.reaching(p2_HW=(1, 0, 1), p2_HH=(1, 0, 1), p1_H=(1, -1, 0))
def results__u_v_H(first, last, H, W, n, n2, x_v_H, tau, p2_HW, p2_HH, p1_H, x_v_W, p2_WW, p1_W, x_x, y, from_tau, u_v_H, u_v_W, t, value, total, u_v_H_rows, u_v_W_rows, t_rows):
    tau_ = tau[0]
    from_tau_ = from_tau[0]
    for i0 in range(first, last):
        row = i0 * W
        inside2 = i0 < n2
        row2 = i0 * W + W
        inside4 = i0 - 1 >= 0
        row3 = i0 * W - W
        row4 = u_v_H_rows[i0]
        row5 = u_v_W_rows[i0]
        row6 = t_rows[i0]
        for i1 in simd(0, W):
            x_v_H_ = x_v_H[row + i1]
            inside = i1 < n
            t2 = real(0.7071067811865476) * read(p2_HW, row + i1, inside) + real(-0.7071067811865476) * read(p2_HW, row + i1 + 1, inside)
            p1_H_ = p1_H[row + i1]
            t3 = tau_ * (t2 + read(p2_HH, row + i1, inside2) - read(p2_HH, row2 + i1, inside2) - p1_H_)
            u_v_H2 = x_v_H_ - t3
            x_v_W_ = x_v_W[row + i1]
            t4 = read(p2_WW, row + i1, inside) - read(p2_WW, row + i1 + 1, inside) + real(0.7071067811865476) * read(p2_HW, row + i1, inside2)
            p1_W_ = p1_W[row + i1]
            u_v_W2 = x_v_W_ - tau_ * (t4 + real(-0.7071067811865476) * read(p2_HW, row2 + i1, inside2) - p1_W_)
            x_x_ = x_x[row + i1]
            inside3 = i1 - 1 >= 0
            t5 = read(p1_W, row + i1 - 1, inside3) - read(p1_W, row + i1, inside) - read(p1_H, row + i1, inside2)
            y_ = y[row + i1]
            t6 = x_x_ - tau_ * (t5 + read(p1_H, row3 + i1, inside4)) + tau_ * y_
            u_x = from_tau_ * t6
            t7 = u_x - y_
            t8 = where(isfinite(x_x_), real(0.0), real(1.0)) + where(isfinite(x_v_H_), real(0.0), real(1.0))
            t9 = t8 + where(isfinite(x_v_W_), real(0.0), real(1.0)) + where(isfinite(p1_H_), real(0.0), real(1.0))
            t10 = t9 + where(isfinite(p1_W_), real(0.0), real(1.0)) + where(isfinite(p2_HH[row + i1]), real(0.0), real(1.0))
            t11 = t10 + where(isfinite(p2_HW[row + i1]), real(0.0), real(1.0)) + where(isfinite(p2_WW[row + i1]), real(0.0), real(1.0))
            value2 = t7 * t7
            u_v_H[row4 + i1] = u_v_H2
            u_v_W[row5 + i1] = u_v_W2
            t[row6 + i1] = t6
            value[i0] += value2
            total[i0] += t11


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def results__result(first, last, H, W, u_v_W, u_v_H, result_1, u_v_W_rows, u_v_H_rows):
    for i0 in range(0, 1):
        for i1 in range(first, last):
            row = u_v_W_rows[i1]
            row2 = u_v_H_rows[i1]
            row3 = i0 * W * H + W * H + i1 * W
            row4 = i0 * W * H + i1 * W
            for i2 in simd(0, W):
                value = u_v_W[row + i2]
                value2 = u_v_H[row2 + i2]
                result_1[row3 + i2] = value
                result_1[row4 + i2] = value2


@kernel.reaching(t=(1, 0, 1), u_v_H=(1, -1, 0), u_v_W=(1, -1, 0))
def results__value(first, last, H, W, n, n2, from_tau, t, u_v_H, u_v_W, value2, value3, t_rows, u_v_H_rows, u_v_W_rows):
    from_tau_ = from_tau[0]
    for i0 in range(first, last):
        inside = i0 < n
        row = read(t_rows, i0 + 1, inside)
        row2 = read(t_rows, i0, inside)
        row3 = u_v_H_rows[i0]
        row4 = t_rows[i0]
        row5 = u_v_W_rows[i0]
        inside3 = i0 - 1 >= 0
        row6 = read(u_v_H_rows, i0 - 1, inside3)
        row7 = read(u_v_H_rows, i0, inside)
        row8 = read(u_v_W_rows, i0 - 1, inside3)
        row9 = read(u_v_W_rows, i0, inside)
        for i1 in simd(0, W):
            t2 = from_tau_ * read(t, row + i1, inside) - from_tau_ * read(t, row2 + i1, inside) - u_v_H[row3 + i1]
            inside2 = i1 < n2
            t3 = from_tau_ * read(t, row4 + i1 + 1, inside2) - from_tau_ * read(t, row4 + i1, inside2)
            t4 = t3 - u_v_W[row5 + i1]
            r = sqrt(t2 * t2 + t4 * t4)
            t5 = read(u_v_H, row6 + i1, inside3) - read(u_v_H, row7 + i1, inside)
            inside4 = i1 - 1 >= 0
            t6 = -(read(u_v_H, row3 + i1 - 1, inside4) - read(u_v_H, row3 + i1, inside2)) - (read(u_v_W, row8 + i1, inside3) - read(u_v_W, row9 + i1, inside))
            t7 = real(0.7071067811865476) * t6
            t8 = read(u_v_W, row5 + i1 - 1, inside4) - read(u_v_W, row5 + i1, inside2)
            r2 = sqrt(t5 * t5 + t7 * t7 + t8 * t8)
            value2[i0] += r
            value3[i0] += r2


@kernel
def results__state_faults(first, last, total, value, lam, value2, lam_ratio, value3, state_faults, objective_):
    value4 = total[0]
    value5 = real(0.5) * value[0] + lam[0] * value2[0] + lam_ratio[0] * value3[0]
    state_faults[0] = value4
    objective_[0] = value5


def results(run, H, W, x_v_H, tau, p2_HW, p2_HH, p1_H, x_v_W, p2_WW, p1_W, from_tau, x_x, y, lam, lam_ratio):
    """The other results, the objective, and how much of the state is not finite."""
    u_v_H = run.rows(H, W)
    u_v_W = run.rows(H, W)
    t = run.rows(H, W)
    value = run.empty()
    total = run.empty()
    run.launch(results__u_v_H, (H, W), 0, [H, W, W - 1, H - 1], [x_v_H, tau, p2_HW, p2_HH, p1_H, x_v_W, p2_WW, p1_W, x_x, y, from_tau, u_v_H, u_v_W, t], [value, total])
    result_1 = run.output('result 1', 2, H, W)
    run.launch(results__result, (1, H, W), 1, [H, W], [u_v_W, u_v_H, result_1])
    value2 = run.empty()
    value3 = run.empty()
    run.launch(results__value, (H, W), 0, [H, W, H - 1, W - 1], [from_tau, t, u_v_H, u_v_W], [value2, value3])
    state_faults = run.output('state faults')
    objective_ = run.output('objective')
    run.launch(results__state_faults, (), None, [], [total, value, lam, value2, lam_ratio, value3, state_faults, objective_])
    run.release(total, value, value2, value3)
    return ['result 1', 'objective', 'state faults']


def measure(true_x):
    """The measurements of a known signal, without noise."""
    return {
        'measured': true_x,
    }


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start_tangent__x_v_H(first, last, D, H, W, dy, y, x_v_H, dp2_WW, p2_WW, dp2_HW, p2_HW, dp2_HH, p2_HH, dp1_W, p1_W, dp1_H, p1_H, dx_v_W, x_v_W, dx_v_H, dx_x, x_x):
    t = real(0.0)
    for i0 in range(first, last):
        row = i0 * W
        for d in range(D):
            drow = d * W * H + row
            for i1 in simd(0, W):
                dvalue = dy[drow + i1]
                dp2_WW[drow + i1] = t
                dp2_HW[drow + i1] = t
                dp2_HH[drow + i1] = t
                dp1_W[drow + i1] = t
                dp1_H[drow + i1] = t
                dx_v_W[drow + i1] = t
                dx_v_H[drow + i1] = t
                dx_x[drow + i1] = dvalue
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            value = y[row + i1]
            x_v_H[row + i1] = t
            p2_WW[row + i1] = t
            p2_HW[row + i1] = t
            p2_HH[row + i1] = t
            p1_W[row + i1] = t
            p1_H[row + i1] = t
            x_v_W[row + i1] = t
            x_x[row + i1] = value


def start_tangent(run, D, H, W, y, dy):
    """The first state, with tangents."""
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    p1_H_before = run.output('p1_H_before', H4, W)
    x_x_before = run.output('x_x_before', H4, W)
    p2_WW_before = run.output('p2_WW_before', H4, W)
    p2_HW_before = run.output('p2_HW_before', H4, W)
    p2_HH_before = run.output('p2_HH_before', H4, W)
    x_v_W_before = run.output('x_v_W_before', H4, W)
    x_v_H_before = run.output('x_v_H_before', H4, W)
    p1_W_before = run.output('p1_W_before', H4, W)
    run.launch(start__p1_H_before, (H4, W), 0, [H4, W, 6*min(1, H2, H3) + 1, H, min(1, H2, H3), 2*min(1, H2, H3), 3*min(1, H2, H3), 4*min(1, H2, H3), 5*min(1, H2, H3), 6*min(1, H2, H3)], [y, p1_H_before, x_x_before, p2_WW_before, p2_HW_before, p2_HH_before, x_v_W_before, x_v_H_before, p1_W_before])
    x_v_H = run.output('x_v_H', H, W)
    dp2_WW = run.output('dp2_WW', D, H, W)
    p2_WW = run.output('p2_WW', H, W)
    dp2_HW = run.output('dp2_HW', D, H, W)
    p2_HW = run.output('p2_HW', H, W)
    dp2_HH = run.output('dp2_HH', D, H, W)
    p2_HH = run.output('p2_HH', H, W)
    dp1_W = run.output('dp1_W', D, H, W)
    p1_W = run.output('p1_W', H, W)
    dp1_H = run.output('dp1_H', D, H, W)
    p1_H = run.output('p1_H', H, W)
    dx_v_W = run.output('dx_v_W', D, H, W)
    x_v_W = run.output('x_v_W', H, W)
    dx_v_H = run.output('dx_v_H', D, H, W)
    dx_x = run.output('dx_x', D, H, W)
    x_x = run.output('x_x', H, W)
    run.launch(start_tangent__x_v_H, (H, W), 0, [D, H, W], [dy, y, x_v_H, dp2_WW, p2_WW, dp2_HW, p2_HW, dp2_HH, p2_HH, dp1_W, p1_W, dp1_H, p1_H, dx_v_W, x_v_W, dx_v_H, dx_x, x_x])
    return [
        'x_x', 'dx_x', 'x_v_H', 'dx_v_H', 'x_v_W', 'dx_v_W', 'p1_H', 'dp1_H', 'p1_W', 'dp1_W', 'p2_HH',
        'dp2_HH', 'p2_HW', 'dp2_HW', 'p2_WW', 'dp2_WW', 'p1_H_before', 'p1_W_before', 'x_x_before',
        'x_v_H_before', 'x_v_W_before', 'p2_HH_before', 'p2_HW_before', 'p2_WW_before',
    ]


@kernel.joining(top=1, bottom=1)
@kernel.reaching(p1_H=(1, -1, 0), dp1_H=(1, -1, 0))
def signal_tangent__signal(first, last, D, H, W, n, n2, from_tau, x_x, tau, p1_W, p1_H, y, dx_x, dp1_W, dp1_H, dy, signal_, dsignal_):
    from_tau_ = from_tau[0]
    tau_ = tau[0]
    for i0 in range(first, last):
        row = i0 * W
        inside3 = i0 < n2
        inside4 = i0 - 1 >= 0
        row2 = i0 * W - W
        for d in range(D):
            drow = d * W * H + row
            drow2 = d * W * H + row2
            for i1 in simd(0, W):
                inside = i1 - 1 >= 0
                inside2 = i1 < n
                dt = read(dp1_W, drow + i1 - 1, inside) - read(dp1_W, drow + i1, inside2) - read(dp1_H, drow + i1, inside3)
                dt2 = dx_x[drow + i1] - tau_ * (dt + read(dp1_H, drow2 + i1, inside4)) + tau_ * dy[drow + i1]
                du_x = from_tau_ * dt2
                dsignal_[drow + i1] = du_x
    for i0 in range(first, last):
        row = i0 * W
        inside3 = i0 < n2
        inside4 = i0 - 1 >= 0
        row2 = i0 * W - W
        for i1 in simd(0, W):
            inside = i1 - 1 >= 0
            inside2 = i1 < n
            t = read(p1_W, row + i1 - 1, inside) - read(p1_W, row + i1, inside2) - read(p1_H, row + i1, inside3)
            t2 = x_x[row + i1] - tau_ * (t + read(p1_H, row2 + i1, inside4)) + tau_ * y[row + i1]
            u_x = from_tau_ * t2
            signal_[row + i1] = u_x


def signal_tangent(run, D, H, W, from_tau, x_x, tau, p1_W, p1_H, y, dx_x, dp1_W, dp1_H, dy):
    """The main result, with tangents."""
    signal_ = run.output('signal', H, W)
    dsignal_ = run.output('dsignal', D, H, W)
    run.launch(signal_tangent__signal, (H, W), 0, [D, H, W, W - 1, H - 1], [from_tau, x_x, tau, p1_W, p1_H, y, dx_x, dp1_W, dp1_H, dy, signal_, dsignal_])
    return ['signal', 'dsignal']


@kernel.joining(top=1, bottom=1)
@kernel.reaching(p1_H=(1, -1, 0), dp1_H=(1, -1, 0))
def finish__x_x(first, last, D, H, W, n, n2, from_tau, x_x, tau, p1_W, p1_H, y, dx_x, dp1_W, dp1_H, dy):
    from_tau_ = from_tau[0]
    tau_ = tau[0]
    for i0 in range(first, last):
        row = i0 * W
        inside3 = i0 < n2
        inside4 = i0 - 1 >= 0
        row2 = i0 * W - W
        for d in range(D):
            drow = d * W * H + row
            drow2 = d * W * H + row2
            for i1 in simd(0, W):
                inside = i1 - 1 >= 0
                inside2 = i1 < n
                dt = read(dp1_W, drow + i1 - 1, inside) - read(dp1_W, drow + i1, inside2) - read(dp1_H, drow + i1, inside3)
                dt2 = dx_x[drow + i1] - tau_ * (dt + read(dp1_H, drow2 + i1, inside4)) + tau_ * dy[drow + i1]
                du_x = from_tau_ * dt2
                dx_x[drow + i1] = du_x
    for i0 in range(first, last):
        row = i0 * W
        inside3 = i0 < n2
        inside4 = i0 - 1 >= 0
        row2 = i0 * W - W
        for i1 in simd(0, W):
            inside = i1 - 1 >= 0
            inside2 = i1 < n
            t = read(p1_W, row + i1 - 1, inside) - read(p1_W, row + i1, inside2) - read(p1_H, row + i1, inside3)
            t2 = x_x[row + i1] - tau_ * (t + read(p1_H, row2 + i1, inside4)) + tau_ * y[row + i1]
            u_x = from_tau_ * t2
            x_x[row + i1] = u_x


def finish(run, D, H, W, from_tau, x_x, tau, p1_W, p1_H, y, dx_x, dp1_W, dp1_H, dy):
    """The main result and its tangents, in place of a state. The iteration cannot go on."""
    run.launch(finish__x_x, (H, W), 0, [D, H, W, W - 1, H - 1], [from_tau, x_x, tau, p1_W, p1_H, y, dx_x, dp1_W, dp1_H, dy])
    return ['x_x', 'dx_x']


def shapes(H, W):
    """The shapes that the free sizes imply."""
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    return {
        'data y': (H, W),
        'output x': (H, W),
        'output v': (2, H, W),
        'size H': (H,),
        'size W': (W,),
        'state x_x': (H, W),
        'state x_v_H': (H, W),
        'state x_v_W': (H, W),
        'state p1_H': (H, W),
        'state p1_W': (H, W),
        'state p2_HH': (H, W),
        'state p2_HW': (H, W),
        'state p2_WW': (H, W),
        'state p1_H_before': (H4, W),
        'state p1_W_before': (H4, W),
        'state x_x_before': (H4, W),
        'state x_v_H_before': (H4, W),
        'state x_v_W_before': (H4, W),
        'state p2_HH_before': (H4, W),
        'state p2_HW_before': (H4, W),
        'state p2_WW_before': (H4, W),
    }


# What the runtime needs to know. If its own format is another, it compiles SOURCES again.
FORMAT = 5
OPTIONS = {'backend': 'numba', 'scheme': None, 'weighted': False}
MODEL = {
    'data': {'y': {'kind': 'real', 'axes': [('H', 'H'), ('W', 'W')], 'slot': 'y'}},
    'sizes': {'H': 'H', 'W': 'W'},
    'derived_sizes': [],
    'params': {
        'lam': {
            'slot': 'lam', 'low': 0.0, 'high': None, 'default': None, 'used': True, 'degree': 1.0,
            'extent': 0.0, 'weighs_smooth': False,
        },
        'ratio': {
            'slot': 'ratio', 'low': 0.5, 'high': 8.0, 'default': 2.0, 'used': True, 'degree': 0.0,
            'extent': 0.0, 'weighs_smooth': False,
        },
    },
    'choices': {},
    'seeds': {'y': 'dy', 'lam': 'dlam', 'ratio': 'dratio'},
    'observe': {
        'name': 'y', 'sigma': 'sigma', 'level': None, 'weight': None, 'fits_residual': True,
        'is_robust': False, 'operators': ['x'], 'has_matrix': False, 'channels': [], 'sample_axes': None,
        'sample_is_complex': False,
    },
    'outputs': {'x': 'real', 'v': 'real'},
    'truth': {'x': 'true_x'},
    'settings': {
        'sigma': [('sigma1', 'held_sigma1'), ('sigma2', 'held_sigma2')], 'tau': [('tau', 'held_tau')],
        'relax': [('relax', 'held_relax')],
    },
    'direct': False,
    'adapted_states': [],
    'scheme': 'chambolle_pock',
    'reason': 'chosen because every function has a prox, so operators need only be applied',
    'roles': [
        'g (simple): misfit(y)', 'h[1] (simple): norm21(grad() @ x - v), with K[1] = (grad @ x + v)',
        'h[2] (simple): norm21(symgrad() @ v), with K[2] = symgrad @ v',
    ],
    'tangent_states': {
        'dp1_H': 'p1_H', 'dp1_W': 'p1_W', 'dp2_HH': 'p2_HH', 'dp2_HW': 'p2_HW', 'dp2_WW': 'p2_WW',
        'dx_v_H': 'x_v_H', 'dx_v_W': 'x_v_W', 'dx_x': 'x_x',
    },
}
PROGRAMS = [
    step, step_tangent, setup, absorb, prepare, prepare_tangent, gain, normal, check_weights, factors,
    settings, start, adapt, review, signal, results, measure, start_tangent, signal_tangent, finish, shapes,
]

Solver = solver_class(globals())
