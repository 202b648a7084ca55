"""Yields the items of a list field while its page is being read."""

from __future__ import annotations

from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Iterator
from itertools import repeat
from typing import TYPE_CHECKING, Any, Protocol

from streamhtml._encoding.transcoding import Chunk, frozen
from streamhtml.errors import IncompleteDocument, LimitExceeded, MissingField
from streamhtml.extraction._results import build_item
from streamhtml.extraction._session import Session
from streamhtml.extraction._strings import is_miss

if TYPE_CHECKING:
    from streamhtml.extraction.query import Query

#: How much is read from a file at a time. A long chunk is also fed in pieces of this size, so that
#: rows are yielded along the way.
PIECE = 65_536


class Readable(Protocol):
    def read(self, size: int, /) -> Chunk: ...


class ItemReader(Session):
    """A session for a query with one list field, which yields each item as soon as it is ready.

    If a limit is exceeded or XML ends too soon, the items found before that are yielded first. So
    they do not depend on how the input was split, either.
    """

    def __init__(
        self,
        query: Query,
        encoding: str | None,
        url: str | None,
        watch: Callable[[list[Any]], None] = lambda items: None,
    ) -> None:
        super().__init__(query, encoding, url)
        self._iterates = True
        self._watch = watch
        self._has_items = False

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
        except IncompleteDocument:
            yield from self._ready() if self._lane else self._build(self._find_settled())
            raise
        [(name, field)] = self._query._fields
        if not self._has_items and is_miss(field.selector, values):
            self._watch([])
            if field.required:
                raise MissingField(name, field.selector)
        yield from self._build(values)

    def _ready(self) -> Iterator[Any]:
        if self._lane is not None and self._extraction is not None:
            yield from self._build(self._lane.take_items(self._extraction))

    def _build(self, values: Iterable[Any]) -> Iterator[Any]:
        [(name, field)] = self._query._fields
        if values := list(values):
            self._has_items = True
            self._watch(values)
        return map(build_item, repeat(field), values, repeat(""), repeat(name))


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
