"""Joins and escapes ordinary URLs with exactly the results of urllib and w3lib.

A URL is ordinary if those would only concatenate and percent-encode it. Anything that they would
interpret, or that their versions treat differently, is left to them: user names, IPv6 and
international hosts, dot segments within a path, control characters and backslashes.
"""

from cpython.exc cimport PyErr_Clear
from libc.stdint cimport uint8_t

from streamhtml.tokenizer.buffer cimport Buffer
from streamhtml.tokenizer.spans cimport (
    find_any,
    find_byte,
    find_text,
    is_alpha,
    is_alphanumeric,
    length_of,
    span,
    span_at,
    starts_with,
    word,
)
from streamhtml.tokenizer.text cimport to_str

import codecs
import string
from functools import lru_cache
from urllib.parse import urljoin

from w3lib.url import canonicalize_url, safe_url_string

cdef extern from "Python.h":
    const char* PyUnicode_AsUTF8AndSize(object text, Py_ssize_t* size)

# Classes of bytes.
cdef enum:
    SAFE = 1  # stays as it is in a path or a fragment
    SAFE_IN_WEB_QUERY = 2
    CANONICAL = 4  # stays as it is in a canonical path
    IN_AUTHORITY = 8
    IN_PLAIN_HOST = 16
    INTERPRETED = 32
    NOT_ASCII = 64

cdef uint8_t classes[256]
cdef const char* HEX_DIGITS = "0123456789ABCDEF"


cdef void classify(members, uint8_t flags):
    for byte in members:
        classes[byte] |= flags


ALPHANUMERIC = (string.ascii_letters + string.digits).encode()
classify(ALPHANUMERIC + b"-._~:/?@!$&()*+,;=%", SAFE | SAFE_IN_WEB_QUERY)
classify(b"'", SAFE)
classify(ALPHANUMERIC + b"-._~/", CANONICAL)
classify(ALPHANUMERIC + b"-._:", IN_AUTHORITY)
classify(ALPHANUMERIC.lower() + b"-.", IN_PLAIN_HOST)
classify([*range(0x20), 0x7F, ord("\\")], INTERPRETED)
classify(range(0x80, 0x100), NOT_ASCII)


cdef inline uint8_t classes_in(Span text) noexcept:
    cdef uint8_t found = 0
    cdef Py_ssize_t index
    for index in range(length_of(text)):
        found |= classes[text.start[index]]
    return found


cdef inline Bytes skip_class(Bytes p, Bytes end, uint8_t wanted) noexcept:
    while p < end and classes[p[0]] & wanted:
        p += 1
    return p


cdef Span utf8_of(url) noexcept:
    """Lives as long as `url`. It is empty for anything but a str that might be ordinary."""
    cdef Py_ssize_t size = 0
    cdef const char* data = PyUnicode_AsUTF8AndSize(url, &size) if type(url) is str else NULL
    if data == NULL:
        PyErr_Clear()
    elif size and data[0] != c' ' and data[size - 1] != c' ':
        if not classes_in(span_at(data, size)) & INTERPRETED:
            return span_at(data, size)
    return word("")


cdef Bytes skip_web_scheme(Span url) noexcept:
    """What follows "http://" or "https://", or NULL."""
    if starts_with(url, word("https://")):
        return url.start + 8
    return url.start + 7 if starts_with(url, word("http://")) else NULL


cdef Bytes skip_authority(Bytes p, Bytes end) noexcept:
    """What follows an ordinary host and port, or NULL."""
    if p == NULL or p == end or not is_alphanumeric(p[0]):
        return NULL
    p = skip_class(p, end, IN_AUTHORITY)
    return p if p == end or p[0] in b"/?#" else NULL


cdef Bytes find_path_end(Bytes p, Bytes end) noexcept:
    return find_any(p, end, c'?', c'#', c'#')


cdef Bytes skip_opaque_scheme(Span url) noexcept:
    """What follows one of the usual schemes of links that lead to no page, or NULL."""
    cdef Bytes p
    if not (
        starts_with(url, word("javascript:"))
        or starts_with(url, word("mailto:"))
        or starts_with(url, word("tel:"))
    ):
        return NULL
    p = find_byte(url.start, url.end, c':') + 1
    return p if p == url.end or p[0] != c'/' else <Bytes>NULL


