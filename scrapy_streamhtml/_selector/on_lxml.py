"""The Selector that takes the place of ours when that fails its self-check."""

from typing import Any

import parsel
import scrapy.selector

from scrapy_streamhtml._selector import html5_handover, lxml_content
from scrapy_streamhtml._selector.arguments import Arguments, find_page
from scrapy_streamhtml._selector.lxml_css import LxmlSelector


class SelectorList(scrapy.selector.SelectorList):
    """Scrapy's SelectorList."""


class Selector(LxmlSelector):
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
                source, _ = found
                root = html5_handover.rebuild(source.arena, source.base_url())
                super().__init__(root=root[source.arena.root_element], type="html")
                self.response = response
                lxml_content.remember_page(self.root, source.url, source.options.limits)
                return
        if args and isinstance(args[0], str):
            self.response = None
            parsel.Selector.__init__(self, *args, **kwargs)
        else:
            super().__init__(*args, **kwargs)
