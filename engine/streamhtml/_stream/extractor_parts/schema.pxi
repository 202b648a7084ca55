# What to do with the matches of each selector.

# These mirror Kind in extraction/fields.py and Reading in extraction/_stream_lane.py.
cdef enum:
    FIRST, EVERY, COUNT, ROWS

cdef enum:
    MARKUP, STRING_VALUE, NORMALIZED_TEXT, EXISTENCE

cdef struct Output:
    int32_t kind
    int32_t reading
    # The outputs of a row are consecutive.
    int32_t first_field
    int32_t field_count


@cython.final
cdef class Schema:
    """A program, with an output for each selector. The top-level fields' outputs come first."""

    cdef Program program
    cdef Buffer outputs
    cdef int32_t page_outputs

    def __cinit__(self, Program program not None, outputs, int32_t page_outputs):
        if len(outputs) != program.selector_count:
            raise ValueError("each selector needs one output")
        self.program = program
        self.page_outputs = page_outputs
        self.outputs = Buffer()
        for kind, reading, first_field, field_count in outputs:
            (<Output*>self.outputs.extend(sizeof(Output)))[0] = Output(
                kind, reading, first_field, field_count
            )

    cdef inline const Output* output(self, int32_t selector) noexcept nogil:
        return <Output*>self.outputs.data + selector
