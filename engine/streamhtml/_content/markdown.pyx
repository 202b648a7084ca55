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
    equal,
    equal_ignoring_case,
    find_any,
    find_byte,
    find_text,
    is_alpha,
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
from streamhtml._content.addresses cimport has_refused_scheme
from streamhtml._content.characters cimport (
    character_at,
    is_collapsible,
    previous_character,
    width_at,
)
from streamhtml._content.clues cimport FORMULA_CLUE, SCAN_BLOCK, union_of
from streamhtml._content.grid cimport NO_CELL, Grid
from streamhtml._content.reader cimport NOT_A_NUMBER, Element, has_attribute, is_named
from streamhtml._content.rendering cimport (
    BLOCK,
    CELL,
    CONCEALED,
    FLOAT,
    INLINE,
    INLINE_BLOCK,
    LINE_BREAK,
    PARAGRAPH,
    ROW,
    Box,
    default_options,
)
from streamhtml._content.words cimport (
    contains,
    ends_in,
    has_any,
    has_letters,
    is_among,
    next_word,
    trimmed,
)
from streamhtml._tokenizer.attributes cimport Attribute, next_attribute
from streamhtml._tokenizer.names cimport mark_names
from streamhtml._tokenizer.tags cimport (
    KNOWN_NAMES,
    NO_NAME,
    TAG_ANNOTATION_XML,
    TAG_CODE,
    TAG_DIV,
    TAG_H1,
    TAG_IMG,
    TAG_LI,
    TAG_MATH,
    TAG_OL,
    TAG_P,
    TAG_PRE,
    TAG_SCRIPT,
    TAG_SPAN,
    TAG_STYLE,
    TAG_TABLE,
    TAG_TBODY,
    TAG_TD,
    TAG_TEMPLATE,
    TAG_TH,
    TAG_THEAD,
    TAG_TITLE,
    TAG_TR,
    TAG_UL,
)

include "markdown_parts/escaping.pxi"
include "markdown_parts/inline.pxi"
include "markdown_parts/emphasis.pxi"
include "markdown_parts/styles.pxi"
include "markdown_parts/blocks.pxi"
include "markdown_parts/code.pxi"
include "markdown_parts/tables.pxi"
include "markdown_parts/holding.pxi"
include "markdown_parts/images.pxi"
include "markdown_parts/formulas.pxi"
include "markdown_parts/line_numbers.pxi"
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
    cdef Images images
    cdef Formula formula
    cdef Held held
    cdef int heading_level  # 0 outside headings
    cdef TableKind table
    cdef int64_t open_cells, flattened_tables

    cdef Gutter gutter
    cdef bint gutter_has_numbers
    cdef Py_ssize_t gutter_start  # of a cell, in the grid's text
    cdef Checkpoint before_gutter
    cdef Count count

    def __cinit__(self):
        self.looks_for_formulas = True
        self.line = Inline()
        self.blocks = Blocks(self.out)
        self.code = Code()
        self.grid = Grid()
        self.images = Images()
        self.formula = Formula()

    cdef int begin(self, bint is_preformatted) except -1 nogil:
        self.line.reset()
        self.grid.clear()
        self.code.clear()
        self.formula.clear()
        self.formula.open_tex_texts = 0
        self.images.source.size = self.images.open_noscripts = self.images.in_picture = 0
        self.blocks.depth = self.blocks.ended_marker = self.blocks.ends_with_code = 0
        self.held, self.gutter = NOTHING_HELD, NO_GUTTER
        self.count.length = 0
        self.heading_level = self.open_cells = self.flattened_tables = 0
        self.table = NO_TABLE
        return Rendering.begin(self, is_preformatted)

    cdef int open_without_layout(self, const Element* element) except -1 nogil:
        if self.held == OPEN_FORMULA:
            if not interrupts_formula(self, element):
                return open_in_formula(self, element)
            release(self)
            return self.open(element)
        if self.in_code or not self.is_in_flow() or not is_hidden_formula(self, element):
            return False
        return self.open_inline(element)

    cdef int enter(self, Box box, const Element* element) except -1 nogil:
        """The note is the element's role if leave() has something to end, and otherwise PLAIN."""
        cdef int started, role = role_of(element)
        if self.in_code:
            return enter_in_code(self, box, element)
        if self.held == OPEN_FORMULA:
            return enter_in_formula(self, element)
        if self.context.is_preformatted and not self.frames.size:
            role = CODE_BLOCK
        elif role == WHOLE_FORMULA:
            if element.name == TAG_SCRIPT:
                return start_formula(self, TEX_SOURCE, box, element)
            return start_formula(self, ALL_COPIES, box, element)
        elif element.name >= KNOWN_NAMES and is_named(self, element, "mjx-container"):
            return start_formula(self, DRAWING, box, element)
        elif may_have_role_by_class(self, element):
            started = enter_by_class(self, box, element)
            if started != PLAIN:
                return started
        release_at_edge(self, box, role)
        separate(self, box)
        if box == LINE_BREAK:
            break_line(self)
        return start_role(self, role, element) if role != PLAIN else PLAIN

    cdef int write(self, Span text) except -1 nogil:
        if self.in_code:
            if self.context.is_preformatted and not self.context.is_between_cells:
                return self.code.add_text(text)
            return self.code.add_loose_text(text)
        if self.held or self.gutter or self.formula.open_tex_texts:
            return write_with_care(self, text)
        return self.line.add_text(text)

    cdef int write_indentation(self) except -1 nogil:
        if self.held:
            return Rendering.write_indentation(self)
        return 0 if self.line.is_empty() else self.line.add_space()

    cdef int leave(self, Box box, int note) except -1 nogil:
        if self.in_code:
            return leave_in_code(self, box, note)
        if self.held == OPEN_FORMULA:
            return leave_in_formula(self, note)
        release_at_edge(self, box, note)
        separate(self, box)
        return end_role(self, note) if note != PLAIN else 0

    cdef int finish(self) except -1 nogil:
        release(self)
        return end_paragraph(self)

    cdef Py_ssize_t size(self) noexcept nogil:
        cdef Py_ssize_t in_line = self.line.text.size + self.line.run.size + self.formula.size()
        cdef Py_ssize_t in_code = self.code.text.size + self.code.gap.size
        return self.out.size + in_line + in_code + self.grid.text.size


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
    if not is_block(box):
        return 0
    return m.line.add_space() if m.heading_level else end_paragraph(m)


cdef int break_line(Markdown m) except -1 nogil:
    """Two breaks in a row end the paragraph."""
    if m.heading_level:
        return m.line.add_space()
    if m.line.has_break:
        return end_paragraph(m)
    m.line.has_break = True
    return 0


cdef inline int end_paragraph(Markdown m) except -1 nogil:
    m.line.gap.size = m.line.has_break = 0
    return 0 if m.line.is_empty() else write_line(m)


cdef int write_line(Markdown m) except -1 nogil:
    m.line.finish()
    cdef Span text = m.line.text.since(0)
    if m.heading_level:
        m.blocks.write_heading(m.heading_level, text)
    elif m.open_cells:
        m.grid.text.append(text)
        m.grid.text.append_byte(CELL_PARAGRAPH)
    elif is_digit(text.start[0]) and is_numbering(text):
        extend_count(m, text)
        m.blocks.write_paragraph(text)
    else:
        m.blocks.write_paragraph(text)
    m.line.clear()
    return 0
