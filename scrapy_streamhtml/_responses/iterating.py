"""aiter_chunks() and aiter_rows() for a downloaded response that is not on the engine."""

from collections.abc import AsyncIterator
from functools import cache
from typing import Any

from scrapy.http import Response, TextResponse

from scrapy_streamhtml._compat.responses import recast
from scrapy_streamhtml._crawl.page_options import PageOptions
from scrapy_streamhtml._document.attachment import attach, options_of, own_document
from scrapy_streamhtml._document.rows import RowReader, chunks_of, rows_of_document
from scrapy_streamhtml._responses.subclasses import KeepsItsClass, namesake
from streamhtml import Query


class _Iterators(KeepsItsClass):
    __slots__ = ()

    def aiter_chunks(self: Any) -> AsyncIterator[bytes]:
        return chunks_of(self.body)

    def aiter_rows(self: Any, query: Query, name: str) -> AsyncIterator[Any]:
        if isinstance(self, TextResponse):
            return rows_of_document(own_document(self), self, query, name)
        return RowReader(self, query, name, options_of(self)).read(chunks_of(self.body))


@cache
def _iterable_class(cls: Any) -> Any:
    return namesake(cls, _Iterators, cls)


def with_iterators(response: Response, options: PageOptions) -> Response:
    """The same response, with both methods."""
    if hasattr(response, "aiter_chunks"):
        return response
    cls: type = type(response)
    iterable: Response = recast(response, _iterable_class(cls))
    attach(iterable, options)
    return iterable
