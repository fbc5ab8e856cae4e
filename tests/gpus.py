"""The `cupy` fixture. A test that takes it runs on the stand-in, and again, marked `gpu`, on a real card."""

import shutil
import sys

import pytest

from proxdsl.errors import BackendError
from proxdsl.runtime.backends import CupyBackend
from tests.standin import MODULES


@pytest.fixture
def standin(monkeypatch):
    if not shutil.which("g++"):
        pytest.skip("the stand-in for CuPy needs g++")
    for name, module in MODULES.items():
        monkeypatch.setitem(sys.modules, name, module)
    return MODULES["cupy"]


@pytest.fixture(params=["standin", pytest.param("gpu", marks=pytest.mark.gpu)])
def cupy(request):
    if request.param == "standin":
        return request.getfixturevalue("standin")
    try:
        return CupyBackend().xp
    except BackendError as error:
        pytest.skip(str(error))
