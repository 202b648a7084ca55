PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# cython-lint runs pycodestyle by name.
export PATH := $(PATH):$(abspath $(BIN))

.PHONY: build demo markdown save-site proxy reader test lint bench clean

# Creates the environment on first use, then recompiles whatever has changed.
build: $(VENV)/installed
	$(BIN)/python setup.py --quiet build_ext --inplace

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet "setuptools>=77" "Cython>=3.1"
	$(BIN)/python setup.py --quiet build_ext --inplace
	$(BIN)/pip install --quiet --no-build-isolation --editable ".[test,dev]"
	touch $@

demo: build
	$(BIN)/python -m example_project.demo

# The samples of docs/samples.md. Each takes ARGS, such as a URL or --help.
markdown: build
	@$(BIN)/python -m example_project.convert $(ARGS)

save-site: build
	$(BIN)/python -m example_project.save_site $(ARGS)

proxy reader: build
	$(BIN)/python -m example_project.$@ $(ARGS)

test: build
	$(BIN)/pytest

lint: build
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint engine scrapy_streamhtml
	$(BIN)/mypy

# For example: make bench ARGS="parse traces --brief"
bench: build
	$(BIN)/python -m benchmarks $(ARGS)

clean:
	rm -rf build
	find engine scrapy_streamhtml -name '*.so' -delete
