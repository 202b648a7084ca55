"""Drops nodes from an arena in O(1) each, without moving any."""

from streamhtml._dom.arena cimport DOCUMENT_NODE, DROPPED, NO_NODE, Arena
from streamhtml._dom.columns cimport Node
from streamhtml._base.buffer cimport Buffer
from streamhtml._tokenizer.tags cimport JOINED_TEXT, TEXT


cdef Buffer link_siblings(Arena arena):
    cdef Buffer links = Buffer()
    cdef Link* link = <Link*>links.extend(arena.count * sizeof(Link))
    cdef Node node
    for node in range(arena.count):
        link[node] = Link(arena.previous_sibling(node), arena.nodes.end[node])
    return links


def has_parent_element(Arena arena not None, Node node):
    if not 0 <= node < arena.count:
        raise IndexError(node)
    return arena.parent(node) not in (NO_NODE, DOCUMENT_NODE)


def drop(Arena arena not None, Node node):
    """Detaches a subtree from its parent element. The texts on either side become one node.

    The arena must be a copy that nobody else reads.
    """
    if not has_parent_element(arena, node):
        raise ValueError("the node has no parent element")
    if arena.nodes.name[node] == JOINED_TEXT:
        raise ValueError("the node is only a part of a text")
    if arena.links is None:
        arena.links = link_siblings(arena)
    cdef Node parent = arena.parent(node)
    cdef Node before = link_of(arena, node).previous
    cdef Node after = next_visible_sibling(arena, node)
    arena.nodes.flags[node] |= DROPPED
    link_of(arena, node).previous = NO_NODE
    if is_text(arena, before) and is_text(arena, after):
        arena.nodes.name[after] = JOINED_TEXT
        after = next_visible_sibling(arena, after)
    if after != NO_NODE:
        link_of(arena, after).previous = before
    cdef Node first_hidden = parent + 1 if before == NO_NODE else arena.nodes.end[before]
    link_of(arena, first_hidden).resume = arena.nodes.end[parent] if after == NO_NODE else after


cdef inline bint is_text(Arena arena, Node node) noexcept:
    return node != NO_NODE and arena.nodes.name[node] == TEXT
