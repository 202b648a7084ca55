cimport cython
from libc.stdint cimport int64_t

from streamhtml._base.buffer cimport Buffer
from streamhtml._base.interner cimport Interner
from streamhtml._base.spans cimport Span

cdef enum:
    NO_BASE = -1


@cython.final
cdef class Addresses:
    cdef str url, base
    cdef int64_t base_offset  # of the <base> element, or NO_BASE
    cdef bint is_after_base  # whether the last address was, and so what the leads stand for
    cdef Buffer cleaned
    cdef Interner leads
    cdef Buffer prefixes, prefix_ends  # what stands for each of the leads

    cdef int set_base(self, Span href, int64_t offset) except -1 with gil
    cdef int resolve(self, Span reference, int64_t offset, Buffer out) except -1 nogil


cdef bint has_refused_scheme(Span reference) noexcept nogil
