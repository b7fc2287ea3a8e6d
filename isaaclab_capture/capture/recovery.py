"""Making a summary true again after its run was killed, or ended with a stalled writer."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from isaaclab_capture.base.files import final_name
from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.storage import drop_causes
from isaaclab_capture.storage.index import INCOMPLETE, read_index
from isaaclab_capture.storage.run_layout import INDEX_FILE, STEM_PATTERN, SUMMARY_FILE

_EpisodeStep = tuple[int, int]
_WINDOW_SUFFIXES = (".hdf5", ".mp4")
_ALL_STREAMS = "."  # the folder of an HDF5 file, which holds every stream


def leftovers(folder: Path) -> list[Path]:
    """The unfinished files of capture in a folder of frames. Other people's are not among them."""
    summaries = [path for path in folder.glob(".*") if final_name(path.name) == SUMMARY_FILE]
    return [*summaries, *_unfinished(folder.glob(".*"), ".hdf5"), *_unfinished(folder.glob("*/*/.*"), ".png", ".mp4")]


def _unfinished(paths: Iterable[Path], *suffixes: str) -> Iterator[Path]:
    for path in paths:
        name = final_name(path.name) or ""
        if STEM_PATTERN.match(name) and name.endswith(suffixes):
            yield path


def _start_of(name: str) -> _EpisodeStep:
    match = STEM_PATTERN.match(name)
    return (int(match[1]), int(match[2])) if match else (0, 0)


def _open_windows(folder: Path, unfinished: list[Path]) -> dict[str, _EpisodeStep]:
    """Where the file began that was open at the end, by its folder under `folder`."""
    starts = {}
    for path in unfinished:
        name = Path(final_name(path.name) or "")
        if name.suffix not in _WINDOW_SUFFIXES:
            continue
        start = _start_of(name.name)
        # With a later file, the run outlived this one and has counted its loss.
        if all(_start_of(other.name) < start for other in path.parent.glob(f"*{name.suffix}")):
            starts[path.parent.relative_to(folder).as_posix()] = start
    return starts


def _indexed_frames(folder: Path, start: int = 0) -> Iterator[tuple[_EpisodeStep, str, bool]]:
    """Each frame in the index from byte `start` on: its place, its stream, and whether every format took it."""
    if (folder / INDEX_FILE).is_file():
        for line in read_index(folder / INDEX_FILE, start):
            for stream, facts in line["streams"].items():
                yield (line["episode"], line["step"]), stream, not facts.get(INCOMPLETE)


def _count_lost(folder: Path, summary: JsonObject, unfinished: list[Path]) -> int:
    """The frames that passed for written, but lie in a file that was never finished."""
    starts = _open_windows(folder, unfinished)
    if not starts:
        return 0
    folders = {stream["name"]: stream["folder"] for stream in summary.get("streams", ())}
    lost = 0
    for place, stream, is_whole in _indexed_frames(folder):
        own = {_ALL_STREAMS, folders.get(stream, stream)} & starts.keys()
        if is_whole and any(place >= starts[name] for name in own):
            lost += 1
    return lost


def settled(folder: Path, summary: JsonObject, unfinished: list[Path]) -> JsonObject:
    """`summary` with the counts that the files bear out. `unfinished` are the folder's `leftovers`."""
    written = summary.get("frames_written", 0)
    dropped: Counter[str] = Counter(summary.get("dropped_by_cause", {}))
    unsettled = summary.get("unsettled", {})
    queued, cause = unsettled.get("queued", 0), unsettled.get("counted_as")
    if cause is not None:  # a forecast, which the writer may have bettered before the end
        written += unsettled["in_open_files"]
        dropped[cause] -= queued + unsettled["in_open_files"]

    since = Counter(is_whole for _, _, is_whole in _indexed_frames(folder, summary.get("index_bytes", 0)))
    written += since[True]
    dropped[drop_causes.WRITE_ERROR] += since[False]

    lost = min(_count_lost(folder, summary, unfinished), written)
    dropped[cause or drop_causes.KILLED] += lost + max(queued - since.total(), 0)
    # What such a run had queued since its last summary is in no file, so that it happened is all that can be said.
    was_killed = cause is None and bool(since or unfinished or not summary.get("at_rest", True))
    kills = summary.get("kills", 0) + was_killed
    return {**summary, "frames_written": written - lost, "dropped_by_cause": dict(+dropped), "kills": kills}
