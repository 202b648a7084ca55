# Writes blocks, line by line, inside the lists and quotes that are open.

cdef enum:
    # Each line repeats its containers, and Markdown parsers give up on deeper ones.
    MOST_CONTAINERS = 9
    LARGEST_ITEM_NUMBER = 999_999_999
    # A reversed list counts down from its length, which is not known until it ends. Until then this
    # byte, plus the list's level, marks its numbers and their indentation. UTF-8 has no such bytes.
    PROVISIONAL = 0xF5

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
    uint8_t checkbox  # "x" or " " if the item is a task, and otherwise 0
    bint is_reversed
    bint is_provisional  # its item's number is not known yet
    bint has_provisional_lines
    uint32_t position  # of its item, from 0
    Py_ssize_t start  # in the output

# All that is needed to take back the blocks that are written later.
cdef struct Checkpoint:
    Py_ssize_t size
    Container containers[<int>MOST_CONTAINERS]
    int paragraph_depth, ended_depth
    uint8_t ended_marker
    bint ends_with_code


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
    cdef bint ends_with_code
    cdef int64_t revision  # goes up with each block, container and item
    cdef Buffer scratch

    def __cinit__(self, Buffer out not None):
        self.out = out
        self.scratch = Buffer()

    cdef void save(self, Checkpoint* saved) noexcept nogil:
        memcpy(saved.containers, self.containers, sizeof(self.containers))
        saved.size, saved.ends_with_code = self.out.size, self.ends_with_code
        saved.paragraph_depth = self.paragraph_depth
        saved.ended_depth, saved.ended_marker = self.ended_depth, self.ended_marker

    cdef void restore(self, const Checkpoint* saved) noexcept nogil:
        """The same containers must be open as when it was saved."""
        memcpy(self.containers, saved.containers, sizeof(self.containers))
        self.out.size, self.ends_with_code = saved.size, saved.ends_with_code
        self.paragraph_depth = saved.paragraph_depth
        self.ended_depth, self.ended_marker = saved.ended_depth, saved.ended_marker

    cdef bint open(self, ContainerKind kind, uint32_t number) noexcept nogil:
        """Whether the container was opened, and so must be closed."""
        if self.depth == MOST_CONTAINERS:
            return False
        cdef Container* container = &self.containers[self.depth]
        memset(container, 0, sizeof(Container))
        container.kind, container.number = kind, number
        container.is_fresh, container.start = True, self.out.size
        self.depth += 1
        self.revision += 1
        return True

    cdef bint open_numbers(self, int64_t start, bint is_reversed) noexcept nogil:
        if not self.open(NUMBERS, 1 if start == NOT_A_NUMBER else start):
            return False
        self.containers[self.depth - 1].is_reversed = is_reversed
        self.containers[self.depth - 1].is_provisional = is_reversed and start == NOT_A_NUMBER
        return True

    cdef int close(self) except -1 nogil:
        self.depth -= 1
        self.revision += 1
        if self.containers[self.depth].has_lines:
            self.ended_marker = self.containers[self.depth].marker
            self.ended_depth = self.depth
        return count_down(self) if self.containers[self.depth].has_provisional_lines else 0

    cdef bint next_item(self, int64_t number) noexcept nogil:
        """Whether there is a list for it. What follows an item in its list is part of that item."""
        if not self.depth or self.containers[self.depth - 1].kind == QUOTE:
            return False
        cdef Container* container = &self.containers[self.depth - 1]
        cdef int64_t step = container.has_item or container.has_lines
        container.position += step
        if number == NOT_A_NUMBER:
            number = container.number + (-step if container.is_reversed else step)
        else:
            container.is_provisional = False
        container.number = min(max(number, 0), <int64_t>LARGEST_ITEM_NUMBER)
        container.is_fresh = container.has_item = True
        container.checkbox = 0
        self.revision += 1
        return True

    cdef void mark_task(self, bint is_done) noexcept nogil:
        """Takes effect if an item is open and has nothing in it yet."""
        if self.depth and self.containers[self.depth - 1].kind != QUOTE:
            self.containers[self.depth - 1].checkbox = c'x' if is_done else c' '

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
        self.paragraph_depth, self.ended_marker, self.ends_with_code = -1, 0, False
        self.revision += 1
        return 0

    cdef int next_line(self) except -1 nogil:
        self.meter.check_unfinished(self.out.size)
        self.out.append_byte(c'\n')
        return write_prefix(self, self.depth)

    cdef int write_paragraph(self, Span text) except -1 nogil:
        cdef Bytes line_end
        cdef uint8_t checkbox = 0
        if self.depth and self.containers[self.depth - 1].is_fresh:
            checkbox = self.containers[self.depth - 1].checkbox
        self.start_block()
        if checkbox:
            self.out.append(word("[x] ") if checkbox == c'x' else word("[ ] "))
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
        self.ends_with_code = True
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
        and not container.is_provisional
        and not (blocks.ended_marker and blocks.ended_depth == started)
    )


cdef int write_prefix(Blocks blocks, int depth) except -1 nogil:
    cdef int level
    for level in range(depth):
        if blocks.containers[level].kind == QUOTE:
            blocks.out.append(word("> "))
            continue
        if blocks.containers[level].is_provisional:
            blocks.out.append_byte(PROVISIONAL + level)
        append_repeated(blocks.out, c' ', blocks.containers[level].indent)
    return 0


cdef int write_blank_prefix(Blocks blocks, int depth) except -1 nogil:
    write_prefix(blocks, depth)
    while (
        blocks.out.data[blocks.out.size - 1] == c' '
        or blocks.out.data[blocks.out.size - 1] >= PROVISIONAL
    ):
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
    if container.is_provisional:
        container.has_provisional_lines = True
        blocks.out.append_byte(PROVISIONAL + level)
        append_number(blocks.out, container.position)
        start = blocks.out.size
    elif container.kind == NUMBERS:
        append_number(blocks.out, container.number)
    blocks.out.append_byte(container.marker)
    blocks.out.append_byte(c' ')
    container.indent = blocks.out.size - start
    container.has_lines, container.is_fresh = True, False
    return 0


cdef int count_down(Blocks blocks) except -1 nogil:
    """Puts the numbers into the reversed list that has just ended, and indents for their digits."""
    cdef const Container* container = &blocks.containers[blocks.depth]
    cdef Py_ssize_t digits = 0
    cdef uint32_t position
    cdef Bytes p
    blocks.scratch.size = 0
    blocks.scratch.append(blocks.out.since(container.start))
    blocks.out.size = container.start
    cdef Span rest = blocks.scratch.since(0)
    while True:
        p = find_byte(rest.start, rest.end, PROVISIONAL + blocks.depth)
        blocks.out.append(span(rest.start, p))
        if p == rest.end:
            return 0
        p += 1
        if is_digit(p[0]):
            position = 0
            while is_digit(p[0]):
                position = 10 * position + (p[0] - c'0')
                p += 1
            digits = blocks.out.size
            append_number(blocks.out, container.position - position + 1)
            digits = blocks.out.size - digits
        else:
            append_repeated(blocks.out, c' ', digits)
        rest.start = p
