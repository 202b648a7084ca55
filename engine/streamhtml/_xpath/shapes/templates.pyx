"""Makes copies of a compiled query, with parameters in place of its stand-ins.

A copy is made by calling the same constructors again, so whatever they work out from a value is
worked out anew. Most of a query is usually as it was the last time, so each template remembers
what it last made, and gives that again if nothing in it has changed.

Any number of threads may fill a template. What it remembers is stored only once it is complete, and
with no Python code between the stores.
"""

cimport cython
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_GET_ITEM, PyTuple_New, PyTuple_SET_ITEM


cdef class Template:
    """The base class is for a value that has no stand-in in it."""

    cdef object last

    def __cinit__(self, value, *_):
        self.last = value

    def fill(self, list parameters not None):
        return self.filled(parameters)

    cdef filled(self, list parameters):
        return self.last


@cython.final
cdef class Hole(Template):
    """The parameter at `index`, or what `convert` makes of it."""

    cdef Py_ssize_t index
    cdef object convert
    cdef str last_parameter

    def __cinit__(self, Py_ssize_t index, convert=None):
        self.index = index
        self.convert = convert

    cdef filled(self, list parameters):
        cdef str parameter = <str?>parameters[self.index]
        if parameter != self.last_parameter:
            self.last = parameter if self.convert is None else self.convert(parameter)
            self.last_parameter = parameter
        return self.last


@cython.final
@cython.internal
cdef class Items(Template):
    """A tuple. `templates` has None for each item that never changes."""

    cdef tuple templates

    def __cinit__(self, tuple items not None, templates):
        self.templates = tuple(templates)

    @cython.boundscheck(False)
    @cython.wraparound(False)
    cdef filled(self, list parameters):
        cdef tuple items = <tuple>self.last
        cdef Py_ssize_t index
        for index in range(len(items)):
            if self.templates[index] is not None:
                item = (<Template>self.templates[index]).filled(parameters)
                if item is not items[index]:
                    items = with_item(items, index, item)
        self.last = items
        return items


cdef tuple with_item(tuple items, Py_ssize_t place, item):
    cdef tuple copy = PyTuple_New(len(items))
    cdef Py_ssize_t index
    for index in range(len(items)):
        value = item if index == place else <object>PyTuple_GET_ITEM(items, index)
        Py_INCREF(value)
        PyTuple_SET_ITEM(copy, index, value)
    return copy


@cython.internal
cdef class Instance(Template):
    """An object that is made from a tuple of arguments."""

    cdef Items arguments
    cdef tuple last_arguments

    def __cinit__(self, value, Items arguments not None):
        self.arguments = arguments

    cdef filled(self, list parameters):
        cdef tuple arguments = <tuple>self.arguments.filled(parameters)
        if arguments is not self.last_arguments:
            self.last = self.make(arguments)
            self.last_arguments = arguments
        return self.last

    cdef make(self, tuple arguments):
        return type(self.last)(*arguments)


@cython.final
@cython.internal
cdef class Joined(Instance):
    cdef make(self, tuple arguments):
        return "".join(arguments)


cpdef Template template_of(value, dict holes):
    """`holes` has the Hole for each stand-in, which is a string or a float."""
    if value is None or isinstance(value, (int, type)):
        return Template(value)
    if type(value) is float:
        return holes.get(value) or Template(value)
    if type(value) is str:
        return text_template(value, holes)
    cdef tuple items = value if type(value) is tuple else tuple(arguments_of(value))
    cdef list templates = [template_of(item, holes) for item in items]
    templates = [None if type(template) is Template else template for template in templates]
    if not any(templates):
        return Template(value)
    if type(value) is tuple:
        return Items(items, templates)
    return Instance(value, Items(items, templates))


cdef object arguments_of(value):
    """Fails for a class that it cannot see into, since a stand-in might be left there."""
    names = getattr(value, "__match_args__", None)  # of a dataclass or a named tuple
    return value.made_from if names is None else [getattr(value, name) for name in names]


cdef Template text_template(str text, dict holes):
    if text in holes:
        return holes[text]
    cdef list pieces = [text]
    for stand_in in holes:
        if type(stand_in) is str and stand_in in text:
            pieces = [part for piece in pieces for part in cut(piece, stand_in)]
    if len(pieces) == 1:
        return Template(text)
    return Joined(text, Items(tuple(pieces), [holes.get(piece) for piece in pieces]))


cdef list cut(str text, str stand_in):
    return [part for piece in text.split(stand_in) for part in (stand_in, piece)][1:]
