"""Remembers which selectors have matched in a crawl, in a fixed amount of memory.

Each has one bit, chosen by its hash. So among very many, one that never matched may pass for one
that has, and go unreported. The opposite cannot happen.
"""

cdef enum:
    BITS = 1 << 23


cdef inline size_t bit_of(str selector) except? 0:
    if selector is None:
        raise TypeError("a selector is a str")
    return <size_t>hash(selector) % BITS


cdef class Ledger:
    """`unmatched` is for a subclass to fill. Its forget() is called when one of those matches."""

    def __cinit__(self):
        self.bits = bytearray(BITS // 8)
        self.unmatched = {}

    cpdef bint has_matched(self, str selector) except -1:
        cdef size_t bit = bit_of(selector)
        return (<unsigned char>self.bits[bit // 8] >> bit % 8) & 1

    cpdef int note_match(self, str selector) except -1:
        cdef size_t bit = bit_of(selector)
        self.bits[bit // 8] |= 1 << bit % 8
        if selector in self.unmatched:
            (<object>self).forget(selector)
        return 0
