# Scans a tag's source for a few letters, which spares most tags the splitting of their attributes.
# All of it is inlined, and compilers vectorize the loops over a block.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from streamhtml._base.spans cimport Bytes, Span, find_byte, length_of, starts_with, word

cdef enum:
    SCAN_BLOCK = 16
    SHORTEST_WITH_CLUE = 6  # as in "hidden"

# What a tag may have.
cdef enum:
    HIDING_CLUE = 1  # `hidden` or `popover`
    STYLE_CLUE = 2
    FORMULA_CLUE = 4  # a class with "math" or "katex"


cdef inline void add_clues(Bytes block, uint8_t* found, bint with_formulas) noexcept nogil:
    cdef uint8_t a, b, c
    cdef int index
    for index in range(<int>SCAN_BLOCK):
        a, b, c = block[index] | 0x20, block[index + 1] | 0x20, block[index + 2] | 0x20
        found[index] |= (a == c'i') & (b == c'd') & (c == c'd') | (
            (a == c'p') & (b == c'o') & (c == c'v')
        )
        found[index] |= -((a == c'y') & (b == c'l')) & STYLE_CLUE
        if with_formulas:
            found[index] |= FORMULA_CLUE & -(
                ((a == c'm') | (a == c'k')) & (b == c'a') & (c == c't')
            )


cdef inline uint8_t clues_in(Span attributes, bint with_formulas) noexcept nogil:
    cdef uint8_t padded[<int>SCAN_BLOCK + 2]
    cdef uint8_t found[<int>SCAN_BLOCK]
    cdef Bytes last = padded
    if length_of(attributes) < SHORTEST_WITH_CLUE:
        return 0
    memset(found, 0, SCAN_BLOCK)
    if length_of(attributes) < SCAN_BLOCK + 2:
        memset(padded, 0, sizeof(padded))
        memcpy(padded, attributes.start, length_of(attributes))
    else:
        last = attributes.end - (SCAN_BLOCK + 2)
        while attributes.start < last:
            add_clues(attributes.start, found, with_formulas)
            attributes.start += SCAN_BLOCK
    add_clues(last, found, with_formulas)
    return union_of(found)


cdef inline uint8_t union_of(const uint8_t* block) noexcept nogil:
    cdef uint64_t halves[2]
    memcpy(halves, block, SCAN_BLOCK)
    halves[0] |= halves[1]
    halves[0] |= halves[0] >> 32
    halves[0] |= halves[0] >> 16
    return <uint8_t>(halves[0] | halves[0] >> 8)


cdef inline Span after_first_href(Span attributes) noexcept nogil:
    """An address is most of a link's tag, and its end is found faster than any clue."""
    cdef Span start = word(' href="')
    if starts_with(attributes, start):
        attributes.start = find_byte(attributes.start + length_of(start), attributes.end, c'"')
    return attributes
