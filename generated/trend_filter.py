"""A solver written by `proxdsl compile` for the numba backend. Edit the model, not this file."""

from proxdsl.runtime import calls, views
from proxdsl.runtime.cpu import kernel
from proxdsl.runtime.cpu.scalars import absolute, has_final, isfinite, read, real, simd, sqrt, where
from proxdsl.runtime.loading import solver_class

# The model, and then any files that it imports.
SOURCES = {
    'trend_filter.prox': """\
# A piecewise-linear trend through a series with gaps.
unknown x[N]
param   lam

observe y[N] = x + noise(sigma) where finite(y)

minimize misfit(y) + lam * norm1(diff(order=2) @ x)
""",
}

# The scheme is admm, chosen because the unknowns are vectors, so one factorisation inverts all the operators; its linear system is solved as banded.
#
#     q (quadratic): misfit(y)
#     h[1] (simple): norm1(diff(order=2) @ x), with K[1] = diff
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
def step__z(first, last, n, lam, one_over_rho_lam, z, relax, x, one_over_rho, u, rho, t):
    relax_ = relax[0]
    one_over_rho_ = one_over_rho[0]
    test = lam[0] > real(0.0)
    one_over_rho_lam_ = one_over_rho_lam[0]
    rho_ = rho[0]
    for i0 in simd(first, last):
        z_ = z[i0]
        t2 = z_ + relax_ * (x[i0] + real(-2.0) * x[i0 + 1] + x[i0 + 2] - z_)
        v = t2 + one_over_rho_ * u[i0]
        t3 = where(v > real(0.0), real(1.0), where(v < real(0.0), real(-1.0), real(0.0)))
        z_next = where(test, where(one_over_rho_lam_ < absolute(v), v - one_over_rho_lam_ * t3, real(0.0)), v)
        u_next = rho_ * (v - z_next)
        value = rho_ * z_next - u_next
        z[i0] = z_next
        u[i0] = u_next
        t[i0] = value


@kernel
def step__t(first, last, N, n, t, weight_y, t2):
    for i0 in simd(first, last):
        inside = i0 - 2 >= 0
        inside2 = i0 - 1 >= 0
        inside3 = i0 - 1 < n
        t3 = read(t, i0 - 2, inside) + real(-2.0) * read(t, i0 - 1, inside2 & inside3)
        inside4 = i0 < n
        value = t3 + read(t, i0, inside4) + weight_y[i0]
        t2[i0] = value


def step(run, N, lam, one_over_rho_lam, z, relax, x, one_over_rho, u, rho, weight_y, from_weight_probe2):
    """One iteration of admm."""
    t = run.empty(N - 2)
    run.launch(step__z, (N - 2,), 0, [N - 2], [lam, one_over_rho_lam, z, relax, x, one_over_rho, u, rho, t])
    t2 = run.empty(N)
    run.launch(step__t, (N,), 0, [N, N - 2], [t, weight_y, t2])
    run.release(t)
    run.call(from_weight_probe2.solve, x, t2)
    run.release(t2)
    return ['z', 'u', 'x']


