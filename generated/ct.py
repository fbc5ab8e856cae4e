"""A solver written by `proxdsl compile` for the numba backend. Edit the model, not this file."""

from proxdsl.runtime import calls
from proxdsl.runtime.cpu import kernel
from proxdsl.runtime.cpu.scalars import inf, isfinite, read, real, simd, sqrt, where
from proxdsl.runtime.loading import solver_class

# The model, and then any files that it imports.
SOURCES = {
    'ct.prox': """\
# Sparse-view tomography with a projector from another library. Pass H and W as keywords.
unknown x[H, W]
data    A: [H, W] -> [V, D]
param   lam

observe y[V, D] = A @ x + noise(sigma)

minimize misfit(y) + lam * tv(x) + nonneg(x)
""",
}

# The scheme is chambolle_pock, chosen because every function has a prox, so operators need only be applied.
#
#     g (simple): nonneg(x)
#     h[1] (simple): misfit(y), with K[1] = flatten.T @ A @ flatten
#     h[2] (simple): tv(x), with K[2] = grad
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
@kernel.reaching(p2_H=(1, -1, 0))
def step__x(first, last, H, W, n, n2, x, relax, tau, p2_W, p2_H, reshape2, w):
    tau_ = tau[0]
    relax_ = relax[0]
    for i0 in range(first, last):
        row = i0 * W
        inside3 = i0 < n2
        inside4 = i0 - 1 >= 0
        row2 = i0 * W - W
        for i1 in simd(0, W):
            x_ = x[row + i1]
            inside = i1 - 1 >= 0
            inside2 = i1 < n
            t = read(p2_W, row + i1 - 1, inside) - read(p2_W, row + i1, inside2) - read(p2_H, row + i1, inside3)
            t2 = x_ - tau_ * (t + read(p2_H, row2 + i1, inside4) + reshape2[row + i1])
            u = where(t2 < real(0.0), real(0.0), t2)
            x_next = x_ + relax_ * (u - x_)
            w2 = real(2.0) * u - x_
            x[row + i1] = x_next
            w[row + i1] = w2


@kernel.joining(top=0, bottom=1)
@kernel.reaching(w=(1, 0, 1))
def step__p2_H(first, last, H, W, n, n2, from_relax, p2_H, from_lam_sigma2, one_over_sigma2, w, p2_W, relax_sigma2_over_sigma2_lam, from_relax_sigma2):
    one_over_sigma2_ = one_over_sigma2[0]
    from_relax_ = from_relax[0]
    from_lam_sigma2_ = from_lam_sigma2[0]
    relax_sigma2_over_sigma2_lam_ = relax_sigma2_over_sigma2_lam[0]
    from_relax_sigma2_ = from_relax_sigma2[0]
    for i0 in range(first, last):
        row = i0 * W
        inside = i0 < n
        row2 = i0 * W + W
        for i1 in simd(0, W):
            p2_H_ = p2_H[row + i1]
            t = one_over_sigma2_ * p2_H_ + (read(w, row2 + i1, inside) - read(w, row + i1, inside))
            p2_W_ = p2_W[row + i1]
            inside2 = i1 < n2
            t2 = one_over_sigma2_ * p2_W_ + (read(w, row + i1 + 1, inside2) - read(w, row + i1, inside2))
            r = sqrt(t * t + t2 * t2)
            t3 = where(from_lam_sigma2_ < r, relax_sigma2_over_sigma2_lam_ * (real(1) / r), from_relax_sigma2_)
            p2_next_H = from_relax_ * p2_H_ + t3 * t
            p2_next_W = from_relax_ * p2_W_ + t3 * t2
            p2_H[row + i1] = p2_next_H
            p2_W[row + i1] = p2_next_W


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step__p(first, last, V, D_, from_relax, p1, from_relax_sigma1, one_over_sigma1, reshape4, y):
    from_relax_ = from_relax[0]
    from_relax_sigma1_ = from_relax_sigma1[0]
    one_over_sigma1_ = one_over_sigma1[0]
    for i0 in range(first, last):
        row = i0 * D_
        for i1 in simd(0, D_):
            p1_ = p1[row + i1]
            p1_next = from_relax_ * p1_ + from_relax_sigma1_ * (one_over_sigma1_ * p1_ + reshape4[row + i1] - y[row + i1])
            p1[row + i1] = p1_next


def step(run, D_, V, H, W, x, relax, tau, p2_W, p2_H, p1, from_A, from_relax, from_relax_sigma1, one_over_sigma1, y, from_lam_sigma2, one_over_sigma2, relax_sigma2_over_sigma2_lam, from_relax_sigma2):
    """One iteration of chambolle_pock."""
    reshape = run.empty(D_*V)
    run.call(calls.reshape, reshape, p1, source=(V, D_), target=(D_*V,))
    adjoint = run.empty(H*W)
    run.call(from_A.adjoint, adjoint, reshape)
    run.release(reshape)
    reshape2 = run.empty(H, W)
    run.call(calls.reshape, reshape2, adjoint, source=(H*W,), target=(H, W))
    run.release(adjoint)
    w = run.empty(H, W)
    run.launch(step__x, (H, W), 0, [H, W, W - 1, H - 1], [x, relax, tau, p2_W, p2_H, reshape2, w])
    run.release(reshape2)
    reshape3 = run.empty(H*W)
    run.call(calls.reshape, reshape3, w, source=(H, W), target=(H*W,))
    run.launch(step__p2_H, (H, W), 0, [H, W, H - 1, W - 1], [from_relax, p2_H, from_lam_sigma2, one_over_sigma2, w, p2_W, relax_sigma2_over_sigma2_lam, from_relax_sigma2])
    run.release(w)
    forward = run.empty(D_*V)
    run.call(from_A.forward, forward, reshape3)
    run.release(reshape3)
    reshape4 = run.empty(V, D_)
    run.call(calls.reshape, reshape4, forward, source=(D_*V,), target=(V, D_))
    run.release(forward)
    run.launch(step__p, (V, D_), 0, [V, D_], [from_relax, p1, from_relax_sigma1, one_over_sigma1, reshape4, y])
    run.release(reshape4)
    return ['x', 'p1', 'p2_H', 'p2_W']


@kernel.joining(top=1, bottom=1)
@kernel.reaching(p2_H=(1, -1, 0), dp2_H=(1, -1, 0))
def step_tangent__x(first, last, D, H, W, n, n2, x, relax, tau, p2_W, p2_H, reshape2, dx, dp2_W, dp2_H, dreshape2, w, dw):
    tau_ = tau[0]
    relax_ = relax[0]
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
                x_ = x[row + i1]
                inside = i1 - 1 >= 0
                inside2 = i1 < n
                t = read(p2_W, row + i1 - 1, inside) - read(p2_W, row + i1, inside2) - read(p2_H, row + i1, inside3)
                t2 = x_ - tau_ * (t + read(p2_H, row2 + i1, inside4) + reshape2[row + i1])
                test = t2 < real(0.0)
                u = where(test, real(0.0), t2)
                dx_ = dx[drow + i1]
                dt = read(dp2_W, drow + i1 - 1, inside) - read(dp2_W, drow + i1, inside2) - read(dp2_H, drow + i1, inside3)
                du = where(test, real(0.0), dx_ - tau_ * (dt + read(dp2_H, drow2 + i1, inside4) + dreshape2[drow + i1]))
                x_next = x_ + relax_ * (u - x_)
                dx_next = dx_ + relax_ * (du - dx_)
                w2 = real(2.0) * u - x_
                dw2 = real(2.0) * du - dx_
                x[row + i1] = where(final, x_next, x[row + i1])
                dx[drow + i1] = dx_next
                w[row + i1] = w2
                dw[drow + i1] = dw2


