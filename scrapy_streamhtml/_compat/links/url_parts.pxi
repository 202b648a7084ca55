# Finds the parts of a URL, and tells whether they are ordinary.

# Classes of bytes.
cdef enum:
    SAFE = 1  # stays as it is in a path or a fragment
    SAFE_IN_WEB_QUERY = 2
    CANONICAL = 4  # stays as it is in a canonical path
    IN_AUTHORITY = 8
    IN_PLAIN_HOST = 16
    INTERPRETED = 32
    NOT_ASCII = 64
    UNRESERVED = 128  # stays as it is in a canonical query

cdef uint8_t classes[256]
cdef const char* HEX_DIGITS = "0123456789ABCDEF"


cdef void classify(members, uint8_t flags):
    for byte in members:
        classes[byte] |= flags


ALPHANUMERIC = (string.ascii_letters + string.digits).encode()
classify(ALPHANUMERIC + b"-._~:/?@!$&()*+,;=%", SAFE | SAFE_IN_WEB_QUERY)
classify(b"'", SAFE)
classify(ALPHANUMERIC + b"-._~/,:@=+", CANONICAL)
classify(ALPHANUMERIC + b"-._~", UNRESERVED)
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
