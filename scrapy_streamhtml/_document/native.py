"""The back end that answers from the engine's tree."""

from dataclasses import replace
from math import inf
from typing import Any

from parsel.selector import CannotDropElementWithoutParent

from scrapy_streamhtml import _engine as engine
from scrapy_streamhtml._compat import selectors
from scrapy_streamhtml._crawl.page_options import PageOptions
from scrapy_streamhtml._document.backend import NameTest, Reading, Reference, Selection
from scrapy_streamhtml._document.lxml import handover
from scrapy_streamhtml._document.lxml.backend import LxmlBackend
from scrapy_streamhtml._document.references import find_references
from scrapy_streamhtml._document.source import Source
from scrapy_streamhtml._document.state import ROOT, NativeState
from scrapy_streamhtml._engine import Arena, Found, Matched
from streamhtml import Query


class NativeBackend(NativeState):
    """Reads its source's tree until the first drop(), and then a copy.

    Nothing is parsed before it is needed, so the root element is known only as ROOT.
    """

    __slots__ = ("_base_url", "dropped", "source", "successor")

    def __init__(self, source: Source, base_url: str | None = None) -> None:
        self.source = source
        self.budget = source.options.limits.budget or inf
        self.max_result = source.options.limits.max_result
        self.dropped: list[int] = []
        #: The back end that has taken over, once there is one.
        self.successor: LxmlBackend | None = None
        self._base_url = base_url

    @property
    def url(self) -> str | None:
        """What Markdown resolves addresses against, before any <base>."""
        return str(self._base_url) if isinstance(self._base_url, str) else self.source.url

    @property
    def arena(self) -> Arena:
        return self.parse() if self.parsed is None else self.parsed

    def parse(self) -> Arena:
        """Called for the first query."""
        arena = self.source.arena
        if self.url != arena.url:
            # The tree of a response is shared with its other selectors.
            arena = arena.copy() if self.source.url else arena
            arena.url = self.url
        self.parsed = arena
        self.source.options.note_query()
        return arena

    def _place(self, node: int) -> tuple[Arena, int]:
        arena = self.arena
        return arena, arena.root_element if node == ROOT else node

    def translate(self, node: int, css: str) -> str:
        return engine.css_to_xpath(css, self.arena)

    def select(self, node: int, selection: Selection) -> list[Any] | None:
        query = selection.xpath
        if selection.has_smart_strings or handover.has_elements(selection.variables):
            return None
        if not isinstance(query, str | bytes):
            raise TypeError(f"Argument must be bytes or unicode, got {type(query).__name__!r}")
        text = query if isinstance(query, str) else engine.ascii_text(query)
        with engine.quote_query_in_errors(text):
            values = engine.bind_variables(selection.variables)
        plan = engine.compile_xpath(text, selection.namespaces, engine.types_of(values))
        if any(map(handover.is_lxml_function, plan.functions)):
            return None
        if self.name(node) is None and not selectors.IS_BEFORE_1_12:
            raise ValueError(selectors.NOT_AN_ELEMENT)

        found = plan.evaluate(*self._place(node), self.budget, values)
        items = found if isinstance(found, list) else [found]
        self.note_given_out(items)
        return [handover.match_element(x) if isinstance(x, Matched) else x for x in items]

    def html(self, node: int) -> str:
        return engine.outer_html(*self._place(node))

    def attributes(self, node: int) -> dict[str, str]:
        return engine.attributes_of(*self._place(node))

    def name(self, node: int) -> str | None:
        return engine.element_name(*self._place(node))

    def leading_text(self, node: int) -> str | None:
        return engine.leading_text(*self._place(node))

    def drop(self, node: int) -> None:
        if node == ROOT or not engine.has_parent_element(self.arena, node):
            raise CannotDropElementWithoutParent(selectors.NO_PARENT)
        if self.arena is self.source.arena:
            self.parsed = self.arena.copy()
        engine.drop(self.arena, node)
        self.dropped.append(node)

    def read(self, node: int, reading: Reading) -> Any:
        return reading.read(*self._place(node), self.budget)

    def references(
        self, node: int, wants_tag: NameTest, wants_attribute: NameTest
    ) -> list[Reference]:
        limits = self.source.options.limits
        return find_references(*self._place(node), wants_tag, wants_attribute, limits)

    def find(self, query: Query) -> Found:
        """Uses the tree if there is one, and otherwise builds none if the query can do without."""
        source, options = self.source, self.source.options
        tree, limits = query.named_tree or options.tree, query.limits or options.limits
        # A tree keeps the max_result that it was parsed under.
        fits_limits = limits is options.limits or (
            source.is_parsed and limits.max_result == self.max_result
        )
        if tree != options.tree or not fits_limits:
            return self._reread(replace(options, tree=tree, limits=limits)).find(query)
        options.note_query()
        if tree == "lxml" and query.streamable and not source.is_parsed:
            options.count("lanes/stream")
            return engine.find_in_one_pass(query, source.utf8, source.start, limits, self.url)
        options.count("lanes/dom")
        return engine.find_in_tree(query, self.arena, limits)

    def _reread(self, options: PageOptions) -> "NativeBackend":
        """The same page in another tree or under other limits, without what has been dropped."""
        own = self.source
        source = Source(own.utf8, options, start=own.start, url=own.url, encoding=own.encoding)
        other, dropped = NativeBackend(source, self._base_url), self.dropped
        if dropped and options.tree != own.options.tree:
            dropped = engine.counterparts(own.utf8, own.start, own.arena, dropped, source.arena)
        for node in dropped:
            if engine.has_parent_element(other.arena, node):
                other.drop(node)
        return other

    def to_lxml(self) -> LxmlBackend:
        base_url = self._base_url or self.source.base_url()
        elements = handover.hand_over(self.source, base_url, self.given_out(), self.dropped)
        return LxmlBackend(elements, self.url, self.source.options.limits)
