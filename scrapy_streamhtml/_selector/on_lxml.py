"""The Selector that takes the place of ours when that fails its self-check."""

from typing import Any

import parsel
import scrapy.selector

from scrapy_streamhtml._document.document import Document
from scrapy_streamhtml._document.lxml import content
from scrapy_streamhtml._document.lxml.selector import LxmlSelector
from scrapy_streamhtml._document.state import ROOT
from scrapy_streamhtml._engine import DEFAULT_LIMITS
from scrapy_streamhtml._selector.arguments import Arguments, find_page
from scrapy_streamhtml._selector.content import ContentMethods


class SelectorList(scrapy.selector.SelectorList):
    """Scrapy's SelectorList."""


class Selector(ContentMethods, LxmlSelector, scrapy.Selector):
    """Scrapy's Selector, with our additions to its arguments."""

    __slots__ = ()
    selectorlist_cls = SelectorList

    def __init__(self, *args: Any, tree: str | None = None, **kwargs: Any) -> None:
        if args and isinstance(args[0], str):
            given = dict(zip(("text", "type"), args, strict=False)) | kwargs
        else:
            given = dict(zip(("response", "text", "type", "root"), args, strict=False)) | kwargs
        response = given.get("response")
        if (tree or getattr(response, "tree", None)) == "html5" and "root" not in given:
            arguments = Arguments(response, given.get("text"), given.get("type"), "html5", {})
            if found := find_page(arguments):
                # Only the engine can build this tree. lxml then answers the queries.
                super().__init__(root=Document.open(found[0]).element(ROOT), type="html")
                self.response = response
                return
        if args and isinstance(args[0], str):
            self.response = None
            parsel.Selector.__init__(self, *args, **kwargs)
        else:
            super().__init__(*args, **kwargs)
        if self.response is not None:
            content.remember_page(self.root, self.response.url, DEFAULT_LIMITS)
