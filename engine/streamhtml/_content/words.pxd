# Looks for words in an attribute's value, such as that of `class`. All of it is inlined.

from streamhtml._base.spans cimport (
    Bytes,
    Span,
    equal_ignoring_case,
    find_byte,
    find_letters,
    is_space,
    length_of,
    skip_spaces,
    span,
    span_at,
    to_lower,
    word,
)


cdef inline bint next_word(Span* rest, Span* found) noexcept nogil:
    """Takes the first word off `rest`, if it has one."""
    cdef Bytes p = skip_spaces(rest.start, rest.end)
    found.start = p
    while p < rest.end and not is_space(p[0]):
        p += 1
    found.end = rest.start = p
    return length_of(found[0]) > 0


cdef inline bint is_among(Span name, const char* lower_case_words) noexcept nogil:
    cdef Span words = word(lower_case_words)
    cdef Bytes end, p = words.start
    while length_of(name) and words.end - p >= length_of(name):
        if length_of(name) >= 3:
            p = find_letters(p, words.end, name.start)
        else:
            p = find_byte(p, words.end, to_lower(name.start[0]))
        end = find_byte(p, words.end, c' ')
        if (p == words.start or p[-1] == c' ') and equal_ignoring_case(name, span(p, end)):
            return True
        p = end + (end < words.end)
    return False


cdef inline bint has_any(Span names, const char* lower_case_words) noexcept nogil:
    cdef Span name
    while next_word(&names, &name):
        if is_among(name, lower_case_words):
            return True
    return False


cdef inline Span trimmed(Span text) noexcept nogil:
    text.start = skip_spaces(text.start, text.end)
    while text.start < text.end and is_space(text.end[-1]):
        text.end -= 1
    return text


cdef inline bint has_letters(Span text, const char* three) noexcept nogil:
    """Whether it has three bytes in a row, in either case. A control may pass for punctuation."""
    return find_letters(text.start, text.end, <Bytes>three) != text.end


cdef inline bint contains(Span text, const char* lower_case) noexcept nogil:
    """In any case. `lower_case` has at least three bytes."""
    cdef Span wanted = word(lower_case)
    while True:
        text.start = find_letters(text.start, text.end, wanted.start)
        if length_of(text) < length_of(wanted):
            return False
        if equal_ignoring_case(span_at(text.start, length_of(wanted)), wanted):
            return True
        text.start += 1


cdef inline bint ends_in(Span text, const char* lower_case) noexcept nogil:
    cdef Span wanted = word(lower_case)
    return length_of(text) >= length_of(wanted) and equal_ignoring_case(
        span(text.end - length_of(wanted), text.end), wanted
    )
