# Writes the cells that a Grid has gathered, as a GFM table or as paragraphs.
#
# A cell's text is inline Markdown, in which CELL_PARAGRAPH ends each paragraph.

cdef enum:
    CELL_PARAGRAPH = 0x0D  # a carriage return, which inline content never has
    # These keep the output in proportion to the page, whatever its cells span.
    SLOTS_PER_CELL = 16
    LONGEST_REPEATED_CELL = 256
    REPEATS_PER_BYTE = 8
    ALLOWANCE = 1024  # of slots, and of repeated bytes, for even the smallest table


cdef int write_table(Blocks blocks, Grid grid) except -1 nogil:
    """The first row is the header, since GFM has no table without one."""
    cdef int64_t x, y, repeats_left = REPEATS_PER_BYTE * <int64_t>grid.text.size + ALLOWANCE
    cdef int64_t max_slots = SLOTS_PER_CELL * <int64_t>grid.cell_count() + ALLOWANCE
    cdef int32_t index
    cdef Span text
    if not grid.text.size:
        return 0
    if not grid.form(max_slots, blocks.meter):
        return write_cells_as_paragraphs(blocks, grid)
    blocks.start_block()
    for y in range(grid.height):
        if y:
            blocks.next_line()
        blocks.out.append_byte(c'|')
        for x in range(grid.width):
            index = grid.cell_at(x, y)
            text = word("") if index == NO_CELL else grid.text_of(index)
            if (x and grid.cell_at(x - 1, y) == index) or (y and grid.cell_at(x, y - 1) == index):
                if length_of(text) > min(repeats_left, <int64_t>LONGEST_REPEATED_CELL):
                    text = word("")
                repeats_left -= length_of(text)
            append_cell(blocks.out, text)
        if y == 0:
            blocks.next_line()
            blocks.out.append_byte(c'|')
            for x in range(grid.width):
                blocks.out.append(word(" --- |"))
    return 0


cdef int append_cell(Buffer out, Span text) except -1 nogil:
    cdef Bytes p
    out.append_byte(c' ')
    if not length_of(text):
        out.append_byte(c' ')
    while text.start < text.end:
        p = find_any(text.start, text.end, c'|', c'\n', CELL_PARAGRAPH)
        out.append(span(text.start, p))
        out.append(word("\\|") if p[0] == c'|' else word(" "))
        text.start = p + 1
    return out.append_byte(c'|')


cdef int write_cells_as_paragraphs(Blocks blocks, Grid grid) except -1 nogil:
    cdef Span rest = grid.text.since(0)
    cdef Bytes end
    while rest.start < rest.end:
        end = find_byte(rest.start, rest.end, CELL_PARAGRAPH)
        blocks.write_paragraph(span(rest.start, end))
        rest.start = end + 1
    return 0
