from libc.stdint cimport int64_t

from streamhtml._base.buffer cimport Buffer
from streamhtml._tokenizer.machine cimport Sink, Token
from streamhtml._tree.nesting cimport Listener, OpenElements


cdef class LxmlNesting(Sink):
    cdef Listener listener
    cdef OpenElements stack
    cdef bint root_seen, head_seen, body_seen
    cdef int64_t ignored_frame_tags  # misplaced <html>, <head> and <body> that await an end tag
    cdef Buffer scratch

    # As methods of a class that is not final, these are not inlined into the short cuts.
    cdef int any_start_tag(self, const Token* token) except -1 nogil
    cdef int any_end_tag(self, const Token* token) except -1 nogil
    cdef int any_text(self, const Token* token) except -1 nogil
