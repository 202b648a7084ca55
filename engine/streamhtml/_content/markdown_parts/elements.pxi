# What each element means in Markdown, beyond its box.

# Roles. That of a style is STYLED plus the Style.
cdef enum:
    PLAIN
    NOSCRIPT, PICTURE, PICTURE_SOURCE
    IMAGE, INPUT, ANCHOR
    WHOLE_FORMULA, MATH_IN_FORMULA, TEX_IN_FORMULA, TEX_TEXT
    BLOCK_GUTTER, CODE_GUTTER
    CODE_SPAN
    HEADING, CODE_BLOCK, RULE, QUOTATION, LIST, ITEM
    TABLE, FLATTENED_TABLE, ROW_GROUP, TABLE_ROW, TABLE_CELL
    STYLED

cdef uint32_t roles[<int>KNOWN_NAMES]
mark_names(roles, "a", ANCHOR)
mark_names(roles, "img", IMAGE)
mark_names(roles, "noscript", NOSCRIPT)
mark_names(roles, "picture", PICTURE)
mark_names(roles, "source", PICTURE_SOURCE)
mark_names(roles, "input", INPUT)
mark_names(roles, "math script", WHOLE_FORMULA)
mark_names(roles, "code kbd samp tt", CODE_SPAN)
mark_names(roles, "h1 h2 h3 h4 h5 h6", HEADING)
mark_names(roles, "listing plaintext pre xmp", CODE_BLOCK)
mark_names(roles, "hr", RULE)
mark_names(roles, "blockquote", QUOTATION)
mark_names(roles, "dir menu ol ul", LIST)
mark_names(roles, "li", ITEM)
mark_names(roles, "table", TABLE)
mark_names(roles, "tbody tfoot thead", ROW_GROUP)
mark_names(roles, "tr", TABLE_ROW)
mark_names(roles, "td th", TABLE_CELL)
mark_names(roles, "b strong", STYLED + <int>STRONG)
mark_names(roles, "em i", STYLED + <int>EMPHASIS)
mark_names(roles, "del s strike", STYLED + <int>STRUCK)
mark_names(roles, "sup", STYLED + <int>SUPERSCRIPT)
mark_names(roles, "sub", STYLED + <int>SUBSCRIPT)
mark_names(roles, "ins", STYLED + <int>INSERTED)


cdef inline int role_of(const Element* element) noexcept nogil:
    return roles[element.name] if element.name < KNOWN_NAMES else PLAIN


cdef inline bint may_have_role_by_class(Markdown m, const Element* element) noexcept nogil:
    return m.clues & FORMULA_CLUE or (m.blocks.ends_with_code and element.name in (TAG_DIV, TAG_UL))


cdef int enter_by_class(Markdown m, Box box, const Element* element) except -1 nogil:
    """Returns the role that its class gives the element, which is then started, or else PLAIN."""
    cdef Span classes
    m.attribute(element, "class", &classes)
    cdef Copy copy
    cdef bint is_tex_text = False
    if has_letters(classes, "mat") or contains(classes, "katex"):
        copy = copy_by_class(element, classes)
        if copy != NO_FORMULA:
            return start_formula(m, copy, box, element)
        is_tex_text = has_any(classes, TEX_CLASSES)
    if not is_tex_text and not (box == BLOCK and has_gutter_class(classes)):
        return PLAIN
    release(m)
    separate(m, box)
    return start_tex_text(m, classes) if is_tex_text else start_block_gutter(m)


cdef int start_role(Markdown m, int role, const Element* element) except -1 nogil:
    """Returns the role that end_role() must end, or PLAIN."""
    cdef Span href
    if role >= STYLED:
        return role if m.line.push_style(<Style>(role - STYLED)) else PLAIN
    if role == ANCHOR:
        if m.options.links and m.attribute(element, "href", &href):
            return ANCHOR if m.line.push_link(element.offset, href, m.addresses) else PLAIN
        return PLAIN
    if role == IMAGE:
        m.gutter = NO_GUTTER
        return add_image(m, element)
    if role < CODE_SPAN:
        return start_minor_role(m, role, element)
    if role == CODE_BLOCK and m.gutter != NO_GUTTER and meet_code(m):
        note_language(m, element)
        return PLAIN
    if role >= ROW_GROUP:
        return start_table_part(m, role, element)
    if role != CODE_SPAN and make_way_for_block(m, role):
        return start_block(m, role, element)
    if role in (CODE_SPAN, CODE_BLOCK):
        m.line.code_depth += 1
        return CODE_SPAN
    if role == TABLE:
        m.flattened_tables += 1
        return FLATTENED_TABLE
    return PLAIN


