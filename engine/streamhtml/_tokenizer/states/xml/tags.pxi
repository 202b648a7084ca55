# XML's tags. Attributes are skipped here, and later split by HTML's rules, which allow more.
#
# No tag of XML has a "<" in it. So a tag that lacks its ">" or a quote, as in a description that
# was cut to a length, does not take the tags after it along.


cdef inline int xml_tag_name_state(Machine m) except -1 nogil:
    cdef Bytes p = skip_xml_name(m.cursor, m.end)
    m.name_end = p - m.start
    if p == m.end:
        return wait_in_markup(m, XML_TAG_NAME, p)
    if p[0] == c'>':
        return emit_xml_tag(m, p)
    if is_space(p[0]) or p[0] == c'/':
        return switch_to(m, XML_ATTRIBUTES, p)
    return take_as_text(m, p, p)  # as in <ann@example.com>


cdef int xml_attributes_state(Machine m) except -1 nogil:
    cdef Bytes p = m.cursor
    while p < m.end:
        if p[0] == c'>':
            if m.start[m.name_end] == c'/' and p != m.start + m.name_end + 1:
                return take_as_text(m, p, p)  # as in <https://example.com>
            return emit_xml_tag(m, p)
        if p[0] == c'<':
            return take_as_text(m, p, p)
        if (p[0] == c'"' or p[0] == c"'") and follows_equals_sign(p):
            m.closer = "\"" if p[0] == c'"' else "'"
            return switch_to(m, XML_ATTRIBUTE_VALUE, p + 1)
        p += 1
    return wait_in_markup(m, XML_ATTRIBUTES, p)


cdef inline bint follows_equals_sign(Bytes p) noexcept nogil:
    while is_space(p[-1]):
        p -= 1
    return p[-1] == c'='


cdef int xml_attribute_value_state(Machine m) except -1 nogil:
    """A value may have a bare "<", but not the end tag of its own element or of an open one."""
    cdef Bytes p = m.cursor
    cdef Span name
    cdef Lookahead found
    while True:
        p = find_any(p, m.end, m.closer[0], c'<', c'<')
        if p == m.end:
            break
        if p[0] != c'<':
            return switch_to(m, XML_ATTRIBUTES, p + 1)
        found = look_for_any_end_tag(m, p, &name)
        if found == TOO_SOON:
            break
        if found == YES and (equal(name, xml_tag_name(m)) or m.sink.is_open(name)):
            return take_as_text(m, p, name.end)
        p += 1
        m.meter.spend(1)
    return wait_in_markup(m, XML_ATTRIBUTE_VALUE, p)


cdef inline Span xml_tag_name(Machine m) noexcept nogil:
    return span(m.start + 1 + m.in_end_tag, m.start + m.name_end)


cdef inline int emit_xml_tag(Machine m, Bytes closing_angle) except -1 nogil:
    m.token.self_closing = closing_angle[-1] == c'/'
    m.token.name = xml_tag_name(m)
    m.token.data = span(m.token.name.end, closing_angle - m.token.self_closing)
    return send_tag(m, closing_angle, m.in_end_tag)
