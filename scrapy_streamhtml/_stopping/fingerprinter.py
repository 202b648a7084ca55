"""Tells requests for part of a page from those for all of it, or for another part."""

from hashlib import sha1
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings
from scrapy.utils.misc import build_from_crawler, load_object
from scrapy.utils.request import RequestFingerprinterProtocol

from scrapy_streamhtml._compat.crawling.fingerprints import Fingerprinter, is_copy_valid, is_stock
from scrapy_streamhtml._crawl.conditions import STOP_AFTER
from scrapy_streamhtml._crawl.meta import meta_of
from scrapy_streamhtml._crawl.settings import Options

_SETTING = "REQUEST_FINGERPRINTER_CLASS"
_WRAPPED_SETTING = "_STREAMHTML_WRAPPED_FINGERPRINTER_CLASS"


class StopAwareFingerprinter:
    """Wraps the project's fingerprinter, whose answer stands for requests that do not stop.

    The duplicate filter and the HTTP cache both go by it.
    """

    def __init__(self, wrapped: RequestFingerprinterProtocol, options: Options) -> None:
        self._wrapped = Fingerprinter() if is_stock(wrapped) else wrapped
        self._options = options

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "StopAwareFingerprinter":
        wrapped = build_from_crawler(load_object(crawler.settings[_WRAPPED_SETTING]), crawler)
        return cls(wrapped, Options.from_settings(crawler.settings))

    @classmethod
    def wrap_setting(cls, settings: BaseSettings) -> None:
        # The setting keeps its priority, so that a later add-on can still put in its own.
        if _WRAPPED_SETTING not in settings:
            settings.set(_WRAPPED_SETTING, settings[_SETTING], "addon")
            settings.set(_SETTING, cls, settings.getpriority(_SETTING) or 0)

    @classmethod
    def wrap_instance(cls, crawler: Crawler, options: Options) -> None:
        """For a project without the add-on, or with a later one that replaced the setting."""
        if not isinstance(crawler.request_fingerprinter, cls):
            crawler.request_fingerprinter = cls(crawler.request_fingerprinter, options)

    def fingerprint(self, request: Request) -> bytes:
        fingerprint = self._wrapped.fingerprint(request)
        if request.meta.get(STOP_AFTER) is None:
            return fingerprint
        try:
            condition = meta_of(request, self._options).condition
        except ValueError as error:
            # The middleware fails this request, which must not then count as the whole page's.
            return _extended(fingerprint, str(error))
        return fingerprint if condition is None else _extended(fingerprint, condition.identity)

    def __getattr__(self, name: str) -> Any:
        """Other plugins call further methods of their own fingerprinters."""
        return getattr(object.__getattribute__(self, "_wrapped"), name)


def gives_stock_fingerprints(fingerprinter: object) -> bool:
    """To the requests that do not stop early."""
    if type(fingerprinter) is not StopAwareFingerprinter or "fingerprint" in vars(fingerprinter):
        return False
    return isinstance(fingerprinter._wrapped, Fingerprinter) and is_copy_valid()


def _extended(fingerprint: bytes, identity: str) -> bytes:
    suffix = b"\0stop after\0" + identity.encode("utf-8", "surrogatepass")
    return sha1(fingerprint + suffix, usedforsecurity=False).digest()
