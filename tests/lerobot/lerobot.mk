.PHONY: test-lerobot install-lerobot

# LeRobot needs Python 3.12 and torchvision. conda-forge has that for a CPU, where PyPI's brings gigabytes of CUDA.
LEROBOT := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/isaaclab-capture/lerobot-env

test-lerobot: install-lerobot
	package=$$(mktemp -d) && trap 'rm -rf "$$package"' EXIT && \
	$(LEROBOT)/bin/uv pip install --quiet --python $(LEROBOT) --no-deps --reinstall --target "$$package" . && \
	HF_HUB_OFFLINE=1 HF_DATASETS_OFFLINE=1 HF_HOME="$$package/hub" OMP_NUM_THREADS=1 PYTHONPATH="$$package" \
		$(LEROBOT)/bin/pytest tests/lerobot

install-lerobot: | $(LEROBOT)
	$(LEROBOT)/bin/uv pip install --quiet --python $(LEROBOT) --overrides tests/lerobot/overrides.txt \
		--requirements tests/lerobot/requirements.txt --requirements pyproject.toml

$(LEROBOT):
	micromamba create --yes --quiet --prefix $@ --channel conda-forge python=3.12 pytorch-cpu torchvision uv
