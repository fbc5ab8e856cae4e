"""A solver written by `proxdsl compile` for the numba backend. Edit the model, not this file."""

from proxdsl.runtime import calls, views
from proxdsl.runtime.cpu import kernel
from proxdsl.runtime.cpu.scalars import absolute, inf, isfinite, read, real, simd, sqrt, where
from proxdsl.runtime.loading import solver_class

# The model, and then any files that it imports.
SOURCES = {
    'super_resolution.prox': """\
# Twice the resolution from one blurred, subsampled image.
unknown x[Y = 2*H, X = 2*W]
data    psf[h, w]
param   lam

observe y[H, W] = decimate(2) @ conv(psf, boundary="reflect") @ x + noise(sigma)

minimize misfit(y) + lam * tv(x) + box(x, 0, 255)
""",
}

# The scheme is chambolle_pock, chosen because every function has a prox, so operators need only be applied.
#
#     g (simple): box(x, 0, 255)
#     h[1] (simple): misfit(y), with K[1] = decimate @ conv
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


@kernel.reaching()
def step__joined(first, last, H, W, n, p1, joined):
    for i0 in range(first, last):
        row = i0 * W
        row2 = i0 * n
        for i1 in simd(0, W):
            value = p1[row + i1]
            joined[row2 + 2 * i1] = value


@kernel.reaching(joined2=(2, 0, 0))
def step__joined2(first, last, H, n, joined, joined2):
    for i0 in range(first, last):
        row = i0 * n
        row2 = 2 * i0 * n
        for i1 in simd(0, n):
            value = joined[row + i1]
            joined2[row2 + i1] = value


@kernel.joining(top=1, bottom=1)
@kernel.reaching(p2_Y=(1, -1, 0))
def step__x(first, last, n, n2, n3, n4, x, relax, tau, p2_X, p2_Y, joined2, w2):
    tau_ = tau[0]
    relax_ = relax[0]
    for i0 in range(first, last):
        row = i0 * n2
        inside3 = i0 < n4
        inside4 = i0 - 1 >= 0
        row2 = i0 * n2 - n2
        for i1 in simd(0, n2):
            x_ = x[row + i1]
            inside = i1 - 1 >= 0
            inside2 = i1 < n3
            t = read(p2_X, row + i1 - 1, inside) - read(p2_X, row + i1, inside2) - read(p2_Y, row + i1, inside3)
            t2 = x_ - tau_ * (t + read(p2_Y, row2 + i1, inside4) + joined2[row + i1])
            t3 = where(t2 < real(0.0), real(0.0), t2)
            u = where(t3 > real(255.0), real(255.0), t3)
            x_next = x_ + relax_ * (u - x_)
            w = real(2.0) * u - x_
            x[row + i1] = x_next
            w2[row + i1] = w


@kernel.joining(top=0, bottom=1)
@kernel.reaching(w2=(1, 0, 1))
def step__p2_Y(first, last, n, n2, n3, n4, from_relax, p2_Y, from_lam_sigma2, one_over_sigma2, w2, p2_X, relax_sigma2_over_sigma2_lam, from_relax_sigma2):
    one_over_sigma2_ = one_over_sigma2[0]
    from_relax_ = from_relax[0]
    from_lam_sigma2_ = from_lam_sigma2[0]
    relax_sigma2_over_sigma2_lam_ = relax_sigma2_over_sigma2_lam[0]
    from_relax_sigma2_ = from_relax_sigma2[0]
    for i0 in range(first, last):
        row = i0 * n2
        inside = i0 < n3
        row2 = i0 * n2 + n2
        for i1 in simd(0, n2):
            p2_Y_ = p2_Y[row + i1]
            t = one_over_sigma2_ * p2_Y_ + (read(w2, row2 + i1, inside) - read(w2, row + i1, inside))
            p2_X_ = p2_X[row + i1]
            inside2 = i1 < n4
            t2 = one_over_sigma2_ * p2_X_ + (read(w2, row + i1 + 1, inside2) - read(w2, row + i1, inside2))
            r = sqrt(t * t + t2 * t2)
            t3 = where(from_lam_sigma2_ < r, relax_sigma2_over_sigma2_lam_ * (real(1) / r), from_relax_sigma2_)
            p2_next_Y = from_relax_ * p2_Y_ + t3 * t
            p2_next_X = from_relax_ * p2_X_ + t3 * t2
            p2_Y[row + i1] = p2_next_Y
            p2_X[row + i1] = p2_next_X


@kernel.reaching(forward=(2, 0, 0))
def step__p(first, last, H, W, n, from_relax, p1, from_relax_sigma1, one_over_sigma1, forward, y):
    from_relax_ = from_relax[0]
    from_relax_sigma1_ = from_relax_sigma1[0]
    one_over_sigma1_ = one_over_sigma1[0]
    for i0 in range(first, last):
        row = i0 * W
        row2 = 2 * i0 * n
        for i1 in simd(0, W):
            p1_ = p1[row + i1]
            p1_next = from_relax_ * p1_ + from_relax_sigma1_ * (one_over_sigma1_ * p1_ + forward[row2 + 2 * i1] - y[row + i1])
            p1[row + i1] = p1_next


def step(run, H, W, x, relax, tau, p2_X, p2_Y, p1, blur, from_relax, from_relax_sigma1, one_over_sigma1, y, from_lam_sigma2, one_over_sigma2, relax_sigma2_over_sigma2_lam, from_relax_sigma2):
    """One iteration of chambolle_pock."""
    joined = run.empty(H, 2*W)
    run.zero(joined)
    run.launch(step__joined, (H, W), 0, [H, W, 2*W], [p1, joined])
    joined2 = run.empty(2*H, 2*W)
    run.zero(joined2)
    run.launch(step__joined2, (H, 2*W), 0, [H, 2*W], [joined, joined2])
    run.release(joined)
    run.call(blur.adjoint, joined2, joined2)
    w2 = run.empty(2*H, 2*W)
    run.launch(step__x, (2*H, 2*W), 0, [2*H, 2*W, 2*W - 1, 2*H - 1], [x, relax, tau, p2_X, p2_Y, joined2, w2])
    run.release(joined2)
    forward = run.empty(2*H, 2*W)
    run.call(blur.forward, forward, w2)
    run.launch(step__p2_Y, (2*H, 2*W), 0, [2*H, 2*W, 2*H - 1, 2*W - 1], [from_relax, p2_Y, from_lam_sigma2, one_over_sigma2, w2, p2_X, relax_sigma2_over_sigma2_lam, from_relax_sigma2])
    run.release(w2)
    run.launch(step__p, (H, W), 0, [H, W, 2*W], [from_relax, p1, from_relax_sigma1, one_over_sigma1, forward, y])
    run.release(forward)
    return ['x', 'p1', 'p2_Y', 'p2_X']


@kernel.reaching()
def step_tangent__joined(first, last, D, H, W, n, p1, dp1, joined, djoined):
    for i0 in range(first, last):
        row = i0 * W
        row2 = i0 * n
        for d in range(D):
            drow = d * W * H + row
            drow2 = d * n * H + row2
            for i1 in simd(0, W):
                dvalue = dp1[drow + i1]
                djoined[drow2 + 2 * i1] = dvalue
    for i0 in range(first, last):
        row = i0 * W
        row2 = i0 * n
        for i1 in simd(0, W):
            value = p1[row + i1]
            joined[row2 + 2 * i1] = value


@kernel.reaching(joined2=(2, 0, 0), djoined2=(2, 0, 0))
def step_tangent__joined2(first, last, D, H, n, n2, joined, djoined, joined2, djoined2):
    for i0 in range(first, last):
        row = i0 * n
        row2 = 2 * i0 * n
        for d in range(D):
            drow = d * n * H + row
            drow2 = d * n * n2 + row2
            for i1 in simd(0, n):
                dvalue = djoined[drow + i1]
                djoined2[drow2 + i1] = dvalue
    for i0 in range(first, last):
        row = i0 * n
        row2 = 2 * i0 * n
        for i1 in simd(0, n):
            value = joined[row + i1]
            joined2[row2 + i1] = value


