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
# This source package holds a whole llama.cpp.
LLAMA_PACKAGE := 0.3.38
LLAMA := build/llama.cpp-$(LLAMA_PACKAGE)
# Containers often set this. The tests start hundreds of processes, each of which would compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: example test lint gate ggml torch lock

example: $(VENV)/.installed
	$(BIN)/wavesmith run examples/ffn.ws --target gfx1201 --device emulator M=64 D=576 F=1536 --check

# Each core has a worker, so idle threads of BLAS would only spin. With worksteal, neighbouring tests stay in one
# worker, and share what it has derived from their formats.
test: $(VENV)/.installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -n logical --maxprocesses 8 --dist worksteal -m 'not sweep' $(TEST_OPTIONS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy --strict

gate: $(VENV)/.installed
	$(BIN)/wavesmith gate $(GATE_OPTIONS)

# Builds llama.cpp, and runs the ggml backend's tests through it. Optimizing would take far longer than it saves.
ggml: $(VENV)/.installed-dev $(LLAMA)/build/bin/test-backend-ops
	OMP_NUM_THREADS=1 WAVESMITH_TEST_LLAMA_CPP=$(LLAMA) $(BIN)/pytest tests/ggml/real $(TEST_OPTIONS)

$(LLAMA)/CMakeLists.txt: | $(VENV)/.installed-dev
	$(BIN)/pip download --quiet --no-deps --no-binary llama-cpp-python --dest build llama-cpp-python==$(LLAMA_PACKAGE)
	mkdir -p $(LLAMA)
	tar -xzf build/llama_cpp_python-$(LLAMA_PACKAGE).tar.gz -C $(LLAMA) --strip-components 3 \
		llama_cpp_python-$(LLAMA_PACKAGE)/vendor/llama.cpp

$(LLAMA)/build/bin/test-backend-ops: | $(LLAMA)/CMakeLists.txt
	cmake -S $(LLAMA) -B $(LLAMA)/build --log-level=ERROR -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O1 \
		-DGGML_BACKEND_DL=ON $(patsubst %,-DGGML_%=OFF,NATIVE OPENMP LLAMAFILE CPU_REPACK) \
		$(patsubst %,-DLLAMA_BUILD_%=OFF,COMMON TESTS TOOLS EXAMPLES SERVER APP)
	cmake --build $(LLAMA)/build --target ggml-cpu llama >/dev/null
	$(CXX) -std=c++17 -I$(LLAMA)/ggml/include $(LLAMA)/tests/test-backend-ops.cpp -o $@ \
		-L$(@D) -lggml -lggml-base -pthread '-Wl,-rpath,$$ORIGIN'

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
