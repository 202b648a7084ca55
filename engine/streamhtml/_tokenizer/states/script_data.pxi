# The script data escaped and double escaped states: a script between "<!--" and "-->".


cdef int script_data_escaped_state(Machine m) except -1 nogil:
    cdef Bytes p = m.cursor
    cdef Lookahead found
    while True:
        p = find_any(p, m.end, c'<', c'-', c'-')
        if p == m.end:
            break
        if p[0] == c'-':
            found = look_for(m, p, word("-->"), False)
            if found == YES:
                return switch_to(m, SCRIPT_DATA, p + 3)
        elif m.state == SCRIPT_DATA_DOUBLE_ESCAPED:
            found = look_for_end_tag(m, p, word("script"))
            if found == YES:
                return switch_to(m, SCRIPT_DATA_ESCAPED, p + 1)
        else:
            found = look_for_end_tag(m, p, m.last_start_tag.since(0))
            if found == YES:
                return leave_text(m, SCRIPT_DATA, p)
            if found == NO:
                found = look_for_name(m, p + 1, word("script"))
                if found == YES:
                    return switch_to(m, SCRIPT_DATA_DOUBLE_ESCAPED, p + 1)
        if found == TOO_SOON:
            break
        p += 1
    return flush_text(m, SCRIPT_DATA, p)
