# The inline content of one paragraph, heading or cell at a time.

cdef enum Style:
    STRONG, EMPHASIS, STRUCK  # written with delimiters, and never twice at once
    SUPERSCRIPT, SUBSCRIPT, INSERTED  # written as HTML, since Markdown has nothing for them
    LINK

cdef enum:
    MOST_STYLES = 12
    # A link around several blocks is written in each, until its address has taken this many bytes.
    MOST_BYTES_FOR_LINK = 2048

cdef struct Link:
    int64_t offset  # of its element
    Py_ssize_t address_start
    Py_ssize_t bytes_written
    int outer_styles

cdef struct OpenStyle:
    Style style
    uint8_t delimiter
    Py_ssize_t mark  # the index of its opening delimiter


@cython.final
@cython.no_gc
cdef class Inline:
    """Styles are opened only when content comes, and closed before the space that follows it.

    So no style is empty or has a space at either end, and each block opens its styles afresh.
    """

    cdef Buffer text  # Markdown, with a bare newline for each line break
    cdef Buffer run  # the text since the last change of style, not escaped yet
    cdef Buffer gap  # the spaces since the last content
    cdef Buffer marks, scratch
    cdef bint has_break, run_is_code, has_formula
    cdef bint ends_with_image  # even if that was in an earlier block
    # How many styles go on through the gap, and whether code does. The others end before it.
    cdef int styles_in_gap
    cdef bint code_in_gap

    # What the open elements ask for. Of the links, only the innermost is written.
    cdef Style styles[<int>MOST_STYLES]
    cdef int style_count
    cdef int64_t code_depth
    cdef Buffer links, addresses
    cdef Link last_link
    cdef bint has_changed

    # What is open in `text`.
    cdef OpenStyle written[<int>MOST_STYLES + 1]
    cdef int written_count
    cdef int64_t written_link  # its offset, or -1
    cdef Buffer written_address

    def __cinit__(self):
        self.text = Buffer()
        self.run = Buffer()
        self.gap = Buffer()
        self.marks = Buffer()
        self.scratch = Buffer()
        self.links = Buffer()
        self.addresses = Buffer()
        self.written_address = Buffer()

    cdef void reset(self) noexcept nogil:
        self.links.size = self.addresses.size = self.style_count = self.code_depth = 0
        self.last_link.offset, self.ends_with_image = -1, False
        self.clear()

    cdef void clear(self) noexcept nogil:
        """Starts the next block, in which the open elements' styles go on."""
        self.text.size = self.run.size = self.gap.size = self.marks.size = 0
        self.written_count, self.written_link = 0, -1
        self.has_break, self.has_formula, self.has_changed = False, False, True

    cdef inline bint is_empty(self) noexcept nogil:
        return not (self.text.size or self.run.size)

    cdef bint push_style(self, Style style) noexcept nogil:
        """Whether the style was added, and so must be popped."""
        cdef int index
        if self.style_count == MOST_STYLES:
            return False
        for index in range(self.style_count):
            if self.styles[index] == style and style <= STRUCK:
                return False
        self.styles[self.style_count] = style
        self.style_count += 1
        self.has_changed = True
        return True

    cdef void pop_style(self) noexcept nogil:
        self.style_count -= 1
        self.has_changed = True

    cdef int push_link(self, int64_t offset, Span href, Addresses addresses) except -1 nogil:
        """Whether the link was added. A copy of the last link shares what that may write."""
        cdef Link link = Link(offset, self.addresses.size, 0, self.style_count)
        if offset == self.last_link.offset:
            link.bytes_written = self.last_link.bytes_written
        if link.bytes_written < MOST_BYTES_FOR_LINK:
            addresses.resolve(href, offset, self.addresses)
        if self.addresses.size == link.address_start:
            return False
        (<Link*>self.links.extend(sizeof(Link)))[0] = link
        self.has_changed = True
        return True

    cdef void pop_link(self) noexcept nogil:
        self.last_link = innermost_link(self)[0]
        self.links.size -= sizeof(Link)
        self.addresses.size = self.last_link.address_start
        self.has_changed = True

    cdef inline int add_space(self) except -1 nogil:
        if not self.gap.size or self.gap.data[self.gap.size - 1] != c' ':
            return self.add_gap(word(" "))
        return self.add_gap(word(""))

    cdef inline int add_gap(self, Span spaces) except -1 nogil:
        if not self.gap.size:
            self.styles_in_gap, self.code_in_gap = MOST_STYLES, True
        self.styles_in_gap = min(self.styles_in_gap, self.style_count)
        self.code_in_gap &= self.code_depth > 0
        return self.gap.append(spaces)

    cdef int add_text(self, Span text) except -1 nogil:
        cdef Bytes p = text.start
        cdef Bytes words_end
        while p < text.end:
            if is_collapsible(p[0]):
                while p < text.end and is_collapsible(p[0]):
                    p += 1
                if not self.is_empty():
                    self.add_space()
                continue
            # A parser drops a leading byte order mark, and reads what follows as a line's start.
            if p[0] == 0xEF and character_at(p) == 0xFEFF and self.is_empty():
                p += width_at(p)
                continue
            words_end = find_words_end(p, text.end)
            if words_end > p:
                self.ends_with_image = False
                prepare_for_content(self, self.code_depth > 0)
                self.run.append(span(p, words_end))
                p = words_end
                continue
            if is_other_space(character_at(p)):
                self.add_gap(span_at(p, width_at(p)))
            p += width_at(p)
        return 0

    cdef int add_image(self, Span address, Span description) except -1 nogil:
        """`description` has been through collapse()."""
        prepare_for_content(self, False)
        end_run(self)
        self.text.append(word("!["))
        add_escaped(self, description, True)
        self.ends_with_image = True
        return append_destination(self.text, address)

    cdef int add_formula(self, Span tex, bint is_display) except -1 nogil:
        """TeX has no escapes for Markdown. Where it needs them, it goes into GitHub's $`...`$."""
        prepare_for_content(self, False)
        end_run(self)
        if self.text.size and self.text.data[self.text.size - 1] == c'$' and self.has_formula:
            self.text.append_byte(c' ')
        cdef bint is_harmless = is_harmless_tex(tex, self.written_link >= 0)
        cdef int dollars = 1 + (is_display and is_harmless)
        append_repeated(self.text, c'$', dollars)
        if is_harmless:
            self.text.append(tex)
        else:
            add_code(self, tex)
        self.has_formula, self.ends_with_image = True, False
        return append_repeated(self.text, c'$', dollars)

    cdef int finish(self) except -1 nogil:
        """Completes `text`."""
        end_run(self)
        close_styles(self, 0)
        return settle_marks(self) if self.marks.size else 0


