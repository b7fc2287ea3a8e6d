"""Opening the parts of a session, each in a folder that it has claimed."""

import os
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from isaaclab_capture.capture.audience import Audience
from isaaclab_capture.capture.claim import Claim, claim_together
from isaaclab_capture.capture.endings.keeper import EndingKeeper
from isaaclab_capture.capture.endings.rules import check_rules
from isaaclab_capture.capture.endings.store import EndingStore
from isaaclab_capture.capture.endings.writer import EndingWriter
from isaaclab_capture.capture.episodes.log import EpisodeLog
from isaaclab_capture.capture.episodes.watch import EpisodeWatch
from isaaclab_capture.capture.frames import FrameCapture
from isaaclab_capture.capture.resume import Earlier, survey
from isaaclab_capture.capture.shares import share_budget
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.monitor.driver import Monitor
from isaaclab_capture.simulators.registry import terms_of
from isaaclab_capture.sources.target import Target
from isaaclab_capture.storage.run_layout import ENDINGS_FOLDER, INCIDENTS_FOLDER, CaptureFolders, numbered


@dataclass(frozen=True, kw_only=True)
class Parts:
    """Those that are switched off are None."""

    sinks: FrameCapture | Audience
    """What has the sinks, and passes incidents and endings on to them."""
    monitoring: ExitStack
    """Closes the monitor, once."""
    frames: FrameCapture | None = None
    episodes: EpisodeWatch | None = None
    monitor: Monitor | None = None


@dataclass(frozen=True)
class _Place:
    folder: Path
    claim: Claim | None
    """None if nothing is written there."""


def _apart(folders: CaptureFolders) -> list[Path]:
    """Absolute, because Hydra and others change the working directory later. One that repeats gets a subfolder."""
    paths = [Path(folders.frames).absolute()]
    for folder, name in ((folders.endings, ENDINGS_FOLDER), (folders.incidents, INCIDENTS_FOLDER)):
        path = Path(folder).absolute()
        while os.path.realpath(path) in map(os.path.realpath, paths):
            path /= name
        paths.append(path)
    return paths


def _claim(config: CaptureConfig, folders: CaptureFolders, on_failure: ExitStack) -> list[_Place]:
    """The places of the frames, the endings and the incidents."""
    paths = _apart(folders)
    is_written = (config.saves_frames, bool(config.endings), config.anomalies != "off")
    claims = claim_together([path for path, written in zip(paths, is_written, strict=True) if written])
    for claim in claims:
        on_failure.callback(claim.release)
    number = claims[0].number
    return [
        _Place(numbered(path, number), claims.pop(0) if written else None)
        for path, written in zip(paths, is_written, strict=True)
    ]


def open_parts(target: Target, config: CaptureConfig, folders: CaptureFolders) -> Parts:
    """If one of them fails to open, the others are closed again."""
    monitoring = ExitStack()
    if not config.enabled:
        return Parts(sinks=Audience(Path(folders.frames), ()), monitoring=monitoring)
    if config.endings:
        check_rules(config.endings, terms_of(target.simulator).termination)
    with ExitStack() as on_failure:
        for_frames, for_endings, for_incidents = _claim(config, folders, on_failure)
        earlier_endings = survey(for_endings.folder)
        shares = share_budget(config, for_frames.folder, for_endings.folder, earlier_endings)

        frames = None
        sinks: FrameCapture | Audience
        if for_frames.claim is not None:
            sinks = frames = FrameCapture(target, for_frames.claim, config, shares.frames, earlier_endings)
            start = frames.recorder.earlier
        else:
            start = survey(for_frames.folder)
            start.reach(earlier_endings.episode, earlier_endings.global_step)
            sinks = Audience(for_frames.folder, config.formats)
        on_failure.callback(sinks.close)

        endings = None
        if for_endings.claim is not None:
            store = EndingStore(for_endings.folder, shares.endings, sinks.announce_ending)
            writer = EndingWriter(store, for_endings.claim.release, waits=config.on_full == "wait")
            on_failure.callback(writer.close)
            endings = EndingKeeper(target, config, writer)
        episodes = _watch_episodes(target, config, start, frames, endings)

        monitor = None
        if for_incidents.claim is not None:
            monitor = Monitor(target, for_incidents.folder, config, start, sinks.announce)
            monitoring.callback(for_incidents.claim.release)
            monitoring.callback(monitor.close)
        on_failure.pop_all()
    return Parts(sinks=sinks, monitoring=monitoring, frames=frames, episodes=episodes, monitor=monitor)


def _watch_episodes(
    target: Target, config: CaptureConfig, start: Earlier, frames: FrameCapture | None, endings: EndingKeeper | None
) -> EpisodeWatch | None:
    """Their log lies with the frames or, in a run without, with the endings."""
    if frames is not None:
        log = frames.episode_log(config.endings_every)
    elif endings is not None:
        writer = endings.writer
        files = writer.store.episode_files
        log = EpisodeLog(files, writer.worker, (), target.num_envs, start.global_step, config.endings_every)
    else:
        return None
    return EpisodeWatch(target, config.endings_every, start, log, endings)
