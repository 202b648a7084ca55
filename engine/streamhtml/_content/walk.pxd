cimport cython
from libc.stdint cimport int64_t

from streamhtml._base.meter cimport Meter
from streamhtml._content.rendering cimport Format, Options, Rendering
from streamhtml._dom.arena cimport Arena
from streamhtml._dom.columns cimport Node


@cython.final
cdef class Walk:
    cdef Arena arena
    cdef Meter meter
    cdef Options options  # to be set before the first read()
    cdef Rendering inner_text, markdown  # made when they are first needed
    cdef Node read_until  # the nodes before this one have been read
    cdef int64_t repeated_steps
    cdef Node last_parent  # of the last element, and whether it preserves white space
    cdef bint last_is_preformatted

    cdef str read(self, Node node, Format format)
