# A quick test that a tag lacks an attribute, which avoids parsing the tag's attributes.

from libc.string cimport memcpy

cdef extern from *:
    const uint64_t EVERY_BYTE "0x0101010101010101ULL"


cdef inline bint may_contain(Span text, Span name) noexcept:
    """False only if `name` is not in `text`.

    It searches for the name's first three letters in either case, eight positions at a time.
    """
    cdef Bytes p = text.start
    cdef uint64_t found = 0
    if length_of(text) < 10 or length_of(name) < 3:
        return True
    while text.end - p > 10:
        found |= places_of(p, name.start)
        p += 8
    return found | places_of(text.end - 10, name.start) != 0


cdef inline uint64_t places_of(Bytes p, Bytes letters) noexcept:
    """Not 0 if the three letters start in the eight bytes at `p`. The bit for case is ignored."""
    cdef uint64_t differences = EVERY_BYTE * 0xDF & (
        eight_bytes(p) ^ EVERY_BYTE * letters[0]
        | eight_bytes(p + 1) ^ EVERY_BYTE * letters[1]
        | eight_bytes(p + 2) ^ EVERY_BYTE * letters[2]
    )
    # Only subtracting 1 from a zero byte sets a top bit that was clear.
    return (differences - EVERY_BYTE) & ~differences & EVERY_BYTE * 0x80


cdef inline uint64_t eight_bytes(Bytes p) noexcept:
    cdef uint64_t value
    memcpy(&value, p, 8)
    return value
