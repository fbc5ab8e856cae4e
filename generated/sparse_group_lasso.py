"""A solver written by `proxdsl compile` for the numba backend. Edit the model, not this file."""

from proxdsl.runtime import calls, views
from proxdsl.runtime.cpu import kernel
from proxdsl.runtime.cpu.scalars import absolute, has_final, isfinite, real, simd, sqrt, where
from proxdsl.runtime.loading import solver_class

# The model, and then any files that it imports.
SOURCES = {
    'sparse_group_lasso.prox': """\
# Regression with an intercept. g gives each column's group.
unknown b[P], b0
data    X[N, P]
data    g[P] int
param   lam, mu

observe y[N] = matrix(X) @ b + b0 + noise(sigma)

minimize misfit(y) + lam * norm1(b) + mu * norm21(group(labels=g) @ b)
""",
}

# The scheme is admm, chosen because the unknowns are vectors, so one factorisation inverts all the operators; its linear system is solved as dense; above 8192 unknowns, chambolle_pock takes over.
#
#     q (quadratic): misfit(y)
#     h[1] (simple): norm1(b), with K[1] = b
#     h[2] (simple): norm21(group(labels=g) @ b), with K[2] = b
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


@kernel
def step__z(first, last, P, lam, one_over_rho1_lam, z1, relax, x_b, one_over_rho1, u1, z2, one_over_rho2, u2, rho1, from_g, v2, total):
    relax_ = relax[0]
    one_over_rho1_ = one_over_rho1[0]
    test = lam[0] > real(0.0)
    one_over_rho1_lam_ = one_over_rho1_lam[0]
    one_over_rho2_ = one_over_rho2[0]
    rho1_ = rho1[0]
    for i0 in simd(0, P):
        z1_ = z1[i0]
        x_b_ = x_b[i0]
        v1 = z1_ + relax_ * (x_b_ - z1_) + one_over_rho1_ * u1[i0]
        t = where(v1 > real(0.0), real(1.0), where(v1 < real(0.0), real(-1.0), real(0.0)))
        z1_next = where(test, where(one_over_rho1_lam_ < absolute(v1), v1 - one_over_rho1_lam_ * t, real(0.0)), v1)
        z2_ = z2[i0]
        v2_2 = z2_ + relax_ * (x_b_ - z2_) + one_over_rho2_ * u2[i0]
        u1_next = rho1_ * (v1 - z1_next)
        group = from_g[i0]
        value = v2_2 * v2_2
        z1[i0] = z1_next
        v2[i0] = v2_2
        total[group] += value
        u1[i0] = u1_next


@kernel
def step__joined(first, last, P, from_y2, joined):
    for i0 in simd(first, last):
        value = from_y2[i0]
        joined[i0 + P] = value


@kernel
def step__t(first, last, P, one_over_rho2_mu, total, t):
    one_over_rho2_mu_ = one_over_rho2_mu[0]
    for i0 in simd(first, last):
        r = sqrt(total[i0])
        value = where(one_over_rho2_mu_ < r, real(1.0) - one_over_rho2_mu_ * (real(1) / r), real(0.0))
        t[i0] = value


@kernel
def step__z2(first, last, P, mu, t, from_g, v2, rho2, rho1, z1, u1, from_y_X_matrix, z2, u2, joined):
    test = mu[0] > real(0.0)
    rho2_ = rho2[0]
    rho1_ = rho1[0]
    for i0 in simd(first, last):
        group = from_g[i0]
        v2_ = v2[i0]
        z2_next = where(test, t[group] * v2_, v2_)
        u2_next = rho2_ * (v2_ - z2_next)
        value = rho1_ * z1[i0] - u1[i0] + (rho2_ * z2_next - u2_next) + from_y_X_matrix[i0]
        z2[i0] = z2_next
        u2[i0] = u2_next
        joined[i0] = value


@kernel
def step__x_b(first, last, P, solve, x_b):
    for i0 in simd(first, last):
        value = solve[i0]
        x_b[i0] = value


@kernel
def step__t2(first, last, P, solve, t2):
    for i0 in simd(first, last):
        value = solve[i0 + P]
        t2[i0] = value


@kernel
def step__x_b2(first, last, x_next_b0, x_b0):
    value = x_next_b0[0]
    x_b0[0] = value


def step(run, P, lam, one_over_rho1_lam, z1, relax, x_b, one_over_rho1, u1, mu, one_over_rho2_mu, z2, one_over_rho2, u2, from_g, rho1, rho2, from_y_X_matrix, from_y2, from_probe_X_matrix2):
    """One iteration of admm."""
    v2 = run.empty(P)
    total = run.empty(P)
    run.zero(total)
    run.launch(step__z, (P,), None, [P], [lam, one_over_rho1_lam, z1, relax, x_b, one_over_rho1, u1, z2, one_over_rho2, u2, rho1, from_g, v2, total])
    joined = run.empty(P + 1)
    run.launch(step__joined, (1,), 0, [P], [from_y2, joined])
    t = run.empty(P)
    run.launch(step__t, (P,), 0, [P], [one_over_rho2_mu, total, t])
    run.release(total)
    run.launch(step__z2, (P,), 0, [P], [mu, t, from_g, v2, rho2, rho1, z1, u1, from_y_X_matrix, z2, u2, joined])
    run.release(t, v2)
    solve = run.empty(P + 1)
    run.call(from_probe_X_matrix2.solve, solve, joined)
    run.release(joined)
    run.launch(step__x_b, (P,), 0, [P], [solve, x_b])
    t2 = run.empty(1)
    run.launch(step__t2, (1,), 0, [P], [solve, t2])
    run.release(solve)
    x_next_b0 = run.empty()
    run.call(calls.reshape, x_next_b0, t2, source=(1,), target=())
    run.release(t2)
    x_b0 = run.output('x_b0')
    run.launch(step__x_b2, (), None, [], [x_next_b0, x_b0])
    run.release(x_next_b0)
    return ['z1', 'z2', 'u1', 'u2', 'x_b', 'x_b0']


