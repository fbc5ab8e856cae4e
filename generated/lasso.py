"""A solver written by `proxdsl compile` for the numba backend. Edit the model, not this file."""

from proxdsl.runtime import calls
from proxdsl.runtime.cpu import kernel
from proxdsl.runtime.cpu.scalars import absolute, has_final, isfinite, real, simd, sqrt, where
from proxdsl.runtime.loading import solver_class

# The model, and then any files that it imports.
SOURCES = {
    'lasso.prox': """\
# The lasso. A may be dense or sparse.
unknown x[N]
data    A[P, N]
param   lam

observe y[P] = matrix(A) @ x + noise(sigma)

F = 1/2 * sum_squares(matrix(A) @ x - y)
G = lam * norm1(x)

minimize F + G
scheme fista
""",
}

# The scheme is fista, as asked.
#
#     f (smooth): sum_squares(matrix(A) @ x - y)
#     g (simple): norm1(x)
#
#     setting gamma = 1 / where(f.lipschitz > 0, f.lipschitz, curvature)
#     state x = start
#     state z = start
#     state t = 1
#     state turn = 0
#     force = f.grad(z)
#     x' = g.prox(z - gamma * force, gamma)
#     t' = (1 + sqrt(1 + 4 * t^2)) / 2
#     z' = x' + where(t > 32 and abs(x') == 0, 0, (t - 1) / t' * (x' - x))
#     turn' = dot(z - x', x' - x)
#     adapt t = where(turn > 0 or t > 0.2 / sqrt(eps), 1, t)
#     residual unbalanced(x' - z, x, gamma * f.forces(z))
#     return x
#
# A name that starts with d is a tangent, with a first axis of D directions.


@kernel
def step__x(first, last, N, lam, gamma_lam, z, gamma, gram, from_y_A_matrix, t, x, turn_next):
    test = lam[0] > real(0.0)
    gamma_lam_ = gamma_lam[0]
    gamma_ = gamma[0]
    t_ = t[0]
    t_next = real(0.5) * (real(1.0) + sqrt(real(1.0) + real(4.0) * (t_ * t_)))
    test2 = (where(t_ > real(32.0), real(1.0), real(0.0)) == real(0.0)) == 0
    t4 = (t_ + real(-1.0)) * (real(1) / t_next)
    for i0 in simd(first, last):
        force = gram[i0] - from_y_A_matrix[i0]
        z_ = z[i0]
        t2 = z_ - gamma_ * force
        t3 = where(t2 > real(0.0), real(1.0), where(t2 < real(0.0), real(-1.0), real(0.0)))
        x_next = where(test, where(gamma_lam_ < absolute(t2), t2 - gamma_lam_ * t3, real(0.0)), t2)
        t5 = x_next - x[i0]
        z_next = x_next + where(test2 & (absolute(x_next) == real(0.0)), real(0.0), t4 * t5)
        value = (z_ - x_next) * t5
        x[i0] = x_next
        z[i0] = z_next
        turn_next[0] += value


@kernel
def step__turn(first, last, turn_next, t, turn):
    t_ = t[0]
    t_next = real(0.5) * (real(1.0) + sqrt(real(1.0) + real(4.0) * (t_ * t_)))
    value = turn_next[0]
    turn[0] = value
    t[0] = t_next


def step(run, N, lam, gamma_lam, z, gamma, from_A_matrix, from_y_A_matrix, t, x):
    """One iteration of fista."""
    gram = run.empty(N)
    run.call(from_A_matrix.gram, gram, z)
    turn_next = run.empty()
    run.launch(step__x, (N,), 0, [N], [lam, gamma_lam, z, gamma, gram, from_y_A_matrix, t, x], [turn_next])
    run.release(gram)
    turn = run.output('turn')
    run.launch(step__turn, (), None, [], [turn_next, t, turn])
    run.release(turn_next)
    return ['x', 't', 'z', 'turn']


