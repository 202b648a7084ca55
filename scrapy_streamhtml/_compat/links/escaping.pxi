# safe_url_string()

# An empty path becomes "/" before a query from w3lib 2.5 on, and everywhere from 2.6 on.
cdef bint FILLS_PATH_BEFORE_QUERY = "example/" in safe_url_string("http://example?a")
cdef bint FILLS_EMPTY_PATH = "example/" in safe_url_string("http://example")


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

    cdef bint fills_path = FILLS_PATH_BEFORE_QUERY if length_of(query) > 1 else FILLS_EMPTY_PATH
    cdef bint needs_slash = fills_path and is_web and length_of(path) == 0
    cdef Buffer out = Buffer()
    out.append(origin)
    append_escaped(out, word("/") if needs_slash else path, SAFE)
    append_part(out, query, safe_in_query)
    append_part(out, fragment, SAFE)
    return to_str(out.since(0))


def escape_ordinary(url, encoding):
    return escape(url, repertoire_of(encoding))


def origin_of(url):
    """The start of an HTTP or HTTPS URL up to its path, if that is ordinary. Otherwise None."""
    cdef Span text = utf8_of(url)
    cdef Bytes path = skip_authority(skip_web_scheme(text), text.end)
    return None if path == NULL else to_str(span(text.start, path))


def host_of(url):
    """urlparse(url).hostname for such a URL, and otherwise None."""
    cdef Span text = utf8_of(url)
    cdef Bytes host = skip_web_scheme(text)
    cdef Bytes path = skip_authority(host, text.end)
    return None if path == NULL else to_str(span(host, find_byte(host, path, c':'))).lower()
