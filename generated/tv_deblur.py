"""A solver written by `proxdsl compile` for the numba backend. Edit the model, not this file."""

from proxdsl.runtime import calls, views
from proxdsl.runtime.cpu import kernel
from proxdsl.runtime.cpu.scalars import absolute, isfinite, read, real, simd, sqrt, where, wrap
from proxdsl.runtime.loading import solver_class

# The model, and then any files that it imports.
SOURCES = {
    'tv_deblur.prox': """\
# Total-variation deblurring of an image that wraps around at its borders.
unknown x[H, W]
data    psf[h, w]
param   lam

Phi = conv(psf, boundary="periodic")
observe y[H, W] = Phi @ x + noise(sigma)

F = 1/2 * sum_squares(Phi @ x - y)
G = lam * norm21(grad(boundary="periodic") @ x)

minimize F + G
scheme admm
""",
}

# The scheme is admm, as asked; its linear system is solved as fourier.
#
#     q (quadratic): sum_squares(Phi @ x - y)
#     h[1] (simple): norm21(grad(boundary="periodic") @ x), with K[1] = grad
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


@kernel.joining(top=0, bottom=1)
@kernel.reaching(x=(1, 0, 1))
def step__z_H(first, last, H, W, lam, one_over_rho_lam, z_H, relax, x, one_over_rho, u_H, z_W, u_W, rho, t, t2, t_rows, t2_rows):
    relax_ = relax[0]
    one_over_rho_ = one_over_rho[0]
    test = lam[0] > real(0.0)
    one_over_rho_lam_ = one_over_rho_lam[0]
    rho_ = rho[0]
    for i0 in range(first, last):
        row = i0 * W
        wrapped = wrap(i0, 1, H)
        row2 = wrapped * W
        row3 = t_rows[i0]
        row4 = t2_rows[i0]
        for i1 in simd(0, W):
            z_H_ = z_H[row + i1]
            x_ = x[row + i1]
            v_H = z_H_ + relax_ * (x[row2 + i1] - x_ - z_H_) + one_over_rho_ * u_H[row + i1]
            z_W_ = z_W[row + i1]
            wrapped2 = wrap(i1, 1, W)
            v_W = z_W_ + relax_ * (x[row + wrapped2] - x_ - z_W_) + one_over_rho_ * u_W[row + i1]
            r = sqrt(v_H * v_H + v_W * v_W)
            t3 = where(one_over_rho_lam_ < r, real(1.0) - one_over_rho_lam_ * (real(1) / r), real(0.0))
            z_next_H = where(test, t3 * v_H, v_H)
            z_next_W = where(test, t3 * v_W, v_W)
            u_next_H = rho_ * (v_H - z_next_H)
            u_next_W = rho_ * (v_W - z_next_W)
            value = rho_ * z_next_W - u_next_W
            value2 = rho_ * z_next_H - u_next_H
            z_H[row + i1] = z_next_H
            z_W[row + i1] = z_next_W
            u_H[row + i1] = u_next_H
            u_W[row + i1] = u_next_W
            t[row3 + i1] = value
            t2[row4 + i1] = value2


@kernel.joining(top=1, bottom=0)
@kernel.reaching(t2=(1, -1, 0))
def step__x(first, last, H, W, t, t2, from_y_blur, x, t_rows, t2_rows):
    for i0 in range(first, last):
        row = t_rows[i0]
        row2 = t2_rows[i0]
        wrapped2 = wrap(i0, -1, H)
        row3 = t2_rows[wrapped2]
        row4 = i0 * W
        for i1 in simd(0, W):
            wrapped = wrap(i1, -1, W)
            t3 = t[row + wrapped] - t[row + i1] - t2[row2 + i1] + t2[row3 + i1] + from_y_blur[row4 + i1]
            x[row4 + i1] = t3


def step(run, H, W, lam, one_over_rho_lam, z_H, relax, x, one_over_rho, u_H, z_W, u_W, rho, from_y_blur, from_blur_rho):
    """One iteration of admm."""
    t = run.rows(H, W)
    t2 = run.rows(H, W)
    run.launch(step__z_H, (H, W), 0, [H, W], [lam, one_over_rho_lam, z_H, relax, x, one_over_rho, u_H, z_W, u_W, rho, t, t2])
    run.launch(step__x, (H, W), 0, [H, W], [t, t2, from_y_blur, x])
    run.call(calls.filtered, x, x, from_blur_rho, axes=(-2, -1), basis='fourier')
    return ['z_H', 'z_W', 'u_H', 'u_W', 'x']


