import numpy as np

from isaaclab_capture.data.moment import Moment
from isaaclab_capture.storage.steps_file import StepsFile
from isaaclab_capture.storage.steps_reader import open_steps


def test_a_column_that_the_last_batch_lacks_has_all_rows(tmp_path):
    file, zeros = StepsFile(tmp_path / "steps.hdf5", [0]), np.zeros(1, int)
    for row in range(257):
        actions = {"": np.ones((1, 2))} if row < 256 else {}
        file.add_row(Moment(row, 1, row, (0,), zeros, zeros, zeros, zeros > 0, zeros > 0, actions=actions))
    file.close()
    with open_steps(tmp_path / "steps.hdf5") as stored:
        assert stored.under("action")["action"][-2:].tolist() == [[[1, 1]], [[0, 0]]]
