# Moves through an edited tree in O(1) for each step, however many nodes have been dropped.
#
# A node is *hidden* if it was dropped, or is a text that a drop joined to the one before it.

from streamhtml._dom.arena cimport NO_NODE, Arena
from streamhtml._dom.columns cimport Node
from streamhtml._tokenizer.tags cimport JOINED_TEXT

cdef struct Link:
    # For a node that is not hidden: its previous sibling that is not hidden either.
    Node previous
    # For a hidden node: where a run of hidden siblings that starts with it is known to end.
    Node resume


cdef inline bint has_link(Arena arena, Node node) noexcept:
    """False in a tree that has not been edited, and for the nodes that re:match() adds."""
    return arena.links is not None and node < arena.links.size // <Py_ssize_t>sizeof(Link)


cdef inline Link* link_of(Arena arena, Node node) noexcept:
    return <Link*>arena.links.data + node


cdef inline Node skip_hidden(Arena arena, Node node, Node end) noexcept:
    """The first node in [node, end) that is outside every hidden subtree there, or `end`."""
    if arena.links is None:
        return node
    while node < end and (arena.is_dropped(node) or arena.nodes.name[node] == JOINED_TEXT):
        node = link_of(arena, node).resume
    return min(node, end)


cdef inline Node child_from(Arena arena, Node parent, Node start) noexcept:
    """The first child that is not hidden, of those from `start` on."""
    cdef Node child = skip_hidden(arena, start, arena.nodes.end[parent])
    return child if child < arena.nodes.end[parent] else NO_NODE


cdef inline Node first_visible_child(Arena arena, Node parent) noexcept:
    return child_from(arena, parent, parent + 1)


cdef inline Node next_visible_sibling(Arena arena, Node node) noexcept:
    cdef Node parent = arena.parent(node)
    return NO_NODE if parent == NO_NODE else child_from(arena, parent, arena.nodes.end[node])
