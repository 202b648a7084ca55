from libc.stdint cimport int32_t, uint8_t, uint32_t

from streamhtml._base.buffer cimport Buffer
from streamhtml._tokenizer.machine cimport Sink, Token
from streamhtml._tokenizer.names cimport NameId
from streamhtml._tokenizer.tags cimport (
    KNOWN_NAMES,
    NO_NAME,
    TAG_A,
    TAG_COLGROUP,
    TAG_HEAD,
    TAG_LI,
    TAG_P,
)
from streamhtml._tree.nesting cimport NOT_OPEN, OpenElements

# The traits of a name. source_rules.pxi fills them in.
cdef enum:
    TEXT_MODE = 0x07
    VOID = 1 << 3
    SPECIAL = 1 << 4
    BOUNDARY = 1 << 5
    ITEM_BOUNDARY = 1 << 6
    CLOSES_P = 1 << 7
    CLOSES_OTHERS = 1 << 8  # ended_by_start_tag() has a rule for it
    HEADING = 1 << 9
    FORMATTING = 1 << 10
    TABLE_PART = 1 << 11
    BELONGS_IN_HEAD = 1 << 12
    LEAVES_FOREIGN_CONTENT = 1 << 13
    MAY_CHANGE_READING = 1 << 14  # it starts foreign content or, with scripting, raw text

cdef uint32_t traits[<int>KNOWN_NAMES]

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


cdef inline bint only_opens(SourceNesting nesting, const Token* tag) noexcept nogil:
    """Whether a quick test shows that a start tag opens an HTML element and does nothing else."""
    cdef NameId name = tag.known_name
    cdef uint32_t kind = traits[name]
    if name == NO_NAME or kind & (TEXT_MODE | VOID | MAY_CHANGE_READING) or tag.self_closing:
        return False
    if nesting.current().namespace != HTML or nesting.stack.top in (TAG_HEAD, TAG_COLGROUP):
        return False
    if kind & CLOSES_P and nesting.stack.find(TAG_P) != NOT_OPEN:
        return False
    if name == TAG_LI:
        return nesting.stack.find(name) < nesting.current().item_boundary
    return nesting.stack.find(name) == NOT_OPEN if name == TAG_A else not kind & CLOSES_OTHERS


cdef inline Scope* push_element(SourceNesting nesting, NameId name) except NULL nogil:
    """Opens an element, with its parent's scope."""
    nesting.stack.push(name)
    cdef Scope* scope = <Scope*>nesting.scopes.extend(sizeof(Scope))
    scope[0] = scope[-1]
    return scope


cdef inline void describe_html_scope(Scope* scope, int32_t index, uint32_t kind) noexcept nogil:
    """Updates the scope that the HTML element at `index` has from its parent."""
    scope.html = index
    scope.namespace = HTML
    scope.mode = kind & TEXT_MODE
    if kind & SPECIAL:
        scope.special = index
    if kind & BOUNDARY:
        scope.boundary = index
    if kind & ITEM_BOUNDARY:
        scope.item_boundary = index


cdef inline int push_plain_element(SourceNesting nesting, NameId name) except -1 nogil:
    """Opens the element of a tag that passes only_opens(). The caller does what opened() does."""
    cdef Scope* scope = push_element(nesting, name)
    describe_html_scope(scope, nesting.stack.depth - 1, traits[name])
    return 0


cdef inline bint ends_current_element(SourceNesting nesting, const Token* tag) noexcept nogil:
    """Whether a quick test shows that an end tag ends the current element and no other."""
    return NO_NAME != tag.known_name == nesting.stack.top and nesting.current().namespace == HTML


cdef inline void pop_element(SourceNesting nesting) noexcept nogil:
    nesting.stack.pop()
    nesting.scopes.size -= sizeof(Scope)