@kernel.joining(top=1, bottom=1)
@kernel.reaching(p2_Y=(1, -1, 0), dp2_Y=(1, -1, 0))
def step_tangent__x(first, last, D, n, n2, n3, n4, x, relax, tau, p2_X, p2_Y, joined2, dx, dp2_X, dp2_Y, djoined2, w2, dw):
    tau_ = tau[0]
    relax_ = relax[0]
    for i0 in range(first, last):
        row = i0 * n2
        inside3 = i0 < n4
        inside4 = i0 - 1 >= 0
        row2 = i0 * n2 - n2
        for d in range(D):
            final = d == D - 1
            drow = d * n2 * n + row
            drow2 = d * n2 * n + row2
            for i1 in simd(0, n2):
                x_ = x[row + i1]
                inside = i1 - 1 >= 0
                inside2 = i1 < n3
                t = read(p2_X, row + i1 - 1, inside) - read(p2_X, row + i1, inside2) - read(p2_Y, row + i1, inside3)
                t2 = x_ - tau_ * (t + read(p2_Y, row2 + i1, inside4) + joined2[row + i1])
                test = t2 < real(0.0)
                t3 = where(test, real(0.0), t2)
                test2 = t3 > real(255.0)
                u = where(test2, real(255.0), t3)
                dx_ = dx[drow + i1]
                dt = read(dp2_X, drow + i1 - 1, inside) - read(dp2_X, drow + i1, inside2) - read(dp2_Y, drow + i1, inside3)
                dt2 = where(test, real(0.0), dx_ - tau_ * (dt + read(dp2_Y, drow2 + i1, inside4) + djoined2[drow + i1]))
                du = where(test2, real(0.0), dt2)
                x_next = x_ + relax_ * (u - x_)
                dx_next = dx_ + relax_ * (du - dx_)
                w = real(2.0) * u - x_
                dw2 = real(2.0) * du - dx_
                x[row + i1] = where(final, x_next, x[row + i1])
                dx[drow + i1] = dx_next
                w2[row + i1] = w
                dw[drow + i1] = dw2


@kernel.joining(top=0, bottom=1)
@kernel.reaching(w2=(1, 0, 1), dw=(1, 0, 1))
def step_tangent__p2_Y(first, last, D, n, n2, n3, n4, from_relax, p2_Y, from_lam_sigma2, one_over_sigma2, w2, p2_X, relax_sigma2_over_sigma2_lam, from_relax_sigma2, dp2_Y, drelax_sigma2_over_sigma2_lam, dw, dp2_X):
    one_over_sigma2_ = one_over_sigma2[0]
    from_relax_ = from_relax[0]
    from_lam_sigma2_ = from_lam_sigma2[0]
    relax_sigma2_over_sigma2_lam_ = relax_sigma2_over_sigma2_lam[0]
    from_relax_sigma2_ = from_relax_sigma2[0]
    for i0 in range(first, last):
        row = i0 * n2
        inside = i0 < n3
        row2 = i0 * n2 + n2
        for d in range(D):
            final = d == D - 1
            drow = d * n2 * n + row
            drow2 = d * n2 * n + row2
            drelax_sigma2_over_sigma2_lam_ = drelax_sigma2_over_sigma2_lam[d]
            for i1 in simd(0, n2):
                p2_Y_ = p2_Y[row + i1]
                t = one_over_sigma2_ * p2_Y_ + (read(w2, row2 + i1, inside) - read(w2, row + i1, inside))
                p2_X_ = p2_X[row + i1]
                inside2 = i1 < n4
                t2 = one_over_sigma2_ * p2_X_ + (read(w2, row + i1 + 1, inside2) - read(w2, row + i1, inside2))
                r = sqrt(t * t + t2 * t2)
                t3 = real(1) / r
                dp2_Y_ = dp2_Y[drow + i1]
                dt = one_over_sigma2_ * dp2_Y_ + (read(dw, drow2 + i1, inside) - read(dw, drow + i1, inside))
                dp2_X_ = dp2_X[drow + i1]
                dt2 = one_over_sigma2_ * dp2_X_ + (read(dw, drow + i1 + 1, inside2) - read(dw, drow + i1, inside2))
                dr = where(r > real(0.0), t3 * (t * dt + t2 * dt2), real(0.0))
                test = from_lam_sigma2_ < r
                t4 = where(test, relax_sigma2_over_sigma2_lam_ * t3, from_relax_sigma2_)
                p2_next_Y = from_relax_ * p2_Y_ + t4 * t
                dt3 = where(test, drelax_sigma2_over_sigma2_lam_ * t3 - relax_sigma2_over_sigma2_lam_ * (t3 * t3 * dr), real(0.0))
                dp2_next_Y = from_relax_ * dp2_Y_ + (t * dt3 + t4 * dt)
                p2_next_X = from_relax_ * p2_X_ + t4 * t2
                dp2_next_X = from_relax_ * dp2_X_ + (t2 * dt3 + t4 * dt2)
                p2_Y[row + i1] = where(final, p2_next_Y, p2_Y[row + i1])
                dp2_Y[drow + i1] = dp2_next_Y
                p2_X[row + i1] = where(final, p2_next_X, p2_X[row + i1])
                dp2_X[drow + i1] = dp2_next_X


@kernel.reaching(forward=(2, 0, 0), dforward=(2, 0, 0))
def step_tangent__p(first, last, D, H, W, n, n2, from_relax, p1, from_relax_sigma1, one_over_sigma1, forward, y, dp1, dforward, dy):
    from_relax_ = from_relax[0]
    from_relax_sigma1_ = from_relax_sigma1[0]
    one_over_sigma1_ = one_over_sigma1[0]
    for i0 in range(first, last):
        row = i0 * W
        row2 = 2 * i0 * n
        for d in range(D):
            drow = d * W * H + row
            drow2 = d * n * n2 + row2
            for i1 in simd(0, W):
                dp1_ = dp1[drow + i1]
                dp1_next = from_relax_ * dp1_ + from_relax_sigma1_ * (one_over_sigma1_ * dp1_ + dforward[drow2 + 2 * i1] - dy[drow + i1])
                dp1[drow + i1] = dp1_next
    for i0 in range(first, last):
        row = i0 * W
        row2 = 2 * i0 * n
        for i1 in simd(0, W):
            p1_ = p1[row + i1]
            p1_next = from_relax_ * p1_ + from_relax_sigma1_ * (one_over_sigma1_ * p1_ + forward[row2 + 2 * i1] - y[row + i1])
            p1[row + i1] = p1_next


def step_tangent(run, D, H, W, x, relax, tau, p2_X, p2_Y, p1, blur, dx, dp2_X, dp2_Y, dp1, from_relax, from_relax_sigma1, one_over_sigma1, y, dy, from_lam_sigma2, one_over_sigma2, relax_sigma2_over_sigma2_lam, from_relax_sigma2, drelax_sigma2_over_sigma2_lam):
    """One iteration of chambolle_pock, with tangents."""
    joined = run.empty(H, 2*W)
    run.zero(joined)
    djoined = run.empty(D, H, 2*W)
    run.zero(djoined)
    run.launch(step_tangent__joined, (H, W), 0, [D, H, W, 2*W], [p1, dp1, joined, djoined])
    joined2 = run.empty(2*H, 2*W)
    run.zero(joined2)
    djoined2 = run.empty(D, 2*H, 2*W)
    run.zero(djoined2)
    run.launch(step_tangent__joined2, (H, 2*W), 0, [D, H, 2*W, 2*H], [joined, djoined, joined2, djoined2])
    run.release(joined, djoined)
    run.call(blur.adjoint, joined2, joined2)
    run.call(blur.adjoint, djoined2, djoined2)
    w2 = run.empty(2*H, 2*W)
    dw = run.empty(D, 2*H, 2*W)
    run.launch(step_tangent__x, (2*H, 2*W), 0, [D, 2*H, 2*W, 2*W - 1, 2*H - 1], [x, relax, tau, p2_X, p2_Y, joined2, dx, dp2_X, dp2_Y, djoined2, w2, dw])
    run.release(joined2, djoined2)
    forward = run.empty(2*H, 2*W)
    run.call(blur.forward, forward, w2)
    dforward = run.empty(D, 2*H, 2*W)
    run.call(blur.forward, dforward, dw)
    run.launch(step_tangent__p2_Y, (2*H, 2*W), 0, [D, 2*H, 2*W, 2*H - 1, 2*W - 1], [from_relax, p2_Y, from_lam_sigma2, one_over_sigma2, w2, p2_X, relax_sigma2_over_sigma2_lam, from_relax_sigma2, dp2_Y, drelax_sigma2_over_sigma2_lam, dw, dp2_X])
    run.release(w2, dw)
    run.launch(step_tangent__p, (H, W), 0, [D, H, W, 2*W, 2*H], [from_relax, p1, from_relax_sigma1, one_over_sigma1, forward, y, dp1, dforward, dy])
    run.release(forward, dforward)
    return ['x', 'dx', 'p1', 'dp1', 'p2_Y', 'dp2_Y', 'p2_X', 'dp2_X']