@kernel
def step_tangent__z(first, last, D, first_direction, last_direction, n, N, lam, one_over_rho_lam, z, relax, x, one_over_rho, u, dz, dx, du, done_over_rho_lam, rho, t, dt):
    relax_ = relax[0]
    one_over_rho_ = one_over_rho[0]
    test = lam[0] > real(0.0)
    one_over_rho_lam_ = one_over_rho_lam[0]
    rho_ = rho[0]
    for d in range(first_direction, last_direction):
        final = d == D - 1
        drow = d * n
        drow2 = d * N
        done_over_rho_lam_ = done_over_rho_lam[d]
        for i0 in simd(first, last):
            z_ = z[i0]
            t2 = z_ + relax_ * (x[i0] + real(-2.0) * x[i0 + 1] + x[i0 + 2] - z_)
            v = t2 + one_over_rho_ * u[i0]
            dz_ = dz[drow + i0]
            dt2 = dx[drow2 + i0] + real(-2.0) * dx[drow2 + i0 + 1] + dx[drow2 + i0 + 2]
            dv = dz_ + relax_ * (dt2 - dz_) + one_over_rho_ * du[drow + i0]
            test2 = one_over_rho_lam_ < absolute(v)
            t3 = where(v > real(0.0), real(1.0), where(v < real(0.0), real(-1.0), real(0.0)))
            z_next = where(test, where(test2, v - one_over_rho_lam_ * t3, real(0.0)), v)
            dz_next = where(test, where(test2, dv - done_over_rho_lam_ * t3, real(0.0)), dv)
            u_next = rho_ * (v - z_next)
            du_next = rho_ * (dv - dz_next)
            value = rho_ * z_next - u_next
            dvalue = rho_ * dz_next - du_next
            dz[drow + i0] = dz_next
            du[drow + i0] = du_next
            dt[drow + i0] = dvalue
            if has_final:
                z[i0] = where(final, z_next, z[i0])
                u[i0] = where(final, u_next, u[i0])
                t[i0] = value


@kernel
def step_tangent__t(first, last, D, first_direction, last_direction, N, n, t, weight_y, dt, dweight_y, t2, dt2):
    for d in range(first_direction, last_direction):
        drow = d * n
        drow2 = d * N
        for i0 in simd(first, last):
            inside = i0 - 2 >= 0
            inside2 = i0 - 1 >= 0
            inside3 = i0 - 1 < n
            inside4 = i0 < n
            dt3 = read(dt, drow + i0 - 2, inside) + real(-2.0) * read(dt, drow + i0 - 1, inside2 & inside3)
            dvalue = dt3 + read(dt, drow + i0, inside4) + dweight_y[drow2 + i0]
            dt2[drow2 + i0] = dvalue
    if has_final:
        for i0 in simd(first, last):
            inside = i0 - 2 >= 0
            inside2 = i0 - 1 >= 0
            inside3 = i0 - 1 < n
            t3 = read(t, i0 - 2, inside) + real(-2.0) * read(t, i0 - 1, inside2 & inside3)
            inside4 = i0 < n
            value = t3 + read(t, i0, inside4) + weight_y[i0]
            t2[i0] = value


def step_tangent(run, D, N, lam, one_over_rho_lam, z, relax, x, one_over_rho, u, dz, dx, du, done_over_rho_lam, rho, weight_y, from_weight_probe2, dweight_y):
    """One iteration of admm, with tangents."""
    t = run.empty(N - 2)
    dt = run.empty(D, N - 2)
    run.launch(step_tangent__z, (N - 2,), 0, [D, N - 2, N], [lam, one_over_rho_lam, z, relax, x, one_over_rho, u, dz, dx, du, done_over_rho_lam, rho, t, dt])
    t2 = run.empty(N)
    dt2 = run.empty(D, N)
    run.launch(step_tangent__t, (N,), 0, [D, N, N - 2], [t, weight_y, dt, dweight_y, t2, dt2])
    run.release(t, dt)
    run.call(from_weight_probe2.solve, x, t2)
    run.release(t2)
    run.call(from_weight_probe2.solve, dx, dt2)
    run.release(dt2)
    return ['z', 'dz', 'u', 'du', 'x', 'dx']


