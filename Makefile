# Every target makes its own virtual environment first, so a fresh machine needs only python3 and make.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Most of what is installed is never imported, and the rest is compiled when it is.
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --no-compile

.PHONY: example test lint gate

example: $(VENV)/.installed
	$(BIN)/wavesmith run examples/ffn.ws --target gfx1201 --device emulator M=64 D=576 F=1536 --check

# Each core has a worker, so idle threads of BLAS would only spin. With worksteal, neighbouring tests stay in one
# worker, and share what it has derived from their formats.
test: $(VENV)/.installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -n logical --maxprocesses 8 --dist worksteal

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

gate: $(VENV)/.installed
	$(BIN)/wavesmith gate $(GATE_OPTIONS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit("Wavesmith needs Python 3.11 or newer; try make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(INSTALL) --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	touch $(VENV)/.installed $@
