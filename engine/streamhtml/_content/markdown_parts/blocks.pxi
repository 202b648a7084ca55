# Writes blocks, line by line, inside the lists and quotes that are open.

cdef enum:
    # Each line repeats its containers, and Markdown parsers give up on deeper ones.
    MOST_CONTAINERS = 9
    LARGEST_ITEM_NUMBER = 999_999_999

cdef enum ContainerKind:
    QUOTE, BULLETS, NUMBERS
    STRAY_ITEM  # an <li> that is in no list

cdef struct Container:
    ContainerKind kind
    bint has_lines
    bint is_fresh  # its next line is its first, or the first of an item
    bint has_item
    uint32_t number
    uint8_t marker  # the bullet, or what follows the number
    int indent


@cython.final
@cython.no_gc
cdef class Blocks:
    """A container leaves no trace until it gets a line, so empty items and quotes disappear."""

    cdef Buffer out
    cdef Meter meter
    cdef Container containers[<int>MOST_CONTAINERS]
    cdef int depth
    cdef int paragraph_depth  # of the last block if that was a paragraph, or else -1
    cdef uint8_t ended_marker  # of a list that has ended since the last block, or else 0
    cdef int ended_depth

    def __cinit__(self, Buffer out not None):
        self.out = out

    cdef bint open(self, ContainerKind kind, uint32_t number) noexcept nogil:
        """Whether the container was opened, and so must be closed."""
        if self.depth == MOST_CONTAINERS:
            return False
        self.containers[self.depth] = Container(kind, False, True, False, number, 0, 0)
        self.depth += 1
        return True

    cdef void close(self) noexcept nogil:
        self.depth -= 1
        if self.containers[self.depth].has_lines:
            self.ended_marker = self.containers[self.depth].marker
            self.ended_depth = self.depth

    cdef bint next_item(self, int64_t number) noexcept nogil:
        """Whether there is a list for it. What follows an item in its list is part of that item."""
        if not self.depth or self.containers[self.depth - 1].kind == QUOTE:
            return False
        cdef Container* container = &self.containers[self.depth - 1]
        if number == NOT_A_NUMBER:
            number = container.number + (container.has_item or container.has_lines)
        container.number = min(number, <int64_t>LARGEST_ITEM_NUMBER)
        container.is_fresh = container.has_item = True
        return True

    cdef int start_block(self) except -1 nogil:
        cdef int started = 0
        self.meter.check_unfinished(self.out.size)
        while started < self.depth and not self.containers[started].is_fresh:
            started += 1
        if self.out.size:
            if not is_tight(self, started):
                self.out.append_byte(c'\n')
                write_blank_prefix(self, started)
            self.out.append_byte(c'\n')
        write_prefix(self, started)
        for started in range(started, self.depth):
            write_marker(self, started)
        self.paragraph_depth, self.ended_marker = -1, 0
        return 0

    cdef int next_line(self) except -1 nogil:
        self.meter.check_unfinished(self.out.size)
        self.out.append_byte(c'\n')
        return write_prefix(self, self.depth)

    cdef int write_paragraph(self, Span text) except -1 nogil:
        cdef Bytes line_end
        self.start_block()
        self.paragraph_depth = self.depth
        while True:
            line_end = find_byte(text.start, text.end, c'\n')
            append_line(self.out, span(text.start, line_end))
            if line_end == text.end:
                return 0
            self.out.append_byte(c'\\')
            self.next_line()
            text.start = line_end + 1

    cdef int write_heading(self, int level, Span text) except -1 nogil:
        self.start_block()
        append_repeated(self.out, c'#', level)
        self.out.append_byte(c' ')
        if text.end[-1] != c'#':
            return self.out.append(text)
        self.out.append(span(text.start, text.end - 1))
        return self.out.append(word("\\#"))

    cdef int write_rule(self) except -1 nogil:
        """A bullet would become part of a rule of dashes."""
        self.start_block()
        return self.out.append(word("***") if self.depth else word("---"))

    cdef int write_code(self, Span code, Span language) except -1 nogil:
        cdef Py_ssize_t backticks = max(3, longest_backticks(code) + 1)
        cdef Bytes line_end
        self.start_block()
        append_repeated(self.out, c'`', backticks)
        self.out.append(language)
        while code.start < code.end:
            line_end = find_any(code.start, code.end, c'\n', c'\r', c'\r')
            if line_end > code.start:
                self.next_line()
                self.out.append(span(code.start, line_end))
            else:
                self.out.append_byte(c'\n')
                write_blank_prefix(self, self.depth)
            code.start = line_end + (line_end < code.end)
        self.next_line()
        return append_repeated(self.out, c'`', backticks)


cdef bint is_tight(Blocks blocks, int started) noexcept nogil:
    """Whether a block needs no blank line: it is the next item, or starts a list under one."""
    if started == blocks.depth or blocks.containers[started].kind == QUOTE:
        return False
    cdef const Container* container = &blocks.containers[started]
    if container.has_lines:
        return True
    return (
        started > 0
        and blocks.paragraph_depth == started
        and blocks.containers[started - 1].kind != QUOTE
        and (container.kind != NUMBERS or container.number == 1)
        and not (blocks.ended_marker and blocks.ended_depth == started)
    )


cdef int write_prefix(Blocks blocks, int depth) except -1 nogil:
    cdef int level
    for level in range(depth):
        if blocks.containers[level].kind == QUOTE:
            blocks.out.append(word("> "))
        else:
            append_repeated(blocks.out, c' ', blocks.containers[level].indent)
    return 0


cdef int write_blank_prefix(Blocks blocks, int depth) except -1 nogil:
    write_prefix(blocks, depth)
    while blocks.out.data[blocks.out.size - 1] == c' ':
        blocks.out.size -= 1
    return 0


cdef int write_marker(Blocks blocks, int level) except -1 nogil:
    cdef Container* container = &blocks.containers[level]
    cdef Py_ssize_t start = blocks.out.size
    if container.kind == QUOTE:
        container.marker = c'>'
    elif not container.has_lines:
        container.marker = c'.' if container.kind == NUMBERS else c'-'
        # Two lists in a row stay two only if their markers differ.
        if container.kind != STRAY_ITEM and blocks.ended_depth == level:
            if blocks.ended_marker == container.marker:
                container.marker = c')' if container.kind == NUMBERS else c'+'
    blocks.ended_marker = 0
    if container.kind == NUMBERS:
        append_number(blocks.out, container.number)
    blocks.out.append_byte(container.marker)
    blocks.out.append_byte(c' ')
    container.indent = blocks.out.size - start
    container.has_lines, container.is_fresh = True, False
    return 0
