# The attributes that hide an element.


cdef Box unless_hidden(Rendering r, const Element* element, Box box) except FAILED nogil:
    if r.options.include_hidden:
        return box
    if r.clues & STYLE_CLUE and is_styled_away(r, element):
        return INLINE if element.name == TAG_EMBED else NO_BOX
    if not r.clues & HIDING_CLUE or element.name in (TAG_SVG, TAG_MATH, TAG_EMBED):
        return box
    cdef Span rest = element.attributes
    cdef Attribute attribute
    cdef bint has_hidden = False
    while next_attribute(&rest, &attribute):
        has_hidden |= equal_ignoring_case(attribute.name, word("hidden"))
        if equal_ignoring_case(attribute.name, word("popover")) and element.name != TAG_DIALOG:
            return NO_BOX
    if not has_hidden:
        return box
    if not has_value(r, element, "hidden", "until-found"):
        return NO_BOX
    return CONCEALED if box in (BLOCK, PARAGRAPH) and element.name != TAG_TABLE else box


cdef int is_styled_away(Rendering r, const Element* element) except -1 nogil:
    cdef Span style
    if not (has_letters(element.attributes, "non") or has_reference(element.attributes)):
        return False
    return r.attribute(element, "style", &style) and displays_nothing(style)


cdef inline bint has_reference(Span source) noexcept nogil:
    """Whether it has a numeric character reference, which could stand for a letter."""
    return find_text(source, word("&#")) != NULL
