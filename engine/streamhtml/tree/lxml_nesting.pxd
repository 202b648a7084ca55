cimport cython
from libc.stdint cimport int64_t

from streamhtml.tokenizer.buffer cimport Buffer
from streamhtml.tokenizer.machine cimport Sink
from streamhtml.tree.nesting cimport Listener, OpenElements


@cython.final
cdef class LxmlNesting(Sink):
    cdef Listener listener
    cdef OpenElements stack
    cdef bint root_seen, head_seen, body_seen
    cdef int64_t ignored_frame_tags  # misplaced <html>, <head> and <body> that await an end tag
    cdef Buffer scratch
