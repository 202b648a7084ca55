"""The tables of tables.py as C arrays, for matchers to read without the GIL."""

cimport cython
from libc.stdint cimport UINT32_MAX

from streamhtml._dom.arena cimport XML_TREE
from streamhtml._xpath.clues cimport clue_to
from streamhtml._xpath.matching cimport comparison_code, match_code
from streamhtml._base.buffer cimport Buffer
from streamhtml._tokenizer.names cimport Names
from streamhtml._base.spans cimport span_of
from streamhtml._tokenizer.tags cimport (
    COMMENT,
    FIRST_ELEMENT,
    INSTRUCTION,
    KNOWN_NAMES,
    NO_NAME,
    TEXT,
)
from streamhtml._tokenizer.text cimport AS_XML

from streamhtml._dom.arena import TREE_NAMES
from streamhtml._stream import patterns, tables as described
from streamhtml._xpath import syntax

cdef dict AXES = {
    patterns.Direction.CHILD: CHILD,
    patterns.Direction.DESCENDANT: DESCENDANT,
    patterns.Direction.DESCENDANT_OR_SELF: DESCENDANT_OR_SELF,
    patterns.Direction.SIBLING: SIBLING,
    patterns.Direction.SELF: SELF,
}
cdef dict ROLES = {
    described.Role.SELECT: SELECT,
    described.Role.EXIST: EXIST,
    described.Role.PROBE: PROBE,
    described.Role.COUNT: COUNT,
    described.Role.NEAREST: NEAREST,
    described.Role.COUNT_TYPES: COUNT_TYPES,
}
cdef dict CHECKS = {
    described.Check.ALL: ALL,
    described.Check.ANY: ANY,
    described.Check.NOT: NOT,
    described.Check.NAME: NAME,
    described.Check.ATTRIBUTE: ATTRIBUTE,
    described.Check.TAG_PLAN: TAG_PLAN,
    described.Check.CONTAINS_TEXT: CONTAINS_TEXT,
    described.Check.EQUALS_TEXT: EQUALS_TEXT,
    described.Check.STARTS_WITH_TEXT: STARTS_WITH_TEXT,
    described.Check.TEXT_PLAN: TEXT_PLAN,
    described.Check.EXISTS_BELOW: EXISTS_BELOW,
    described.Check.REACHED: REACHED,
    described.Check.SIBLING_COUNT: SIBLING_COUNT,
    described.Check.TYPE_COUNT: TYPE_COUNT,
}
cdef dict MATCHES = {match: match_code(match) for match in syntax.Match}
# For each test but a name's: the lowest and the highest id that pass it.
cdef dict IDS = {
    syntax.Test.ANY_NAME: (FIRST_ELEMENT, UINT32_MAX),
    syntax.Test.NODE: (TEXT, UINT32_MAX),
    syntax.Test.TEXT: (TEXT, TEXT),
    syntax.Test.COMMENT: (COMMENT, COMMENT),
    syntax.Test.INSTRUCTION: (INSTRUCTION, INSTRUCTION),
}
cdef object NAME_TEST = syntax.Test.NAME
cdef Clue NO_CLUE = Clue(NULL, 0, False, False)


cdef NodeTest node_test(Names names, wanted) except *:
    cdef bytes spelling
    cdef NameId lowest, highest
    if wanted.test is NAME_TEST:
        spelling = (<str?>wanted.name).encode()
        if names.decoding & AS_XML or spelling == spelling.lower():
            return NodeTest(names.add(span_of(spelling)), 0)
    lowest, highest = IDS.get(wanted.test, (NO_NAME, NO_NAME))
    return NodeTest(lowest, highest - lowest)


cdef void find_clues(Program program) noexcept:
    cdef Test* test
    cdef Step* step
    cdef int32_t index
    for index in range(program.test_count):
        test = &program.tests[index]
        if test.check == ATTRIBUTE:
            test.clue = clue_to(test.name, test.match, test.value)
    for index in range(min(program.step_count, <int32_t>SHARED_BIT)):
        step = &program.steps[index]
        if step.role == SELECT and reaches_down(step) and step.guard == NONE != step.condition:
            step.clue = program.tests[step.condition].clue
            program.clue_bits |= step_bit(index) if step.clue.three != NULL else 0


