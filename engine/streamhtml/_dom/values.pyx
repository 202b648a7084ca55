"""The text and the attributes of nodes."""

from cpython.unicode cimport PyUnicode_1BYTE_DATA

from streamhtml._dom.arena cimport HTML, NO_NODE, XML_TREE
from streamhtml._dom.foreign_names cimport attribute_spelling
from streamhtml._tokenizer.attributes cimport next_attribute
from streamhtml._tokenizer.names cimport NameId
from streamhtml._base.spans cimport (
    Bytes,
    equal,
    equal_ignoring_case,
    is_space,
    length_of,
    span,
    span_at,
    span_of,
)
from streamhtml._tokenizer.tags cimport COMMENT, INSTRUCTION, JOINED_TEXT, TEXT
from streamhtml._tokenizer.text cimport ATTRIBUTE_VALUE, append_decoded, append_name, decode, to_str

from streamhtml._tokenizer.doctype import read_doctype, read_xml_doctype

cdef extern from "Python.h":
    bint is_ascii "PyUnicode_IS_ASCII"(str text)

cdef enum:
    BOOLEAN_COUNT = 13
    CACHED_NAMES = 128
    LONGEST_CACHED_NAME = 32

cdef list BOOLEAN_NAMES = (
    b"checked compact declare defer disabled ismap multiple nohref noresize noshade nowrap "
    b"readonly selected"
).split()
cdef Span booleans[BOOLEAN_COUNT]

for index in range(BOOLEAN_COUNT):
    booleans[index] = span_of(BOOLEAN_NAMES[index])


cdef Span boolean_attribute(Span name) noexcept nogil:
    """The name in lower case if libxml2 knows it as a boolean attribute, else an empty span."""
    cdef int index
    for index in range(BOOLEAN_COUNT):
        if equal_ignoring_case(name, booleans[index]):
            return booleans[index]
    return span(name.end, name.end)


cdef inline int append_own_text(Buffer out, Arena arena, Node node) except -1 nogil:
    return append_decoded(out, arena.span_of(node), arena.decoding_of(node))


cdef inline bint is_character_data(NameId name) noexcept nogil:
    return name == TEXT or name == COMMENT or name == INSTRUCTION


cdef inline Node joined_text_after(Arena arena, Node node) noexcept nogil:
    if arena.links is None:
        return NO_NODE
    node = arena.next_sibling(node)
    return node if node != NO_NODE and arena.nodes.name[node] == JOINED_TEXT else NO_NODE


cdef int append_string_value(Buffer out, Arena arena, Node node) except -1 nogil:
    """XPath's string-value: a node's own data, or all the text below it."""
    cdef Node end = arena.nodes.end[node]
    if is_character_data(arena.nodes.name[node]):
        while node != NO_NODE:
            append_own_text(out, arena, node)
            node = joined_text_after(arena, node)
        return 0
    node = arena.skip_dropped(node + 1, end)
    while node < end:
        if arena.nodes.name[node] == TEXT or arena.nodes.name[node] == JOINED_TEXT:
            append_own_text(out, arena, node)
        node = arena.skip_dropped(node + 1, end)
    return 0


cdef str string_value(Arena arena, Node node, Buffer scratch):
    cdef Py_ssize_t mark = scratch.size
    cdef Span text
    if is_character_data(arena.nodes.name[node]) and joined_text_after(arena, node) == NO_NODE:
        return decode(arena.span_of(node), arena.decoding_of(node), scratch)
    append_string_value(scratch, arena, node)
    text = scratch.since(mark)
    scratch.size = mark
    return to_str(text)


# Recent attribute names that are written as they are read, in lower-case ASCII. Each is at the
# place that its hash gives. The GIL guards them.
cdef list cached_names = [""] * CACHED_NAMES


cdef str decoded_name(Arena arena, Node element, Span written, Buffer scratch):
    cdef Py_ssize_t mark = scratch.size
    append_name(scratch, written, arena.decoding)
    cdef Span name = attribute_spelling(arena, element, scratch.since(mark))
    scratch.size = mark
    return to_str(name)


cdef inline bint is_spelt(str name, Span written) noexcept:
    return is_ascii(name) and equal(written, span_at(PyUnicode_1BYTE_DATA(name), len(name)))


cdef inline str attribute_name(Arena arena, Node element, Span written, Buffer scratch):
    """Pages repeat a few names, and a str that is used again need not be made or hashed."""
    cdef size_t length = length_of(written)
    if arena.tree_kind == XML_TREE:
        return decode(written, arena.decoding, scratch)
    if length > LONGEST_CACHED_NAME or arena.namespace_of(element) != HTML:
        return decoded_name(arena, element, written, scratch)
    cdef size_t place = (31 * written.start[0] + 7 * written.end[-1] + length) % CACHED_NAMES
    cdef str name = <str>cached_names[place]
    if not is_spelt(name, written):
        name = decoded_name(arena, element, written, scratch)
        if is_spelt(name, written):
            cached_names[place] = name
    return name


cdef dict attribute_dict(Arena arena, Node node, Buffer scratch):
    """Of attributes with the same name, the first counts."""
    cdef dict result = {}
    cdef Span rest = arena.span_of(node)
    cdef Attribute attribute
    while arena.is_element(node) and next_attribute(&rest, &attribute):
        name = attribute_name(arena, node, attribute.name, scratch)
        value = decode(written_value(arena, &attribute), ATTRIBUTE_VALUE | arena.decoding, scratch)
        result.setdefault(name, value)
    return result


cdef Span instruction_target(Arena arena, Node instruction) noexcept nogil:
    """The target of a processing instruction.

    The node stores only the span of its data, so the target is found by scanning back to "<?".
    """
    cdef Bytes end = arena.span_of(instruction).start
    while is_space(end[-1]):
        end -= 1
    cdef Bytes start = end
    while start[-1] != c'?':
        start -= 1
    return span(start, end)


cdef object doctype_of(Arena arena, Node doctype):
    text = decode(arena.span_of(doctype), arena.decoding, Buffer())
    if arena.tree_kind == XML_TREE:
        return read_xml_doctype(text)
    return read_doctype(text, cut_short=arena.reaches_end(doctype))
