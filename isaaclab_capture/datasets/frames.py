"""The pictures around a sample, for a person to look at."""

import glob
import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from isaaclab_capture.base.errors import OutputError
from isaaclab_capture.base.files import StrPath, make_parent, write_bytes, writing
from isaaclab_capture.datasets.check import progress_bar
from isaaclab_capture.datasets.fetch import SampleReader
from isaaclab_capture.datasets.pictures import as_images
from isaaclab_capture.datasets.result import CheckResult
from isaaclab_capture.datasets.tracks import Key, Row, field_name
from isaaclab_capture.display.standard import StandardPainter
from isaaclab_capture.storage.png import encode_png


class Frame(NamedTuple):
    sample: int
    field: str
    # (H, W, 3) uint8 RGB, and the caller's. Depth, ids and floats are drawn as in a capture.
    pixels: NDArray[np.uint8]


def _frames(sample: int, row: Row, central: bool, bgr: bool, painters: dict[Key, StandardPainter]) -> Iterator[Frame]:
    # Sorted so that `state` comes before `next_state`.
    for key in sorted(row, key=lambda key: (key[0] == "next_state", key)):
        images = as_images(key, row[key][None]) if isinstance(row[key], np.ndarray) else None
        # A neighbour's next_state is the following sample's state.
        if images is None or (key[0] == "next_state" and not central and ("state", *key[1:]) in row):
            continue
        if bgr and images.shape[3] in (3, 4):
            images = images[..., [2, 1, 0]]
        painter = painters.setdefault(key, StandardPainter("dataset", key[-1]))
        yield Frame(sample, field_name(key), painter.paint(painter.read(images)).copy())


def frames_around(
    result: CheckResult, samples: Iterable[int], *, context: int = 2, bgr: bool = False
) -> Iterator[tuple[int, list[Frame]]]:
    """For each sample, its images and those of up to `context` samples either side in its episode, in order of time.

    They are read from the files again. `bgr` says that the files hold blue first, as OpenCV does.
    """
    with closing(SampleReader(result)) as reader:
        for sample in map(int, samples):
            place = result.locate(sample)
            painters: dict[Key, StandardPainter] = {}
            frames: list[Frame] = []
            for near in range(max(0, sample - context), min(result.total, sample + context + 1)):
                if result.locate(near)[:2] == place[:2]:
                    frames += _frames(near, reader.row(near), near == sample, bgr, painters)
            yield sample, frames


def check_image_folder(folder: StrPath, *, overwrite: bool) -> str:
    folder = os.path.expanduser(folder)
    if not folder or os.path.isfile(folder):
        raise OutputError(f"{folder!r} is not a folder. Name a folder for the images.")
    if not overwrite and glob.glob("sample_[0-9]*", root_dir=folder):
        raise OutputError(f"{folder} has the images of an earlier check. Choose another folder, or pass --overwrite.")
    return folder


def save_images(
    result: CheckResult, folder: StrPath, *, bgr: bool = False, overwrite: bool = False, progress: bool = False
) -> int:
    """Write the frames around each abnormal sample, as `sample_000049/000047_state.png`. Returns how many."""
    folder = check_image_folder(folder, overwrite=overwrite)
    shapes = ((tuple(stats.name.split("/")), stats) for stats in result.fields if len(stats.shape) in (2, 3))
    if all(as_images(key, np.empty((0, *s.shape), "u1" if s.dtype == "uint8" else "f4")) is None for key, s in shapes):
        return 0
    written = 0
    samples = progress_bar("[Save]", len(result.abnormal), shown=progress, items=result.abnormal)
    for sample, frames in frames_around(result, samples, bgr=bgr):
        taken: set[str] = set()
        for frame in frames:
            name = f"{frame.sample:06d}_" + "".join(c if c.isalnum() else "_" for c in frame.field[:50])
            while name.casefold() in taken:
                name += "_"
            taken.add(name.casefold())
            path = os.path.join(folder, f"sample_{sample:06d}", f"{name}.png")
            with writing(path):
                make_parent(path)
                write_bytes(path, encode_png(frame.pixels), replace=overwrite)
        written += len(frames)
    return written
