"""Reads single nodes from Python."""

from streamhtml.dom.arena cimport Arena
from streamhtml.dom.columns cimport Node
from streamhtml.dom.lxml_writer cimport LxmlWriter
from streamhtml.dom.values cimport attribute_dict, string_value
from streamhtml.tokenizer.buffer cimport Buffer
from streamhtml.tokenizer.tags cimport COMMENT, TEXT
from streamhtml.tokenizer.text cimport to_str

cdef enum:
    LARGEST_KEPT = 1 << 20

# Taken while in use, since any allocation can run a finalizer that comes back here.
cdef LxmlWriter idle_writer = None


cdef LxmlWriter take_writer():
    global idle_writer
    cdef LxmlWriter writer = idle_writer
    idle_writer = None
    return LxmlWriter() if writer is None else writer


cdef void give_back(LxmlWriter writer) noexcept:
    global idle_writer
    if max(writer.out.capacity, writer.attributes.items.capacity) <= LARGEST_KEPT:
        writer.out.size = 0
        idle_writer = writer


cdef inline int check(Arena arena, Node node) except -1:
    if arena is None or not 0 <= node < arena.count:
        raise IndexError(f"there is no node {node}")
    return 0


cpdef str outer_html(Arena arena, Node node):
    check(arena, node)
    cdef LxmlWriter writer = take_writer()
    writer.subtree(arena, node)
    html = to_str(writer.out.since(0))
    give_back(writer)
    return html


cpdef dict attributes_of(Arena arena, Node node):
    check(arena, node)
    cdef LxmlWriter writer = take_writer()
    attributes = attribute_dict(arena, node, writer.attributes, writer.out)
    give_back(writer)
    return attributes


def element_name(Arena arena, Node node):
    """None for a node that is not an element."""
    check(arena, node)
    return arena.names.string(arena.nodes.name[node]) if arena.is_element(node) else None


def leading_text(Arena arena, Node node):
    """lxml's `text`: a comment's data, the text that an element starts with, or None."""
    check(arena, node)
    if arena.nodes.name[node] != COMMENT:
        node = arena.first_child(node)
        if node < 0 or arena.nodes.name[node] != TEXT:
            return None
    return string_value(arena, node, Buffer())


def markup_nodes(Arena arena not None):
    """The elements and comments in document order, dropped ones included."""
    cdef Node node
    return [
        node for node in range(arena.count)
        if arena.is_element(node) or arena.nodes.name[node] == COMMENT
    ]
