# https://www.w3.org/TR/xml/#sec-references
#
# HTML's names are known too, since feeds use them. Any other "&" is text, as is a reference to an
# entity that the document declares.


cdef Bytes append_xml_reference(Buffer out, Span rest) except NULL nogil:
    """Appends what the "&" at the start of `rest` stands for, and returns where that ends."""
    cdef uint32_t code
    cdef Bytes end
    if not starts_with(rest, word("&#")):
        end = append_whole_name(out, rest)
        return lone_ampersand(out, rest) if end == rest.start else end
    end = read_code_point(rest, &code)
    if end == NULL or end == rest.end or end[0] != c';':
        return lone_ampersand(out, rest)
    # A control character is dropped, as it is where it is written out.
    if code >= c' ' or code == c'\t' or code == c'\n' or code == c'\r':
        append_code_point(out, code if is_scalar_value(code) else REPLACEMENT_CHARACTER)
    return end + 1
