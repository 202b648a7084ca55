"""Drops nodes from an arena in O(1) each, without moving any."""

from streamhtml._dom.arena cimport DOCUMENT_NODE, DROPPED, NO_NODE, Arena
from streamhtml._dom.columns cimport Node
from streamhtml._base.buffer cimport Buffer
from streamhtml._tokenizer.tags cimport JOINED_TEXT, TEXT

cdef struct Siblings:
    Node previous
    Node next


cdef Buffer link_siblings(Arena arena):
    cdef Buffer links = Buffer()
    cdef Siblings* siblings = <Siblings*>links.extend(arena.count * sizeof(Siblings))
    cdef Node node
    for node in range(arena.count):
        siblings[node] = Siblings(arena.previous_sibling(node), arena.next_sibling(node))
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
    if arena.links is None:
        arena.links = link_siblings(arena)
    cdef Siblings* siblings = <Siblings*>arena.links.data
    cdef Node before = siblings[node].previous
    cdef Node after = siblings[node].next
    arena.nodes.flags[node] |= DROPPED
    if before != NO_NODE:
        siblings[before].next = after
    if after != NO_NODE:
        siblings[after].previous = before
        if before != NO_NODE and arena.nodes.name[before] in (TEXT, JOINED_TEXT):
            if arena.nodes.name[after] == TEXT:
                arena.nodes.name[after] = JOINED_TEXT