@kernel.joining(top=0, bottom=1)
@kernel.reaching(w=(1, 0, 1), dw=(1, 0, 1))
def step_tangent__p2_H(first, last, D, H, W, n, n2, from_relax, p2_H, from_lam_sigma2, one_over_sigma2, w, p2_W, relax_sigma2_over_sigma2_lam, from_relax_sigma2, dp2_H, drelax_sigma2_over_sigma2_lam, dw, dp2_W):
    one_over_sigma2_ = one_over_sigma2[0]
    from_relax_ = from_relax[0]
    from_lam_sigma2_ = from_lam_sigma2[0]
    relax_sigma2_over_sigma2_lam_ = relax_sigma2_over_sigma2_lam[0]
    from_relax_sigma2_ = from_relax_sigma2[0]
    for i0 in range(first, last):
        row = i0 * W
        inside = i0 < n
        row2 = i0 * W + W
        for d in range(D):
            final = d == D - 1
            drow = d * W * H + row
            drow2 = d * W * H + row2
            drelax_sigma2_over_sigma2_lam_ = drelax_sigma2_over_sigma2_lam[d]
            for i1 in simd(0, W):
                p2_H_ = p2_H[row + i1]
                t = one_over_sigma2_ * p2_H_ + (read(w, row2 + i1, inside) - read(w, row + i1, inside))
                p2_W_ = p2_W[row + i1]
                inside2 = i1 < n2
                t2 = one_over_sigma2_ * p2_W_ + (read(w, row + i1 + 1, inside2) - read(w, row + i1, inside2))
                r = sqrt(t * t + t2 * t2)
                t3 = real(1) / r
                dp2_H_ = dp2_H[drow + i1]
                dt = one_over_sigma2_ * dp2_H_ + (read(dw, drow2 + i1, inside) - read(dw, drow + i1, inside))
                dp2_W_ = dp2_W[drow + i1]
                dt2 = one_over_sigma2_ * dp2_W_ + (read(dw, drow + i1 + 1, inside2) - read(dw, drow + i1, inside2))
                dr = where(r > real(0.0), t3 * (t * dt + t2 * dt2), real(0.0))
                test = from_lam_sigma2_ < r
                t4 = where(test, relax_sigma2_over_sigma2_lam_ * t3, from_relax_sigma2_)
                p2_next_H = from_relax_ * p2_H_ + t4 * t
                dt3 = where(test, drelax_sigma2_over_sigma2_lam_ * t3 - relax_sigma2_over_sigma2_lam_ * (t3 * t3 * dr), real(0.0))
                dp2_next_H = from_relax_ * dp2_H_ + (t * dt3 + t4 * dt)
                p2_next_W = from_relax_ * p2_W_ + t4 * t2
                dp2_next_W = from_relax_ * dp2_W_ + (t2 * dt3 + t4 * dt2)
                p2_H[row + i1] = where(final, p2_next_H, p2_H[row + i1])
                dp2_H[drow + i1] = dp2_next_H
                p2_W[row + i1] = where(final, p2_next_W, p2_W[row + i1])
                dp2_W[drow + i1] = dp2_next_W


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step_tangent__p(first, last, D, V, D_, from_relax, p1, from_relax_sigma1, one_over_sigma1, reshape4, y, dp1, dreshape4, dy):
    from_relax_ = from_relax[0]
    from_relax_sigma1_ = from_relax_sigma1[0]
    one_over_sigma1_ = one_over_sigma1[0]
    for i0 in range(first, last):
        row = i0 * D_
        for d in range(D):
            drow = d * D_ * V + row
            for i1 in simd(0, D_):
                dp1_ = dp1[drow + i1]
                dp1_next = from_relax_ * dp1_ + from_relax_sigma1_ * (one_over_sigma1_ * dp1_ + dreshape4[drow + i1] - dy[drow + i1])
                dp1[drow + i1] = dp1_next
    for i0 in range(first, last):
        row = i0 * D_
        for i1 in simd(0, D_):
            p1_ = p1[row + i1]
            p1_next = from_relax_ * p1_ + from_relax_sigma1_ * (one_over_sigma1_ * p1_ + reshape4[row + i1] - y[row + i1])
            p1[row + i1] = p1_next


def step_tangent(run, D, D_, V, H, W, x, relax, tau, p2_W, p2_H, p1, from_A, dx, dp2_W, dp2_H, dp1, from_relax, from_relax_sigma1, one_over_sigma1, y, dy, from_lam_sigma2, one_over_sigma2, relax_sigma2_over_sigma2_lam, from_relax_sigma2, drelax_sigma2_over_sigma2_lam):
    """One iteration of chambolle_pock, with tangents."""
    reshape = run.empty(D_*V)
    run.call(calls.reshape, reshape, p1, source=(V, D_), target=(D_*V,))
    dreshape = run.empty(D, D_*V)
    run.call(calls.reshape, dreshape, dp1, source=(V, D_), target=(D_*V,))
    adjoint = run.empty(H*W)
    run.call(from_A.adjoint, adjoint, reshape)
    run.release(reshape)
    dadjoint = run.empty(D, H*W)
    run.call(from_A.adjoint, dadjoint, dreshape)
    run.release(dreshape)
    reshape2 = run.empty(H, W)
    run.call(calls.reshape, reshape2, adjoint, source=(H*W,), target=(H, W))
    run.release(adjoint)
    dreshape2 = run.empty(D, H, W)
    run.call(calls.reshape, dreshape2, dadjoint, source=(H*W,), target=(H, W))
    run.release(dadjoint)
    w = run.empty(H, W)
    dw = run.empty(D, H, W)
    run.launch(step_tangent__x, (H, W), 0, [D, H, W, W - 1, H - 1], [x, relax, tau, p2_W, p2_H, reshape2, dx, dp2_W, dp2_H, dreshape2, w, dw])
    run.release(reshape2, dreshape2)
    reshape3 = run.empty(H*W)
    run.call(calls.reshape, reshape3, w, source=(H, W), target=(H*W,))
    dreshape3 = run.empty(D, H*W)
    run.call(calls.reshape, dreshape3, dw, source=(H, W), target=(H*W,))
    run.launch(step_tangent__p2_H, (H, W), 0, [D, H, W, H - 1, W - 1], [from_relax, p2_H, from_lam_sigma2, one_over_sigma2, w, p2_W, relax_sigma2_over_sigma2_lam, from_relax_sigma2, dp2_H, drelax_sigma2_over_sigma2_lam, dw, dp2_W])
    run.release(w, dw)
    forward = run.empty(D_*V)
    run.call(from_A.forward, forward, reshape3)
    run.release(reshape3)
    dforward = run.empty(D, D_*V)
    run.call(from_A.forward, dforward, dreshape3)
    run.release(dreshape3)
    reshape4 = run.empty(V, D_)
    run.call(calls.reshape, reshape4, forward, source=(D_*V,), target=(V, D_))
    run.release(forward)
    dreshape4 = run.empty(D, V, D_)
    run.call(calls.reshape, dreshape4, dforward, source=(D_*V,), target=(V, D_))
    run.release(dforward)
    run.launch(step_tangent__p, (V, D_), 0, [D, V, D_], [from_relax, p1, from_relax_sigma1, one_over_sigma1, reshape4, y, dp1, dreshape4, dy])
    run.release(reshape4, dreshape4)
    return ['x', 'dx', 'p1', 'dp1', 'p2_H', 'dp2_H', 'p2_W', 'dp2_W']


def setup(like, real, xp, D_, V, H, W, A, eps):
    """What depends on the data alone."""
    V2 = V // 256
    D_2 = (D_*V) // 65536
    H2 = H // 256
    H3 = (H*W) // 65536
    t = calls.Matrix(A, shape=(D_*V, H*W), like=like, interleaved=False, name='A')
    L1 = real(t.norm())
    t2 = L1 * L1
    L2 = t2 + 8.000000000000002
    t3 = t2 > 0.0
    t4 = xp.where(t3, 1 / t2, 0.0)
    t5 = real(H*W)
    t6 = 6.249999999999998 * t2
    return {
        'from_A': t,
        'L1': L1,
        'L1_L1': t2,
        'L2': L2,
        'from_L1': t4,
        'from_sizes': 1 / t5,
        'from_L1_2': xp.where(t3, t2, 1.0),
        'from_eps': xp.where(eps > 1e-10, real(1e+19), 1e+154),
        'from_sizes2': xp.sqrt(t5),
        'from_L1_3': xp.where(t6 > 0.0, t6, xp.inf),
        'from_L1_4': -0.5857864376269049 * t4,
        'from_sizes3': xp.where(real(min(1, D_2, V2)) > 0.0, real(1.391805812445612), 1.0),
        'from_sizes4': xp.where(real(min(1, H2, H3)) > 0.0, real(1.391805812445612), 1.0),
        'from_eps2': 4.0 * eps,
    }


@kernel.reaching()
def absorb__total(first, last, H, W, from_L1, reshape2, total):
    from_L1_ = from_L1[0]
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            t = from_L1_ * reshape2[row + i1]
            value = t * t
            total[i0] += value


@kernel
def absorb__from_L1_y(first, last, total, from_sizes, from_L1_2, from_eps, from_sizes2, from_L1_y3, from_L1_y2, from_L1_y):
    t = sqrt(total[0] * from_sizes[0])
    t2 = where(t > real(0.0), t, real(1.0))
    t3 = t2 * from_L1_2[0]
    from_eps_ = from_eps[0]
    test = (where(t3 < t2, t3, t2) * from_eps_ > real(3.0)) & (where(t2 < t3, t3, t2) * from_sizes2[0] < from_eps_)
    value = real(1) / t2
    value2 = where(test, real(1.0), real(0.0))
    from_L1_y3[0] = value
    from_L1_y2[0] = value2
    from_L1_y[0] = t2


