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
    """An element has a scale once it was not 0 in so many spans. A first touch says nothing of a landing."""
    envs_per_outlier: int = 16
    """In a run's first spans one env in so many may be at fault already, and is left out if its state is far out."""
    frozen_rows: int = 256
    """For so many rows after a spike all scales stay as they are, since its causes and effects are in other fields."""
    spike: float = 50
    """A spike is so many times its element's scale. Falls and impacts of real robots stay below a third of that."""
    least_scale: float = 1
    """Actions and states are in units in which 1 is not much, and a thing at rest has no scale of its own."""
    least_reward_scale: float = 0.02
    """The same for a reward, which is often multiplied by the time step."""
    designed_reward: float = 8
    """A reward without terms that may be a bonus or a final penalty may go so many times further."""
    certain: float = 1e4
    """A spike is certain at so many times the scale of its element's whole term. That ends training under `stop`."""
    varied: float = 0.1
    """A spike is certain only if its element has covered a range of this share of the least scale."""
    certain_if_recorded: float = 500
    """In a dataset, where a finding only drops an episode, a state or an action is certain at so many scales."""
    without_scale: float = 1e5
    """An element without a scale spikes at so many times that of its term. Such a spike is never certain."""
    departure: float = 4
    """A link between the action and a spike counts as its cause from so many times its own scale."""

    # ---- Shares, in the rules of pictures and of collapse
    moved: float = 0.25
    """The change, or the part of one, from which something has moved."""
    most: float = 0.6
    nearly_all: float = 0.8
    whole: float = 0.93

    # ---- Pictures
    faint: float = 0.012
    """A share of white: three levels of a byte, which the noise in a cell of a sketch stays below."""
    dim: float = 0.1
    """A share of white: the most that a lens cap or noise gives."""
    noise_peak: float = 12
    """Differences are noise if the largest is within so many times their mean. What moves stands out far more."""
    most_noise: float = 1 / 6
    """Noise stays within this share of a picture's range. A texture that moves is as even, but far stronger."""
    sudden: float = 2
    """A change is sudden, and a static run is long, at so many times the usual one."""
    smoothing: float = 0.1
    """What is usual follows about the last ten samples."""
    lasting_samples: int = 4
    """A fault lasts if so many samples in a row have it, which is some 50 steps. A flash or a fade is over by then."""
    frozen_rows_live: int = 60
    frozen_rows_without_state: int = 76
    """Games ignore the actions for about four seconds when they open, or when a life is lost."""
    frozen_rows_recorded: int = 7
    """A real camera drops a few frames now and then."""
    frozen_rows_lossy: int = 20
    """In fewer rows, a slow arm changes a video no more than its encoder does."""
    least_move: float = 0.01
    visible_move: float = 0.1
    """In metres or radians: what may leave no trace in a picture, and what any camera on a robot would show."""
    dropouts: int = 3
    flicker_steps: int = 160
    """A flicker is `dropouts` within so many steps. Games blank their screen when a life is lost, but less often."""
    fewest_envs: int = 4
    """The fewest envs whose light is compared, so that three can outvote one."""
    odd_light: float = 1.6
    odd_spreads: float = 6
    """An outlier's light is `odd_light` times off the median's, and `odd_spreads` times the usual distance."""
    kept_pixels: float = 0.015
    """The share of lit pixels that may keep their value in a picture that is recoloured whole. A score has more."""
    first_stale_rate: float = 0.01
    least_stale_rate: float = 0.005
    """How often a healthy reset is taken to look stale: before any is seen, and at least."""
    chance: float = 1e-6
    """Resets that look stale are a fault once they are so unlikely. A long run has about a million resets."""

    # ---- Collapse
    point_steps: int = 24
    """The fewest steps in a point of the learning curve: an iteration of PPO on a legged robot."""
    level_steps: int = 480
    level_episodes: int = 20
    """The least that a level of the return covers. A collapse has to last for twice as much."""
    risen: float = 1.6
    """Once the best level is so many times the first, the gain counts from the first, and not from 0."""
    gain_over_noise: float = 5
    """A run has learned once it has risen by so many times the spread of its points."""
    collapse: float = 0.6
    """A collapse loses this share of the gain. Healthy runs lose up to half of it to a curriculum."""
    early_collapse: float = 0.9
    early_steps: int = 4800
    """The same for a fall in the first 200 iterations or so, where healthy runs have humps, until it lasts as long."""
    still_good: float = 0.1
    """A checkpoint is good if no more than this share of the gain had been lost by then."""

    # ---- Notices
    well_into_training: int = 2000
    """Steps, or some 80 iterations of PPO. Before that, most terms are unmet and most rewards are penalties."""
    grown: float = 10
    """Actions have grown at so many times their first size. Learning to run takes about three."""
    still_growing: float = 1.2
    """The factor by which actions still grow, or a negative reward still shrinks, in a quarter of the run."""
    half: float = 0.5
    """The share of actions or efforts at their limits that is a notice. A new policy has a third beyond ±1."""
    nearly_always: float = 0.9
    dominant: float = 0.8
    """A term's share of all magnitudes. One healthy run in forty has such a term, and most that never learn."""
    beyond_chance: int = 3
    """How often an exact coincidence has to be seen."""
    enough: int = 10
    """Episodes, envs or values, to say what is usual; and steps' worth of loss, for a last step that charges."""
    few_steps: int = 5
    """The steps of a short episode. No robot falls over so soon."""
    limit_slack: int = 2
    """Steps. Simulators differ in whether they count an episode's first and its last."""
    same_ratio: float = 1e-5
    """Relative, for two terms that are multiples: some roundings in float32."""
    at_limit: float = 0.99
    """An effort is at its motor's limit from this share of it, which leaves room for rounding."""
    least_spacing: float = 0.5
    """In metres, between the origins of envs. Starts that differ by more may differ only by those."""
    sliver_of_floats: float = 0.02
    sliver_of_bytes: int = 12
    """The span of a faint image. Floats usually span 1 or more, and 1/255 after a second division."""


THRESHOLDS = Thresholds()
