.PHONY: test-mjlab

# One process, since each would compile MuJoCo Warp's kernels for itself.
test-mjlab:
	OMP_NUM_THREADS=1 tests/with-simulator mjlab python -m pytest tests/mjlab
