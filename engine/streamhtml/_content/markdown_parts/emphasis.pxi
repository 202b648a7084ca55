# Settles the marks of a block whose meaning depends on what stands around them.
#
# A delimiter that has a letter on its outer side counts only if it is made of stars or tildes and
# has a letter on its inner side too. Any other is written as an HTML tag, and so is its partner.
#
# https://spec.commonmark.org/0.31.2/#emphasis-and-strong-emphasis

cdef extern from "Python.h":
    bint is_letter_or_digit "Py_UNICODE_ISALNUM"(Py_UCS4 character) nogil

cdef enum MarkKind:
    DELIMITER
    OPENING_TAG, CLOSING_TAG  # a delimiter that would not count
    DOLLAR  # in the page's text, where it could pair with one of a formula's

cdef struct Mark:
    MarkKind kind
    Style style
    Py_ssize_t start, end  # in the block's text
    Py_ssize_t opener  # of a closing delimiter, the index of its partner. Otherwise -1.


cdef bint ends_word(uint32_t character) noexcept nogil:
    """Whether it is known to be a space or punctuation. A wrong "no" only costs a tag."""
    if character < 0x80:
        return not is_alphanumeric(character)
    return (
        (is_other_space(character) and character not in (0x2028, 0x2029))
        or 0x2010 <= character <= 0x2027
        or 0x2030 <= character <= 0x205E and character not in (0x2044, 0x2052)
        or 0x3008 <= character <= 0x3011
        or character in (0xA1, 0xAB, 0xB7, 0xBB, 0xBF, 0x3001, 0x3002)
        or character in (0xFF01, 0xFF08, 0xFF09, 0xFF0C, 0xFF1A, 0xFF1B, 0xFF1F)
    )


cdef bint counts(const Mark* delimiter, Span text) noexcept nogil:
    """GitHub's parser looks past tildes for the outer character, so this does too."""
    cdef Bytes start = text.start + delimiter.start
    cdef Bytes end = text.start + delimiter.end
    cdef bint opens = delimiter.opener < 0
    cdef Bytes inner = end if opens else previous_character(start)
    if start[0] != c'_' and is_letter_or_digit(character_at(inner)):
        return True
    if opens:
        while start > text.start and start[-1] == c'~':
            start -= 1
        return start == text.start or ends_word(character_at(previous_character(start)))
    while end < text.end and end[0] == c'~':
        end += 1
    return end == text.end or ends_word(character_at(end))


cdef int settle_marks(Inline line) except -1 nogil:
    cdef Mark* marks = <Mark*>line.marks.data
    cdef Py_ssize_t index, count = line.marks.size // sizeof(Mark)
    cdef Span text = line.text.since(0)
    cdef bint must_rewrite = line.has_formula
    for index in range(count):
        if marks[index].opener >= 0:
            if not (counts(&marks[marks[index].opener], text) and counts(&marks[index], text)):
                marks[marks[index].opener].kind, marks[index].kind = OPENING_TAG, CLOSING_TAG
                must_rewrite = True
    if not must_rewrite:
        return 0
    cdef Py_ssize_t copied = 0
    line.scratch.size = 0
    for index in range(count):
        line.scratch.append(span(text.start + copied, text.start + marks[index].start))
        copied = marks[index].start
        if marks[index].kind == DOLLAR:
            append_repeated(line.scratch, c'\\', line.has_formula)
        elif marks[index].kind != DELIMITER:
            append_tag(line.scratch, marks[index].style, marks[index].kind == OPENING_TAG)
            copied = marks[index].end
    line.scratch.append(span(text.start + copied, text.end))
    line.text.size = 0
    return line.text.append(line.scratch.since(0))
