"""The clean-up that a page gets before lxml tokenizes it, done here on the page's UTF-8.

parsel calls str.strip() and deletes NULs, and libxml2 then drops one byte order mark.
"""

from streamhtml._base.spans cimport (
    find_nul,
    is_continuation,
    length_of,
    skip_spaces,
    span,
    starts_with,
    word,
)

cdef extern from "Python.h":
    # A table look-up, which needs no GIL.
    bint Py_UNICODE_ISSPACE(Py_UCS4 character) nogil

cdef enum:
    LONGEST_SPACE = 3
    NEVER_VALID = 0xFF


cdef int space_length(Bytes p, Bytes end) noexcept nogil:
    """The length of the character at `p` if str.isspace() holds for it, otherwise 0."""
    cdef Py_UCS4 character
    if p[0] < 0x80:
        return 1 if Py_UNICODE_ISSPACE(p[0]) else 0
    if end - p >= 2 and p[0] == 0xC2 and is_continuation(p[1]):
        return 2 if Py_UNICODE_ISSPACE(p[1]) else 0
    if end - p >= 3 and 0xE1 <= p[0] <= 0xE3 and is_continuation(p[1]) and is_continuation(p[2]):
        character = (p[0] & 0x0F) << 12 | (p[1] & 0x3F) << 6 | p[2] & 0x3F
        return 3 if Py_UNICODE_ISSPACE(character) else 0
    return 0


cdef Bytes skip_python_spaces(Span text) noexcept nogil:
    cdef int length = 1
    text.start = skip_spaces(text.start, text.end)
    while length and length_of(text):
        length = space_length(text.start, text.end)
        text.start += length
    return text.start


cdef Bytes trailing_python_spaces(Span text) noexcept nogil:
    """Where the whitespace at the end of `text` starts."""
    cdef int length = 1
    while length <= min(length_of(text), <Py_ssize_t>LONGEST_SPACE):
        if space_length(text.end - length, text.end) == length:
            text.end -= length
            length = 1
        else:
            length += 1
    return text.end


cdef int append_without_nuls(Buffer out, Span text) except -1 nogil:
    cdef Bytes nul
    while True:
        nul = find_nul(text)
        out.append(span(text.start, nul))
        if nul == text.end:
            return 0
        text.start = nul + 1
        # parsel decodes first, so the halves of a character that a NUL splits must stay invalid.
        if length_of(text) and is_continuation(text.start[0]):
            out.append_byte(NEVER_VALID)
            text.start += 1


cdef Bytes skip_byte_order_mark(Span text) noexcept nogil:
    """Skips a byte order mark. As in libxml2, a mark with nothing after it is kept as text."""
    if length_of(text) > 3 and starts_with(text, word(b"\xef\xbb\xbf")):
        return text.start + 3
    return text.start
