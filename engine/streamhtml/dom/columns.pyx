"""The memory of a tree's columns, and the pool that spares most parses their growth."""

from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from streamhtml.tokenizer.buffer cimport out_of_memory

cdef extern from * nogil:
    """
    #ifdef __linux__
    #include <sys/mman.h>
    #endif
    static void prefer_huge_pages(void *block, size_t size) {
    #ifdef MADV_HUGEPAGE
        size_t skipped = -(size_t)block % 0x200000;
        if (size > skipped + 0x800000)
            madvise((char *)block + skipped, size - skipped, MADV_HUGEPAGE);
    #endif
    }
    """
    # For a block of many megabytes, page faults otherwise cost more than the parse.
    void prefer_huge_pages(void* block, size_t size)

cdef enum:
    FIRST_CAPACITY = 4096
    POOL_SIZE = 2
    # A larger block is freed, so that one huge page does not keep its memory.
    LARGEST_POOLED = 65536

# The GIL guards the pool.
cdef Columns pool[POOL_SIZE]
cdef int pooled = 0


cdef int allocate(Columns* columns, Node capacity) except -1 nogil:
    cdef void* block = malloc(<size_t>capacity * BYTES_PER_NODE)
    if block == NULL:
        out_of_memory()
    prefer_huge_pages(block, <size_t>capacity * BYTES_PER_NODE)
    columns.capacity = capacity
    columns.name = <NameId*>block
    columns.parent = <Node*>(columns.name + capacity)
    columns.end = columns.parent + capacity
    columns.start = <uint32_t*>(columns.end + capacity)
    columns.length = columns.start + capacity
    columns.flags = <uint8_t*>(columns.length + capacity)
    return 0


cdef int borrow_columns(Columns* columns) except -1:
    global pooled
    if pooled == 0:
        return allocate(columns, FIRST_CAPACITY)
    pooled -= 1
    columns[0] = pool[pooled]
    return 0


cdef int copy_columns(
    Columns* copy, const Columns* columns, Node count, Node capacity
) except -1 nogil:
    """Allocates `copy` and fills it with the first `count` nodes."""
    allocate(copy, capacity)
    memcpy(copy.name, columns.name, count * sizeof(NameId))
    memcpy(copy.parent, columns.parent, count * sizeof(Node))
    memcpy(copy.end, columns.end, count * sizeof(Node))
    memcpy(copy.start, columns.start, count * sizeof(uint32_t))
    memcpy(copy.length, columns.length, count * sizeof(uint32_t))
    memcpy(copy.flags, columns.flags, count)
    return 0


cdef int resize_columns(Columns* columns, Node count, Node capacity) except -1 nogil:
    cdef Columns resized
    copy_columns(&resized, columns, count, capacity)
    free(columns.name)
    columns[0] = resized
    return 0


cdef void return_columns(Columns* columns) noexcept:
    global pooled
    if pooled < POOL_SIZE and FIRST_CAPACITY <= columns.capacity <= LARGEST_POOLED:
        pool[pooled] = columns[0]
        pooled += 1
    else:
        free(columns.name)
    memset(columns, 0, sizeof(Columns))
