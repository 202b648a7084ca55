cimport cython

from streamhtml._dom.arena cimport Arena
from streamhtml._dom.columns cimport Node
from streamhtml._tokenizer.attributes cimport AttributeList
from streamhtml._base.buffer cimport Buffer
from streamhtml._tokenizer.names cimport NameId, Names
from streamhtml._base.spans cimport Span

cdef bint is_lxml_void(NameId name) noexcept nogil


@cython.final
cdef class LxmlWriter:
    cdef Buffer out, decoded, escaped
    cdef AttributeList attributes

    cdef int start_tag(self, Names names, NameId name, Span attributes) except -1 nogil
    cdef int end_tag(self, Names names, NameId name, bint is_empty) except -1 nogil
    cdef int text(self, Span raw, int decoding, NameId parent) except -1 nogil
    cdef int comment(self, Span raw, int decoding) except -1 nogil
    cdef int subtree(self, Arena arena, Node root) except -1 nogil
