"""Notices that a selector which found nothing would match in another tree.

A selector copied from a browser often names a <tbody> that only the html5 tree has, and XML that
does not start as such is read as HTML.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from streamhtml import Query
from streamhtml._cli.arguments import Job
from streamhtml._tree import TREES
from streamhtml.errors import LimitExceeded
from streamhtml.extraction._detecting import is_xml
from streamhtml.extraction.fields import Field, Fields, Kind

#: A larger page gets no hint, so that the command can stream it in little memory.
_LARGEST_KEPT = 8 * 2**20

#: The name of a field, after the names of the rows() fields that it is in.
FieldPath = tuple[str, ...]


class OtherTree:
    """Keeps one page for as long as some field has found nothing in it."""

    def __init__(self, job: Job, chunks: Iterable[bytes], *, is_wanted: bool) -> None:
        self._job = job
        self._unmatched = dict(_paths(tuple(job.query.fields.items())))
        self._page: bytearray | None = bytearray() if is_wanted else None
        #: The page's chunks, for the job to read.
        self.chunks = self._keep(chunks)

    def note(self, result: Mapping[str, Any]) -> None:
        """Takes the query's result, or a part of it."""
        if self._page is not None:
            for path in _matched(result):
                self._unmatched.pop(path, None)
            if not self._unmatched:
                self._page = None

    def hint(self) -> str | None:
        """Call it after the last result."""
        while self._page is not None and next(self.chunks, None) is not None:
            pass
        if self._page is None:
            return None
        page = bytes(self._page)
        tree = self._job.query.named_tree or ("xml" if is_xml(page, self._job.encoding) else "lxml")
        # Reading XML as HTML is never the remedy.
        for other in [] if tree == "xml" else [each for each in TREES if each != tree]:
            matched = self._matched_in(page, other)
            for path, field in self._unmatched.items():
                if path in matched:
                    return (
                        f"{field.selector!r} matches nothing in the {tree} tree, "
                        f"but does with --tree {other}"
                    )
        return None

    def _matched_in(self, page: bytes, tree: str) -> set[FieldPath]:
        try:
            query = Query(self._job.query.fields, tree=tree, limits=self._job.query.limits)
            return set(_matched(query.extract(page, encoding=self._job.encoding)))
        except (LimitExceeded, ValueError):
            return set()

    def _keep(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            if self._page is not None and len(self._page) + len(chunk) <= _LARGEST_KEPT:
                self._page += chunk
            else:
                self._page = None
            yield chunk


def _paths(fields: Fields, outer: FieldPath = ()) -> Iterator[tuple[FieldPath, Field]]:
    for name, field in fields:
        yield (*outer, name), field
        if field.kind is Kind.ROWS:
            yield from _paths(field.fields, (*outer, name))


def _matched(result: Mapping[str, Any], outer: FieldPath = ()) -> Iterator[FieldPath]:
    for name, value in result.items():
        if value not in (None, 0, []):
            yield (*outer, name)
        for row in value if isinstance(value, list) else ():
            if isinstance(row, Mapping):
                yield from _matched(row, (*outer, name))
