"""Puts an arena whose nodes have been moved back into document order, in linear time.

Before that, only the parent column is reliable. Siblings are in index order, except that a FOSTERED
node belongs before the nearest earlier sibling that is not FOSTERED (its table).
"""

from libc.string cimport memset

from streamhtml._dom.arena cimport DOCUMENT_NODE, FOSTERED, NO_NODE, Arena
from streamhtml._dom.columns cimport Node
from streamhtml._base.buffer cimport Buffer
from streamhtml._base.meter cimport Meter

# Each list of children is built last child first, and reversed when it is visited.
cdef struct Links:
    Node child
    Node sibling


def repack(Arena arena not None, Meter meter not None):
    cdef Arena draft = arena.take_nodes()
    cdef Buffer memory = Buffer()
    cdef Links* links = <Links*>memory.extend(draft.count * sizeof(Links))
    with nogil:
        memset(links, NO_NODE, memory.size)
        link_children(draft, links)
        copy_in_order(arena, draft, links, meter)


cdef void link_children(Arena draft, Links* links) noexcept nogil:
    cdef Node node
    cdef Node* link
    for node in range(draft.count):
        if draft.nodes.parent[node] != NO_NODE:
            link = &links[draft.nodes.parent[node]].child
            if draft.nodes.flags[node] & FOSTERED:
                link = &links[link[0]].sibling
            links[node].sibling = link[0]
            link[0] = node


cdef inline Node reverse_children(Links* links, Node parent) noexcept nogil:
    """Returns the first child."""
    cdef Node earlier, first = NO_NODE
    cdef Node node = links[parent].child
    while node != NO_NODE:
        earlier = links[node].sibling
        links[node].sibling = first
        first, node = node, earlier
    return first


cdef int copy_in_order(Arena arena, Arena draft, Links* links, Meter meter) except -1 nogil:
    cdef Node following, node = DOCUMENT_NODE
    cdef Node copy, parent = NO_NODE
    while True:
        meter.spend(1)
        copy = arena.add_copy(draft, node, parent, meter)
        following = reverse_children(links, node)
        if following != NO_NODE:
            node, parent = following, copy
            continue
        while links[node].sibling == NO_NODE:
            if node == DOCUMENT_NODE:
                return 0
            arena.nodes.end[parent] = arena.count
            node, parent = draft.nodes.parent[node], arena.nodes.parent[parent]
        node = links[node].sibling
