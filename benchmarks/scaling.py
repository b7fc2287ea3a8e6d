"""What capture costs between windows, with many envs, in each format, and over a long run.

python -m benchmarks.frames FOLDER && python -m benchmarks.scaling FOLDER
"""

import resource
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.frames import Replay, load
from benchmarks.overhead import added_time, built_in, share
from isaaclab_capture import CaptureEnvSensors

FOREVER = 10**9


def cost(inner, steps: int, length: int = FOREVER, output_format: str = "file", **options) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        wrap = partial(CaptureEnvSensors, output_dir=folder, frame_count=length, capture_num_envs=4, interval=FOREVER)
        return added_time(partial(wrap, output_format=output_format, **options), inner, steps)


def peak_memory(frames) -> None:
    with tempfile.TemporaryDirectory() as folder:
        env = CaptureEnvSensors(Replay(frames), folder, 200, 4, 200, "tensorboard,file")
        env.reset()
        for step in range(1, 10_001):
            env.step(None)
            if step in (1_000, 10_000):
                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
                print(f"Peak memory after {step} captured steps, with the queue full: {peak:.0f} MB", flush=True)
        env.close()


def main() -> None:
    frames = load(Path(sys.argv[1]), 4, 120)
    peak_memory(frames)  # first, since the peak is that of the whole process
    print("Demo task, between windows:", share(*cost(built_in("Camera"), 1500, length=1, episodes="explicit")))
    print("Demo task, every step captured:", share(*cost(built_in("Camera"), 500, output_format="tensorboard,file")))
    for num_envs in (16, 4096):
        added = cost(Replay(frames, 0.01, num_envs), 200)[1]
        print(f"4 views of {num_envs} envs: {added * 1e6:.0f} µs a step")
    for options in ({"output_format": "video"}, {"output_format": "hdf5"}, {"style": "annotated"}):
        print(f"4 views with {options}: {cost(Replay(frames, 0.05), 100, **options)[1] * 1e6:.0f} µs a step")


if __name__ == "__main__":
    main()