def setup(real, xp, like, N, weight, eps):
    """What depends on the data alone."""
    t = real(N)
    t2 = 1 / t
    t3 = t * t2
    damping = 0.7 * xp.sqrt(xp.sqrt(xp.where(t > 0.0, xp.where(t3 < 1.0, 1.0, t3), 1.0)))
    t4 = xp.where(weight > 0.0, real(1.0), 0.0)
    t5 = views.total(t4 * t4, (-1,))
    t6 = calls.largest(weight, rank=1)
    t7 = 3.125 * t6

    def apply(probe):
        return weight * probe

    def apply2(probe2):
        t8 = views.crop(probe2, -1, 0, N - 2) + -2.0 * views.crop(probe2, -1, 1, N - 2)
        t9 = t8 + views.crop(probe2, -1, 2, N - 2)
        t10 = views.pad(t9, -1, 2, N) + -2.0 * views.pad(t9, -1, 1, N) + views.pad(t9, -1, 0, N)
        return t10

    return {
        'from_sizes': 0.0001 * t,
        'from_weight': t5,
        'from_weight2': 1 / t5,
        'from_sizes2': t2,
        'from_weight3': t6,
        'from_weight4': xp.where(t6 > 0.0, t6, 1.0),
        'from_eps': xp.where(eps > 1e-10, real(1e+19), 1e+154),
        'from_sizes3': xp.sqrt(t),
        'from_weight5': xp.where(t7 > 0.0, t7, xp.inf),
        'from_weight_probe': calls.Symmetric(apply, size=N, bandwidth=2, like=like),
        'from_probe': calls.Symmetric(apply2, size=N, bandwidth=2, like=like),
        'damping': damping,
        'from_eps2': 4.0 * eps,
    }


@kernel
def absorb__weight_y(first, last, N, weight, y, weight_y, total):
    for i0 in simd(first, last):
        weight_ = weight[i0]
        t = where(weight_ > real(0.0), real(1.0), real(0.0))
        y_ = y[i0]
        value = t * (t * y_)
        value2 = weight_ * y_
        total[0] += value
        weight_y[i0] = value2


@kernel
def absorb__total(first, last, N, weight, y, from_sizes, from_weight, total, from_weight2, total2):
    t2 = where(from_sizes[0] < from_weight[0], total[0] * from_weight2[0], real(0.0))
    for i0 in simd(first, last):
        t = where(weight[i0] > real(0.0), real(1.0), real(0.0))
        t3 = t * y[i0] - t2 * t
        value = t3 * t3
        total2[0] += value


@kernel
def absorb__from_weight_y(first, last, total2, from_sizes2, from_sizes, from_weight, total, from_weight2, from_sizes3, from_weight4, from_eps, from_weight_y5, from_weight_y4, from_weight_y3, from_weight_y2, from_weight_y):
    t = where(from_sizes[0] < from_weight[0], total[0] * from_weight2[0], real(0.0))
    t2 = sqrt(total2[0] * from_sizes2[0]) + real(1e-05) * absolute(t)
    t3 = where(t2 > real(0.0), t2, real(1.0))
    from_sizes3_ = from_sizes3[0]
    t4 = t3 * from_weight4[0]
    from_eps_ = from_eps[0]
    test = (where(t4 < t3, t4, t3) * from_eps_ > real(3.0)) & (where(t3 < t4, t4, t3) * from_sizes3_ < from_eps_)
    value = real(1) / (real(4.0) * t3 * from_sizes3_)
    value2 = real(1) / t3
    value3 = where(test, real(1.0), real(0.0))
    from_weight_y5[0] = value
    from_weight_y4[0] = value2
    from_weight_y3[0] = value3
    from_weight_y2[0] = t3
    from_weight_y[0] = t


def absorb(run, N, from_sizes, from_weight, weight, y, from_weight2, from_sizes2, from_weight4, from_eps, from_sizes3):
    """What depends on the measurements."""
    total = run.empty()
    weight_y = run.output('weight_y', N)
    run.launch(absorb__weight_y, (N,), 0, [N], [weight, y, weight_y], [total])
    total2 = run.empty()
    run.launch(absorb__total, (N,), 0, [N], [weight, y, from_sizes, from_weight, total, from_weight2], [total2])
    from_weight_y5 = run.output('from_weight_y5')
    from_weight_y4 = run.output('from_weight_y4')
    from_weight_y3 = run.output('from_weight_y3')
    from_weight_y2 = run.output('from_weight_y2')
    from_weight_y = run.output('from_weight_y')
    run.launch(absorb__from_weight_y, (), None, [], [total2, from_sizes2, from_sizes, from_weight, total, from_weight2, from_sizes3, from_weight4, from_eps, from_weight_y5, from_weight_y4, from_weight_y3, from_weight_y2, from_weight_y])
    run.release(total2, total)
    return [
        'from_weight_y', 'from_weight_y2', 'from_weight_y3', 'from_weight_y4', 'weight_y', 'from_weight_y5',
    ]


