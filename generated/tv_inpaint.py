"""A solver written by `proxdsl compile` for the numba backend. Edit the model, not this file."""

from proxdsl.runtime import calls, views
from proxdsl.runtime.cpu import kernel
from proxdsl.runtime.cpu.scalars import absolute, inf, isfinite, read, real, simd, sqrt, where
from proxdsl.runtime.loading import solver_class

# The model, and then any files that it imports.
SOURCES = {
    'tv_inpaint.prox': """\
# Total-variation recovery from a random subset of the pixels.
unknown x[H, W]
data    m[H, W] bool
param   lam

observe y[H, W] = x + noise(sigma) where m

F = misfit(y)
G = lam * tv(x)

minimize F + G
scheme chambolle_pock
""",
}

# The scheme is chambolle_pock, as asked.
#
#     g (simple): misfit(y)
#     h[1] (simple): tv(x), with K[1] = grad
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
@kernel.reaching(p_H=(1, -1, 0))
def step__x(first, last, H, W, n, n2, x, relax, tau, weight, p_W, p_H, y, w, w_rows):
    tau_ = tau[0]
    relax_ = relax[0]
    for i0 in range(first, last):
        row = i0 * W
        inside3 = i0 < n2
        inside4 = i0 - 1 >= 0
        row2 = i0 * W - W
        row3 = w_rows[i0]
        for i1 in simd(0, W):
            weight_ = weight[row + i1]
            t = real(1.0) + tau_ * weight_
            x_ = x[row + i1]
            inside = i1 - 1 >= 0
            inside2 = i1 < n
            t2 = read(p_W, row + i1 - 1, inside) - read(p_W, row + i1, inside2) - read(p_H, row + i1, inside3)
            t3 = x_ - tau_ * (t2 + read(p_H, row2 + i1, inside4)) + tau_ * (weight_ * y[row + i1])
            u = where(t > real(0.0), real(1) / t, real(0.0)) * t3
            x_next = x_ + relax_ * (u - x_)
            w2 = real(2.0) * u - x_
            x[row + i1] = x_next
            w[row3 + i1] = w2


@kernel.joining(top=0, bottom=1)
@kernel.reaching(w=(1, 0, 1))
def step__p_H(first, last, H, W, n, n2, from_relax, p_H, from_lam_sigma, one_over_sigma, w, p_W, relax_sigma_over_sigma_lam, from_relax_sigma, w_rows):
    one_over_sigma_ = one_over_sigma[0]
    from_relax_ = from_relax[0]
    from_lam_sigma_ = from_lam_sigma[0]
    relax_sigma_over_sigma_lam_ = relax_sigma_over_sigma_lam[0]
    from_relax_sigma_ = from_relax_sigma[0]
    for i0 in range(first, last):
        row = i0 * W
        inside = i0 < n
        row2 = read(w_rows, i0 + 1, inside)
        row3 = read(w_rows, i0, inside)
        row4 = w_rows[i0]
        for i1 in simd(0, W):
            p_H_ = p_H[row + i1]
            t = one_over_sigma_ * p_H_ + (read(w, row2 + i1, inside) - read(w, row3 + i1, inside))
            p_W_ = p_W[row + i1]
            inside2 = i1 < n2
            t2 = one_over_sigma_ * p_W_ + (read(w, row4 + i1 + 1, inside2) - read(w, row4 + i1, inside2))
            r = sqrt(t * t + t2 * t2)
            t3 = where(from_lam_sigma_ < r, relax_sigma_over_sigma_lam_ * (real(1) / r), from_relax_sigma_)
            p_next_H = from_relax_ * p_H_ + t3 * t
            p_next_W = from_relax_ * p_W_ + t3 * t2
            p_H[row + i1] = p_next_H
            p_W[row + i1] = p_next_W


def step(run, H, W, x, relax, tau, weight, p_W, p_H, y, from_relax, from_lam_sigma, one_over_sigma, relax_sigma_over_sigma_lam, from_relax_sigma):
    """One iteration of chambolle_pock."""
    w = run.rows(H, W)
    run.launch(step__x, (H, W), 0, [H, W, W - 1, H - 1], [x, relax, tau, weight, p_W, p_H, y, w])
    run.launch(step__p_H, (H, W), 0, [H, W, H - 1, W - 1], [from_relax, p_H, from_lam_sigma, one_over_sigma, w, p_W, relax_sigma_over_sigma_lam, from_relax_sigma])
    return ['x', 'p_H', 'p_W']


@kernel.joining(top=1, bottom=1)
@kernel.reaching(p_H=(1, -1, 0), dp_H=(1, -1, 0))
def step_tangent__x(first, last, D, H, W, n, n2, x, relax, tau, weight, p_W, p_H, y, dx, dp_W, dp_H, dy, w, dw, w_rows, dw_rows):
    tau_ = tau[0]
    relax_ = relax[0]
    for i0 in range(first, last):
        row = i0 * W
        inside3 = i0 < n2
        inside4 = i0 - 1 >= 0
        row2 = i0 * W - W
        row3 = w_rows[i0]
        for d in range(D):
            final = d == D - 1
            drow = d * W * H + row
            drow2 = d * W * H + row2
            drow3 = dw_rows[d * H + i0]
            for i1 in simd(0, W):
                weight_ = weight[row + i1]
                t = real(1.0) + tau_ * weight_
                t2 = where(t > real(0.0), real(1) / t, real(0.0))
                x_ = x[row + i1]
                inside = i1 - 1 >= 0
                inside2 = i1 < n
                t3 = read(p_W, row + i1 - 1, inside) - read(p_W, row + i1, inside2) - read(p_H, row + i1, inside3)
                t4 = x_ - tau_ * (t3 + read(p_H, row2 + i1, inside4)) + tau_ * (weight_ * y[row + i1])
                u = t2 * t4
                dx_ = dx[drow + i1]
                dt = read(dp_W, drow + i1 - 1, inside) - read(dp_W, drow + i1, inside2) - read(dp_H, drow + i1, inside3)
                dt2 = dx_ - tau_ * (dt + read(dp_H, drow2 + i1, inside4)) + tau_ * (weight_ * dy[drow + i1])
                du = t2 * dt2
                x_next = x_ + relax_ * (u - x_)
                dx_next = dx_ + relax_ * (du - dx_)
                w2 = real(2.0) * u - x_
                dw2 = real(2.0) * du - dx_
                x[row + i1] = where(final, x_next, x[row + i1])
                dx[drow + i1] = dx_next
                w[row3 + i1] = w2
                dw[drow3 + i1] = dw2


