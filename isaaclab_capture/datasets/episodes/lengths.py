"""`odd_length`: an episode is far shorter or longer than the others."""

import numpy as np

from isaaclab_capture.datasets.episodes.base import EpisodeRule, Extents, Piece

_FEWEST_EPISODES = 3  # so that two can outvote one
_ODD = 3  # times below the lower quartile, or above the upper one


class LengthRule(EpisodeRule):
    def follow(self, piece: Piece) -> None:
        """The extents say all."""

    def judge(self, extents: Extents) -> None:
        lengths = extents.lengths
        usual = int(np.quantile(lengths, 0.5, method="higher"))
        is_odd = (lengths == 1) & (usual > 1)
        if len(lengths) >= _FEWEST_EPISODES:
            is_odd |= _ODD * lengths < np.quantile(lengths, 0.25, method="higher")
            is_odd |= lengths > _ODD * np.quantile(lengths, 0.75, method="lower")
        for episode in np.flatnonzero(is_odd).tolist():
            steps = "one step" if lengths[episode] == 1 else f"{lengths[episode]:,} steps"
            message = f"has {steps}, where the median is {usual:,}"
            self.findings.notice("odd_length", "episode", *extents.span(episode), message)