@kernel
def step_tangent__z(first, last, D, first_direction, last_direction, P, lam, one_over_rho1_lam, z1, relax, x_b, one_over_rho1, u1, dz1, dx_b, du1, done_over_rho1_lam, z2, one_over_rho2, u2, dz2, du2, rho1, from_g, v2, total, dv2, dtotal):
    relax_ = relax[0]
    one_over_rho1_ = one_over_rho1[0]
    test = lam[0] > real(0.0)
    one_over_rho1_lam_ = one_over_rho1_lam[0]
    one_over_rho2_ = one_over_rho2[0]
    rho1_ = rho1[0]
    for d in range(first_direction, last_direction):
        final = d == D - 1
        drow = d * P
        done_over_rho1_lam_ = done_over_rho1_lam[d]
        for i0 in simd(0, P):
            z1_ = z1[i0]
            x_b_ = x_b[i0]
            v1 = z1_ + relax_ * (x_b_ - z1_) + one_over_rho1_ * u1[i0]
            dz1_ = dz1[drow + i0]
            dx_b_ = dx_b[drow + i0]
            dv1 = dz1_ + relax_ * (dx_b_ - dz1_) + one_over_rho1_ * du1[drow + i0]
            test2 = one_over_rho1_lam_ < absolute(v1)
            t = where(v1 > real(0.0), real(1.0), where(v1 < real(0.0), real(-1.0), real(0.0)))
            z1_next = where(test, where(test2, v1 - one_over_rho1_lam_ * t, real(0.0)), v1)
            dz1_next = where(test, where(test2, dv1 - done_over_rho1_lam_ * t, real(0.0)), dv1)
            z2_ = z2[i0]
            v2_2 = z2_ + relax_ * (x_b_ - z2_) + one_over_rho2_ * u2[i0]
            dz2_ = dz2[drow + i0]
            dv2_2 = dz2_ + relax_ * (dx_b_ - dz2_) + one_over_rho2_ * du2[drow + i0]
            u1_next = rho1_ * (v1 - z1_next)
            du1_next = rho1_ * (dv1 - dz1_next)
            group = from_g[i0]
            value = v2_2 * v2_2
            dvalue = real(2.0) * (v2_2 * dv2_2)
            dz1[drow + i0] = dz1_next
            dv2[drow + i0] = dv2_2
            dtotal[drow + group] += dvalue
            du1[drow + i0] = du1_next
            if has_final:
                z1[i0] = where(final, z1_next, z1[i0])
                v2[i0] = v2_2
                total[group] += where(final, value, real(0))
                u1[i0] = where(final, u1_next, u1[i0])


@kernel
def step_tangent__joined(first, last, D, first_direction, last_direction, P, n, from_y2, dfrom_y, joined, djoined):
    for d in range(first_direction, last_direction):
        drow = d * 1
        drow2 = d * n
        for i0 in simd(first, last):
            dvalue = dfrom_y[drow + i0]
            djoined[drow2 + i0 + P] = dvalue
    if has_final:
        for i0 in simd(first, last):
            value = from_y2[i0]
            joined[i0 + P] = value


@kernel
def step_tangent__t(first, last, D, first_direction, last_direction, P, one_over_rho2_mu, total, done_over_rho2_mu, dtotal, t, dt):
    one_over_rho2_mu_ = one_over_rho2_mu[0]
    for d in range(first_direction, last_direction):
        drow = d * P
        done_over_rho2_mu_ = done_over_rho2_mu[d]
        for i0 in simd(first, last):
            r = sqrt(total[i0])
            t2 = real(1) / r
            dr = where(r > real(0.0), real(0.5) * t2 * dtotal[drow + i0], real(0.0))
            test = one_over_rho2_mu_ < r
            value = where(test, real(1.0) - one_over_rho2_mu_ * t2, real(0.0))
            dvalue = where(test, -(done_over_rho2_mu_ * t2 - one_over_rho2_mu_ * (t2 * t2 * dr)), real(0.0))
            dt[drow + i0] = dvalue
            if has_final:
                t[i0] = value


@kernel
def step_tangent__z2(first, last, D, first_direction, last_direction, P, n, mu, t, from_g, v2, dt, dv2, rho2, rho1, z1, u1, from_y_X_matrix, dz1, du1, dfrom_y_X_matrix, z2, dz2, u2, du2, joined, djoined):
    test = mu[0] > real(0.0)
    rho2_ = rho2[0]
    rho1_ = rho1[0]
    for d in range(first_direction, last_direction):
        drow = d * P
        drow2 = d * n
        for i0 in simd(first, last):
            group = from_g[i0]
            t_ = t[group]
            v2_ = v2[i0]
            z2_next = where(test, t_ * v2_, v2_)
            dv2_ = dv2[drow + i0]
            dz2_next = where(test, v2_ * dt[drow + group] + t_ * dv2_, dv2_)
            u2_next = rho2_ * (v2_ - z2_next)
            du2_next = rho2_ * (dv2_ - dz2_next)
            dt2 = rho1_ * dz1[drow + i0] - du1[drow + i0] + (rho2_ * dz2_next - du2_next) + dfrom_y_X_matrix[drow + i0]
            value = rho1_ * z1[i0] - u1[i0] + (rho2_ * z2_next - u2_next) + from_y_X_matrix[i0]
            dz2[drow + i0] = dz2_next
            du2[drow + i0] = du2_next
            djoined[drow2 + i0] = dt2
            if has_final:
                z2[i0] = z2_next
                u2[i0] = u2_next
                joined[i0] = value


@kernel
def step_tangent__x_b(first, last, D, first_direction, last_direction, P, n, solve, dsolve, x_b, dx_b):
    for d in range(first_direction, last_direction):
        drow = d * n
        drow2 = d * P
        for i0 in simd(first, last):
            dvalue = dsolve[drow + i0]
            dx_b[drow2 + i0] = dvalue
    if has_final:
        for i0 in simd(first, last):
            value = solve[i0]
            x_b[i0] = value


@kernel
def step_tangent__t2(first, last, D, first_direction, last_direction, P, n, solve, dsolve, t2, dt2):
    for d in range(first_direction, last_direction):
        drow = d * n
        drow2 = d * 1
        for i0 in simd(first, last):
            dvalue = dsolve[drow + i0 + P]
            dt2[drow2 + i0] = dvalue
    if has_final:
        for i0 in simd(first, last):
            value = solve[i0 + P]
            t2[i0] = value


@kernel
def step_tangent__dx_b(first, last, D, dx_next_b0, x_next_b0, dx_b0, x_b0):
    value = x_next_b0[0]
    for d in range(D):
        dvalue = dx_next_b0[d]
        dx_b0[d] = dvalue
    x_b0[0] = value