@kernel.joining(top=0, bottom=1)
@kernel.reaching(w=(1, 0, 1), dw=(1, 0, 1))
def step_tangent__p_H(first, last, D, H, W, n, n2, from_relax, p_H, from_lam_sigma, one_over_sigma, w, p_W, relax_sigma_over_sigma_lam, from_relax_sigma, dp_H, drelax_sigma_over_sigma_lam, dw, dp_W, w_rows, dw_rows):
    one_over_sigma_ = one_over_sigma[0]
    from_relax_ = from_relax[0]
    from_lam_sigma_ = from_lam_sigma[0]
    relax_sigma_over_sigma_lam_ = relax_sigma_over_sigma_lam[0]
    from_relax_sigma_ = from_relax_sigma[0]
    for i0 in range(first, last):
        row = i0 * W
        inside = i0 < n
        row2 = read(w_rows, i0 + 1, inside)
        row3 = read(w_rows, i0, inside)
        row4 = w_rows[i0]
        for d in range(D):
            final = d == D - 1
            drow = d * W * H + row
            drow2 = read(dw_rows, d * H + i0 + 1, inside)
            drow3 = read(dw_rows, d * H + i0, inside)
            drow4 = dw_rows[d * H + i0]
            drelax_sigma_over_sigma_lam_ = drelax_sigma_over_sigma_lam[d]
            for i1 in simd(0, W):
                p_H_ = p_H[row + i1]
                t = one_over_sigma_ * p_H_ + (read(w, row2 + i1, inside) - read(w, row3 + i1, inside))
                p_W_ = p_W[row + i1]
                inside2 = i1 < n2
                t2 = one_over_sigma_ * p_W_ + (read(w, row4 + i1 + 1, inside2) - read(w, row4 + i1, inside2))
                r = sqrt(t * t + t2 * t2)
                t3 = real(1) / r
                dp_H_ = dp_H[drow + i1]
                dt = one_over_sigma_ * dp_H_ + (read(dw, drow2 + i1, inside) - read(dw, drow3 + i1, inside))
                dp_W_ = dp_W[drow + i1]
                dt2 = one_over_sigma_ * dp_W_ + (read(dw, drow4 + i1 + 1, inside2) - read(dw, drow4 + i1, inside2))
                dr = where(r > real(0.0), t3 * (t * dt + t2 * dt2), real(0.0))
                test = from_lam_sigma_ < r
                t4 = where(test, relax_sigma_over_sigma_lam_ * t3, from_relax_sigma_)
                p_next_H = from_relax_ * p_H_ + t4 * t
                dt3 = where(test, drelax_sigma_over_sigma_lam_ * t3 - relax_sigma_over_sigma_lam_ * (t3 * t3 * dr), real(0.0))
                dp_next_H = from_relax_ * dp_H_ + (t * dt3 + t4 * dt)
                p_next_W = from_relax_ * p_W_ + t4 * t2
                dp_next_W = from_relax_ * dp_W_ + (t2 * dt3 + t4 * dt2)
                p_H[row + i1] = where(final, p_next_H, p_H[row + i1])
                dp_H[drow + i1] = dp_next_H
                p_W[row + i1] = where(final, p_next_W, p_W[row + i1])
                dp_W[drow + i1] = dp_next_W


def step_tangent(run, D, H, W, x, relax, tau, weight, p_W, p_H, y, dx, dp_W, dp_H, dy, from_relax, from_lam_sigma, one_over_sigma, relax_sigma_over_sigma_lam, from_relax_sigma, drelax_sigma_over_sigma_lam):
    """One iteration of chambolle_pock, with tangents."""
    w = run.rows(H, W)
    dw = run.rows(D, H, W)
    run.launch(step_tangent__x, (H, W), 0, [D, H, W, W - 1, H - 1], [x, relax, tau, weight, p_W, p_H, y, dx, dp_W, dp_H, dy, w, dw])
    run.launch(step_tangent__p_H, (H, W), 0, [D, H, W, H - 1, W - 1], [from_relax, p_H, from_lam_sigma, one_over_sigma, w, p_W, relax_sigma_over_sigma_lam, from_relax_sigma, dp_H, drelax_sigma_over_sigma_lam, dw, dp_W])
    return ['x', 'dx', 'p_H', 'dp_H', 'p_W', 'dp_W']


def setup(real, xp, H, W, weight, eps):
    """What depends on the data alone."""
    H2 = H // 256
    H3 = (H*W) // 65536
    t = real(H*W)
    t2 = xp.where(weight > 0.0, real(1.0), 0.0)
    t3 = views.total(t2 * t2, (-2, -1))
    t4 = calls.largest(weight, rank=2)
    t5 = 6.249999999999998 * t4
    return {
        'from_sizes': 0.0001 * t,
        'from_weight': t3,
        'from_weight2': 1 / t3,
        'from_sizes2': 1 / t,
        'from_weight3': t4,
        'from_weight4': xp.where(t4 > 0.0, t4, 1.0),
        'from_eps': xp.where(eps > 1e-10, real(1e+19), 1e+154),
        'from_sizes3': xp.sqrt(t),
        'from_weight5': xp.where(t5 > 0.0, t5, xp.inf),
        'from_sizes4': xp.where(real(min(1, H2, H3)) > 0.0, real(1.391805812445612), 1.0),
        'from_eps2': 4.0 * eps,
    }