@kernel
def step_tangent__x(first, last, D, first_direction, last_direction, N, lam, gamma_lam, z, gamma, gram, from_y_A_matrix, dz, dgram, dfrom_y_A_matrix, dgamma_lam, t, x, dx, turn_next):
    test = lam[0] > real(0.0)
    gamma_lam_ = gamma_lam[0]
    gamma_ = gamma[0]
    t_ = t[0]
    t_next = real(0.5) * (real(1.0) + sqrt(real(1.0) + real(4.0) * (t_ * t_)))
    test3 = (where(t_ > real(32.0), real(1.0), real(0.0)) == real(0.0)) == 0
    t4 = (t_ + real(-1.0)) * (real(1) / t_next)
    for d in range(first_direction, last_direction):
        final = d == D - 1
        drow = d * N
        dgamma_lam_ = dgamma_lam[d]
        for i0 in simd(first, last):
            force = gram[i0] - from_y_A_matrix[i0]
            dforce = dgram[drow + i0] - dfrom_y_A_matrix[drow + i0]
            z_ = z[i0]
            t2 = z_ - gamma_ * force
            test2 = gamma_lam_ < absolute(t2)
            t3 = where(t2 > real(0.0), real(1.0), where(t2 < real(0.0), real(-1.0), real(0.0)))
            x_next = where(test, where(test2, t2 - gamma_lam_ * t3, real(0.0)), t2)
            dt = dz[drow + i0] - gamma_ * dforce
            dx_next = where(test, where(test2, dt - dgamma_lam_ * t3, real(0.0)), dt)
            test4 = test3 & (absolute(x_next) == real(0.0))
            t5 = x_next - x[i0]
            z_next = x_next + where(test4, real(0.0), t4 * t5)
            dz_next = dx_next + where(test4, real(0.0), t4 * (dx_next - dx[drow + i0]))
            value = (z_ - x_next) * t5
            dx[drow + i0] = dx_next
            dz[drow + i0] = dz_next
            if has_final:
                x[i0] = where(final, x_next, x[i0])
                z[i0] = where(final, z_next, z[i0])
                turn_next[0] += where(final, value, real(0))


def step_tangent(run, D, N, lam, gamma_lam, z, gamma, from_A_matrix, from_y_A_matrix, dz, dfrom_y_A_matrix, dgamma_lam, t, x, dx):
    """One iteration of fista, with tangents."""
    gram = run.empty(N)
    run.call(from_A_matrix.gram, gram, z)
    dgram = run.empty(D, N)
    run.call(from_A_matrix.gram, dgram, dz)
    turn_next = run.empty()
    run.launch(step_tangent__x, (N,), 0, [D, N], [lam, gamma_lam, z, gamma, gram, from_y_A_matrix, dz, dgram, dfrom_y_A_matrix, dgamma_lam, t, x, dx], [turn_next])
    run.release(gram, dgram)
    turn = run.output('turn')
    run.launch(step__turn, (), None, [], [turn_next, t, turn])
    run.release(turn_next)
    return ['x', 'dx', 't', 'z', 'dz', 'turn']


def setup(like, real, xp, P, N, A_matrix, eps):
    """What depends on the data alone."""
    t = calls.Matrix(A_matrix, shape=(P, N), like=like, interleaved=False, name='A')
    t2 = real(t.norm())
    t3 = t2 * t2
    t4 = t3 > 0.0
    t5 = real(N)
    t6 = 50.0 * t3
    return {
        'from_A_matrix': t,
        'from_A_matrix2': t3,
        'from_A_matrix3': xp.where(t4, 1 / t3, 0.0),
        'from_sizes': 1 / t5,
        'from_A_matrix4': xp.where(t4, t3, 1.0),
        'from_eps': xp.where(eps > 1e-10, real(1e+19), 1e+154),
        'from_sizes2': xp.sqrt(t5),
        'from_A_matrix5': xp.where(t6 > 0.0, t6, xp.inf),
        'from_eps2': 0.2 * (1 / xp.sqrt(eps)),
        'from_eps3': 4.0 * eps,
    }


@kernel
def absorb__total(first, last, N, from_A_matrix3, from_y_A_matrix, total):
    from_A_matrix3_ = from_A_matrix3[0]
    for i0 in simd(first, last):
        t = from_A_matrix3_ * from_y_A_matrix[i0]
        value = t * t
        total[0] += value


@kernel
def absorb__from_A_matrix_y(first, last, total, from_sizes, from_A_matrix4, from_eps, from_sizes2, from_A_matrix_y3, from_A_matrix_y2, from_A_matrix_y):
    t = sqrt(total[0] * from_sizes[0])
    t2 = where(t > real(0.0), t, real(1.0))
    t3 = t2 * from_A_matrix4[0]
    from_eps_ = from_eps[0]
    test = (where(t3 < t2, t3, t2) * from_eps_ > real(3.0)) & (where(t2 < t3, t3, t2) * from_sizes2[0] < from_eps_)
    value = real(1) / t2
    value2 = where(test, real(1.0), real(0.0))
    from_A_matrix_y3[0] = value
    from_A_matrix_y2[0] = value2
    from_A_matrix_y[0] = t2