cdef inline bint is_word_at(Bytes p) noexcept nogil:
    if not classes[p[0]] & MAY_NOT_BE_WORD:
        return True
    return not (p[0] <= c' ' or is_other_space(character_at(p)) or is_control(character_at(p)))


cdef inline Bytes skip_ascii_words(Bytes p, Bytes end) noexcept nogil:
    """Skips printable ASCII, eight bytes for each branch, but no space that another follows."""
    cdef uint64_t ones = 0x0101010101010101ULL
    cdef uint64_t these, following, unprintable, not_space, next_visible
    while end - p > 8:
        memcpy(&these, p, 8)
        memcpy(&following, p + 1, 8)
        # In each of these, the top bit of a byte has the answer for that byte.
        unprintable = these | following | (following + ones) | ~(these + 0x60 * ones)
        not_space, next_visible = these + 0x5F * ones, following + 0x5F * ones
        if (unprintable | ~(not_space | next_visible)) & 0x80 * ones:
            break
        p += 8
    return p


cdef inline Bytes find_words_end(Bytes p, Bytes end) noexcept nogil:
    """The end of the words from `p` on that single spaces separate. There may be none."""
    if is_word_at(p):
        p = skip_ascii_words(p, end)
        while p < end and (is_word_at(p) or (p[0] == c' ' and p + 1 < end and is_word_at(p + 1))):
            p += 1
    return p


cdef int collapse(Span text, Buffer out) except -1 nogil:
    """Appends the words of a text, with one space between them."""
    cdef Py_ssize_t mark = out.size
    cdef Bytes words_end
    while text.start < text.end:
        words_end = find_words_end(text.start, text.end)
        if words_end == text.start:
            text.start += width_at(text.start)
            continue
        append_repeated(out, c' ', out.size > mark)
        out.append(span(text.start, words_end))
        text.start = words_end
    return 0
