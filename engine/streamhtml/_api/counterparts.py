"""Finds nodes of one tree in another tree of the same page, by where their tags are written."""

from collections.abc import Iterable

from streamhtml._api.source_map import SourceMap
from streamhtml._dom.arena import Arena
from streamhtml._dom.inspection import kind_of, markup_nodes
from streamhtml._dom.navigation import children_of, offset_of
from streamhtml._encoding.transcoding import Utf8Page


def counterparts(
    utf8: bytes, start: int, arena: Arena, nodes: Iterable[int], other: Arena
) -> list[int]:
    """The children of an element that the parser implied stand in for it."""
    page = Utf8Page(utf8, start, "utf-8")
    source_map, other_map = SourceMap(utf8, page, arena), SourceMap(utf8, page, other)
    wanted, unplaced = set(), list(nodes)
    while unplaced:
        node = unplaced.pop()
        if (offset := offset_of(arena, node)) is None:
            unplaced += children_of(arena, node)
        elif kind_of(arena, node) != "text":
            wanted.add(source_map.position(offset).offset)
    return [
        node
        for node in markup_nodes(other)
        if (offset := offset_of(other, node)) is not None
        and other_map.position(offset).offset in wanted
    ]
