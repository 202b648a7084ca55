# Closing elements, and finding the insertion mode afterwards.
#
# Where the standard generates implied end tags and then pops up to an element, the first step only
# decides whether there is a parse error, so it is left out.


cdef inline bint close(Builder b, Slot slot) noexcept nogil:
    """Closes an element and those inside it, and says whether it was open."""
    if slot != NOT_OPEN:
        b.stack.pop_through(slot)
    return slot != NOT_OPEN


cdef inline bint close_paragraph(Builder b) noexcept nogil:
    """Closes a p element in button scope."""
    cdef Slot paragraph = b.stack.find(TAG_P)
    if paragraph <= b.stack.find(TAG_BUTTON) or not b.stack.is_in_scope(paragraph):
        return False
    return close(b, paragraph)


cdef void generate_implied_end_tags(Builder b, NameId spared) noexcept nogil:
    while b.stack.top.traits & IMPLIED_END and b.stack.top.name != spared:
        b.stack.pop()


cdef void clear_stack_back_to(Builder b, NameId name, Traits traits) noexcept nogil:
    """Pops to an element with this name or these traits, or to a template or the root."""
    while not (b.stack.top.name in (name, TAG_TEMPLATE, TAG_HTML) or b.stack.top.traits & traits):
        b.stack.pop()


cdef inline void remove_from_stack(Builder b, Slot slot) noexcept nogil:
    # The elements above it on the stack are still its descendants, so its end is not known yet.
    b.moved |= slot != b.stack.height
    b.stack.remove(slot)


cdef inline int switch_to(Builder b, Mode mode) noexcept nogil:
    b.mode = mode
    return DONE


cdef inline int reprocess_in(Builder b, Mode mode) noexcept nogil:
    b.mode = mode
    return REPROCESS


cdef inline uint8_t* template_mode(Builder b) noexcept nogil:
    return b.template_modes.data + b.template_modes.size - 1


cdef NameId[13] MODE_SETTERS = [
    TAG_TD, TAG_TH, TAG_TR, TAG_TBODY, TAG_THEAD, TAG_TFOOT, TAG_CAPTION, TAG_COLGROUP, TAG_TABLE,
    TAG_TEMPLATE, TAG_HEAD, TAG_BODY, TAG_FRAMESET,
]


cdef Mode appropriate_mode(Builder b) noexcept nogil:
    """https://html.spec.whatwg.org/multipage/parsing.html#reset-the-insertion-mode-appropriately"""
    cdef Slot slot = ROOT
    cdef NameId name
    for name in MODE_SETTERS:
        slot = max(slot, b.stack.find(name))
    name = b.context if slot == ROOT and b.is_fragment else b.stack.at(slot).name
    if traits_of(name) & CELL and slot != ROOT:
        return IN_CELL
    if name == TAG_TR:
        return IN_ROW
    if traits_of(name) & TABLE_SECTION:
        return IN_TABLE_BODY
    if name == TAG_CAPTION:
        return IN_CAPTION
    if name == TAG_COLGROUP:
        return IN_COLUMN_GROUP
    if name == TAG_TABLE:
        return IN_TABLE
    if name == TAG_TEMPLATE:
        return <Mode>template_mode(b)[0]
    if name == TAG_HEAD and slot != ROOT:
        return IN_HEAD
    if name == TAG_FRAMESET:
        return IN_FRAMESET
    if name == TAG_HTML:
        return BEFORE_HEAD if b.head == NO_NODE else AFTER_HEAD
    return IN_BODY


cdef bint close_template(Builder b) noexcept nogil:
    if not close(b, b.stack.find(TAG_TEMPLATE)):
        return False
    b.formatting.clear_to_last_marker()
    b.template_modes.size -= 1
    b.mode = appropriate_mode(b)
    return True
