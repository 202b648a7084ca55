# The insertion modes inside a table.


cdef inline bint is_stray_in_table(const Event* event) noexcept nogil:
    """The end tags that a mode ignores unless it has an earlier rule for them."""
    return event.kind == END_TAG and (
        event.traits & TABLE_PART or event.name in (TAG_BODY, TAG_HTML)
    )


# https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-intable
cdef int in_table(Builder b, Event* event) except -1 nogil:
    if event.kind == CHARACTERS and (
        b.stack.top.traits & FOSTERS or b.stack.top.name == TAG_TEMPLATE
    ):
        b.original_mode = b.mode
        return reprocess_in(b, IN_TABLE_TEXT)
    if event.kind == COMMENT_OR_INSTRUCTION:
        return insert_comment(b, event)
    if starts_any(event, TABLE_PART):
        return start_table_part(b, event)
    if event.name == TAG_TABLE:
        if not close(b, b.stack.find_in_table_scope(TAG_TABLE)):
            return DONE
        b.mode = appropriate_mode(b)
        return REPROCESS if event.kind == START_TAG else DONE
    if is_stray_in_table(event):
        return DONE
    if event.kind == START_TAG and event.name in (TAG_STYLE, TAG_SCRIPT, TAG_TEMPLATE):
        return insert_head_content(b, event)
    if starts(event, TAG_INPUT) and has_value(b, event, "type", "hidden"):
        return insert_void(b, event)
    if starts(event, TAG_FORM):
        if b.form == NO_NODE and not b.stack.find(TAG_TEMPLATE):
            insert(b, event)
            b.form = b.stack.top.node
            b.stack.pop()
        return DONE
    return foster(b, event)


cdef int foster(Builder b, Event* event) except -1 nogil:
    b.fostering = True
    cdef int outcome = in_body(b, event)
    b.fostering = False
    return outcome


cdef int start_table_part(Builder b, const Event* tag) except -1 nogil:
    clear_stack_back_to(b, TAG_TABLE, 0)
    if tag.name == TAG_CAPTION:
        b.formatting.markers += 1
        insert(b, tag)
        return switch_to(b, IN_CAPTION)
    if tag.name == TAG_COLGROUP:
        insert(b, tag)
        return switch_to(b, IN_COLUMN_GROUP)
    if tag.name == TAG_COL:
        insert_implied(b, TAG_COLGROUP)
        return reprocess_in(b, IN_COLUMN_GROUP)
    if tag.traits & TABLE_SECTION:
        insert(b, tag)
        return switch_to(b, IN_TABLE_BODY)
    insert_implied(b, TAG_TBODY)
    return reprocess_in(b, IN_TABLE_BODY)


# https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-intabletext
cdef int in_table_text(Builder b, Event* event) except -1 nogil:
    cdef Event* pending = <Event*>b.table_text.data
    cdef Py_ssize_t index, count = b.table_text.size // sizeof(Event)
    cdef bint all_blank = True
    if event.kind == CHARACTERS:
        (<Event*>b.table_text.extend(sizeof(Event)))[0] = event[0]
        return DONE
    for index in range(count):
        all_blank = all_blank and is_blank(b, pending[index])
    for index in range(count):
        if all_blank:
            insert_only_spaces(b, &pending[index])
        else:
            foster(b, &pending[index])
    b.table_text.size = 0
    return reprocess_in(b, b.original_mode)


# https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-incaption
cdef int in_caption(Builder b, Event* event) except -1 nogil:
    if ends(event, TAG_CAPTION) or starts_any(event, TABLE_PART) or ends(event, TAG_TABLE):
        if not close(b, b.stack.find_in_table_scope(TAG_CAPTION)):
            return DONE
        b.formatting.clear_to_last_marker()
        b.mode = IN_TABLE
        return DONE if ends(event, TAG_CAPTION) else REPROCESS
    return DONE if is_stray_in_table(event) else in_body(b, event)


# https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-incolgroup
cdef int in_column_group(Builder b, Event* event) except -1 nogil:
    cdef bint in_colgroup = b.stack.top.name == TAG_COLGROUP
    if event.kind == CHARACTERS:
        if not in_colgroup:
            return insert_only_spaces(b, event)
        if insert_leading_spaces(b, event):
            return DONE
    if event.kind == COMMENT_OR_INSTRUCTION:
        return insert_comment(b, event)
    if event.kind == DOCTYPE_TOKEN or ends(event, TAG_COL):
        return DONE
    if starts(event, TAG_COL):
        return insert_void(b, event)
    if starts(event, TAG_HTML) or event.name == TAG_TEMPLATE or event.kind == END_OF_FILE:
        return in_body(b, event)
    if not in_colgroup:
        return DONE
    b.stack.pop()
    b.mode = IN_TABLE
    return DONE if ends(event, TAG_COLGROUP) else REPROCESS


# https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-intbody
cdef int in_table_body(Builder b, Event* event) except -1 nogil:
    if starts(event, TAG_TR):
        clear_stack_back_to(b, TAG_TBODY, TABLE_SECTION)
        insert(b, event)
        return switch_to(b, IN_ROW)
    if starts_any(event, CELL):
        clear_stack_back_to(b, TAG_TBODY, TABLE_SECTION)
        insert_implied(b, TAG_TR)
        return reprocess_in(b, IN_ROW)
    if ends_any(event, TABLE_SECTION):
        if close(b, b.stack.find_in_table_scope(event.name)):
            b.mode = IN_TABLE
        return DONE
    if starts_any(event, TABLE_PART) or ends(event, TAG_TABLE):
        return reprocess_in(b, IN_TABLE) if close(b, find_table_section(b)) else DONE
    return in_table(b, event)


cdef inline Slot find_table_section(Builder b) noexcept nogil:
    return max(
        b.stack.find_in_table_scope(TAG_TBODY),
        b.stack.find_in_table_scope(TAG_THEAD),
        b.stack.find_in_table_scope(TAG_TFOOT),
    )


# https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-intr
cdef int in_row(Builder b, Event* event) except -1 nogil:
    if starts_any(event, CELL):
        clear_stack_back_to(b, TAG_TR, 0)
        insert(b, event)
        b.formatting.markers += 1
        return switch_to(b, IN_CELL)
    if ends_any(event, TABLE_SECTION) and not b.stack.find_in_table_scope(event.name):
        return DONE
    if starts_any(event, TABLE_PART) or ends_any(event, FOSTERS):
        if not close(b, b.stack.find_in_table_scope(TAG_TR)):
            return DONE
        b.mode = IN_TABLE_BODY
        return DONE if ends(event, TAG_TR) else REPROCESS
    return in_table(b, event)


# https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-intd
cdef int in_cell(Builder b, Event* event) except -1 nogil:
    cdef Slot cell
    if ends_any(event, CELL | FOSTERS) and not b.stack.find_in_table_scope(event.name):
        return DONE
    if ends_any(event, CELL | FOSTERS) or starts_any(event, TABLE_PART):
        cell = max(b.stack.find_in_table_scope(TAG_TD), b.stack.find_in_table_scope(TAG_TH))
        if not close(b, cell):
            return DONE
        b.formatting.clear_to_last_marker()
        b.mode = IN_ROW
        return DONE if ends_any(event, CELL) else REPROCESS
    return DONE if is_stray_in_table(event) else in_body(b, event)
