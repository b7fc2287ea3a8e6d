import pytest
import torch

from tests.entrypoints.training.runs import (
    CAMERA,
    CAPTURE,
    LIBRARIES,
    ROLLOUT,
    checkpoints,
    same_tensors,
    tensors,
    toy,
    train,
)
from tests.scripted import read_pngs

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("task", [toy("Image"), CAMERA], ids=["gymnasium", "built_in"])
def test_training_on_a_gpu_captures_resumes_and_is_unchanged_by_capture(tmp_path, monkeypatch, library, task):
    monkeypatch.setattr(torch.backends.cudnn, "deterministic", True)
    plain = train(tmp_path / "off", library, task, "--device", "cuda")
    watched = train(tmp_path / "on", library, task, "--device", "cuda", *CAPTURE, "--capture_anomalies", "warn")
    assert same_tensors(checkpoints(plain)[-1], checkpoints(watched)[-1])
    assert all(weights.isfinite().all() for weights in tensors(checkpoints(watched)[-1]).values())
    assert len(read_pngs(watched)) > 2 * ROLLOUT
    assert checkpoints(train(tmp_path / "resumed", library, task, "--device", "cuda", "--checkpoint", watched))
