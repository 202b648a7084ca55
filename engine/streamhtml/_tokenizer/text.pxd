from libc.stdint cimport uint32_t

from streamhtml._base.buffer cimport Buffer
from streamhtml._base.spans cimport Bytes, Span, find_encoded

# How a span of the input becomes text, as a set of flags. With none, newlines are normalized,
# and NULs and invalid UTF-8 become U+FFFD.
cdef enum:
    REFERENCES = 1  # character references are replaced
    IN_ATTRIBUTE = 2  # except one with no ";" before "=", a letter or a digit, as in "&copy=1"
    KEEP_NULS = 4
    FROM_STR = 8  # the input was a str, so it is valid except that it may hold lone surrogates
    DECODED = 16  # the span is already decoded
    # Names keep their case, a reference needs its ";", and whitespace in a value becomes spaces.
    # It holds for a whole document, so it need not fit in a node's flags.
    AS_XML = 256
    ATTRIBUTE_VALUE = REFERENCES | IN_ATTRIBUTE

cdef int append_decoded(Buffer out, Span raw, int decoding) except -1 nogil
cdef int append_name(Buffer out, Span raw, int decoding) except -1 nogil
cdef int append_code_point(Buffer out, uint32_t code_point) except -1 nogil
cdef Bytes append_reference(Buffer out, Span rest, int decoding) except NULL nogil
cdef Bytes skip_written_spaces(Span raw, int decoding, Buffer scratch) except NULL nogil
# With a Span for its argument, GCC copies that through memory in every caller, HTML's included.
cdef Bytes first_encoded_in_xml_value(Bytes p, Bytes end) noexcept nogil
cdef str to_str(Span decoded)
cdef str decode(Span raw, int decoding, Buffer scratch)


cdef inline bint is_xml_value(int decoding) noexcept nogil:
    return decoding & (AS_XML | IN_ATTRIBUTE) == AS_XML | IN_ATTRIBUTE


cdef inline Bytes first_encoded(Span raw, int decoding) noexcept nogil:
    """The first byte that may need decoding, or the end."""
    if is_xml_value(decoding):
        return first_encoded_in_xml_value(raw.start, raw.end)
    return find_encoded(raw.start, raw.end, c'&' if decoding & REFERENCES else 0)


cdef inline int view_decoded(Span* text, int decoding, Buffer scratch) except -1 nogil:
    """Points `text` at its decoded form, which is appended to `scratch` only if it may differ."""
    cdef Py_ssize_t mark = scratch.size
    if not decoding & DECODED and first_encoded(text[0], decoding) != text.end:
        append_decoded(scratch, text[0], decoding)
        text[0] = scratch.since(mark)
    return 0
