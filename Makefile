PYTHON ?= python3
PROFILE ?= default
BIN := $(CURDIR)/.venv/bin
INSTALLED := .venv/installed
export DVC_NO_ANALYTICS := 1
# A workspace runs in its own folder, where a relative path would be lost.
ifdef CLINTIME_MIRROR
override CLINTIME_MIRROR := $(abspath $(CLINTIME_MIRROR))
export CLINTIME_MIRROR
endif

.PHONY: setup repro test check-metrics ship lock deps

setup: $(INSTALLED)

$(INSTALLED): requirements.lock pyproject.toml
	test -d .venv || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(PIP_FLAGS) --requirement requirements.lock
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

repro: setup
ifeq ($(PROFILE),default)
	$(BIN)/clintime repro
else
	$(BIN)/clintime init workspaces/$(PROFILE) --profile $(PROFILE) --refresh
	cd workspaces/$(PROFILE) && $(BIN)/clintime repro
	$(BIN)/python -m tools.publish_metrics $(PROFILE)
endif

test: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	PYTHONDONTWRITEBYTECODE= OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

check-metrics: setup
	$(BIN)/python -m tools.check_metrics

deps: setup
	$(BIN)/python -m tools.stage_deps

ship: setup
	$(BIN)/python -m tools.ship

lock: setup
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/python -m tools.lock
