"""Values on standard output, and progress and errors on standard error."""

import codecs
import io
import json
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from time import monotonic

#: Control characters, which would break a line in two or be interpreted by the terminal.
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]")
_SECONDS_BEFORE_PROGRESS = 0.5
_SECONDS_BETWEEN_UPDATES = 0.1


class Console:
    def __init__(self) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        # Unless the output is UTF-8, let JSON do the escaping: backslashreplace is not valid JSON.
        is_utf8 = codecs.lookup(sys.stdout.encoding).name == "utf-8"
        self._to_json = json.JSONEncoder(ensure_ascii=not is_utf8).encode
        self._shares_screen = sys.stdout.isatty()
        self._progress_width = 0

    def print(self, value: object, *, as_json: bool = False) -> None:
        """Prints a value on one line, with its control characters escaped."""
        if self._shares_screen:
            self.erase_progress()
        print(_one_line(self._to_json(value) if as_json else str(value)))

    def complain(self, message: str) -> None:
        sys.stdout.flush()
        self.erase_progress()
        if sys.stderr is not None:
            print(f"streamhtml: {_one_line(message)}", file=sys.stderr)

    def following(self, chunks: Iterable[bytes], name: str, size: int) -> Iterator[bytes]:
        """Yields the chunks. Between them, it flushes the output and shows progress.

        `size` is the total number of bytes, or 0 if that is unknown.
        """
        is_watched = sys.stderr is not None and sys.stderr.isatty()
        next_update = monotonic() + _SECONDS_BEFORE_PROGRESS
        read = 0
        for chunk in chunks:
            yield chunk
            sys.stdout.flush()
            read += len(chunk)
            if is_watched and monotonic() >= next_update:
                next_update = monotonic() + _SECONDS_BETWEEN_UPDATES
                share = f" ({read / size:.0%})" if size else ""
                self._show_progress(f"{read / 1e6:,.1f} MB{share} of {_one_line(name)}")

    def erase_progress(self) -> None:
        if self._progress_width:
            self._show_progress("")

    def discard_output(self) -> None:
        """Redirects standard output after a failed write, so that Python does not retry at exit."""
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def _show_progress(self, line: str) -> None:
        line = line[: shutil.get_terminal_size().columns - 1]
        print(f"\r{line:{self._progress_width}}\r", end="", file=sys.stderr, flush=True)
        self._progress_width = len(line)


def _one_line(text: str) -> str:
    return _CONTROL.sub(lambda control: json.dumps(control[0])[1:-1], text)
