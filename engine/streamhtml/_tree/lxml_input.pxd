from streamhtml._base.buffer cimport Buffer
from streamhtml._base.spans cimport Bytes, Span

cdef Bytes skip_python_spaces(Span text) noexcept nogil
cdef Bytes trailing_python_spaces(Span text) noexcept nogil
cdef int append_without_nuls(Buffer out, Span text) except -1 nogil
cdef Bytes skip_byte_order_mark(Span text) noexcept nogil
