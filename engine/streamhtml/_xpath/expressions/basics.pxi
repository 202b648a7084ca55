# The base of all expressions, and constants, conversions and logic.


cdef class Expression:
    """Only the method for an expression's own type is called."""

    cdef int type
    cdef Clue clue  # the expression is false for a tag that fails may_pass()
    cdef readonly tuple made_from  # the constructor's arguments, for shapes/templates.pyx

    def __cinit__(self, *arguments):
        self.made_from = arguments

    cdef int nodes(self, Run run, const Focus* focus) except -1:
        """Pushes references in document order."""
        raise TypeError("the expression gives no nodes")

    cdef int boolean(self, Run run, const Focus* focus) except -1:
        raise TypeError("the expression gives no boolean")

    cdef double number(self, Run run, const Focus* focus) except? -1:
        raise TypeError("the expression gives no number")

    cdef int string(self, Run run, const Focus* focus) except -1:
        """Pushes UTF-8 on the text stack."""
        raise TypeError("the expression gives no string")


cdef Expression NO_OPERAND = Expression()


cdef tuple expressions(tuple items):
    """Checks the type of the items, which are later used without a check."""
    for item in items:
        if not isinstance(item, Expression):
            raise TypeError(f"{item!r} is not an expression")
    return items


cdef class Operation(Expression):
    """An operator or a function. Its name tells apart those that share a class."""

    cdef int variant
    cdef tuple operands
    cdef Expression first, second

    def __cinit__(self, type, str name, *operands):
        self.type = TYPES[type]
        self.variant = VARIANTS.get(name, PLAIN)
        self.operands = expressions(operands)
        self.first = operands[0] if operands else NO_OPERAND
        self.second = operands[1] if len(operands) > 1 else NO_OPERAND

    cdef int two_strings(self, Run run, const Focus* focus, Span* first, Span* second) except -1:
        """Evaluates both operands, and leaves them valid until the next string is evaluated."""
        cdef Py_ssize_t mark = run.text.size
        self.first.string(run, focus)
        cdef Py_ssize_t middle = run.text.size
        self.second.string(run, focus)
        second[0] = run.pop_text(middle)
        first[0] = run.pop_text(mark)
        return 0


cdef object scalar(Expression expression, Run run, const Focus* focus):
    cdef Py_ssize_t mark = run.text.size
    if expression.type == BOOLEAN:
        return <bint>expression.boolean(run, focus)
    if expression.type == NUMBER:
        return expression.number(run, focus)
    expression.string(run, focus)
    run.meter.check_decoding(run.text.since(mark))
    return to_str(run.pop_text(mark))


cdef inline int append_str(Buffer out, str text) except -1:
    cdef bytes encoded = text.encode("utf-8", "surrogatepass")
    return out.append(span_of(encoded))


@cython.final
cdef class Constant(Expression):
    cdef double value
    cdef bytes text

    def __cinit__(self, type, value):
        self.type = TYPES[type]
        self.text = value.encode() if self.type == STRING else b""
        self.value = 0 if self.type == STRING else value

    cdef int boolean(self, Run run, const Focus* focus) except -1:
        return self.value != 0

    cdef double number(self, Run run, const Focus* focus) except? -1:
        return self.value

    cdef int string(self, Run run, const Focus* focus) except -1:
        return run.text.append(span_of(self.text))


@cython.final
cdef class Variable(Expression):
    """A variable of type NODES is always empty: only lxml's elements could fill one."""

    cdef str name

    def __cinit__(self, type, str name):
        self.type = TYPES[type]
        self.name = name

    cdef int nodes(self, Run run, const Focus* focus) except -1:
        return 0

    cdef int boolean(self, Run run, const Focus* focus) except -1:
        return <bint>run.variables[self.name]

    cdef double number(self, Run run, const Focus* focus) except? -1:
        return run.variables[self.name]

    cdef int string(self, Run run, const Focus* focus) except -1:
        return append_str(run.text, run.variables[self.name])


@cython.final
cdef class Failure(Expression):
    cdef object error, message

    def __cinit__(self, error, message):
        self.error = error
        self.message = message

    cdef int nodes(self, Run run, const Focus* focus) except -1:
        raise self.error(self.message)

    cdef int boolean(self, Run run, const Focus* focus) except -1:
        return self.nodes(run, focus)

    cdef double number(self, Run run, const Focus* focus) except? -1:
        return self.nodes(run, focus)

    cdef int string(self, Run run, const Focus* focus) except -1:
        return self.nodes(run, focus)


@cython.final
cdef class Conversion(Operation):
    """boolean(), number() or string() of a value of another type."""

    cdef int boolean(self, Run run, const Focus* focus) except -1:
        cdef Py_ssize_t mark = run.text.size
        cdef double number
        if self.first.type == NODES:
            return first_node(self.first, run, focus) != NO_REF
        if self.first.type == NUMBER:
            number = self.first.number(run, focus)
            return number != 0 and not isnan(number)
        self.first.string(run, focus)
        return length_of(run.pop_text(mark)) > 0

    cdef double number(self, Run run, const Focus* focus) except? -1:
        cdef Py_ssize_t mark = run.text.size
        if self.first.type == BOOLEAN:
            return self.first.boolean(run, focus)
        self.string(run, focus)
        return to_number(run.pop_text(mark))

    cdef int string(self, Run run, const Focus* focus) except -1:
        cdef Ref ref
        if self.first.type == NODES:
            ref = first_node(self.first, run, focus)
            return 0 if ref == NO_REF else run.append_value(ref)
        if self.first.type == NUMBER:
            return append_str(run.text, format_number(self.first.number(run, focus)))
        if self.first.type == BOOLEAN:
            return append_str(run.text, "true" if self.first.boolean(run, focus) else "false")
        return self.first.string(run, focus)


cdef Ref NO_REF = -2


cdef Ref first_node(Expression expression, Run run, const Focus* focus) except -1:
    cdef Py_ssize_t base = run.height()
    expression.nodes(run, focus)
    cdef Ref first = run.at(base) if run.height() > base else NO_REF
    run.pop_to(base)
    return first


@cython.final
cdef class Junction(Operation):
    """The operators `and` and `or`, with any number of operands."""

    def __cinit__(self, *_):
        if self.variant == AND:
            self.clue = self.first.clue

    cdef int boolean(self, Run run, const Focus* focus) except -1:
        cdef int decisive = self.variant == OR
        for operand in self.operands:
            if (<Expression>operand).boolean(run, focus) == decisive:
                return decisive
        return not decisive


@cython.final
cdef class Not(Operation):
    cdef int boolean(self, Run run, const Focus* focus) except -1:
        return not self.first.boolean(run, focus)
