from libc.stdint cimport uint8_t

from streamhtml._base.buffer cimport Buffer
from streamhtml._base.spans cimport Span
from streamhtml._content.reader cimport Element, Reader
from streamhtml._dom.arena cimport TreeKind
from streamhtml._tokenizer.names cimport NameId

# How an element is laid out.
cdef enum Box:
    FAILED = -1  # an exception was raised
    NO_BOX  # it is not rendered
    INLINE
    INLINE_BLOCK  # it takes room in a line, even when it is empty, and has lines of its own
    QUOTED  # it is inline, between two marks that take room but are not text
    LINE_BREAK
    BLOCK
    PARAGRAPH
    FLOAT  # a block that does not end the line around it
    CONCEALED  # a block that ends the line, but is not read
    ROW
    CELL
    MATH_BLOCK  # this and the rest are MathML's
    MATH_TABLE
    MATH_VARIABLE  # a math block that sets a single letter in italics

# What an element's content inherits.
cdef struct Context:
    uint8_t content  # which children are rendered, and by what rules: see default_styles.pxi
    uint8_t is_preformatted
    uint8_t is_between_cells  # where white space is not rendered even if it is preformatted

# The keywords of markdown(). Inner text has only the first.
cdef struct Options:
    bint include_hidden, links, images


cdef inline Options default_options() noexcept nogil:
    return Options(False, True, True)


cdef class Rendering(Reader):
    cdef Options options
    cdef Buffer out
    cdef Buffer frames
    cdef Context context
    cdef Context outer  # while an element is being opened, the context that it stands in
    cdef TreeKind tree_kind
    cdef bint in_quirks_mode
    cdef bint skips_newline, skips_layout
    cdef bint in_code  # where the subclass wants all white space, preformatted or not
    cdef bint looks_for_formulas
    cdef uint8_t clues  # of the element that is being entered

    cdef int begin(self, bint is_preformatted) except -1 nogil
    cdef int open_without_layout(self, const Element* element) except -1 nogil
    cdef int open_inline(self, const Element* element) except -1 nogil
    cdef bint is_in_flow(self) noexcept nogil
    cdef void skip_layout(self) noexcept nogil
    cdef int enter(self, Box box, const Element* element) except -1 nogil
    cdef int write(self, Span text) except -1 nogil
    cdef int write_indentation(self) except -1 nogil
    cdef int leave(self, Box box, int note) except -1 nogil
    cdef int finish(self) except -1 nogil


cdef int white_space_of(NameId name) noexcept nogil

cdef enum:
    INHERITED, PRESERVED, COLLAPSED

# What a Rendering makes of an element.
cdef enum Format:
    INNER_TEXT, MARKDOWN
