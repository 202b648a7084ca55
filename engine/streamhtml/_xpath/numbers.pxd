from streamhtml._base.spans cimport Span

cdef double to_number(Span text) noexcept nogil
cdef str format_number(double number)


cdef inline bint is_xml_space(unsigned char byte) noexcept nogil:
    """XPath's whitespace, which unlike HTML's has no form feed."""
    return byte == c' ' or byte == c'\n' or byte == c'\t' or byte == c'\r'
