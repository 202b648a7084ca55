"""Gives each block the probability that it is main content."""

from cpython.array cimport array
from libc.stdint cimport int32_t

from streamhtml._article.context cimport Context, context_of
from streamhtml._article.features cimport put_features
from streamhtml._article.measures cimport Measures
from streamhtml._article.trees cimport LANES, Cursor, Tile, Trees

#: A block that the first trees score below this keeps that score. Most menus' items do.
CLEARLY_OUT = 0.02

cdef enum:
    STEPS_PER_BLOCK = 100


cdef inline Cursor describe(Cursor cursor, Measures m, Context context, int32_t block) noexcept:
    cursor = put_features(cursor, m, block)
    return cursor if context is None else context.put_features(cursor, block)


def score_blocks(Measures m not None, Trees first not None, Trees second not None):
    """Returns an array of floats."""
    cdef Tile* tile = <Tile*>m.allocate(1, sizeof(Tile))
    cdef array early = array("f", [1]) * m.outline.block_count
    apply_trees(m, first, None, tile, early.data.as_floats)
    cdef array final = early[:]
    apply_trees(m, second, context_of(m, early.data.as_floats), tile, final.data.as_floats)
    return final


cdef int apply_trees(
    Measures m, Trees trees, Context context, Tile* tile, float* probabilities
) except -1:
    """Scores again the blocks that are not clearly out."""
    cdef int32_t blocks[<int>LANES]
    cdef float scores[<int>LANES]
    cdef float lowest = CLEARLY_OUT
    cdef int32_t lane, filled = 0, block = 0
    while block < m.outline.block_count:
        while filled < LANES and block < m.outline.block_count:
            if probabilities[block] >= lowest:
                describe(tile.values + filled, m, context, block)
                blocks[filled] = block
                filled += 1
            block += 1
        m.outline.meter.spend(filled * STEPS_PER_BLOCK)
        if filled:
            trees.score(tile, filled, scores)
        for lane in range(filled):
            probabilities[blocks[lane]] = scores[lane]
        filled = 0
    return 0


def features_for_training(Measures m not None, array early=None):
    """Each block's features in turn. Given the first trees' scores, they are the second's."""
    cdef Tile* tile = <Tile*>m.allocate(1, sizeof(Tile))
    cdef Context context = None
    cdef bytearray rows = bytearray()
    cdef int32_t block
    if early is not None:
        if early.typecode != "f" or len(early) != m.outline.block_count:
            raise ValueError("there must be one score for each block")
        context = context_of(m, early.data.as_floats)
    for block in range(m.outline.block_count):
        rows += tile.values[:describe(tile.values, m, context, block) - tile.values][::LANES]
    return rows
