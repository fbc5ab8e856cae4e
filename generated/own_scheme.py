"""A solver written by `proxdsl compile` for the numba backend. Edit the model, not this file."""

from proxdsl.runtime import calls, views
from proxdsl.runtime.cpu import kernel
from proxdsl.runtime.cpu.scalars import absolute, has_final, isfinite, real, simd, sqrt, where
from proxdsl.runtime.loading import solver_class

# The model, and then any files that it imports.
SOURCES = {
    'own_scheme.prox': """\
# A penalty and a scheme of the user's own. Neither states a derivative.
function elastic(v, ridge) {
  require ridge >= 0
  value   = sum(abs(v) + ridge/2 * v^2)
  prox(t) = (v - clip(v, -t, t)) / (1 + t*ridge)
}

function pseudo_huber(v) {
  value     = sum(sqrt(1 + v^2) - 1)
  lipschitz = 1
}

scheme davis_yin(f: smooth, g: simple, h: simple) {
  setting tau = 1 / f.lipschitz
  require 0 < tau and tau < 2 / f.lipschitz
  state z = start, x = start
  x' = g.prox(z, tau)
  z' = z + h.prox(2*x' - z - tau * f.grad(x'), tau) - x'
  return x when stable z
}

unknown x[N]
data    A[P, N]
param   lam

observe y[P] = matrix(A) @ x + noise(sigma)

minimize pseudo_huber(matrix(A) @ x - y) + box(x, -1, 1) + lam * elastic(x, 0.1)
scheme davis_yin
""",
}

# The scheme is davis_yin, as asked.
#
#     f (smooth): pseudo_huber(matrix(A) @ x - y)
#     g (simple): box(x, -1, 1)
#     h (simple): elastic(x, 0.1)
#
#     setting tau = 1 / f.lipschitz
#     state z = start
#     state x = start
#     x' = g.prox(z, tau)
#     z' = z + h.prox(2 * x' - z - tau * f.grad(x'), tau) - x'
#     return x when stable z
#
# A name that starts with d is a tangent, with a first axis of D directions.


@kernel
def step__x(first, last, N, z, x):
    for i0 in simd(first, last):
        z_ = z[i0]
        t = where(z_ < real(-1.0), real(-1.0), z_)
        x_next = where(t > real(1.0), real(1.0), t)
        x[i0] = x_next


@kernel
def step__t(first, last, P, forward, y, t):
    for i0 in simd(first, last):
        t2 = forward[i0] - y[i0]
        t3 = sqrt(real(1.0) + t2 * t2)
        value = where(t3 > real(0.0), real(1) / t3 * t2, real(0.0))
        t[i0] = value


@kernel
def step__z(first, last, N, z, lam, from_tau_lam, x, tau, adjoint, tau_lam, from_tau_lam2):
    test = lam[0] > real(0.0)
    from_tau_lam_ = from_tau_lam[0]
    tau_ = tau[0]
    tau_lam_ = tau_lam[0]
    from_tau_lam2_ = from_tau_lam2[0]
    for i0 in simd(first, last):
        z_ = z[i0]
        x_ = x[i0]
        t = real(2.0) * x_ - z_ - tau_ * adjoint[i0]
        t2 = where(t < from_tau_lam2_, from_tau_lam2_, t)
        z_next = z_ + where(test, from_tau_lam_ * (t - where(tau_lam_ < t2, tau_lam_, t2)), t) - x_
        z[i0] = z_next


def step(run, N, P, z, lam, from_tau_lam, tau, from_A_matrix, y, tau_lam, from_tau_lam2):
    """One iteration of davis_yin."""
    x = run.output('x', N)
    run.launch(step__x, (N,), 0, [N], [z, x])
    forward = run.empty(P)
    run.call(from_A_matrix.forward, forward, x)
    t = run.empty(P)
    run.launch(step__t, (P,), 0, [P], [forward, y, t])
    run.release(forward)
    adjoint = run.empty(N)
    run.call(from_A_matrix.adjoint, adjoint, t)
    run.release(t)
    run.launch(step__z, (N,), 0, [N], [z, lam, from_tau_lam, x, tau, adjoint, tau_lam, from_tau_lam2])
    run.release(adjoint)
    return ['x', 'z']