@kernel.reaching()
def absorb__total(first, last, H, W, weight, y, total):
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            t = where(weight[row + i1] > real(0.0), real(1.0), real(0.0))
            value = t * (t * y[row + i1])
            total[i0] += value


@kernel.reaching()
def absorb__total2(first, last, H, W, weight, y, from_sizes, from_weight, total, from_weight2, total2):
    t2 = where(from_sizes[0] < from_weight[0], total[0] * from_weight2[0], real(0.0))
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            t = where(weight[row + i1] > real(0.0), real(1.0), real(0.0))
            t3 = t * y[row + i1] - t2 * t
            value = t3 * t3
            total2[i0] += value


@kernel
def absorb__from_weight_y(first, last, total2, from_sizes2, from_sizes, from_weight, total, from_weight2, from_weight4, from_eps, from_sizes3, from_weight_y4, from_weight_y3, from_weight_y2, from_weight_y):
    t = where(from_sizes[0] < from_weight[0], total[0] * from_weight2[0], real(0.0))
    t2 = sqrt(total2[0] * from_sizes2[0]) + real(1e-05) * absolute(t)
    t3 = where(t2 > real(0.0), t2, real(1.0))
    t4 = t3 * from_weight4[0]
    from_eps_ = from_eps[0]
    test = (where(t4 < t3, t4, t3) * from_eps_ > real(3.0)) & (where(t3 < t4, t4, t3) * from_sizes3[0] < from_eps_)
    value = real(1) / t3
    value2 = where(test, real(1.0), real(0.0))
    from_weight_y4[0] = value
    from_weight_y3[0] = value2
    from_weight_y2[0] = t3
    from_weight_y[0] = t


def absorb(run, H, W, from_sizes, from_weight, weight, y, from_weight2, from_sizes2, from_weight4, from_eps, from_sizes3):
    """What depends on the measurements."""
    total = run.empty()
    run.launch(absorb__total, (H, W), 0, [H, W], [weight, y], [total])
    total2 = run.empty()
    run.launch(absorb__total2, (H, W), 0, [H, W], [weight, y, from_sizes, from_weight, total, from_weight2], [total2])
    from_weight_y4 = run.output('from_weight_y4')
    from_weight_y3 = run.output('from_weight_y3')
    from_weight_y2 = run.output('from_weight_y2')
    from_weight_y = run.output('from_weight_y')
    run.launch(absorb__from_weight_y, (), None, [], [total2, from_sizes2, from_sizes, from_weight, total, from_weight2, from_weight4, from_eps, from_sizes3, from_weight_y4, from_weight_y3, from_weight_y2, from_weight_y])
    run.release(total2, total)
    return ['from_weight_y', 'from_weight_y2', 'from_weight_y3', 'from_weight_y4']


@kernel.reaching()
def absorb_tangent__dtotal(first, last, D, H, W, weight, dy, dtotal):
    for i0 in range(first, last):
        row = i0 * W
        for d in range(D):
            drow = d * W * H + row
            for i1 in simd(0, W):
                t = where(weight[row + i1] > real(0.0), real(1.0), real(0.0))
                dvalue = t * (t * dy[drow + i1])
                dtotal[i0 * D + d] += dvalue


@kernel
def absorb_tangent__dfrom_weight_y(first, last, D, from_sizes, from_weight, from_weight2, dtotal, dfrom_weight_y):
    for d in range(D):
        dvalue = where(from_sizes[0] < from_weight[0], from_weight2[0] * dtotal[d], real(0.0))
        dfrom_weight_y[d] = dvalue


def absorb_tangent(run, D, H, W, from_sizes, from_weight, from_weight2, weight, dy):
    """What depends on the measurements: tangents."""
    dtotal = run.empty(D)
    run.launch(absorb_tangent__dtotal, (H, W), 0, [D, H, W], [weight, dy], [dtotal])
    dfrom_weight_y = run.output('dfrom_weight_y', D)
    run.launch(absorb_tangent__dfrom_weight_y, (), None, [D], [from_sizes, from_weight, from_weight2, dtotal, dfrom_weight_y])
    run.release(dtotal)
    return ['dfrom_weight_y']


@kernel
def prepare__from_sigma_weight(first, last, sigma, from_weight_y2, from_sizes3, tau, from_weight5, lam, from_weight_y4, from_weight3, held_tau, relax, from_sigma_weight, from_tau, from_weight_lam2, from_weight_lam, from_held_tau, from_relax_sigma, from_sigma_lam, relax_sigma_over_sigma_lam, sigma_over_sigma_lam, from_lam_sigma, one_over_sigma, from_relax):
    sigma_ = sigma[0]
    from_weight5_ = from_weight5[0]
    lam_ = lam[0]
    t = lam_ * from_weight_y4[0]
    t2 = where(from_weight5_ < t, from_weight5_, t)
    t3 = from_weight3[0] + real(8.000000000000002) * t2
    t4 = where(t2 > real(0.0), t2, real(0.012499999999999997) * where(t3 > real(0.0), t3, real(1.0)))
    held_tau_ = held_tau[0]
    relax_ = relax[0]
    test = lam_ > real(0.0)
    t5 = sigma_ * where(test, real(1.0), real(0.0))
    t6 = real(1) / sigma_
    t7 = t6 * lam_
    t8 = sigma_ * t7
    value = real(1) / (real(2.8284271247461903) * sigma_ * from_weight_y2[0] * from_sizes3[0])
    value2 = real(2.0) * tau[0]
    value3 = real(1e-12) * t4
    value4 = real(100000000.0) * t4
    value5 = where(isfinite(held_tau_), held_tau_, real(0.0))
    value6 = relax_ * t5
    value7 = relax_ * t8
    value8 = where(test, t7, real(inf))
    value9 = real(1.0) - relax_
    from_sigma_weight[0] = value
    from_tau[0] = value2
    from_weight_lam2[0] = value3
    from_weight_lam[0] = value4
    from_held_tau[0] = value5
    from_relax_sigma[0] = value6
    from_sigma_lam[0] = t5
    relax_sigma_over_sigma_lam[0] = value7
    sigma_over_sigma_lam[0] = t8
    from_lam_sigma[0] = value8
    one_over_sigma[0] = t6
    from_relax[0] = value9


