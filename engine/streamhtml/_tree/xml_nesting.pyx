"""Nests the tokens of XML. The tree builder and the stream matcher both listen to this.

An end tag also closes whatever was left open inside its element, and one that matches nothing is
ignored. Text outside the root is dropped, and elements there are the root's siblings.

PHP's messages, "<br /><b>Warning</b>: ...<br />", are dropped too if they come before the root.
Otherwise their <br> would be taken for it: XPath would start there, and a fatal error would pass
for a feed without items.
"""

cimport cython
from libc.stdint cimport int32_t

from streamhtml._base.spans cimport Span, equal, length_of, span_at, to_lower, word
from streamhtml._tokenizer.machine cimport DATA, Token
from streamhtml._tokenizer.names cimport NameId, known_name
from streamhtml._tokenizer.tags cimport NO_NAME, TAG_BR
from streamhtml._tree.nesting cimport NOT_OPEN

from streamhtml.errors import IncompleteDocument

cdef const char* PHP_BREAK = "<br />"


@cython.final
cdef class XmlNesting(Sink):
    def __cinit__(self, Listener listener not None, OpenElements stack not None, bint may_be_cut):
        self.reads_xml = True
        self.listener = listener
        self.stack = stack
        self.may_be_cut = may_be_cut

    cdef int start_tag(self, const Token* token) except -1 nogil:
        if self.stack.depth or admit_outermost(self, token):
            open_element(self, self.stack.names.add_written(token.name), token)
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
        release_break(self)
        return self.listener.comment(token)

    cdef int instruction(self, const Token* token) except -1 nogil:
        release_break(self)
        return self.listener.instruction(token)

    cdef int doctype(self, const Token* token) except -1 nogil:
        return self.listener.doctype(token)

    cdef int cdata_allowed(self) except -1 nogil:
        return self.stack.depth > 0

    cdef int is_open(self, Span name) except -1 nogil:
        return self.stack.find(self.stack.names.find_written(name)) != NOT_OPEN

    cdef int end_of_input(self) except -1 nogil:
        release_break(self)
        if self.stage != ROOT_SEEN:
            with gil:
                raise IncompleteDocument(None)
        if self.stack.depth and not (self.may_be_cut or self.in_trailer):
            with gil:
                raise IncompleteDocument(self.stack.names.string(self.stack.elements[0].name))
        while self.stack.depth:
            close_current(self)
        return self.listener.end_of_input()


cdef bint admit_outermost(XmlNesting nesting, const Token* tag) noexcept nogil:
    """Notes a start tag outside all elements, and returns whether it opens one now."""
    if nesting.stage == BEFORE_ROOT and equal(tag.source, word(PHP_BREAK)):
        nesting.stage, nesting.break_offset = AFTER_BREAK, tag.offset
        return False
    if nesting.stage == AFTER_BREAK or nesting.stage == IN_MESSAGE:
        if equal(tag.source, word(PHP_BREAK)) or equal(tag.source, word("<b>")):
            nesting.stage = IN_MESSAGE
            return False
    cdef bint is_html = known_name(tag.name, tag.name.end) != NO_NAME
    nesting.in_trailer = nesting.stage == ROOT_SEEN and is_html
    nesting.stage = ROOT_SEEN
    return True


cdef int release_break(XmlNesting nesting) except -1 nogil:
    """Makes a "<br />" that was held back the root, as it is in a well-formed document."""
    cdef Token tag
    if nesting.stage != AFTER_BREAK:
        return 0
    nesting.stage = ROOT_SEEN
    tag.source, tag.offset = word(PHP_BREAK), nesting.break_offset
    tag.name, tag.data = span_at(tag.source.start + 1, 2), span_at(tag.source.start + 3, 1)
    tag.known_name, tag.mode, tag.self_closing, tag.cut_short = TAG_BR, DATA, True, False
    return open_element(nesting, TAG_BR, &tag)


cdef inline int open_element(XmlNesting nesting, NameId name, const Token* tag) except -1 nogil:
    nesting.stack.push(name)
    nesting.listener.open(name, tag)
    return close_current(nesting) if tag.self_closing else 0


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
