"""What one call on a tree has used of its budget and of max_result."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from streamhtml._base.buffer cimport Buffer
from streamhtml._base.meter cimport RESULT_OVERHEAD, RESULTS_WITHOUT_OVERHEAD, Meter, size_of_text
from streamhtml._dom.arena cimport Arena
from streamhtml._dom.columns cimport Node
from streamhtml._dom.inspection cimport check, outer_html
from streamhtml._dom.sizes cimport Sizes, results_overlap
from streamhtml._dom.values cimport append_string_value
from streamhtml._tokenizer.text cimport to_str
from streamhtml._xpath.evaluator cimport Plan
from streamhtml._xpath.matching cimport normalize_space

from streamhtml.errors import ResultTooLarge
from streamhtml.extraction._strings import as_string

cdef enum:
    BYTES_PER_STEP = 64


@cython.final
cdef class Account:
    """Turns what queries find into strings, and charges them.

    Once the strings overlap much, their nodes are only measured, and stay in the lists that
    to_strings() returns. finish() replaces them, when it is known that everything fits.
    """

    cdef Arena arena
    cdef Meter meter
    cdef Buffer scratch
    cdef dict texts  # for the evaluator, once results overlap
    cdef list sizes  # of markup and of text, each None until it is needed
    cdef list postponed  # pairs of a list that still has nodes, and whether their text is wanted

    def __cinit__(self, Arena arena not None, double budget):
        self.arena = arena
        self.meter = Meter(None)
        self.meter.budget = budget
        self.meter.max_result = arena.max_result
        self.meter.parsed = arena.source_length
        self.meter.expect_long_step()
        self.scratch = Buffer()
        self.sizes = [None, None]
        self.postponed = []

    def evaluate(self, Plan plan not None, Node context, bint first_only):
        """Runs a query on what is left of the budget, and returns its items."""
        cdef Meter meter = self.meter
        if meter.budget != INFINITY:
            meter.read_clock()
        if self.texts is None and results_overlap(self.arena, meter.result_size):
            self.texts = {}
        cdef double left = meter.budget - meter.spent - meter.unsettled
        found = plan.evaluate_in_series(self.arena, context, left, None, self.texts, first_only)
        return found if type(found) is list else [found]

    def to_rows(self, list items not None, Py_ssize_t field_count):
        """The elements among a query's items, each charged as a row."""
        cdef list rows = []
        for item in items:
            if type(item) is int and self.arena.is_element(self.node(item)):
                for _ in range(1 + field_count // 2):
                    self.meter.charge_result(0)
                rows.append(item)
        return rows

    def to_strings(self, list items not None, bint text):
        """Replaces a query's items with their markup or their normalized text."""
        cdef bint is_postponed = False
        cdef Py_ssize_t index
        for index, item in enumerate(items):
            if type(item) is not int:
                if text or type(item) is not str:
                    item = items[index] = as_string(item, text=text)
                self.meter.charge_text(item)
            elif results_overlap(self.arena, self.meter.result_size):
                self.meter.charge_result(self.measure(self.node(item), text))
                is_postponed = True
            else:
                item = items[index] = self.string(self.node(item), text)
                self.meter.charge_text(item)
        if is_postponed:
            self.postponed.append((items, text))
        return items

    def finish(self):
        """Makes the strings that were postponed."""
        cdef list items
        cdef Py_ssize_t index
        for items, text in self.postponed:
            for index, item in enumerate(items):
                if type(item) is int:
                    self.meter.result_size -= self.measure(self.node(item), text)
                    item = items[index] = self.string(self.node(item), text)
                    self.meter.result_size += size_of_text(item)
                    self.meter.check_result(0)

    cdef inline Node node(self, Node index) except -1:
        check(self.arena, index)
        return index

    cdef int64_t measure(self, Node node, bint text) except -1:
        if self.sizes[text] is None:
            self.sizes[text] = Sizes(self.arena, self.meter, text)
        return (<Sizes>self.sizes[text]).of(node)

    cdef str string(self, Node node, bint text):
        cdef str result
        if text:
            self.scratch.size = 0
            append_string_value(self.scratch, self.arena, node)
            self.meter.spend(self.scratch.size // BYTES_PER_STEP)
            self.scratch.size = normalize_space(self.scratch.data, self.scratch.size)
            self.meter.check_decoding(self.scratch.since(0))
            result = to_str(self.scratch.since(0))
        else:
            result = outer_html(self.arena, node)
        self.meter.spend(self.arena.nodes.end[node] - node + len(result) // BYTES_PER_STEP)
        return result


def check_results(Arena arena not None, list items not None):
    """Refuses the items of one query, as the meter would, if they pass max_result."""
    cdef int64_t size = RESULT_OVERHEAD * max(len(items) - RESULTS_WITHOUT_OVERHEAD, 0)
    for item in items:
        if type(item) is str:
            size += size_of_text(item)
    if size > arena.max_result:
        raise ResultTooLarge(size, arena.max_result)