@kernel
def step_tangent__x(first, last, D, first_direction, last_direction, N, z, dz, x, dx):
    for d in range(first_direction, last_direction):
        drow = d * N
        for i0 in simd(first, last):
            z_ = z[i0]
            test = z_ < real(-1.0)
            t = where(test, real(-1.0), z_)
            test2 = t > real(1.0)
            x_next = where(test2, real(1.0), t)
            dx_next = where(test2, real(0.0), where(test, real(0.0), dz[drow + i0]))
            dx[drow + i0] = dx_next
            if has_final:
                x[i0] = x_next


@kernel
def step_tangent__t(first, last, D, first_direction, last_direction, P, forward, y, dforward, dy, t, dt):
    for d in range(first_direction, last_direction):
        drow = d * P
        for i0 in simd(first, last):
            t2 = forward[i0] - y[i0]
            t3 = sqrt(real(1.0) + t2 * t2)
            test = t3 > real(0.0)
            t4 = real(1) / t3
            dt2 = dforward[drow + i0] - dy[drow + i0]
            dt3 = where(test, t4 * dt2 - t4 * t4 * where(test, t4 * (t2 * dt2), real(0.0)) * t2, real(0.0))
            value = where(test, t4 * t2, real(0.0))
            dt[drow + i0] = dt3
            if has_final:
                t[i0] = value


@kernel
def step_tangent__z(first, last, D, first_direction, last_direction, N, z, lam, from_tau_lam, x, tau, adjoint, tau_lam, from_tau_lam2, dz, dx, dadjoint, dtau_lam, dfrom_tau_lam, dfrom_tau_lam2):
    test = lam[0] > real(0.0)
    from_tau_lam_ = from_tau_lam[0]
    tau_ = tau[0]
    tau_lam_ = tau_lam[0]
    from_tau_lam2_ = from_tau_lam2[0]
    for d in range(first_direction, last_direction):
        final = d == D - 1
        drow = d * N
        dtau_lam_ = dtau_lam[d]
        dfrom_tau_lam_ = dfrom_tau_lam[d]
        dfrom_tau_lam2_ = dfrom_tau_lam2[d]
        for i0 in simd(first, last):
            z_ = z[i0]
            x_ = x[i0]
            t = real(2.0) * x_ - z_ - tau_ * adjoint[i0]
            test2 = t < from_tau_lam2_
            t2 = where(test2, from_tau_lam2_, t)
            test3 = tau_lam_ < t2
            t3 = t - where(test3, tau_lam_, t2)
            z_next = z_ + where(test, from_tau_lam_ * t3, t) - x_
            dz_ = dz[drow + i0]
            dx_ = dx[drow + i0]
            dt = real(2.0) * dx_ - dz_ - tau_ * dadjoint[drow + i0]
            dt2 = where(test, from_tau_lam_ * (dt - where(test3, dtau_lam_, where(test2, dfrom_tau_lam_, dt))) - dfrom_tau_lam2_ * t3, dt)
            dz_next = dz_ + dt2 - dx_
            dz[drow + i0] = dz_next
            if has_final:
                z[i0] = where(final, z_next, z[i0])


def step_tangent(run, D, N, P, z, dz, lam, from_tau_lam, tau, from_A_matrix, y, tau_lam, from_tau_lam2, dy, dtau_lam, dfrom_tau_lam, dfrom_tau_lam2):
    """One iteration of davis_yin, with tangents."""
    x = run.output('x', N)
    dx = run.output('dx', D, N)
    run.launch(step_tangent__x, (N,), 0, [D, N], [z, dz, x, dx])
    forward = run.empty(P)
    run.call(from_A_matrix.forward, forward, x)
    dforward = run.empty(D, P)
    run.call(from_A_matrix.forward, dforward, dx)
    t = run.empty(P)
    dt = run.empty(D, P)
    run.launch(step_tangent__t, (P,), 0, [D, P], [forward, y, dforward, dy, t, dt])
    run.release(forward, dforward)
    adjoint = run.empty(N)
    run.call(from_A_matrix.adjoint, adjoint, t)
    run.release(t)
    dadjoint = run.empty(D, N)
    run.call(from_A_matrix.adjoint, dadjoint, dt)
    run.release(dt)
    run.launch(step_tangent__z, (N,), 0, [D, N], [z, lam, from_tau_lam, x, tau, adjoint, tau_lam, from_tau_lam2, dz, dx, dadjoint, dtau_lam, dfrom_tau_lam, dfrom_tau_lam2])
    run.release(adjoint, dadjoint)
    return ['x', 'dx', 'z', 'dz']


