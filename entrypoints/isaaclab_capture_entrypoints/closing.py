"""The last lines of a run that one of our commands has captured."""

import os
import shlex

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.messages import inform
from isaaclab_capture.session import CaptureSession


def close_and_describe(session: CaptureSession, run: StrPath) -> None:
    """Close `session` if it is open. Say what it has saved in the folder `run`, and how to look at it."""
    session.close()
    if text := session.describe():
        if session.frames is None:  # the lines about frames have the command already
            text += f"\nView: isaaclab-capture report {shlex.quote(os.path.abspath(run))}"
        inform(text)