@kernel
def absorb_tangent__dweight_y(first, last, D, first_direction, last_direction, N, weight, dy, dweight_y, dtotal):
    for d in range(first_direction, last_direction):
        drow = d * N
        for i0 in simd(first, last):
            weight_ = weight[i0]
            t = where(weight_ > real(0.0), real(1.0), real(0.0))
            dy_ = dy[drow + i0]
            dvalue = t * (t * dy_)
            dvalue2 = weight_ * dy_
            dtotal[d] += dvalue
            dweight_y[drow + i0] = dvalue2


@kernel
def absorb_tangent__dfrom_weight_y(first, last, D, from_sizes, from_weight, from_weight2, dtotal, dfrom_weight_y):
    for d in range(D):
        dvalue = where(from_sizes[0] < from_weight[0], from_weight2[0] * dtotal[d], real(0.0))
        dfrom_weight_y[d] = dvalue


def absorb_tangent(run, D, N, from_sizes, from_weight, from_weight2, weight, dy):
    """What depends on the measurements: tangents."""
    dtotal = run.empty(D)
    dweight_y = run.output('dweight_y', D, N)
    run.launch(absorb_tangent__dweight_y, (N,), 0, [D, N], [weight, dy, dweight_y], [dtotal])
    dfrom_weight_y = run.output('dfrom_weight_y', D)
    run.launch(absorb_tangent__dfrom_weight_y, (), None, [D], [from_sizes, from_weight, from_weight2, dtotal, dfrom_weight_y])
    run.release(dtotal)
    return ['dfrom_weight_y', 'dweight_y']


def prepare(xp, real, like, N, rho, lam, from_weight_probe, from_probe, from_weight5, from_weight_y4, from_weight3):
    """What depends on the params and settings."""
    stiffness = from_weight3 + 16.0 * xp.absolute(rho)
    t = 1 / rho
    t2 = calls.System(calls.weighted(real(1.0), from_weight_probe, rho, from_probe), size=N, bandwidth=2, like=like)
    t3 = lam * from_weight_y4
    t4 = xp.where(from_weight5 < t3, from_weight5, t3)
    t5 = from_weight3 + 16.0 * t4
    t6 = xp.where(t4 > 0.0, t4, 0.00625 * xp.where(t5 > 0.0, t5, 1.0))
    return {
        'one_over_rho': t,
        'one_over_rho_lam': t * lam,
        'from_weight_probe2': t2,
        'from_weight_lam': 100000000.0 * t6,
        'from_weight_lam2': 1e-12 * t6,
        'from_rho': -2.0 * rho,
        'stiffness': stiffness,
    }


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


