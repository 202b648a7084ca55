cimport cython

from streamhtml._base.buffer cimport Buffer
from streamhtml._base.interner cimport Interner
from streamhtml._base.spans cimport (
    Bytes,
    Span,
    equal,
    equal_ignoring_case,
    find_byte,
    find_delimiter,
    is_space,
    length_of,
    skip_spaces,
    span,
)

# An attribute as it is written. Its source runs from name.start to end.
cdef struct Attribute:
    Span name
    Span value  # without quotes
    Bytes end
    bint has_value  # whether there is an "="


@cython.final
cdef class AttributeList:
    cdef Py_ssize_t count
    cdef Buffer items, names, name_ends
    cdef Interner seen

    cdef int read(self, Span source, int decoding) except -1 nogil
    cdef Span name(self, Py_ssize_t index) noexcept nogil

    cdef inline Attribute* at(self, Py_ssize_t index) noexcept nogil:
        return <Attribute*>self.items.data + index


cdef int find_unusual_attribute(
    Span source, Span name, int decoding, Buffer scratch, Attribute* found
) except -1 nogil


cdef inline Bytes find_unquoted_value_end(Bytes p, Bytes end) noexcept nogil:
    while True:
        p = find_delimiter(p, end, c'>', c'>')
        if p == end or p[0] == c'>' or is_space(p[0]):
            return p
        p += 1


cdef inline Bytes find_name_end(Bytes p, Bytes end, char terminator) noexcept nogil:
    """The first whitespace, "/" or `terminator`."""
    while True:
        p = find_delimiter(p, end, c'/', terminator)
        if p == end or p[0] > c' ' or is_space(p[0]):
            return p
        p += 1


cdef inline bint next_attribute(Span* rest, Attribute* attribute) noexcept nogil:
    """Takes the first attribute off a tag's attribute span. Duplicates are not skipped."""
    cdef Bytes p = rest.start
    cdef Bytes end = rest.end
    while p < end and (is_space(p[0]) or p[0] == c'/'):
        p += 1
    if p == end:
        return False
    attribute.name = span(p, find_name_end(p + 1, end, c'='))
    p = attribute.name.end
    if end - p > 2 and p[0] == c'=' and p[1] == c'"':  # nearly every attribute
        attribute.has_value = True
        attribute.value = span(p + 2, find_byte(p + 2, end, c'"'))
        rest.start = attribute.end = attribute.value.end + (attribute.value.end < end)
        return True
    p = skip_spaces(p, end)
    attribute.has_value = p < end and p[0] == c'='
    if not attribute.has_value:
        attribute.value = span(p, p)
        attribute.end = attribute.name.end
    else:
        p = skip_spaces(p + 1, end)
        if p < end and (p[0] == c'"' or p[0] == c"'"):
            attribute.value = span(p + 1, find_byte(p + 1, end, p[0]))
            attribute.end = attribute.value.end + (attribute.value.end < end)
        else:
            attribute.value = span(p, find_unquoted_value_end(p, end))
            attribute.end = attribute.value.end
    rest.start = attribute.end
    return True


cdef inline bint find_attribute(Span source, Span name, Attribute* found) noexcept nogil:
    """Finds the first attribute called `name`, which is in lower case and has no U+FFFD.

    U+FFFD can come from several byte sequences, so a name with it needs find_unusual_attribute.
    """
    while length_of(source) >= length_of(name) and next_attribute(&source, found):
        if equal_ignoring_case(found.name, name):
            return True
    return False


cdef inline bint find_xml_attribute(Span source, Span name, Attribute* found) noexcept nogil:
    """As find_attribute(), but the case of the name matters."""
    while next_attribute(&source, found):
        if equal(found.name, name):
            return True
    return False
