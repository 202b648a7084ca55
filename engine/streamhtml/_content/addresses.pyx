"""Makes the addresses of a page's links and images absolute."""

cimport cython
from libc.stdint cimport int32_t

from streamhtml._base.interner cimport ABSENT
from streamhtml._base.spans cimport (
    Bytes,
    equal_ignoring_case,
    find_any,
    find_byte,
    find_text,
    is_alpha,
    is_alphanumeric,
    length_of,
    span,
    span_of,
    starts_with,
    word,
)
from streamhtml._tokenizer.text cimport to_str

from contextlib import suppress
from functools import lru_cache
from urllib.parse import urljoin, urlsplit

from streamhtml._content.urls import base_for_addresses

cdef enum:
    # A base is repeated in every address, so a longer one would multiply the output.
    LONGEST_BASE = 2048
    # These bound what a stream remembers.
    LONGEST_LEAD = 64
    MOST_LEADS = 64


@cython.final
@cython.no_gc
@cython.freelist(4)
cdef class Addresses:
    """Resolves against the page's URL, or against its <base> for the addresses after that.

    The standard asks that a <base> come before every address. If it also applied to earlier ones,
    a stream could give out no Markdown until the page had ended. The html5 tree is never streamed,
    so it sets its base at offset 0, and gets a browser's answer.

    A relative address starts with a *lead*, such as "/", "#", "../../" or nothing, which says how
    much of the base it keeps. urljoin() is asked once for each lead, and the rest is appended.
    """

    def __cinit__(self, str url):
        self.url = self.base = base_for_addresses(url)
        self.base_offset = NO_BASE
        self.cleaned = Buffer()
        self.leads = Interner()
        self.prefixes = Buffer()
        self.prefix_ends = Buffer()

    cdef int set_base(self, Span href, int64_t offset) except -1 with gil:
        self.base_offset = offset
        clean(self, &href)
        if length_of(href) <= LONGEST_BASE and not is_refused(scheme_of(href)):
            with suppress(ValueError):
                self.base = urljoin(self.url, to_str(href))
        return 0

    cdef int resolve(self, Span reference, int64_t offset, Buffer out) except -1 nogil:
        """Appends the address of the element at `offset`, unless it is not one to follow."""
        if self.is_after_base != (NO_BASE < self.base_offset <= offset):
            self.is_after_base = not self.is_after_base
            forget_leads(self)
        clean(self, &reference)
        cdef Span scheme = scheme_of(reference)
        cdef Bytes rest
        if length_of(scheme):
            return 0 if is_refused(scheme) else out.append(reference)
        rest = skip_lead(reference)
        if rest == NULL:
            return append_joined(self, reference, out)
        append_prefix(self, span(reference.start, rest), out)
        return out.append(span(rest, reference.end))


def join(str base, str reference):
    """Without a base, or if either is invalid, the reference stays as it is."""
    try:
        joined = urljoin(base, reference)
    except ValueError:
        return reference
    if joined == reference or urlsplit(base).scheme:
        return joined
    # With a relative base, "./javascript:f()" would lose its start and so gain a scheme.
    first_segment, slash, _ = joined.partition("/")
    return joined if slash and ":" not in first_segment else "./" + joined


@lru_cache(maxsize=128)
def resolve_lead(str base, str lead):
    return join(base, lead + "x")[:-1]


cdef str current_base(Addresses addresses):
    return addresses.base if addresses.is_after_base else addresses.url


cdef int append_string(Buffer out, str text) except -1:
    cdef bytes encoded = text.encode("utf-8", "surrogatepass")
    return out.append(span_of(encoded))


cdef int append_joined(Addresses addresses, Span reference, Buffer out) except -1 with gil:
    return append_string(out, join(current_base(addresses), to_str(reference)))


cdef int clean(Addresses addresses, Span* written) except -1 nogil:
    """As the URL Standard does, trims spaces and controls and removes tabs and newlines."""
    cdef Bytes p
    while written.start < written.end and written.start[0] <= c' ':
        written.start += 1
    while written.start < written.end and written.end[-1] <= c' ':
        written.end -= 1
    if find_any(written.start, written.end, c'\t', c'\n', c'\r') == written.end:
        return 0
    addresses.cleaned.size = 0
    while written.start < written.end:
        p = find_any(written.start, written.end, c'\t', c'\n', c'\r')
        addresses.cleaned.append(span(written.start, p))
        written.start = p + (p < written.end)
    written[0] = addresses.cleaned.since(0)
    return 0


cdef inline Span scheme_of(Span reference) noexcept nogil:
    cdef Bytes p = reference.start
    if p < reference.end and is_alpha(p[0]):
        while p < reference.end and (is_alphanumeric(p[0]) or p[0] in b"+-."):
            p += 1
    return span(reference.start, p if p < reference.end and p[0] == c':' else reference.start)


cdef inline bint is_refused(Span scheme) noexcept nogil:
    """These run a script, hold a whole file, or lead nowhere or to the reader's own disk."""
    return (
        equal_ignoring_case(scheme, word("javascript"))
        or equal_ignoring_case(scheme, word("vbscript"))
        or equal_ignoring_case(scheme, word("data"))
        or equal_ignoring_case(scheme, word("file"))
        or equal_ignoring_case(scheme, word("about"))
        or equal_ignoring_case(scheme, word("blob"))
    )


cdef bint has_refused_scheme(Span reference) noexcept nogil:
    return is_refused(scheme_of(reference))


cdef Bytes skip_lead(Span reference) noexcept nogil:
    """Returns NULL unless the rest can simply be appended."""
    cdef Span path = reference
    path.end = find_any(path.start, path.end, c'?', c'#', c'#')
    if length_of(path) == 0:
        return path.start + 1 if length_of(reference) else NULL
    if path.start[0] == c'/':
        path.start += 1 + starts_with(path, word("//"))
    else:
        while starts_with(path, word("./")) or starts_with(path, word("../")):
            path.start = find_byte(path.start, path.end, c'/') + 1
    if starts_with(path, word(".")) or find_text(path, word("/.")) != NULL:
        return NULL
    return path.start if path.start - reference.start <= LONGEST_LEAD else NULL


cdef int append_prefix(Addresses addresses, Span lead, Buffer out) except -1 nogil:
    cdef int32_t index = addresses.leads.find(lead)
    if index == ABSENT:
        index = learn_lead(addresses, lead)
    cdef Py_ssize_t* ends = <Py_ssize_t*>addresses.prefix_ends.data
    cdef Bytes prefixes = addresses.prefixes.data
    return out.append(span(prefixes + (ends[index - 1] if index else 0), prefixes + ends[index]))


cdef int32_t learn_lead(Addresses addresses, Span lead) except -1 with gil:
    if addresses.leads.count == MOST_LEADS:
        forget_leads(addresses)
    append_string(addresses.prefixes, resolve_lead(current_base(addresses), to_str(lead)))
    (<Py_ssize_t*>addresses.prefix_ends.extend(sizeof(Py_ssize_t)))[0] = addresses.prefixes.size
    return addresses.leads.add(lead)


cdef void forget_leads(Addresses addresses) noexcept nogil:
    addresses.leads.truncate(0)
    addresses.prefixes.size = addresses.prefix_ends.size = 0
