import base64
import io
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import proxdsl
from tests.cli_support import cli_fixture, noisy, scene  # noqa: F401


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self.images = set(), "", []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        attributes = dict(attributes)
        assert "href" not in attributes and not any(name.startswith("on") for name in attributes)
        if "src" in attributes:
            kind, _, encoded = attributes["src"].partition(",")
            assert kind.startswith("data:image/")
            self.images.append((attributes["alt"], base64.b64decode(encoded)))

    def handle_data(self, data):
        self.text += data

    def pictures(self, start):
        return [np.array(Image.open(io.BytesIO(png))) for alt, png in self.images if alt.startswith(start)]


def report(cli, line):
    cli(f"{line} --report r.html")
    return Page(Path("r.html").read_text("utf-8"))


def test_an_image_report_has_every_part_and_keeps_html_as_text(cli):
    markup = '<script>alert("$x")</script><img src=x onerror=alert(1)>'
    Path("&amp;'.prox").write_text(f"# {markup}\n{cli('examples denoise').out}", "utf-8")
    page = report(cli, 'tune "&amp;\'.prox" y=y.npy sigma=10 -o out.npy --probes 1')
    assert "script" not in page.tags and markup in page.text and "&amp;'.prox" in page.text
    assert "sigma 10 (stated)" in page.text and "y=y.npy sigma=10 -o out.npy" in page.text
    y, x = np.load("y.npy"), np.load("out.npy")
    for title, values in (("Before", y), ("After", x)):
        (picture,) = page.pictures(title)
        assert np.corrcoef(picture[..., 0].ravel(), values.ravel())[0, 1] > 0.999
    (residual,) = page.pictures("Residual")
    assert np.corrcoef((residual[..., 0] - residual[..., 2].astype(int)).ravel(), (y - x).ravel())[0, 1] > 0.9
    assert f"{np.sqrt(np.mean((y - x) ** 2)):.4g} rms" in page.text
    assert page.pictures("the risk") and any(alt.startswith("minimize") for alt, _ in page.images)


def test_colour_stays_colour_and_a_volume_has_three_sections(cli):
    np.save("rgb.npy", noisy(scene()[..., None] * [1, 0.5, 0]))
    page = report(cli, "sweep photo_deblur y=rgb.npy psf=psf.npy sigma=10 lam=1,4 --iterations 5 --probes 1")
    (after,) = page.pictures("After")
    assert after.shape == (24, 28, 3) and after[..., 0].mean() > after[..., 1].mean() > after[..., 2].mean()
    assert "had not converged" in page.text

    np.save("volume.npy", noisy(np.broadcast_to(scene(8, 10), (6, 8, 10))))
    np.save("point.npy", np.ones((1, 1, 1)))
    data = "y=volume.npy psf=point.npy dz=1 offset=0 gain=1 read=3"
    page = report(cli, f"solve microscopy {data} lam=1 --iterations 5 --probes 1")
    assert [picture.shape[:2] for picture in page.pictures("After")] == [(8, 10), (6, 10), (6, 8)]


@pytest.mark.parametrize(
    "line", ["trend_filter y=gaps.npy", "lasso y=series.npy A=A.npy", "mri y=k.npy S=S.npy m=m.npy"]
)
def test_series_and_other_measurements_are_reported(cli, line):
    series = noisy(np.arange(24.0))
    np.save("series.npy", series)
    np.save("gaps.npy", np.where(np.arange(24) % 5, series, np.nan))
    np.save("A.npy", noisy(np.zeros((24, 6))))
    np.save("k.npy", np.fft.fftshift(np.fft.fft2(scene(8, 8), norm="ortho"))[None])
    np.save("S.npy", np.ones((1, 8, 8), complex))
    np.save("m.npy", np.arange(64).reshape(8, 8) % 3 > 0)
    page = report(cli, f"sweep {line} sigma=1 lam=1,2 --iterations 5 --probes 1")
    titles = " ".join(alt for alt, _ in page.images)
    assert all(title in titles for title in ("Before", "After", "Residual", "the risk"))


def test_results_and_sweeps_show_in_a_notebook():
    solver = proxdsl.load("denoise", "numpy")(y=noisy(scene()), sigma=10)
    page = Page(solver.solve(lam=7.25)._repr_html_())
    assert "7.25" in page.text and page.pictures("x")[0].shape == (24, 28, 3)
    sweep = solver.sweep(lam=[4, 1, 16], truth=scene(), iterations=10)
    assert Page(sweep._repr_html_()).pictures("the risk")
    estimated, true, chosen = sweep.plot().axes[0].lines
    np.testing.assert_array_equal(estimated.get_ydata(), sweep.risk[[1, 0, 2]])
    np.testing.assert_array_equal(true.get_ydata(), sweep.true_risk[[1, 0, 2]])
    assert chosen.get_xdata()[0] == sweep.best.params["lam"]
