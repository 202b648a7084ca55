"""What nesting rules that never move a node have in common: a stack and a listener."""

cimport cython
from libc.stdint cimport UINT32_MAX
from libc.string cimport memset

from streamhtml.tokenizer.tags cimport KNOWN_NAMES

cdef enum:
    ROOM_FOR_NAMES = 64  # of a page's own, before the table has to grow


cdef class Listener:
    """Hears a tree in document order. Each open is paired with a close."""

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

    cdef int end_of_input(self) except -1 nogil:
        return 0


@cython.final
cdef class OpenElements:
    """The stack of open elements. Pushing, popping and finding a name are O(1).

    With `forget_names`, a name that was added to the table for an element leaves it with that
    element, so that a stream keeps nothing of what has closed.
    """

    def __cinit__(self, Names names not None, Meter meter not None, *, bint forget_names):
        self.names = names
        self.kept_names = names.count() if forget_names else UINT32_MAX
        self.meter = meter
        self.elements = Buffer()
        self.innermost = Buffer()
        self.make_room(KNOWN_NAMES + ROOM_FOR_NAMES)

    cdef int make_room(self, NameId name) except -1 nogil:
        cdef Py_ssize_t missing = (name + 1) * sizeof(int32_t) - self.innermost.size
        memset(self.innermost.extend(missing), NOT_OPEN, missing)
        return 0
