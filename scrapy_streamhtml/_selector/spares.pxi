# Keeps the memory of dead selectors and selector lists for the next ones, as CPython does for its
# own lists. The allocator costs little. What this saves is runs of the cycle collector, which
# every 700 new objects would start.

cdef extern from "Python.h":
    ctypedef struct PyListObject:
        Py_ssize_t allocated
        PyObject** ob_item

    object PyType_GenericAlloc(PyTypeObject* cls, Py_ssize_t items)
    PyObject* PyObject_Init(PyObject* instance, PyTypeObject* cls)
    void Py_SET_SIZE(PyListObject* instance, Py_ssize_t size)
    void PyObject_GC_Del(void* instance)
    void PyObject_GC_Track(void* instance)
    void PyObject_GC_UnTrack(void* instance)

cdef enum:
    MOST_SPARES = 2048

cdef struct Spares:
    int count
    # How many instances allocate() has given out and not had back. No more than those are kept,
    # so that instances which are made in other ways do not pile up here.
    Py_ssize_t lent
    PyObject* items[<int>MOST_SPARES]

# The GIL guards these. Both selector classes have one layout, so they share theirs.
cdef Spares spare_selectors, spare_lists


cdef inline void keep(Spares* spares, void* instance) noexcept:
    cdef bint is_owed = spares.lent > 0
    spares.lent -= is_owed
    if not is_owed or spares.count == MOST_SPARES:
        PyObject_GC_Del(instance)
    else:
        spares.items[spares.count] = <PyObject*>instance
        spares.count += 1


cdef void free_selector(void* instance) noexcept:
    """The tp_free of our own classes, which subclasses do not inherit. The slots are empty now."""
    keep(&spare_selectors, instance)


cdef void free_list(void* instance) noexcept:
    cdef PyListObject* dead = <PyListObject*>instance
    dead.ob_item, dead.allocated = NULL, 0
    Py_SET_SIZE(dead, 0)
    keep(&spare_lists, instance)


cdef inline object allocate(Spares* spares, object cls, bint is_tracked):
    """An empty instance. Only one that cannot be part of a cycle may go untracked."""
    spares.lent += 1
    if spares.count == 0:
        instance = PyType_GenericAlloc(<PyTypeObject*>cls, 0)
        if not is_tracked:
            PyObject_GC_UnTrack(<PyObject*>instance)
        return instance
    spares.count -= 1
    cdef PyObject* memory = PyObject_Init(spares.items[spares.count], <PyTypeObject*>cls)
    if is_tracked:
        PyObject_GC_Track(memory)
    instance = <object>memory
    Py_DECREF(instance)  # PyObject_Init counted one reference, and the cast another.
    return instance
