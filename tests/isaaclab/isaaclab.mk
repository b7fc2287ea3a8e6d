.PHONY: test-isaaclab

# The adapters' tests run again here, on the versions of torch and RSL-RL that Isaac Lab pins.
test-isaaclab:
	OMP_NUM_THREADS=1 tests/isaaclab/with-isaaclab \
		python -m pytest --numprocesses 2 --dist loadfile tests/isaaclab tests/adapters
