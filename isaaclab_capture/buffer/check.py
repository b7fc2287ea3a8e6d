"""`check_buffer`: from the paths that a user names to the result and the export."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing
from functools import partial

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.messages import printable
from isaaclab_capture.buffer.samples import SampleReader
from isaaclab_capture.datasets.export import Export
from isaaclab_capture.datasets.fields import check_fields
from isaaclab_capture.datasets.findings import parse_ignored
from isaaclab_capture.datasets.opening import Formats
from isaaclab_capture.datasets.paths import check_output, expand
from isaaclab_capture.datasets.result import CheckResult
from isaaclab_capture.datasets.scan import Log, Scan, progress_bar
from isaaclab_capture.datasets.settings import DEFAULT_THRESHOLD, Threshold, parse_threshold
from isaaclab_capture.errors import ConfigError


def _export_abnormal(result: CheckResult, export: Export, scan: Scan, shown: bool) -> None:
    with closing(SampleReader(result)) as reader:
        for sample in progress_bar("[Save]", len(result.abnormal), shown=shown, items=result.abnormal.tolist()):
            place = result.locate(sample)
            origin = printable(f"{place.file}: {place.where}")
            attributes: dict[str, int | str] = {"original_index": sample, "origin": origin, "episode_start": 1}
            export.add(sample, reader.read(sample), attributes, partial(scan.note_later, sample))


def check_buffer(
    files: StrPath | Iterable[StrPath],
    *,
    threshold: Threshold = DEFAULT_THRESHOLD,
    output: StrPath | None = None,
    only_abnormal: bool = False,
    overwrite: bool = False,
    fields: Mapping[str, str] | None = None,
    log: Log | None = None,
    ignore: str | Iterable[str] = (),
) -> CheckResult:
    """Check datasets before training on them, and optionally export their samples.

    Args:
        files: Datasets, folders of them, or glob patterns.
        threshold: A reward of this magnitude or more is abnormal. `auto` takes the outliers among dense rewards, and
            `off` only NaN and infinity.
        output: The HDF5 file to export the samples to. An export without any sample is not kept.
        only_abnormal: Export only the abnormal samples, under their original numbers.
        overwrite: Replace `output` if it exists. An input is never replaced.
        fields: For an unknown layout, the stored path of each role, such as `{"state": "obs", "action": "act"}`.
        log: Gets each line of progress, as `print` would. With it, progress bars are shown too.
        ignore: The findings and notices to leave out, each as `KIND` or `KIND:FIELD`.

    Returns:
        All that was found. A file that can't be read raises nothing, and is in its `errors`.

    Raises:
        ConfigError: An argument can't be used.
        OutputError: The export can't be written.
    """
    result = CheckResult(parse_threshold(threshold), dict(fields or {}))
    check_fields(result.named_fields)
    formats = Formats()
    ignored = parse_ignored(ignore, formats)
    if not (inputs := expand(files, formats)):
        raise ConfigError("There are no files to check. Name at least one file, folder or pattern.")
    with ExitStack() as stack:
        export = None
        if output is not None:
            output = check_output(output, overwrite=overwrite, inputs=[path for path, _ in inputs])
            export = stack.enter_context(closing(Export(output, replace=overwrite)))
        scan = Scan(result, formats, ignored, None if only_abnormal else export, log)
        for each in inputs:
            scan.check_file(each)
        scan.finish()
        if result.total:
            scan.say(f"[Check] Went through {result.total:,} samples, with the threshold {result.threshold}")
        if export is not None and only_abnormal:
            _export_abnormal(result, export, scan, shown=log is not None)
        if export is not None and export.count:
            export.publish([file.path for file in result.files if file.samples], only_abnormal=only_abnormal)
            result.output = export.path
            scan.say(f"[Save] Wrote {export.count:,} of {result.total:,} samples")
    return result