def prepare(run, relax, sigma, lam, held_tau, from_weight5, from_weight_y4, from_weight3, tau, from_weight_y2, from_sizes3):
    """What depends on the params and settings."""
    from_sigma_weight = run.output('from_sigma_weight')
    from_tau = run.output('from_tau')
    from_weight_lam2 = run.output('from_weight_lam2')
    from_weight_lam = run.output('from_weight_lam')
    from_held_tau = run.output('from_held_tau')
    from_relax_sigma = run.output('from_relax_sigma')
    from_sigma_lam = run.output('from_sigma_lam')
    relax_sigma_over_sigma_lam = run.output('relax_sigma_over_sigma_lam')
    sigma_over_sigma_lam = run.output('sigma_over_sigma_lam')
    from_lam_sigma = run.output('from_lam_sigma')
    one_over_sigma = run.output('one_over_sigma')
    from_relax = run.output('from_relax')
    run.launch(prepare__from_sigma_weight, (), None, [], [sigma, from_weight_y2, from_sizes3, tau, from_weight5, lam, from_weight_y4, from_weight3, held_tau, relax, from_sigma_weight, from_tau, from_weight_lam2, from_weight_lam, from_held_tau, from_relax_sigma, from_sigma_lam, relax_sigma_over_sigma_lam, sigma_over_sigma_lam, from_lam_sigma, one_over_sigma, from_relax])
    return [
        'from_relax', 'one_over_sigma', 'from_lam_sigma', 'sigma_over_sigma_lam',
        'relax_sigma_over_sigma_lam', 'from_sigma_lam', 'from_relax_sigma', 'from_held_tau',
        'from_weight_lam', 'from_weight_lam2', 'from_tau', 'from_sigma_weight',
    ]


@kernel
def prepare_tangent__drelax_sigma_over_sigma_lam(first, last, D, relax, sigma, one_over_sigma, dlam, drelax_sigma_over_sigma_lam):
    for d in range(D):
        dvalue = relax[0] * (sigma[0] * (one_over_sigma[0] * dlam[d]))
        drelax_sigma_over_sigma_lam[d] = dvalue


def prepare_tangent(run, D, relax, sigma, one_over_sigma, dlam):
    """What depends on the params and settings: tangents."""
    drelax_sigma_over_sigma_lam = run.output('drelax_sigma_over_sigma_lam', D)
    run.launch(prepare_tangent__drelax_sigma_over_sigma_lam, (), None, [D], [relax, sigma, one_over_sigma, dlam, drelax_sigma_over_sigma_lam])
    return ['drelax_sigma_over_sigma_lam']


def observed(m):
    """From the observe line: observed."""
    return {
        'observed': m,
    }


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


def check_weights(real, xp, lam, tau, sigma, relax, from_weight_y3):
    """What must hold, by what it means if it does not."""
    load = 8.000000000000002 * sigma
    t = ((((tau > 0.0) & (sigma > 0.0)) & (tau * load <= 1.0)) & (relax > 0.0)) & (relax < 2.0)
    return {
        'the weight of tv(x) must not be negative: the problem would not be convex': xp.where(lam >= 0.0, real(1.0), 0.0),
        'the weight of tv(x) must be finite': xp.where(xp.isfinite(lam), real(1.0), 0.0),
        'the scheme chambolle_pock needs tau > 0 and sigma[i] > 0 and tau * load <= 1 and 0 < relax and relax < 2': xp.where(xp.where(t, real(0.0), 1.0) == 0.0, real(1.0), 0.0),
        'the unknowns, or the forces on them, are too large or too small to be squared. Pass dtype="float64", or use other units': from_weight_y3,
    }


def factors(real):
    """What multiplies each param in the balance of the terms."""
    return {
        'lam': real(1.0),
    }


@kernel
def settings__checks_hold(first, last, lam, held_tau, held_sigma, from_weight5, from_weight_y4, from_weight3, held_relax, from_weight_y3, from_weight_y2, checks_hold, spread_, relax, tau, sigma):
    lam_ = lam[0]
    t = where(lam_ >= real(0.0), real(1.0), real(0.0)) * where(isfinite(lam_), real(1.0), real(0.0))
    held_tau_ = held_tau[0]
    test = isfinite(held_tau_)
    held_sigma_ = held_sigma[0]
    t2 = where(test, held_tau_, real(0.0))
    from_weight5_ = from_weight5[0]
    t3 = lam_ * from_weight_y4[0]
    t4 = where(from_weight5_ < t3, from_weight5_, t3)
    t5 = from_weight3[0] + real(8.000000000000002) * t4
    t6 = where(t5 > real(0.0), t5, real(1.0))
    t7 = where(t2 > real(0.0), real(0.99) * (real(1) / (real(8.000000000000002) * t2)), real(4.0) * where(t4 > real(0.0), t4, real(0.012499999999999997) * t6))
    t8 = where(isfinite(held_sigma_), held_sigma_, t7)
    t9 = real(8.000000000000002) * t8
    t10 = where(test, held_tau_, real(0.99) * (real(1) / where(t9 > real(0.0), t9, t6)))
    held_relax_ = held_relax[0]
    t11 = where(isfinite(held_relax_), held_relax_, real(1.8))
    test2 = (((t10 > real(0.0)) & (t8 > real(0.0))) & (t10 * t9 <= real(1.0))) & (t11 > real(0.0))
    t12 = where(where(test2 & (t11 < real(2.0)), real(0.0), real(1.0)) == real(0.0), real(1.0), real(0.0))
    value = t * t12 * from_weight_y3[0]
    value2 = from_weight_y2[0]
    checks_hold[0] = value
    spread_[0] = value2
    relax[0] = t11
    tau[0] = t10
    sigma[0] = t8


