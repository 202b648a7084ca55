# Which open HTML elements a tag closes. Each rule returns the stack index of the outermost one, or
# NOT_OPEN.


cdef inline int32_t find_html(SourceNesting nesting, NameId name) noexcept nogil:
    cdef int32_t index = nesting.stack.find(name)
    return index if nesting.scope_at(index).namespace == HTML else NOT_OPEN


cdef inline int32_t find_either(SourceNesting nesting, NameId name, NameId other) noexcept nogil:
    return max(find_html(nesting, name), find_html(nesting, other))


cdef inline int32_t within(int32_t index, int32_t boundary) noexcept nogil:
    return index if index >= boundary else NOT_OPEN


cdef inline int32_t in_scope(SourceNesting nesting, NameId name) noexcept nogil:
    return within(find_html(nesting, name), nesting.current().boundary)


cdef inline int32_t open_paragraph(SourceNesting nesting) noexcept nogil:
    cdef int32_t index = in_scope(nesting, TAG_P)
    return index if index == NOT_OPEN else within(index, find_html(nesting, TAG_BUTTON))


cdef inline int32_t outer(int32_t index, int32_t other) noexcept nogil:
    return other if index == NOT_OPEN or NOT_OPEN < other < index else index


cdef int32_t ended_by_table_part(SourceNesting nesting, NameId name) noexcept nogil:
    """Table parts close each other even without a <table>, so that fragments of tables work."""
    cdef int32_t table = find_either(nesting, TAG_TABLE, TAG_TEMPLATE)
    cdef int32_t caption = within(find_html(nesting, TAG_CAPTION), table)
    cdef int32_t cell = outer(within(find_either(nesting, TAG_TD, TAG_TH), table), caption)
    cdef int32_t row = within(find_html(nesting, TAG_TR), table)
    cdef int32_t section = within(
        max(find_html(nesting, TAG_TBODY), find_either(nesting, TAG_THEAD, TAG_TFOOT)), table
    )
    if name == TAG_TABLE:
        return within(find_html(nesting, TAG_TABLE), table) if cell == NOT_OPEN else NOT_OPEN
    if name == TAG_TD or name == TAG_TH:
        return cell if row == NOT_OPEN else row + 1
    if name == TAG_TR:
        return outer(cell, row) if section == NOT_OPEN else section + 1
    return outer(outer(cell, row), section)


cdef int32_t ended_by_option(SourceNesting nesting, NameId name) noexcept nogil:
    cdef int32_t special = nesting.current().special
    cdef int32_t option = within(find_html(nesting, TAG_OPTION), special)
    if name == TAG_OPTION or in_scope(nesting, TAG_SELECT) == NOT_OPEN:
        return NOT_OPEN if name == TAG_HR else option
    return outer(option, within(find_html(nesting, TAG_OPTGROUP), special))


cdef int32_t ended_by_annotation(SourceNesting nesting, NameId name) noexcept nogil:
    cdef int32_t ruby = in_scope(nesting, TAG_RUBY)
    cdef int32_t part = max(find_html(nesting, TAG_RB), find_either(nesting, TAG_RP, TAG_RT))
    if ruby == NOT_OPEN:
        return NOT_OPEN
    if name == TAG_RP or name == TAG_RT:
        return within(part, ruby)
    return outer(within(part, ruby), within(find_html(nesting, TAG_RTC), ruby))


cdef int32_t ended_by_start_tag(SourceNesting nesting, NameId name) noexcept nogil:
    """For the names that are marked CLOSES_OTHERS."""
    cdef Scope* scope = nesting.current()
    if name == TAG_A or name == TAG_NOBR:
        return within(find_html(nesting, name), scope.special)
    if name == TAG_LI:
        return within(find_html(nesting, name), scope.item_boundary)
    if name == TAG_DD or name == TAG_DT:
        return within(find_either(nesting, TAG_DD, TAG_DT), scope.item_boundary)
    if traits[name] & TABLE_PART:
        return ended_by_table_part(nesting, name)
    if traits[name] & HEADING:
        return nesting.stack.depth - 1 if traits_of(nesting.stack.top) & HEADING else NOT_OPEN
    if name in (TAG_OPTION, TAG_OPTGROUP, TAG_HR):
        return ended_by_option(nesting, name)
    if name in (TAG_RB, TAG_RP, TAG_RT, TAG_RTC):
        return ended_by_annotation(nesting, name)
    if name == TAG_BODY:
        return in_scope(nesting, TAG_HEAD)
    return in_scope(nesting, TAG_BUTTON if name == TAG_BUTTON else TAG_SELECT)


cdef int32_t ended_by_end_tag(SourceNesting nesting, NameId name) noexcept nogil:
    cdef uint32_t kind = traits_of(name)
    cdef int32_t index = find_html(nesting, name)
    cdef NameId heading
    if name == TAG_P:
        return open_paragraph(nesting)
    if name == TAG_LI:
        return within(in_scope(nesting, name), find_either(nesting, TAG_OL, TAG_UL))
    if name == TAG_TEMPLATE:
        return index
    if name == TAG_BODY or name == TAG_HTML:
        # A browser goes on in foreign content after these, and so must the tokenizer.
        return index if nesting.current().namespace == HTML else NOT_OPEN
    if kind & TABLE_PART:
        return within(index, find_either(nesting, TAG_TABLE, TAG_TEMPLATE))
    if kind & HEADING:
        for heading in range(<NameId>TAG_H1, <NameId>TAG_H6 + 1):
            index = max(index, find_html(nesting, heading))
    if kind & (SPECIAL | CLOSES_P | FORMATTING):
        return within(index, nesting.current().boundary)
    return within(index, nesting.current().special)
