"""The add-on, which is all that an existing project has to enable."""

from typing import NoReturn

from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.exceptions import NotConfigured
from scrapy.settings import BaseSettings
from scrapy.spidermiddlewares.referer import RefererMiddleware

from scrapy_streamhtml._compat import compression, parts
from scrapy_streamhtml._compat.crawling import referer
from scrapy_streamhtml._compat.crawling.stats import MemoryStatsCollector
from scrapy_streamhtml._compat.self_check import check_replacements
from scrapy_streamhtml._components.handler import DownloadHandler
from scrapy_streamhtml._components.substitution import substitute
from scrapy_streamhtml._crawl.settings import Options
from scrapy_streamhtml._stopping.fingerprinter import StopAwareFingerprinter
from scrapy_streamhtml._streaming.middlewares import ArrivalMiddleware, DepartureMiddleware
from scrapy_streamhtml.meta_refresh import MetaRefreshMiddleware
from scrapy_streamhtml.middleware import StreamHtmlMiddleware

#: Responses pass HttpCompressionMiddleware (590), which resets their class, just before this,
#: and MetaRefreshMiddleware (580), the first to read their text, just after.
MIDDLEWARE_PRIORITY = 585


class Addon:
    """Enable it with `ADDONS = {"scrapy_streamhtml.Addon": 500}`.

    A project's own entry for the middleware in DOWNLOADER_MIDDLEWARES is kept.
    """

    def update_settings(self, settings: BaseSettings) -> None:
        """Called by Scrapy. Adds the middleware, and what stopping and streaming need."""
        options = Options.from_settings(settings)
        if not options.enabled:
            raise NotConfigured
        check_replacements()
        enable = settings.setdefault_in_component_priority_dict
        enable("DOWNLOADER_MIDDLEWARES", StreamHtmlMiddleware, MIDDLEWARE_PRIORITY)
        enable("EXTENSIONS", _Substitution, 0)
        StopAwareFingerprinter.wrap_setting(settings)
        MemoryStatsCollector.substitute(settings)
        DownloadHandler.substitute(settings)
        if options.streaming:
            enable("DOWNLOADER_MIDDLEWARES", DepartureMiddleware, 0)
            enable("SPIDER_MIDDLEWARES", ArrivalMiddleware, 0)


class _Substitution:
    """An extension only so that it runs after every add-on, while settings can still change.

    Thus other add-ons find Scrapy's own entries, to move, replace or disable as they would.
    """

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> NoReturn:
        settings = crawler.settings
        MetaRefreshMiddleware.substitute(settings)
        if compression.can_gunzip():
            substitute(settings, HttpCompressionMiddleware, compression.HttpCompressionMiddleware)
        if parts.REFERER.works:
            substitute(settings, RefererMiddleware, referer.RefererMiddleware, "SPIDER_MIDDLEWARES")
        raise NotConfigured
