# The fast path of the data state, which reads a Run.

cdef extern from "marks.h" nogil:
    uint16_t* list_marks "sh_list_marks"(Bytes p, Bytes end, uint16_t* out)
    Bytes find_tag_end "sh_find_tag_end"(Bytes p, Bytes end, unsigned char quote)

cdef enum:
    WIDEST_STEP = 66  # the most bytes that one step of a vector scan reads, look-ahead included

ctypedef Sink RunSink

include "../run_loop.pxi"


cdef inline int give_start_tag(Sink sink, const Token* tag) except -1 nogil:
    return sink.start_tag(tag)


cdef inline int give_end_tag(Sink sink, const Token* tag) except -1 nogil:
    return sink.end_tag(tag)


cdef inline int give_text(Sink sink, const Token* text) except -1 nogil:
    return sink.text(text)


cdef inline void begin_runs(Machine m, Run* run) noexcept nogil:
    """Prepares for a new window."""
    run.mark = run.marks_end = run.marks
    run.origin = <uintptr_t>m.start - m.offset
    run.max_token = m.meter.max_token
    run.token.mode = DATA
    run.token.cut_short = False


cdef int read_run(Machine m, Run* run) except -1 nogil:
    """Emits the run that begins with the tag at the start, and returns whether there was one."""
    cdef int64_t stretch
    run.mark = skip_marks(run, run.mark, m.start)
    if run.marks_end - run.mark < 2:
        look_ahead(m, m.start, READ_AHEAD)
        stretch = min(m.end - m.start - NAME_STEP, <int64_t>LONGEST_STRETCH, run.max_token)
        if stretch <= 0:
            return False
        run.base = m.start
        run.mark = run.marks
        run.marks_end = list_marks(m.start, m.start + stretch, run.marks)
    cdef const uint16_t* first_mark = run.mark
    run.end = m.end
    run.token.source.end = m.start
    cdef int mode = m.sink.read_run(run, m.meter)
    if run.token.source.end == m.start:
        return False
    take(m, run.token.source.end)
    if mode != DATA:
        m.begin_in(<TextMode>mode, run.token.name)
    m.meter.steps_left -= run.mark - first_mark
    return True


cdef bint describe_other_tag(Run* run, Bytes opening, Bytes next_mark) noexcept nogil:
    """Fills in the run's token for the tag at `opening`, unless the states must read that."""
    cdef Bytes name = opening + 1 + (opening[1] == c'/')
    cdef Bytes end = run.end
    if not is_alpha(name[0]):
        return False
    cdef Bytes name_end = find_name_end(name, end, c'>')
    cdef Bytes closing = next_mark
    if name_end == end:
        return False
    if name_end[0] == c'>':
        closing = name_end
    elif closing[0] != c'>' or not ends_after_closing_quote(closing):
        # Close to the end of the window, find_tag_end would rescan the tag with narrower vectors.
        closing = find_tag_end(name_end, end, c'"') if end - closing >= WIDEST_STEP else end
    if closing == end or closing[0] != c'>' or closing - opening >= run.max_token:
        return False
    run.token.name = span(name, name_end)
    run.token.data = span(name_end, closing)
    run.token.known_name = known_name(span(name, name_end), end)
    run.token.self_closing = closing[-1] == c'/'
    return True


cdef inline bint ends_after_closing_quote(Bytes closing) noexcept nogil:
    """Like ends_with_closing_quote(), but " " or " /" may come between the quote and the ">"."""
    if closing[-1] == c'/' and closing[-2] == c' ':
        return ends_with_closing_quote(closing - 2)
    return ends_with_closing_quote(closing - (closing[-1] == c' '))
