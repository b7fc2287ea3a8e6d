"""Findings that the user has chosen to leave unreported."""

import glob
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase

from isaaclab_capture.base.plugins import load_classes, suggest
from isaaclab_capture.errors import ConfigError

EXCEPTION = "exception"
CRASH = "crash"
COLLAPSE = "collapse"
"""The kinds of incident that come from no check: `step()` raised, the program did outside it, or the return fell."""


def kinds_of_checks() -> set[str]:
    """Each installed check's name, and the further `kinds` that it declares."""
    checks = load_classes("check", object)
    return {kind for name, check in checks.items() for kind in (name, *getattr(check, "kinds", ()))}


@dataclass(frozen=True)
class Ignored:
    """The user's rules for muting findings."""

    rules: tuple[str, ...] = ()
    """Each is `KIND` or `KIND:FIELD`, of which both are globs."""

    @classmethod
    def parse(cls, rules: Iterable[str], known_kinds: set[str]) -> "Ignored":
        tidy = []
        for rule in rules:
            kind, colon, field = (part.strip() for part in rule.partition(":"))
            if not any(fnmatchcase(known.lower(), kind.lower()) for known in known_kinds):
                raise ConfigError(f"{kind!r} is no kind of incident or notice. {suggest(kind, known_kinds)}")
            if colon and not field:
                raise ConfigError(f"{rule!r} has no field after its colon. Write {kind} or {kind}:FIELD.")
            tidy.append(kind.lower() + colon + field)
        return cls(tuple(tidy))

    def covers(self, kind: str, field: str) -> bool:
        """A rule's field also covers those beneath it, as `wrist` does `wrist/rgb`."""
        for rule in self.rules:
            kind_glob, _, field_glob = rule.partition(":")
            is_field = not field_glob or fnmatchcase(field, field_glob) or fnmatchcase(field, f"{field_glob}/*")
            if is_field and fnmatchcase(kind.lower(), kind_glob):
                return True
        return False


def rule_for(kind: str, field: str) -> str:
    """The rule that covers one kind in one field, as it is typed in a shell."""
    return shlex.quote(f"{kind}:{glob.escape(field).replace(',', '?')}")
