"""A solver written by `proxdsl compile` for the numba backend. Edit the model, not this file."""

from proxdsl.runtime import calls, views
from proxdsl.runtime.cpu import kernel
from proxdsl.runtime.cpu.scalars import absolute, inf, isfinite, read, real, simd, sqrt, where
from proxdsl.runtime.loading import solver_class

# The model, and then any files that it imports.
SOURCES = {
    'microscopy.prox': """\
# 3-D fluorescence deconvolution with photon and read noise.
unknown x[Z, Y, X]
data    psf[d, h, w]
data    dz, offset, gain, read
param   lam

Phi = conv(psf, over=(Z, Y, X), boundary="reflect", normalize=true)
observe y[Z, Y, X] = Phi @ x + offset + noise(variance=gain * max(y - offset, 0) + read^2)

minimize misfit(y)
    + lam * norm21(grad(over=(Z, Y, X), spacing=(dz, 1, 1)) @ x)
    + nonneg(x)
""",
}

# The scheme is chambolle_pock, chosen because every function has a prox, so operators need only be applied.
#
#     g (simple): nonneg(x)
#     h[1] (simple): misfit(y), with K[1] = conv
#     h[2] (simple): norm21(grad(over=(Z, Y, X), spacing=(dz, 1, 1)) @ x), with K[2] = grad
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
@kernel.across_planes(p2_Z=(1, -1, 0))
@kernel.reaching(p2_Y=(1, -1, 0))
def step__x(first, last, Z, Y, X, n, n2, n3, x, relax, tau, p2_X, p2_Y, one_over_dz, p2_Z, adjoint, w2, first_plane, last_plane):
    tau_ = tau[0]
    one_over_dz_ = one_over_dz[0]
    relax_ = relax[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            inside3 = i1 < n2
            inside4 = i1 - 1 >= 0
            row2 = i0 * X * Y + i1 * X - X
            inside5 = i0 < n3
            inside6 = i0 - 1 >= 0
            row3 = i0 * X * Y - X * Y + i1 * X
            for i2 in simd(0, X):
                x_ = x[row + i2]
                inside = i2 - 1 >= 0
                inside2 = i2 < n
                t = read(p2_X, row + i2 - 1, inside) - read(p2_X, row + i2, inside2) - read(p2_Y, row + i2, inside3)
                t2 = t + read(p2_Y, row2 + i2, inside4) - one_over_dz_ * read(p2_Z, row + i2, inside5) + one_over_dz_ * read(p2_Z, row3 + i2, inside6)
                t3 = x_ - tau_ * (t2 + adjoint[row + i2])
                u = where(t3 < real(0.0), real(0.0), t3)
                x_next = x_ + relax_ * (u - x_)
                w = real(2.0) * u - x_
                x[row + i2] = x_next
                w2[row + i2] = w


@kernel.joining(top=0, bottom=1)
@kernel.across_planes(w2=(1, 0, 1))
@kernel.reaching(w2=(1, 0, 1))
def step__p2_Z(first, last, Z, Y, X, n, n2, n3, from_relax, p2_Z, from_lam_sigma2, one_over_sigma2, sigma2_over_dz, w2, p2_Y, p2_X, relax_sigma2_over_sigma2_lam, from_relax_sigma2, first_plane, last_plane):
    one_over_sigma2_ = one_over_sigma2[0]
    sigma2_over_dz_ = sigma2_over_dz[0]
    from_relax_ = from_relax[0]
    from_lam_sigma2_ = from_lam_sigma2[0]
    relax_sigma2_over_sigma2_lam_ = relax_sigma2_over_sigma2_lam[0]
    from_relax_sigma2_ = from_relax_sigma2[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            inside = i0 < n
            row2 = i0 * X * Y + X * Y + i1 * X
            inside2 = i1 < n2
            row3 = i0 * X * Y + i1 * X + X
            for i2 in simd(0, X):
                p2_Z_ = p2_Z[row + i2]
                t = one_over_sigma2_ * (p2_Z_ + sigma2_over_dz_ * (read(w2, row2 + i2, inside) - read(w2, row + i2, inside)))
                p2_Y_ = p2_Y[row + i2]
                t2 = one_over_sigma2_ * p2_Y_ + (read(w2, row3 + i2, inside2) - read(w2, row + i2, inside2))
                p2_X_ = p2_X[row + i2]
                inside3 = i2 < n3
                t3 = one_over_sigma2_ * p2_X_ + (read(w2, row + i2 + 1, inside3) - read(w2, row + i2, inside3))
                r = sqrt(t * t + t2 * t2 + t3 * t3)
                t4 = where(from_lam_sigma2_ < r, relax_sigma2_over_sigma2_lam_ * (real(1) / r), from_relax_sigma2_)
                p2_next_Z = from_relax_ * p2_Z_ + t4 * t
                p2_next_Y = from_relax_ * p2_Y_ + t4 * t2
                p2_next_X = from_relax_ * p2_X_ + t4 * t3
                p2_Z[row + i2] = p2_next_Z
                p2_Y[row + i2] = p2_next_Y
                p2_X[row + i2] = p2_next_X


@kernel.joining(top=0, bottom=0)
@kernel.across_planes()
@kernel.reaching()
def step__p(first, last, Z, Y, X, from_relax, p1, relax_sigma1, from_sigma1_gain, from_gain_y, one_over_sigma1, from_gain_y3, forward, from_offset_y, first_plane, last_plane):
    from_relax_ = from_relax[0]
    relax_sigma1_ = relax_sigma1[0]
    from_sigma1_gain_ = from_sigma1_gain[0]
    one_over_sigma1_ = one_over_sigma1[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            for i2 in simd(0, X):
                p1_ = p1[row + i2]
                t = real(1.0) + from_sigma1_gain_ * from_gain_y[row + i2]
                t2 = where(t > real(0.0), real(1) / t, real(0.0)) * (one_over_sigma1_ * (from_gain_y3[row + i2] * (one_over_sigma1_ * p1_ + forward[row + i2]) + from_offset_y[row + i2]))
                p1_next = from_relax_ * p1_ + relax_sigma1_ * t2
                p1[row + i2] = p1_next


def step(run, Z, Y, X, x, relax, tau, p2_X, p2_Y, one_over_dz, p2_Z, p1, blur, from_relax, relax_sigma1, from_sigma1_gain, from_gain_y, one_over_sigma1, from_gain_y3, from_offset_y, from_lam_sigma2, one_over_sigma2, sigma2_over_dz, relax_sigma2_over_sigma2_lam, from_relax_sigma2):
    """One iteration of chambolle_pock."""
    adjoint = run.empty(Z, Y, X)
    run.call(blur.adjoint, adjoint, p1)
    w2 = run.empty(Z, Y, X)
    run.launch(step__x, (Z, Y, X), 1, [Z, Y, X, X - 1, Y - 1, Z - 1], [x, relax, tau, p2_X, p2_Y, one_over_dz, p2_Z, adjoint, w2])
    run.release(adjoint)
    forward = run.empty(Z, Y, X)
    run.call(blur.forward, forward, w2)
    run.launch(step__p2_Z, (Z, Y, X), 1, [Z, Y, X, Z - 1, Y - 1, X - 1], [from_relax, p2_Z, from_lam_sigma2, one_over_sigma2, sigma2_over_dz, w2, p2_Y, p2_X, relax_sigma2_over_sigma2_lam, from_relax_sigma2])
    run.release(w2)
    run.launch(step__p, (Z, Y, X), 1, [Z, Y, X], [from_relax, p1, relax_sigma1, from_sigma1_gain, from_gain_y, one_over_sigma1, from_gain_y3, forward, from_offset_y])
    run.release(forward)
    return ['x', 'p1', 'p2_Z', 'p2_Y', 'p2_X']


@kernel.joining(top=1, bottom=1)
@kernel.across_planes(p2_Z=(1, -1, 0), dp2_Z=(1, -1, 0))
@kernel.reaching(p2_Y=(1, -1, 0), dp2_Y=(1, -1, 0))
def step_tangent__x(first, last, D, Z, Y, X, n, n2, n3, x, relax, tau, p2_X, p2_Y, one_over_dz, p2_Z, adjoint, dx, dp2_X, dp2_Y, dp2_Z, dadjoint, w2, dw, first_plane, last_plane):
    tau_ = tau[0]
    one_over_dz_ = one_over_dz[0]
    relax_ = relax[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            inside3 = i1 < n2
            inside4 = i1 - 1 >= 0
            row2 = i0 * X * Y + i1 * X - X
            inside5 = i0 < n3
            inside6 = i0 - 1 >= 0
            row3 = i0 * X * Y - X * Y + i1 * X
            for d in range(D):
                final = d == D - 1
                drow = d * X * Y * Z + row
                drow2 = d * X * Y * Z + row2
                drow3 = d * X * Y * Z + row3
                for i2 in simd(0, X):
                    x_ = x[row + i2]
                    inside = i2 - 1 >= 0
                    inside2 = i2 < n
                    t = read(p2_X, row + i2 - 1, inside) - read(p2_X, row + i2, inside2) - read(p2_Y, row + i2, inside3)
                    t2 = t + read(p2_Y, row2 + i2, inside4) - one_over_dz_ * read(p2_Z, row + i2, inside5) + one_over_dz_ * read(p2_Z, row3 + i2, inside6)
                    t3 = x_ - tau_ * (t2 + adjoint[row + i2])
                    test = t3 < real(0.0)
                    u = where(test, real(0.0), t3)
                    dx_ = dx[drow + i2]
                    dt = read(dp2_X, drow + i2 - 1, inside) - read(dp2_X, drow + i2, inside2) - read(dp2_Y, drow + i2, inside3)
                    dt2 = dt + read(dp2_Y, drow2 + i2, inside4) - one_over_dz_ * read(dp2_Z, drow + i2, inside5) + one_over_dz_ * read(dp2_Z, drow3 + i2, inside6)
                    du = where(test, real(0.0), dx_ - tau_ * (dt2 + dadjoint[drow + i2]))
                    x_next = x_ + relax_ * (u - x_)
                    dx_next = dx_ + relax_ * (du - dx_)
                    w = real(2.0) * u - x_
                    dw2 = real(2.0) * du - dx_
                    x[row + i2] = where(final, x_next, x[row + i2])
                    dx[drow + i2] = dx_next
                    w2[row + i2] = w
                    dw[drow + i2] = dw2


@kernel.joining(top=0, bottom=1)
@kernel.across_planes(w2=(1, 0, 1), dw=(1, 0, 1))
@kernel.reaching(w2=(1, 0, 1), dw=(1, 0, 1))
def step_tangent__p2_Z(first, last, D, Z, Y, X, n, n2, n3, from_relax, p2_Z, from_lam_sigma2, one_over_sigma2, sigma2_over_dz, w2, p2_Y, p2_X, relax_sigma2_over_sigma2_lam, from_relax_sigma2, dp2_Z, drelax_sigma2_over_sigma2_lam, dw, dp2_Y, dp2_X, first_plane, last_plane):
    one_over_sigma2_ = one_over_sigma2[0]
    sigma2_over_dz_ = sigma2_over_dz[0]
    from_relax_ = from_relax[0]
    from_lam_sigma2_ = from_lam_sigma2[0]
    relax_sigma2_over_sigma2_lam_ = relax_sigma2_over_sigma2_lam[0]
    from_relax_sigma2_ = from_relax_sigma2[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            inside = i0 < n
            row2 = i0 * X * Y + X * Y + i1 * X
            inside2 = i1 < n2
            row3 = i0 * X * Y + i1 * X + X
            for d in range(D):
                final = d == D - 1
                drow = d * X * Y * Z + row
                drow2 = d * X * Y * Z + row2
                drow3 = d * X * Y * Z + row3
                drelax_sigma2_over_sigma2_lam_ = drelax_sigma2_over_sigma2_lam[d]
                for i2 in simd(0, X):
                    p2_Z_ = p2_Z[row + i2]
                    t = one_over_sigma2_ * (p2_Z_ + sigma2_over_dz_ * (read(w2, row2 + i2, inside) - read(w2, row + i2, inside)))
                    p2_Y_ = p2_Y[row + i2]
                    t2 = one_over_sigma2_ * p2_Y_ + (read(w2, row3 + i2, inside2) - read(w2, row + i2, inside2))
                    p2_X_ = p2_X[row + i2]
                    inside3 = i2 < n3
                    t3 = one_over_sigma2_ * p2_X_ + (read(w2, row + i2 + 1, inside3) - read(w2, row + i2, inside3))
                    r = sqrt(t * t + t2 * t2 + t3 * t3)
                    t4 = real(1) / r
                    dp2_Z_ = dp2_Z[drow + i2]
                    dt = one_over_sigma2_ * (dp2_Z_ + sigma2_over_dz_ * (read(dw, drow2 + i2, inside) - read(dw, drow + i2, inside)))
                    dp2_Y_ = dp2_Y[drow + i2]
                    dt2 = one_over_sigma2_ * dp2_Y_ + (read(dw, drow3 + i2, inside2) - read(dw, drow + i2, inside2))
                    dp2_X_ = dp2_X[drow + i2]
                    dt3 = one_over_sigma2_ * dp2_X_ + (read(dw, drow + i2 + 1, inside3) - read(dw, drow + i2, inside3))
                    dr = where(r > real(0.0), t4 * (t * dt + t2 * dt2 + t3 * dt3), real(0.0))
                    test = from_lam_sigma2_ < r
                    t5 = where(test, relax_sigma2_over_sigma2_lam_ * t4, from_relax_sigma2_)
                    p2_next_Z = from_relax_ * p2_Z_ + t5 * t
                    dt4 = where(test, drelax_sigma2_over_sigma2_lam_ * t4 - relax_sigma2_over_sigma2_lam_ * (t4 * t4 * dr), real(0.0))
                    dp2_next_Z = from_relax_ * dp2_Z_ + (t * dt4 + t5 * dt)
                    p2_next_Y = from_relax_ * p2_Y_ + t5 * t2
                    dp2_next_Y = from_relax_ * dp2_Y_ + (t2 * dt4 + t5 * dt2)
                    p2_next_X = from_relax_ * p2_X_ + t5 * t3
                    dp2_next_X = from_relax_ * dp2_X_ + (t3 * dt4 + t5 * dt3)
                    p2_Z[row + i2] = where(final, p2_next_Z, p2_Z[row + i2])
                    dp2_Z[drow + i2] = dp2_next_Z
                    p2_Y[row + i2] = where(final, p2_next_Y, p2_Y[row + i2])
                    dp2_Y[drow + i2] = dp2_next_Y
                    p2_X[row + i2] = where(final, p2_next_X, p2_X[row + i2])
                    dp2_X[drow + i2] = dp2_next_X


@kernel.joining(top=0, bottom=0)
@kernel.across_planes()
@kernel.reaching()
def step_tangent__p(first, last, D, Z, Y, X, from_relax, p1, relax_sigma1, from_sigma1_gain, from_gain_y, one_over_sigma1, from_gain_y3, forward, from_offset_y, dp1, dfrom_gain_y3, dfrom_gain_y, dfrom_gain_y4, dforward, dfrom_gain_y5, first_plane, last_plane):
    from_relax_ = from_relax[0]
    relax_sigma1_ = relax_sigma1[0]
    from_sigma1_gain_ = from_sigma1_gain[0]
    one_over_sigma1_ = one_over_sigma1[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            for d in range(D):
                final = d == D - 1
                drow = d * X * Y * Z + row
                dfrom_gain_y3_ = dfrom_gain_y3[d]
                for i2 in simd(0, X):
                    p1_ = p1[row + i2]
                    from_gain_y_ = from_gain_y[row + i2]
                    t = real(1.0) + from_sigma1_gain_ * from_gain_y_
                    test = t > real(0.0)
                    t2 = real(1) / t
                    t3 = where(test, t2, real(0.0))
                    from_gain_y3_ = from_gain_y3[row + i2]
                    t4 = one_over_sigma1_ * p1_ + forward[row + i2]
                    t5 = one_over_sigma1_ * (from_gain_y3_ * t4 + from_offset_y[row + i2])
                    p1_next = from_relax_ * p1_ + relax_sigma1_ * (t3 * t5)
                    dp1_ = dp1[drow + i2]
                    dt = t5 * where(test, -(t2 * t2 * (-(dfrom_gain_y3_ * from_gain_y_) - from_sigma1_gain_ * dfrom_gain_y[drow + i2])), real(0.0))
                    dt2 = t4 * dfrom_gain_y4[drow + i2] + from_gain_y3_ * (one_over_sigma1_ * dp1_ + dforward[drow + i2]) + dfrom_gain_y5[drow + i2]
                    dp1_next = from_relax_ * dp1_ + relax_sigma1_ * (dt + t3 * (one_over_sigma1_ * dt2))
                    p1[row + i2] = where(final, p1_next, p1[row + i2])
                    dp1[drow + i2] = dp1_next


def step_tangent(run, D, Z, Y, X, x, relax, tau, p2_X, p2_Y, one_over_dz, p2_Z, p1, blur, dx, dp2_X, dp2_Y, dp2_Z, dp1, from_relax, relax_sigma1, from_sigma1_gain, from_gain_y, one_over_sigma1, from_gain_y3, from_offset_y, dfrom_gain_y3, dfrom_gain_y, dfrom_gain_y4, dfrom_gain_y5, from_lam_sigma2, one_over_sigma2, sigma2_over_dz, relax_sigma2_over_sigma2_lam, from_relax_sigma2, drelax_sigma2_over_sigma2_lam):
    """One iteration of chambolle_pock, with tangents."""
    adjoint = run.empty(Z, Y, X)
    run.call(blur.adjoint, adjoint, p1)
    dadjoint = run.empty(D, Z, Y, X)
    run.call(blur.adjoint, dadjoint, dp1)
    w2 = run.empty(Z, Y, X)
    dw = run.empty(D, Z, Y, X)
    run.launch(step_tangent__x, (Z, Y, X), 1, [D, Z, Y, X, X - 1, Y - 1, Z - 1], [x, relax, tau, p2_X, p2_Y, one_over_dz, p2_Z, adjoint, dx, dp2_X, dp2_Y, dp2_Z, dadjoint, w2, dw])
    run.release(adjoint, dadjoint)
    forward = run.empty(Z, Y, X)
    run.call(blur.forward, forward, w2)
    dforward = run.empty(D, Z, Y, X)
    run.call(blur.forward, dforward, dw)
    run.launch(step_tangent__p2_Z, (Z, Y, X), 1, [D, Z, Y, X, Z - 1, Y - 1, X - 1], [from_relax, p2_Z, from_lam_sigma2, one_over_sigma2, sigma2_over_dz, w2, p2_Y, p2_X, relax_sigma2_over_sigma2_lam, from_relax_sigma2, dp2_Z, drelax_sigma2_over_sigma2_lam, dw, dp2_Y, dp2_X])
    run.release(w2, dw)
    run.launch(step_tangent__p, (Z, Y, X), 1, [D, Z, Y, X], [from_relax, p1, relax_sigma1, from_sigma1_gain, from_gain_y, one_over_sigma1, from_gain_y3, forward, from_offset_y, dp1, dfrom_gain_y3, dfrom_gain_y, dfrom_gain_y4, dforward, dfrom_gain_y5])
    run.release(forward, dforward)
    return ['x', 'dx', 'p1', 'dp1', 'p2_Z', 'dp2_Z', 'p2_Y', 'dp2_Y', 'p2_X', 'dp2_X']


def setup(real, xp, Z, Y, X, psf, dz, read_, eps):
    """What depends on the data alone."""
    Y2 = Y // 56
    Y3 = (Y*Z) // 256
    X2 = (X*Y*Z) // 65536
    blur = calls.Convolution(psf, sizes=(Z, Y, X), axes=(-3, -2, -1), boundary='reflect', normalize=True, name='psf')
    L1 = real(blur.norm())
    t = L1 * L1
    t2 = 1 / dz
    t3 = 4.0 * (t2 * t2) + 4.0 + 4.0
    L2 = t + t3
    L2_2 = xp.sqrt(t3)
    t4 = t > 0.0
    t5 = real(X*Y*Z)
    return {
        'blur': blur,
        'L1': L1,
        'L1_L1': t,
        'one_over_dz': t2,
        'from_dz': t3,
        'L2': L2,
        'from_L1': xp.where(t4, 1 / t, 0.0),
        'from_L1_2': 0.0001 * t * t5,
        'from_sizes': 1 / t5,
        'read__read_': read_ * read_,
        'from_eps': xp.where(eps > 1e-10, real(1e+19), 1e+154),
        'from_sizes2': xp.sqrt(t5),
        'from_dz2': 1 / t3,
        'from_L1_3': 1 / xp.where(t4, t, 1.0),
        'from_dz3': 1 / xp.where(t3 > 0.0, t3, 1.0),
        'from_sizes3': xp.where(real(min(1, X2, Y2, Y3)) > 0.0, real(1.391805812445612), 1.0),
        'L2_2': L2_2,
        'from_eps2': 4.0 * eps,
    }


@kernel.across_planes()
@kernel.reaching()
def absorb__from_gain_y(first, last, Z, Y, X, offset, y, gain, read__read_, from_gain_y, total, total2, first_plane, last_plane):
    offset_ = offset[0]
    gain_ = gain[0]
    read__read__ = read__read_[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            for i2 in simd(0, X):
                y_ = y[row + i2]
                t = y_ - offset_
                t2 = real(1) / (gain_ * where(t < real(0.0), real(0.0), t) + read__read__)
                value = -(offset_ - y_)
                total[i0 * Y + i1] += value
                from_gain_y[row + i2] = t2
                total2[i0 * Y + i1] += t2


@kernel.joining(top=0, bottom=0)
@kernel.across_planes()
@kernel.reaching()
def absorb__from_gain_y2(first, last, Z, Y, X, n, offset, y, from_L1_2, total, from_sizes, total2, from_gain_y, t, from_gain_y3, from_offset_y, first_plane, last_plane):
    offset_ = offset[0]
    t3 = real(n)
    t4 = where(from_L1_2[0] < t3, total[0] * from_sizes[0], real(0.0))
    t5 = t3 * (real(1) / total2[0])
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            for i2 in simd(0, X):
                t2 = offset_ - y[row + i2]
                t6 = t5 * from_gain_y[row + i2]
                t7 = sqrt(t6)
                value = -t2 - t4
                value2 = t2 * t7 * t7
                t[row + i2] = value
                from_gain_y3[row + i2] = t6
                from_offset_y[row + i2] = value2


@kernel.across_planes()
@kernel.reaching()
def absorb__total(first, last, Z, Y, X, from_L1, t, total3, first_plane, last_plane):
    from_L1_ = from_L1[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            for i2 in simd(0, X):
                t2 = from_L1_ * t[row + i2]
                value = t2 * t2
                total3[i0 * Y + i1] += value


@kernel
def absorb__from_L1_offset(first, last, n, total3, from_sizes, from_L1_2, total, largest, L1_L1, from_dz2, from_eps, from_sizes2, total2, from_L1_offset4, from_gain_y6, from_L1_offset3, from_gain_y5, from_gain_y4, from_gain_y2, from_L1_offset2, from_L1_offset):
    from_sizes_ = from_sizes[0]
    t = real(n)
    t2 = where(from_L1_2[0] < t, total[0] * from_sizes_, real(0.0))
    t3 = sqrt(total3[0] * from_sizes_) + real(1e-05) * absolute(t2)
    t4 = where(t3 > real(0.0), t3, real(1.0))
    largest_ = largest[0]
    t5 = largest_ * L1_L1[0]
    t6 = real(50.0) * t5 * from_dz2[0]
    t7 = t4 * where(t5 > real(0.0), t5, real(1.0))
    from_eps_ = from_eps[0]
    test = (where(t7 < t4, t7, t4) * from_eps_ > real(3.0)) & (where(t4 < t7, t7, t4) * from_sizes2[0] < from_eps_)
    value = real(1) / t4
    value2 = where(t6 > real(0.0), t6, real(inf))
    value3 = where(test, real(1.0), real(0.0))
    value4 = t * (real(1) / total2[0])
    from_L1_offset4[0] = value
    from_gain_y6[0] = value2
    from_L1_offset3[0] = value3
    from_gain_y5[0] = t5
    from_gain_y4[0] = largest_
    from_gain_y2[0] = value4
    from_L1_offset2[0] = t4
    from_L1_offset[0] = t2


def absorb(run, Z, Y, X, from_L1_2, offset, y, from_sizes, from_L1, blur, gain, read__read_, L1_L1, from_eps, from_sizes2, from_dz2):
    """What depends on the measurements."""
    total = run.empty()
    from_gain_y = run.output('from_gain_y', Z, Y, X)
    total2 = run.empty()
    run.launch(absorb__from_gain_y, (Z, Y, X), 1, [Z, Y, X], [offset, y, gain, read__read_, from_gain_y], [total, total2])
    t = run.empty(Z, Y, X)
    from_gain_y3 = run.output('from_gain_y3', Z, Y, X)
    from_offset_y = run.output('from_offset_y', Z, Y, X)
    run.launch(absorb__from_gain_y2, (Z, Y, X), 1, [Z, Y, X, X*Y*Z], [offset, y, from_L1_2, total, from_sizes, total2, from_gain_y, t, from_gain_y3, from_offset_y])
    run.call(blur.adjoint, t, t)
    largest = run.empty()
    run.call(calls.largest, largest, from_gain_y3, rank=3)
    total3 = run.empty()
    run.launch(absorb__total, (Z, Y, X), 1, [Z, Y, X], [from_L1, t], [total3])
    run.release(t)
    from_L1_offset4 = run.output('from_L1_offset4')
    from_gain_y6 = run.output('from_gain_y6')
    from_L1_offset3 = run.output('from_L1_offset3')
    from_gain_y5 = run.output('from_gain_y5')
    from_gain_y4 = run.output('from_gain_y4')
    from_gain_y2 = run.output('from_gain_y2')
    from_L1_offset2 = run.output('from_L1_offset2')
    from_L1_offset = run.output('from_L1_offset')
    run.launch(absorb__from_L1_offset, (), None, [X*Y*Z], [total3, from_sizes, from_L1_2, total, largest, L1_L1, from_dz2, from_eps, from_sizes2, total2, from_L1_offset4, from_gain_y6, from_L1_offset3, from_gain_y5, from_gain_y4, from_gain_y2, from_L1_offset2, from_L1_offset])
    run.release(total3, total, largest, total2)
    return [
        'from_L1_offset', 'from_L1_offset2', 'from_gain_y', 'from_gain_y2', 'from_gain_y3', 'from_gain_y4',
        'from_gain_y5', 'from_L1_offset3', 'from_gain_y6', 'from_L1_offset4', 'from_offset_y',
    ]


@kernel.across_planes()
@kernel.reaching()
def absorb_tangent__dfrom_gain_y(first, last, D, Z, Y, X, dy, from_gain_y, gain, y, offset, dfrom_gain_y, dtotal, total, dtotal2, first_plane, last_plane):
    gain_ = gain[0]
    offset_ = offset[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            for d in range(D):
                final = d == D - 1
                drow = d * X * Y * Z + row
                for i2 in simd(0, X):
                    dy_ = dy[drow + i2]
                    from_gain_y_ = from_gain_y[row + i2]
                    dt = from_gain_y_ * from_gain_y_ * (gain_ * where(y[row + i2] - offset_ < real(0.0), real(0.0), dy_))
                    dvalue = -dt
                    dtotal[(i0 * Y + i1) * D + d] += dy_
                    dfrom_gain_y[drow + i2] = dt
                    total[i0 * Y + i1] += where(final, from_gain_y_, real(0))
                    dtotal2[(i0 * Y + i1) * D + d] += dvalue


@kernel.joining(top=0, bottom=0)
@kernel.across_planes()
@kernel.reaching()
def absorb_tangent__dfrom_gain_y2(first, last, D, Z, Y, X, n, total, dtotal2, from_gain_y, from_gain_y2, dfrom_gain_y, from_gain_y3, offset, y, dy, dfrom_gain_y4, dfrom_gain_y5, first_plane, last_plane):
    t = real(1) / total[0]
    from_gain_y2_ = from_gain_y2[0]
    offset_ = offset[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            for d in range(D):
                dt = t * t * dtotal2[d] * real(n)
                drow = d * X * Y * Z + row
                for i2 in simd(0, X):
                    dt2 = -(dt * from_gain_y[row + i2]) - from_gain_y2_ * dfrom_gain_y[drow + i2]
                    t2 = sqrt(from_gain_y3[row + i2])
                    t3 = offset_ - y[row + i2]
                    dt3 = where(t2 > real(0.0), real(0.5) * (real(1) / t2) * dt2, real(0.0))
                    dvalue = t2 * (t3 * dt3 - dy[drow + i2] * t2) + t3 * t2 * dt3
                    dfrom_gain_y4[drow + i2] = dt2
                    dfrom_gain_y5[drow + i2] = dvalue


@kernel
def absorb_tangent__dfrom_gain_y3(first, last, D, n, total, dtotal2, from_L1_2, from_sizes, dtotal, dfrom_gain_y2, dfrom_L1_y):
    t = real(1) / total[0]
    t2 = real(n)
    for d in range(D):
        dvalue = t * t * dtotal2[d] * t2
        dvalue2 = where(from_L1_2[0] < t2, from_sizes[0] * dtotal[d], real(0.0))
        dfrom_gain_y2[d] = dvalue
        dfrom_L1_y[d] = dvalue2


def absorb_tangent(run, D, Z, Y, X, from_L1_2, from_sizes, dy, from_gain_y, gain, y, offset, from_gain_y2, from_gain_y3):
    """What depends on the measurements: tangents."""
    dtotal = run.empty(D)
    dfrom_gain_y = run.output('dfrom_gain_y', D, Z, Y, X)
    total = run.empty()
    dtotal2 = run.empty(D)
    run.launch(absorb_tangent__dfrom_gain_y, (Z, Y, X), 1, [D, Z, Y, X], [dy, from_gain_y, gain, y, offset, dfrom_gain_y], [dtotal, total, dtotal2])
    dfrom_gain_y4 = run.output('dfrom_gain_y4', D, Z, Y, X)
    dfrom_gain_y5 = run.output('dfrom_gain_y5', D, Z, Y, X)
    run.launch(absorb_tangent__dfrom_gain_y2, (Z, Y, X), 1, [D, Z, Y, X, X*Y*Z], [total, dtotal2, from_gain_y, from_gain_y2, dfrom_gain_y, from_gain_y3, offset, y, dy, dfrom_gain_y4, dfrom_gain_y5])
    dfrom_gain_y2 = run.output('dfrom_gain_y2', D)
    dfrom_L1_y = run.output('dfrom_L1_y', D)
    run.launch(absorb_tangent__dfrom_gain_y3, (), None, [D, X*Y*Z], [total, dtotal2, from_L1_2, from_sizes, dtotal, dfrom_gain_y2, dfrom_L1_y])
    run.release(total, dtotal2, dtotal)
    return ['dfrom_L1_y', 'dfrom_gain_y', 'dfrom_gain_y2', 'dfrom_gain_y4', 'dfrom_gain_y5']


@kernel
def prepare__from_sigma2_L(first, last, sigma2, L2_2, from_L1_offset2, from_sizes2, sigma1, L1, tau, from_gain_y6, lam, from_L1_offset4, from_gain_y5, from_dz, from_dz3, from_gain_y4, from_L1_3, held_tau, relax, one_over_dz, from_gain_y2, from_sigma2_L2, from_sigma1_L1, from_tau, from_gain_y10, from_gain_y9, from_gain_y8, from_gain_y7, from_held_tau, from_relax_sigma2, from_sigma2_lam, relax_sigma2_over_sigma2_lam, sigma2_over_sigma2_lam, sigma2_over_dz, from_lam_sigma2, one_over_sigma2, from_sigma1_gain, one_over_sigma1, relax_sigma1, from_relax):
    sigma2_ = sigma2[0]
    from_L1_offset2_ = from_L1_offset2[0]
    from_sizes2_ = from_sizes2[0]
    sigma1_ = sigma1[0]
    from_gain_y6_ = from_gain_y6[0]
    lam_ = lam[0]
    t = lam_ * from_L1_offset4[0]
    t2 = where(from_gain_y6_ < t, from_gain_y6_, t)
    t3 = from_gain_y5[0] + t2 * from_dz[0]
    t4 = real(0.1) * where(t3 > real(0.0), t3, real(1.0))
    t5 = where(t2 > real(0.0), t2, t4 * from_dz3[0])
    from_gain_y4_ = from_gain_y4[0]
    t6 = where(from_gain_y4_ > real(0.0), from_gain_y4_, t4 * from_L1_3[0])
    held_tau_ = held_tau[0]
    relax_ = relax[0]
    test = lam_ > real(0.0)
    t7 = sigma2_ * where(test, real(1.0), real(0.0))
    t8 = real(1) / sigma2_
    t9 = t8 * lam_
    t10 = sigma2_ * t9
    t11 = real(1) / sigma1_
    value = real(1) / (sigma2_ * L2_2[0] * from_L1_offset2_ * from_sizes2_)
    value2 = real(1) / (sigma1_ * L1[0] * from_L1_offset2_ * from_sizes2_)
    value3 = real(2.0) * tau[0]
    value4 = real(1e-12) * t5
    value5 = real(100000000.0) * t5
    value6 = real(1e-12) * t6
    value7 = real(100000000.0) * t6
    value8 = where(isfinite(held_tau_), held_tau_, real(0.0))
    value9 = relax_ * t7
    value10 = relax_ * t10
    value11 = sigma2_ * one_over_dz[0]
    value12 = where(test, t9, real(inf))
    value13 = t11 * from_gain_y2[0]
    value14 = relax_ * sigma1_
    value15 = real(1.0) - relax_
    from_sigma2_L2[0] = value
    from_sigma1_L1[0] = value2
    from_tau[0] = value3
    from_gain_y10[0] = value4
    from_gain_y9[0] = value5
    from_gain_y8[0] = value6
    from_gain_y7[0] = value7
    from_held_tau[0] = value8
    from_relax_sigma2[0] = value9
    from_sigma2_lam[0] = t7
    relax_sigma2_over_sigma2_lam[0] = value10
    sigma2_over_sigma2_lam[0] = t10
    sigma2_over_dz[0] = value11
    from_lam_sigma2[0] = value12
    one_over_sigma2[0] = t8
    from_sigma1_gain[0] = value13
    one_over_sigma1[0] = t11
    relax_sigma1[0] = value14
    from_relax[0] = value15


def prepare(run, relax, sigma1, from_gain_y2, sigma2, lam, one_over_dz, held_tau, from_gain_y4, from_gain_y5, from_gain_y6, from_L1_offset4, from_dz, from_L1_3, from_dz3, tau, L1, from_L1_offset2, from_sizes2, L2_2):
    """What depends on the params and settings."""
    from_sigma2_L2 = run.output('from_sigma2_L2')
    from_sigma1_L1 = run.output('from_sigma1_L1')
    from_tau = run.output('from_tau')
    from_gain_y10 = run.output('from_gain_y10')
    from_gain_y9 = run.output('from_gain_y9')
    from_gain_y8 = run.output('from_gain_y8')
    from_gain_y7 = run.output('from_gain_y7')
    from_held_tau = run.output('from_held_tau')
    from_relax_sigma2 = run.output('from_relax_sigma2')
    from_sigma2_lam = run.output('from_sigma2_lam')
    relax_sigma2_over_sigma2_lam = run.output('relax_sigma2_over_sigma2_lam')
    sigma2_over_sigma2_lam = run.output('sigma2_over_sigma2_lam')
    sigma2_over_dz = run.output('sigma2_over_dz')
    from_lam_sigma2 = run.output('from_lam_sigma2')
    one_over_sigma2 = run.output('one_over_sigma2')
    from_sigma1_gain = run.output('from_sigma1_gain')
    one_over_sigma1 = run.output('one_over_sigma1')
    relax_sigma1 = run.output('relax_sigma1')
    from_relax = run.output('from_relax')
    run.launch(prepare__from_sigma2_L, (), None, [], [sigma2, L2_2, from_L1_offset2, from_sizes2, sigma1, L1, tau, from_gain_y6, lam, from_L1_offset4, from_gain_y5, from_dz, from_dz3, from_gain_y4, from_L1_3, held_tau, relax, one_over_dz, from_gain_y2, from_sigma2_L2, from_sigma1_L1, from_tau, from_gain_y10, from_gain_y9, from_gain_y8, from_gain_y7, from_held_tau, from_relax_sigma2, from_sigma2_lam, relax_sigma2_over_sigma2_lam, sigma2_over_sigma2_lam, sigma2_over_dz, from_lam_sigma2, one_over_sigma2, from_sigma1_gain, one_over_sigma1, relax_sigma1, from_relax])
    return [
        'from_relax', 'relax_sigma1', 'one_over_sigma1', 'from_sigma1_gain', 'one_over_sigma2',
        'from_lam_sigma2', 'sigma2_over_dz', 'sigma2_over_sigma2_lam', 'relax_sigma2_over_sigma2_lam',
        'from_sigma2_lam', 'from_relax_sigma2', 'from_held_tau', 'from_gain_y7', 'from_gain_y8',
        'from_gain_y9', 'from_gain_y10', 'from_tau', 'from_sigma1_L1', 'from_sigma2_L2',
    ]


@kernel
def prepare_tangent__drelax_sigma2_over_sigma2_lam(first, last, D, relax, sigma2, one_over_sigma2, dlam, dfrom_gain_y2, one_over_sigma1, drelax_sigma2_over_sigma2_lam, dfrom_gain_y3):
    for d in range(D):
        dvalue = relax[0] * (sigma2[0] * (one_over_sigma2[0] * dlam[d]))
        dvalue2 = dfrom_gain_y2[d] * one_over_sigma1[0]
        drelax_sigma2_over_sigma2_lam[d] = dvalue
        dfrom_gain_y3[d] = dvalue2


def prepare_tangent(run, D, dfrom_gain_y2, one_over_sigma1, relax, sigma2, one_over_sigma2, dlam):
    """What depends on the params and settings: tangents."""
    drelax_sigma2_over_sigma2_lam = run.output('drelax_sigma2_over_sigma2_lam', D)
    dfrom_gain_y3 = run.output('dfrom_gain_y3', D)
    run.launch(prepare_tangent__drelax_sigma2_over_sigma2_lam, (), None, [D], [relax, sigma2, one_over_sigma2, dlam, dfrom_gain_y2, one_over_sigma1, drelax_sigma2_over_sigma2_lam, dfrom_gain_y3])
    return ['dfrom_gain_y3', 'drelax_sigma2_over_sigma2_lam']


def variance(xp, gain, y, offset, read_):
    """From the observe line: variance."""
    t = y - offset
    return {
        'variance': gain * xp.where(t < 0.0, 0.0, t) + read_ * read_,
    }


def offset(Z, Y, X, offset):
    """From the observe line: offset."""
    return {
        'offset': views.spread(offset, (Z, Y, X), ()),
    }


def normal(run, D, Z, Y, X, vector, blur):
    """The operator after its adjoint."""
    dadjoint = run.empty(D, Z, Y, X)
    run.call(blur.adjoint, dadjoint, vector)
    normal_ = run.output('normal', D, Z, Y, X)
    run.call(blur.forward, normal_, dadjoint)
    run.release(dadjoint)
    return ['normal']


def check_data(real, xp, dz):
    """What must hold, by what it means if it does not."""
    return {
        'the spacing in grad(over=(Z, Y, X), spacing=(dz, 1, 1)) must be positive': xp.where(dz > 0.0, real(1.0), 0.0),
    }


def check_weights(xp, real, lam, tau, sigma1, sigma2, L2, L1_L1, from_dz, relax, from_L1_offset3):
    """What must hold, by what it means if it does not."""
    t = xp.where(sigma1 < sigma2, sigma2, sigma1) * L2
    t2 = sigma1 * L1_L1 + sigma2 * from_dz
    load = xp.where(t < t2, t, t2)
    t3 = tau > 0.0
    t4 = tau * load <= 1.0
    t5 = relax > 0.0
    t6 = relax < 2.0
    t7 = xp.where((((t3 & (sigma1 > 0.0)) & t4) & t5) & t6, real(0.0), 1.0) == 0.0
    t8 = xp.where((((t3 & (sigma2 > 0.0)) & t4) & t5) & t6, real(0.0), 1.0) == 0.0
    return {
        'the weight of norm21(grad(over=(Z, Y, X), spacing=(dz, 1, 1)) @ x) must not be negative: the problem would not be convex': xp.where(lam >= 0.0, real(1.0), 0.0),
        'the weight of norm21(grad(over=(Z, Y, X), spacing=(dz, 1, 1)) @ x) must be finite': xp.where(xp.isfinite(lam), real(1.0), 0.0),
        'the scheme chambolle_pock needs tau > 0 and sigma[i] > 0 and tau * load <= 1 and 0 < relax and relax < 2': xp.where(t7 & t8, real(1.0), 0.0),
        'the unknowns, or the forces on them, are too large or too small to be squared. Pass dtype="float64", or use other units': from_L1_offset3,
    }


def factors(real):
    """What multiplies each param in the balance of the terms."""
    return {
        'lam': real(1.0),
    }


@kernel
def settings__checks_hold(first, last, lam, held_tau, held_sigma1, L2, from_gain_y4, from_gain_y5, from_gain_y6, from_L1_offset4, from_dz, from_L1_3, held_sigma2, from_dz3, L1_L1, held_relax, from_L1_offset3, from_L1_offset2, checks_hold, spread_, relax, tau, sigma2, sigma1):
    lam_ = lam[0]
    t = where(lam_ >= real(0.0), real(1.0), real(0.0)) * where(isfinite(lam_), real(1.0), real(0.0))
    held_tau_ = held_tau[0]
    test = isfinite(held_tau_)
    held_sigma1_ = held_sigma1[0]
    t2 = where(test, held_tau_, real(0.0))
    test2 = t2 > real(0.0)
    L2_ = L2[0]
    t3 = real(0.99) * (real(1) / (t2 * L2_))
    from_gain_y4_ = from_gain_y4[0]
    from_gain_y6_ = from_gain_y6[0]
    t4 = lam_ * from_L1_offset4[0]
    t5 = where(from_gain_y6_ < t4, from_gain_y6_, t4)
    from_dz_ = from_dz[0]
    t6 = from_gain_y5[0] + t5 * from_dz_
    t7 = where(t6 > real(0.0), t6, real(1.0))
    t8 = real(0.1) * t7
    t9 = where(test2, t3, real(0.1) * where(from_gain_y4_ > real(0.0), from_gain_y4_, t8 * from_L1_3[0]))
    t10 = where(isfinite(held_sigma1_), held_sigma1_, t9)
    held_sigma2_ = held_sigma2[0]
    t11 = where(test2, t3, real(4.0) * where(t5 > real(0.0), t5, t8 * from_dz3[0]))
    t12 = where(isfinite(held_sigma2_), held_sigma2_, t11)
    t13 = where(t10 < t12, t12, t10) * L2_
    t14 = t10 * L1_L1[0] + t12 * from_dz_
    t15 = where(t13 < t14, t13, t14)
    t16 = where(test, held_tau_, real(0.99) * (real(1) / where(t15 > real(0.0), t15, t7)))
    test3 = t16 > real(0.0)
    test4 = t16 * t15 <= real(1.0)
    held_relax_ = held_relax[0]
    t17 = where(isfinite(held_relax_), held_relax_, real(1.8))
    test5 = t17 > real(0.0)
    test6 = t17 < real(2.0)
    test7 = where((((test3 & (t10 > real(0.0))) & test4) & test5) & test6, real(0.0), real(1.0)) == real(0.0)
    test8 = where((((test3 & (t12 > real(0.0))) & test4) & test5) & test6, real(0.0), real(1.0)) == real(0.0)
    value = t * where(test7 & test8, real(1.0), real(0.0)) * from_L1_offset3[0]
    value2 = from_L1_offset2[0]
    checks_hold[0] = value
    spread_[0] = value2
    relax[0] = t17
    tau[0] = t16
    sigma2[0] = t12
    sigma1[0] = t10


def settings(run, held_sigma1, held_tau, L2, from_gain_y4, from_gain_y5, from_gain_y6, lam, from_L1_offset4, from_dz, from_L1_3, held_sigma2, from_dz3, L1_L1, held_relax, from_L1_offset2, from_L1_offset3):
    """The settings that are not held."""
    checks_hold = run.output('checks hold')
    spread_ = run.output('spread')
    relax = run.output('relax')
    tau = run.output('tau')
    sigma2 = run.output('sigma2')
    sigma1 = run.output('sigma1')
    run.launch(settings__checks_hold, (), None, [], [lam, held_tau, held_sigma1, L2, from_gain_y4, from_gain_y5, from_gain_y6, from_L1_offset4, from_dz, from_L1_3, held_sigma2, from_dz3, L1_L1, held_relax, from_L1_offset3, from_L1_offset2, checks_hold, spread_, relax, tau, sigma2, sigma1])
    return ['sigma1', 'sigma2', 'tau', 'relax', 'spread', 'checks hold']


@kernel.joining(top=0, bottom=0)
@kernel.across_planes()
@kernel.reaching()
def start__p1_before(first, last, Z, n, X, p1_before, p2_X_before, p2_Y_before, p2_Z_before, first_plane, last_plane):
    t = real(0.0)
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * n + i1 * X
            for i2 in simd(0, X):
                p1_before[row + i2] = t
                p2_X_before[row + i2] = t
                p2_Y_before[row + i2] = t
                p2_Z_before[row + i2] = t


@kernel.joining(top=0, bottom=0)
@kernel.across_planes()
@kernel.reaching()
def start__p(first, last, Z, Y, X, offset, y, from_L1_offset, t, p1, p2_X, p2_Y, p2_Z, first_plane, last_plane):
    offset_ = offset[0]
    from_L1_offset_ = from_L1_offset[0]
    t2 = real(0.0)
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            for i2 in simd(0, X):
                value = -(offset_ - y[row + i2]) - from_L1_offset_
                t[row + i2] = value
                p1[row + i2] = t2
                p2_X[row + i2] = t2
                p2_Y[row + i2] = t2
                p2_Z[row + i2] = t2


@kernel.joining(top=0, bottom=0)
@kernel.across_planes()
@kernel.reaching()
def start__x(first, last, Z, Y, X, from_L1, t, from_L1_offset, x, first_plane, last_plane):
    from_L1_ = from_L1[0]
    from_L1_offset_ = from_L1_offset[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            for i2 in simd(0, X):
                value = from_L1_ * t[row + i2] + from_L1_offset_
                x[row + i2] = value


@kernel
def start__x_before(first, last, Z, n, X, n2, Y, n3, n4, n5, n6, n7, n8, x, x_before):
    test = real(n3) > real(0.0)
    for i0 in range(0, Z):
        for i1 in range(first, last):
            inside = i1 * n2 < Y
            row = i0 * X * Y + i1 * n2 * X
            inside2 = i1 * n2 + n3 < Y
            row2 = i0 * X * Y + i1 * n2 * X + n3 * X
            inside3 = i1 * n2 + n4 < Y
            row3 = i0 * X * Y + i1 * n2 * X + n4 * X
            inside4 = i1 * n2 + n5 < Y
            row4 = i0 * X * Y + i1 * n2 * X + n5 * X
            inside5 = i1 * n2 + n6 < Y
            row5 = i0 * X * Y + i1 * n2 * X + n6 * X
            inside6 = i1 * n2 + n7 < Y
            row6 = i0 * X * Y + i1 * n2 * X + n7 * X
            inside7 = i1 * n2 + n8 < Y
            row7 = i0 * X * Y + i1 * n2 * X + n8 * X
            row8 = i0 * X * n + i1 * X
            for i2 in simd(0, X):
                t = read(x, row2 + i2, inside2) + read(x, row3 + i2, inside3) + real(-0.5857864376269049) * read(x, row4 + i2, inside4)
                t2 = t + real(-0.5857864376269049) * read(x, row5 + i2, inside5) + read(x, row6 + i2, inside6)
                t3 = read(x, row + i2, inside) + where(test, t2 + real(-0.5857864376269049) * read(x, row7 + i2, inside7), real(0.0))
                x_before[row8 + i2] = t3


def start(run, Z, X, Y, from_L1, offset, y, from_L1_offset, blur):
    """The first state."""
    Y2 = Y // 56
    Y3 = (Y*Z) // 256
    X2 = (X*Y*Z) // 65536
    X3 = (Y + 6*min(1, X2, Y2, Y3)) // (6*min(1, X2, Y2, Y3) + 1)
    p1_before = run.output('p1_before', Z, X3, X)
    p2_X_before = run.output('p2_X_before', Z, X3, X)
    p2_Y_before = run.output('p2_Y_before', Z, X3, X)
    p2_Z_before = run.output('p2_Z_before', Z, X3, X)
    run.launch(start__p1_before, (Z, X3, X), 1, [Z, X3, X], [p1_before, p2_X_before, p2_Y_before, p2_Z_before])
    t = run.empty(Z, Y, X)
    p1 = run.output('p1', Z, Y, X)
    p2_X = run.output('p2_X', Z, Y, X)
    p2_Y = run.output('p2_Y', Z, Y, X)
    p2_Z = run.output('p2_Z', Z, Y, X)
    run.launch(start__p, (Z, Y, X), 1, [Z, Y, X], [offset, y, from_L1_offset, t, p1, p2_X, p2_Y, p2_Z])
    run.call(blur.adjoint, t, t)
    x = run.output('x', Z, Y, X)
    run.launch(start__x, (Z, Y, X), 1, [Z, Y, X], [from_L1, t, from_L1_offset, x])
    run.release(t)
    x_before = run.output('x_before', Z, X3, X)
    run.launch(start__x_before, (Z, X3, X), 1, [Z, X3, X, 6*min(1, X2, Y2, Y3) + 1, Y, min(1, X2, Y2, Y3), 2*min(1, X2, Y2, Y3), 3*min(1, X2, Y2, Y3), 4*min(1, X2, Y2, Y3), 5*min(1, X2, Y2, Y3), 6*min(1, X2, Y2, Y3)], [x, x_before])
    return [
        'x', 'p1', 'p2_Z', 'p2_Y', 'p2_X', 'p1_before', 'x_before', 'p2_Z_before', 'p2_Y_before',
        'p2_X_before',
    ]


@kernel
def adapt__p1_before(first, last, Z, n, X, n2, Y, n3, n4, n5, n6, n7, n8, p1, p1_before, x, x_before, p2_Z, p2_Y, p2_X, p2_Z_before, p2_Y_before, p2_X_before, total, total2, total3):
    test = real(n3) > real(0.0)
    for i0 in range(0, Z):
        for i1 in range(first, last):
            inside = i1 * n2 < Y
            row = i0 * X * Y + i1 * n2 * X
            inside2 = i1 * n2 + n3 < Y
            row2 = i0 * X * Y + i1 * n2 * X + n3 * X
            inside3 = i1 * n2 + n4 < Y
            row3 = i0 * X * Y + i1 * n2 * X + n4 * X
            inside4 = i1 * n2 + n5 < Y
            row4 = i0 * X * Y + i1 * n2 * X + n5 * X
            inside5 = i1 * n2 + n6 < Y
            row5 = i0 * X * Y + i1 * n2 * X + n6 * X
            inside6 = i1 * n2 + n7 < Y
            row6 = i0 * X * Y + i1 * n2 * X + n7 * X
            inside7 = i1 * n2 + n8 < Y
            row7 = i0 * X * Y + i1 * n2 * X + n8 * X
            row8 = i0 * X * n + i1 * X
            for i2 in simd(0, X):
                t = read(p1, row2 + i2, inside2) + read(p1, row3 + i2, inside3) + real(-0.5857864376269049) * read(p1, row4 + i2, inside4)
                t2 = t + real(-0.5857864376269049) * read(p1, row5 + i2, inside5) + read(p1, row6 + i2, inside6)
                t3 = read(p1, row + i2, inside) + where(test, t2 + real(-0.5857864376269049) * read(p1, row7 + i2, inside7), real(0.0))
                t4 = t3 - p1_before[row8 + i2]
                t5 = read(x, row2 + i2, inside2) + read(x, row3 + i2, inside3) + real(-0.5857864376269049) * read(x, row4 + i2, inside4)
                t6 = t5 + real(-0.5857864376269049) * read(x, row5 + i2, inside5) + read(x, row6 + i2, inside6)
                t7 = read(x, row + i2, inside) + where(test, t6 + real(-0.5857864376269049) * read(x, row7 + i2, inside7), real(0.0))
                t8 = t7 - x_before[row8 + i2]
                t9 = read(p2_Z, row2 + i2, inside2) + read(p2_Z, row3 + i2, inside3) + real(-0.5857864376269049) * read(p2_Z, row4 + i2, inside4)
                t10 = t9 + real(-0.5857864376269049) * read(p2_Z, row5 + i2, inside5) + read(p2_Z, row6 + i2, inside6)
                t11 = read(p2_Z, row + i2, inside) + where(test, t10 + real(-0.5857864376269049) * read(p2_Z, row7 + i2, inside7), real(0.0))
                t12 = read(p2_Y, row2 + i2, inside2) + read(p2_Y, row3 + i2, inside3) + real(-0.5857864376269049) * read(p2_Y, row4 + i2, inside4)
                t13 = t12 + real(-0.5857864376269049) * read(p2_Y, row5 + i2, inside5) + read(p2_Y, row6 + i2, inside6)
                t14 = read(p2_Y, row + i2, inside) + where(test, t13 + real(-0.5857864376269049) * read(p2_Y, row7 + i2, inside7), real(0.0))
                t15 = read(p2_X, row2 + i2, inside2) + read(p2_X, row3 + i2, inside3) + real(-0.5857864376269049) * read(p2_X, row4 + i2, inside4)
                t16 = t15 + real(-0.5857864376269049) * read(p2_X, row5 + i2, inside5) + read(p2_X, row6 + i2, inside6)
                t17 = read(p2_X, row + i2, inside) + where(test, t16 + real(-0.5857864376269049) * read(p2_X, row7 + i2, inside7), real(0.0))
                t18 = t11 - p2_Z_before[row8 + i2]
                t19 = t14 - p2_Y_before[row8 + i2]
                t20 = t17 - p2_X_before[row8 + i2]
                value = t4 * t4
                value2 = t8 * t8
                value3 = t18 * t18 + t19 * t19 + t20 * t20
                p1_before[row8 + i2] = t3
                total[0] += value
                x_before[row8 + i2] = t7
                total2[0] += value2
                p2_Z_before[row8 + i2] = t11
                p2_Y_before[row8 + i2] = t14
                p2_X_before[row8 + i2] = t17
                total3[0] += value3


@kernel
def adapt__next_held_sigma(first, last, from_held_tau, sigma2, from_gain_y9, from_sizes3, total3, L2_2, total2, one_over_sigma2, from_gain_y10, sigma1, from_gain_y7, total, L1, one_over_sigma1, from_gain_y8, next_held_sigma2, next_held_sigma1):
    test = from_held_tau[0] > real(0.0)
    sigma2_ = sigma2[0]
    from_gain_y9_ = from_gain_y9[0]
    from_sizes3_ = from_sizes3[0]
    t = sqrt(from_sizes3_ * total2[0])
    t2 = sqrt(from_sizes3_ * total3[0]) * (real(1) / (L2_2[0] * t))
    t3 = where(t2 >= real(0.0), t2 * one_over_sigma2[0], real(1.0))
    t4 = sqrt(t3)
    t5 = sqrt(t4)
    t6 = real(0.25) * t3
    t7 = where(t5 < t6, t6, t5)
    t8 = where(t7 < t4, t7, t4)
    t9 = where(t8 < real(0.25), real(0.25), t8)
    t10 = where(t9 > real(4.0), real(4.0), t9) * sigma2_
    from_gain_y10_ = from_gain_y10[0]
    t11 = where(t10 < from_gain_y10_, from_gain_y10_, t10)
    sigma1_ = sigma1[0]
    from_gain_y7_ = from_gain_y7[0]
    t12 = sqrt(from_sizes3_ * total[0]) * (real(1) / (L1[0] * t))
    t13 = where(t12 >= real(0.0), t12 * one_over_sigma1[0], real(1.0))
    t14 = sqrt(t13)
    t15 = sqrt(t14)
    t16 = real(0.25) * t13
    t17 = where(t15 < t16, t16, t15)
    t18 = where(t17 < t14, t17, t14)
    t19 = where(t18 < real(0.25), real(0.25), t18)
    t20 = where(t19 > real(4.0), real(4.0), t19) * sigma1_
    from_gain_y8_ = from_gain_y8[0]
    t21 = where(t20 < from_gain_y8_, from_gain_y8_, t20)
    value = where(test, sigma2_, where(from_gain_y9_ < t11, from_gain_y9_, t11))
    value2 = where(test, sigma1_, where(from_gain_y7_ < t21, from_gain_y7_, t21))
    next_held_sigma2[0] = value
    next_held_sigma1[0] = value2


def adapt(run, Z, X, Y, from_held_tau, sigma1, from_gain_y7, from_sizes3, p1, p1_before, L1, x, x_before, one_over_sigma1, from_gain_y8, sigma2, from_gain_y9, p2_Z, p2_Z_before, p2_Y, p2_Y_before, p2_X, p2_X_before, L2_2, one_over_sigma2, from_gain_y10):
    """New settings, from how the state has moved."""
    Y2 = Y // 56
    Y3 = (Y*Z) // 256
    X2 = (X*Y*Z) // 65536
    X3 = (Y + 6*min(1, X2, Y2, Y3)) // (6*min(1, X2, Y2, Y3) + 1)
    total = run.empty()
    total2 = run.empty()
    total3 = run.empty()
    run.launch(adapt__p1_before, (Z, X3, X), 1, [Z, X3, X, 6*min(1, X2, Y2, Y3) + 1, Y, min(1, X2, Y2, Y3), 2*min(1, X2, Y2, Y3), 3*min(1, X2, Y2, Y3), 4*min(1, X2, Y2, Y3), 5*min(1, X2, Y2, Y3), 6*min(1, X2, Y2, Y3)], [p1, p1_before, x, x_before, p2_Z, p2_Y, p2_X, p2_Z_before, p2_Y_before, p2_X_before], [total, total2, total3])
    next_held_sigma2 = run.output('next held_sigma2')
    next_held_sigma1 = run.output('next held_sigma1')
    run.launch(adapt__next_held_sigma, (), None, [], [from_held_tau, sigma2, from_gain_y9, from_sizes3, total3, L2_2, total2, one_over_sigma2, from_gain_y10, sigma1, from_gain_y7, total, L1, one_over_sigma1, from_gain_y8, next_held_sigma2, next_held_sigma1])
    run.release(total3, total2, total)
    return [
        'next held_sigma1', 'next held_sigma2', 'p1_before', 'x_before', 'p2_Z_before', 'p2_Y_before',
        'p2_X_before',
    ]


@kernel.across_planes(p2_Z=(1, -1, 0))
@kernel.reaching(p2_Y=(1, -1, 0))
def review__t(first, last, Z, Y, X, n, n2, n3, p2_X, p2_Y, one_over_dz, p2_Z, x, t, total, total2, t_rows, first_plane, last_plane):
    one_over_dz_ = one_over_dz[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            inside3 = i1 < n2
            inside4 = i1 - 1 >= 0
            row2 = i0 * X * Y + i1 * X - X
            inside5 = i0 < n3
            inside6 = i0 - 1 >= 0
            row3 = i0 * X * Y - X * Y + i1 * X
            row4 = t_rows[i0 * Y + i1]
            for i2 in simd(0, X):
                inside = i2 - 1 >= 0
                inside2 = i2 < n
                t2 = read(p2_X, row + i2 - 1, inside) - read(p2_X, row + i2, inside2) - read(p2_Y, row + i2, inside3)
                t3 = t2 + read(p2_Y, row2 + i2, inside4) - one_over_dz_ * read(p2_Z, row + i2, inside5) + one_over_dz_ * read(p2_Z, row3 + i2, inside6)
                x_ = x[row + i2]
                value = x_ * x_
                value2 = t3 * t3
                t[row4 + i2] = t3
                total[i0 * Y + i1] += value
                total2[i0 * Y + i1] += value2


@kernel.across_planes()
@kernel.reaching()
def review__w(first, last, Z, Y, X, x, tau, t, adjoint, w2, total3, total4, t_rows, first_plane, last_plane):
    tau_ = tau[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            row2 = t_rows[i0 * Y + i1]
            for i2 in simd(0, X):
                x_ = x[row + i2]
                adjoint_ = adjoint[row + i2]
                t2 = x_ - tau_ * (t[row2 + i2] + adjoint_)
                u = where(t2 < real(0.0), real(0.0), t2)
                w = real(2.0) * u - x_
                t3 = u - x_
                value = t3 * t3
                value2 = adjoint_ * adjoint_
                total3[i0 * Y + i1] += value
                total4[i0 * Y + i1] += value2
                w2[row + i2] = w


@kernel.across_planes(w2=(1, 0, 1))
@kernel.reaching(w2=(1, 0, 1))
def review__total(first, last, Z, Y, X, n, n2, n3, from_lam_sigma2, one_over_sigma2, p2_Z, sigma2_over_dz, w2, p2_Y, p2_X, sigma2_over_sigma2_lam, from_sigma2_lam, total5, first_plane, last_plane):
    one_over_sigma2_ = one_over_sigma2[0]
    sigma2_over_dz_ = sigma2_over_dz[0]
    from_lam_sigma2_ = from_lam_sigma2[0]
    sigma2_over_sigma2_lam_ = sigma2_over_sigma2_lam[0]
    from_sigma2_lam_ = from_sigma2_lam[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            inside = i0 < n
            row2 = i0 * X * Y + X * Y + i1 * X
            inside2 = i1 < n2
            row3 = i0 * X * Y + i1 * X + X
            for i2 in simd(0, X):
                p2_Z_ = p2_Z[row + i2]
                t = one_over_sigma2_ * (p2_Z_ + sigma2_over_dz_ * (read(w2, row2 + i2, inside) - read(w2, row + i2, inside)))
                p2_Y_ = p2_Y[row + i2]
                t2 = one_over_sigma2_ * p2_Y_ + (read(w2, row3 + i2, inside2) - read(w2, row + i2, inside2))
                p2_X_ = p2_X[row + i2]
                inside3 = i2 < n3
                t3 = one_over_sigma2_ * p2_X_ + (read(w2, row + i2 + 1, inside3) - read(w2, row + i2, inside3))
                r = sqrt(t * t + t2 * t2 + t3 * t3)
                t4 = where(from_lam_sigma2_ < r, sigma2_over_sigma2_lam_ * (real(1) / r), from_sigma2_lam_)
                q2_Z = t4 * t
                q2_Y = t4 * t2
                q2_X = t4 * t3
                t5 = q2_Z - p2_Z_
                t6 = q2_Y - p2_Y_
                t7 = q2_X - p2_X_
                value = t5 * t5 + t6 * t6 + t7 * t7
                total5[i0 * Y + i1] += value


@kernel.across_planes()
@kernel.reaching()
def review__total2(first, last, Z, Y, X, sigma1, from_sigma1_gain, from_gain_y, one_over_sigma1, from_gain_y3, p1, forward, from_offset_y, total6, first_plane, last_plane):
    sigma1_ = sigma1[0]
    from_sigma1_gain_ = from_sigma1_gain[0]
    one_over_sigma1_ = one_over_sigma1[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            for i2 in simd(0, X):
                t = real(1.0) + from_sigma1_gain_ * from_gain_y[row + i2]
                p1_ = p1[row + i2]
                t2 = where(t > real(0.0), real(1) / t, real(0.0)) * (one_over_sigma1_ * (from_gain_y3[row + i2] * (one_over_sigma1_ * p1_ + forward[row + i2]) + from_offset_y[row + i2]))
                q1 = sigma1_ * t2
                t3 = q1 - p1_
                value = t3 * t3
                total6[i0 * Y + i1] += value


@kernel
def review__residual(first, last, total5, from_sigma2_L2, total6, from_sigma1_L1, total3, from_eps2, total, from_tau, total4, total2, residual_2, residual_1, residual_0):
    forces = sqrt(total4[0] + total2[0])
    t = sqrt(total[0])
    t2 = sqrt(total3[0]) - from_eps2[0] * t
    value = where(t2 < real(0.0), real(0.0), t2) * (real(1) / (from_tau[0] * forces + real(1e-07) * t))
    value2 = sqrt(total5[0]) * from_sigma2_L2[0]
    value3 = sqrt(total6[0]) * from_sigma1_L1[0]
    residual_2[0] = value2
    residual_1[0] = value3
    residual_0[0] = value


def review(run, Z, Y, X, x, tau, p2_X, p2_Y, one_over_dz, p2_Z, p1, blur, from_eps2, from_tau, sigma1, from_sigma1_gain, from_gain_y, one_over_sigma1, from_gain_y3, from_offset_y, from_sigma1_L1, from_lam_sigma2, one_over_sigma2, sigma2_over_dz, sigma2_over_sigma2_lam, from_sigma2_lam, from_sigma2_L2):
    """How far the state is from optimal."""
    adjoint = run.empty(Z, Y, X)
    run.call(blur.adjoint, adjoint, p1)
    t = run.rows(Z, Y, X)
    total = run.empty()
    total2 = run.empty()
    run.launch(review__t, (Z, Y, X), 1, [Z, Y, X, X - 1, Y - 1, Z - 1], [p2_X, p2_Y, one_over_dz, p2_Z, x, t], [total, total2])
    total3 = run.empty()
    total4 = run.empty()
    w2 = run.empty(Z, Y, X)
    run.launch(review__w, (Z, Y, X), 1, [Z, Y, X], [x, tau, t, adjoint, w2], [total3, total4])
    run.release(adjoint)
    forward = run.empty(Z, Y, X)
    run.call(blur.forward, forward, w2)
    total5 = run.empty()
    run.launch(review__total, (Z, Y, X), 1, [Z, Y, X, Z - 1, Y - 1, X - 1], [from_lam_sigma2, one_over_sigma2, p2_Z, sigma2_over_dz, w2, p2_Y, p2_X, sigma2_over_sigma2_lam, from_sigma2_lam], [total5])
    run.release(w2)
    total6 = run.empty()
    run.launch(review__total2, (Z, Y, X), 1, [Z, Y, X], [sigma1, from_sigma1_gain, from_gain_y, one_over_sigma1, from_gain_y3, p1, forward, from_offset_y], [total6])
    run.release(forward)
    residual_2 = run.output('residual 2')
    residual_1 = run.output('residual 1')
    residual_0 = run.output('residual 0')
    run.launch(review__residual, (), None, [], [total5, from_sigma2_L2, total6, from_sigma1_L1, total3, from_eps2, total, from_tau, total4, total2, residual_2, residual_1, residual_0])
    run.release(total5, total6, total3, total, total4, total2)
    return ['residual 0', 'residual 1', 'residual 2']


@kernel.joining(top=1, bottom=1)
@kernel.across_planes(p2_Z=(1, -1, 0))
@kernel.reaching(p2_Y=(1, -1, 0))
def signal__signal(first, last, Z, Y, X, n, n2, n3, x, tau, p2_X, p2_Y, one_over_dz, p2_Z, adjoint, signal_, first_plane, last_plane):
    tau_ = tau[0]
    one_over_dz_ = one_over_dz[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            inside3 = i1 < n2
            inside4 = i1 - 1 >= 0
            row2 = i0 * X * Y + i1 * X - X
            inside5 = i0 < n3
            inside6 = i0 - 1 >= 0
            row3 = i0 * X * Y - X * Y + i1 * X
            for i2 in simd(0, X):
                inside = i2 - 1 >= 0
                inside2 = i2 < n
                t = read(p2_X, row + i2 - 1, inside) - read(p2_X, row + i2, inside2) - read(p2_Y, row + i2, inside3)
                t2 = t + read(p2_Y, row2 + i2, inside4) - one_over_dz_ * read(p2_Z, row + i2, inside5) + one_over_dz_ * read(p2_Z, row3 + i2, inside6)
                t3 = x[row + i2] - tau_ * (t2 + adjoint[row + i2])
                u = where(t3 < real(0.0), real(0.0), t3)
                signal_[row + i2] = u


def signal(run, Z, Y, X, x, tau, p2_X, p2_Y, one_over_dz, p2_Z, p1, blur):
    """The main result."""
    adjoint = run.empty(Z, Y, X)
    run.call(blur.adjoint, adjoint, p1)
    signal_ = run.output('signal', Z, Y, X)
    run.launch(signal__signal, (Z, Y, X), 1, [Z, Y, X, X - 1, Y - 1, Z - 1], [x, tau, p2_X, p2_Y, one_over_dz, p2_Z, adjoint, signal_])
    run.release(adjoint)
    return ['signal']


@kernel.joining(top=0, bottom=0)
@kernel.across_planes()
@kernel.reaching()
def predict__prediction(first, last, Z, Y, X, u, offset, prediction_, first_plane, last_plane):
    offset_ = offset[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            for i2 in simd(0, X):
                value = u[row + i2] + offset_
                prediction_[row + i2] = value


def predict(run, Z, Y, X, x, tau, p2_X, p2_Y, one_over_dz, p2_Z, p1, blur, offset):
    """The measurements that the result explains."""
    adjoint = run.empty(Z, Y, X)
    run.call(blur.adjoint, adjoint, p1)
    u = run.empty(Z, Y, X)
    run.launch(signal__signal, (Z, Y, X), 1, [Z, Y, X, X - 1, Y - 1, Z - 1], [x, tau, p2_X, p2_Y, one_over_dz, p2_Z, adjoint, u])
    run.release(adjoint)
    run.call(blur.forward, u, u)
    prediction_ = run.output('prediction', Z, Y, X)
    run.launch(predict__prediction, (Z, Y, X), 1, [Z, Y, X], [u, offset, prediction_])
    run.release(u)
    return ['prediction']


@kernel.across_planes()
@kernel.reaching()
def results__total(first, last, Z, Y, X, x, p1, p2_Z, p2_Y, p2_X, total, first_plane, last_plane):
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            for i2 in simd(0, X):
                t = where(isfinite(x[row + i2]), real(0.0), real(1.0)) + where(isfinite(p1[row + i2]), real(0.0), real(1.0))
                t2 = t + where(isfinite(p2_Z[row + i2]), real(0.0), real(1.0)) + where(isfinite(p2_Y[row + i2]), real(0.0), real(1.0))
                value = t2 + where(isfinite(p2_X[row + i2]), real(0.0), real(1.0))
                total[i0 * Y + i1] += value


@kernel.across_planes(u=(1, 0, 1))
@kernel.reaching(u=(1, 0, 1))
def results__value(first, last, Z, Y, X, n, n2, n3, one_over_dz, u, value, first_plane, last_plane):
    one_over_dz_ = one_over_dz[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            inside = i0 < n
            row = i0 * X * Y + X * Y + i1 * X
            row2 = i0 * X * Y + i1 * X
            inside2 = i1 < n2
            row3 = i0 * X * Y + i1 * X + X
            for i2 in simd(0, X):
                t = one_over_dz_ * (read(u, row + i2, inside) - read(u, row2 + i2, inside))
                t2 = read(u, row3 + i2, inside2) - read(u, row2 + i2, inside2)
                inside3 = i2 < n3
                t3 = read(u, row2 + i2 + 1, inside3) - read(u, row2 + i2, inside3)
                r = sqrt(t * t + t2 * t2 + t3 * t3)
                value[i0 * Y + i1] += r


@kernel.across_planes()
@kernel.reaching()
def results__value2(first, last, Z, Y, X, forward, from_gain_y3, offset, y, value2, first_plane, last_plane):
    offset_ = offset[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            for i2 in simd(0, X):
                t = sqrt(from_gain_y3[row + i2])
                t2 = forward[row + i2] * t + (offset_ - y[row + i2]) * t
                value = t2 * t2
                value2[i0 * Y + i1] += value


@kernel
def results__state_faults(first, last, total, value2, lam, value, state_faults, objective_):
    value3 = total[0]
    value4 = real(0.5) * value2[0] + lam[0] * value[0]
    state_faults[0] = value3
    objective_[0] = value4


def results(run, Z, Y, X, x, tau, p2_X, p2_Y, one_over_dz, p2_Z, p1, blur, from_gain_y3, offset, y, lam):
    """The other results, the objective, and how much of the state is not finite."""
    adjoint = run.empty(Z, Y, X)
    run.call(blur.adjoint, adjoint, p1)
    total = run.empty()
    run.launch(results__total, (Z, Y, X), 1, [Z, Y, X], [x, p1, p2_Z, p2_Y, p2_X], [total])
    u = run.empty(Z, Y, X)
    run.launch(signal__signal, (Z, Y, X), 1, [Z, Y, X, X - 1, Y - 1, Z - 1], [x, tau, p2_X, p2_Y, one_over_dz, p2_Z, adjoint, u])
    run.release(adjoint)
    forward = run.empty(Z, Y, X)
    run.call(blur.forward, forward, u)
    value = run.empty()
    run.launch(results__value, (Z, Y, X), 1, [Z, Y, X, Z - 1, Y - 1, X - 1], [one_over_dz, u], [value])
    run.release(u)
    value2 = run.empty()
    run.launch(results__value2, (Z, Y, X), 1, [Z, Y, X], [forward, from_gain_y3, offset, y], [value2])
    run.release(forward)
    state_faults = run.output('state faults')
    objective_ = run.output('objective')
    run.launch(results__state_faults, (), None, [], [total, value2, lam, value, state_faults, objective_])
    run.release(total, value2, value)
    return ['objective', 'state faults']


def measure(true_x, blur, offset):
    """The measurements of a known signal, without noise."""
    return {
        'measured': blur.forward(true_x) + offset,
    }


@kernel.joining(top=0, bottom=0)
@kernel.across_planes()
@kernel.reaching()
def start_tangent__p(first, last, D, Z, Y, X, offset, y, from_L1_offset, dy, dfrom_L1_y, t, dt, p1, dp2_X, p2_X, dp2_Y, p2_Y, dp2_Z, p2_Z, dp1, first_plane, last_plane):
    offset_ = offset[0]
    from_L1_offset_ = from_L1_offset[0]
    t2 = real(0.0)
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            for d in range(D):
                drow = d * X * Y * Z + row
                dfrom_L1_y_ = dfrom_L1_y[d]
                for i2 in simd(0, X):
                    dvalue = dy[drow + i2] - dfrom_L1_y_
                    dt[drow + i2] = dvalue
                    dp2_X[drow + i2] = t2
                    dp2_Y[drow + i2] = t2
                    dp2_Z[drow + i2] = t2
                    dp1[drow + i2] = t2
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            for i2 in simd(0, X):
                value = -(offset_ - y[row + i2]) - from_L1_offset_
                t[row + i2] = value
                p1[row + i2] = t2
                p2_X[row + i2] = t2
                p2_Y[row + i2] = t2
                p2_Z[row + i2] = t2


@kernel.joining(top=0, bottom=0)
@kernel.across_planes()
@kernel.reaching()
def start_tangent__x(first, last, D, Z, Y, X, from_L1, t, from_L1_offset, dt, dfrom_L1_y, x, dx, first_plane, last_plane):
    from_L1_ = from_L1[0]
    from_L1_offset_ = from_L1_offset[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            for d in range(D):
                drow = d * X * Y * Z + row
                dfrom_L1_y_ = dfrom_L1_y[d]
                for i2 in simd(0, X):
                    dvalue = from_L1_ * dt[drow + i2] + dfrom_L1_y_
                    dx[drow + i2] = dvalue
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            for i2 in simd(0, X):
                value = from_L1_ * t[row + i2] + from_L1_offset_
                x[row + i2] = value


def start_tangent(run, D, Z, X, Y, from_L1, offset, y, from_L1_offset, blur, dy, dfrom_L1_y):
    """The first state, with tangents."""
    Y2 = Y // 56
    Y3 = (Y*Z) // 256
    X2 = (X*Y*Z) // 65536
    X3 = (Y + 6*min(1, X2, Y2, Y3)) // (6*min(1, X2, Y2, Y3) + 1)
    p1_before = run.output('p1_before', Z, X3, X)
    p2_X_before = run.output('p2_X_before', Z, X3, X)
    p2_Y_before = run.output('p2_Y_before', Z, X3, X)
    p2_Z_before = run.output('p2_Z_before', Z, X3, X)
    run.launch(start__p1_before, (Z, X3, X), 1, [Z, X3, X], [p1_before, p2_X_before, p2_Y_before, p2_Z_before])
    t = run.empty(Z, Y, X)
    dt = run.empty(D, Z, Y, X)
    p1 = run.output('p1', Z, Y, X)
    dp2_X = run.output('dp2_X', D, Z, Y, X)
    p2_X = run.output('p2_X', Z, Y, X)
    dp2_Y = run.output('dp2_Y', D, Z, Y, X)
    p2_Y = run.output('p2_Y', Z, Y, X)
    dp2_Z = run.output('dp2_Z', D, Z, Y, X)
    p2_Z = run.output('p2_Z', Z, Y, X)
    dp1 = run.output('dp1', D, Z, Y, X)
    run.launch(start_tangent__p, (Z, Y, X), 1, [D, Z, Y, X], [offset, y, from_L1_offset, dy, dfrom_L1_y, t, dt, p1, dp2_X, p2_X, dp2_Y, p2_Y, dp2_Z, p2_Z, dp1])
    run.call(blur.adjoint, t, t)
    run.call(blur.adjoint, dt, dt)
    x = run.output('x', Z, Y, X)
    dx = run.output('dx', D, Z, Y, X)
    run.launch(start_tangent__x, (Z, Y, X), 1, [D, Z, Y, X], [from_L1, t, from_L1_offset, dt, dfrom_L1_y, x, dx])
    run.release(t, dt)
    x_before = run.output('x_before', Z, X3, X)
    run.launch(start__x_before, (Z, X3, X), 1, [Z, X3, X, 6*min(1, X2, Y2, Y3) + 1, Y, min(1, X2, Y2, Y3), 2*min(1, X2, Y2, Y3), 3*min(1, X2, Y2, Y3), 4*min(1, X2, Y2, Y3), 5*min(1, X2, Y2, Y3), 6*min(1, X2, Y2, Y3)], [x, x_before])
    return [
        'x', 'dx', 'p1', 'dp1', 'p2_Z', 'dp2_Z', 'p2_Y', 'dp2_Y', 'p2_X', 'dp2_X', 'p1_before', 'x_before',
        'p2_Z_before', 'p2_Y_before', 'p2_X_before',
    ]


@kernel.joining(top=1, bottom=1)
@kernel.across_planes(p2_Z=(1, -1, 0), dp2_Z=(1, -1, 0))
@kernel.reaching(p2_Y=(1, -1, 0), dp2_Y=(1, -1, 0))
def signal_tangent__signal(first, last, D, Z, Y, X, n, n2, n3, x, tau, p2_X, p2_Y, one_over_dz, p2_Z, adjoint, dx, dp2_X, dp2_Y, dp2_Z, dadjoint, signal_, dsignal_, first_plane, last_plane):
    tau_ = tau[0]
    one_over_dz_ = one_over_dz[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            inside3 = i1 < n2
            inside4 = i1 - 1 >= 0
            row2 = i0 * X * Y + i1 * X - X
            inside5 = i0 < n3
            inside6 = i0 - 1 >= 0
            row3 = i0 * X * Y - X * Y + i1 * X
            for d in range(D):
                drow = d * X * Y * Z + row
                drow2 = d * X * Y * Z + row2
                drow3 = d * X * Y * Z + row3
                for i2 in simd(0, X):
                    inside = i2 - 1 >= 0
                    inside2 = i2 < n
                    t = read(p2_X, row + i2 - 1, inside) - read(p2_X, row + i2, inside2) - read(p2_Y, row + i2, inside3)
                    t2 = t + read(p2_Y, row2 + i2, inside4) - one_over_dz_ * read(p2_Z, row + i2, inside5) + one_over_dz_ * read(p2_Z, row3 + i2, inside6)
                    t3 = x[row + i2] - tau_ * (t2 + adjoint[row + i2])
                    test = t3 < real(0.0)
                    u = where(test, real(0.0), t3)
                    dt = read(dp2_X, drow + i2 - 1, inside) - read(dp2_X, drow + i2, inside2) - read(dp2_Y, drow + i2, inside3)
                    dt2 = dt + read(dp2_Y, drow2 + i2, inside4) - one_over_dz_ * read(dp2_Z, drow + i2, inside5) + one_over_dz_ * read(dp2_Z, drow3 + i2, inside6)
                    du = where(test, real(0.0), dx[drow + i2] - tau_ * (dt2 + dadjoint[drow + i2]))
                    signal_[row + i2] = u
                    dsignal_[drow + i2] = du


def signal_tangent(run, D, Z, Y, X, x, tau, p2_X, p2_Y, one_over_dz, p2_Z, p1, blur, dx, dp2_X, dp2_Y, dp2_Z, dp1):
    """The main result, with tangents."""
    adjoint = run.empty(Z, Y, X)
    run.call(blur.adjoint, adjoint, p1)
    dadjoint = run.empty(D, Z, Y, X)
    run.call(blur.adjoint, dadjoint, dp1)
    signal_ = run.output('signal', Z, Y, X)
    dsignal_ = run.output('dsignal', D, Z, Y, X)
    run.launch(signal_tangent__signal, (Z, Y, X), 1, [D, Z, Y, X, X - 1, Y - 1, Z - 1], [x, tau, p2_X, p2_Y, one_over_dz, p2_Z, adjoint, dx, dp2_X, dp2_Y, dp2_Z, dadjoint, signal_, dsignal_])
    run.release(adjoint, dadjoint)
    return ['signal', 'dsignal']


@kernel.joining(top=1, bottom=1)
@kernel.across_planes(p2_Z=(1, -1, 0), dp2_Z=(1, -1, 0))
@kernel.reaching(p2_Y=(1, -1, 0), dp2_Y=(1, -1, 0))
def finish__x(first, last, D, Z, Y, X, n, n2, n3, x, tau, p2_X, p2_Y, one_over_dz, p2_Z, adjoint, dx, dp2_X, dp2_Y, dp2_Z, dadjoint, first_plane, last_plane):
    tau_ = tau[0]
    one_over_dz_ = one_over_dz[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * X * Y + i1 * X
            inside3 = i1 < n2
            inside4 = i1 - 1 >= 0
            row2 = i0 * X * Y + i1 * X - X
            inside5 = i0 < n3
            inside6 = i0 - 1 >= 0
            row3 = i0 * X * Y - X * Y + i1 * X
            for d in range(D):
                final = d == D - 1
                drow = d * X * Y * Z + row
                drow2 = d * X * Y * Z + row2
                drow3 = d * X * Y * Z + row3
                for i2 in simd(0, X):
                    inside = i2 - 1 >= 0
                    inside2 = i2 < n
                    t = read(p2_X, row + i2 - 1, inside) - read(p2_X, row + i2, inside2) - read(p2_Y, row + i2, inside3)
                    t2 = t + read(p2_Y, row2 + i2, inside4) - one_over_dz_ * read(p2_Z, row + i2, inside5) + one_over_dz_ * read(p2_Z, row3 + i2, inside6)
                    t3 = x[row + i2] - tau_ * (t2 + adjoint[row + i2])
                    test = t3 < real(0.0)
                    u = where(test, real(0.0), t3)
                    dt = read(dp2_X, drow + i2 - 1, inside) - read(dp2_X, drow + i2, inside2) - read(dp2_Y, drow + i2, inside3)
                    dt2 = dt + read(dp2_Y, drow2 + i2, inside4) - one_over_dz_ * read(dp2_Z, drow + i2, inside5) + one_over_dz_ * read(dp2_Z, drow3 + i2, inside6)
                    du = where(test, real(0.0), dx[drow + i2] - tau_ * (dt2 + dadjoint[drow + i2]))
                    x[row + i2] = where(final, u, x[row + i2])
                    dx[drow + i2] = du


def finish(run, D, Z, Y, X, x, tau, p2_X, p2_Y, one_over_dz, p2_Z, p1, blur, dx, dp2_X, dp2_Y, dp2_Z, dp1):
    """The main result and its tangents, in place of a state. The iteration cannot go on."""
    adjoint = run.empty(Z, Y, X)
    run.call(blur.adjoint, adjoint, p1)
    dadjoint = run.empty(D, Z, Y, X)
    run.call(blur.adjoint, dadjoint, dp1)
    run.launch(finish__x, (Z, Y, X), 1, [D, Z, Y, X, X - 1, Y - 1, Z - 1], [x, tau, p2_X, p2_Y, one_over_dz, p2_Z, adjoint, dx, dp2_X, dp2_Y, dp2_Z, dadjoint])
    run.release(adjoint, dadjoint)
    return ['x', 'dx']


def predict_tangent(run, D, Z, Y, X, x, tau, p2_X, p2_Y, one_over_dz, p2_Z, p1, blur, offset, dx, dp2_X, dp2_Y, dp2_Z, dp1):
    """The measurements that the result explains, with tangents."""
    adjoint = run.empty(Z, Y, X)
    run.call(blur.adjoint, adjoint, p1)
    dadjoint = run.empty(D, Z, Y, X)
    run.call(blur.adjoint, dadjoint, dp1)
    u = run.empty(Z, Y, X)
    du = run.empty(D, Z, Y, X)
    run.launch(signal_tangent__signal, (Z, Y, X), 1, [D, Z, Y, X, X - 1, Y - 1, Z - 1], [x, tau, p2_X, p2_Y, one_over_dz, p2_Z, adjoint, dx, dp2_X, dp2_Y, dp2_Z, dadjoint, u, du])
    run.release(adjoint, dadjoint)
    run.call(blur.forward, u, u)
    dprediction_ = run.output('dprediction', D, Z, Y, X)
    run.call(blur.forward, dprediction_, du)
    run.release(du)
    prediction_ = run.output('prediction', Z, Y, X)
    run.launch(predict__prediction, (Z, Y, X), 1, [Z, Y, X], [u, offset, prediction_])
    run.release(u)
    return ['prediction', 'dprediction']


def shapes(d_, h, w, Z, Y, X):
    """The shapes that the free sizes imply."""
    Y2 = Y // 56
    Y3 = (Y*Z) // 256
    X2 = (X*Y*Z) // 65536
    X3 = (Y + 6*min(1, X2, Y2, Y3)) // (6*min(1, X2, Y2, Y3) + 1)
    return {
        'data psf': (d_, h, w),
        'data dz': (),
        'data offset': (),
        'data gain': (),
        'data read': (),
        'data y': (Z, Y, X),
        'output x': (Z, Y, X),
        'size Z': (Z,),
        'size Y': (Y,),
        'size X': (X,),
        'size d': (d_,),
        'size h': (h,),
        'size w': (w,),
        'state x': (Z, Y, X),
        'state p1': (Z, Y, X),
        'state p2_Z': (Z, Y, X),
        'state p2_Y': (Z, Y, X),
        'state p2_X': (Z, Y, X),
        'state p1_before': (Z, X3, X),
        'state x_before': (Z, X3, X),
        'state p2_Z_before': (Z, X3, X),
        'state p2_Y_before': (Z, X3, X),
        'state p2_X_before': (Z, X3, X),
    }


# What the runtime needs to know. If its own format is another, it compiles SOURCES again.
FORMAT = 5
OPTIONS = {'backend': 'numba', 'scheme': None, 'weighted': False}
MODEL = {
    'data': {
        'psf': {'kind': 'real', 'axes': [('d', 'd'), ('h', 'h'), ('w', 'w')], 'slot': 'psf'},
        'dz': {'kind': 'real', 'axes': [], 'slot': 'dz'},
        'offset': {'kind': 'real', 'axes': [], 'slot': 'offset'},
        'gain': {'kind': 'real', 'axes': [], 'slot': 'gain'},
        'read': {'kind': 'real', 'axes': [], 'slot': 'read_'},
        'y': {'kind': 'real', 'axes': [('Z', 'Z'), ('Y', 'Y'), ('X', 'X')], 'slot': 'y'},
    },
    'sizes': {'Z': 'Z', 'Y': 'Y', 'X': 'X', 'd': 'd_', 'h': 'h', 'w': 'w'},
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
        'name': 'y', 'sigma': None, 'level': None, 'weight': None, 'fits_residual': True, 'is_robust': False,
        'operators': ['conv'], 'has_matrix': False, 'channels': [], 'sample_axes': None,
        'sample_is_complex': False,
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
        'g (simple): nonneg(x)', 'h[1] (simple): misfit(y), with K[1] = conv',
        'h[2] (simple): norm21(grad(over=(Z, Y, X), spacing=(dz, 1, 1)) @ x), with K[2] = grad',
    ],
    'tangent_states': {'dp1': 'p1', 'dp2_X': 'p2_X', 'dp2_Y': 'p2_Y', 'dp2_Z': 'p2_Z', 'dx': 'x'},
}
PROGRAMS = [
    step, step_tangent, setup, absorb, absorb_tangent, prepare, prepare_tangent, variance, offset, normal,
    check_data, check_weights, factors, settings, start, adapt, review, signal, predict, results, measure,
    start_tangent, signal_tangent, finish, predict_tangent, shapes,
]

Solver = solver_class(globals())
