cdef class Ledger:
    cdef bytearray bits
    cdef readonly dict unmatched

    cpdef bint has_matched(self, str selector) except -1
    cpdef int note_match(self, str selector) except -1
