# AddressSanitizer only detects accesses outside an allocation. So in a sanitized build, buffers
# allocate no spare capacity, nothing is pooled, and poisoned gaps ("fences") separate the parts of
# a block.

cdef extern from * nogil:
    """
    #ifdef SANITIZED
    #include <sanitizer/asan_interface.h>
    #else
    #define SANITIZED 0
    #define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
    #endif
    """
    const bint SANITIZED
    void fence_off "ASAN_POISON_MEMORY_REGION"(const void* start, size_t size)


cdef inline Py_ssize_t room_for(Py_ssize_t needed, Py_ssize_t roomy) noexcept nogil:
    """The capacity to allocate, which is normally `roomy`.

    In a sanitized build a small block gets only what is `needed`. It then moves each time it grows,
    which exposes stale pointers.
    """
    return needed if SANITIZED and needed < 2048 else roomy
