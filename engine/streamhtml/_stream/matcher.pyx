"""Matches selectors against nodes as they open and close, keeping state only for open nodes.

Each step of a path has a stack of *entries*. An entry is a context node: one that the previous step
matched, and whose children, descendants or later siblings can still come. When a node opens, each
step whose node test it passes is tested once. A step that matches adds an entry to the next step
or, if it is the last of its path, reports a *hit*. A condition that depends on later input is a
gate (see gates.pyx), which entries and hits carry with them.

A node is first matched against the existing entries, and only then are its changes committed.
Opening a node costs one test for each such step. Closing it is free unless it has entries.
"""

cimport cython
from cpython.object cimport PyObject
from libc.math cimport INFINITY
from libc.string cimport memset

from streamhtml._dom.arena cimport LXML_TREE, NO_NODE, XML_TREE, new_arena
from streamhtml._dom.columns cimport Node
from streamhtml._dom.values cimport lxml_value
from streamhtml._xpath.evaluator cimport Plan
from streamhtml._xpath.clues cimport may_pass
from streamhtml._xpath.matching cimport EXISTS, compare, value_matches
from streamhtml._stream.gates cimport FALSE, PENDING, TRUE
from streamhtml._stream.pool cimport push_handle
from streamhtml._stream.program cimport (
    ALL,
    ANY,
    ATTRIBUTE,
    CHILD,
    CONTAINS_TEXT,
    COUNT,
    COUNT_TYPES,
    DESCENDANT_OR_SELF,
    EQUALS_TEXT,
    EXIST,
    EXISTS_BELOW,
    NAME,
    NEAREST,
    NONE,
    NOT,
    REACHED,
    REFERENCE_GROUP,
    SELECT,
    SELF,
    SHARED_BIT,
    SIBLING,
    SIBLING_COUNT,
    STARTS_WITH_TEXT,
    TAG_PLAN,
    TEXT_PLAN,
    TYPE_COUNT,
    Step,
    Test,
    passes,
    reaches_down,
    sift,
    step_bit,
)
from streamhtml._tokenizer.attributes cimport Attribute, find_attribute, find_xml_attribute
from streamhtml._base.spans cimport (
    Bytes,
    equal,
    find_text,
    length_of,
    span_at,
    span_of,
    starts_with,
)
from streamhtml._tokenizer.tags cimport FIRST_ELEMENT, TEXT
from streamhtml._tokenizer.text cimport ATTRIBUTE_VALUE, DECODED, view_decoded

cdef extern from "scan.h" nogil:
    int lowest_bit "sh_lowest_bit"(uint64_t mask)

include "matcher_parts/entries.pxi"
include "matcher_parts/steps.pxi"
include "matcher_parts/conditions.pxi"
include "matcher_parts/sibling_types.pxi"
include "matcher_parts/text_conditions.pxi"


cdef Matcher start_tag_matcher(Program program, Meter meter, int decoding):
    """A matcher for selectors that can be decided at a start tag, so that every hit is final."""
    cdef Matcher matcher = Matcher(program, meter, decoding, sizeof(Owner))
    cdef int32_t selector
    for selector in range(program.selector_count):
        matcher.start_at_document(matcher.add_owner(selector), True)
    matcher.commit()
    return matcher


