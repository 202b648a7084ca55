"""The back end that answers from lxml's tree, which may have been edited in any way."""

from typing import Any

from lxml import etree

from scrapy_streamhtml._compat import selectors
from scrapy_streamhtml._document.backend import NameTest, Node, Reading, Selection
from scrapy_streamhtml._document.lxml import content
from scrapy_streamhtml._document.lxml.fields import find_with_selectors
from scrapy_streamhtml._document.lxml.selector import LxmlSelector, SmartSelector, translate
from scrapy_streamhtml._document.state import ROOT
from scrapy_streamhtml._engine import Found
from streamhtml import Limits, Query


class LxmlBackend:
    """`elements` has lxml's element for ROOT, and for each node that the engine has given out."""

    def __init__(self, elements: dict[int, etree._Element], url: str | None, limits: Limits):
        self.elements = elements
        content.remember_page(elements.get(ROOT), url, limits)

    def has(self, node: Node) -> bool:
        return not isinstance(node, int) or node in self.elements

    def element(self, node: Node) -> Any:
        return self.elements[node] if isinstance(node, int) else node

    def _selector(self, node: Node, cls: type[LxmlSelector] = LxmlSelector) -> LxmlSelector:
        return selectors.stock(cls, root=self.element(node), type="html")

    def translate(self, node: Node, css: str) -> str:
        return translate(self.element(node), css)

    def select(self, node: Node, selection: Selection) -> list[Any]:
        selector = self._selector(
            node, SmartSelector if selection.has_smart_strings else LxmlSelector
        )
        selector.namespaces = dict(selection.namespaces)
        return [found.root for found in selector.xpath(selection.xpath, **selection.variables)]

    def html(self, node: Node) -> str:
        return str(self._selector(node).get())

    def attributes(self, node: Node) -> dict[str, str]:
        return self._selector(node).attrib

    def name(self, node: Node) -> str | None:
        tag = self.element(node).tag
        return tag if isinstance(tag, str) else None

    def leading_text(self, node: Node) -> Any:
        return self.element(node).text

    def drop(self, node: Node) -> None:
        self._selector(node).drop()

    def read(self, node: Node, reading: Reading) -> Any:
        return content.read(self.element(node), reading)

    def references(self, node: Node, wants_tag: NameTest, wants_attribute: NameTest) -> None:
        return None

    def find(self, query: Query) -> Found:
        return find_with_selectors(query, self._selector(ROOT))
