"""The modules in generated/ are what the compiler writes today. `make generated` renews them."""

import importlib
from pathlib import Path

import pytest

from benchmarks.problems import NAMES
from proxdsl.compiler import compile_model
from proxdsl.runtime.sources import file_reader
from tests.support import error_over_range, expected, small

ROOT = Path(__file__).parents[1]


def test_every_example_has_a_problem():
    assert sorted(NAMES) == sorted(path.stem for path in (ROOT / "examples").glob("*.prox"))


@pytest.mark.parametrize("name", NAMES)
def test_module_is_fresh(name):
    text = compile_model(f"{name}.prox", file_reader(ROOT / "examples")).text
    is_fresh = text == (ROOT / "generated" / f"{name}.py").read_text(encoding="utf-8")
    assert is_fresh, "run `make generated`"


@pytest.mark.parametrize("name", ["tv_deblur", "lasso"])
def test_imported_module_solves(name):
    params, reference, _ = expected(name)
    result = importlib.import_module(f"generated.{name}").Solver(**small(name).data).solve(**params)
    assert error_over_range(small(name), result.x, reference) < 1e-3
