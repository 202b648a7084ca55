# Text and comments, for the handlers of the elements around them.

cdef enum:
    FRAGMENT_SIZE = 4096


cdef int choose_handlers(Dispatcher d) except -1:
    rules = [d.rules[index] for index in sorted(d.watching)]
    d.text_handlers = [rule.text for rule in rules if rule.text is not None]
    d.comment_handlers = [rule.comment for rule in rules if rule.comment is not None]
    d.wants_text = d.collectors or len(d.text_handlers)
    d.wants_whole_text = any([rule.whole_text for rule in rules])
    d.watching_comments = len(d.comment_handlers)
    if not d.collectors:
        d.collected.size = 0
        # The texts of nested elements overlap, so together they count as one result.
        d.stack.meter.forget_results()
    return 0


cdef int add_text(Dispatcher d, const Token* text) except -1 nogil:
    """Buffers text, and cuts it into fragments by length, regardless of the input's chunks."""
    cdef Span rest = text.source
    cdef Py_ssize_t count
    d.fragment_mode = text.mode
    if d.wants_whole_text and not d.stopped:
        d.stack.meter.check_token(d.fragment.size + length_of(rest))
        return d.fragment.append(rest)
    while length_of(rest) and not d.stack.meter.halted:
        count = min(length_of(rest), d.fragment_limit + 1 - d.fragment.size)
        d.fragment.append(span_at(rest.start, count))
        rest.start += count
        if d.fragment.size > d.fragment_limit:
            cut_fragment(d)
    return 0


cdef int cut_fragment(Dispatcher d) except -1 with gil:
    has_references = bool(decoding_of(d.fragment_mode) & REFERENCES)
    length = fragment_length(to_bytes(d.fragment.since(0)), d.charset.legacy, has_references)
    if length:
        return handle_fragment(d, length, False)
    d.stack.meter.check_token(d.fragment.size)
    d.fragment_limit *= 2
    return 0


cdef inline int end_text(Dispatcher d) except -1 nogil:
    return handle_fragment(d, d.fragment.size, True) if d.fragment.size else 0


cdef int handle_fragment(Dispatcher d, Py_ssize_t length, bint is_last) except -1 with gil:
    cdef Part part = Part.__new__(Part)
    cdef Span source = span_at(d.fragment.data, length)
    describe(d, part, source, source)
    part.mode = d.fragment_mode
    part.is_last = is_last
    if d.collectors and not d.stopped:
        collect(d, source)
    d.fragment.discard(length)
    d.fragment_limit = max(<Py_ssize_t>FRAGMENT_SIZE, d.fragment.size)
    for handler in d.text_handlers:
        call(d, handler, TextFragment.__new__(TextFragment), part)
    if d.output is not None:
        write_edited(d.output, part, DATA if d.misread else part.mode)
    return 0


cdef int collect(Dispatcher d, Span source) except -1:
    if d.charset.needs_transcoding(source):
        transcoded = d.charset.to_utf8(source)
        source = span_of(transcoded)
    append_decoded(d.collected, source, decoding_of(d.fragment_mode) | d.charset.decoding)
    return d.stack.meter.check_token(d.collected.size)


cdef int handle_comment(Dispatcher d, const Token* token) except -1 with gil:
    cdef Part part = Part.__new__(Part)
    describe(d, part, token.source, token.data)
    for handler in d.comment_handlers:
        call(d, handler, SourceComment.__new__(SourceComment), part)
    if d.output is None:
        return 0
    if not token.cut_short or part.removed:
        return write_edited(d.output, part, DATA)
    # Nothing can follow an unfinished comment.
    part.removed = True
    write_edited(d.output, part, DATA)
    return pass_on_last(d, token)


cdef int write_edited(Output output, Part part, TextMode mode) except -1:
    output.insert(part.before, mode)
    if part.removed:
        if part.source.startswith((b"\n", b"\r")) and output.size() == output.newline_skipped_at:
            # A parser skips a newline after <pre>, but handlers were shown this one. So a leading
            # newline in the replacement takes its place and must not be doubled.
            output.newline_skipped_at = -1
        output.take(span_of(part.source), False)
        output.insert(part.replacement, mode)
    elif mode != part.mode:
        output.write_exposed_text(part.source, part.mode)
    else:
        output.write_page_text(part.source, mode)
    if part.after is not None:
        output.insert(part.after[::-1], mode)
    return 0
