# Opens and closes styles and links, so that those in an Inline's text are the ones it wants.

cdef const char* TAG_NAMES[6]  # by Style
TAG_NAMES[:] = [b"strong", b"em", b"del", b"sup", b"sub", b"ins"]


cdef inline Link* innermost_link(Inline line) noexcept nogil:
    return <Link*>(line.links.data + line.links.size) - 1


cdef inline int prepare_for_content(Inline line, bint is_code) except -1 nogil:
    if line.has_changed or not continues_run(line, is_code):
        return change_styles(line, is_code)
    return write_gap(line, line.run)


cdef inline bint continues_run(Inline line, bint is_code) noexcept nogil:
    if line.has_break or not line.run.size or is_code != line.run_is_code:
        return False
    return not is_code or not line.gap.size or line.code_in_gap


cdef inline int write_gap(Inline line, Buffer out) except -1 nogil:
    out.append(line.gap.since(0))
    line.gap.size = 0
    return 0


cdef int change_styles(Inline line, bint is_code) except -1 nogil:
    cdef Style wanted[<int>MOST_STYLES + 1]
    cdef int index, kept = 0, count = wanted_styles(line, wanted)
    cdef int styles_left = line.styles_in_gap if line.gap.size else MOST_STYLES
    while kept < min(count, line.written_count) and wanted[kept] == line.written[kept].style:
        styles_left -= wanted[kept] != LINK
        if styles_left < 0:
            break
        if wanted[kept] == LINK and innermost_link(line).offset != line.written_link:
            break
        kept += 1
    line.has_changed = False
    if kept == count == line.written_count and continues_run(line, is_code):
        return write_gap(line, line.run)
    end_run(line)
    close_styles(line, kept)
    if line.text.size and line.has_break:
        line.text.append_byte(c'\n')
    elif line.text.size:
        write_gap(line, line.text)
    line.gap.size, line.has_break, line.run_is_code = 0, False, is_code
    for index in range(kept, count):
        open_style(line, wanted[index])
    return 0


cdef int wanted_styles(Inline line, Style* wanted) noexcept nogil:
    """Lists them from the outermost, with the link in its place, and returns their number."""
    cdef int index, place = line.style_count + 1
    cdef const Link* link
    if line.links.size:
        link = innermost_link(line)
        if link.offset == line.written_link or link.bytes_written < MOST_BYTES_FOR_LINK:
            place = link.outer_styles
            wanted[place] = LINK
    for index in range(line.style_count):
        wanted[index + (index >= place)] = line.styles[index]
    return line.style_count + (place <= line.style_count)


cdef int end_run(Inline line) except -1 nogil:
    cdef Span run = line.run.since(0)
    if not line.run.size:
        return 0
    line.run.size = 0
    if line.run_is_code:
        return add_code(line, run)
    return add_escaped(line, run, line.written_link >= 0)


cdef inline int add_escaped(Inline line, Span text, bint in_brackets) except -1 nogil:
    cdef Py_ssize_t index, start = line.text.size
    if append_escaped(line.text, text, in_brackets):
        for index in range(start, line.text.size):
            if line.text.data[index] == c'$':
                (<Mark*>line.marks.extend(sizeof(Mark)))[0] = Mark(DOLLAR, LINK, index, index, -1)
    return 0


cdef int add_code(Inline line, Span code) except -1 nogil:
    if line.written_link < 0 or find_text(code, word("]:")) == NULL:
        return append_code_span(line.text, code)
    # A code span has no escapes, and this would turn the line into a link reference definition.
    line.text.append(word("<code>"))
    add_escaped(line, code, True)
    return line.text.append(word("</code>"))


cdef int open_style(Inline line, Style style) except -1 nogil:
    cdef uint8_t delimiter = c'~' if style == STRUCK else free_delimiter(line)
    cdef OpenStyle opened = OpenStyle(style, delimiter, line.marks.size // sizeof(Mark))
    line.written[line.written_count] = opened
    line.written_count += 1
    if style <= STRUCK:
        return write_delimiter(line, opened, True)
    if style != LINK:
        return append_tag(line.text, style, True)
    cdef Link* link = innermost_link(line)
    line.written_link = link.offset
    line.written_address.size = 0
    line.written_address.append(line.addresses.since(link.address_start))
    link.bytes_written += line.written_address.size
    if line.text.size and line.text.data[line.text.size - 1] == c'!':
        line.text.size -= 1
        line.text.append(word("\\!"))
    return line.text.append_byte(c'[')


cdef int close_styles(Inline line, int kept) except -1 nogil:
    cdef OpenStyle closed
    while line.written_count > kept:
        line.written_count -= 1
        closed = line.written[line.written_count]
        if closed.style <= STRUCK:
            write_delimiter(line, closed, False)
        elif closed.style == LINK:
            append_destination(line.text, line.written_address.since(0))
            line.written_link = -1
        else:
            append_tag(line.text, closed.style, False)
    return 0


cdef uint8_t free_delimiter(Inline line) noexcept nogil:
    """Stars that nest or touch could be paired in another way, so the second are underscores."""
    cdef int index
    cdef const Mark* last
    for index in range(line.written_count):
        if line.written[index].style < STRUCK:
            return c'_' if line.written[index].delimiter == c'*' else c'*'
    if line.marks.size:
        last = <Mark*>(line.marks.data + line.marks.size) - 1
        if last.end == line.text.size and line.text.data[last.start] == c'*':
            return c'_'
    return c'*'


cdef int write_delimiter(Inline line, OpenStyle style, bint opens) except -1 nogil:
    cdef Py_ssize_t start = line.text.size
    append_repeated(line.text, style.delimiter, 1 if style.style == EMPHASIS else 2)
    (<Mark*>line.marks.extend(sizeof(Mark)))[0] = Mark(
        DELIMITER, style.style, start, line.text.size, -1 if opens else style.mark
    )
    return 0


cdef int append_tag(Buffer out, Style style, bint opens) except -1 nogil:
    out.append(word("<") if opens else word("</"))
    out.append(word(TAG_NAMES[<int>style]))
    return out.append_byte(c'>')
