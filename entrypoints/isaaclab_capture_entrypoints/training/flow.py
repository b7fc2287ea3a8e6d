"""Seed, env, run folder, capture, train, save, clean up."""

import argparse
import os
import random
import secrets
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import torch

from isaaclab_capture.base.messages import inform
from isaaclab_capture.base.plugins import get_adapter, load_plugin
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.errors import CaptureError, ConfigError
from isaaclab_capture.session import find_session
from isaaclab_capture.storage.run_layout import rank_dir
from isaaclab_capture_entrypoints.closing import close_and_describe
from isaaclab_capture_entrypoints.devices import choose_device
from isaaclab_capture_entrypoints.trainers import BaseTrainer, Run, Settings
from isaaclab_capture_entrypoints.training.checkpoints import Checkpoints, find_checkpoint, is_finite, resume
from isaaclab_capture_entrypoints.training.environments import count_envs, find_task, make_envs, sees_images
from isaaclab_capture_entrypoints.training.progress import ProgressLog, ReturnCounter, counted
from isaaclab_capture_entrypoints.training.ranks import Ranks
from isaaclab_capture_entrypoints.training.run_folder import describe_run, make_run_folder
from isaaclab_capture_entrypoints.training.settings import apply_settings, read_agent_file
from isaaclab_capture_entrypoints.training.video import VideoRecorder, require_video

_DEFAULT_SEED = 42
_FLOW_SETTINGS = {"max_iterations": 100, "save_interval": 25}


def train(args: argparse.Namespace) -> None:
    """Run one training. All that can be refused without an env is refused before one is made."""
    library = args.rl_library
    changes = {} if args.agent is None else read_agent_file(args.agent)
    checkpoint = None if args.checkpoint is None else find_checkpoint(args.checkpoint)
    spec = find_task(args.task)
    trainer_class: type[BaseTrainer] = load_plugin("trainer", library).Trainer
    apply_settings(_FLOW_SETTINGS | trainer_class.defaults(False), changes)
    ranks = Ranks(args.distributed)
    device = choose_device(args.device, ranks.local_rank)
    if args.distributed:
        ranks.require_support(library, trainer_class.distributed_devices, device)
    if device.type == "cuda":
        torch.cuda.set_device(device)
    adapter = get_adapter(library)

    with _exiting_on_sigterm(), closing(ranks), ExitStack() as closing_lines, ExitStack() as cleanup:
        seed = ranks.agree("seed", lambda: _choose_seed(args.seed))
        for set_seed in (random.seed, np.random.seed, torch.manual_seed):
            set_seed(seed + ranks.rank)

        config = CaptureConfig.from_args(args)
        render = args.video or (config.saves_frames and config.may_render)
        envs = make_envs(spec, args.num_envs, device, render=render, fault=args.inject_fault)
        cleanup.callback(envs.close)
        if args.video:
            require_video(envs, spec.id)
        settings = apply_settings(_FLOW_SETTINGS | trainer_class.defaults(sees_images(envs)), changes)
        settings["max_iterations"] = args.max_iterations or settings["max_iterations"]

        folder = ranks.agree("folder", lambda: str(make_run_folder(args.log_dir, library, spec.id, args.run_timestamp)))
        run = Run(folder=Path(folder), device=device, seed=seed, distributed=ranks.count > 1)
        cleanup.callback(_remove_if_empty, folder)

        # An adapter seeds the env from `seed`, and puts what it returns on `device`.
        num_envs = count_envs(envs)
        args = argparse.Namespace(**vars(args) | {"seed": seed, "device": str(device), "num_envs": num_envs})
        counter = ReturnCounter()
        env = cleanup.enter_context(closing(adapter.wrap(counted(envs, counter), folder, args)))
        trainer = cleanup.enter_context(closing(_build(trainer_class, env, settings, run, args.agent)))
        if checkpoint is not None:
            resume(trainer, checkpoint, library)
        counter.steps = trainer.iteration * trainer.rollout_steps

        if session := find_session(env):
            closing_lines.callback(close_and_describe, session, folder)
            session._expect_steps(settings["max_iterations"] * trainer.rollout_steps)
        if args.video:
            videos = VideoRecorder(envs, Path(rank_dir(folder)), args.video_length, args.video_interval)
            closing_lines.callback(lambda: inform(videos.describe()))
            counter.before_step = cleanup.enter_context(closing(videos)).record_step

        if ranks.rank:
            trainer.learn(settings["max_iterations"], lambda: None)
            return
        arguments = vars(args) | {"capture_on_incident": next(iter(config.on_incident), None)}  # it may hold a secret
        describe_run(run.folder, library, spec.id, {"ranks": ranks.count, "arguments": arguments}, settings)
        inform(f"Training {spec.id} with {library}: {num_envs} envs on {device}, seed {seed}. The run is in {folder}")
        _train_as_rank_0(trainer, counter, run.folder, settings, num_envs * ranks.count, config.anomalies != "off")


def _choose_seed(seed: int | None) -> int:
    if seed == -1:
        return secrets.randbelow(2**31)
    return _DEFAULT_SEED if seed is None else seed


def _build(trainer: type[BaseTrainer], env: Any, settings: Settings, run: Run, agent: str | None) -> BaseTrainer:
    try:
        return trainer(env, {key: value for key, value in settings.items() if key not in _FLOW_SETTINGS}, run)
    except (ValueError, KeyError, IndexError, AssertionError, RuntimeError) as error:
        if agent is None or isinstance(error, CaptureError):
            raise
        raise ConfigError(
            f"No agent can be built with the settings of --agent {agent}. {type(error).__name__}: {error}"
        ) from error


def _train_as_rank_0(
    trainer: BaseTrainer, counter: ReturnCounter, folder: Path, settings: Settings, num_envs: int, is_checked: bool
) -> None:
    """Train as rank 0, which reports and saves. However it ends, weights that are still good are saved."""
    checkpoints = Checkpoints(folder, trainer)
    progress = ProgressLog(folder, trainer.iteration, trainer.iteration + settings["max_iterations"])

    def after_iteration() -> None:
        trainer.iteration += 1
        if not is_finite(trainer.state()):
            raise FloatingPointError("the weights are no longer finite")
        progress.report(trainer.iteration, counter.steps * num_envs, counter.mean_return())
        if trainer.iteration % settings["save_interval"] == 0:
            checkpoints.try_to_save()

    try:
        trainer.learn(settings["max_iterations"], after_iteration)
    except BaseException as error:
        checkpoints.try_to_save()
        is_foreign = isinstance(error, Exception) and not isinstance(error, CaptureError)
        if is_foreign and (counter.saw_nonfinite_reward() or not is_finite(trainer.state())):
            cause = str(error).partition("\n")[0].rstrip(": ")
            advice = (
                "Start with the first incident."
                if is_checked
                else "To learn where they come from, run it again with --capture_auto."
            )
            raise CaptureError(
                f"NaN or infinite values ended training by step {counter.steps}: {cause}\n{advice} "
                "--capture_anomalies stop ends a run before a NaN from the env reaches the weights."
            ) from error
        raise
    else:
        checkpoints.save()
    finally:
        if checkpoints.latest is not None:
            inform(f"The last checkpoint is {checkpoints.latest}")


def _remove_if_empty(folder: str) -> None:
    with suppress(OSError):
        os.rmdir(folder)


@contextmanager
def _exiting_on_sigterm() -> Iterator[None]:
    """Let a scheduler's or torchrun's SIGTERM unwind like Ctrl-C, so that it leaves a checkpoint too."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
