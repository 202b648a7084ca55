# The attributes that hide an element.

cdef enum:
    SCAN_BLOCK = 16


cdef inline bint has_hiding_clue(Bytes block) noexcept nogil:
    """Whether "idd" or "pov", in any case, starts in a block. Compilers vectorize this loop."""
    cdef uint8_t found[<int>SCAN_BLOCK]
    cdef uint64_t halves[2]
    cdef uint8_t first, second, third
    cdef int index
    for index in range(<int>SCAN_BLOCK):
        first, second, third = block[index] | 0x20, block[index + 1] | 0x20, block[index + 2] | 0x20
        found[index] = (first == c'i') & (second == c'd') & (third == c'd') | (
            (first == c'p') & (second == c'o') & (third == c'v')
        )
    memcpy(halves, found, SCAN_BLOCK)
    return halves[0] | halves[1] != 0


cdef inline bint may_hide(Span attributes) noexcept nogil:
    """Spares most tags the splitting of their attributes in search of `hidden` or `popover`."""
    if length_of(attributes) < SCAN_BLOCK + 2:
        return length_of(attributes) >= length_of(word("hidden"))
    cdef Bytes last = attributes.end - (SCAN_BLOCK + 2)
    while attributes.start < last:
        if has_hiding_clue(attributes.start):
            return True
        attributes.start += SCAN_BLOCK
    return has_hiding_clue(last)


cdef inline Box unless_hidden(Rendering r, const Element* element, Box box) except FAILED nogil:
    cdef Span rest = element.attributes
    cdef Attribute attribute
    if element.name in (TAG_SVG, TAG_MATH, TAG_EMBED) or not may_hide(rest):
        return box
    while next_attribute(&rest, &attribute):
        if equal_ignoring_case(attribute.name, word("hidden")):
            if not has_value(r, element, "hidden", "until-found"):
                return NO_BOX
            if box in (BLOCK, PARAGRAPH) and element.name != TAG_TABLE:
                return CONCEALED
            return box
        if equal_ignoring_case(attribute.name, word("popover")) and element.name != TAG_DIALOG:
            return NO_BOX
    return box
