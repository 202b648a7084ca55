"""Nests tokens as lxml does with libxml2 2.14: one stack, and nodes are only appended.

The tree builder and the stream matcher both listen to this, so that they cannot disagree. Its fast
paths are in lxml_runs.pxi.
"""

from libc.stdint cimport int32_t

from streamhtml._dom.lxml_writer cimport is_lxml_void
from streamhtml._tokenizer.machine cimport (
    DATA,
    PLAINTEXT,
    RAWTEXT,
    RCDATA,
    SCRIPT_DATA,
    UNFINISHED_START_TAG,
    Skipped,
    Token,
    decoding_of,
)
from streamhtml._tokenizer.names cimport NameId, known_id, mark_names
from streamhtml._base.spans cimport Bytes, find_byte, length_of
from streamhtml._tokenizer.tags cimport KNOWN_NAMES, NO_NAME, TAG_BODY, TAG_HEAD, TAG_HTML, TAG_P
from streamhtml._tokenizer.text cimport skip_written_spaces
from streamhtml._tree.nesting cimport NOT_OPEN

include "lxml_rules.pxi"


cdef class LxmlNesting(Sink):
    def __cinit__(self, Listener listener not None, OpenElements stack not None):
        self.listener = listener
        self.stack = stack
        self.scratch = Buffer()

    cdef int start_tag(self, const Token* token) except -1 nogil:
        cdef NameId name = token.known_name
        cdef uint32_t kind = traits[name]
        prepare_for(self, name)
        if kind & IMPLIES_NOTHING and is_misplaced(self, name):
            self.ignored_frame_tags += 1
            if token.self_closing:
                close_current(self)
            return DATA
        if name == NO_NAME:
            name = self.stack.names.add_written(token.name)
        open_element(self, name, token)
        if token.self_closing or kind & VOID:
            close_current(self)
            return DATA
        return kind & TEXT_MODE

    cdef int end_tag(self, const Token* token) except -1 nogil:
        cdef NameId name = token.known_name
        cdef int32_t index
        if self.ignored_frame_tags and name in (TAG_HTML, TAG_HEAD, TAG_BODY):
            self.ignored_frame_tags -= 1
            return 0
        if name == NO_NAME:
            name = self.stack.names.find_written(token.name)
        index = self.stack.find(name)
        if index == NOT_OPEN or (name != self.stack.top and is_outranked(self, name, index)):
            return 0
        while self.stack.depth > index:
            close_current(self)
        return 0

    cdef int text(self, const Token* token) except -1 nogil:
        if self.stack.top in (NO_NAME, TAG_HTML, TAG_HEAD):
            return text_outside_body(self, token)
        if token.mode == DATA and not self.body_seen:
            return text_before_body(self, token)
        return self.listener.text(token)

    cdef int comment(self, const Token* token) except -1 nogil:
        return self.listener.comment(token)

    cdef int skipped(self, const Token* token, Skipped what) except -1 nogil:
        if what == UNFINISHED_START_TAG:
            prepare_for(self, token.known_name)
        return 0

    cdef int end_of_input(self) except -1 nogil:
        if not self.root_seen:
            open_element(self, TAG_HTML, NULL)
        while self.stack.depth:
            close_current(self)
        return self.listener.end_of_input()


cdef inline int open_element(LxmlNesting nesting, NameId name, const Token* tag) except -1 nogil:
    nesting.stack.push(name)
    nesting.root_seen = True
    if name == TAG_HEAD or name == TAG_BODY:
        nesting.head_seen = True
        nesting.body_seen |= name == TAG_BODY
    return nesting.listener.open(name, tag)


cdef inline int close_current(LxmlNesting nesting) except -1 nogil:
    nesting.listener.close(nesting.stack.top)
    nesting.stack.pop()
    return 0


cdef inline int prepare_for(LxmlNesting nesting, NameId name) except -1 nogil:
    """Closes what a start tag closes, and opens what it implies."""
    while nesting.stack.top < KNOWN_NAMES and closes[name][nesting.stack.top]:
        close_current(nesting)
    if not is_in_body(nesting):
        open_implied(nesting, name)
    return 0


cdef int open_implied(LxmlNesting nesting, NameId name) except -1 nogil:
    if nesting.stack.depth == 0 and name != TAG_HTML:
        open_element(nesting, TAG_HTML, NULL)
    if traits[name] & IMPLIES_NOTHING:
        return 0
    if traits[name] & IMPLIES_HEAD and nesting.stack.depth == 1:
        if not nesting.head_seen:
            open_element(nesting, TAG_HEAD, NULL)
    elif not nesting.body_seen and nesting.stack.find(TAG_HEAD) == NOT_OPEN:
        open_element(nesting, TAG_BODY, NULL)
    return 0


cdef inline bint is_misplaced(LxmlNesting nesting, NameId name) noexcept nogil:
    if name == TAG_HTML:
        return nesting.stack.depth > 0
    if name == TAG_HEAD:
        return nesting.stack.depth != 1
    return name == TAG_BODY and nesting.stack.find(TAG_BODY) != NOT_OPEN


cdef bint is_outranked(LxmlNesting nesting, NameId name, int32_t index) noexcept nogil:
    """Whether an element of a higher rank is open inside the one at `index`."""
    cdef NameId other
    for other in ranked_names:
        if rank_of(other) > rank_of(name) and nesting.stack.find(other) > index:
            return True
    return False


cdef int pass_on(LxmlNesting nesting, const Token* token, Bytes start, Bytes end) except -1 nogil:
    cdef Token part = token[0]
    part.offset += start - part.source.start
    part.source.start = start
    part.source.end = end
    return nesting.listener.text(&part) if length_of(part.source) else 0


cdef int text_outside_body(LxmlNesting nesting, const Token* token) except -1 nogil:
    """Leading whitespace stays where it is, and what follows is placed as a <p> would be."""
    cdef Bytes content = skip_written_spaces(token.source, decoding_of(token.mode), nesting.scratch)
    if nesting.stack.depth:
        pass_on(nesting, token, token.source.start, content)
    if content < token.source.end:
        prepare_for(nesting, TAG_P)
    return pass_on(nesting, token, content, token.source.end)


cdef int text_before_body(LxmlNesting nesting, const Token* token) except -1 nogil:
    """A "<" that starts no tag implies a body under any parent, such as a frameset."""
    cdef Bytes angle = find_byte(token.source.start, token.source.end, c'<')
    pass_on(nesting, token, token.source.start, angle)
    if angle < token.source.end:
        open_implied(nesting, TAG_P)
    return pass_on(nesting, token, angle, token.source.end)
