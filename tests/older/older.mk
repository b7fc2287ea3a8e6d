.PHONY: test-older

OLDER := .venv/older
OLDER_INSTALL := $(BIN)/python -m pip install --quiet --no-deps --ignore-requires-python

# The files are named so that `make test`, which has today's libraries, doesn't collect them.
test-older: $(OLDER)/.installed
	OMP_NUM_THREADS=1 PYTHONPATH=$(OLDER)/2.3 $(BIN)/python -m pytest tests/older/isaaclab_2_3.py
	OMP_NUM_THREADS=1 PYTHONPATH=$(OLDER)/rsl-rl-2 $(BIN)/python -m pytest tests/older/rsl_rl_2.py

# Isaac Lab's wheel is plain Python, though it is labelled for one platform.
$(OLDER)/.installed: tests/older/requirements.txt tests/older/older.mk .venv/.dev
	rm -rf $(OLDER)
	$(OLDER_INSTALL) --target $(OLDER)/2.3 --requirement tests/older/requirements.txt
	$(OLDER_INSTALL) --target $(OLDER)/2.3 --python-version 3.11 --platform manylinux_2_35_x86_64 isaaclab==2.3.2.post1
	$(OLDER_INSTALL) --target $(OLDER)/rsl-rl-2 rsl-rl-lib==2.3.3
	touch $@
