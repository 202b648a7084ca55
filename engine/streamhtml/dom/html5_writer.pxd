cimport cython

from streamhtml.dom.arena cimport Arena
from streamhtml.dom.columns cimport Node
from streamhtml.tokenizer.attributes cimport AttributeList
from streamhtml.tokenizer.buffer cimport Buffer


@cython.final
cdef class Html5Writer:
    cdef Buffer out, decoded
    cdef AttributeList attributes

    cdef int subtree(self, Arena arena, Node root) except -1 nogil
