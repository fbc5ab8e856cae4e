"""A solver written by `proxdsl compile` for the numba backend. Edit the model, not this file."""

from proxdsl.runtime import calls, views
from proxdsl.runtime.cpu import kernel
from proxdsl.runtime.cpu.scalars import absolute, isfinite, read, real, simd, sqrt, where, wrap
from proxdsl.runtime.loading import solver_class

# The model, and then any files that it imports.
SOURCES = {
    'photo_deblur.prox': """\
# A real colour photograph: the scene continues past the frame, so x is larger than y.
unknown x[Y, X, C]
data    psf[h, w]
param   lam

Phi = conv(psf, over=(Y, X), boundary="valid", normalize=true)
observe y[H, W, C] = Phi @ x + noise(sigma)
signal  restored = crop(H, W, over=(Y, X)) @ x

minimize misfit(y) + lam * norm21(group(over=C) @ grad(over=(Y, X)) @ x)
""",
}

# The scheme is admm, chosen because with any borders split off, one FFT inverts all the operators; its linear system is solved as fourier.
#
#     q (quadratic): zero
#     h[1] (simple): misfit(y), with K[1] = conv
#     h[2] (simple): norm21(group(over=C) @ grad(over=(Y, X)) @ x), with K[2] = grad
#
#     setting rho[i] = where(h[i].smooth, 0.1, 4) * h[i].curvature
#     setting relax = 1.7
#     state x = start
#     state z[i] = K[i] @ start
#     state u[i] = zeros(K[i] @ start)
#     v[i] = z[i] + relax * (K[i] @ x - z[i]) + u[i] / rho[i]
#     z[i]' = h[i].prox(v[i], 1 / rho[i])
#     u[i]' = rho[i] * (v[i] - z[i]')
#     x' = inverse(q.hessian + sum[i](rho[i] * K[i].T @ K[i])) @ (sum[i](K[i].T @ (rho[i] * z[i]' - u[i]')) - q.grad(0))
#     damping = 0.7 * sqrt(sqrt(where(q.count > 0, max(count(x) / q.count, 1), 1)))
#     cancelled = max(q.forces(x)^2 - norm(q.grad(x))^2, 0)
#     forces = sqrt(cancelled + sum[i](norm(K[i].T @ u[i]')^2))
#     stiffness = opnorm(q.hessian + sum[i](rho[i] * K[i].T @ K[i]))
#     exact[i] = x + K[i].T @ (z[i] - K[i] @ x) / opnorm(K[i])^2
#     sparse = first[i](K[i].tight and not h[i].smooth, exact[i], x)
#     adapt rho[i] = towards(rho[i], damping * norm(moved(u[i])) / norm(moved(z[i])), h[i].curvature)
#     residual 2 * unbalanced(q.grad(x) + sum[i](K[i].T @ u[i]'), stiffness * x, forces)
#     residual norm(K[i] @ x - z[i]') / (opnorm(K[i]) * spread * sqrt(count(x)))
#     return first[i](K[i].tight and h[i].constraint, exact[i], sparse)
#
# A name that starts with d is a tangent, with a first axis of D directions.


