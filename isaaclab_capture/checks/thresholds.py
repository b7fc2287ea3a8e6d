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
    varied: float = 0.1
    """Of the least scale: the range that an element must have covered for its leap to be certain."""
    certain_if_recorded: float = 500
    """Times the scale, for a state or an action in a dataset, where a finding only drops an episode."""
    without_scale: float = 1e5
    """Times the scale of the element's term, for one that has none. It is never certain."""
    departure: float = 4
    """Times its scale, from which a link between the action and a spike counts as its cause."""

    # ---- Shares, in the rules of pictures and of collapse
    moved: float = 0.25
    """The change, or the part of one, from which something has moved."""
    most: float = 0.6
    nearly_all: float = 0.8
    whole: float = 0.93

    # ---- Pictures
    faint: float = 0.012
    """Of white: three levels of a byte, which the noise in a cell of a sketch stays below."""
    dim: float = 0.1
    """Of white: the most that a lens cap or noise gives."""
    noise_peak: float = 12
    """Times their mean, for the largest of a picture's noisy differences. What moves stands out far more."""
    most_noise: float = 1 / 6
    """Of a picture's range. A texture that moves is as even as noise, but far stronger."""
    sudden: float = 2
    """Times the usual change from frame to frame, or the usual time for which a picture lasts."""
    smoothing: float = 0.1
    """What is usual follows about the last ten samples."""
    lasting_samples: int = 4
    """In a row, or some 50 steps. A flash, a fade or a passing wall is over by then."""
    frozen_rows_live: int = 60
    frozen_rows_without_state: int = 76
    """Games ignore the actions for about four seconds when they open, or when a life is lost."""
    frozen_rows_recorded: int = 7
    """A real camera drops a few frames now and then."""
    frozen_rows_lossy: int = 20
    """In fewer, a slow arm changes a video no more than its encoder does."""
    least_move: float = 0.01
    visible_move: float = 0.1
    """In metres or radians: what may leave no trace in a picture, and what any camera on a robot would show."""
    dropouts: int = 3
    flicker_steps: int = 160
    """So many within so long. Games blank their screen when a life is lost, but less often."""
    fewest_envs: int = 4
    """To compare their light, so that three can outvote one."""
    odd_light: float = 1.6
    odd_spreads: float = 6
    """Times the median's light, and times the usual distance from that."""
    kept_pixels: float = 0.015
    """Of the lit ones, in a picture that is recoloured whole. A score has more."""
    first_stale_rate: float = 0.01
    least_stale_rate: float = 0.005
    """How often a healthy reset is taken to look stale: before any is seen, and at least."""
    chance: float = 1e-6
    """Of a run of late resets. A long run has about a million resets."""

    # ---- Collapse
    point_steps: int = 24
    """The fewest in a point of the learning curve: an iteration of PPO on a legged robot."""
    level_steps: int = 480
    level_episodes: int = 20
    """The least that a level of the return covers. A collapse has to last for twice as much."""
    risen: float = 1.6
    """Times the first level, from which the gain counts from there, and not from 0."""
    gain_over_noise: float = 5
    """Times the spread of the points, by which a run must have risen to have learned."""
    collapse: float = 0.6
    """Of the gain. Healthy runs lose up to half of it to a curriculum."""
    early_collapse: float = 0.9
    early_steps: int = 4800
    """The same for a fall that begins in the first 200 iterations or so, where healthy runs have humps."""
    still_good: float = 0.1
    """Of the gain. A checkpoint from while no more was lost is a good one."""

    # ---- Notices
    well_into_training: int = 2000
    """Steps, or some 80 iterations of PPO. Before that, most terms are unmet and most rewards are penalties."""
    grown: float = 10
    """Times their first size, for actions. Learning to run takes about three."""
    still_growing: float = 1.2
    """Times the size a quarter of the run ago, for actions that grow; or that much less, for a loss that shrinks."""
    half: float = 0.5
    """Of actions or efforts at their limits. A new policy's spread of 1 puts a third of its actions beyond ±1."""
    nearly_always: float = 0.9
    dominant: float = 0.8
    """Of the terms' magnitudes. One healthy run in forty has such a term, and most of those that never learn."""
    beyond_chance: int = 3
    """Times that an exact coincidence has to be seen."""
    enough: int = 10
    """Episodes, envs or values, to say what is usual; and steps' worth of loss, for a last step that charges."""
    few_steps: int = 5
    """Of an episode. No robot falls over so soon."""
    limit_slack: int = 2
    """Steps. Simulators differ in whether they count an episode's first and its last."""
    same_ratio: float = 1e-5
    """Relative, for two terms that are multiples: some roundings in float32."""
    at_limit: float = 0.99
    """Of a motor's limit, which leaves room for rounding."""
    least_spacing: float = 0.5
    """In metres, between the origins of envs. Starts that differ by more may differ only by those."""
    sliver_of_floats: float = 0.02
    sliver_of_bytes: int = 12
    """The span of a faint image. Floats usually span 1 or more, and 1/255 after a second division."""


THRESHOLDS = Thresholds()
