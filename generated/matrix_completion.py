"""A solver written by `proxdsl compile` for the numba backend. Edit the model, not this file."""

from proxdsl.runtime import calls, views
from proxdsl.runtime.cpu import kernel
from proxdsl.runtime.cpu.scalars import absolute, isfinite, read, real, simd, sqrt, where
from proxdsl.runtime.loading import solver_class

# The model, and then any files that it imports.
SOURCES = {
    'matrix_completion.prox': """\
# A low-rank table from some of its cells.
unknown x[R, K]
param   lam

observe y[R, K] = x + noise(sigma) where finite(y)

minimize misfit(y) + lam * nuclear(x)
""",
}

# The scheme is douglas_rachford, chosen because the objective has two parts, each with an exact prox.
#
#     f (simple): nuclear(x)
#     g[1] (simple): misfit(y)
#
#     setting gamma = typical
#     setting relax = 1.6
#     state x = start
#     state u[i] = zeros(start)
#     typical = 1 / (sqrt(f.curvature) * sqrt(max[i](g[i].curvature)))
#     Q = sum[i](1)
#     copies[i] = count(u[i]) / count(x)
#     w[i] = g[i].prox(x - gamma * u[i], gamma)
#     z[i] = x + relax * (w[i] - x) + gamma * u[i]
#     x' = f.prox(sum[i](z[i]) / Q, gamma / Q)
#     u[i]' = (z[i] - x') / gamma
#     adapt gamma = towards(gamma, norm(moved(x)) * sqrt(Q / sum[i](norm(moved(u[i]))^2 / copies[i])), typical)
#     residual unbalanced(x' - x, x, gamma * sqrt(sum[i](norm(u[i]')^2 / copies[i])) / Q)
#     residual norm(w[i] - x') / (spread * sqrt(count(u[i])))
#     return x
#
# A name that starts with d is a tangent, with a first axis of D directions.


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step__z(first, last, R, K, x, relax, gamma, weight, u, y, z):
    gamma_ = gamma[0]
    relax_ = relax[0]
    for i0 in range(first, last):
        row = i0 * K
        for i1 in simd(0, K):
            weight_ = weight[row + i1]
            t = real(1.0) + gamma_ * weight_
            x_ = x[row + i1]
            t2 = gamma_ * u[row + i1]
            w = where(t > real(0.0), real(1) / t, real(0.0)) * (x_ - t2 + gamma_ * (weight_ * y[row + i1]))
            z2 = x_ + relax_ * (w - x_) + t2
            z[row + i1] = z2


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step__x(first, last, R, K, lam, shrink_singular, z, one_over_gamma, x, u):
    test = lam[0] > real(0.0)
    one_over_gamma_ = one_over_gamma[0]
    for i0 in range(first, last):
        row = i0 * K
        for i1 in simd(0, K):
            z_ = z[row + i1]
            x_next = where(test, shrink_singular[row + i1], z_)
            u_next = one_over_gamma_ * (z_ - x_next)
            x[row + i1] = x_next
            u[row + i1] = u_next


