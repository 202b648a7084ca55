cimport cython

cdef enum:
    # The deepest that an expression may be. The compiled passes and the evaluator recurse on its
    # depth, on the C stack.
    MAX_DEPTH = 500


cdef class Node:
    cdef tuple fields(self)


@cython.final
cdef class Constant(Node):
    cdef readonly object value


@cython.final
cdef class Variable(Node):
    cdef readonly str name
    cdef readonly object type


@cython.final
cdef class Call(Node):
    cdef readonly str name
    cdef readonly tuple arguments


@cython.final
cdef class Step(Node):
    cdef readonly object axis, test
    cdef readonly str name
    cdef readonly tuple predicates

    cpdef Step where(self, tuple predicates)
    cpdef Step along(self, axis)


@cython.final
cdef class Root(Node):
    pass


@cython.final
cdef class Path(Node):
    cdef readonly object start
    cdef readonly tuple steps


@cython.final
cdef class Filter(Node):
    cdef readonly object nodes
    cdef readonly tuple predicates


@cython.final
cdef class Failure(Node):
    cdef readonly str message
    cdef readonly object error


@cython.final
cdef class AttributeTest(Node):
    cdef readonly str name, value
    cdef readonly object match


cpdef list walk(expression)
cpdef list in_context(expression)
cpdef bint is_positional(predicate) except -1
cpdef bint can_fail(expression) except -1


cdef inline bint is_call(expression, str name) except -1:
    return isinstance(expression, Call) and (<Call>expression).name == name
