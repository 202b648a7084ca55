# XML's data state, and what its other states share. https://www.w3.org/TR/xml/#syntax
#
# Well-formed XML is read as its standard says. Anything else is read so that the damage ends with
# the element that it is in: markup that turns out to be none is text, as if it had been escaped.

cdef enum:
    UNDECIDED = -1  # in place of a state, until more input has come
    LONGEST_AWAITED_NAME = 256

# The classes of a byte. Every byte outside ASCII may be part of a name.
cdef enum:
    STARTS_NAME = 1
    CONTINUES_NAME = 2

cdef uint8_t xml_classes[256]


cdef void fill_xml_classes() noexcept:
    cdef int byte
    for byte in range(256):
        if is_alpha(byte) or byte >= 0x80 or byte == c'_' or byte == c':':
            xml_classes[byte] = STARTS_NAME | CONTINUES_NAME
        elif is_alphanumeric(byte) or byte == c'-' or byte == c'.':
            xml_classes[byte] = CONTINUES_NAME


fill_xml_classes()


cdef inline Bytes skip_xml_name(Bytes p, Bytes end) noexcept nogil:
    while p < end and xml_classes[p[0]] & CONTINUES_NAME:
        p += 1
    return p


cdef int xml_data_state(Machine m) except -1 nogil:
    cdef Bytes p = m.cursor
    cdef int state
    while True:
        p = find_byte(p, m.end, c'<')
        state = UNDECIDED if p == m.end else xml_state_at(m, p)
        if state == UNDECIDED:
            return flush_text(m, DATA, p)
        if state != DATA:
            break
        p += 1
        m.meter.spend(1)
    emit_text(m, DATA, p, False)
    if m.meter.halted:
        return MOVED
    if state == XML_TAG_NAME:
        m.in_end_tag = p[1] == c'/'
        m.cursor = p + 1 + m.in_end_tag
        return xml_tag_name_state(m)
    if state == CDATA_SECTION:
        m.sink.skipped(take(m, p + strlen("<![CDATA[")), CDATA_MARKER)
        return switch_to(m, state, m.start)
    m.closer, m.in_subset = NULL, False
    return switch_to(m, state, p + (strlen("<!--") if state == XML_COMMENT else 2))


cdef inline int xml_state_at(Machine m, Bytes p) except -2 nogil:
    """The state that the "<" at `p` leads to, which is DATA if it starts no markup."""
    if m.end - p < 3:
        return DATA if m.at_end_of_input else UNDECIDED
    if xml_classes[p[1 + (p[1] == c'/')]] & STARTS_NAME:
        return XML_TAG_NAME
    if p[1] == c'!':
        return xml_state_after_bang(m, p + 2)
    if p[1] == c'?' and xml_classes[p[2]] & STARTS_NAME:
        return xml_state_after_question_mark(m, p + 2)
    return DATA


cdef int xml_state_after_bang(Machine m, Bytes p) except -2 nogil:
    if p[0] == c'-':
        return state_if(look_for(m, p, word("--"), False), XML_COMMENT)
    # CDATA is allowed inside the root element, and a doctype only outside it.
    if m.sink.cdata_allowed():
        return state_if(look_for(m, p, word("[cdata["), True), CDATA_SECTION)
    return state_if(look_for(m, p, word("doctype"), True), XML_DOCTYPE)


cdef int xml_state_after_question_mark(Machine m, Bytes p) noexcept nogil:
    cdef Lookahead is_reserved = look_for(m, p, word("xml"), True)
    if is_reserved == TOO_SOON or (is_reserved == YES and p + 3 == m.end):
        return DATA if m.at_end_of_input else UNDECIDED
    if is_reserved == YES and (is_space(p[3]) or p[3] == c':'):
        return XML_DECLARATION
    return DATA if m.lacks_instruction_end else XML_INSTRUCTION


cdef inline int state_if(Lookahead found, int state) noexcept nogil:
    return state if found == YES else DATA if found == NO else UNDECIDED


cdef int take_as_text(Machine m, Bytes end, Bytes seen) except -1 nogil:
    """Gives up on the markup at the start, after reading as far as `seen`.

    All of that had to be held if it came in chunks, so max_token applies to it in any case.
    """
    m.meter.check_token(seen - m.start)
    emit_text(m, DATA, end, False)
    return switch_to(m, DATA, end)


cdef int wait_in_markup(Machine m, int state, Bytes cursor) except -1 nogil:
    if m.at_end_of_input:
        m.sink.skipped(take_markup(m, m.end), UNFINISHED_MARKUP)
    else:
        switch_to(m, state, cursor)
    return STARVED


cdef Lookahead look_for_any_end_tag(Machine m, Bytes p, Span* name) noexcept nogil:
    """Whether "</name>" is at `p`."""
    cdef Lookahead opened = look_for(m, p, word("</"), False)
    if opened != YES:
        return opened
    p += 2
    name[0] = span(p, skip_xml_name(p, p + min(m.end - p, <Py_ssize_t>LONGEST_AWAITED_NAME)))
    return look_for(m, name.end, word(">"), False)


cdef inline Bytes resume_search(Machine m, Bytes p, const char* closer) noexcept nogil:
    """Where to go on after a search from `p` has failed, in case a chunk ends within `closer`."""
    return m.end - min(m.end - p, <Py_ssize_t>strlen(closer) - 1)
