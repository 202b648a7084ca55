cimport cython
from libc.stdint cimport int32_t

from streamhtml._base.buffer cimport Buffer
from streamhtml._tokenizer.machine cimport Token
from streamhtml._base.meter cimport Meter
from streamhtml._tokenizer.names cimport NameId, Names

cdef enum:
    NOT_OPEN = -1

# What becomes of a name that was added to the table for an element, when that element closes.
cdef enum:
    KEEP_NAMES, FORGET_NAMES

cdef struct OpenElement:
    NameId name
    int32_t namesake  # the index of the next element down with this name, or NOT_OPEN


cdef class Listener:
    # Set while the listener needs no text, so that calls to text() may be skipped.
    cdef bint ignores_text

    cdef int open(self, NameId name, const Token* tag) except -1 nogil
    cdef int close(self, NameId name) except -1 nogil
    cdef int text(self, const Token* token) except -1 nogil
    cdef int comment(self, const Token* token) except -1 nogil
    cdef int instruction(self, const Token* token) except -1 nogil
    cdef int doctype(self, const Token* token) except -1 nogil
    cdef int end_of_input(self) except -1 nogil


@cython.final
cdef class OpenElements:
    cdef int32_t depth
    cdef NameId top  # NO_NAME when nothing is open
    cdef Names names
    # Names with this id or higher are forgotten when their last element closes.
    cdef NameId kept_names
    cdef Meter meter
    cdef Buffer element_memory, innermost_memory
    # The stack and its capacity. elements[-1] is a sentinel with NO_NAME.
    cdef OpenElement* elements
    cdef int32_t room
    # For each name below `name_room`, the index of its innermost open element.
    cdef int32_t* innermost
    cdef NameId name_room

    cdef int make_room(self, NameId name) except -1 nogil

    cdef inline int32_t find(self, NameId name) noexcept nogil:
        """The index of the innermost open element of this name, or NOT_OPEN."""
        return self.innermost[name] if name < self.name_room else NOT_OPEN

    cdef inline int push(self, NameId name) except -1 nogil:
        cdef int32_t index = self.depth
        if index == self.room or name >= self.name_room:
            self.make_room(name)
        self.elements[index] = OpenElement(name, self.innermost[name])
        self.innermost[name] = index
        self.top = name
        self.depth = index + 1
        return 0

    cdef inline void pop(self) noexcept nogil:
        cdef int32_t index = self.depth - 1
        cdef OpenElement element = self.elements[index]
        self.depth = index
        self.top = self.elements[index - 1].name
        self.innermost[element.name] = element.namesake
        if element.name >= self.kept_names and element.namesake == NOT_OPEN:
            self.names.truncate(element.name)
