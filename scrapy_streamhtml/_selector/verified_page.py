"""A page on which every query runs twice, for STREAMHTML_VERIFY."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from operator import attrgetter, methodcaller
from typing import TYPE_CHECKING, Any, cast

import scrapy
from lxml import etree

from scrapy_streamhtml._compat import selectors
from scrapy_streamhtml._engine import DEFAULT_LIMITS, DEFAULT_NAMESPACES
from scrapy_streamhtml._selector import fast, handover, lxml_content
from scrapy_streamhtml._selector.fast import ROOT
from scrapy_streamhtml._selector.lxml_css import LxmlSelector
from scrapy_streamhtml._selector.page import Page
from scrapy_streamhtml._selector.source import Source
from scrapy_streamhtml._verifying import Answer, Verifier

if TYPE_CHECKING:
    from scrapy.http import TextResponse

    from scrapy_streamhtml._selector.content import Read, T
    from scrapy_streamhtml._selector.selector import Selector

#: Puts one question to a selector of either engine.
Ask = Callable[[Any], Any]


def open_page(source: Source, response: TextResponse | None, base_url: str | None = None) -> Page:
    verifier = source.options.verifier
    if verifier is None or source.options.tree != "lxml":
        return Page(source, base_url)
    return VerifiedPage(source, response, base_url, verifier)


class VerifiedPage(Page):
    """Wraps an ordinary page, and puts each question both to that and to Scrapy's selector.

    The two trees are not assumed to match. A node's twin is the element that lxml returned in its
    place from the query that gave it out, so every node that the spider can have has one.
    For CSS that parsel refuses, lxml runs our translation.
    """

    __slots__ = ("_address", "_engine", "_parse", "_twins", "_verifier")

    def __init__(
        self,
        source: Source,
        response: TextResponse | None,
        base_url: str | None,
        verifier: Verifier,
    ) -> None:
        self._verifier = verifier
        self._address = base_url or source.url or "a selector's text"
        root = verifier.ask_lxml(lambda: _stock_root(source, response, base_url)).result()
        self._twins = {ROOT: root}
        lxml_content.remember_page(root, base_url or source.url, source.options.limits)
        self._parse = verifier.ask_engine(lambda: source.arena)
        if self._parse.error:
            # An empty page stands in, and the error is the engine's answer to every query.
            source = Source(b"", replace(source.options, limits=DEFAULT_LIMITS))
        super().__init__(source, base_url)
        self.may_be_fast = False
        self._engine = Page(source, base_url)

    def css(self, selector: Selector, query: str) -> Any:
        return self._select(selector, f"css({query!r})", methodcaller("css", query))

    def xpath(
        self,
        selector: Selector,
        query: str,
        namespaces: Mapping[str, str] | None,
        variables: dict[str, Any],
    ) -> Any:
        call = f"xpath({query!r}{''.join(f', {k}={v!r}' for k, v in variables.items())})"
        return self._select(selector, call, methodcaller("xpath", query, namespaces, **variables))

    def html(self, selector: Selector) -> Any:
        call = f"get() of {selectors.query_of(selector)!r}"
        return self._read(selector, call, methodcaller("get"))

    def attributes(self, selector: Selector) -> Any:
        call = f"attrib of {selectors.query_of(selector)!r}"
        return self._read(selector, call, attrgetter("attrib"))

    def content(self, selector: Selector, method: str, read: Read[T]) -> T:
        call = f"{method}() of {selectors.query_of(selector)!r}"
        return cast("T", self.compute(selector, call, methodcaller(method), methodcaller(method)))

    def _select(self, selector: Selector, query: str, ask: Ask) -> Any:
        """lxml's results. They are nodes of this page if the engine found the same."""
        ours, theirs = self._answers(selector, ask, ask)
        agree = self._verifier.compare(self._address, query, ours, theirs)
        results = theirs.result()
        items = [result.root for result in results]
        for index, item in enumerate(items):
            if isinstance(item, etree._Element):
                items[index] = self._pair(ours.value[index] if agree else None, item)
        return selector.selectorlist_cls(
            selector._result(self, item, selectors.query_of(result))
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

    def _read(self, selector: Selector, call: str, ask: Ask) -> Any:
        """For get() and attrib, which are checked but are not queries."""
        ours, theirs = self._answers(selector, ask, ask)
        self._verifier.agree(self._address, call, ours, theirs)
        return theirs.result()

    def compute(self, selector: Selector, query: str, ask_engine: Ask, ask_lxml: Ask) -> Any:
        """For a query whose result holds no selectors."""
        ours, theirs = self._answers(selector, ask_engine, ask_lxml)
        self._verifier.compare(self._address, query, ours, theirs)
        return theirs.result()

    def _answers(self, selector: Selector, ask_engine: Ask, ask_lxml: Ask) -> tuple[Answer, Answer]:
        node, namespaces = selector._value, selector._namespaces
        stock = LxmlSelector(root=self._twins[node], type="html")
        stock.namespaces = dict(namespaces)
        theirs = self._verifier.ask_lxml(lambda: ask_lxml(stock))
        if self._parse.error:
            return self._parse, theirs
        own = fast.new_selector(None, self._engine, node, namespaces, None)
        ours = self._verifier.ask_engine(lambda: ask_engine(own))
        if self._engine._elements is not None:
            self._elements = self._twins  # that question needed a handover
        return ours, theirs

    def _lxml_elements(self) -> dict[int, etree._Element]:
        return self._twins

    def drop(self, node: int) -> None:
        drop = methodcaller("drop")
        selector = fast.new_selector(None, self, node, DEFAULT_NAMESPACES, None)
        ours, theirs = self._answers(selector, drop, drop)
        if not self._verifier.agree(self._address, "drop()", ours, theirs):
            self._elements = self._twins  # the trees have parted
        self._arena, self._dropped = self._engine.arena, self._engine._dropped
        theirs.result()


def _stock_root(source: Source, response: TextResponse | None, base_url: str | None) -> Any:
    """Scrapy decodes a response itself, so that the engine's decoding is checked too."""
    if response is None:
        return handover.parse(source, base_url)
    options = {} if base_url is None else {"base_url": base_url}
    return selectors.stock(scrapy.Selector, response, type="html", **options).root
