"""The public surface as plain data: the names in docs/public-api.md, and the commands' flags."""

import argparse
import dataclasses
import importlib
import inspect
import re
from contextlib import suppress
from pathlib import Path
from unittest import mock

from isaaclab_capture import add_common_train_args
from isaaclab_capture_entrypoints.cli import main

PAGE = Path(__file__).parents[2] / "docs" / "public-api.md"
INTERNAL_CONSTRUCTORS = {"CaptureSession", "Window", "Field", "FieldSpec", "RunContext"}


def public_names():
    """The listed names, by module."""
    table = PAGE.read_text().split("| Module | Names |")[1].split("\n\n")[0]
    rows = [re.findall(r"`([\w.]+)`", line) for line in table.splitlines()]
    return {row[0]: row[1:] for row in rows if row}


def shown_members():
    """The names that the pages on writing a check or an adapter show."""
    text = "".join(PAGE.with_name(f"writing-{page}.md").read_text() for page in ("a-check", "an-adapter"))
    return set(re.findall(r"[.`](\w+)", text))


def parameters(function):
    described = []
    for parameter in inspect.signature(function).parameters.values():
        default = None if parameter.default is parameter.empty else repr(parameter.default)
        described.append([parameter.name, parameter.kind.name, default])
    return described


def is_ours(value):
    return value.__module__.startswith("isaaclab_capture")


def describe_class(kind):
    members = {}
    for base in filter(is_ours, reversed(kind.__mro__)):
        members.update(dict.fromkeys(getattr(base, "__annotations__", {})))
        for name in vars(base):
            value = getattr(kind, name, None)
            members[name] = parameters(value) if inspect.isfunction(value) else None
    constructor = None
    if kind.__name__ not in INTERNAL_CONSTRUCTORS:
        with suppress(ValueError):  # a plain exception has no signature
            constructor = parameters(kind)
    return {
        "constructor": constructor,
        "members": {name: value for name, value in sorted(members.items()) if not name.startswith("_")},
        "abstract": sorted(getattr(kind, "__abstractmethods__", ())),
        "bases": [base.__name__ for base in kind.__mro__[1:] if not base.__name__.startswith("_")],
        "dataclass": dataclasses.is_dataclass(kind),
    }


def describe_name(module, name):
    value = getattr(importlib.import_module(module), name)
    return describe_class(value) if inspect.isclass(value) else {"function": parameters(value)}


def describe_flags(parser):
    flags = {}
    for action in parser._actions:
        for flag in action.option_strings or [action.dest]:
            flags[flag] = {"dest": action.dest, "default": action.default, "nargs": action.nargs}
    return flags


def command_parser(command):
    """The parser that prints the command's help."""
    with mock.patch.object(argparse.ArgumentParser, "print_help", autospec=True) as print_help, suppress(SystemExit):
        main([command, "--help"])
    return print_help.call_args.args[0]


def all_flags():
    shared = argparse.ArgumentParser()
    add_common_train_args(shared)
    parsers = {command: command_parser(command) for command in ("train", "check-buffer", "report")}
    return {name: describe_flags(parser) for name, parser in {"add_common_train_args": shared, **parsers}.items()}
