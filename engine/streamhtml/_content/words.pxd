# Lists of words that white space separates, such as the value of `class`. All of it is inlined.

from streamhtml._base.spans cimport (
    Bytes,
    Span,
    equal_ignoring_case,
    is_space,
    length_of,
    skip_spaces,
    span,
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
    cdef Span candidate, rest = word(lower_case_words)
    while next_word(&rest, &candidate):
        if equal_ignoring_case(name, candidate):
            return True
    return False


cdef inline bint has_any(Span names, const char* lower_case_words) noexcept nogil:
    cdef Span name
    while next_word(&names, &name):
        if is_among(name, lower_case_words):
            return True
    return False
