# The RCDATA, RAWTEXT and script data states. They end only at an end tag that matches the last
# start tag.

cdef enum:
    LOWER_CASE_BIT = 0x20


cdef int remember_start_tag(Machine m, Span name) except -1 nogil:
    """Stores the name in lower case.

    An end tag in raw text can only be letters, so any other name is stored as empty, which matches
    nothing.
    """
    cdef Py_ssize_t index
    m.last_start_tag.size = 0
    cdef uint8_t* stored = <uint8_t*>m.last_start_tag.extend(length_of(name))
    for index in range(length_of(name)):
        if not is_alpha(name.start[index]):
            m.last_start_tag.size = 0
            break
        stored[index] = name.start[index] | LOWER_CASE_BIT
    return 0


cdef inline Lookahead look_for_name(Machine m, Bytes p, Span name) noexcept nogil:
    """Whether exactly this tag name starts at `p`."""
    cdef Lookahead spelt = look_for(m, p, name, True)
    if spelt != YES:
        return spelt
    p += length_of(name)
    if p == m.end:
        return NO if m.at_end_of_input else TOO_SOON
    return YES if is_space(p[0]) or p[0] == c'/' or p[0] == c'>' else NO


cdef inline Lookahead look_for_end_tag(Machine m, Bytes p, Span name) noexcept nogil:
    cdef Lookahead opened = look_for(m, p, word("</"), False)
    if length_of(name) == 0:
        return NO
    return look_for_name(m, p + 2, name) if opened == YES else opened


cdef inline bint is_usual_end_tag(Machine m, Bytes p, Span name) noexcept nogil:
    """A quicker look_for_end_tag(), for a tag in lower case with no space."""
    cdef Py_ssize_t length = length_of(name)
    if not 0 < length < m.end - p - 2 or p[0] != c'<' or p[1] != c'/':
        return False
    return p[2 + length] == c'>' and equal(span_at(p + 2, length), name)


cdef inline Bytes find_possible_end(Machine m, Bytes p, Span name) noexcept nogil:
    """find_end_tag() stops at NULs too, so it may go past the window's end, and move that."""
    cdef uint8_t letter = name.start[0] if length_of(name) else 0
    cdef Bytes found = find_end_tag(p, m.limit, letter)
    if m.end == m.limit:
        return found
    m.end = max(m.end, found)
    look_ahead(m, found, TEXT_HOLD_BACK)
    if found < m.end:
        return found
    # A "<" just before a NUL is too near the end to tell.
    return find_end_tag(found - min(found - p, 2), found, letter)


cdef inline int leave_text(Machine m, TextMode mode, Bytes end_tag) except -1 nogil:
    """The data state reads the end tag, so that it can be the start of a run."""
    emit_text(m, mode, end_tag, False)
    return switch_to(m, DATA, end_tag)


cdef int raw_text_state(Machine m) except -1 nogil:
    cdef TextMode mode = <TextMode>m.state
    cdef Span name = m.last_start_tag.since(0)
    cdef Bytes p = m.cursor
    cdef Lookahead found
    while True:
        p = find_possible_end(m, p, name)
        if p == m.end:
            break
        found = YES if is_usual_end_tag(m, p, name) else look_for_end_tag(m, p, name)
        if found == YES:
            return leave_text(m, mode, p)
        if found == NO and mode == SCRIPT_DATA:
            found = look_for(m, p, word("<!--"), False)
            if found == YES:
                # The opening dashes count toward a closing "-->".
                return switch_to(m, SCRIPT_DATA_ESCAPED, p + 2)
        if found == TOO_SOON:
            break
        p += 1
        m.meter.spend(1)
    return flush_text(m, mode, p)
