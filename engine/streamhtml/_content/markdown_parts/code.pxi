# Gathers a block of code, in which elements can only break lines and name the language.

cdef enum:
    LONGEST_LANGUAGE = 40


@cython.final
@cython.no_gc
cdef class Code:
    cdef Buffer text, language

    def __cinit__(self):
        self.text = Buffer()
        self.language = Buffer()

    cdef int enter(self, Box box) except -1 nogil:
        return self.text.append_byte(c'\n') if box == LINE_BREAK else self.leave(box)

    cdef int leave(self, Box box) except -1 nogil:
        if not self.text.size or self.text.data[self.text.size - 1] == c'\n':
            return 0
        if box == CELL and self.text.data[self.text.size - 1] != c'\t':
            return self.text.append_byte(c'\t')
        return self.text.append_byte(c'\n') if box != CELL and is_block(box) else 0

    cdef int find_language(self, Span class_names) except -1 nogil:
        """Takes the first class such as "language-python" or "lang-python"."""
        cdef Span name = span(class_names.start, class_names.start)
        while name.end < class_names.end and not self.language.size:
            name.start = name.end = skip_spaces(name.end, class_names.end)
            while name.end < class_names.end and not is_space(name.end[0]):
                name.end += 1
            if starts_with(name, word("language-")) or starts_with(name, word("lang-")):
                name.start = find_byte(name.start, name.end, c'-') + 1
                if is_language(name):
                    self.language.append(name)
        return 0

    cdef int write_to(self, Blocks blocks) except -1 nogil:
        cdef Span code = self.text.since(0)
        if skip_spaces(code.start, code.end) < code.end:
            blocks.write_code(code, self.language.since(0))
        self.text.size = self.language.size = 0
        return 0


cdef bint is_language(Span name) noexcept nogil:
    cdef Bytes p = name.start
    while p < name.end and (is_alphanumeric(p[0]) or p[0] in b"+#._-"):
        p += 1
    return p == name.end and length_of(name) <= LONGEST_LANGUAGE


cdef inline bint is_block(Box box) noexcept nogil:
    return box in (BLOCK, PARAGRAPH, FLOAT, CONCEALED, ROW, CELL)