def setup(real, xp, H, W, psf, eps):
    """What depends on the data alone."""
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (2*H) // 256
    H5 = (4*H*W) // 65536
    blur = calls.Convolution(psf, sizes=(2*H, 2*W), axes=(-2, -1), boundary='reflect', normalize=False, name='psf')
    L1 = real(blur.norm())
    t = L1 * L1
    L2 = t + 8.000000000000002
    t2 = t > 0.0
    t3 = real(4*H*W)
    t4 = views.total(psf, (-2, -1))
    t5 = real(H*W) * (t4 * t4)
    t6 = 6.249999999999998 * t
    return {
        'blur': blur,
        'L1': L1,
        'L1_L1': t,
        'L2': L2,
        'from_L1': xp.where(t2, 1 / t, 0.0),
        'from_L1_2': 0.0001 * t * t3,
        'from_psf': t4,
        'from_psf2': t5,
        'from_psf3': 1 / t5,
        'from_sizes': 1 / t3,
        'from_L1_3': xp.where(t2, t, 1.0),
        'from_eps': xp.where(eps > 1e-10, real(1e+19), 1e+154),
        'from_sizes2': xp.sqrt(t3),
        'from_L1_4': xp.where(t6 > 0.0, t6, xp.inf),
        'from_sizes3': xp.where(real(min(1, H2, H3)) > 0.0, real(1.391805812445612), 1.0),
        'from_sizes4': xp.where(real(min(1, H4, H5)) > 0.0, real(1.391805812445612), 1.0),
        'from_eps2': 4.0 * eps,
    }


@kernel.reaching()
def absorb__total(first, last, H, W, from_psf, y, total):
    from_psf_ = from_psf[0]
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            value = from_psf_ * y[row + i1]
            total[i0] += value


@kernel.reaching()
def absorb__joined(first, last, H, W, n, y, from_L1_2, from_psf2, total, from_psf3, from_psf, joined):
    t = where(from_L1_2[0] < from_psf2[0], total[0] * from_psf3[0], real(0.0)) * from_psf[0]
    for i0 in range(first, last):
        row = i0 * W
        row2 = i0 * n
        for i1 in simd(0, W):
            value = y[row + i1] - t
            joined[row2 + 2 * i1] = value


@kernel.reaching()
def absorb__total2(first, last, n, n2, from_L1, joined2, total2):
    from_L1_ = from_L1[0]
    for i0 in range(first, last):
        row = i0 * n2
        for i1 in simd(0, n2):
            t = from_L1_ * joined2[row + i1]
            value = t * t
            total2[i0] += value


@kernel
def absorb__from_L1_y(first, last, total2, from_sizes, from_L1_2, from_psf2, total, from_psf3, from_L1_3, from_eps, from_sizes2, from_psf, from_L1_y3, from_L1_y2, from_L1_y, from_L1_psf2, from_L1_psf):
    t = where(from_L1_2[0] < from_psf2[0], total[0] * from_psf3[0], real(0.0))
    t2 = sqrt(total2[0] * from_sizes[0]) + real(1e-05) * absolute(t)
    t3 = where(t2 > real(0.0), t2, real(1.0))
    t4 = t3 * from_L1_3[0]
    from_eps_ = from_eps[0]
    test = (where(t4 < t3, t4, t3) * from_eps_ > real(3.0)) & (where(t3 < t4, t4, t3) * from_sizes2[0] < from_eps_)
    value = real(1) / t3
    value2 = where(test, real(1.0), real(0.0))
    value3 = t * from_psf[0]
    from_L1_y3[0] = value
    from_L1_y2[0] = value2
    from_L1_y[0] = t3
    from_L1_psf2[0] = value3
    from_L1_psf[0] = t


def absorb(run, H, W, from_L1_2, from_psf2, from_psf, y, from_psf3, from_L1, blur, from_sizes, from_L1_3, from_eps, from_sizes2):
    """What depends on the measurements."""
    total = run.empty()
    run.launch(absorb__total, (H, W), 0, [H, W], [from_psf, y], [total])
    joined = run.empty(H, 2*W)
    run.zero(joined)
    run.launch(absorb__joined, (H, W), 0, [H, W, 2*W], [y, from_L1_2, from_psf2, total, from_psf3, from_psf, joined])
    joined2 = run.empty(2*H, 2*W)
    run.zero(joined2)
    run.launch(step__joined2, (H, 2*W), 0, [H, 2*W], [joined, joined2])
    run.release(joined)
    run.call(blur.adjoint, joined2, joined2)
    total2 = run.empty()
    run.launch(absorb__total2, (2*H, 2*W), 0, [2*H, 2*W], [from_L1, joined2], [total2])
    run.release(joined2)
    from_L1_y3 = run.output('from_L1_y3')
    from_L1_y2 = run.output('from_L1_y2')
    from_L1_y = run.output('from_L1_y')
    from_L1_psf2 = run.output('from_L1_psf2')
    from_L1_psf = run.output('from_L1_psf')
    run.launch(absorb__from_L1_y, (), None, [], [total2, from_sizes, from_L1_2, from_psf2, total, from_psf3, from_L1_3, from_eps, from_sizes2, from_psf, from_L1_y3, from_L1_y2, from_L1_y, from_L1_psf2, from_L1_psf])
    run.release(total2, total)
    return ['from_L1_psf', 'from_L1_psf2', 'from_L1_y', 'from_L1_y2', 'from_L1_y3']


@kernel.reaching()
def absorb_tangent__dtotal(first, last, D, H, W, from_psf, dy, dtotal):
    from_psf_ = from_psf[0]
    for i0 in range(first, last):
        row = i0 * W
        for d in range(D):
            drow = d * W * H + row
            for i1 in simd(0, W):
                dvalue = from_psf_ * dy[drow + i1]
                dtotal[i0 * D + d] += dvalue


@kernel
def absorb_tangent__dfrom_psf_L(first, last, D, from_psf, from_L1_2, from_psf2, from_psf3, dtotal, dfrom_psf_L1, dfrom_L1_psf):
    for d in range(D):
        dt = where(from_L1_2[0] < from_psf2[0], from_psf3[0] * dtotal[d], real(0.0))
        dvalue = from_psf[0] * dt
        dfrom_psf_L1[d] = dvalue
        dfrom_L1_psf[d] = dt


def absorb_tangent(run, D, H, W, from_L1_2, from_psf2, from_psf3, from_psf, dy):
    """What depends on the measurements: tangents."""
    dtotal = run.empty(D)
    run.launch(absorb_tangent__dtotal, (H, W), 0, [D, H, W], [from_psf, dy], [dtotal])
    dfrom_psf_L1 = run.output('dfrom_psf_L1', D)
    dfrom_L1_psf = run.output('dfrom_L1_psf', D)
    run.launch(absorb_tangent__dfrom_psf_L, (), None, [D], [from_psf, from_L1_2, from_psf2, from_psf3, dtotal, dfrom_psf_L1, dfrom_L1_psf])
    run.release(dtotal)
    return ['dfrom_L1_psf', 'dfrom_psf_L1']


@kernel
def prepare__from_sigma2_L(first, last, sigma2, from_L1_y, from_sizes2, sigma1, L1, tau, from_L1_4, lam, from_L1_y3, L1_L1, held_tau, relax, from_sigma2_L1, from_sigma1_L1, from_tau, from_L1_lam2, from_L1_lam, from_held_tau, from_relax_sigma2, from_sigma2_lam, relax_sigma2_over_sigma2_lam, sigma2_over_sigma2_lam, from_lam_sigma2, one_over_sigma2, from_relax_sigma1, from_sigma1, one_over_sigma1, from_relax):
    sigma2_ = sigma2[0]
    from_L1_y_ = from_L1_y[0]
    from_sizes2_ = from_sizes2[0]
    sigma1_ = sigma1[0]
    from_L1_4_ = from_L1_4[0]
    lam_ = lam[0]
    t = lam_ * from_L1_y3[0]
    t2 = where(from_L1_4_ < t, from_L1_4_, t)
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


def prepare(run, relax, sigma1, sigma2, lam, held_tau, from_L1_4, from_L1_y3, L1_L1, tau, L1, from_L1_y, from_sizes2):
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
    run.launch(prepare__from_sigma2_L, (), None, [], [sigma2, from_L1_y, from_sizes2, sigma1, L1, tau, from_L1_4, lam, from_L1_y3, L1_L1, held_tau, relax, from_sigma2_L1, from_sigma1_L1, from_tau, from_L1_lam2, from_L1_lam, from_held_tau, from_relax_sigma2, from_sigma2_lam, relax_sigma2_over_sigma2_lam, sigma2_over_sigma2_lam, from_lam_sigma2, one_over_sigma2, from_relax_sigma1, from_sigma1, one_over_sigma1, from_relax])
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


