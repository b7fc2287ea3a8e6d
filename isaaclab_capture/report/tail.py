"""Reading only what has been added to a file of lines."""

from collections.abc import Iterator
from pathlib import Path

from isaaclab_capture.report.outlet import Outlet

_BLOCK = 2**21  # bytes; they stay in the cache while they are searched


class Tail:
    def __init__(self, path: Path, outlet: Outlet) -> None:
        self.path = path
        self.offset = 0
        self._outlet = outlet
        self._last_bytes = b""

    def is_replaced(self) -> bool:
        """Whether the file no longer has what was read last, as when a run was deleted and begun again."""
        try:
            with self.path.open("rb") as file:
                file.seek(self.offset - len(self._last_bytes))
                return file.read(len(self._last_bytes)) != self._last_bytes
        except OSError:
            return self.offset > 0

    def new_blocks(self) -> Iterator[tuple[int, bytes]]:
        """Whole lines, each block with its offset. A last line that is still being written is left for later."""
        if not self.path.is_file():
            return
        with self._outlet.admit(self.path).open("rb") as file:
            file.seek(self.offset)
            while block := file.read(_BLOCK) + file.readline():
                lines = block[: block.rfind(b"\n") + 1]
                if lines:
                    yield self.offset, lines
                    self.offset += len(lines)
                    self._last_bytes = lines[lines.rfind(b"\n", 0, -1) + 1 :]
                if len(lines) < len(block):
                    return
