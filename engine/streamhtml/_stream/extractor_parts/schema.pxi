# What to do with the matches of each selector.

cdef enum:
    FIRST, EVERY, COUNT, ROWS

cdef enum:
    MARKUP, STRING_VALUE, NORMALIZED_TEXT, EXISTENCE

# By the names of Kind in extraction/fields.py, and of Reading in extraction/_stream_lane.py.
cdef dict KINDS = {"FIRST": FIRST, "EVERY": EVERY, "COUNT": COUNT, "ROWS": ROWS}
cdef dict READINGS = {
    "MARKUP": MARKUP,
    "STRING_VALUE": STRING_VALUE,
    "NORMALIZED_TEXT": NORMALIZED_TEXT,
    "EXISTENCE": EXISTENCE,
}

cdef enum:
    NO_FORMAT = -1

# By the name of the function that reads an element's content.
cdef dict FORMATS = {
    None: NO_FORMAT,
    function_names.INNER_TEXT: INNER_TEXT,
    function_names.MARKDOWN: MARKDOWN,
}

cdef struct Output:
    int32_t kind
    int32_t reading
    int32_t format
    # The outputs of a row are consecutive.
    int32_t first_field
    int32_t field_count


@cython.final
cdef class Schema:
    """A program, with an output for each selector. The top-level fields' outputs come first."""

    cdef Program program
    cdef Buffer outputs
    cdef int32_t page_outputs
    cdef bint reads_content

    def __cinit__(self, Program program not None, outputs, int32_t page_outputs):
        if len(outputs) != program.selector_count:
            raise ValueError("each selector needs one output")
        self.program = program
        self.page_outputs = page_outputs
        self.outputs = Buffer()
        for kind, reading, content, first_field, field_count in outputs:
            self.reads_content |= content is not None
            (<Output*>self.outputs.extend(sizeof(Output)))[0] = Output(
                KINDS[kind.name], READINGS[reading.name], FORMATS[content], first_field, field_count
            )

    cdef inline const Output* output(self, int32_t selector) noexcept nogil:
        return <Output*>self.outputs.data + selector