@kernel.reaching()
def normal__djoined(first, last, D, H, W, n, vector_, djoined):
    for i0 in range(first, last):
        row = i0 * W
        row2 = i0 * n
        for d in range(D):
            drow = d * W * H + row
            drow2 = d * n * H + row2
            for i1 in simd(0, W):
                dvalue = vector_[drow + i1]
                djoined[drow2 + 2 * i1] = dvalue


@kernel.reaching(djoined2=(2, 0, 0))
def normal__djoined2(first, last, D, H, n, n2, djoined, djoined2):
    for i0 in range(first, last):
        row = i0 * n
        row2 = 2 * i0 * n
        for d in range(D):
            drow = d * n * H + row
            drow2 = d * n * n2 + row2
            for i1 in simd(0, n):
                dvalue = djoined[drow + i1]
                djoined2[drow2 + i1] = dvalue


@kernel.reaching(djoined2=(2, 0, 0))
def normal__normal(first, last, D, H, W, n, n2, djoined2, normal_):
    for i0 in range(first, last):
        row = 2 * i0 * n
        row2 = i0 * W
        for d in range(D):
            drow = d * n * n2 + row
            drow2 = d * W * H + row2
            for i1 in simd(0, W):
                dvalue = djoined2[drow + 2 * i1]
                normal_[drow2 + i1] = dvalue


def normal(run, D, H, W, vector, blur):
    """The operator after its adjoint."""
    djoined = run.empty(D, H, 2*W)
    run.zero(djoined)
    run.launch(normal__djoined, (H, W), 0, [D, H, W, 2*W], [vector, djoined])
    djoined2 = run.empty(D, 2*H, 2*W)
    run.zero(djoined2)
    run.launch(normal__djoined2, (H, 2*W), 0, [D, H, 2*W, 2*H], [djoined, djoined2])
    run.release(djoined)
    run.call(blur.adjoint, djoined2, djoined2)
    run.call(blur.forward, djoined2, djoined2)
    normal_ = run.output('normal', D, H, W)
    run.launch(normal__normal, (H, W), 0, [D, H, W, 2*W, 2*H], [djoined2, normal_])
    run.release(djoined2)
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
def settings__checks_hold(first, last, lam, held_tau, held_sigma1, L2, held_sigma2, from_L1_4, from_L1_y3, L1_L1, held_relax, from_L1_y2, from_L1_y, checks_hold, spread_, relax, tau, sigma2, sigma1):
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
    from_L1_4_ = from_L1_4[0]
    t5 = lam_ * from_L1_y3[0]
    t6 = where(from_L1_4_ < t5, from_L1_4_, t5)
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


def settings(run, held_sigma1, held_tau, L2, held_sigma2, from_L1_4, lam, from_L1_y3, L1_L1, held_relax, from_L1_y, from_L1_y2):
    """The settings that are not held."""
    checks_hold = run.output('checks hold')
    spread_ = run.output('spread')
    relax = run.output('relax')
    tau = run.output('tau')
    sigma2 = run.output('sigma2')
    sigma1 = run.output('sigma1')
    run.launch(settings__checks_hold, (), None, [], [lam, held_tau, held_sigma1, L2, held_sigma2, from_L1_4, from_L1_y3, L1_L1, held_relax, from_L1_y2, from_L1_y, checks_hold, spread_, relax, tau, sigma2, sigma1])
    return ['sigma1', 'sigma2', 'tau', 'relax', 'spread', 'checks hold']


@kernel.reaching()
def start__p(first, last, H, W, n, y, from_L1_psf2, joined, p1):
    from_L1_psf2_ = from_L1_psf2[0]
    value2 = real(0.0)
    for i0 in range(first, last):
        row = i0 * W
        row2 = i0 * n
        for i1 in simd(0, W):
            value = y[row + i1] - from_L1_psf2_
            joined[row2 + 2 * i1] = value
            p1[row + i1] = value2


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start__p1_before(first, last, n, W, p1_before):
    value = real(0.0)
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            p1_before[row + i1] = value


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start__p2_Y_before(first, last, n, n2, p2_Y_before, p2_X_before):
    t = real(0.0)
    for i0 in range(first, last):
        row = i0 * n2
        for i1 in simd(0, n2):
            p2_Y_before[row + i1] = t
            p2_X_before[row + i1] = t


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start__x(first, last, n, n2, from_L1, joined2, from_L1_psf, x):
    from_L1_ = from_L1[0]
    from_L1_psf_ = from_L1_psf[0]
    for i0 in range(first, last):
        row = i0 * n2
        for i1 in simd(0, n2):
            value = from_L1_ * joined2[row + i1] + from_L1_psf_
            x[row + i1] = value


@kernel
def start__x_before(first, last, n, n2, n3, n4, n5, n6, n7, n8, n9, n10, x, x_before):
    test = real(n5) > real(0.0)
    for i0 in range(first, last):
        inside = i0 * n3 < n4
        row = i0 * n3 * n2
        inside2 = i0 * n3 + n5 < n4
        row2 = i0 * n3 * n2 + n5 * n2
        inside3 = i0 * n3 + n6 < n4
        row3 = i0 * n3 * n2 + n6 * n2
        inside4 = i0 * n3 + n7 < n4
        row4 = i0 * n3 * n2 + n7 * n2
        inside5 = i0 * n3 + n8 < n4
        row5 = i0 * n3 * n2 + n8 * n2
        inside6 = i0 * n3 + n9 < n4
        row6 = i0 * n3 * n2 + n9 * n2
        inside7 = i0 * n3 + n10 < n4
        row7 = i0 * n3 * n2 + n10 * n2
        row8 = i0 * n2
        for i1 in simd(0, n2):
            t = read(x, row2 + i1, inside2) + read(x, row3 + i1, inside3) + real(-0.5857864376269049) * read(x, row4 + i1, inside4)
            t2 = t + real(-0.5857864376269049) * read(x, row5 + i1, inside5) + read(x, row6 + i1, inside6)
            t3 = read(x, row + i1, inside) + where(test, t2 + real(-0.5857864376269049) * read(x, row7 + i1, inside7), real(0.0))
            x_before[row8 + i1] = t3


def start(run, H, W, from_L1, y, from_L1_psf2, blur, from_L1_psf):
    """The first state."""
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    H5 = (2*H) // 256
    H6 = (4*H*W) // 65536
    H7 = (2*H + 6*min(1, H5, H6)) // (6*min(1, H5, H6) + 1)
    joined = run.empty(H, 2*W)
    run.zero(joined)
    p1 = run.output('p1', H, W)
    run.launch(start__p, (H, W), 0, [H, W, 2*W], [y, from_L1_psf2, joined, p1])
    p1_before = run.output('p1_before', H4, W)
    run.launch(start__p1_before, (H4, W), 0, [H4, W], [p1_before])
    p2_Y_before = run.output('p2_Y_before', H7, 2*W)
    p2_X_before = run.output('p2_X_before', H7, 2*W)
    run.launch(start__p2_Y_before, (H7, 2*W), 0, [H7, 2*W], [p2_Y_before, p2_X_before])
    p2_Y = run.output('p2_Y', 2*H, 2*W)
    p2_X = run.output('p2_X', 2*H, 2*W)
    run.launch(start__p2_Y_before, (2*H, 2*W), 0, [2*H, 2*W], [p2_Y, p2_X])
    joined2 = run.empty(2*H, 2*W)
    run.zero(joined2)
    run.launch(step__joined2, (H, 2*W), 0, [H, 2*W], [joined, joined2])
    run.release(joined)
    run.call(blur.adjoint, joined2, joined2)
    x = run.output('x', 2*H, 2*W)
    run.launch(start__x, (2*H, 2*W), 0, [2*H, 2*W], [from_L1, joined2, from_L1_psf, x])
    run.release(joined2)
    x_before = run.output('x_before', H7, 2*W)
    run.launch(start__x_before, (H7, 2*W), 0, [H7, 2*W, 6*min(1, H5, H6) + 1, 2*H, min(1, H5, H6), 2*min(1, H5, H6), 3*min(1, H5, H6), 4*min(1, H5, H6), 5*min(1, H5, H6), 6*min(1, H5, H6)], [x, x_before])
    return ['x', 'p1', 'p2_Y', 'p2_X', 'p1_before', 'x_before', 'p2_Y_before', 'p2_X_before']


