"""Reads content from lxml's tree, which may have been edited since it was handed over.

The elements to be read are copied into an arena, so the engine's own readers give the result.
"""

from collections.abc import Sequence
from math import inf
from typing import Any

from lxml import etree

from scrapy_streamhtml._document.backend import Reading
from scrapy_streamhtml._document.lxml.html5 import origin_of
from scrapy_streamhtml._engine import DEFAULT_LIMITS, Arena, TreeCopy, contents_of
from streamhtml import Limits

_EARLIER_BASE = etree.XPath("(preceding::base | ancestor::base)[@href][not(ancestor::template)][1]")
#: Whether an element's data may refer to other items, to declared prefixes or to a later <base>.
_READS_OUTSIDE = etree.XPath(
    """following::base or descendant-or-self::*[
        @itemref or (@itemid and not(descendant::*[@itemprop]))
        or self::script[contains(., '@id')] or self::meta[@property or @name]
    ]"""
)


def remember_page(root: Any, url: str | None, limits: Limits) -> None:
    """Leaves the page's URL and limits with the tree's parser, which every element can reach.

    The URL that lxml keeps will not do, since Scrapy has applied the page's <base> to it.
    """
    try:
        root.getroottree().parser.url_and_limits = url, limits
    except AttributeError:  # It is no element, or its parser takes no attributes.
        return


def read(root: object, reading: Reading) -> Any:
    """`root` is that of a selector."""
    if isinstance(root, str):
        copy = TreeCopy(None, tree="html5", url=None, in_quirks_mode=False)
        node = copy.text(root)
        return reading.read(copy.finish(), node, inf)
    if not isinstance(root, etree._Element):
        raise TypeError(f"{reading.name}() reads an element or a text, not {root!r:.100}")
    copier = _Copier(root)
    top = [root, *root.iterancestors()][-1]
    if reading.reads_page or (reading.looks_outside and root is top):
        for each in [*reversed(list(top.itersiblings(preceding=True))), top, *top.itersiblings()]:
            copier.node_for(each)
    elif reading.looks_outside and isinstance(root.tag, str) and _READS_OUTSIDE(root):
        copier.node_for(top)
    node = copier.node_for(root)
    return reading.read(copier.finish(), node, copier.budget)


def contents(places: Sequence[tuple[Any, bool]]) -> list[str]:
    """For each (element, is_markdown) in document order, its Markdown or else its inner text."""
    if not places:
        return []
    copier = _Copier(places[0][0])
    nodes = [(copier.node_for(element), is_markdown) for element, is_markdown in places]
    return contents_of(copier.finish(), nodes, copier.budget)


class _Copier:
    """Copies subtrees in document order, each with what it inherits from the rest of the page."""

    def __init__(self, element: Any) -> None:
        tree, origin = element.getroottree(), origin_of(element)
        unknown = tree.docinfo.URL, DEFAULT_LIMITS
        url, limits = getattr(tree.parser, "url_and_limits", unknown)
        self.budget: float = limits.budget or inf
        self._copy = TreeCopy(
            limits,
            url=url,
            tree="lxml" if origin is None else "html5",
            in_quirks_mode=origin is not None and origin.in_quirks_mode,
        )
        self._nodes: dict[Any, int] = {}
        self._awaits_base = next(tree.iter("base"), None) is not None

    def node_for(self, element: Any) -> int:
        if element not in self._nodes:
            self._copy_earlier_base(element)
            ancestors = list(element.iterancestors())
            for ancestor in reversed(ancestors):
                self._copy.open(ancestor.tag, ())
            self._copy_subtree(element)
            for _ in ancestors:
                self._copy.close()
        return self._nodes[element]

    def finish(self) -> Arena:
        # To release an element, lxml climbs to an ancestor that is held. So children go first.
        while self._nodes:
            self._nodes.popitem()
        return self._copy.finish()

    def _copy_earlier_base(self, element: Any) -> None:
        if self._awaits_base and isinstance(element.tag, str):
            found: Any = _EARLIER_BASE(element)
            for base in found:
                self._copy.open("base", base.items())
                self._copy.close()
                self._awaits_base = False

    def _copy_subtree(self, top: Any) -> None:
        """A comment is copied as an empty text."""
        copy = self._copy
        open_nodes: list[Any] = []

        def close() -> None:
            node = open_nodes.pop()
            if isinstance(node.tag, str):
                copy.close()
            if node.tail and open_nodes:
                copy.text(node.tail)

        for node in top.iter():
            while open_nodes and open_nodes[-1] is not node.getparent():
                close()
            open_nodes.append(node)
            if isinstance(node.tag, str):
                self._nodes[node] = copy.open(node.tag, node.items())
                if node.text:
                    copy.text(node.text)
            else:
                self._nodes[node] = copy.text("")
        while open_nodes:
            close()
