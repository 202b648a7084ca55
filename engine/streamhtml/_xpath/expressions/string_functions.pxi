# https://www.w3.org/TR/1999/REC-xpath-19991116/#section-String-Functions

cdef enum:
    # find_text costs up to length(text) x length(wanted), so longer strings use Python's search.
    LONGEST_COMPARED = 256


cdef inline Bytes search(Span text, Span wanted) except? NULL:
    """As find_text, but linear even when the page chooses both strings."""
    if length_of(wanted) <= LONGEST_COMPARED:
        return find_text(text, wanted)
    cdef Py_ssize_t found = to_bytes(text).find(to_bytes(wanted))
    if found < 0:
        return NULL
    return text.start + found


@cython.final
cdef class Concat(Operation):
    cdef int string(self, Run run, const Focus* focus) except -1:
        cdef Py_ssize_t mark = run.text.size
        for operand in self.operands:
            (<Expression>operand).string(run, focus)
            # Even in a predicate, a string may be as long as the page's text.
            if run.text.size - mark > run.arena.source_length:
                run.meter.check_unfinished(run.text.size - mark)
        return 0


cdef class Contains(Operation):
    """contains() and starts-with()."""

    cdef int boolean(self, Run run, const Focus* focus) except -1:
        cdef Span text, part
        self.two_strings(run, focus, &text, &part)
        return starts_with(text, part) if self.variant == AT_START else search(text, part) != NULL


@cython.final
cdef class Partition(Operation):
    """substring-before() and substring-after()."""

    cdef int string(self, Run run, const Focus* focus) except -1:
        cdef Span text, separator
        self.two_strings(run, focus, &text, &separator)
        cdef Bytes found = search(text, separator)
        if found != NULL and self.variant == AFTER:
            run.keep_text(run.text.size, span(found + length_of(separator), text.end))
        elif found != NULL:
            run.keep_text(run.text.size, span(text.start, found))
        return 0


cdef Bytes skip_characters(Span text, double count) noexcept:
    cdef Bytes p = text.start
    while p < text.end and count >= 1:
        count -= 1
        p += 1
        while p < text.end and is_continuation(p[0]):
            p += 1
    return p


@cython.final
cdef class Substring(Operation):
    cdef int string(self, Run run, const Focus* focus) except -1:
        cdef Py_ssize_t mark = run.text.size
        self.first.string(run, focus)
        cdef double start = round_half_up(self.second.number(run, focus))
        cdef double end = INFINITY
        if len(self.operands) > 2:
            end = start + round_half_up((<Expression>self.operands[2]).number(run, focus))
        cdef Span text = run.pop_text(mark)
        if start < end:
            run.keep_text(
                mark, span(skip_characters(text, start - 1), skip_characters(text, end - 1))
            )
        return 0


@cython.final
cdef class StringLength(Operation):
    cdef double number(self, Run run, const Focus* focus) except? -1:
        cdef Py_ssize_t index, count = 0, mark = run.text.size
        self.first.string(run, focus)
        cdef Span text = run.pop_text(mark)
        for index in range(length_of(text)):
            count += not is_continuation(text.start[index])
        return count


@cython.final
cdef class NormalizeSpace(Operation):
    cdef int string(self, Run run, const Focus* focus) except -1:
        cdef Py_ssize_t mark = run.text.size
        self.first.string(run, focus)
        run.text.size = mark + normalize_space(run.text.data + mark, run.text.size - mark)
        return 0


@cython.final
cdef class TranslateAscii(Operation):
    """translate() with two ASCII constants of equal length, the usual way to ignore case."""

    cdef bytes table

    def __cinit__(self, type, name, text, Constant old not None, Constant new not None):
        # The first occurrence of a character counts.
        self.table = bytes.maketrans(old.text[::-1], new.text[::-1])

    cdef int string(self, Run run, const Focus* focus) except -1:
        cdef Py_ssize_t index, mark = run.text.size
        cdef Bytes table = span_of(self.table).start
        self.first.string(run, focus)
        cdef uint8_t* text = run.text.data
        for index in range(mark, run.text.size):
            text[index] = table[text[index]]
        return 0


@cython.final
cdef class Translate(Operation):
    cdef tuple cached  # the last two lists of characters, and the table for them

    cdef int string(self, Run run, const Focus* focus) except -1:
        text, old, new = [scalar(<Expression>operand, run, focus) for operand in self.operands]
        cdef tuple cached = self.cached
        if cached is None or cached[0] != old or cached[1] != new:
            # The first occurrence of a character counts, and one without a partner is removed.
            table = {
                ord(old[index]): new[index : index + 1] or None
                for index in reversed(range(len(old)))
            }
            cached = self.cached = (old, new, table)
        return append_str(run.text, text.translate(cached[2]))


@cython.final
cdef class HasClass(Operation):
    """parsel's has-class() for any strings. For plain words the optimizer makes attribute tests."""

    cdef int boolean(self, Run run, const Focus* focus) except -1:
        cdef Span value
        wanted = [scalar(<Expression>operand, run, focus) for operand in self.operands]
        if not attribute_value(run, focus.node, word("class"), &value):
            return False
        classes = HTML_SPACES.sub(" ", f" {to_str(value)} ")
        return all([f" {name} " in classes for name in wanted])