@kernel
def adapt__p1_before(first, last, n, W, n2, H, n3, n4, n5, n6, n7, n8, p1, p1_before, total):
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
            t = read(p1, row2 + i1, inside2) + read(p1, row3 + i1, inside3) + real(-0.5857864376269049) * read(p1, row4 + i1, inside4)
            t2 = t + real(-0.5857864376269049) * read(p1, row5 + i1, inside5) + read(p1, row6 + i1, inside6)
            t3 = read(p1, row + i1, inside) + where(test, t2 + real(-0.5857864376269049) * read(p1, row7 + i1, inside7), real(0.0))
            t4 = t3 - p1_before[row8 + i1]
            value = t4 * t4
            p1_before[row8 + i1] = t3
            total[0] += value


@kernel
def adapt__x_before(first, last, n, n2, n3, n4, n5, n6, n7, n8, n9, n10, x, x_before, p2_Y, p2_X, p2_Y_before, p2_X_before, total2, total3):
    test = real(n5) > real(0.0)
    for i0 in range(first, last):
        inside = i0 * n3 < n4
        row = i0 * n3 * n2
        inside2 = i0 * n3 + n5 < n4
        row2 = i0 * n3 * n2 + n5 * n2
        inside3 = i0 * n3 + n6 < n4
        row3 = i0 * n3 * n2 + n6 * n2
        inside4 = i0 * n3 + n7 < n4
        row4 = i0 * n3 * n2 + n7 * n2
        inside5 = i0 * n3 + n8 < n4
        row5 = i0 * n3 * n2 + n8 * n2
        inside6 = i0 * n3 + n9 < n4
        row6 = i0 * n3 * n2 + n9 * n2
        inside7 = i0 * n3 + n10 < n4
        row7 = i0 * n3 * n2 + n10 * n2
        row8 = i0 * n2
        for i1 in simd(0, n2):
            t = read(x, row2 + i1, inside2) + read(x, row3 + i1, inside3) + real(-0.5857864376269049) * read(x, row4 + i1, inside4)
            t2 = t + real(-0.5857864376269049) * read(x, row5 + i1, inside5) + read(x, row6 + i1, inside6)
            t3 = read(x, row + i1, inside) + where(test, t2 + real(-0.5857864376269049) * read(x, row7 + i1, inside7), real(0.0))
            t4 = t3 - x_before[row8 + i1]
            t5 = read(p2_Y, row2 + i1, inside2) + read(p2_Y, row3 + i1, inside3) + real(-0.5857864376269049) * read(p2_Y, row4 + i1, inside4)
            t6 = t5 + real(-0.5857864376269049) * read(p2_Y, row5 + i1, inside5) + read(p2_Y, row6 + i1, inside6)
            t7 = read(p2_Y, row + i1, inside) + where(test, t6 + real(-0.5857864376269049) * read(p2_Y, row7 + i1, inside7), real(0.0))
            t8 = read(p2_X, row2 + i1, inside2) + read(p2_X, row3 + i1, inside3) + real(-0.5857864376269049) * read(p2_X, row4 + i1, inside4)
            t9 = t8 + real(-0.5857864376269049) * read(p2_X, row5 + i1, inside5) + read(p2_X, row6 + i1, inside6)
            t10 = read(p2_X, row + i1, inside) + where(test, t9 + real(-0.5857864376269049) * read(p2_X, row7 + i1, inside7), real(0.0))
            t11 = t7 - p2_Y_before[row8 + i1]
            t12 = t10 - p2_X_before[row8 + i1]
            value = t4 * t4
            value2 = t11 * t11 + t12 * t12
            x_before[row8 + i1] = t3
            total2[0] += value
            p2_Y_before[row8 + i1] = t7
            p2_X_before[row8 + i1] = t10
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


def adapt(run, H, W, from_held_tau, sigma1, from_sizes3, p1, p1_before, L1, from_sizes4, x, x_before, one_over_sigma1, sigma2, from_L1_lam, p2_Y, p2_Y_before, p2_X, p2_X_before, one_over_sigma2, from_L1_lam2):
    """New settings, from how the state has moved."""
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    H5 = (2*H) // 256
    H6 = (4*H*W) // 65536
    H7 = (2*H + 6*min(1, H5, H6)) // (6*min(1, H5, H6) + 1)
    total = run.empty()
    run.launch(adapt__p1_before, (H4, W), 0, [H4, W, 6*min(1, H2, H3) + 1, H, min(1, H2, H3), 2*min(1, H2, H3), 3*min(1, H2, H3), 4*min(1, H2, H3), 5*min(1, H2, H3), 6*min(1, H2, H3)], [p1, p1_before], [total])
    total2 = run.empty()
    total3 = run.empty()
    run.launch(adapt__x_before, (H7, 2*W), 0, [H7, 2*W, 6*min(1, H5, H6) + 1, 2*H, min(1, H5, H6), 2*min(1, H5, H6), 3*min(1, H5, H6), 4*min(1, H5, H6), 5*min(1, H5, H6), 6*min(1, H5, H6)], [x, x_before, p2_Y, p2_X, p2_Y_before, p2_X_before], [total2, total3])
    next_held_sigma2 = run.output('next held_sigma2')
    next_held_sigma1 = run.output('next held_sigma1')
    run.launch(adapt__next_held_sigma, (), None, [], [from_held_tau, sigma2, from_L1_lam, from_sizes4, total3, total2, one_over_sigma2, from_L1_lam2, sigma1, from_sizes3, total, L1, one_over_sigma1, next_held_sigma2, next_held_sigma1])
    run.release(total3, total2, total)
    return ['next held_sigma1', 'next held_sigma2', 'p1_before', 'x_before', 'p2_Y_before', 'p2_X_before']


@kernel.reaching(p2_Y=(1, -1, 0))
def review__total(first, last, n, n2, n3, n4, x, p2_X, p2_Y, total, total2):
    for i0 in range(first, last):
        row = i0 * n2
        inside3 = i0 < n4
        inside4 = i0 - 1 >= 0
        row2 = i0 * n2 - n2
        for i1 in simd(0, n2):
            x_ = x[row + i1]
            inside = i1 - 1 >= 0
            inside2 = i1 < n3
            t = read(p2_X, row + i1 - 1, inside) - read(p2_X, row + i1, inside2) - read(p2_Y, row + i1, inside3)
            t2 = t + read(p2_Y, row2 + i1, inside4)
            value = x_ * x_
            value2 = t2 * t2
            total[i0] += value
            total2[i0] += value2


@kernel.reaching(p2_Y=(1, -1, 0))
def review__w(first, last, n, n2, n3, n4, x, tau, p2_X, p2_Y, joined2, w2, total3, total4):
    tau_ = tau[0]
    for i0 in range(first, last):
        row = i0 * n2
        inside3 = i0 < n4
        inside4 = i0 - 1 >= 0
        row2 = i0 * n2 - n2
        for i1 in simd(0, n2):
            x_ = x[row + i1]
            inside = i1 - 1 >= 0
            inside2 = i1 < n3
            t = read(p2_X, row + i1 - 1, inside) - read(p2_X, row + i1, inside2) - read(p2_Y, row + i1, inside3)
            joined2_ = joined2[row + i1]
            t2 = x_ - tau_ * (t + read(p2_Y, row2 + i1, inside4) + joined2_)
            t3 = where(t2 < real(0.0), real(0.0), t2)
            u = where(t3 > real(255.0), real(255.0), t3)
            w = real(2.0) * u - x_
            t4 = u - x_
            value = t4 * t4
            value2 = joined2_ * joined2_
            total3[i0] += value
            total4[i0] += value2
            w2[row + i1] = w


@kernel.reaching(w2=(1, 0, 1))
def review__total2(first, last, n, n2, n3, n4, from_lam_sigma2, one_over_sigma2, p2_Y, w2, p2_X, sigma2_over_sigma2_lam, from_sigma2_lam, total5):
    one_over_sigma2_ = one_over_sigma2[0]
    from_lam_sigma2_ = from_lam_sigma2[0]
    sigma2_over_sigma2_lam_ = sigma2_over_sigma2_lam[0]
    from_sigma2_lam_ = from_sigma2_lam[0]
    for i0 in range(first, last):
        row = i0 * n2
        inside = i0 < n3
        row2 = i0 * n2 + n2
        for i1 in simd(0, n2):
            p2_Y_ = p2_Y[row + i1]
            t = one_over_sigma2_ * p2_Y_ + (read(w2, row2 + i1, inside) - read(w2, row + i1, inside))
            p2_X_ = p2_X[row + i1]
            inside2 = i1 < n4
            t2 = one_over_sigma2_ * p2_X_ + (read(w2, row + i1 + 1, inside2) - read(w2, row + i1, inside2))
            r = sqrt(t * t + t2 * t2)
            t3 = where(from_lam_sigma2_ < r, sigma2_over_sigma2_lam_ * (real(1) / r), from_sigma2_lam_)
            q2_Y = t3 * t
            q2_X = t3 * t2
            t4 = q2_Y - p2_Y_
            t5 = q2_X - p2_X_
            value = t4 * t4 + t5 * t5
            total5[i0] += value


