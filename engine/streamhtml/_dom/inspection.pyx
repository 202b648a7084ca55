"""Reads single nodes from Python."""

cimport cython
from libc.stdint cimport int64_t

from streamhtml._dom.arena cimport HTML5_TREE, NO_NODE, SVG, XML_TREE, Arena
from streamhtml._dom.columns cimport Node
from streamhtml._dom.foreign_names cimport element_spelling
from streamhtml._dom.html5_writer cimport Html5Writer
from streamhtml._dom.lxml_writer cimport LxmlWriter
from streamhtml._dom.values cimport attribute_dict, doctype_of, instruction_target, string_value
from streamhtml._dom.xml_writer cimport XmlWriter
from streamhtml._base.buffer cimport Buffer
from streamhtml._base.meter cimport WIDEST_CHARACTER, size_as_text, size_of_text
from streamhtml._base.spans cimport Span, length_of
from streamhtml._tokenizer.tags cimport COMMENT, DOCTYPE, DOCUMENT, FRAGMENT, INSTRUCTION, TEXT
from streamhtml._tokenizer.text cimport decode, to_str

from streamhtml._dom.arena import NAMESPACES
from streamhtml.errors import ResultTooLarge

cdef dict KINDS = {
    DOCTYPE: "doctype",
    DOCUMENT: "document",
    FRAGMENT: "fragment",
    COMMENT: "comment",
    INSTRUCTION: "processing_instruction",
}

cdef enum:
    LARGEST_KEPT = 1 << 20


@cython.final
cdef class Writers:
    """A serializer for each kind of tree. They share an output buffer and an attribute list."""

    cdef LxmlWriter lxml
    cdef Html5Writer html5
    cdef XmlWriter xml

    def __cinit__(self):
        self.lxml = LxmlWriter()
        self.html5 = Html5Writer(self.lxml.out, self.lxml.attributes)
        self.xml = XmlWriter()
        self.xml.out, self.xml.attributes = self.lxml.out, self.lxml.attributes

    cdef int subtree(self, Arena arena, Node node) except -1:
        if arena.tree_kind == HTML5_TREE:
            return self.html5.subtree(arena, node)
        if arena.tree_kind == XML_TREE:
            return self.xml.subtree(arena, node)
        return self.lxml.subtree(arena, node)


# Reused between calls. It is None while in use, because any allocation can run a finalizer that
# calls into this module again.
cdef Writers idle_writers = None


cdef Writers take_writers():
    global idle_writers
    cdef Writers writers = idle_writers
    idle_writers = None
    return Writers() if writers is None else writers


cdef void give_back(Writers writers) noexcept:
    global idle_writers
    cdef Py_ssize_t kept = (
        writers.lxml.out.capacity
        + writers.lxml.decoded.capacity
        + writers.lxml.escaped.capacity
        + writers.html5.decoded.capacity
        + writers.xml.decoded.capacity
        + writers.lxml.attributes.items.capacity
        + writers.lxml.attributes.names.capacity
    )
    if kept <= LARGEST_KEPT:
        writers.lxml.out.size = 0
        idle_writers = writers


cdef int check(Arena arena, Node node) except -1:
    if arena is None or not 0 <= node < arena.count:
        raise IndexError(f"there is no node {node}")
    return 0


cdef inline int check_size(Arena arena, int64_t size) except -1:
    if size > arena.max_result:
        raise ResultTooLarge(size, arena.max_result)
    return 0


cdef inline str to_result(Arena arena, Span utf8):
    if WIDEST_CHARACTER * <int64_t>length_of(utf8) > arena.max_result:
        check_size(arena, size_as_text(utf8))
    return to_str(utf8)


cpdef str outer_html(Arena arena, Node node):
    check(arena, node)
    cdef Writers writers = take_writers()
    writers.subtree(arena, node)
    html = to_result(arena, writers.lxml.out.since(0))
    give_back(writers)
    return html


def inner_html(Arena arena, Node node):
    check(arena, node)
    cdef Writers writers = take_writers()
    cdef Node child = arena.first_child(node)
    while child != NO_NODE:
        writers.subtree(arena, child)
        child = arena.next_sibling(child)
    html = to_result(arena, writers.lxml.out.since(0))
    give_back(writers)
    return html


cpdef dict attributes_of(Arena arena, Node node):
    check(arena, node)
    cdef Writers writers = take_writers()
    attributes = attribute_dict(arena, node, writers.lxml.out)
    give_back(writers)
    return attributes


def element_name(Arena arena, Node node):
    """None for a node that is not an element."""
    check(arena, node)
    if not arena.is_element(node):
        return None
    if arena.namespace_of(node) == SVG:
        return to_str(element_spelling(arena, node))
    return arena.names.string(arena.nodes.name[node])


def kind_of(Arena arena, Node node):
    check(arena, node)
    return "element" if arena.is_element(node) else KINDS.get(arena.nodes.name[node], "text")


def name_of(Arena arena, Node node):
    """The name of an element or a doctype, an instruction's target, or None."""
    check(arena, node)
    if arena.nodes.name[node] == INSTRUCTION:
        return decode(instruction_target(arena, node), arena.decoding, Buffer())
    if arena.nodes.name[node] == DOCTYPE:
        return doctype_of(arena, node).name
    return element_name(arena, node)


def namespace_of(Arena arena, Node node):
    check(arena, node)
    if arena.tree_kind == XML_TREE or not arena.is_element(node):
        return None
    return NAMESPACES[arena.namespace_of(node)]


def as_doctype(Arena arena, Node node):
    check(arena, node)
    return doctype_of(arena, node) if arena.nodes.name[node] == DOCTYPE else None


def text_of(Arena arena, Node node):
    check(arena, node)
    cdef Writers writers = take_writers()
    text = string_value(arena, node, writers.lxml.out)
    check_size(arena, size_of_text(text))
    give_back(writers)
    return text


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


def long_tags(Arena arena not None, Py_ssize_t length):
    """The elements whose attributes take more than `length` bytes."""
    cdef Node node
    return [
        node for node in range(arena.count)
        if arena.nodes.length[node] > length and arena.is_element(node)
    ]
