from streamhtml._base.spans cimport Bytes, Span

# How an encoding writes a query.
cdef enum Repertoire:
    NOTHING_PLAIN, ASCII_PLAIN, ALL_UTF8

cdef Span utf8_of(url) noexcept
cdef Bytes skip_web_scheme(Span url) noexcept
cdef Bytes skip_authority(Bytes p, Bytes end) noexcept
cdef Bytes find_path_end(Bytes p, Bytes end) noexcept
cdef Repertoire repertoire_of(encoding) except *
cdef str escape(url, Repertoire repertoire)
cpdef object join(base, reference)
cpdef object canonicalize(url)
