"""Writes HTML exactly as lxml does with libxml2 2.14, oddities included."""

cimport cython
from libc.stdint cimport uint8_t, uint32_t

from streamhtml._dom.values cimport boolean_attribute
from streamhtml._tokenizer.names cimport Names, mark_names
from streamhtml._base.spans cimport (
    Bytes,
    Span,
    equal,
    find_any,
    find_byte,
    find_delimiter,
    find_text,
    length_of,
    span,
    starts_with,
    word,
)
from streamhtml._tokenizer.tags cimport KNOWN_NAMES, TAG_A, TAG_LI, TAG_SCRIPT, TAG_STYLE
from streamhtml._tokenizer.text cimport ATTRIBUTE_VALUE, append_decoded, first_encoded, view_decoded

cdef enum:
    DELETE = 0x7F

cdef uint32_t void_names[<int>KNOWN_NAMES]
mark_names(void_names, "area base basefont br col frame hr img input isindex link meta param", 1)


cdef bint is_lxml_void(NameId name) noexcept nogil:
    return name < KNOWN_NAMES and void_names[name]


cdef inline int append_escape(Buffer out, uint8_t byte) except -1 nogil:
    return out.append(word("&amp;" if byte == c'&' else "&lt;" if byte == c'<' else "&gt;"))


cdef int append_escaped_text(Buffer out, Span text) except -1 nogil:
    cdef Bytes special
    while True:
        special = find_any(text.start, text.end, c'&', c'<', c'>')
        out.append(span(text.start, special))
        if special == text.end:
            return 0
        append_escape(out, special[0])
        text.start = special + 1


cdef int append_escaped_value(Buffer out, Span value) except -1 nogil:
    """Like text, except that complete "&{...}" and "<!--...-->" spans are left alone."""
    cdef Bytes special, closer
    # Once a "}" or "-->" is known to be missing, searching for it again would be quadratic.
    cdef bint may_close_script = True
    cdef bint may_close_comment = True
    while True:
        special = find_any(value.start, value.end, c'&', c'<', c'>')
        out.append(span(value.start, special))
        if special == value.end:
            return 0
        value.start = special
        closer = NULL
        if may_close_script and starts_with(value, word("&{")):
            closer = find_text(value, word("}"))
            may_close_script = closer != NULL
        elif may_close_comment and starts_with(value, word("<!--")):
            closer = find_text(value, word("-->"))
            may_close_comment = closer != NULL
        if closer == NULL:
            append_escape(out, special[0])
            value.start += 1
        else:
            value.start = closer + (1 if closer[0] == c'}' else 3)
            out.append(span(special, value.start))


cdef int append_url(Buffer out, Span url) except -1 nogil:
    cdef const char* hex_digits = "0123456789ABCDEF"
    cdef Bytes p = url.start
    cdef Bytes plain
    while p < url.end and p[0] in b" \t\r\n":
        p += 1
    while True:
        plain = p
        while p < url.end and c'!' <= p[0] <= c'~':
            p += 1
        out.append(span(plain, p))
        if p == url.end:
            return 0
        out.append_byte(c'%')
        out.append_byte(hex_digits[p[0] >> 4])
        out.append_byte(hex_digits[p[0] & 15])
        p += 1


cdef int append_quoted(Buffer out, Span value) except -1 nogil:
    cdef Bytes double_quote = find_byte(value.start, value.end, c'"')
    cdef uint8_t quote = c'"'
    if double_quote < value.end and find_byte(value.start, value.end, c"'") == value.end:
        quote = c"'"
    out.append_byte(quote)
    while quote == c'"' and double_quote < value.end:
        out.append(span(value.start, double_quote))
        out.append(word("&quot;"))
        value.start = double_quote + 1
        double_quote = find_byte(value.start, value.end, c'"')
    out.append(value)
    return out.append_byte(quote)


cdef inline bint holds_url(NameId element, Span attribute) noexcept nogil:
    return (
        equal(attribute, word("href"))
        or equal(attribute, word("src"))
        or equal(attribute, word("action"))
        or (element == TAG_A and equal(attribute, word("name")))
    )


cdef inline bint is_verbatim(Span value, bint is_url) noexcept nogil:
    """Whether neither decoding nor escaping changes the value, which is true of most."""
    return (
        first_encoded(value, ATTRIBUTE_VALUE) == value.end
        and find_any(value.start, value.end, c'"', c'<', c'>') == value.end
        and (not is_url or find_delimiter(value.start, value.end, DELETE, DELETE) == value.end)
    )


cdef int append_value(LxmlWriter writer, Span value, int decoding, bint is_url) except -1 nogil:
    if is_verbatim(value, is_url):
        writer.out.append_byte(c'"')
        writer.out.append(value)
        return writer.out.append_byte(c'"')
    writer.decoded.size = writer.escaped.size = 0
    view_decoded(&value, ATTRIBUTE_VALUE | decoding, writer.decoded)
    append_escaped_value(writer.escaped, value)
    if not is_url:
        return append_quoted(writer.out, writer.escaped.since(0))
    writer.decoded.size = 0
    append_url(writer.decoded, writer.escaped.since(0))
    return append_quoted(writer.out, writer.decoded.since(0))


@cython.final
cdef class LxmlWriter(Writer):
    def __cinit__(self):
        self.escaped = Buffer()

    cdef int start_tag(self, Names names, NameId name, Span attributes) except -1 nogil:
        cdef Py_ssize_t index
        cdef Span key
        self.out.append_byte(c'<')
        self.out.append(names.spelling(name))
        self.attributes.read(attributes, names.decoding)
        for index in range(self.attributes.count):
            key = self.attributes.name(index)
            self.out.append_byte(c' ')
            self.out.append(key)
            if self.attributes.at(index).has_value and not length_of(boolean_attribute(key)):
                self.out.append_byte(c'=')
                append_value(
                    self, self.attributes.at(index).value, names.decoding, holds_url(name, key)
                )
        return self.out.append_byte(c'>')

    cdef int end_tag(self, Names names, NameId name, bint is_empty) except -1 nogil:
        if is_lxml_void(name) or (name == TAG_LI and is_empty):
            return 0
        self.out.append(word("</"))
        self.out.append(names.spelling(name))
        return self.out.append_byte(c'>')

    cdef int text(self, Span raw, int decoding, NameId parent) except -1 nogil:
        if parent == TAG_SCRIPT or parent == TAG_STYLE:
            return append_decoded(self.out, raw, decoding)
        self.decoded.size = 0
        view_decoded(&raw, decoding, self.decoded)
        return append_escaped_text(self.out, raw)
