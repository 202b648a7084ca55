"""Decides what a browser would show of an element, for the readers of text and of Markdown."""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from streamhtml._base.spans cimport (
    Bytes,
    equal_ignoring_case,
    find_text,
    is_alphanumeric,
    length_of,
    skip_spaces,
    span,
    starts_with,
    word,
)
from streamhtml._content.characters cimport is_collapsible
from streamhtml._content.clues cimport (
    FORMULA_CLUE,
    HIDING_CLUE,
    STYLE_CLUE,
    after_first_href,
    clues_in,
)
from streamhtml._content.reader cimport has_attribute, is_named
from streamhtml._content.words cimport has_letters, is_among
from streamhtml._dom.arena cimport LXML_TREE
from streamhtml._tokenizer.attributes cimport Attribute, next_attribute
from streamhtml._tokenizer.names cimport mark_names
from streamhtml._tokenizer.tags cimport (
    KNOWN_NAMES,
    NO_NAME,
    TAG_A,
    TAG_AUDIO,
    TAG_DETAILS,
    TAG_DIALOG,
    TAG_EMBED,
    TAG_FIELDSET,
    TAG_FOREIGNOBJECT,
    TAG_INPUT,
    TAG_LEGEND,
    TAG_LISTING,
    TAG_MATH,
    TAG_MI,
    TAG_OPTGROUP,
    TAG_OPTION,
    TAG_PRE,
    TAG_SCRIPT,
    TAG_SELECT,
    TAG_SUMMARY,
    TAG_SVG,
    TAG_TABLE,
    TAG_TEMPLATE,
)
from streamhtml._tokenizer.text cimport view_decoded

include "default_styles.pxi"
include "inline_style.pxi"
include "hiding.pxi"

cdef uint64_t EIGHT_SPACES = 0x2020202020202020ULL

cdef struct Frame:
    Context outer
    uint8_t box
    uint8_t note


cdef inline bint is_indentation(Span raw) noexcept nogil:
    """Whether it is a newline and then only white space, as most texts are. All that collapses."""
    cdef uint64_t eight
    cdef Bytes p = raw.start
    if p[0] != c'\n' and p[0] != c'\r':
        return False
    if p[0] == c'\r' and (length_of(raw) < 2 or p[1] != c'\n'):
        return False
    p += 1
    while raw.end - p >= 8:
        memcpy(&eight, p, 8)
        if eight != EIGHT_SPACES:
            break
        p += 8
    while p < raw.end and is_collapsible(p[0]):
        p += 1
    return p == raw.end


cdef inline int push_frame(Rendering r, Box box, const Element* element) except -1 nogil:
    cdef Frame frame = Frame(r.outer, box, 0)
    frame.note = r.enter(box, element)
    (<Frame*>r.frames.extend(sizeof(Frame)))[0] = frame
    return True


cdef class Rendering(Reader):
    """Passes what is rendered on to enter(), write() and leave(), which subclasses define.

    The first element is read even if it is hidden. Each open element costs one Frame.
    """

    def __cinit__(self):
        self.out = Buffer()
        self.frames = Buffer()
        self.options = default_options()

    cdef int begin(self, bint is_preformatted) except -1 nogil:
        """Gets ready for an element, which inherits `is_preformatted` from those around it."""
        self.out.size = self.frames.size = 0
        self.context = Context(FLOW, is_preformatted, False)
        self.skips_newline = self.skips_layout = self.in_code = False
        return 0

    cdef int open(self, const Element* element) except -1 nogil:
        cdef Element nameless
        cdef bint is_html = True
        cdef Box box = NO_BOX
        self.outer = self.context
        if not self.skips_layout:
            box = lay_out(self, element, &self.context, &is_html)
        if box == NO_BOX:
            self.context, self.skips_newline = self.outer, False
            return self.open_without_layout(element)
        if not is_html:
            nameless = Element(NO_NAME, element.attributes, element.offset)
            element = &nameless
        # An HTML parser drops a newline that follows these tags, but lxml keeps it.
        self.skips_newline = self.tree_kind == LXML_TREE and element.name in (TAG_PRE, TAG_LISTING)
        return push_frame(self, box, element)

    cdef int open_without_layout(self, const Element* element) except -1 nogil:
        """For one that has no box, and for all while `skips_layout` is set. As open() returns."""
        return False

    cdef int open_inline(self, const Element* element) except -1 nogil:
        """From open_without_layout(), opens an element as if it had no styles at all."""
        self.clues = FORMULA_CLUE
        return push_frame(self, INLINE, element)

    cdef bint is_in_flow(self) noexcept nogil:
        """Whether the open element's children are laid out by HTML's rules."""
        return self.context.content <= BEFORE_LEGEND

    cdef void skip_layout(self) noexcept nogil:
        """From enter(), has all the texts passed on, and leaves the elements to the subclass."""
        self.context.content, self.skips_layout = FLOW, True

    cdef int text(self, Span raw, int decoding) except -1 nogil:
        if self.context.content >= FIRST_WITHOUT_TEXT or not length_of(raw):
            return 0
        if not (self.context.is_preformatted or self.in_code) and is_indentation(raw):
            self.skips_newline = False
            return self.write_indentation()
        self.scratch.size = 0
        view_decoded(&raw, decoding, self.scratch)
        if self.skips_newline:
            self.skips_newline = False
            raw.start += raw.start[0] == c'\n'
        return self.write(raw) if length_of(raw) else 0

    cdef int close(self) except -1 nogil:
        self.frames.size -= sizeof(Frame)
        cdef Frame frame = (<Frame*>(self.frames.data + self.frames.size))[0]
        self.context = frame.outer
        self.skips_newline = False
        return self.leave(<Box>frame.box, frame.note)

    cdef int enter(self, Box box, const Element* element) except -1 nogil:
        """Returns a note of one byte for leave(). Only an HTML element has a name here."""
        return 0

    cdef int write(self, Span text) except -1 nogil:
        """`text` is decoded, and not empty."""
        return 0

    cdef int write_indentation(self) except -1 nogil:
        """Most texts are only that, so a subclass may have a faster way."""
        return self.write(word("\n"))

    cdef int leave(self, Box box, int note) except -1 nogil:
        return 0

    cdef int finish(self) except -1 nogil:
        """Completes `out`."""
        return 0

    cdef Py_ssize_t size(self) noexcept nogil:
        return self.out.size
