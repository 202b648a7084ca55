cimport cython

from streamhtml._base.buffer cimport Buffer
from streamhtml._content.rendering cimport Rendering

cdef struct Line:
    bint has_content
    bint ends_with_zero_width_space
    int space  # what white space has come since the last content
    # Where in the output that space is, if a float made it be written before its fate was known.
    Py_ssize_t early_space


@cython.final
cdef class InnerText(Rendering):
    cdef Line line
    cdef Buffer interrupted  # the lines around the open floats
    cdef int breaks  # the line breaks that are required before any further text
    cdef bint follows_cell, follows_row, has_removed_spaces
    cdef bint in_empty_object
