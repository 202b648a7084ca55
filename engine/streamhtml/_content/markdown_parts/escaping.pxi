# Keeps a page's text from being read as Markdown or as HTML.

# Classes of bytes.
cdef enum:
    IS_SYNTAX = 1  # wherever it stands
    MAY_BE_SYNTAX = 2
    ESCAPED_IN_ADDRESS = 4
    ENCODED_IN_ADDRESS = 8
    MAY_NOT_BE_WORD = 16  # it may start a space or a control character

cdef uint8_t classes[256]
cdef const char* HEX_DIGITS = "0123456789ABCDEF"


cdef void classify(members, uint8_t flags):
    for byte in members:
        classes[byte] |= flags


classify(b"\\`*[]<~", IS_SYNTAX)
classify(b"&_", MAY_BE_SYNTAX)
classify(b"\\()&", ESCAPED_IN_ADDRESS)
classify([*range(0x21), 0x7F, *b"<>`"], ENCODED_IN_ADDRESS)
classify([*range(0x21), 0x7F, 0xC2, 0xE1, 0xE2, 0xE3], MAY_NOT_BE_WORD)


cdef inline bint is_other_space(uint32_t character) noexcept nogil:
    """A space that CSS does not collapse, but that Markdown trims and emphasis may not touch."""
    return 0x2000 <= character <= 0x200A or character in (
        0x0B, 0x0C, 0xA0, 0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000
    )


cdef inline bint is_control(uint32_t character) noexcept nogil:
    return character < 0x20 or 0x7F <= character < 0xA0


cdef bint starts_reference(Bytes ampersand, Bytes end) noexcept nogil:
    cdef Bytes p = ampersand + 1
    p += p < end and p[0] == c'#'
    while p < end and is_alphanumeric(p[0]):
        p += 1
    return p < end and p[0] == c';'


cdef inline bint is_inside_word(Bytes p, Span text) noexcept nogil:
    """The first and last characters do not count, since they may be written as references."""
    return (
        text.start + 1 < p
        and p + 2 < text.end
        and is_alphanumeric(p[-1])
        and is_alphanumeric(p[1])
    )


cdef inline Bytes skip_plain_text(Span text) noexcept nogil:
    """Skips what surely needs no escape, eight bytes for each branch."""
    cdef Bytes p = text.start
    cdef uint8_t found
    cdef int index
    while text.end - p >= 8:
        found = 0
        for index in range(8):
            found |= classes[p[index]]
        if found & (IS_SYNTAX | MAY_BE_SYNTAX):
            break
        p += 8
    return p


cdef int append_escaped(Buffer out, Span text) except -1 nogil:
    cdef Bytes start = text.start
    cdef Bytes p = skip_plain_text(text)
    while p < text.end:
        if classes[p[0]] & (IS_SYNTAX | MAY_BE_SYNTAX) and (
            classes[p[0]] & IS_SYNTAX
            or (starts_reference(p, text.end) if p[0] == c'&' else not is_inside_word(p, text))
        ):
            out.append(span(start, p))
            out.append_byte(c'\\')
            start = p
        p += 1
    return out.append(span(start, p))


cdef int append_line(Buffer out, Span line) except -1 nogil:
    """Escapes what would start a block. None of it can be inline syntax."""
    cdef Bytes p = line.start
    cdef bint is_syntax
    while p < line.end and is_digit(p[0]):
        p += 1
    if p == line.end:
        is_syntax = False
    elif p > line.start:
        is_syntax = p[0] in b".)" and (p + 1 == line.end or p[1] == c' ')
    else:
        is_syntax = p[0] == c'>' or (
            p[0] in b"#+-=:|" and (p + 1 == line.end or not is_alphanumeric(p[1]))
        )
    if is_syntax:
        out.append(span(line.start, p))
        out.append_byte(c'\\')
        line.start = p
    return out.append(line)


cdef inline bint is_plain_address(Span address) noexcept nogil:
    """Whether it surely needs no escape, by vector scans. A reference is known by its ";"."""
    return (
        find_delimiter(address.start, address.end, c'(', c')') == address.end
        and find_any(address.start, address.end, c';', c'<', c'>') == address.end
        and find_any(address.start, address.end, c'\\', c'`', 0x7F) == address.end
    )


cdef int append_destination(Buffer out, Span address) except -1 nogil:
    cdef Bytes start = address.start
    cdef Bytes p = address.end if is_plain_address(address) else start
    out.append(word("]("))
    while p < address.end:
        if classes[p[0]] & ENCODED_IN_ADDRESS:
            out.append(span(start, p))
            out.append_byte(c'%')
            out.append_byte(HEX_DIGITS[p[0] >> 4])
            out.append_byte(HEX_DIGITS[p[0] & 0xF])
            start = p + 1
        elif classes[p[0]] & ESCAPED_IN_ADDRESS and (
            p[0] != c'&' or starts_reference(p, address.end)
        ):
            out.append(span(start, p))
            out.append_byte(c'\\')
            start = p
        p += 1
    out.append(span(start, p))
    return out.append_byte(c')')


cdef Py_ssize_t longest_backticks(Span code) noexcept nogil:
    cdef Py_ssize_t longest = 0
    cdef Bytes p
    while True:
        p = code.start = find_byte(code.start, code.end, c'`')
        if p == code.end:
            return longest
        while code.start < code.end and code.start[0] == c'`':
            code.start += 1
        longest = max(longest, code.start - p)


cdef int append_code_span(Buffer out, Span code) except -1 nogil:
    cdef Py_ssize_t backticks = longest_backticks(code) + 1
    cdef bint is_padded = code.start[0] == c'`' or code.end[-1] == c'`'
    append_repeated(out, c'`', backticks)
    append_repeated(out, c' ', is_padded)
    out.append(code)
    append_repeated(out, c' ', is_padded)
    return append_repeated(out, c'`', backticks)


cdef inline int append_repeated(Buffer out, uint8_t byte, Py_ssize_t count) except -1 nogil:
    memset(out.extend(count), byte, count)
    return 0


cdef int append_number(Buffer out, uint32_t number) except -1 nogil:
    cdef char digits[16]
    return out.append(span_at(digits, snprintf(digits, sizeof(digits), "%u", number)))
