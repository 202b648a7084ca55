"""Scrapy's own downloader middlewares, as seen from wherever a project has put ours."""

from dataclasses import dataclass
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpcache import HttpCacheMiddleware
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.downloadermiddlewares.stats import DownloaderStats, get_header_size
from scrapy.extensions.httpcache import DbmCacheStorage, FilesystemCacheStorage
from scrapy.http import Response
from scrapy.statscollectors import StatsCollector
from scrapy.utils.conf import build_component_list
from scrapy.utils.misc import build_from_crawler, load_object

from scrapy_streamhtml._compat.downloads import keep_from_cache
from scrapy_streamhtml._compat.responses import HAS_DICT_FORM
from scrapy_streamhtml._compat.versions import components_with_base
from scrapy_streamhtml._http.marks import flag_to_header, header_to_flag

#: Holds a Content-Encoding that Scrapy cannot undo, on its way past Scrapy's decompressor.
_HIDDEN_CODING = b"X-Streamhtml-Content-Encoding"


@dataclass(frozen=True, kw_only=True)
class Neighbours:
    #: Whether Scrapy undoes content codings at all.
    decompresses: bool
    #: Our own instance of the middleware that does, if responses reach Scrapy's only after ours.
    late_decompressor: HttpCompressionMiddleware | None
    #: Whether there is a cache whose storage may not tell requests apart by their fingerprints.
    has_foreign_cache: bool
    #: Whether responses reach the cache only after ours.
    caches_late: bool
    #: Whether there is a cache that does not store a response's flags.
    cache_loses_flags: bool
    #: The stats, if Scrapy counts the bytes of responses in them.
    byte_counts: StatsCollector | None
    #: Whether it counts them only after ours.
    counts_late: bool

    @classmethod
    def of(cls, ours: type, crawler: Crawler) -> "Neighbours":
        settings = crawler.settings
        priorities = components_with_base(settings, "DOWNLOADER_MIDDLEWARES")
        order = [load_object(path) for path in build_component_list(priorities)]
        later = order[: order.index(ours)] if ours in order else []
        if not settings.getbool("COMPRESSION_ENABLED"):
            order = [each for each in order if not _is_a(each, HttpCompressionMiddleware)]
        decompressor = next((m for m in order if _is_a(m, HttpCompressionMiddleware)), None)
        cache = next((m for m in order if _is_a(m, HttpCacheMiddleware)), None)
        has_cache = cache is not None and settings.getbool("HTTPCACHE_ENABLED")
        counter = next((m for m in order if _is_a(m, DownloaderStats)), None)
        is_counting = counter is not None and settings.getbool("DOWNLOADER_STATS")
        cache_loses_flags = has_cache and not HAS_DICT_FORM
        if decompressor in later or cache_loses_flags:
            crawler.signals.connect(_restore_headers, signals.response_received)
        return cls(
            decompresses=decompressor is not None,
            late_decompressor=(
                build_from_crawler(decompressor, crawler)
                if decompressor and decompressor in later
                else None
            ),
            has_foreign_cache=has_cache
            and load_object(settings["HTTPCACHE_STORAGE"])
            not in (FilesystemCacheStorage, DbmCacheStorage),
            caches_late=cache in later,
            cache_loses_flags=cache_loses_flags,
            byte_counts=crawler.stats if is_counting else None,
            counts_late=counter in later,
        )

    def decompressed(self, request: Request, response: Response) -> Request | Response:
        if self.late_decompressor is None:
            return response
        result: Request | Response = self.late_decompressor.process_response(request, response)
        # Scrapy's own instance would try a coding that is left again, and reset the class.
        if isinstance(result, Response) and request.method != "HEAD":
            _rename_header(result, b"Content-Encoding", _HIDDEN_CODING)
        return result

    def prepare_cache(self, request: Request, response: Response) -> None:
        """Sees to it that the cache never serves this cut body as a whole page."""
        if self.cache_loses_flags:
            flag_to_header(response)
        if self.has_foreign_cache and not request.meta.get("dont_cache"):
            keep_from_cache(request)

    def correct_stats(self, received: int, response: Response) -> None:
        """For a response that we changed before Scrapy counts it. It was `received` bytes long."""
        if self.byte_counts is not None:
            difference = received - size_in_stats(response)
            self.byte_counts.inc_value("downloader/response_bytes", difference)


def size_in_stats(response: Response) -> int:
    """The part of `downloader/response_bytes` that the headers and the body make up."""
    size: int = get_header_size(response.headers) + len(response.body)
    return size


def _restore_headers(response: Response) -> None:
    """Runs once a response has passed every downloader middleware."""
    _rename_header(response, _HIDDEN_CODING, b"Content-Encoding")
    header_to_flag(response)


def _rename_header(response: Response, old: bytes, new: bytes) -> None:
    if values := response.headers.getlist(old):
        del response.headers[old]
        response.headers.setlist(new, values)


def _is_a(component: Any, base: type) -> bool:
    return isinstance(component, type) and issubclass(component, base)
