"""`blank`, `swapped`, `flipped` and `colours`: an episode's view against what its camera usually shows."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.data.fields import Modality
from isaaclab_capture.datasets.episodes.base import EpisodeRule, Extents, Piece, Tally
from isaaclab_capture.datasets.episodes.cuts import Cuts
from isaaclab_capture.datasets.episodes.thumbnails import NOTICEABLE, SPOILINGS, distance, thumbnails
from isaaclab_capture.datasets.findings import Findings
from isaaclab_capture.datasets.tracks import FieldPath, field_name, is_state

_FEWEST_EPISODES = 3  # so that two can outvote one
_FEWEST_FRAMES = 3  # fewer may all belong to a renderer's warm-up
_ODD = 2.5  # times as far from the usual view as the median episode is
_BETTER = 2.5  # times closer to the usual view, once a fault is undone
_DARK = 0.1  # of full brightness; a sensor behind a lens cap stays below it
_DARKER = 4  # times, than the camera's other episodes
_BUT_FOR_A_SPECK = 0.95  # of the cells


class _Views:
    """The mean picture of one camera in each of K episodes."""

    def __init__(self) -> None:
        self.sums = Tally(np.add)
        self.counts = Tally(np.add)

    @cached_property
    def episodes(self) -> list[int]:
        return [int(episode) for episode in self.counts.result()[0]]

    @cached_property
    def means(self) -> HostArray:
        """(K,12,12,3)."""
        return np.asarray(self.sums.result()[1] / self.counts.result()[1][:, None, None, None])

    @cached_property
    def usual(self) -> HostArray:
        return np.asarray(np.median(self.means, axis=0))


class CameraRule(EpisodeRule):
    def __init__(self, findings: Findings) -> None:
        super().__init__(findings)
        self._views: defaultdict[FieldPath, _Views] = defaultdict(_Views)
        self._cuts: defaultdict[FieldPath, Cuts] = defaultdict(Cuts)
        self._samples = 0

    def follow(self, piece: Piece) -> None:
        for key, spec in piece.stored.items():
            if spec.modality is Modality.COLOUR and is_state(key):
                present = piece.block.has(key)
                cells = thumbnails(spec, piece.block.fields[key])
                self._views[key].sums.add(piece.episodes[present], cells[present])
                self._views[key].counts.add(piece.episodes[present], np.ones(present.sum(), np.float32))
                self._cuts[key].follow(self._samples, piece.episodes, cells, present)
        self._samples += len(piece.block)

    def judge(self, extents: Extents) -> None:
        for key, views in self._views.items():
            cut = self._cuts[key].report(field_name(key), extents, self.findings)
            dark = self._find_dark(key, extents)
            if len(views.episodes) < _FEWEST_EPISODES:
                continue
            gaps = distance(views.means, views.usual)
            for position in np.flatnonzero(gaps > max(NOTICEABLE, _ODD * np.median(gaps))):
                episode = views.episodes[position]
                if episode not in dark | cut:
                    self._explain(key, views.means[position], float(gaps[position]), extents.span(episode))

    def _find_dark(self, key: FieldPath, extents: Extents) -> set[int]:
        views = self._views[key]
        levels = np.quantile(np.abs(views.means).max(axis=3), _BUT_FOR_A_SPECK, axis=(1, 2))
        usual = np.quantile(levels, 0.5, method="higher")
        is_dark = (levels < _DARK) & (_DARKER * levels < usual) & (usual > _DARK)
        is_dark &= views.counts.result()[1] > _FEWEST_FRAMES
        dark = {views.episodes[position] for position in np.flatnonzero(is_dark)}
        for episode in sorted(dark):
            message = "is nearly all black throughout, though this camera is lit in other episodes"
            self.findings.add_span("blank", field_name(key), *extents.span(episode), message)
        return dark

    def _explain(self, key: FieldPath, view: HostArray, gap: float, span: tuple[int, int]) -> None:
        """An odd view may be another scene. It is a fault only if undoing one makes it the usual view."""
        usual = self._views[key].usual
        explanations = [
            (distance(spoiling.undo(view), usual), spoiling.kind, spoiling.wording, spoiling.is_certain)
            for spoiling in SPOILINGS
        ]
        explanations += [
            (distance(view, views.usual), "swapped", f"shows the view of {field_name(other)}", True)
            for other, views in self._views.items()
            if other != key
        ]
        remaining, kind, wording, is_certain = min(explanations, key=lambda explanation: float(explanation[0]))
        if _BETTER * remaining < gap:
            report = self.findings.add_span if is_certain else self.findings.notice
            report(kind, field_name(key), *span, f"{wording}, going by the other episodes")
