"""One bar on a terminal for the whole run, which follows the bytes that have been read."""

import sys
from collections.abc import Sequence
from time import monotonic
from typing import TYPE_CHECKING, NoReturn

from streamhtml._cli.files import STANDARD_INPUT, files_in, is_folder, size_of
from streamhtml._cli.formatting import one_line

if TYPE_CHECKING:
    from tqdm import tqdm

_SECONDS_BEFORE_PROGRESS = 0.5
_LONGEST_NAME = 30


class Progress:
    def __init__(self) -> None:
        #: What the command line names, and which of those is being read.
        self.paths: Sequence[str] = ()
        self.name = ""
        self._is_watched = sys.stderr is not None and sys.stderr.isatty()
        self._due = monotonic() + _SECONDS_BEFORE_PROGRESS
        self._in_earlier_files = 0
        self._in_this_file = 0
        self._bar: tqdm[NoReturn] | None = None
        self._is_drawn = False

    def reach(self, offset: int) -> None:
        """Call it before each read. It also flushes the output, since the read may have to wait."""
        sys.stdout.flush()
        self._in_this_file = offset
        if not self._is_watched or monotonic() < self._due:
            return
        read = self._in_earlier_files + offset
        label = one_line(self.name)
        if len(label) > _LONGEST_NAME:
            label = f"...{label[-_LONGEST_NAME:]}"
        if self._bar is None:
            self._bar, self._is_drawn = _start_bar(label, read, _total_size(self.paths)), True
        else:
            self._bar.set_description_str(label, refresh=False)
            self._is_drawn |= bool(self._bar.update(read - self._bar.n))

    def finish_file(self, path: str) -> None:
        """Counts the rest of a file too, which --first may have left unread."""
        if self._is_watched:
            self._in_earlier_files += size_of(path) or self._in_this_file
            self._in_this_file = 0

    def erase(self) -> None:
        if self._bar is not None and self._is_drawn:
            self._bar.clear()
            self._is_drawn = False

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None


def _total_size(paths: Sequence[str]) -> int | None:
    total = 0
    for path in paths or [STANDARD_INPUT]:
        for found in files_in(path) if is_folder(path) else [path]:
            size = size_of(found) if isinstance(found, str) else 0
            if size is None:
                return None
            total += size
    return total


def _start_bar(label: str, read: int, total: int | None) -> "tqdm[NoReturn]":
    from tqdm import tqdm  # Slow to import, and most runs end before they need it.

    tqdm.monitor_interval = 0  # Its thread could redraw in the middle of a value, or of a fork.
    return tqdm(
        desc=label, initial=read, total=total, unit="B", unit_scale=True, leave=False, miniters=1
    )
