# The data state and the CDATA section states, and how every state emits its text.

cdef enum:
    LONGEST_NAMED_REFERENCE = 32  # without its semicolon


cdef inline int emit_text(Machine m, TextMode mode, Bytes end, bint cut_short) except -1 nogil:
    if end == m.start:
        return 0
    m.in_reference = False
    m.token.mode = mode
    m.token.cut_short = cut_short
    return m.sink.text(take(m, end))


cdef int flush_text(Machine m, TextMode mode, Bytes cursor) except -1 nogil:
    """Emits the text before `cursor` when the window has run out.

    A final character or character reference that may be incomplete is held back.
    """
    cdef Bytes end = cursor
    cdef Bytes reference = cursor
    if cursor == m.end and not m.at_end_of_input:
        if mode == DATA or mode == RCDATA:
            reference = unfinished_reference(m)
        end = min(reference, unfinished_character(m))
    emit_text(m, mode, end, not m.at_end_of_input)
    m.in_reference = reference != cursor
    m.cursor = cursor
    return STARVED


cdef Bytes unfinished_character(Machine m) noexcept nogil:
    """Where a CR or an incomplete character at the window's end starts; otherwise the end."""
    cdef Bytes lead = m.end
    while lead > m.start and m.end - lead < 3:
        lead -= 1
        if lead[0] >= 0xC0:
            return lead if m.end - lead < 2 + (lead[0] >= 0xE0) + (lead[0] >= 0xF0) else m.end
        if not is_continuation(lead[0]):
            return lead if lead[0] == c'\r' and lead + 1 == m.end else m.end
    return m.end


cdef Bytes unfinished_reference(Machine m) noexcept nogil:
    """Where a possible character reference at the window's end starts; otherwise the end."""
    cdef Bytes oldest = max(m.start, m.unseen)
    cdef Bytes p = m.end
    while p > oldest and (is_alphanumeric(p[-1]) or p[-1] == c'#'):
        p -= 1
    if p > oldest and p[-1] == c'&':
        p -= 1
    elif p == oldest and m.in_reference:
        p = m.start
    else:
        return m.end
    if m.end - p <= LONGEST_NAMED_REFERENCE or (p[1] == c'#' and is_hex_digit(m.end[-1])):
        return p
    return m.end


cdef inline int data_state(Machine m, Run* run) except -1 nogil:
    cdef Bytes p = m.cursor
    cdef Bytes end = m.end
    while True:
        if p == end or p[0] != c'<':
            p = find_byte(p, end, c'<')
        if end - p < 3:
            break
        if is_alpha(p[1]) or (p[1] == c'/' and is_alpha(p[2])):
            emit_text(m, DATA, p, False)
            if m.meter.halted:
                return MOVED
            return MOVED if read_run(m, run) else begin_tag(m)
        elif p[1] == c'!' or p[1] == c'/' or p[1] == c'?':
            emit_text(m, DATA, p, False)
            return switch_to(m, TAG_OPEN, p)
        else:
            p += 1
    return data_state_near_the_end(m, p)


cdef int data_state_near_the_end(Machine m, Bytes p) except -1 nogil:
    """`p` is the window's end, or a "<" among its last two bytes."""
    if m.end - p == 2:
        if is_alpha(p[1]) or p[1] == c'!' or p[1] == c'?':
            emit_text(m, DATA, p, False)
            return switch_to(m, TAG_OPEN, p)
        if p[1] != c'/':
            p = find_byte(p + 1, m.end, c'<')
    return flush_text(m, DATA, m.end if m.at_end_of_input else p)


cdef int cdata_section_state(Machine m) except -1 nogil:
    cdef Bytes p = find_byte(m.cursor, m.end, c']')
    cdef Lookahead closed
    while p < m.end:
        closed = look_for(m, p, word("]]>"), False)
        if closed == TOO_SOON:
            break
        if closed == YES:
            emit_text(m, CDATA_SECTION, p, False)
            m.state = DATA
            m.sink.skipped(take(m, p + 3), CDATA_MARKER)
            return MOVED
        p = find_byte(p + 1, m.end, c']')
    return flush_text(m, CDATA_SECTION, p)
