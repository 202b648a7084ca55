"""Values on standard output, and progress and errors on standard error."""

import codecs
import io
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm

#: Control characters, which would break a line in two or be interpreted by the terminal.
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]")
_SECONDS_BEFORE_PROGRESS = 0.5


class Console:
    def __init__(self) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        # Unless the output is UTF-8, let JSON do the escaping: backslashreplace is not valid JSON.
        is_utf8 = codecs.lookup(sys.stdout.encoding).name == "utf-8"
        self._to_json = json.JSONEncoder(ensure_ascii=not is_utf8, allow_nan=False).encode
        self._shares_screen = sys.stdout.isatty()
        self._progress: tqdm[NoReturn] | None = None

    def print(self, value: object, *, as_json: bool = False) -> None:
        """Prints a value on one line, with its control characters escaped."""
        if self._shares_screen:
            self._erase_progress()
        print(_one_line(self._as_json(value) if as_json else str(value)))

    def complain(self, message: str) -> None:
        sys.stdout.flush()
        self._erase_progress()
        if sys.stderr is not None:
            print(f"streamhtml: {_one_line(message)}", file=sys.stderr)

    def following(self, chunks: Iterable[bytes], name: str, size: int) -> Iterator[bytes]:
        """Yields the chunks. Between them, it flushes the output and shows progress.

        `size` is the total number of bytes, or 0 if that is unknown.
        """
        is_watched = sys.stderr is not None and sys.stderr.isatty()
        progress_due = monotonic() + _SECONDS_BEFORE_PROGRESS
        read = 0
        for chunk in chunks:
            yield chunk
            sys.stdout.flush()
            read += len(chunk)
            if self._progress is not None:
                self._progress.update(len(chunk))
            elif is_watched and monotonic() >= progress_due:
                self._progress = _start_progress(name, read, size)

    def end_progress(self) -> None:
        if self._progress is not None:
            self._progress.close()
            self._progress = None

    def discard_output(self) -> None:
        """Redirects standard output after a failed write, so that Python does not retry at exit."""
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def _as_json(self, value: object) -> str:
        """JSON has no NaN or Infinity, so they are written as null, as JavaScript writes them."""
        try:
            return self._to_json(value)
        except ValueError:
            return self._to_json(json.loads(json.dumps(value), parse_constant=lambda _: None))

    def _erase_progress(self) -> None:
        if self._progress is not None:
            self._progress.clear()


def _start_progress(name: str, read: int, size: int) -> "tqdm[NoReturn]":
    from tqdm import tqdm  # Slow to import, and most runs end before they need it.

    return tqdm(
        desc=_one_line(name),
        initial=read,
        total=size or None,
        unit="B",
        unit_scale=True,
        leave=False,
        miniters=1,  # Otherwise tqdm may redraw from a thread, in the middle of a value.
    )


def _one_line(text: str) -> str:
    return _CONTROL.sub(lambda control: json.dumps(control[0])[1:-1], text)