def step(run, R, K, lam, x, relax, gamma, weight, u, y, gamma_lam, one_over_gamma):
    """One iteration of douglas_rachford."""
    z = run.empty(R, K)
    run.launch(step__z, (R, K), 0, [R, K], [x, relax, gamma, weight, u, y, z])
    svd = run.empty((K + R + 1)*min(K, R))
    run.call(calls.svd, svd, z, interleaved=False)
    shrink_singular = run.empty(R, K)
    run.call(calls.shrink_singular, shrink_singular, svd, gamma_lam, shape=(R, K), interleaved=False)
    run.release(svd)
    run.launch(step__x, (R, K), 0, [R, K], [lam, shrink_singular, z, one_over_gamma, x, u])
    run.release(shrink_singular, z)
    return ['x', 'u']


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step_tangent__z(first, last, D, R, K, x, relax, gamma, weight, u, y, dx, du, dy, z, dz):
    gamma_ = gamma[0]
    relax_ = relax[0]
    for i0 in range(first, last):
        row = i0 * K
        for d in range(D):
            drow = d * K * R + row
            for i1 in simd(0, K):
                weight_ = weight[row + i1]
                t = real(1.0) + gamma_ * weight_
                t2 = where(t > real(0.0), real(1) / t, real(0.0))
                x_ = x[row + i1]
                t3 = gamma_ * u[row + i1]
                w = t2 * (x_ - t3 + gamma_ * (weight_ * y[row + i1]))
                dx_ = dx[drow + i1]
                dt = gamma_ * du[drow + i1]
                dw = t2 * (dx_ - dt + gamma_ * (weight_ * dy[drow + i1]))
                z2 = x_ + relax_ * (w - x_) + t3
                dz2 = dx_ + relax_ * (dw - dx_) + dt
                z[row + i1] = z2
                dz[drow + i1] = dz2


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def step_tangent__x(first, last, D, R, K, lam, shrink_singular, z, dshrink_singular_tangent, dz, one_over_gamma, x, dx, u, du):
    test = lam[0] > real(0.0)
    one_over_gamma_ = one_over_gamma[0]
    for i0 in range(first, last):
        row = i0 * K
        for d in range(D):
            drow = d * K * R + row
            for i1 in simd(0, K):
                dz_ = dz[drow + i1]
                dx_next = where(test, dshrink_singular_tangent[drow + i1], dz_)
                du_next = one_over_gamma_ * (dz_ - dx_next)
                dx[drow + i1] = dx_next
                du[drow + i1] = du_next
    for i0 in range(first, last):
        row = i0 * K
        for i1 in simd(0, K):
            z_ = z[row + i1]
            x_next = where(test, shrink_singular[row + i1], z_)
            u_next = one_over_gamma_ * (z_ - x_next)
            x[row + i1] = x_next
            u[row + i1] = u_next


def step_tangent(run, D, R, K, lam, x, relax, gamma, weight, u, y, gamma_lam, dx, du, dy, dgamma_lam, one_over_gamma):
    """One iteration of douglas_rachford, with tangents."""
    z = run.empty(R, K)
    dz = run.empty(D, R, K)
    run.launch(step_tangent__z, (R, K), 0, [D, R, K], [x, relax, gamma, weight, u, y, dx, du, dy, z, dz])
    svd = run.empty((K + R + 1)*min(K, R))
    run.call(calls.svd, svd, z, interleaved=False)
    shrink_singular = run.empty(R, K)
    run.call(calls.shrink_singular, shrink_singular, svd, gamma_lam, shape=(R, K), interleaved=False)
    dshrink_singular_tangent = run.empty(D, R, K)
    run.call(calls.shrink_singular_tangent, dshrink_singular_tangent, svd, gamma_lam, dz, dgamma_lam, shape=(R, K), interleaved=False)
    run.release(svd)
    run.launch(step_tangent__x, (R, K), 0, [D, R, K], [lam, shrink_singular, z, dshrink_singular_tangent, dz, one_over_gamma, x, dx, u, du])
    run.release(shrink_singular, z, dshrink_singular_tangent, dz)
    return ['x', 'dx', 'u', 'du']


def setup(real, xp, K, R, weight, eps):
    """What depends on the data alone."""
    R2 = R // 256
    K2 = (K*R) // 65536
    t = real(K*R)
    t2 = 1 / t
    copies = t * t2
    t3 = xp.where(weight > 0.0, real(1.0), 0.0)
    t4 = views.total(t3 * t3, (-2, -1))
    t5 = calls.largest(weight, rank=2)
    t6 = 50.0 * t5
    return {
        'from_sizes': 0.0001 * t,
        'from_weight': t4,
        'from_weight2': 1 / t4,
        'from_sizes2': t2,
        'from_weight3': t5,
        'from_weight4': xp.where(t5 > 0.0, t5, 1.0),
        'from_eps': xp.where(eps > 1e-10, real(1e+19), 1e+154),
        'from_sizes3': xp.sqrt(t),
        'from_weight5': xp.where(t6 > 0.0, t6, xp.inf),
        'from_sizes4': xp.where(real(min(1, K2, R2)) > 0.0, real(1.391805812445612), 1.0),
        'one_over_copies': 1 / copies,
        'from_eps2': 4.0 * eps,
    }


@kernel.reaching()
def absorb__total(first, last, R, K, weight, y, total):
    for i0 in range(first, last):
        row = i0 * K
        for i1 in simd(0, K):
            t = where(weight[row + i1] > real(0.0), real(1.0), real(0.0))
            value = t * (t * y[row + i1])
            total[i0] += value