def absorb(run, D_, V, H, W, from_L1, y, from_A, from_sizes, from_L1_2, from_eps, from_sizes2):
    """What depends on the measurements."""
    reshape = run.empty(D_*V)
    run.call(calls.reshape, reshape, y, source=(V, D_), target=(D_*V,))
    adjoint = run.empty(H*W)
    run.call(from_A.adjoint, adjoint, reshape)
    run.release(reshape)
    reshape2 = run.empty(H, W)
    run.call(calls.reshape, reshape2, adjoint, source=(H*W,), target=(H, W))
    run.release(adjoint)
    total = run.empty()
    run.launch(absorb__total, (H, W), 0, [H, W], [from_L1, reshape2], [total])
    run.release(reshape2)
    from_L1_y3 = run.output('from_L1_y3')
    from_L1_y2 = run.output('from_L1_y2')
    from_L1_y = run.output('from_L1_y')
    run.launch(absorb__from_L1_y, (), None, [], [total, from_sizes, from_L1_2, from_eps, from_sizes2, from_L1_y3, from_L1_y2, from_L1_y])
    run.release(total)
    return ['from_L1_y', 'from_L1_y2', 'from_L1_y3']


@kernel
def prepare__from_sigma2_L(first, last, sigma2, from_L1_y, from_sizes2, sigma1, L1, tau, from_L1_3, lam, from_L1_y3, L1_L1, held_tau, relax, from_sigma2_L1, from_sigma1_L1, from_tau, from_L1_lam2, from_L1_lam, from_held_tau, from_relax_sigma2, from_sigma2_lam, relax_sigma2_over_sigma2_lam, sigma2_over_sigma2_lam, from_lam_sigma2, one_over_sigma2, from_relax_sigma1, from_sigma1, one_over_sigma1, from_relax):
    sigma2_ = sigma2[0]
    from_L1_y_ = from_L1_y[0]
    from_sizes2_ = from_sizes2[0]
    sigma1_ = sigma1[0]
    from_L1_3_ = from_L1_3[0]
    lam_ = lam[0]
    t = lam_ * from_L1_y3[0]
    t2 = where(from_L1_3_ < t, from_L1_3_, t)
    t3 = L1_L1[0] + real(8.000000000000002) * t2
    t4 = where(t2 > real(0.0), t2, real(0.012499999999999997) * where(t3 > real(0.0), t3, real(1.0)))
    held_tau_ = held_tau[0]
    relax_ = relax[0]
    test = lam_ > real(0.0)
    t5 = sigma2_ * where(test, real(1.0), real(0.0))
    t6 = real(1) / sigma2_
    t7 = t6 * lam_
    t8 = sigma2_ * t7
    t9 = real(1) / sigma1_
    t10 = real(1.0) + t9
    t11 = sigma1_ * (where(t10 > real(0.0), real(1) / t10, real(0.0)) * t9)
    value = real(1) / (real(2.8284271247461903) * sigma2_ * from_L1_y_ * from_sizes2_)
    value2 = real(1) / (sigma1_ * L1[0] * from_L1_y_ * from_sizes2_)
    value3 = real(2.0) * tau[0]
    value4 = real(1e-12) * t4
    value5 = real(100000000.0) * t4
    value6 = where(isfinite(held_tau_), held_tau_, real(0.0))
    value7 = relax_ * t5
    value8 = relax_ * t8
    value9 = where(test, t7, real(inf))
    value10 = relax_ * t11
    value11 = real(1.0) - relax_
    from_sigma2_L1[0] = value
    from_sigma1_L1[0] = value2
    from_tau[0] = value3
    from_L1_lam2[0] = value4
    from_L1_lam[0] = value5
    from_held_tau[0] = value6
    from_relax_sigma2[0] = value7
    from_sigma2_lam[0] = t5
    relax_sigma2_over_sigma2_lam[0] = value8
    sigma2_over_sigma2_lam[0] = t8
    from_lam_sigma2[0] = value9
    one_over_sigma2[0] = t6
    from_relax_sigma1[0] = value10
    from_sigma1[0] = t11
    one_over_sigma1[0] = t9
    from_relax[0] = value11


def prepare(run, relax, sigma1, sigma2, lam, held_tau, from_L1_3, from_L1_y3, L1_L1, tau, L1, from_L1_y, from_sizes2):
    """What depends on the params and settings."""
    from_sigma2_L1 = run.output('from_sigma2_L1')
    from_sigma1_L1 = run.output('from_sigma1_L1')
    from_tau = run.output('from_tau')
    from_L1_lam2 = run.output('from_L1_lam2')
    from_L1_lam = run.output('from_L1_lam')
    from_held_tau = run.output('from_held_tau')
    from_relax_sigma2 = run.output('from_relax_sigma2')
    from_sigma2_lam = run.output('from_sigma2_lam')
    relax_sigma2_over_sigma2_lam = run.output('relax_sigma2_over_sigma2_lam')
    sigma2_over_sigma2_lam = run.output('sigma2_over_sigma2_lam')
    from_lam_sigma2 = run.output('from_lam_sigma2')
    one_over_sigma2 = run.output('one_over_sigma2')
    from_relax_sigma1 = run.output('from_relax_sigma1')
    from_sigma1 = run.output('from_sigma1')
    one_over_sigma1 = run.output('one_over_sigma1')
    from_relax = run.output('from_relax')
    run.launch(prepare__from_sigma2_L, (), None, [], [sigma2, from_L1_y, from_sizes2, sigma1, L1, tau, from_L1_3, lam, from_L1_y3, L1_L1, held_tau, relax, from_sigma2_L1, from_sigma1_L1, from_tau, from_L1_lam2, from_L1_lam, from_held_tau, from_relax_sigma2, from_sigma2_lam, relax_sigma2_over_sigma2_lam, sigma2_over_sigma2_lam, from_lam_sigma2, one_over_sigma2, from_relax_sigma1, from_sigma1, one_over_sigma1, from_relax])
    return [
        'from_relax', 'one_over_sigma1', 'from_sigma1', 'from_relax_sigma1', 'one_over_sigma2',
        'from_lam_sigma2', 'sigma2_over_sigma2_lam', 'relax_sigma2_over_sigma2_lam', 'from_sigma2_lam',
        'from_relax_sigma2', 'from_held_tau', 'from_L1_lam', 'from_L1_lam2', 'from_tau', 'from_sigma1_L1',
        'from_sigma2_L1',
    ]


@kernel
def prepare_tangent__drelax_sigma2_over_sigma2_lam(first, last, D, relax, sigma2, one_over_sigma2, dlam, drelax_sigma2_over_sigma2_lam):
    for d in range(D):
        dvalue = relax[0] * (sigma2[0] * (one_over_sigma2[0] * dlam[d]))
        drelax_sigma2_over_sigma2_lam[d] = dvalue


def prepare_tangent(run, D, relax, sigma2, one_over_sigma2, dlam):
    """What depends on the params and settings: tangents."""
    drelax_sigma2_over_sigma2_lam = run.output('drelax_sigma2_over_sigma2_lam', D)
    run.launch(prepare_tangent__drelax_sigma2_over_sigma2_lam, (), None, [D], [relax, sigma2, one_over_sigma2, dlam, drelax_sigma2_over_sigma2_lam])
    return ['drelax_sigma2_over_sigma2_lam']


def normal(run, D, D_, V, H, W, vector, from_A):
    """The operator after its adjoint."""
    dreshape = run.empty(D, D_*V)
    run.call(calls.reshape, dreshape, vector, source=(V, D_), target=(D_*V,))
    dadjoint = run.empty(D, H*W)
    run.call(from_A.adjoint, dadjoint, dreshape)
    run.release(dreshape)
    dforward = run.empty(D, D_*V)
    run.call(from_A.forward, dforward, dadjoint)
    run.release(dadjoint)
    normal_ = run.output('normal', D, V, D_)
    run.call(calls.reshape, normal_, dforward, source=(D_*V,), target=(V, D_))
    run.release(dforward)
    return ['normal']


