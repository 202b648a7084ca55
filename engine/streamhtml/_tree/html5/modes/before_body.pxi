# The insertion modes from the start of a document to its body, and the "text" mode.


cdef inline bint is_ignored_before_body(const Event* event) noexcept nogil:
    """Whether the modes before the body ignore this token. Each mode handles </head> itself."""
    return event.kind == DOCTYPE_TOKEN or (
        event.kind == END_TAG and event.name not in (TAG_HEAD, TAG_BODY, TAG_HTML, TAG_BR)
    )


# https://html.spec.whatwg.org/multipage/parsing.html#the-initial-insertion-mode
cdef int initial(Builder b, Event* event) except -1 nogil:
    if event.kind == CHARACTERS and skip_leading_spaces(b, event):
        return DONE
    if event.kind == COMMENT_OR_INSTRUCTION:
        return insert_comment(b, event)
    if event.kind == DOCTYPE_TOKEN:
        read_quirks_mode(b.arena, add_node(b, DOCTYPE, Place(DOCUMENT_NODE, 0), event.data, 0))
        return switch_to(b, BEFORE_HTML)
    b.arena.quirks = QUIRKS
    return reprocess_in(b, BEFORE_HTML)


cdef int read_quirks_mode(Arena arena, Node doctype) except -1 nogil:
    if not equal(arena.span_of(doctype), word(" html")) or arena.reaches_end(doctype):
        with gil:
            text = decode(arena.span_of(doctype), arena.decoding, Buffer())
            arena.quirks = QUIRKS_MODES.index(quirks_mode_of(text, arena.reaches_end(doctype)))
    return 0


# https://html.spec.whatwg.org/multipage/parsing.html#the-before-html-insertion-mode
cdef int before_html(Builder b, Event* event) except -1 nogil:
    if is_ignored_before_body(event):
        return DONE
    if event.kind == COMMENT_OR_INSTRUCTION:
        return insert_comment(b, event)
    if event.kind == CHARACTERS and skip_leading_spaces(b, event):
        return DONE
    if starts(event, TAG_HTML):
        open_root(b, event.data)
        return switch_to(b, BEFORE_HEAD)
    open_root(b, no_attributes(b))
    return reprocess_in(b, BEFORE_HEAD)


cdef int open_root(Builder b, Span attributes) except -1 nogil:
    b.arena.root_element = add_node(b, TAG_HTML, Place(DOCUMENT_NODE, 0), attributes, HTML)
    return b.stack.push(b.arena.root_element, TAG_HTML, traits_of(TAG_HTML))


# https://html.spec.whatwg.org/multipage/parsing.html#the-before-head-insertion-mode
cdef int before_head(Builder b, Event* event) except -1 nogil:
    if event.kind == CHARACTERS and skip_leading_spaces(b, event):
        return DONE
    if event.kind == COMMENT_OR_INSTRUCTION:
        return insert_comment(b, event)
    if is_ignored_before_body(event):
        return DONE
    if starts(event, TAG_HTML):
        return in_body(b, event)
    b.head = b.arena.count
    if starts(event, TAG_HEAD):
        insert(b, event)
        return switch_to(b, IN_HEAD)
    insert_implied(b, TAG_HEAD)
    return reprocess_in(b, IN_HEAD)


# https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inhead
cdef int in_head(Builder b, Event* event) except -1 nogil:
    if event.kind == CHARACTERS and insert_leading_spaces(b, event):
        return DONE
    if event.kind == COMMENT_OR_INSTRUCTION:
        return insert_comment(b, event)
    if starts(event, TAG_HTML):
        return in_body(b, event)
    if starts_any(event, HEAD_CONTENT):
        return insert_head_content(b, event)
    if starts(event, TAG_NOSCRIPT):
        if b.arena.scripting:
            return insert_raw_text_element(b, event, RAWTEXT)
        insert(b, event)
        return switch_to(b, IN_HEAD_NOSCRIPT)
    if ends(event, TAG_HEAD):
        b.stack.pop()
        return switch_to(b, AFTER_HEAD)
    if ends(event, TAG_TEMPLATE):
        close_template(b)
        return DONE
    if starts(event, TAG_HEAD) or is_ignored_before_body(event):
        return DONE
    b.stack.pop()
    return reprocess_in(b, AFTER_HEAD)


cdef int insert_head_content(Builder b, const Event* tag) except -1 nogil:
    """The start tags that other modes hand to "in head"."""
    if tag.name == TAG_TITLE:
        return insert_raw_text_element(b, tag, RCDATA)
    if tag.name in (TAG_NOFRAMES, TAG_STYLE):
        return insert_raw_text_element(b, tag, RAWTEXT)
    if tag.name == TAG_SCRIPT:
        return insert_raw_text_element(b, tag, SCRIPT_DATA)
    if tag.name != TAG_TEMPLATE:
        return insert_void(b, tag)
    insert(b, tag)
    b.formatting.markers += 1
    b.frameset_ok = False
    b.template_modes.append_byte(IN_TEMPLATE)
    return switch_to(b, IN_TEMPLATE)


# https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inheadnoscript
cdef int in_head_noscript(Builder b, Event* event) except -1 nogil:
    if event.kind == DOCTYPE_TOKEN:
        return DONE
    if starts(event, TAG_HTML):
        return in_body(b, event)
    if ends(event, TAG_NOSCRIPT):
        b.stack.pop()
        return switch_to(b, IN_HEAD)
    if event.kind == CHARACTERS and insert_leading_spaces(b, event):
        return DONE
    if event.kind == COMMENT_OR_INSTRUCTION:
        return insert_comment(b, event)
    if event.kind == START_TAG:
        if event.name in (TAG_BASEFONT, TAG_BGSOUND, TAG_LINK, TAG_META, TAG_NOFRAMES, TAG_STYLE):
            return insert_head_content(b, event)
        if event.name in (TAG_HEAD, TAG_NOSCRIPT):
            return DONE
    if event.kind == END_TAG and event.name != TAG_BR:
        return DONE
    b.stack.pop()
    return reprocess_in(b, IN_HEAD)


# https://html.spec.whatwg.org/multipage/parsing.html#the-after-head-insertion-mode
cdef int after_head(Builder b, Event* event) except -1 nogil:
    cdef Slot head
    if event.kind == CHARACTERS and insert_leading_spaces(b, event):
        return DONE
    if event.kind == COMMENT_OR_INSTRUCTION:
        return insert_comment(b, event)
    if starts(event, TAG_HTML):
        return in_body(b, event)
    if starts(event, TAG_BODY):
        b.body = b.arena.count
        insert(b, event)
        b.frameset_ok = False
        return switch_to(b, IN_BODY)
    if starts(event, TAG_FRAMESET):
        insert(b, event)
        return switch_to(b, IN_FRAMESET)
    if starts_any(event, HEAD_CONTENT):
        b.stack.push(b.head, TAG_HEAD, traits_of(TAG_HEAD))
        head = b.stack.height
        insert_head_content(b, event)
        b.stack.remove(head)
        b.moved = True
        return DONE
    if event.name == TAG_HEAD or is_ignored_before_body(event):
        return DONE
    b.body = b.arena.count
    insert_implied(b, TAG_BODY)
    b.frameset_ok = True
    return reprocess_in(b, IN_BODY)


# https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-incdata
cdef int in_text(Builder b, Event* event) except -1 nogil:
    if event.kind == CHARACTERS:
        return insert_text(b, event.data, event.decoding)
    b.stack.pop()
    b.mode = b.original_mode
    return REPROCESS if event.kind == END_OF_FILE else DONE