def step_tangent(run, D, P, lam, one_over_rho1_lam, z1, relax, x_b, one_over_rho1, u1, dz1, dx_b, du1, done_over_rho1_lam, mu, one_over_rho2_mu, z2, one_over_rho2, u2, from_g, done_over_rho2_mu, dz2, du2, rho1, rho2, from_y_X_matrix, from_y2, from_probe_X_matrix2, dfrom_y_X_matrix, dfrom_y):
    """One iteration of admm, with tangents."""
    v2 = run.empty(P)
    total = run.empty(P)
    run.zero(total)
    dv2 = run.empty(D, P)
    dtotal = run.empty(D, P)
    run.zero(dtotal)
    run.launch(step_tangent__z, (P,), None, [D, P], [lam, one_over_rho1_lam, z1, relax, x_b, one_over_rho1, u1, dz1, dx_b, du1, done_over_rho1_lam, z2, one_over_rho2, u2, dz2, du2, rho1, from_g, v2, total, dv2, dtotal])
    joined = run.empty(P + 1)
    djoined = run.empty(D, P + 1)
    run.launch(step_tangent__joined, (1,), 0, [D, P, P + 1], [from_y2, dfrom_y, joined, djoined])
    t = run.empty(P)
    dt = run.empty(D, P)
    run.launch(step_tangent__t, (P,), 0, [D, P], [one_over_rho2_mu, total, done_over_rho2_mu, dtotal, t, dt])
    run.release(total, dtotal)
    run.launch(step_tangent__z2, (P,), 0, [D, P, P + 1], [mu, t, from_g, v2, dt, dv2, rho2, rho1, z1, u1, from_y_X_matrix, dz1, du1, dfrom_y_X_matrix, z2, dz2, u2, du2, joined, djoined])
    run.release(t, v2, dt, dv2)
    solve = run.empty(P + 1)
    run.call(from_probe_X_matrix2.solve, solve, joined)
    run.release(joined)
    dsolve = run.empty(D, P + 1)
    run.call(from_probe_X_matrix2.solve, dsolve, djoined)
    run.release(djoined)
    run.launch(step_tangent__x_b, (P,), 0, [D, P, P + 1], [solve, dsolve, x_b, dx_b])
    t2 = run.empty(1)
    dt2 = run.empty(D, 1)
    run.launch(step_tangent__t2, (1,), 0, [D, P, P + 1], [solve, dsolve, t2, dt2])
    run.release(solve, dsolve)
    x_next_b0 = run.empty()
    run.call(calls.reshape, x_next_b0, t2, source=(1,), target=())
    run.release(t2)
    dx_next_b0 = run.empty(D)
    run.call(calls.reshape, dx_next_b0, dt2, source=(1,), target=())
    run.release(dt2)
    dx_b0 = run.output('dx_b0', D)
    x_b0 = run.output('x_b0')
    run.launch(step_tangent__dx_b, (), None, [D], [dx_next_b0, x_next_b0, dx_b0, x_b0])
    run.release(dx_next_b0, x_next_b0)
    return ['z1', 'dz1', 'z2', 'dz2', 'u1', 'du1', 'u2', 'du2', 'x_b', 'dx_b', 'x_b0', 'dx_b0']


def setup(real, xp, like, N, P, X_matrix, eps, g):
    """What depends on the data alone."""
    t = real(N)
    t2 = real(P + 1)
    t3 = t2 * (1 / t)
    damping = 0.7 * xp.sqrt(xp.sqrt(xp.where(t > 0.0, xp.where(t3 < 1.0, 1.0, t3), 1.0)))
    t4 = calls.Matrix(X_matrix, shape=(N, P), like=like, interleaved=False, name='X')
    t5 = real(t4.norm())
    t6 = t5 * t5
    t7 = t6 + t
    t8 = xp.sqrt(t)
    t9 = (t5 + t8) * xp.where(t5 < t8, t8, t5)
    t10 = xp.where(t7 < t9, t7, t9)
    t11 = t10 > 0.0
    t12 = real(P) + 1.0
    t13 = 50.0 * t10

    def apply(probe):
        t14 = views.crop(probe, -1, 0, P)
        t15 = calls.reshape(views.crop(probe, -1, P, 1), source=(1,), target=())
        t16 = calls.reshape(views.total(t4.forward(t14), (-1,)) + t * t15, source=(), target=(1,))
        t17 = views.join(-1, P + 1, (t4.gram(t14) + t4.adjoint(views.spread(t15, (N,), ())), 0, 1), (t16, P, 1))
        return t17

    def apply2(probe2):
        t18 = views.join(-1, P + 1, (t4.adjoint(probe2), 0, 1), (calls.reshape(views.total(probe2, (-1,)), source=(), target=(1,)), P, 1))
        return t18

    def apply3(probe3):
        t19 = views.crop(probe3, -1, 0, P)
        return views.join(-1, P + 1, (t19, 0, 1))

    t20 = t5 * t8
    t21 = t8 * t5
    return {
        'from_X_matrix': t4,
        'from_X_matrix2': t6,
        'from_X_matrix3': t10,
        'from_X_matrix4': xp.where(t11, 1 / t10, 0.0),
        'from_sizes': 1 / t12,
        'from_X_matrix5': xp.where(t11, t10, 1.0),
        'from_eps': xp.where(eps > 1e-10, real(1e+19), 1e+154),
        'from_sizes2': xp.sqrt(t12),
        'from_X_matrix6': xp.where(t13 > 0.0, t13, xp.inf),
        'from_g': calls.label_index(g),
        'from_probe_X_matrix': calls.Gram(apply, apply2, rows=N, size=P + 1, bandwidth=None, like=like),
        'from_probe': calls.Symmetric(apply3, size=P + 1, bandwidth=None, like=like),
        'damping': damping,
        'from_eps2': 4.0 * eps,
        'from_X_matrix7': t20,
        'from_X_matrix8': t20 * t20,
        'from_X_matrix9': t21,
        'from_X_matrix10': t21 * t21,
        'from_sizes3': t * t,
        'from_X_matrix11': t21 + t,
        'from_X_matrix12': t20 + t,
        'from_sizes4': xp.sqrt(t2),
    }


@kernel
def absorb__total(first, last, N, y, total):
    for i0 in simd(first, last):
        value = y[i0]
        total[0] += value


@kernel
def absorb__total2(first, last, P, from_X_matrix4, from_y_X_matrix, total2):
    from_X_matrix4_ = from_X_matrix4[0]
    for i0 in simd(first, last):
        t = from_X_matrix4_ * from_y_X_matrix[i0]
        value = t * t
        total2[0] += value


@kernel
def absorb__from_X_matrix_y(first, last, total2, from_X_matrix4, total, from_sizes, from_sizes4, from_X_matrix5, from_eps, from_sizes2, from_X_matrix_y5, from_X_matrix_y4, from_X_matrix_y3, from_X_matrix_y2, from_X_matrix_y, from_y):
    total_ = total[0]
    t = from_X_matrix4[0] * total_
    t2 = sqrt((total2[0] + t * t) * from_sizes[0])
    t3 = where(t2 > real(0.0), t2, real(1.0))
    t4 = t3 * from_X_matrix5[0]
    from_eps_ = from_eps[0]
    test = (where(t4 < t3, t4, t3) * from_eps_ > real(3.0)) & (where(t3 < t4, t4, t3) * from_sizes2[0] < from_eps_)
    value = real(1) / (t3 * from_sizes4[0])
    value2 = real(1) / t3
    value3 = where(test, real(1.0), real(0.0))
    from_X_matrix_y5[0] = value
    from_X_matrix_y4[0] = value2
    from_X_matrix_y3[0] = value3
    from_X_matrix_y2[0] = t3
    from_X_matrix_y[0] = t
    from_y[0] = total_


