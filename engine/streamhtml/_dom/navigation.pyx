"""Walks an arena from Python, and finds its nodes in their source. A missing node is -1."""

from streamhtml._dom.arena cimport IN_EXTRA, NO_NODE, Arena
from streamhtml._dom.columns cimport Node
from streamhtml._dom.foreign_names cimport attribute_spelling
from streamhtml._dom.inspection cimport check
from streamhtml._tokenizer.attributes cimport AttributeList
from streamhtml._base.spans cimport Bytes, to_bytes
from streamhtml._tokenizer.tags cimport DOCUMENT, FRAGMENT, TEXT
from streamhtml._tokenizer.text cimport to_str


def parent_of(Arena arena, Node node):
    check(arena, node)
    return arena.parent(node)


def next_sibling(Arena arena, Node node):
    check(arena, node)
    return arena.next_sibling(node)


def previous_sibling(Arena arena, Node node):
    check(arena, node)
    return arena.previous_sibling(node)


def children_of(Arena arena, Node node):
    check(arena, node)
    cdef list children = []
    node = arena.first_child(node)
    while node != NO_NODE:
        children.append(node)
        node = arena.next_sibling(node)
    return children


def descendants_of(Arena arena, Node node):
    """The indices of a node's descendants, including those that were dropped."""
    check(arena, node)
    return range(node + 1, arena.nodes.end[node])


def offset_of(Arena arena, Node node):
    """Where a node starts in the source, or None for an element that has no tag there.

    A node stores only the span of its attributes or data, so its opening "<" is found by scanning
    backward from there.
    """
    check(arena, node)
    cdef Bytes p = arena.source + arena.source_offset(node, arena.span_of(node).start)
    cdef Py_ssize_t angles = 1
    if arena.nodes.name[node] in (DOCUMENT, FRAGMENT, TEXT):
        return p - arena.source
    if arena.nodes.start[node] == 0 and not arena.nodes.flags[node] & IN_EXTRA:
        return None
    if arena.is_element(node):
        angles += to_bytes(arena.names.spelling(arena.nodes.name[node])).count(b"<")
    while angles:
        p -= 1
        angles -= p[0] == c'<'
    return p - arena.source


def attribute_offsets(Arena arena, Node node):
    """Where the name of each attribute starts in the source."""
    check(arena, node)
    cdef AttributeList attributes = AttributeList()
    cdef Py_ssize_t index
    cdef dict offsets = {}
    if arena.is_element(node):
        attributes.read(arena.span_of(node), arena.decoding)
    for index in range(attributes.count):
        name = to_str(attribute_spelling(arena, node, attributes.name(index)))
        offsets[name] = arena.source_offset(node, attributes.at(index).name.start)
    return offsets