def setup(like, real, xp, P, N, A_matrix, eps):
    """What depends on the data alone."""
    t = calls.Matrix(A_matrix, shape=(P, N), like=like, interleaved=False, name='A')
    t2 = real(t.norm())
    t3 = t2 * t2
    t4 = 1 / t3
    t5 = t3 > 0.0
    t6 = real(N)
    return {
        'from_A_matrix': t,
        'from_A_matrix2': t4,
        'from_A_matrix3': 2.0 * t4,
        'from_A_matrix4': xp.where(t5, t4, 0.0),
        'from_sizes': 1 / t6,
        'from_A_matrix5': xp.where(t5, t3, 1.0),
        'from_eps': xp.where(eps > 1e-10, real(1e+19), 1e+154),
        'from_sizes2': xp.sqrt(t6),
    }


@kernel
def absorb__total(first, last, N, from_A_matrix4, adjoint, total):
    from_A_matrix4_ = from_A_matrix4[0]
    for i0 in simd(first, last):
        t = from_A_matrix4_ * adjoint[i0]
        value = t * t
        total[0] += value


@kernel
def absorb__from_A_matrix_y(first, last, total, from_sizes, from_A_matrix5, from_eps, from_sizes2, from_A_matrix_y2, from_A_matrix_y):
    t = sqrt(total[0] * from_sizes[0])
    t2 = where(t > real(0.0), t, real(1.0))
    t3 = t2 * from_A_matrix5[0]
    from_eps_ = from_eps[0]
    test = (where(t3 < t2, t3, t2) * from_eps_ > real(3.0)) & (where(t2 < t3, t3, t2) * from_sizes2[0] < from_eps_)
    value = where(test, real(1.0), real(0.0))
    from_A_matrix_y2[0] = value
    from_A_matrix_y[0] = t2


def absorb(run, N, from_A_matrix4, y, from_A_matrix, from_sizes, from_A_matrix5, from_eps, from_sizes2):
    """What depends on the measurements."""
    adjoint = run.empty(N)
    run.call(from_A_matrix.adjoint, adjoint, y)
    total = run.empty()
    run.launch(absorb__total, (N,), 0, [N], [from_A_matrix4, adjoint], [total])
    run.release(adjoint)
    from_A_matrix_y2 = run.output('from_A_matrix_y2')
    from_A_matrix_y = run.output('from_A_matrix_y')
    run.launch(absorb__from_A_matrix_y, (), None, [], [total, from_sizes, from_A_matrix5, from_eps, from_sizes2, from_A_matrix_y2, from_A_matrix_y])
    run.release(total)
    return ['from_A_matrix_y', 'from_A_matrix_y2']


@kernel
def prepare__from_tau_lam(first, last, tau, lam, from_tau_lam2, from_tau_lam, tau_lam):
    t = tau[0] * lam[0]
    value = -t
    value2 = real(1) / (real(1.0) + real(0.1) * t)
    from_tau_lam2[0] = value
    from_tau_lam[0] = value2
    tau_lam[0] = t


def prepare(run, tau, lam):
    """What depends on the params and settings."""
    from_tau_lam2 = run.output('from_tau_lam2')
    from_tau_lam = run.output('from_tau_lam')
    tau_lam = run.output('tau_lam')
    run.launch(prepare__from_tau_lam, (), None, [], [tau, lam, from_tau_lam2, from_tau_lam, tau_lam])
    return ['tau_lam', 'from_tau_lam', 'from_tau_lam2']


@kernel
def prepare_tangent__dfrom_tau_lam(first, last, D, from_tau_lam, tau, dlam, dfrom_tau_lam2, dfrom_tau_lam, dtau_lam):
    from_tau_lam_ = from_tau_lam[0]
    for d in range(D):
        dt = tau[0] * dlam[d]
        dvalue = from_tau_lam_ * from_tau_lam_ * (real(0.1) * dt)
        dvalue2 = -dt
        dfrom_tau_lam2[d] = dvalue
        dfrom_tau_lam[d] = dvalue2
        dtau_lam[d] = dt


def prepare_tangent(run, D, tau, dlam, from_tau_lam):
    """What depends on the params and settings: tangents."""
    dfrom_tau_lam2 = run.output('dfrom_tau_lam2', D)
    dfrom_tau_lam = run.output('dfrom_tau_lam', D)
    dtau_lam = run.output('dtau_lam', D)
    run.launch(prepare_tangent__dfrom_tau_lam, (), None, [D], [from_tau_lam, tau, dlam, dfrom_tau_lam2, dfrom_tau_lam, dtau_lam])
    return ['dtau_lam', 'dfrom_tau_lam', 'dfrom_tau_lam2']


