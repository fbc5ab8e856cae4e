PYTHON ?= python3
BIN := .venv/bin

# Deblurs the shipped photograph, with the noise and the weight found from it alone.
demo: .venv/.installed
	mkdir -p out
	$(BIN)/proxdsl tune examples/tv_deblur.prox y=examples/data/camera_blurred.png psf=examples/data/psf.npy \
		-o out/restored.png --plot out/risk.png --report out/report.html

test: .venv/.installed-test
	$(BIN)/pytest -q -n auto

lint: .venv/.installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: .venv/.installed-bench
	$(BIN)/python -m benchmarks

# Compiles examples/*.prox into generated/.
generated: .venv/.installed
	for model in examples/*.prox; do $(BIN)/proxdsl compile $$model -o generated/$$(basename $$model .prox).py; done

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/.installed-%: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e '.[$*]'
	touch $@

.PHONY: demo test lint bench generated
