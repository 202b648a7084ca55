# Reads `display` from a style attribute, as a browser does: the last valid declaration wins, unless
# an earlier one is !important.
#
# https://drafts.csswg.org/css-syntax/#consume-declaration

cdef const char* DISPLAY_KEYWORDS = (
    b" block contents flex flow flow-root grid inherit initial inline inline-block inline-flex"
    b" inline-grid inline-table list-item math revert revert-layer ruby ruby-text table"
    b" table-caption table-cell table-column table-column-group table-footer-group"
    b" table-header-group table-row table-row-group unset -webkit-box -webkit-flex"
    b" -webkit-inline-box -webkit-inline-flex "
)

cdef enum Display:
    NOT_DECLARED, SHOWN, NONE


cdef bint displays_nothing(Span style) noexcept nogil:
    cdef Display display, winner = NOT_DECLARED
    cdef bint is_important, winner_is_important = False
    cdef Span declaration
    if not (has_letters(style, "isp") and has_letters(style, "non")):
        return False
    while style.start < style.end:
        declaration = span(style.start, find_declaration_end(style))
        style.start = declaration.end + (declaration.end < style.end)
        display = read_display(declaration, &is_important)
        if display != NOT_DECLARED and is_important >= winner_is_important:
            winner, winner_is_important = display, is_important
    return winner == NONE


cdef Display read_display(Span rest, bint* is_important) noexcept nogil:
    if not (takes(&rest, "display") and takes(&rest, ":")):
        return NOT_DECLARED
    is_important[0] = False
    if find_text(rest, word("var(")) != NULL:  # only the style sheets could say what it is
        return SHOWN
    cdef Display display = NONE if takes(&rest, "none") else NOT_DECLARED
    while display != NONE and takes_keyword(&rest):
        display = SHOWN
    if takes(&rest, "!"):
        if not takes(&rest, "important"):
            return NOT_DECLARED
        is_important[0] = True
    return NOT_DECLARED if length_of(first_token(rest)) else display


cdef bint takes(Span* rest, const char* expected) noexcept nogil:
    """Whether the next token is that one, which is then taken off."""
    cdef Span token = first_token(rest[0])
    if not equal_ignoring_case(token, word(expected)):
        return False
    rest.start = token.end
    return True


cdef bint takes_keyword(Span* rest) noexcept nogil:
    cdef Span token = first_token(rest[0])
    if not is_among(token, DISPLAY_KEYWORDS):
        return False
    rest.start = token.end
    return True


cdef Span first_token(Span rest) noexcept nogil:
    """A name or a single other byte, after any white space and comments."""
    cdef Bytes p = skip_spaces(rest.start, rest.end)
    while starts_with(span(p, rest.end), word("/*")):
        p = skip_spaces(skip_comment(p, rest.end), rest.end)
    rest.start = p
    while p < rest.end and (is_alphanumeric(p[0]) or p[0] == c'-'):
        p += 1
    return span(rest.start, p + (rest.start == p < rest.end))


cdef Bytes skip_comment(Bytes p, Bytes end) noexcept nogil:
    p = find_text(span(p + 2, end), word("*/"))
    return end if p == NULL else p + 2


cdef Bytes find_declaration_end(Span style) noexcept nogil:
    """The first semicolon that is in no string, comment or brackets."""
    cdef Bytes p = style.start
    cdef Py_ssize_t depth = 0
    cdef uint8_t quote = 0
    while p < style.end and (p[0] != c';' or quote or depth):
        if p[0] == c'\\':
            p += p + 1 < style.end
        elif quote:
            quote = 0 if p[0] == quote or p[0] == c'\n' else quote
        elif p[0] in b"'\"":
            quote = p[0]
        elif p[0] in b"([{":
            depth += 1
        elif p[0] in b")]}":
            depth -= depth > 0
        elif not depth and starts_with(span(p, style.end), word("/*")):
            p = skip_comment(p, style.end) - 1
        p += 1
    return p
