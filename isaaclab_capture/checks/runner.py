"""Running the installed checks, so that one that fails costs no other."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from isaaclab_capture.base.messages import Once
from isaaclab_capture.base.plugins import load_classes
from isaaclab_capture.base.signals import reraise_if_from_handler
from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.finding import Finding, Severity
from isaaclab_capture.data.places import place_of


class InstalledChecks:
    """Loaded once for a driver, which gets one warning for each check that fails, however many runs it judges."""

    def __init__(self) -> None:
        self.by_name = load_classes("check", Check)
        self.failures: dict[str, str] = {}
        """The first error of each."""
        self._warnings = Once()

    def failed(self, name: str, error: Exception, context: RunContext) -> None:
        reraise_if_from_handler(error)
        cause = f"{type(error).__name__}: {error}"
        self.failures.setdefault(name, cause)
        self._warnings.warn(name, f"The {name} check for anomalies failed, and the others go on: {cause}")
        context.note(f"The {name} check failed, so it may have missed faults here.")


class CheckRunner:
    """Runs all checks on one run."""

    def __init__(self, installed: InstalledChecks, context: RunContext) -> None:
        self._installed = installed
        self._context = context
        self._checks: dict[str, Check] = {}
        for name, kind in installed.by_name.items():
            try:
                self._checks[name] = kind(context)
            except Exception as error:
                installed.failed(name, error, context)

    def check(self, window: Window) -> list[Finding]:
        findings: list[Finding] = []
        with np.errstate(all="ignore"):  # bad numbers are expected here, whatever the program has asked NumPy to do
            for name, check in self._checks.items():
                self._collect(name, partial(check.check, window), findings)
        return findings

    def finish(self) -> list[Finding]:
        findings: list[Finding] = []
        for name, check in self._checks.items():
            self._collect(name, check.finish, findings)
        return findings

    def notices(self) -> list[Finding]:
        findings: list[Finding] = []
        for name, check in self._checks.items():
            self._collect(name, check.notices, findings)
        return findings

    def _collect(self, name: str, ask: Callable[[], Iterable[Finding]], findings: list[Finding]) -> None:
        try:
            for finding in ask() or ():
                self._validate(finding)
                findings.append(finding)
        except Exception as error:
            self._installed.failed(name, error, self._context)

    def _validate(self, finding: object) -> None:
        """Here a mistake is still its check's own. Later it would cost the findings of all."""
        if not isinstance(finding, Finding):
            raise TypeError(f"it gave a {type(finding).__name__}, not a Finding")
        num_envs = len(self._context.env_ids)
        if not finding.envs and finding.severity is Severity.NOTICE:  # it is about the whole run
            finding.envs = list(range(num_envs))
        if not finding.envs or min(finding.envs) < 0 or max(finding.envs) >= num_envs:
            raise ValueError(f"a finding's envs must be from 0 to {num_envs - 1}, not {finding.envs[:8]}")
        place_of(finding.spec, finding.element)
