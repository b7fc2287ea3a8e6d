"""This process's place among those that torchrun started."""

import json
import os
from collections.abc import Callable
from typing import Any

import torch
from torch.distributed.rendezvous import rendezvous

from isaaclab_capture.errors import ConfigError


class Ranks:
    """`rank` of `count` processes in all, and `local_rank` among those on this node."""

    def __init__(self, distributed: bool) -> None:
        self.count = int(os.environ.get("WORLD_SIZE", 1))
        self.rank = int(os.environ.get("RANK", 0)) if distributed else 0
        self.local_rank = int(os.environ.get("LOCAL_RANK", 0)) if distributed else 0
        self._store: Any = None
        if self.count > 1 and not distributed:
            raise ConfigError(
                f"This is one of {self.count} processes (WORLD_SIZE is set). Add --distributed to train them together."
            )

    def require_support(self, library: str, device_types: tuple[str, ...], device: torch.device) -> None:
        """Refuse `--distributed` where it can't work. `device_types` are those that the library can use for it."""
        if not device_types:
            raise ConfigError(f"{library} has no distributed mode. Drop --distributed, or choose another --rl_library.")
        if device.type not in device_types:
            raise ConfigError(
                f"{library} can't train with --distributed on the device {device}: it needs "
                f"{' or '.join(device_types)}, one for each rank. Drop --distributed to train in one process."
            )
        if device.index not in (None, self.local_rank):
            raise ConfigError(
                f"With --distributed each rank takes its own GPU, so this one can't use {device}. Drop --device."
            )
        if "WORLD_SIZE" not in os.environ:
            raise ConfigError(
                "--distributed needs processes that torchrun started, such as: "
                "torchrun --nproc_per_node 2 --no-python isaaclab-capture train --distributed ..."
            )

    def agree(self, topic: str, decide: Callable[[], Any]) -> Any:
        """What `decide()` returns on rank 0, as JSON values, on every rank.

        This uses torchrun's key-value store, because each library insists on starting the process group itself.
        """
        if self.count == 1:
            return decide()
        if self._store is None:
            self._store, _, _ = next(rendezvous("env://"))
        key = f"isaaclab_capture/{os.environ.get('TORCHELASTIC_RESTART_COUNT', 0)}/{topic}"
        if self.rank == 0:
            self._store.set(key, json.dumps(decide()))
        return json.loads(self._store.get(key))

    def close(self) -> None:
        if self.count > 1 and torch.distributed.is_initialized():
            torch.distributed.destroy_process_group()
