# Spans of bytes, classes of bytes, and the vector scans over them. All of it is inlined.

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memchr, memcmp, strlen

ctypedef const uint8_t* Bytes

cdef struct Span:
    Bytes start
    Bytes end

# Each scan returns its first match in [p, end), or end. scan.h defines what they match.
cdef extern from "scan.h" nogil:
    Bytes find_byte "sh_find_byte"(Bytes p, Bytes end, uint8_t a)
    Bytes find_any "sh_find_any"(Bytes p, Bytes end, uint8_t a, uint8_t b, uint8_t c)
    Bytes find_delimiter "sh_find_delimiter"(Bytes p, Bytes end, uint8_t a, uint8_t b)
    Bytes find_near_delimiter "sh_find_near_delimiter"(Bytes p, Bytes end, uint8_t a)
    Bytes find_encoded "sh_find_encoded"(Bytes p, Bytes end, uint8_t a)
    Bytes find_control "sh_find_control"(Bytes p, Bytes end)
    Bytes find_end_tag "sh_find_end_tag"(Bytes p, Bytes end, uint8_t letter)
    Bytes find_trigram "sh_find_trigram"(Bytes p, Bytes end, Bytes three, bint any_reference)
    Bytes find_letters "sh_find_letters"(Bytes p, Bytes end, Bytes three)
    const uint32_t* find_id "sh_find_id"(const uint32_t* p, const uint32_t* end, uint32_t id)


cdef inline Span span(Bytes start, Bytes end) noexcept nogil:
    cdef Span result
    result.start = start
    result.end = end
    return result


cdef inline Span span_at(const void* start, Py_ssize_t length) noexcept nogil:
    return span(<Bytes>start, <Bytes>start + length)


cdef inline Span word(const char* text) noexcept nogil:
    return span_at(text, strlen(text))


cdef inline Span span_of(bytes data):
    """The caller keeps `data` alive."""
    return span_at(<const char*>data, len(data))


cdef inline Py_ssize_t length_of(Span text) noexcept nogil:
    return text.end - text.start


cdef inline bytes to_bytes(Span text):
    return (<const char*>text.start)[:length_of(text)]


cdef inline bint is_space(uint8_t byte) noexcept nogil:
    """HTML's whitespace, and CR, which the standard turns into LF before it tokenizes."""
    return byte <= c' ' and (0x100003600ULL >> byte) & 1


cdef inline bint is_alpha(uint8_t byte) noexcept nogil:
    return <uint8_t>((byte | 0x20) - c'a') < 26


cdef inline bint is_digit(uint8_t byte) noexcept nogil:
    return <uint8_t>(byte - c'0') < 10


cdef inline bint is_hex_digit(uint8_t byte) noexcept nogil:
    return is_digit(byte) or <uint8_t>((byte | 0x20) - c'a') < 6


cdef inline bint is_alphanumeric(uint8_t byte) noexcept nogil:
    return is_alpha(byte) or is_digit(byte)


cdef inline bint is_continuation(uint8_t byte) noexcept nogil:
    """Whether a byte of UTF-8 is inside a character rather than at its start."""
    return byte & 0xC0 == 0x80


cdef inline uint8_t to_lower(uint8_t byte) noexcept nogil:
    return byte | 0x20 if <uint8_t>(byte - c'A') < 26 else byte


cdef inline Bytes find_nul(Span text) noexcept nogil:
    """The first NUL, or the end. Over a whole page, memchr is faster than our own scans."""
    cdef Bytes nul = <Bytes>memchr(text.start, 0, length_of(text))
    return text.end if nul == NULL else nul


cdef inline Bytes skip_spaces(Bytes p, Bytes end) noexcept nogil:
    while p < end and is_space(p[0]):
        p += 1
    return p


cdef inline bint starts_with(Span text, Span prefix) noexcept nogil:
    return (
        length_of(text) >= length_of(prefix)
        and memcmp(text.start, prefix.start, length_of(prefix)) == 0
    )


cdef inline bint equal(Span left, Span right) noexcept nogil:
    return length_of(left) == length_of(right) and starts_with(left, right)


cdef inline bint equal_ignoring_case(Span text, Span lower_case) noexcept nogil:
    cdef Py_ssize_t index
    if length_of(text) != length_of(lower_case):
        return False
    for index in range(length_of(text)):
        if to_lower(text.start[index]) != lower_case.start[index]:
            return False
    return True


cdef inline Bytes find_text(Span text, Span wanted) noexcept nogil:
    """The first occurrence of `wanted`, or NULL."""
    cdef Bytes p = text.start
    cdef Bytes starts_end
    if length_of(wanted) == 0:
        return p
    if length_of(wanted) > length_of(text):
        return NULL
    starts_end = text.end - (length_of(wanted) - 1)
    while True:
        p = find_byte(p, starts_end, wanted.start[0])
        if p == starts_end:
            return NULL
        if p[length_of(wanted) - 1] == wanted.end[-1] and starts_with(span(p, text.end), wanted):
            return p
        p += 1