@kernel.reaching()
def absorb__total2(first, last, R, K, weight, y, from_sizes, from_weight, total, from_weight2, total2):
    t2 = where(from_sizes[0] < from_weight[0], total[0] * from_weight2[0], real(0.0))
    for i0 in range(first, last):
        row = i0 * K
        for i1 in simd(0, K):
            t = where(weight[row + i1] > real(0.0), real(1.0), real(0.0))
            t3 = t * y[row + i1] - t2 * t
            value = t3 * t3
            total2[i0] += value


@kernel
def absorb__from_weight_y(first, last, total2, from_sizes2, from_sizes, from_weight, total, from_weight2, from_sizes3, from_weight4, from_eps, from_weight_y5, from_weight_y4, from_weight_y3, from_weight_y2, from_weight_y):
    t = where(from_sizes[0] < from_weight[0], total[0] * from_weight2[0], real(0.0))
    t2 = sqrt(total2[0] * from_sizes2[0]) + real(1e-05) * absolute(t)
    t3 = where(t2 > real(0.0), t2, real(1.0))
    from_sizes3_ = from_sizes3[0]
    t4 = t3 * from_weight4[0]
    from_eps_ = from_eps[0]
    test = (where(t4 < t3, t4, t3) * from_eps_ > real(3.0)) & (where(t3 < t4, t4, t3) * from_sizes3_ < from_eps_)
    value = real(1) / (t3 * from_sizes3_)
    value2 = real(1) / t3
    value3 = where(test, real(1.0), real(0.0))
    from_weight_y5[0] = value
    from_weight_y4[0] = value2
    from_weight_y3[0] = value3
    from_weight_y2[0] = t3
    from_weight_y[0] = t


def absorb(run, R, K, from_sizes, from_weight, weight, y, from_weight2, from_sizes2, from_weight4, from_eps, from_sizes3):
    """What depends on the measurements."""
    total = run.empty()
    run.launch(absorb__total, (R, K), 0, [R, K], [weight, y], [total])
    total2 = run.empty()
    run.launch(absorb__total2, (R, K), 0, [R, K], [weight, y, from_sizes, from_weight, total, from_weight2], [total2])
    from_weight_y5 = run.output('from_weight_y5')
    from_weight_y4 = run.output('from_weight_y4')
    from_weight_y3 = run.output('from_weight_y3')
    from_weight_y2 = run.output('from_weight_y2')
    from_weight_y = run.output('from_weight_y')
    run.launch(absorb__from_weight_y, (), None, [], [total2, from_sizes2, from_sizes, from_weight, total, from_weight2, from_sizes3, from_weight4, from_eps, from_weight_y5, from_weight_y4, from_weight_y3, from_weight_y2, from_weight_y])
    run.release(total2, total)
    return ['from_weight_y', 'from_weight_y2', 'from_weight_y3', 'from_weight_y4', 'from_weight_y5']


@kernel.reaching()
def absorb_tangent__dtotal(first, last, D, R, K, weight, dy, dtotal):
    for i0 in range(first, last):
        row = i0 * K
        for d in range(D):
            drow = d * K * R + row
            for i1 in simd(0, K):
                t = where(weight[row + i1] > real(0.0), real(1.0), real(0.0))
                dvalue = t * (t * dy[drow + i1])
                dtotal[i0 * D + d] += dvalue


@kernel
def absorb_tangent__dfrom_weight_y(first, last, D, from_sizes, from_weight, from_weight2, dtotal, dfrom_weight_y):
    for d in range(D):
        dvalue = where(from_sizes[0] < from_weight[0], from_weight2[0] * dtotal[d], real(0.0))
        dfrom_weight_y[d] = dvalue


def absorb_tangent(run, D, R, K, from_sizes, from_weight, from_weight2, weight, dy):
    """What depends on the measurements: tangents."""
    dtotal = run.empty(D)
    run.launch(absorb_tangent__dtotal, (R, K), 0, [D, R, K], [weight, dy], [dtotal])
    dfrom_weight_y = run.output('dfrom_weight_y', D)
    run.launch(absorb_tangent__dfrom_weight_y, (), None, [D], [from_sizes, from_weight, from_weight2, dtotal, dfrom_weight_y])
    run.release(dtotal)
    return ['dfrom_weight_y']


