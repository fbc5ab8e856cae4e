"""The commands, their options and their help."""

from __future__ import annotations

import os
from argparse import SUPPRESS, Action, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from typing import Any, NoReturn

_VALUES = """\
A VALUE is a number, a list such as 1,2,4, or a file: .npy .npz .png .tif .jpg .csv .tsv .mat .h5 .mtx.
A part of a file is table.csv:column, scan.h5:path, vars.mat:name, arrays.npz:key or photo.png:green.
An outside operator is A=geometry.py:projector.
"""
_OVERVIEW = """\
examples:
  proxdsl tune denoise y=cells.tif -o clean.tif --report report.html
  proxdsl solve tv_deblur y=blurred.tif psf=psf.npy lam=2 -o restored.tif
  proxdsl examples denoise > mine.prox

`proxdsl COMMAND --help` describes a command.
Exit status: 0 done, 2 a fault in the model, the data or the arguments, 1 anything else.
"""


class _Parser(ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(formatter_class=RawDescriptionHelpFormatter, allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message}\n`{self.prog} --help` shows the usage.\n")


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: object) -> None:  # type: ignore[override]
        from importlib.metadata import version  # too slow to import for every command

        print(f"proxdsl {version('proxdsl')}")
        parser.exit()


def _add_model(parser: ArgumentParser, values: str = "", backend: bool = True) -> None:
    parser.add_argument("model", metavar="MODEL", help="a .prox file, or the name of a shipped example")
    if values:
        parser.add_argument("values", metavar="NAME=VALUE", nargs="*", default=[], help=values)
        parser.epilog = f"{parser.epilog}\n\n{_VALUES}"
        parser.add_argument("--dtype", choices=("float32", "float64"), help="default: float32 only if y is")
        parser.add_argument("--json", action="store_true", help="print one JSON object on stdout")
    if backend:
        parser.add_argument(
            "--backend", choices=("numba", "numpy", "cupy"), default="numba", help="default: numba"
        )
    parser.add_argument("--scheme", help="a splitting scheme, in place of the model's or the compiler's")


def _add_solving(parser: ArgumentParser, values: str) -> None:
    _add_model(parser, values)
    add = parser.add_argument_group("results").add_argument
    add(
        "-o",
        "--output",
        metavar="[NAME=]FILE",
        action="append",
        default=[],
        help="where to write the result, or the output NAME; may be repeated. A .npz, .mat or .h5 file takes all outputs",
    )
    add("--plot", metavar="FILE", help="the risk against each param, as .png, .svg or .pdf")
    add("--report", metavar="FILE", help="one HTML page with pictures, risk, noise, convergence and model")
    add = parser.add_argument_group("stopping").add_argument
    add("--tol", type=float, help="the rms error allowed, as a part of the signal's range (default: 0.001)")
    add("--max-iterations", type=int, metavar="N", help="give up after N iterations, with a warning")
    add("--iterations", type=int, metavar="N", help="run exactly N iterations")
    add("--set", metavar="SETTING=VALUE", action="append", default=[], help="hold a step size of the scheme")
    add = parser.add_argument_group("risk").add_argument
    add("--risk", choices=("auto", "projected", "predicted", "holdout"), help="default: auto")
    add(
        "--probes", metavar="N|exact", help="random probes of the divergence (default: by the problem's size)"
    )
    add("--seed", type=int, help="of the probes (default: 0)")
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="a Dask scheduler whose workers run a batch or a sweep"
    )


def _add_batch(parser: ArgumentParser, once: bool) -> None:
    about = "With a quoted pattern such as y='frames/*.tif', -o names a folder. A rerun skips finished files."
    add = parser.add_argument_group("batches", about).add_argument
    if once:
        add("--once", action="store_true", help="tune on the first file, and use its params for all")
    add("--format", metavar="SUFFIX", help="of the results, such as tif (default: each input's own)")
    add("--overwrite", action="store_true", help="do finished files again")


def _parsers() -> tuple[ArgumentParser, dict[str, ArgumentParser]]:
    top = _Parser(
        prog="proxdsl",
        description="Compiles inverse problems into proximal solvers that pick their own weights.",
        epilog=_OVERVIEW,
    )
    top.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = top.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, module: str, about: str, example: str) -> ArgumentParser:
        epilog = f"example:\n  proxdsl {name} {example}"
        parser = commands.add_parser(name, help=about, description=f"{about.capitalize()}.", epilog=epilog)
        parser.set_defaults(command=name, module=module)
        parser.set_defaults(json=False, once=False, format=None, overwrite=False, table=None)
        parser.add_argument("--traceback", action="store_true", help=SUPPRESS)
        return parser

    deblur = "tv_deblur y=blurred.tif psf=psf.npy"
    parser = command(
        "tune", "solve", "choose the params from the data alone, and solve", f"{deblur} -o restored.tif"
    )
    _add_solving(parser, "data, sizes, sigma if it is known, and any param to hold fixed")
    _add_batch(parser, once=True)

    parser = command("solve", "solve", "solve at given params", f"{deblur} lam=2 -o restored.tif")
    _add_solving(parser, "data, sizes and params")
    _add_batch(parser, once=False)

    parser = command(
        "sweep", "solve", "estimate the risk over a grid of params", f"{deblur} lam=0.1:10:20 --plot risk.png"
    )
    _add_solving(
        parser,
        "data, sizes and params: lam=1,2,4; lam=0.1:10:20 for 20 log-spaced values; lam=0:1:11:lin for "
        "evenly spaced ones. truth=FILE adds the true risk",
    )
    parser.add_argument("--table", metavar="FILE", help="the risk at every point, as .csv or .tsv")

    parser = command(
        "simulate",
        "simulate",
        "make noisy measurements of a known signal",
        "tv_deblur x=truth.png psf=psf.npy sigma=10 -o y.npy",
    )
    _add_model(parser, "the true signal under its name in the model, the other data, and sigma")
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="where to write them")
    parser.add_argument("--seed", type=int, default=0, help="of the noise (default: 0)")

    parser = command("check", "check", "check a model, its data and its own definitions", deblur)
    _add_model(parser, "data and params to check with; without them, only the model is checked")

    parser = command(
        "explain", "explain", "show the roles, the steps, the iteration and its tangent", "tv_deblur --latex"
    )
    _add_model(parser, backend=False)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--latex", action="store_true", help="print a LaTeX document")
    form.add_argument("--code", action="store_true", help="add the iteration and its tangent as array code")

    parser = command("compile", "compile", "write a model's solver as a module", "model.prox -o solver.py")
    _add_model(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="default: generated/<model>.py")

    parser = command("examples", "examples", "list the shipped models, or print one", "denoise > mine.prox")
    parser.add_argument("name", metavar="NAME", nargs="?", help="the model to print")
    return top, dict(commands.choices)


def parse(argv: Sequence[str]) -> Namespace:
    top, commands = _parsers()
    if not argv:
        top.exit(2, top.format_help())
    if argv[0] not in commands:
        return top.parse_args(argv)
    # Only a command's own parser can take NAME=VALUE between the options.
    arguments = commands[argv[0]].parse_intermixed_args(argv[1:], Namespace(argv=list(argv)))
    if "values" in arguments:
        words = [arguments.model, *arguments.values]
        models = [word for word in words if "=" not in word or os.path.isfile(word)]
        if not models:
            commands[argv[0]].error("name a MODEL: a .prox file, or one of `proxdsl examples`")
        words.remove(models[0])
        arguments.model, arguments.values = models[0], words
    return arguments
