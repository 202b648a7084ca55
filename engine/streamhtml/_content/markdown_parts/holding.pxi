# Holds content back for as long as what follows may change it. Anything that would change the
# output releases it first.

cdef enum Held:
    NOTHING_HELD
    DESCRIPTION  # of an image that has no address
    FORMULA
    OPEN_FORMULA
    POSSIBLE_TEX  # a text node


cdef int release(Markdown m) except -1 nogil:
    cdef Held held = m.held
    m.held, m.skips_layout = NOTHING_HELD, False
    if held == DESCRIPTION:
        return write_description(m, m.images.description())
    if held == POSSIBLE_TEX:
        write_tex_text(m)
    elif held != NOTHING_HELD:
        write_formula(m)
    m.formula.clear()
    return 0


cdef inline int release_at_edge(Markdown m, Box box, int role) except -1 nogil:
    if m.held == NOTHING_HELD:
        return 0
    if m.held in (DESCRIPTION, FORMULA) and role <= IMAGE and box in (INLINE, INLINE_BLOCK):
        return 0  # For an image, add_image() decides.
    return release(m)


cdef int write_with_care(Markdown m, Span text) except -1 nogil:
    """For text that comes while something is held, or that may be TeX or a line number."""
    if m.gutter != NO_GUTTER:
        check_gutter(m, text)
    if m.held in (OPEN_FORMULA, POSSIBLE_TEX):
        return m.formula.add_text(text)
    cdef Bytes first = text.start
    while first < text.end and is_collapsible(first[0]):
        first += 1
    if m.held != NOTHING_HELD:
        m.formula.is_followed_by_space |= m.held == FORMULA and first > text.start
        if first == text.end:
            return 0
        release(m)
    if not m.formula.open_tex_texts:
        return m.line.add_text(text)
    m.line.add_text(span(text.start, first))
    if first < text.end:
        m.held = POSSIBLE_TEX
    return m.formula.add_text(span(first, text.end))
