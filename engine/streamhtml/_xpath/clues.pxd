# Rules out most tags for an attribute test with one scan, without splitting their attributes.
#
# XML has no clues, since a space in one of its values may be written as a tab or a newline.

from libc.stdint cimport uint8_t

from streamhtml._base.spans cimport Bytes, Span, find_text, find_trigram, is_alphanumeric, length_of
from streamhtml._xpath.matching cimport CONTAINS, DIFFERS, EXISTS, STARTS_WITH

cdef enum:
    LONGEST_LEAD = 5
    MOST_NEAR_MISSES = 4  # After that many, splitting the tag is the cheaper way to know.

# Bytes that every matching value contains. A tag can pass the test only if its source has them, or
# has a character reference that could stand for one of them.
cdef struct Clue:
    Bytes three  # the last three, which are what is scanned for. NULL if the test has no clue.
    uint8_t lead  # how many more come before those
    uint8_t ends_word  # nothing but white space can follow them in a matching value
    uint8_t any_reference  # a named reference could stand for one, and not only a numeric one


cdef inline bint is_plain(uint8_t byte) noexcept nogil:
    """Whether it is ASCII that only a numeric reference can stand for.

    &fjlig; stands for "fj". So "j" is left out here, and clue_to() lets no clue end in "f".
    """
    return byte != c'j' and (is_alphanumeric(byte) or byte in b" -")


cdef inline Clue clue_to(Span name, int match, Span wanted) noexcept nogil:
    """The clue is near the end of `wanted`, as class names often share a start.

    It is printable ASCII, which decoding leaves as it is. There is none if the value could come
    from the attribute's name, as in lxml's <input checked>.
    """
    cdef Clue clue = Clue(NULL, 0, False, False)
    cdef Bytes last
    cdef Py_ssize_t start
    if match == EXISTS or match == DIFFERS or length_of(wanted) < 3 or find_text(name, wanted):
        return clue
    for start in range(length_of(wanted) - 3, -1, -1):
        last = wanted.start + start + 2
        if is_plain(last[-2]) and is_plain(last[-1]) and is_plain(last[0]) and last[0] != c'f':
            break
    else:
        return punctuated_clue(wanted.end - 3)
    clue.three = last - 2
    clue.ends_word = last + 1 == wanted.end and match != CONTAINS and match != STARTS_WITH
    while clue.lead < min(start, <Py_ssize_t>LONGEST_LEAD) and is_plain(last[-3 - clue.lead]):
        clue.lead += 1
    return clue


cdef inline Clue punctuated_clue(Bytes three) noexcept nogil:
    if min(three[0], three[1], three[2]) < c' ' or max(three[0], three[1], three[2]) > c'~':
        three = NULL
    return Clue(three, 0, False, True)


cdef inline bint may_pass(Span attributes, Clue clue) noexcept nogil:
    """False only if the tag surely fails the test."""
    cdef Bytes p = attributes.start
    if clue.three == NULL:
        return True
    if length_of(attributes) < 3:
        return False
    for _ in range(<int>MOST_NEAR_MISSES):
        p = find_trigram(p, attributes.end, clue.three, clue.any_reference)
        if p == attributes.end:
            return False
        if p[0] == c'&' or has_rest_of_clue(attributes, p, clue):
            break
        p += 1
    return True


cdef inline bint has_rest_of_clue(Span attributes, Bytes three, Clue clue) noexcept nogil:
    """Whether the bytes around a hit fit. Neither a word nor a value can end before "=-_"."""
    cdef int back
    if clue.ends_word and three + 3 < attributes.end:
        if is_alphanumeric(three[3]) or three[3] in b"=-_":
            return False
    if three - attributes.start < clue.lead:
        return False
    for back in range(1, clue.lead + 1):
        if three[-back] != clue.three[-back]:
            return False
    return True