@kernel.joining(top=0, bottom=1)
@kernel.reaching(x=(1, 0, 1), dx=(1, 0, 1))
def step_tangent__z_H(first, last, D, H, W, lam, one_over_rho_lam, z_H, relax, x, one_over_rho, u_H, z_W, u_W, done_over_rho_lam, dz_H, dx, du_H, dz_W, du_W, rho, t, t2, dt, dt2, t_rows, t2_rows, dt_rows, dt2_rows):
    relax_ = relax[0]
    one_over_rho_ = one_over_rho[0]
    test = lam[0] > real(0.0)
    one_over_rho_lam_ = one_over_rho_lam[0]
    rho_ = rho[0]
    for i0 in range(first, last):
        row = i0 * W
        wrapped = wrap(i0, 1, H)
        row2 = wrapped * W
        row3 = t_rows[i0]
        row4 = t2_rows[i0]
        for d in range(D):
            final = d == D - 1
            drow = d * W * H + row
            drow2 = d * W * H + row2
            done_over_rho_lam_ = done_over_rho_lam[d]
            drow3 = dt_rows[d * H + i0]
            drow4 = dt2_rows[d * H + i0]
            for i1 in simd(0, W):
                z_H_ = z_H[row + i1]
                x_ = x[row + i1]
                v_H = z_H_ + relax_ * (x[row2 + i1] - x_ - z_H_) + one_over_rho_ * u_H[row + i1]
                dz_H_ = dz_H[drow + i1]
                dx_ = dx[drow + i1]
                dv_H = dz_H_ + relax_ * (dx[drow2 + i1] - dx_ - dz_H_) + one_over_rho_ * du_H[drow + i1]
                z_W_ = z_W[row + i1]
                wrapped2 = wrap(i1, 1, W)
                v_W = z_W_ + relax_ * (x[row + wrapped2] - x_ - z_W_) + one_over_rho_ * u_W[row + i1]
                dz_W_ = dz_W[drow + i1]
                dv_W = dz_W_ + relax_ * (dx[drow + wrapped2] - dx_ - dz_W_) + one_over_rho_ * du_W[drow + i1]
                r = sqrt(v_H * v_H + v_W * v_W)
                t3 = real(1) / r
                dr = where(r > real(0.0), t3 * (v_H * dv_H + v_W * dv_W), real(0.0))
                test2 = one_over_rho_lam_ < r
                t4 = where(test2, real(1.0) - one_over_rho_lam_ * t3, real(0.0))
                z_next_H = where(test, t4 * v_H, v_H)
                dt3 = where(test2, -(done_over_rho_lam_ * t3 - one_over_rho_lam_ * (t3 * t3 * dr)), real(0.0))
                dz_next_H = where(test, v_H * dt3 + t4 * dv_H, dv_H)
                z_next_W = where(test, t4 * v_W, v_W)
                dz_next_W = where(test, v_W * dt3 + t4 * dv_W, dv_W)
                u_next_H = rho_ * (v_H - z_next_H)
                du_next_H = rho_ * (dv_H - dz_next_H)
                u_next_W = rho_ * (v_W - z_next_W)
                du_next_W = rho_ * (dv_W - dz_next_W)
                value = rho_ * z_next_W - u_next_W
                value2 = rho_ * z_next_H - u_next_H
                dvalue = rho_ * dz_next_W - du_next_W
                dvalue2 = rho_ * dz_next_H - du_next_H
                z_H[row + i1] = where(final, z_next_H, z_H[row + i1])
                dz_H[drow + i1] = dz_next_H
                z_W[row + i1] = where(final, z_next_W, z_W[row + i1])
                dz_W[drow + i1] = dz_next_W
                u_H[row + i1] = where(final, u_next_H, u_H[row + i1])
                du_H[drow + i1] = du_next_H
                u_W[row + i1] = where(final, u_next_W, u_W[row + i1])
                du_W[drow + i1] = du_next_W
                t[row3 + i1] = value
                t2[row4 + i1] = value2
                dt[drow3 + i1] = dvalue
                dt2[drow4 + i1] = dvalue2


@kernel.joining(top=1, bottom=0)
@kernel.reaching(t2=(1, -1, 0), dt2=(1, -1, 0))
def step_tangent__x(first, last, D, H, W, t, t2, from_y_blur, dt, dt2, dfrom_y_blur, x, dx, t_rows, t2_rows, dt_rows, dt2_rows):
    for i0 in range(first, last):
        wrapped2 = wrap(i0, -1, H)
        row4 = i0 * W
        for d in range(D):
            drow = dt_rows[d * H + i0]
            drow2 = dt2_rows[d * H + i0]
            drow3 = dt2_rows[d * H + wrapped2]
            drow4 = d * W * H + row4
            for i1 in simd(0, W):
                wrapped = wrap(i1, -1, W)
                dt3 = dt[drow + wrapped] - dt[drow + i1] - dt2[drow2 + i1] + dt2[drow3 + i1] + dfrom_y_blur[drow4 + i1]
                dx[drow4 + i1] = dt3
    for i0 in range(first, last):
        row = t_rows[i0]
        row2 = t2_rows[i0]
        wrapped2 = wrap(i0, -1, H)
        row3 = t2_rows[wrapped2]
        row4 = i0 * W
        for i1 in simd(0, W):
            wrapped = wrap(i1, -1, W)
            t3 = t[row + wrapped] - t[row + i1] - t2[row2 + i1] + t2[row3 + i1] + from_y_blur[row4 + i1]
            x[row4 + i1] = t3


def step_tangent(run, D, H, W, lam, one_over_rho_lam, z_H, relax, x, one_over_rho, u_H, z_W, u_W, done_over_rho_lam, dz_H, dx, du_H, dz_W, du_W, rho, from_y_blur, from_blur_rho, dfrom_y_blur):
    """One iteration of admm, with tangents."""
    t = run.rows(H, W)
    t2 = run.rows(H, W)
    dt = run.rows(D, H, W)
    dt2 = run.rows(D, H, W)
    run.launch(step_tangent__z_H, (H, W), 0, [D, H, W], [lam, one_over_rho_lam, z_H, relax, x, one_over_rho, u_H, z_W, u_W, done_over_rho_lam, dz_H, dx, du_H, dz_W, du_W, rho, t, t2, dt, dt2])
    run.launch(step_tangent__x, (H, W), 0, [D, H, W], [t, t2, from_y_blur, dt, dt2, dfrom_y_blur, x, dx])
    run.call(calls.filtered, x, x, from_blur_rho, axes=(-2, -1), basis='fourier')
    run.call(calls.filtered, dx, dx, from_blur_rho, axes=(-2, -1), basis='fourier')
    return ['z_H', 'dz_H', 'z_W', 'dz_W', 'u_H', 'du_H', 'u_W', 'du_W', 'x', 'dx']


