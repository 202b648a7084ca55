"""Follows a page as a browser tokenizes it, with one stack instead of a tree.

Elements nest as the source has them. An end tag that the source leaves out is implied where a
browser would imply it, but no element is invented, moved or reopened.
"""

from streamhtml._tokenizer.attributes cimport Attribute, find_attribute
from streamhtml._tokenizer.machine cimport DATA, PLAINTEXT, RAWTEXT, RCDATA, SCRIPT_DATA
from streamhtml._tokenizer.names cimport mark_names
from streamhtml._base.spans cimport Bytes, equal_ignoring_case, length_of, word
from streamhtml._tokenizer.tags cimport *
from streamhtml._tokenizer.text cimport (
    ATTRIBUTE_VALUE,
    REFERENCES,
    skip_written_spaces,
    view_decoded,
)
from streamhtml._tree.nesting cimport NOT_OPEN

include "source_rules.pxi"
include "source_endings.pxi"
include "source_foreign.pxi"


cdef class SourceNesting(Sink):
    """A subclass overrides opened, closing, stray_end_tag and content. Each token costs O(1)."""

    def __cinit__(self, OpenElements stack not None, bint scripting, *args, **kwargs):
        self.wants_instructions = True
        self.stack = stack
        self.scripting = scripting
        self.scratch = Buffer()
        self.scopes = Buffer()
        (<Scope*>self.scopes.extend(sizeof(Scope)))[0] = Scope(
            NOT_OPEN, NOT_OPEN, NOT_OPEN, NOT_OPEN, HTML, ALL_TAGS, DATA
        )

    cdef int start_tag(self, const Token* token) except -1 nogil:
        cdef NameId name = token.known_name
        cdef uint32_t kind = traits[name]
        if not is_read_as_html(self.current().content, name):
            if not leaves_foreign_content(token):
                return open_foreign(self, token, self.current().namespace)
            leave_foreign_content(self)
        if self.stack.top == TAG_HEAD and not kind & BELONGS_IN_HEAD:
            leave_head(self)
        elif self.stack.top == TAG_COLGROUP and name != TAG_COL and name != TAG_TEMPLATE:
            close_from(self, find_html(self, TAG_COLGROUP))
        if kind & CLOSES_P:
            close_from(self, open_paragraph(self))
        if kind & CLOSES_OTHERS:
            close_from(self, ended_by_start_tag(self, name))
        if name == TAG_SVG or name == TAG_MATH:
            return open_foreign(self, token, SVG if name == TAG_SVG else MATHML)
        return open_html(self, token, kind)

    cdef int end_tag(self, const Token* token) except -1 nogil:
        cdef NameId name = token.known_name
        cdef int32_t index
        if name == NO_NAME:
            name = self.stack.names.find_written(token.name)
        elif name == TAG_P or name == TAG_BR:
            leave_foreign_content(self)
        index = self.stack.find(name)
        if index < self.stack.depth - 1 and index <= self.current().html:
            index = ended_by_end_tag(self, name)
        if index == NOT_OPEN:
            return self.stray_end_tag(token)
        close_from(self, index + 1)
        return close_current(self, END_TAG, token)

    cdef int text(self, const Token* token) except -1 nogil:
        if self.stack.top == TAG_HEAD:
            return text_in_head(self, token)
        return self.content(token)

    cdef int cdata_allowed(self) except -1 nogil:
        return self.current().namespace != HTML and not self.as_lxml

    cdef int end_of_input(self) except -1 nogil:
        return close_from(self, 0)

    cdef int opened(self, NameId name, const Token* tag, bint empty) except -1 nogil:
        """The element is the current one. If it is `empty`, closing() follows at once."""
        return 0

    cdef int closing(self, Ending ending, const Token* end_tag) except -1 nogil:
        """The element is still the current one. `end_tag` is NULL unless that ended it."""
        return 0

    cdef int stray_end_tag(self, const Token* tag) except -1 nogil:
        return 0

    cdef int content(self, const Token* text) except -1 nogil:
        return 0


cdef inline Scope* push(SourceNesting nesting, const Token* tag) except NULL nogil:
    return push_element(nesting, tag.known_name or nesting.stack.names.add_written(tag.name))


cdef inline int announce(SourceNesting nesting, const Token* tag, bint empty) except -1 nogil:
    """Calls opened() for the element just pushed, and returns the TextMode of what follows."""
    cdef int mode = nesting.current().mode
    nesting.opened(nesting.stack.top, tag, empty)
    if empty:
        close_current(nesting, EMPTY, NULL)
    return mode


cdef inline int open_html(SourceNesting nesting, const Token* tag, uint32_t kind) except -1 nogil:
    cdef Scope* scope = push(nesting, tag)
    describe_html_scope(scope, nesting.stack.depth - 1, kind)
    scope.content = ALL_TAGS
    if tag.known_name == TAG_NOSCRIPT and nesting.scripting:
        scope.mode = RAWTEXT
    if tag.self_closing and nesting.as_lxml:
        scope.mode = DATA
        return announce(nesting, tag, True)
    return announce(nesting, tag, kind & VOID)


cdef inline int close_current(
    SourceNesting nesting, Ending ending, const Token* end_tag
) except -1 nogil:
    nesting.closing(ending, end_tag)
    pop_element(nesting)
    return 0


cdef inline int close_from(SourceNesting nesting, int32_t index) except -1 nogil:
    """Implies the ends of the element at `index`, if there is one, and of all inside it."""
    while NOT_OPEN < index < nesting.stack.depth:
        close_current(nesting, IMPLIED, NULL)
    return 0


cdef int leave_head(SourceNesting nesting) except -1 nogil:
    """Closes the head. Several may be open, if the page repeats <head>."""
    while nesting.stack.top == TAG_HEAD:
        close_current(nesting, IMPLIED, NULL)
    return 0


cdef int text_in_head(SourceNesting nesting, const Token* token) except -1 nogil:
    """Anything but whitespace ends the head."""
    cdef Bytes split = skip_written_spaces(token.source, REFERENCES, nesting.scratch)
    cdef Token part = token[0]
    part.source.end = split
    if length_of(part.source):
        nesting.content(&part)
    if split < token.source.end:
        leave_head(nesting)
        part.offset += length_of(part.source)
        part.source.start = split
        part.source.end = token.source.end
        nesting.content(&part)
    return 0
