"""Chooses the weight of total variation by GSURE, for a picture of which half the pixels are measured.

    python examples/talk_tv_subsampling.py [--size 256] [-o tv_subsampling.png]

An experiment of Deledalle, Vaiter, Peyré, Fadili and Dossal, "Proximal Splitting Derivatives for Risk
Estimation" (2012). The model is tv_inpaint.prox.
"""

import numpy as np
import talk

import proxdsl


def main() -> None:
    arguments = talk.parse_arguments(__doc__, "tv_subsampling.png", weights=20)
    rng, sigma = np.random.default_rng(arguments.seed), arguments.sigma
    truth = talk.photograph(arguments.size)
    kept = talk.random_half(truth.shape, rng)
    y = kept * rng.normal(truth, sigma)

    solver = proxdsl.load("tv_inpaint")(y=y.astype(np.float32), m=kept, sigma=sigma)
    weights = sigma * np.geomspace(0.1, 2, arguments.weights)
    sweep = solver.sweep(lam=weights, risk="projected", probes=arguments.probes, truth=truth)
    talk.report(sweep, truth, y, kept.sum(), arguments.output)


if __name__ == "__main__":
    main()
