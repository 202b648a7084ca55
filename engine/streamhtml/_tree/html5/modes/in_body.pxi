# https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inbody
#
# Start tags and end tags have a file each.


cdef int in_body(Builder b, Event* event) except -1 nogil:
    if event.kind == CHARACTERS:
        return characters_in_body(b, event)
    if event.kind == COMMENT_OR_INSTRUCTION:
        return insert_comment(b, event)
    if event.kind == START_TAG:
        return start_tag_in_body(b, event)
    if event.kind == END_TAG:
        return end_tag_in_body(b, event)
    if event.kind == END_OF_FILE and b.template_modes.size:
        return in_template(b, event)
    return DONE


cdef inline int characters_in_body(Builder b, const Event* text) except -1 nogil:
    if b.frameset_ok:
        b.frameset_ok = is_blank(b, text[0])
    if text.decoding & KEEP_NULS and find_nul(text.data) != text.data.end:
        return characters_between_nuls(b, text.data, text.decoding)
    if b.formatting.last:
        reconstruct_formatting(b)
    return insert_text(b, text.data, text.decoding)


cdef int characters_between_nuls(Builder b, Span text, int decoding) except -1 nogil:
    cdef Bytes nul
    while True:
        while length_of(text) and text.start[0] == 0:
            text.start += 1
        if length_of(text) == 0:
            return DONE
        nul = find_byte(text.start, text.end, 0)
        reconstruct_formatting(b)
        insert_text(b, span(text.start, nul), decoding)
        text.start = nul
        b.meter.spend(1)


# https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-intemplate
cdef int in_template(Builder b, Event* event) except -1 nogil:
    cdef Mode mode = IN_BODY
    if event.kind == END_OF_FILE:
        return REPROCESS if close_template(b) else DONE
    if event.kind == END_TAG and event.name != TAG_TEMPLATE:
        return DONE
    if event.kind != START_TAG or event.traits & HEAD_CONTENT:
        return in_body(b, event)
    if event.name in (TAG_CAPTION, TAG_COLGROUP) or event.traits & TABLE_SECTION:
        mode = IN_TABLE
    elif event.name == TAG_COL:
        mode = IN_COLUMN_GROUP
    elif event.name == TAG_TR:
        mode = IN_TABLE_BODY
    elif event.traits & CELL:
        mode = IN_ROW
    template_mode(b)[0] = mode
    return reprocess_in(b, mode)
