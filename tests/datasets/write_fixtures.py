"""Makes `written/`: five episodes of the built-in cartpole, stored by each format's real writer.

The writers need different environments, so each is one run. `record` comes first, and the others read its file:

    python tests/datasets/write_fixtures.py record           # this project
    python tests/datasets/write_fixtures.py minari           # minari 0.5.4
    python tests/datasets/write_fixtures.py zarr             # zarr 2.18, as Diffusion Policy uses
    python tests/datasets/write_fixtures.py d3rlpy           # d3rlpy 2.8
    python tests/datasets/write_fixtures.py lerobot_2        # lerobot 0.3.3, with HF_HUB_OFFLINE=1
    python tests/datasets/write_fixtures.py lerobot_3        # lerobot 0.4.4, the same
"""

import os
import shutil
import sys
from pathlib import Path

import numpy as np

WRITTEN = Path(__file__).parent / "written"
LENGTHS = (40, 36, 44, 38, 42)
JOINTS = ["cart", "pole", "cart_speed", "pole_speed"]


def record():
    import torch

    from isaaclab_capture_entrypoints.tasks.cartpole import CartpoleEnv

    env = CartpoleEnv(pixels=False, num_envs=1, height=128, width=128, device="cpu")
    rng = np.random.default_rng(0)
    arrays = {}
    for number, length in enumerate(LENGTHS):
        state = env.reset(seed=number)[0]["policy"][0]
        steps = []
        for _ in range(length + 1):
            view = env.scene.sensors["camera"].data.output["rgb"][0].numpy().copy()
            action = np.float32([np.clip(state.numpy() @ [0.3, 5, 0.4, 0.8] + rng.normal(0, 0.3), -1, 1)])
            following, reward, ended, *_ = env.step(torch.from_numpy(action))
            assert not ended
            steps.append((state.numpy().copy(), view[::2, ::2], view[48:112, 32:96], action, reward[0].numpy()))
            state = following["policy"][0]
        for name, values in zip(("state", "front", "close", "action", "reward"), zip(*steps, strict=True), strict=True):
            arrays[f"{name}_{number}"] = np.stack(values)
    np.savez_compressed(WRITTEN / "cartpole.npz", **arrays)


def episodes(*, last_observation=False):
    """Each is a dict of `state`, `front`, `close`, `action` and `reward`."""
    with np.load(WRITTEN / "cartpole.npz") as stored:
        return [
            {name: stored[f"{name}_{number}"][: length + last_observation] for name in ("state", "front", "close")}
            | {name: stored[f"{name}_{number}"][:length] for name in ("action", "reward")}
            for number, length in enumerate(LENGTHS)
        ]


def minari():
    from gymnasium import spaces
    from minari import create_dataset_from_buffers
    from minari.data_collector import EpisodeBuffer

    os.environ["MINARI_DATASETS_PATH"] = str(WRITTEN)
    buffers = [
        EpisodeBuffer(
            observations={"state": episode["state"], "front": episode["front"]},
            actions=episode["action"],
            rewards=episode["reward"],
            terminations=np.zeros(length, bool),
            truncations=np.arange(length) == length - 1,
        )
        for episode, length in zip(episodes(last_observation=True)[:2], LENGTHS, strict=False)
    ]
    observed = spaces.Dict(state=spaces.Box(-np.inf, np.inf, (4,)), front=spaces.Box(0, 255, (64, 64, 3), np.uint8))
    create_dataset_from_buffers(
        "minari-v0", buffers, observation_space=observed, action_space=spaces.Box(-1, 1, (1,)), data_format="arrow"
    )


def zarr():
    import zarr

    with zarr.ZipStore(str(WRITTEN / "replay.zarr.zip"), mode="w") as store:
        root = zarr.group(store)
        for key, name in (("img", "front"), ("state", "state"), ("action", "action")):
            values = np.concatenate([each[name] for each in episodes()])
            compressor = zarr.Blosc("zstd", clevel=5, shuffle=zarr.Blosc.NOSHUFFLE)
            root.require_group("data").array(key, values, chunks=(50, *values.shape[1:]), compressor=compressor)
        root.require_group("meta").array("episode_ends", np.cumsum(LENGTHS), compressor=None)


def d3rlpy():
    from d3rlpy.dataset import Episode, dump

    with open(WRITTEN / "d3rlpy.h5", "w+b") as file:
        dump([Episode(each["state"], each["action"], each["reward"][:, None], True) for each in episodes()], file)


def _lerobot(version, add_frame, close):
    from lerobot.datasets.lerobot_dataset import LeRobotDataset

    for kind, count in (("video", len(LENGTHS)), ("image", 2)):
        root = WRITTEN / f"lerobot_{version}_{kind}"
        camera = {"dtype": kind, "shape": (64, 64, 3), "names": ["height", "width", "channels"]}
        cameras = ("front", "close") if kind == "video" else ("front",)
        features = {
            "observation.state": {"dtype": "float32", "shape": (4,), "names": JOINTS},
            "action": {"dtype": "float32", "shape": (1,), "names": ["force"]},
            **{f"observation.images.{name}": dict(camera) for name in cameras},
        }
        dataset = LeRobotDataset.create("local/cartpole", 50, features=features, root=root, video_backend="pyav")
        for episode in episodes()[:count]:
            for step, action in enumerate(episode["action"]):
                views = {f"observation.images.{name}": episode[name][step] for name in cameras}
                add_frame(dataset, {"observation.state": episode["state"][step], "action": action, **views})
            dataset.save_episode()
        close(dataset)
        shutil.rmtree(root / "images", ignore_errors=True)


def lerobot_2():
    _lerobot(2, lambda dataset, frame: dataset.add_frame(frame, "Balance the pole."), lambda dataset: None)


def lerobot_3():
    _lerobot(
        3, lambda dataset, frame: dataset.add_frame(frame | {"task": "Balance the pole."}), lambda it: it.finalize()
    )


if __name__ == "__main__":
    globals()[sys.argv[1]]()
