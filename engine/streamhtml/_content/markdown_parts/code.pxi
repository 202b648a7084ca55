# Gathers a block of code, whose elements can only break lines, number them and name the language.

cdef enum:
    LONGEST_LANGUAGE = 40


@cython.final
@cython.no_gc
cdef class Code:
    cdef Buffer text, language
    cdef Buffer gap  # white space that is not preformatted, and goes if a line's edge follows
    cdef Py_ssize_t row_start
    cdef bint may_be_gutter  # as a whole, by its class
    cdef Buffer gutters  # where each open element starts that is marked as one of line numbers
    cdef Py_ssize_t no_gutter_before  # since more than numbers is known to follow

    def __cinit__(self):
        self.text = Buffer()
        self.language = Buffer()
        self.gap = Buffer()
        self.gutters = Buffer()

    cdef void clear(self) noexcept nogil:
        self.text.size = self.language.size = self.gap.size = self.gutters.size = 0
        self.row_start = self.no_gutter_before = self.may_be_gutter = 0

    cdef inline bint is_at_line_start(self) noexcept nogil:
        return not self.text.size or self.text.data[self.text.size - 1] == c'\n'

    cdef int add_text(self, Span text) except -1 nogil:
        if self.gap.size:
            self.text.append(self.gap.since(0))
            self.gap.size = 0
        return self.text.append(text)

    cdef int add_loose_text(self, Span text) except -1 nogil:
        """For a highlighter that has no <pre>, and indents by its styles or by no-break spaces."""
        cdef Bytes p = text.start
        while p < text.end:
            if p[0] == c'\n' and self.is_at_line_start():
                self.gap.size = 0
            elif is_collapsible(p[0]):
                self.gap.append_byte(p[0])
            else:
                self.add_text(word(" ") if character_at(p) == 0xA0 else span_at(p, width_at(p)))
            p += width_at(p)
        return 0

    cdef int enter(self, Box box) except -1 nogil:
        if box != LINE_BREAK and not is_block(box):
            return 0
        self.gap.size = 0
        if box == LINE_BREAK or not self.is_at_line_start():
            self.text.append_byte(c'\t' if box == CELL else c'\n')
        if box == ROW:
            self.row_start = self.text.size
        return 0

    cdef int leave(self, Box box) except -1 nogil:
        """An empty row is an empty line."""
        if not is_block(box):
            return 0
        self.gap.size = 0
        cdef bint ends_line = box != CELL
        if self.is_at_line_start():
            ends_line = box == ROW and self.row_start == self.text.size
        return self.text.append_byte(c'\n') if ends_line else 0

    cdef int start_gutter(self) except -1 nogil:
        (<Py_ssize_t*>self.gutters.extend(sizeof(Py_ssize_t)))[0] = self.text.size
        return 0

    cdef void end_gutter(self) noexcept nogil:
        self.gutters.size -= sizeof(Py_ssize_t)
        cdef Py_ssize_t start = (<Py_ssize_t*>(self.gutters.data + self.gutters.size))[0]
        if start >= self.no_gutter_before and is_numbering(self.text.since(start)):
            self.text.size = start
        else:
            self.no_gutter_before = self.text.size

    cdef int find_language(self, Span class_names) except -1 nogil:
        """Takes the first class such as "language-python" or "lang-python"."""
        cdef Span name
        while not self.language.size and next_word(&class_names, &name):
            if starts_with(name, word("language-")) or starts_with(name, word("lang-")):
                name.start = find_byte(name.start, name.end, c'-') + 1
                if is_language(name):
                    self.language.append(name)
        return 0

    cdef int write_to(self, Blocks blocks) except -1 nogil:
        cdef Span code = self.text.since(0)
        if skip_spaces(code.start, code.end) < code.end:
            blocks.write_code(code, self.language.since(0))
        self.clear()
        return 0


cdef int enter_in_code(Markdown m, Box box, const Element* element) except -1 nogil:
    if element.name in (TAG_CODE, TAG_PRE):
        note_language(m, element)
    m.code.enter(box)
    if m.code.is_at_line_start() and is_marked_as_gutter(m, element):
        m.code.start_gutter()
        return CODE_GUTTER
    return PLAIN


cdef int leave_in_code(Markdown m, Box box, int role) except -1 nogil:
    """In a listing, the elements that were open when it started still have their roles."""
    if role == CODE_GUTTER:
        m.code.end_gutter()
    elif role in (CODE_BLOCK, TABLE):
        return end_code(m)
    elif role != PLAIN:
        end_role(m, role)
    return m.code.leave(box)


cdef int end_code(Markdown m) except -1 nogil:
    cdef Span code = m.code.text.since(0)
    m.in_code = False
    take_back_count(m, code)
    if m.code.may_be_gutter and length_of(trimmed(code)) and is_numbering(code):
        extend_count(m, code)
    return m.code.write_to(m.blocks)


cdef int note_language(Markdown m, const Element* element) except -1 nogil:
    cdef Span class_names
    m.attribute(element, "class", &class_names)
    return m.code.find_language(class_names)


cdef bint is_language(Span name) noexcept nogil:
    cdef Bytes p = name.start
    while p < name.end and (is_alphanumeric(p[0]) or p[0] in b"+#._-"):
        p += 1
    return p == name.end and length_of(name) <= LONGEST_LANGUAGE


cdef inline bint is_block(Box box) noexcept nogil:
    return box in (BLOCK, PARAGRAPH, FLOAT, CONCEALED, ROW, CELL)
