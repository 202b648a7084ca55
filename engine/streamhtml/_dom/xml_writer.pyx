"""Writes XML as lxml does, except that it adds no declarations of namespaces."""

cimport cython
from libc.stdint cimport uint8_t

from streamhtml._base.spans cimport Bytes, Span, span, word
from streamhtml._tokenizer.names cimport NameId, Names
from streamhtml._tokenizer.text cimport ATTRIBUTE_VALUE, IN_ATTRIBUTE, view_decoded


@cython.final
cdef class XmlWriter(Writer):
    cdef int start_tag(self, Names names, NameId name, Span attributes) except -1 nogil:
        cdef Py_ssize_t index
        self.out.append_byte(c'<')
        self.out.append(names.spelling(name))
        self.attributes.read(attributes, names.decoding)
        for index in range(self.attributes.count):
            self.out.append_byte(c' ')
            self.out.append(self.attributes.name(index))
            self.out.append(word('="'))
            write_escaped(self, self.attributes.at(index).value, ATTRIBUTE_VALUE | names.decoding)
            self.out.append_byte(c'"')
        return self.out.append_byte(c'>')

    cdef int end_tag(self, Names names, NameId name, bint is_empty) except -1 nogil:
        if is_empty:
            self.out.size -= 1
            return self.out.append(word("/>"))
        self.out.append(word("</"))
        self.out.append(names.spelling(name))
        return self.out.append_byte(c'>')

    cdef int text(self, Span raw, int decoding, NameId parent) except -1 nogil:
        return write_escaped(self, raw, decoding)


cdef int write_escaped(XmlWriter writer, Span text, int decoding) except -1 nogil:
    cdef const char* escape
    cdef Bytes p
    writer.decoded.size = 0
    view_decoded(&text, decoding, writer.decoded)
    p = text.start
    while p < text.end:
        escape = escape_of(p[0], decoding & IN_ATTRIBUTE)
        if escape != NULL:
            writer.out.append(span(text.start, p))
            writer.out.append(word(escape))
            text.start = p + 1
        p += 1
    return writer.out.append(text)


cdef inline const char* escape_of(uint8_t byte, bint in_attribute) noexcept nogil:
    """NULL for a byte that would be read back as it is."""
    if byte > c'>':
        return NULL
    if byte == c'&':
        return "&amp;"
    if byte == c'<':
        return "&lt;"
    if byte == c'>':
        return "&gt;"
    if byte == c'\r':
        return "&#13;"
    if in_attribute and byte == c'"':
        return "&quot;"
    if in_attribute and (byte == c'\t' or byte == c'\n'):
        return "&#9;" if byte == c'\t' else "&#10;"
    return NULL
