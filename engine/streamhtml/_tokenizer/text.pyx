"""Turns spans of the input into text. Nothing is decoded until someone asks for it."""

from cpython.unicode cimport PyUnicode_1BYTE_DATA, PyUnicode_DecodeUTF8, PyUnicode_New
from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from streamhtml._base.interner cimport ABSENT, Interner
from streamhtml._base.spans cimport (
    find_any,
    is_alphanumeric,
    is_continuation,
    is_digit,
    is_hex_digit,
    is_space,
    length_of,
    skip_spaces,
    span,
    span_of,
    starts_with,
    to_lower,
    word,
)

from html.entities import html5

cdef enum:
    REPLACEMENT_CHARACTER = 0xFFFD

include "states/character_references.pxi"
include "states/xml/references.pxi"


cdef int append_code_point(Buffer out, uint32_t code_point) except -1 nogil:
    cdef int trailing = (code_point > 0x7F) + (code_point > 0x7FF) + (code_point > 0xFFFF)
    cdef uint8_t* encoded = <uint8_t*>out.extend(trailing + 1)
    cdef int index
    for index in range(trailing, 0, -1):
        encoded[index] = 0x80 | code_point & 0x3F
        code_point >>= 6
    encoded[0] = code_point | (0xFF80 >> trailing & 0xFF if trailing else 0)
    return 0


cdef inline int measure_character(Bytes p, Bytes end, int decoding) noexcept nogil:
    """The length of a multi-byte character. For invalid UTF-8, minus the bytes to replace."""
    cdef uint8_t lead = p[0]
    cdef int length = 2 + (lead >= 0xE0) + (lead >= 0xF0)
    cdef uint8_t lowest = 0xA0 if lead == 0xE0 else 0x90 if lead == 0xF0 else 0x80
    cdef uint8_t highest = 0x8F if lead == 0xF4 else 0xBF
    cdef int index
    if lead == 0xED and not decoding & FROM_STR:
        highest = 0x9F
    if not 0xC2 <= lead <= 0xF4 or end - p < 2 or not lowest <= p[1] <= highest:
        return -1
    for index in range(2, length):
        if index == end - p or not is_continuation(p[index]):
            return -index
    return length


cdef Bytes first_encoded_in_xml_value(Bytes p, Bytes end) noexcept nogil:
    while p < end and c' ' <= p[0] < 0x80 and p[0] != c'&':
        p += 1
    return p


cdef inline Bytes skip_verbatim(Bytes p, Bytes end, int decoding) noexcept nogil:
    """The first byte that really has to be replaced."""
    cdef int length
    while True:
        p = first_encoded(span(p, end), decoding)
        if p == end or p[0] < 0x80:
            return p
        while p < end and p[0] >= 0x80:
            length = measure_character(p, end, decoding)
            if length < 0:
                return p
            p += length


cdef int append_decoded(Buffer out, Span raw, int decoding) except -1 nogil:
    """Appends the text that `raw` stands for, as valid UTF-8. `raw` must not lie in `out`."""
    cdef Bytes p = raw.start
    cdef Bytes verbatim_end
    if decoding & DECODED:
        return out.append(raw)
    while True:
        verbatim_end = skip_verbatim(p, raw.end, decoding)
        out.append(span(p, verbatim_end))
        p = verbatim_end
        if p == raw.end:
            return 0
        if p[0] == c'&':
            p = append_reference(out, span(p, raw.end), decoding)
        elif p[0] == c'\r':
            out.append_byte(c' ' if is_xml_value(decoding) else c'\n')
            p += 2 if raw.end - p > 1 and p[1] == c'\n' else 1
        elif p[0] == 0:
            append_code_point(out, 0 if decoding & KEEP_NULS else REPLACEMENT_CHARACTER)
            p += 1
        elif p[0] < 0x80:  # a tab or a newline in a value of XML
            out.append_byte(c' ')
            p += 1
        else:
            append_code_point(out, REPLACEMENT_CHARACTER)
            p -= measure_character(p, raw.end, decoding)


cdef int append_name(Buffer out, Span raw, int decoding) except -1 nogil:
    """Appends a tag's or an attribute's name. In HTML, its ASCII letters are put in lower case."""
    if decoding & AS_XML:
        return append_decoded(out, raw, decoding & FROM_STR)
    cdef Py_ssize_t index, mark = out.size
    cdef uint8_t* copy = <uint8_t*>out.extend(length_of(raw))
    for index in range(length_of(raw)):
        if not c' ' < raw.start[index] < 0x80:
            break
        copy[index] = to_lower(raw.start[index])
    else:
        return 0
    out.size = mark
    append_decoded(out, raw, decoding & FROM_STR)
    for index in range(mark, out.size):
        out.data[index] = to_lower(out.data[index])
    return 0


cdef Bytes skip_written_spaces(Span raw, int decoding, Buffer scratch) except NULL nogil:
    """Where the leading whitespace of a text ends, counting references such as "&#32;"."""
    cdef Bytes p = skip_spaces(raw.start, raw.end)
    cdef Bytes reference_end
    while decoding & REFERENCES and p < raw.end and p[0] == c'&':
        scratch.size = 0
        reference_end = append_reference(scratch, span(p, raw.end), decoding)
        if not is_space(scratch.data[0]):
            break
        p = skip_spaces(reference_end, raw.end)
    return p


cdef str to_str(Span decoded):
    return PyUnicode_DecodeUTF8(<const char*>decoded.start, length_of(decoded), "surrogatepass")


cdef inline str ascii_to_str(Span text):
    cdef str result = PyUnicode_New(length_of(text), 0x7F)
    memcpy(PyUnicode_1BYTE_DATA(result), text.start, length_of(text))
    return result


cdef str decode(Span raw, int decoding, Buffer scratch):
    """The str that `raw` stands for. `scratch` is left at the size it had."""
    cdef Bytes encoded = first_encoded(raw, decoding)
    cdef Py_ssize_t mark = scratch.size
    cdef Span decoded
    if encoded == raw.end:
        return ascii_to_str(raw)
    if decoding & DECODED:
        return to_str(raw)
    encoded = find_any(encoded, raw.end, 0, c'\r', c'&' if decoding & REFERENCES else 0)
    if encoded == raw.end and not is_xml_value(decoding):
        if decoding & FROM_STR:
            return to_str(raw)
        return PyUnicode_DecodeUTF8(<const char*>raw.start, length_of(raw), "replace")
    append_decoded(scratch, raw, decoding)
    decoded = scratch.since(mark)
    scratch.size = mark
    return to_str(decoded)
