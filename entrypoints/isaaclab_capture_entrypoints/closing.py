"""The last lines of a run that one of our commands has captured."""

import os
import shlex
from typing import TYPE_CHECKING

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.messages import inform

if TYPE_CHECKING:
    from isaaclab_capture.session import CaptureSession


def print_closing_lines(session: "CaptureSession", run: StrPath) -> None:
    """Say what `session` has saved in the folder `run`, and how to look at it."""
    if text := session.describe():
        if session.frames is None:  # the lines about frames have the command already
            text += f"\nView: isaaclab-capture report {shlex.quote(os.path.abspath(run))}"
        inform(text)
