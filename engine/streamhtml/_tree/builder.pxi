# The listener that appends nodes to an arena, for lxml's tree and for XML.

from streamhtml._base.meter cimport Meter
from streamhtml._base.spans cimport length_of
from streamhtml._dom.arena cimport DOCUMENT_NODE, NO_NODE, Arena
from streamhtml._dom.columns cimport Node
from streamhtml._tokenizer.machine cimport Token, data_offset, decoding_of
from streamhtml._tokenizer.names cimport NameId
from streamhtml._tokenizer.tags cimport COMMENT, DOCTYPE, DOCUMENT, INSTRUCTION
from streamhtml._tree.nesting cimport Listener


@cython.final
cdef class Builder(Listener):
    cdef Arena arena
    cdef Meter meter
    cdef Node current
    cdef bint keeps_comments

    def __cinit__(self, Arena arena not None, Meter meter not None, bint keeps_comments):
        self.keeps_comments = keeps_comments
        self.arena = arena
        self.meter = meter
        self.current = arena.add(DOCUMENT, NO_NODE, 0, 0, 0, meter)

    cdef int open(self, NameId name, const Token* tag) except -1 nogil:
        if self.arena.root_element == NO_NODE:
            self.arena.root_element = self.arena.count
        if tag != NULL:
            return listener_open(self, name, tag)
        self.current = self.arena.add(name, self.current, 0, 0, 0, self.meter)
        return 0

    cdef int close(self, NameId name) except -1 nogil:
        return listener_close(self, name)

    cdef int text(self, const Token* token) except -1 nogil:
        return self.arena.add_text(
            self.current, token.source, token.offset, decoding_of(token.mode), self.meter
        )

    cdef int comment(self, const Token* token) except -1 nogil:
        return add_node(self, COMMENT, token) if self.keeps_comments else 0

    cdef int instruction(self, const Token* token) except -1 nogil:
        return add_node(self, INSTRUCTION, token) if self.keeps_comments else 0

    cdef int doctype(self, const Token* token) except -1 nogil:
        return add_node(self, DOCTYPE, token)

    cdef int end_of_input(self) except -1 nogil:
        self.arena.nodes.end[DOCUMENT_NODE] = self.arena.count
        return 0


cdef inline Node add_node(Builder b, NameId name, const Token* token) except -1 nogil:
    return b.arena.add(name, b.current, data_offset(token), length_of(token.data), 0, b.meter)


cdef inline int listener_open(Builder b, NameId name, const Token* tag) except -1 nogil:
    b.current = add_node(b, name, tag)
    return 0


cdef inline int listener_close(Builder b, NameId name) noexcept nogil:
    b.arena.nodes.end[b.current] = b.arena.count
    b.current = b.arena.nodes.parent[b.current]
    return 0
