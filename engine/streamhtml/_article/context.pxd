cimport cython
from libc.stdint cimport int32_t

from streamhtml._article.measures cimport Measures
from streamhtml._article.trees cimport Cursor

# Sums over some blocks. Their mass is their size, each block's times its probability.
cdef struct Tally:
    double mass, probability


@cython.final
cdef class Context:
    cdef Measures m
    cdef const float* probabilities
    cdef Tally* running  # over the blocks before each, and then over all
    cdef Tally* styles
    cdef Tally* shapes
    cdef int32_t* previous  # for each block, the nearest likely paragraph on that side, or NONE
    cdef int32_t* following
    cdef int32_t* junctions  # for each part, the nearest one that has some of the core too
    cdef int32_t core  # the smallest part with more than half of the mass
    cdef int32_t frame  # and the smallest with nearly all of it
    cdef double best_style  # the mass of the heaviest family
    cdef float best  # the highest probability

    cdef Cursor put_features(self, Cursor cursor, int32_t block) noexcept


cdef Context context_of(Measures m, const float* probabilities)
