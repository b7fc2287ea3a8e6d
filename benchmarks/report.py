"""The report of a long run in the default format: served, and written to disk.

The peer of the written report is TensorBoard's reader, which must load the event file before it can show every frame.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from urllib.request import ProxyHandler, build_opener

from playwright.sync_api import Browser, sync_playwright
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from isaaclab_capture.report.frames.episodes import EPISODES_PER_PAGE
from tests.browser.conftest import launch
from tests.browser.viewing import press
from tests.report.runs import FRAMES, capture, report

WRITTEN_FRAMES = 100_000
ADDED_FRAMES = 1000  # between two refreshes: a few seconds of training
LENGTHS = (50, 70)  # of the two envs' episodes
REPEATS = 5
COMMAND = "import sys; from isaaclab_capture_entrypoints.cli import main; sys.exit(main())"
# The page's own clock, from the start of navigation.
WHEN_SHOWN = "() => document.body?.getAttribute('aria-busy') === 'false' && performance.now()"


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def add_frames(folder: Path, count: int, streams: int) -> None:
    sensors = [f"camera_{number}" for number in range(1, streams)]  # beside the env's own
    capture(folder, count // streams - 1, lengths=LENGTHS, sensors=sensors, size=32, format="tensorboard")


@contextmanager
def served(folder: Path) -> Iterator[tuple[str, float]]:
    """The address of a new server, and the seconds that the command took to print it."""
    start = time.perf_counter()
    command = [sys.executable, "-c", COMMAND, "report", str(folder), "--serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stdout if line.startswith("http"))
            yield address.strip(), time.perf_counter() - start
        finally:
            process.terminate()


def seconds_to_open(browser: Browser, address: str) -> float:
    with browser.new_page() as page:
        page.goto(address)
        seconds = page.wait_for_function(WHEN_SHOWN).json_value() / 1000
        assert page.locator(".message").is_hidden()
        assert page.locator(".curves .mean, .notice:empty").count()
    return seconds


def spread(seconds: list[float]) -> str:
    return f"{median(seconds):.2f} s (slowest of {len(seconds)}: {max(seconds):.2f} s)"


def refresh(site: str) -> None:
    """Ask for what a page on Frames asks for when its run has gone on."""
    opener = build_opener(ProxyHandler({}))
    root, _, token = site.partition("?")

    def load(address: str) -> dict:
        script = opener.open(f"{root}{address}?{token}").read()
        return json.loads(script.removeprefix(b"receiveData(").removesuffix(b");\n"))

    (sequence,) = load("outline.js")["captures"][0]["sequences"]
    load(sequence["envs"][0]["episodes"].replace("*", str(sequence["count"] // LENGTHS[0] // EPISODES_PER_PAGE)))
    load(sequence["rows"].replace("*", str((sequence["count"] - 1) // sequence["rowsPerPage"])))


def measure_served(browser: Browser, folder: Path, frames: int, streams: int) -> None:
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    print(f"Served: {frames:,} frames in {streams} streams, {size / 1e6:,.0f} MB")
    starts = []
    for view in ("overview", "frames"):
        times = []
        for _ in range(REPEATS):
            with served(folder) as (site, start):
                starts.append(start)
                times.append(seconds_to_open(browser, f"{site}#{view}"))
        print(f"  Opening {view} from a new server: {spread(times)}")
    print(f"  Starting the command: {spread(starts)}")
    with served(folder) as (site, _), browser.new_page() as page:
        page.goto(f"{site}#frames")
        page.wait_for_function(WHEN_SHOWN)
        print(f"  A step by key: {median(timed(lambda: press(page, 'ArrowRight')) for _ in range(40)) * 1000:.0f} ms")
        page.goto("about:blank")  # or its own polling would do the refreshes
        times = []
        for _ in range(REPEATS):
            add_frames(folder, ADDED_FRAMES, streams)
            times.append(timed(lambda: refresh(site)))
        print(f"  A refresh after {ADDED_FRAMES:,} more frames: {median(times) * 1000:.0f} ms")


def measure_written(browser: Browser, folder: Path, streams: int) -> None:
    peer = timed(EventAccumulator(str(folder / FRAMES), size_guidance={"images": 0}).Reload)
    print(f"Written: {WRITTEN_FRAMES:,} frames, which TensorBoard's reader loads in {peer:.1f} s")
    first = timed(lambda: report(folder))
    print(f"  First report: {first:.1f} s, {first / peer:.2f} of that")
    add_frames(folder, ADDED_FRAMES, streams)
    second = timed(lambda: report(folder))
    print(f"  Second report, after {ADDED_FRAMES:,} more frames: {second:.1f} s, {second / peer:.2f} of that")
    address = f"{(folder / 'report' / 'index.html').as_uri()}#frames"
    print(f"  Opening frames: {spread([seconds_to_open(browser, address) for _ in range(REPEATS)])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=1_000_000, help="of the served run")
    parser.add_argument("--streams", type=int, default=4, help="with fewer, as many frames make a longer index")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        browser = launch(playwright)
        short, long = Path(name, "short"), Path(name, "long")
        add_frames(short, WRITTEN_FRAMES, args.streams)
        measure_served(browser, short, WRITTEN_FRAMES, args.streams)
        measure_written(browser, short, args.streams)
        add_frames(long, args.frames, args.streams)
        measure_served(browser, long, args.frames, args.streams)


if __name__ == "__main__":
    main()
