"""An element's text as a browser lays it out.

https://html.spec.whatwg.org/multipage/dom.html#rendered-text-collection-steps
https://drafts.csswg.org/css-text/#white-space-rules
"""

cimport cython
from libc.stdint cimport uint32_t

from streamhtml._base.spans cimport Bytes, Span, find_delimiter, span, word
from streamhtml._content.characters cimport character_at, is_collapsible, previous_character
from streamhtml._content.reader cimport Element
from streamhtml._content.rendering cimport (
    CELL,
    CONCEALED,
    FLOAT,
    INLINE,
    INLINE_BLOCK,
    LINE_BREAK,
    MATH_TABLE,
    MATH_VARIABLE,
    PARAGRAPH,
    QUOTED,
    ROW,
    Box,
)
from streamhtml._tokenizer.tags cimport TAG_OBJECT, TAG_PARAM, TAG_TABLE, TAG_WBR
from streamhtml._tokenizer.text cimport append_code_point

import unicodedata

cdef enum:
    NO_SPACE, SPACE, SPACE_WITH_NEWLINE

cdef enum:
    NOWHERE = -1
    ZERO_WIDTH_SPACE = 0x200B
    REMOVED = 0xFF  # stands for a space that turned out to end its line. UTF-8 has no such byte.

cdef Line NEW_LINE = Line(False, False, NO_SPACE, NOWHERE)

# https://w3c.github.io/mathml-core/#italic-mappings
cdef dict ITALICS = {
    int(unicodedata.decomposition(chr(italic)).split()[1], 16): italic
    for italic in (0x210E, *range(0x1D434, 0x1D468), 0x1D6A4, 0x1D6A5, *range(0x1D6E2, 0x1D71C))
    if unicodedata.decomposition(chr(italic))
}


@cython.final
cdef class InnerText(Rendering):
    """Spaces and line breaks wait until content follows them, so none is left at either end."""

    def __cinit__(self):
        self.interrupted = Buffer()

    cdef int begin(self, bint is_preformatted) except -1 nogil:
        self.line = NEW_LINE
        self.interrupted.size = self.breaks = 0
        self.follows_cell = self.follows_row = self.has_removed_spaces = False
        return Rendering.begin(self, is_preformatted)

    cdef int enter(self, Box box, const Element* element) except -1 nogil:
        """The note says whether it is an <object>, which takes room unless it has a fallback."""
        if element.name != TAG_PARAM:
            self.in_empty_object = element.name == TAG_OBJECT
        if box == INLINE:
            if element.name == TAG_WBR and not self.line.space:
                self.line.ends_with_zero_width_space = True
            return element.name == TAG_OBJECT
        if box == QUOTED:
            return continue_line(self)
        if box == INLINE_BLOCK:
            continue_line(self)
        elif box == FLOAT:
            interrupt_line(self)
        end_line(self)
        if element.name == TAG_TABLE or box == MATH_TABLE:
            self.follows_cell = self.follows_row = False
        if box == LINE_BREAK and self.frames.size:
            append(self, word("\n"))
        elif box == CELL:
            if self.follows_cell:
                append(self, word("\t"))
            self.follows_cell = True
        elif box == ROW:
            if self.follows_row or self.follows_cell:
                append(self, word("\n"))
            self.follows_cell, self.follows_row = False, True
        return require_breaks(self, box)

    cdef int leave(self, Box box, int note) except -1 nogil:
        if box == INLINE:
            return continue_line(self) if note and self.in_empty_object else 0
        if box == QUOTED:
            return continue_line(self) if self.frames.size else 0
        end_line(self)
        if box == INLINE_BLOCK:
            self.line.has_content = True
        elif box == FLOAT:
            self.interrupted.size -= sizeof(Line)
            self.line = (<Line*>(self.interrupted.data + self.interrupted.size))[0]
        elif box == CELL:
            self.follows_cell = True
        elif box == ROW:
            self.follows_row = True
        elif box == MATH_VARIABLE and self.out.size and not self.breaks:
            italicize_single_letter(self)
        return require_breaks(self, box)

    cdef int write(self, Span text) except -1 nogil:
        cdef Bytes p = text.start
        cdef Bytes words_end
        cdef bint has_newline
        if self.context.is_preformatted and not self.context.is_between_cells:
            return write_preformatted(self, text)
        while p < text.end:
            if is_collapsible(p[0]):
                has_newline = False
                while p < text.end and is_collapsible(p[0]):
                    has_newline |= p[0] == c'\n'
                    p += 1
                self.line.space = max(self.line.space, SPACE + has_newline)
            else:
                words_end = find_words_end(p, text.end)
                write_words(self, span(p, words_end))
                p = words_end
        return 0

    cdef int write_indentation(self) except -1 nogil:
        self.line.space = SPACE_WITH_NEWLINE
        return 0

    cdef int finish(self) except -1 nogil:
        cdef Py_ssize_t index, kept = 0
        end_line(self)
        if self.has_removed_spaces:
            for index in range(self.out.size):
                self.out.data[kept] = self.out.data[index]
                kept += self.out.data[index] != REMOVED
            self.out.size = kept
        return 0


