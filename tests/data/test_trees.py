import torch

from isaaclab_capture.data.trees import to_host_together


def test_a_lone_element_of_a_column_is_read_with_the_others():
    reward, done = to_host_together([torch.tensor([[1.0, 2.0, 3.0]])[:, 1], torch.tensor([True])])
    assert (reward.tolist(), done.tolist()) == ([2.0], [True])
