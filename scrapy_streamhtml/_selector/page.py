"""The document behind one root selector and everything selected from it."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING

from parsel.selector import CannotDropElementWithoutParent

from scrapy_streamhtml import _libxml2 as libxml2
from scrapy_streamhtml._engine import drop, has_parent_element
from scrapy_streamhtml._hints import note_handover
from scrapy_streamhtml._selector import handover, html5_handover
from scrapy_streamhtml._selector.fast import PageState

if TYPE_CHECKING:
    from lxml.etree import _Element

    from scrapy_streamhtml._engine import Namespaces
    from scrapy_streamhtml._selector.source import Source


class Page(PageState):
    """Reads its source's arena until the first drop(), then a copy, and lxml's after a handover."""

    __slots__ = ("_dropped", "_elements", "arena", "base_url", "namespaces", "source")

    def __init__(self, source: Source, namespaces: Namespaces, base_url: str | None = None) -> None:
        self.source = source
        self.arena = self.fast_arena = source.arena
        self.budget = source.options.limits.budget or inf
        self.base_url = base_url
        #: The root selector's, which a response may have to make again.
        self.namespaces: Namespaces | dict[str, str] = namespaces
        self._dropped: list[int] = []
        self._elements: dict[int, _Element] | None = None

    @property
    def is_unedited(self) -> bool:
        """False too once lxml has the tree, since edits to that cannot be seen."""
        return not self._dropped and self._elements is None

    def is_in_lxml(self, node: int) -> bool:
        """A node that lxml has lost stays with the engine."""
        return self._elements is not None and node in self._elements

    def element(self, node: int) -> _Element:
        """The node in lxml's tree, which from now on is the page's tree."""
        if self._elements is None:
            self._hand_over()
        assert self._elements is not None
        if node not in self._elements:
            raise handover.HandoverError
        return self._elements[node]

    def _hand_over(self) -> None:
        self._elements = self._lxml_elements()
        self.fast_arena = None
        self.source.options.count("lxml_handovers")
        note_handover(self.source.options.hints, self.source.url)

    def _lxml_elements(self) -> dict[int, _Element]:
        handover.check_cost(self.source.arena, self.budget)
        elements = self._rebuilt() if self.source.arena.is_html5 else self._parsed_by_lxml()
        handover.replay_drops(elements[node] for node in self._dropped if node in elements)
        return elements

    def _parsed_by_lxml(self) -> dict[int, _Element]:
        arena = self.source.arena
        root = handover.parse(self.source, self.base_url)
        if not self.has_results:
            return {arena.root_element: root}
        elements = handover.pair(arena, root)
        if libxml2.matches_engine() or handover.is_same_tree(arena, elements):
            return elements
        # Earlier results must keep their nodes.
        return self._rebuilt()

    def _rebuilt(self) -> dict[int, _Element]:
        return html5_handover.rebuild(self.source.arena, self.base_url or self.source.base_url())

    def drop(self, node: int) -> None:
        if not has_parent_element(self.arena, node):
            raise CannotDropElementWithoutParent(
                "The node you're trying to remove has no parent, "
                "are you trying to remove a root element?"
            )
        if self.arena is self.source.arena:
            self.arena = self.arena.copy()
            if self.fast_arena is not None:
                self.fast_arena = self.arena
        drop(self.arena, node)
        self._dropped.append(node)
