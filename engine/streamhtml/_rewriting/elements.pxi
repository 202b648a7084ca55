# The start and the end of an element that a selector matches.


cdef int start_element(Dispatcher d, const Token* tag, bint empty) except -1 with gil:
    cdef ElementPart part = ElementPart.__new__(ElementPart)
    describe(d, part, tag.source, tag.data)
    part.depth = d.stack.depth - 1
    part.namespace = d.current().namespace
    part.mode = <TextMode>d.current().mode
    part.is_empty = empty
    if d.matcher.hit_count() == 1:
        apply_rule(d, part, d.selector_rules[d.matcher.selector_of(0)])
    else:
        selectors = {d.matcher.selector_of(hit) for hit in range(d.matcher.hit_count())}
        for selector in sorted(selectors):
            apply_rule(d, part, d.selector_rules[selector])
    if d.output is not None:
        write_start(d, part, tag.source)
    if part.watching_rules is None and part.ending_rules is None and not has_edits_to_finish(part):
        return 0
    d.pending.append(part)
    d.pending_depth = part.depth
    d.discarding = part.removed or part.content_removed
    d.misread += changes_reading(d, part)
    if part.watching_rules or part.collected is not None:
        d.collectors += part.collected is not None
        choose_handlers(d)
    return 0


cdef int apply_rule(Dispatcher d, ElementPart part, int index) except -1:
    _, on_element, on_text, on_end, on_comment, collects_text, _ = <tuple>d.rules[index]
    if on_element is not None:
        call(d, on_element, Element.__new__(Element), part)
    if on_end is not None:
        part.ending_rules = part.ending_rules or []
        part.ending_rules.append(index)
    if collects_text:
        part.collected = d.collected
        part.text_start = d.collected.size
        part.meter = d.stack.meter
    if (on_text is not None or on_comment is not None) and index not in d.watching:
        part.watching_rules = part.watching_rules or []
        part.watching_rules.append(index)
        d.watching.add(index)
    return 0


cdef inline bint has_edits_to_finish(ElementPart part):
    return (
        part.removed
        or part.unwrapped
        or part.prepended is not None
        or part.appended is not None
        or part.after is not None
    )


cdef inline bint changes_reading(Dispatcher d, ElementPart part):
    """Whether raw text inside the element may be markup once its tags are gone."""
    return part.unwrapped and (part.mode != DATA or (part.namespace != HTML and not d.as_lxml))


cdef int write_start(Dispatcher d, ElementPart part, Span source) except -1:
    cdef Output output = d.output
    if part.before is not None:
        output.insert(part.before, DATA)
    if part.removed:
        output.insert(part.replacement, DATA)
    output.take(source, part.removed or part.unwrapped)
    if not part.removed and not part.unwrapped:
        part.write_start_tag(output)
        output.enter_element()
    if part.prepended is not None and not part.removed and not part.is_empty:
        output.insert(part.prepended[::-1], DATA if part.unwrapped or d.misread else part.mode)
    return 0


cdef int end_element(Dispatcher d, Ending ending, const Token* end_tag) except -1 with gil:
    cdef ElementPart part = d.pending.pop()
    part.has_ended = True
    for index in part.ending_rules or ():
        call(d, d.rules[index].end, Element.__new__(Element), part)
    d.pending_depth = (<ElementPart>d.pending[-1]).depth if d.pending else NOT_OPEN
    d.discarding = False
    if d.output is not None:
        finish_edits(d, part, ending, end_tag)
    d.misread -= changes_reading(d, part)
    if part.watching_rules or part.collected is not None:
        d.watching.difference_update(part.watching_rules or ())
        d.collectors -= part.collected is not None
        choose_handlers(d)
    return 0


cdef int finish_edits(
    Dispatcher d, ElementPart part, Ending ending, const Token* end_tag
) except -1:
    cdef Output output = d.output
    if not part.removed and not part.is_empty:
        output.insert(part.appended, DATA if d.misread else part.mode)
    if not part.removed and not part.unwrapped:
        write_end(d, ending, end_tag)
    elif end_tag != NULL:
        output.take(end_tag.source, True)
    elif ending == IMPLIED and part.removed:
        # No end tags are needed: the token that ends this removed element also ends the elements
        # that its start tag had closed implicitly.
        output.must_pay = False
    if part.after is not None:
        output.insert(part.after[::-1], DATA)
    return 0


cdef inline int write_end(Dispatcher d, Ending ending, const Token* end_tag) except -1 nogil:
    if d.output is None:
        return 0
    if end_tag == NULL:
        return d.output.owe_end_tag() if ending == IMPLIED and not d.discarding else 0
    if not d.discarding:
        d.output.must_pay = False
    return pass_on(d, end_tag)