def normal(run, D, N, P, vector, from_A_matrix):
    """The operator after its adjoint."""
    dadjoint = run.empty(D, N)
    run.call(from_A_matrix.adjoint, dadjoint, vector)
    normal_ = run.output('normal', D, P)
    run.call(from_A_matrix.forward, normal_, dadjoint)
    run.release(dadjoint)
    return ['normal']


def check_weights(real, xp, lam, tau, from_A_matrix3, from_A_matrix_y2):
    """What must hold, by what it means if it does not."""
    t = xp.where(xp.where((tau > 0.0) & (tau < from_A_matrix3), real(0.0), 1.0) == 0.0, real(1.0), 0.0)
    return {
        'the weight of elastic(x, 0.1) must not be negative: the problem would not be convex': xp.where(lam >= 0.0, real(1.0), 0.0),
        'the weight of elastic(x, 0.1) must be finite': xp.where(xp.isfinite(lam), real(1.0), 0.0),
        'the scheme davis_yin needs 0 < tau and tau < 2 / f.lipschitz': t,
        'the unknowns, or the forces on them, are too large or too small to be squared. Pass dtype="float64", or use other units': from_A_matrix_y2,
    }


def factors(real):
    """What multiplies each param in the balance of the terms."""
    return {
        'lam': real(1.0),
    }


@kernel
def settings__checks_hold(first, last, lam, held_tau, from_A_matrix2, from_A_matrix3, from_A_matrix_y2, from_A_matrix_y, checks_hold, spread_, tau):
    lam_ = lam[0]
    t = where(lam_ >= real(0.0), real(1.0), real(0.0)) * where(isfinite(lam_), real(1.0), real(0.0))
    held_tau_ = held_tau[0]
    t2 = where(isfinite(held_tau_), held_tau_, from_A_matrix2[0])
    test = where((t2 > real(0.0)) & (t2 < from_A_matrix3[0]), real(0.0), real(1.0)) == real(0.0)
    value = t * where(test, real(1.0), real(0.0)) * from_A_matrix_y2[0]
    value2 = from_A_matrix_y[0]
    checks_hold[0] = value
    spread_[0] = value2
    tau[0] = t2


def settings(run, held_tau, from_A_matrix2, from_A_matrix_y, lam, from_A_matrix3, from_A_matrix_y2):
    """The settings that are not held."""
    checks_hold = run.output('checks hold')
    spread_ = run.output('spread')
    tau = run.output('tau')
    run.launch(settings__checks_hold, (), None, [], [lam, held_tau, from_A_matrix2, from_A_matrix3, from_A_matrix_y2, from_A_matrix_y, checks_hold, spread_, tau])
    return ['tau', 'spread', 'checks hold']


@kernel
def start__z(first, last, N, from_A_matrix4, adjoint, z, x):
    from_A_matrix4_ = from_A_matrix4[0]
    for i0 in simd(first, last):
        t = from_A_matrix4_ * adjoint[i0]
        z[i0] = t
        x[i0] = t


def start(run, N, from_A_matrix4, y, from_A_matrix):
    """The first state."""
    adjoint = run.empty(N)
    run.call(from_A_matrix.adjoint, adjoint, y)
    z = run.output('z', N)
    x = run.output('x', N)
    run.launch(start__z, (N,), 0, [N], [from_A_matrix4, adjoint, z, x])
    run.release(adjoint)
    return ['z', 'x']


@kernel
def review__total(first, last, N, z, lam, from_tau_lam, x_next, tau, adjoint, tau_lam, from_tau_lam2, total, total2):
    test = lam[0] > real(0.0)
    from_tau_lam_ = from_tau_lam[0]
    tau_ = tau[0]
    tau_lam_ = tau_lam[0]
    from_tau_lam2_ = from_tau_lam2[0]
    for i0 in simd(first, last):
        z_ = z[i0]
        x_next_ = x_next[i0]
        t = real(2.0) * x_next_ - z_ - tau_ * adjoint[i0]
        t2 = where(t < from_tau_lam2_, from_tau_lam2_, t)
        z_next = z_ + where(test, from_tau_lam_ * (t - where(tau_lam_ < t2, tau_lam_, t2)), t) - x_next_
        t3 = z_next - z_
        value = t3 * t3
        value2 = z_next * z_next
        total[0] += value
        total2[0] += value2


