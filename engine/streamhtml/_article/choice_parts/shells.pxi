# Recognizes a page that has no content until its scripts have run.

cdef enum:
    # Less text than this is a notice such as "Loading", if the page has scripts.
    SHORTEST_CONTENT = 50
    LONGEST_NOTICE = 400
    FEWEST_WORDS_IN_SENTENCE = 4

cdef object ASKS_TO_ENABLE = re.compile("enable|disable|turn|need|requir|a[ck]tiv|habilit")
cdef object ASKS_TO_WAIT = re.compile("please wait|is loading|bitte warten|veuillez patienter")

cdef Hints NOSCRIPT = vocabulary.hints("noscript")
cdef Hints FURNITURE = vocabulary.hints("nav footer popup")


cdef int is_shell(Choice c) except -1:
    """Whether all that was kept is what a page shows until its scripts have run."""
    cdef int32_t block
    cdef double size = 0, linked = 0, content = 0
    cdef bint has_sentence = False
    for block in range(c.m.outline.block_count):
        if c.is_kept[block]:
            size += c.m.wordings[block].size
            linked += c.m.wordings[block].linked
            if size < LONGEST_NOTICE and not is_notice(c, block):
                content += c.m.wordings[block].size
                has_sentence |= is_sentence(c, block)
    if c.best < UNLIKELY and 2 * linked > size:
        return True
    return size < LONGEST_NOTICE and content < SHORTEST_CONTENT and not has_sentence


cdef int is_notice(Choice c, int32_t block) except -1:
    cdef Hints hints = c.m.outline.hints_of(block)
    if hints & NOSCRIPT or hints & FURNITURE and c.probabilities[block] < LIKELY:
        return True
    cdef str text = to_str(c.m.outline.text_of(block)).lower()
    if not c.m.wordings[block].prose and ASKS_TO_WAIT.search(text):
        return True
    return "javascript" in text and ASKS_TO_ENABLE.search(text) is not None


cdef inline bint is_sentence(Choice c, int32_t block) noexcept:
    """One that ends with "..." is more likely a request to wait."""
    cdef const Wording* wording = &c.m.wordings[block]
    return (
        wording.words >= FEWEST_WORDS_IN_SENTENCE
        and wording.last_kind == FULL_STOP
        and wording.shares[<int>FULL_STOP] < 3
    )