def absorb(run, P, N, y, from_X_matrix, from_X_matrix4, from_sizes, from_X_matrix5, from_eps, from_sizes2, from_sizes4):
    """What depends on the measurements."""
    from_y_X_matrix = run.output('from_y_X_matrix', P)
    run.call(from_X_matrix.adjoint, from_y_X_matrix, y)
    total = run.empty()
    run.launch(absorb__total, (N,), 0, [N], [y], [total])
    from_y2 = run.output('from_y2', 1)
    run.call(calls.reshape, from_y2, total, source=(), target=(1,))
    total2 = run.empty()
    run.launch(absorb__total2, (P,), 0, [P], [from_X_matrix4, from_y_X_matrix], [total2])
    from_X_matrix_y5 = run.output('from_X_matrix_y5')
    from_X_matrix_y4 = run.output('from_X_matrix_y4')
    from_X_matrix_y3 = run.output('from_X_matrix_y3')
    from_X_matrix_y2 = run.output('from_X_matrix_y2')
    from_X_matrix_y = run.output('from_X_matrix_y')
    from_y = run.output('from_y')
    run.launch(absorb__from_X_matrix_y, (), None, [], [total2, from_X_matrix4, total, from_sizes, from_sizes4, from_X_matrix5, from_eps, from_sizes2, from_X_matrix_y5, from_X_matrix_y4, from_X_matrix_y3, from_X_matrix_y2, from_X_matrix_y, from_y])
    run.release(total2, total)
    return [
        'from_y_X_matrix', 'from_y', 'from_X_matrix_y', 'from_X_matrix_y2', 'from_X_matrix_y3',
        'from_X_matrix_y4', 'from_y2', 'from_X_matrix_y5',
    ]


@kernel
def absorb_tangent__dtotal(first, last, D, first_direction, last_direction, N, dy, dtotal):
    for d in range(first_direction, last_direction):
        drow = d * N
        for i0 in simd(first, last):
            dvalue = dy[drow + i0]
            dtotal[d] += dvalue


@kernel
def absorb_tangent__dfrom_X_matrix_y(first, last, D, from_X_matrix4, dtotal, dfrom_X_matrix_y):
    for d in range(D):
        dvalue = from_X_matrix4[0] * dtotal[d]
        dfrom_X_matrix_y[d] = dvalue


def absorb_tangent(run, D, P, N, from_X_matrix4, dy, from_X_matrix):
    """What depends on the measurements: tangents."""
    dfrom_y_X_matrix = run.output('dfrom_y_X_matrix', D, P)
    run.call(from_X_matrix.adjoint, dfrom_y_X_matrix, dy)
    dtotal = run.empty(D)
    run.launch(absorb_tangent__dtotal, (N,), 0, [D, N], [dy], [dtotal])
    dfrom_y = run.output('dfrom_y', D, 1)
    run.call(calls.reshape, dfrom_y, dtotal, source=(), target=(1,))
    dfrom_X_matrix_y = run.output('dfrom_X_matrix_y', D)
    run.launch(absorb_tangent__dfrom_X_matrix_y, (), None, [D], [from_X_matrix4, dtotal, dfrom_X_matrix_y])
    run.release(dtotal)
    return ['dfrom_X_matrix_y', 'dfrom_y_X_matrix', 'dfrom_y']


def prepare(xp, real, like, P, rho1, lam, rho2, mu, from_probe_X_matrix, from_probe, from_X_matrix6, from_X_matrix_y4, from_X_matrix3, from_X_matrix2, from_X_matrix8, from_X_matrix10, from_sizes3, from_X_matrix7, from_X_matrix11, from_X_matrix9, from_X_matrix12):
    """What depends on the params and settings."""
    t = rho1 + rho2
    t2 = from_X_matrix2 + xp.absolute(t)
    t3 = t2 * t2 + from_X_matrix8 + from_X_matrix10 + from_sizes3
    t4 = t2 + from_X_matrix7
    t5 = t2 + from_X_matrix9
    t6 = xp.where(t4 < from_X_matrix11, from_X_matrix11, t4) * xp.where(t5 < from_X_matrix12, from_X_matrix12, t5)
    stiffness = xp.sqrt(xp.where(t3 < t6, t3, t6))
    t7 = 1 / rho1
    t8 = 1 / rho2
    t9 = calls.System(calls.weighted(real(1.0), from_probe_X_matrix, t, from_probe), size=P + 1, bandwidth=None, like=like)
    t10 = lam * from_X_matrix_y4
    t11 = xp.where(from_X_matrix6 < t10, from_X_matrix6, t10)
    t12 = mu * from_X_matrix_y4
    t13 = xp.where(from_X_matrix6 < t12, from_X_matrix6, t12)
    t14 = from_X_matrix3 + t11 + t13
    t15 = 0.1 * xp.where(t14 > 0.0, t14, 1.0)
    t16 = xp.where(t11 > 0.0, t11, t15)
    t17 = xp.where(t13 > 0.0, t13, t15)
    return {
        'one_over_rho1': t7,
        'one_over_rho1_lam': t7 * lam,
        'one_over_rho2': t8,
        'one_over_rho2_mu': t8 * mu,
        'from_probe_X_matrix2': t9,
        'from_X_matrix_lam': 100000000.0 * t16,
        'from_X_matrix_lam2': 1e-12 * t16,
        'from_X_matrix_mu': 100000000.0 * t17,
        'from_X_matrix_mu2': 1e-12 * t17,
        'stiffness': stiffness,
    }


@kernel
def prepare_tangent__done_over_rho2_mu(first, last, D, one_over_rho2, dmu, one_over_rho1, dlam, done_over_rho2_mu, done_over_rho1_lam):
    for d in range(D):
        dvalue = one_over_rho2[0] * dmu[d]
        dvalue2 = one_over_rho1[0] * dlam[d]
        done_over_rho2_mu[d] = dvalue
        done_over_rho1_lam[d] = dvalue2


def prepare_tangent(run, D, one_over_rho1, dlam, one_over_rho2, dmu):
    """What depends on the params and settings: tangents."""
    done_over_rho2_mu = run.output('done_over_rho2_mu', D)
    done_over_rho1_lam = run.output('done_over_rho1_lam', D)
    run.launch(prepare_tangent__done_over_rho2_mu, (), None, [D], [one_over_rho2, dmu, one_over_rho1, dlam, done_over_rho2_mu, done_over_rho1_lam])
    return ['done_over_rho1_lam', 'done_over_rho2_mu']


@kernel
def normal__normal(first, last, D, first_direction, last_direction, N, dforward, dtotal, normal_):
    for d in range(first_direction, last_direction):
        drow = d * N
        dtotal_ = dtotal[d]
        for i0 in simd(first, last):
            dvalue = dforward[drow + i0] + dtotal_
            normal_[drow + i0] = dvalue


def normal(run, D, P, N, vector, from_X_matrix):
    """The operator after its adjoint."""
    dadjoint = run.empty(D, P)
    run.call(from_X_matrix.adjoint, dadjoint, vector)
    dtotal = run.empty(D)
    run.launch(absorb_tangent__dtotal, (N,), 0, [D, N], [vector], [dtotal])
    dforward = run.empty(D, N)
    run.call(from_X_matrix.forward, dforward, dadjoint)
    run.release(dadjoint)
    normal_ = run.output('normal', D, N)
    run.launch(normal__normal, (N,), 0, [D, N], [dforward, dtotal, normal_])
    run.release(dforward, dtotal)
    return ['normal']