def settings(run, held_sigma, held_tau, from_weight5, lam, from_weight_y4, from_weight3, held_relax, from_weight_y2, from_weight_y3):
    """The settings that are not held."""
    checks_hold = run.output('checks hold')
    spread_ = run.output('spread')
    relax = run.output('relax')
    tau = run.output('tau')
    sigma = run.output('sigma')
    run.launch(settings__checks_hold, (), None, [], [lam, held_tau, held_sigma, from_weight5, from_weight_y4, from_weight3, held_relax, from_weight_y3, from_weight_y2, checks_hold, spread_, relax, tau, sigma])
    return ['sigma', 'tau', 'relax', 'spread', 'checks hold']


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start__p_H_before(first, last, n, W, p_H_before, p_W_before):
    t = real(0.0)
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            p_H_before[row + i1] = t
            p_W_before[row + i1] = t


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start__x(first, last, H, W, weight, y, from_weight_y, x, p_H, p_W):
    from_weight_y_ = from_weight_y[0]
    t2 = real(0.0)
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            t = where(weight[row + i1] > real(0.0), real(1.0), real(0.0))
            value = t * y[row + i1] - from_weight_y_ * t + from_weight_y_
            x[row + i1] = value
            p_H[row + i1] = t2
            p_W[row + i1] = t2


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


def start(run, H, W, weight, y, from_weight_y):
    """The first state."""
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    p_H_before = run.output('p_H_before', H4, W)
    p_W_before = run.output('p_W_before', H4, W)
    run.launch(start__p_H_before, (H4, W), 0, [H4, W], [p_H_before, p_W_before])
    x = run.output('x', H, W)
    p_H = run.output('p_H', H, W)
    p_W = run.output('p_W', H, W)
    run.launch(start__x, (H, W), 0, [H, W], [weight, y, from_weight_y, x, p_H, p_W])
    x_before = run.output('x_before', H4, W)
    run.launch(start__x_before, (H4, W), 0, [H4, W, 6*min(1, H2, H3) + 1, H, min(1, H2, H3), 2*min(1, H2, H3), 3*min(1, H2, H3), 4*min(1, H2, H3), 5*min(1, H2, H3), 6*min(1, H2, H3)], [x, x_before])
    return ['x', 'p_H', 'p_W', 'p_H_before', 'p_W_before', 'x_before']


@kernel
def adapt__p_H_before(first, last, n, W, n2, H, n3, n4, n5, n6, n7, n8, p_H, p_W, p_H_before, p_W_before, x, x_before, total, total2):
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
            t = read(p_H, row2 + i1, inside2) + read(p_H, row3 + i1, inside3) + real(-0.5857864376269049) * read(p_H, row4 + i1, inside4)
            t2 = t + real(-0.5857864376269049) * read(p_H, row5 + i1, inside5) + read(p_H, row6 + i1, inside6)
            t3 = read(p_H, row + i1, inside) + where(test, t2 + real(-0.5857864376269049) * read(p_H, row7 + i1, inside7), real(0.0))
            t4 = read(p_W, row2 + i1, inside2) + read(p_W, row3 + i1, inside3) + real(-0.5857864376269049) * read(p_W, row4 + i1, inside4)
            t5 = t4 + real(-0.5857864376269049) * read(p_W, row5 + i1, inside5) + read(p_W, row6 + i1, inside6)
            t6 = read(p_W, row + i1, inside) + where(test, t5 + real(-0.5857864376269049) * read(p_W, row7 + i1, inside7), real(0.0))
            t7 = t3 - p_H_before[row8 + i1]
            t8 = t6 - p_W_before[row8 + i1]
            t9 = read(x, row2 + i1, inside2) + read(x, row3 + i1, inside3) + real(-0.5857864376269049) * read(x, row4 + i1, inside4)
            t10 = t9 + real(-0.5857864376269049) * read(x, row5 + i1, inside5) + read(x, row6 + i1, inside6)
            t11 = read(x, row + i1, inside) + where(test, t10 + real(-0.5857864376269049) * read(x, row7 + i1, inside7), real(0.0))
            t12 = t11 - x_before[row8 + i1]
            value = t7 * t7 + t8 * t8
            value2 = t12 * t12
            p_H_before[row8 + i1] = t3
            p_W_before[row8 + i1] = t6
            total[0] += value
            x_before[row8 + i1] = t11
            total2[0] += value2


@kernel
def adapt__next_held_sigma(first, last, from_held_tau, sigma, from_weight_lam, from_sizes4, total, total2, one_over_sigma, from_weight_lam2, next_held_sigma):
    sigma_ = sigma[0]
    from_weight_lam_ = from_weight_lam[0]
    from_sizes4_ = from_sizes4[0]
    t = sqrt(from_sizes4_ * total[0]) * (real(1) / (real(2.8284271247461903) * sqrt(from_sizes4_ * total2[0])))
    t2 = where(t >= real(0.0), t * one_over_sigma[0], real(1.0))
    t3 = sqrt(t2)
    t4 = sqrt(t3)
    t5 = real(0.25) * t2
    t6 = where(t4 < t5, t5, t4)
    t7 = where(t6 < t3, t6, t3)
    t8 = where(t7 < real(0.25), real(0.25), t7)
    t9 = where(t8 > real(4.0), real(4.0), t8) * sigma_
    from_weight_lam2_ = from_weight_lam2[0]
    t10 = where(t9 < from_weight_lam2_, from_weight_lam2_, t9)
    value = where(from_held_tau[0] > real(0.0), sigma_, where(from_weight_lam_ < t10, from_weight_lam_, t10))
    next_held_sigma[0] = value


