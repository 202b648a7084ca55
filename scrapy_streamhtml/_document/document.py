"""One page, behind a root selector and everything that is selected from it."""

from __future__ import annotations

from collections.abc import Callable
from time import thread_time
from typing import Any

import scrapy
from lxml import etree
from scrapy.http import TextResponse

from scrapy_streamhtml._compat import selectors
from scrapy_streamhtml._crawl.page_options import DEFAULT_OPTIONS
from scrapy_streamhtml._document.backend import Backend, Node, Selection
from scrapy_streamhtml._document.lxml import handover
from scrapy_streamhtml._document.lxml.backend import LxmlBackend
from scrapy_streamhtml._document.native import NativeBackend
from scrapy_streamhtml._document.other_tree import OtherTree
from scrapy_streamhtml._document.source import Source
from scrapy_streamhtml._document.state import ROOT, DocumentState
from scrapy_streamhtml._document.verified import VerifiedBackend
from scrapy_streamhtml._engine import DEFAULT_NAMESPACES, query_for, result_of
from scrapy_streamhtml.errors import HandoverError
from streamhtml import Query


class Document(DocumentState):
    """Knows which back end answers for a node, and hands the page over to lxml when it must.

    It never refers to its response, and only weakly to its root selector, which does. So no cycle
    keeps a page in memory.
    """

    __slots__ = ("_first", "_is_leaving", "_other_tree", "source")

    native: NativeBackend

    def __init__(self, native: NativeBackend, verified: VerifiedBackend | None = None) -> None:
        self.native, self.source, self.is_fast = native, native.source, not verified
        self.namespaces = DEFAULT_NAMESPACES
        self._first = verified or native
        #: Whether a handover is under way, which only another thread can see.
        self._is_leaving = False
        self._other_tree: OtherTree | None = None
        if usage := self.source.options.usage:
            self.ledger, self.missed = usage.misses, usage.missed_here()

    @classmethod
    def open(
        cls, source: Source, response: TextResponse | None = None, base_url: str | None = None
    ) -> Document:
        native, verifier = NativeBackend(source, base_url), source.options.verifier
        if verifier is None or source.options.tree != "lxml":
            return cls(native)
        root = verifier.ask_lxml(lambda: _stock_root(source, response, base_url)).result()
        return cls(native, VerifiedBackend(native, root, verifier))

    @classmethod
    def in_lxml(cls, source: Source, root: etree._Element | None) -> Document:
        """For a page that lxml has parsed for someone else."""
        native = NativeBackend(source)
        elements = {} if root is None else {ROOT: root}
        native.successor = LxmlBackend(elements, source.url, source.options.limits)
        document = cls(native)
        document.is_fast = False
        return document

    def backend_of(self, node: Node) -> Backend:
        """A node that lxml has lost stays with the engine."""
        lxml = self._hand_over() if self._is_leaving else self._first.successor
        return lxml if lxml and lxml.has(node) else self._first

    def select(self, node: Node, selection: Selection) -> list[Any]:
        found = self.backend_of(node).select(node, selection)
        return self._lxml_with(node).select(node, selection) if found is None else found

    def home_of(self, item: object) -> Document | None:
        """The document of something that select() gave. None for a text or a number."""
        if isinstance(item, etree._Element):
            # Before a handover, only re:match() gives elements, and those belong to no page.
            return self if self._first.successor else LOOSE_ELEMENTS
        return self if type(item) is int else None

    def element(self, node: Node) -> Any:
        """The node in lxml's tree, which from now on is the page's tree."""
        return self._lxml_with(node).element(node)

    def extract(self, query: Query) -> dict[str, Any]:
        query = query_for(query, is_xml=False)
        options, backend = self.source.options, self.backend_of(ROOT)
        if query.named_tree not in (None, options.tree):
            backend = self.native
        elif backend is not self._first:
            options.count("lanes/dom")
        found = backend.find(query)
        options.note_found(query, found, None if query.named_tree else self._try_other_tree)
        return result_of(query, found)

    def note_miss(self, selector: str, is_css: bool) -> None:
        self.ledger.note_miss(selector, is_css, self._try_other_tree)

    def _try_other_tree(self, selector: str, is_css: bool) -> str | None:
        self._other_tree = self._other_tree or OtherTree(self.source)
        return self._other_tree(selector, is_css)

    @property
    def is_as_downloaded(self) -> bool:
        """False after a drop(), and once lxml has the tree, since edits to that cannot be seen."""
        return not self.native.dropped and self._first.successor is None

    @property
    def is_verified(self) -> bool:
        return isinstance(self.backend_of(ROOT), VerifiedBackend)

    def cross_check(
        self,
        call: str,
        ask_engine: Callable[[Document], Any],
        ask_lxml: Callable[[etree._Element], Any],
    ) -> Any:
        """For a document that `is_verified`. The engine's side gets one that is not."""
        assert isinstance(self._first, VerifiedBackend)
        return self._first.compare(call, lambda: ask_engine(Document(self.native)), ask_lxml)

    def _lxml_with(self, node: Node) -> LxmlBackend:
        lxml = self._first.successor or self._hand_over()
        if not lxml.has(node):
            raise HandoverError
        return lxml

    def _hand_over(self) -> LxmlBackend:
        """The engine stops answering first, since a node given out later would not be paired.

        No lock is held. Threads that race here each parse, and all use the first one's tree.
        """
        first, was_fast, started = self._first, self.is_fast, thread_time()
        self.is_fast, self._is_leaving = False, True
        try:
            lxml = first.to_lxml()
            if first.successor is None:
                first.successor = lxml
                self.source.options.note_lxml_parse(thread_time() - started)
            return first.successor
        finally:
            self._is_leaving = False
            self.is_fast = was_fast and first.successor is None


def _stock_root(source: Source, response: TextResponse | None, base_url: str | None) -> Any:
    """Scrapy decodes a response itself, so that the engine's decoding is checked too."""
    if response is None:
        return handover.parse(source, base_url)
    options = {} if base_url is None else {"base_url": base_url}
    return selectors.stock(scrapy.Selector, response, type="html", **options).root


#: The document of every lxml element that a selector is given as its `root`.
LOOSE_ELEMENTS = Document.in_lxml(Source(b"", DEFAULT_OPTIONS), None)