@kernel.reaching(forward=(2, 0, 0))
def review__total3(first, last, H, W, n, from_sigma1, one_over_sigma1, p1, forward, y, total6):
    from_sigma1_ = from_sigma1[0]
    one_over_sigma1_ = one_over_sigma1[0]
    for i0 in range(first, last):
        row = i0 * W
        row2 = 2 * i0 * n
        for i1 in simd(0, W):
            p1_ = p1[row + i1]
            q1 = from_sigma1_ * (one_over_sigma1_ * p1_ + forward[row2 + 2 * i1] - y[row + i1])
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


def review(run, H, W, x, tau, p2_X, p2_Y, p1, blur, from_eps2, from_tau, from_sigma1, one_over_sigma1, y, from_sigma1_L1, from_lam_sigma2, one_over_sigma2, sigma2_over_sigma2_lam, from_sigma2_lam, from_sigma2_L1):
    """How far the state is from optimal."""
    joined = run.empty(H, 2*W)
    run.zero(joined)
    run.launch(step__joined, (H, W), 0, [H, W, 2*W], [p1, joined])
    total = run.empty()
    total2 = run.empty()
    run.launch(review__total, (2*H, 2*W), 0, [2*H, 2*W, 2*W - 1, 2*H - 1], [x, p2_X, p2_Y], [total, total2])
    joined2 = run.empty(2*H, 2*W)
    run.zero(joined2)
    run.launch(step__joined2, (H, 2*W), 0, [H, 2*W], [joined, joined2])
    run.release(joined)
    run.call(blur.adjoint, joined2, joined2)
    total3 = run.empty()
    total4 = run.empty()
    w2 = run.empty(2*H, 2*W)
    run.launch(review__w, (2*H, 2*W), 0, [2*H, 2*W, 2*W - 1, 2*H - 1], [x, tau, p2_X, p2_Y, joined2, w2], [total3, total4])
    run.release(joined2)
    forward = run.empty(2*H, 2*W)
    run.call(blur.forward, forward, w2)
    total5 = run.empty()
    run.launch(review__total2, (2*H, 2*W), 0, [2*H, 2*W, 2*H - 1, 2*W - 1], [from_lam_sigma2, one_over_sigma2, p2_Y, w2, p2_X, sigma2_over_sigma2_lam, from_sigma2_lam], [total5])
    run.release(w2)
    total6 = run.empty()
    run.launch(review__total3, (H, W), 0, [H, W, 2*W], [from_sigma1, one_over_sigma1, p1, forward, y], [total6])
    run.release(forward)
    residual_2 = run.output('residual 2')
    residual_1 = run.output('residual 1')
    residual_0 = run.output('residual 0')
    run.launch(review__residual, (), None, [], [total5, from_sigma2_L1, total6, from_sigma1_L1, total3, from_eps2, total, from_tau, total4, total2, residual_2, residual_1, residual_0])
    run.release(total5, total6, total3, total, total4, total2)
    return ['residual 0', 'residual 1', 'residual 2']


@kernel.joining(top=1, bottom=1)
@kernel.reaching(p2_Y=(1, -1, 0))
def signal__signal(first, last, n, n2, n3, n4, x, tau, p2_X, p2_Y, joined2, signal_):
    tau_ = tau[0]
    for i0 in range(first, last):
        row = i0 * n2
        inside3 = i0 < n4
        inside4 = i0 - 1 >= 0
        row2 = i0 * n2 - n2
        for i1 in simd(0, n2):
            inside = i1 - 1 >= 0
            inside2 = i1 < n3
            t = read(p2_X, row + i1 - 1, inside) - read(p2_X, row + i1, inside2) - read(p2_Y, row + i1, inside3)
            t2 = x[row + i1] - tau_ * (t + read(p2_Y, row2 + i1, inside4) + joined2[row + i1])
            t3 = where(t2 < real(0.0), real(0.0), t2)
            u = where(t3 > real(255.0), real(255.0), t3)
            signal_[row + i1] = u


def signal(run, H, W, x, tau, p2_X, p2_Y, p1, blur):
    """The main result."""
    joined = run.empty(H, 2*W)
    run.zero(joined)
    run.launch(step__joined, (H, W), 0, [H, W, 2*W], [p1, joined])
    joined2 = run.empty(2*H, 2*W)
    run.zero(joined2)
    run.launch(step__joined2, (H, 2*W), 0, [H, 2*W], [joined, joined2])
    run.release(joined)
    run.call(blur.adjoint, joined2, joined2)
    signal_ = run.output('signal', 2*H, 2*W)
    run.launch(signal__signal, (2*H, 2*W), 0, [2*H, 2*W, 2*W - 1, 2*H - 1], [x, tau, p2_X, p2_Y, joined2, signal_])
    run.release(joined2)
    return ['signal']


@kernel.reaching(u=(2, 0, 0))
def predict__prediction(first, last, H, W, n, u, prediction_):
    for i0 in range(first, last):
        row = 2 * i0 * n
        row2 = i0 * W
        for i1 in simd(0, W):
            value = u[row + 2 * i1]
            prediction_[row2 + i1] = value


def predict(run, H, W, x, tau, p2_X, p2_Y, p1, blur):
    """The measurements that the result explains."""
    joined = run.empty(H, 2*W)
    run.zero(joined)
    run.launch(step__joined, (H, W), 0, [H, W, 2*W], [p1, joined])
    joined2 = run.empty(2*H, 2*W)
    run.zero(joined2)
    run.launch(step__joined2, (H, 2*W), 0, [H, 2*W], [joined, joined2])
    run.release(joined)
    run.call(blur.adjoint, joined2, joined2)
    u = run.empty(2*H, 2*W)
    run.launch(signal__signal, (2*H, 2*W), 0, [2*H, 2*W, 2*W - 1, 2*H - 1], [x, tau, p2_X, p2_Y, joined2, u])
    run.release(joined2)
    run.call(blur.forward, u, u)
    prediction_ = run.output('prediction', H, W)
    run.launch(predict__prediction, (H, W), 0, [H, W, 2*W], [u, prediction_])
    run.release(u)
    return ['prediction']


@kernel.reaching()
def results__total(first, last, n, n2, x, p2_Y, p2_X, total):
    for i0 in range(first, last):
        row = i0 * n2
        for i1 in simd(0, n2):
            t = where(isfinite(x[row + i1]), real(0.0), real(1.0)) + where(isfinite(p2_Y[row + i1]), real(0.0), real(1.0))
            value = t + where(isfinite(p2_X[row + i1]), real(0.0), real(1.0))
            total[i0] += value


@kernel.reaching()
def results__joined(first, last, H, W, n, p1, joined, total2):
    for i0 in range(first, last):
        row = i0 * W
        row2 = i0 * n
        for i1 in simd(0, W):
            p1_ = p1[row + i1]
            value = where(isfinite(p1_), real(0.0), real(1.0))
            joined[row2 + 2 * i1] = p1_
            total2[i0] += value


@kernel.reaching(u=(1, 0, 1))
def results__value(first, last, n, n2, n3, n4, u, value):
    for i0 in range(first, last):
        inside = i0 < n3
        row = i0 * n2 + n2
        row2 = i0 * n2
        for i1 in simd(0, n2):
            t = read(u, row + i1, inside) - read(u, row2 + i1, inside)
            inside2 = i1 < n4
            t2 = read(u, row2 + i1 + 1, inside2) - read(u, row2 + i1, inside2)
            r = sqrt(t * t + t2 * t2)
            value[i0] += r


@kernel.reaching(forward=(2, 0, 0))
def results__value2(first, last, H, W, n, forward, y, value2):
    for i0 in range(first, last):
        row = 2 * i0 * n
        row2 = i0 * W
        for i1 in simd(0, W):
            t = forward[row + 2 * i1] - y[row2 + i1]
            value = t * t
            value2[i0] += value


@kernel
def results__state_faults(first, last, total, total2, value2, lam, value, state_faults, objective_):
    value3 = total[0] + total2[0]
    value4 = real(0.5) * value2[0] + lam[0] * value[0]
    state_faults[0] = value3
    objective_[0] = value4