cdef void fill_sieve(Program program) noexcept:
    """Deals the clues to the groups in turn, except those that a named reference could hide."""
    cdef int32_t index, place, group = 0
    cdef Clue clue
    for index in range(program.step_count):
        clue = program.steps[index].clue
        if clue.three != NULL and not clue.any_reference:
            for place in range(3):
                allow(&program.sieve, group, place, clue.three[place])
            program.group_bits[group] |= step_bit(index)
            program.group_bits[<int>REFERENCE_GROUP] |= step_bit(index)
            group = (group + 1) % REFERENCE_GROUP
    allow(&program.sieve, REFERENCE_GROUP, 0, c'&')
    allow(&program.sieve, REFERENCE_GROUP, 1, c'#')
    for index in range(1, 0x80):
        allow(&program.sieve, REFERENCE_GROUP, 2, index)


@cython.final
cdef class Program:
    """Immutable, so that any number of matchers can share it."""

    def __cinit__(self, tables, str tree):
        self.tree_kind = TREE_NAMES.index(tree)
        cdef Names names = Names(AS_XML if self.tree_kind == XML_TREE else 0)
        cdef NameId name
        cdef int32_t index
        self.owned = []
        self.plans = tuple(tables.plans)

        self.step_count = len(tables.steps)
        self.steps = <Step*>self.allocate(self.step_count * sizeof(Step))
        for index, step in enumerate(tables.steps):
            self.steps[index] = Step(
                AXES[step.axis], ROLES[step.role], node_test(names, step.test), step.guard,
                step.condition, step.next, self.text(step.attribute), NO_CLUE,
            )
            self.counts_types |= self.steps[index].role == COUNT_TYPES
            if self.steps[index].role in (COUNT, NEAREST, COUNT_TYPES):
                self.counting_bits |= step_bit(index)

        self.test_count = len(tables.tests)
        self.tests = <Test*>self.allocate(self.test_count * sizeof(Test))
        for index, test in enumerate(tables.tests):
            is_count = <Check>CHECKS[test.check] in (SIBLING_COUNT, TYPE_COUNT)
            match = comparison_code(test.match) if is_count else MATCHES[test.match]
            self.tests[index] = Test(
                CHECKS[test.check], test.operand, test.sibling, node_test(names, test.test), match,
                self.text(test.name), self.text(test.value), NO_CLUE,
                test.offset, test.modulus, test.bound,
            )
        if self.tree_kind != XML_TREE:
            find_clues(self)
        if sifts_quickly():
            fill_sieve(self)
        text_tests = [
            index for index in range(self.test_count)
            if self.tests[index].check in (CONTAINS_TEXT, EQUALS_TEXT, STARTS_WITH_TEXT, TEXT_PLAN)
        ]
        self.text_test_count = len(text_tests)
        self.text_tests = self.integers(text_tests)

        self.paths = <Path*>self.allocate(len(tables.paths) * sizeof(Path))
        for index, (first_step, is_absolute) in enumerate(tables.paths):
            self.paths[index] = Path(first_step, is_absolute)
        self.selector_count = len(tables.selectors)
        self.selectors = self.integers([*tables.selectors, len(tables.paths)])
        self.probes = self.integers([*tables.probes, NONE])

        self.other_name = names.count()
        self.custom_names = tuple(
            [names.string(name).encode() for name in range(<NameId>KNOWN_NAMES, self.other_name)]
        )
        by_name, candidates = [], []
        self.candidate_bits = <uint64_t*>self.allocate((self.other_name + 1) * sizeof(uint64_t))
        for name in range(self.other_name + 1):
            by_name.append(len(candidates))
            self.candidate_bits[name] = 0
            for index in range(self.step_count):
                if self.steps[index].axis != SELF and passes(self.steps[index].test, name):
                    candidates.append(index)
                    self.candidate_bits[name] |= step_bit(index)
        self.by_name = self.integers([*by_name, len(candidates)])
        self.candidates = self.integers(candidates)

    cdef void* allocate(self, Py_ssize_t size) except NULL:
        cdef Buffer block = Buffer()
        self.owned.append(block)
        return block.extend(size)

    cdef int32_t* integers(self, list values) except NULL:
        cdef int32_t* array = <int32_t*>self.allocate(len(values) * sizeof(int32_t))
        for index, value in enumerate(values):
            array[index] = value
        return array

    cdef Span text(self, str text) except *:
        cdef bytes encoded = text.encode()
        self.owned.append(encoded)
        return span_of(encoded)
