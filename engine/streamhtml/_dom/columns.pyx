"""Allocates a tree's columns, and pools the blocks so that most parses never have to grow one."""

from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memmove, memset

from streamhtml._base.buffer cimport out_of_memory
from streamhtml._base.sanitizer cimport SANITIZED, fence_off, room_for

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
    POOL_SIZE = 4
    ROOMY_BLOCKS = 2  # so that two threads can parse at once
    # A larger block is freed, so that one huge page does not keep its memory.
    LARGEST_POOLED = 65536

# The GIL guards the pool. The ROOMY_BLOCKS largest blocks come first, and then the most recently
# returned ones.
cdef Columns pool[POOL_SIZE]
cdef int pooled = 0


cdef int allocate(Columns* columns, Node capacity) except -1 nogil:
    # In a sanitized build a poisoned gap follows each column. It must end at a multiple of 8 bytes.
    cdef size_t fence = 2 + capacity % 2 if SANITIZED else 0
    cdef size_t stride = capacity + fence
    cdef void* block = malloc(stride * BYTES_PER_NODE - fence)
    cdef int column
    if block == NULL:
        out_of_memory()
    prefer_huge_pages(block, <size_t>capacity * BYTES_PER_NODE)
    columns.capacity = capacity
    columns.name = <NameId*>block
    columns.parent = <Node*>(columns.name + stride)
    columns.end = columns.parent + stride
    columns.start = <uint32_t*>(columns.end + stride)
    columns.length = columns.start + stride
    columns.flags = <uint8_t*>(columns.length + stride)
    for column in range(5):
        fence_off(columns.name + column * stride + capacity, fence * sizeof(NameId))
    return 0


cdef void take_from_pool(Columns* columns, int index) noexcept:
    global pooled
    columns[0] = pool[index]
    pooled -= 1
    memmove(pool + index, pool + index + 1, (pooled - index) * sizeof(Columns))


cdef int borrow_columns(Columns* columns) except -1:
    """Takes the largest block in the pool, or allocates one, for a tree of unknown size."""
    cdef int index, roomiest = 0
    for index in range(pooled):
        if pool[index].capacity > pool[roomiest].capacity:
            roomiest = index
    if pooled == 0 or pool[roomiest].capacity < FIRST_CAPACITY:
        return allocate(columns, room_for(1, FIRST_CAPACITY))
    take_from_pool(columns, roomiest)
    return 0


cdef inline bint fits_snugly(Node count, Node capacity) noexcept:
    return capacity - capacity // 8 <= count <= capacity


cdef int trim_columns(Columns* columns, Node count) except -1:
    """Moves a finished tree to a block of about its size, and pools the roomy one.

    A block too large for the pool is kept unless it is mostly empty: its spare room has never been
    written and so takes no memory, while a copy would double the peak.
    """
    cdef Columns snug
    cdef int index
    if fits_snugly(count, columns.capacity) or LARGEST_POOLED < columns.capacity <= 4LL * count:
        return 0
    for index in range(pooled):
        if fits_snugly(count, pool[index].capacity):
            take_from_pool(&snug, index)
            break
    else:
        allocate(&snug, count)
    fill(&snug, columns, count)
    return_columns(columns)
    columns[0] = snug
    return 0


cdef int copy_columns(
    Columns* copy, const Columns* columns, Node count, Node capacity
) except -1 nogil:
    """Allocates `copy` and fills it with the first `count` nodes."""
    allocate(copy, capacity)
    fill(copy, columns, count)
    return 0


cdef void fill(Columns* copy, const Columns* columns, Node count) noexcept nogil:
    memcpy(copy.name, columns.name, count * sizeof(NameId))
    memcpy(copy.parent, columns.parent, count * sizeof(Node))
    memcpy(copy.end, columns.end, count * sizeof(Node))
    memcpy(copy.start, columns.start, count * sizeof(uint32_t))
    memcpy(copy.length, columns.length, count * sizeof(uint32_t))
    memcpy(copy.flags, columns.flags, count)


cdef int resize_columns(Columns* columns, Node count, Node capacity) except -1 nogil:
    cdef Columns resized
    copy_columns(&resized, columns, count, capacity)
    free(columns.name)
    columns[0] = resized
    return 0


cdef void return_columns(Columns* columns) noexcept:
    global pooled
    cdef int index = 0
    while index < min(pooled, <int>ROOMY_BLOCKS) and pool[index].capacity > columns.capacity:
        index += 1
    if 0 < columns.capacity <= LARGEST_POOLED and not SANITIZED:
        if pooled == POOL_SIZE:
            pooled -= 1
            free(pool[pooled].name)
        memmove(pool + index + 1, pool + index, (pooled - index) * sizeof(Columns))
        pool[index] = columns[0]
        pooled += 1
    else:
        free(columns.name)
    memset(columns, 0, sizeof(Columns))