def results(run, H, W, x, tau, p2_X, p2_Y, p1, blur, y, lam):
    """The other results, the objective, and how much of the state is not finite."""
    total = run.empty()
    run.launch(results__total, (2*H, 2*W), 0, [2*H, 2*W], [x, p2_Y, p2_X], [total])
    joined = run.empty(H, 2*W)
    run.zero(joined)
    total2 = run.empty()
    run.launch(results__joined, (H, W), 0, [H, W, 2*W], [p1, joined], [total2])
    joined2 = run.empty(2*H, 2*W)
    run.zero(joined2)
    run.launch(step__joined2, (H, 2*W), 0, [H, 2*W], [joined, joined2])
    run.release(joined)
    run.call(blur.adjoint, joined2, joined2)
    u = run.empty(2*H, 2*W)
    run.launch(signal__signal, (2*H, 2*W), 0, [2*H, 2*W, 2*W - 1, 2*H - 1], [x, tau, p2_X, p2_Y, joined2, u])
    run.release(joined2)
    forward = run.empty(2*H, 2*W)
    run.call(blur.forward, forward, u)
    value = run.empty()
    run.launch(results__value, (2*H, 2*W), 0, [2*H, 2*W, 2*H - 1, 2*W - 1], [u], [value])
    run.release(u)
    value2 = run.empty()
    run.launch(results__value2, (H, W), 0, [H, W, 2*W], [forward, y], [value2])
    run.release(forward)
    state_faults = run.output('state faults')
    objective_ = run.output('objective')
    run.launch(results__state_faults, (), None, [], [total, total2, value2, lam, value, state_faults, objective_])
    run.release(total, total2, value2, value)
    return ['objective', 'state faults']


def measure(H, W, true_x, blur):
    """The measurements of a known signal, without noise."""
    return {
        'measured': views.crop(views.crop(blur.forward(true_x), -2, 0, H, 2), -1, 0, W, 2),
    }


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start_tangent__p2_Y(first, last, D, n, n2, p2_Y, dp2_X, p2_X, dp2_Y):
    t = real(0.0)
    for i0 in range(first, last):
        row = i0 * n2
        for d in range(D):
            drow = d * n2 * n + row
            for i1 in simd(0, n2):
                dp2_X[drow + i1] = t
                dp2_Y[drow + i1] = t
    for i0 in range(first, last):
        row = i0 * n2
        for i1 in simd(0, n2):
            p2_Y[row + i1] = t
            p2_X[row + i1] = t


@kernel.reaching()
def start_tangent__p(first, last, D, H, W, n, y, from_L1_psf2, dy, dfrom_psf_L1, joined, djoined, p1, dp1):
    from_L1_psf2_ = from_L1_psf2[0]
    t = real(0.0)
    for i0 in range(first, last):
        row = i0 * W
        row2 = i0 * n
        for d in range(D):
            drow = d * W * H + row
            dfrom_psf_L1_ = dfrom_psf_L1[d]
            drow2 = d * n * H + row2
            for i1 in simd(0, W):
                dvalue = dy[drow + i1] - dfrom_psf_L1_
                djoined[drow2 + 2 * i1] = dvalue
                dp1[drow + i1] = t
    for i0 in range(first, last):
        row = i0 * W
        row2 = i0 * n
        for i1 in simd(0, W):
            value = y[row + i1] - from_L1_psf2_
            joined[row2 + 2 * i1] = value
            p1[row + i1] = t


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start_tangent__x(first, last, D, n, n2, from_L1, joined2, from_L1_psf, djoined2, dfrom_L1_psf, x, dx):
    from_L1_ = from_L1[0]
    from_L1_psf_ = from_L1_psf[0]
    for i0 in range(first, last):
        row = i0 * n2
        for d in range(D):
            drow = d * n2 * n + row
            dfrom_L1_psf_ = dfrom_L1_psf[d]
            for i1 in simd(0, n2):
                dvalue = from_L1_ * djoined2[drow + i1] + dfrom_L1_psf_
                dx[drow + i1] = dvalue
    for i0 in range(first, last):
        row = i0 * n2
        for i1 in simd(0, n2):
            value = from_L1_ * joined2[row + i1] + from_L1_psf_
            x[row + i1] = value


def start_tangent(run, D, H, W, from_L1, y, from_L1_psf2, blur, from_L1_psf, dy, dfrom_psf_L1, dfrom_L1_psf):
    """The first state, with tangents."""
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    H5 = (2*H) // 256
    H6 = (4*H*W) // 65536
    H7 = (2*H + 6*min(1, H5, H6)) // (6*min(1, H5, H6) + 1)
    p1_before = run.output('p1_before', H4, W)
    run.launch(start__p1_before, (H4, W), 0, [H4, W], [p1_before])
    p2_Y_before = run.output('p2_Y_before', H7, 2*W)
    p2_X_before = run.output('p2_X_before', H7, 2*W)
    run.launch(start__p2_Y_before, (H7, 2*W), 0, [H7, 2*W], [p2_Y_before, p2_X_before])
    p2_Y = run.output('p2_Y', 2*H, 2*W)
    dp2_X = run.output('dp2_X', D, 2*H, 2*W)
    p2_X = run.output('p2_X', 2*H, 2*W)
    dp2_Y = run.output('dp2_Y', D, 2*H, 2*W)
    run.launch(start_tangent__p2_Y, (2*H, 2*W), 0, [D, 2*H, 2*W], [p2_Y, dp2_X, p2_X, dp2_Y])
    joined = run.empty(H, 2*W)
    run.zero(joined)
    djoined = run.empty(D, H, 2*W)
    run.zero(djoined)
    p1 = run.output('p1', H, W)
    dp1 = run.output('dp1', D, H, W)
    run.launch(start_tangent__p, (H, W), 0, [D, H, W, 2*W], [y, from_L1_psf2, dy, dfrom_psf_L1, joined, djoined, p1, dp1])
    joined2 = run.empty(2*H, 2*W)
    run.zero(joined2)
    djoined2 = run.empty(D, 2*H, 2*W)
    run.zero(djoined2)
    run.launch(step_tangent__joined2, (H, 2*W), 0, [D, H, 2*W, 2*H], [joined, djoined, joined2, djoined2])
    run.release(joined, djoined)
    run.call(blur.adjoint, joined2, joined2)
    run.call(blur.adjoint, djoined2, djoined2)
    x = run.output('x', 2*H, 2*W)
    dx = run.output('dx', D, 2*H, 2*W)
    run.launch(start_tangent__x, (2*H, 2*W), 0, [D, 2*H, 2*W], [from_L1, joined2, from_L1_psf, djoined2, dfrom_L1_psf, x, dx])
    run.release(joined2, djoined2)
    x_before = run.output('x_before', H7, 2*W)
    run.launch(start__x_before, (H7, 2*W), 0, [H7, 2*W, 6*min(1, H5, H6) + 1, 2*H, min(1, H5, H6), 2*min(1, H5, H6), 3*min(1, H5, H6), 4*min(1, H5, H6), 5*min(1, H5, H6), 6*min(1, H5, H6)], [x, x_before])
    return [
        'x', 'dx', 'p1', 'dp1', 'p2_Y', 'dp2_Y', 'p2_X', 'dp2_X', 'p1_before', 'x_before', 'p2_Y_before',
        'p2_X_before',
    ]


@kernel.joining(top=1, bottom=1)
@kernel.reaching(p2_Y=(1, -1, 0), dp2_Y=(1, -1, 0))
def signal_tangent__signal(first, last, D, n, n2, n3, n4, x, tau, p2_X, p2_Y, joined2, dx, dp2_X, dp2_Y, djoined2, signal_, dsignal_):
    tau_ = tau[0]
    for i0 in range(first, last):
        row = i0 * n2
        inside3 = i0 < n4
        inside4 = i0 - 1 >= 0
        row2 = i0 * n2 - n2
        for d in range(D):
            drow = d * n2 * n + row
            drow2 = d * n2 * n + row2
            for i1 in simd(0, n2):
                inside = i1 - 1 >= 0
                inside2 = i1 < n3
                t = read(p2_X, row + i1 - 1, inside) - read(p2_X, row + i1, inside2) - read(p2_Y, row + i1, inside3)
                t2 = x[row + i1] - tau_ * (t + read(p2_Y, row2 + i1, inside4) + joined2[row + i1])
                test = t2 < real(0.0)
                t3 = where(test, real(0.0), t2)
                test2 = t3 > real(255.0)
                u = where(test2, real(255.0), t3)
                dt = read(dp2_X, drow + i1 - 1, inside) - read(dp2_X, drow + i1, inside2) - read(dp2_Y, drow + i1, inside3)
                dt2 = dx[drow + i1] - tau_ * (dt + read(dp2_Y, drow2 + i1, inside4) + djoined2[drow + i1])
                du = where(test2, real(0.0), where(test, real(0.0), dt2))
                signal_[row + i1] = u
                dsignal_[drow + i1] = du


