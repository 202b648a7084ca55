# AddressSanitizer sees only the ends of an allocation. So in a build with it, the owners of memory
# allocate no more than is used, pool nothing, and fence off the parts of a block.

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
    """`roomy`, except that a small sanitized block grows, and so moves, at every step."""
    return needed if SANITIZED and needed < 2048 else roomy