def check_weights(xp, real, lam, tau, sigma1, sigma2, L2, L1_L1, relax, from_L1_y2):
    """What must hold, by what it means if it does not."""
    t = xp.where(sigma1 < sigma2, sigma2, sigma1) * L2
    t2 = sigma1 * L1_L1 + 8.000000000000002 * sigma2
    load = xp.where(t < t2, t, t2)
    t3 = tau > 0.0
    t4 = tau * load <= 1.0
    t5 = relax > 0.0
    t6 = relax < 2.0
    t7 = xp.where((((t3 & (sigma1 > 0.0)) & t4) & t5) & t6, real(0.0), 1.0) == 0.0
    t8 = xp.where((((t3 & (sigma2 > 0.0)) & t4) & t5) & t6, real(0.0), 1.0) == 0.0
    return {
        'the weight of tv(x) must not be negative: the problem would not be convex': xp.where(lam >= 0.0, real(1.0), 0.0),
        'the weight of tv(x) must be finite': xp.where(xp.isfinite(lam), real(1.0), 0.0),
        'the scheme chambolle_pock needs tau > 0 and sigma[i] > 0 and tau * load <= 1 and 0 < relax and relax < 2': xp.where(t7 & t8, real(1.0), 0.0),
        'the unknowns, or the forces on them, are too large or too small to be squared. Pass dtype="float64", or use other units': from_L1_y2,
    }


def factors(real):
    """What multiplies each param in the balance of the terms."""
    return {
        'lam': real(1.0),
    }


@kernel
def settings__checks_hold(first, last, lam, held_tau, held_sigma1, L2, held_sigma2, from_L1_3, from_L1_y3, L1_L1, held_relax, from_L1_y2, from_L1_y, checks_hold, spread_, relax, tau, sigma2, sigma1):
    lam_ = lam[0]
    t = where(lam_ >= real(0.0), real(1.0), real(0.0)) * where(isfinite(lam_), real(1.0), real(0.0))
    held_tau_ = held_tau[0]
    test = isfinite(held_tau_)
    held_sigma1_ = held_sigma1[0]
    t2 = where(test, held_tau_, real(0.0))
    test2 = t2 > real(0.0)
    L2_ = L2[0]
    t3 = real(0.99) * (real(1) / (t2 * L2_))
    t4 = where(isfinite(held_sigma1_), held_sigma1_, where(test2, t3, real(0.1)))
    held_sigma2_ = held_sigma2[0]
    from_L1_3_ = from_L1_3[0]
    t5 = lam_ * from_L1_y3[0]
    t6 = where(from_L1_3_ < t5, from_L1_3_, t5)
    L1_L1_ = L1_L1[0]
    t7 = L1_L1_ + real(8.000000000000002) * t6
    t8 = where(t7 > real(0.0), t7, real(1.0))
    t9 = where(test2, t3, real(4.0) * where(t6 > real(0.0), t6, real(0.012499999999999997) * t8))
    t10 = where(isfinite(held_sigma2_), held_sigma2_, t9)
    t11 = where(t4 < t10, t10, t4) * L2_
    t12 = t4 * L1_L1_ + real(8.000000000000002) * t10
    t13 = where(t11 < t12, t11, t12)
    t14 = where(test, held_tau_, real(0.99) * (real(1) / where(t13 > real(0.0), t13, t8)))
    test3 = t14 > real(0.0)
    test4 = t14 * t13 <= real(1.0)
    held_relax_ = held_relax[0]
    t15 = where(isfinite(held_relax_), held_relax_, real(1.8))
    test5 = t15 > real(0.0)
    test6 = t15 < real(2.0)
    test7 = where((((test3 & (t4 > real(0.0))) & test4) & test5) & test6, real(0.0), real(1.0)) == real(0.0)
    test8 = where((((test3 & (t10 > real(0.0))) & test4) & test5) & test6, real(0.0), real(1.0)) == real(0.0)
    value = t * where(test7 & test8, real(1.0), real(0.0)) * from_L1_y2[0]
    value2 = from_L1_y[0]
    checks_hold[0] = value
    spread_[0] = value2
    relax[0] = t15
    tau[0] = t14
    sigma2[0] = t10
    sigma1[0] = t4


def settings(run, held_sigma1, held_tau, L2, held_sigma2, from_L1_3, lam, from_L1_y3, L1_L1, held_relax, from_L1_y, from_L1_y2):
    """The settings that are not held."""
    checks_hold = run.output('checks hold')
    spread_ = run.output('spread')
    relax = run.output('relax')
    tau = run.output('tau')
    sigma2 = run.output('sigma2')
    sigma1 = run.output('sigma1')
    run.launch(settings__checks_hold, (), None, [], [lam, held_tau, held_sigma1, L2, held_sigma2, from_L1_3, from_L1_y3, L1_L1, held_relax, from_L1_y2, from_L1_y, checks_hold, spread_, relax, tau, sigma2, sigma1])
    return ['sigma1', 'sigma2', 'tau', 'relax', 'spread', 'checks hold']


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start__p(first, last, V, D_, p1):
    value = real(0.0)
    for i0 in range(first, last):
        row = i0 * D_
        for i1 in simd(0, D_):
            p1[row + i1] = value


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start__p2_H_before(first, last, n, W, p2_H_before, p2_W_before):
    t = real(0.0)
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            p2_H_before[row + i1] = t
            p2_W_before[row + i1] = t


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start__x(first, last, H, W, from_L1, reshape2, x):
    from_L1_ = from_L1[0]
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            value = from_L1_ * reshape2[row + i1]
            x[row + i1] = value


@kernel
def start__x_before(first, last, n, W, n2, H, n3, n4, n5, n6, n7, n8, from_L1, reshape2, from_L1_4, x_before):
    from_L1_ = from_L1[0]
    test = real(n3) > real(0.0)
    from_L1_4_ = from_L1_4[0]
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
            t = from_L1_ * read(reshape2, row2 + i1, inside2) + from_L1_ * read(reshape2, row3 + i1, inside3) + from_L1_4_ * read(reshape2, row4 + i1, inside4)
            t2 = t + from_L1_4_ * read(reshape2, row5 + i1, inside5) + from_L1_ * read(reshape2, row6 + i1, inside6)
            t3 = from_L1_ * read(reshape2, row + i1, inside) + where(test, t2 + from_L1_4_ * read(reshape2, row7 + i1, inside7), real(0.0))
            x_before[row8 + i1] = t3


def start(run, D_, V, H, W, from_L1, y, from_A, from_L1_4):
    """The first state."""
    V2 = V // 256
    D_2 = (D_*V) // 65536
    D_3 = (V + 6*min(1, D_2, V2)) // (6*min(1, D_2, V2) + 1)
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    reshape = run.empty(D_*V)
    run.call(calls.reshape, reshape, y, source=(V, D_), target=(D_*V,))
    p1 = run.output('p1', V, D_)
    run.launch(start__p, (V, D_), 0, [V, D_], [p1])
    p1_before = run.output('p1_before', D_3, D_)
    run.launch(start__p, (D_3, D_), 0, [D_3, D_], [p1_before])
    p2_H_before = run.output('p2_H_before', H4, W)
    p2_W_before = run.output('p2_W_before', H4, W)
    run.launch(start__p2_H_before, (H4, W), 0, [H4, W], [p2_H_before, p2_W_before])
    p2_H = run.output('p2_H', H, W)
    p2_W = run.output('p2_W', H, W)
    run.launch(start__p2_H_before, (H, W), 0, [H, W], [p2_H, p2_W])
    adjoint = run.empty(H*W)
    run.call(from_A.adjoint, adjoint, reshape)
    run.release(reshape)
    reshape2 = run.empty(H, W)
    run.call(calls.reshape, reshape2, adjoint, source=(H*W,), target=(H, W))
    run.release(adjoint)
    x = run.output('x', H, W)
    run.launch(start__x, (H, W), 0, [H, W], [from_L1, reshape2, x])
    x_before = run.output('x_before', H4, W)
    run.launch(start__x_before, (H4, W), 0, [H4, W, 6*min(1, H2, H3) + 1, H, min(1, H2, H3), 2*min(1, H2, H3), 3*min(1, H2, H3), 4*min(1, H2, H3), 5*min(1, H2, H3), 6*min(1, H2, H3)], [from_L1, reshape2, from_L1_4, x_before])
    run.release(reshape2)
    return ['x', 'p1', 'p2_H', 'p2_W', 'p1_before', 'x_before', 'p2_H_before', 'p2_W_before']