@kernel
def prepare__from_typical(first, last, from_weight5, lam, from_weight_y4, from_weight3, gamma, from_typical2, from_typical, one_over_gamma, gamma_lam):
    from_weight5_ = from_weight5[0]
    lam_ = lam[0]
    t = lam_ * from_weight_y4[0]
    t2 = where(from_weight5_ < t, from_weight5_, t)
    from_weight3_ = from_weight3[0]
    t3 = from_weight3_ + t2
    t4 = real(0.1) * where(t3 > real(0.0), t3, real(1.0))
    t5 = sqrt(where(t2 > real(0.0), t2, t4)) * sqrt(where(from_weight3_ > real(0.0), from_weight3_, t4))
    typical = real(1) / t5
    gamma_ = gamma[0]
    value = real(1e-12) * typical
    value2 = real(100000000.0) * typical
    value3 = real(1) / gamma_
    value4 = gamma_ * lam_
    from_typical2[0] = value
    from_typical[0] = value2
    one_over_gamma[0] = value3
    gamma_lam[0] = value4


def prepare(run, gamma, lam, from_weight5, from_weight_y4, from_weight3):
    """What depends on the params and settings."""
    from_typical2 = run.output('from_typical2')
    from_typical = run.output('from_typical')
    one_over_gamma = run.output('one_over_gamma')
    gamma_lam = run.output('gamma_lam')
    run.launch(prepare__from_typical, (), None, [], [from_weight5, lam, from_weight_y4, from_weight3, gamma, from_typical2, from_typical, one_over_gamma, gamma_lam])
    return ['gamma_lam', 'one_over_gamma', 'from_typical', 'from_typical2']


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


def check_weights(real, xp, lam, gamma, relax, from_weight_y3):
    """What must hold, by what it means if it does not."""
    t = xp.where(((gamma > 0.0) & (relax > 0.0)) & (relax < 2.0), real(0.0), 1.0)
    return {
        'the weight of nuclear(x) must not be negative: the problem would not be convex': xp.where(lam >= 0.0, real(1.0), 0.0),
        'the weight of nuclear(x) must be finite': xp.where(xp.isfinite(lam), real(1.0), 0.0),
        'the scheme douglas_rachford needs gamma > 0 and 0 < relax and relax < 2': xp.where(t == 0.0, real(1.0), 0.0),
        'the unknowns, or the forces on them, are too large or too small to be squared. Pass dtype="float64", or use other units': from_weight_y3,
    }


def factors(real):
    """What multiplies each param in the balance of the terms."""
    return {
        'lam': real(1.0),
    }


@kernel
def settings__checks_hold(first, last, lam, held_gamma, from_weight5, from_weight_y4, from_weight3, held_relax, from_weight_y3, from_weight_y2, checks_hold, spread_, relax, gamma):
    from_weight5_ = from_weight5[0]
    lam_ = lam[0]
    t = lam_ * from_weight_y4[0]
    t2 = where(from_weight5_ < t, from_weight5_, t)
    from_weight3_ = from_weight3[0]
    t3 = from_weight3_ + t2
    t4 = real(0.1) * where(t3 > real(0.0), t3, real(1.0))
    t5 = sqrt(where(t2 > real(0.0), t2, t4)) * sqrt(where(from_weight3_ > real(0.0), from_weight3_, t4))
    typical = real(1) / t5
    t6 = where(lam_ >= real(0.0), real(1.0), real(0.0)) * where(isfinite(lam_), real(1.0), real(0.0))
    held_gamma_ = held_gamma[0]
    t7 = where(isfinite(held_gamma_), held_gamma_, typical)
    held_relax_ = held_relax[0]
    t8 = where(isfinite(held_relax_), held_relax_, real(1.6))
    t9 = where(((t7 > real(0.0)) & (t8 > real(0.0))) & (t8 < real(2.0)), real(0.0), real(1.0))
    value = t6 * where(t9 == real(0.0), real(1.0), real(0.0)) * from_weight_y3[0]
    value2 = from_weight_y2[0]
    checks_hold[0] = value
    spread_[0] = value2
    relax[0] = t8
    gamma[0] = t7


