PYTHON ?= python3
BIN := .venv/bin
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder
SANDBOX_MODEL ?= HuggingFaceTB/SmolLM2-135M-Instruct
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))

.PHONY: play quick test lint install sandbox hosts

play: install
	$(BIN)/twentyq play $(ARGS)

quick: install
	$(PYTEST) -m 'not slow and not sandbox and not hosts' --ignore tests/finetune $(ARGS)

test: install
	$(PYTEST) $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("twentyq needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt torch
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# Validates a real 4-bit archive on the competition's software, then runs the tests that need it.
sandbox: install .sandbox/installed
	$(BIN)/twentyq build --model $(SANDBOX_MODEL) --set weights.guesser=0.3 --out dist/sandbox.tar.gz
	$(BIN)/twentyq validate dist/sandbox.tar.gz --python .sandbox/bin/python
	$(BIN)/pytest -m sandbox

# Runs the notebooks where Kaggle's libraries are installed and twentyq is not. They install it, and
# so change the environment, which is therefore made afresh.
hosts: install
	rm -rf .hosts
	$(PYTHON) -m venv .hosts
	.hosts/bin/pip install --quiet --constraint constraints.txt torch
	.hosts/bin/pip install --quiet --requirement host-requirements.txt
	.hosts/bin/python -m ipykernel install --prefix .hosts --name host
	JUPYTER_PATH="$(CURDIR)/.hosts/share/jupyter" $(BIN)/pytest -m hosts

.sandbox/installed: sandbox-requirements.txt
	@test -n "$(CONDA)" || { echo "make sandbox needs micromamba, mamba or conda on the PATH."; exit 1; }
	rm -rf .sandbox
	$(CONDA) create --yes --quiet --prefix "$(CURDIR)/.sandbox" --override-channels --channel conda-forge \
		python=3.10 pytorch-cpu=2.1.2 numpy=1.26 pip
	.sandbox/bin/python -m pip install --quiet --requirement sandbox-requirements.txt
	.sandbox/bin/python -m pip install --quiet --no-deps kaggle-environments==1.14.17
	touch $@