def absorb(run, N, y, from_A_matrix, from_A_matrix3, from_sizes, from_A_matrix4, from_eps, from_sizes2):
    """What depends on the measurements."""
    from_y_A_matrix = run.output('from_y_A_matrix', N)
    run.call(from_A_matrix.adjoint, from_y_A_matrix, y)
    total = run.empty()
    run.launch(absorb__total, (N,), 0, [N], [from_A_matrix3, from_y_A_matrix], [total])
    from_A_matrix_y3 = run.output('from_A_matrix_y3')
    from_A_matrix_y2 = run.output('from_A_matrix_y2')
    from_A_matrix_y = run.output('from_A_matrix_y')
    run.launch(absorb__from_A_matrix_y, (), None, [], [total, from_sizes, from_A_matrix4, from_eps, from_sizes2, from_A_matrix_y3, from_A_matrix_y2, from_A_matrix_y])
    run.release(total)
    return ['from_y_A_matrix', 'from_A_matrix_y', 'from_A_matrix_y2', 'from_A_matrix_y3']


def absorb_tangent(run, D, N, dy, from_A_matrix):
    """What depends on the measurements: tangents."""
    dfrom_y_A_matrix = run.output('dfrom_y_A_matrix', D, N)
    run.call(from_A_matrix.adjoint, dfrom_y_A_matrix, dy)
    return ['dfrom_y_A_matrix']


@kernel
def prepare__gamma_lam(first, last, gamma, lam, gamma_lam):
    value = gamma[0] * lam[0]
    gamma_lam[0] = value


def prepare(run, gamma, lam):
    """What depends on the params and settings."""
    gamma_lam = run.output('gamma_lam')
    run.launch(prepare__gamma_lam, (), None, [], [gamma, lam, gamma_lam])
    return ['gamma_lam']


@kernel
def prepare_tangent__dgamma_lam(first, last, D, gamma, dlam, dgamma_lam):
    for d in range(D):
        dvalue = gamma[0] * dlam[d]
        dgamma_lam[d] = dvalue


def prepare_tangent(run, D, gamma, dlam):
    """What depends on the params and settings: tangents."""
    dgamma_lam = run.output('dgamma_lam', D)
    run.launch(prepare_tangent__dgamma_lam, (), None, [D], [gamma, dlam, dgamma_lam])
    return ['dgamma_lam']


def normal(run, D, N, P, vector, from_A_matrix):
    """The operator after its adjoint."""
    dadjoint = run.empty(D, N)
    run.call(from_A_matrix.adjoint, dadjoint, vector)
    normal_ = run.output('normal', D, P)
    run.call(from_A_matrix.forward, normal_, dadjoint)
    run.release(dadjoint)
    return ['normal']


def check_weights(real, xp, lam, gamma, from_A_matrix2, from_A_matrix_y2):
    """What must hold, by what it means if it does not."""
    t = xp.where((gamma > 0.0) & (gamma * from_A_matrix2 <= 1.0001), real(0.0), 1.0)
    return {
        'the weight of norm1(x) must not be negative: the problem would not be convex': xp.where(lam >= 0.0, real(1.0), 0.0),
        'the weight of norm1(x) must be finite': xp.where(xp.isfinite(lam), real(1.0), 0.0),
        'the scheme fista needs 0 < gamma and gamma * f.lipschitz <= 1.0001': xp.where(t == 0.0, real(1.0), 0.0),
        'the unknowns, or the forces on them, are too large or too small to be squared. Pass dtype="float64", or use other units': from_A_matrix_y2,
    }


def factors(real):
    """What multiplies each param in the balance of the terms."""
    return {
        'lam': real(1.0),
    }


