"""A report of 100,000 frames in the default format: making it, catching up, and opening it in Chromium.

The peer is TensorBoard's reader, which must load the same event file before it can show every frame.
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from tests.browser.conftest import launch
from tests.browser.viewing import press
from tests.report.runs import FRAMES, capture, report

FRAME_COUNT = 100_000
STREAMS = ("front", "left", "right")  # beside the env's own camera


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def add_frames(folder: Path, count: int) -> None:
    steps = count // (len(STREAMS) + 1) - 1
    capture(folder, steps, lengths=(50, 70), sensors=STREAMS, size=32, format="tensorboard")


def browse(page_path: Path) -> None:
    with sync_playwright() as playwright:
        browser, times = launch(playwright), []
        for _ in range(5):
            page, loaded = browser.new_page(), []
            page.on("request", lambda request, loaded=loaded: loaded.append(request.url))
            page.goto(page_path.as_uri())
            # The page's own clock, from the start of navigation.
            shown = "document.querySelector('[aria-busy=false]') && performance.now()"
            times.append(page.wait_for_function(shown).json_value() / 1000)
        pictures = sum(address.endswith(".png") for address in loaded)
        print(f"Opening, to the first frame: {median(times):.2f} s (slowest of 5: {max(times):.2f} s)")
        print(f"Loaded by then: {len(loaded)} files, of which {pictures} are pictures")
        print(f"A step by key: {median(timed(lambda: press(page, 'ArrowRight')) for _ in range(50)) * 1000:.0f} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        add_frames(folder, FRAME_COUNT)
        peer = timed(EventAccumulator(str(folder / FRAMES), size_guidance={"images": 0}).Reload)
        print(f"TensorBoard's reader loads {FRAME_COUNT:,} frames in {peer:.1f} s")
        first = timed(lambda: report(folder))
        print(f"First report: {first:.1f} s, {first / peer:.2f} of that")
        add_frames(folder, FRAME_COUNT // 100)
        second = timed(lambda: report(folder))
        print(f"Second report, with 1% more frames: {second:.1f} s, {second / peer:.2f} of that")
        browse(folder / "report" / "index.html")


if __name__ == "__main__":
    main()
