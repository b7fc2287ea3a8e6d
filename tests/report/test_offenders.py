"""Which series of a dataset's finding are plotted first, and marked."""

import numpy as np

from isaaclab_capture.report.recordings.player_data import Kind, Numbers, describe_numbers
from isaaclab_capture.report.recordings.samples import Flagged, _offender


def marked(values, kind, elements):
    fields = [Numbers("state", Kind.STATE, values, np.ones(6, bool), ["hip", "hip_2", "knee", "wrist"])]
    flagged = Flagged(kind=kind, field="state", samples=range(12, 14), context=2, elements=elements)
    described = describe_numbers(fields, 3, _offender(fields, flagged, range(10, 16)))
    (keys,) = described["offenders"]
    assert described["plotted"][: len(keys)] == keys
    return keys


def test_every_joint_that_a_finding_names():
    assert marked(np.zeros((6, 1, 4)), "constant", (3, 1)) == ["state[3]", "state[1]"]


def test_every_joint_that_is_not_finite_within_the_finding():
    values = np.zeros((6, 1, 4))
    values[2, 0, 2] = values[3, 0, 0] = values[5, 0, 3] = np.nan
    assert marked(values, "nonfinite", (2,)) == ["state[2]", "state[0]"]
