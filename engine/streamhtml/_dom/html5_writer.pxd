cimport cython

from streamhtml._dom.arena cimport Arena
from streamhtml._dom.columns cimport Node
from streamhtml._tokenizer.attributes cimport AttributeList
from streamhtml._base.buffer cimport Buffer


@cython.final
cdef class Html5Writer:
    cdef Buffer out, decoded
    cdef AttributeList attributes

    cdef int tags(self, Arena arena, Node element) except -1 nogil
    cdef int subtree(self, Arena arena, Node root) except -1 nogil
