"""When to look at a camera that the task never reads. Each look costs a render, so they get rarer while all is well."""

from isaaclab_capture.checks.window import LOOK_EVERY

_FIRST_ROWS = 512  # without a rest: most faults are there from the start, and the checks learn what is usual
_LONGEST_GAP = 2048  # rows between two looks that leave no doubt. A render takes as long as some fifty steps
_LONGEST_REST = 16_384  # after many looks that have cleared a doubt
_LONGEST_DOUBT = 1200  # rows, so that an env in doubt begins another episode, as it must to be convicted


class Rest:
    """Follows one camera. Rows go by their number in the run."""

    def __init__(self) -> None:
        self.looks = 0
        self._gap = LOOK_EVERY
        self._due = 0
        self._awake_since = 0
        self._looks_awake = 0
        self._is_in_doubt = True

    @property
    def has_rested(self) -> bool:
        return self._due > 0

    def wants_look(self, number: int) -> bool:
        """Ask at every row at which a camera is looked at, once the look before has been checked."""
        if self._looks_awake and self._may_rest(number):
            self._gap = min(2 * self._gap, _LONGEST_GAP)
            looks = 1 if self._awake_since == 0 else self._looks_awake  # so that the share of the time stays the same
            self._due = number + min(self._gap * looks, _LONGEST_REST) - LOOK_EVERY
            self._looks_awake = 0
        if number < self._due:
            return False
        if not self._looks_awake and self.looks:
            self._awake_since = number
        self.looks += 1
        self._looks_awake += 1
        self._is_in_doubt = False
        return True

    def _may_rest(self, number: int) -> bool:
        is_clearing_a_doubt = self._is_in_doubt and number - self._awake_since < _LONGEST_DOUBT
        return number >= _FIRST_ROWS and not is_clearing_a_doubt

    def doubt(self) -> None:
        """The latest look has shown something that takes more looks to judge."""
        self._is_in_doubt = True

    def fault(self, number: int) -> None:
        """It is not healthy, so the gaps start again from the shortest."""
        self._is_in_doubt = True
        self._awake_since, self._looks_awake, self._gap = number, 1, LOOK_EVERY
