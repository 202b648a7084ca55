# https://html.spec.whatwg.org/multipage/parsing.html#character-reference-state

cdef enum:
    LONGEST_NAME = 31
    LONGEST_NAME_WITHOUT_SEMICOLON = 6
    LAST_CODE_POINT = 0x10FFFF

cdef Interner reference_names = Interner()
cdef Buffer reference_values = Buffer()  # a Span for each name
cdef list ENCODED_VALUES = [value.encode() for value in html5.values()]
cdef uint32_t c1_replacements[32]


cdef int fill_reference_tables() except -1:
    for name, value in zip(html5, ENCODED_VALUES):
        encoded_name = name.encode()  # a span does not keep a temporary alive
        reference_names.add(span_of(encoded_name))
        (<Span*>reference_values.extend(sizeof(Span)))[0] = span_of(value)
    for index in range(32):
        character = bytes([0x80 + index]).decode("cp1252", "ignore")
        c1_replacements[index] = ord(character) if character else 0x80 + index
    return 0


fill_reference_tables()


cdef Bytes append_reference(Buffer out, Span rest, int decoding) except NULL nogil:
    """Appends what the "&" at the start of `rest` stands for, and returns where that ends."""
    if starts_with(rest, word("&amp;")):  # by far the commonest, since URLs are full of it
        out.append_byte(c'&')
        return rest.start + 5
    if decoding & AS_XML:
        return append_xml_reference(out, rest)
    if length_of(rest) > 1 and rest.start[1] == c'#':
        return numeric_character_reference(out, rest)
    return named_character_reference(out, rest, decoding)


cdef inline Bytes lone_ampersand(Buffer out, Span rest) except NULL nogil:
    out.append_byte(c'&')
    return rest.start + 1


cdef inline Bytes end_of_name(Span rest, Py_ssize_t longest) noexcept nogil:
    cdef Bytes p = rest.start + 1
    while p < rest.end and p - rest.start <= longest and is_alphanumeric(p[0]):
        p += 1
    return p


cdef inline Bytes append_whole_name(Buffer out, Span rest) except NULL nogil:
    """Reads a known name that has its ";". Returns the start of `rest` if there is none."""
    cdef Bytes p = end_of_name(rest, LONGEST_NAME)
    if p == rest.end or p[0] != c';':
        return rest.start
    cdef int index = reference_names.find(span(rest.start + 1, p + 1))
    if index == ABSENT:
        return rest.start
    out.append((<Span*>reference_values.data)[index])
    return p + 1


cdef Bytes named_character_reference(Buffer out, Span rest, int decoding) except NULL nogil:
    cdef Bytes name = rest.start + 1
    cdef Bytes p = append_whole_name(out, rest)
    cdef int index
    if p != rest.start:
        return p

    p = end_of_name(rest, LONGEST_NAME_WITHOUT_SEMICOLON)
    while p > name:
        index = reference_names.find(span(name, p))
        if index != ABSENT:
            if decoding & IN_ATTRIBUTE and p < rest.end and (p[0] == c'=' or is_alphanumeric(p[0])):
                break
            out.append((<Span*>reference_values.data)[index])
            return p
        p -= 1
    return lone_ampersand(out, rest)


cdef inline Bytes read_code_point(Span rest, uint32_t* code_point) noexcept nogil:
    """Reads the number after "&#". Returns where its digits end, or NULL if it has none."""
    cdef bint hexadecimal = length_of(rest) > 2 and to_lower(rest.start[2]) == c'x'
    cdef Bytes digits = rest.start + 2 + hexadecimal
    cdef Bytes p = digits
    cdef uint32_t digit, code = 0
    while p < rest.end and (is_hex_digit(p[0]) if hexadecimal else is_digit(p[0])):
        digit = p[0] - c'0' if is_digit(p[0]) else to_lower(p[0]) - c'a' + 10
        if code <= LAST_CODE_POINT:
            code = code * (16 if hexadecimal else 10) + digit
        p += 1
    code_point[0] = code
    if p == digits:
        return NULL
    return p


cdef inline bint is_scalar_value(uint32_t code) noexcept nogil:
    return code <= LAST_CODE_POINT and not 0xD800 <= code <= 0xDFFF


cdef Bytes numeric_character_reference(Buffer out, Span rest) except NULL nogil:
    cdef uint32_t code
    cdef Bytes p = read_code_point(rest, &code)
    if p == NULL:
        return lone_ampersand(out, rest)

    if code == 0 or not is_scalar_value(code):
        code = REPLACEMENT_CHARACTER
    elif 0x80 <= code <= 0x9F:
        code = c1_replacements[code - 0x80]
    append_code_point(out, code)
    return p + 1 if p < rest.end and p[0] == c';' else p