def check_weights(real, xp, lam, mu, rho1, relax, rho2, from_X_matrix_y3):
    """What must hold, by what it means if it does not."""
    t = relax > 0.0
    t2 = relax < 2.0
    t3 = (xp.where(((rho1 > 0.0) & t) & t2, real(0.0), 1.0) == 0.0) & (xp.where(((rho2 > 0.0) & t) & t2, real(0.0), 1.0) == 0.0)
    return {
        'the weight of norm1(b) must not be negative: the problem would not be convex': xp.where(lam >= 0.0, real(1.0), 0.0),
        'the weight of norm1(b) must be finite': xp.where(xp.isfinite(lam), real(1.0), 0.0),
        'the weight of norm21(group(labels=g) @ b) must not be negative: the problem would not be convex': xp.where(mu >= 0.0, real(1.0), 0.0),
        'the weight of norm21(group(labels=g) @ b) must be finite': xp.where(xp.isfinite(mu), real(1.0), 0.0),
        'the scheme admm needs rho[i] > 0 and 0 < relax and relax < 2': xp.where(t3, real(1.0), 0.0),
        'the unknowns, or the forces on them, are too large or too small to be squared. Pass dtype="float64", or use other units': from_X_matrix_y3,
    }


def factors(real):
    """What multiplies each param in the balance of the terms."""
    return {
        'lam': real(1.0),
        'mu': real(1.0),
    }


@kernel
def settings__checks_hold(first, last, lam, mu, held_rho1, from_X_matrix6, from_X_matrix_y4, from_X_matrix3, held_relax, held_rho2, from_X_matrix_y3, from_X_matrix_y2, checks_hold, spread_, relax, rho2, rho1):
    lam_ = lam[0]
    t = where(lam_ >= real(0.0), real(1.0), real(0.0)) * where(isfinite(lam_), real(1.0), real(0.0))
    mu_ = mu[0]
    t2 = t * where(mu_ >= real(0.0), real(1.0), real(0.0)) * where(isfinite(mu_), real(1.0), real(0.0))
    held_rho1_ = held_rho1[0]
    from_X_matrix6_ = from_X_matrix6[0]
    from_X_matrix_y4_ = from_X_matrix_y4[0]
    t3 = lam_ * from_X_matrix_y4_
    t4 = where(from_X_matrix6_ < t3, from_X_matrix6_, t3)
    t5 = mu_ * from_X_matrix_y4_
    t6 = where(from_X_matrix6_ < t5, from_X_matrix6_, t5)
    t7 = from_X_matrix3[0] + t4 + t6
    t8 = real(0.1) * where(t7 > real(0.0), t7, real(1.0))
    t9 = where(isfinite(held_rho1_), held_rho1_, real(4.0) * where(t4 > real(0.0), t4, t8))
    held_relax_ = held_relax[0]
    t10 = where(isfinite(held_relax_), held_relax_, real(1.7))
    test = t10 > real(0.0)
    test2 = t10 < real(2.0)
    held_rho2_ = held_rho2[0]
    t11 = where(isfinite(held_rho2_), held_rho2_, real(4.0) * where(t6 > real(0.0), t6, t8))
    test3 = (where(((t9 > real(0.0)) & test) & test2, real(0.0), real(1.0)) == real(0.0)) & (where(((t11 > real(0.0)) & test) & test2, real(0.0), real(1.0)) == real(0.0))
    value = t2 * where(test3, real(1.0), real(0.0)) * from_X_matrix_y3[0]
    value2 = from_X_matrix_y2[0]
    checks_hold[0] = value
    spread_[0] = value2
    relax[0] = t10
    rho2[0] = t11
    rho1[0] = t9


def settings(run, held_rho1, from_X_matrix6, lam, from_X_matrix_y4, from_X_matrix3, mu, held_rho2, held_relax, from_X_matrix_y2, from_X_matrix_y3):
    """The settings that are not held."""
    checks_hold = run.output('checks hold')
    spread_ = run.output('spread')
    relax = run.output('relax')
    rho2 = run.output('rho2')
    rho1 = run.output('rho1')
    run.launch(settings__checks_hold, (), None, [], [lam, mu, held_rho1, from_X_matrix6, from_X_matrix_y4, from_X_matrix3, held_relax, held_rho2, from_X_matrix_y3, from_X_matrix_y2, checks_hold, spread_, relax, rho2, rho1])
    return ['rho1', 'rho2', 'relax', 'spread', 'checks hold']


@kernel
def start__x_b(first, last, P, from_X_matrix4, from_y_X_matrix, x_b, u1, z2_before, u2_before, z1_before, u1_before, u2, z2, z1):
    from_X_matrix4_ = from_X_matrix4[0]
    t2 = real(0.0)
    for i0 in simd(first, last):
        t = from_X_matrix4_ * from_y_X_matrix[i0]
        x_b[i0] = t
        u1[i0] = t2
        z2_before[i0] = t
        u2_before[i0] = t2
        z1_before[i0] = t
        u1_before[i0] = t2
        u2[i0] = t2
        z2[i0] = t
        z1[i0] = t


def start(run, P, from_X_matrix4, from_y_X_matrix, from_X_matrix_y):
    """The first state."""
    x_b = run.output('x_b', P)
    u1 = run.output('u1', P)
    z2_before = run.output('z2_before', P)
    u2_before = run.output('u2_before', P)
    z1_before = run.output('z1_before', P)
    u1_before = run.output('u1_before', P)
    u2 = run.output('u2', P)
    z2 = run.output('z2', P)
    z1 = run.output('z1', P)
    run.launch(start__x_b, (P,), 0, [P], [from_X_matrix4, from_y_X_matrix, x_b, u1, z2_before, u2_before, z1_before, u1_before, u2, z2, z1])
    x_b0 = run.output('x_b0')
    run.launch(step__x_b2, (), None, [], [from_X_matrix_y, x_b0])
    return ['x_b', 'x_b0', 'z1', 'z2', 'u1', 'u2', 'u1_before', 'z1_before', 'u2_before', 'z2_before']


@kernel
def adapt__z2_before(first, last, P, u1, u1_before, z1, z1_before, u2, u2_before, z2, z2_before, total, total2, total3, total4):
    for i0 in simd(first, last):
        u1_ = u1[i0]
        t = u1_ - u1_before[i0]
        z1_ = z1[i0]
        t2 = z1_ - z1_before[i0]
        u2_ = u2[i0]
        t3 = u2_ - u2_before[i0]
        z2_ = z2[i0]
        t4 = z2_ - z2_before[i0]
        value = t * t
        value2 = t2 * t2
        value3 = t3 * t3
        value4 = t4 * t4
        total[0] += value
        total2[0] += value2
        total3[0] += value3
        total4[0] += value4
        z2_before[i0] = z2_
        u2_before[i0] = u2_
        z1_before[i0] = z1_
        u1_before[i0] = u1_


