# Makes every delimiter of emphasis or strikethrough count as one, whatever stands beside it.
#
# A delimiter that has a letter on its outer side counts only if it is made of stars or tildes and
# has a letter on its inner side too. Anywhere else, the outer letter is written as a character
# reference, which begins and ends with punctuation.
#
# https://spec.commonmark.org/0.31.2/#emphasis-and-strong-emphasis

cdef extern from "Python.h":
    bint is_letter_or_digit "Py_UNICODE_ISALNUM"(Py_UCS4 character) nogil

cdef struct Delimiter:
    Py_ssize_t start, end
    bint opens
    Bytes encoded  # the outer character, if that must be written as a reference


cdef bint ends_word(uint32_t character) noexcept nogil:
    """Whether it is known to be a space or punctuation. A wrong "no" only costs a reference."""
    if character < 0x80:
        return not is_alphanumeric(character)
    return (
        is_other_space(character)
        or 0x2010 <= character <= 0x2027
        or 0x2030 <= character <= 0x205E
        or 0x3008 <= character <= 0x3011
        or character in (0xA1, 0xAB, 0xB7, 0xBB, 0xBF, 0x3001, 0x3002)
        or character in (0xFF01, 0xFF08, 0xFF09, 0xFF0C, 0xFF1A, 0xFF1B, 0xFF1F)
    )


cdef Bytes character_to_encode(
    const Delimiter* delimiter, Span text, Bytes already_encoded
) noexcept nogil:
    cdef Bytes start = text.start + delimiter.start
    cdef Bytes end = text.start + delimiter.end
    if start == text.start or end == text.end:
        return NULL
    cdef Bytes inner = end if delimiter.opens else previous_character(start)
    cdef Bytes outer = previous_character(start) if delimiter.opens else end
    if ends_word(character_at(outer)):
        return NULL
    if start[0] != c'_' and inner != already_encoded and is_letter_or_digit(character_at(inner)):
        return NULL
    return outer


cdef int secure_delimiters(Buffer text, Buffer delimiters, Buffer scratch) except -1 nogil:
    """A reference can spoil the next delimiter further out, so they are taken from the inside."""
    cdef Delimiter* items = <Delimiter*>delimiters.data
    cdef Py_ssize_t index, count = delimiters.size // sizeof(Delimiter)
    cdef Span rest = text.since(0)
    cdef Bytes encoded = NULL
    for index in range(count):
        if not items[index].opens:
            encoded = items[index].encoded = character_to_encode(&items[index], rest, encoded)
    for index in range(count - 1, -1, -1):
        if items[index].opens:
            encoded = items[index].encoded = character_to_encode(&items[index], rest, encoded)
    scratch.size = 0
    for index in range(count):
        encoded = items[index].encoded
        if encoded != NULL and encoded >= rest.start:
            scratch.append(span(rest.start, encoded))
            scratch.append(word("&#"))
            append_number(scratch, character_at(encoded))
            scratch.append_byte(c';')
            rest.start = encoded + width_at(encoded)
    if scratch.size:
        scratch.append(rest)
        text.size = 0
        text.append(scratch.since(0))
    return 0
