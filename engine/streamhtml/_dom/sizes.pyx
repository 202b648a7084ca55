"""The size of every node's markup or text, without writing any of it twice.

The strings of nested nodes overlap, so making them all is quadratic. Their sizes take one pass,
which lets a call refuse too large a result before it has spent the time and the memory.
"""

cimport cython
from libc.stdint cimport uint8_t

from streamhtml._base.meter cimport Meter, size_as_text
from streamhtml._base.spans cimport Span, is_continuation, is_space, length_of, skip_spaces
from streamhtml._dom.arena cimport HTML5_TREE, NO_NODE, XML_TREE
from streamhtml._dom.html5_writer cimport Html5Writer
from streamhtml._dom.lxml_writer cimport LxmlWriter
from streamhtml._dom.writer cimport Writer
from streamhtml._dom.xml_writer cimport XmlWriter
from streamhtml._tokenizer.tags cimport JOINED_TEXT, TEXT
from streamhtml._tokenizer.text cimport append_decoded

cdef struct Size:
    int64_t characters
    int64_t width  # the bytes that Python needs for the widest of them


@cython.final
cdef class Sizes:
    """The sizes of markup are exact. Those of `text`, with its spaces normalized, may be low."""

    def __cinit__(self, Arena arena not None, Meter meter not None, bint text):
        cdef Writer writer = XmlWriter() if arena.tree_kind == XML_TREE else LxmlWriter()
        cdef Html5Writer html5 = Html5Writer(writer.out, writer.attributes)
        self.table = Buffer()
        cdef Size* sizes = <Size*>self.table.extend(arena.count * sizeof(Size))
        cdef Node node, parent
        for node in range(arena.count):
            meter.spend(1)
            writer.out.size = 0
            if not text:
                write_own_markup(arena, node, writer, html5)
            elif arena.nodes.name[node] == TEXT or arena.nodes.name[node] == JOINED_TEXT:
                append_decoded(writer.out, arena.span_of(node), arena.decoding_of(node))
            sizes[node] = size_of(writer.out.since(0))
            if text:
                sizes[node].characters -= spare_spaces(writer.out.since(0))
        for node in reversed(range(arena.count)):
            parent = arena.parent(node)
            if parent != NO_NODE:
                sizes[parent].characters += sizes[node].characters
                sizes[parent].width = max(sizes[parent].width, sizes[node].width)

    cdef int64_t of(self, Node node) noexcept:
        """In bytes, as the meter counts them."""
        cdef Size size = (<Size*>self.table.data)[node]
        return size.characters * size.width


cdef int write_own_markup(Arena arena, Node node, Writer writer, Html5Writer html5) except -1:
    """Writes a node without its children."""
    if arena.first_child(node) == NO_NODE:
        if arena.tree_kind == HTML5_TREE:
            return html5.subtree(arena, node)
        return writer.subtree(arena, node)
    if not arena.is_element(node):
        return 0
    if arena.tree_kind == HTML5_TREE:
        return html5.tags(arena, node)
    writer.start_tag(arena.names, arena.nodes.name[node], arena.span_of(node))
    return writer.end_tag(arena.names, arena.nodes.name[node], False)


cdef Size size_of(Span utf8) noexcept:
    cdef int64_t characters = 0
    cdef uint8_t byte
    for byte in utf8.start[:length_of(utf8)]:
        characters += not is_continuation(byte)
    return Size(characters, size_as_text(utf8) // characters if characters else 0)


cdef int64_t spare_spaces(Span text) noexcept:
    """How many spaces normalizing may remove: all but one between each two words."""
    cdef Py_ssize_t index, spare = skip_spaces(text.start, text.end) - text.start
    for index in range(spare, length_of(text)):
        if is_space(text.start[index]):
            spare += index + 1 == length_of(text) or is_space(text.start[index + 1])
    return spare
