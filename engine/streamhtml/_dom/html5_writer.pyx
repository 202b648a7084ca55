"""Writes HTML as a browser's outerHTML does.

https://html.spec.whatwg.org/multipage/parsing.html#serialising-html-fragments
"""

cimport cython
from libc.stdint cimport uint8_t, uint32_t

from streamhtml._dom.foreign_names cimport attribute_spelling, element_spelling
from streamhtml._dom.values cimport doctype_of, instruction_target
from streamhtml._tokenizer.names cimport NameId, mark_names
from streamhtml._base.spans cimport Bytes, Span, find_any, span, span_of, word
from streamhtml._tokenizer.tags cimport (
    COMMENT,
    DOCTYPE,
    INSTRUCTION,
    JOINED_TEXT,
    KNOWN_NAMES,
    TAG_NOSCRIPT,
    TEXT,
)
from streamhtml._tokenizer.text cimport ATTRIBUTE_VALUE, append_decoded, view_decoded

cdef enum:
    VOID = 1
    RAW_TEXT = 2
    # U+00A0 in UTF-8.
    NO_BREAK_LEAD = 0xC2
    NO_BREAK_TRAIL = 0xA0

VOID_ELEMENTS = """
    area base basefont bgsound br col embed frame hr img input keygen link meta param source track
    wbr
""".split()
RAW_TEXT_ELEMENTS = "iframe noembed noframes plaintext script style xmp".split()

cdef uint32_t traits[<int>KNOWN_NAMES]
mark_names(traits, " ".join(VOID_ELEMENTS), VOID)
mark_names(traits, " ".join(RAW_TEXT_ELEMENTS), RAW_TEXT)


cdef inline uint32_t traits_of(Arena arena, Node node) noexcept nogil:
    cdef NameId name = arena.html_name(node)
    if name == TAG_NOSCRIPT and arena.scripting:
        return RAW_TEXT
    return traits[name] if name < KNOWN_NAMES else 0


cdef inline const char* escape_of(uint8_t byte) noexcept nogil:
    if byte == c'&':
        return "&amp;"
    if byte == c'"':
        return "&quot;"
    return "&lt;" if byte == c'<' else "&gt;"


cdef int append_escaped(Buffer out, Span text, bint in_attribute) except -1 nogil:
    """Appends escaped text.

    Five bytes may need escaping, but one vector scan finds at most three. So two scans run side by
    side, and the nearer match is handled first.
    """
    cdef uint8_t quote = c'"' if in_attribute else NO_BREAK_TRAIL
    cdef Bytes markup = find_any(text.start, text.end, c'&', c'<', c'>')
    cdef Bytes other = find_any(text.start, text.end, NO_BREAK_TRAIL, quote, quote)
    cdef Bytes start = text.start
    cdef Bytes special
    while True:
        special = min(markup, other)
        if special == text.end:
            return out.append(span(start, special))
        if special[0] != NO_BREAK_TRAIL:
            out.append(span(start, special))
            out.append(word(escape_of(special[0])))
            start = special + 1
        elif special > start and special[-1] == NO_BREAK_LEAD:
            out.append(span(start, special - 1))
            out.append(word("&nbsp;"))
            start = special + 1
        if special == markup:
            markup = find_any(special + 1, text.end, c'&', c'<', c'>')
        else:
            other = find_any(special + 1, text.end, NO_BREAK_TRAIL, quote, quote)


cdef int write_escaped(Html5Writer w, Span raw, int decoding, bint in_attribute) except -1 nogil:
    w.decoded.size = 0
    view_decoded(&raw, decoding, w.decoded)
    return append_escaped(w.out, raw, in_attribute)


cdef int write_start_tag(Html5Writer w, Arena arena, Node element) except -1 nogil:
    cdef Py_ssize_t index
    w.out.append_byte(c'<')
    w.out.append(element_spelling(arena, element))
    w.attributes.read(arena.span_of(element), arena.decoding)
    for index in range(w.attributes.count):
        w.out.append_byte(c' ')
        w.out.append(attribute_spelling(arena, element, w.attributes.name(index)))
        w.out.append(word('="'))
        write_escaped(w, w.attributes.at(index).value, ATTRIBUTE_VALUE | arena.decoding, True)
        w.out.append_byte(c'"')
    return w.out.append_byte(c'>')


cdef int write_end_tag(Html5Writer w, Arena arena, Node element) except -1 nogil:
    if traits_of(arena, element) & VOID:
        return 0
    w.out.append(word("</"))
    w.out.append(element_spelling(arena, element))
    return w.out.append_byte(c'>')


cdef int write_leaf(Html5Writer w, Arena arena, Node node) except -1 nogil:
    cdef NameId kind = arena.nodes.name[node]
    cdef Span data = arena.span_of(node)
    cdef int decoding = arena.decoding_of(node)
    if kind == TEXT or kind == JOINED_TEXT:
        if traits_of(arena, arena.nodes.parent[node]) & RAW_TEXT:
            return append_decoded(w.out, data, decoding)
        write_escaped(w, data, decoding, False)
    elif kind == COMMENT:
        w.out.append(word("<!--"))
        append_decoded(w.out, data, decoding)
        w.out.append(word("-->"))
    elif kind == INSTRUCTION:
        w.out.append(word("<?"))
        w.out.append(instruction_target(arena, node))
        w.out.append_byte(c' ')
        append_decoded(w.out, data, decoding)
        w.out.append(word("?>"))
    elif kind == DOCTYPE:
        with gil:
            name = doctype_of(arena, node).name or ""
            doctype = f"<!DOCTYPE {name}>".encode("utf-8", "surrogatepass")
            w.out.append(span_of(doctype))
    return 0


@cython.final
cdef class Html5Writer:
    """Appends to `out`."""

    def __cinit__(self, Buffer out not None, AttributeList attributes not None):
        self.out = out
        self.decoded = Buffer()
        self.attributes = attributes

    cdef int tags(self, Arena arena, Node element) except -1 nogil:
        """Writes an element without its content."""
        write_start_tag(self, arena, element)
        return write_end_tag(self, arena, element)

    cdef int subtree(self, Arena arena, Node root) except -1 nogil:
        cdef Node end = arena.nodes.end[root]
        cdef Node outside = arena.nodes.parent[root] if arena.is_element(root) else root
        cdef Node node = root
        cdef Node current = outside  # the innermost element that is open
        while node < end:
            if arena.is_element(node):
                write_start_tag(self, arena, node)
                current = node
            else:
                write_leaf(self, arena, node)
            node = arena.skip_dropped(node + 1, end)
            while current != outside and arena.nodes.end[current] <= node:
                write_end_tag(self, arena, current)
                current = arena.nodes.parent[current]
        return 0
