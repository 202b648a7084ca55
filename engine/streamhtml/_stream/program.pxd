cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from streamhtml._dom.arena cimport TreeKind
from streamhtml._tokenizer.names cimport NameId
from streamhtml._base.spans cimport Bytes, Span
from streamhtml._xpath.clues cimport Clue

cdef extern from "sieve.h" nogil:
    ctypedef struct Sieve "sh_sieve":
        pass
    bint sifts_quickly "sh_sifts_quickly"()
    void allow "sh_allow"(Sieve* sieve, int group, int place, uint8_t byte)
    uint8_t sift "sh_sift"(Bytes p, Bytes end, const Sieve* sieve)

# The C forms of the classes of tables.py, which describes them. program.pyx matches them by name.

cdef enum:
    NONE = -1
    SHARED_BIT = 63
    # The group of a sieve that finds numeric character references. The groups below it hold clues.
    REFERENCE_GROUP = 7

cdef enum Axis:
    CHILD, DESCENDANT, DESCENDANT_OR_SELF, SIBLING, SELF

cdef enum Role:
    SELECT, EXIST, PROBE, COUNT, NEAREST, COUNT_TYPES

cdef enum Check:
    ALL, ANY, NOT, NAME, ATTRIBUTE, TAG_PLAN, CONTAINS_TEXT, EQUALS_TEXT, STARTS_WITH_TEXT
    TEXT_PLAN, EXISTS_BELOW, REACHED, SIBLING_COUNT, TYPE_COUNT

# The ids that pass a node test: those at most `range` above `lowest`.
cdef struct NodeTest:
    NameId lowest
    NameId range

cdef struct Step:
    Axis axis
    Role role
    NodeTest test
    int32_t guard
    int32_t condition
    int32_t next
    Span attribute
    Clue clue  # the condition's, for a step in `clue_bits`

cdef struct Test:
    Check check
    int32_t operand
    int32_t sibling
    NodeTest test
    int32_t match
    Span name
    Span value
    Clue clue
    int64_t offset, modulus, bound

cdef struct Path:
    int32_t first_step
    bint is_absolute


@cython.final
cdef class Program:
    cdef TreeKind tree_kind  # names and attribute values are read as in this tree
    cdef Step* steps
    cdef Test* tests
    cdef Path* paths
    cdef int32_t step_count, test_count, text_test_count
    cdef int32_t* selectors  # the index of each selector's first path, and then the number of paths
    cdef readonly int32_t selector_count
    cdef int32_t* text_tests
    cdef int32_t* probes  # the first steps of the paths that lead to probes, then NONE
    # The steps that a name may pass are candidates[by_name[name]:by_name[name + 1]].
    cdef int32_t* by_name
    cdef int32_t* candidates
    cdef uint64_t* candidate_bits  # for each name, the step_bit()s of those steps
    # The step_bit()s of the COUNT, NEAREST and COUNT_TYPES steps, which match without an entry.
    cdef uint64_t counting_bits
    # Those of the steps that reach nearly every tag, and ignore one that lacks their clue.
    cdef uint64_t clue_bits
    cdef Sieve sieve  # looks for most of those clues in one scan
    # The steps that a tag may pass if the sieve reports a group. A numeric reference could stand
    # for any clue, so REFERENCE_GROUP has every step that the sieve covers.
    cdef uint64_t group_bits[<int>REFERENCE_GROUP + 1]
    cdef bint counts_types  # whether there is a COUNT_TYPES step
    cdef NameId other_name  # the id used for every name that no step mentions
    cdef readonly tuple custom_names
    cdef tuple plans
    cdef list owned

    cdef void* allocate(self, Py_ssize_t size) except NULL
    cdef int32_t* integers(self, list values) except NULL
    cdef Span text(self, str text) except *


cdef inline uint64_t step_bit(int32_t step) noexcept nogil:
    """A step's bit in a 64-bit set. Steps from SHARED_BIT on all share the last bit."""
    return 1ULL << min(step, <int32_t>SHARED_BIT)


cdef inline bint reaches_down(const Step* step) noexcept nogil:
    return step.axis == DESCENDANT or step.axis == DESCENDANT_OR_SELF


cdef inline bint passes(NodeTest test, NameId name) noexcept nogil:
    return <NameId>(name - test.lowest) <= test.range
