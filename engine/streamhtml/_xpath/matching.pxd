# Tests on values that the evaluator and the stream matcher share.

from streamhtml._xpath.numbers cimport is_xml_space
from streamhtml._base.spans cimport Bytes, Span, equal, find_text, length_of, span, starts_with

cdef enum:
    EXISTS, EQUALS, DIFFERS, CONTAINS, STARTS_WITH, ENDS_WITH, WORD, HTML_WORD

cdef enum:
    EQUAL, NOT_EQUAL, LESS, AT_MOST, GREATER, AT_LEAST


cdef inline int match_code(match) except -1:
    """The constant for a syntax.Match."""
    return {
        "EXISTS": EXISTS,
        "EQUALS": EQUALS,
        "DIFFERS": DIFFERS,
        "CONTAINS": CONTAINS,
        "STARTS_WITH": STARTS_WITH,
        "ENDS_WITH": ENDS_WITH,
        "WORD": WORD,
        "HTML_WORD": HTML_WORD,
    }[match._name_]


cdef inline int comparison_code(str operator) except -1:
    return {
        "=": EQUAL, "!=": NOT_EQUAL, "<": LESS, "<=": AT_MOST, ">": GREATER, ">=": AT_LEAST
    }[operator]


cdef inline bint is_equality(int operator) noexcept nogil:
    return operator == EQUAL or operator == NOT_EQUAL


cdef inline bint compare(int operator, double left, double right) noexcept nogil:
    if is_equality(operator):
        return (left == right) == (operator == EQUAL)
    if operator == LESS or operator == AT_MOST:
        return left < right if operator == LESS else left <= right
    return left > right if operator == GREATER else left >= right


cdef inline Py_ssize_t normalize_space(unsigned char* text, Py_ssize_t length) noexcept nogil:
    """XPath's normalize-space(), in place. Returns the new length."""
    cdef Py_ssize_t index, kept = 0
    for index in range(length):
        if not is_xml_space(text[index]):
            text[kept] = text[index]
            kept += 1
        elif kept and text[kept - 1] != c' ':
            text[kept] = c' '
            kept += 1
    return kept - (kept > 0 and text[kept - 1] == c' ')


cdef inline bint separates_words(unsigned char byte, int match) noexcept nogil:
    return is_xml_space(byte) or (match == HTML_WORD and byte == c'\f')


cdef inline bint has_word(Span value, int match, Span wanted) noexcept nogil:
    cdef Bytes found = find_text(value, wanted)
    cdef Bytes after
    while found != NULL:
        after = found + length_of(wanted)
        if found == value.start or separates_words(found[-1], match):
            if after == value.end or separates_words(after[0], match):
                return True
        found = find_text(span(after, value.end), wanted)
    return False


cdef inline bint value_matches(Span value, int match, Span wanted) noexcept nogil:
    if match == WORD or match == HTML_WORD:
        return has_word(value, match, wanted)
    if match == EQUALS or match == DIFFERS:
        return equal(value, wanted) == (match == EQUALS)
    if match == CONTAINS:
        return find_text(value, wanted) != NULL
    if match == ENDS_WITH and length_of(value) > length_of(wanted):
        value.start = value.end - length_of(wanted)
    return match == EXISTS or starts_with(value, wanted)
