"""Decides from the blocks' probabilities which of them are kept."""

import re

cimport cython
from cpython.array cimport array
from libc.string cimport memset

from streamhtml._article.measures cimport Amounts, Wording
from streamhtml._article.outline cimport NONE, Block, Part
from streamhtml._article.purposes cimport Hints
from streamhtml._article.words cimport FULL_STOP
from streamhtml._tokenizer.tags cimport (
    TAG_BLOCKQUOTE,
    TAG_DD,
    TAG_DL,
    TAG_DT,
    TAG_LI,
    TAG_OL,
    TAG_PRE,
    TAG_TABLE,
    TAG_TD,
    TAG_TH,
    TAG_UL,
)
from streamhtml._tokenizer.text cimport to_str

from streamhtml._article import vocabulary

cdef double UNLIKELY = 0.3, LIKELY = 0.8

cdef enum:
    FEWEST_WORDS_IN_TEASER = 7
    LONGEST_LABEL = 32  # in bytes

cdef Hints HEADING = vocabulary.hints("heading")
cdef Hints BYLINE = vocabulary.hints("author date published updated")
cdef Hints POPUP = vocabulary.hints("popup")
cdef Hints CLUTTER = vocabulary.hints(vocabulary.CLUTTER)

include "choice_parts/structures.pxi"
include "choice_parts/shells.pxi"


@cython.final
cdef class Choice:
    """`probabilities` is an array of floats, with one for each block."""

    def __cinit__(self, Measures m not None, array probabilities not None, bint has_scripts):
        cdef int32_t count = m.outline.block_count
        if probabilities.typecode != "f" or len(probabilities) != count:
            raise ValueError("there must be one probability for each block")
        self.m = m
        self.probabilities = probabilities.data.as_floats
        self.is_kept = <uint8_t*>m.allocate(count, 1)
        self.running = <int32_t*>m.allocate(count + 1, sizeof(int32_t))
        find_structures(self)
        cdef double threshold = keep_likely_blocks(self)
        keep_structures_whole(self, threshold)
        drop_opening_bylines(self)
        count_kept(self)
        keep_headings_with_their_text(self)
        count_kept(self)
        if has_scripts and is_shell(self):
            memset(self.is_kept, False, count)
            count_kept(self)
        self.probabilities = NULL


cdef inline bint may_be_content(Choice c, int32_t block) noexcept:
    """The headline, with any copy of it, is the article's title. A hidden dialog stays hidden."""
    if c.m.headline != NONE and c.m.wordings[block].text == c.m.wordings[c.m.headline].text:
        return False
    return not (c.m.outline.includes_hidden and c.m.outline.hints_of(block) & POPUP)


cdef inline bint is_teaser(Choice c, int32_t index) noexcept:
    """Whether it is only a label and a linked headline, as after "Read more:"."""
    cdef const Block* block = &c.m.outline.blocks[index]
    return (
        0 < block.label_bytes <= LONGEST_LABEL
        and block.linked_bytes >= 0.9 * (block.text_end - block.text_start - block.label_bytes)
        and c.m.wordings[index].words >= FEWEST_WORDS_IN_TEASER
        and c.probabilities[index] < LIKELY
    )


cdef double keep_likely_blocks(Choice c) noexcept:
    """Returns the threshold.

    A block raises a choice's F1 if its probability is more than half of that F1. So the threshold
    is lower on a page where the model is unsure. It is found by a few rounds of that rule.
    """
    cdef int32_t block
    cdef double kept_size, kept_mass, threshold
    for block in range(c.m.outline.block_count):
        c.is_kept[block] = may_be_content(c, block) and not is_teaser(c, block)
        if c.is_kept[block]:
            c.best = max(c.best, c.probabilities[block])
            c.expected_size += c.probabilities[block] * c.m.wordings[block].size
    threshold = c.best / 2
    for _ in range(2):
        kept_size = kept_mass = 0
        for block in range(c.m.outline.block_count):
            if c.is_kept[block] and c.probabilities[block] > threshold:
                kept_size += c.m.wordings[block].size
                kept_mass += c.probabilities[block] * c.m.wordings[block].size
        threshold = kept_mass / max(kept_size + c.expected_size, 1.0)
    for block in range(c.m.outline.block_count):
        c.is_kept[block] &= c.probabilities[block] > threshold
    return threshold


cdef void drop_opening_bylines(Choice c) noexcept:
    """The model keeps some of these on a short page, though their markup says what they are."""
    cdef int32_t index
    cdef const Block* block
    for index in range(c.m.outline.block_count):
        if c.is_kept[index]:
            block = &c.m.outline.blocks[index]
            if c.m.wordings[index].prose or c.roles[block.box].is_whole:
                return
            if not c.m.settings[block.owner].hints & BYLINE or not has_prose_after(c, index):
                return
            c.is_kept[index] = False


cdef inline bint has_prose_after(Choice c, int32_t block) noexcept:
    return c.m.running[block + 1].prose < c.m.total().prose


cdef void count_kept(Choice c) noexcept:
    cdef int32_t block
    c.first = c.last = NONE
    for block in range(c.m.outline.block_count):
        c.running[block + 1] = c.running[block] + c.is_kept[block]
        if c.is_kept[block]:
            c.first = block if c.first == NONE else c.first
            c.last = block


cdef void keep_headings_with_their_text(Choice c) noexcept:
    """A heading is kept if the text that it leads to is, unless it looks like a link elsewhere.

    One that would end the content has lost its text, and so is dropped.
    """
    cdef int32_t block, box
    if c.last > c.first and is_lone_heading(c, c.last):
        c.is_kept[c.last] = False
    for block in reversed(range(c.first + 1, c.last)):
        box = c.m.outline.blocks[block].box
        if c.m.outline.hints_of(block) & HEADING and may_be_content(c, block):
            if c.is_kept[block + 1] and not c.roles[box].is_whole and is_heading_of_next(c, block):
                c.is_kept[block] = True


cdef inline bint is_lone_heading(Choice c, int32_t block) noexcept:
    """A linked or a long heading may be content by itself, as in a listing."""
    return (
        c.m.outline.hints_of(block) & HEADING
        and not c.roles[c.m.outline.blocks[block].box].is_whole
        and not c.m.outline.blocks[block].links
        and c.m.wordings[block].prose == 0
    )


cdef inline bint is_heading_of_next(Choice c, int32_t block) noexcept:
    cdef const Part* group = &c.m.outline.parts[c.m.group_of(block)]
    return (
        block + 1 < group.end_block
        and c.m.outline.blocks[block].linked_bytes == c.m.outline.blocks[block].local_bytes
        and not c.m.settings[c.m.outline.blocks[block].owner].hints & CLUTTER
    )