def observed(xp, real, y):
    """From the observe line: observed."""
    return {
        'observed': xp.where(xp.isfinite(y), real(1.0), 0.0),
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


def check_data(real, xp, N):
    """What must hold, by what it means if it does not."""
    return {
        'diff(order=2) needs more than 2 entries along N': xp.where(real(N - 2) > 0.0, real(1.0), 0.0),
    }


def check_weights(real, xp, lam, rho, relax, from_weight_y3):
    """What must hold, by what it means if it does not."""
    t = xp.where(((rho > 0.0) & (relax > 0.0)) & (relax < 2.0), real(0.0), 1.0) == 0.0
    return {
        'the weight of norm1(diff(order=2) @ x) must not be negative: the problem would not be convex': xp.where(lam >= 0.0, real(1.0), 0.0),
        'the weight of norm1(diff(order=2) @ x) must be finite': xp.where(xp.isfinite(lam), real(1.0), 0.0),
        'the scheme admm needs rho[i] > 0 and 0 < relax and relax < 2': xp.where(t, real(1.0), 0.0),
        'the unknowns, or the forces on them, are too large or too small to be squared. Pass dtype="float64", or use other units': from_weight_y3,
    }


def factors(real):
    """What multiplies each param in the balance of the terms."""
    return {
        'lam': real(1.0),
    }


@kernel
def settings__checks_hold(first, last, lam, held_rho, from_weight5, from_weight_y4, from_weight3, held_relax, from_weight_y3, from_weight_y2, checks_hold, spread_, relax, rho):
    lam_ = lam[0]
    t = where(lam_ >= real(0.0), real(1.0), real(0.0)) * where(isfinite(lam_), real(1.0), real(0.0))
    held_rho_ = held_rho[0]
    from_weight5_ = from_weight5[0]
    t2 = lam_ * from_weight_y4[0]
    t3 = where(from_weight5_ < t2, from_weight5_, t2)
    t4 = from_weight3[0] + real(16.0) * t3
    t5 = where(t3 > real(0.0), t3, real(0.00625) * where(t4 > real(0.0), t4, real(1.0)))
    t6 = where(isfinite(held_rho_), held_rho_, real(4.0) * t5)
    held_relax_ = held_relax[0]
    t7 = where(isfinite(held_relax_), held_relax_, real(1.7))
    t8 = where(((t6 > real(0.0)) & (t7 > real(0.0))) & (t7 < real(2.0)), real(0.0), real(1.0))
    value = t * where(t8 == real(0.0), real(1.0), real(0.0)) * from_weight_y3[0]
    value2 = from_weight_y2[0]
    checks_hold[0] = value
    spread_[0] = value2
    relax[0] = t7
    rho[0] = t6


def settings(run, held_rho, from_weight5, lam, from_weight_y4, from_weight3, held_relax, from_weight_y2, from_weight_y3):
    """The settings that are not held."""
    checks_hold = run.output('checks hold')
    spread_ = run.output('spread')
    relax = run.output('relax')
    rho = run.output('rho')
    run.launch(settings__checks_hold, (), None, [], [lam, held_rho, from_weight5, from_weight_y4, from_weight3, held_relax, from_weight_y3, from_weight_y2, checks_hold, spread_, relax, rho])
    return ['rho', 'relax', 'spread', 'checks hold']


@kernel
def start__x(first, last, N, weight, y, from_weight_y, x):
    from_weight_y_ = from_weight_y[0]
    for i0 in simd(first, last):
        t = where(weight[i0] > real(0.0), real(1.0), real(0.0))
        value = t * y[i0] - from_weight_y_ * t + from_weight_y_
        x[i0] = value


@kernel
def start__u(first, last, n, u, u_before):
    t = real(0.0)
    for i0 in simd(first, last):
        u[i0] = t
        u_before[i0] = t


@kernel
def start__z(first, last, n, x, z, z_before):
    for i0 in simd(first, last):
        t = x[i0] + real(-2.0) * x[i0 + 1] + x[i0 + 2]
        z[i0] = t
        z_before[i0] = t


def start(run, N, weight, y, from_weight_y):
    """The first state."""
    x = run.output('x', N)
    run.launch(start__x, (N,), 0, [N], [weight, y, from_weight_y, x])
    u = run.output('u', N - 2)
    u_before = run.output('u_before', N - 2)
    run.launch(start__u, (N - 2,), 0, [N - 2], [u, u_before])
    z = run.output('z', N - 2)
    z_before = run.output('z_before', N - 2)
    run.launch(start__z, (N - 2,), 0, [N - 2], [x, z, z_before])
    return ['x', 'z', 'u', 'u_before', 'z_before']


@kernel
def adapt__z_before(first, last, n, u, u_before, z, z_before, total, total2):
    for i0 in simd(first, last):
        u_ = u[i0]
        t = u_ - u_before[i0]
        z_ = z[i0]
        t2 = z_ - z_before[i0]
        value = t * t
        value2 = t2 * t2
        total[0] += value
        total2[0] += value2
        z_before[i0] = z_
        u_before[i0] = u_


@kernel
def adapt__next_held_rho(first, last, from_weight_lam, damping, total, total2, one_over_rho, rho, from_weight_lam2, next_held_rho):
    t = damping[0] * sqrt(total[0]) * (real(1) / sqrt(total2[0]))
    ratio = where(t >= real(0.0), t * one_over_rho[0], real(1.0))
    t2 = sqrt(ratio)
    t3 = sqrt(t2)
    t4 = real(0.25) * ratio
    t5 = where(t3 < t4, t4, t3)
    t6 = where(t5 < t2, t5, t2)
    t7 = where(t6 < real(0.25), real(0.25), t6)
    factor = where(t7 > real(4.0), real(4.0), t7)
    from_weight_lam_ = from_weight_lam[0]
    t8 = factor * rho[0]
    from_weight_lam2_ = from_weight_lam2[0]
    t9 = where(t8 < from_weight_lam2_, from_weight_lam2_, t8)
    value = where(from_weight_lam_ < t9, from_weight_lam_, t9)
    next_held_rho[0] = value


def adapt(run, N, from_weight_lam, damping, u, u_before, z, z_before, one_over_rho, rho, from_weight_lam2):
    """New settings, from how the state has moved."""
    total = run.empty()
    total2 = run.empty()
    run.launch(adapt__z_before, (N - 2,), 0, [N - 2], [u, u_before, z, z_before], [total, total2])
    next_held_rho = run.output('next held_rho')
    run.launch(adapt__next_held_rho, (), None, [], [from_weight_lam, damping, total, total2, one_over_rho, rho, from_weight_lam2, next_held_rho])
    run.release(total, total2)
    return ['next held_rho', 'u_before', 'z_before']


@kernel
def review__total(first, last, N, stiffness, x, total):
    stiffness_ = stiffness[0]
    for i0 in simd(first, last):
        t = stiffness_ * x[i0]
        value = t * t
        total[0] += value


@kernel
def review__t(first, last, n, z, relax, x, one_over_rho, u, lam, one_over_rho_lam, t, total2):
    relax_ = relax[0]
    one_over_rho_ = one_over_rho[0]
    test = lam[0] > real(0.0)
    one_over_rho_lam_ = one_over_rho_lam[0]
    for i0 in simd(first, last):
        z_ = z[i0]
        t2 = x[i0] + real(-2.0) * x[i0 + 1] + x[i0 + 2]
        v = z_ + relax_ * (t2 - z_) + one_over_rho_ * u[i0]
        t3 = where(v > real(0.0), real(1.0), where(v < real(0.0), real(-1.0), real(0.0)))
        z_next = where(test, where(one_over_rho_lam_ < absolute(v), v - one_over_rho_lam_ * t3, real(0.0)), v)
        t4 = t2 - z_next
        value = v - z_next
        value2 = t4 * t4
        t[i0] = value
        total2[0] += value2


@kernel
def review__total2(first, last, N, n, weight, x, weight_y, rho, t, from_rho, total3, total4):
    rho_ = rho[0]
    from_rho_ = from_rho[0]
    for i0 in simd(first, last):
        inside = i0 - 2 >= 0
        inside2 = i0 - 1 >= 0
        inside3 = i0 - 1 < n
        t2 = rho_ * read(t, i0 - 2, inside) + from_rho_ * read(t, i0 - 1, inside2 & inside3)
        inside4 = i0 < n
        t3 = t2 + rho_ * read(t, i0, inside4)
        t4 = weight[i0] * x[i0] - weight_y[i0] + t3
        value = t4 * t4
        value2 = t3 * t3
        total3[0] += value
        total4[0] += value2


@kernel
def review__residual(first, last, total2, from_weight_y5, total3, from_eps2, total, total4, residual_1, residual_0):
    forces = sqrt(total4[0])
    t = sqrt(total[0])
    t2 = sqrt(total3[0]) - from_eps2[0] * t
    value = where(t2 < real(0.0), real(0.0), t2) * (real(1) / (forces + real(1e-07) * t))
    value2 = sqrt(total2[0]) * from_weight_y5[0]
    value3 = real(2.0) * value
    residual_1[0] = value2
    residual_0[0] = value3


def review(run, N, weight, x, weight_y, rho, z, relax, one_over_rho, u, lam, one_over_rho_lam, from_rho, from_eps2, stiffness, from_weight_y5):
    """How far the state is from optimal."""
    total = run.empty()
    run.launch(review__total, (N,), 0, [N], [stiffness, x], [total])
    t = run.empty(N - 2)
    total2 = run.empty()
    run.launch(review__t, (N - 2,), 0, [N - 2], [z, relax, x, one_over_rho, u, lam, one_over_rho_lam, t], [total2])
    total3 = run.empty()
    total4 = run.empty()
    run.launch(review__total2, (N,), 0, [N, N - 2], [weight, x, weight_y, rho, t, from_rho], [total3, total4])
    run.release(t)
    residual_1 = run.output('residual 1')
    residual_0 = run.output('residual 0')
    run.launch(review__residual, (), None, [], [total2, from_weight_y5, total3, from_eps2, total, total4, residual_1, residual_0])
    run.release(total2, total3, total, total4)
    return ['residual 0', 'residual 1']


def signal(x):
    """The main result."""
    return {
        'signal': x,
    }


@kernel
def results__value(first, last, n, x, z, u, value, total):
    for i0 in simd(first, last):
        t = where(isfinite(z[i0]), real(0.0), real(1.0)) + where(isfinite(u[i0]), real(0.0), real(1.0))
        value2 = absolute(x[i0] + real(-2.0) * x[i0 + 1] + x[i0 + 2])
        value[0] += value2
        total[0] += t


@kernel
def results__value2(first, last, N, x, weight, y, value2, total2):
    for i0 in simd(first, last):
        x_ = x[i0]
        t = sqrt(weight[i0])
        t2 = x_ * t - y[i0] * t
        value = t2 * t2
        value3 = where(isfinite(x_), real(0.0), real(1.0))
        value2[0] += value
        total2[0] += value3


@kernel
def results__state_faults(first, last, total, total2, value2, lam, value, state_faults, objective_):
    value3 = total[0] + total2[0]
    value4 = real(0.5) * value2[0] + lam[0] * value[0]
    state_faults[0] = value3
    objective_[0] = value4


def results(run, N, x, weight, y, lam, z, u):
    """The other results, the objective, and how much of the state is not finite."""
    value = run.empty()
    total = run.empty()
    run.launch(results__value, (N - 2,), 0, [N - 2], [x, z, u], [value, total])
    value2 = run.empty()
    total2 = run.empty()
    run.launch(results__value2, (N,), 0, [N], [x, weight, y], [value2, total2])
    state_faults = run.output('state faults')
    objective_ = run.output('objective')
    run.launch(results__state_faults, (), None, [], [total, total2, value2, lam, value, state_faults, objective_])
    run.release(total, total2, value2, value)
    return ['objective', 'state faults']


def measure(true_x):
    """The measurements of a known signal, without noise."""
    return {
        'measured': true_x,
    }


@kernel
def start_tangent__x(first, last, D, first_direction, last_direction, N, weight, y, from_weight_y, dy, dfrom_weight_y, x, dx):
    from_weight_y_ = from_weight_y[0]
    for d in range(first_direction, last_direction):
        drow = d * N
        dfrom_weight_y_ = dfrom_weight_y[d]
        for i0 in simd(first, last):
            t = where(weight[i0] > real(0.0), real(1.0), real(0.0))
            value = t * y[i0] - from_weight_y_ * t + from_weight_y_
            dvalue = t * dy[drow + i0] - dfrom_weight_y_ * t + dfrom_weight_y_
            dx[drow + i0] = dvalue
            if has_final:
                x[i0] = value


@kernel
def start_tangent__u(first, last, D, first_direction, last_direction, n, u, u_before, du):
    t = real(0.0)
    for d in range(first_direction, last_direction):
        drow = d * n
        for i0 in simd(first, last):
            du[drow + i0] = t
    if has_final:
        for i0 in simd(first, last):
            u[i0] = t
            u_before[i0] = t


@kernel
def start_tangent__z(first, last, D, first_direction, last_direction, n, N, x, dx, z, dz, z_before):
    for d in range(first_direction, last_direction):
        drow = d * N
        drow2 = d * n
        for i0 in simd(first, last):
            dt = dx[drow + i0] + real(-2.0) * dx[drow + i0 + 1] + dx[drow + i0 + 2]
            dz[drow2 + i0] = dt
    if has_final:
        for i0 in simd(first, last):
            t = x[i0] + real(-2.0) * x[i0 + 1] + x[i0 + 2]
            z[i0] = t
            z_before[i0] = t


def start_tangent(run, D, N, weight, y, from_weight_y, dy, dfrom_weight_y):
    """The first state, with tangents."""
    x = run.output('x', N)
    dx = run.output('dx', D, N)
    run.launch(start_tangent__x, (N,), 0, [D, N], [weight, y, from_weight_y, dy, dfrom_weight_y, x, dx])
    u = run.output('u', N - 2)
    u_before = run.output('u_before', N - 2)
    du = run.output('du', D, N - 2)
    run.launch(start_tangent__u, (N - 2,), 0, [D, N - 2], [u, u_before, du])
    z = run.output('z', N - 2)
    dz = run.output('dz', D, N - 2)
    z_before = run.output('z_before', N - 2)
    run.launch(start_tangent__z, (N - 2,), 0, [D, N - 2, N], [x, dx, z, dz, z_before])
    return ['x', 'dx', 'z', 'dz', 'u', 'du', 'u_before', 'z_before']


def signal_tangent(x, dx):
    """The main result, with tangents."""
    return {
        'signal': x,
        'dsignal': dx,
    }


def shapes(N):
    """The shapes that the free sizes imply."""
    return {
        'data y': (N,),
        'output x': (N,),
        'size N': (N,),
        'state x': (N,),
        'state z': (N - 2,),
        'state u': (N - 2,),
        'state u_before': (N - 2,),
        'state z_before': (N - 2,),
    }


# What the runtime needs to know. If its own format is another, it compiles SOURCES again.
FORMAT = 5
OPTIONS = {'backend': 'numba', 'scheme': None, 'weighted': False}
MODEL = {
    'data': {'y': {'kind': 'real', 'axes': [('N', 'N')], 'slot': 'y'}},
    'sizes': {'N': 'N'},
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
    'settings': {'rho': [('rho', 'held_rho')], 'relax': [('relax', 'held_relax')]},
    'direct': False,
    'adapted_states': [],
    'scheme': 'admm',
    'reason': 'chosen because the unknowns are vectors, so one factorisation inverts all the operators; its linear system is solved as banded',
    'roles': ['q (quadratic): misfit(y)', 'h[1] (simple): norm1(diff(order=2) @ x), with K[1] = diff'],
    'tangent_states': {'du': 'u', 'dx': 'x', 'dz': 'z'},
}
PROGRAMS = [
    step, step_tangent, setup, absorb, absorb_tangent, prepare, prepare_tangent, observed, gain, normal,
    check_data, check_weights, factors, settings, start, adapt, review, signal, results, measure,
    start_tangent, signal_tangent, shapes,
]

Solver = solver_class(globals())
