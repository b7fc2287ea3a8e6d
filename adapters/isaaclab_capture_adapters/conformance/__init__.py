"""Checks that an adapter keeps its contract: describe the library in a `Driver`, then call `check_adapter`."""

import os
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from isaaclab_capture_adapters.conformance import _exit, _frames, _training
from isaaclab_capture_adapters.conformance._driver import Driver, Transition
from isaaclab_capture_adapters.conformance._trial import INPUTS, Check, Trial

__all__ = ["Driver", "Transition", "check_adapter", "parametrize_with_checks"]


def check_adapter(driver: Driver) -> None:
    """Run every check of the adapters' contract. It reseeds the global random generators.

    Args:
        driver: Uses an env as the adapter's library does.

    Raises:
        AssertionError: It lists all checks that failed.
    """
    if _exit.IN_CHILD in os.environ:
        return
    checks, failures = dict(_checks(driver)), []
    for name, check in checks.items():
        try:
            check()
        except Exception as error:
            failures.append(f"{name}: {type(error).__name__}: {error}")
    if failures:
        raise AssertionError("\n- ".join([f"{len(failures)} of {len(checks)} conformance checks failed:", *failures]))


def parametrize_with_checks(*drivers: Driver) -> Any:
    """Make each check of the adapters' contract a pytest case: `def test_adapter(check): check()`.

    Args:
        *drivers: One for each adapter to test.

    Returns:
        The decorator for such a test.
    """
    import pytest

    cases = {f"{type(driver).__name__}-{name}": check for driver in drivers for name, check in _checks(driver)}
    return pytest.mark.parametrize("check", list(cases.values()), ids=list(cases))


def _checks(driver: Driver) -> Iterator[tuple[str, Callable[[], None]]]:
    for check in (*_training.CHECKS, *_frames.CHECKS):
        for given in INPUTS:
            yield f"{check.__name__}-{given}", partial(_run, check, driver, given)
    if driver.adapter_module is not None:
        of_tags = _training.learner_tags_are_the_librarys
        yield of_tags.__name__, partial(_run, of_tags, driver, INPUTS[0])
    in_child = _exit.frames_survive_an_exit_without_close
    yield in_child.__name__, partial(_run, in_child, driver, INPUTS[0])


def _run(check: Check, driver: Driver, given: str) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        trial = Trial(driver, given, Path(folder, "run"))
        try:
            check(trial)
        finally:
            trial.close()
