# Leaves out the line numbers that a highlighter puts beside a block of code.
#
# They stand in a *gutter*: an element that is marked as one, holds nothing but numbers, and is in
# or next to code. Until all of that is known it is written as usual, and then it is taken back.
# Gutters inside a block of code are dealt with in code.pxi.

cdef enum Gutter:
    NO_GUTTER
    IN_BLOCK_GUTTER  # which follows a block of code
    IN_CELL_GUTTER  # a table's first cell
    AFTER_CELL_GUTTER  # If this cell holds code, the table is a *listing*, and is all code.

# Blocks of consecutive numbers. Before code, paragraphs are a gutter even if nothing marks them.
cdef struct Count:
    int64_t length, last
    int64_t revision  # of the blocks, after the last of them
    Checkpoint before

cdef const char* GUTTER_CLASSES = (
    b"ln lnt gutter rouge-gutter blob-num crayon-nums"
    b" hljs-ln-n hljs-ln-numbers pre-numbering urvanov-syntax-highlighter-nums"
)
cdef const char* CODE_CELL_CLASSES = (
    b"code blob-code crayon-code hljs-ln-code rouge-code urvanov-syntax-highlighter-code"
)


cdef bint has_gutter_class(Span classes) noexcept nogil:
    if has_any(classes, "code-line"):  # a whole line, to which a style adds the number
        return False
    return (
        contains(classes, "lineno")
        or contains(classes, "linenum")
        or contains(classes, "line-n")
        or contains(classes, "line_n")
        or has_any(classes, GUTTER_CLASSES)
    )


cdef int is_marked_as_gutter(Markdown m, const Element* element) except -1 nogil:
    """For an element at the start of a line of code. Some highlighters write only styles."""
    cdef Span value
    if not length_of(element.attributes) or element.name in (
        TAG_PRE, TAG_CODE, TAG_OL, TAG_LI, TAG_TABLE, TAG_TBODY, TAG_TR
    ):
        return False
    if m.attribute(element, "class", &value) and (
        has_gutter_class(value) or has_any(value, "select-none")
    ):
        return True
    m.attribute(element, "style", &value)
    return contains(value, "user-select:none") or contains(value, "user-select: none")


cdef bint is_numbering(Span text) noexcept nogil:
    cdef Bytes p = text.start
    while p < text.end:
        if not (is_digit(p[0]) or is_space(p[0]) or p[0] in b".:|" or character_at(p) == 0xA0):
            return False
        p += width_at(p)
    return True


cdef void check_gutter(Markdown m, Span text) noexcept nogil:
    if not is_numbering(text):
        m.gutter = NO_GUTTER
    elif length_of(trimmed(text)):
        m.gutter_has_numbers = True
        if m.gutter == AFTER_CELL_GUTTER:
            m.gutter = NO_GUTTER


cdef int start_block_gutter(Markdown m) noexcept nogil:
    if m.gutter != NO_GUTTER or m.table != NO_TABLE or not m.blocks.ends_with_code:
        return PLAIN
    m.blocks.save(&m.before_gutter)
    m.gutter = IN_BLOCK_GUTTER
    return BLOCK_GUTTER


cdef void end_block_gutter(Markdown m) noexcept nogil:
    if m.gutter == IN_BLOCK_GUTTER:
        m.blocks.restore(&m.before_gutter)
        m.gutter, m.count.length = NO_GUTTER, 0


cdef void extend_count(Markdown m, Span text) noexcept nogil:
    """Notes whether the block that is about to be written starts or continues a count."""
    cdef int64_t number
    cdef Bytes p = skip_spaces(text.start, text.end)
    cdef bint is_first = True
    cdef bint continues = m.count.length and m.count.revision == m.blocks.revision
    while p < text.end:
        number = 0
        while p < text.end and is_digit(p[0]) and number <= LARGEST_ITEM_NUMBER:
            number = 10 * number + (p[0] - c'0')
            p += 1
        if not continues or (is_first and number != m.count.last + 1):
            m.blocks.save(&m.count.before)
            m.count.length = 0
        continues, is_first = True, False
        if (p < text.end and not is_space(p[0])) or (m.count.length and number != m.count.last + 1):
            m.count.length = 0
            break
        m.count.length, m.count.last = m.count.length + 1, number
        p = skip_spaces(p, text.end)
    m.count.revision = m.blocks.revision + 1


cdef void take_back_count(Markdown m, Span code) noexcept nogil:
    """If it has a number for each line of the code that follows it."""
    cdef int64_t lines = 0
    if m.count.length < 2 or m.count.revision != m.blocks.revision:
        return
    while code.start < code.end:
        code.start = min(find_byte(code.start, code.end, c'\n'), code.end - 1) + 1
        lines += 1
    if lines == m.count.length:
        m.blocks.restore(&m.count.before)
    m.count.length = 0


cdef int meet_code(Markdown m) except -1 nogil:
    """For a <pre> that starts in or after a gutter. Returns whether that has made it a listing."""
    if m.gutter == AFTER_CELL_GUTTER and m.gutter_has_numbers and m.open_cells:
        return start_listing(m)
    if m.gutter != IN_CELL_GUTTER:
        m.gutter = NO_GUTTER
    return False


cdef int meet_cell(Markdown m, const Element* element) except -1 nogil:
    """Returns whether the cell has made its table a listing. A title may come before the gutter."""
    cdef Span classes
    cdef bint follows_gutter = m.gutter in (IN_CELL_GUTTER, AFTER_CELL_GUTTER)
    if not follows_gutter and m.grid.cell_count() > 1:
        return False
    m.attribute(element, "class", &classes)
    if follows_gutter and element.name == TAG_TD and has_any(classes, CODE_CELL_CLASSES):
        return start_listing(m)
    if length_of(classes) and has_gutter_class(classes):
        if not follows_gutter:
            m.gutter_start, m.gutter_has_numbers = m.grid.text.size, False
        m.gutter = IN_CELL_GUTTER
    else:
        m.gutter = AFTER_CELL_GUTTER if m.gutter == IN_CELL_GUTTER else NO_GUTTER
    return False


cdef int start_listing(Markdown m) except -1 nogil:
    """Reads the rest of the table as one block of code."""
    m.grid.text.size = m.gutter_start
    write_cells_as_paragraphs(m.blocks, m.grid)
    forget_table(m)
    m.in_code = True
    return True
