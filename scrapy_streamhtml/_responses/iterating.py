"""Our methods for a downloaded response whose selectors are not on the engine.

XML always gets them. Any other body gets those of a streamed response, if it was to be one.
"""

from collections.abc import AsyncIterator
from dataclasses import replace
from functools import cache
from typing import Any

from scrapy.http import Response, TextResponse

from scrapy_streamhtml._compat.responses import recast
from scrapy_streamhtml._crawl.page_options import PageOptions
from scrapy_streamhtml._document.attachment import attach, options_of, own_document
from scrapy_streamhtml._document.rows import RowReader, chunks_of, rows_of_document, rows_of_xml
from scrapy_streamhtml._document.xml import extract_xml
from scrapy_streamhtml._http.content_types import is_xml
from scrapy_streamhtml._responses.subclasses import KeepsItsClass, namesake
from streamhtml import Query


class _Iterators(KeepsItsClass):
    __slots__ = ()

    def aiter_chunks(self: Any) -> AsyncIterator[bytes]:
        return chunks_of(self.body)

    def aiter_rows(self: Any, query: Query, name: str) -> AsyncIterator[Any]:
        if isinstance(self, TextResponse):
            return rows_of_document(own_document(self), self, query, name)
        reader = RowReader(self, query, name, options_of(self), is_xml=None)
        return reader.read(chunks_of(self.body))

    def __copy__(self: Any) -> Any:
        """Without this, a copy would be made as a pickle is, and lose these methods."""
        copied = recast(self, type(self))
        attach(copied, options_of(self))
        return copied

    def replace(self: Any, *args: Any, **kwargs: Any) -> Any:
        replaced = super().replace(*args, **kwargs)  # type: ignore[misc]
        if type(replaced) is type(self):
            attach(replaced, options_of(self))
        return replaced


class _XmlMethods(_Iterators):
    __slots__ = ()

    def aiter_rows(self: Any, query: Query, name: str) -> AsyncIterator[Any]:
        return rows_of_xml(self, query, name, options_of(self))

    def extract(self: Any, query: Query) -> dict[str, Any]:
        return extract_xml(self, check_query(query), options_of(self))


def check_query(query: object) -> Query:
    if not isinstance(query, Query):
        raise TypeError(f"extract() takes a streamhtml.Query, not {query!r}")
    return query


@cache
def _class_with(methods: type, cls: Any) -> Any:
    own = {"extract": cls.extract} if hasattr(cls, "extract") else {}
    return namesake(cls, methods, cls, **own)


def with_iterators(response: Response, options: PageOptions) -> Response:
    """The same response, with aiter_chunks() and aiter_rows(), and for XML with extract()."""
    if hasattr(type(response), "aiter_chunks"):
        return response
    cls: type = type(response)
    methods: type = _Iterators
    if is_xml(response):
        # On the html5 tree, a Selector would take even XML for HTML.
        methods, options = _XmlMethods, replace(options, tree="lxml")
    iterable: Response = recast(response, _class_with(methods, cls))
    attach(iterable, options)
    return iterable
