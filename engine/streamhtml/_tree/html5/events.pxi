# Tokens as the insertion modes see them.

cdef enum Kind:
    START_TAG, END_TAG, CHARACTERS, COMMENT_OR_INSTRUCTION, DOCTYPE_TOKEN, END_OF_FILE

cdef struct Event:
    Kind kind
    NameId name  # of a tag, or the kind of node that a comment or an instruction becomes
    Traits traits  # the traits of the HTML element with this name
    Span data  # a tag's attributes, or the characters that are left
    int decoding  # of characters
    bint self_closing


cdef inline Event event_of(Kind kind, NameId name, Span data) noexcept nogil:
    cdef Event event
    event.kind = kind
    event.name = name
    event.traits = traits_of(name)
    event.data = data
    event.decoding = 0
    event.self_closing = False
    return event


cdef inline bint starts(const Event* event, NameId name) noexcept nogil:
    return event.kind == START_TAG and event.name == name


cdef inline bint ends(const Event* event, NameId name) noexcept nogil:
    return event.kind == END_TAG and event.name == name


cdef inline bint starts_any(const Event* event, Traits traits) noexcept nogil:
    return event.kind == START_TAG and event.traits & traits


cdef inline bint ends_any(const Event* event, Traits traits) noexcept nogil:
    return event.kind == END_TAG and event.traits & traits


cdef Bytes end_of_spaces(Builder b, const Event* text) except NULL nogil:
    return skip_written_spaces(text.data, text.decoding, b.scratch)


cdef int skip_leading_spaces(Builder b, Event* text) except -1 nogil:
    """Removes the text's leading whitespace, and returns whether nothing is left."""
    text.data.start = end_of_spaces(b, text)
    return length_of(text.data) == 0


cdef int insert_leading_spaces(Builder b, Event* text, bint as_in_body=False) except -1 nogil:
    """Inserts the text's leading whitespace and skips it. Returns whether nothing is left."""
    cdef Span spaces = span(text.data.start, end_of_spaces(b, text))
    if length_of(spaces):
        if as_in_body:
            reconstruct_formatting(b)
        insert_text(b, spaces, text.decoding)
    text.data.start = spaces.end
    return length_of(text.data) == 0


cdef int insert_only_spaces(Builder b, Event* text, bint as_in_body=False) except -1 nogil:
    """For the modes that ignore every other character."""
    while not insert_leading_spaces(b, text, as_in_body):
        text.data.start += 1
        b.meter.spend(1)
    return DONE


cdef int is_blank(Builder b, Event text) except -1 nogil:
    """Whether there is nothing but whitespace and NULs."""
    while not skip_leading_spaces(b, &text):
        if text.data.start[0] != 0:
            return False
        text.data.start += 1
    return True


cdef Bytes skip_newline(Builder b, const Event* text) except NULL nogil:
    cdef Bytes p = text.data.start
    cdef Bytes reference_end
    if p[0] == c'&':
        b.scratch.size = 0
        reference_end = append_reference(b.scratch, text.data, text.decoding)
        return reference_end if b.scratch.data[0] == c'\n' else p
    if starts_with(text.data, word("\r\n")):
        return p + 2
    return p + (p[0] == c'\n' or p[0] == c'\r')


cdef inline bint has_attribute(const Event* tag, const char* name) noexcept nogil:
    cdef Attribute attribute
    return find_attribute(tag.data, word(name), &attribute)


cdef int has_value(
    Builder b, const Event* tag, const char* name, const char* lower_case_value
) except -1 nogil:
    cdef Attribute attribute
    if not find_attribute(tag.data, word(name), &attribute):
        return False
    b.scratch.size = 0
    view_decoded(&attribute.value, ATTRIBUTE_VALUE, b.scratch)
    return equal_ignoring_case(attribute.value, word(lower_case_value))
