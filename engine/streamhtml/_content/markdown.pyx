"""An element as CommonMark, with GitHub's tables and strikethrough.

https://spec.commonmark.org/0.31.2/
https://github.github.com/gfm/
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdio cimport snprintf
from libc.string cimport memcpy, memset

from streamhtml._base.buffer cimport Buffer
from streamhtml._base.spans cimport (
    Bytes,
    Span,
    equal_ignoring_case,
    find_any,
    find_byte,
    find_delimiter,
    find_text,
    is_alphanumeric,
    is_digit,
    is_space,
    length_of,
    skip_spaces,
    span,
    span_at,
    starts_with,
    word,
)
from streamhtml._content.characters cimport (
    character_at,
    is_collapsible,
    previous_character,
    width_at,
)
from streamhtml._content.grid cimport NO_CELL, Grid
from streamhtml._content.reader cimport NOT_A_NUMBER, Element
from streamhtml._content.rendering cimport (
    BLOCK,
    CELL,
    CONCEALED,
    FLOAT,
    LINE_BREAK,
    MATH_BLOCK,
    PARAGRAPH,
    ROW,
    Box,
    default_options,
)
from streamhtml._tokenizer.names cimport mark_names
from streamhtml._tokenizer.tags cimport (
    KNOWN_NAMES,
    NO_NAME,
    TAG_CODE,
    TAG_H1,
    TAG_OL,
    TAG_TH,
    TAG_THEAD,
)

include "markdown_parts/escaping.pxi"
include "markdown_parts/emphasis.pxi"
include "markdown_parts/inline.pxi"
include "markdown_parts/styles.pxi"
include "markdown_parts/blocks.pxi"
include "markdown_parts/code.pxi"
include "markdown_parts/tables.pxi"
include "markdown_parts/elements.pxi"

cdef enum TableKind:
    NO_TABLE
    # It becomes a table unless a cell holds what only blocks can show, such as a heading or list.
    UNDECIDED
    # It has a header, so it stays a table, and such blocks are flattened into their cells.
    OF_DATA


@cython.final
cdef class Markdown(Rendering):
    """Holds the block or the table that is being read, and of the rest only the output."""

    cdef Addresses addresses
    cdef Inline line
    cdef Blocks blocks
    cdef Code code
    cdef Grid grid
    cdef Buffer image  # its address, and then its description
    cdef int heading_level  # 0 outside headings
    cdef bint in_code
    cdef TableKind table
    cdef int64_t open_cells, flattened_tables

    def __cinit__(self):
        self.line = Inline()
        self.blocks = Blocks(self.out)
        self.code = Code()
        self.grid = Grid()
        self.image = Buffer()

    cdef int begin(self, bint is_preformatted) except -1 nogil:
        self.line.reset()
        self.grid.clear()
        self.code.text.size = self.code.language.size = 0
        self.blocks.depth = self.blocks.ended_marker = 0
        self.heading_level = self.open_cells = self.flattened_tables = 0
        self.in_code, self.table = False, NO_TABLE
        return Rendering.begin(self, is_preformatted)

    cdef int enter(self, Box box, const Element* element) except -1 nogil:
        """The note is the element's role if leave() has something to end, and otherwise PLAIN."""
        cdef uint32_t role = roles[element.name] if element.name < KNOWN_NAMES else PLAIN
        if self.in_code:
            if element.name == TAG_CODE:
                note_language(self, element)
            self.code.enter(box)
            return PLAIN
        if self.context.is_preformatted and not self.frames.size:
            role = CODE_BLOCK
        separate(self, box)
        if box == LINE_BREAK:
            break_line(self)
        return start_role(self, role, element) if role != PLAIN else PLAIN

    cdef int write(self, Span text) except -1 nogil:
        return self.code.text.append(text) if self.in_code else self.line.add_text(text)

    cdef int leave(self, Box box, int note) except -1 nogil:
        if self.in_code and note != CODE_BLOCK:
            return self.code.leave(box)
        separate(self, box)
        return end_role(self, note) if note != PLAIN else 0

    cdef int finish(self) except -1 nogil:
        return end_paragraph(self)

    cdef Py_ssize_t size(self) noexcept nogil:
        cdef Py_ssize_t in_line = self.line.text.size + self.line.run.size
        return self.out.size + in_line + self.code.text.size + self.grid.text.size


# Making a Markdown and its buffers costs as much as reading a short page, so one is kept for reuse.
# The GIL guards it.
cdef Markdown spare = None


cdef Rendering new_markdown(Names names, Meter meter, Addresses addresses):
    global spare
    cdef Markdown markdown = spare
    spare = None
    if markdown is None:
        markdown = Markdown(names, meter)
    markdown.names = names
    markdown.meter = markdown.blocks.meter = meter
    markdown.addresses = addresses
    markdown.options = default_options()
    return markdown


cdef void keep_for_reuse(Rendering markdown) noexcept:
    """Takes what new_markdown() gave. Its buffers stay allocated, so they should be small."""
    global spare
    spare = <Markdown>markdown


cdef inline int separate(Markdown m, Box box) except -1 nogil:
    """Keeps the content before the edge of a box apart from the content after it."""
    if box >= MATH_BLOCK or (m.heading_level and is_block(box)):
        return m.line.add_space()
    return end_paragraph(m) if is_block(box) else 0


cdef int break_line(Markdown m) except -1 nogil:
    """Two breaks in a row end the paragraph."""
    if m.heading_level:
        return m.line.add_space()
    if m.line.has_break:
        return end_paragraph(m)
    m.line.has_break = True
    return 0


cdef inline int end_paragraph(Markdown m) except -1 nogil:
    if not m.line.is_empty():
        m.line.finish()
        if m.heading_level:
            m.blocks.write_heading(m.heading_level, m.line.text.since(0))
        elif m.open_cells:
            m.grid.text.append(m.line.text.since(0))
            m.grid.text.append_byte(CELL_PARAGRAPH)
        else:
            m.blocks.write_paragraph(m.line.text.since(0))
    m.line.clear()
    return 0