def settings(run, held_gamma, from_weight5, lam, from_weight_y4, from_weight3, held_relax, from_weight_y2, from_weight_y3):
    """The settings that are not held."""
    checks_hold = run.output('checks hold')
    spread_ = run.output('spread')
    relax = run.output('relax')
    gamma = run.output('gamma')
    run.launch(settings__checks_hold, (), None, [], [lam, held_gamma, from_weight5, from_weight_y4, from_weight3, held_relax, from_weight_y3, from_weight_y2, checks_hold, spread_, relax, gamma])
    return ['gamma', 'relax', 'spread', 'checks hold']


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start__x(first, last, R, K, weight, y, from_weight_y, x, u):
    from_weight_y_ = from_weight_y[0]
    value2 = real(0.0)
    for i0 in range(first, last):
        row = i0 * K
        for i1 in simd(0, K):
            t = where(weight[row + i1] > real(0.0), real(1.0), real(0.0))
            value = t * y[row + i1] - from_weight_y_ * t + from_weight_y_
            x[row + i1] = value
            u[row + i1] = value2


@kernel.joining(top=0, bottom=0)
@kernel.reaching()
def start__u_before(first, last, n, K, u_before):
    value = real(0.0)
    for i0 in range(first, last):
        row = i0 * K
        for i1 in simd(0, K):
            u_before[row + i1] = value


@kernel
def start__x_before(first, last, n, K, n2, R, n3, n4, n5, n6, n7, n8, x, x_before):
    test = real(n3) > real(0.0)
    for i0 in range(first, last):
        inside = i0 * n2 < R
        row = i0 * n2 * K
        inside2 = i0 * n2 + n3 < R
        row2 = i0 * n2 * K + n3 * K
        inside3 = i0 * n2 + n4 < R
        row3 = i0 * n2 * K + n4 * K
        inside4 = i0 * n2 + n5 < R
        row4 = i0 * n2 * K + n5 * K
        inside5 = i0 * n2 + n6 < R
        row5 = i0 * n2 * K + n6 * K
        inside6 = i0 * n2 + n7 < R
        row6 = i0 * n2 * K + n7 * K
        inside7 = i0 * n2 + n8 < R
        row7 = i0 * n2 * K + n8 * K
        row8 = i0 * K
        for i1 in simd(0, K):
            t = read(x, row2 + i1, inside2) + read(x, row3 + i1, inside3) + real(-0.5857864376269049) * read(x, row4 + i1, inside4)
            t2 = t + real(-0.5857864376269049) * read(x, row5 + i1, inside5) + read(x, row6 + i1, inside6)
            t3 = read(x, row + i1, inside) + where(test, t2 + real(-0.5857864376269049) * read(x, row7 + i1, inside7), real(0.0))
            x_before[row8 + i1] = t3


def start(run, R, K, weight, y, from_weight_y):
    """The first state."""
    R2 = R // 256
    K2 = (K*R) // 65536
    K3 = (R + 6*min(1, K2, R2)) // (6*min(1, K2, R2) + 1)
    x = run.output('x', R, K)
    u = run.output('u', R, K)
    run.launch(start__x, (R, K), 0, [R, K], [weight, y, from_weight_y, x, u])
    u_before = run.output('u_before', K3, K)
    run.launch(start__u_before, (K3, K), 0, [K3, K], [u_before])
    x_before = run.output('x_before', K3, K)
    run.launch(start__x_before, (K3, K), 0, [K3, K, 6*min(1, K2, R2) + 1, R, min(1, K2, R2), 2*min(1, K2, R2), 3*min(1, K2, R2), 4*min(1, K2, R2), 5*min(1, K2, R2), 6*min(1, K2, R2)], [x, x_before])
    return ['x', 'u', 'x_before', 'u_before']


