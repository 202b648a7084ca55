"""Turns a body's chunks into rows. Of a body that is cut short, it gives the certain ones."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, suppress
from dataclasses import replace
from functools import partial
from typing import Any

from scrapy.exceptions import NotSupported
from scrapy.http import Response

from scrapy_streamhtml._crawl.page_options import PageOptions
from scrapy_streamhtml._document.document import Document
from scrapy_streamhtml._document.xml import extract_xml, reads_as_xml, warn_if_xml
from scrapy_streamhtml._engine import (
    Arena,
    Detector,
    Transcoder,
    aiter_watched,
    build_tree,
    find_in_tree,
    find_settled,
    obstacle_to_stopping,
    query_for,
    result_of,
)
from scrapy_streamhtml._http.codings import GZIP_MAGIC, real_codings
from scrapy_streamhtml._http.encodings import given_encoding
from scrapy_streamhtml._http.gzip_files import Unpacker
from scrapy_streamhtml._http.marks import PARTIAL_FLAG
from streamhtml import IncompleteDocument, InputTooLarge, Query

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
    """For HTML that has been downloaded."""
    source = document.source
    if isinstance(query, Query) and reads_as_xml(response, query):
        return rows_of_xml(response, query, name, source.options)
    reader = RowReader(response, query, name, source.options, is_xml=False)
    if document.is_as_downloaded or _is_cut_short(response):
        return reader.read(chunks_of(source.utf8, source.start), Transcoder("utf-8"))
    return reader.read_at_once(document.extract)


def rows_of_xml(
    response: Response, query: Query, name: str, options: PageOptions
) -> AsyncGenerator[Any, None]:
    """For XML that has been downloaded."""
    reader = RowReader(response, query, name, options, is_xml=True)
    if PARTIAL_FLAG in response.flags:
        return reader.read_at_once(lambda query: extract_xml(response, query, options))
    return reader.read(chunks_of(response.body))


class _CutShort(Exception):
    """The body ended early, and the project accepts that."""


class RowReader:
    """Checks its arguments at once, so that a mistake is raised before the body is touched.

    `is_xml` is what the response's type says. If it is None, or a gzip file is labelled as HTML,
    the start of the body decides.
    """

    def __init__(
        self,
        response: Response,
        query: Query,
        name: str,
        options: PageOptions,
        *,
        is_xml: bool | None,
    ) -> None:
        if not isinstance(query, Query):
            raise TypeError(f"aiter_rows() takes a streamhtml.Query, not {query!r}")
        if codings := real_codings(response.headers):
            raise NotSupported(f"The body of {response} is still compressed with {codings}.")
        self._response = response
        self._name = name
        self._options = options
        self._given = query.only(name)
        self._is_html = is_xml is False and query.named_tree != "xml"
        self._chosen = None if is_xml is None else self._choose_query(is_xml=is_xml)

    def _choose_query(self, *, is_xml: bool) -> Query:
        given, options = query_for(self._given, is_xml=is_xml), self._options
        tree = given.named_tree or ("xml" if is_xml else options.tree)
        # A default stands in for a whole list, so it is no item of one.
        fields = {self._name: replace(given.fields[self._name], default=None)}
        return Query(fields, tree=tree, limits=given.limits or options.limits)

    async def read_at_once(self, extract: Callable[[Query], Any]) -> AsyncGenerator[Any, None]:
        assert self._chosen
        for row in extract(self._chosen)[self._name]:
            yield row

    async def read(
        self,
        chunks: AsyncGenerator[bytes, None],
        transcoder: Transcoder | None = None,
        *,
        on_row: Callable[[], None] = lambda: None,
        on_tree: Callable[[], None] = lambda: None,
        has_checksum: bool = False,
    ) -> AsyncGenerator[Any, None]:
        """`on_tree` is called if the body will be kept in memory."""
        async with aclosing(chunks), aclosing(await self._open(chunks)) as body:
            query, opening = (self._chosen, []) if self._chosen else await self._detect(body)
            self._note_use(query)
            if not query.streamable:
                on_tree()
            transcoder = transcoder or Transcoder(
                given_encoding(self._response), is_xml=query.tree == "xml"
            )
            utf8 = self._as_utf8(whole := _chain(opening, body), transcoder)
            rows: Any = (
                aiter_watched(query, utf8, self._response.url, partial(self._note_items, query))
                if query.streamable
                else self._from_tree(query, utf8)
            )
            async with aclosing(whole), aclosing(utf8), aclosing(rows):
                with suppress(_CutShort):
                    async for row in rows:
                        on_row()
                        yield row
                    # The rows end with the root, and damage to them shows only after that.
                    if (has_checksum or not self._is_html) and obstacle_to_stopping(query):
                        async for _ in body:
                            pass

    def _note_items(self, query: Query, items: list[Any]) -> None:
        self._options.note_found(query, [items])

    def _note_use(self, query: Query) -> None:
        if query.tree == "xml":
            self._options.note_xml()
        else:
            self._options.note_query()
        self._options.count("lanes/stream" if query.streamable else "lanes/dom")

    async def _open(self, chunks: AsyncGenerator[bytes, None]) -> AsyncGenerator[bytes, None]:
        """The body, unpacked if it is a gzip file. A label of HTML is checked against its start."""
        if not self._is_html:
            return self._unpacked(chunks)
        opening = b""
        async for chunk in chunks:
            opening += chunk
            if len(opening) >= len(GZIP_MAGIC):
                break
        if opening.startswith(GZIP_MAGIC) and not self._given.named_tree:
            self._is_html, self._chosen = False, None
            return self._unpacked(_chain([opening], chunks))
        warn_if_xml(self._response, opening, self._given, self._options)
        return _chain([opening], chunks)

    async def _unpacked(self, chunks: AsyncGenerator[bytes, None]) -> AsyncGenerator[bytes, None]:
        unpacker = Unpacker(self._response, self._options.max_size)
        async with aclosing(chunks):
            async for chunk in chunks:
                for piece in unpacker.feed(chunk):
                    yield piece
        if not _is_cut_short(self._response):
            yield unpacker.close()

    async def _detect(self, body: AsyncIterator[bytes]) -> tuple[Query, list[bytes]]:
        """The query for this body, and the chunks that it took to tell."""
        detector, opening = Detector(given_encoding(self._response)), []
        async for chunk in body:
            opening.append(chunk)
            if detector.feed(chunk):
                break
        return self._choose_query(is_xml=detector.close()), opening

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

    async def _from_tree(
        self, query: Query, utf8: AsyncIterator[bytes]
    ) -> AsyncGenerator[Any, None]:
        """For a query that needs the whole page in memory."""
        assert query.limits
        body, limit, error = bytearray(), query.limits.max_input, None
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
            try:
                [found] = find_in_tree(query, self._parse(query, bytes(body)), query.limits)
            except IncompleteDocument as cause:
                error = cause
        if error is not None:
            found = find_settled(query, bytes(body), partial(self._parse, query, may_be_cut=True))
        if found or not error:
            self._note_items(query, found)
            for row in result_of(query, [found])[self._name]:
                yield row
        if error:
            raise error

    def _parse(self, query: Query, utf8: bytes, *, may_be_cut: bool = False) -> Arena:
        scripting = self._options.scripting
        arena = build_tree(
            utf8, query.tree, query.limits, scripting=scripting, may_be_cut=may_be_cut
        )
        arena.url = self._response.url
        return arena


async def _chain(opening: list[bytes], rest: AsyncIterator[bytes]) -> AsyncGenerator[bytes, None]:
    for chunk in opening:
        yield chunk
    async for chunk in rest:
        yield chunk


def _is_cut_short(response: Response) -> bool:
    """A page that was cut for streamhtml_stop_after counts as whole: that is the page asked for."""
    flags = set(response.flags)
    return PARTIAL_FLAG not in flags and not flags.isdisjoint(_CUT_FLAGS)
