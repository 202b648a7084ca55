"""Scrapy's own downloader middlewares, as seen from wherever a project has put ours."""

from dataclasses import dataclass
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpcache import HttpCacheMiddleware
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.extensions.httpcache import DbmCacheStorage, FilesystemCacheStorage
from scrapy.http import Response
from scrapy.utils.conf import build_component_list
from scrapy.utils.misc import build_from_crawler, load_object

from scrapy_streamhtml._compat.downloads import keep_from_cache
from scrapy_streamhtml._compat.versions import components_with_base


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
        return cls(
            decompresses=decompressor is not None,
            late_decompressor=(
                build_from_crawler(decompressor, crawler)
                if decompressor and decompressor in later
                else None
            ),
            has_foreign_cache=cache is not None
            and settings.getbool("HTTPCACHE_ENABLED")
            and load_object(settings["HTTPCACHE_STORAGE"])
            not in (FilesystemCacheStorage, DbmCacheStorage),
            caches_late=cache in later,
        )

    def decompressed(self, request: Request, response: Response) -> Request | Response:
        if self.late_decompressor is None:
            return response
        result: Request | Response = self.late_decompressor.process_response(request, response)
        return result

    def shield_cache(self, request: Request) -> None:
        """Keeps a cut body out of a cache that might serve it to a request for the whole page."""
        if self.has_foreign_cache and not request.meta.get("dont_cache"):
            keep_from_cache(request)


def _is_a(component: Any, base: type) -> bool:
    return isinstance(component, type) and issubclass(component, base)
