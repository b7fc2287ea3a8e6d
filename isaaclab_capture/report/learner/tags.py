"""The TensorBoard tags that adapters declare as `LEARNER_TAGS`.

They are read from an adapter's source, since importing it needs torch and its RL library.
"""

import ast
import importlib.util
from importlib.machinery import PathFinder
from importlib.metadata import entry_points
from pathlib import Path

from isaaclab_capture.base.plugins import report_broken

Tags = dict[str, list[str]]
"""By quantity, the tags under which it may be logged. Of several in one run, the first counts."""

QUANTITIES = ("value_loss", "action_std", "entropy", "learning_rate")
_NAME = "LEARNER_TAGS"


def _source(module: str) -> bytes:
    """Empty if there is none. Not even the packages round the module are imported."""
    name, *parts = module.split(".")
    spec = importlib.util.find_spec(name)
    for part in parts:
        spec = spec and PathFinder.find_spec(part, spec.submodule_search_locations or [])
    return Path(spec.origin).read_bytes() if spec and spec.origin and spec.origin.endswith(".py") else b""


def _assigned(statement: ast.stmt) -> ast.expr | None:
    match statement:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value) if name == _NAME:
            return value
    return None


def declared_tags(module: str) -> Tags:
    """Those of the adapter `module`, which may have none. A declaration in another form raises a `ValueError`."""
    value = next(filter(None, map(_assigned, reversed(ast.parse(_source(module)).body))), None)
    if value is None:
        return {}
    try:
        declared = dict(ast.literal_eval(value))
    except (ValueError, TypeError):
        raise ValueError(f"{module}.{_NAME} must be a dict that is written out, with no names or calls in it") from None
    for quantity, tags in declared.items():
        if quantity not in QUANTITIES:
            raise ValueError(f"{module}.{_NAME} has the key {quantity!r}, which is none of {', '.join(QUANTITIES)}")
        if not (isinstance(tags, list | tuple) and tags and all(isinstance(tag, str) and tag for tag in tags)):
            raise ValueError(f"{module}.{_NAME}[{quantity!r}] is {tags!r}, and must be a list of tags")
    return {quantity: list(tags) for quantity, tags in declared.items()}


def installed_tags() -> Tags:
    """Those of all adapters, since a stock trainer's run does not say which library has made it."""
    found: Tags = {quantity: [] for quantity in QUANTITIES}
    for entry in sorted(entry_points(group="isaaclab_capture.adapters"), key=lambda entry: entry.name):
        try:
            for quantity, tags in declared_tags(entry.module).items():
                found[quantity] += tags
        except (OSError, SyntaxError, ValueError) as error:
            report_broken((entry.value, _NAME), f"The {entry.name} adapter's list of tags", error)
    return found