@kernel
def adapt__p1_before(first, last, n, D_, n2, V, n3, n4, n5, n6, n7, n8, p1, p1_before, total):
    test = real(n3) > real(0.0)
    for i0 in range(first, last):
        inside = i0 * n2 < V
        row = i0 * n2 * D_
        inside2 = i0 * n2 + n3 < V
        row2 = i0 * n2 * D_ + n3 * D_
        inside3 = i0 * n2 + n4 < V
        row3 = i0 * n2 * D_ + n4 * D_
        inside4 = i0 * n2 + n5 < V
        row4 = i0 * n2 * D_ + n5 * D_
        inside5 = i0 * n2 + n6 < V
        row5 = i0 * n2 * D_ + n6 * D_
        inside6 = i0 * n2 + n7 < V
        row6 = i0 * n2 * D_ + n7 * D_
        inside7 = i0 * n2 + n8 < V
        row7 = i0 * n2 * D_ + n8 * D_
        row8 = i0 * D_
        for i1 in simd(0, D_):
            t = read(p1, row2 + i1, inside2) + read(p1, row3 + i1, inside3) + real(-0.5857864376269049) * read(p1, row4 + i1, inside4)
            t2 = t + real(-0.5857864376269049) * read(p1, row5 + i1, inside5) + read(p1, row6 + i1, inside6)
            t3 = read(p1, row + i1, inside) + where(test, t2 + real(-0.5857864376269049) * read(p1, row7 + i1, inside7), real(0.0))
            t4 = t3 - p1_before[row8 + i1]
            value = t4 * t4
            p1_before[row8 + i1] = t3
            total[0] += value


@kernel
def adapt__x_before(first, last, n, W, n2, H, n3, n4, n5, n6, n7, n8, x, x_before, p2_H, p2_W, p2_H_before, p2_W_before, total2, total3):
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
            t4 = t3 - x_before[row8 + i1]
            t5 = read(p2_H, row2 + i1, inside2) + read(p2_H, row3 + i1, inside3) + real(-0.5857864376269049) * read(p2_H, row4 + i1, inside4)
            t6 = t5 + real(-0.5857864376269049) * read(p2_H, row5 + i1, inside5) + read(p2_H, row6 + i1, inside6)
            t7 = read(p2_H, row + i1, inside) + where(test, t6 + real(-0.5857864376269049) * read(p2_H, row7 + i1, inside7), real(0.0))
            t8 = read(p2_W, row2 + i1, inside2) + read(p2_W, row3 + i1, inside3) + real(-0.5857864376269049) * read(p2_W, row4 + i1, inside4)
            t9 = t8 + real(-0.5857864376269049) * read(p2_W, row5 + i1, inside5) + read(p2_W, row6 + i1, inside6)
            t10 = read(p2_W, row + i1, inside) + where(test, t9 + real(-0.5857864376269049) * read(p2_W, row7 + i1, inside7), real(0.0))
            t11 = t7 - p2_H_before[row8 + i1]
            t12 = t10 - p2_W_before[row8 + i1]
            value = t4 * t4
            value2 = t11 * t11 + t12 * t12
            x_before[row8 + i1] = t3
            total2[0] += value
            p2_H_before[row8 + i1] = t7
            p2_W_before[row8 + i1] = t10
            total3[0] += value2


@kernel
def adapt__next_held_sigma(first, last, from_held_tau, sigma2, from_L1_lam, from_sizes4, total3, total2, one_over_sigma2, from_L1_lam2, sigma1, from_sizes3, total, L1, one_over_sigma1, next_held_sigma2, next_held_sigma1):
    test = from_held_tau[0] > real(0.0)
    sigma2_ = sigma2[0]
    from_L1_lam_ = from_L1_lam[0]
    from_sizes4_ = from_sizes4[0]
    t = sqrt(from_sizes4_ * total2[0])
    t2 = sqrt(from_sizes4_ * total3[0]) * (real(1) / (real(2.8284271247461903) * t))
    t3 = where(t2 >= real(0.0), t2 * one_over_sigma2[0], real(1.0))
    t4 = sqrt(t3)
    t5 = sqrt(t4)
    t6 = real(0.25) * t3
    t7 = where(t5 < t6, t6, t5)
    t8 = where(t7 < t4, t7, t4)
    t9 = where(t8 < real(0.25), real(0.25), t8)
    t10 = where(t9 > real(4.0), real(4.0), t9) * sigma2_
    from_L1_lam2_ = from_L1_lam2[0]
    t11 = where(t10 < from_L1_lam2_, from_L1_lam2_, t10)
    sigma1_ = sigma1[0]
    t12 = sqrt(from_sizes3[0] * total[0]) * (real(1) / (L1[0] * t))
    t13 = where(t12 >= real(0.0), t12 * one_over_sigma1[0], real(1.0))
    t14 = sqrt(t13)
    t15 = sqrt(t14)
    t16 = real(0.25) * t13
    t17 = where(t15 < t16, t16, t15)
    t18 = where(t17 < t14, t17, t14)
    t19 = where(t18 < real(0.25), real(0.25), t18)
    t20 = where(t19 > real(4.0), real(4.0), t19) * sigma1_
    t21 = where(t20 < real(1e-12), real(1e-12), t20)
    value = where(test, sigma2_, where(from_L1_lam_ < t11, from_L1_lam_, t11))
    value2 = where(test, sigma1_, where(t21 > real(100000000.0), real(100000000.0), t21))
    next_held_sigma2[0] = value
    next_held_sigma1[0] = value2


def adapt(run, D_, V, H, W, from_held_tau, sigma1, from_sizes3, p1, p1_before, L1, from_sizes4, x, x_before, one_over_sigma1, sigma2, from_L1_lam, p2_H, p2_H_before, p2_W, p2_W_before, one_over_sigma2, from_L1_lam2):
    """New settings, from how the state has moved."""
    V2 = V // 256
    D_2 = (D_*V) // 65536
    D_3 = (V + 6*min(1, D_2, V2)) // (6*min(1, D_2, V2) + 1)
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    total = run.empty()
    run.launch(adapt__p1_before, (D_3, D_), 0, [D_3, D_, 6*min(1, D_2, V2) + 1, V, min(1, D_2, V2), 2*min(1, D_2, V2), 3*min(1, D_2, V2), 4*min(1, D_2, V2), 5*min(1, D_2, V2), 6*min(1, D_2, V2)], [p1, p1_before], [total])
    total2 = run.empty()
    total3 = run.empty()
    run.launch(adapt__x_before, (H4, W), 0, [H4, W, 6*min(1, H2, H3) + 1, H, min(1, H2, H3), 2*min(1, H2, H3), 3*min(1, H2, H3), 4*min(1, H2, H3), 5*min(1, H2, H3), 6*min(1, H2, H3)], [x, x_before, p2_H, p2_W, p2_H_before, p2_W_before], [total2, total3])
    next_held_sigma2 = run.output('next held_sigma2')
    next_held_sigma1 = run.output('next held_sigma1')
    run.launch(adapt__next_held_sigma, (), None, [], [from_held_tau, sigma2, from_L1_lam, from_sizes4, total3, total2, one_over_sigma2, from_L1_lam2, sigma1, from_sizes3, total, L1, one_over_sigma1, next_held_sigma2, next_held_sigma1])
    run.release(total3, total2, total)
    return ['next held_sigma1', 'next held_sigma2', 'p1_before', 'x_before', 'p2_H_before', 'p2_W_before']


@kernel.reaching(p2_H=(1, -1, 0))
def review__total(first, last, H, W, n, n2, x, p2_W, p2_H, total, total2):
    for i0 in range(first, last):
        row = i0 * W
        inside3 = i0 < n2
        inside4 = i0 - 1 >= 0
        row2 = i0 * W - W
        for i1 in simd(0, W):
            x_ = x[row + i1]
            inside = i1 - 1 >= 0
            inside2 = i1 < n
            t = read(p2_W, row + i1 - 1, inside) - read(p2_W, row + i1, inside2) - read(p2_H, row + i1, inside3)
            t2 = t + read(p2_H, row2 + i1, inside4)
            value = x_ * x_
            value2 = t2 * t2
            total[i0] += value
            total2[i0] += value2


@kernel.reaching(p2_H=(1, -1, 0))
def review__w(first, last, H, W, n, n2, x, tau, p2_W, p2_H, reshape2, w, total3, total4):
    tau_ = tau[0]
    for i0 in range(first, last):
        row = i0 * W
        inside3 = i0 < n2
        inside4 = i0 - 1 >= 0
        row2 = i0 * W - W
        for i1 in simd(0, W):
            x_ = x[row + i1]
            inside = i1 - 1 >= 0
            inside2 = i1 < n
            t = read(p2_W, row + i1 - 1, inside) - read(p2_W, row + i1, inside2) - read(p2_H, row + i1, inside3)
            reshape2_ = reshape2[row + i1]
            t2 = x_ - tau_ * (t + read(p2_H, row2 + i1, inside4) + reshape2_)
            u = where(t2 < real(0.0), real(0.0), t2)
            w2 = real(2.0) * u - x_
            t3 = u - x_
            value = t3 * t3
            value2 = reshape2_ * reshape2_
            total3[i0] += value
            total4[i0] += value2
            w[row + i1] = w2


