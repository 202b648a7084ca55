# XML's comments, processing instructions, declaration and doctype.


cdef int xml_comment_state(Machine m) except -1 nogil:
    cdef Bytes data = m.start + strlen("<!--")
    cdef Bytes p = m.cursor
    cdef Bytes dashes
    while True:
        dashes = find_text(span(p, m.end), word("--"))
        if dashes == NULL or dashes + 2 == m.end:
            break
        if dashes[2] == c'>':
            return emit_xml_comment(m, dashes, dashes + 3)
        if ends_with(span(data, dashes), "<!"):
            return end_unclosed_comment(m, dashes - 2, dashes + 2)
        p = dashes + 1
        m.meter.spend(1)
    if m.at_end_of_input:
        return end_unclosed_comment(m, m.end, m.end)
    m.cursor = resume_search(m, p, "-->")
    return STARVED


cdef int end_unclosed_comment(Machine m, Bytes limit, Bytes seen) except -1 nogil:
    """Ends a comment that runs into the next one, or into the input's end, with its element."""
    cdef Span name
    cdef Bytes p = find_byte(m.start + 1, limit, c'<')
    m.meter.check_token(seen - m.start)
    while p < limit and not (look_for_any_end_tag(m, p, &name) == YES and m.sink.is_open(name)):
        p = find_byte(p + 1, limit, c'<')
        m.meter.spend(1)
    if p == m.end:
        return wait_in_markup(m, XML_COMMENT, p)
    return emit_xml_comment(m, p, p)


cdef inline int emit_xml_comment(Machine m, Bytes data_end, Bytes end) except -1 nogil:
    m.token.data = span(m.start + strlen("<!--"), data_end)
    m.sink.comment(take_markup(m, end))
    return MOVED


cdef int xml_instruction_state(Machine m) except -1 nogil:
    cdef Bytes closing = find_text(span(m.cursor, m.end), word("?>"))
    if closing == NULL and m.at_end_of_input:
        m.lacks_instruction_end = True
        return take_as_text(m, m.start + 2, m.end)
    if closing == NULL:
        m.cursor = resume_search(m, m.cursor, "?>")
        return STARVED
    m.token.name = span(m.start + 2, skip_xml_name(m.start + 2, closing))
    m.token.data = span(skip_spaces(m.token.name.end, closing), closing)
    m.sink.instruction(take_markup(m, closing + 2))
    return MOVED


cdef int xml_declaration_state(Machine m) except -1 nogil:
    """It needs no "?" at its end. Neither has <?xml:namespace />, which Word puts in its HTML."""
    cdef Bytes p = find_any(m.cursor, m.end, c'>', c'<', c'<')
    if p == m.end:
        return wait_in_markup(m, XML_DECLARATION, p)
    m.sink.skipped(take_markup(m, p + (p[0] == c'>')), DECLARATION)
    return MOVED


cdef int xml_doctype_state(Machine m) except -1 nogil:
    """Skips the internal subset, whose strings, comments and instructions may hold anything."""
    cdef Bytes p = m.cursor
    cdef Bytes found
    while p < m.end:
        if m.closer != NULL:
            found = find_text(span(p, m.end), word(m.closer))
            if found == NULL:
                p = resume_search(m, p, m.closer)
                break
            p, m.closer = found + strlen(m.closer), NULL
            m.meter.spend(1)
            continue
        if p[0] == c'"' or p[0] == c"'":
            m.closer = "\"" if p[0] == c'"' else "'"
        elif p[0] == c'[' or p[0] == c']':
            m.in_subset = p[0] == c'['
        elif not m.in_subset and (p[0] == c'>' or p[0] == c'<'):
            m.token.data = span(m.start + strlen("<!doctype"), p)
            m.sink.doctype(take_markup(m, p + (p[0] == c'>')))
            return MOVED
        elif p[0] == c'<':
            if m.end - p < <Py_ssize_t>strlen("<!--"):
                break
            if p[1] == c'?':
                p, m.closer = p + 1, "?>"
            elif starts_with(span(p, m.end), word("<!--")):
                p, m.closer = p + 3, "-->"
        p += 1
    return wait_in_markup(m, XML_DOCTYPE, p)
