# Start tags in the "in body" insertion mode.


cdef inline int start_tag_in_body(Builder b, Event* tag) except -1 nogil:
    """The rules for whole sets of names come first, since most tags fall under them."""
    if tag.traits & BLOCK:
        close_paragraph(b)
        return insert(b, tag)
    if tag.traits & FORMATTING:
        return start_formatting(b, tag)
    if tag.traits & HEAD_CONTENT:
        return insert_head_content(b, tag)
    if tag.traits & HEADING:
        close_paragraph(b)
        if b.stack.top.traits & HEADING:
            b.stack.pop()
        return insert(b, tag)
    if tag.traits & TABLE_PART:
        return DONE
    return start_tag_by_name(b, tag)


cdef int start_tag_by_name(Builder b, Event* tag) except -1 nogil:
    cdef NameId name = tag.name
    if name == TAG_HTML:
        if not b.is_fragment and not b.stack.find(TAG_TEMPLATE):
            merge_attributes(b, b.later_html_tags, tag)
    elif name == TAG_BODY:
        if b.stack.find(TAG_BODY) and not b.stack.find(TAG_TEMPLATE):
            b.frameset_ok = False
            merge_attributes(b, b.later_body_tags, tag)
    elif name == TAG_FRAMESET:
        if b.stack.find(TAG_BODY) and b.frameset_ok:
            replace_body_with_frameset(b, tag)
    elif name in (TAG_PRE, TAG_LISTING):
        close_paragraph(b)
        insert(b, tag)
        b.droppable_newline = tag.data.end + 1
        b.frameset_ok = False
    elif name == TAG_FORM:
        start_form(b, tag)
    elif name == TAG_LI:
        start_list_item(b, tag, b.stack.find(TAG_LI))
    elif name in (TAG_DD, TAG_DT):
        start_list_item(b, tag, max(b.stack.find(TAG_DD), b.stack.find(TAG_DT)))
    elif name == TAG_PLAINTEXT:
        close_paragraph(b)
        insert(b, tag)
        b.text_mode = PLAINTEXT
    elif name == TAG_BUTTON:
        close(b, b.stack.find_in_scope(TAG_BUTTON))
        insert_inline(b, tag)
        b.frameset_ok = False
    elif name in (TAG_APPLET, TAG_MARQUEE, TAG_OBJECT):
        insert_inline(b, tag)
        b.formatting.markers += 1
        b.frameset_ok = False
    elif name == TAG_TABLE:
        if b.arena.quirks != QUIRKS:
            close_paragraph(b)
        insert(b, tag)
        b.frameset_ok = False
        b.mode = IN_TABLE
    elif tag.traits & VOID_PHRASE:
        reconstruct_formatting(b)
        insert_void(b, tag)
        b.frameset_ok = False
    elif name == TAG_INPUT:
        start_input(b, tag)
    elif name in (TAG_PARAM, TAG_SOURCE, TAG_TRACK):
        insert_void(b, tag)
    elif name == TAG_HR:
        close_paragraph(b)
        if b.stack.find_in_scope(TAG_SELECT):
            generate_implied_end_tags(b, NO_NAME)
        insert_void(b, tag)
        b.frameset_ok = False
    elif name == TAG_IMAGE:
        tag[0] = event_of(START_TAG, TAG_IMG, tag.data)
        start_tag_by_name(b, tag)
    elif name == TAG_TEXTAREA:
        insert_raw_text_element(b, tag, RCDATA)
        b.droppable_newline = tag.data.end + 1
        b.frameset_ok = False
    elif name == TAG_XMP:
        close_paragraph(b)
        reconstruct_formatting(b)
        insert_raw_text_element(b, tag, RAWTEXT)
        b.frameset_ok = False
    elif name == TAG_IFRAME:
        insert_raw_text_element(b, tag, RAWTEXT)
        b.frameset_ok = False
    elif name in (TAG_NOEMBED, TAG_NOSCRIPT):
        if name == TAG_NOEMBED or b.arena.scripting:
            return insert_raw_text_element(b, tag, RAWTEXT)
        insert_inline(b, tag)
    elif name == TAG_SELECT:
        if b.context != TAG_SELECT and not close(b, b.stack.find_in_scope(TAG_SELECT)):
            insert_inline(b, tag)
            b.frameset_ok = False
    elif name in (TAG_OPTION, TAG_OPTGROUP):
        if b.stack.find_in_scope(TAG_SELECT):
            generate_implied_end_tags(b, TAG_OPTGROUP if name == TAG_OPTION else NO_NAME)
        elif b.stack.top.name == TAG_OPTION:
            b.stack.pop()
        insert_inline(b, tag)
    elif name == TAG_SELECTEDCONTENT:
        b.has_selected_content = True
        insert_inline(b, tag)
    elif name in (TAG_RB, TAG_RTC, TAG_RP, TAG_RT):
        if b.stack.find_in_scope(TAG_RUBY):
            generate_implied_end_tags(b, TAG_RTC if name in (TAG_RP, TAG_RT) else NO_NAME)
        insert(b, tag)
    elif name in (TAG_MATH, TAG_SVG):
        reconstruct_formatting(b)
        insert_foreign(b, tag, MATHML if name == TAG_MATH else SVG)
    elif name in (TAG_FRAME, TAG_HEAD):
        pass
    else:
        insert_inline(b, tag)
    return DONE


