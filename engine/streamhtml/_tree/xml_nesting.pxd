cimport cython
from libc.stdint cimport int64_t

from streamhtml._tokenizer.machine cimport Sink
from streamhtml._tree.nesting cimport Listener, OpenElements

cdef enum Stage:
    BEFORE_ROOT
    AFTER_BREAK  # a "<br />" is held back. It is the root, unless another element follows
    IN_MESSAGE  # of PHP's, before the root
    ROOT_SEEN


@cython.final
cdef class XmlNesting(Sink):
    cdef Listener listener
    cdef OpenElements stack
    cdef bint may_be_cut  # whether the input may end anywhere without an error
    cdef Stage stage
    cdef int64_t break_offset
    cdef bint in_trailer  # the outermost open element is HTML that follows the root