@kernel.reaching(w=(1, 0, 1))
def review__total2(first, last, H, W, n, n2, from_lam_sigma2, one_over_sigma2, p2_H, w, p2_W, sigma2_over_sigma2_lam, from_sigma2_lam, total5):
    one_over_sigma2_ = one_over_sigma2[0]
    from_lam_sigma2_ = from_lam_sigma2[0]
    sigma2_over_sigma2_lam_ = sigma2_over_sigma2_lam[0]
    from_sigma2_lam_ = from_sigma2_lam[0]
    for i0 in range(first, last):
        row = i0 * W
        inside = i0 < n
        row2 = i0 * W + W
        for i1 in simd(0, W):
            p2_H_ = p2_H[row + i1]
            t = one_over_sigma2_ * p2_H_ + (read(w, row2 + i1, inside) - read(w, row + i1, inside))
            p2_W_ = p2_W[row + i1]
            inside2 = i1 < n2
            t2 = one_over_sigma2_ * p2_W_ + (read(w, row + i1 + 1, inside2) - read(w, row + i1, inside2))
            r = sqrt(t * t + t2 * t2)
            t3 = where(from_lam_sigma2_ < r, sigma2_over_sigma2_lam_ * (real(1) / r), from_sigma2_lam_)
            q2_H = t3 * t
            q2_W = t3 * t2
            t4 = q2_H - p2_H_
            t5 = q2_W - p2_W_
            value = t4 * t4 + t5 * t5
            total5[i0] += value


@kernel.reaching()
def review__total3(first, last, V, D_, from_sigma1, one_over_sigma1, p1, reshape4, y, total6):
    from_sigma1_ = from_sigma1[0]
    one_over_sigma1_ = one_over_sigma1[0]
    for i0 in range(first, last):
        row = i0 * D_
        for i1 in simd(0, D_):
            p1_ = p1[row + i1]
            q1 = from_sigma1_ * (one_over_sigma1_ * p1_ + reshape4[row + i1] - y[row + i1])
            t = q1 - p1_
            value = t * t
            total6[i0] += value


@kernel
def review__residual(first, last, total5, from_sigma2_L1, total6, from_sigma1_L1, total3, from_eps2, total, from_tau, total4, total2, residual_2, residual_1, residual_0):
    forces = sqrt(total4[0] + total2[0])
    t = sqrt(total[0])
    t2 = sqrt(total3[0]) - from_eps2[0] * t
    value = where(t2 < real(0.0), real(0.0), t2) * (real(1) / (from_tau[0] * forces + real(1e-07) * t))
    value2 = sqrt(total5[0]) * from_sigma2_L1[0]
    value3 = sqrt(total6[0]) * from_sigma1_L1[0]
    residual_2[0] = value2
    residual_1[0] = value3
    residual_0[0] = value


def review(run, D_, V, H, W, x, tau, p2_W, p2_H, p1, from_A, from_eps2, from_tau, from_sigma1, one_over_sigma1, y, from_sigma1_L1, from_lam_sigma2, one_over_sigma2, sigma2_over_sigma2_lam, from_sigma2_lam, from_sigma2_L1):
    """How far the state is from optimal."""
    reshape = run.empty(D_*V)
    run.call(calls.reshape, reshape, p1, source=(V, D_), target=(D_*V,))
    total = run.empty()
    total2 = run.empty()
    run.launch(review__total, (H, W), 0, [H, W, W - 1, H - 1], [x, p2_W, p2_H], [total, total2])
    adjoint = run.empty(H*W)
    run.call(from_A.adjoint, adjoint, reshape)
    run.release(reshape)
    reshape2 = run.empty(H, W)
    run.call(calls.reshape, reshape2, adjoint, source=(H*W,), target=(H, W))
    run.release(adjoint)
    total3 = run.empty()
    total4 = run.empty()
    w = run.empty(H, W)
    run.launch(review__w, (H, W), 0, [H, W, W - 1, H - 1], [x, tau, p2_W, p2_H, reshape2, w], [total3, total4])
    run.release(reshape2)
    reshape3 = run.empty(H*W)
    run.call(calls.reshape, reshape3, w, source=(H, W), target=(H*W,))
    total5 = run.empty()
    run.launch(review__total2, (H, W), 0, [H, W, H - 1, W - 1], [from_lam_sigma2, one_over_sigma2, p2_H, w, p2_W, sigma2_over_sigma2_lam, from_sigma2_lam], [total5])
    run.release(w)
    forward = run.empty(D_*V)
    run.call(from_A.forward, forward, reshape3)
    run.release(reshape3)
    reshape4 = run.empty(V, D_)
    run.call(calls.reshape, reshape4, forward, source=(D_*V,), target=(V, D_))
    run.release(forward)
    total6 = run.empty()
    run.launch(review__total3, (V, D_), 0, [V, D_], [from_sigma1, one_over_sigma1, p1, reshape4, y], [total6])
    run.release(reshape4)
    residual_2 = run.output('residual 2')
    residual_1 = run.output('residual 1')
    residual_0 = run.output('residual 0')
    run.launch(review__residual, (), None, [], [total5, from_sigma2_L1, total6, from_sigma1_L1, total3, from_eps2, total, from_tau, total4, total2, residual_2, residual_1, residual_0])
    run.release(total5, total6, total3, total, total4, total2)
    return ['residual 0', 'residual 1', 'residual 2']


@kernel.joining(top=1, bottom=1)
@kernel.reaching(p2_H=(1, -1, 0))
def signal__signal(first, last, H, W, n, n2, x, tau, p2_W, p2_H, reshape2, signal_):
    tau_ = tau[0]
    for i0 in range(first, last):
        row = i0 * W
        inside3 = i0 < n2
        inside4 = i0 - 1 >= 0
        row2 = i0 * W - W
        for i1 in simd(0, W):
            inside = i1 - 1 >= 0
            inside2 = i1 < n
            t = read(p2_W, row + i1 - 1, inside) - read(p2_W, row + i1, inside2) - read(p2_H, row + i1, inside3)
            t2 = x[row + i1] - tau_ * (t + read(p2_H, row2 + i1, inside4) + reshape2[row + i1])
            u = where(t2 < real(0.0), real(0.0), t2)
            signal_[row + i1] = u


def signal(run, D_, V, H, W, x, tau, p2_W, p2_H, p1, from_A):
    """The main result."""
    reshape = run.empty(D_*V)
    run.call(calls.reshape, reshape, p1, source=(V, D_), target=(D_*V,))
    adjoint = run.empty(H*W)
    run.call(from_A.adjoint, adjoint, reshape)
    run.release(reshape)
    reshape2 = run.empty(H, W)
    run.call(calls.reshape, reshape2, adjoint, source=(H*W,), target=(H, W))
    run.release(adjoint)
    signal_ = run.output('signal', H, W)
    run.launch(signal__signal, (H, W), 0, [H, W, W - 1, H - 1], [x, tau, p2_W, p2_H, reshape2, signal_])
    run.release(reshape2)
    return ['signal']


def predict(run, D_, V, H, W, x, tau, p2_W, p2_H, p1, from_A):
    """The measurements that the result explains."""
    reshape = run.empty(D_*V)
    run.call(calls.reshape, reshape, p1, source=(V, D_), target=(D_*V,))
    adjoint = run.empty(H*W)
    run.call(from_A.adjoint, adjoint, reshape)
    run.release(reshape)
    reshape2 = run.empty(H, W)
    run.call(calls.reshape, reshape2, adjoint, source=(H*W,), target=(H, W))
    run.release(adjoint)
    u = run.empty(H, W)
    run.launch(signal__signal, (H, W), 0, [H, W, W - 1, H - 1], [x, tau, p2_W, p2_H, reshape2, u])
    run.release(reshape2)
    reshape3 = run.empty(H*W)
    run.call(calls.reshape, reshape3, u, source=(H, W), target=(H*W,))
    run.release(u)
    forward = run.empty(D_*V)
    run.call(from_A.forward, forward, reshape3)
    run.release(reshape3)
    prediction_ = run.output('prediction', V, D_)
    run.call(calls.reshape, prediction_, forward, source=(D_*V,), target=(V, D_))
    run.release(forward)
    return ['prediction']


@kernel.reaching()
def results__total(first, last, H, W, x, p2_H, p2_W, total):
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            t = where(isfinite(x[row + i1]), real(0.0), real(1.0)) + where(isfinite(p2_H[row + i1]), real(0.0), real(1.0))
            value = t + where(isfinite(p2_W[row + i1]), real(0.0), real(1.0))
            total[i0] += value


@kernel.reaching()
def results__total2(first, last, V, D_, p1, total2):
    for i0 in range(first, last):
        row = i0 * D_
        for i1 in simd(0, D_):
            value = where(isfinite(p1[row + i1]), real(0.0), real(1.0))
            total2[i0] += value


