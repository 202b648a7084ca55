"""A page on which every query runs twice, for STREAMHTML_VERIFY."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from operator import methodcaller
from typing import TYPE_CHECKING, Any

import scrapy
from lxml import etree

from scrapy_streamhtml._engine import DEFAULT_LIMITS, DEFAULT_NAMESPACES
from scrapy_streamhtml._selector import fast
from scrapy_streamhtml._selector.page import Page
from scrapy_streamhtml._selector.source import Source
from scrapy_streamhtml._verifying import Answer, Verifier

if TYPE_CHECKING:
    from scrapy.http import TextResponse

    from scrapy_streamhtml._selector.selector import Selector

#: Puts one question to a selector of either engine.
Ask = Callable[[Any], Any]


def open_page(source: Source, response: TextResponse | None, base_url: str | None = None) -> Page:
    verifier = source.options.verifier
    if verifier is None or response is None or source.options.tree != "lxml":
        return Page(source, DEFAULT_NAMESPACES, base_url)
    return VerifiedPage(source, response, base_url, verifier)


class VerifiedPage(Page):
    """Asks an ordinary page, which takes the paths of an unverified crawl, and Scrapy's selector.

    The trees are not assumed to match. A node's twin is the element that lxml returned in its place
    from the query that gave it out, so every node that the spider can have has one.
    """

    __slots__ = ("_engine", "_parse", "_twins", "_url", "_verifier")

    def __init__(
        self, source: Source, response: TextResponse, base_url: str | None, verifier: Verifier
    ) -> None:
        self._verifier = verifier
        self._url = response.url
        self._parse = verifier.ask_engine(lambda: source.arena)
        if self._parse.error:
            # An empty page stands in, and the error is the engine's answer to every query.
            source = Source(b"", replace(source.options, limits=DEFAULT_LIMITS))
        super().__init__(source, DEFAULT_NAMESPACES, base_url)
        self.fast_arena = None
        self._engine = Page(source, DEFAULT_NAMESPACES, base_url)
        options: dict[str, Any] = {} if base_url is None else {"base_url": base_url}
        stock = verifier.ask_lxml(lambda: scrapy.Selector(response, type="html", **options))
        self._twins = {self.arena.root_element: stock.result().root}

    def select(self, selector: Selector, query: str, ask: Ask) -> Any:
        """lxml's results. They are nodes of this page if the engine found the same."""
        ours, theirs = self._answers(selector, ask, ask)
        agree = self._verifier.compare(self._url, query, ours, theirs)
        results = theirs.result()
        items = [result.root for result in results]
        for index, item in enumerate(items):
            if isinstance(item, etree._Element):
                items[index] = self._pair(ours.value[index] if agree else None, item)
        return selector.selectorlist_cls(
            selector._result(self, item, result._expr)
            for item, result in zip(items, results, strict=True)
        )

    def _pair(self, ours: Selector | None, element: etree._Element) -> int | etree._Element:
        """The node whose twin the element is, or else the element."""
        if ours is not None and self._elements is None:
            if ours._page is None:
                return element  # one of re:match(), which belongs to no page
            if self._twins.setdefault(ours._value, element) is element:
                return int(ours._value)
        # The spider may edit this element unseen, so the page is lxml's from here on.
        self._elements = self._twins
        return element

    def read(self, selector: Selector, call: str, ask: Ask) -> Any:
        """For get() and attrib, which are checked but are not queries."""
        ours, theirs = self._answers(selector, ask, ask)
        self._verifier.agree(self._url, call, ours, theirs)
        return theirs.result()

    def compute(self, selector: Selector, query: str, ask_engine: Ask, ask_lxml: Ask) -> Any:
        """For a query whose result holds no selectors."""
        ours, theirs = self._answers(selector, ask_engine, ask_lxml)
        self._verifier.compare(self._url, query, ours, theirs)
        return theirs.result()

    def _answers(self, selector: Selector, ask_engine: Ask, ask_lxml: Ask) -> tuple[Answer, Answer]:
        node, namespaces = selector._value, selector._namespaces
        stock = scrapy.Selector(root=self._twins[node], type="html")
        stock.namespaces = dict(namespaces)
        theirs = self._verifier.ask_lxml(lambda: ask_lxml(stock))
        if self._parse.error:
            return self._parse, theirs
        own = fast.new_selector(self._engine, node, namespaces, None, None)
        ours = self._verifier.ask_engine(lambda: ask_engine(own))
        if self._engine._elements is not None:
            self._elements = self._twins  # that question needed a handover
        return ours, theirs

    def _lxml_elements(self) -> dict[int, etree._Element]:
        return self._twins

    def drop(self, node: int) -> None:
        drop = methodcaller("drop")
        selector = fast.new_selector(self, node, DEFAULT_NAMESPACES, None, None)
        ours, theirs = self._answers(selector, drop, drop)
        if not self._verifier.agree(self._url, "drop()", ours, theirs):
            self._elements = self._twins  # the trees have parted
        self.arena, self._dropped = self._engine.arena, self._engine._dropped
        theirs.result()
