PYTHON ?= python3
PROFILE ?= default
BIN := $(CURDIR)/.venv/bin
INSTALLED := .venv/installed
LOWEST ?= .venv/lowest
LOWEST_INSTALL = $(BIN)/uv pip install --quiet --python $(LOWEST)
# Between them, these use every library.
CORE_TESTS ?= $(addprefix tests/, \
	exports/test_tables.py formats/test_date_cells.py formats/test_files.py formats/test_i2b2_xml.py \
	inputs/test_in_memory.py released/test_stored_files.py test_light_install.py test_threads.py)
TRAIN_TESTS ?= $(addprefix tests/, \
	cli/test_other_commands.py corpora/test_fetch.py dates/test_resolver.py neural/test_transformer.py \
	papers/dupuis/test_svm.py papers/leeuwenberg/test_elmo.py pipeline/test_check_metrics.py pipeline/test_refresh.py \
	released/test_stored_models.py timelines/joint/test_learning.py)
EXTRAS_TESTS ?= tests/test_spark.py tests/web/test_server.py
export DVC_NO_ANALYTICS := 1
export ORT_DISABLE_TELEMETRY := 1
# A workspace runs in its own folder, where a relative path would be lost.
ifdef CLINTIME_MIRROR
override CLINTIME_MIRROR := $(abspath $(CLINTIME_MIRROR))
export CLINTIME_MIRROR
endif

.PHONY: setup repro test test-install test-lowest check-metrics ship lock

setup: $(INSTALLED)

$(INSTALLED): requirements.lock requirements-dev.lock pyproject.toml
	test -d .venv || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(PIP_FLAGS) --requirement requirements.lock --requirement requirements-dev.lock
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

repro: setup
ifeq ($(PROFILE),default)
	$(BIN)/clintime repro
else
	$(BIN)/clintime init workspaces/$(PROFILE) --profile $(PROFILE) --reset
	cd workspaces/$(PROFILE) && $(BIN)/clintime repro
	$(BIN)/python -m tools.publish_metrics $(PROFILE)
endif

test: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	PYTHONDONTWRITEBYTECODE= OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# MODEL is the folder of an exported model to use in place of the shipped one.
test-install: setup
	.ci/light-install $(MODEL)

# The lowest versions that pyproject.toml allows: first without the extras, since they raise some of the bounds.
test-lowest: setup
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(LOWEST_INSTALL) --resolution lowest-direct --requirements pyproject.toml
	$(LOWEST_INSTALL) --constraints requirements-dev.lock fhirclient hypothesis pytest
	$(LOWEST_INSTALL) --no-deps --editable .
	OMP_NUM_THREADS=1 $(LOWEST)/bin/pytest $(CORE_TESTS)
	$(LOWEST_INSTALL) --resolution lowest-direct --requirements pyproject.toml --extra train
	OMP_NUM_THREADS=1 $(LOWEST)/bin/pytest $(TRAIN_TESTS)
	$(LOWEST_INSTALL) --resolution lowest-direct --requirements pyproject.toml --extra annotate --extra spark
	OMP_NUM_THREADS=1 $(LOWEST)/bin/pytest $(EXTRAS_TESTS)

check-metrics: setup
	$(BIN)/python -m tools.check_metrics

ship: setup
	$(BIN)/python -m tools.ship

lock: setup
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/python -m tools.lock
