"""Our capture beside Isaac Lab's, on rendered frames. Run it with the Python of an environment that has Isaac Lab:

python -m benchmarks.frames FOLDER
ISAAC_LAB_PYTHON -m benchmarks.capture FOLDER [--pictures flat|noisy|rtx] [--device cuda]
"""

import argparse
import importlib
import json
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import torch

from benchmarks.frames import PICTURES, SIZES, Replay, load
from isaaclab_capture import CaptureEnvSensors


def measure(wrapper: type, frames: dict[str, torch.Tensor], output_format: str, steps: int) -> tuple[float, ...]:
    """For each step: the seconds added to `step()`, the CPU seconds through `close()`, and the bytes on disk."""
    count, side = frames["rgba"].shape[1:3]
    # 10 ms for 16 views of 64×64, as the built-in task takes, but capped to keep the run short.
    inner = Replay(frames, pause=min(0.01 * count * side**2 / (16 * 64**2), 0.05))
    with tempfile.TemporaryDirectory() as folder:
        cpu = time.process_time()
        env = wrapper(inner, folder, steps + 1, count, steps + 1, output_format)
        env.reset()
        inner.own_time, start = 0.0, time.perf_counter()
        for _ in range(steps):
            env.step(None)
            if frames["rgba"].is_cuda:
                torch.cuda.synchronize()  # The next kernel would wait for the copy, so that counts too.
        added = time.perf_counter() - start - inner.own_time
        env.close()
        cpu = time.process_time() - cpu - inner.own_cpu
        if wrapper is CaptureEnvSensors:
            summary = json.loads(Path(folder, "summary.json").read_text())
            assert (summary["frames_written"], summary["frames_dropped"]) == (3 * (steps + 1), 0)
        size = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
    return added / steps, cpu / (steps + 1), size / (steps + 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pictures", choices=PICTURES, default="flat")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peer", default="isaaclab_rl.entrypoints.common", help="module with the other wrapper")
    args = parser.parse_args()
    peer = importlib.import_module(args.peer).CaptureEnvSensors
    assert peer is not CaptureEnvSensors
    torch.set_num_threads(1)  # Spinning helper threads would count as the peer's CPU time.

    print("| Views | Format | Added to step(), ms: Isaac Lab, ours | CPU per step, ms: Isaac Lab, ours | Size |")
    ratios = []
    for count, side in SIZES:
        frames = load(args.folder, count, side, args.device, args.pictures)
        steps = {120: 95, 128: 47, 256: 23}[side]
        for output_format in ("tensorboard", "file"):
            for wrapper in (peer, CaptureEnvSensors):
                measure(wrapper, frames, output_format, 1)  # imports and caches
            wrappers = (peer, CaptureEnvSensors)
            rounds = [[measure(one, frames, output_format, steps) for one in wrappers] for _ in range(args.rounds)]
            theirs, ours = np.median(rounds, axis=0)
            ratios.append(theirs / ours)
            cells = [f"{theirs[i] * 1e3:.1f}, {ours[i] * 1e3:.2f} ({ratios[-1][i]:.0f}×)" for i in (0, 1)]
            print(
                f"| {count} × {side}² | {output_format} | {' | '.join(cells)} | {1 / ratios[-1][2]:.2f}× |", flush=True
            )
    step, cpu, size = (statistics.geometric_mean(column) for column in zip(*ratios, strict=True))
    print(f"Geometric means: {step:.0f}× less time in step(), {cpu:.1f}× less CPU, files {1 / size:.2f}× as large")


if __name__ == "__main__":
    main()
