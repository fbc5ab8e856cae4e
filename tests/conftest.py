import os

import pytest

# Two test processes already fill two cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(params=["numpy", "numba"])
def backend(request):
    return request.param


@pytest.fixture
def compiled(tmp_path):
    """Loads a model from its text."""
    import proxdsl

    def load(text, **options):
        path = tmp_path / "model.prox"
        path.write_text(text, encoding="utf-8")
        return proxdsl.load(path, **options)

    return load