@kernel
def settings__checks_hold(first, last, lam, held_gamma, from_A_matrix2, from_A_matrix5, from_A_matrix_y3, from_A_matrix_y2, from_A_matrix_y, checks_hold, spread_, gamma):
    lam_ = lam[0]
    t = where(lam_ >= real(0.0), real(1.0), real(0.0)) * where(isfinite(lam_), real(1.0), real(0.0))
    held_gamma_ = held_gamma[0]
    from_A_matrix2_ = from_A_matrix2[0]
    from_A_matrix5_ = from_A_matrix5[0]
    t2 = lam_ * from_A_matrix_y3[0]
    t3 = from_A_matrix2_ + where(from_A_matrix5_ < t2, from_A_matrix5_, t2)
    t4 = real(1) / where(from_A_matrix2_ > real(0.0), from_A_matrix2_, where(t3 > real(0.0), t3, real(1.0)))
    t5 = where(isfinite(held_gamma_), held_gamma_, t4)
    test = where((t5 > real(0.0)) & (t5 * from_A_matrix2_ <= real(1.0001)), real(0.0), real(1.0)) == real(0.0)
    value = t * where(test, real(1.0), real(0.0)) * from_A_matrix_y2[0]
    value2 = from_A_matrix_y[0]
    checks_hold[0] = value
    spread_[0] = value2
    gamma[0] = t5


def settings(run, held_gamma, from_A_matrix2, from_A_matrix5, lam, from_A_matrix_y3, from_A_matrix_y, from_A_matrix_y2):
    """The settings that are not held."""
    checks_hold = run.output('checks hold')
    spread_ = run.output('spread')
    gamma = run.output('gamma')
    run.launch(settings__checks_hold, (), None, [], [lam, held_gamma, from_A_matrix2, from_A_matrix5, from_A_matrix_y3, from_A_matrix_y2, from_A_matrix_y, checks_hold, spread_, gamma])
    return ['gamma', 'spread', 'checks hold']


@kernel
def start__x(first, last, N, from_A_matrix3, from_y_A_matrix, x, z):
    from_A_matrix3_ = from_A_matrix3[0]
    for i0 in simd(first, last):
        t = from_A_matrix3_ * from_y_A_matrix[i0]
        x[i0] = t
        z[i0] = t


@kernel
def start__turn(first, last, turn, t):
    value = real(0.0)
    value2 = real(1.0)
    turn[0] = value
    t[0] = value2


def start(run, N, from_A_matrix3, from_y_A_matrix):
    """The first state."""
    x = run.output('x', N)
    z = run.output('z', N)
    run.launch(start__x, (N,), 0, [N], [from_A_matrix3, from_y_A_matrix, x, z])
    turn = run.output('turn')
    t = run.output('t')
    run.launch(start__turn, (), None, [], [turn, t])
    return ['x', 'z', 't', 'turn']


@kernel
def adapt__t(first, last, turn, from_eps2, t):
    t_ = t[0]
    value = where((turn[0] > real(0.0)) | (from_eps2[0] < t_), real(1.0), t_)
    t[0] = value


def adapt(run, turn, from_eps2, t):
    """New settings, from how the state has moved."""
    run.launch(adapt__t, (), None, [], [turn, from_eps2, t])
    return ['t']


@kernel
def review__total(first, last, N, x, total):
    for i0 in simd(first, last):
        x_ = x[i0]
        value = x_ * x_
        total[0] += value


@kernel
def review__total2(first, last, N, lam, gamma_lam, z, gamma, gram, from_y_A_matrix, total2, total3):
    test = lam[0] > real(0.0)
    gamma_lam_ = gamma_lam[0]
    gamma_ = gamma[0]
    for i0 in simd(first, last):
        force = gram[i0] - from_y_A_matrix[i0]
        z_ = z[i0]
        t = z_ - gamma_ * force
        t2 = where(t > real(0.0), real(1.0), where(t < real(0.0), real(-1.0), real(0.0)))
        x_next = where(test, where(gamma_lam_ < absolute(t), t - gamma_lam_ * t2, real(0.0)), t)
        t3 = x_next - z_
        value = t3 * t3
        value2 = force * force
        total2[0] += value
        total3[0] += value2


@kernel
def review__residual(first, last, total2, from_eps3, total, gamma, total3, residual_0):
    t = sqrt(total[0])
    t2 = sqrt(total2[0]) - from_eps3[0] * t
    value = where(t2 < real(0.0), real(0.0), t2) * (real(1) / (gamma[0] * sqrt(total3[0]) + real(1e-07) * t))
    residual_0[0] = value


