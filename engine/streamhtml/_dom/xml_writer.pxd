cimport cython

from streamhtml._dom.writer cimport Writer


@cython.final
cdef class XmlWriter(Writer):
    pass
