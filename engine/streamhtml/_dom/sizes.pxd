cimport cython
from libc.stdint cimport int64_t

from streamhtml._base.buffer cimport Buffer
from streamhtml._dom.arena cimport Arena
from streamhtml._dom.columns cimport Node

cdef enum:
    # Measuring costs about as much as writing the page once, so it waits for several times that.
    PAGES_BEFORE_MEASURING = 8
    BYTES_BEFORE_MEASURING = 1 << 20


cdef inline bint results_overlap(Arena arena, int64_t result_size) noexcept:
    """Whether a call has made so much of one page that the rest is worth measuring first."""
    return result_size > BYTES_BEFORE_MEASURING + PAGES_BEFORE_MEASURING * arena.source_length


@cython.final
cdef class Sizes:
    cdef Buffer table

    cdef int64_t of(self, Node node) noexcept