@cython.final
@cython.no_gc
@cython.freelist(4)
cdef class Matcher:
    def __cinit__(
        self, Program program not None, Meter meter not None, int decoding, Py_ssize_t owner_size
    ):
        self.program = program
        self.tree_kind = program.tree_kind
        self.meter = meter
        self.waiting = program.counting_bits
        self.names = Names(decoding)
        for name in program.custom_names:
            self.names.add(span_of(name))
        self.gates = Gates()
        self.owners = Pool(max(owner_size, <Py_ssize_t>sizeof(Owner)))
        self.entries = Pool(sizeof(Entry))
        self.hits = Buffer()
        self.changes = Buffer()
        self.patches = Buffer()
        self.mark_memory = Buffer()
        self.scratch = Buffer()
        self.step_states = zeros(program.step_count * sizeof(StepState))
        self.types = SiblingTypes() if program.counts_types else None
        prepare_text_tests(self)
        cdef int32_t* probe = program.probes
        while probe[0] != NONE:
            plan_change(self, WAIT, probe[0], NO_OWNER, TRUE)
            probe += 1

    cdef Handle add_owner(self, int32_t selector) except -1 nogil:
        cdef Handle owner = self.owners.take()
        self.owner(owner).selector = selector
        return owner

    cdef int start_at_document(self, Handle owner, bint relative_too) except -1 nogil:
        """Starts an owner's absolute paths, before any node has opened."""
        cdef int32_t path, selector = self.owner(owner).selector
        for path in range(self.program.selectors[selector], self.program.selectors[selector + 1]):
            if relative_too or self.program.paths[path].is_absolute:
                if self.program.steps[self.program.paths[path].first_step].axis < SIBLING:
                    plan_change(self, WAIT, self.program.paths[path].first_step, owner, TRUE)
        return 0

    cdef int start_here(self, Handle owner) except -1 nogil:
        """Starts an owner's relative paths at the node that is being entered."""
        cdef int32_t path, selector = self.owner(owner).selector
        for path in range(self.program.selectors[selector], self.program.selectors[selector + 1]):
            if not self.program.paths[path].is_absolute:
                arrive(self, self.program.paths[path].first_step, owner, TRUE)
        return 0

    cdef int visit(self) except -1 nogil:
        cdef NameId name = min(self.name, self.program.other_name)
        cdef uint64_t steps = self.program.candidate_bits[name] & self.waiting
        if is_worth_sifting(self, steps):
            steps &= ~ruled_out_by_sieve(self)
        cdef uint64_t with_clues = steps & self.program.clue_bits
        cdef int index
        while with_clues:
            index = lowest_bit(with_clues)
            if not may_pass(self.attributes, self.program.steps[index].clue):
                steps ^= 1ULL << index
            with_clues &= with_clues - 1
            self.meter.steps_left -= 1
        return self.visit_steps(name, steps) if steps else 0

    cdef int visit_steps(self, NameId name, uint64_t steps) except -1 nogil:
        while steps & ~step_bit(SHARED_BIT):
            visit_step(self, lowest_bit(steps))
            steps &= steps - 1
            self.meter.steps_left -= 1
        if steps:
            visit_steps_that_share_a_bit(self, name)
        return self.hits.size | self.changes.size | self.gates.temporary.size != 0 or has_news(self)

    cdef int commit(self) except -1 nogil:
        if self.changes.size:
            apply_changes(self)
        return self.gates.forget_temporaries() if self.gates.temporary.size else 0

    cdef int text(self, Span decoded) except -1 nogil:
        """Feeds text to the predicates on text. It need only be called while text_readers > 0."""
        cdef int32_t index
        for index in range(self.program.text_test_count):
            read_text(self, self.program.text_tests[index], decoded)
        return 0

    cdef int leave(self) except -1 nogil:
        cdef int32_t index
        cdef uint64_t steps = self.marks[self.depth]
        self.marks[self.depth] = 0
        for index in range(self.program.text_test_count):
            finish_text(self, self.program.text_tests[index])
        remove_entries(self, steps)
        return 0


cdef inline bint is_worth_sifting(Matcher m, uint64_t steps) noexcept nogil:
    """The sieve costs as much as scanning for two clues, so it needs three."""
    steps &= m.program.group_bits[<int>REFERENCE_GROUP]
    steps &= steps - 1
    return steps & (steps - 1) != 0


cdef inline uint64_t ruled_out_by_sieve(Matcher m) noexcept nogil:
    cdef uint64_t groups = sift(m.attributes.start, m.attributes.end, &m.program.sieve)
    cdef uint64_t steps = m.program.group_bits[<int>REFERENCE_GROUP]
    while groups:
        steps &= ~m.program.group_bits[lowest_bit(groups)]
        groups &= groups - 1
    m.meter.steps_left -= 1
    return steps


cdef inline bint has_news(Matcher m) noexcept nogil:
    return m.gates.settled.size > 0 or (m.released is not None and m.released.size > 0)


cdef Buffer zeros(Py_ssize_t size):
    cdef Buffer block = Buffer()
    memset(block.extend(size), 0, size)
    return block
