cimport cython
from libc.stdint cimport int32_t

from streamhtml.tokenizer.buffer cimport Buffer
from streamhtml.tokenizer.machine cimport Token
from streamhtml.tokenizer.meter cimport Meter
from streamhtml.tokenizer.names cimport NameId, Names
from streamhtml.tokenizer.tags cimport NO_NAME

cdef enum:
    NOT_OPEN = -1

cdef struct OpenElement:
    NameId name
    int32_t namesake  # the index of the next element down with this name, or NOT_OPEN


cdef class Listener:
    cdef int open(self, NameId name, const Token* tag) except -1 nogil
    cdef int close(self, NameId name) except -1 nogil
    cdef int text(self, const Token* token) except -1 nogil
    cdef int comment(self, const Token* token) except -1 nogil
    cdef int end_of_input(self) except -1 nogil


@cython.final
cdef class OpenElements:
    cdef int32_t depth
    cdef NameId top  # NO_NAME when nothing is open
    cdef Names names
    cdef NameId kept_names  # later ones are forgotten when their last element closes
    cdef Meter meter
    cdef Buffer elements, innermost

    cdef int make_room(self, NameId name) except -1 nogil

    cdef inline int32_t find(self, NameId name) noexcept nogil:
        """The index of the innermost open element of this name, or NOT_OPEN."""
        if name * sizeof(int32_t) >= <size_t>self.innermost.size:
            return NOT_OPEN
        return (<int32_t*>self.innermost.data)[name]

    cdef inline int push(self, NameId name) except -1 nogil:
        if self.depth >= self.meter.max_depth:
            self.meter.refuse_depth()
        if name * sizeof(int32_t) >= <size_t>self.innermost.size:
            self.make_room(name)
        cdef OpenElement* element = <OpenElement*>self.elements.extend(sizeof(OpenElement))
        element.name = self.top = name
        element.namesake = (<int32_t*>self.innermost.data)[name]
        (<int32_t*>self.innermost.data)[name] = self.depth
        self.depth += 1
        return 0

    cdef inline void pop(self) noexcept nogil:
        self.depth -= 1
        self.elements.size -= sizeof(OpenElement)
        cdef OpenElement* element = <OpenElement*>self.elements.data + self.depth
        (<int32_t*>self.innermost.data)[element.name] = element.namesake
        if element.name >= self.kept_names and element.namesake == NOT_OPEN:
            self.names.truncate(element.name)
        self.top = element[-1].name if self.depth else NO_NAME
