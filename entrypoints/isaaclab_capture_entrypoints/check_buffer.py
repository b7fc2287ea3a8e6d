"""`isaaclab-capture check-buffer`."""

import argparse
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from isaaclab_capture.base.files import make_parent, write_json, writing
from isaaclab_capture.base.messages import printable
from isaaclab_capture.buffer import CheckResult, check_buffer, format_result, load_preset, save_images
from isaaclab_capture.buffer.samples import check_image_folder
from isaaclab_capture.datasets.opening import Formats
from isaaclab_capture.datasets.paths import check_output, default_export_path, expand
from isaaclab_capture.datasets.result import JSON_FORMAT
from isaaclab_capture.datasets.settings import SETTINGS, SETTINGS_BY_TOPIC
from isaaclab_capture.errors import CaptureError, ConfigError
from isaaclab_capture.report.dataset import write_dataset_report
from isaaclab_capture.report.output import check_folder

_REPORT_HEAD_BYTES = 64  # a report names its format in its first key


def _parser() -> argparse.ArgumentParser:
    # No defaults here: a flag that was not typed must not hide a preset's setting.
    parser = argparse.ArgumentParser(
        prog="isaaclab-capture check-buffer",
        description="Check recorded episodes before training on them.",
        epilog="The exit status is 0 if the check ran, whatever it flagged, and 1 if it could not.",
        argument_default=argparse.SUPPRESS,
    )
    parser.add_argument("paths", nargs="*", metavar="PATH", help="the same as --files")
    groups = {topic: parser.add_argument_group(topic) for topic in SETTINGS_BY_TOPIC}
    for topic, settings in SETTINGS_BY_TOPIC.items():
        for name, setting in settings.items():
            groups[topic].add_argument(f"--{name}", help=setting.help, **setting.kind.flag_options)
    add = groups["automation"].add_argument
    add("--config", metavar="FILE", help="a YAML file of presets; flags override it")
    add("--preset", metavar="NAME", help="which preset of --config to use")
    return parser


def _settings(argv: Sequence[str]) -> argparse.Namespace:
    typed = vars(_parser().parse_args(argv))
    if paths := typed.pop("paths", None):
        typed["files"] = [*paths, *typed.get("files", ())]
    if "preset" in typed and "config" not in typed:
        raise ConfigError(f"--preset {typed['preset']} needs --config FILE, the YAML file that holds it.")
    preset = load_preset(typed["config"], typed.get("preset")) if "config" in typed else {}
    if "no_output" in typed:
        preset.update(output=None, only_abnormal=False)
    elif "output" in typed or "only_abnormal" in typed:
        preset.update(no_output=False)
    defaults = {name: setting.default for name, setting in SETTINGS.items()}
    args = argparse.Namespace(**{**defaults, **preset, **typed})
    if not args.files:
        raise ConfigError(
            "There are no files to check. Name them, as with --files, or pass a --config whose preset lists them."
        )
    if args.no_output and (args.output is not None or args.only_abnormal):
        raise ConfigError("--no_output exports nothing, so it can't go with --output or --only_abnormal. Drop one.")
    if args.max_lines < 0:
        raise ConfigError(f"--max_lines is {args.max_lines}. Give a number from 0 up.")
    return args


def _fields(given: Mapping[str, str] | Iterable[tuple[str, str]]) -> dict[str, str]:
    """A role that is given twice has both paths."""
    fields: dict[str, str] = {}
    for role, path in given.items() if isinstance(given, Mapping) else given:
        fields[role] = f"{fields[role]},{path}" if role in fields else path
    return fields


def _say(text: str) -> None:
    stream = sys.stderr if text.startswith("[ERROR]") else sys.stdout
    # A reader that has left, as `head` does, is no reason to lose the export.
    with suppress(BrokenPipeError):
        encoding = stream.encoding or "utf-8"
        print(printable(text).encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


def _is_earlier_report(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with writing(path), open(path, "rb") as file:
        return JSON_FORMAT.encode() in file.read(_REPORT_HEAD_BYTES)


def _run(args: argparse.Namespace) -> CheckResult:
    formats = Formats()
    files = [path for path, _ in expand(args.files, formats)]
    output = args.output
    wants_default_export = output is None and not args.no_output
    is_too_large = wants_default_export and any(map(formats.holds_video, files))
    if wants_default_export and not is_too_large:
        output = default_export_path()
    report_folder = None if args.report is None else check_folder(args.report)
    if args.images is not None:
        check_image_folder(args.images, overwrite=args.overwrite)
    if args.json is not None:
        is_ours = _is_earlier_report(os.path.expanduser(args.json))
        args.json = check_output(args.json, overwrite=args.overwrite or is_ours, inputs=[] if is_ours else files)
        if output is not None and os.path.realpath(os.path.expanduser(output)) == os.path.realpath(args.json):
            raise ConfigError(f"--output and --json are both {args.json}. Give each its own file.")
    result = check_buffer(
        args.files,
        threshold=args.threshold,
        output=output,
        only_abnormal=args.only_abnormal,
        overwrite=args.overwrite,
        fields=_fields(args.fields or ()),
        log=_say,
        ignore=args.ignore or (),
    )
    if result.total and is_too_large:
        _say("[Save] Decoded video is huge, so it is exported only with --output FILE.")
    if result.total:
        _say(format_result(result, max_lines=args.max_lines))
    if result.total and args.only_abnormal and output is not None and result.output is None:
        _say("[Save] No sample is abnormal, so there is no export.")
    if args.json is not None:
        with writing(args.json):
            make_parent(args.json)
            write_json(args.json, result.to_json())
        _say(f"[Save] The whole result is in {args.json}")
    if result.total and args.images is not None:
        count = save_images(result, args.images, bgr=args.bgr, overwrite=args.overwrite, progress=True)
        none = "No abnormal sample has images, and no finding has."
        _say(f"[Save] {count:,} images are in {args.images}" if count else f"[Save] {none}")
    if report_folder is not None:
        _say(f"[Save] The report is {write_dataset_report(result, report_folder, bgr=args.bgr)}")
    return result


def main(argv: Sequence[str]) -> int:
    """Run the check, and return the exit status. Errors are printed, not raised."""
    try:
        args = _settings(argv)
        result = _run(args)
    except CaptureError as error:
        _say(f"[ERROR] {error}")
        return 1
    if result.errors and result.total:
        _say(f"[ERROR] {len(result.errors)} of {len(result.files)} files could not be checked in full: see above.")
    elif args.strict and result.total and result.has_faults:
        _say(f"[ERROR] Strict check failed. Abnormal: {len(result.abnormal)}, other findings: {len(result.findings)}.")
    elif args.strict and result.has_unchecked:
        _say("[ERROR] Strict check failed: a part was not checked. `check-buffer --ignore unchecked` accepts that.")
    return int(not result.ok if args.strict else bool(result.errors))
