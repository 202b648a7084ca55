"""What the rules that only ever append share: a stack of open elements, and a listener."""

cimport cython
from libc.stdint cimport INT32_MAX, UINT32_MAX, int64_t
from libc.string cimport memset

from streamhtml._tokenizer.tags cimport KNOWN_NAMES, NO_NAME

cdef enum:
    FIRST_ROOM = 60  # the initial capacity for open elements, and for names that are not known ones


cdef class Listener:
    """Receives the nodes of a tree in document order. Each open() is paired with a close()."""

    cdef int open(self, NameId name, const Token* tag) except -1 nogil:
        """`tag` is NULL for an implied element."""
        return 0

    cdef int close(self, NameId name) except -1 nogil:
        return 0

    cdef int text(self, const Token* token) except -1 nogil:
        """Fragments with no other call between them are one text node."""
        return 0

    cdef int comment(self, const Token* token) except -1 nogil:
        return 0

    cdef int instruction(self, const Token* token) except -1 nogil:
        """Only XML's nesting gives these, and doctypes."""
        return 0

    cdef int doctype(self, const Token* token) except -1 nogil:
        return 0

    cdef int end_of_input(self) except -1 nogil:
        return 0


@cython.final
@cython.no_gc
@cython.freelist(4)
cdef class OpenElements:
    """The stack of open elements. Pushing, popping and finding a name are O(1).

    With FORGET_NAMES, a stream's memory does not grow with the names that it has seen.
    """

    def __cinit__(self, Names names not None, Meter meter not None, int policy):
        self.names = names
        self.kept_names = names.count() if policy == FORGET_NAMES else UINT32_MAX
        self.meter = meter
        self.element_memory = Buffer()
        self.innermost_memory = Buffer()
        grow_stack(self)
        self.elements[NOT_OPEN].name = NO_NAME
        grow_names(self, KNOWN_NAMES + FIRST_ROOM)

    cdef int make_room(self, NameId name) except -1 nogil:
        if self.depth >= min(self.meter.max_depth, INT32_MAX):
            self.meter.refuse_depth()
        if self.depth == self.room:
            grow_stack(self)
        return grow_names(self, name + 1) if name >= self.name_room else 0


cdef int grow_stack(OpenElements stack) except -1 nogil:
    cdef int64_t room = min(2 * <int64_t>stack.room + FIRST_ROOM, stack.meter.max_depth, INT32_MAX)
    stack.element_memory.extend((1 + room) * sizeof(OpenElement) - stack.element_memory.size)
    stack.elements = <OpenElement*>stack.element_memory.data + 1
    stack.room = room
    return 0


cdef int grow_names(OpenElements stack, NameId room) except -1 nogil:
    cdef Py_ssize_t missing = (room - stack.name_room) * sizeof(int32_t)
    memset(stack.innermost_memory.extend(missing), NOT_OPEN, missing)
    stack.innermost = <int32_t*>stack.innermost_memory.data
    stack.name_room = room
    return 0
