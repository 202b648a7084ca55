"""Scrapy's fingerprints, without its general code for a GET request that has no body."""

from hashlib import sha1
from json.encoder import encode_basestring_ascii
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.utils.request import RequestFingerprinter, fingerprint

from scrapy_streamhtml._compat import parts
from scrapy_streamhtml._compat.links.urls import canonicalize


class Fingerprinter(RequestFingerprinter):
    def __init__(self) -> None:
        super().__init__()
        #: As in Scrapy, a request keeps its fingerprint though a middleware changes it in place.
        self._known: WeakKeyDictionary[Request, bytes] = WeakKeyDictionary()

    def fingerprint(self, request: Request) -> bytes:
        found = self._known.get(request)
        if found is None:
            if not (is_plain(request) and is_copy_valid()):
                return super().fingerprint(request)
            found = self._known[request] = fingerprint_of_url(request.url)
        return found


def is_copy_valid() -> bool:
    """An extension may replace Scrapy's code after the fingerprinter has been made."""
    return parts.FINGERPRINTS.works and parts.URL_ESCAPING.works


def is_stock(fingerprinter: object) -> bool:
    is_same_class = type(fingerprinter) is RequestFingerprinter
    return is_same_class and is_copy_valid() and [*vars(fingerprinter).values()] == [fingerprint]


def is_plain(request: Request) -> bool:
    return request.method == "GET" and not request.body and "verbatim_url" not in request.meta


def fingerprint_of_url(url: str) -> bytes:
    quoted = encode_basestring_ascii(canonicalize(url))
    data = f'{{"body": "", "headers": {{}}, "method": "GET", "url": {quoted}}}'
    return sha1(data.encode(), usedforsecurity=False).digest()
