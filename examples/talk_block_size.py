"""Chooses the block size B in compressed sensing by GSURE, with half as many measurements as pixels.

    python examples/talk_block_size.py [--size 256] [-o block_size.png]

An experiment of Deledalle, Vaiter, Peyré, Fadili and Dossal, "Proximal Splitting Derivatives for Risk
Estimation" (2012). The model is block_cs.prox, which is solved by generalised forward-backward splitting.
"""

import numpy as np
import talk
from scipy import fft

import proxdsl


def main() -> None:
    arguments = talk.parse_arguments(__doc__, "block_size.png", weights=7)
    rng, sigma = np.random.default_rng(arguments.seed), arguments.sigma
    truth = talk.photograph(arguments.size)
    signs, kept = rng.choice([-1.0, 1.0], truth.shape), talk.random_half(truth.shape, rng)
    y = kept * rng.normal(fft.dctn(signs * truth, norm="ortho"), sigma)

    solver = proxdsl.load("block_cs")(y=y.astype(np.float32), signs=signs, m=kept, sigma=sigma)
    weights = sigma * np.geomspace(0.15, 1.5, arguments.weights)
    sweep = solver.sweep(
        B=[1, 2, 3, 4, 6, 8], lam=weights, risk="projected", probes=arguments.probes, truth=truth
    )
    talk.report(sweep, truth, signs * fft.idctn(y, norm="ortho"), kept.sum(), arguments.output)


if __name__ == "__main__":
    main()
