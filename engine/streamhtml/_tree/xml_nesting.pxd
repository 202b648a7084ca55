cimport cython

from streamhtml._tokenizer.machine cimport Sink
from streamhtml._tree.nesting cimport Listener, OpenElements


@cython.final
cdef class XmlNesting(Sink):
    cdef Listener listener
    cdef OpenElements stack
    cdef bint may_be_cut  # whether the input may end anywhere without an error
    cdef bint has_root
    cdef bint in_trailer  # the outermost open element is HTML that follows the root
