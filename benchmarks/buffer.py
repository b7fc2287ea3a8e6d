"""The buffer check beside the plain way: load all samples with h5py, then write each with its gzip.

python -m benchmarks.buffer [speed] [memory] [flat]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np

from isaaclab_capture.buffer import check_buffer, format_result

SAMPLES = 95
SHAPE = (540, 960)
ISAAC_FRAMES = Path(__file__).parents[1] / "tests" / "assets" / "isaaclab_frames.npz"
# A new process's own high-water mark; getrusage would report its parent's if that is higher.
PEAK = """
import re, sys
from isaaclab_capture.buffer import check_buffer
check_buffer(sys.argv[1], output=sys.argv[2], overwrite=True)
print(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024)
"""


def mujoco_frames():
    """The built-in cartpole in motion: flat colours, which compress very well."""
    import torch

    from isaaclab_capture_entrypoints.tasks.cartpole import CartpoleEnv

    env = CartpoleEnv(pixels=True, num_envs=1, height=SHAPE[0], width=SHAPE[1], device="cpu")
    env.reset(seed=0)
    forces = torch.sin(torch.arange(SAMPLES + 1) / 3).reshape(-1, 1, 1)
    return [env.step(force)[0]["policy"][0].numpy() for force in forces]


def with_noise(frames):
    """The grain of a ray tracer or a real camera, which compresses badly."""
    rng = np.random.default_rng(0)
    return [(frame + rng.standard_normal(frame.shape, np.float32)).clip(0, 255).astype(np.uint8) for frame in frames]


def isaac_frames():
    """Mosaics of Isaac Lab's renders, each tile turned and lit its own way so that none repeats."""
    tiles = np.load(ISAAC_FRAMES)["tiled_camera.rgb"]
    rng = np.random.default_rng(0)

    def tile():
        return (np.rot90(rng.choice(tiles), rng.integers(4)) * rng.uniform(0.5, 1, 3)).astype(np.uint8)

    mosaics = (np.vstack([np.hstack([tile() for _ in range(10)]) for _ in range(6)]) for _ in range(SAMPLES + 1))
    return [mosaic[: SHAPE[0], : SHAPE[1]].copy() for mosaic in mosaics]


def plain_save(path, samples):
    with h5py.File(path, "w") as file:
        for number, sample in enumerate(samples):
            group = file.create_group(f"frame_{number:06d}")
            for name, value in sample.items():
                group.create_dataset(name, data=value, compression="gzip" if np.size(value) > 1000 else None)


def plain_load(path):
    with h5py.File(path) as file:
        return [{name: dataset[()] for name, dataset in group.items()} for group in file.values()]


def write_reference(path, frames):
    rng = np.random.default_rng(0)
    samples = [
        {
            "state": frames[i],
            "next_state": frames[i + 1],
            "move": rng.integers(2, size=4),
            "attack": rng.integers(2, size=10),
            "reward": -10.0 * (i == 49),
        }
        for i in range(SAMPLES)
    ]
    plain_save(path, samples)


def timed(call, *args, **options):
    start = time.perf_counter()
    value = call(*args, **options)
    return time.perf_counter() - start, value


def check(path, output=None):
    result = check_buffer(path, output=output, overwrite=True)
    format_result(result)
    assert result.abnormal.tolist() == [49]
    return result


def speed(folder):
    rendered = mujoco_frames()
    cases = {"MuJoCo": lambda: rendered, "+ noise": lambda: with_noise(rendered), "Isaac": isaac_frames}
    print("frames   plain load + save   check + export   ratio   plain size   export size")
    for name, render in cases.items():
        source, plain, ours = (folder / f"{name}_{role}.hdf5" for role in ("source", "plain", "export"))
        write_reference(source, render())
        load, samples = timed(plain_load, source)
        save, _ = timed(plain_save, plain, samples)
        del samples
        seconds, _ = timed(check, source, ours)
        sizes = "   ".join(f"{path.stat().st_size / 1e6:7.1f} MB" for path in (plain, ours))
        print(f"{name:<8} {load:6.2f} + {save:5.2f} s   {seconds:13.2f} s   {(load + save) / seconds:4.1f}×   {sizes}")


def memory(folder):
    short, long = folder / "short.hdf5", folder / "long.hdf5"
    write_reference(short, isaac_frames())
    with h5py.File(short) as source, h5py.File(long, "w") as file:
        for number in range(10 * SAMPLES):
            source.copy(f"frame_{number % SAMPLES:06d}", file, f"frame_{number:06d}")
    for count, path in ((SAMPLES, short), (10 * SAMPLES, long)):
        peak = subprocess.check_output([sys.executable, "-c", PEAK, path, folder / "export.hdf5"])
        print(f"peak memory of check + export, {count} samples: {float(peak):.0f} MiB")


def flat(folder):
    count, rng = 1_000_000, np.random.default_rng(0)
    observations = rng.standard_normal((count + 1, 17), np.float32)
    columns = {
        "observations": observations[:-1],
        "next_observations": observations[1:],
        "actions": rng.standard_normal((count, 6), np.float32),
        "rewards": np.float32(-10) * (np.arange(count) == 49),
        "terminals": np.arange(count) % 1000 == 999,
    }
    path = folder / "flat.hdf5"
    with h5py.File(path, "w") as file:
        for name, values in columns.items():
            file.create_dataset(name, data=values, compression="gzip")
    with h5py.File(path) as file:
        load, _ = timed(lambda: [dataset[()] for dataset in file.values()])
    seconds, _ = timed(check, path)
    print(f"a million flat samples: h5py loads them in {load:.2f} s, the check takes {seconds:.2f} s")


def main():
    parts = {"speed": speed, "memory": memory, "flat": flat}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(parts)} (default: all)")
    for name in parser.parse_args().parts or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
