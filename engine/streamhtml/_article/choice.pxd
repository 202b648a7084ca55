cimport cython
from libc.stdint cimport int32_t, uint8_t

from streamhtml._article.measures cimport Measures

# A part's place among lists, tables and code, which this module calls structures.
cdef struct Role:
    int32_t structure, item  # the nearest structure and the nearest item or cell, or NONE
    int32_t own_blocks  # of an item, outside the items nested in it
    bint has_header  # of a table
    bint is_layout  # of a structure: it arranges the page, rather than being one piece of content
    bint is_whole  # it is kept or dropped as a whole, or is inside a structure that is


@cython.final
cdef class Choice:
    cdef Measures m
    cdef const float* probabilities
    cdef Role* roles
    cdef uint8_t* is_kept  # for each block
    cdef int32_t* running  # how many blocks before each are kept, and then how many in all
    cdef readonly double expected_size  # of the main content, by the probabilities
    cdef readonly double best  # the highest probability
    cdef readonly int32_t first, last  # the blocks at the ends of the content, or NONE

    cdef inline int32_t kept_within(self, int32_t part) noexcept nogil:
        return (
            self.running[self.m.outline.parts[part].end_block]
            - self.running[self.m.outline.parts[part].first_block]
        )
