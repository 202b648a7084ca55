"""What `parsel.Selector(...)` gives while STREAMHTML_PATCH applies. repr() shows these names."""

from typing import Any

import parsel

from scrapy_streamhtml._compat.selectors import NO_ROOT_IN_PARSEL, PARSEL_PARAMETERS
from scrapy_streamhtml._document.document import Document
from scrapy_streamhtml._document.state import ROOT
from scrapy_streamhtml._selector.arguments import Arguments, find_page
from scrapy_streamhtml._selector.base import BaseSelector, ListMethods, Place


class SelectorList(ListMethods, parsel.SelectorList[Any]):
    pass


class Selector(BaseSelector):
    __slots__ = ("_document",)
    selectorlist_cls = SelectorList

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._document = None
        keywords = dict(zip(PARSEL_PARAMETERS, args, strict=False), **kwargs)
        is_valid = len(keywords) == len(args) + len(kwargs)
        text, kind = keywords.pop("text", None), keywords.pop("type", None)
        has_no_root = keywords.pop("root", NO_ROOT_IN_PARSEL) is NO_ROOT_IN_PARSEL
        given = Arguments(None, text, kind, None, keywords, detects=True)
        if is_valid and has_no_root and (found := find_page(given)):
            document = Document.open(found[0], base_url=keywords.get("base_url"))
            self._stand_for(Place(document, ROOT), keywords)
        else:
            parsel.Selector.__init__(self, *args, **kwargs)
