.PHONY: test-maniskill

# ManiSkill needs Vulkan even to start. Without a GPU, conda-forge's lavapipe gives it; Debian 12's is too old.
LAVAPIPE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/isaaclab-capture/lavapipe

test-maniskill: | $(LAVAPIPE)
	OMP_NUM_THREADS=1 VK_ICD_FILENAMES=$$(echo $(LAVAPIPE)/share/vulkan/icd.d/lvp_icd.*.json) \
		tests/with-simulator maniskill python -m pytest tests/maniskill

$(LAVAPIPE):
	micromamba create --yes --quiet --prefix $@ --channel conda-forge mesa-lavapipe
