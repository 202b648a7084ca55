"""Makes copies of a compiled query, with parameters in place of its stand-ins.

A copy is made by calling the same constructors again, so whatever they work out from a value is
worked out anew. A part that has no stand-in in it is shared by all the copies.
"""

cimport cython
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM


cdef class Template:
    """Immutable, so that any number of threads may fill it."""

    cpdef fill(self, list parameters):
        raise NotImplementedError


@cython.final
cdef class Hole(Template):
    """The parameter at `index`, or what `convert` makes of it."""

    cdef Py_ssize_t index
    cdef object convert

    def __cinit__(self, Py_ssize_t index, convert=None):
        self.index = index
        self.convert = convert

    cpdef fill(self, list parameters):
        parameter = parameters[self.index]
        return parameter if self.convert is None else self.convert(parameter)


@cython.final
@cython.internal
cdef class Fixed(Template):
    cdef object value

    def __cinit__(self, value):
        self.value = value

    cpdef fill(self, list parameters):
        return self.value


@cython.final
@cython.internal
cdef class Items(Template):
    """A tuple."""

    cdef list items

    def __cinit__(self, values, dict holes):
        self.items = [template_of(value, holes) for value in values]

    cdef bint is_fixed(self) except -1:
        return all([type(item) is Fixed for item in self.items])

    cpdef fill(self, list parameters):
        cdef Py_ssize_t index
        cdef tuple values = PyTuple_New(len(self.items))
        for index in range(len(self.items)):
            value = (<Template>self.items[index]).fill(parameters)
            Py_INCREF(value)
            PyTuple_SET_ITEM(values, index, value)
        return values


@cython.final
@cython.internal
cdef class Text(Template):
    cdef Items pieces

    def __cinit__(self, Items pieces not None):
        self.pieces = pieces

    cpdef fill(self, list parameters):
        return "".join(self.pieces.fill(parameters))


@cython.final
@cython.internal
cdef class Instance(Template):
    cdef object cls
    cdef Items arguments

    def __cinit__(self, cls, Items arguments not None):
        self.cls = cls
        self.arguments = arguments

    cpdef fill(self, list parameters):
        return self.cls(*<tuple>self.arguments.fill(parameters))


cpdef Template template_of(value, dict holes):
    """`holes` has the Hole for each stand-in, which is a string or a float."""
    if type(value) is Hole:
        return value
    if value is None or isinstance(value, (int, type)):
        return Fixed(value)
    if type(value) is float:
        return holes.get(value) or Fixed(value)
    if type(value) is str:
        return text_template(value, holes)
    cdef Items items = Items(value if type(value) is tuple else arguments_of(value), holes)
    if items.is_fixed():
        return Fixed(value)
    return items if type(value) is tuple else Instance(type(value), items)


cdef object arguments_of(value):
    """Fails for a class that it cannot see into, since a stand-in might be left there."""
    names = getattr(value, "__match_args__", None)  # of a dataclass or a named tuple
    return value.made_from if names is None else [getattr(value, name) for name in names]


cdef Template text_template(str text, dict holes):
    if text in holes:
        return holes[text]
    cdef list pieces = [text]
    for stand_in, hole in holes.items():
        if type(stand_in) is str and stand_in in text:
            pieces = [part for piece in pieces for part in cut(piece, stand_in, hole)]
    return Fixed(text) if len(pieces) == 1 else Text(Items(pieces, {}))


cdef list cut(piece, str stand_in, Hole hole):
    if type(piece) is not str:
        return [piece]
    return [part for text in piece.split(stand_in) for part in (hole, text)][1:]
