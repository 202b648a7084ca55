cimport cython

from streamhtml._rewriting.parts cimport Part


@cython.no_gc
cdef class Handle:
    cdef Part part  # None once the handler has returned


@cython.final
@cython.no_gc
cdef class Element(Handle):
    pass


@cython.final
@cython.no_gc
cdef class TextFragment(Handle):
    pass


@cython.final
@cython.no_gc
cdef class SourceComment(Handle):
    pass
