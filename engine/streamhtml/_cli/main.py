"""Runs the job on each page, and gives the exit status."""

import sys
from collections.abc import Sequence
from contextlib import closing

from streamhtml._cli.answering import Answerer
from streamhtml._cli.arguments import Job, UsageError, job_of
from streamhtml._cli.console import Console
from streamhtml._cli.formatting import Formatter
from streamhtml._cli.sources import pages_of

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
    answer = Answerer(job, Formatter(job, is_utf8=console.is_utf8))
    console.progress.paths = job.paths
    pages = pages_of(job, console.progress)
    if job.processes == 1:
        lines = (line for page in pages for line in answer(page))
    else:
        from streamhtml._cli.workers import answer_in_workers  # multiprocessing is slow to import.

        lines = answer_in_workers(answer, pages, job.processes)
    with closing(console.progress), closing(pages), closing(lines):
        has_failed = console.print_all(lines, between_values="\n" if job.has_paragraphs else "")
    return _FAILED if has_failed else 0
