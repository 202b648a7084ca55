# The attributes that hide an element.

cdef enum:
    SCAN_BLOCK = 16


cdef inline bint has_hiding_clue(Bytes block) noexcept nogil:
    """Whether "idd", "pov" or "yl", in any case, starts in a block. Compilers vectorize this."""
    cdef uint8_t found[<int>SCAN_BLOCK]
    cdef uint64_t halves[2]
    cdef uint8_t first, second, third
    cdef int index
    for index in range(<int>SCAN_BLOCK):
        first, second, third = block[index] | 0x20, block[index + 1] | 0x20, block[index + 2] | 0x20
        found[index] = (
            (first == c'i') & (second == c'd') & (third == c'd')
            | (first == c'p') & (second == c'o') & (third == c'v')
            | (first == c'y') & (second == c'l')
        )
    memcpy(halves, found, SCAN_BLOCK)
    return halves[0] | halves[1] != 0


cdef inline bint may_hide(Span attributes) noexcept nogil:
    """Spares most tags a search of their attributes for `hidden`, `popover` and `style`."""
    if length_of(attributes) < SCAN_BLOCK + 2:
        return length_of(attributes) >= length_of(word("hidden"))
    cdef Bytes last = attributes.end - (SCAN_BLOCK + 2)
    while attributes.start < last:
        if has_hiding_clue(attributes.start):
            return True
        attributes.start += SCAN_BLOCK
    return has_hiding_clue(last)


cdef inline Box unless_hidden(Rendering r, const Element* element, Box box) except FAILED nogil:
    return shown_box(r, element, box) if may_hide(element.attributes) else box


cdef Box shown_box(Rendering r, const Element* element, Box box) except FAILED nogil:
    cdef uint32_t kind = traits_of(element.name)
    if r.options.include_hidden or kind & SHOWN_BY_SCRIPTS:
        return box
    if kind & HOLDS_WHAT_FOLLOWS:
        return INLINE if is_styled_away(r, element) else box
    cdef Span rest = element.attributes
    cdef Attribute attribute
    cdef bint is_html = element.name not in (TAG_SVG, TAG_MATH)
    cdef bint has_style = False, has_hidden = False
    while next_attribute(&rest, &attribute):
        has_style |= equal_ignoring_case(attribute.name, word("style"))
        has_hidden |= is_html and equal_ignoring_case(attribute.name, word("hidden"))
        if equal_ignoring_case(attribute.name, word("popover")):
            if is_html and element.name != TAG_DIALOG:
                return NO_BOX
    if has_style and is_styled_away(r, element):
        return NO_BOX
    if not has_hidden:
        return box
    if not has_value(r, element, "hidden", "until-found"):
        return NO_BOX
    return CONCEALED if box in (BLOCK, PARAGRAPH) and element.name != TAG_TABLE else box


cdef int is_styled_away(Rendering r, const Element* element) except -1 nogil:
    cdef Span style
    return r.attribute(element, "style", &style) and displays_nothing(style)