@kernel.across_planes()
@kernel.reaching(y2=None)
def step__z(first, last, C, n, n2, n3, H, n4, W, one_over_rho1, z1, relax, forward, u1, y2, rho1, t, first_plane, last_plane):
    relax_ = relax[0]
    one_over_rho1_ = one_over_rho1[0]
    rho1_ = rho1[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * n2 * n + i1 * n2
            inside = i1 + n3 >= 0
            inside2 = i1 + n3 < H
            row2 = i0 * W * H + i1 * W + n3 * W
            for i2 in simd(0, n2):
                z1_ = z1[row + i2]
                v1 = z1_ + relax_ * (forward[row + i2] - z1_) + one_over_rho1_ * u1[row + i2]
                inside3 = i2 + n4 >= 0
                inside4 = i2 + n4 < W
                t2 = real(1.0) + one_over_rho1_ * where(inside & inside2 & inside3 & inside4, real(1.0), real(0))
                z1_next = where(t2 > real(0.0), real(1) / t2, real(0.0)) * (v1 + one_over_rho1_ * read(y2, row2 + i2 + n4, inside & inside2 & inside3 & inside4))
                u1_next = rho1_ * (v1 - z1_next)
                value = rho1_ * z1_next - u1_next
                z1[row + i2] = z1_next
                u1[row + i2] = u1_next
                t[row + i2] = value


@kernel.joining(top=0, bottom=1)
@kernel.reaching(x=(1, 0, 1))
def step__v2_Y(first, last, C, n, n2, n3, n4, z2_Y, relax, x, one_over_rho2, u2_Y, z2_X, u2_X, v2_Y, t2, v2_X, t3, total, v2_Y_rows, t2_rows, v2_X_rows, t3_rows, total_rows):
    relax_ = relax[0]
    one_over_rho2_ = one_over_rho2[0]
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i0 * n2 * n + i1 * n2
            wrapped = wrap(i1, 1, n)
            row2 = i0 * n2 * n + wrapped * n2
            inside = i1 < n3
            row3 = v2_Y_rows[i0 * n + i1]
            row4 = t2_rows[i0 * n + i1]
            row5 = v2_X_rows[i0 * n + i1]
            row6 = t3_rows[i0 * n + i1]
            row7 = total_rows[i1]
            for i2 in simd(0, n2):
                z2_Y_ = z2_Y[row + i2]
                x_ = x[row + i2]
                v2_Y2 = z2_Y_ + relax_ * (x[row2 + i2] - x_ - z2_Y_) + one_over_rho2_ * u2_Y[row + i2]
                z2_X_ = z2_X[row + i2]
                wrapped2 = wrap(i2, 1, n2)
                v2_X2 = z2_X_ + relax_ * (x[row + wrapped2] - x_ - z2_X_) + one_over_rho2_ * u2_X[row + i2]
                t = where(inside, real(1.0), real(0)) * v2_Y2
                inside2 = i2 < n4
                t4 = where(inside2, real(1.0), real(0)) * v2_X2
                value = t * t + t4 * t4
                v2_Y[row3 + i2] = v2_Y2
                t2[row4 + i2] = t
                v2_X[row5 + i2] = v2_X2
                t3[row6 + i2] = t4
                total[row7 + i2] = where(i0 > 0, total[row7 + i2], real(0)) + value


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step__t(first, last, n, n2, one_over_rho2_lam, total, t4, total_rows, t4_rows):
    one_over_rho2_lam_ = one_over_rho2_lam[0]
    for i0 in range(first, last):
        row = total_rows[i0]
        row2 = t4_rows[i0]
        for i1 in simd(0, n2):
            r = sqrt(total[row + i1])
            value = where(one_over_rho2_lam_ < r, real(1.0) - one_over_rho2_lam_ * (real(1) / r), real(0.0))
            t4[row2 + i1] = value


@kernel.joining(top=0, bottom=1)
@kernel.reaching()
def step__z2_Y(first, last, C, n, n2, n3, n4, v2_Y, lam, t2, t4, v2_X, t3, rho2, z2_Y, z2_X, u2_Y, u2_X, t5, t6, v2_Y_rows, t2_rows, t4_rows, v2_X_rows, t3_rows, t5_rows, t6_rows):
    test = lam[0] > real(0.0)
    rho2_ = rho2[0]
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = v2_Y_rows[i0 * n + i1]
            inside = i1 < n3
            row2 = t2_rows[i0 * n + i1]
            row3 = t4_rows[i1]
            row4 = v2_X_rows[i0 * n + i1]
            row5 = t3_rows[i0 * n + i1]
            row6 = i0 * n2 * n + i1 * n2
            row7 = t5_rows[i0 * n + i1]
            row8 = t6_rows[i0 * n + i1]
            for i2 in simd(0, n2):
                t2_ = t2[row2 + i2]
                t4_ = t4[row3 + i2]
                t = where(inside, real(1.0), real(0)) * where(test, t2_ - t4_ * t2_, real(0.0))
                z2_next_Y = v2_Y[row + i2] - t
                inside2 = i2 < n4
                t3_ = t3[row5 + i2]
                t7 = where(inside2, real(1.0), real(0)) * where(test, t3_ - t4_ * t3_, real(0.0))
                z2_next_X = v2_X[row4 + i2] - t7
                u2_next_Y = rho2_ * t
                u2_next_X = rho2_ * t7
                value = rho2_ * z2_next_X - u2_next_X
                value2 = rho2_ * z2_next_Y - u2_next_Y
                z2_Y[row6 + i2] = z2_next_Y
                z2_X[row6 + i2] = z2_next_X
                u2_Y[row6 + i2] = u2_next_Y
                u2_X[row6 + i2] = u2_next_X
                t5[row7 + i2] = value
                t6[row8 + i2] = value2


@kernel.joining(top=1, bottom=0)
@kernel.across_planes()
@kernel.reaching(t6=(1, -1, 0))
def step__x(first, last, C, n, n2, t5, t6, t, x, t5_rows, t6_rows, first_plane, last_plane):
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = t5_rows[i0 * n + i1]
            row2 = t6_rows[i0 * n + i1]
            wrapped2 = wrap(i1, -1, n)
            row3 = t6_rows[i0 * n + wrapped2]
            row4 = i0 * n2 * n + i1 * n2
            for i2 in simd(0, n2):
                wrapped = wrap(i2, -1, n2)
                t2 = t5[row + wrapped] - t5[row + i2] - t6[row2 + i2] + t6[row3 + i2] + t[row4 + i2]
                x[row4 + i2] = t2


def step(run, C, H, h, W, w, one_over_rho1, z1, relax, x, blur2, u1, y2, z2_Y, one_over_rho2, u2_Y, lam, one_over_rho2_lam, z2_X, u2_X, rho1, rho2, from_rho1_blur):
    """One iteration of admm."""
    h2 = (h - 1) // 2
    w2 = (w - 1) // 2
    forward = run.empty(C, H + h - 1, W + w - 1)
    run.call(blur2.forward, forward, x)
    t = run.empty(C, H + h - 1, W + w - 1)
    run.launch(step__z, (C, H + h - 1, W + w - 1), 1, [C, H + h - 1, W + w - 1, -h2, H, -w2, W], [one_over_rho1, z1, relax, forward, u1, y2, rho1, t])
    run.release(forward)
    run.call(blur2.adjoint, t, t)
    v2_Y = run.rows(C, H + h - 1, W + w - 1)
    t2 = run.rows(C, H + h - 1, W + w - 1)
    v2_X = run.rows(C, H + h - 1, W + w - 1)
    t3 = run.rows(C, H + h - 1, W + w - 1)
    total = run.rows(H + h - 1, W + w - 1)
    run.launch(step__v2_Y, (C, H + h - 1, W + w - 1), 1, [C, H + h - 1, W + w - 1, H + h - 2, W + w - 2], [z2_Y, relax, x, one_over_rho2, u2_Y, z2_X, u2_X, v2_Y, t2, v2_X, t3, total])
    t4 = run.rows(H + h - 1, W + w - 1)
    run.launch(step__t, (H + h - 1, W + w - 1), 0, [H + h - 1, W + w - 1], [one_over_rho2_lam, total, t4])
    t5 = run.rows(C, H + h - 1, W + w - 1)
    t6 = run.rows(C, H + h - 1, W + w - 1)
    run.launch(step__z2_Y, (C, H + h - 1, W + w - 1), 1, [C, H + h - 1, W + w - 1, H + h - 2, W + w - 2], [v2_Y, lam, t2, t4, v2_X, t3, rho2, z2_Y, z2_X, u2_Y, u2_X, t5, t6])
    run.launch(step__x, (C, H + h - 1, W + w - 1), 1, [C, H + h - 1, W + w - 1], [t5, t6, t, x])
    run.release(t)
    run.call(calls.filtered, x, x, from_rho1_blur, axes=(-2, -1), basis='fourier')
    return ['z1', 'z2_Y', 'z2_X', 'u1', 'u2_Y', 'u2_X', 'x']


@kernel.across_planes()
@kernel.reaching(y2=None, dy2=None)
def step_tangent__z(first, last, D, C, n, n2, n3, H, n4, W, one_over_rho1, z1, relax, forward, u1, y2, dz1, dforward, du1, dy2, rho1, t, dt, first_plane, last_plane):
    relax_ = relax[0]
    one_over_rho1_ = one_over_rho1[0]
    rho1_ = rho1[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * n2 * n + i1 * n2
            inside = i1 + n3 >= 0
            inside2 = i1 + n3 < H
            row2 = i0 * W * H + i1 * W + n3 * W
            for d in range(D):
                final = d == D - 1
                drow = d * n2 * n * C + row
                drow2 = d * W * H * C + row2
                for i2 in simd(0, n2):
                    z1_ = z1[row + i2]
                    v1 = z1_ + relax_ * (forward[row + i2] - z1_) + one_over_rho1_ * u1[row + i2]
                    dz1_ = dz1[drow + i2]
                    dv1 = dz1_ + relax_ * (dforward[drow + i2] - dz1_) + one_over_rho1_ * du1[drow + i2]
                    inside3 = i2 + n4 >= 0
                    inside4 = i2 + n4 < W
                    t2 = real(1.0) + one_over_rho1_ * where(inside & inside2 & inside3 & inside4, real(1.0), real(0))
                    t3 = where(t2 > real(0.0), real(1) / t2, real(0.0))
                    z1_next = t3 * (v1 + one_over_rho1_ * read(y2, row2 + i2 + n4, inside & inside2 & inside3 & inside4))
                    dz1_next = t3 * (dv1 + one_over_rho1_ * read(dy2, drow2 + i2 + n4, inside & inside2 & inside3 & inside4))
                    u1_next = rho1_ * (v1 - z1_next)
                    du1_next = rho1_ * (dv1 - dz1_next)
                    value = rho1_ * z1_next - u1_next
                    dvalue = rho1_ * dz1_next - du1_next
                    z1[row + i2] = where(final, z1_next, z1[row + i2])
                    dz1[drow + i2] = dz1_next
                    u1[row + i2] = where(final, u1_next, u1[row + i2])
                    du1[drow + i2] = du1_next
                    t[row + i2] = value
                    dt[drow + i2] = dvalue


@kernel.joining(top=0, bottom=1)
@kernel.reaching(x=(1, 0, 1), dx=(1, 0, 1))
def step_tangent__v2_Y(first, last, D, C, n, n2, n3, n4, z2_Y, relax, x, one_over_rho2, u2_Y, z2_X, u2_X, dz2_Y, dx, du2_Y, dz2_X, du2_X, v2_Y, t2, v2_X, t3, total, dv2_Y, dt2, dv2_X, dt3, dtotal, v2_Y_rows, t2_rows, v2_X_rows, t3_rows, total_rows, dv2_Y_rows, dt2_rows, dv2_X_rows, dt3_rows, dtotal_rows):
    relax_ = relax[0]
    one_over_rho2_ = one_over_rho2[0]
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i0 * n2 * n + i1 * n2
            wrapped = wrap(i1, 1, n)
            row2 = i0 * n2 * n + wrapped * n2
            inside = i1 < n3
            t = where(inside, real(1.0), real(0))
            row3 = v2_Y_rows[i0 * n + i1]
            row4 = t2_rows[i0 * n + i1]
            row5 = v2_X_rows[i0 * n + i1]
            row6 = t3_rows[i0 * n + i1]
            row7 = total_rows[i1]
            for d in range(D):
                final = d == D - 1
                drow = d * n2 * n * C + row
                drow2 = d * n2 * n * C + row2
                drow3 = dv2_Y_rows[d * n * C + i0 * n + i1]
                drow4 = dt2_rows[d * n * C + i0 * n + i1]
                drow5 = dv2_X_rows[d * n * C + i0 * n + i1]
                drow6 = dt3_rows[d * n * C + i0 * n + i1]
                drow7 = dtotal_rows[d * n + i1]
                for i2 in simd(0, n2):
                    z2_Y_ = z2_Y[row + i2]
                    x_ = x[row + i2]
                    v2_Y2 = z2_Y_ + relax_ * (x[row2 + i2] - x_ - z2_Y_) + one_over_rho2_ * u2_Y[row + i2]
                    dz2_Y_ = dz2_Y[drow + i2]
                    dx_ = dx[drow + i2]
                    dv2_Y2 = dz2_Y_ + relax_ * (dx[drow2 + i2] - dx_ - dz2_Y_) + one_over_rho2_ * du2_Y[drow + i2]
                    z2_X_ = z2_X[row + i2]
                    wrapped2 = wrap(i2, 1, n2)
                    v2_X2 = z2_X_ + relax_ * (x[row + wrapped2] - x_ - z2_X_) + one_over_rho2_ * u2_X[row + i2]
                    dz2_X_ = dz2_X[drow + i2]
                    dv2_X2 = dz2_X_ + relax_ * (dx[drow + wrapped2] - dx_ - dz2_X_) + one_over_rho2_ * du2_X[drow + i2]
                    t4 = t * v2_Y2
                    inside2 = i2 < n4
                    t5 = where(inside2, real(1.0), real(0))
                    t6 = t5 * v2_X2
                    dt = t * dv2_Y2
                    dt4 = t5 * dv2_X2
                    value = t4 * t4 + t6 * t6
                    dvalue = real(2.0) * (t4 * dt + t6 * dt4)
                    v2_Y[row3 + i2] = v2_Y2
                    t2[row4 + i2] = t4
                    v2_X[row5 + i2] = v2_X2
                    t3[row6 + i2] = t6
                    total[row7 + i2] = where(final, where(i0 > 0, total[row7 + i2], real(0)) + value, total[row7 + i2])
                    dv2_Y[drow3 + i2] = dv2_Y2
                    dt2[drow4 + i2] = dt
                    dv2_X[drow5 + i2] = dv2_X2
                    dt3[drow6 + i2] = dt4
                    dtotal[drow7 + i2] = where(i0 > 0, dtotal[drow7 + i2], real(0)) + dvalue


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step_tangent__t(first, last, D, n, n2, one_over_rho2_lam, total, done_over_rho2_lam, dtotal, t4, dt4, total_rows, dtotal_rows, t4_rows, dt4_rows):
    one_over_rho2_lam_ = one_over_rho2_lam[0]
    for i0 in range(first, last):
        row = total_rows[i0]
        row2 = t4_rows[i0]
        for d in range(D):
            drow = dtotal_rows[d * n + i0]
            done_over_rho2_lam_ = done_over_rho2_lam[d]
            drow2 = dt4_rows[d * n + i0]
            for i1 in simd(0, n2):
                r = sqrt(total[row + i1])
                t = real(1) / r
                dr = where(r > real(0.0), real(0.5) * t * dtotal[drow + i1], real(0.0))
                test = one_over_rho2_lam_ < r
                value = where(test, real(1.0) - one_over_rho2_lam_ * t, real(0.0))
                dvalue = where(test, -(done_over_rho2_lam_ * t - one_over_rho2_lam_ * (t * t * dr)), real(0.0))
                t4[row2 + i1] = value
                dt4[drow2 + i1] = dvalue


@kernel.joining(top=0, bottom=1)
@kernel.reaching()
def step_tangent__z2_Y(first, last, D, C, n, n2, n3, n4, v2_Y, lam, t2, t4, dv2_Y, dt2, dt4, v2_X, t3, dv2_X, dt3, rho2, z2_Y, dz2_Y, z2_X, dz2_X, u2_Y, du2_Y, u2_X, du2_X, t5, t6, dt5, dt6, v2_Y_rows, t2_rows, t4_rows, dv2_Y_rows, dt2_rows, dt4_rows, v2_X_rows, t3_rows, dv2_X_rows, dt3_rows, t5_rows, t6_rows, dt5_rows, dt6_rows):
    test = lam[0] > real(0.0)
    rho2_ = rho2[0]
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = v2_Y_rows[i0 * n + i1]
            inside = i1 < n3
            t = where(inside, real(1.0), real(0))
            row2 = t2_rows[i0 * n + i1]
            row3 = t4_rows[i1]
            row4 = v2_X_rows[i0 * n + i1]
            row5 = t3_rows[i0 * n + i1]
            row6 = i0 * n2 * n + i1 * n2
            row7 = t5_rows[i0 * n + i1]
            row8 = t6_rows[i0 * n + i1]
            for d in range(D):
                drow = dv2_Y_rows[d * n * C + i0 * n + i1]
                drow2 = dt2_rows[d * n * C + i0 * n + i1]
                drow3 = dt4_rows[d * n + i1]
                drow4 = dv2_X_rows[d * n * C + i0 * n + i1]
                drow5 = dt3_rows[d * n * C + i0 * n + i1]
                drow6 = d * n2 * n * C + row6
                drow7 = dt5_rows[d * n * C + i0 * n + i1]
                drow8 = dt6_rows[d * n * C + i0 * n + i1]
                for i2 in simd(0, n2):
                    t2_ = t2[row2 + i2]
                    t4_ = t4[row3 + i2]
                    t7 = t * where(test, t2_ - t4_ * t2_, real(0.0))
                    z2_next_Y = v2_Y[row + i2] - t7
                    dt2_ = dt2[drow2 + i2]
                    dt4_ = dt4[drow3 + i2]
                    dt = t * where(test, dt2_ - (t2_ * dt4_ + t4_ * dt2_), real(0.0))
                    dz2_next_Y = dv2_Y[drow + i2] - dt
                    inside2 = i2 < n4
                    t8 = where(inside2, real(1.0), real(0))
                    t3_ = t3[row5 + i2]
                    t9 = t8 * where(test, t3_ - t4_ * t3_, real(0.0))
                    z2_next_X = v2_X[row4 + i2] - t9
                    dt3_ = dt3[drow5 + i2]
                    dt7 = t8 * where(test, dt3_ - (t3_ * dt4_ + t4_ * dt3_), real(0.0))
                    dz2_next_X = dv2_X[drow4 + i2] - dt7
                    u2_next_Y = rho2_ * t7
                    du2_next_Y = rho2_ * dt
                    u2_next_X = rho2_ * t9
                    du2_next_X = rho2_ * dt7
                    value = rho2_ * z2_next_X - u2_next_X
                    value2 = rho2_ * z2_next_Y - u2_next_Y
                    dvalue = rho2_ * dz2_next_X - du2_next_X
                    dvalue2 = rho2_ * dz2_next_Y - du2_next_Y
                    z2_Y[row6 + i2] = z2_next_Y
                    dz2_Y[drow6 + i2] = dz2_next_Y
                    z2_X[row6 + i2] = z2_next_X
                    dz2_X[drow6 + i2] = dz2_next_X
                    u2_Y[row6 + i2] = u2_next_Y
                    du2_Y[drow6 + i2] = du2_next_Y
                    u2_X[row6 + i2] = u2_next_X
                    du2_X[drow6 + i2] = du2_next_X
                    t5[row7 + i2] = value
                    t6[row8 + i2] = value2
                    dt5[drow7 + i2] = dvalue
                    dt6[drow8 + i2] = dvalue2


@kernel.joining(top=1, bottom=0)
@kernel.across_planes()
@kernel.reaching(t6=(1, -1, 0), dt6=(1, -1, 0))
def step_tangent__x(first, last, D, C, n, n2, t5, t6, t, dt5, dt6, dt, x, dx, t5_rows, t6_rows, dt5_rows, dt6_rows, first_plane, last_plane):
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            wrapped2 = wrap(i1, -1, n)
            row4 = i0 * n2 * n + i1 * n2
            for d in range(D):
                drow = dt5_rows[d * n * C + i0 * n + i1]
                drow2 = dt6_rows[d * n * C + i0 * n + i1]
                drow3 = dt6_rows[d * n * C + i0 * n + wrapped2]
                drow4 = d * n2 * n * C + row4
                for i2 in simd(0, n2):
                    wrapped = wrap(i2, -1, n2)
                    dt2 = dt5[drow + wrapped] - dt5[drow + i2] - dt6[drow2 + i2] + dt6[drow3 + i2] + dt[drow4 + i2]
                    dx[drow4 + i2] = dt2
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = t5_rows[i0 * n + i1]
            row2 = t6_rows[i0 * n + i1]
            wrapped2 = wrap(i1, -1, n)
            row3 = t6_rows[i0 * n + wrapped2]
            row4 = i0 * n2 * n + i1 * n2
            for i2 in simd(0, n2):
                wrapped = wrap(i2, -1, n2)
                t2 = t5[row + wrapped] - t5[row + i2] - t6[row2 + i2] + t6[row3 + i2] + t[row4 + i2]
                x[row4 + i2] = t2


def step_tangent(run, D, C, H, h, W, w, one_over_rho1, z1, relax, x, blur2, u1, y2, dz1, dx, du1, dy2, z2_Y, one_over_rho2, u2_Y, lam, one_over_rho2_lam, z2_X, u2_X, dz2_Y, du2_Y, done_over_rho2_lam, dz2_X, du2_X, rho1, rho2, from_rho1_blur):
    """One iteration of admm, with tangents."""
    h2 = (h - 1) // 2
    w2 = (w - 1) // 2
    forward = run.empty(C, H + h - 1, W + w - 1)
    run.call(blur2.forward, forward, x)
    dforward = run.empty(D, C, H + h - 1, W + w - 1)
    run.call(blur2.forward, dforward, dx)
    t = run.empty(C, H + h - 1, W + w - 1)
    dt = run.empty(D, C, H + h - 1, W + w - 1)
    run.launch(step_tangent__z, (C, H + h - 1, W + w - 1), 1, [D, C, H + h - 1, W + w - 1, -h2, H, -w2, W], [one_over_rho1, z1, relax, forward, u1, y2, dz1, dforward, du1, dy2, rho1, t, dt])
    run.release(forward, dforward)
    run.call(blur2.adjoint, t, t)
    run.call(blur2.adjoint, dt, dt)
    v2_Y = run.rows(C, H + h - 1, W + w - 1)
    t2 = run.rows(C, H + h - 1, W + w - 1)
    v2_X = run.rows(C, H + h - 1, W + w - 1)
    t3 = run.rows(C, H + h - 1, W + w - 1)
    total = run.rows(H + h - 1, W + w - 1)
    dv2_Y = run.rows(D, C, H + h - 1, W + w - 1)
    dt2 = run.rows(D, C, H + h - 1, W + w - 1)
    dv2_X = run.rows(D, C, H + h - 1, W + w - 1)
    dt3 = run.rows(D, C, H + h - 1, W + w - 1)
    dtotal = run.rows(D, H + h - 1, W + w - 1)
    run.launch(step_tangent__v2_Y, (C, H + h - 1, W + w - 1), 1, [D, C, H + h - 1, W + w - 1, H + h - 2, W + w - 2], [z2_Y, relax, x, one_over_rho2, u2_Y, z2_X, u2_X, dz2_Y, dx, du2_Y, dz2_X, du2_X, v2_Y, t2, v2_X, t3, total, dv2_Y, dt2, dv2_X, dt3, dtotal])
    t4 = run.rows(H + h - 1, W + w - 1)
    dt4 = run.rows(D, H + h - 1, W + w - 1)
    run.launch(step_tangent__t, (H + h - 1, W + w - 1), 0, [D, H + h - 1, W + w - 1], [one_over_rho2_lam, total, done_over_rho2_lam, dtotal, t4, dt4])
    t5 = run.rows(C, H + h - 1, W + w - 1)
    t6 = run.rows(C, H + h - 1, W + w - 1)
    dt5 = run.rows(D, C, H + h - 1, W + w - 1)
    dt6 = run.rows(D, C, H + h - 1, W + w - 1)
    run.launch(step_tangent__z2_Y, (C, H + h - 1, W + w - 1), 1, [D, C, H + h - 1, W + w - 1, H + h - 2, W + w - 2], [v2_Y, lam, t2, t4, dv2_Y, dt2, dt4, v2_X, t3, dv2_X, dt3, rho2, z2_Y, dz2_Y, z2_X, dz2_X, u2_Y, du2_Y, u2_X, du2_X, t5, t6, dt5, dt6])
    run.launch(step_tangent__x, (C, H + h - 1, W + w - 1), 1, [D, C, H + h - 1, W + w - 1], [t5, t6, t, dt5, dt6, dt, x, dx])
    run.release(t, dt)
    run.call(calls.filtered, x, x, from_rho1_blur, axes=(-2, -1), basis='fourier')
    run.call(calls.filtered, dx, dx, from_rho1_blur, axes=(-2, -1), basis='fourier')
    return [
        'z1', 'dz1', 'z2_Y', 'dz2_Y', 'z2_X', 'dz2_X', 'u1', 'du1', 'u2_Y', 'du2_Y', 'u2_X', 'du2_X', 'x',
        'dx',
    ]


def setup(real, xp, wide, like, H, h, W, w, C, psf, eps):
    """What depends on the data alone."""
    W2 = (W + w - 1) // 2
    H2 = (H + h - 1) // 56
    C2 = (C*(H + h - 1)) // 256
    C3 = (C*(H + h - 1)*(W + w - 1)) // 65536
    blur = calls.Convolution(psf, sizes=(H + h - 1, W + w - 1), axes=(-2, -1), boundary='valid', normalize=True, name='psf')
    blur2 = calls.Convolution(psf, sizes=(H + h - 1, W + w - 1), axes=(-2, -1), boundary='periodic', normalize=True, name='psf')
    t = real(blur.norm())
    t2 = t * t
    t3 = real(C*(H + h - 1)*(W + w - 1))
    t4 = real(blur2.norm())
    t5 = t4 * t4
    t6 = 6.249999999999998 * t5
    t7 = views.roll(calls.impulse(shape=(5, 5), axes=(-2, -1), basis='fourier', like=wide), -2, -2)
    t8 = views.roll(t7, -1, -2)
    t9 = views.roll(t8, -1, 1) - t8
    t10 = views.roll(t8, -2, 1) - t8
    t11 = views.roll(t9, -1, -1) - t9 - t10 + views.roll(t10, -2, -1)
    t12 = calls.reshape(calls.stencil_gains(t11, lengths=(H + h - 1, 1), like=like), source=(H + h - 1, 1), target=(H + h - 1,))
    t13 = calls.reshape(calls.stencil_gains(t11, lengths=(1, W + w - 1), like=like), source=(1, W2 + 1), target=(W2 + 1,))
    t14 = calls.reshape(calls.stencil_gains(t11, lengths=(1, 1), like=like), source=(1, 1), target=())
    return {
        'blur': blur,
        'from_blur': xp.where(t2 > 0.0, 1 / t2, 0.0),
        'from_blur2': 0.0001 * t2 * t3,
        'from_sizes': 1 / real(C*H*W),
        'from_sizes2': 1 / t3,
        'blur2': blur2,
        'from_blur3': t4,
        'from_blur4': t5,
        'from_blur5': xp.where(t5 > 0.0, t5, 1.0),
        'from_eps': xp.where(eps > 1e-10, real(1e+19), 1e+154),
        'from_sizes3': xp.sqrt(t3),
        'from_blur6': xp.where(t6 > 0.0, t6, xp.inf),
        'from_blur7': blur2.power(),
        'from_sizes4': t12,
        'from_sizes5': t13,
        'from_sizes6': t14,
        'from_sizes7': xp.where(real(min(1, C2, C3, H2)) > 0.0, real(1.391805812445612), 1.0),
        'from_eps2': 4.0 * eps,
    }


@kernel.across_planes(y=None)
@kernel.reaching(y=None)
def absorb__y(first, last, C, H, W, y, y2, total, first_plane, last_plane):
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i1 * C * W + i0
            row2 = i0 * W * H + i1 * W
            for i2 in simd(0, W):
                y_ = y[row + i2 * C]
                y2[row2 + i2] = y_
                total[i0 * H + i1] += y_


@kernel.across_planes(y=None)
@kernel.reaching(y=None)
def absorb__t(first, last, C, H, W, n, y, from_blur2, total, from_sizes, t, first_plane, last_plane):
    t2 = where(from_blur2[0] < real(n), total[0] * from_sizes[0], real(0.0))
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i1 * C * W + i0
            row2 = i0 * W * H + i1 * W
            for i2 in simd(0, W):
                value = y[row + i2 * C] - t2
                t[row2 + i2] = value


@kernel.across_planes()
@kernel.reaching()
def absorb__total(first, last, C, n, n2, from_blur, adjoint, total2, first_plane, last_plane):
    from_blur_ = from_blur[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * n2 * n + i1 * n2
            for i2 in simd(0, n2):
                t = from_blur_ * adjoint[row + i2]
                value = t * t
                total2[i0 * n + i1] += value


@kernel
def absorb__from_blur_y(first, last, n, total2, from_sizes2, from_blur2, total, from_sizes, from_sizes3, from_blur3, from_blur5, from_eps, from_blur_y6, from_blur_y5, from_blur_y4, from_blur_y3, from_blur_y2, from_blur_y):
    t = where(from_blur2[0] < real(n), total[0] * from_sizes[0], real(0.0))
    t2 = sqrt(total2[0] * from_sizes2[0]) + real(1e-05) * absolute(t)
    t3 = where(t2 > real(0.0), t2, real(1.0))
    from_sizes3_ = from_sizes3[0]
    t4 = t3 * from_blur5[0]
    from_eps_ = from_eps[0]
    test = (where(t4 < t3, t4, t3) * from_eps_ > real(3.0)) & (where(t3 < t4, t4, t3) * from_sizes3_ < from_eps_)
    value = real(1) / (real(2.8284271247461903) * t3 * from_sizes3_)
    value2 = real(1) / (from_blur3[0] * t3 * from_sizes3_)
    value3 = real(1) / t3
    value4 = where(test, real(1.0), real(0.0))
    from_blur_y6[0] = value
    from_blur_y5[0] = value2
    from_blur_y4[0] = value3
    from_blur_y3[0] = value4
    from_blur_y2[0] = t3
    from_blur_y[0] = t


def absorb(run, C, H, W, h, w, y, from_blur2, from_sizes, from_blur, blur, from_sizes2, from_blur5, from_eps, from_sizes3, from_blur3):
    """What depends on the measurements."""
    y2 = run.output('y2', C, H, W)
    total = run.empty()
    run.launch(absorb__y, (C, H, W), 1, [C, H, W], [y, y2], [total])
    t = run.empty(C, H, W)
    run.launch(absorb__t, (C, H, W), 1, [C, H, W, C*H*W], [y, from_blur2, total, from_sizes, t])
    adjoint = run.empty(C, H + h - 1, W + w - 1)
    run.call(blur.adjoint, adjoint, t)
    run.release(t)
    total2 = run.empty()
    run.launch(absorb__total, (C, H + h - 1, W + w - 1), 1, [C, H + h - 1, W + w - 1], [from_blur, adjoint], [total2])
    run.release(adjoint)
    from_blur_y6 = run.output('from_blur_y6')
    from_blur_y5 = run.output('from_blur_y5')
    from_blur_y4 = run.output('from_blur_y4')
    from_blur_y3 = run.output('from_blur_y3')
    from_blur_y2 = run.output('from_blur_y2')
    from_blur_y = run.output('from_blur_y')
    run.launch(absorb__from_blur_y, (), None, [C*H*W], [total2, from_sizes2, from_blur2, total, from_sizes, from_sizes3, from_blur3, from_blur5, from_eps, from_blur_y6, from_blur_y5, from_blur_y4, from_blur_y3, from_blur_y2, from_blur_y])
    run.release(total2, total)
    return [
        'y2', 'from_blur_y', 'from_blur_y2', 'from_blur_y3', 'from_blur_y4', 'from_blur_y5', 'from_blur_y6',
    ]


@kernel.across_planes(dy=None)
@kernel.reaching(dy=None)
def absorb_tangent__dy(first, last, D, C, H, W, dy, dy2, dtotal, first_plane, last_plane):
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i1 * C * W + i0
            row2 = i0 * W * H + i1 * W
            for d in range(D):
                drow = d * C * W * H + row
                drow2 = d * W * H * C + row2
                for i2 in simd(0, W):
                    dy_ = dy[drow + i2 * C]
                    dy2[drow2 + i2] = dy_
                    dtotal[(i0 * H + i1) * D + d] += dy_


@kernel
def absorb_tangent__dfrom_blur_dy(first, last, D, n, from_blur2, from_sizes, dtotal, dfrom_blur_dy):
    for d in range(D):
        dvalue = where(from_blur2[0] < real(n), from_sizes[0] * dtotal[d], real(0.0))
        dfrom_blur_dy[d] = dvalue


def absorb_tangent(run, D, C, H, W, dy, from_blur2, from_sizes):
    """What depends on the measurements: tangents."""
    dy2 = run.output('dy2', D, C, H, W)
    dtotal = run.empty(D)
    run.launch(absorb_tangent__dy, (C, H, W), 1, [D, C, H, W], [dy, dy2], [dtotal])
    dfrom_blur_dy = run.output('dfrom_blur_dy', D)
    run.launch(absorb_tangent__dfrom_blur_dy, (), None, [D, C*H*W], [from_blur2, from_sizes, dtotal, dfrom_blur_dy])
    run.release(dtotal)
    return ['dy2', 'dfrom_blur_dy']


@kernel.reaching(from_sizes4=None, from_sizes5=None)
def prepare__t(first, last, n, n2, from_sizes4, from_sizes5, from_sizes6, t, t_rows):
    from_sizes6_ = from_sizes6[0]
    for i0 in range(first, last):
        row = t_rows[i0]
        for i1 in simd(0, n2):
            value = from_sizes4[i0] + from_sizes5[i1] - from_sizes6_
            t[row + i1] = value


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def prepare__from_rho1_blur(first, last, C, n, n2, rho1, from_blur7, rho2, t, from_rho1_blur, t_rows):
    rho1_ = rho1[0]
    rho2_ = rho2[0]
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i1 * n2
            row2 = t_rows[i1]
            row3 = i0 * n2 * n + i1 * n2
            for i2 in simd(0, n2):
                t2 = rho1_ * from_blur7[row + i2] + rho2_ * t[row2 + i2]
                value = where(t2 > real(0.0), real(1) / t2, real(0.0))
                from_rho1_blur[row3 + i2] = value


@kernel
def prepare__stiffness(first, last, from_blur3, rho1, rho2, from_blur6, lam, from_blur_y4, from_blur4, stiffness, from_blur_lam2, from_blur_lam, one_over_rho2_lam, one_over_rho2, one_over_rho1):
    from_blur3_ = from_blur3[0]
    rho1_ = rho1[0]
    rho2_ = rho2[0]
    stiffness2 = from_blur3_ * (from_blur3_ * absolute(rho1_)) + real(8.000000000000002) * absolute(rho2_)
    from_blur6_ = from_blur6[0]
    lam_ = lam[0]
    t = lam_ * from_blur_y4[0]
    t2 = where(from_blur6_ < t, from_blur6_, t)
    t3 = from_blur4[0] + real(8.000000000000002) * t2
    t4 = where(t2 > real(0.0), t2, real(0.012499999999999997) * where(t3 > real(0.0), t3, real(1.0)))
    t5 = real(1) / rho2_
    value = real(1e-12) * t4
    value2 = real(100000000.0) * t4
    value3 = t5 * lam_
    value4 = real(1) / rho1_
    stiffness[0] = stiffness2
    from_blur_lam2[0] = value
    from_blur_lam[0] = value2
    one_over_rho2_lam[0] = value3
    one_over_rho2[0] = t5
    one_over_rho1[0] = value4


def prepare(run, H, h, W, w, C, rho1, rho2, lam, from_blur7, from_sizes4, from_sizes5, from_sizes6, from_blur6, from_blur_y4, from_blur4, from_blur3):
    """What depends on the params and settings."""
    W2 = (W + w - 1) // 2
    t = run.rows(H + h - 1, W2 + 1)
    run.launch(prepare__t, (H + h - 1, W2 + 1), 0, [H + h - 1, W2 + 1], [from_sizes4, from_sizes5, from_sizes6, t])
    from_rho1_blur = run.output('from_rho1_blur', C, H + h - 1, W2 + 1)
    run.launch(prepare__from_rho1_blur, (C, H + h - 1, W2 + 1), 1, [C, H + h - 1, W2 + 1], [rho1, from_blur7, rho2, t, from_rho1_blur])
    stiffness = run.output('stiffness')
    from_blur_lam2 = run.output('from_blur_lam2')
    from_blur_lam = run.output('from_blur_lam')
    one_over_rho2_lam = run.output('one_over_rho2_lam')
    one_over_rho2 = run.output('one_over_rho2')
    one_over_rho1 = run.output('one_over_rho1')
    run.launch(prepare__stiffness, (), None, [], [from_blur3, rho1, rho2, from_blur6, lam, from_blur_y4, from_blur4, stiffness, from_blur_lam2, from_blur_lam, one_over_rho2_lam, one_over_rho2, one_over_rho1])
    return [
        'one_over_rho1', 'one_over_rho2', 'one_over_rho2_lam', 'from_rho1_blur', 'from_blur_lam',
        'from_blur_lam2', 'stiffness',
    ]


@kernel
def prepare_tangent__done_over_rho2_lam(first, last, D, one_over_rho2, dlam, done_over_rho2_lam):
    for d in range(D):
        dvalue = one_over_rho2[0] * dlam[d]
        done_over_rho2_lam[d] = dvalue


def prepare_tangent(run, D, one_over_rho2, dlam):
    """What depends on the params and settings: tangents."""
    done_over_rho2_lam = run.output('done_over_rho2_lam', D)
    run.launch(prepare_tangent__done_over_rho2_lam, (), None, [D], [one_over_rho2, dlam, done_over_rho2_lam])
    return ['done_over_rho2_lam']


@kernel
def normal__dt(first, last, D, C, H, W, vector_, dt):
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i1 * C * W + i0
            row2 = i0 * W * H + i1 * W
            for d in range(D):
                drow = d * C * W * H + row
                drow2 = d * W * H * C + row2
                for i2 in simd(0, W):
                    dvalue = vector_[drow + i2 * C]
                    dt[drow2 + i2] = dvalue


@kernel
def normal__normal(first, last, D, H, W, C, dforward, normal_):
    for i0 in range(first, last):
        for i2 in range(0, C):
            row = i2 * W * H + i0 * W
            row2 = i0 * C * W + i2
            for d in range(D):
                drow = d * W * H * C + row
                drow2 = d * C * W * H + row2
                for i1 in simd(0, W):
                    dvalue = dforward[drow + i1]
                    normal_[drow2 + i1 * C] = dvalue


def normal(run, D, C, H, W, h, w, vector, blur):
    """The operator after its adjoint."""
    dt = run.empty(D, C, H, W)
    run.launch(normal__dt, (C, H, W), 1, [D, C, H, W], [vector, dt])
    dadjoint = run.empty(D, C, H + h - 1, W + w - 1)
    run.call(blur.adjoint, dadjoint, dt)
    run.release(dt)
    dforward = run.empty(D, C, H, W)
    run.call(blur.forward, dforward, dadjoint)
    run.release(dadjoint)
    normal_ = run.output('normal', D, H, W, C)
    run.launch(normal__normal, (H, C, W), 0, [D, H, W, C], [dforward, normal_])
    run.release(dforward)
    return ['normal']


def check_weights(real, xp, lam, rho1, relax, rho2, from_blur_y3):
    """What must hold, by what it means if it does not."""
    t = relax > 0.0
    t2 = relax < 2.0
    t3 = (xp.where(((rho1 > 0.0) & t) & t2, real(0.0), 1.0) == 0.0) & (xp.where(((rho2 > 0.0) & t) & t2, real(0.0), 1.0) == 0.0)
    return {
        'the weight of norm21(group(over=C) @ grad(over=(Y, X)) @ x) must not be negative: the problem would not be convex': xp.where(lam >= 0.0, real(1.0), 0.0),
        'the weight of norm21(group(over=C) @ grad(over=(Y, X)) @ x) must be finite': xp.where(xp.isfinite(lam), real(1.0), 0.0),
        'the scheme admm needs rho[i] > 0 and 0 < relax and relax < 2': xp.where(t3, real(1.0), 0.0),
        'the unknowns, or the forces on them, are too large or too small to be squared. Pass dtype="float64", or use other units': from_blur_y3,
    }


def factors(real):
    """What multiplies each param in the balance of the terms."""
    return {
        'lam': real(1.0),
    }


@kernel
def settings__checks_hold(first, last, lam, held_rho1, held_relax, held_rho2, from_blur6, from_blur_y4, from_blur4, from_blur_y3, from_blur_y2, checks_hold, spread_, relax, rho2, rho1):
    lam_ = lam[0]
    t = where(lam_ >= real(0.0), real(1.0), real(0.0)) * where(isfinite(lam_), real(1.0), real(0.0))
    held_rho1_ = held_rho1[0]
    t2 = where(isfinite(held_rho1_), held_rho1_, real(0.1))
    held_relax_ = held_relax[0]
    t3 = where(isfinite(held_relax_), held_relax_, real(1.7))
    test = t3 > real(0.0)
    test2 = t3 < real(2.0)
    held_rho2_ = held_rho2[0]
    from_blur6_ = from_blur6[0]
    t4 = lam_ * from_blur_y4[0]
    t5 = where(from_blur6_ < t4, from_blur6_, t4)
    t6 = from_blur4[0] + real(8.000000000000002) * t5
    t7 = where(t5 > real(0.0), t5, real(0.012499999999999997) * where(t6 > real(0.0), t6, real(1.0)))
    t8 = where(isfinite(held_rho2_), held_rho2_, real(4.0) * t7)
    test3 = (where(((t2 > real(0.0)) & test) & test2, real(0.0), real(1.0)) == real(0.0)) & (where(((t8 > real(0.0)) & test) & test2, real(0.0), real(1.0)) == real(0.0))
    value = t * where(test3, real(1.0), real(0.0)) * from_blur_y3[0]
    value2 = from_blur_y2[0]
    checks_hold[0] = value
    spread_[0] = value2
    relax[0] = t3
    rho2[0] = t8
    rho1[0] = t2


def settings(run, held_rho1, held_rho2, from_blur6, lam, from_blur_y4, from_blur4, held_relax, from_blur_y2, from_blur_y3):
    """The settings that are not held."""
    checks_hold = run.output('checks hold')
    spread_ = run.output('spread')
    relax = run.output('relax')
    rho2 = run.output('rho2')
    rho1 = run.output('rho1')
    run.launch(settings__checks_hold, (), None, [], [lam, held_rho1, held_relax, held_rho2, from_blur6, from_blur_y4, from_blur4, from_blur_y3, from_blur_y2, checks_hold, spread_, relax, rho2, rho1])
    return ['rho1', 'rho2', 'relax', 'spread', 'checks hold']


@kernel.joining(top=0, bottom=0)
@kernel.across_planes()
@kernel.reaching()
def start__t(first, last, C, H, W, y2, from_blur_y, t, first_plane, last_plane):
    from_blur_y_ = from_blur_y[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            for i2 in simd(0, W):
                value = y2[row + i2] - from_blur_y_
                t[row + i2] = value


@kernel.joining(top=0, bottom=0)
@kernel.across_planes()
@kernel.reaching()
def start__u1_before(first, last, C, n, n2, u1_before, u2_X_before, u2_Y_before, first_plane, last_plane):
    t = real(0.0)
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * n2 * n + i1 * n2
            for i2 in simd(0, n2):
                u1_before[row + i2] = t
                u2_X_before[row + i2] = t
                u2_Y_before[row + i2] = t


@kernel.joining(top=0, bottom=0)
@kernel.across_planes()
@kernel.reaching()
def start__x(first, last, C, n, n2, from_blur, adjoint, from_blur_y, x, first_plane, last_plane):
    from_blur_ = from_blur[0]
    from_blur_y_ = from_blur_y[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * n2 * n + i1 * n2
            for i2 in simd(0, n2):
                value = from_blur_ * adjoint[row + i2] + from_blur_y_
                x[row + i2] = value


@kernel.joining(top=0, bottom=1)
@kernel.across_planes()
@kernel.reaching(x=(1, 0, 1))
def start__z2_Y(first, last, C, n, n2, x, z2_Y, z2_X, first_plane, last_plane):
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            wrapped = wrap(i1, 1, n)
            row = i0 * n2 * n + wrapped * n2
            row2 = i0 * n2 * n + i1 * n2
            for i2 in simd(0, n2):
                x_ = x[row2 + i2]
                wrapped2 = wrap(i2, 1, n2)
                value = x[row + i2] - x_
                value2 = x[row2 + wrapped2] - x_
                z2_Y[row2 + i2] = value
                z2_X[row2 + i2] = value2


@kernel
def start__z1_before(first, last, C, n, n2, n3, n4, n5, n6, n7, n8, n9, n10, z1, z2_Y, z2_X, z1_before, z2_Y_before, z2_X_before):
    test = real(n5) > real(0.0)
    for i0 in range(0, C):
        for i1 in range(first, last):
            inside = i1 * n3 < n4
            row = i0 * n2 * n4 + i1 * n3 * n2
            inside2 = i1 * n3 + n5 < n4
            row2 = i0 * n2 * n4 + i1 * n3 * n2 + n5 * n2
            inside3 = i1 * n3 + n6 < n4
            row3 = i0 * n2 * n4 + i1 * n3 * n2 + n6 * n2
            inside4 = i1 * n3 + n7 < n4
            row4 = i0 * n2 * n4 + i1 * n3 * n2 + n7 * n2
            inside5 = i1 * n3 + n8 < n4
            row5 = i0 * n2 * n4 + i1 * n3 * n2 + n8 * n2
            inside6 = i1 * n3 + n9 < n4
            row6 = i0 * n2 * n4 + i1 * n3 * n2 + n9 * n2
            inside7 = i1 * n3 + n10 < n4
            row7 = i0 * n2 * n4 + i1 * n3 * n2 + n10 * n2
            row8 = i0 * n2 * n + i1 * n2
            for i2 in simd(0, n2):
                t = read(z1, row2 + i2, inside2) + read(z1, row3 + i2, inside3) + real(-0.5857864376269049) * read(z1, row4 + i2, inside4)
                t2 = t + real(-0.5857864376269049) * read(z1, row5 + i2, inside5) + read(z1, row6 + i2, inside6)
                t3 = read(z1, row + i2, inside) + where(test, t2 + real(-0.5857864376269049) * read(z1, row7 + i2, inside7), real(0.0))
                t4 = read(z2_Y, row2 + i2, inside2) + read(z2_Y, row3 + i2, inside3) + real(-0.5857864376269049) * read(z2_Y, row4 + i2, inside4)
                t5 = t4 + real(-0.5857864376269049) * read(z2_Y, row5 + i2, inside5) + read(z2_Y, row6 + i2, inside6)
                t6 = read(z2_Y, row + i2, inside) + where(test, t5 + real(-0.5857864376269049) * read(z2_Y, row7 + i2, inside7), real(0.0))
                t7 = read(z2_X, row2 + i2, inside2) + read(z2_X, row3 + i2, inside3) + real(-0.5857864376269049) * read(z2_X, row4 + i2, inside4)
                t8 = t7 + real(-0.5857864376269049) * read(z2_X, row5 + i2, inside5) + read(z2_X, row6 + i2, inside6)
                t9 = read(z2_X, row + i2, inside) + where(test, t8 + real(-0.5857864376269049) * read(z2_X, row7 + i2, inside7), real(0.0))
                z1_before[row8 + i2] = t3
                z2_Y_before[row8 + i2] = t6
                z2_X_before[row8 + i2] = t9


def start(run, C, H, W, h, w, from_blur, y2, from_blur_y, blur, blur2):
    """The first state."""
    H2 = (H + h - 1) // 56
    C2 = (C*(H + h - 1)) // 256
    C3 = (C*(H + h - 1)*(W + w - 1)) // 65536
    C4 = (H + h + 6*min(1, C2, C3, H2) - 1) // (6*min(1, C2, C3, H2) + 1)
    t = run.empty(C, H, W)
    run.launch(start__t, (C, H, W), 1, [C, H, W], [y2, from_blur_y, t])
    u1_before = run.output('u1_before', C, C4, W + w - 1)
    u2_X_before = run.output('u2_X_before', C, C4, W + w - 1)
    u2_Y_before = run.output('u2_Y_before', C, C4, W + w - 1)
    run.launch(start__u1_before, (C, C4, W + w - 1), 1, [C, C4, W + w - 1], [u1_before, u2_X_before, u2_Y_before])
    u1 = run.output('u1', C, H + h - 1, W + w - 1)
    u2_X = run.output('u2_X', C, H + h - 1, W + w - 1)
    u2_Y = run.output('u2_Y', C, H + h - 1, W + w - 1)
    run.launch(start__u1_before, (C, H + h - 1, W + w - 1), 1, [C, H + h - 1, W + w - 1], [u1, u2_X, u2_Y])
    adjoint = run.empty(C, H + h - 1, W + w - 1)
    run.call(blur.adjoint, adjoint, t)
    run.release(t)
    x = run.output('x', C, H + h - 1, W + w - 1)
    run.launch(start__x, (C, H + h - 1, W + w - 1), 1, [C, H + h - 1, W + w - 1], [from_blur, adjoint, from_blur_y, x])
    run.release(adjoint)
    z1 = run.output('z1', C, H + h - 1, W + w - 1)
    run.call(blur2.forward, z1, x)
    z2_Y = run.output('z2_Y', C, H + h - 1, W + w - 1)
    z2_X = run.output('z2_X', C, H + h - 1, W + w - 1)
    run.launch(start__z2_Y, (C, H + h - 1, W + w - 1), 1, [C, H + h - 1, W + w - 1], [x, z2_Y, z2_X])
    z1_before = run.output('z1_before', C, C4, W + w - 1)
    z2_Y_before = run.output('z2_Y_before', C, C4, W + w - 1)
    z2_X_before = run.output('z2_X_before', C, C4, W + w - 1)
    run.launch(start__z1_before, (C, C4, W + w - 1), 1, [C, C4, W + w - 1, 6*min(1, C2, C3, H2) + 1, H + h - 1, min(1, C2, C3, H2), 2*min(1, C2, C3, H2), 3*min(1, C2, C3, H2), 4*min(1, C2, C3, H2), 5*min(1, C2, C3, H2), 6*min(1, C2, C3, H2)], [z1, z2_Y, z2_X, z1_before, z2_Y_before, z2_X_before])
    return [
        'x', 'z1', 'z2_Y', 'z2_X', 'u1', 'u2_Y', 'u2_X', 'u1_before', 'z1_before', 'u2_Y_before',
        'u2_X_before', 'z2_Y_before', 'z2_X_before',
    ]


@kernel
def adapt__u1_before(first, last, C, n, n2, n3, n4, n5, n6, n7, n8, n9, n10, u1, u1_before, z1, z1_before, u2_Y, u2_X, u2_Y_before, u2_X_before, z2_Y, z2_X, z2_Y_before, z2_X_before, total, total2, total3, total4):
    test = real(n5) > real(0.0)
    for i0 in range(0, C):
        for i1 in range(first, last):
            inside = i1 * n3 < n4
            row = i0 * n2 * n4 + i1 * n3 * n2
            inside2 = i1 * n3 + n5 < n4
            row2 = i0 * n2 * n4 + i1 * n3 * n2 + n5 * n2
            inside3 = i1 * n3 + n6 < n4
            row3 = i0 * n2 * n4 + i1 * n3 * n2 + n6 * n2
            inside4 = i1 * n3 + n7 < n4
            row4 = i0 * n2 * n4 + i1 * n3 * n2 + n7 * n2
            inside5 = i1 * n3 + n8 < n4
            row5 = i0 * n2 * n4 + i1 * n3 * n2 + n8 * n2
            inside6 = i1 * n3 + n9 < n4
            row6 = i0 * n2 * n4 + i1 * n3 * n2 + n9 * n2
            inside7 = i1 * n3 + n10 < n4
            row7 = i0 * n2 * n4 + i1 * n3 * n2 + n10 * n2
            row8 = i0 * n2 * n + i1 * n2
            for i2 in simd(0, n2):
                t = read(u1, row2 + i2, inside2) + read(u1, row3 + i2, inside3) + real(-0.5857864376269049) * read(u1, row4 + i2, inside4)
                t2 = t + real(-0.5857864376269049) * read(u1, row5 + i2, inside5) + read(u1, row6 + i2, inside6)
                t3 = read(u1, row + i2, inside) + where(test, t2 + real(-0.5857864376269049) * read(u1, row7 + i2, inside7), real(0.0))
                t4 = t3 - u1_before[row8 + i2]
                t5 = read(z1, row2 + i2, inside2) + read(z1, row3 + i2, inside3) + real(-0.5857864376269049) * read(z1, row4 + i2, inside4)
                t6 = t5 + real(-0.5857864376269049) * read(z1, row5 + i2, inside5) + read(z1, row6 + i2, inside6)
                t7 = read(z1, row + i2, inside) + where(test, t6 + real(-0.5857864376269049) * read(z1, row7 + i2, inside7), real(0.0))
                t8 = t7 - z1_before[row8 + i2]
                t9 = read(u2_Y, row2 + i2, inside2) + read(u2_Y, row3 + i2, inside3) + real(-0.5857864376269049) * read(u2_Y, row4 + i2, inside4)
                t10 = t9 + real(-0.5857864376269049) * read(u2_Y, row5 + i2, inside5) + read(u2_Y, row6 + i2, inside6)
                t11 = read(u2_Y, row + i2, inside) + where(test, t10 + real(-0.5857864376269049) * read(u2_Y, row7 + i2, inside7), real(0.0))
                t12 = read(u2_X, row2 + i2, inside2) + read(u2_X, row3 + i2, inside3) + real(-0.5857864376269049) * read(u2_X, row4 + i2, inside4)
                t13 = t12 + real(-0.5857864376269049) * read(u2_X, row5 + i2, inside5) + read(u2_X, row6 + i2, inside6)
                t14 = read(u2_X, row + i2, inside) + where(test, t13 + real(-0.5857864376269049) * read(u2_X, row7 + i2, inside7), real(0.0))
                t15 = t11 - u2_Y_before[row8 + i2]
                t16 = t14 - u2_X_before[row8 + i2]
                t17 = read(z2_Y, row2 + i2, inside2) + read(z2_Y, row3 + i2, inside3) + real(-0.5857864376269049) * read(z2_Y, row4 + i2, inside4)
                t18 = t17 + real(-0.5857864376269049) * read(z2_Y, row5 + i2, inside5) + read(z2_Y, row6 + i2, inside6)
                t19 = read(z2_Y, row + i2, inside) + where(test, t18 + real(-0.5857864376269049) * read(z2_Y, row7 + i2, inside7), real(0.0))
                t20 = read(z2_X, row2 + i2, inside2) + read(z2_X, row3 + i2, inside3) + real(-0.5857864376269049) * read(z2_X, row4 + i2, inside4)
                t21 = t20 + real(-0.5857864376269049) * read(z2_X, row5 + i2, inside5) + read(z2_X, row6 + i2, inside6)
                t22 = read(z2_X, row + i2, inside) + where(test, t21 + real(-0.5857864376269049) * read(z2_X, row7 + i2, inside7), real(0.0))
                t23 = t19 - z2_Y_before[row8 + i2]
                t24 = t22 - z2_X_before[row8 + i2]
                value = t4 * t4
                value2 = t8 * t8
                value3 = t15 * t15 + t16 * t16
                value4 = t23 * t23 + t24 * t24
                u1_before[row8 + i2] = t3
                total[0] += value
                z1_before[row8 + i2] = t7
                total2[0] += value2
                u2_Y_before[row8 + i2] = t11
                u2_X_before[row8 + i2] = t14
                total3[0] += value3
                z2_Y_before[row8 + i2] = t19
                z2_X_before[row8 + i2] = t22
                total4[0] += value4


@kernel
def adapt__next_held_rho(first, last, from_blur_lam, from_sizes7, total3, total4, one_over_rho2, rho2, from_blur_lam2, total, total2, one_over_rho1, rho1, next_held_rho2, next_held_rho1):
    from_blur_lam_ = from_blur_lam[0]
    from_sizes7_ = from_sizes7[0]
    t = real(0.7) * sqrt(from_sizes7_ * total3[0]) * (real(1) / sqrt(from_sizes7_ * total4[0]))
    t2 = where(t >= real(0.0), t * one_over_rho2[0], real(1.0))
    t3 = sqrt(t2)
    t4 = sqrt(t3)
    t5 = real(0.25) * t2
    t6 = where(t4 < t5, t5, t4)
    t7 = where(t6 < t3, t6, t3)
    t8 = where(t7 < real(0.25), real(0.25), t7)
    t9 = where(t8 > real(4.0), real(4.0), t8) * rho2[0]
    from_blur_lam2_ = from_blur_lam2[0]
    t10 = where(t9 < from_blur_lam2_, from_blur_lam2_, t9)
    t11 = real(0.7) * sqrt(from_sizes7_ * total[0]) * (real(1) / sqrt(from_sizes7_ * total2[0]))
    t12 = where(t11 >= real(0.0), t11 * one_over_rho1[0], real(1.0))
    t13 = sqrt(t12)
    t14 = sqrt(t13)
    t15 = real(0.25) * t12
    t16 = where(t14 < t15, t15, t14)
    t17 = where(t16 < t13, t16, t13)
    t18 = where(t17 < real(0.25), real(0.25), t17)
    t19 = where(t18 > real(4.0), real(4.0), t18) * rho1[0]
    t20 = where(t19 < real(1e-12), real(1e-12), t19)
    value = where(from_blur_lam_ < t10, from_blur_lam_, t10)
    value2 = where(t20 > real(100000000.0), real(100000000.0), t20)
    next_held_rho2[0] = value
    next_held_rho1[0] = value2


def adapt(run, C, H, W, h, w, from_sizes7, u1, u1_before, z1, z1_before, one_over_rho1, rho1, from_blur_lam, u2_Y, u2_Y_before, u2_X, u2_X_before, z2_Y, z2_Y_before, z2_X, z2_X_before, one_over_rho2, rho2, from_blur_lam2):
    """New settings, from how the state has moved."""
    H2 = (H + h - 1) // 56
    C2 = (C*(H + h - 1)) // 256
    C3 = (C*(H + h - 1)*(W + w - 1)) // 65536
    C4 = (H + h + 6*min(1, C2, C3, H2) - 1) // (6*min(1, C2, C3, H2) + 1)
    total = run.empty()
    total2 = run.empty()
    total3 = run.empty()
    total4 = run.empty()
    run.launch(adapt__u1_before, (C, C4, W + w - 1), 1, [C, C4, W + w - 1, 6*min(1, C2, C3, H2) + 1, H + h - 1, min(1, C2, C3, H2), 2*min(1, C2, C3, H2), 3*min(1, C2, C3, H2), 4*min(1, C2, C3, H2), 5*min(1, C2, C3, H2), 6*min(1, C2, C3, H2)], [u1, u1_before, z1, z1_before, u2_Y, u2_X, u2_Y_before, u2_X_before, z2_Y, z2_X, z2_Y_before, z2_X_before], [total, total2, total3, total4])
    next_held_rho2 = run.output('next held_rho2')
    next_held_rho1 = run.output('next held_rho1')
    run.launch(adapt__next_held_rho, (), None, [], [from_blur_lam, from_sizes7, total3, total4, one_over_rho2, rho2, from_blur_lam2, total, total2, one_over_rho1, rho1, next_held_rho2, next_held_rho1])
    run.release(total3, total4, total, total2)
    return [
        'next held_rho1', 'next held_rho2', 'u1_before', 'z1_before', 'u2_Y_before', 'u2_X_before',
        'z2_Y_before', 'z2_X_before',
    ]


@kernel.across_planes()
@kernel.reaching(y2=None)
def review__u1_next(first, last, C, n, n2, n3, H, n4, W, rho1, z1, relax, forward, one_over_rho1, u1, y2, u1_next, total, first_plane, last_plane):
    relax_ = relax[0]
    one_over_rho1_ = one_over_rho1[0]
    rho1_ = rho1[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * n2 * n + i1 * n2
            inside = i1 + n3 >= 0
            inside2 = i1 + n3 < H
            row2 = i0 * W * H + i1 * W + n3 * W
            for i2 in simd(0, n2):
                z1_ = z1[row + i2]
                forward_ = forward[row + i2]
                v1 = z1_ + relax_ * (forward_ - z1_) + one_over_rho1_ * u1[row + i2]
                inside3 = i2 + n4 >= 0
                inside4 = i2 + n4 < W
                t = real(1.0) + one_over_rho1_ * where(inside & inside2 & inside3 & inside4, real(1.0), real(0))
                z1_next = where(t > real(0.0), real(1) / t, real(0.0)) * (v1 + one_over_rho1_ * read(y2, row2 + i2 + n4, inside & inside2 & inside3 & inside4))
                u1_next2 = rho1_ * (v1 - z1_next)
                t2 = forward_ - z1_next
                value = t2 * t2
                u1_next[row + i2] = u1_next2
                total[i0 * n + i1] += value


@kernel.reaching(x=(1, 0, 1))
def review__v2_X(first, last, C, n, n2, n3, n4, z2_X, relax, x, one_over_rho2, u2_X, z2_Y, u2_Y, stiffness, v2_X, t, v2_Y, t2, total2, total3, v2_X_rows, t_rows, v2_Y_rows, t2_rows, total2_rows):
    relax_ = relax[0]
    one_over_rho2_ = one_over_rho2[0]
    stiffness_ = stiffness[0]
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = i0 * n2 * n + i1 * n2
            wrapped2 = wrap(i1, 1, n)
            row2 = i0 * n2 * n + wrapped2 * n2
            inside2 = i1 < n4
            row3 = v2_X_rows[i0 * n + i1]
            row4 = t_rows[i0 * n + i1]
            row5 = v2_Y_rows[i0 * n + i1]
            row6 = t2_rows[i0 * n + i1]
            row7 = total2_rows[i1]
            for i2 in simd(0, n2):
                z2_X_ = z2_X[row + i2]
                wrapped = wrap(i2, 1, n2)
                x_ = x[row + i2]
                v2_X2 = z2_X_ + relax_ * (x[row + wrapped] - x_ - z2_X_) + one_over_rho2_ * u2_X[row + i2]
                z2_Y_ = z2_Y[row + i2]
                v2_Y2 = z2_Y_ + relax_ * (x[row2 + i2] - x_ - z2_Y_) + one_over_rho2_ * u2_Y[row + i2]
                inside = i2 < n3
                t3 = where(inside, real(1.0), real(0)) * v2_X2
                t4 = where(inside2, real(1.0), real(0)) * v2_Y2
                t5 = stiffness_ * x_
                value = t4 * t4 + t3 * t3
                value2 = t5 * t5
                v2_X[row3 + i2] = v2_X2
                t[row4 + i2] = t3
                v2_Y[row5 + i2] = v2_Y2
                t2[row6 + i2] = t4
                total2[row7 + i2] = where(i0 > 0, total2[row7 + i2], real(0)) + value
                total3[i1] += value2


@kernel.reaching(x=(1, 0, 1))
def review__t(first, last, C, n, n2, n3, n4, lam, t, t3, t2, x, v2_Y, v2_X, t4, t5, total4, t_rows, t3_rows, t2_rows, v2_Y_rows, v2_X_rows, t4_rows, t5_rows):
    test = lam[0] > real(0.0)
    for i0 in range(0, C):
        for i1 in range(first, last):
            row = v2_Y_rows[i0 * n + i1]
            inside = i1 < n3
            row2 = t2_rows[i0 * n + i1]
            row3 = t3_rows[i1]
            row4 = v2_X_rows[i0 * n + i1]
            row5 = t_rows[i0 * n + i1]
            wrapped = wrap(i1, 1, n)
            row6 = i0 * n2 * n + wrapped * n2
            row7 = i0 * n2 * n + i1 * n2
            row8 = t4_rows[i0 * n + i1]
            row9 = t5_rows[i0 * n + i1]
            for i2 in simd(0, n2):
                t2_ = t2[row2 + i2]
                t3_ = t3[row3 + i2]
                t6 = where(inside, real(1.0), real(0)) * where(test, t2_ - t3_ * t2_, real(0.0))
                z2_next_Y = v2_Y[row + i2] - t6
                inside2 = i2 < n4
                t_ = t[row5 + i2]
                t7 = where(inside2, real(1.0), real(0)) * where(test, t_ - t3_ * t_, real(0.0))
                z2_next_X = v2_X[row4 + i2] - t7
                x_ = x[row7 + i2]
                t8 = x[row6 + i2] - x_ - z2_next_Y
                wrapped2 = wrap(i2, 1, n2)
                t9 = x[row7 + wrapped2] - x_ - z2_next_X
                value = t8 * t8 + t9 * t9
                t4[row8 + i2] = t7
                t5[row9 + i2] = t6
                total4[i1] += value


@kernel.across_planes()
@kernel.reaching(t5=(1, -1, 0))
def review__total(first, last, C, n, n2, rho2, t4, t5, u1_next, total5, total6, total7, t4_rows, t5_rows, first_plane, last_plane):
    rho2_ = rho2[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = t4_rows[i0 * n + i1]
            row2 = t5_rows[i0 * n + i1]
            wrapped2 = wrap(i1, -1, n)
            row3 = t5_rows[i0 * n + wrapped2]
            row4 = i0 * n2 * n + i1 * n2
            for i2 in simd(0, n2):
                u2_next_X = rho2_ * t4[row + i2]
                u2_next_Y = rho2_ * t5[row2 + i2]
                wrapped = wrap(i2, -1, n2)
                t = rho2_ * t4[row + wrapped] - u2_next_X - u2_next_Y + rho2_ * t5[row3 + i2]
                u1_next_ = u1_next[row4 + i2]
                t2 = t + u1_next_
                value = t2 * t2
                value2 = u1_next_ * u1_next_
                value3 = t * t
                total5[i0 * n + i1] += value
                total6[i0 * n + i1] += value2
                total7[i0 * n + i1] += value3


@kernel
def review__residual(first, last, total4, from_blur_y6, total, from_blur_y5, total5, from_eps2, total3, total6, total7, residual_2, residual_1, residual_0):
    forces = sqrt(total6[0] + total7[0])
    t = sqrt(total3[0])
    t2 = sqrt(total5[0]) - from_eps2[0] * t
    value = where(t2 < real(0.0), real(0.0), t2) * (real(1) / (forces + real(1e-07) * t))
    value2 = sqrt(total4[0]) * from_blur_y6[0]
    value3 = sqrt(total[0]) * from_blur_y5[0]
    value4 = real(2.0) * value
    residual_2[0] = value2
    residual_1[0] = value3
    residual_0[0] = value4


def review(run, C, H, h, W, w, rho2, lam, z2_X, relax, x, one_over_rho2, u2_X, one_over_rho2_lam, z2_Y, u2_Y, rho1, z1, blur2, one_over_rho1, u1, y2, from_eps2, stiffness, from_blur_y5, from_blur_y6):
    """How far the state is from optimal."""
    h2 = (h - 1) // 2
    w2 = (w - 1) // 2
    forward = run.empty(C, H + h - 1, W + w - 1)
    run.call(blur2.forward, forward, x)
    u1_next = run.empty(C, H + h - 1, W + w - 1)
    total = run.empty()
    run.launch(review__u1_next, (C, H + h - 1, W + w - 1), 1, [C, H + h - 1, W + w - 1, -h2, H, -w2, W], [rho1, z1, relax, forward, one_over_rho1, u1, y2, u1_next], [total])
    run.release(forward)
    run.call(blur2.adjoint, u1_next, u1_next)
    v2_X = run.rows(C, H + h - 1, W + w - 1)
    t = run.rows(C, H + h - 1, W + w - 1)
    v2_Y = run.rows(C, H + h - 1, W + w - 1)
    t2 = run.rows(C, H + h - 1, W + w - 1)
    total2 = run.rows(H + h - 1, W + w - 1)
    total3 = run.empty()
    run.launch(review__v2_X, (C, H + h - 1, W + w - 1), 1, [C, H + h - 1, W + w - 1, W + w - 2, H + h - 2], [z2_X, relax, x, one_over_rho2, u2_X, z2_Y, u2_Y, stiffness, v2_X, t, v2_Y, t2, total2], [total3])
    t3 = run.rows(H + h - 1, W + w - 1)
    run.launch(step__t, (H + h - 1, W + w - 1), 0, [H + h - 1, W + w - 1], [one_over_rho2_lam, total2, t3])
    t4 = run.rows(C, H + h - 1, W + w - 1)
    t5 = run.rows(C, H + h - 1, W + w - 1)
    total4 = run.empty()
    run.launch(review__t, (C, H + h - 1, W + w - 1), 1, [C, H + h - 1, W + w - 1, H + h - 2, W + w - 2], [lam, t, t3, t2, x, v2_Y, v2_X, t4, t5], [total4])
    total5 = run.empty()
    total6 = run.empty()
    total7 = run.empty()
    run.launch(review__total, (C, H + h - 1, W + w - 1), 1, [C, H + h - 1, W + w - 1], [rho2, t4, t5, u1_next], [total5, total6, total7])
    run.release(u1_next)
    residual_2 = run.output('residual 2')
    residual_1 = run.output('residual 1')
    residual_0 = run.output('residual 0')
    run.launch(review__residual, (), None, [], [total4, from_blur_y6, total, from_blur_y5, total5, from_eps2, total3, total6, total7, residual_2, residual_1, residual_0])
    run.release(total4, total, total5, total3, total6, total7)
    return ['residual 0', 'residual 1', 'residual 2']


@kernel
def signal__signal(first, last, H, W, C, n, n2, n3, n4, x, signal_):
    for i0 in range(first, last):
        for i2 in range(0, C):
            row = i2 * n3 * n4 + i0 * n3 + n2 * n3
            row2 = i0 * C * W + i2
            for i1 in simd(0, W):
                value = x[row + i1 + n]
                signal_[row2 + i1 * C] = value


def signal(run, H, W, C, w, h, x):
    """The main result."""
    w2 = (w - 1) // 2
    h2 = (h - 1) // 2
    signal_ = run.output('signal', H, W, C)
    run.launch(signal__signal, (H, C, W), 0, [H, W, C, w2, h2, W + w - 1, H + h - 1], [x, signal_])
    return ['signal']


@kernel
def predict__prediction(first, last, H, W, C, forward, prediction_):
    for i0 in range(first, last):
        for i2 in range(0, C):
            row = i2 * W * H + i0 * W
            row2 = i0 * C * W + i2
            for i1 in simd(0, W):
                value = forward[row + i1]
                prediction_[row2 + i1 * C] = value


def predict(run, C, H, W, x, blur):
    """The measurements that the result explains."""
    forward = run.empty(C, H, W)
    run.call(blur.forward, forward, x)
    prediction_ = run.output('prediction', H, W, C)
    run.launch(predict__prediction, (H, C, W), 0, [H, W, C], [forward, prediction_])
    run.release(forward)
    return ['prediction']


@kernel.reaching(x=(1, 0, 1))
def results__total(first, last, C, n, n2, n3, n4, x, z1, z2_Y, z2_X, u1, u2_Y, u2_X, total, total2, total_rows):
    for i0 in range(0, C):
        for i1 in range(first, last):
            inside = i1 < n3
            row = i0 * n2 * n + i1 * n2 + n2
            row2 = i0 * n2 * n + i1 * n2
            row3 = total_rows[i1]
            for i2 in simd(0, n2):
                t = read(x, row + i2, inside) - read(x, row2 + i2, inside)
                inside2 = i2 < n4
                t2 = read(x, row2 + i2 + 1, inside2) - read(x, row2 + i2, inside2)
                t3 = where(isfinite(z1[row2 + i2]), real(0.0), real(1.0)) + where(isfinite(z2_Y[row2 + i2]), real(0.0), real(1.0))
                t4 = t3 + where(isfinite(z2_X[row2 + i2]), real(0.0), real(1.0)) + where(isfinite(u1[row2 + i2]), real(0.0), real(1.0))
                t5 = t4 + where(isfinite(u2_Y[row2 + i2]), real(0.0), real(1.0)) + where(isfinite(u2_X[row2 + i2]), real(0.0), real(1.0))
                value = t * t + t2 * t2
                value2 = t5 + where(isfinite(x[row2 + i2]), real(0.0), real(1.0))
                total[row3 + i2] = where(i0 > 0, total[row3 + i2], real(0)) + value
                total2[i1] += value2


@kernel.across_planes()
@kernel.reaching()
def results__value(first, last, C, H, W, forward, y2, value, first_plane, last_plane):
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            for i2 in simd(0, W):
                t = forward[row + i2] - y2[row + i2]
                value2 = t * t
                value[i0 * H + i1] += value2


@kernel.reaching()
def results__value2(first, last, n, n2, total, value2, total_rows):
    for i0 in range(first, last):
        row = total_rows[i0]
        for i1 in simd(0, n2):
            r = sqrt(total[row + i1])
            value2[i0] += r


@kernel
def results__state_faults(first, last, total2, value, lam, value2, state_faults, objective_):
    value3 = total2[0]
    value4 = real(0.5) * value[0] + lam[0] * value2[0]
    state_faults[0] = value3
    objective_[0] = value4


def results(run, C, H, W, h, w, x, blur, y2, lam, z1, z2_Y, z2_X, u1, u2_Y, u2_X):
    """The other results, the objective, and how much of the state is not finite."""
    forward = run.empty(C, H, W)
    run.call(blur.forward, forward, x)
    result_1 = run.output('result 1', H + h - 1, W + w - 1, C)
    run.launch(predict__prediction, (H + h - 1, C, W + w - 1), 0, [H + h - 1, W + w - 1, C], [x, result_1])
    total = run.rows(H + h - 1, W + w - 1)
    total2 = run.empty()
    run.launch(results__total, (C, H + h - 1, W + w - 1), 1, [C, H + h - 1, W + w - 1, H + h - 2, W + w - 2], [x, z1, z2_Y, z2_X, u1, u2_Y, u2_X, total], [total2])
    value = run.empty()
    run.launch(results__value, (C, H, W), 1, [C, H, W], [forward, y2], [value])
    run.release(forward)
    value2 = run.empty()
    run.launch(results__value2, (H + h - 1, W + w - 1), 0, [H + h - 1, W + w - 1], [total], [value2])
    state_faults = run.output('state faults')
    objective_ = run.output('objective')
    run.launch(results__state_faults, (), None, [], [total2, value, lam, value2, state_faults, objective_])
    run.release(total2, value, value2)
    return ['result 1', 'objective', 'state faults']


def measure(C, H, h, W, w, true_x, blur):
    """The measurements of a known signal, without noise."""
    t = blur.forward(views.spread(true_x, (C, H + h - 1, W + w - 1), (-2, -1, -3)))
    return {
        'measured': views.spread(t, (H, W, C), (-1, -3, -2)),
    }


@kernel.joining(top=0, bottom=0)
@kernel.across_planes()
@kernel.reaching()
def start_tangent__t(first, last, D, C, H, W, y2, from_blur_y, dy2, dfrom_blur_dy, t, dt, first_plane, last_plane):
    from_blur_y_ = from_blur_y[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            for d in range(D):
                drow = d * W * H * C + row
                dfrom_blur_dy_ = dfrom_blur_dy[d]
                for i2 in simd(0, W):
                    dvalue = dy2[drow + i2] - dfrom_blur_dy_
                    dt[drow + i2] = dvalue
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * W * H + i1 * W
            for i2 in simd(0, W):
                value = y2[row + i2] - from_blur_y_
                t[row + i2] = value


@kernel.joining(top=0, bottom=0)
@kernel.across_planes()
@kernel.reaching()
def start_tangent__u(first, last, D, C, n, n2, u1, du2_X, u2_X, du2_Y, u2_Y, du1, first_plane, last_plane):
    t = real(0.0)
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * n2 * n + i1 * n2
            for d in range(D):
                drow = d * n2 * n * C + row
                for i2 in simd(0, n2):
                    du2_X[drow + i2] = t
                    du2_Y[drow + i2] = t
                    du1[drow + i2] = t
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * n2 * n + i1 * n2
            for i2 in simd(0, n2):
                u1[row + i2] = t
                u2_X[row + i2] = t
                u2_Y[row + i2] = t


@kernel.joining(top=0, bottom=0)
@kernel.across_planes()
@kernel.reaching()
def start_tangent__x(first, last, D, C, n, n2, from_blur, adjoint, from_blur_y, dadjoint, dfrom_blur_dy, x, dx, first_plane, last_plane):
    from_blur_ = from_blur[0]
    from_blur_y_ = from_blur_y[0]
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * n2 * n + i1 * n2
            for d in range(D):
                drow = d * n2 * n * C + row
                dfrom_blur_dy_ = dfrom_blur_dy[d]
                for i2 in simd(0, n2):
                    dvalue = from_blur_ * dadjoint[drow + i2] + dfrom_blur_dy_
                    dx[drow + i2] = dvalue
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            row = i0 * n2 * n + i1 * n2
            for i2 in simd(0, n2):
                value = from_blur_ * adjoint[row + i2] + from_blur_y_
                x[row + i2] = value


@kernel.joining(top=0, bottom=1)
@kernel.across_planes()
@kernel.reaching(x=(1, 0, 1), dx=(1, 0, 1))
def start_tangent__z2_Y(first, last, D, C, n, n2, x, dx, z2_Y, dz2_Y, z2_X, dz2_X, first_plane, last_plane):
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            wrapped = wrap(i1, 1, n)
            row = i0 * n2 * n + wrapped * n2
            row2 = i0 * n2 * n + i1 * n2
            for d in range(D):
                drow = d * n2 * n * C + row
                drow2 = d * n2 * n * C + row2
                for i2 in simd(0, n2):
                    dx_ = dx[drow2 + i2]
                    wrapped2 = wrap(i2, 1, n2)
                    dvalue = dx[drow + i2] - dx_
                    dvalue2 = dx[drow2 + wrapped2] - dx_
                    dz2_Y[drow2 + i2] = dvalue
                    dz2_X[drow2 + i2] = dvalue2
    for i0 in range(first_plane, last_plane):
        for i1 in range(first, last):
            wrapped = wrap(i1, 1, n)
            row = i0 * n2 * n + wrapped * n2
            row2 = i0 * n2 * n + i1 * n2
            for i2 in simd(0, n2):
                x_ = x[row2 + i2]
                wrapped2 = wrap(i2, 1, n2)
                value = x[row + i2] - x_
                value2 = x[row2 + wrapped2] - x_
                z2_Y[row2 + i2] = value
                z2_X[row2 + i2] = value2


def start_tangent(run, D, C, H, W, h, w, from_blur, y2, from_blur_y, blur, dy2, dfrom_blur_dy, blur2):
    """The first state, with tangents."""
    H2 = (H + h - 1) // 56
    C2 = (C*(H + h - 1)) // 256
    C3 = (C*(H + h - 1)*(W + w - 1)) // 65536
    C4 = (H + h + 6*min(1, C2, C3, H2) - 1) // (6*min(1, C2, C3, H2) + 1)
    t = run.empty(C, H, W)
    dt = run.empty(D, C, H, W)
    run.launch(start_tangent__t, (C, H, W), 1, [D, C, H, W], [y2, from_blur_y, dy2, dfrom_blur_dy, t, dt])
    u1_before = run.output('u1_before', C, C4, W + w - 1)
    u2_X_before = run.output('u2_X_before', C, C4, W + w - 1)
    u2_Y_before = run.output('u2_Y_before', C, C4, W + w - 1)
    run.launch(start__u1_before, (C, C4, W + w - 1), 1, [C, C4, W + w - 1], [u1_before, u2_X_before, u2_Y_before])
    u1 = run.output('u1', C, H + h - 1, W + w - 1)
    du2_X = run.output('du2_X', D, C, H + h - 1, W + w - 1)
    u2_X = run.output('u2_X', C, H + h - 1, W + w - 1)
    du2_Y = run.output('du2_Y', D, C, H + h - 1, W + w - 1)
    u2_Y = run.output('u2_Y', C, H + h - 1, W + w - 1)
    du1 = run.output('du1', D, C, H + h - 1, W + w - 1)
    run.launch(start_tangent__u, (C, H + h - 1, W + w - 1), 1, [D, C, H + h - 1, W + w - 1], [u1, du2_X, u2_X, du2_Y, u2_Y, du1])
    adjoint = run.empty(C, H + h - 1, W + w - 1)
    run.call(blur.adjoint, adjoint, t)
    run.release(t)
    dadjoint = run.empty(D, C, H + h - 1, W + w - 1)
    run.call(blur.adjoint, dadjoint, dt)
    run.release(dt)
    x = run.output('x', C, H + h - 1, W + w - 1)
    dx = run.output('dx', D, C, H + h - 1, W + w - 1)
    run.launch(start_tangent__x, (C, H + h - 1, W + w - 1), 1, [D, C, H + h - 1, W + w - 1], [from_blur, adjoint, from_blur_y, dadjoint, dfrom_blur_dy, x, dx])
    run.release(adjoint, dadjoint)
    z1 = run.output('z1', C, H + h - 1, W + w - 1)
    run.call(blur2.forward, z1, x)
    dz1 = run.output('dz1', D, C, H + h - 1, W + w - 1)
    run.call(blur2.forward, dz1, dx)
    z2_Y = run.output('z2_Y', C, H + h - 1, W + w - 1)
    dz2_Y = run.output('dz2_Y', D, C, H + h - 1, W + w - 1)
    z2_X = run.output('z2_X', C, H + h - 1, W + w - 1)
    dz2_X = run.output('dz2_X', D, C, H + h - 1, W + w - 1)
    run.launch(start_tangent__z2_Y, (C, H + h - 1, W + w - 1), 1, [D, C, H + h - 1, W + w - 1], [x, dx, z2_Y, dz2_Y, z2_X, dz2_X])
    z1_before = run.output('z1_before', C, C4, W + w - 1)
    z2_Y_before = run.output('z2_Y_before', C, C4, W + w - 1)
    z2_X_before = run.output('z2_X_before', C, C4, W + w - 1)
    run.launch(start__z1_before, (C, C4, W + w - 1), 1, [C, C4, W + w - 1, 6*min(1, C2, C3, H2) + 1, H + h - 1, min(1, C2, C3, H2), 2*min(1, C2, C3, H2), 3*min(1, C2, C3, H2), 4*min(1, C2, C3, H2), 5*min(1, C2, C3, H2), 6*min(1, C2, C3, H2)], [z1, z2_Y, z2_X, z1_before, z2_Y_before, z2_X_before])
    return [
        'x', 'dx', 'z1', 'dz1', 'z2_Y', 'dz2_Y', 'z2_X', 'dz2_X', 'u1', 'du1', 'u2_Y', 'du2_Y', 'u2_X',
        'du2_X', 'u1_before', 'z1_before', 'u2_Y_before', 'u2_X_before', 'z2_Y_before', 'z2_X_before',
    ]


@kernel
def signal_tangent__signal(first, last, D, H, W, C, n, n2, n3, n4, x, dx, signal_, dsignal_):
    for i0 in range(first, last):
        for i2 in range(0, C):
            row = i2 * n3 * n4 + i0 * n3 + n2 * n3
            row2 = i0 * C * W + i2
            for d in range(D):
                drow = d * n3 * n4 * C + row
                drow2 = d * C * W * H + row2
                for i1 in simd(0, W):
                    dvalue = dx[drow + i1 + n]
                    dsignal_[drow2 + i1 * C] = dvalue
    for i0 in range(first, last):
        for i2 in range(0, C):
            row = i2 * n3 * n4 + i0 * n3 + n2 * n3
            row2 = i0 * C * W + i2
            for i1 in simd(0, W):
                value = x[row + i1 + n]
                signal_[row2 + i1 * C] = value


def signal_tangent(run, D, H, W, C, w, h, x, dx):
    """The main result, with tangents."""
    w2 = (w - 1) // 2
    h2 = (h - 1) // 2
    signal_ = run.output('signal', H, W, C)
    dsignal_ = run.output('dsignal', D, H, W, C)
    run.launch(signal_tangent__signal, (H, C, W), 0, [D, H, W, C, w2, h2, W + w - 1, H + h - 1], [x, dx, signal_, dsignal_])
    return ['signal', 'dsignal']


@kernel
def predict_tangent__prediction(first, last, D, H, W, C, forward, dforward, prediction_, dprediction_):
    for i0 in range(first, last):
        for i2 in range(0, C):
            row = i2 * W * H + i0 * W
            row2 = i0 * C * W + i2
            for d in range(D):
                drow = d * W * H * C + row
                drow2 = d * C * W * H + row2
                for i1 in simd(0, W):
                    dvalue = dforward[drow + i1]
                    dprediction_[drow2 + i1 * C] = dvalue
    for i0 in range(first, last):
        for i2 in range(0, C):
            row = i2 * W * H + i0 * W
            row2 = i0 * C * W + i2
            for i1 in simd(0, W):
                value = forward[row + i1]
                prediction_[row2 + i1 * C] = value


def predict_tangent(run, D, C, H, W, x, blur, dx):
    """The measurements that the result explains, with tangents."""
    forward = run.empty(C, H, W)
    run.call(blur.forward, forward, x)
    dforward = run.empty(D, C, H, W)
    run.call(blur.forward, dforward, dx)
    prediction_ = run.output('prediction', H, W, C)
    dprediction_ = run.output('dprediction', D, H, W, C)
    run.launch(predict_tangent__prediction, (H, C, W), 0, [D, H, W, C], [forward, dforward, prediction_, dprediction_])
    run.release(forward, dforward)
    return ['prediction', 'dprediction']


def shapes(h, w, H, W, C):
    """The shapes that the free sizes imply."""
    H2 = (H + h - 1) // 56
    C2 = (C*(H + h - 1)) // 256
    C3 = (C*(H + h - 1)*(W + w - 1)) // 65536
    C4 = (H + h + 6*min(1, C2, C3, H2) - 1) // (6*min(1, C2, C3, H2) + 1)
    return {
        'data psf': (h, w),
        'data y': (H, W, C),
        'output restored': (H, W, C),
        'output x': (H + h - 1, W + w - 1, C),
        'size Y': (H + h - 1,),
        'size X': (W + w - 1,),
        'size C': (C,),
        'size h': (h,),
        'size w': (w,),
        'size H': (H,),
        'size W': (W,),
        'state x': (C, H + h - 1, W + w - 1),
        'state z1': (C, H + h - 1, W + w - 1),
        'state z2_Y': (C, H + h - 1, W + w - 1),
        'state z2_X': (C, H + h - 1, W + w - 1),
        'state u1': (C, H + h - 1, W + w - 1),
        'state u2_Y': (C, H + h - 1, W + w - 1),
        'state u2_X': (C, H + h - 1, W + w - 1),
        'state u1_before': (C, C4, W + w - 1),
        'state z1_before': (C, C4, W + w - 1),
        'state u2_Y_before': (C, C4, W + w - 1),
        'state u2_X_before': (C, C4, W + w - 1),
        'state z2_Y_before': (C, C4, W + w - 1),
        'state z2_X_before': (C, C4, W + w - 1),
    }


# What the runtime needs to know. If its own format is another, it compiles SOURCES again.
FORMAT = 5
OPTIONS = {'backend': 'numba', 'scheme': None, 'weighted': False}
MODEL = {
    'data': {
        'psf': {'kind': 'real', 'axes': [('h', 'h'), ('w', 'w')], 'slot': 'psf'},
        'y': {'kind': 'real', 'axes': [('H', 'H'), ('W', 'W'), ('C', 'C')], 'slot': 'y'},
    },
    'sizes': {'C': 'C', 'h': 'h', 'w': 'w', 'H': 'H', 'W': 'W'},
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
        'is_robust': False, 'operators': ['conv'], 'has_matrix': False, 'channels': [2], 'sample_axes': None,
        'sample_is_complex': False,
    },
    'outputs': {'restored': 'real', 'x': 'real'},
    'truth': {'x': 'true_x'},
    'settings': {'rho': [('rho1', 'held_rho1'), ('rho2', 'held_rho2')], 'relax': [('relax', 'held_relax')]},
    'direct': False,
    'adapted_states': [],
    'scheme': 'admm',
    'reason': 'chosen because with any borders split off, one FFT inverts all the operators; its linear system is solved as fourier',
    'roles': [
        'q (quadratic): zero', 'h[1] (simple): misfit(y), with K[1] = conv',
        'h[2] (simple): norm21(group(over=C) @ grad(over=(Y, X)) @ x), with K[2] = grad',
    ],
    'tangent_states': {
        'du1': 'u1', 'du2_X': 'u2_X', 'du2_Y': 'u2_Y', 'dx': 'x', 'dz1': 'z1', 'dz2_X': 'z2_X',
        'dz2_Y': 'z2_Y',
    },
}
PROGRAMS = [
    step, step_tangent, setup, absorb, absorb_tangent, prepare, prepare_tangent, normal, check_weights,
    factors, settings, start, adapt, review, signal, predict, results, measure, start_tangent, signal_tangent,
    predict_tangent, shapes,
]

Solver = solver_class(globals())
