"""Turns a body's chunks into rows. Of a body that is cut short, it gives the rows that closed."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from dataclasses import replace
from typing import Any

from scrapy.exceptions import NotSupported
from scrapy.http import Response

from scrapy_streamhtml._crawl.page_options import PageOptions
from scrapy_streamhtml._document.backend import Selection
from scrapy_streamhtml._document.document import Document
from scrapy_streamhtml._document.source import Source
from scrapy_streamhtml._document.state import ROOT
from scrapy_streamhtml._engine import DEFAULT_NAMESPACES, Transcoder, result_of
from scrapy_streamhtml._http.codings import real_codings
from scrapy_streamhtml._http.encodings import transcoder_for
from scrapy_streamhtml._http.marks import PARTIAL_FLAG
from streamhtml import InputTooLarge, Query

_CHUNK = 65_536
_NOT_ASCII = bytes(range(0x80, 0x100))
#: The most bytes in a run of non-ASCII characters that are held back at the end of a chunk.
_LONGEST_TAIL = 65_536
_CUT_FLAGS = ("dataloss", "download_stopped")
#: Put at the end of a page that was cut short, it lands inside every element that is still open.
_CUT_MARK = "<!--streamhtml: the body was cut here-->"


async def chunks_of(body: bytes, start: int = 0) -> AsyncGenerator[bytes, None]:
    for offset in range(start, len(body), _CHUNK):
        yield body[offset : offset + _CHUNK]


def rows_of_document(
    document: Document, response: Response, query: Query, name: str
) -> AsyncGenerator[Any, None]:
    """For a body that has been downloaded."""
    source = document.source
    reader = RowReader(response, query, name, source.options)
    if document.is_as_downloaded or _is_cut_short(response):
        return reader.read(chunks_of(source.utf8, source.start), Transcoder("utf-8"))
    return reader.read_edited(document)


class _CutShort(Exception):
    """The body ended early, and the project accepts that."""


class RowReader:
    """Checks its arguments at once, so that a mistake is raised before the body is touched."""

    def __init__(self, response: Response, query: Query, name: str, options: PageOptions) -> None:
        if not isinstance(query, Query):
            raise TypeError(f"aiter_rows() takes a streamhtml.Query, not {query!r}")
        if codings := real_codings(response.headers):
            raise NotSupported(f"The body of {response} is still compressed with {codings}.")
        self._response = response
        self._name = name
        self._options = options
        single = query.only(name)
        tree = single.named_tree or options.tree
        # A stream may be endless, so it has no budget unless the query brings its own.
        is_streamed = tree == "lxml" and single.streamable
        limits = replace(options.limits, budget=None) if is_streamed else options.limits
        # A default stands in for a whole list, so it is no item of one.
        fields = {name: replace(single.fields[name], default=None)}
        self._query = Query(fields, tree=tree, limits=single.limits or limits)

    async def read_edited(self, document: Document) -> AsyncGenerator[Any, None]:
        for row in document.extract(self._query)[self._name]:
            yield row

    async def read(
        self,
        chunks: AsyncGenerator[bytes, None],
        transcoder: Transcoder | None = None,
        *,
        on_row: Callable[[], None] = lambda: None,
    ) -> AsyncGenerator[Any, None]:
        self._options.note_query()
        self._options.count("lanes/stream" if self._query.streamable else "lanes/dom")
        utf8 = self._as_utf8(chunks, transcoder or transcoder_for(self._response.headers))
        rows: Any = (
            self._query.aiter_rows(self._name, utf8, encoding="utf-8", url=self._response.url)
            if self._query.streamable
            else self._from_tree(utf8)
        )
        async with aclosing(chunks), aclosing(utf8), aclosing(rows):
            with suppress(_CutShort):
                async for row in rows:
                    on_row()
                    yield row

    async def _as_utf8(
        self, chunks: AsyncGenerator[bytes, None], transcoder: Transcoder
    ) -> AsyncGenerator[bytes, None]:
        """Raises unless the body is whole, since the end of a page would close its open rows."""
        # What may be half a character is held back. At a cut, it could mislead the transcoder's
        # guess for the bytes that it is still holding.
        tail = b""
        try:
            async for chunk in chunks:
                data = tail + chunk
                end = max(len(data.rstrip(_NOT_ASCII)), len(data) - _LONGEST_TAIL)
                data, tail = data[:end], data[end:]
                yield transcoder.feed(data)
            if _is_cut_short(self._response):
                raise _CutShort
        except Exception:
            yield transcoder.close()
            raise
        yield transcoder.feed(tail) + transcoder.close()

    async def _from_tree(self, utf8: AsyncGenerator[bytes, None]) -> AsyncGenerator[Any, None]:
        """For a query that needs the whole page in memory."""
        assert self._query.limits
        body, limit, error = bytearray(), self._query.limits.max_input, None
        try:
            async for chunk in utf8:
                body += chunk
                if len(body) > limit:
                    break
        except Exception as cause:
            error = cause
        if len(body) > limit:
            raise InputTooLarge(len(body), limit)
        if error is not None:
            body[body.rfind(b">") + 1 :] = _CUT_MARK.encode()
        options = PageOptions(
            self._query.tree, self._query.limits, scripting=self._options.scripting
        )
        document = Document.open(Source(bytes(body), options, url=self._response.url))
        [found] = document.native.find(self._query)
        closed = found if error is None else found[: self._count_closed(document)]
        rows = result_of(self._query, [closed])[self._name]
        for row in rows:
            yield row
        if error:
            raise error

    def _count_closed(self, document: Document) -> int:
        field, native = self._query.fields[self._name], document.native
        xpath = field.xpath or native.translate(ROOT, field.selector)
        items = document.select(ROOT, Selection(xpath, DEFAULT_NAMESPACES, {}))
        is_open = [_CUT_MARK in (native.html(x) if type(x) is int else str(x)) for x in items]
        return [*is_open, True].index(True)


def _is_cut_short(response: Response) -> bool:
    """A page that was cut for streamhtml_stop_after counts as whole: that is the page asked for."""
    flags = set(response.flags)
    return PARTIAL_FLAG not in flags and not flags.isdisjoint(_CUT_FLAGS)
