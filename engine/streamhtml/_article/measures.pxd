cimport cython
from libc.stdint cimport int8_t, int32_t, uint8_t

from streamhtml._article.outline cimport Outline
from streamhtml._article.purposes cimport Hints
from streamhtml._article.words cimport KINDS
from streamhtml._base.buffer cimport Buffer

cdef enum:
    MOST_HINTS = 64

# What can be added up over a range of blocks. A size is in letters: see measures.pyx.
cdef struct Amounts:
    double size, linked
    double prose  # the unlinked size of the blocks that are long enough to be paragraphs
    double weight  # size times the lexicon's mean weight
    int32_t paragraphs, headings, linked_headings, stops
    int32_t comments  # blocks with that hint

# What is known of one block's text.
cdef struct Wording:
    int32_t size, linked, prose, words
    int32_t style, shape, text  # the indexes of its three families
    uint8_t shares[<int>KINDS]  # of each kind of character
    uint8_t first_kind, last_kind, capitalized
    uint8_t in_title, of_title, in_description
    int8_t first_weight, last_weight, mean_weight, lowest_weight

# The blocks that have the same path from the root, or the same text.
cdef struct Family:
    int32_t count, first, last
    double size, linked, prose

# A part's place among the others.
cdef struct Setting:
    Hints hints  # its own, and those of the ancestors that only wrap it
    int32_t wider  # the nearest ancestor with more blocks, or the root
    int32_t depth  # in steps to a wider part
    int32_t style, shape  # the numbers of its paths, with and without classes
    float own_prose  # in it, its children and less of it in deeper parts
    int8_t lowest, highest  # the weights of its names, with those of its wrappers
    int8_t lowest_around  # and with those of all ancestors that are a small part of the page
    int8_t highest_around


@cython.final
cdef class Measures:
    cdef Outline outline
    cdef Wording* wordings
    cdef Amounts* running  # the sum over the blocks before each, and then over all
    cdef Setting* settings
    cdef Family* styles
    cdef Family* shapes
    cdef Family* texts
    cdef int32_t path_count  # the size of `styles` and of `shapes`
    cdef int32_t* style_counts  # how many parts have each path
    cdef uint8_t* enclosures  # for each part and hint: see enclosures_of()
    cdef readonly int32_t headline  # a block, or NONE
    cdef int32_t densest  # the part with the most prose of its own
    cdef int32_t story  # the smallest part with the headline and a few paragraphs after it
    cdef int32_t* story_junctions
    cdef uint8_t genre
    cdef list buffers

    cdef void* allocate(self, Py_ssize_t count, Py_ssize_t size) except NULL
    cdef int32_t* junctions_with(self, int32_t target) except NULL

    cdef inline int32_t group_of(self, int32_t block) noexcept nogil:
        """The innermost part that has this block and another, or the root."""
        cdef int32_t box = self.outline.blocks[block].box
        if self.outline.parts[box].end_block - self.outline.parts[box].first_block > 1:
            return box
        return self.settings[box].wider

    cdef inline Amounts between(self, int32_t first, int32_t end) noexcept nogil:
        cdef const Amounts* a = &self.running[max(first, 0)]
        cdef const Amounts* b = &self.running[min(end, self.outline.block_count)]
        return Amounts(
            b.size - a.size,
            b.linked - a.linked,
            b.prose - a.prose,
            b.weight - a.weight,
            b.paragraphs - a.paragraphs,
            b.headings - a.headings,
            b.linked_headings - a.linked_headings,
            b.stops - a.stops,
            b.comments - a.comments,
        )

    cdef inline Amounts within(self, int32_t part) noexcept nogil:
        return self.between(
            self.outline.parts[part].first_block, self.outline.parts[part].end_block
        )

    cdef inline const Amounts* total(self) noexcept nogil:
        return &self.running[self.outline.block_count]

    cdef inline uint8_t* enclosures_of(self, int32_t part) noexcept nogil:
        """For each hint, how much of the page the nearest part with it holds, or 0 for none."""
        return self.enclosures + <Py_ssize_t>part * MOST_HINTS
