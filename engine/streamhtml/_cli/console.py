"""Values on standard output, and complaints on standard error."""

import codecs
import io
import os
import sys
from collections.abc import Iterable

from streamhtml._cli.formatting import one_line
from streamhtml._cli.pages import Complaint
from streamhtml._cli.progress import Progress


class Console:
    def __init__(self) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        self.is_utf8 = codecs.lookup(sys.stdout.encoding).name == "utf-8"
        self.progress = Progress()

    def print_all(self, lines: Iterable[str | Complaint], *, between_values: str) -> bool:
        """Returns whether any complaint was of a failure."""
        shares_screen = sys.stdout.isatty()
        has_failed, separator = False, ""
        said_once: set[str] = set()
        for line in lines:
            if isinstance(line, str):
                if shares_screen:
                    self.progress.erase()
                print(separator + line)
                separator = between_values
            elif line.reason not in said_once:
                self.complain(f"{line.name}: {line.reason}")
                has_failed |= line.is_failure
                if line.is_said_once:
                    said_once.add(line.reason)
        return has_failed

    def complain(self, message: str) -> None:
        sys.stdout.flush()
        self.progress.erase()
        if sys.stderr is not None:
            print(f"streamhtml: {one_line(message)}", file=sys.stderr)

    def discard_output(self) -> None:
        """Redirects standard output after a failed write, so that Python does not retry at exit."""
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
