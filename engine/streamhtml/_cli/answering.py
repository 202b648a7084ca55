"""Runs the job on one page, and turns whatever goes wrong into a complaint."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

from streamhtml._cli.arguments import Job, Shape
from streamhtml._cli.formatting import Formatter
from streamhtml._cli.other_tree import OtherTree
from streamhtml._cli.pages import Complaint, Page, Unreadable, reason_for, starts_with_html_tag
from streamhtml._cli.whole_page import read_matches
from streamhtml.errors import LimitExceeded
from streamhtml.extraction._detecting import is_xml

#: Trying the other trees takes several times as long as the job, so a crawl's later pages skip it.
_PAGES_WITH_HINTS = 100
_XML_DECLARATION = b'<?xml version="1.0"?>'


@dataclass(frozen=True)
class Answerer:
    job: Job
    formatter: Formatter

    def __call__(self, page: Page | Complaint) -> Iterator[str | Complaint]:
        """The lines to print for a page, each as soon as it is known."""
        if isinstance(page, Complaint):
            yield page
            return
        logging.getLogger("streamhtml").addHandler(warnings := _Warnings(page.name))
        try:
            for line in self._lines(page):
                if warnings.complaints:
                    yield from warnings.take()
                yield line
        except (Unreadable, LimitExceeded, MemoryError, RecursionError, ValueError) as error:
            warnings.complaints.append(Complaint(page.name, reason_for(error)))
        finally:
            logging.getLogger("streamhtml").removeHandler(warnings)
        yield from warnings.take()

    def _lines(self, page: Page) -> Iterator[str | Complaint]:
        job = replace(self.job, url=page.url or self.job.url)
        job = replace(job, encoding=job.encoding or page.encoding)
        chunks = iter(page.chunks)
        is_in_crawl = page.number is not None
        if is_in_crawl and job.query.named_tree is None:
            # A crawl has both kinds of page, and it is no fault that a job reads only one.
            start = next(chunks, b"")
            chunks = chain([start], chunks)
            if _is_xml(page, start, job.encoding):
                if self.job.xml_query is None:
                    yield _passed_over(page, "XML", "HTML")
                    return
                job = replace(job, query=self.job.xml_query)
            elif job.query.tree == "xml":
                yield _passed_over(page, "HTML", "XML")
                return
            else:
                job = replace(job, query=self.job.html_query)
        other_tree = OtherTree(job, chunks, is_wanted=(page.number or 0) <= _PAGES_WITH_HINTS)
        for value in _values(job, other_tree):
            yield self.formatter.format(value, page)
        if hint := other_tree.hint():
            yield Complaint(page.name, hint, is_failure=False, is_said_once=is_in_crawl)


class _Warnings(logging.Handler):
    """Collects the engine's warnings about one page."""

    def __init__(self, page_name: str) -> None:
        super().__init__(logging.WARNING)
        self._page_name = page_name
        self.complaints: list[Complaint] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.complaints.append(Complaint(self._page_name, record.getMessage(), is_failure=False))

    def take(self) -> list[Complaint]:
        taken, self.complaints = self.complaints, []
        return taken


def _is_xml(page: Page, start: bytes, encoding: str | None) -> bool:
    """An XML content type counts as an XML declaration does, so XHTML is still read as HTML."""
    if page.sent_as == "HTML" and starts_with_html_tag(start):
        return False
    return is_xml(start, encoding) or (
        page.sent_as == "XML" and is_xml(_XML_DECLARATION + start, None)
    )


def _passed_over(page: Page, kind: str, wanted: str) -> Complaint:
    reason = f"this and any other {kind} pages are passed over, since only {wanted} can match"
    return Complaint(page.name, reason, is_failure=False, is_said_once=True)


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
