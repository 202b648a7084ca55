from libc.stdint cimport int64_t, uint8_t, uint32_t

from streamhtml._base.buffer cimport Buffer
from streamhtml._tokenizer.machine cimport Sink, Token
from streamhtml._tokenizer.names cimport NameId
from streamhtml._tokenizer.tags cimport KNOWN_NAMES, NO_NAME, TAG_HEAD, TAG_HTML
from streamhtml._tree.nesting cimport Listener, OpenElements

# The traits of a name, and whether a start tag closes the current element. See lxml_rules.pxi.
cdef enum:
    TEXT_MODE = 0x07
    VOID = 0x08
    IMPLIES_NOTHING = 0x10
    IMPLIES_HEAD = 0x20
    UNKNOWN = 0x40
    RANK_SHIFT = 8

cdef uint32_t traits[<int>KNOWN_NAMES]
cdef uint8_t closes[<int>KNOWN_NAMES][<int>KNOWN_NAMES]


cdef class LxmlNesting(Sink):
    cdef Listener listener
    cdef OpenElements stack
    cdef bint root_seen, head_seen, body_seen
    # How many misplaced <html>, <head> and <body> tags were ignored. As many of their end tags are
    # ignored too.
    cdef int64_t ignored_frame_tags
    cdef Buffer scratch


cdef inline bint is_in_body(LxmlNesting nesting) noexcept nogil:
    """Whether the body has begun, so that start tags no longer imply any other element."""
    return nesting.body_seen and nesting.stack.depth


cdef inline bint is_empty_element(const Token* tag) noexcept nogil:
    return traits[tag.known_name] & VOID | tag.self_closing


cdef inline int text_mode_after(NameId known_name) noexcept nogil:
    return traits[known_name] & TEXT_MODE


cdef inline bint only_adds(LxmlNesting nesting, const Token* tag) noexcept nogil:
    """Whether a start tag adds its element, and neither closes nor implies any other."""
    if traits[tag.known_name] & (IMPLIES_NOTHING | UNKNOWN) or not is_in_body(nesting):
        return False
    return nesting.stack.top >= KNOWN_NAMES or not closes[tag.known_name][nesting.stack.top]


cdef inline bint only_closes_current(LxmlNesting nesting, const Token* tag) noexcept nogil:
    cdef NameId name = tag.known_name
    return name == nesting.stack.top and not traits[name] & (IMPLIES_NOTHING | UNKNOWN)


cdef inline bint takes_any_text(LxmlNesting nesting) noexcept nogil:
    """Whether text goes into the current element, whatever it holds."""
    return nesting.body_seen and nesting.stack.top not in (NO_NAME, TAG_HTML, TAG_HEAD)
