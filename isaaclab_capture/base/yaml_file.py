"""Reading the YAML files that people type."""

from typing import Any

import yaml

from isaaclab_capture.errors import ConfigError


class RepeatedKeyError(ConfigError):
    """PyYAML would silently keep the last of the two."""

    def __init__(self, key: str, line: int) -> None:
        super().__init__(f"line {line}: {key!r} is given twice. Keep one of them.")
        self.key = key
        self.line = line


class _Loader(yaml.SafeLoader):
    def __init__(self, content: bytes, blank: object) -> None:
        super().__init__(content)
        self.blank = blank

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode) or key.value == "<<":
                continue
            if key.value in seen:
                raise RepeatedKeyError(key.value, key.start_mark.line + 1)
            seen.add(key.value)
            key.tag = "tag:yaml.org,2002:str"  # or the name `no` would be read as False
        return node


def _decimal(loader: _Loader, node: yaml.ScalarNode) -> int | str:
    """YAML 1.1 would read 010 as eight, and 1:30 as ninety."""
    try:
        return int(node.value)
    except ValueError:
        return str(node.value)


def _nothing(loader: _Loader, node: yaml.ScalarNode) -> object:
    return None if node.value else loader.blank


_Loader.add_constructor("tag:yaml.org,2002:int", _decimal)
_Loader.add_constructor("tag:yaml.org,2002:null", _nothing)


def read_yaml(path: str, most_kilobytes: int, subject: str, blank: object = None) -> object:
    """The plain values in a file. `subject` is what the message of a `ConfigError` calls the file.

    A name with nothing after it gets `blank`, and one with `null` gets None.
    """
    most_bytes = most_kilobytes * 1024
    try:
        with open(path, "rb") as file:
            content = file.read(most_bytes + 1)
    except OSError as error:
        raise ConfigError(f"{subject} can't be read: {error.strerror}. Check the path.") from error
    if len(content) > most_bytes:
        raise ConfigError(f"{subject} is over {most_kilobytes:,} kB. Name a YAML file of settings.")
    try:
        return _Loader(content, blank).get_single_data()
    except RepeatedKeyError:
        raise
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise ConfigError(f"{subject} is not valid YAML: {_explain(error)}") from error


def _explain(error: Exception) -> str:
    if isinstance(error, yaml.MarkedYAMLError):
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        return f"{line}{error.problem}. Use plain spaces, not tabs or no-break ones, and single-quote paths."
    if isinstance(error, yaml.YAMLError):
        return f"it is not UTF-8 text ({str(error).splitlines()[0]}). Open it, and save it as UTF-8."
    if isinstance(error, RecursionError):
        return "it nests too deep. Write a `name: value` pair on each line."
    return f"{error}. Put quotes round a value that only looks like a date."