def setup(real, xp, wide, like, H, W, psf, eps):
    """What depends on the data alone."""
    W2 = W // 2
    H2 = H // 256
    H3 = (H*W) // 65536
    blur = calls.Convolution(psf, sizes=(H, W), axes=(-2, -1), boundary='periodic', normalize=False, name='psf')
    t = real(H*W)
    t2 = 1 / t
    t3 = t * t2
    damping = 0.7 * xp.sqrt(xp.sqrt(xp.where(t > 0.0, xp.where(t3 < 1.0, 1.0, t3), 1.0)))
    t4 = real(blur.norm())
    t5 = t4 * t4
    t6 = t5 > 0.0
    t7 = views.total(psf, (-2, -1))
    t8 = t * (t7 * t7)
    t9 = 6.249999999999998 * t5
    t10 = views.roll(calls.impulse(shape=(5, 5), axes=(-2, -1), basis='fourier', like=wide), -2, -2)
    t11 = views.roll(t10, -1, -2)
    t12 = views.roll(t11, -1, 1) - t11
    t13 = views.roll(t11, -2, 1) - t11
    t14 = views.roll(t12, -1, -1) - t12 - t13 + views.roll(t13, -2, -1)
    t15 = calls.reshape(calls.stencil_gains(t14, lengths=(H, 1), like=like), source=(H, 1), target=(H,))
    t16 = calls.reshape(calls.stencil_gains(t14, lengths=(1, W), like=like), source=(1, W2 + 1), target=(W2 + 1,))
    t17 = calls.reshape(calls.stencil_gains(t14, lengths=(1, 1), like=like), source=(1, 1), target=())
    return {
        'blur': blur,
        'from_blur': t5,
        'from_blur2': xp.where(t6, 1 / t5, 0.0),
        'from_blur3': 0.0001 * t5 * t,
        'from_psf': t7,
        'from_psf2': t8,
        'from_psf3': 1 / t8,
        'from_sizes': t2,
        'from_blur4': xp.where(t6, t5, 1.0),
        'from_eps': xp.where(eps > 1e-10, real(1e+19), 1e+154),
        'from_sizes2': xp.sqrt(t),
        'from_blur5': xp.where(t9 > 0.0, t9, xp.inf),
        'from_blur6': blur.power(),
        'from_sizes3': t15,
        'from_sizes4': t16,
        'from_sizes5': t17,
        'damping': damping,
        'from_sizes6': xp.where(real(min(1, H2, H3)) > 0.0, real(1.391805812445612), 1.0),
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
def absorb__total2(first, last, H, W, n, from_blur2, from_y_blur, from_blur3, from_psf2, total, from_psf3, from_sizes, total2):
    from_blur2_ = from_blur2[0]
    from_psf2_ = from_psf2[0]
    t = where(from_blur3[0] < from_psf2_, total[0] * from_psf3[0], real(0.0)) * from_psf2_ * from_sizes[0]
    t2 = where(real(n) > real(0.0), t, real(0.0))
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            t3 = from_blur2_ * (from_y_blur[row + i1] - t2)
            value = t3 * t3
            total2[i0] += value


@kernel
def absorb__from_blur_y(first, last, n, total2, from_sizes, from_blur3, from_psf2, total, from_psf3, from_sizes2, from_blur4, from_eps, from_blur_y4, from_blur_y3, from_blur_y2, from_blur_y, from_blur_psf2, from_blur_psf):
    from_sizes_ = from_sizes[0]
    from_psf2_ = from_psf2[0]
    t = where(from_blur3[0] < from_psf2_, total[0] * from_psf3[0], real(0.0))
    t2 = sqrt(total2[0] * from_sizes_) + real(1e-05) * absolute(t)
    t3 = where(t2 > real(0.0), t2, real(1.0))
    from_sizes2_ = from_sizes2[0]
    t4 = t3 * from_blur4[0]
    from_eps_ = from_eps[0]
    test = (where(t4 < t3, t4, t3) * from_eps_ > real(3.0)) & (where(t3 < t4, t4, t3) * from_sizes2_ < from_eps_)
    value = real(1) / (real(2.8284271247461903) * t3 * from_sizes2_)
    value2 = real(1) / t3
    value3 = where(test, real(1.0), real(0.0))
    value4 = where(real(n) > real(0.0), t * from_psf2_ * from_sizes_, real(0.0))
    from_blur_y4[0] = value
    from_blur_y3[0] = value2
    from_blur_y2[0] = value3
    from_blur_y[0] = t3
    from_blur_psf2[0] = value4
    from_blur_psf[0] = t


def absorb(run, H, W, y, blur, from_blur3, from_psf2, from_psf, from_psf3, from_sizes, from_blur2, from_blur4, from_eps, from_sizes2):
    """What depends on the measurements."""
    from_y_blur = run.output('from_y_blur', H, W)
    run.call(blur.adjoint, from_y_blur, y)
    total = run.empty()
    run.launch(absorb__total, (H, W), 0, [H, W], [from_psf, y], [total])
    total2 = run.empty()
    run.launch(absorb__total2, (H, W), 0, [H, W, H*W], [from_blur2, from_y_blur, from_blur3, from_psf2, total, from_psf3, from_sizes], [total2])
    from_blur_y4 = run.output('from_blur_y4')
    from_blur_y3 = run.output('from_blur_y3')
    from_blur_y2 = run.output('from_blur_y2')
    from_blur_y = run.output('from_blur_y')
    from_blur_psf2 = run.output('from_blur_psf2')
    from_blur_psf = run.output('from_blur_psf')
    run.launch(absorb__from_blur_y, (), None, [H*W], [total2, from_sizes, from_blur3, from_psf2, total, from_psf3, from_sizes2, from_blur4, from_eps, from_blur_y4, from_blur_y3, from_blur_y2, from_blur_y, from_blur_psf2, from_blur_psf])
    run.release(total2, total)
    return [
        'from_y_blur', 'from_blur_psf', 'from_blur_psf2', 'from_blur_y', 'from_blur_y2', 'from_blur_y3',
        'from_blur_y4',
    ]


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
def absorb_tangent__dfrom_psf_blur(first, last, D, n, from_sizes, from_psf2, from_blur3, from_psf3, dtotal, dfrom_psf_blur, dfrom_blur_psf):
    from_psf2_ = from_psf2[0]
    for d in range(D):
        dt = where(from_blur3[0] < from_psf2_, from_psf3[0] * dtotal[d], real(0.0))
        dvalue = where(real(n) > real(0.0), from_sizes[0] * (from_psf2_ * dt), real(0.0))
        dfrom_psf_blur[d] = dvalue
        dfrom_blur_psf[d] = dt


def absorb_tangent(run, D, H, W, from_blur3, from_psf2, from_psf3, from_psf, dy, from_sizes, blur):
    """What depends on the measurements: tangents."""
    dfrom_y_blur = run.output('dfrom_y_blur', D, H, W)
    run.call(blur.adjoint, dfrom_y_blur, dy)
    dtotal = run.empty(D)
    run.launch(absorb_tangent__dtotal, (H, W), 0, [D, H, W], [from_psf, dy], [dtotal])
    dfrom_psf_blur = run.output('dfrom_psf_blur', D)
    dfrom_blur_psf = run.output('dfrom_blur_psf', D)
    run.launch(absorb_tangent__dfrom_psf_blur, (), None, [D, H*W], [from_sizes, from_psf2, from_blur3, from_psf3, dtotal, dfrom_psf_blur, dfrom_blur_psf])
    run.release(dtotal)
    return ['dfrom_blur_psf', 'dfrom_psf_blur', 'dfrom_y_blur']


@kernel.reaching(from_sizes3=None, from_sizes4=None)
def prepare__from_blur_rho(first, last, H, n, from_blur6, rho, from_sizes3, from_sizes4, from_sizes5, from_blur_rho):
    rho_ = rho[0]
    from_sizes5_ = from_sizes5[0]
    for i0 in range(first, last):
        row = i0 * n
        for i1 in simd(0, n):
            t = from_blur6[row + i1] + rho_ * (from_sizes3[i0] + from_sizes4[i1] - from_sizes5_)
            value = where(t > real(0.0), real(1) / t, real(0.0))
            from_blur_rho[row + i1] = value


@kernel
def prepare__stiffness(first, last, from_blur, rho, from_blur5, lam, from_blur_y3, stiffness, from_blur_lam2, from_blur_lam, one_over_rho_lam, one_over_rho):
    from_blur_ = from_blur[0]
    rho_ = rho[0]
    stiffness2 = from_blur_ + real(8.000000000000002) * absolute(rho_)
    from_blur5_ = from_blur5[0]
    lam_ = lam[0]
    t = lam_ * from_blur_y3[0]
    t2 = where(from_blur5_ < t, from_blur5_, t)
    t3 = from_blur_ + real(8.000000000000002) * t2
    t4 = where(t2 > real(0.0), t2, real(0.012499999999999997) * where(t3 > real(0.0), t3, real(1.0)))
    t5 = real(1) / rho_
    value = real(1e-12) * t4
    value2 = real(100000000.0) * t4
    value3 = t5 * lam_
    stiffness[0] = stiffness2
    from_blur_lam2[0] = value
    from_blur_lam[0] = value2
    one_over_rho_lam[0] = value3
    one_over_rho[0] = t5


def prepare(run, H, W, rho, lam, from_blur6, from_sizes3, from_sizes4, from_sizes5, from_blur5, from_blur_y3, from_blur):
    """What depends on the params and settings."""
    W2 = W // 2
    from_blur_rho = run.output('from_blur_rho', H, W2 + 1)
    run.launch(prepare__from_blur_rho, (H, W2 + 1), 0, [H, W2 + 1], [from_blur6, rho, from_sizes3, from_sizes4, from_sizes5, from_blur_rho])
    stiffness = run.output('stiffness')
    from_blur_lam2 = run.output('from_blur_lam2')
    from_blur_lam = run.output('from_blur_lam')
    one_over_rho_lam = run.output('one_over_rho_lam')
    one_over_rho = run.output('one_over_rho')
    run.launch(prepare__stiffness, (), None, [], [from_blur, rho, from_blur5, lam, from_blur_y3, stiffness, from_blur_lam2, from_blur_lam, one_over_rho_lam, one_over_rho])
    return [
        'one_over_rho', 'one_over_rho_lam', 'from_blur_rho', 'from_blur_lam', 'from_blur_lam2', 'stiffness',
    ]


@kernel
def prepare_tangent__done_over_rho_lam(first, last, D, one_over_rho, dlam, done_over_rho_lam):
    for d in range(D):
        dvalue = one_over_rho[0] * dlam[d]
        done_over_rho_lam[d] = dvalue


def prepare_tangent(run, D, one_over_rho, dlam):
    """What depends on the params and settings: tangents."""
    done_over_rho_lam = run.output('done_over_rho_lam', D)
    run.launch(prepare_tangent__done_over_rho_lam, (), None, [D], [one_over_rho, dlam, done_over_rho_lam])
    return ['done_over_rho_lam']


def power(from_blur6):
    """The half spectrum of `normal`."""
    return {
        'power': from_blur6,
    }


def normal(run, D, H, W, vector, blur):
    """The operator after its adjoint."""
    dadjoint = run.empty(D, H, W)
    run.call(blur.adjoint, dadjoint, vector)
    normal_ = run.output('normal', D, H, W)
    run.call(blur.forward, normal_, dadjoint)
    run.release(dadjoint)
    return ['normal']


def check_weights(real, xp, lam, rho, relax, from_blur_y2):
    """What must hold, by what it means if it does not."""
    t = xp.where(((rho > 0.0) & (relax > 0.0)) & (relax < 2.0), real(0.0), 1.0) == 0.0
    return {
        'the weight of norm21(grad(boundary="periodic") @ x) must not be negative: the problem would not be convex': xp.where(lam >= 0.0, real(1.0), 0.0),
        'the weight of norm21(grad(boundary="periodic") @ x) must be finite': xp.where(xp.isfinite(lam), real(1.0), 0.0),
        'the scheme admm needs rho[i] > 0 and 0 < relax and relax < 2': xp.where(t, real(1.0), 0.0),
        'the unknowns, or the forces on them, are too large or too small to be squared. Pass dtype="float64", or use other units': from_blur_y2,
    }


def factors(real):
    """What multiplies each param in the balance of the terms."""
    return {
        'lam': real(1.0),
    }


@kernel
def settings__checks_hold(first, last, lam, held_rho, from_blur5, from_blur_y3, from_blur, held_relax, from_blur_y2, from_blur_y, checks_hold, spread_, relax, rho):
    lam_ = lam[0]
    t = where(lam_ >= real(0.0), real(1.0), real(0.0)) * where(isfinite(lam_), real(1.0), real(0.0))
    held_rho_ = held_rho[0]
    from_blur5_ = from_blur5[0]
    t2 = lam_ * from_blur_y3[0]
    t3 = where(from_blur5_ < t2, from_blur5_, t2)
    t4 = from_blur[0] + real(8.000000000000002) * t3
    t5 = where(t3 > real(0.0), t3, real(0.012499999999999997) * where(t4 > real(0.0), t4, real(1.0)))
    t6 = where(isfinite(held_rho_), held_rho_, real(4.0) * t5)
    held_relax_ = held_relax[0]
    t7 = where(isfinite(held_relax_), held_relax_, real(1.7))
    t8 = where(((t6 > real(0.0)) & (t7 > real(0.0))) & (t7 < real(2.0)), real(0.0), real(1.0))
    value = t * where(t8 == real(0.0), real(1.0), real(0.0)) * from_blur_y2[0]
    value2 = from_blur_y[0]
    checks_hold[0] = value
    spread_[0] = value2
    relax[0] = t7
    rho[0] = t6


def settings(run, held_rho, from_blur5, lam, from_blur_y3, from_blur, held_relax, from_blur_y, from_blur_y2):
    """The settings that are not held."""
    checks_hold = run.output('checks hold')
    spread_ = run.output('spread')
    relax = run.output('relax')
    rho = run.output('rho')
    run.launch(settings__checks_hold, (), None, [], [lam, held_rho, from_blur5, from_blur_y3, from_blur, held_relax, from_blur_y2, from_blur_y, checks_hold, spread_, relax, rho])
    return ['rho', 'relax', 'spread', 'checks hold']


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start__u_H_before(first, last, n, W, u_H_before, u_W_before):
    t = real(0.0)
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            u_H_before[row + i1] = t
            u_W_before[row + i1] = t


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start__x(first, last, H, W, from_blur2, from_y_blur, from_blur_psf2, from_blur_psf, x, u_H, u_W):
    from_blur2_ = from_blur2[0]
    from_blur_psf2_ = from_blur_psf2[0]
    from_blur_psf_ = from_blur_psf[0]
    t = real(0.0)
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            value = from_blur2_ * (from_y_blur[row + i1] - from_blur_psf2_) + from_blur_psf_
            x[row + i1] = value
            u_H[row + i1] = t
            u_W[row + i1] = t


@kernel.joining(top=0, bottom=1)
@kernel.reaching(x=(1, 0, 1))
def start__z_H(first, last, H, W, x, z_H, z_W):
    for i0 in range(first, last):
        wrapped = wrap(i0, 1, H)
        row = wrapped * W
        row2 = i0 * W
        for i1 in simd(0, W):
            x_ = x[row2 + i1]
            wrapped2 = wrap(i1, 1, W)
            value = x[row + i1] - x_
            value2 = x[row2 + wrapped2] - x_
            z_H[row2 + i1] = value
            z_W[row2 + i1] = value2


@kernel
def start__z_H_before(first, last, n, W, n2, H, n3, n4, n5, n6, n7, n8, z_H, z_W, z_H_before, z_W_before):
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
            t = read(z_H, row2 + i1, inside2) + read(z_H, row3 + i1, inside3) + real(-0.5857864376269049) * read(z_H, row4 + i1, inside4)
            t2 = t + real(-0.5857864376269049) * read(z_H, row5 + i1, inside5) + read(z_H, row6 + i1, inside6)
            t3 = read(z_H, row + i1, inside) + where(test, t2 + real(-0.5857864376269049) * read(z_H, row7 + i1, inside7), real(0.0))
            t4 = read(z_W, row2 + i1, inside2) + read(z_W, row3 + i1, inside3) + real(-0.5857864376269049) * read(z_W, row4 + i1, inside4)
            t5 = t4 + real(-0.5857864376269049) * read(z_W, row5 + i1, inside5) + read(z_W, row6 + i1, inside6)
            t6 = read(z_W, row + i1, inside) + where(test, t5 + real(-0.5857864376269049) * read(z_W, row7 + i1, inside7), real(0.0))
            z_H_before[row8 + i1] = t3
            z_W_before[row8 + i1] = t6


def start(run, H, W, from_blur2, from_y_blur, from_blur_psf2, from_blur_psf):
    """The first state."""
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    u_H_before = run.output('u_H_before', H4, W)
    u_W_before = run.output('u_W_before', H4, W)
    run.launch(start__u_H_before, (H4, W), 0, [H4, W], [u_H_before, u_W_before])
    x = run.output('x', H, W)
    u_H = run.output('u_H', H, W)
    u_W = run.output('u_W', H, W)
    run.launch(start__x, (H, W), 0, [H, W], [from_blur2, from_y_blur, from_blur_psf2, from_blur_psf, x, u_H, u_W])
    z_H = run.output('z_H', H, W)
    z_W = run.output('z_W', H, W)
    run.launch(start__z_H, (H, W), 0, [H, W], [x, z_H, z_W])
    z_H_before = run.output('z_H_before', H4, W)
    z_W_before = run.output('z_W_before', H4, W)
    run.launch(start__z_H_before, (H4, W), 0, [H4, W, 6*min(1, H2, H3) + 1, H, min(1, H2, H3), 2*min(1, H2, H3), 3*min(1, H2, H3), 4*min(1, H2, H3), 5*min(1, H2, H3), 6*min(1, H2, H3)], [z_H, z_W, z_H_before, z_W_before])
    return ['x', 'z_H', 'z_W', 'u_H', 'u_W', 'u_H_before', 'u_W_before', 'z_H_before', 'z_W_before']


@kernel
def adapt__u_H_before(first, last, n, W, n2, H, n3, n4, n5, n6, n7, n8, u_H, u_W, u_H_before, u_W_before, z_H, z_W, z_H_before, z_W_before, total, total2):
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
            t = read(u_H, row2 + i1, inside2) + read(u_H, row3 + i1, inside3) + real(-0.5857864376269049) * read(u_H, row4 + i1, inside4)
            t2 = t + real(-0.5857864376269049) * read(u_H, row5 + i1, inside5) + read(u_H, row6 + i1, inside6)
            t3 = read(u_H, row + i1, inside) + where(test, t2 + real(-0.5857864376269049) * read(u_H, row7 + i1, inside7), real(0.0))
            t4 = read(u_W, row2 + i1, inside2) + read(u_W, row3 + i1, inside3) + real(-0.5857864376269049) * read(u_W, row4 + i1, inside4)
            t5 = t4 + real(-0.5857864376269049) * read(u_W, row5 + i1, inside5) + read(u_W, row6 + i1, inside6)
            t6 = read(u_W, row + i1, inside) + where(test, t5 + real(-0.5857864376269049) * read(u_W, row7 + i1, inside7), real(0.0))
            t7 = t3 - u_H_before[row8 + i1]
            t8 = t6 - u_W_before[row8 + i1]
            t9 = read(z_H, row2 + i1, inside2) + read(z_H, row3 + i1, inside3) + real(-0.5857864376269049) * read(z_H, row4 + i1, inside4)
            t10 = t9 + real(-0.5857864376269049) * read(z_H, row5 + i1, inside5) + read(z_H, row6 + i1, inside6)
            t11 = read(z_H, row + i1, inside) + where(test, t10 + real(-0.5857864376269049) * read(z_H, row7 + i1, inside7), real(0.0))
            t12 = read(z_W, row2 + i1, inside2) + read(z_W, row3 + i1, inside3) + real(-0.5857864376269049) * read(z_W, row4 + i1, inside4)
            t13 = t12 + real(-0.5857864376269049) * read(z_W, row5 + i1, inside5) + read(z_W, row6 + i1, inside6)
            t14 = read(z_W, row + i1, inside) + where(test, t13 + real(-0.5857864376269049) * read(z_W, row7 + i1, inside7), real(0.0))
            t15 = t11 - z_H_before[row8 + i1]
            t16 = t14 - z_W_before[row8 + i1]
            value = t7 * t7 + t8 * t8
            value2 = t15 * t15 + t16 * t16
            u_H_before[row8 + i1] = t3
            u_W_before[row8 + i1] = t6
            total[0] += value
            z_H_before[row8 + i1] = t11
            z_W_before[row8 + i1] = t14
            total2[0] += value2


@kernel
def adapt__next_held_rho(first, last, from_blur_lam, damping, from_sizes6, total, total2, one_over_rho, rho, from_blur_lam2, next_held_rho):
    from_blur_lam_ = from_blur_lam[0]
    from_sizes6_ = from_sizes6[0]
    t = damping[0] * sqrt(from_sizes6_ * total[0]) * (real(1) / sqrt(from_sizes6_ * total2[0]))
    t2 = where(t >= real(0.0), t * one_over_rho[0], real(1.0))
    t3 = sqrt(t2)
    t4 = sqrt(t3)
    t5 = real(0.25) * t2
    t6 = where(t4 < t5, t5, t4)
    t7 = where(t6 < t3, t6, t3)
    t8 = where(t7 < real(0.25), real(0.25), t7)
    t9 = where(t8 > real(4.0), real(4.0), t8) * rho[0]
    from_blur_lam2_ = from_blur_lam2[0]
    t10 = where(t9 < from_blur_lam2_, from_blur_lam2_, t9)
    value = where(from_blur_lam_ < t10, from_blur_lam_, t10)
    next_held_rho[0] = value


def adapt(run, H, W, from_blur_lam, damping, from_sizes6, u_H, u_H_before, u_W, u_W_before, z_H, z_H_before, z_W, z_W_before, one_over_rho, rho, from_blur_lam2):
    """New settings, from how the state has moved."""
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    total = run.empty()
    total2 = run.empty()
    run.launch(adapt__u_H_before, (H4, W), 0, [H4, W, 6*min(1, H2, H3) + 1, H, min(1, H2, H3), 2*min(1, H2, H3), 3*min(1, H2, H3), 4*min(1, H2, H3), 5*min(1, H2, H3), 6*min(1, H2, H3)], [u_H, u_W, u_H_before, u_W_before, z_H, z_W, z_H_before, z_W_before], [total, total2])
    next_held_rho = run.output('next held_rho')
    run.launch(adapt__next_held_rho, (), None, [], [from_blur_lam, damping, from_sizes6, total, total2, one_over_rho, rho, from_blur_lam2, next_held_rho])
    run.release(total, total2)
    return ['next held_rho', 'u_H_before', 'u_W_before', 'z_H_before', 'z_W_before']


@kernel.reaching(x=(1, 0, 1))
def review__t(first, last, H, W, z_W, relax, x, one_over_rho, u_W, lam, one_over_rho_lam, z_H, u_H, stiffness, t, t2, total, total2, t_rows, t2_rows):
    relax_ = relax[0]
    one_over_rho_ = one_over_rho[0]
    test = lam[0] > real(0.0)
    one_over_rho_lam_ = one_over_rho_lam[0]
    stiffness_ = stiffness[0]
    for i0 in range(first, last):
        row = i0 * W
        wrapped2 = wrap(i0, 1, H)
        row2 = wrapped2 * W
        row3 = t_rows[i0]
        row4 = t2_rows[i0]
        for i1 in simd(0, W):
            z_W_ = z_W[row + i1]
            wrapped = wrap(i1, 1, W)
            x_ = x[row + i1]
            t3 = x[row + wrapped] - x_
            v_W = z_W_ + relax_ * (t3 - z_W_) + one_over_rho_ * u_W[row + i1]
            z_H_ = z_H[row + i1]
            t4 = x[row2 + i1] - x_
            v_H = z_H_ + relax_ * (t4 - z_H_) + one_over_rho_ * u_H[row + i1]
            r = sqrt(v_H * v_H + v_W * v_W)
            t5 = where(one_over_rho_lam_ < r, real(1.0) - one_over_rho_lam_ * (real(1) / r), real(0.0))
            z_next_W = where(test, t5 * v_W, v_W)
            z_next_H = where(test, t5 * v_H, v_H)
            t6 = stiffness_ * x_
            t7 = t4 - z_next_H
            t8 = t3 - z_next_W
            value = v_W - z_next_W
            value2 = v_H - z_next_H
            value3 = t6 * t6
            value4 = t7 * t7 + t8 * t8
            t[row3 + i1] = value
            t2[row4 + i1] = value2
            total[i0] += value3
            total2[i0] += value4


@kernel.reaching(t2=(1, -1, 0))
def review__total(first, last, H, W, gram, from_y_blur, rho, t, t2, total3, total4, t_rows, t2_rows):
    rho_ = rho[0]
    for i0 in range(first, last):
        row = t_rows[i0]
        row2 = t2_rows[i0]
        row3 = i0 * W
        wrapped2 = wrap(i0, -1, H)
        row4 = t2_rows[wrapped2]
        for i1 in simd(0, W):
            u_next_W = rho_ * t[row + i1]
            u_next_H = rho_ * t2[row2 + i1]
            wrapped = wrap(i1, -1, W)
            t3 = rho_ * t[row + wrapped] - u_next_W - u_next_H + rho_ * t2[row4 + i1]
            t4 = gram[row3 + i1] - from_y_blur[row3 + i1] + t3
            value = t4 * t4
            value2 = t3 * t3
            total3[i0] += value
            total4[i0] += value2


@kernel
def review__residual(first, last, total2, from_blur_y4, total3, from_eps2, total, total4, residual_1, residual_0):
    forces = sqrt(total4[0])
    t = sqrt(total[0])
    t2 = sqrt(total3[0]) - from_eps2[0] * t
    value = where(t2 < real(0.0), real(0.0), t2) * (real(1) / (forces + real(1e-07) * t))
    value2 = sqrt(total2[0]) * from_blur_y4[0]
    value3 = real(2.0) * value
    residual_1[0] = value2
    residual_0[0] = value3


def review(run, H, W, x, blur, from_y_blur, rho, z_W, relax, one_over_rho, u_W, lam, one_over_rho_lam, z_H, u_H, from_eps2, stiffness, from_blur_y4):
    """How far the state is from optimal."""
    gram = run.empty(H, W)
    run.call(blur.gram, gram, x)
    t = run.rows(H, W)
    t2 = run.rows(H, W)
    total = run.empty()
    total2 = run.empty()
    run.launch(review__t, (H, W), 0, [H, W], [z_W, relax, x, one_over_rho, u_W, lam, one_over_rho_lam, z_H, u_H, stiffness, t, t2], [total, total2])
    total3 = run.empty()
    total4 = run.empty()
    run.launch(review__total, (H, W), 0, [H, W], [gram, from_y_blur, rho, t, t2], [total3, total4])
    run.release(gram)
    residual_1 = run.output('residual 1')
    residual_0 = run.output('residual 0')
    run.launch(review__residual, (), None, [], [total2, from_blur_y4, total3, from_eps2, total, total4, residual_1, residual_0])
    run.release(total2, total3, total, total4)
    return ['residual 0', 'residual 1']


def signal(x):
    """The main result."""
    return {
        'signal': x,
    }


def predict(run, H, W, x, blur):
    """The measurements that the result explains."""
    prediction_ = run.output('prediction', H, W)
    run.call(blur.forward, prediction_, x)
    return ['prediction']


@kernel.reaching(x=(1, 0, 1))
def results__value(first, last, H, W, x, z_H, z_W, u_H, u_W, value, total):
    for i0 in range(first, last):
        wrapped = wrap(i0, 1, H)
        row = wrapped * W
        row2 = i0 * W
        for i1 in simd(0, W):
            x_ = x[row2 + i1]
            t = x[row + i1] - x_
            wrapped2 = wrap(i1, 1, W)
            t2 = x[row2 + wrapped2] - x_
            r = sqrt(t * t + t2 * t2)
            t3 = where(isfinite(z_H[row2 + i1]), real(0.0), real(1.0)) + where(isfinite(z_W[row2 + i1]), real(0.0), real(1.0))
            t4 = t3 + where(isfinite(u_H[row2 + i1]), real(0.0), real(1.0)) + where(isfinite(u_W[row2 + i1]), real(0.0), real(1.0))
            value2 = t4 + where(isfinite(x_), real(0.0), real(1.0))
            value[i0] += r
            total[i0] += value2


@kernel.reaching()
def results__value2(first, last, H, W, forward, y, value2):
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            t = forward[row + i1] - y[row + i1]
            value = t * t
            value2[i0] += value


@kernel
def results__state_faults(first, last, total, value2, lam, value, state_faults, objective_):
    value3 = total[0]
    value4 = real(0.5) * value2[0] + lam[0] * value[0]
    state_faults[0] = value3
    objective_[0] = value4


def results(run, H, W, x, blur, y, lam, z_H, z_W, u_H, u_W):
    """The other results, the objective, and how much of the state is not finite."""
    forward = run.empty(H, W)
    run.call(blur.forward, forward, x)
    value = run.empty()
    total = run.empty()
    run.launch(results__value, (H, W), 0, [H, W], [x, z_H, z_W, u_H, u_W], [value, total])
    value2 = run.empty()
    run.launch(results__value2, (H, W), 0, [H, W], [forward, y], [value2])
    run.release(forward)
    state_faults = run.output('state faults')
    objective_ = run.output('objective')
    run.launch(results__state_faults, (), None, [], [total, value2, lam, value, state_faults, objective_])
    run.release(total, value2, value)
    return ['objective', 'state faults']


def measure(true_x, blur):
    """The measurements of a known signal, without noise."""
    return {
        'measured': blur.forward(true_x),
    }


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start_tangent__x(first, last, D, H, W, from_blur2, from_y_blur, from_blur_psf2, from_blur_psf, dfrom_y_blur, dfrom_psf_blur, dfrom_blur_psf, x, dx, u_H, du_W, u_W, du_H):
    from_blur2_ = from_blur2[0]
    from_blur_psf2_ = from_blur_psf2[0]
    from_blur_psf_ = from_blur_psf[0]
    t = real(0.0)
    for i0 in range(first, last):
        row = i0 * W
        for d in range(D):
            drow = d * W * H + row
            dfrom_psf_blur_ = dfrom_psf_blur[d]
            dfrom_blur_psf_ = dfrom_blur_psf[d]
            for i1 in simd(0, W):
                dvalue = from_blur2_ * (dfrom_y_blur[drow + i1] - dfrom_psf_blur_) + dfrom_blur_psf_
                dx[drow + i1] = dvalue
                du_W[drow + i1] = t
                du_H[drow + i1] = t
    for i0 in range(first, last):
        row = i0 * W
        for i1 in simd(0, W):
            value = from_blur2_ * (from_y_blur[row + i1] - from_blur_psf2_) + from_blur_psf_
            x[row + i1] = value
            u_H[row + i1] = t
            u_W[row + i1] = t


@kernel.joining(top=0, bottom=1)
@kernel.reaching(x=(1, 0, 1), dx=(1, 0, 1))
def start_tangent__z_H(first, last, D, H, W, x, dx, z_H, dz_H, z_W, dz_W):
    for i0 in range(first, last):
        wrapped = wrap(i0, 1, H)
        row = wrapped * W
        row2 = i0 * W
        for d in range(D):
            drow = d * W * H + row
            drow2 = d * W * H + row2
            for i1 in simd(0, W):
                dx_ = dx[drow2 + i1]
                wrapped2 = wrap(i1, 1, W)
                dvalue = dx[drow + i1] - dx_
                dvalue2 = dx[drow2 + wrapped2] - dx_
                dz_H[drow2 + i1] = dvalue
                dz_W[drow2 + i1] = dvalue2
    for i0 in range(first, last):
        wrapped = wrap(i0, 1, H)
        row = wrapped * W
        row2 = i0 * W
        for i1 in simd(0, W):
            x_ = x[row2 + i1]
            wrapped2 = wrap(i1, 1, W)
            value = x[row + i1] - x_
            value2 = x[row2 + wrapped2] - x_
            z_H[row2 + i1] = value
            z_W[row2 + i1] = value2


def start_tangent(run, D, H, W, from_blur2, from_y_blur, from_blur_psf2, from_blur_psf, dfrom_y_blur, dfrom_psf_blur, dfrom_blur_psf):
    """The first state, with tangents."""
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    u_H_before = run.output('u_H_before', H4, W)
    u_W_before = run.output('u_W_before', H4, W)
    run.launch(start__u_H_before, (H4, W), 0, [H4, W], [u_H_before, u_W_before])
    x = run.output('x', H, W)
    dx = run.output('dx', D, H, W)
    u_H = run.output('u_H', H, W)
    du_W = run.output('du_W', D, H, W)
    u_W = run.output('u_W', H, W)
    du_H = run.output('du_H', D, H, W)
    run.launch(start_tangent__x, (H, W), 0, [D, H, W], [from_blur2, from_y_blur, from_blur_psf2, from_blur_psf, dfrom_y_blur, dfrom_psf_blur, dfrom_blur_psf, x, dx, u_H, du_W, u_W, du_H])
    z_H = run.output('z_H', H, W)
    dz_H = run.output('dz_H', D, H, W)
    z_W = run.output('z_W', H, W)
    dz_W = run.output('dz_W', D, H, W)
    run.launch(start_tangent__z_H, (H, W), 0, [D, H, W], [x, dx, z_H, dz_H, z_W, dz_W])
    z_H_before = run.output('z_H_before', H4, W)
    z_W_before = run.output('z_W_before', H4, W)
    run.launch(start__z_H_before, (H4, W), 0, [H4, W, 6*min(1, H2, H3) + 1, H, min(1, H2, H3), 2*min(1, H2, H3), 3*min(1, H2, H3), 4*min(1, H2, H3), 5*min(1, H2, H3), 6*min(1, H2, H3)], [z_H, z_W, z_H_before, z_W_before])
    return [
        'x', 'dx', 'z_H', 'dz_H', 'z_W', 'dz_W', 'u_H', 'du_H', 'u_W', 'du_W', 'u_H_before', 'u_W_before',
        'z_H_before', 'z_W_before',
    ]


def signal_tangent(x, dx):
    """The main result, with tangents."""
    return {
        'signal': x,
        'dsignal': dx,
    }


def predict_tangent(run, D, H, W, x, blur, dx):
    """The measurements that the result explains, with tangents."""
    prediction_ = run.output('prediction', H, W)
    run.call(blur.forward, prediction_, x)
    dprediction_ = run.output('dprediction', D, H, W)
    run.call(blur.forward, dprediction_, dx)
    return ['prediction', 'dprediction']


def shapes(h, w, H, W):
    """The shapes that the free sizes imply."""
    H2 = H // 256
    H3 = (H*W) // 65536
    H4 = (H + 6*min(1, H2, H3)) // (6*min(1, H2, H3) + 1)
    return {
        'data psf': (h, w),
        'data y': (H, W),
        'output x': (H, W),
        'size H': (H,),
        'size W': (W,),
        'size h': (h,),
        'size w': (w,),
        'state x': (H, W),
        'state z_H': (H, W),
        'state z_W': (H, W),
        'state u_H': (H, W),
        'state u_W': (H, W),
        'state u_H_before': (H4, W),
        'state u_W_before': (H4, W),
        'state z_H_before': (H4, W),
        'state z_W_before': (H4, W),
    }


# What the runtime needs to know. If its own format is another, it compiles SOURCES again.
FORMAT = 5
OPTIONS = {'backend': 'numba', 'scheme': None, 'weighted': False}
MODEL = {
    'data': {
        'psf': {'kind': 'real', 'axes': [('h', 'h'), ('w', 'w')], 'slot': 'psf'},
        'y': {'kind': 'real', 'axes': [('H', 'H'), ('W', 'W')], 'slot': 'y'},
    },
    'sizes': {'H': 'H', 'W': 'W', 'h': 'h', 'w': 'w'},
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
        'is_robust': False, 'operators': ['conv'], 'has_matrix': False, 'channels': [], 'sample_axes': None,
        'sample_is_complex': False,
    },
    'outputs': {'x': 'real'},
    'truth': {'x': 'true_x'},
    'settings': {'rho': [('rho', 'held_rho')], 'relax': [('relax', 'held_relax')]},
    'direct': False,
    'adapted_states': [],
    'scheme': 'admm',
    'reason': 'as asked; its linear system is solved as fourier',
    'roles': [
        'q (quadratic): sum_squares(Phi @ x - y)',
        'h[1] (simple): norm21(grad(boundary="periodic") @ x), with K[1] = grad',
    ],
    'tangent_states': {'du_H': 'u_H', 'du_W': 'u_W', 'dx': 'x', 'dz_H': 'z_H', 'dz_W': 'z_W'},
}
PROGRAMS = [
    step, step_tangent, setup, absorb, absorb_tangent, prepare, prepare_tangent, power, normal, check_weights,
    factors, settings, start, adapt, review, signal, predict, results, measure, start_tangent, signal_tangent,
    predict_tangent, shapes,
]

Solver = solver_class(globals())
