"""From the paths on the command line to pages, in order."""

from collections.abc import Generator, Iterator
from dataclasses import replace

from streamhtml._cli.arguments import Job, UsageError
from streamhtml._cli.files import STANDARD_INPUT, File, files_in, is_folder, opened
from streamhtml._cli.pages import Complaint, Page, Unreadable
from streamhtml._cli.progress import Progress
from streamhtml._cli.reading import page_chunks
from streamhtml._cli.warc.members import GZIP_START, PROBE_LENGTH, WARC_START, starts_record
from streamhtml.extraction._iterating import PIECE


def pages_of(job: Job, progress: Progress) -> Generator[Page | Complaint, None, None]:
    for path in job.paths or [STANDARD_INPUT]:
        progress.name = _name_of(path)
        if is_folder(path):
            yield from _numbered(_in_folder(path, job, progress), path)
        else:
            yield from _in_file(path, job, progress, is_named=True)


def _in_folder(folder: str, job: Job, progress: Progress) -> Iterator[Page | Complaint]:
    _check_source_is_free(job)
    for found in files_in(folder):
        if isinstance(found, Complaint):
            yield found
        else:
            yield from _in_file(found, job, progress, is_named=False)


def _in_file(
    path: str, job: Job, progress: Progress, *, is_named: bool
) -> Iterator[Page | Complaint]:
    name = _name_of(path)
    try:
        with opened(path, progress.reach) as file:
            if _is_warc(path, file):
                pages = _in_warc(file, name, job)
                yield from _numbered(pages, name) if is_named else pages
            else:
                chunks = page_chunks(file, job.encoding, is_gzipped=path.lower().endswith(".gz"))
                yield Page(name=name, source=path, chunks=chunks, is_piped=file.is_piped)
    except Unreadable as error:
        yield Complaint(name, str(error))
    progress.finish_file(path)


def _in_warc(file: File, name: str, job: Job) -> Iterator[Page | Complaint]:
    from streamhtml._cli.warc.responses import pages_in  # warcio is slow to import.

    _check_source_is_free(job)
    if not (start := file.start(len(WARC_START))):
        raise Unreadable("it is empty")
    # The name decides only if the start is damaged, since browsers unpack a file as they save it.
    is_gzipped = start.startswith(GZIP_START) or (
        name.lower().endswith(".gz") and not start.startswith(WARC_START)
    )
    return pages_in(iter(lambda: file.read(PIECE) or b"", b""), name, job, is_gzipped=is_gzipped)


def _is_warc(path: str, file: File) -> bool:
    """It reads no more than it must, since a page may be arriving slowly through a pipe."""
    if path.lower().endswith((".warc", ".warc.gz")):
        return True
    if file.start(1).startswith(GZIP_START[:1]):
        return starts_record(file.start(PROBE_LENGTH))
    return file.start(1).startswith(b"W") and file.start(len(WARC_START)).startswith(WARC_START)


def _numbered(found: Iterator[Page | Complaint], name: str) -> Iterator[Page | Complaint]:
    number, has_failed = 0, False
    for each in found:
        if isinstance(each, Page):
            number += 1
            yield replace(each, number=number)
        else:
            has_failed |= each.is_failure
            yield each
    if not (number or has_failed):
        yield Complaint(name, "it has no HTML or XML pages", is_failure=False)


def _check_source_is_free(job: Job) -> None:
    if job.has_field_named_source:
        raise UsageError("for a folder or a WARC file, 'source' names the page; rename your field")


def _name_of(path: str) -> str:
    return "standard input" if path == STANDARD_INPUT else path
