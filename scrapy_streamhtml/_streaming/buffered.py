"""aiter_chunks() and aiter_rows() for a body that has already been downloaded."""

from __future__ import annotations

import copy
from collections.abc import AsyncGenerator, AsyncIterator
from functools import cache
from typing import Any, ClassVar

from scrapy.http import Response, TextResponse

from scrapy_streamhtml._compat.responses import recast
from scrapy_streamhtml._selector.options import DEFAULT_OPTIONS, PageOptions
from scrapy_streamhtml._selector.source import Source
from scrapy_streamhtml._streaming.rows import RowReader
from streamhtml import Query

_CHUNK = 65_536


async def chunks_of(body: bytes, start: int = 0) -> AsyncGenerator[bytes, None]:
    for offset in range(start, len(body), _CHUNK):
        yield body[offset : offset + _CHUNK]


def rows_of(
    response: Response, query: Query, name: str, options: PageOptions
) -> AsyncIterator[Any]:
    reader = RowReader(response, query, name, options)
    if not isinstance(response, TextResponse):
        return reader.read(chunks_of(response.body))
    source = Source.of_response(response, options)
    return reader.read(chunks_of(source.utf8, source.start), encoding="utf-8")


class _Iterators:
    """Mixed into the class of a response that is not on the engine, such as a JsonResponse."""

    __slots__ = ()
    _streamhtml_original: ClassVar[type[Response]]
    _streamhtml_options = DEFAULT_OPTIONS

    def aiter_chunks(self: Any) -> AsyncIterator[bytes]:
        return chunks_of(self.body)

    def aiter_rows(self: Any, query: Query, name: str) -> AsyncIterator[Any]:
        return rows_of(self, query, name, self._streamhtml_options)

    def __reduce_ex__(self: Any, protocol: Any) -> tuple[Any, ...]:
        """It is stored as its original class."""
        original = recast(self, self._streamhtml_original)
        getattr(original, "__dict__", {}).pop("_streamhtml_options", None)
        return copy.copy, (original,)


@cache
def _iterable_class(cls: type[Response]) -> type[Response]:
    """The subclass has the same name and module, which is what the HTTP cache records."""
    names = {
        "__module__": cls.__module__,
        "__qualname__": cls.__qualname__,
        "_streamhtml_original": cls,
    }
    return type(cls)(cls.__name__, (_Iterators, cls), names)  # type: ignore[misc, no-any-return]


def with_iterators(response: Response, options: PageOptions) -> Response:
    """The same response, with both methods."""
    if hasattr(response, "aiter_chunks"):
        return response
    iterable: Any = recast(response, _iterable_class(type(response)))  # type: ignore[arg-type]
    iterable._streamhtml_options = options
    return iterable  # type: ignore[no-any-return]