cdef bint may_have_dot_segment(Span path) noexcept:
    """Errs toward yes: it is enough that a segment starts with a dot, encoded or not."""
    cdef Bytes p = path.start
    while p < path.end:
        if p[0] == c'.' or (starts_with(span(p, path.end), word("%2")) and p + 2 < path.end
                            and p[2] in b"eE"):
            return True
        p = find_byte(p, path.end, c'/')
        p += p < path.end
    return False


cdef inline bint has_empty_parameters(Span path) noexcept:
    return length_of(path) > 0 and path.end[-1] == c';'


cdef bint has_empty_part(Bytes path, Bytes end) noexcept:
    """Whether a ";", "?" or "#" has nothing after it. Some versions of urllib drop those."""
    cdef Bytes p = find_path_end(path, end)
    if has_empty_parameters(span(path, p)):
        return True
    if p < end and p[0] == c'?' and (p + 1 == end or p[1] == c'#'):
        return True
    return find_byte(p, end, c'#') + 1 == end


# Joining

cdef object remembered_urljoin = lru_cache(maxsize=128)(urljoin)


@lru_cache(maxsize=128)
def resolve_lead(base, lead):
    """What urljoin() puts in place of the start of a reference."""
    return urljoin(base, lead + "x")[:-1]


cdef Bytes skip_lead(Span reference) noexcept:
    """Skips the "//", "/", "?", "#" or dots that say how much of the base a reference keeps.

    Returns NULL unless urljoin() would copy all the rest.
    """
    cdef Bytes p = reference.start
    cdef Span path
    if starts_with(reference, word("//")):
        path.start = skip_authority(p + 2, reference.end)
        if path.start == NULL or has_empty_part(path.start, reference.end):
            return NULL
        return p + 2
    if has_empty_part(p, reference.end):
        return NULL
    if p[0] in b"?#":
        return p + 1
    path = span(p, find_path_end(p, reference.end))
    if p[0] == c'/':
        return <Bytes>NULL if may_have_dot_segment(path) else p + 1
    if p[0] == c';' or find_text(path, word("//")) != NULL:
        return NULL
    if find_any(p, path.end, c':', c'/', c'/') != find_byte(p, path.end, c'/'):
        return NULL
    while starts_with(path, word("./")) or starts_with(path, word("../")):
        path.start = find_byte(path.start, path.end, c'/') + 1
    return <Bytes>NULL if may_have_dot_segment(path) else path.start


cpdef object join(base, reference):
    """urljoin(base, reference)"""
    if type(base) is not str or type(reference) is not str:
        return urljoin(base, reference)
    cdef Span text = utf8_of(reference)
    cdef Bytes rest
    if length_of(text) == 0 or not is_web_url(base):
        return remembered_urljoin(base, reference)
    rest = skip_authority(skip_web_scheme(text), text.end)
    if (rest != NULL and not has_empty_part(rest, text.end)) or skip_opaque_scheme(text) != NULL:
        return reference
    rest = skip_lead(text)
    if rest == NULL:
        return remembered_urljoin(base, reference)
    cdef Py_ssize_t lead = rest - text.start
    return resolve_lead(base, (<str>reference)[:lead]) + (<str>reference)[lead:]


cdef object last_web_url = None


cdef bint is_web_url(base) noexcept:
    """Remembers its last yes, since a page's links share their base."""
    global last_web_url
    cdef Span text
    if base is not last_web_url:
        text = utf8_of(base)
        if skip_authority(skip_web_scheme(text), text.end) == NULL:
            return False
        last_web_url = base
    return True


# Escaping

@lru_cache(maxsize=64)
def find_repertoire(encoding):
    try:
        if codecs.lookup(encoding).name == "utf-8":
            return ALL_UTF8
        is_plain = string.printable.encode(encoding) == string.printable.encode()
    except (LookupError, UnicodeError):
        return NOTHING_PLAIN
    return ASCII_PLAIN if is_plain else NOTHING_PLAIN