def adapt(run, H, W, from_held_tau, sigma, from_weight_lam, from_sizes4, p_H, p_H_before, p_W, p_W_before, x, x_before, one_over_sigma, from_weight_lam2):
    """New settings, from how the state has moved."""
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    total = run.empty()
    total2 = run.empty()
    run.launch(adapt__p_H_before, (H4, W), 0, [H4, W, 6*min(1, H2, H3) + 1, H, min(1, H2, H3), 2*min(1, H2, H3), 3*min(1, H2, H3), 4*min(1, H2, H3), 5*min(1, H2, H3), 6*min(1, H2, H3)], [p_H, p_W, p_H_before, p_W_before, x, x_before], [total, total2])
    next_held_sigma = run.output('next held_sigma')
    run.launch(adapt__next_held_sigma, (), None, [], [from_held_tau, sigma, from_weight_lam, from_sizes4, total, total2, one_over_sigma, from_weight_lam2, next_held_sigma])
    run.release(total, total2)
    return ['next held_sigma', 'p_H_before', 'p_W_before', 'x_before']


@kernel.reaching(p_H=(1, -1, 0))
def review__w(first, last, H, W, n, n2, tau, weight, x, p_W, p_H, y, w, total, total2, total3, w_rows):
    tau_ = tau[0]
    for i0 in range(first, last):
        row = i0 * W
        inside3 = i0 < n2
        inside4 = i0 - 1 >= 0
        row2 = i0 * W - W
        row3 = w_rows[i0]
        for i1 in simd(0, W):
            weight_ = weight[row + i1]
            t = real(1.0) + tau_ * weight_
            x_ = x[row + i1]
            inside = i1 - 1 >= 0
            inside2 = i1 < n
            t2 = read(p_W, row + i1 - 1, inside) - read(p_W, row + i1, inside2) - read(p_H, row + i1, inside3)
            t3 = t2 + read(p_H, row2 + i1, inside4)
            u = where(t > real(0.0), real(1) / t, real(0.0)) * (x_ - tau_ * t3 + tau_ * (weight_ * y[row + i1]))
            w2 = real(2.0) * u - x_
            t4 = u - x_
            value = t4 * t4
            value2 = x_ * x_
            value3 = t3 * t3
            total[i0] += value
            total2[i0] += value2
            total3[i0] += value3
            w[row3 + i1] = w2


@kernel.reaching(w=(1, 0, 1))
def review__total(first, last, H, W, n, n2, from_lam_sigma, one_over_sigma, p_H, w, p_W, sigma_over_sigma_lam, from_sigma_lam, total4, w_rows):
    one_over_sigma_ = one_over_sigma[0]
    from_lam_sigma_ = from_lam_sigma[0]
    sigma_over_sigma_lam_ = sigma_over_sigma_lam[0]
    from_sigma_lam_ = from_sigma_lam[0]
    for i0 in range(first, last):
        row = i0 * W
        inside = i0 < n
        row2 = read(w_rows, i0 + 1, inside)
        row3 = read(w_rows, i0, inside)
        row4 = w_rows[i0]
        for i1 in simd(0, W):
            p_H_ = p_H[row + i1]
            t = one_over_sigma_ * p_H_ + (read(w, row2 + i1, inside) - read(w, row3 + i1, inside))
            p_W_ = p_W[row + i1]
            inside2 = i1 < n2
            t2 = one_over_sigma_ * p_W_ + (read(w, row4 + i1 + 1, inside2) - read(w, row4 + i1, inside2))
            r = sqrt(t * t + t2 * t2)
            t3 = where(from_lam_sigma_ < r, sigma_over_sigma_lam_ * (real(1) / r), from_sigma_lam_)
            q_H = t3 * t
            q_W = t3 * t2
            t4 = q_H - p_H_
            t5 = q_W - p_W_
            value = t4 * t4 + t5 * t5
            total4[i0] += value


@kernel
def review__residual(first, last, total4, from_sigma_weight, total, from_eps2, total2, from_tau, total3, residual_1, residual_0):
    forces = sqrt(total3[0])
    t = sqrt(total2[0])
    t2 = sqrt(total[0]) - from_eps2[0] * t
    value = where(t2 < real(0.0), real(0.0), t2) * (real(1) / (from_tau[0] * forces + real(1e-07) * t))
    value2 = sqrt(total4[0]) * from_sigma_weight[0]
    residual_1[0] = value2
    residual_0[0] = value


def review(run, H, W, tau, weight, x, p_W, p_H, y, from_eps2, from_tau, from_lam_sigma, one_over_sigma, sigma_over_sigma_lam, from_sigma_lam, from_sigma_weight):
    """How far the state is from optimal."""
    total = run.empty()
    total2 = run.empty()
    total3 = run.empty()
    w = run.rows(H, W)
    run.launch(review__w, (H, W), 0, [H, W, W - 1, H - 1], [tau, weight, x, p_W, p_H, y, w], [total, total2, total3])
    total4 = run.empty()
    run.launch(review__total, (H, W), 0, [H, W, H - 1, W - 1], [from_lam_sigma, one_over_sigma, p_H, w, p_W, sigma_over_sigma_lam, from_sigma_lam], [total4])
    residual_1 = run.output('residual 1')
    residual_0 = run.output('residual 0')
    run.launch(review__residual, (), None, [], [total4, from_sigma_weight, total, from_eps2, total2, from_tau, total3, residual_1, residual_0])
    run.release(total4, total, total2, total3)
    return ['residual 0', 'residual 1']


@kernel.joining(top=1, bottom=1)
@kernel.reaching(p_H=(1, -1, 0))
def signal__signal(first, last, H, W, n, n2, tau, weight, x, p_W, p_H, y, signal_):
    tau_ = tau[0]
    for i0 in range(first, last):
        row = i0 * W
        inside3 = i0 < n2
        inside4 = i0 - 1 >= 0
        row2 = i0 * W - W
        for i1 in simd(0, W):
            weight_ = weight[row + i1]
            t = real(1.0) + tau_ * weight_
            inside = i1 - 1 >= 0
            inside2 = i1 < n
            t2 = read(p_W, row + i1 - 1, inside) - read(p_W, row + i1, inside2) - read(p_H, row + i1, inside3)
            t3 = x[row + i1] - tau_ * (t2 + read(p_H, row2 + i1, inside4)) + tau_ * (weight_ * y[row + i1])
            u = where(t > real(0.0), real(1) / t, real(0.0)) * t3
            signal_[row + i1] = u


