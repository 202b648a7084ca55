cimport cython

from streamhtml._dom.arena cimport Arena
from streamhtml._dom.columns cimport Node


@cython.final
cdef class Plan:
    cdef object expression
    cdef readonly str query
    cdef readonly tuple functions

    cpdef object evaluate(self, Arena arena, Node context, double budget, dict variables)
    cdef object evaluate_in_series(
        self, Arena arena, Node context, double budget, dict variables, dict texts, bint first_only
    )
    cdef int append_results(
        self, list items, Arena arena, Node context, double budget, dict texts
    ) except -1
