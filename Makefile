PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --constraint constraints.txt --editable

# The tests start Python hundreds of times. Containers often set this, and then each start compiles its imports anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-browser lint

demo: .venv/.demo
	$(BIN)/isaaclab-capture train --rl_library skrl --task Capture-Cartpole-Camera --max_iterations 60 \
		--capture_auto --capture_endings_every 250
	$(BIN)/isaaclab-capture report logs

# Each worker gets one core; torch's own threads would only fight over them.
test: .venv/.dev
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile

# Needs Chromium on the PATH.
test-browser: .venv/.dev
	$(BIN)/python -m pytest tests/browser

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# A simulator's suite does this by itself; CI does it early.
install-%:
	tests/with-simulator $* true

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.demo .venv/.dev: .venv/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[$*]"
	touch $@

include tests/isaaclab/isaaclab.mk
include tests/lerobot/lerobot.mk
include tests/maniskill/maniskill.mk
include tests/mjlab/mjlab.mk
include tests/older/older.mk