cdef inline int insert_inline(Builder b, const Event* tag) except -1 nogil:
    if b.formatting.last:
        reconstruct_formatting(b)
    return insert(b, tag)


cdef int replace_body_with_frameset(Builder b, const Event* tag) except -1 nogil:
    b.arena.nodes.parent[b.body] = NO_NODE
    b.moved = True
    b.stack.pop_through(ROOT + 1)
    flush_late_comments(b)
    insert(b, tag)
    return switch_to(b, IN_FRAMESET)


cdef int start_form(Builder b, const Event* tag) except -1 nogil:
    cdef bint in_template = b.stack.find(TAG_TEMPLATE)
    if b.form == NO_NODE or in_template:
        close_paragraph(b)
        insert(b, tag)
        if not in_template:
            b.form = b.stack.top.node
    return DONE


cdef inline int start_list_item(Builder b, const Event* tag, Slot previous) except -1 nogil:
    prepare_list_item(b, previous)
    return insert(b, tag)


cdef inline void prepare_list_item(Builder b, Slot previous) noexcept nogil:
    b.frameset_ok = False
    if b.stack.at(previous).shields == b.stack.top.shields:
        close(b, previous)
    close_paragraph(b)


cdef int start_formatting(Builder b, const Event* tag) except -1 nogil:
    if tag.name == TAG_A and b.formatting.find(TAG_A):
        close_link(b, b.formatting.find(TAG_A))
    reconstruct_formatting(b)
    if tag.name == TAG_NOBR and b.stack.find_in_scope(TAG_NOBR):
        adoption_agency(b, TAG_NOBR)
        reconstruct_formatting(b)
    return insert_formatting(b, tag)


cdef int close_link(Builder b, Listing listing) except -1 nogil:
    """Links do not nest, even where the earlier one is out of scope."""
    cdef Listed link = b.formatting.at(listing)[0]
    adoption_agency(b, TAG_A)
    if b.formatting.at(listing).node == link.node:
        b.formatting.remove(listing)
    if b.stack.holds(link.slot, link.node):
        remove_from_stack(b, link.slot)
    return 0


cdef int start_input(Builder b, const Event* tag) except -1 nogil:
    if b.context == TAG_SELECT:
        return DONE
    close(b, b.stack.find_in_scope(TAG_SELECT))
    reconstruct_formatting(b)
    if b.frameset_ok:
        b.frameset_ok = has_value(b, tag, "type", "hidden")
    return insert_void(b, tag)