@kernel
def adapt__x_before(first, last, n, K, n2, R, n3, n4, n5, n6, n7, n8, x, x_before, u, u_before, total, total2):
    test = real(n3) > real(0.0)
    for i0 in range(first, last):
        inside = i0 * n2 < R
        row = i0 * n2 * K
        inside2 = i0 * n2 + n3 < R
        row2 = i0 * n2 * K + n3 * K
        inside3 = i0 * n2 + n4 < R
        row3 = i0 * n2 * K + n4 * K
        inside4 = i0 * n2 + n5 < R
        row4 = i0 * n2 * K + n5 * K
        inside5 = i0 * n2 + n6 < R
        row5 = i0 * n2 * K + n6 * K
        inside6 = i0 * n2 + n7 < R
        row6 = i0 * n2 * K + n7 * K
        inside7 = i0 * n2 + n8 < R
        row7 = i0 * n2 * K + n8 * K
        row8 = i0 * K
        for i1 in simd(0, K):
            t = read(x, row2 + i1, inside2) + read(x, row3 + i1, inside3) + real(-0.5857864376269049) * read(x, row4 + i1, inside4)
            t2 = t + real(-0.5857864376269049) * read(x, row5 + i1, inside5) + read(x, row6 + i1, inside6)
            t3 = read(x, row + i1, inside) + where(test, t2 + real(-0.5857864376269049) * read(x, row7 + i1, inside7), real(0.0))
            t4 = t3 - x_before[row8 + i1]
            t5 = read(u, row2 + i1, inside2) + read(u, row3 + i1, inside3) + real(-0.5857864376269049) * read(u, row4 + i1, inside4)
            t6 = t5 + real(-0.5857864376269049) * read(u, row5 + i1, inside5) + read(u, row6 + i1, inside6)
            t7 = read(u, row + i1, inside) + where(test, t6 + real(-0.5857864376269049) * read(u, row7 + i1, inside7), real(0.0))
            t8 = t7 - u_before[row8 + i1]
            value = t4 * t4
            value2 = t8 * t8
            x_before[row8 + i1] = t3
            total[0] += value
            u_before[row8 + i1] = t7
            total2[0] += value2


@kernel
def adapt__next_held_gamma(first, last, from_typical, from_sizes4, total, total2, one_over_copies, one_over_gamma, gamma, from_typical2, next_held_gamma):
    from_typical_ = from_typical[0]
    from_sizes4_ = from_sizes4[0]
    t = sqrt(from_sizes4_ * total[0]) * sqrt(real(1) / (from_sizes4_ * total2[0] * one_over_copies[0]))
    t2 = where(t >= real(0.0), t * one_over_gamma[0], real(1.0))
    t3 = sqrt(t2)
    t4 = sqrt(t3)
    t5 = real(0.25) * t2
    t6 = where(t4 < t5, t5, t4)
    t7 = where(t6 < t3, t6, t3)
    t8 = where(t7 < real(0.25), real(0.25), t7)
    t9 = where(t8 > real(4.0), real(4.0), t8) * gamma[0]
    from_typical2_ = from_typical2[0]
    t10 = where(t9 < from_typical2_, from_typical2_, t9)
    value = where(from_typical_ < t10, from_typical_, t10)
    next_held_gamma[0] = value


def adapt(run, K, R, from_typical, from_sizes4, x, x_before, u, u_before, one_over_copies, one_over_gamma, gamma, from_typical2):
    """New settings, from how the state has moved."""
    R2 = R // 256
    K2 = (K*R) // 65536
    K3 = (R + 6*min(1, K2, R2)) // (6*min(1, K2, R2) + 1)
    total = run.empty()
    total2 = run.empty()
    run.launch(adapt__x_before, (K3, K), 0, [K3, K, 6*min(1, K2, R2) + 1, R, min(1, K2, R2), 2*min(1, K2, R2), 3*min(1, K2, R2), 4*min(1, K2, R2), 5*min(1, K2, R2), 6*min(1, K2, R2)], [x, x_before, u, u_before], [total, total2])
    next_held_gamma = run.output('next held_gamma')
    run.launch(adapt__next_held_gamma, (), None, [], [from_typical, from_sizes4, total, total2, one_over_copies, one_over_gamma, gamma, from_typical2, next_held_gamma])
    run.release(total, total2)
    return ['next held_gamma', 'x_before', 'u_before']


@kernel.reaching()
def review__w(first, last, R, K, gamma, weight, x, u, y, relax, w, z, total, w_rows):
    gamma_ = gamma[0]
    relax_ = relax[0]
    for i0 in range(first, last):
        row = i0 * K
        row2 = w_rows[i0]
        for i1 in simd(0, K):
            weight_ = weight[row + i1]
            t = real(1.0) + gamma_ * weight_
            x_ = x[row + i1]
            t2 = gamma_ * u[row + i1]
            w2 = where(t > real(0.0), real(1) / t, real(0.0)) * (x_ - t2 + gamma_ * (weight_ * y[row + i1]))
            z2 = x_ + relax_ * (w2 - x_) + t2
            value = x_ * x_
            w[row2 + i1] = w2
            z[row + i1] = z2
            total[i0] += value


