# The loop that gives a sink the tokens of a Run.
#
# A module that includes this file defines RunSink, and the inline functions give_text,
# give_start_tag and give_end_tag, which do what that sink's methods do. Compiled into this loop,
# they can handle a common token without any call.

from libc.stdint cimport uint16_t

from streamhtml._base.spans cimport Bytes
from streamhtml._tokenizer.runs cimport describe_common_tag, offset_in, skip_marks


cdef int give_run(RunSink sink, Run* run, Meter meter) except -1 nogil:
    cdef const uint16_t* mark = run.mark
    cdef const uint16_t* last_mark = run.marks_end - 1
    cdef Token* token = &run.token
    cdef Bytes base = run.base
    cdef Bytes start = token.source.end
    cdef Bytes opening, closing
    cdef int mode = DATA
    while mark < last_mark:
        opening = base + mark[0]
        closing = base + mark[1]
        if opening[0] != c'<':
            if opening[0] == 0:
                break
            mark += 1
            continue
        if describe_common_tag(token, opening, closing):
            mark += 2
        elif describe_other_tag(run, opening, closing):
            closing = token.data.end
            mark = skip_marks(run, mark, closing + 1)
        else:
            break

        if opening != start:
            token.source.start = start
            token.source.end = opening
            token.offset = offset_in(run, start)
            give_text(sink, token)
            if meter.halted:
                break
        start = closing + 1
        token.source.start = opening
        token.source.end = start
        token.offset = offset_in(run, opening)
        if opening[1] == c'/':
            give_end_tag(sink, token)
        else:
            mode = give_start_tag(sink, token)
            if mode != DATA:
                break
        if meter.halted:
            break
    run.mark = mark
    return mode
