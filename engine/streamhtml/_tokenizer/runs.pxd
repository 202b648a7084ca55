# Recognises the ordinary tags of a Run. All of it is inlined into the loop of run_loop.pxi.

from libc.stdint cimport int64_t, uint16_t, uintptr_t

from streamhtml._base.spans cimport Bytes, find_near_delimiter, span
from streamhtml._tokenizer.machine cimport Run, Token
from streamhtml._tokenizer.names cimport probe_known

cdef enum:
    NAME_STEP = 16  # the bytes of a name that one step of a vector scan reads


cdef inline int64_t offset_in(const Run* run, Bytes p) noexcept nogil:
    return <uintptr_t>p - run.origin


cdef inline const uint16_t* skip_marks(
    const Run* run, const uint16_t* mark, Bytes p
) noexcept nogil:
    """The first mark from `mark` on that is not before `p`."""
    while mark < run.marks_end and run.base + mark[0] < p:
        mark += 1
    return mark


cdef inline bint ends_with_closing_quote(Bytes closing) noexcept nogil:
    """Whether the byte before this ">" is surely a closing quote, so that the ">" ends the tag.

    An opening quote would follow "=" or whitespace.
    """
    return closing[-1] == c'"' and closing[-2] != c'=' and closing[-2] > c' '


cdef inline bint describe_common_tag(Token* token, Bytes opening, Bytes closing) noexcept nogil:
    """Fills in the token if a "<" and the next mark enclose a tag of the commonest kind.

    That has a short known name in lower case, and either no attributes or a quote at its end.
    """
    cdef Bytes name, name_end
    if closing[0] != c'>':
        return False
    if opening[1] == c'/':
        name, name_end = opening + 2, closing
    else:
        name = opening + 1
        name_end = find_near_delimiter(name, name + NAME_STEP, c'>')
        if name_end != closing and not (name_end[0] == c' ' and ends_with_closing_quote(closing)):
            return False
    token.name = span(name, name_end)
    token.data = span(name_end, closing)
    token.self_closing = False
    return probe_known(span(name, name_end), &token.known_name)