@kernel
def adapt__next_held_rho(first, last, from_X_matrix_mu, damping, total3, total4, one_over_rho2, rho2, from_X_matrix_mu2, from_X_matrix_lam, total, total2, one_over_rho1, rho1, from_X_matrix_lam2, next_held_rho2, next_held_rho1):
    damping_ = damping[0]
    t = damping_ * sqrt(total3[0]) * (real(1) / sqrt(total4[0]))
    ratio = where(t >= real(0.0), t * one_over_rho2[0], real(1.0))
    t2 = sqrt(ratio)
    t3 = sqrt(t2)
    t4 = real(0.25) * ratio
    t5 = where(t3 < t4, t4, t3)
    t6 = where(t5 < t2, t5, t2)
    t7 = where(t6 < real(0.25), real(0.25), t6)
    factor = where(t7 > real(4.0), real(4.0), t7)
    from_X_matrix_mu_ = from_X_matrix_mu[0]
    t8 = factor * rho2[0]
    from_X_matrix_mu2_ = from_X_matrix_mu2[0]
    t9 = where(t8 < from_X_matrix_mu2_, from_X_matrix_mu2_, t8)
    value = where(from_X_matrix_mu_ < t9, from_X_matrix_mu_, t9)
    t10 = damping_ * sqrt(total[0]) * (real(1) / sqrt(total2[0]))
    ratio2 = where(t10 >= real(0.0), t10 * one_over_rho1[0], real(1.0))
    t11 = sqrt(ratio2)
    t12 = sqrt(t11)
    t13 = real(0.25) * ratio2
    t14 = where(t12 < t13, t13, t12)
    t15 = where(t14 < t11, t14, t11)
    t16 = where(t15 < real(0.25), real(0.25), t15)
    factor2 = where(t16 > real(4.0), real(4.0), t16)
    from_X_matrix_lam_ = from_X_matrix_lam[0]
    t17 = factor2 * rho1[0]
    from_X_matrix_lam2_ = from_X_matrix_lam2[0]
    t18 = where(t17 < from_X_matrix_lam2_, from_X_matrix_lam2_, t17)
    value2 = where(from_X_matrix_lam_ < t18, from_X_matrix_lam_, t18)
    next_held_rho2[0] = value
    next_held_rho1[0] = value2


def adapt(run, P, from_X_matrix_lam, damping, u1, u1_before, z1, z1_before, one_over_rho1, rho1, from_X_matrix_lam2, from_X_matrix_mu, u2, u2_before, z2, z2_before, one_over_rho2, rho2, from_X_matrix_mu2):
    """New settings, from how the state has moved."""
    total = run.empty()
    total2 = run.empty()
    total3 = run.empty()
    total4 = run.empty()
    run.launch(adapt__z2_before, (P,), 0, [P], [u1, u1_before, z1, z1_before, u2, u2_before, z2, z2_before], [total, total2, total3, total4])
    next_held_rho2 = run.output('next held_rho2')
    next_held_rho1 = run.output('next held_rho1')
    run.launch(adapt__next_held_rho, (), None, [], [from_X_matrix_mu, damping, total3, total4, one_over_rho2, rho2, from_X_matrix_mu2, from_X_matrix_lam, total, total2, one_over_rho1, rho1, from_X_matrix_lam2, next_held_rho2, next_held_rho1])
    run.release(total3, total4, total, total2)
    return ['next held_rho1', 'next held_rho2', 'u1_before', 'z1_before', 'u2_before', 'z2_before']


@kernel
def review__t(first, last, N, forward, x_b0, t, total):
    x_b0_ = x_b0[0]
    for i0 in simd(first, last):
        t2 = forward[i0] + x_b0_
        t[i0] = t2
        total[0] += t2


@kernel
def review__u1_next(first, last, P, rho1, z1, relax, x_b, one_over_rho1, u1, lam, one_over_rho1_lam, z2, one_over_rho2, u2, stiffness, from_g, u1_next, v2, total2, total3, total4, total5):
    relax_ = relax[0]
    one_over_rho1_ = one_over_rho1[0]
    test = lam[0] > real(0.0)
    one_over_rho1_lam_ = one_over_rho1_lam[0]
    rho1_ = rho1[0]
    one_over_rho2_ = one_over_rho2[0]
    stiffness_ = stiffness[0]
    for i0 in simd(0, P):
        z1_ = z1[i0]
        x_b_ = x_b[i0]
        v1 = z1_ + relax_ * (x_b_ - z1_) + one_over_rho1_ * u1[i0]
        t = where(v1 > real(0.0), real(1.0), where(v1 < real(0.0), real(-1.0), real(0.0)))
        z1_next = where(test, where(one_over_rho1_lam_ < absolute(v1), v1 - one_over_rho1_lam_ * t, real(0.0)), v1)
        u1_next2 = rho1_ * (v1 - z1_next)
        z2_ = z2[i0]
        v2_2 = z2_ + relax_ * (x_b_ - z2_) + one_over_rho2_ * u2[i0]
        t2 = stiffness_ * x_b_
        t3 = x_b_ - z1_next
        group = from_g[i0]
        value = v2_2 * v2_2
        value2 = t2 * t2
        value3 = u1_next2 * u1_next2
        value4 = t3 * t3
        u1_next[i0] = u1_next2
        v2[i0] = v2_2
        total2[group] += value
        total3[0] += value2
        total4[0] += value3
        total5[0] += value4


@kernel
def review__u2_next(first, last, P, rho2, v2, mu, t2, from_g, x_b, u2_next, total6, total7):
    test = mu[0] > real(0.0)
    rho2_ = rho2[0]
    for i0 in simd(first, last):
        group = from_g[i0]
        v2_ = v2[i0]
        z2_next = where(test, t2[group] * v2_, v2_)
        u2_next2 = rho2_ * (v2_ - z2_next)
        t = x_b[i0] - z2_next
        value = u2_next2 * u2_next2
        value2 = t * t
        u2_next[i0] = u2_next2
        total6[0] += value
        total7[0] += value2


@kernel
def review__total(first, last, P, adjoint, from_y_X_matrix, u1_next, u2_next, total8):
    for i0 in simd(first, last):
        t = adjoint[i0] - from_y_X_matrix[i0] + (u1_next[i0] + u2_next[i0])
        value = t * t
        total8[0] += value


