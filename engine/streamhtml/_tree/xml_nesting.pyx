"""Nests the tokens of XML. The tree builder and the stream matcher both listen to this.

An end tag also closes whatever was left open inside its element, and one that matches nothing is
ignored. Text outside the root is dropped. Elements there, such as those of a server's warning, are
the root's siblings.
"""

cimport cython
from libc.stdint cimport int32_t

from streamhtml._base.spans cimport Span, equal, length_of, to_lower
from streamhtml._tokenizer.machine cimport DATA, Token
from streamhtml._tokenizer.names cimport NameId
from streamhtml._tokenizer.tags cimport KNOWN_NAMES
from streamhtml._tree.nesting cimport NOT_OPEN

from streamhtml.errors import IncompleteDocument


@cython.final
cdef class XmlNesting(Sink):
    def __cinit__(self, Listener listener not None, OpenElements stack not None, bint may_be_cut):
        self.reads_xml = True
        self.listener = listener
        self.stack = stack
        self.may_be_cut = may_be_cut

    cdef int start_tag(self, const Token* token) except -1 nogil:
        cdef NameId name = self.stack.names.add_written(token.name)
        if self.stack.depth == 0:
            self.in_trailer = self.has_root and name < KNOWN_NAMES
            self.has_root = True
        self.stack.push(name)
        self.listener.open(name, token)
        if token.self_closing:
            close_current(self)
        return DATA

    cdef int end_tag(self, const Token* token) except -1 nogil:
        if self.stack.depth == 0:
            return 0
        cdef Span current = self.stack.names.spelling(self.stack.top)
        if equal(token.name, current):
            return close_current(self)
        cdef int32_t index = self.stack.find(self.stack.names.find_written(token.name))
        if index == NOT_OPEN:
            return close_current(self) if differ_only_in_case(token.name, current) else 0
        while self.stack.depth > index:
            close_current(self)
        return 0

    cdef int text(self, const Token* token) except -1 nogil:
        if self.stack.depth == 0 or self.listener.ignores_text:
            return 0
        return self.listener.text(token)

    cdef int comment(self, const Token* token) except -1 nogil:
        return self.listener.comment(token)

    cdef int instruction(self, const Token* token) except -1 nogil:
        return self.listener.instruction(token)

    cdef int doctype(self, const Token* token) except -1 nogil:
        return self.listener.doctype(token)

    cdef int cdata_allowed(self) except -1 nogil:
        return self.stack.depth > 0

    cdef int is_open(self, Span name) except -1 nogil:
        return self.stack.find(self.stack.names.find_written(name)) != NOT_OPEN

    cdef int end_of_input(self) except -1 nogil:
        if not self.has_root:
            with gil:
                raise IncompleteDocument(None)
        if self.stack.depth and not (self.may_be_cut or self.in_trailer):
            with gil:
                raise IncompleteDocument(self.stack.names.string(self.stack.elements[0].name))
        while self.stack.depth:
            close_current(self)
        return self.listener.end_of_input()


cdef inline int close_current(XmlNesting nesting) except -1 nogil:
    nesting.listener.close(nesting.stack.top)
    nesting.stack.pop()
    return 0


cdef bint differ_only_in_case(Span left, Span right) noexcept nogil:
    cdef Py_ssize_t index
    if length_of(left) != length_of(right):
        return False
    for index in range(length_of(left)):
        if to_lower(left.start[index]) != to_lower(right.start[index]):
            return False
    return True
