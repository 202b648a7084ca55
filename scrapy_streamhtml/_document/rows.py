"""Turns a body's chunks into rows. Of a body that is cut short, it gives the certain ones."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from dataclasses import replace
from typing import Any

from scrapy.exceptions import NotSupported
from scrapy.http import Response

from scrapy_streamhtml._crawl.page_options import PageOptions
from scrapy_streamhtml._document.document import Document
from scrapy_streamhtml._document.native import NativeBackend
from scrapy_streamhtml._document.source import Source
from scrapy_streamhtml._engine import Transcoder, find_settled, obstacle_to_stopping, result_of
from scrapy_streamhtml._http.codings import real_codings
from scrapy_streamhtml._http.encodings import transcoder_for
from scrapy_streamhtml._http.marks import PARTIAL_FLAG
from streamhtml import InputTooLarge, Query

_CHUNK = 65_536
_NOT_ASCII = bytes(range(0x80, 0x100))
#: The most bytes in a run of non-ASCII characters that are held back at the end of a chunk.
_LONGEST_TAIL = 65_536
_CUT_FLAGS = ("dataloss", "download_stopped")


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
        # A default stands in for a whole list, so it is no item of one.
        fields = {name: replace(single.fields[name], default=None)}
        self.query = Query(fields, tree=tree, limits=single.limits or options.limits)

    async def read_edited(self, document: Document) -> AsyncGenerator[Any, None]:
        for row in document.extract(self.query)[self._name]:
            yield row

    async def read(
        self,
        chunks: AsyncGenerator[bytes, None],
        transcoder: Transcoder | None = None,
        *,
        on_row: Callable[[], None] = lambda: None,
        has_checksum: bool = False,
    ) -> AsyncGenerator[Any, None]:
        self._options.note_query()
        self._options.count("lanes/stream" if self.query.streamable else "lanes/dom")
        utf8 = self._as_utf8(chunks, transcoder or transcoder_for(self._response.headers))
        rows: Any = (
            self.query.aiter_rows(self._name, utf8, encoding="utf-8", url=self._response.url)
            if self.query.streamable
            else self._from_tree(utf8)
        )
        async with aclosing(chunks), aclosing(utf8), aclosing(rows):
            with suppress(_CutShort):
                async for row in rows:
                    on_row()
                    yield row
                # The rows end with </html>, and whether they were damaged shows only after that.
                if has_checksum and obstacle_to_stopping(self.query):
                    async for _ in chunks:
                        pass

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
        assert self.query.limits
        body, limit, error = bytearray(), self.query.limits.max_input, None
        try:
            async for chunk in utf8:
                body += chunk
                if len(body) > limit:
                    break
        except Exception as cause:
            error = cause
        if len(body) > limit:
            raise InputTooLarge(len(body), limit)
        if error is None:
            [found] = self._parse(bytes(body)).find(self.query)
        else:
            found = find_settled(self.query, bytes(body), lambda page: self._parse(page).arena)
        for row in result_of(self.query, [found])[self._name]:
            yield row
        if error:
            raise error

    def _parse(self, utf8: bytes) -> NativeBackend:
        query = self.query
        assert query.limits
        options = PageOptions(query.tree, query.limits, scripting=self._options.scripting)
        return Document.open(Source(utf8, options, url=self._response.url)).native


def _is_cut_short(response: Response) -> bool:
    """A page that was cut for streamhtml_stop_after counts as whole: that is the page asked for."""
    flags = set(response.flags)
    return PARTIAL_FLAG not in flags and not flags.isdisjoint(_CUT_FLAGS)
