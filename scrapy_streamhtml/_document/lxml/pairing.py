"""Finds the elements of lxml's tree that stand for nodes of the engine's."""

from collections.abc import Iterable, Mapping

from lxml import etree

from scrapy_streamhtml._compat import libxml2
from scrapy_streamhtml._engine import (
    Arena,
    children_of,
    element_name,
    kind_of,
    markup_nodes,
    parent_of,
)

Pairs = dict[int, etree._Element]
_DOCUMENT = 0


def pair(arena: Arena, root: etree._Element, nodes: list[int]) -> Pairs | None:
    """Pairs at least `nodes`, less any that lxml has lost. None if lxml built another tree."""
    if not libxml2.matches_engine():
        pairs = _pair_all(arena, root)
        return pairs if _is_same_tree(arena, pairs) else None
    # A lost node stays with the engine, where a query from it can reach any other node.
    return _pair_some(arena, root, nodes) or _pair_all(arena, root)


def _pair_some(arena: Arena, root: etree._Element, nodes: Iterable[int]) -> Pairs | None:
    """Pairs the children of the nodes' ancestors. None if lxml has lost one of them.

    A Python object for each of lxml's elements would cost as much as its parse.
    """
    ancestors = {_DOCUMENT}
    for node in nodes:
        while (node := parent_of(arena, node)) not in ancestors:
            ancestors.add(node)
    top = [*reversed(list(root.itersiblings(preceding=True))), root, *root.itersiblings()]
    pairs: Pairs = {}
    for parent in sorted(ancestors):
        ours = [each for each in children_of(arena, parent) if _is_markup(arena, each)]
        theirs = top if parent == _DOCUMENT else list(pairs[parent])
        if len(ours) != len(theirs):
            return None
        pairs.update(zip(ours, theirs, strict=True))
    # To release an element, lxml climbs to an ancestor that is still held. So children go first.
    return dict(reversed(pairs.items()))


def _is_markup(arena: Arena, node: int) -> bool:
    return kind_of(arena, node) in ("element", "comment")


def _pair_all(arena: Arena, root: etree._Element) -> Pairs:
    """Both trees have the same nodes in the same order, except that lxml's may stop short."""
    nodes = markup_nodes(arena)
    split = nodes.index(arena.root_element)
    before = root.itersiblings(preceding=True)
    after = (element for top in (root, *root.itersiblings()) for element in top.iter())
    return {
        **dict(zip(reversed(nodes[:split]), before, strict=False)),
        **dict(zip(nodes[split:], after, strict=False)),
    }


def _is_same_tree(arena: Arena, pairs: Mapping[int, etree._Element]) -> bool:
    return len(pairs) == len(markup_nodes(arena)) and all(
        element.getparent() is pairs.get(parent_of(arena, node))
        and element_name(arena, node) == (element.tag if isinstance(element.tag, str) else None)
        for node, element in pairs.items()
    )