@kernel
def review__residual(first, last, total, total2, residual_0):
    value = sqrt(total[0]) * (real(1) / (real(0.01) * sqrt(total2[0])))
    residual_0[0] = value


def review(run, N, P, z, lam, from_tau_lam, tau, from_A_matrix, y, tau_lam, from_tau_lam2):
    """How far the state is from optimal."""
    x_next = run.empty(N)
    run.launch(step__x, (N,), 0, [N], [z, x_next])
    forward = run.empty(P)
    run.call(from_A_matrix.forward, forward, x_next)
    t = run.empty(P)
    run.launch(step__t, (P,), 0, [P], [forward, y, t])
    run.release(forward)
    adjoint = run.empty(N)
    run.call(from_A_matrix.adjoint, adjoint, t)
    run.release(t)
    total = run.empty()
    total2 = run.empty()
    run.launch(review__total, (N,), 0, [N], [z, lam, from_tau_lam, x_next, tau, adjoint, tau_lam, from_tau_lam2], [total, total2])
    run.release(x_next, adjoint)
    residual_0 = run.output('residual 0')
    run.launch(review__residual, (), None, [], [total, total2, residual_0])
    run.release(total, total2)
    return ['residual 0']


def signal(x):
    """The main result."""
    return {
        'signal': x,
    }


def predict(run, P, x, from_A_matrix):
    """The measurements that the result explains."""
    prediction_ = run.output('prediction', P)
    run.call(from_A_matrix.forward, prediction_, x)
    return ['prediction']


@kernel
def results__value(first, last, N, x, z, value, total):
    for i0 in simd(first, last):
        x_ = x[i0]
        t = where(isfinite(x_), real(0.0), real(1.0)) + where(isfinite(z[i0]), real(0.0), real(1.0))
        value2 = absolute(x_) + real(0.05) * (x_ * x_)
        value[0] += value2
        total[0] += t


@kernel
def results__value2(first, last, P, forward, y, value2):
    for i0 in simd(first, last):
        t = forward[i0] - y[i0]
        value = sqrt(real(1.0) + t * t) + real(-1.0)
        value2[0] += value


@kernel
def results__state_faults(first, last, total, value2, lam, value, state_faults, objective_):
    value3 = total[0]
    value4 = value2[0] + lam[0] * value[0]
    state_faults[0] = value3
    objective_[0] = value4


def results(run, P, N, x, from_A_matrix, y, lam, z):
    """The other results, the objective, and how much of the state is not finite."""
    forward = run.empty(P)
    run.call(from_A_matrix.forward, forward, x)
    value = run.empty()
    total = run.empty()
    run.launch(results__value, (N,), 0, [N], [x, z], [value, total])
    value2 = run.empty()
    run.launch(results__value2, (P,), 0, [P], [forward, y], [value2])
    run.release(forward)
    state_faults = run.output('state faults')
    objective_ = run.output('objective')
    run.launch(results__state_faults, (), None, [], [total, value2, lam, value, state_faults, objective_])
    run.release(total, value2, value)
    return ['objective', 'state faults']


def measure(true_x, from_A_matrix):
    """The measurements of a known signal, without noise."""
    return {
        'measured': from_A_matrix.forward(true_x),
    }


def function1_facts(real, P):
    """For testing pseudo_huber: its facts."""
    return {
        'length': real(P),
        'weight': real(1.0),
        'lipschitz': real(1.0),
    }


def function1_value(xp, point):
    """For testing pseudo_huber: its value."""
    value = views.total(xp.sqrt(1.0 + point * point) + -1.0, (-1,))
    return {
        'value': value,
    }


def function1_gradient(xp, point):
    """For testing pseudo_huber: its gradient."""
    t = xp.sqrt(1.0 + point * point)
    return {
        'gradient': xp.where(t > 0.0, 1 / t * point, 0.0),
    }


def function2_facts(real, N, lam):
    """For testing elastic: its facts."""
    return {
        'length': real(N),
        'weight': lam,
    }


def function2_value(xp, point):
    """For testing elastic: its value."""
    value = views.total(xp.absolute(point) + 0.05 * (point * point), (-1,))
    return {
        'value': value,
    }


def function2_prox(xp, step, point):
    """For testing elastic: its prox."""
    t = -step
    t2 = point < t
    t3 = xp.where(t2, t, point)
    t4 = step < t3
    return {
        'prox': 1 / (1.0 + 0.1 * step) * (point - xp.where(t4, step, t3)),
        'switch 0': t2,
        'switch 1': t4,
    }


