"""`--report`: one HTML file, without scripts, that shows each term in training, in the log, and after the fix."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from isaaclab_capture.base.files import StrPath, make_parent, write_bytes, writing
from isaaclab_capture.data.arrays import Floats
from isaaclab_capture.deployment.diagnosis import Checker, Diagnosis
from isaaclab_capture.deployment.layout import TermChannels
from isaaclab_capture.errors import OutputError
from isaaclab_capture.report.output import templates_in

_MARK = "isaaclab-capture check-deployment"
_STEPS = 150  # that are drawn; more would run together
_MOST_LINES = 12
_COLOURS = 8  # in the style sheet


class _Plot(NamedTuple):
    low: float
    high: float
    lines: list[str]
    """The points of each, in a square of 1000."""
    usual: tuple[float, float]
    """The top and the height, in that square, of the range that holds 98% of training's values."""


def _plot(values: Floats, usual: Floats, shown: Floats) -> _Plot:
    """(T,K) `values` on an axis that takes in the (2,) range `shown`, and grows only if they need more."""
    low, high = values.min(initial=shown[0]), values.max(initial=shown[1])
    margin = 0.04 * (high - low) or 1.0
    heights, band = (1000 * (high + margin - each) / (high - low + 2 * margin) for each in (values, usual))
    steps = np.arange(len(values)) * 1000 / (_STEPS - 1)
    lines = [" ".join(f"{x:.0f},{y:.0f}" for x, y in zip(steps, line, strict=True)) for line in heights.T]
    return _Plot(low, high, lines, (round(band[1]), round(band[0] - band[1])))


def _typical_steps(checker: Checker) -> Floats:
    """Consecutive frames of training in which the joints move as much as they usually do, or more."""
    age, frames = checker.reference.age, checker.relations.training
    length = min(_STEPS, int(age.max()) + 1)
    clips = [frames[end - length + 1 : end + 1] for end in np.flatnonzero(age % length == length - 1)]
    return max(clips, key=lambda clip: checker.relations.motion(clip).sum())


def _row(part: TermChannels, training: Floats, versions: Sequence[Floats], diagnosis: Diagnosis) -> dict[str, object]:
    elements = np.unique(np.linspace(0, len(part.channels) - 1, _MOST_LINES).round().astype(int))
    values = [frames[:_STEPS, part.channels[elements]] for frames in versions]
    usual = np.percentile(training[:, part.channels], [1, 99])
    shown = np.array([values[0].min(initial=usual[0]), values[0].max(initial=usual[1])])
    return {
        "name": part.name,
        "size": len(part.channels),
        "frames": len(part.columns),
        "labels": [part.labels[element] if part.labels else f"[{element}]" for element in elements],
        "plots": [_plot(each, usual, shown) for each in values],
        "is_named": any(part.name in cause.terms for cause in diagnosis.causes),
        "is_unchanged": np.allclose(values[1], values[-1]),
    }


def write_page(where: StrPath, checker: Checker, diagnosis: Diagnosis, log_name: str) -> Path:
    """Write the page to `where`, a folder or a file whose name ends in `.html`, and return the file."""
    path = Path(where) if Path(where).suffix == ".html" else Path(where, "index.html")
    versions = [_typical_steps(checker), diagnosis.logged, *([] if diagnosis.fixed is None else [diagnosis.fixed])]
    parts = [*checker.layout.terms, checker.layout.action]
    rows = [_row(part, checker.relations.training, versions, diagnosis) for part in parts]
    pages = templates_in(Path(__file__).parent / "templates")
    pages.filters.update(figure="{:.3g}".format)
    text = pages.get_template("deployment.html").render(
        mark=_MARK,
        diagnosis=diagnosis,
        reference=checker.reference,
        log_name=log_name,
        rows=sorted(rows, key=lambda row: not row["is_named"]),
        steps=_STEPS,
        colours=_COLOURS,
    )
    with writing(path):
        if path.exists() and _MARK.encode() not in path.read_bytes():
            raise OutputError(f"{path} is not a page of check-deployment, and is kept. Give --report another folder.")
        make_parent(path)
        write_bytes(path, text.encode(errors="backslashreplace"), replace=True)
    return path
