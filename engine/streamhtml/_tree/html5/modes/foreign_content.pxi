# https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inforeign
#
# Names are kept in lower case. _dom/foreign_names.pyx adjusts their case when they are read.


cdef inline bint is_for_foreign_content(Builder b, const Event* event) noexcept nogil:
    """The tree construction dispatcher. A fragment's root has its context's foreign traits."""
    cdef Traits current = b.stack.top.traits
    if current & NAMESPACE_FLAGS == HTML or event.kind == END_OF_FILE:
        return False
    if event.kind == CHARACTERS:
        return not current & (HTML_INTEGRATION | TEXT_INTEGRATION)
    if event.kind != START_TAG:
        return True
    if current & TEXT_INTEGRATION:
        return event.name in (TAG_MGLYPH, TAG_MALIGNMARK)
    return not (current & HTML_INTEGRATION or (current & ANNOTATION and event.name == TAG_SVG))


cdef int in_foreign_content(Builder b, Event* event) except -1 nogil:
    if event.kind == CHARACTERS:
        if b.frameset_ok:
            b.frameset_ok = is_blank(b, event[0])
        return insert_text(b, event.data, event.decoding & ~KEEP_NULS)
    if event.kind == COMMENT_OR_INSTRUCTION:
        return insert_comment(b, event)
    if event.kind == DOCTYPE_TOKEN:
        return DONE
    if leaves_foreign_content(event):
        while b.stack.top.name == NO_NAME and not (
            b.stack.top.traits & (HTML_INTEGRATION | TEXT_INTEGRATION)
        ):
            b.stack.pop()
        return in_current_mode(b, event)
    if event.kind == START_TAG:
        return insert_foreign(b, event, b.stack.top.traits & NAMESPACE_FLAGS)
    if b.stack.height == ROOT:
        return DONE
    cdef Slot slot = b.stack.find(event.name, True)
    if slot > b.stack.innermost_html():
        b.stack.pop_through(slot)
        return DONE
    return in_current_mode(b, event)


cdef inline bint leaves_foreign_content(const Event* tag) noexcept nogil:
    if tag.kind == END_TAG:
        return tag.name in (TAG_BR, TAG_P)
    if tag.name == TAG_FONT:
        return has_attribute(tag, "color") or has_attribute(tag, "face") or (
            has_attribute(tag, "size")
        )
    return tag.traits & LEAVES_FOREIGN


cdef int insert_foreign(Builder b, const Event* tag, int namespace) except -1 nogil:
    cdef Traits traits = foreign_traits(tag.name, namespace)
    if traits & ANNOTATION and (
        has_value(b, tag, "encoding", "text/html")
        or has_value(b, tag, "encoding", "application/xhtml+xml")
    ):
        traits |= HTML_INTEGRATION
    open_element(b, tag.name, traits, tag.data)
    if tag.self_closing:
        b.stack.pop()
        b.acknowledged = True
    return DONE
