# urljoin()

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
