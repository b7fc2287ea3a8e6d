"""Episodes in memory, and a LeRobot 2.1 folder of them. An episode has `state`, `action`, and frames by camera."""

import hashlib
import json
from pathlib import Path

import av
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tests.datasets.write_fixtures import episodes as recorded

FPS = 30
CAMERAS = ("front", "close")
# LeRobot's own settings, but for a quicker preset.
CODECS = {"av1": ("libsvtav1", {"g": "2", "crf": "30", "preset": "12"}), "h264": ("libx264", {"g": "2", "crf": "30"})}
_ENCODED = {}  # most cases share most of their videos


def cartpole(*, doubled=False):
    """Five episodes; `doubled`, also each of them backwards."""
    turns = [(episode, step) for step in (1, -1)[: 1 + doubled] for episode in recorded()]
    return [{name: episode[name][::step].copy() for name in ("state", "action", *CAMERAS)} for episode, step in turns]


def cut_from(root, count=6, shrink=2):
    """`count` pieces of the episodes that a LeRobot 2.1 dataset has. `close` is a crop of its camera."""
    tables = sorted(Path(root).glob("data/*/*.parquet"))[:2]
    episodes = []
    for path in tables:
        table = pq.read_table(path)
        with av.open(str(next(Path(root).glob(f"videos/*/*/{path.stem}.mp4")))) as video:
            frames = np.stack(
                [
                    frame.to_ndarray(format="rgb24", width=640 // shrink, height=480 // shrink)
                    for frame in video.decode()
                ]
            )
        whole = {
            "state": np.array(table["observation.state"].to_pylist(), np.float32),
            "action": np.array(table["action"].to_pylist(), np.float32),
            "front": frames,
            "close": frames[:, 200 // shrink : 440 // shrink, 240 // shrink : 560 // shrink],
        }
        for rows in np.array_split(np.arange(len(frames)), count // len(tables)):
            episodes.append({name: values[rows] for name, values in whole.items()})
    # Pieces that follow each other are parted, so that each begins with a jump, as after a reset.
    return episodes[::2] + episodes[1::2]


def table_path(root, number):
    return Path(root, f"data/chunk-000/episode_{number:06d}.parquet")


def video_path(root, number, camera="front"):
    return Path(root, f"videos/chunk-000/observation.images.{camera}/episode_{number:06d}.mp4")


def write_video(path, frames, codec="h264", fps=FPS):
    path.parent.mkdir(parents=True, exist_ok=True)
    key = hashlib.sha256(np.ascontiguousarray(frames)).digest(), frames.shape, codec, fps
    if key in _ENCODED:
        path.write_bytes(_ENCODED[key])
        return
    encoder, options = CODECS[codec]
    with av.open(str(path), "w") as container:
        stream = container.add_stream(encoder, rate=fps, options=options)
        stream.height, stream.width = frames.shape[1:3]
        for frame in frames:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(frame), "rgb24")))
        container.mux(stream.encode())
    _ENCODED[key] = path.read_bytes()


def _statistics(values):
    if values.ndim == 4:
        rows = values[:, ::4, ::4].reshape(-1, 3, 1, 1) / 255
    else:
        rows = values.reshape(len(values), -1).astype(float)
    figures = {name: getattr(np, name)(rows, axis=0).tolist() for name in ("min", "max", "mean", "std")}
    return {**figures, "count": [len(values)]}


def _feature(values, codec):
    if values.ndim == 4:
        height, width = values.shape[1:3]
        video = {"height": height, "width": width, "codec": codec, "pix_fmt": "yuv420p", "fps": FPS, "channels": 3}
        info = {f"video.{name}": value for name, value in video.items()} | {"video.is_depth_map": False}
        return {"dtype": "video", "shape": values.shape[1:], "names": ["height", "width", "channels"], "info": info}
    names = [f"joint_{i}" for i in range(values.shape[1])] if values.ndim == 2 else None
    return {"dtype": values.dtype.name, "shape": values.shape[1:] or [1], "names": names}


def write(root, episodes, codec="h264"):
    """Its metadata is true to the data, so that a fault planted there is not given away by the statistics."""
    lines = {"episodes": [], "episodes_stats": [], "tasks": [{"task_index": 0, "task": "Do the task well."}]}
    total = 0
    for number, episode in enumerate(episodes):
        steps = np.arange(len(episode["action"]))
        columns = {
            "observation.state": episode["state"],
            "action": episode["action"],
            "timestamp": episode.get("timestamp", steps / FPS).astype(np.float32),
            "frame_index": steps,
            "episode_index": np.full_like(steps, number),
            "index": total + steps,
            "task_index": np.zeros_like(steps),
        }
        arrays = {name: pa.array(list(values) if values.ndim == 2 else values) for name, values in columns.items()}
        table_path(root, number).parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table(arrays), table_path(root, number))
        for camera in CAMERAS:
            write_video(video_path(root, number, camera), episode[camera], codec)
            columns[f"observation.images.{camera}"] = episode[camera]
        stats = {name: _statistics(values) for name, values in columns.items()}
        lines["episodes"].append({"episode_index": number, "tasks": ["Do the task well."], "length": len(steps)})
        lines["episodes_stats"].append({"episode_index": number, "stats": stats})
        total += len(steps)
    info = {
        "codebase_version": "v2.1",
        "robot_type": "benchmark",
        "total_episodes": len(episodes),
        "total_frames": total,
        "total_tasks": 1,
        "total_videos": len(episodes) * len(CAMERAS),
        "total_chunks": 1,
        "chunks_size": 1000,
        "fps": FPS,
        "splits": {"train": f"0:{len(episodes)}"},
        "data_path": "data/chunk-{episode_chunk:03d}/episode_{episode_index:06d}.parquet",
        "video_path": "videos/chunk-{episode_chunk:03d}/{video_key}/episode_{episode_index:06d}.mp4",
        "features": {name: _feature(values, codec) for name, values in columns.items()},
    }
    Path(root, "meta").mkdir()
    Path(root, "meta/info.json").write_text(json.dumps(info))
    for name, records in lines.items():
        Path(root, f"meta/{name}.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in records))