def signal(run, H, W, tau, weight, x, p_W, p_H, y):
    """The main result."""
    signal_ = run.output('signal', H, W)
    run.launch(signal__signal, (H, W), 0, [H, W, W - 1, H - 1], [tau, weight, x, p_W, p_H, y, signal_])
    return ['signal']


@kernel.reaching(p_H=(1, -1, 0))
def results__u(first, last, H, W, n, n2, tau, weight, x, p_W, p_H, y, u, value, total, u_rows):
    tau_ = tau[0]
    for i0 in range(first, last):
        row = i0 * W
        inside3 = i0 < n2
        inside4 = i0 - 1 >= 0
        row2 = i0 * W - W
        row3 = u_rows[i0]
        for i1 in simd(0, W):
            weight_ = weight[row + i1]
            t = real(1.0) + tau_ * weight_
            x_ = x[row + i1]
            inside = i1 - 1 >= 0
            inside2 = i1 < n
            t2 = read(p_W, row + i1 - 1, inside) - read(p_W, row + i1, inside2) - read(p_H, row + i1, inside3)
            y_ = y[row + i1]
            u2 = where(t > real(0.0), real(1) / t, real(0.0)) * (x_ - tau_ * (t2 + read(p_H, row2 + i1, inside4)) + tau_ * (weight_ * y_))
            t3 = sqrt(weight_)
            t4 = u2 * t3 - y_ * t3
            t5 = where(isfinite(x_), real(0.0), real(1.0)) + where(isfinite(p_H[row + i1]), real(0.0), real(1.0))
            value2 = t4 * t4
            value3 = t5 + where(isfinite(p_W[row + i1]), real(0.0), real(1.0))
            u[row3 + i1] = u2
            value[i0] += value2
            total[i0] += value3


@kernel.reaching(u=(1, 0, 1))
def results__value(first, last, H, W, n, n2, u, value2, u_rows):
    for i0 in range(first, last):
        inside = i0 < n
        row = read(u_rows, i0 + 1, inside)
        row2 = read(u_rows, i0, inside)
        row3 = u_rows[i0]
        for i1 in simd(0, W):
            t = read(u, row + i1, inside) - read(u, row2 + i1, inside)
            inside2 = i1 < n2
            t2 = read(u, row3 + i1 + 1, inside2) - read(u, row3 + i1, inside2)
            r = sqrt(t * t + t2 * t2)
            value2[i0] += r


@kernel
def results__state_faults(first, last, total, value, lam, value2, state_faults, objective_):
    value3 = total[0]
    value4 = real(0.5) * value[0] + lam[0] * value2[0]
    state_faults[0] = value3
    objective_[0] = value4


def results(run, H, W, tau, weight, x, p_W, p_H, y, lam):
    """The other results, the objective, and how much of the state is not finite."""
    u = run.rows(H, W)
    value = run.empty()
    total = run.empty()
    run.launch(results__u, (H, W), 0, [H, W, W - 1, H - 1], [tau, weight, x, p_W, p_H, y, u], [value, total])
    value2 = run.empty()
    run.launch(results__value, (H, W), 0, [H, W, H - 1, W - 1], [u], [value2])
    state_faults = run.output('state faults')
    objective_ = run.output('objective')
    run.launch(results__state_faults, (), None, [], [total, value, lam, value2, state_faults, objective_])
    run.release(total, value, value2)
    return ['objective', 'state faults']


def measure(true_x):
    """The measurements of a known signal, without noise."""
    return {
        'measured': true_x,
    }


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start_tangent__x(first, last, D, H, W, weight, y, from_weight_y, dy, dfrom_weight_y, x, dx, p_H, dp_W, p_W, dp_H):
    from_weight_y_ = from_weight_y[0]
    t2 = real(0.0)
    for i0 in range(first, last):
        row = i0 * W
        for d in range(D):
            drow = d * W * H + row
            dfrom_weight_y_ = dfrom_weight_y[d]
            for i1 in simd(0, W):
                t = where(weight[row + i1] > real(0.0), real(1.0), real(0.0))
                value = t * y[row + i1] - from_weight_y_ * t + from_weight_y_
                dvalue = t * dy[drow + i1] - dfrom_weight_y_ * t + dfrom_weight_y_
                x[row + i1] = value
                dx[drow + i1] = dvalue
                p_H[row + i1] = t2
                dp_W[drow + i1] = t2
                p_W[row + i1] = t2
                dp_H[drow + i1] = t2


def start_tangent(run, D, H, W, weight, y, from_weight_y, dy, dfrom_weight_y):
    """The first state, with tangents."""
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    p_H_before = run.output('p_H_before', H4, W)
    p_W_before = run.output('p_W_before', H4, W)
    run.launch(start__p_H_before, (H4, W), 0, [H4, W], [p_H_before, p_W_before])
    x = run.output('x', H, W)
    dx = run.output('dx', D, H, W)
    p_H = run.output('p_H', H, W)
    dp_W = run.output('dp_W', D, H, W)
    p_W = run.output('p_W', H, W)
    dp_H = run.output('dp_H', D, H, W)
    run.launch(start_tangent__x, (H, W), 0, [D, H, W], [weight, y, from_weight_y, dy, dfrom_weight_y, x, dx, p_H, dp_W, p_W, dp_H])
    x_before = run.output('x_before', H4, W)
    run.launch(start__x_before, (H4, W), 0, [H4, W, 6*min(1, H2, H3) + 1, H, min(1, H2, H3), 2*min(1, H2, H3), 3*min(1, H2, H3), 4*min(1, H2, H3), 5*min(1, H2, H3), 6*min(1, H2, H3)], [x, x_before])
    return ['x', 'dx', 'p_H', 'dp_H', 'p_W', 'dp_W', 'p_H_before', 'p_W_before', 'x_before']


