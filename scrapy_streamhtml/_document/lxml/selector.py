"""Runs CSS with a browser's meaning in lxml, on a tree that may have been edited since a handover.

lxml evaluates the same XPath as the engine would, and calls Python for the functions that it lacks.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import parsel
from lxml import etree

from scrapy_streamhtml._compat.selectors import SmartStrings
from scrapy_streamhtml._document.lxml import content
from scrapy_streamhtml._document.lxml.html5 import FOREIGN_ROOTS, HOLD_HTML, origin_of, serialize
from scrapy_streamhtml._engine import (
    INNER_TEXT,
    MARKDOWN,
    Inherited,
    ascii_lower,
    calls_css_functions,
    css_functions,
    html5_css_to_xpath,
    lxml_css_to_xpath,
    may_read_content,
    with_names_in_any_case,
)


class LxmlSelector(parsel.Selector):
    """parsel's Selector, with the CSS and the html5 tree that the engine has."""

    __slots__ = ()

    def css(self, query: str) -> Any:
        """Apply a CSS selector, and return the results as a SelectorList."""
        if self.type != "html":
            return super().css(query)
        return self.xpath(translate(self.root, query))

    def xpath(self, query: str, namespaces: Mapping[str, str] | None = None, **kwargs: Any) -> Any:
        """Apply an XPath expression, and return the results as a SelectorList."""
        if isinstance(query, str) and isinstance(self.root, etree._Element):
            if calls_css_functions(query):
                return _select(self, query, namespaces, kwargs)
            if origin_of(self.root):
                query = with_names_in_any_case(query)
        return super().xpath(query, namespaces, **kwargs)

    def get(self) -> Any:
        """Serialize and return the matched node."""
        origin = origin_of(self.root)
        return serialize(self.root, origin) if origin else super().get()


class SmartSelector(SmartStrings, LxmlSelector):
    __slots__ = ()


def translate(root: object, query: str) -> str:
    """The XPath of a CSS selector, for the tree that `root` is in."""
    if origin := origin_of(root):
        return html5_css_to_xpath(query, quirks=origin.in_quirks_mode)
    return lxml_css_to_xpath(query)


def _select(
    selector: parsel.Selector,
    query: str,
    namespaces: Mapping[str, str] | None,
    variables: dict[str, Any],
) -> Any:
    """As parsel's `xpath()`, which has no way to give lxml functions for one query."""
    root, prefixes = selector.root, {**selector.namespaces, **(namespaces or {})}
    tree = _LxmlTree(root)
    functions = {(None, name): _for_lxml(each) for name, each in css_functions(tree, root).items()}
    xpath = with_names_in_any_case(query) if tree.is_html5 else query

    def evaluate(more_functions: Mapping[tuple[None, str], Callable[..., Any]]) -> list[Any]:
        extensions = {**functions, **more_functions}
        try:
            found = root.xpath(
                xpath, namespaces=prefixes, extensions=extensions, smart_strings=False, **variables
            )
        except etree.XPathError as error:
            raise ValueError(f"XPath error: {error} in {query}") from None
        return found if isinstance(found, list) else [found]

    return selector.selectorlist_cls(
        type(selector)(root=item, namespaces=selector.namespaces, type="html")
        for item in (_with_contents(evaluate) if may_read_content(query) else evaluate({}))
    )


def _with_contents(evaluate: Callable[..., list[Any]]) -> list[Any]:
    """The results of a query with ::inner-text or ::markdown, in document order.

    In lxml their functions can only pass elements on. So a second evaluation, in which they pass
    none, tells which elements are also results in their own right.
    """
    asked: dict[str, set[Any]] = {INNER_TEXT: set(), MARKDOWN: set()}

    def note(name: str, _: object, elements: list[Any]) -> list[Any]:
        asked[name].update(elements)
        return elements

    found = evaluate({(None, name): partial(note, name) for name in asked})
    plain = set(evaluate({(None, name): lambda _, elements: [] for name in asked}))
    places = [(item, name == MARKDOWN) for item in found for name in asked if item in asked[name]]
    contents = iter(content.contents(places))
    results = []
    for item in found:
        results += [item] * (item in plain)
        results += [next(contents) for elements in asked.values() if item in elements]
    return results


def _for_lxml(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, *arguments: function(context.context_node, *arguments)


class _LxmlTree:
    """The page around an lxml element, as the Tree that the engine's CSS states read."""

    def __init__(self, element: Any) -> None:
        self._element = element
        self.is_html5 = origin_of(element) is not None
        self._namespaces = Inherited(self, self._own_namespace)

    def name(self, element: Any) -> str:
        return ascii_lower(element.tag)

    def namespace(self, element: Any) -> str:
        return (self.is_html5 and self._namespaces.of(element)) or "html"

    def _own_namespace(self, element: Any) -> str | None:
        """lxml's HTML elements have no namespaces, so this goes by the names around one."""
        if element.tag in FOREIGN_ROOTS:
            return str(element.tag)
        parent = element.getparent()
        return "html" if parent is not None and parent.tag in HOLD_HTML else None

    def attribute(self, element: Any, name: str) -> Any:
        return element.get(name)

    def parent(self, element: Any) -> Any:
        return element.getparent()

    def children(self, element: Any) -> list[Any]:
        children = [element.text or ""]
        for child in element:
            if isinstance(child.tag, str):
                children.append(child)
            children.append(child.tail or "")
        return children

    def find(self, name: str, attribute: str = "", value: str | None = None) -> list[Any]:
        top = [self._element, *self._element.iterancestors()][-1]
        found = [each for root in (top, *top.itersiblings()) for each in root.iter(name)]
        if value is not None:
            return [each for each in found if each.get(attribute) == value]
        return [each for each in found if not attribute or each.get(attribute) is not None]
