"""The back end for STREAMHTML_VERIFY, which puts each question both to the engine and to lxml."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from lxml import etree

from scrapy_streamhtml._crawl.verifying import Answer, Verifier
from scrapy_streamhtml._document.backend import (
    Backend,
    NameTest,
    Node,
    Reading,
    Reference,
    Selection,
)
from scrapy_streamhtml._document.lxml.backend import LxmlBackend
from scrapy_streamhtml._document.native import NativeBackend
from scrapy_streamhtml._document.state import ROOT
from scrapy_streamhtml._engine import Found
from streamhtml import Query

Ask = Callable[[Backend], Any]


class VerifiedBackend:
    """Gives lxml's answers. lxml becomes its `successor` once the trees may have parted.

    The two trees are not assumed to match. A node is paired with the element that lxml returned in
    its place from the query that gave it out, so every node that the spider can have has one.
    """

    def __init__(self, native: NativeBackend, root: etree._Element, verifier: Verifier) -> None:
        self._native = native
        self.successor: LxmlBackend | None = None
        self._lxml = LxmlBackend({ROOT: root}, native.url, native.source.options.limits)
        self._verifier = verifier
        self._address = native.url or "a selector's text"
        #: The query that gave out each node, for the log.
        self._origins: dict[int, str] = {ROOT: "the page"}

    def translate(self, node: int, css: str) -> str:
        return self._lxml.translate(node, css)

    def select(self, node: int, selection: Selection) -> list[Any] | None:
        ours = self._verifier.ask_engine(lambda: self._native.select(node, selection))
        if ours.value is None and ours.error is None:
            self._verifier.count_query()
            return None
        theirs = self._verifier.ask_lxml(lambda: self._lxml.select(node, selection))
        shown = replace(ours, show=self._show), replace(theirs, show=self._show)
        agree = self._verifier.compare(self._address, str(selection), *shown)
        items = theirs.result()
        for index, item in enumerate(items):
            if isinstance(item, etree._Element):
                items[index] = self._pair(ours.value[index] if agree else None, item, selection)
        return list(items)

    def _show(self, item: Any) -> str:
        if isinstance(item, etree._Element):
            return self._lxml.html(item)
        return self._native.html(item) if type(item) is int else str(item)

    def _pair(self, ours: Node | None, element: etree._Element, selection: Selection) -> Node:
        """The node that the element stands for, or else the element."""
        if isinstance(ours, etree._Element):
            return element  # one of re:match(), which belongs to no page
        if ours is not None and self._lxml.elements.setdefault(ours, element) is element:
            self._origins[ours] = str(selection)
            return ours
        # The spider may edit this element unseen, so the page is lxml's from here on.
        self.successor = self._lxml
        return element

    def html(self, node: int) -> Any:
        return self._check(f"get() of {self._origins[node]}", lambda each: each.html(node))

    def attributes(self, node: int) -> Any:
        return self._check(f"attrib of {self._origins[node]}", lambda each: each.attributes(node))

    def name(self, node: int) -> str | None:
        return self._lxml.name(node)

    def leading_text(self, node: int) -> Any:
        return self._lxml.leading_text(node)

    def drop(self, node: int) -> None:
        ours, theirs = self._ask_both(lambda each: each.drop(node))
        if not self._verifier.agree(self._address, "drop()", ours, theirs):
            self.successor = self._lxml
        theirs.result()

    def read(self, node: int, reading: Reading) -> Any:
        self._verifier.count_query()
        call = f"{reading.name}() of {self._origins[node]}"
        return self._check(call, lambda each: each.read(node, reading))

    def references(
        self, node: int, wants_tag: NameTest, wants_attribute: NameTest
    ) -> list[Reference]:
        """Link extraction is checked as a whole, through compare()."""
        return self._native.references(node, wants_tag, wants_attribute)

    def find(self, query: Query) -> Found:
        """Fields are compared before they are converted, so that each converter runs once."""
        both = self._ask_both(lambda each: each.find(query))
        for index, (name, field) in enumerate(query.fields.items()):
            answers = (each if each.error else Answer(each.value[index]) for each in both)
            self._verifier.compare(self._address, f"field {name!r}, {field!r}", *answers)
        return list(both[1].result())

    def compare(
        self, call: str, ask_engine: Callable[[], Any], ask_lxml: Callable[[etree._Element], Any]
    ) -> Any:
        """For a query that each engine answers by code of its own. lxml is asked first."""
        theirs = self._verifier.ask_lxml(lambda: ask_lxml(self._lxml.element(ROOT)))
        self._verifier.compare(self._address, call, self._verifier.ask_engine(ask_engine), theirs)
        if self._native.successor:  # That question needed a handover.
            self.successor = self._lxml
        return theirs.result()

    def to_lxml(self) -> LxmlBackend:
        return self._lxml

    def _check(self, call: str, ask: Ask) -> Any:
        ours, theirs = self._ask_both(ask)
        self._verifier.agree(self._address, call, ours, theirs)
        return theirs.result()

    def _ask_both(self, ask: Ask) -> tuple[Answer, Answer]:
        ours = self._verifier.ask_engine(partial(ask, self._native))
        return ours, self._verifier.ask_lxml(partial(ask, self._lxml))
