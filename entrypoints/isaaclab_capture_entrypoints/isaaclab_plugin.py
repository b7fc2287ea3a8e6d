"""Takes over the sensor capture of Isaac Lab's own trainers, and adds it to their playback.

Isaac Lab imports this module for most of its commands, and handles no error from it. So it imports next to nothing,
and waits until Isaac Lab itself imports the module from which its trainers take their flags and their wrapper.
"""

import argparse
import contextlib
import functools
import importlib.util
import inspect
import os
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from isaaclab_capture.base.messages import inform, printable, warn
from isaaclab_capture.errors import CaptureError

_SWITCH = "ISAACLAB_CAPTURE_TAKEOVER"
_COMMON = "isaaclab_rl.entrypoints.common"
_IS_PLAYBACK = "_is_captured_playback"  # on the namespace, since training makes its env with the same function


def _warn_of_no_takeover(reason: object) -> None:
    warn(
        f"This Isaac Lab is not built as 3.0 is ({reason}), so its own sensor capture stays in use, with only its own "
        f"flags. Update isaaclab-capture, or set {_SWITCH}=0 to silence this."
    )


def _capture_flags(parser: argparse.ArgumentParser) -> set[str]:
    return {flag for flag in parser._option_string_actions if flag.startswith("--capture_")}


def _replace_flags(parser: argparse.ArgumentParser) -> None:
    from isaaclab_capture.args import add_capture_args

    ours = argparse.ArgumentParser()
    add_capture_args(ours)
    if unknown := _capture_flags(parser) - _capture_flags(ours):
        raise CaptureError(f"it has {', '.join(sorted(unknown))}")
    handler, parser.conflict_handler = parser.conflict_handler, "resolve"
    add_capture_args(parser)
    parser.conflict_handler = handler


def _end_loading_screen() -> None:
    """Close Isaac Lab's loading screen, which would swallow our warnings about the first frame."""
    with contextlib.suppress(KeyError, AttributeError):
        sys.modules["isaaclab.app.loading_screen"]._active_screen.close()


def _capture(env: Any, log_dir: str, args_cli: argparse.Namespace, name: str) -> Any:
    from isaaclab_capture.config import CaptureConfig
    from isaaclab_capture.wrapper import wrap_sensor_capture
    from isaaclab_capture_entrypoints.closing import close_and_describe

    try:
        if CaptureConfig.from_args(args_cli).enabled:
            _end_loading_screen()
        wrapper = wrap_sensor_capture(env, log_dir, args_cli, name=name)
    except CaptureError as error:
        raise SystemExit(f"[ERROR] {printable(str(error))}") from None
    if wrapper is env:
        return env

    # The trainers close their env before Isaac Sim ends the process, which it does without running `atexit`.
    def close() -> Any:
        vars(wrapper).pop("close", None)  # skrl closes twice
        close_and_describe(wrapper.capture_session, log_dir)
        return wrapper.close()

    wrapper.close = close
    return wrapper


def _take_over(common: ModuleType) -> None:
    _take_over_training(common)
    _add_to_playback(common)


def _take_over_training(common: ModuleType) -> None:
    """Replace two functions of `common`, or neither."""
    try:
        their_flags: Callable[..., Any] = common.add_common_train_args
        their_wrap: Callable[..., Any] = common.wrap_sensor_capture
        if list(inspect.signature(their_wrap).parameters) != ["env", "log_dir", "args_cli"]:
            raise CaptureError(f"it has wrap_sensor_capture{inspect.signature(their_wrap)}")
        if list(inspect.signature(their_flags).parameters)[:1] != ["parser"]:
            raise CaptureError(f"it has add_common_train_args{inspect.signature(their_flags)}")
    except Exception as error:
        _warn_of_no_takeover(error)
        return

    @functools.wraps(their_flags)
    def add_common_train_args(parser: argparse.ArgumentParser, *args: Any, **kwargs: Any) -> Any:
        result = their_flags(parser, *args, **kwargs)
        try:
            _replace_flags(parser)
        except Exception as error:
            _warn_of_no_takeover(error)
        return result

    @functools.wraps(their_wrap)
    def wrap_sensor_capture(env: Any, log_dir: str, args_cli: argparse.Namespace) -> Any:
        from isaaclab_capture.storage.run_layout import TRAINING_CAPTURE

        flags_are_ours = hasattr(args_cli, "capture_anomalies")
        if not flags_are_ours:
            return their_wrap(env, log_dir, args_cli)
        wrapper = _capture(env, log_dir, args_cli, TRAINING_CAPTURE)
        if wrapper is not env:
            inform(f"Capturing to {log_dir} in place of Isaac Lab's own capture; {_SWITCH}=0 switches back.")
        return wrapper

    vars(common).update(add_common_train_args=add_common_train_args, wrap_sensor_capture=wrap_sensor_capture)


def _add_to_playback(common: ModuleType) -> None:
    """Replace two more, or neither. Playback has no capture of its own, so without them it just refuses our flags."""
    try:
        their_flags: Callable[..., Any] = common.add_common_play_args
        their_create: Callable[..., Any] = common.create_isaaclab_env
        if list(inspect.signature(their_flags).parameters)[:1] != ["parser"]:
            return
        if list(inspect.signature(their_create).parameters)[:3] != ["task", "env_cfg", "args_cli"]:
            return
    except Exception:
        return

    @functools.wraps(their_flags)
    def add_common_play_args(parser: argparse.ArgumentParser, *args: Any, **kwargs: Any) -> Any:
        from isaaclab_capture.args import add_capture_args

        result = their_flags(parser, *args, **kwargs)
        if not _capture_flags(parser):  # or this Isaac Lab captures playback itself
            add_capture_args(parser)
            parser.set_defaults(**{_IS_PLAYBACK: True})
        return result

    @functools.wraps(their_create)
    def create_isaaclab_env(task: str, env_cfg: Any, args_cli: argparse.Namespace, *args: Any, **kwargs: Any) -> Any:
        from isaaclab_capture.storage.run_layout import PLAY_CAPTURE

        env = their_create(task, env_cfg, args_cli, *args, **kwargs)
        if not getattr(args_cli, _IS_PLAYBACK, False):
            return env
        wrapper = _capture(env, env_cfg.log_dir, args_cli, PLAY_CAPTURE)  # by now, the folder of the checkpoint's run
        if wrapper is not env:
            inform(f"Capturing this playback to {env_cfg.log_dir}.")
        return wrapper

    vars(common).update(add_common_play_args=add_common_play_args, create_isaaclab_env=create_isaaclab_env)


class _AfterImport:
    """An import hook that lets the usual loader load `_COMMON`, and then takes over before any trainer sees it."""

    def __init__(self) -> None:
        self._searching = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != _COMMON or self._searching:
            return None
        self._searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._searching = False
        if spec is not None and spec.loader is not None:
            spec.loader = _ThenTakeOver(spec.loader)  # type: ignore[assignment]
        return spec


class _ThenTakeOver:
    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self._loader.exec_module(module)
        _take_over(module)


if os.environ.get(_SWITCH, "").strip().lower() not in ("0", "false", "no", "off"):
    if _COMMON in sys.modules:
        _take_over(sys.modules[_COMMON])
    else:
        sys.meta_path.insert(0, _AfterImport())
