# The names that a query asks for.

cdef Names KNOWN = Names()


@cython.final
cdef class WantedName:
    """HTML's trees keep names in lower case. In the html5 tree, a query's may be in any case."""

    cdef bytes written, lower_case
    cdef NameId known  # the fixed id of the name as it is written, if it has one

    def __cinit__(self, str name not None):
        self.written = name.encode()
        self.lower_case = self.written.lower()
        self.known = KNOWN.find(span_of(self.written))

    cdef inline Span spelling_in(self, Arena arena):
        return span_of(self.lower_case if arena.tree_kind == HTML5_TREE else self.written)

    cdef inline NameId id_in(self, Arena arena) noexcept:
        return self.known or arena.names.find(self.spelling_in(arena))