@kernel
def review__residual(first, last, total7, from_X_matrix_y5, total5, total8, total, from_y, from_eps2, total3, stiffness, x_b0, total4, total6, residual_2, residual_1, residual_0):
    forces = sqrt(total4[0] + total6[0])
    t = total[0] - from_y[0]
    t2 = stiffness[0] * x_b0[0]
    t3 = sqrt(total3[0] + t2 * t2)
    t4 = sqrt(total8[0] + t * t) - from_eps2[0] * t3
    value = where(t4 < real(0.0), real(0.0), t4) * (real(1) / (forces + real(1e-07) * t3))
    from_X_matrix_y5_ = from_X_matrix_y5[0]
    value2 = sqrt(total7[0]) * from_X_matrix_y5_
    value3 = sqrt(total5[0]) * from_X_matrix_y5_
    value4 = real(2.0) * value
    residual_2[0] = value2
    residual_1[0] = value3
    residual_0[0] = value4


def review(run, N, P, x_b, from_X_matrix, x_b0, from_y_X_matrix, rho1, z1, relax, one_over_rho1, u1, lam, one_over_rho1_lam, rho2, z2, one_over_rho2, u2, mu, one_over_rho2_mu, from_g, from_y, from_eps2, stiffness, from_X_matrix_y5):
    """How far the state is from optimal."""
    forward = run.empty(N)
    run.call(from_X_matrix.forward, forward, x_b)
    t = run.empty(N)
    total = run.empty()
    run.launch(review__t, (N,), 0, [N], [forward, x_b0, t], [total])
    run.release(forward)
    adjoint = run.empty(P)
    run.call(from_X_matrix.adjoint, adjoint, t)
    run.release(t)
    u1_next = run.empty(P)
    v2 = run.empty(P)
    total2 = run.empty(P)
    run.zero(total2)
    total3 = run.empty()
    total4 = run.empty()
    total5 = run.empty()
    run.launch(review__u1_next, (P,), None, [P], [rho1, z1, relax, x_b, one_over_rho1, u1, lam, one_over_rho1_lam, z2, one_over_rho2, u2, stiffness, from_g, u1_next, v2, total2], [total3, total4, total5])
    t2 = run.empty(P)
    run.launch(step__t, (P,), 0, [P], [one_over_rho2_mu, total2, t2])
    run.release(total2)
    u2_next = run.empty(P)
    total6 = run.empty()
    total7 = run.empty()
    run.launch(review__u2_next, (P,), 0, [P], [rho2, v2, mu, t2, from_g, x_b, u2_next], [total6, total7])
    run.release(v2, t2)
    total8 = run.empty()
    run.launch(review__total, (P,), 0, [P], [adjoint, from_y_X_matrix, u1_next, u2_next], [total8])
    run.release(adjoint, u1_next, u2_next)
    residual_2 = run.output('residual 2')
    residual_1 = run.output('residual 1')
    residual_0 = run.output('residual 0')
    run.launch(review__residual, (), None, [], [total7, from_X_matrix_y5, total5, total8, total, from_y, from_eps2, total3, stiffness, x_b0, total4, total6, residual_2, residual_1, residual_0])
    run.release(total7, total5, total8, total, total3, total4, total6)
    return ['residual 0', 'residual 1', 'residual 2']


def signal(z1):
    """The main result."""
    return {
        'signal': z1,
    }


@kernel
def predict__prediction(first, last, N, forward, x_b0, prediction_):
    x_b0_ = x_b0[0]
    for i0 in simd(first, last):
        value = forward[i0] + x_b0_
        prediction_[i0] = value


def predict(run, N, z1, from_X_matrix, x_b0):
    """The measurements that the result explains."""
    forward = run.empty(N)
    run.call(from_X_matrix.forward, forward, z1)
    prediction_ = run.output('prediction', N)
    run.launch(predict__prediction, (N,), 0, [N], [forward, x_b0, prediction_])
    run.release(forward)
    return ['prediction']


@kernel
def results__value(first, last, P, z1, z2, u1, u2, x_b, from_g, total, value, total2):
    for i0 in simd(0, P):
        z1_ = z1[i0]
        t = where(isfinite(z1_), real(0.0), real(1.0)) + where(isfinite(z2[i0]), real(0.0), real(1.0))
        t2 = t + where(isfinite(u1[i0]), real(0.0), real(1.0)) + where(isfinite(u2[i0]), real(0.0), real(1.0))
        value2 = absolute(z1_)
        group = from_g[i0]
        value3 = z1_ * z1_
        value4 = t2 + where(isfinite(x_b[i0]), real(0.0), real(1.0))
        value[0] += value2
        total[group] += value3
        total2[0] += value4


@kernel
def results__value2(first, last, N, forward, x_b0, y, value2):
    x_b0_ = x_b0[0]
    for i0 in simd(first, last):
        t = forward[i0] + x_b0_ - y[i0]
        value = t * t
        value2[0] += value


@kernel
def results__value3(first, last, P, total, value3):
    for i0 in simd(first, last):
        r = sqrt(total[i0])
        value3[0] += r


@kernel
def results__state_faults(first, last, total2, x_b0, value2, lam, value, mu, value3, state_faults, objective_, result_1):
    x_b0_ = x_b0[0]
    value4 = total2[0] + where(isfinite(x_b0_), real(0.0), real(1.0))
    value5 = real(0.5) * value2[0] + lam[0] * value[0] + mu[0] * value3[0]
    state_faults[0] = value4
    objective_[0] = value5
    result_1[0] = x_b0_


def results(run, N, P, x_b0, z1, from_X_matrix, y, lam, mu, from_g, z2, u1, u2, x_b):
    """The other results, the objective, and how much of the state is not finite."""
    forward = run.empty(N)
    run.call(from_X_matrix.forward, forward, z1)
    value = run.empty()
    total = run.empty(P)
    run.zero(total)
    total2 = run.empty()
    run.launch(results__value, (P,), None, [P], [z1, z2, u1, u2, x_b, from_g, total], [value, total2])
    value2 = run.empty()
    run.launch(results__value2, (N,), 0, [N], [forward, x_b0, y], [value2])
    run.release(forward)
    value3 = run.empty()
    run.launch(results__value3, (P,), 0, [P], [total], [value3])
    run.release(total)
    state_faults = run.output('state faults')
    objective_ = run.output('objective')
    result_1 = run.output('result 1')
    run.launch(results__state_faults, (), None, [], [total2, x_b0, value2, lam, value, mu, value3, state_faults, objective_, result_1])
    run.release(total2, value2, value, value3)
    return ['result 1', 'objective', 'state faults']


def measure(true_b2, from_X_matrix, true_b0):
    """The measurements of a known signal, without noise."""
    return {
        'measured': from_X_matrix.forward(true_b2) + true_b0,
    }


@kernel
def start_tangent__x_b(first, last, D, first_direction, last_direction, P, from_X_matrix4, from_y_X_matrix, dfrom_y_X_matrix, x_b, dx_b, u1, z2_before, u2_before, z1_before, u1_before, du2, u2, du1, dz2, z2, dz1, z1):
    from_X_matrix4_ = from_X_matrix4[0]
    t2 = real(0.0)
    for d in range(first_direction, last_direction):
        drow = d * P
        for i0 in simd(first, last):
            dt = from_X_matrix4_ * dfrom_y_X_matrix[drow + i0]
            dx_b[drow + i0] = dt
            du2[drow + i0] = t2
            du1[drow + i0] = t2
            dz2[drow + i0] = dt
            dz1[drow + i0] = dt
    if has_final:
        for i0 in simd(first, last):
            t = from_X_matrix4_ * from_y_X_matrix[i0]
            x_b[i0] = t
            u1[i0] = t2
            z2_before[i0] = t
            u2_before[i0] = t2
            z1_before[i0] = t
            u1_before[i0] = t2
            u2[i0] = t2
            z2[i0] = t
            z1[i0] = t


