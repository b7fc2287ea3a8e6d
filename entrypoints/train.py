"""The same as `isaaclab-capture train`, for launchers that want a script."""

import sys

from isaaclab_capture_entrypoints.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
