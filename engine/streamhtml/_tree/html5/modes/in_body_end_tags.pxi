# End tags in the "in body" insertion mode.


cdef int end_tag_in_body(Builder b, Event* tag) except -1 nogil:
    """The rules for whole sets of names come first, since most tags fall under them."""
    cdef NameId name = tag.name
    cdef Slot slot
    if tag.traits & CLOSED_IN_SCOPE:
        close(b, b.stack.find_in_scope(name))
    elif tag.traits & FORMATTING:
        adoption_agency(b, name)
    elif tag.traits & HEADING:
        end_heading(b)
    elif name == TAG_TEMPLATE:
        close_template(b)
    elif name in (TAG_BODY, TAG_HTML):
        if b.stack.find_in_scope(TAG_BODY):
            b.mode = AFTER_BODY
            return REPROCESS if name == TAG_HTML else DONE
    elif name == TAG_FORM:
        end_form(b, tag)
    elif name == TAG_P:
        if not close_paragraph(b):
            insert_implied(b, TAG_P)
            b.stack.pop()
    elif name == TAG_LI:
        slot = b.stack.find_in_scope(TAG_LI)
        if slot > max(b.stack.find(TAG_OL), b.stack.find(TAG_UL)):
            close(b, slot)
    elif name in (TAG_APPLET, TAG_MARQUEE, TAG_OBJECT):
        if close(b, b.stack.find_in_scope(name)):
            b.formatting.clear_to_last_marker()
    elif name == TAG_BR:
        tag[0] = event_of(START_TAG, TAG_BR, no_attributes(b))
        start_tag_by_name(b, tag)
    else:
        any_other_end_tag(b, name)
    return DONE


cdef inline int any_other_end_tag(Builder b, NameId name) noexcept nogil:
    cdef Slot slot = b.stack.find(name)
    if not b.stack.has_special_above(slot):
        close(b, slot)
    return DONE


cdef void end_heading(Builder b) noexcept nogil:
    cdef Slot slot = NOT_OPEN
    cdef NameId name
    for name in range(TAG_H1, TAG_H6 + 1):
        slot = max(slot, b.stack.find_in_scope(name))
    close(b, slot)


cdef int end_form(Builder b, const Event* tag) except -1 nogil:
    cdef Slot slot = b.stack.find_in_scope(TAG_FORM)
    if b.stack.find(TAG_TEMPLATE):
        close(b, slot)
        return 0
    note_form_end(b, tag.data.start)
    if slot and b.stack.at(slot).node == b.form:
        generate_implied_end_tags(b, NO_NAME)
        remove_from_stack(b, slot)
    b.form = NO_NODE
    return 0
