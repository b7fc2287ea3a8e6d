.PHONY: test-isaaclab

ISAACLAB_PYTEST := OMP_NUM_THREADS=1 tests/isaaclab/with-isaaclab python -m pytest --numprocesses 2 --dist loadfile

# The adapters' tests run again on the versions that Isaac Lab pins, apart from the global state that it leaves behind.
test-isaaclab:
	$(ISAACLAB_PYTEST) tests/isaaclab
	$(ISAACLAB_PYTEST) tests/adapters
