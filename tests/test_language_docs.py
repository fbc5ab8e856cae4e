"""The pages on the language: their examples run, and they name everything that is built in."""

import re
from pathlib import Path

import numpy as np
import pytest

from proxdsl.model.declarations import CALL_OPTIONS
from proxdsl.model.formulas import FORMULAS
from proxdsl.model.library import prelude
from proxdsl.model.operators import OPERATORS
from tests.models import FUNCTIONS, data_for, solver_class

REFERENCE, GUIDE = (
    (Path(__file__).parents[1] / "docs" / page).read_text("utf-8") for page in ("language.md", "extending.md")
)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.M | re.S)


@pytest.mark.parametrize("text", blocks(REFERENCE, "prox"), ids=lambda text: text[2:14])
def test_models_in_the_reference_converge(text):
    data, params = data_for(solver_class(text), np.random.default_rng(0))
    assert solver_class(text)(**data).solve(**params).converged


def test_the_guide_runs_in_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for text in blocks(GUIDE, "prox"):
        Path(text.split()[1]).write_text(text, "utf-8")
    exec("\n".join(blocks(GUIDE, "python")), {})


def test_the_reference_is_complete():
    names = [*OPERATORS, *FUNCTIONS, *FORMULAS, *prelude().schemes, *CALL_OPTIONS]
    assert [name for name in names if not re.search(rf"`{name}[`(]", REFERENCE)] == []


@pytest.mark.parametrize("scheme", prelude().schemes.values(), ids=lambda scheme: scheme.name)
def test_the_reference_lists_each_schemes_settings(scheme):
    (row,) = re.findall(rf"^\| (?:`\w+`, )*`{scheme.name}`.*\|(.*)\|$", REFERENCE, re.M)
    assert set(re.findall(r"`(\w+)", row)) == {line.target.name for line in scheme.settings}
