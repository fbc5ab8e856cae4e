"""Plain solves by scikit-image and scikit-learn, at the problem's own weight, for exactly `iterations`."""

import warnings

import numpy as np
from skimage.restoration import denoise_tv_chambolle
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso

from benchmarks.problems import Problem


def denoise(problem: Problem, iterations: int) -> np.ndarray:
    """Chambolle's projection algorithm, whose step is fixed."""
    return denoise_tv_chambolle(problem.data["y"], problem.params["lam"], eps=0, max_num_iter=iterations)


def lasso(problem: Problem, iterations: int) -> np.ndarray:
    """Coordinate descent. An iteration is a sweep over the columns, and is worth several of FISTA's."""
    A, y = problem.data["A"], problem.data["y"]
    model = Lasso(problem.params["lam"] / len(y), fit_intercept=False, tol=0, max_iter=iterations)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(A, y).coef_