@kernel.reaching(u=(1, 0, 1))
def results__value(first, last, H, W, n, n2, u, value):
    for i0 in range(first, last):
        inside = i0 < n
        row = i0 * W + W
        row2 = i0 * W
        for i1 in simd(0, W):
            t = read(u, row + i1, inside) - read(u, row2 + i1, inside)
            inside2 = i1 < n2
            t2 = read(u, row2 + i1 + 1, inside2) - read(u, row2 + i1, inside2)
            r = sqrt(t * t + t2 * t2)
            value[i0] += r


@kernel.reaching()
def results__value2(first, last, V, D_, reshape4, y, value2):
    for i0 in range(first, last):
        row = i0 * D_
        for i1 in simd(0, D_):
            t = reshape4[row + i1] - y[row + i1]
            value = t * t
            value2[i0] += value


@kernel
def results__state_faults(first, last, total, total2, value2, lam, value, state_faults, objective_):
    value3 = total[0] + total2[0]
    value4 = real(0.5) * value2[0] + lam[0] * value[0]
    state_faults[0] = value3
    objective_[0] = value4


def results(run, D_, V, H, W, x, tau, p2_W, p2_H, p1, from_A, y, lam):
    """The other results, the objective, and how much of the state is not finite."""
    reshape = run.empty(D_*V)
    run.call(calls.reshape, reshape, p1, source=(V, D_), target=(D_*V,))
    total = run.empty()
    run.launch(results__total, (H, W), 0, [H, W], [x, p2_H, p2_W], [total])
    total2 = run.empty()
    run.launch(results__total2, (V, D_), 0, [V, D_], [p1], [total2])
    adjoint = run.empty(H*W)
    run.call(from_A.adjoint, adjoint, reshape)
    run.release(reshape)
    reshape2 = run.empty(H, W)
    run.call(calls.reshape, reshape2, adjoint, source=(H*W,), target=(H, W))
    run.release(adjoint)
    u = run.empty(H, W)
    run.launch(signal__signal, (H, W), 0, [H, W, W - 1, H - 1], [x, tau, p2_W, p2_H, reshape2, u])
    run.release(reshape2)
    reshape3 = run.empty(H*W)
    run.call(calls.reshape, reshape3, u, source=(H, W), target=(H*W,))
    value = run.empty()
    run.launch(results__value, (H, W), 0, [H, W, H - 1, W - 1], [u], [value])
    run.release(u)
    forward = run.empty(D_*V)
    run.call(from_A.forward, forward, reshape3)
    run.release(reshape3)
    reshape4 = run.empty(V, D_)
    run.call(calls.reshape, reshape4, forward, source=(D_*V,), target=(V, D_))
    run.release(forward)
    value2 = run.empty()
    run.launch(results__value2, (V, D_), 0, [V, D_], [reshape4, y], [value2])
    run.release(reshape4)
    state_faults = run.output('state faults')
    objective_ = run.output('objective')
    run.launch(results__state_faults, (), None, [], [total, total2, value2, lam, value, state_faults, objective_])
    run.release(total, total2, value2, value)
    return ['objective', 'state faults']


def measure(H, W, D_, V, true_x, from_A):
    """The measurements of a known signal, without noise."""
    t = calls.reshape(from_A.forward(calls.reshape(true_x, source=(H, W), target=(H*W,))), source=(D_*V,), target=(V, D_))
    return {
        'measured': t,
    }


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start_tangent__p2_H(first, last, D, H, W, p2_H, dp2_W, p2_W, dp2_H):
    t = real(0.0)
    for i0 in range(first, last):
        row = i0 * W
        for d in range(D):
            drow = d * W * H + row
            for i1 in simd(0, W):
                dp2_W[drow + i1] = t
                dp2_H[drow + i1] = t
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            p2_H[row + i1] = t
            p2_W[row + i1] = t


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start_tangent__p(first, last, D, V, D_, p1, dp1):
    t = real(0.0)
    for i0 in range(first, last):
        row = i0 * D_
        for d in range(D):
            drow = d * D_ * V + row
            for i1 in simd(0, D_):
                dp1[drow + i1] = t
    for i0 in range(first, last):
        row = i0 * D_
        for i1 in simd(0, D_):
            p1[row + i1] = t


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start_tangent__x(first, last, D, H, W, from_L1, reshape2, dreshape2, x, dx):
    from_L1_ = from_L1[0]
    for i0 in range(first, last):
        row = i0 * W
        for d in range(D):
            drow = d * W * H + row
            for i1 in simd(0, W):
                dvalue = from_L1_ * dreshape2[drow + i1]
                dx[drow + i1] = dvalue
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            value = from_L1_ * reshape2[row + i1]
            x[row + i1] = value


def start_tangent(run, D, D_, V, H, W, from_L1, y, from_A, dy, from_L1_4):
    """The first state, with tangents."""
    V2 = V // 256
    D_2 = (D_*V) // 65536
    D_3 = (V + 6*min(1, D_2, V2)) // (6*min(1, D_2, V2) + 1)
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    reshape = run.empty(D_*V)
    run.call(calls.reshape, reshape, y, source=(V, D_), target=(D_*V,))
    dreshape = run.empty(D, D_*V)
    run.call(calls.reshape, dreshape, dy, source=(V, D_), target=(D_*V,))
    p1_before = run.output('p1_before', D_3, D_)
    run.launch(start__p, (D_3, D_), 0, [D_3, D_], [p1_before])
    p2_H_before = run.output('p2_H_before', H4, W)
    p2_W_before = run.output('p2_W_before', H4, W)
    run.launch(start__p2_H_before, (H4, W), 0, [H4, W], [p2_H_before, p2_W_before])
    p2_H = run.output('p2_H', H, W)
    dp2_W = run.output('dp2_W', D, H, W)
    p2_W = run.output('p2_W', H, W)
    dp2_H = run.output('dp2_H', D, H, W)
    run.launch(start_tangent__p2_H, (H, W), 0, [D, H, W], [p2_H, dp2_W, p2_W, dp2_H])
    p1 = run.output('p1', V, D_)
    dp1 = run.output('dp1', D, V, D_)
    run.launch(start_tangent__p, (V, D_), 0, [D, V, D_], [p1, dp1])
    adjoint = run.empty(H*W)
    run.call(from_A.adjoint, adjoint, reshape)
    run.release(reshape)
    dadjoint = run.empty(D, H*W)
    run.call(from_A.adjoint, dadjoint, dreshape)
    run.release(dreshape)
    reshape2 = run.empty(H, W)
    run.call(calls.reshape, reshape2, adjoint, source=(H*W,), target=(H, W))
    run.release(adjoint)
    dreshape2 = run.empty(D, H, W)
    run.call(calls.reshape, dreshape2, dadjoint, source=(H*W,), target=(H, W))
    run.release(dadjoint)
    x = run.output('x', H, W)
    dx = run.output('dx', D, H, W)
    run.launch(start_tangent__x, (H, W), 0, [D, H, W], [from_L1, reshape2, dreshape2, x, dx])
    run.release(dreshape2)
    x_before = run.output('x_before', H4, W)
    run.launch(start__x_before, (H4, W), 0, [H4, W, 6*min(1, H2, H3) + 1, H, min(1, H2, H3), 2*min(1, H2, H3), 3*min(1, H2, H3), 4*min(1, H2, H3), 5*min(1, H2, H3), 6*min(1, H2, H3)], [from_L1, reshape2, from_L1_4, x_before])
    run.release(reshape2)
    return [
        'x', 'dx', 'p1', 'dp1', 'p2_H', 'dp2_H', 'p2_W', 'dp2_W', 'p1_before', 'x_before', 'p2_H_before',
        'p2_W_before',
    ]


@kernel.joining(top=1, bottom=1)
@kernel.reaching(p2_H=(1, -1, 0), dp2_H=(1, -1, 0))
def signal_tangent__signal(first, last, D, H, W, n, n2, x, tau, p2_W, p2_H, reshape2, dx, dp2_W, dp2_H, dreshape2, signal_, dsignal_):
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
                t = read(p2_W, row + i1 - 1, inside) - read(p2_W, row + i1, inside2) - read(p2_H, row + i1, inside3)
                t2 = x[row + i1] - tau_ * (t + read(p2_H, row2 + i1, inside4) + reshape2[row + i1])
                test = t2 < real(0.0)
                u = where(test, real(0.0), t2)
                dt = read(dp2_W, drow + i1 - 1, inside) - read(dp2_W, drow + i1, inside2) - read(dp2_H, drow + i1, inside3)
                dt2 = dx[drow + i1] - tau_ * (dt + read(dp2_H, drow2 + i1, inside4) + dreshape2[drow + i1])
                du = where(test, real(0.0), dt2)
                signal_[row + i1] = u
                dsignal_[drow + i1] = du


