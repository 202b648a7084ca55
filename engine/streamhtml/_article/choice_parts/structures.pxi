# Keeps or drops each list, table and block of code as a whole, unless it is the page's layout.

# This is enough for a list that has kept text on both sides.
cdef double THRESHOLD_BETWEEN = 0.1

cdef enum:
    # A list or a table is layout if an item has more blocks than this, or a cell more text.
    MOST_BLOCKS_IN_ITEM = 3
    LARGEST_CELL = 1000
    ROOM_UNDER_A_HEADER = 3  # times as much, since few layouts have header cells

cdef Hints EMBED = vocabulary.hints("embed")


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
    for index in range(c.m.outline.part_count):
        if parts[index].name == TAG_TH and c.roles[index].structure != NONE:
            c.roles[c.roles[index].structure].has_header = True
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
    if role.structure == NONE or c.m.outline.parts[role.structure].name == TAG_PRE:
        return
    cdef int room = ROOM_UNDER_A_HEADER if c.roles[role.structure].has_header else 1
    if role.own_blocks > room * MOST_BLOCKS_IN_ITEM or (
        part.name == TAG_TD and c.m.within(index).size > room * LARGEST_CELL
    ):
        c.roles[role.structure].is_layout = True
    cdef int32_t outer = c.roles[part.parent].structure if index else NONE
    if role.structure == index and outer != NONE:
        if role.is_layout or part.name == TAG_TABLE == c.m.outline.parts[outer].name:
            c.roles[outer].is_layout = True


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
