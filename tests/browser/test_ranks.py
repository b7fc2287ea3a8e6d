"""The page of a real training on two ranks under torchrun."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from tests.browser.viewing import address, click, press, screen, settle, text, visit
from tests.entrypoints.training.runs import CAPTURE, arguments, toy

ENDINGS = ["--capture_anomalies", "warn", "--capture_endings", "worst"]


def test_each_rank_has_its_curve_its_frames_and_its_endings(page, tmp_path):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc_per_node=2", "--local-addr=127.0.0.1"]
    loopback = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0"]
    command = arguments(tmp_path, "skrl", toy("Image"), "--distributed", *CAPTURE, *ENDINGS)
    subprocess.run(
        [*torchrun, *loopback, "-m", "tests.entrypoints.training.gloo_rank", tmp_path, *command],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo" if sys.platform == "linux" else "lo0"},
        check=True,
        timeout=300,
    )
    (run,) = tmp_path.glob("skrl/*/*")
    visit(page, run)
    assert "2 ranks" in text(page, ".heading")
    assert text(page, ".runs tbody th") == "Rank 0 Rank 1"
    assert page.locator(".curves").first.locator(".mean").count() == 2

    visit(page, run, "compare?episode=1&capture2=1/train&episode2=1")
    press(page, "ArrowRight")
    assert address(page).endswith("capture2=1/train&env2=0&episode2=1&step=1")
    for shown, home in zip(screen(page), (run, run / "rank_1"), strict=True):
        saved = np.asarray(Image.open(next(home.glob("sensor_frames/train/*/*/episode_00001_step_00000001.png"))))
        y, x = np.array(saved.shape[:2]) // 4
        scale = (len(shown) + 2) / len(saved)
        assert shown[int((y + 0.5) * scale) - 1, int((x + 0.5) * scale) - 1].tolist() == saved[y, x, :3].tolist()

    click(page, "Endings", "link")
    page.locator(".card", has_text="Rank 1").get_by_role("link").first.click()
    settle(page)
    assert "Rank 1" in text(page, ".summary")
    assert page.locator(".lane .line").count() > 0