cdef int start_minor_role(Markdown m, int role, const Element* element) except -1 nogil:
    if role == NOSCRIPT:
        m.images.open_noscripts += 1
        return role
    if role == PICTURE:
        m.images.in_picture, m.images.source.size = True, 0
        return role
    if role == PICTURE_SOURCE:
        note_source(m, element)
    elif role == INPUT:
        note_checkbox(m, element)
    return PLAIN


cdef int start_block(Markdown m, int role, const Element* element) except -1 nogil:
    cdef int64_t start
    cdef Span classes
    if role == HEADING:
        m.heading_level = 1 + element.name - TAG_H1
    elif role == CODE_BLOCK:
        m.in_code = True
        m.attribute(element, "class", &classes)
        m.code.find_language(classes)
        m.code.may_be_gutter = has_gutter_class(classes)
    elif role == RULE:
        m.blocks.write_rule()
        return PLAIN
    elif role == TABLE:
        end_table(m)
        if not is_for_layout(m, element):
            m.table = UNDECIDED
    elif role == ITEM:
        if m.blocks.next_item(m.number(element, "value")) or not m.blocks.open(STRAY_ITEM, 0):
            return PLAIN
    elif element.name == TAG_OL:
        start = m.number(element, "start")
        return role if m.blocks.open_numbers(start, has_attribute(element, "reversed")) else PLAIN
    elif not m.blocks.open(QUOTE if role == QUOTATION else BULLETS, 0):
        return PLAIN
    return role


cdef int end_role(Markdown m, int role) except -1 nogil:
    if role >= STYLED:
        m.line.pop_style()
    elif role == ANCHOR:
        m.line.pop_link()
    elif role == CODE_SPAN:
        m.line.code_depth -= 1
    elif role == HEADING:
        end_paragraph(m)
        m.heading_level = 0
    elif role in (QUOTATION, LIST, ITEM):
        m.blocks.close()
    elif role == TABLE:
        end_table(m)
    elif role == FLATTENED_TABLE:
        m.flattened_tables -= 1
    elif role == ROW_GROUP:
        m.grid.start_group(NO_NAME)
    elif role == TABLE_ROW:
        m.grid.in_row = False
    elif role == TABLE_CELL:
        m.open_cells -= m.open_cells > 0
    elif role == NOSCRIPT:
        m.images.open_noscripts -= 1
    elif role == PICTURE:
        m.images.in_picture, m.images.source.size = False, 0
    elif role == TEX_TEXT:
        m.formula.open_tex_texts -= 1
    elif role == BLOCK_GUTTER:
        end_block_gutter(m)
    return 0


cdef int note_checkbox(Markdown m, const Element* element) except -1 nogil:
    cdef Span kind
    if m.blocks.depth and m.line.is_empty() and not m.open_cells:
        if m.attribute(element, "type", &kind) and equal_ignoring_case(kind, word("checkbox")):
            m.blocks.mark_task(has_attribute(element, "checked"))
    return 0


cdef int is_for_layout(Markdown m, const Element* element) except -1 nogil:
    cdef Span role
    m.attribute(element, "role", &role)
    return equal_ignoring_case(role, word("presentation"))


cdef int make_way_for_block(Markdown m, int role) except -1 nogil:
    """Whether a block can be written here. An undecided table gives way, as mere layout."""
    if m.heading_level or (m.open_cells and m.table == OF_DATA):
        return False
    if role == CODE_BLOCK and m.gutter == IN_CELL_GUTTER:
        return False
    if m.open_cells:
        write_cells_as_paragraphs(m.blocks, m.grid)
        forget_table(m)
    return True


cdef int start_table_part(Markdown m, int role, const Element* element) except -1 nogil:
    cdef bint is_alone = not m.frames.size and role != TABLE_CELL
    if is_alone:
        m.table = UNDECIDED
    if m.table == NO_TABLE or m.flattened_tables or m.heading_level:
        return PLAIN
    if element.name in (TAG_THEAD, TAG_TH):
        m.table = OF_DATA
    if role == ROW_GROUP:
        m.grid.start_group(element.name)
    elif role == TABLE_ROW:
        m.grid.start_row()
        m.gutter = NO_GUTTER
    elif meet_cell(m, element):
        return PLAIN
    else:
        m.grid.start_cell(m, element)
        m.open_cells += 1
    return TABLE if is_alone else role


cdef int end_table(Markdown m) except -1 nogil:
    write_table(m.blocks, m.grid)
    return forget_table(m)


cdef int forget_table(Markdown m) noexcept nogil:
    m.grid.clear()
    m.table, m.open_cells, m.gutter = NO_TABLE, 0, NO_GUTTER
    return 0
