"""What the fields of one dataset are."""

import math
from collections.abc import Mapping
from dataclasses import replace

from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.data.fields import FieldSpec
from isaaclab_capture.datasets.tracks import FieldPath, describe_field, field_name


class FieldSpecs:
    """Each field is described once, from its first values, so that all rules take it for the same thing."""

    def __init__(self, element_names: Mapping[str, tuple[str, ...]] | None = None) -> None:
        self._element_names = element_names or {}
        self._known: dict[object, FieldSpec] = {}

    def of(self, key: FieldPath, values: HostArray) -> FieldSpec:
        """`values` are (n,...) numbers."""
        form = key, values.shape[1:], values.dtype
        if form not in self._known:
            spec = describe_field(key, values)
            names = self._element_names.get(field_name(key), ())
            if len(names) == math.prod(spec.shape):
                spec = replace(spec, element_names=names)
            self._known[form] = spec
        return self._known[form]
