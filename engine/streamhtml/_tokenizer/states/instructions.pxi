# The processing instruction states. An instruction ends where a bogus comment would, so it is
# scanned as a bogus comment and recognised afterwards.


cdef int emit_instruction(Machine m) except -1 nogil:
    """Emits the "<?...>" that ends at the cursor, unless its target makes it a comment."""
    cdef Span target = span(m.start + 2, m.start + 2)
    cdef Bytes data_end = m.cursor
    cdef Bytes p = target.start
    if p < m.cursor and (is_alpha(p[0]) or p[0] == c'_'):
        while p < m.cursor and (is_alphanumeric(p[0]) or p[0] == c'-' or p[0] == c'_'):
            p += 1
    target.end = p
    if p < m.end and not (is_valid_target(target) and ends_target(p[0])):
        return False

    m.token.name = target
    p = skip_spaces(p, m.cursor)
    if m.cursor == m.end:
        m.sink.skipped(take_through_cursor(m, p, data_end), UNFINISHED_INSTRUCTION)
        return True
    if data_end > p and data_end[-1] == c'?':
        data_end -= 1
    m.sink.instruction(take_through_cursor(m, p, data_end))
    return True


cdef inline bint is_valid_target(Span target) noexcept nogil:
    return (
        length_of(target) > 0
        and not equal_ignoring_case(target, word("xml"))
        and not equal_ignoring_case(target, word("xml-stylesheet"))
    )


cdef inline bint ends_target(char byte) noexcept nogil:
    return is_space(byte) or byte == c'?' or byte == c'>'