@kernel
def start_tangent__z(first, last, D, first_direction, last_direction, N, from_A_matrix4, adjoint, dadjoint, z, dz, dx, x):
    from_A_matrix4_ = from_A_matrix4[0]
    for d in range(first_direction, last_direction):
        drow = d * N
        for i0 in simd(first, last):
            dt = from_A_matrix4_ * dadjoint[drow + i0]
            dz[drow + i0] = dt
            dx[drow + i0] = dt
    if has_final:
        for i0 in simd(first, last):
            t = from_A_matrix4_ * adjoint[i0]
            z[i0] = t
            x[i0] = t


def start_tangent(run, D, N, from_A_matrix4, y, from_A_matrix, dy):
    """The first state, with tangents."""
    adjoint = run.empty(N)
    run.call(from_A_matrix.adjoint, adjoint, y)
    dadjoint = run.empty(D, N)
    run.call(from_A_matrix.adjoint, dadjoint, dy)
    z = run.output('z', N)
    dz = run.output('dz', D, N)
    dx = run.output('dx', D, N)
    x = run.output('x', N)
    run.launch(start_tangent__z, (N,), 0, [D, N], [from_A_matrix4, adjoint, dadjoint, z, dz, dx, x])
    run.release(adjoint, dadjoint)
    return ['z', 'dz', 'x', 'dx']


def signal_tangent(x, dx):
    """The main result, with tangents."""
    return {
        'signal': x,
        'dsignal': dx,
    }


def predict_tangent(run, D, P, x, from_A_matrix, dx):
    """The measurements that the result explains, with tangents."""
    prediction_ = run.output('prediction', P)
    run.call(from_A_matrix.forward, prediction_, x)
    dprediction_ = run.output('dprediction', D, P)
    run.call(from_A_matrix.forward, dprediction_, dx)
    return ['prediction', 'dprediction']


def shapes(P, N):
    """The shapes that the free sizes imply."""
    return {
        'data A': (P, N),
        'data y': (P,),
        'output x': (N,),
        'size N': (N,),
        'size P': (P,),
        'state z': (N,),
        'state x': (N,),
    }


# What the runtime needs to know. If its own format is another, it compiles SOURCES again.
FORMAT = 5
OPTIONS = {'backend': 'numba', 'scheme': None, 'weighted': False}
MODEL = {
    'data': {
        'A': {'kind': 'real', 'axes': [('P', 'P'), ('N', 'N')], 'matrix': 'A_matrix'},
        'y': {'kind': 'real', 'axes': [('P', 'P')], 'slot': 'y'},
    },
    'sizes': {'N': 'N', 'P': 'P'},
    'derived_sizes': [],
    'params': {
        'lam': {
            'slot': 'lam', 'low': 0.0, 'high': None, 'default': None, 'used': True, 'degree': 0.0,
            'extent': 0.0, 'weighs_smooth': False,
        },
    },
    'choices': {},
    'seeds': {'y': 'dy', 'lam': 'dlam'},
    'observe': {
        'name': 'y', 'sigma': 'sigma', 'level': None, 'weight': None, 'fits_residual': True,
        'is_robust': True, 'operators': ['A'], 'has_matrix': True, 'channels': [], 'sample_axes': None,
        'sample_is_complex': False,
    },
    'outputs': {'x': 'real'},
    'truth': {'x': 'true_x'},
    'settings': {'tau': [('tau', 'held_tau')]},
    'direct': False,
    'adapted_states': [],
    'functions': {'function1': 'pseudo_huber(matrix(A) @ x - y)', 'function2': 'elastic(x, 0.1)'},
    'trial': {'point': 'point', 'step': 'step', 'slack': 'slack'},
    'scheme': 'davis_yin',
    'reason': 'as asked',
    'roles': [
        'f (smooth): pseudo_huber(matrix(A) @ x - y)', 'g (simple): box(x, -1, 1)',
        'h (simple): elastic(x, 0.1)',
    ],
    'tangent_states': {'dx': 'x', 'dz': 'z'},
}
PROGRAMS = [
    step, step_tangent, setup, absorb, prepare, prepare_tangent, normal, check_weights, factors, settings,
    start, review, signal, predict, results, measure, function1_facts, function1_value, function1_gradient,
    function2_facts, function2_value, function2_prox, start_tangent, signal_tangent, predict_tangent, shapes,
]

Solver = solver_class(globals())
