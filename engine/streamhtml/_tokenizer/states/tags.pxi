# The tag name state and the attribute states. Attributes are skipped here, not split.


cdef int begin_tag(Machine m) except -1 nogil:
    m.in_end_tag = m.start[1] == c'/'
    m.cursor = m.start + 1 + m.in_end_tag
    return tag_name_state(m)


cdef inline int tag_name_state(Machine m) except -1 nogil:
    cdef Bytes p = find_name_end(m.cursor, m.end, c'>')
    m.name_end = p - m.start
    if p == m.end:
        return wait_in_tag(m, TAG_NAME)
    if p[0] == c'>':
        return emit_tag(m, p, False)
    return attribute_states(m, p)


cdef inline int attribute_states(Machine m, Bytes p) except -1 nogil:
    """Reads from the before attribute name state to the end of the tag."""
    cdef Bytes end = m.end
    while True:
        while p < end and (is_space(p[0]) or p[0] == c'/'):
            p += 1
        if p == end:
            return wait_in_tag(m, BEFORE_ATTRIBUTE_NAME)
        if p[0] == c'>':
            return emit_tag(m, p, p[-1] == c'/')
        m.meter.spend(1)
        # A name may start with "=". Whitespace after it changes nothing about where the tag ends.
        p = find_any(p + 1, end, c'=', c'>', c'/')
        if p == end:
            return wait_in_tag(m, ATTRIBUTE_NAME)
        if p[0] != c'=':
            continue
        if end - p < 2 or is_space(p[1]) or p[1] == c"'":
            return switch_to(m, BEFORE_ATTRIBUTE_VALUE, p + 1)
        if p[1] == c'"':
            p = find_byte(p + 2, end, c'"')
            if p == end:
                return wait_in_tag(m, ATTRIBUTE_VALUE_DOUBLE_QUOTED)
        else:
            p = find_unquoted_value_end(p + 1, end)
            if p == end:
                return wait_in_tag(m, ATTRIBUTE_VALUE_UNQUOTED)
            if p[0] == c'>':
                return emit_tag(m, p, False)
        p += 1


cdef int resume_attributes(Machine m) except -1 nogil:
    """The states within an attribute, for a rarer kind of value or after a chunk has ended."""
    cdef Bytes p = m.cursor
    if m.state == BEFORE_ATTRIBUTE_NAME:
        return attribute_states(m, p)

    if m.state == ATTRIBUTE_NAME:
        p = find_any(p, m.end, c'=', c'>', c'/')
        if p < m.end and p[0] == c'=':
            return switch_to(m, BEFORE_ATTRIBUTE_VALUE, p + 1)
    elif m.state == BEFORE_ATTRIBUTE_VALUE:
        p = skip_spaces(p, m.end)
        if p < m.end and p[0] == c'"':
            return switch_to(m, ATTRIBUTE_VALUE_DOUBLE_QUOTED, p + 1)
        if p < m.end and p[0] == c"'":
            return switch_to(m, ATTRIBUTE_VALUE_SINGLE_QUOTED, p + 1)
        if p < m.end:
            return switch_to(m, ATTRIBUTE_VALUE_UNQUOTED, p)
    elif m.state == ATTRIBUTE_VALUE_UNQUOTED:
        p = find_unquoted_value_end(p, m.end)
        if p < m.end and p[0] == c'>':
            return emit_tag(m, p, False)
    else:
        p = find_byte(p, m.end, c'"' if m.state == ATTRIBUTE_VALUE_DOUBLE_QUOTED else c"'")
        if p < m.end:
            return switch_to(m, BEFORE_ATTRIBUTE_NAME, p + 1)
    return wait_in_tag(m, m.state) if p == m.end else switch_to(m, BEFORE_ATTRIBUTE_NAME, p)


cdef inline void describe_tag(Machine m, Bytes attributes_end) noexcept nogil:
    m.token.name = span(m.start + 1 + m.in_end_tag, m.start + m.name_end)
    m.token.data = span(m.token.name.end, attributes_end)
    m.token.known_name = known_name(m.token.name, m.end)


cdef inline int emit_tag(Machine m, Bytes closing_angle, bint self_closing) except -1 nogil:
    describe_tag(m, closing_angle)
    m.token.self_closing = self_closing
    return send_tag(m, closing_angle, m.in_end_tag)


cdef inline int send_tag(Machine m, Bytes closing_angle, bint is_end_tag) except -1 nogil:
    take_markup(m, closing_angle + 1)
    if is_end_tag:
        m.sink.end_tag(&m.token)
        return MOVED
    cdef int mode = m.sink.start_tag(&m.token)
    if mode != DATA:
        m.begin_in(<TextMode>mode, m.token.name)
    return MOVED


cdef int wait_in_tag(Machine m, int state) except -1 nogil:
    switch_to(m, state, m.end)
    if m.at_end_of_input:
        describe_tag(m, m.end)
        m.sink.skipped(
            take_markup(m, m.end), UNFINISHED_END_TAG if m.in_end_tag else UNFINISHED_START_TAG
        )
    return STARVED
