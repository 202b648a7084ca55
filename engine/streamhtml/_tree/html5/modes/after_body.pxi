# The insertion modes after the body, and those of a frameset.


# https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-afterbody
cdef int after_body(Builder b, Event* event) except -1 nogil:
    if event.kind == COMMENT_OR_INSTRUCTION:
        return insert_late_comment(b, event, b.stack.at(ROOT).node)
    if ends(event, TAG_HTML):
        return DONE if b.is_fragment else switch_to(b, AFTER_AFTER_BODY)
    return after_after_body(b, event)


# https://html.spec.whatwg.org/multipage/parsing.html#the-after-after-body-insertion-mode
cdef int after_after_body(Builder b, Event* event) except -1 nogil:
    if event.kind == COMMENT_OR_INSTRUCTION:
        return insert_late_comment(b, event, DOCUMENT_NODE)
    if event.kind == CHARACTERS and end_of_spaces(b, event) == event.data.end:
        return in_body(b, event)
    if event.kind in (DOCTYPE_TOKEN, END_OF_FILE) or starts(event, TAG_HTML):
        return in_body(b, event)
    return reprocess_in(b, IN_BODY)


# https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inframeset
cdef int in_frameset(Builder b, Event* event) except -1 nogil:
    if starts(event, TAG_FRAMESET):
        return insert(b, event)
    if ends(event, TAG_FRAMESET) and b.stack.height != ROOT:
        b.stack.pop()
        if not b.is_fragment and b.stack.top.name != TAG_FRAMESET:
            b.mode = AFTER_FRAMESET
        return DONE
    if starts(event, TAG_FRAME):
        return insert_void(b, event)
    return DONE if event.kind == END_TAG else after_frameset(b, event)


# https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-afterframeset
cdef int after_frameset(Builder b, Event* event) except -1 nogil:
    if event.kind == CHARACTERS:
        return insert_only_spaces(b, event)
    if event.kind == COMMENT_OR_INSTRUCTION:
        return insert_comment(b, event)
    if ends(event, TAG_HTML):
        return switch_to(b, AFTER_AFTER_FRAMESET)
    return after_after_frameset(b, event)


# https://html.spec.whatwg.org/multipage/parsing.html#the-after-after-frameset-insertion-mode
cdef int after_after_frameset(Builder b, Event* event) except -1 nogil:
    if event.kind == COMMENT_OR_INSTRUCTION:
        return insert_late_comment(b, event, DOCUMENT_NODE)
    if event.kind == CHARACTERS:
        return insert_only_spaces(b, event, True)
    if starts(event, TAG_HTML) or starts(event, TAG_NOFRAMES):
        return in_body(b, event)
    return DONE