@kernel.joining(top=1, bottom=1)
@kernel.reaching(p_H=(1, -1, 0), dp_H=(1, -1, 0))
def signal_tangent__signal(first, last, D, H, W, n, n2, tau, weight, x, p_W, p_H, y, dx, dp_W, dp_H, dy, signal_, dsignal_):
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
                weight_ = weight[row + i1]
                t = real(1.0) + tau_ * weight_
                t2 = where(t > real(0.0), real(1) / t, real(0.0))
                inside = i1 - 1 >= 0
                inside2 = i1 < n
                t3 = read(p_W, row + i1 - 1, inside) - read(p_W, row + i1, inside2) - read(p_H, row + i1, inside3)
                t4 = x[row + i1] - tau_ * (t3 + read(p_H, row2 + i1, inside4)) + tau_ * (weight_ * y[row + i1])
                u = t2 * t4
                dt = read(dp_W, drow + i1 - 1, inside) - read(dp_W, drow + i1, inside2) - read(dp_H, drow + i1, inside3)
                dt2 = dx[drow + i1] - tau_ * (dt + read(dp_H, drow2 + i1, inside4)) + tau_ * (weight_ * dy[drow + i1])
                du = t2 * dt2
                signal_[row + i1] = u
                dsignal_[drow + i1] = du


def signal_tangent(run, D, H, W, tau, weight, x, p_W, p_H, y, dx, dp_W, dp_H, dy):
    """The main result, with tangents."""
    signal_ = run.output('signal', H, W)
    dsignal_ = run.output('dsignal', D, H, W)
    run.launch(signal_tangent__signal, (H, W), 0, [D, H, W, W - 1, H - 1], [tau, weight, x, p_W, p_H, y, dx, dp_W, dp_H, dy, signal_, dsignal_])
    return ['signal', 'dsignal']


@kernel.joining(top=1, bottom=1)
@kernel.reaching(p_H=(1, -1, 0), dp_H=(1, -1, 0))
def finish__x(first, last, D, H, W, n, n2, tau, weight, x, p_W, p_H, y, dx, dp_W, dp_H, dy):
    tau_ = tau[0]
    for i0 in range(first, last):
        row = i0 * W
        inside3 = i0 < n2
        inside4 = i0 - 1 >= 0
        row2 = i0 * W - W
        for d in range(D):
            final = d == D - 1
            drow = d * W * H + row
            drow2 = d * W * H + row2
            for i1 in simd(0, W):
                weight_ = weight[row + i1]
                t = real(1.0) + tau_ * weight_
                t2 = where(t > real(0.0), real(1) / t, real(0.0))
                inside = i1 - 1 >= 0
                inside2 = i1 < n
                t3 = read(p_W, row + i1 - 1, inside) - read(p_W, row + i1, inside2) - read(p_H, row + i1, inside3)
                t4 = x[row + i1] - tau_ * (t3 + read(p_H, row2 + i1, inside4)) + tau_ * (weight_ * y[row + i1])
                u = t2 * t4
                dt = read(dp_W, drow + i1 - 1, inside) - read(dp_W, drow + i1, inside2) - read(dp_H, drow + i1, inside3)
                dt2 = dx[drow + i1] - tau_ * (dt + read(dp_H, drow2 + i1, inside4)) + tau_ * (weight_ * dy[drow + i1])
                du = t2 * dt2
                x[row + i1] = where(final, u, x[row + i1])
                dx[drow + i1] = du


def finish(run, D, H, W, tau, weight, x, p_W, p_H, y, dx, dp_W, dp_H, dy):
    """The main result and its tangents, in place of a state. The iteration cannot go on."""
    run.launch(finish__x, (H, W), 0, [D, H, W, W - 1, H - 1], [tau, weight, x, p_W, p_H, y, dx, dp_W, dp_H, dy])
    return ['x', 'dx']


def shapes(H, W):
    """The shapes that the free sizes imply."""
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    return {
        'data m': (H, W),
        'data y': (H, W),
        'output x': (H, W),
        'size H': (H,),
        'size W': (W,),
        'state x': (H, W),
        'state p_H': (H, W),
        'state p_W': (H, W),
        'state p_H_before': (H4, W),
        'state p_W_before': (H4, W),
        'state x_before': (H4, W),
    }


# What the runtime needs to know. If its own format is another, it compiles SOURCES again.
FORMAT = 5
OPTIONS = {'backend': 'numba', 'scheme': None, 'weighted': False}
MODEL = {
    'data': {
        'm': {'kind': 'bool', 'axes': [('H', 'H'), ('W', 'W')], 'slot': 'm'},
        'y': {'kind': 'real', 'axes': [('H', 'H'), ('W', 'W')], 'slot': 'y'},
    },
    'sizes': {'H': 'H', 'W': 'W'},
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
        'is_robust': False, 'operators': [], 'has_matrix': False, 'channels': [], 'sample_axes': None,
        'sample_is_complex': False,
    },
    'outputs': {'x': 'real'},
    'truth': {'x': 'true_x'},
    'settings': {
        'sigma': [('sigma', 'held_sigma')], 'tau': [('tau', 'held_tau')], 'relax': [('relax', 'held_relax')],
    },
    'direct': False,
    'adapted_states': [],
    'scheme': 'chambolle_pock',
    'reason': 'as asked',
    'roles': ['g (simple): misfit(y)', 'h[1] (simple): tv(x), with K[1] = grad'],
    'tangent_states': {'dp_H': 'p_H', 'dp_W': 'p_W', 'dx': 'x'},
}
PROGRAMS = [
    step, step_tangent, setup, absorb, absorb_tangent, prepare, prepare_tangent, observed, gain, normal,
    check_weights, factors, settings, start, adapt, review, signal, results, measure, start_tangent,
    signal_tangent, finish, shapes,
]

Solver = solver_class(globals())