@kernel.reaching()
def review__total(first, last, R, K, lam, shrink_singular, z, x, one_over_gamma, w, total2, total3, total4, w_rows):
    test = lam[0] > real(0.0)
    one_over_gamma_ = one_over_gamma[0]
    for i0 in range(first, last):
        row = i0 * K
        row2 = w_rows[i0]
        for i1 in simd(0, K):
            z_ = z[row + i1]
            x_next = where(test, shrink_singular[row + i1], z_)
            u_next = one_over_gamma_ * (z_ - x_next)
            t = x_next - x[row + i1]
            t2 = w[row2 + i1] - x_next
            value = t * t
            value2 = u_next * u_next
            value3 = t2 * t2
            total2[i0] += value
            total3[i0] += value2
            total4[i0] += value3


@kernel
def review__residual(first, last, total4, from_weight_y5, total2, from_eps2, total, gamma, total3, one_over_copies, residual_1, residual_0):
    t = sqrt(total[0])
    t2 = sqrt(total2[0]) - from_eps2[0] * t
    t3 = real(1) / (gamma[0] * sqrt(total3[0] * one_over_copies[0]) + real(1e-07) * t)
    value = where(t2 < real(0.0), real(0.0), t2) * t3
    value2 = sqrt(total4[0]) * from_weight_y5[0]
    residual_1[0] = value2
    residual_0[0] = value


def review(run, R, K, lam, x, relax, gamma, weight, u, y, gamma_lam, from_eps2, one_over_gamma, one_over_copies, from_weight_y5):
    """How far the state is from optimal."""
    w = run.rows(R, K)
    z = run.empty(R, K)
    total = run.empty()
    run.launch(review__w, (R, K), 0, [R, K], [gamma, weight, x, u, y, relax, w, z], [total])
    svd = run.empty((K + R + 1)*min(K, R))
    run.call(calls.svd, svd, z, interleaved=False)
    shrink_singular = run.empty(R, K)
    run.call(calls.shrink_singular, shrink_singular, svd, gamma_lam, shape=(R, K), interleaved=False)
    run.release(svd)
    total2 = run.empty()
    total3 = run.empty()
    total4 = run.empty()
    run.launch(review__total, (R, K), 0, [R, K], [lam, shrink_singular, z, x, one_over_gamma, w], [total2, total3, total4])
    run.release(shrink_singular, z)
    residual_1 = run.output('residual 1')
    residual_0 = run.output('residual 0')
    run.launch(review__residual, (), None, [], [total4, from_weight_y5, total2, from_eps2, total, gamma, total3, one_over_copies, residual_1, residual_0])
    run.release(total4, total2, total, total3)
    return ['residual 0', 'residual 1']


def signal(x):
    """The main result."""
    return {
        'signal': x,
    }


@kernel.reaching()
def results__value(first, last, R, K, x, weight, y, u, value, total):
    for i0 in range(first, last):
        row = i0 * K
        for i1 in simd(0, K):
            x_ = x[row + i1]
            t = sqrt(weight[row + i1])
            t2 = x_ * t - y[row + i1] * t
            t3 = where(isfinite(x_), real(0.0), real(1.0)) + where(isfinite(u[row + i1]), real(0.0), real(1.0))
            value2 = t2 * t2
            value[i0] += value2
            total[i0] += t3


@kernel
def results__value2(first, last, n, singular_values, value2):
    for i0 in simd(first, last):
        value = singular_values[i0]
        value2[0] += value


@kernel
def results__state_faults(first, last, total, value, lam, value2, state_faults, objective_):
    value3 = total[0]
    value4 = real(0.5) * value[0] + lam[0] * value2[0]
    state_faults[0] = value3
    objective_[0] = value4


