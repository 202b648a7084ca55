# Characters of UTF-8 that has been decoded, and so is valid. All of it is inlined.

from libc.stdint cimport uint8_t, uint32_t

from streamhtml._base.spans cimport Bytes, is_continuation


cdef inline bint is_collapsible(uint8_t byte) noexcept nogil:
    """The white space of CSS, which unlike HTML's has no form feed."""
    return byte <= c' ' and (0x100002600ULL >> byte) & 1


cdef inline int width_at(Bytes p) noexcept nogil:
    return 1 + (p[0] >= 0xC0) + (p[0] >= 0xE0) + (p[0] >= 0xF0)


cdef inline uint32_t character_at(Bytes p) noexcept nogil:
    cdef int index, width = width_at(p)
    cdef uint32_t character = p[0] if width == 1 else p[0] & (0x7F >> width)
    for index in range(1, width):
        character = character << 6 | p[index] & 0x3F
    return character


cdef inline Bytes previous_character(Bytes p) noexcept nogil:
    """The start of the character that ends at `p`."""
    p -= 1
    while is_continuation(p[0]):
        p -= 1
    return p
