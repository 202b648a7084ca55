from libc.stdint cimport int64_t

from streamhtml._base.buffer cimport Buffer
from streamhtml._tokenizer.machine cimport Sink, Token
from streamhtml._tree.nesting cimport Listener, OpenElements


cdef class LxmlNesting(Sink):
    cdef Listener listener
    cdef OpenElements stack
    cdef bint root_seen, head_seen, body_seen
    # How many misplaced <html>, <head> and <body> tags were ignored. As many of their end tags are
    # ignored too.
    cdef int64_t ignored_frame_tags
    cdef Buffer scratch

    # The general cases. As virtual methods they are not inlined, which keeps the fast paths small.
    cdef int any_start_tag(self, const Token* token) except -1 nogil
    cdef int any_end_tag(self, const Token* token) except -1 nogil
    cdef int any_text(self, const Token* token) except -1 nogil
