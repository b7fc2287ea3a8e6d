"""Choosing the torch device."""

import re

import torch

from isaaclab_capture.errors import ConfigError


def choose_device(name: str | torch.device | None, index: int = 0) -> torch.device:
    """The named device, or else CUDA if there is one. `index` picks the GPU when the name doesn't."""
    text = ("cuda" if torch.cuda.is_available() else "cpu") if name is None else str(name).strip().lower()
    if text == "cpu":
        return torch.device("cpu")
    match = re.fullmatch(r"cuda(?::([0-9]+))?", text)
    if match is None:
        raise ConfigError(f"The device {name!r} is not supported. Use cpu, cuda or cuda:N.")
    index = int(match[1] or index)
    if index >= (count := torch.cuda.device_count()):
        raise ConfigError(
            f"The device cuda:{index} is not available: torch {torch.__version__} finds {count} CUDA devices. "
            f"Use {'a lower index' if count else 'cpu, or install a GPU driver and a CUDA build of torch'}."
        )
    return torch.device("cuda", index)
