"""One page on its way through a query, chunk by chunk."""

from __future__ import annotations

from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Protocol

from streamhtml._content.urls import check_url
from streamhtml._encoding.transcoding import Chunk, Transcoder, frozen, is_ready, resolve
from streamhtml._stream.extractor import Extraction, Inlet
from streamhtml.errors import LimitExceeded
from streamhtml.extraction._results import build_item, build_result
from streamhtml.extraction.fields import Found
from streamhtml.limits import check_input

if TYPE_CHECKING:
    from streamhtml.extraction.query import Query

#: How much is read from a file at a time. A long chunk is also fed in pieces of this size, so that
#: rows are yielded along the way.
PIECE = 65_536


class Readable(Protocol):
    def read(self, size: int, /) -> Chunk: ...


class Session(Inlet):
    """Runs a query on one page that arrives in chunks. `Query.session()` creates it.

    Call `feed()` with each chunk, and then `close()` for the result.
    """

    __slots__ = (
        "__dict__",
        "__weakref__",
        "_encoding",
        "_extraction",
        "_found",
        "_from_str",
        "_lane",
        "_length",
        "_page",
        "_query",
        "_result",
        "_transcoder",
        "_url",
    )

    def __init__(self, query: Query, encoding: str | None, url: str | None = None) -> None:
        self._query = query
        self._url = None if url is None else check_url(url)
        self._lane = query._stream_lane
        if encoding != "utf-8":
            resolve(encoding)
        self._encoding = encoding
        self._transcoder: Transcoder | None = None  # made for the first chunk that needs one
        self._from_str = False
        self._extraction: Extraction | None = None
        self._page = bytearray()  # for a query that needs a tree
        self._length = 0  # of that page before it was transcoded
        self._found: Found | None = None
        self._result: dict[str, Any] | None = None

    @property
    def done(self) -> bool:
        """Whether no later byte can change the result. Further chunks are then ignored."""
        return self._guard.closed or (self._extraction is not None and self._extraction.done)

    def close(self) -> dict[str, Any]:
        """Ends the page, and returns a dict with the value of each field.

        A second call returns the same result.
        """
        if self._found is None:
            self._found = self._finish()
        if self._result is None:
            self._result = build_result(self._query._fields, self._found)
        return self._result

    def _feed(self, chunk: Chunk) -> None:
        if self._lane is None:
            self._length = check_input(chunk, self._query.limits, self._length)
        elif self._transcoder is None and is_ready(chunk, self._encoding):
            self._reads_bytes = extraction = self._begun()
            extraction.feed(chunk)
            return
        if self.done:
            return
        if self._transcoder is None:
            self._transcoder = Transcoder(self._encoding)
            if self._reads_bytes is not None:
                self._transcoder.skip_start()
        data = self._transcoder.feed(chunk)
        self._from_str = bool(self._transcoder.from_str)
        self._read(data)
        if self._transcoder.passes_bytes_on:
            self._reads_bytes = self._extraction

    def _read(self, data: bytes) -> None:
        if self._lane is None:
            check_input(data, self._query.limits, len(self._page))
            self._page += data
        elif data:
            self._begun().feed(data)

    def _begun(self) -> Extraction:
        if self._extraction is None:
            assert self._lane is not None
            self._extraction = self._lane.begin(self._query._limits, self._from_str, self._url)
        return self._extraction

    def _finish(self) -> Found:
        with self._guard:
            if self._transcoder is not None:
                self._read(self._transcoder.close())
            self._guard.closed = True
            if self._lane is None:
                page, self._page = bytes(self._page), bytearray()
                return self._query._read_as_tree(page, 0, from_str=self._from_str, url=self._url)
            extraction = self._extraction or self._begun()
            extraction.close()
            return self._lane.found(extraction)


class ItemReader(Session):
    """A session for a query with one list field, which yields each item as soon as it is ready.

    If a limit is exceeded, the items found before that are yielded first. So they do not depend on
    how the input was split, either.
    """

    def read(self, chunk: Chunk) -> Iterator[Any]:
        chunk = frozen(chunk)
        for start in range(0, len(chunk), PIECE):
            try:
                self.feed(chunk[start : start + PIECE])
            except LimitExceeded:
                yield from self._ready()
                raise
            yield from self._ready()

    def rest(self) -> Iterator[Any]:
        try:
            [values] = self._finish()
        except LimitExceeded:
            yield from self._ready()
            raise
        yield from self._build(values)

    def _begun(self) -> Extraction:
        extraction = super()._begun()
        # A computed field has a count instead of items, or no output at all if it is a constant.
        if extraction.values and isinstance(extraction.values[0], list):
            extraction.iterate()
        return extraction

    def _ready(self) -> Iterator[Any]:
        if self._lane is not None and self._extraction is not None:
            yield from self._build(self._lane.take_items(self._extraction))

    def _build(self, values: Iterable[Any]) -> Iterator[Any]:
        [(name, field)] = self._query._fields
        return (build_item(field, value, "", name) for value in values)


def chunks_of(source: Chunk | Readable | Iterable[Chunk]) -> Iterator[Chunk]:
    if isinstance(source, Chunk):
        return iter([source])
    # read1 returns what a pipe or a socket has, where read would wait for more.
    read = getattr(source, "read1", None) or getattr(source, "read", None)
    if read is not None:
        return iter(lambda: read(PIECE) or None, None)
    return iter(source)  # type: ignore[arg-type]


def iter_items(reader: ItemReader, chunks: Iterator[Chunk]) -> Iterator[Any]:
    for chunk in chunks:
        yield from reader.read(chunk)
        if reader.done:
            break
    yield from reader.rest()


async def aiter_items(reader: ItemReader, chunks: AsyncIterable[Chunk]) -> AsyncIterator[Any]:
    async for chunk in chunks:
        for item in reader.read(chunk):
            yield item
        if reader.done:
            break
    for item in reader.rest():
        yield item
