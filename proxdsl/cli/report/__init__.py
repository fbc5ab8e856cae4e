"""One self-contained HTML page on a result. It holds no script, and every text in it is escaped."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterable
from html import escape
from importlib.metadata import version
from importlib.resources import files as package_files
from pathlib import Path
from string import Template

from matplotlib.figure import Figure
from matplotlib.mathtext import math_to_image

from proxdsl.cli import files
from proxdsl.cli.equations import Equations, as_latex, as_text
from proxdsl.cli.report.pictures import Scene
from proxdsl.runtime.display import figure_html, image_html, table
from proxdsl.runtime.generated import Generated
from proxdsl.runtime.instance import Instance
from proxdsl.runtime.plots import convergence_figure
from proxdsl.runtime.results import Result

_ABOUT_RISK = {
    "holdout": "the squared error on measurements that were held out, their noise included",
    "gcv": "the squared error in predicting new measurements, their noise included",
}
_ABOUT_STEIN = "the result's sum of squared errors, as far as the measurements can show it"


def write_report(path: Path, instance: Instance, result: Result, risk: Figure | None, command: str) -> None:
    generated, scene = instance.generated, Scene(instance, result)
    page = Template(package_files(__name__).joinpath("page.html").read_text("utf-8")).substitute(
        title=escape(generated.name),
        facts=table(result.facts()),
        cautions="".join(f'<p class="caution">{escape(text)}</p>' for text in _cautions(result)),
        pictures=scene.html(),
        risk=_risk(result, risk),
        noise=table(_noise(instance, result, scene.residual_rms)),
        convergence=_convergence(generated, result),
        model=_model(generated),
        command=escape(command),
        setting=escape(
            f"Run with proxdsl {version('proxdsl')}, "
            f"on the {generated.options['backend']} backend in {instance.inputs.dtype}."
        ),
    )
    with files.atomic(path) as scratch:
        scratch.write_text(page, "utf-8", "backslashreplace")


def _cautions(result: Result) -> list[str]:
    unfinished = ["The solver had not converged when it stopped, so this is not yet the minimiser."]
    return [*result.notes, *([] if result.converged else unfinished)]


def _risk(result: Result, figure: Figure | None) -> str:
    if figure is None:
        return "<p>There is no curve for this result.</p>"
    about = _ABOUT_RISK.get(result.risk_kind or "", _ABOUT_STEIN)
    picture = figure_html(figure, "the risk against each param")
    return f"{picture}<p>Estimated without the truth: {about}. Its level is less certain than its shape, and can be negative.</p>"


def _noise(instance: Instance, result: Result, residual_rms: float) -> list[tuple[str, str]]:
    noise = result.noise or instance.noise
    return [
        ("noise", noise.describe() if noise else "not stated, and not visible in the measurements alone"),
        ("residual", f"{residual_rms:.4g} rms"),
        ("observed", f"{instance.count:,} of {instance.y.size:,} entries"),
    ]


def _convergence(generated: Generated, result: Result) -> str:
    def shown(value: float | tuple[float, ...]) -> str:
        return ", ".join(f"{one:.4g}" for one in (value if isinstance(value, tuple) else (value,)))

    state = "converged" if result.converged else "not converged"
    rows = [("scheme", generated.model["scheme"]), ("iterations", f"{result.iterations}, {state}")]
    figure = convergence_figure(result)
    picture = figure_html(figure, "convergence") if figure else ""
    return picture + table(
        [*rows, *((f"setting {name}", shown(value)) for name, value in result.settings.items())]
    )


def _code(lines: Iterable[str]) -> str:
    text = "\n".join(lines)
    return f"<pre>{escape(text)}</pre>"


def _typeset(formula: str, text: str) -> str:
    """Matplotlib sets a part of LaTeX, and lacks some letters; the rest is shown as it was written."""
    svg = io.BytesIO()
    try:
        with warnings.catch_warnings(action="error", category=UserWarning):
            math_to_image(f"${formula}$", svg, format="svg")
    except (ValueError, UserWarning, RecursionError):
        return _code([text])
    return f'<div class="equation">{image_html(svg, text, "zoom:1.25", "svg+xml")}</div>'


def _model(generated: Generated) -> str:
    model, equations = generated.model, Equations(generated)
    parts = [_typeset(as_latex(line), as_text(line)) for line in equations.problem]
    for name, source in generated.sources.items():
        parts += [f"<h3>{escape(name)}</h3>", _code(source.splitlines())]
    parts.append(f"<h3>Scheme</h3><p>{escape(model['scheme'])}, {escape(model['reason'])}.</p>")
    return "".join([*parts, _code([*model["roles"], "", *map(as_text, equations.iteration)])])
