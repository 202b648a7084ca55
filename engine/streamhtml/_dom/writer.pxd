from streamhtml._base.buffer cimport Buffer
from streamhtml._base.spans cimport Span
from streamhtml._dom.arena cimport Arena
from streamhtml._dom.columns cimport Node
from streamhtml._tokenizer.attributes cimport AttributeList
from streamhtml._tokenizer.names cimport NameId, Names


cdef class Writer:
    cdef Buffer out, decoded
    cdef AttributeList attributes

    cdef int start_tag(self, Names names, NameId name, Span attributes) except -1 nogil
    cdef int end_tag(self, Names names, NameId name, bint is_empty) except -1 nogil
    cdef int text(self, Span raw, int decoding, NameId parent) except -1 nogil
    cdef int comment(self, Span raw, int decoding) except -1 nogil
    cdef int instruction(self, Span target, Span raw, int decoding) except -1 nogil
    cdef int subtree(self, Arena arena, Node root) except -1 nogil
