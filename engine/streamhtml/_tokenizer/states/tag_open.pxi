# The tag open, end tag open and markup declaration open states: what a "<" begins.


cdef int tag_open_state(Machine m) except -1 nogil:
    """The data state has seen that the "<" at the start is markup, and that a byte follows it."""
    if m.start[1] == c'!':
        return markup_declaration_open_state(m)
    if m.start[1] == c'?':
        return switch_to(m, BOGUS_COMMENT, m.start + 1)
    if m.start[1] == c'/':
        return end_tag_open_state(m)
    return begin_tag(m)


cdef int end_tag_open_state(Machine m) except -1 nogil:
    """The data state has seen that a byte follows the "</", and that it is no letter."""
    if m.start[2] != c'>':
        return switch_to(m, BOGUS_COMMENT, m.start + 2)
    m.sink.skipped(take_markup(m, m.start + 3), EMPTY_END_TAG)
    return MOVED


cdef int markup_declaration_open_state(Machine m) except -1 nogil:
    cdef Bytes p = m.start + 2
    cdef Lookahead comment = look_for(m, p, word("--"), False)
    if comment == YES:
        return switch_to(m, COMMENT, p + 2)

    cdef Lookahead doctype = look_for(m, p, word("doctype"), True)
    if doctype == YES:
        return switch_to(m, DOCTYPE, p + 7)

    cdef Lookahead cdata = look_for(m, p, word("[CDATA["), False)
    if cdata == YES and m.sink.cdata_allowed():
        m.sink.skipped(take_markup(m, p + 7), CDATA_MARKER)
        return switch_to(m, CDATA_SECTION, m.start)

    if comment == TOO_SOON or doctype == TOO_SOON or cdata == TOO_SOON:
        return STARVED
    return switch_to(m, BOGUS_COMMENT, p)
