from libc.stdint cimport int32_t, uint8_t, uint32_t

from streamhtml._tokenizer.names cimport NameId

ctypedef int32_t Node

# One block of memory, divided into a column for each property of a node.
cdef struct Columns:
    Node capacity
    NameId* name  # the start of the block
    Node* parent
    Node* end  # one past the last descendant
    uint32_t* start  # of the node's span: an element's attributes, or its text
    uint32_t* length
    uint8_t* flags

cdef enum:
    BYTES_PER_NODE = 21

cdef int borrow_columns(Columns* columns) except -1
cdef int trim_columns(Columns* columns, Node count) except -1
cdef int resize_columns(Columns* columns, Node count, Node capacity) except -1 nogil
cdef int copy_columns(
    Columns* copy, const Columns* columns, Node count, Node capacity
) except -1 nogil
cdef void return_columns(Columns* columns) noexcept