cdef inline Bytes find_words_end(Bytes p, Bytes end) noexcept nogil:
    """The end of the words from `p` on that single spaces separate, and that need no change."""
    while True:
        p = find_delimiter(p + 1, end, c' ', c' ')
        if p == end:
            return p
        if is_collapsible(p[0]) and (p[0] != c' ' or p + 1 == end or is_collapsible(p[1])):
            return p


cdef inline int write_words(InnerText t, Span words) except -1 nogil:
    if t.line.space == SPACE_WITH_NEWLINE and character_at(words.start) == ZERO_WIDTH_SPACE:
        t.line.space = NO_SPACE
    continue_line(t)
    t.line.ends_with_zero_width_space = (
        character_at(previous_character(words.end)) == ZERO_WIDTH_SPACE
    )
    return append(t, words)


cdef int write_preformatted(InnerText t, Span text) except -1 nogil:
    continue_line(t)
    t.line.has_content = text.end[-1] != c'\n'
    return append(t, text)


cdef inline int append(InnerText t, Span text) except -1 nogil:
    if t.breaks and t.out.size:
        t.out.append(word("\n\n") if t.breaks == 2 else word("\n"))
    t.breaks = 0
    return t.out.append(text)


cdef inline int require_breaks(InnerText t, Box box) noexcept nogil:
    if box == PARAGRAPH:
        t.breaks = 2
    elif box not in (INLINE_BLOCK, LINE_BREAK, CONCEALED, ROW, CELL, MATH_TABLE):
        t.breaks = max(t.breaks, 1)
    return 0


cdef inline bint owes_space(const Line* line) noexcept nogil:
    if not line.has_content or line.early_space != NOWHERE:
        return False
    return line.space == SPACE or (
        line.space == SPACE_WITH_NEWLINE and not line.ends_with_zero_width_space
    )


cdef inline int continue_line(InnerText t) except -1 nogil:
    """Content follows, so the space before it stays."""
    if owes_space(&t.line):
        append(t, word(" "))
    t.line = NEW_LINE
    t.line.has_content = True
    t.in_empty_object = False
    return 0


cdef inline void end_line(InnerText t) noexcept nogil:
    if t.line.early_space != NOWHERE:
        t.out.data[t.line.early_space] = REMOVED
        t.has_removed_spaces = True
    t.line = NEW_LINE


cdef int interrupt_line(InnerText t) except -1 nogil:
    if owes_space(&t.line) and not t.breaks and t.out.size:
        t.line.early_space = t.out.size
        t.out.append_byte(c' ')
    (<Line*>t.interrupted.extend(sizeof(Line)))[0] = t.line
    t.line = NEW_LINE
    return 0


cdef int italicize_single_letter(InnerText t) except -1 nogil:
    """The element that ends is a block, so a single letter is all of the last line."""
    cdef Span text = t.out.since(0)
    cdef Bytes last = previous_character(text.end)
    cdef uint32_t letter = character_at(last)
    if last > text.start and last[-1] != c'\n':
        return 0
    t.out.size = last - text.start
    return append_code_point(t.out, italic_of(letter))


cdef int italic_of(uint32_t letter) except -1 with gil:
    return ITALICS.get(letter, letter)
