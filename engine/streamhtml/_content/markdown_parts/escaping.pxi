# Keeps a page's text from being read as Markdown or as HTML.

# Classes of bytes.
cdef enum:
    MAY_BE_SYNTAX = 1
    ESCAPED_IN_ADDRESS = 2
    ENCODED_IN_ADDRESS = 4
    MAY_NOT_BE_WORD = 8  # it may start a space or a control character

cdef uint8_t classes[256]
cdef const char* HEX_DIGITS = "0123456789ABCDEF"


cdef void classify(members, uint8_t flags):
    for byte in members:
        classes[byte] |= flags


classify(b"\\`*[]<~&_:.$", MAY_BE_SYNTAX)
classify(b"\\()", ESCAPED_IN_ADDRESS)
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


cdef inline bint needs_escape(Bytes p, Span text, bint in_brackets) noexcept nogil:
    """GitHub makes a link of a bare address, up to the next space and whatever escapes it holds.

    So no address is left for it to find, except in brackets, where it does not look.
    """
    if p[0] == c'&':
        return starts_reference(p, text.end)
    if p[0] == c'_':
        return not (
            text.start < p < text.end - 1 and is_alphanumeric(p[-1]) and is_alphanumeric(p[1])
        )
    if p[0] == c':':
        return not in_brackets and starts_with(span(p, text.end), word("://"))
    if p[0] == c'.':
        return not in_brackets and ends_in(span(text.start, p), "www")
    return p[0] != c'$'


cdef inline Bytes skip_plain_text(Bytes p, Bytes end) noexcept nogil:
    """Skips what surely needs no escape, eight bytes for each branch."""
    cdef uint8_t found
    cdef int index
    while end - p >= 8:
        found = 0
        for index in range(8):
            found |= classes[p[index]]
        if found & MAY_BE_SYNTAX:
            break
        p += 8
    while p < end and not classes[p[0]] & MAY_BE_SYNTAX:
        p += 1
    return p


cdef int append_escaped(Buffer out, Span text, bint in_brackets) except -1 nogil:
    """Returns whether the text has a dollar sign, which is left as it is."""
    cdef bint has_dollar = False
    cdef Bytes start = text.start
    cdef Bytes p = skip_plain_text(start, text.end)
    while p < text.end:
        has_dollar |= p[0] == c'$'
        if needs_escape(p, text, in_brackets):
            out.append(span(start, p))
            out.append_byte(c'\\')
            start = p
        p = skip_plain_text(p + 1, text.end)
    out.append(span(start, p))
    return has_dollar


cdef bint is_harmless_tex(Span tex, bint in_brackets) noexcept nogil:
    """Whether it makes no tag, link or code in a parser that knows no formulas."""
    cdef Bytes p = tex.start
    while p < tex.end:
        if p[0] in b"`$@" or (in_brackets and p[0] in b"[]"):
            if p[0] != c'$' or p == tex.start or p[-1] != c'\\':
                return False
        elif p[0] == c'<' and may_continue_tag(span(p + 1, tex.end)):
            return False
        p += 1
    return not (find_text(tex, word("](")) != NULL or contains(tex, "://") or contains(tex, "www."))


cdef bint may_continue_tag(Span rest) noexcept nogil:
    """Whether a "<" before this could start a tag, a comment or an autolink."""
    cdef Bytes p = rest.start
    if p == rest.end or not is_alpha(p[0]):
        return p < rest.end and p[0] in b"/!?"
    while p < rest.end and (is_alphanumeric(p[0]) or p[0] in b"+-."):
        p += 1
    p = skip_spaces(p, rest.end)
    return p < rest.end and (is_alpha(p[0]) or p[0] in b">/:" or (p[0] == c'_' and p[-1] == c' '))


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
    """Whether it surely needs no escape. Compilers vectorize the loop over a block."""
    cdef uint8_t found[<int>SCAN_BLOCK]
    cdef uint8_t byte
    cdef int index
    if length_of(address) < SCAN_BLOCK:
        return False
    memset(found, 0, SCAN_BLOCK)
    while address.start < address.end:
        address.start = min(address.start, address.end - SCAN_BLOCK)
        for index in range(<int>SCAN_BLOCK):
            byte = address.start[index]
            found[index] |= (byte <= c' ') | (byte == 0x7F) | (byte == c'`') | (byte == c'\\')
            found[index] |= (byte & 0xFE == c'(') | (byte & 0xFD == c'<')  # with ")" and ">"
            found[index] |= byte == c';'  # by which a reference is known
        address.start += SCAN_BLOCK
    return not union_of(found)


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
        elif p[0] == c'&' and starts_reference(p, address.end):
            # GitHub's parser decodes an address before it reads its escapes, so "\&" would not do.
            out.append(span(start, p))
            out.append(word("&amp;"))
            start = p + 1
        elif classes[p[0]] & ESCAPED_IN_ADDRESS:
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
