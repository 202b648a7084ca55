from libc.stdint cimport int32_t, uint8_t

from streamhtml._base.buffer cimport Buffer
from streamhtml._tokenizer.machine cimport Sink, Token
from streamhtml._tokenizer.names cimport NameId
from streamhtml._tree.nesting cimport OpenElements

cdef enum Namespace:
    HTML, SVG, MATHML

# What the rules need to know of an open element. Each index is that of the nearest element of its
# kind, counting this one, or NOT_OPEN; so no rule has to walk down the stack.
cdef struct Scope:
    int32_t html  # in the HTML namespace
    int32_t special  # in the standard's "special" category
    int32_t boundary  # that ends the standard's default scope
    int32_t item_boundary  # that keeps a new <li>, <dd> or <dt> from closing an earlier one
    uint8_t namespace
    uint8_t content  # which start tags are read as HTML in it
    uint8_t mode  # of its text

# How an element came to its end.
cdef enum Ending:
    END_TAG
    IMPLIED  # by a later token, or by the end of input
    EMPTY  # it is void, or foreign and self-closing


cdef class SourceNesting(Sink):
    cdef OpenElements stack
    cdef bint scripting
    # Whether to agree with lxml, and not with a browser, on what is text and what is markup. There
    # "/>" ends any element, and SVG and MathML have raw text but no CDATA.
    cdef bint as_lxml
    cdef Buffer scopes  # one for the document, then one for each open element
    cdef Buffer scratch

    cdef int opened(self, NameId name, const Token* tag, bint empty) except -1 nogil
    cdef int closing(self, Ending ending, const Token* end_tag) except -1 nogil
    cdef int stray_end_tag(self, const Token* tag) except -1 nogil
    cdef int content(self, const Token* text) except -1 nogil

    cdef inline Scope* scope_at(self, int32_t index) noexcept nogil:
        """Of the open element at `index`, or of the document at NOT_OPEN."""
        return <Scope*>self.scopes.data + (index + 1)

    cdef inline Scope* current(self) noexcept nogil:
        return self.scope_at(self.stack.depth - 1)
