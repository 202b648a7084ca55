"""Scores blocks with boosted decision trees."""

import struct

cimport cython
from libc.math cimport expf
from libc.string cimport memset

cdef extern from "descend.h" nogil:
    ctypedef struct Split "sh_split":
        pass
    void descend "sh_descend"(const Split* splits, int count, const uint8_t* tile, uint8_t* leaves)

#: A split's feature, its threshold, its first leaf, and how many leaves its left side has.
SPLIT = struct.Struct("<H3B")
#: A leaf's value is its log-odds times this.
LEAF_SCALE = 2048


@cython.final
cdef class Trees:
    """`values` has each tree's leaves in turn. `splits` has one split fewer for each tree."""

    def __cinit__(self, bytes splits not None, values, int32_t leaves):
        self.splits = splits
        self.values = array("h", values)
        self.leaves = leaves
        self.count = len(values) // max(leaves, 1)
        if len(splits) != self.count * (leaves - 1) * SPLIT.size or not 1 < leaves < 256:
            raise ValueError("the trees' splits do not match their leaves")
        for feature, _, first, left_leaves in SPLIT.iter_unpack(splits):
            if feature >= MOST_FEATURES or first + left_leaves >= leaves:
                raise ValueError("a split leads outside its tree")

    cdef void score(self, const Tile* tile, int filled, float* probabilities) noexcept:
        """Gives the probability that each of the tile's first blocks is main content."""
        cdef const Split* splits = <const Split*><const char*>self.splits
        cdef const short* values = self.values.data.as_shorts
        cdef int32_t sums[<int>LANES]
        cdef uint8_t reached[<int>LANES]
        cdef int lane
        memset(sums, 0, sizeof(sums))
        for _ in range(self.count):
            descend(splits, self.leaves - 1, tile.values, reached)
            for lane in range(filled):
                sums[lane] += values[reached[lane]]
            splits += self.leaves - 1
            values += self.leaves
        for lane in range(filled):
            probabilities[lane] = 1 / (1 + expf(-sums[lane] / SCALE))


cdef float SCALE = LEAF_SCALE