def start_tangent(run, D, P, from_X_matrix4, from_y_X_matrix, dfrom_y_X_matrix, from_X_matrix_y, dfrom_X_matrix_y):
    """The first state, with tangents."""
    x_b = run.output('x_b', P)
    dx_b = run.output('dx_b', D, P)
    u1 = run.output('u1', P)
    z2_before = run.output('z2_before', P)
    u2_before = run.output('u2_before', P)
    z1_before = run.output('z1_before', P)
    u1_before = run.output('u1_before', P)
    du2 = run.output('du2', D, P)
    u2 = run.output('u2', P)
    du1 = run.output('du1', D, P)
    dz2 = run.output('dz2', D, P)
    z2 = run.output('z2', P)
    dz1 = run.output('dz1', D, P)
    z1 = run.output('z1', P)
    run.launch(start_tangent__x_b, (P,), 0, [D, P], [from_X_matrix4, from_y_X_matrix, dfrom_y_X_matrix, x_b, dx_b, u1, z2_before, u2_before, z1_before, u1_before, du2, u2, du1, dz2, z2, dz1, z1])
    dx_b0 = run.output('dx_b0', D)
    x_b0 = run.output('x_b0')
    run.launch(step_tangent__dx_b, (), None, [D], [dfrom_X_matrix_y, from_X_matrix_y, dx_b0, x_b0])
    return [
        'x_b', 'dx_b', 'x_b0', 'dx_b0', 'z1', 'dz1', 'z2', 'dz2', 'u1', 'du1', 'u2', 'du2', 'u1_before',
        'z1_before', 'u2_before', 'z2_before',
    ]


def signal_tangent(z1, dz1):
    """The main result, with tangents."""
    return {
        'signal': z1,
        'dsignal': dz1,
    }


@kernel
def predict_tangent__prediction(first, last, D, first_direction, last_direction, N, forward, x_b0, dforward, dx_b0, prediction_, dprediction_):
    x_b0_ = x_b0[0]
    for d in range(first_direction, last_direction):
        drow = d * N
        dx_b0_ = dx_b0[d]
        for i0 in simd(first, last):
            dvalue = dforward[drow + i0] + dx_b0_
            dprediction_[drow + i0] = dvalue
    if has_final:
        for i0 in simd(first, last):
            value = forward[i0] + x_b0_
            prediction_[i0] = value


def predict_tangent(run, D, N, z1, from_X_matrix, x_b0, dz1, dx_b0):
    """The measurements that the result explains, with tangents."""
    forward = run.empty(N)
    run.call(from_X_matrix.forward, forward, z1)
    dforward = run.empty(D, N)
    run.call(from_X_matrix.forward, dforward, dz1)
    prediction_ = run.output('prediction', N)
    dprediction_ = run.output('dprediction', D, N)
    run.launch(predict_tangent__prediction, (N,), 0, [D, N], [forward, x_b0, dforward, dx_b0, prediction_, dprediction_])
    run.release(forward, dforward)
    return ['prediction', 'dprediction']


def shapes(N, P):
    """The shapes that the free sizes imply."""
    return {
        'data X': (N, P),
        'data g': (P,),
        'data y': (N,),
        'output b': (P,),
        'output b0': (),
        'size P': (P,),
        'size N': (N,),
        'state x_b': (P,),
        'state x_b0': (),
        'state z1': (P,),
        'state z2': (P,),
        'state u1': (P,),
        'state u2': (P,),
        'state u1_before': (P,),
        'state z1_before': (P,),
        'state u2_before': (P,),
        'state z2_before': (P,),
        'system': (P + 1,),
    }


# What the runtime needs to know. If its own format is another, it compiles SOURCES again.
FORMAT = 5
OPTIONS = {'backend': 'numba', 'scheme': None, 'weighted': False}
MODEL = {
    'data': {
        'X': {'kind': 'real', 'axes': [('N', 'N'), ('P', 'P')], 'matrix': 'X_matrix'},
        'g': {'kind': 'int', 'axes': [('P', 'P')], 'slot': 'g'},
        'y': {'kind': 'real', 'axes': [('N', 'N')], 'slot': 'y'},
    },
    'sizes': {'P': 'P', 'N': 'N'},
    'derived_sizes': [],
    'params': {
        'lam': {
            'slot': 'lam', 'low': 0.0, 'high': None, 'default': None, 'used': True, 'degree': 1.0,
            'extent': 0.0, 'weighs_smooth': False,
        },
        'mu': {
            'slot': 'mu', 'low': 0.0, 'high': None, 'default': None, 'used': True, 'degree': 1.0,
            'extent': 0.0, 'weighs_smooth': False,
        },
    },
    'choices': {},
    'seeds': {'y': 'dy', 'lam': 'dlam', 'mu': 'dmu'},
    'observe': {
        'name': 'y', 'sigma': 'sigma', 'level': None, 'weight': None, 'fits_residual': True,
        'is_robust': False, 'operators': ['b', 'X', 'b0', 'broadcast'], 'has_matrix': True, 'channels': [],
        'sample_axes': None, 'sample_is_complex': False,
    },
    'outputs': {'b': 'real', 'b0': 'real'},
    'truth': {'b': 'true_b2', 'b0': 'true_b0'},
    'settings': {'rho': [('rho1', 'held_rho1'), ('rho2', 'held_rho2')], 'relax': [('relax', 'held_relax')]},
    'direct': False,
    'adapted_states': [],
    'scheme_if_large': 'chambolle_pock',
    'scheme': 'admm',
    'reason': 'chosen because the unknowns are vectors, so one factorisation inverts all the operators; its linear system is solved as dense; above 8192 unknowns, chambolle_pock takes over',
    'roles': [
        'q (quadratic): misfit(y)', 'h[1] (simple): norm1(b), with K[1] = b',
        'h[2] (simple): norm21(group(labels=g) @ b), with K[2] = b',
    ],
    'tangent_states': {'du1': 'u1', 'du2': 'u2', 'dx_b': 'x_b', 'dx_b0': 'x_b0', 'dz1': 'z1', 'dz2': 'z2'},
}
PROGRAMS = [
    step, step_tangent, setup, absorb, absorb_tangent, prepare, prepare_tangent, normal, check_weights,
    factors, settings, start, adapt, review, signal, predict, results, measure, start_tangent, signal_tangent,
    predict_tangent, shapes,
]

Solver = solver_class(globals())
