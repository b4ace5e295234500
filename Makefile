# Every target makes its own virtual environment first, so a fresh machine needs only python3 and make.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LOCK := requirements-dev.lock
# Most of what is installed is never imported, and the rest is compiled when it is.
PIP_OPTIONS := --quiet --disable-pip-version-check --no-compile
INSTALL := $(BIN)/pip install $(PIP_OPTIONS) --constraint $(LOCK)
# PyTorch's default build takes gigabytes, and needs another Triton than the tests do.
TORCH := torch==2.13.0+cpu
# Containers often set this. The tests start hundreds of processes, each of which would compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: example test lint gate torch lock

example: $(VENV)/.installed
	$(BIN)/wavesmith run examples/ffn.ws --target gfx1201 --device emulator M=64 D=576 F=1536 --check

# Each core has a worker, so idle threads of BLAS would only spin. With worksteal, neighbouring tests stay in one
# worker, and share what it has derived from their formats.
test: $(VENV)/.installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -n logical --maxprocesses 8 --dist worksteal $(TEST_OPTIONS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy --strict

gate: $(VENV)/.installed
	$(BIN)/wavesmith gate $(GATE_OPTIONS)

# After this, `make test` also runs the tests that need PyTorch.
torch: $(VENV)/.installed-dev
	$(INSTALL) $(TORCH) transformers

# Resolves pyproject.toml afresh, in a virtual environment of its own.
lock:
	$(PYTHON) -m venv --clear build/venv-lock
	build/venv-lock/bin/pip install $(PIP_OPTIONS) --editable '.[dev,torch]' $(TORCH)
	build/venv-lock/bin/pip freeze --exclude-editable >build/frozen
	{ head -n 1 $(LOCK); sed 's/+cpu$$//' build/frozen; } >build/lock
	mv build/lock $(LOCK)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit("Wavesmith needs Python 3.11 or newer; try make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml $(LOCK) | $(BIN)/pip
	$(INSTALL) --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml $(LOCK) | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	touch $(VENV)/.installed $@
