cimport cython
from libc.stdint cimport int32_t, int64_t

from streamhtml._base.buffer cimport Buffer
from streamhtml._base.meter cimport Meter
from streamhtml._base.spans cimport Span
from streamhtml._content.addresses cimport Addresses
from streamhtml._content.reader cimport Element, Reader
from streamhtml._content.rendering cimport Format
from streamhtml._tree.nesting cimport OpenElements


@cython.final
@cython.no_gc
cdef class Readings:
    cdef OpenElements stack
    cdef Meter meter
    cdef Addresses addresses
    cdef Reader attribute_reader
    cdef Buffer entries
    cdef int32_t wanted  # how many of the entries have not been abandoned
    cdef int64_t repeated_steps
    cdef list renderings  # owns all that were made
    cdef Buffer idle_texts, idle_markdowns

    cdef int32_t start(self, Format format) except -1 nogil
    cdef int open(self, const Element* element) except -1 nogil
    cdef int text(self, Span raw, int decoding) except -1 nogil
    cdef int close(self) except -1 nogil
    cdef int finish(self, int32_t index, Span* result) except -1 nogil
    cdef int abandon(self, int32_t index) except -1 nogil
    cdef void pop(self) noexcept nogil
