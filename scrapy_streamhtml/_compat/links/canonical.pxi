# canonicalize_url()

cdef enum:
    LONGEST_CACHED_URL = 1000


@lru_cache(maxsize=256)
def canonical_origin(origin):
    """For capitals, ports and IP addresses. None if w3lib refuses it."""
    try:
        return canonicalize_url(origin + "/")[:-1]
    except ValueError:
        return None


@lru_cache(maxsize=1024)
def canonicalize_unusual(url):
    """A site's menu has the same links on every page."""
    return canonicalize_url(url)


cdef bint is_kept_escape(Bytes p, Bytes end) noexcept:
    """Whether it is a byte beyond ASCII, in capitals. w3lib may decode or recode any other."""
    return end - p >= 3 and p[0] == c'%' and p[1] in b"89ABCDEF" and p[2] in b"0123456789ABCDEF"


cdef Bytes skip_canonical(Bytes p, Bytes end, uint8_t wanted) noexcept:
    while True:
        p = skip_class(p, end, wanted)
        if not is_kept_escape(p, end):
            return p
        p += 3


cdef str canonical_query(Span query):
    """With its "?", or None unless its arguments need no more than sorting."""
    cdef list pairs = []
    cdef Bytes p = query.start
    cdef Span name, value
    while p < query.end:
        name = span(p, skip_class(p, query.end, UNRESERVED))
        value = span(name.end, name.end)
        if name.end < query.end and name.end[0] == c'=':
            value = span(name.end + 1, skip_class(name.end + 1, query.end, UNRESERVED))
        if length_of(name) == 0 or (value.end < query.end and value.end[0] != c'&'):
            return None
        pairs.append((to_str(name), to_str(value)))
        p = value.end + 1
    pairs.sort()
    return "?" + "&".join(map("=".join, pairs)) if pairs else ""


cdef str canonicalize_ordinary(url):
    cdef Span text = utf8_of(url)
    cdef Bytes host = skip_web_scheme(text)
    cdef Span path
    path.start = skip_authority(host, text.end)
    if path.start == NULL:
        return None
    path.end = skip_canonical(path.start, text.end, CANONICAL)
    if length_of(path) == 0 or may_have_dot_segment(path):
        return None
    cdef Bytes fragment = find_byte(path.end, text.end, c'#')
    query = ""
    if path.end < fragment:
        query = canonical_query(span(path.end + 1, fragment)) if path.end[0] == c'?' else None
    if query is None:
        return None
    if is_plain_host(span(host, path.start)):
        return to_str(span(text.start, path.end)) + query
    origin = canonical_origin(to_str(span(text.start, path.start)))
    return origin and origin + to_str(path) + query


cpdef object canonicalize(url):
    """canonicalize_url(url)"""
    found = canonicalize_ordinary(url)
    if found is not None:
        return found
    is_short = type(url) is str and len(url) <= LONGEST_CACHED_URL
    return canonicalize_unusual(url) if is_short else canonicalize_url(url)