def signal_tangent(run, D, H, W, x, tau, p2_X, p2_Y, p1, blur, dx, dp2_X, dp2_Y, dp1):
    """The main result, with tangents."""
    joined = run.empty(H, 2*W)
    run.zero(joined)
    djoined = run.empty(D, H, 2*W)
    run.zero(djoined)
    run.launch(step_tangent__joined, (H, W), 0, [D, H, W, 2*W], [p1, dp1, joined, djoined])
    joined2 = run.empty(2*H, 2*W)
    run.zero(joined2)
    djoined2 = run.empty(D, 2*H, 2*W)
    run.zero(djoined2)
    run.launch(step_tangent__joined2, (H, 2*W), 0, [D, H, 2*W, 2*H], [joined, djoined, joined2, djoined2])
    run.release(joined, djoined)
    run.call(blur.adjoint, joined2, joined2)
    run.call(blur.adjoint, djoined2, djoined2)
    signal_ = run.output('signal', 2*H, 2*W)
    dsignal_ = run.output('dsignal', D, 2*H, 2*W)
    run.launch(signal_tangent__signal, (2*H, 2*W), 0, [D, 2*H, 2*W, 2*W - 1, 2*H - 1], [x, tau, p2_X, p2_Y, joined2, dx, dp2_X, dp2_Y, djoined2, signal_, dsignal_])
    run.release(joined2, djoined2)
    return ['signal', 'dsignal']


@kernel.joining(top=1, bottom=1)
@kernel.reaching(p2_Y=(1, -1, 0), dp2_Y=(1, -1, 0))
def finish__x(first, last, D, n, n2, n3, n4, x, tau, p2_X, p2_Y, joined2, dx, dp2_X, dp2_Y, djoined2):
    tau_ = tau[0]
    for i0 in range(first, last):
        row = i0 * n2
        inside3 = i0 < n4
        inside4 = i0 - 1 >= 0
        row2 = i0 * n2 - n2
        for d in range(D):
            final = d == D - 1
            drow = d * n2 * n + row
            drow2 = d * n2 * n + row2
            for i1 in simd(0, n2):
                inside = i1 - 1 >= 0
                inside2 = i1 < n3
                t = read(p2_X, row + i1 - 1, inside) - read(p2_X, row + i1, inside2) - read(p2_Y, row + i1, inside3)
                t2 = x[row + i1] - tau_ * (t + read(p2_Y, row2 + i1, inside4) + joined2[row + i1])
                test = t2 < real(0.0)
                t3 = where(test, real(0.0), t2)
                test2 = t3 > real(255.0)
                u = where(test2, real(255.0), t3)
                dt = read(dp2_X, drow + i1 - 1, inside) - read(dp2_X, drow + i1, inside2) - read(dp2_Y, drow + i1, inside3)
                dt2 = dx[drow + i1] - tau_ * (dt + read(dp2_Y, drow2 + i1, inside4) + djoined2[drow + i1])
                du = where(test2, real(0.0), where(test, real(0.0), dt2))
                x[row + i1] = where(final, u, x[row + i1])
                dx[drow + i1] = du


def finish(run, D, H, W, x, tau, p2_X, p2_Y, p1, blur, dx, dp2_X, dp2_Y, dp1):
    """The main result and its tangents, in place of a state. The iteration cannot go on."""
    joined = run.empty(H, 2*W)
    run.zero(joined)
    djoined = run.empty(D, H, 2*W)
    run.zero(djoined)
    run.launch(step_tangent__joined, (H, W), 0, [D, H, W, 2*W], [p1, dp1, joined, djoined])
    joined2 = run.empty(2*H, 2*W)
    run.zero(joined2)
    djoined2 = run.empty(D, 2*H, 2*W)
    run.zero(djoined2)
    run.launch(step_tangent__joined2, (H, 2*W), 0, [D, H, 2*W, 2*H], [joined, djoined, joined2, djoined2])
    run.release(joined, djoined)
    run.call(blur.adjoint, joined2, joined2)
    run.call(blur.adjoint, djoined2, djoined2)
    run.launch(finish__x, (2*H, 2*W), 0, [D, 2*H, 2*W, 2*W - 1, 2*H - 1], [x, tau, p2_X, p2_Y, joined2, dx, dp2_X, dp2_Y, djoined2])
    run.release(joined2, djoined2)
    return ['x', 'dx']


@kernel.reaching(u=(2, 0, 0), du=(2, 0, 0))
def predict_tangent__prediction(first, last, D, H, W, n, n2, u, du, prediction_, dprediction_):
    for i0 in range(first, last):
        row = 2 * i0 * n
        row2 = i0 * W
        for d in range(D):
            drow = d * n * n2 + row
            drow2 = d * W * H + row2
            for i1 in simd(0, W):
                dvalue = du[drow + 2 * i1]
                dprediction_[drow2 + i1] = dvalue
    for i0 in range(first, last):
        row = 2 * i0 * n
        row2 = i0 * W
        for i1 in simd(0, W):
            value = u[row + 2 * i1]
            prediction_[row2 + i1] = value


def predict_tangent(run, D, H, W, x, tau, p2_X, p2_Y, p1, blur, dx, dp2_X, dp2_Y, dp1):
    """The measurements that the result explains, with tangents."""
    joined = run.empty(H, 2*W)
    run.zero(joined)
    djoined = run.empty(D, H, 2*W)
    run.zero(djoined)
    run.launch(step_tangent__joined, (H, W), 0, [D, H, W, 2*W], [p1, dp1, joined, djoined])
    joined2 = run.empty(2*H, 2*W)
    run.zero(joined2)
    djoined2 = run.empty(D, 2*H, 2*W)
    run.zero(djoined2)
    run.launch(step_tangent__joined2, (H, 2*W), 0, [D, H, 2*W, 2*H], [joined, djoined, joined2, djoined2])
    run.release(joined, djoined)
    run.call(blur.adjoint, joined2, joined2)
    run.call(blur.adjoint, djoined2, djoined2)
    u = run.empty(2*H, 2*W)
    du = run.empty(D, 2*H, 2*W)
    run.launch(signal_tangent__signal, (2*H, 2*W), 0, [D, 2*H, 2*W, 2*W - 1, 2*H - 1], [x, tau, p2_X, p2_Y, joined2, dx, dp2_X, dp2_Y, djoined2, u, du])
    run.release(joined2, djoined2)
    run.call(blur.forward, u, u)
    run.call(blur.forward, du, du)
    prediction_ = run.output('prediction', H, W)
    dprediction_ = run.output('dprediction', D, H, W)
    run.launch(predict_tangent__prediction, (H, W), 0, [D, H, W, 2*W, 2*H], [u, du, prediction_, dprediction_])
    run.release(u, du)
    return ['prediction', 'dprediction']


def shapes(h, w, H, W):
    """The shapes that the free sizes imply."""
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    H5 = (2*H) // 256
    H6 = (4*H*W) // 65536
    H7 = (2*H + 6*min(1, H5, H6)) // (6*min(1, H5, H6) + 1)
    return {
        'data psf': (h, w),
        'data y': (H, W),
        'output x': (2*H, 2*W),
        'size Y': (2*H,),
        'size X': (2*W,),
        'size h': (h,),
        'size w': (w,),
        'size H': (H,),
        'size W': (W,),
        'state x': (2*H, 2*W),
        'state p1': (H, W),
        'state p2_Y': (2*H, 2*W),
        'state p2_X': (2*H, 2*W),
        'state p1_before': (H4, W),
        'state x_before': (H7, 2*W),
        'state p2_Y_before': (H7, 2*W),
        'state p2_X_before': (H7, 2*W),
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
    'derived_sizes': ['Y', 'X'],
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
        'is_robust': False, 'operators': ['conv', 'decimate'], 'has_matrix': False, 'channels': [],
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
        'g (simple): box(x, 0, 255)', 'h[1] (simple): misfit(y), with K[1] = decimate @ conv',
        'h[2] (simple): tv(x), with K[2] = grad',
    ],
    'tangent_states': {'dp1': 'p1', 'dp2_X': 'p2_X', 'dp2_Y': 'p2_Y', 'dx': 'x'},
}
PROGRAMS = [
    step, step_tangent, setup, absorb, absorb_tangent, prepare, prepare_tangent, normal, check_weights,
    factors, settings, start, adapt, review, signal, predict, results, measure, start_tangent, signal_tangent,
    finish, predict_tangent, shapes,
]

Solver = solver_class(globals())
