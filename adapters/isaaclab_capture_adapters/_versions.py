"""The oldest libraries for which a Gymnasium env can be converted. An env of the library's own needs no floor."""

import re
from importlib.metadata import PackageNotFoundError, version

from isaaclab_capture.errors import ConfigError


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", text)]


def require_for_conversion(package: str, oldest: str, isaac_lab_wrapper: str) -> None:
    """Refuse an older `package`. The remedy is not to upgrade it, since Isaac Lab 2 pins these versions."""
    try:
        installed = version(package)
    except PackageNotFoundError:  # a copy in the user's project, of a version that nothing states
        return
    if _numbers(installed) < _numbers(oldest):
        raise ConfigError(
            f"{package} {installed} is installed, and its adapter converts a Gymnasium env only for {oldest} or "
            "later. Keep your version: call wrap_sensor_capture(env, log_dir, args), and pass the result to the "
            f"wrapper that you use without capture, such as Isaac Lab's {isaac_lab_wrapper}. The adapter also takes "
            "the env that such a wrapper returns."
        )
