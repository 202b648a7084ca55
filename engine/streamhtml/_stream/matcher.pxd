cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from streamhtml._dom.arena cimport Arena, TreeKind
from streamhtml._stream.gates cimport Gates, Truth
from streamhtml._stream.pool cimport Handle, Pool
from streamhtml._stream.program cimport Program
from streamhtml._base.buffer cimport Buffer
from streamhtml._base.interner cimport Interner
from streamhtml._base.meter cimport Meter
from streamhtml._tokenizer.names cimport NameId, Names
from streamhtml._base.spans cimport Bytes, Span

# One use of a selector: for a whole page, or for one row of it. A user of the matcher may make
# this the first member of a larger struct.
cdef struct Owner:
    int32_t selector
    # A reference count. The matcher adds one for each entry, and the caller subtracts one each time
    # that the owner appears in `released`.
    int32_t holds
    bint retired  # it wants no more hits
    int64_t last_hit  # the `serial` of the last node that it had a hit on
    int64_t last_wait  # and of the last node that it got an entry for

# The current node, or one of its attributes, is selected for an owner if `truth` turns out true.
cdef struct Hit:
    Handle owner
    Truth truth
    Bytes attribute  # where its name starts, or NULL
    Span value  # of the attribute, undecoded


@cython.final
cdef class SiblingTypes:
    cdef Interner keys
    cdef Buffer counts  # an int64_t for each key
    cdef Buffer ends  # an int32_t for each depth: the number of keys up to and with its own
    cdef Buffer key
    cdef int64_t serial, earlier  # the element that was counted last, and its answer


@cython.final
cdef class Matcher:
    cdef Program program
    cdef Names names  # the table that the names given to open() must come from
    cdef Meter meter
    cdef Gates gates
    cdef Pool owners
    cdef TreeKind tree_kind  # the program's
    # The owner of each entry that has been removed, or None if the caller does not count holds.
    cdef Buffer released

    # The current node.
    cdef int32_t depth  # 0 for the document
    cdef int64_t serial
    cdef NameId name
    cdef Span attributes
    cdef Buffer hits

    cdef Pool entries
    cdef uint64_t waiting  # has the step_bit() of every step that could match a node now
    cdef Buffer step_states, changes, patches, mark_memory, scratch
    # For each depth, the step_bit()s of the steps that may have entries to remove when the open
    # node there closes. It is 0 only if there is no work at all to do then.
    cdef uint64_t* marks
    cdef int32_t mark_count
    cdef Buffer text_states
    cdef list text_buffers
    cdef int32_t text_readers  # open nodes that wait for their text
    cdef SiblingTypes types  # None unless a step counts them
    cdef Arena lone_node

    cdef Handle add_owner(self, int32_t selector) except -1 nogil
    cdef int start_at_document(self, Handle owner, bint relative_too) except -1 nogil
    cdef int start_here(self, Handle owner) except -1 nogil
    cdef int visit(self) except -1 nogil
    cdef int visit_steps(self, NameId name, uint64_t steps) except -1 nogil
    cdef int commit(self) except -1 nogil
    cdef int text(self, Span decoded) except -1 nogil
    cdef int leave(self) except -1 nogil

    cdef inline Owner* owner(self, Handle handle) noexcept nogil:
        return <Owner*>self.owners.at(handle)

    cdef inline Py_ssize_t hit_count(self) noexcept nogil:
        return self.hits.size // sizeof(Hit)

    cdef inline Hit* hit(self, Py_ssize_t index) noexcept nogil:
        return <Hit*>self.hits.data + index

    cdef inline int32_t selector_of(self, Py_ssize_t hit) noexcept nogil:
        return self.owner(self.hit(hit).owner).selector

    cdef inline bint may_match(self, NameId name) noexcept nogil:
        """Whether any step could pass a node of this name. If not, it need not be opened."""
        return self.program.candidate_bits[min(name, self.program.other_name)] & self.waiting != 0

    cdef inline int enter(self, NameId name, Span attributes) except -1 nogil:
        """Opens a node and lists its hits. Returns whether commit() must be called.

        Before commit(), start_here() may add more hits.
        """
        self.depth += 1
        self.serial += 1
        self.name = name
        self.attributes = attributes
        self.hits.size = 0
        return self.visit() if self.may_match(name) else 0

    cdef inline int open(self, NameId name, Span attributes) except -1 nogil:
        """enter() and commit() together, for a caller that has no rows."""
        return self.commit() if self.enter(name, attributes) else 0

    cdef inline int close(self) except -1 nogil:
        """Closes the innermost open node, or the document. Returns whether any state changed."""
        cdef bint is_marked = self.depth < self.mark_count and self.marks[self.depth]
        if is_marked:
            self.leave()
        self.depth -= 1
        return is_marked


# A matcher for a program from start_tags.compile_start_tags. Take name ids from its `names`, and
# call open() and close() for each element. After open() there are hit_count() hits, and
# selector_of() gives the selector of each.
cdef Matcher start_tag_matcher(Program program, Meter meter, int decoding)
