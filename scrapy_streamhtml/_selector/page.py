"""The document behind one root selector and everything selected from it."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any

from parsel.selector import CannotDropElementWithoutParent

from scrapy_streamhtml._compat import selectors
from scrapy_streamhtml._engine import (
    DEFAULT_NAMESPACES,
    ascii_text,
    attributes_of,
    bind_variables,
    compile_xpath,
    css_to_xpath,
    drop,
    element_name,
    has_parent_element,
    outer_html,
    quote_query_in_errors,
    types_of,
)
from scrapy_streamhtml._selector import handover, html5_handover, lxml_content, pairing
from scrapy_streamhtml._selector.fast import ROOT, PageState

if TYPE_CHECKING:
    from collections.abc import Mapping

    from lxml.etree import _Element

    from scrapy_streamhtml._engine import Arena, Namespaces
    from scrapy_streamhtml._selector.content import Read, T
    from scrapy_streamhtml._selector.selector import Selector
    from scrapy_streamhtml._selector.source import Source


class Page(PageState):
    """Answers for the selectors of its nodes.

    It reads its source's tree until the first drop(), and then a copy. Once the page has been
    handed over, its selectors use lxml's tree instead. Nothing is parsed before it is needed, so
    the root selector knows its node only as ROOT.
    """

    __slots__ = (
        "_arena",
        "_dropped",
        "_elements",
        "_is_leaving",
        "base_url",
        "namespaces",
        "source",
    )

    def __init__(self, source: Source, base_url: str | None = None) -> None:
        self.source = source
        self.base_url = base_url
        self.budget = source.options.limits.budget or inf
        self.max_result = source.options.limits.max_result
        self.may_be_fast = True
        #: The root selector's. A response may have to make that selector again.
        self.namespaces: Namespaces | dict[str, str] = DEFAULT_NAMESPACES
        self._arena: Arena | None = None
        self._dropped: list[int] = []
        self._elements: dict[int, _Element] | None = None
        #: Whether a handover is under way, which only another thread can see.
        self._is_leaving = False

    @property
    def arena(self) -> Arena:
        """The tree to answer from."""
        return self.parse() if self._arena is None else self._arena

    @property
    def url(self) -> str | None:
        """What Markdown resolves addresses against, before any <base>."""
        return str(self.base_url) if isinstance(self.base_url, str) else self.source.url

    def parse(self) -> Arena:
        """Called for the first query."""
        arena = self.source.arena
        if self.url != arena.url:
            # The tree of a response is shared with its other selectors.
            arena = arena.copy() if self.source.url else arena
            arena.url = self.url
        self._use(arena)
        self.source.options.note_query()
        return arena

    def _use(self, arena: Arena) -> Arena:
        self._arena = arena
        self.fast_arena = arena if self.may_be_fast else None
        return arena

    def index_of(self, node: int) -> int:
        return self.arena.root_element if node == ROOT else node

    def css(self, selector: Selector, query: str) -> Any:
        return selector.xpath(css_to_xpath(query, self.arena))

    def xpath(
        self,
        selector: Selector,
        query: str,
        namespaces: Mapping[str, str] | None,
        variables: dict[str, Any],
    ) -> Any:
        if not isinstance(query, str | bytes):
            raise TypeError(f"Argument must be bytes or unicode, got {type(query).__name__!r}")
        text = query if isinstance(query, str) else ascii_text(query)
        with quote_query_in_errors(text):
            values = bind_variables(variables)
        prefixes = dict(selector._namespaces) | dict(namespaces or ())
        plan = compile_xpath(text, tuple(prefixes.items()), types_of(values))
        if any(map(handover.is_lxml_function, plan.functions)):
            return selector._xpath_in_lxml(query, namespaces, variables)
        node = self.index_of(selector._value)
        if element_name(self.arena, node) is None and not selectors.IS_BEFORE_1_12:
            raise ValueError(selectors.NOT_AN_ELEMENT)

        found = plan.evaluate(self.arena, node, self.budget, values)
        items = found if isinstance(found, list) else [found]
        self.note_given_out(self.arena, items)
        return selector.selectorlist_cls([selector._result(self, item, query) for item in items])

    def html(self, selector: Selector) -> Any:
        return outer_html(self.arena, self.index_of(selector._value))

    def attributes(self, selector: Selector) -> Any:
        return attributes_of(self.arena, self.index_of(selector._value))

    def content(self, selector: Selector, method: str, read: Read[T]) -> T:
        return read(self.arena, self.index_of(selector._value), self.budget)

    def drop(self, node: int) -> None:
        if node == ROOT or not has_parent_element(self.arena, node):
            raise CannotDropElementWithoutParent(selectors.NO_PARENT)
        if self.arena is self.source.arena:
            self._use(self.arena.copy())
        drop(self.arena, node)
        self._dropped.append(node)

    @property
    def is_unedited(self) -> bool:
        """False too once lxml has the tree, since edits to that cannot be seen."""
        return not self._dropped and self._elements is None

    def is_in_lxml(self, node: int) -> bool:
        """A node that lxml has lost stays with the engine."""
        if self._is_leaving and self._elements is None:
            self._hand_over()
        return self._elements is not None and node in self._elements

    def element(self, node: int) -> _Element:
        """The node in lxml's tree, which from now on is the page's tree."""
        if self._elements is None:
            self._hand_over()
        if not self._elements or node not in self._elements:
            raise handover.HandoverError
        return self._elements[node]

    def _hand_over(self) -> None:
        """The engine stops answering first, since a node given out later would not be paired.

        No lock is held. Threads that race here each parse, and all use the first one's tree.
        """
        was_fast, self.may_be_fast, self.fast_arena = self.may_be_fast, False, None
        self._is_leaving = True
        try:
            elements = self._lxml_elements()
            lxml_content.remember_page(elements[ROOT], self.url, self.source.options.limits)
            if self._elements is None:
                self._elements = elements
                self.source.options.note_lxml_parse()
        finally:
            self._is_leaving = False
            self.may_be_fast = was_fast and self._elements is None

    def _lxml_elements(self) -> dict[int, _Element]:
        """The root, and the counterparts of at least the nodes that have been given out."""
        source, elements = self.source, None
        base_url = self.base_url or source.base_url()
        handover.check_cost(source, self.budget)
        if source.options.tree == "lxml":
            root = handover.parse(source, base_url)
            if not (nodes := self.given_out()):
                return {ROOT: root}
            elements = pairing.pair(source.arena, root, nodes)
        if elements is None:
            elements = html5_handover.rebuild(source.arena, base_url)
        handover.replay_drops(elements[node] for node in self._dropped if node in elements)
        elements[ROOT] = elements[source.arena.root_element]
        return elements
