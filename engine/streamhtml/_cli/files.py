"""Opens files and standard input, and finds the files of a folder."""

import io
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from streamhtml._cli.pages import Complaint, Unreadable

STANDARD_INPUT = "-"
#: macOS keeps a file's attributes in a binary file, whose name is the same with "._" in front.
_WANTED_NAME = re.compile(
    r"(?!\._).*\.(?:[sx]?html?|xht|xml|rss|atom|warc)(?:\.gz)?", re.IGNORECASE | re.DOTALL
)


class File(io.RawIOBase):
    """A file whose start can be looked at before it is read, even if it is a pipe.

    An error in reading it becomes Unreadable, so that any OSError is one of writing the output.
    """

    def __init__(self, file: io.BufferedIOBase, before_read: Callable[[int], None]) -> None:
        self._file = file
        #: It is given the number of bytes that have been read so far.
        self._before_read = before_read
        self._bytes_read = 0
        self._ahead = b""
        self.is_piped = not file.seekable()

    def start(self, length: int) -> bytes:
        """At least the first `length` bytes, if there are that many."""
        while len(self._ahead) < length and (more := self._read(io.DEFAULT_BUFFER_SIZE)):
            self._ahead += more
        return self._ahead

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data, self._ahead = self._ahead[: len(buffer)], self._ahead[len(buffer) :]
        data = data or self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def _read(self, most: int) -> bytes:
        self._before_read(self._bytes_read)
        try:
            data = self._file.read1(most)
        except OSError as error:
            raise Unreadable(error.strerror) from None
        self._bytes_read += len(data)
        return data


@contextmanager
def opened(path: str, before_read: Callable[[int], None]) -> Iterator[File]:
    if path == STANDARD_INPUT and sys.stdin is None:
        raise Unreadable("it is closed")
    with ExitStack() as stack:
        try:
            file: Any = (
                sys.stdin.buffer
                if path == STANDARD_INPUT
                else stack.enter_context(open(path, "rb"))
            )
        except OSError as error:
            hint = "; to read a URL, pipe it in from curl" if "://" in path else ""
            raise Unreadable(f"{error.strerror}{hint}") from None
        yield File(file, before_read)


def is_folder(path: str) -> bool:
    return path != STANDARD_INPUT and os.path.isdir(path)


def size_of(path: str) -> int | None:
    """None for a pipe, whose size is unknown."""
    try:
        status = os.stat(0 if path == STANDARD_INPUT else path)
    except OSError:
        return 0
    return status.st_size if stat.S_ISREG(status.st_mode) else None


def files_in(folder: str) -> Iterator[str | Complaint]:
    """The pages and WARC files at any depth, sorted by name within each folder.

    A link to a folder is followed, unless it leads to one that it is in.
    """
    waiting: list[tuple[str, tuple[str, ...]]] = [(folder, ())]
    while waiting:
        path, outer_folders = waiting.pop()
        if not os.path.isdir(path):
            if _WANTED_NAME.fullmatch(os.path.basename(path)) and size_of(path) is not None:
                yield path
        elif (real_path := os.path.realpath(path)) not in outer_folders:
            try:
                names = sorted(os.listdir(path), reverse=True)
            except OSError as error:
                yield Complaint(path, str(error.strerror))
                continue
            outer_folders += (real_path,)
            waiting += [(os.path.join(path, name), outer_folders) for name in names]
