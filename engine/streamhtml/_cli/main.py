"""Runs a job on each file, and turns whatever goes wrong into one line and an exit status."""

import logging
import sys
from collections.abc import Iterator, Sequence

from streamhtml._cli.arguments import STANDARD_INPUT, Job, Shape, UsageError, job_of
from streamhtml._cli.console import Console
from streamhtml._cli.other_tree import OtherTree
from streamhtml._cli.reading import Unreadable, opened, page_chunks, size_of
from streamhtml._cli.whole_page import read_matches
from streamhtml.errors import LimitExceeded

_FAILED = 1
_MISUSED = 2
#: As a shell reports death by SIGINT and by SIGPIPE.
_INTERRUPTED = 130
_READER_GONE = 141


def main(arguments: Sequence[str] | None = None) -> int:
    if sys.stdout is None:
        sys.exit("streamhtml: standard output is closed")
    console = Console()
    try:
        status = _run(job_of(arguments), console)
        sys.stdout.flush()
    except UsageError as error:
        console.complain(str(error))
        return _MISUSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        console.discard_output()
        return _READER_GONE
    except OSError as error:
        console.discard_output()
        console.complain(f"cannot write the output: {error.strerror}")
        return _FAILED
    return status


def _run(job: Job, console: Console) -> int:
    if job.explain:
        print(job.query.explain())
        return 0
    if not job.paths and sys.stdin is not None and sys.stdin.isatty():
        raise UsageError("give a file after the selector, or pipe a page in")
    status = 0
    for path in job.paths or [STANDARD_INPUT]:
        name = "standard input" if path == STANDARD_INPUT else path
        logging.getLogger("streamhtml").addHandler(complaints := _Complaints(console, name))
        try:
            _print_page(job, path, name, console)
        except (Unreadable, LimitExceeded, MemoryError, RecursionError, ValueError) as error:
            console.complain(f"{name}: {_reason(error)}")
            status = _FAILED
        finally:
            console.end_progress()
            logging.getLogger("streamhtml").removeHandler(complaints)
    return status


class _Complaints(logging.Handler):
    """Prints the engine's warnings about one file."""

    def __init__(self, console: Console, file_name: str) -> None:
        super().__init__(logging.WARNING)
        self._console, self._file_name = console, file_name

    def emit(self, record: logging.LogRecord) -> None:
        self._console.complain(f"{self._file_name}: {record.getMessage()}")


def _print_page(job: Job, path: str, name: str, console: Console) -> None:
    with opened(path) as file:
        chunks = page_chunks(file, job.encoding)
        other_tree = OtherTree(job, console.following(chunks, name, size_of(file)))
        for value in _values(job, other_tree):
            console.print(value, as_json=job.as_json)
        if hint := other_tree.hint():
            console.complain(f"{name}: {hint}")


def _values(job: Job, page: OtherTree) -> Iterator[object]:
    name = next(iter(job.query.fields))
    if job.method is not None:
        for value in read_matches(job, job.method, page.chunks):
            page.note({name: True})
            yield value
        return
    if job.shape is Shape.ITEMS:
        for item in job.query.iter_rows(name, page.chunks, encoding=job.encoding, url=job.url):
            page.note({name: [item]})
            yield item
        return
    session = job.query.session(encoding=job.encoding, url=job.url)
    for chunk in page.chunks:
        session.feed(chunk)
        if session.done:
            break
    result = session.close()
    page.note(result)
    if job.shape is Shape.OBJECT:
        yield result
    elif result[name] is not None or job.as_json:
        yield result[name]


def _reason(error: Exception) -> str:
    if isinstance(error, LimitExceeded):
        return f"{error._problem.format(error)}; to allow more, add --limit {error.name}=NUMBER"
    if isinstance(error, RecursionError):
        return "the result is nested too deeply to be written as JSON"
    return "there is not enough memory" if isinstance(error, MemoryError) else str(error)
