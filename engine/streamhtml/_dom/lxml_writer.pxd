cimport cython

from streamhtml._base.buffer cimport Buffer
from streamhtml._dom.writer cimport Writer
from streamhtml._tokenizer.names cimport NameId

cdef bint is_lxml_void(NameId name) noexcept nogil


@cython.final
cdef class LxmlWriter(Writer):
    cdef Buffer escaped
