cimport cython
from libc.stdint cimport int32_t, uint64_t

from streamhtml._rewriting.charset cimport Charset
from streamhtml._rewriting.output cimport Output
from streamhtml._base.buffer cimport Buffer
from streamhtml._base.meter cimport Meter
from streamhtml._tokenizer.machine cimport TextMode


@cython.final
@cython.no_gc
cdef class Change:
    cdef str name  # of an attribute, in lower case
    cdef str spelling  # the name as the handler wrote it, which is used in the output
    cdef str value  # None for a removal
    cdef bint is_written


@cython.no_gc
cdef class Part:
    cdef Charset charset
    cdef bytes source
    cdef Py_ssize_t data_start, data_end  # in the source: a tag's attributes, a comment's text
    cdef TextMode mode  # of a fragment, or of an element's content
    cdef bint is_last  # of a fragment
    cdef bint editable, removed, stops
    # What is inserted, each a list of (str, whether it is HTML), or None.
    cdef list before, replacement, after

    cdef str data(self)


@cython.final
@cython.no_gc
cdef class ElementPart(Part):
    cdef int32_t depth
    cdef int namespace
    cdef bint is_empty, has_ended, unwrapped, content_removed
    cdef list prepended, appended
    cdef dict attrs  # None until they are asked for
    # Most edits change just one attribute, so the first change is stored without a dict.
    cdef Change first_change
    cdef dict later_changes  # by name, or None
    # A filter for the changed names: bit (length % 64) is set for each.
    cdef uint64_t changed_lengths
    cdef list ending_rules, watching_rules  # indices into Dispatcher.rules
    cdef Buffer collected  # holds the element's text from `text_start` on, or is None
    cdef Py_ssize_t text_start
    cdef Meter meter  # to charge that text to
    cdef str text  # None until it is asked for

    cdef str name(self)
    cdef dict attributes(self)
    cdef int change(self, str name, str value) except -1
    cdef int write_start_tag(self, Output output) except -1


cdef str lower_case(str name)
