"""Draws the README's picture: the blurred photograph, the tuned result and the risk. Run it from the checkout."""

import numpy as np
from imagecodecs import imread
from matplotlib.figure import Figure

import proxdsl

if __name__ == "__main__":
    blurred, sharp = (imread(f"examples/data/{name}.png") for name in ("camera_blurred", "camera"))
    solver = proxdsl.load("tv_deblur")(y=blurred, psf=np.load("examples/data/psf.npy"))
    tuned = solver.tune()
    weights = tuned.params["lam"] * np.geomspace(1 / 3, 6, 13)
    curve = solver.sweep(lam=weights, truth=sharp)

    figure = Figure(figsize=(11, 3.7), layout="constrained")
    left, middle, right = figure.subplots(1, 3)
    for panel, image, title in ((left, blurred, "measured"), (middle, tuned.x, "tuned")):
        psnr = 10 * np.log10(255**2 / np.mean((image - sharp.astype(float)) ** 2))
        panel.imshow(image[60:340, 130:410], cmap="gray", vmin=0, vmax=255)
        panel.set(title=f"{title}: {psnr:.1f} dB", xticks=[], yticks=[])
    right.semilogx(weights, curve.risk, "o", label="GSURE, from y alone")
    right.semilogx(weights, np.asarray(curve.true_risk), label="true risk")
    right.axvline(tuned.params["lam"], color="0.5", linewidth=1, label="chosen")
    right.set(xlabel="lam", title="sum of squared errors")
    right.set_xticks([0.5, 1, 2, 4], ["0.5", "1", "2", "4"])
    right.minorticks_off()
    right.legend(framealpha=1, loc="upper center")
    figure.savefig("docs/demo.jpg", dpi=100, pil_kwargs={"quality": 92})
