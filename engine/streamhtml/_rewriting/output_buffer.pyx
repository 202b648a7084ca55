"""A buffer that becomes a bytes object in place, so that a rewritten page is copied only once."""

cimport cython
from cpython.ref cimport Py_XDECREF

cdef extern from "Python.h":
    PyObject* PyBytes_FromStringAndSize(const char* data, Py_ssize_t size) except NULL
    char* PyBytes_AS_STRING(PyObject* block)
    int _PyBytes_Resize(PyObject** block, Py_ssize_t size) except -1


@cython.final
cdef class OutputBuffer:
    def __dealloc__(self):
        Py_XDECREF(self.block)

    cdef int reserve(self, Py_ssize_t capacity) except -1 with gil:
        """Sets the capacity, which must be above 0. A failure leaves the buffer empty."""
        cdef Py_ssize_t size = self.size
        self.size = self.capacity = 0
        if self.block == NULL:
            self.block = PyBytes_FromStringAndSize(NULL, capacity)
        else:
            _PyBytes_Resize(&self.block, capacity)
        self.data = <uint8_t*>PyBytes_AS_STRING(self.block)
        self.size = size
        self.capacity = capacity
        return 0

    cdef bytes detach(self):
        """Returns the content as a bytes object, and leaves the buffer empty."""
        if self.size == 0:
            return b""
        self.reserve(self.size)
        cdef bytes content = <bytes>self.block
        Py_XDECREF(self.block)
        self.block = NULL
        self.size = self.capacity = 0
        return content
