"""Makes and filters lists of Links, step for step as Scrapy's extractor does."""

cimport cython

from scrapy_streamhtml._compat.links.urls cimport (
    NOTHING_PLAIN,
    Repertoire,
    escape,
    find_path_end,
    join,
    repertoire_of,
    skip_authority,
    skip_web_scheme,
    utf8_of,
)
from streamhtml._base.meter cimport Meter
from streamhtml._base.spans cimport Bytes, Span, find_byte, length_of, span
from streamhtml._tokenizer.text cimport to_str

import logging
from contextvars import ContextVar
from functools import cache
from urllib.parse import urljoin

from scrapy.link import Link
# Its helpers are looked up when they are called, so that this module loads even if one has moved.
from scrapy.linkextractors import lxmlhtml
from w3lib.html import HTML5_WHITESPACE
from w3lib.url import safe_url_string

from scrapy_streamhtml._compat.parts import URL_ESCAPING

logger = logging.getLogger(__name__)
#: The meter of the running extract_links(). Its steps are methods that a subclass may override, so
#: the meter cannot be passed to them.
SHARED_METER = ContextVar("SHARED_METER", default=None)

cdef enum:
    STEPS_PER_LINK = 16

cdef object new_object = object.__new__


def share_meter(limits):
    """Makes the searches that follow share one budget and one max_result.

    Returns the token with which to reset SHARED_METER.
    """
    return SHARED_METER.set(Meter(limits))


@cache
def default_processor():
    """The function that an extractor uses when it was given no process_value."""
    return lxmlhtml.LxmlParserLinkExtractor().process_attr


cdef object new_link(url, text, rel):
    """Skips __init__, which would cost more than everything else that is done for a link."""
    link = new_object(Link)
    link.url = url
    link.text = text
    link.fragment = ""
    link.nofollow = rel is not None and lxmlhtml.rel_has_nofollow(rel)
    return link


cdef object escape_unusual(url, response_url, encoding):
    try:
        url = safe_url_string(url, encoding=encoding)
    except ValueError:
        logger.debug("Skipping extraction of link with bad URL %r", url)
        return None
    # process_value may have made it relative.
    return urljoin(response_url, url)


def make_links(list references not None, parser, response_url, encoding, base_url):
    """A Link for each result of find_references() that is a valid URL."""
    cdef Repertoire repertoire = repertoire_of(encoding) if URL_ESCAPING.works else NOTHING_PLAIN
    cdef bint strips = parser.strip
    cdef list links = []
    process = parser.process_attr
    cdef bint processes = process is not default_processor()
    cdef Meter meter = SHARED_METER.get() or Meter(None)
    meter.enter()
    for value, text, rel in references:
        meter.spend(STEPS_PER_LINK)
        try:
            url = join(base_url, value.strip(HTML5_WHITESPACE) if strips else value)
        except ValueError:
            continue
        if processes:
            meter.leave()
            url = process(url)
            meter.enter()
        if url is not None:
            url = escape(url, repertoire) or escape_unusual(url, response_url, encoding)
        if url is not None:
            meter.charge_text(url)
            links.append(new_link(url, text, rel))
    meter.leave()
    return links


cdef bint matches_any(patterns, text) except -1:
    for pattern in patterns:
        if pattern.search(text):
            return True
    return False


cdef Span without_parameters(Span path) noexcept:
    """urlparse() takes what follows a ";" in the last segment off the path."""
    cdef Bytes segment = path.end
    while segment > path.start and segment[-1] != c'/':
        segment -= 1
    return span(path.start, find_byte(segment, path.end, c';'))


@cython.final
@cython.internal
cdef class Filter:
    """Scrapy's _link_allowed(). One is made per call, since users change the attributes."""

    cdef object extractor, allow, deny, allow_domains, deny_domains, extensions, texts
    cdef dict allowed_origins
    cdef Py_ssize_t longest_extension
    cdef bint extensions_have_dots

    def __cinit__(self, extractor):
        self.extractor = extractor
        self.allow, self.deny = extractor.allow_res, extractor.deny_res
        self.allow_domains, self.deny_domains = extractor.allow_domains, extractor.deny_domains
        self.extensions = extractor.deny_extensions or ()
        self.texts = extractor.restrict_text
        self.allowed_origins = {}
        self.extensions_have_dots = True
        for extension in self.extensions:
            self.longest_extension = max(self.longest_extension, len(extension))
            self.extensions_have_dots &= type(extension) is str and (<str>extension).startswith(".")

    cdef bint allows_origin(self, str origin) except -1:
        is_allowed = self.allowed_origins.get(origin)
        if is_allowed is None:
            is_from = lxmlhtml.url_is_from_any_domain
            is_allowed = self.allowed_origins[origin] = (
                not self.allow_domains or is_from(origin, self.allow_domains)
            ) and not (self.deny_domains and is_from(origin, self.deny_domains))
        return is_allowed

    cdef bint has_denied_extension(self, Span path) except -1:
        cdef Bytes dot = path.end - min(length_of(path), self.longest_extension)
        while True:
            dot = find_byte(dot, path.end, c'.')
            if dot == path.end:
                return False
            if to_str(span(dot, path.end)).lower() in self.extensions:
                return True
            dot += 1

    cdef bint allows(self, link) except -1:
        url = link.url
        cdef Span text = utf8_of(url)
        cdef Bytes path = skip_authority(skip_web_scheme(text), text.end)
        if path == NULL or length_of(text) != len(url) or not self.extensions_have_dots:
            return bool(self.extractor._link_allowed(link))
        if (self.allow and not matches_any(self.allow, url)) or (
            self.deny and matches_any(self.deny, url)
        ):
            return False
        if self.allow_domains or self.deny_domains:
            if not self.allows_origin(to_str(span(text.start, path))):
                return False
        if self.has_denied_extension(without_parameters(span(path, find_path_end(path, text.end)))):
            return False
        return not self.texts or matches_any(self.texts, link.text)


def allowed_links(links, extractor):
    cdef Filter link_filter = Filter(extractor)
    return [link for link in links if link_filter.allows(link)]


def unique(links, key):
    """The first link with each key."""
    cdef dict firsts = {}
    for link in links:
        firsts.setdefault(key(link), link)
    return list(firsts.values())
