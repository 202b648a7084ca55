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
# This is enough for a list that has kept text on both sides.
cdef double THRESHOLD_BETWEEN = 0.1

cdef enum:
    # A list or a table is layout if an item has more blocks than this, or a cell more text.
    MOST_BLOCKS_IN_ITEM = 3
    LARGEST_CELL = 1000
    # Less text than this is a notice such as "Loading", if the page has scripts.
    SHORTEST_CONTENT = 50
    LONGEST_NOTICE = 400
    FEWEST_WORDS_IN_SENTENCE = 4
    FEWEST_WORDS_IN_TEASER = 7
    LONGEST_LABEL = 32  # in bytes

cdef object ASKS_TO_ENABLE = re.compile("enable|disable|turn|need|requir|a[ck]tiv|habilit")

cdef Hints HEADING = vocabulary.hints("heading")
cdef Hints EMBED = vocabulary.hints("embed")
cdef Hints NOSCRIPT = vocabulary.hints("noscript")
cdef Hints POPUP = vocabulary.hints("popup")
cdef Hints FURNITURE = vocabulary.hints("nav footer popup")
cdef Hints CLUTTER = vocabulary.hints(vocabulary.CLUTTER)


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
        count_kept(self)
        keep_headings_with_their_text(self)
        count_kept(self)
        if has_scripts and is_shell(self):
            memset(self.is_kept, False, count)
            count_kept(self)
        self.probabilities = NULL


cdef inline bint is_structure(const Part* part) noexcept:
    """A post from another site that the text quotes is kept whole too."""
    if part.name == TAG_BLOCKQUOTE:
        return part.purpose.hints & EMBED != 0
    return part.name in (TAG_UL, TAG_OL, TAG_DL, TAG_TABLE, TAG_PRE)


cdef int find_structures(Choice c) except -1:
    cdef const Part* parts = c.m.outline.parts
    cdef int32_t index
    cdef Role* role
    c.roles = <Role*>c.m.allocate(c.m.outline.part_count, sizeof(Role))
    c.roles[0].structure = c.roles[0].item = NONE
    for index in range(c.m.outline.part_count):
        role = &c.roles[index]
        role[0] = c.roles[max(parts[index].parent, 0)]
        if is_structure(&parts[index]):
            role.structure, role.item = index, NONE
        elif parts[index].name in (TAG_LI, TAG_DT, TAG_DD, TAG_TD, TAG_TH):
            role.item = index
    for index in range(c.m.outline.block_count):
        role = &c.roles[c.m.outline.blocks[index].box]
        if role.structure != NONE:
            c.roles[role.structure if role.item == NONE else role.item].own_blocks += 1
    for index in reversed(range(c.m.outline.part_count)):
        mark_layout(c, index)
    return 0


cdef inline void mark_layout(Choice c, int32_t index) noexcept:
    """Passes on what a part says of the structure around it. Its descendants have done so."""
    cdef const Part* part = &c.m.outline.parts[index]
    cdef Role* role = &c.roles[index]
    if role.own_blocks > MOST_BLOCKS_IN_ITEM or (
        part.name == TAG_TD and c.m.within(index).size > LARGEST_CELL
    ):
        if role.structure != NONE and c.m.outline.parts[role.structure].name != TAG_PRE:
            c.roles[role.structure].is_layout = True
    cdef int32_t outer = c.roles[part.parent].structure if index else NONE
    if role.structure == index and outer != NONE:
        if role.is_layout or part.name == TAG_TABLE == c.m.outline.parts[outer].name:
            c.roles[outer].is_layout = True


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


cdef void count_kept(Choice c) noexcept:
    cdef int32_t block
    c.first = c.last = NONE
    for block in range(c.m.outline.block_count):
        c.running[block + 1] = c.running[block] + c.is_kept[block]
        if c.is_kept[block]:
            c.first = block if c.first == NONE else c.first
            c.last = block


cdef int32_t kept_near(Choice c, int32_t block, int step) noexcept:
    """The first kept one of two blocks from `block` on, or NONE."""
    for _ in range(2):
        if 0 <= block < c.m.outline.block_count and c.is_kept[block]:
            return block
        block += step
    return NONE


cdef double threshold_for(Choice c, int32_t index, double threshold) noexcept:
    """The threshold of a structure, which is lower if kept text surrounds or introduces it."""
    cdef const Part* part = &c.m.outline.parts[index]
    cdef Amounts amounts = c.m.within(index)
    cdef int32_t before = kept_near(c, part.first_block - 1, -1)
    cdef bint is_amid_text = before != NONE and kept_near(c, part.end_block, 1) != NONE
    if before == NONE or c.m.settings[index].hints & CLUTTER:
        return threshold
    if 2 * amounts.linked >= amounts.size:
        # Links are content under a heading that is, such as "Sources".
        is_introduced = before == part.first_block - 1 and c.m.outline.hints_of(before) & HEADING
        return 0 if is_amid_text and is_introduced else threshold
    if part.name in (TAG_UL, TAG_OL):
        return min(threshold, THRESHOLD_BETWEEN) if is_amid_text else threshold
    return 0 if is_amid_text or c.m.group_of(before) == c.m.settings[index].wider else threshold


cdef void keep_structures_whole(Choice c, double threshold) noexcept:
    cdef int32_t index, block
    cdef const Part* part
    cdef double mass
    cdef bint is_kept
    for index in range(c.m.outline.part_count):
        part = &c.m.outline.parts[index]
        if index and c.roles[part.parent].is_whole:
            c.roles[index].is_whole = True
        elif c.roles[index].structure == index and not c.roles[index].is_layout:
            if part.first_block <= c.m.headline < part.end_block:
                continue
            c.roles[index].is_whole = True
            mass = 0
            for block in range(part.first_block, part.end_block):
                mass += c.probabilities[block] * c.m.wordings[block].size
            is_kept = mass > threshold_for(c, index, threshold) * c.m.within(index).size
            memset(c.is_kept + part.first_block, is_kept, part.end_block - part.first_block)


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


cdef int is_shell(Choice c) except -1:
    """Whether all that was kept is what a page shows until its scripts have run."""
    cdef int32_t block
    cdef double size = 0, linked = 0, content = 0
    cdef bint has_sentence = False
    for block in range(c.m.outline.block_count):
        if c.is_kept[block]:
            size += c.m.wordings[block].size
            linked += c.m.wordings[block].linked
            if size < LONGEST_NOTICE and not is_notice(c, block):
                content += c.m.wordings[block].size
                has_sentence |= is_sentence(c, block)
    if c.best < UNLIKELY and 2 * linked > size:
        return True
    return size < LONGEST_NOTICE and content < SHORTEST_CONTENT and not has_sentence


cdef int is_notice(Choice c, int32_t block) except -1:
    cdef Hints hints = c.m.outline.hints_of(block)
    if hints & NOSCRIPT or hints & FURNITURE and c.probabilities[block] < LIKELY:
        return True
    cdef str text = to_str(c.m.outline.text_of(block)).lower()
    return "javascript" in text and ASKS_TO_ENABLE.search(text) is not None


cdef inline bint is_sentence(Choice c, int32_t block) noexcept:
    """One that ends with "..." is more likely a request to wait."""
    cdef const Wording* wording = &c.m.wordings[block]
    return (
        wording.words >= FEWEST_WORDS_IN_SENTENCE
        and wording.last_kind == FULL_STOP
        and wording.shares[<int>FULL_STOP] < 3
    )
