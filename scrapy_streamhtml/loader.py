"""Item loaders on the engine."""

from collections.abc import Mapping
from typing import Any, ClassVar

import scrapy.loader
from itemloaders import ItemLoader as BaseLoader
from scrapy.http import HtmlResponse, Response, TextResponse

from scrapy_streamhtml._compat.parts import LOADER
from scrapy_streamhtml._compat.responses import recast
from scrapy_streamhtml._crawl.page_options import DEFAULT_OPTIONS
from scrapy_streamhtml._document.attachment import attached_options
from scrapy_streamhtml._document.lxml.fields import find_with_selectors
from scrapy_streamhtml._document.xml import extract_xml
from scrapy_streamhtml._engine import result_of
from scrapy_streamhtml._http.content_types import is_xml
from scrapy_streamhtml._responses.base import EngineResponse
from scrapy_streamhtml._selector import Selector
from scrapy_streamhtml.response import StreamHtmlResponse
from streamhtml import Field, Query


class ItemLoader(scrapy.loader.ItemLoader):
    """Scrapy's ItemLoader. Given a response, it shares that response's parse."""

    default_selector_class = Selector


class StreamLoader(ItemLoader):
    """An item loader whose `fields` are read in one pass when it is made.

    A subclass adds to the fields of its bases, and removes one by setting it to None. Their values
    go through the input processors like those of add_value(). add_css() and add_xpath() work too,
    and only then is the page parsed into a tree. All of them read what the response's css() does,
    so they do not see what has been dropped. On XML, the fields are read as in extract(), and the
    other methods use Scrapy's selector.
    """

    fields: ClassVar[Mapping[str, Field | None]] = {}
    #: All the fields, compiled when the class is defined.
    query: ClassVar[Query] = Query({})

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        declared: dict[str, Field | None] = {}
        for base in reversed(cls.__mro__):
            fields = vars(base).get("fields", {})
            if not isinstance(fields, Mapping):
                raise TypeError(
                    f"{base.__name__}.fields must be a mapping from names to fields, not {fields!r}"
                )
            declared.update(fields)
        cls.query = Query({name: field for name, field in declared.items() if field is not None})

    def __init__(
        self,
        item: Any = None,
        selector: Any = None,
        response: TextResponse | None = None,
        parent: BaseLoader | None = None,
        **context: Any,
    ) -> None:
        page, reads_response = None, selector is None and parent is None
        if reads_response and LOADER.works:
            page = _on_engine(response)
            if page is not None and self.default_selector_class is Selector:
                selector = page.selector
        super().__init__(item, selector, response, parent, **context)
        if page is not None:
            values = page.extract(self.query)
        elif reads_response and isinstance(response, Response) and is_xml(response):
            values = extract_xml(
                response, self.query, attached_options(response) or DEFAULT_OPTIONS
            )
        elif parent is None and self.selector is not None:
            values = result_of(self.query, find_with_selectors(self.query, self.selector))
        else:
            return
        for name, value in values.items():
            self.add_value(name, value)


def _on_engine(response: TextResponse | None) -> EngineResponse | None:
    if isinstance(response, EngineResponse):
        return response
    if not isinstance(response, HtmlResponse):
        return None
    return recast(response, StreamHtmlResponse)
