# The RCDATA, RAWTEXT and script data states. They end only at an end tag that matches the last
# start tag.


cdef int remember_start_tag(Machine m, Span name) except -1 nogil:
    """Stores the name in lower case.

    An end tag in raw text can only be letters, so any other name is stored as empty, which matches
    nothing.
    """
    cdef Py_ssize_t index
    m.last_start_tag.size = 0
    for index in range(length_of(name)):
        if not is_alpha(name.start[index]):
            m.last_start_tag.size = 0
            break
        m.last_start_tag.append_byte(to_lower(name.start[index]))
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


cdef inline int leave_text(Machine m, TextMode mode, Bytes end_tag) except -1 nogil:
    emit_text(m, mode, end_tag, False)
    m.in_end_tag = True
    return switch_to(m, TAG_NAME, end_tag + 2)


cdef int raw_text_state(Machine m) except -1 nogil:
    cdef TextMode mode = <TextMode>m.state
    cdef Span name = m.last_start_tag.since(0)
    cdef Bytes p = m.cursor
    cdef Lookahead found
    while True:
        p = find_end_tag(p, m.end, name.start[0] if length_of(name) else 0)
        if p == m.end:
            break
        found = look_for_end_tag(m, p, name)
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
    return flush_text(m, mode, p)
