"""The examples' algorithms written by hand in other libraries, to measure proxdsl against.

All take the problems of benchmarks/problems.py.

    jax_tv, jax_sparse     builder(problem, dtype) -> f(y, delta, lam, iterations) -> (x, dx)
    jax_tuner              GSURE and Brent's method over those
    with_pyproximal, with_scico, with_scikits      f(problem, iterations) -> x
"""