def review(run, N, lam, gamma_lam, z, gamma, from_A_matrix, from_y_A_matrix, from_eps3, x):
    """How far the state is from optimal."""
    gram = run.empty(N)
    run.call(from_A_matrix.gram, gram, z)
    total = run.empty()
    run.launch(review__total, (N,), 0, [N], [x], [total])
    total2 = run.empty()
    total3 = run.empty()
    run.launch(review__total2, (N,), 0, [N], [lam, gamma_lam, z, gamma, gram, from_y_A_matrix], [total2, total3])
    run.release(gram)
    residual_0 = run.output('residual 0')
    run.launch(review__residual, (), None, [], [total2, from_eps3, total, gamma, total3, residual_0])
    run.release(total2, total, total3)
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
        value2 = absolute(x_)
        value[0] += value2
        total[0] += t


@kernel
def results__value2(first, last, P, forward, y, value2):
    for i0 in simd(first, last):
        t = forward[i0] - y[i0]
        value = t * t
        value2[0] += value


@kernel
def results__state_faults(first, last, total, t, turn, value2, lam, value, state_faults, objective_):
    t2 = where(isfinite(t[0]), real(0.0), real(1.0)) + where(isfinite(turn[0]), real(0.0), real(1.0))
    value3 = total[0] + t2
    value4 = real(0.5) * value2[0] + lam[0] * value[0]
    state_faults[0] = value3
    objective_[0] = value4


def results(run, P, N, x, from_A_matrix, y, lam, z, t, turn):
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
    run.launch(results__state_faults, (), None, [], [total, t, turn, value2, lam, value, state_faults, objective_])
    run.release(total, value2, value)
    return ['objective', 'state faults']


def measure(true_x, from_A_matrix):
    """The measurements of a known signal, without noise."""
    return {
        'measured': from_A_matrix.forward(true_x),
    }


@kernel
def start_tangent__x(first, last, D, first_direction, last_direction, N, from_A_matrix3, from_y_A_matrix, dfrom_y_A_matrix, x, dx, dz, z):
    from_A_matrix3_ = from_A_matrix3[0]
    for d in range(first_direction, last_direction):
        drow = d * N
        for i0 in simd(first, last):
            dt = from_A_matrix3_ * dfrom_y_A_matrix[drow + i0]
            dx[drow + i0] = dt
            dz[drow + i0] = dt
    if has_final:
        for i0 in simd(first, last):
            t = from_A_matrix3_ * from_y_A_matrix[i0]
            x[i0] = t
            z[i0] = t


def start_tangent(run, D, N, from_A_matrix3, from_y_A_matrix, dfrom_y_A_matrix):
    """The first state, with tangents."""
    x = run.output('x', N)
    dx = run.output('dx', D, N)
    dz = run.output('dz', D, N)
    z = run.output('z', N)
    run.launch(start_tangent__x, (N,), 0, [D, N], [from_A_matrix3, from_y_A_matrix, dfrom_y_A_matrix, x, dx, dz, z])
    turn = run.output('turn')
    t = run.output('t')
    run.launch(start__turn, (), None, [], [turn, t])
    return ['x', 'dx', 'z', 'dz', 't', 'turn']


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
        'state x': (N,),
        'state z': (N,),
        'state t': (),
        'state turn': (),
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
            'slot': 'lam', 'low': 0.0, 'high': None, 'default': None, 'used': True, 'degree': 1.0,
            'extent': 0.0, 'weighs_smooth': False,
        },
    },
    'choices': {},
    'seeds': {'y': 'dy', 'lam': 'dlam'},
    'observe': {
        'name': 'y', 'sigma': 'sigma', 'level': None, 'weight': None, 'fits_residual': True,
        'is_robust': False, 'operators': ['A'], 'has_matrix': True, 'channels': [], 'sample_axes': None,
        'sample_is_complex': False,
    },
    'outputs': {'x': 'real'},
    'truth': {'x': 'true_x'},
    'settings': {'gamma': [('gamma', 'held_gamma')]},
    'direct': False,
    'adapted_states': ['t'],
    'scheme': 'fista',
    'reason': 'as asked',
    'roles': ['f (smooth): sum_squares(matrix(A) @ x - y)', 'g (simple): norm1(x)'],
    'tangent_states': {'dx': 'x', 'dz': 'z'},
}
PROGRAMS = [
    step, step_tangent, setup, absorb, absorb_tangent, prepare, prepare_tangent, normal, check_weights,
    factors, settings, start, adapt, review, signal, predict, results, measure, start_tangent, signal_tangent,
    predict_tangent, shapes,
]

Solver = solver_class(globals())
