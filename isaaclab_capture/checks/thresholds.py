"""Every threshold of the built-in checks, with its reason. docs/incidents.md gives each rule in a sentence."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Thresholds:
    # ---- Numbers
    span_rows: int = 12
    """At least so many rows give one peak of each element. A live block is such a span."""
    scale_spans: int = 32
    """A scale is the upper quartile of so many peaks, so that neither a rare value nor fast growth moves it."""
    moved_spans: int = 8
    """In which an element must have been other than 0 to have a scale. A first touch says nothing of a landing."""
    frozen_rows: int = 256
    """After a spike, for which all scales stay as they are, since its causes and effects are in other fields."""
    spike: float = 50
    """Times the scale. Falls and impacts of real robots stay below a third of that."""
    least_scale: float = 1
    """Actions and states are in units in which 1 is not much, and a thing at rest has no scale of its own."""
    least_reward_scale: float = 0.02
    """The same for a reward, which is often multiplied by the time step."""
    designed_reward: float = 8
    """Times more, and on a scale of at least 1, for an unnamed reward that may be a bonus or a final penalty."""
    certain: float = 1e4
    """Times the scale of the element's whole term. This ends training under `stop`."""
    certain_if_recorded: float = 500
    """Times the scale, for a state or an action in a dataset, where a finding only drops an episode."""
    without_scale: float = 1e5
    """Times the scale of the element's term, for one that has none. It is never certain."""
    departure: float = 4
    """Times its scale, from which a link between the action and a spike counts as its cause."""

    # ---- Collapse
    point_steps: int = 24
    """The fewest in a point of the learning curve: an iteration of PPO on a legged robot."""
    level_steps: int = 480
    level_episodes: int = 20
    """The least that the median return covers. A collapse has to last for twice as much."""
    gain_over_noise: float = 5
    """Times the spread of the points, by which a run must have risen to have learned."""
    collapse: float = 0.6
    """Of the gain. Healthy runs lose up to half of it to a curriculum."""
    early_collapse: float = 0.9
    early_steps: int = 4800
    """The same for a fall that begins in the first 200 iterations or so, where healthy runs have humps."""
    still_good: float = 0.1
    """Of the gain. A checkpoint from while no more was lost is a good one."""
    moved: float = 0.25
    """The change, or the part of one, from which something has moved."""

    # ---- Notices
    well_into_training: int = 2000
    """Steps, or some 80 iterations of PPO. Before that, most terms are unmet and most rewards are penalties."""
    grown: float = 10
    """Times their first size, for actions. Learning to run takes about three."""
    still_growing: float = 1.2
    """Times their size a quarter of the run ago."""


THRESHOLDS = Thresholds()
