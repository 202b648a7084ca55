"""The text and the attributes of nodes."""

from cpython.unicode cimport PyUnicode_1BYTE_DATA

from streamhtml._dom.arena cimport NO_NODE
from streamhtml._dom.foreign_names cimport attribute_spelling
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
from streamhtml._tokenizer.text cimport ATTRIBUTE_VALUE, append_decoded, decode, to_str

from streamhtml._tokenizer.doctype import read_doctype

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


# Recent attribute names in ASCII, each at the place that its hash gives. The GIL guards them.
cdef list cached_names = [""] * CACHED_NAMES


cdef inline str name_to_str(Span name):
    """Pages repeat a few names, and a str that is used again need not be made or hashed."""
    cdef size_t length = length_of(name)
    if not 0 < length <= LONGEST_CACHED_NAME:
        return to_str(name)
    cdef size_t place = (31 * name.start[0] + 7 * name.end[-1] + length) % CACHED_NAMES
    cdef str text = <str>cached_names[place]
    if not equal(name, span_at(PyUnicode_1BYTE_DATA(text), len(text))):
        text = to_str(name)
        if <size_t>len(text) == length:
            cached_names[place] = text
    return text


cdef dict attribute_dict(Arena arena, Node node, AttributeList attributes, Buffer scratch):
    cdef Py_ssize_t index
    cdef dict result = {}
    if arena.is_element(node):
        attributes.read(arena.span_of(node), arena.decoding)
        for index in range(attributes.count):
            name = name_to_str(attribute_spelling(arena, node, attributes.name(index)))
            value = written_value(arena, attributes.at(index))
            result[name] = decode(value, ATTRIBUTE_VALUE | arena.decoding, scratch)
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
    return read_doctype(text, cut_short=arena.reaches_end(doctype))
