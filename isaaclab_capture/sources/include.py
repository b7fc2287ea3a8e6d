"""Choosing streams by glob."""

from collections.abc import Sequence
from fnmatch import fnmatchcase


class Include:
    """Globs over `<sensor>/<data_type>`; a bare sensor name takes all its outputs. No globs take everything."""

    def __init__(self, globs: Sequence[str] = ()) -> None:
        self._globs = tuple(globs)
        self._verdicts: dict[tuple[str, str], bool] = {}
        self.unmatched = list(globs)
        self.unread: list[str] = []
        """Sensors that were left out by their name alone."""

    @property
    def seen(self) -> list[str]:
        return [f"{sensor}/{data_type}" for sensor, data_type in self._verdicts]

    def may_take(self, sensor: str) -> bool:
        """Whether any output of `sensor` could match; if not, it needn't be read."""
        for glob in self._globs:
            before_star, star, _ = glob.partition("*")
            head = glob.rpartition("/")[0] or before_star + star
            if sensor == glob or fnmatchcase(sensor, head) or fnmatchcase(sensor, glob):
                return True
        if self._globs and sensor not in self.unread:
            self.unread.append(sensor)
        return not self._globs

    def takes(self, sensor: str, data_type: str) -> bool:
        verdict = self._verdicts.get((sensor, data_type))
        if verdict is None:
            name = f"{sensor}/{data_type}"
            hits = [glob for glob in self._globs if glob in (sensor, name) or fnmatchcase(name, glob)]
            self.unmatched = [glob for glob in self.unmatched if glob not in hits]
            verdict = self._verdicts[sensor, data_type] = bool(hits) or not self._globs
        return verdict
