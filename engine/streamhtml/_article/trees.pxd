cimport cython
from cpython.array cimport array
from libc.stdint cimport int32_t, uint8_t

cdef enum:
    LANES = 64  # how many blocks are scored at once, as in descend.h
    MOST_FEATURES = 512

# The features of LANES blocks: all the values of one feature, and then those of the next.
cdef struct Tile:
    uint8_t values[<int>MOST_FEATURES * <int>LANES]

# Where the next feature of one block is written.
ctypedef uint8_t* Cursor


@cython.final
cdef class Trees:
    cdef bytes splits
    cdef array values
    cdef int32_t count, leaves

    cdef void score(self, const Tile* tile, int filled, float* probabilities) noexcept


cdef inline void put(Cursor* cursor, uint8_t value) noexcept nogil:
    cursor[0][0] = value
    cursor[0] += LANES
