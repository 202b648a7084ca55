# The comment states, the bogus comment state, and the extent of a doctype.


cdef inline bint ends_with(Span text, const char* suffix) noexcept nogil:
    cdef Py_ssize_t length = strlen(suffix)
    if length_of(text) < length:
        return False
    return starts_with(span_at(text.end - length, length), word(suffix))


cdef inline bint reach_closing_angle(Machine m) noexcept nogil:
    """Moves the cursor to the next ">" or the end of the input. False if neither has come."""
    m.cursor = find_byte(m.cursor, m.end, c'>')
    return m.cursor < m.end or m.at_end_of_input


cdef inline Token* take_through_cursor(Machine m, Bytes data, Bytes data_end) except NULL nogil:
    m.token.data = span(data, data_end)
    m.token.cut_short = m.cursor == m.end
    return take_markup(m, m.cursor + (m.cursor < m.end))


cdef int comment_state(Machine m) except -1 nogil:
    cdef Bytes data = m.start + 4
    cdef Span read
    cdef Py_ssize_t closer
    while reach_closing_angle(m):
        read = span(data, m.cursor)
        if ends_with(read, "--!"):
            closer = 3
        elif ends_with(span(data - 2, m.cursor), "--"):
            # In "<!-->" and "<!--->", the opening dashes close the comment too.
            closer = min(2, length_of(read))
        elif m.cursor == m.end:
            closer = ends_with(read, "-")
        else:
            m.cursor += 1
            continue
        m.sink.comment(take_through_cursor(m, data, m.cursor - closer))
        return MOVED
    return STARVED


cdef int bogus_comment_state(Machine m) except -1 nogil:
    cdef bint after_question_mark = m.start[1] == c'?'
    if not reach_closing_angle(m):
        return STARVED
    if not (after_question_mark and m.sink.wants_instructions and emit_instruction(m)):
        m.sink.comment(take_through_cursor(m, m.start + 2 - after_question_mark, m.cursor))
    return MOVED


cdef int doctype_state(Machine m) except -1 nogil:
    """Every doctype state ends at the first ">", even inside quotes."""
    if not reach_closing_angle(m):
        return STARVED
    m.sink.doctype(take_through_cursor(m, m.start + strlen("<!doctype"), m.cursor))
    return MOVED