def results(run, K, R, x, weight, y, lam, u):
    """The other results, the objective, and how much of the state is not finite."""
    singular_values = run.empty(min(K, R))
    run.call(calls.singular_values, singular_values, x, interleaved=False)
    value = run.empty()
    total = run.empty()
    run.launch(results__value, (R, K), 0, [R, K], [x, weight, y, u], [value, total])
    value2 = run.empty()
    run.launch(results__value2, (min(K, R),), 0, [min(K, R)], [singular_values], [value2])
    run.release(singular_values)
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
def start_tangent__x(first, last, D, R, K, weight, y, from_weight_y, dy, dfrom_weight_y, x, dx, u, du):
    from_weight_y_ = from_weight_y[0]
    t2 = real(0.0)
    for i0 in range(first, last):
        row = i0 * K
        for d in range(D):
            drow = d * K * R + row
            dfrom_weight_y_ = dfrom_weight_y[d]
            for i1 in simd(0, K):
                t = where(weight[row + i1] > real(0.0), real(1.0), real(0.0))
                value = t * y[row + i1] - from_weight_y_ * t + from_weight_y_
                dvalue = t * dy[drow + i1] - dfrom_weight_y_ * t + dfrom_weight_y_
                x[row + i1] = value
                dx[drow + i1] = dvalue
                u[row + i1] = t2
                du[drow + i1] = t2


def start_tangent(run, D, K, R, weight, y, from_weight_y, dy, dfrom_weight_y):
    """The first state, with tangents."""
    R2 = R // 256
    K2 = (K*R) // 65536
    K3 = (R + 6*min(1, K2, R2)) // (6*min(1, K2, R2) + 1)
    u_before = run.output('u_before', K3, K)
    run.launch(start__u_before, (K3, K), 0, [K3, K], [u_before])
    x = run.output('x', R, K)
    dx = run.output('dx', D, R, K)
    u = run.output('u', R, K)
    du = run.output('du', D, R, K)
    run.launch(start_tangent__x, (R, K), 0, [D, R, K], [weight, y, from_weight_y, dy, dfrom_weight_y, x, dx, u, du])
    x_before = run.output('x_before', K3, K)
    run.launch(start__x_before, (K3, K), 0, [K3, K, 6*min(1, K2, R2) + 1, R, min(1, K2, R2), 2*min(1, K2, R2), 3*min(1, K2, R2), 4*min(1, K2, R2), 5*min(1, K2, R2), 6*min(1, K2, R2)], [x, x_before])
    return ['x', 'dx', 'u', 'du', 'x_before', 'u_before']


def signal_tangent(x, dx):
    """The main result, with tangents."""
    return {
        'signal': x,
        'dsignal': dx,
    }


def shapes(R, K):
    """The shapes that the free sizes imply."""
    R2 = R // 256
    K2 = (K*R) // 65536
    K3 = (R + 6*min(1, K2, R2)) // (6*min(1, K2, R2) + 1)
    return {
        'data y': (R, K),
        'output x': (R, K),
        'size R': (R,),
        'size K': (K,),
        'state x': (R, K),
        'state u': (R, K),
        'state x_before': (K3, K),
        'state u_before': (K3, K),
    }


# What the runtime needs to know. If its own format is another, it compiles SOURCES again.
FORMAT = 5
OPTIONS = {'backend': 'numba', 'scheme': None, 'weighted': False}
MODEL = {
    'data': {'y': {'kind': 'real', 'axes': [('R', 'R'), ('K', 'K')], 'slot': 'y'}},
    'sizes': {'R': 'R', 'K': 'K'},
    'derived_sizes': [],
    'params': {
        'lam': {
            'slot': 'lam', 'low': 0.0, 'high': None, 'default': None, 'used': True, 'degree': 1.0,
            'extent': 0.25, 'weighs_smooth': False,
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
    'settings': {'gamma': [('gamma', 'held_gamma')], 'relax': [('relax', 'held_relax')]},
    'direct': False,
    'adapted_states': [],
    'scheme': 'douglas_rachford',
    'reason': 'chosen because the objective has two parts, each with an exact prox',
    'roles': ['f (simple): nuclear(x)', 'g[1] (simple): misfit(y)'],
    'tangent_states': {'du': 'u', 'dx': 'x'},
}
PROGRAMS = [
    step, step_tangent, setup, absorb, absorb_tangent, prepare, prepare_tangent, observed, gain, normal,
    check_weights, factors, settings, start, adapt, review, signal, results, measure, start_tangent,
    signal_tangent, shapes,
]

Solver = solver_class(globals())