def signal_tangent(run, D, D_, V, H, W, x, tau, p2_W, p2_H, p1, from_A, dx, dp2_W, dp2_H, dp1):
    """The main result, with tangents."""
    reshape = run.empty(D_*V)
    run.call(calls.reshape, reshape, p1, source=(V, D_), target=(D_*V,))
    dreshape = run.empty(D, D_*V)
    run.call(calls.reshape, dreshape, dp1, source=(V, D_), target=(D_*V,))
    adjoint = run.empty(H*W)
    run.call(from_A.adjoint, adjoint, reshape)
    run.release(reshape)
    dadjoint = run.empty(D, H*W)
    run.call(from_A.adjoint, dadjoint, dreshape)
    run.release(dreshape)
    reshape2 = run.empty(H, W)
    run.call(calls.reshape, reshape2, adjoint, source=(H*W,), target=(H, W))
    run.release(adjoint)
    dreshape2 = run.empty(D, H, W)
    run.call(calls.reshape, dreshape2, dadjoint, source=(H*W,), target=(H, W))
    run.release(dadjoint)
    signal_ = run.output('signal', H, W)
    dsignal_ = run.output('dsignal', D, H, W)
    run.launch(signal_tangent__signal, (H, W), 0, [D, H, W, W - 1, H - 1], [x, tau, p2_W, p2_H, reshape2, dx, dp2_W, dp2_H, dreshape2, signal_, dsignal_])
    run.release(reshape2, dreshape2)
    return ['signal', 'dsignal']


@kernel.joining(top=1, bottom=1)
@kernel.reaching(p2_H=(1, -1, 0), dp2_H=(1, -1, 0))
def finish__x(first, last, D, H, W, n, n2, x, tau, p2_W, p2_H, reshape2, dx, dp2_W, dp2_H, dreshape2):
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
                inside = i1 - 1 >= 0
                inside2 = i1 < n
                t = read(p2_W, row + i1 - 1, inside) - read(p2_W, row + i1, inside2) - read(p2_H, row + i1, inside3)
                t2 = x[row + i1] - tau_ * (t + read(p2_H, row2 + i1, inside4) + reshape2[row + i1])
                test = t2 < real(0.0)
                u = where(test, real(0.0), t2)
                dt = read(dp2_W, drow + i1 - 1, inside) - read(dp2_W, drow + i1, inside2) - read(dp2_H, drow + i1, inside3)
                dt2 = dx[drow + i1] - tau_ * (dt + read(dp2_H, drow2 + i1, inside4) + dreshape2[drow + i1])
                du = where(test, real(0.0), dt2)
                x[row + i1] = where(final, u, x[row + i1])
                dx[drow + i1] = du


def finish(run, D, D_, V, H, W, x, tau, p2_W, p2_H, p1, from_A, dx, dp2_W, dp2_H, dp1):
    """The main result and its tangents, in place of a state. The iteration cannot go on."""
    reshape = run.empty(D_*V)
    run.call(calls.reshape, reshape, p1, source=(V, D_), target=(D_*V,))
    dreshape = run.empty(D, D_*V)
    run.call(calls.reshape, dreshape, dp1, source=(V, D_), target=(D_*V,))
    adjoint = run.empty(H*W)
    run.call(from_A.adjoint, adjoint, reshape)
    run.release(reshape)
    dadjoint = run.empty(D, H*W)
    run.call(from_A.adjoint, dadjoint, dreshape)
    run.release(dreshape)
    reshape2 = run.empty(H, W)
    run.call(calls.reshape, reshape2, adjoint, source=(H*W,), target=(H, W))
    run.release(adjoint)
    dreshape2 = run.empty(D, H, W)
    run.call(calls.reshape, dreshape2, dadjoint, source=(H*W,), target=(H, W))
    run.release(dadjoint)
    run.launch(finish__x, (H, W), 0, [D, H, W, W - 1, H - 1], [x, tau, p2_W, p2_H, reshape2, dx, dp2_W, dp2_H, dreshape2])
    run.release(reshape2, dreshape2)
    return ['x', 'dx']


def predict_tangent(run, D, D_, V, H, W, x, tau, p2_W, p2_H, p1, from_A, dx, dp2_W, dp2_H, dp1):
    """The measurements that the result explains, with tangents."""
    reshape = run.empty(D_*V)
    run.call(calls.reshape, reshape, p1, source=(V, D_), target=(D_*V,))
    dreshape = run.empty(D, D_*V)
    run.call(calls.reshape, dreshape, dp1, source=(V, D_), target=(D_*V,))
    adjoint = run.empty(H*W)
    run.call(from_A.adjoint, adjoint, reshape)
    run.release(reshape)
    dadjoint = run.empty(D, H*W)
    run.call(from_A.adjoint, dadjoint, dreshape)
    run.release(dreshape)
    reshape2 = run.empty(H, W)
    run.call(calls.reshape, reshape2, adjoint, source=(H*W,), target=(H, W))
    run.release(adjoint)
    dreshape2 = run.empty(D, H, W)
    run.call(calls.reshape, dreshape2, dadjoint, source=(H*W,), target=(H, W))
    run.release(dadjoint)
    u = run.empty(H, W)
    du = run.empty(D, H, W)
    run.launch(signal_tangent__signal, (H, W), 0, [D, H, W, W - 1, H - 1], [x, tau, p2_W, p2_H, reshape2, dx, dp2_W, dp2_H, dreshape2, u, du])
    run.release(reshape2, dreshape2)
    reshape3 = run.empty(H*W)
    run.call(calls.reshape, reshape3, u, source=(H, W), target=(H*W,))
    run.release(u)
    dreshape3 = run.empty(D, H*W)
    run.call(calls.reshape, dreshape3, du, source=(H, W), target=(H*W,))
    run.release(du)
    forward = run.empty(D_*V)
    run.call(from_A.forward, forward, reshape3)
    run.release(reshape3)
    dforward = run.empty(D, D_*V)
    run.call(from_A.forward, dforward, dreshape3)
    run.release(dreshape3)
    prediction_ = run.output('prediction', V, D_)
    run.call(calls.reshape, prediction_, forward, source=(D_*V,), target=(V, D_))
    run.release(forward)
    dprediction_ = run.output('dprediction', D, V, D_)
    run.call(calls.reshape, dprediction_, dforward, source=(D_*V,), target=(V, D_))
    run.release(dforward)
    return ['prediction', 'dprediction']


def shapes(V, D_, H, W):
    """The shapes that the free sizes imply."""
    V2 = V // 256
    D_2 = (D_*V) // 65536
    D_3 = (V + 6*min(1, D_2, V2)) // (6*min(1, D_2, V2) + 1)
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    return {
        'data A': (V, D_),
        'data y': (V, D_),
        'output x': (H, W),
        'size H': (H,),
        'size W': (W,),
        'size V': (V,),
        'size D': (D_,),
        'state x': (H, W),
        'state p1': (V, D_),
        'state p2_H': (H, W),
        'state p2_W': (H, W),
        'state p1_before': (D_3, D_),
        'state x_before': (H4, W),
        'state p2_H_before': (H4, W),
        'state p2_W_before': (H4, W),
    }


# What the runtime needs to know. If its own format is another, it compiles SOURCES again.
FORMAT = 5
OPTIONS = {'backend': 'numba', 'scheme': None, 'weighted': False}
MODEL = {
    'data': {
        'A': {
            'kind': 'operator', 'axes': [('V', 'V'), ('D', 'D')], 'matrix': 'A',
            'source': [('H', 'H'), ('W', 'W')],
        },
        'y': {'kind': 'real', 'axes': [('V', 'V'), ('D', 'D')], 'slot': 'y'},
    },
    'sizes': {'H': 'H', 'W': 'W', 'V': 'V', 'D': 'D_'},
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
        'is_robust': False, 'operators': ['flatten', 'A', 'flatten.T'], 'has_matrix': True, 'channels': [],
        'sample_axes': None, 'sample_is_complex': False,
    },
    'outputs': {'x': 'real'},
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
        'g (simple): nonneg(x)', 'h[1] (simple): misfit(y), with K[1] = flatten.T @ A @ flatten',
        'h[2] (simple): tv(x), with K[2] = grad',
    ],
    'tangent_states': {'dp1': 'p1', 'dp2_H': 'p2_H', 'dp2_W': 'p2_W', 'dx': 'x'},
}
PROGRAMS = [
    step, step_tangent, setup, absorb, prepare, prepare_tangent, normal, check_weights, factors, settings,
    start, adapt, review, signal, predict, results, measure, start_tangent, signal_tangent, finish,
    predict_tangent, shapes,
]

Solver = solver_class(globals())