cdef Repertoire repertoire_of(encoding) except *:
    return find_repertoire(encoding)


@lru_cache(maxsize=256)
def normalize_origin(origin):
    """For capitals, ports and IP addresses. None if w3lib refuses it."""
    try:
        return safe_url_string(origin + "/")[:-1].encode()
    except ValueError:
        return None


cdef bint is_plain_host(Span host) noexcept:
    """A name in lower case. One whose last label starts with a digit may be an IPv4 address."""
    cdef Bytes label = host.end
    if skip_class(host.start, host.end, IN_PLAIN_HOST) != host.end:
        return False
    while label > host.start and label[-1] != c'.':
        label -= 1
    return label < host.end and is_alpha(label[0])


cdef int append_escaped(Buffer out, Span text, uint8_t safe) except -1:
    cdef Bytes p
    while True:
        p = skip_class(text.start, text.end, safe)
        out.append(span(text.start, p))
        if p == text.end:
            return 0
        out.append_byte(c'%')
        out.append_byte(HEX_DIGITS[p[0] >> 4])
        out.append_byte(HEX_DIGITS[p[0] & 15])
        text.start = p + 1


cdef int append_part(Buffer out, Span part, uint8_t safe) except -1:
    """A query or a fragment with its delimiter. An empty one is left out."""
    if length_of(part) > 1:
        out.append_byte(part.start[0])
        append_escaped(out, span(part.start + 1, part.end), safe)
    return 0


cdef inline bint is_written_safely(Span part, uint8_t safe) noexcept:
    if length_of(part) <= 1:
        return length_of(part) == 0
    return skip_class(part.start + 1, part.end, safe) == part.end


cdef str escape(url, Repertoire repertoire):
    """safe_url_string(url) if the URL is ordinary, and otherwise None.

    The result is absolute, and urljoin() would not change it.
    """
    cdef Span text = utf8_of(url)
    cdef Bytes host = skip_web_scheme(text)
    cdef bint is_web = host != NULL
    cdef Bytes rest = skip_authority(host, text.end) if is_web else skip_opaque_scheme(text)
    if rest == NULL or repertoire == NOTHING_PLAIN:
        return None
    cdef Span path = span(rest, find_path_end(rest, text.end))
    cdef Span query = span(path.end, find_byte(path.end, text.end, c'#'))
    cdef Span fragment = span(query.end, text.end)
    cdef uint8_t safe_in_query = SAFE_IN_WEB_QUERY if is_web else SAFE
    if is_web and (may_have_dot_segment(path) or has_empty_parameters(path)):
        return None
    if repertoire != ALL_UTF8 and classes_in(span(path.end, text.end)) & NOT_ASCII:
        return None

    cdef Span origin = span(text.start, rest)
    if is_web and not is_plain_host(span(host, rest)):
        normalized = normalize_origin(to_str(origin))
        if normalized is None:
            return None
        origin = span_at(<const char*><bytes>normalized, len(normalized))
    elif (
        length_of(path) > 0
        and skip_class(path.start, path.end, SAFE) == path.end
        and is_written_safely(query, safe_in_query)
        and is_written_safely(fragment, SAFE)
    ):
        return url

    cdef Buffer out = Buffer()
    out.append(origin)
    append_escaped(out, word("/") if is_web and length_of(path) == 0 else path, SAFE)
    append_part(out, query, safe_in_query)
    append_part(out, fragment, SAFE)
    return to_str(out.since(0))


def escape_ordinary(url, encoding):
    return escape(url, repertoire_of(encoding))


cpdef object canonicalize(url):
    """canonicalize_url(url)"""
    cdef Span text = utf8_of(url)
    cdef Bytes host = skip_web_scheme(text)
    cdef Span path
    path.start = skip_authority(host, text.end)
    if path.start != NULL and is_plain_host(span(host, path.start)):
        path.end = skip_class(path.start, text.end, CANONICAL)
        if length_of(path) > 0 and not may_have_dot_segment(path):
            if path.end == text.end or path.end[0] == c'#':
                return to_str(span(text.start, path.end))
    return canonicalize_url(url)
