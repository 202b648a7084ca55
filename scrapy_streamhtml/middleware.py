"""The downloader middleware, which cuts pages short on request and puts them on the engine."""

from typing import cast

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import HtmlResponse, Response, TextResponse

from scrapy_streamhtml._compat import libxml2
from scrapy_streamhtml._compat.responses import cached_selector
from scrapy_streamhtml._components import patch
from scrapy_streamhtml._components.rewriting import rewritten
from scrapy_streamhtml._components.short_cuts import ShortCuts
from scrapy_streamhtml._crawl.call_sites import CallSite
from scrapy_streamhtml._crawl.meta import Meta, meta_of
from scrapy_streamhtml._crawl.neighbours import Neighbours, size_in_stats
from scrapy_streamhtml._crawl.page_options import PageOptions
from scrapy_streamhtml._crawl.report import OtherUsage, Report, TextUsage, Usage
from scrapy_streamhtml._crawl.running import Crawl
from scrapy_streamhtml._crawl.scheduling import Destinations
from scrapy_streamhtml._crawl.settings import Options, max_size_of
from scrapy_streamhtml._crawl.verifying import Verifier
from scrapy_streamhtml._document.attachment import attach
from scrapy_streamhtml._engine import DEFAULT_LIMITS
from scrapy_streamhtml._http.content_types import is_html, is_xml, names_xml
from scrapy_streamhtml._http.encodings import make_readable
from scrapy_streamhtml._responses import foreign
from scrapy_streamhtml._responses.base import EngineResponse, adopt
from scrapy_streamhtml._responses.iterating import with_iterators
from scrapy_streamhtml._selector import Selector
from scrapy_streamhtml._stopping.stopper import Stopper
from scrapy_streamhtml._streaming.fallback import Fallbacks
from scrapy_streamhtml._streaming.response import StreamedResponse
from scrapy_streamhtml.response import StreamHtmlResponse

_EARLIER_MIDDLEWARE = CallSite(
    "a downloader middleware that gets responses before this plugin's",
    "Set STREAMHTML_PATCH = True, or give that middleware a lower number.",
)


class StreamHtmlMiddleware:
    """Puts each HTML response on the engine, which parses it on its first query.

    An HtmlResponse becomes a StreamHtmlResponse, and another plugin's response stays an instance
    of its class. So does XML, which gains extract() and aiter_rows(). The add-on enables this
    middleware. It also works when it is listed in DOWNLOADER_MIDDLEWARES, at any priority.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._options = options = Options.from_settings(crawler.settings)
        if not options.enabled:
            raise NotConfigured
        if options.tree == "lxml":
            libxml2.warn_if_different()
        self._crawler = crawler
        self._stats = stats = crawler.stats
        self._short_cuts: ShortCuts | None = None
        self._neighbours = Neighbours.of(type(self), crawler)
        self._stopper = Stopper(crawler, options, self._neighbours)
        self._fallbacks = Fallbacks(crawler)
        self._destinations = Destinations(crawler) if options.rewriter else None
        self._verifier = Verifier(options.verify, stats) if options.verify else None
        self._report = Report(stats, is_patched=options.patch)
        # The settings bound the selectors that the patch has put on the engine.
        limits = options.limits if options.patch else DEFAULT_LIMITS
        for_texts = PageOptions(limits=limits, stats=stats, usage=TextUsage(self._report))
        self._crawl = Crawl(for_texts, self._verifier)
        # A crawl that fails before its engine starts never sends engine_stopped.
        crawler.signals.connect(self._start, signals.engine_started)
        crawler.signals.connect(self._sum_up, signals.spider_closed)
        crawler.signals.connect(self._stop, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "StreamHtmlMiddleware":
        """Called by Scrapy to make the middleware."""
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        """Checks the request's `streamhtml_*` meta, so that a mistake fails before the download."""
        if condition := meta_of(request, self._options).condition:
            self._stopper.prepare(request, condition)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        """Cuts and rewrites an HTML response if that was asked for, and puts it on the engine."""
        meta = meta_of(request, self._options)
        if isinstance(response, StreamedResponse):
            self._adopt_stream(request, response, meta)
            return response
        received = size_in_stats(response) if self._neighbours.counts_late else None
        result = self._processed(request, response, meta)
        if isinstance(result, Request):
            return result
        if received is not None:
            self._neighbours.correct_stats(received, result)
        if not meta.wants_stream:
            return result
        self._fallbacks.note(meta, result)
        return with_iterators(result, self._page_options(request, meta, OtherUsage(self._report)))

    def process_exception(self, request: Request, exception: Exception) -> None:
        """Raises the error for which the plugin abandoned a download, if the handler has not."""
        self._stopper.raise_cause(exception)

    def _processed(self, request: Request, response: Response, meta: Meta) -> Request | Response:
        if meta.is_left_alone:
            if isinstance(response, HtmlResponse):
                self._report.note_skipped("meta")
            return response
        result = self._neighbours.decompressed(request, response)
        if isinstance(result, Request):
            return result
        if meta.condition and (emptied := self._stopper.emptied(request, result, meta.condition)):
            return emptied
        if not _is_for_engine(result):
            return self._adopted_xml(request, result, meta) if is_xml(result) else result
        page = cast("TextResponse", result)
        if reason := foreign.reason_to_skip(page):
            self._report.note_skipped(reason)
            return page
        make_readable(page)
        if meta.condition:
            page = self._stopper.cut(request, page, meta.condition)
        if meta.rewriter and self._needs_rewriting(request, page, meta):
            page = rewritten(page.replace(request=request), meta.rewriter, meta.tree, self._options)
            self._stats.inc_value("streamhtml/rewritten")
        return self._adopted(request, page, meta)

    def _page_options(
        self, request: Request, meta: Meta, usage: Usage, *, may_verify: bool = False
    ) -> PageOptions:
        is_verified = may_verify and self._verifier and self._verifier.chooses(meta.tree)
        return PageOptions(
            tree=meta.tree,
            limits=self._options.limits,
            stats=self._stats,
            scripting=self._options.scripting,
            usage=usage,
            verifier=self._verifier if is_verified else None,
            max_size=max_size_of(request, self._crawler),
        )

    def _adopt_stream(self, request: Request, response: StreamedResponse, meta: Meta) -> None:
        if names_xml(response.headers, response.url) is False:
            self._stats.inc_value("streamhtml/responses")
            usage = Usage(self._report)
        else:
            usage = OtherUsage(self._report)
        attach(response, self._page_options(request, meta, usage))
        usage.note_query()

    def _adopted_xml(self, request: Request, response: Response, meta: Meta) -> Response:
        condition = meta.condition and meta.condition.for_xml()
        if condition and isinstance(response, TextResponse):
            response = self._stopper.cut(request, response, condition)
        return with_iterators(response, self._page_options(request, meta, OtherUsage(self._report)))

    def _adopted(self, request: Request, page: TextResponse, meta: Meta) -> EngineResponse:
        usage = Usage(self._report)
        options = self._page_options(request, meta, usage, may_verify=True)
        adopted = adopt(page, _class_for(page), options)
        self._stats.inc_value("streamhtml/responses")
        self._crawl.add(adopted.url, options)
        if isinstance(earlier := cached_selector(adopted), Selector):
            usage.note_query()
        elif earlier is not None:
            options.count("lxml_handovers")
            usage.note_lxml_parse(_EARLIER_MIDDLEWARE, adopted.body)
        return adopted

    def _needs_rewriting(self, request: Request, page: TextResponse, meta: Meta) -> bool:
        # A cache that responses reach after this middleware holds them as they were rewritten.
        if self._neighbours.caches_late and "cached" in page.flags:
            return False
        destinations = None if meta.has_own_rewriter else self._destinations
        return destinations is None or destinations.may_reach_callback(request)

    def _sum_up(self) -> None:
        self._report.log(self._short_cuts.report() if self._short_cuts else ())
        if self._verifier:
            self._verifier.sum_up()

    def _start(self) -> None:
        self._crawl.start()
        if not self._options.patch:
            return
        if not patch.apply(self._crawl):
            self._stats.inc_value("streamhtml/failed_self_checks")
        self._short_cuts = ShortCuts(self._crawler, self._verifier)

    def _stop(self) -> None:
        self._crawl.stop()
        patch.undo(self._crawl)


def _is_for_engine(response: Response) -> bool:
    """A cache that responses reach after this middleware gives them back in our class.

    Any other response that is on the engine already keeps the options that its maker gave it.
    """
    if isinstance(response, EngineResponse):
        return "cached" in response.flags
    return is_html(response)


def _class_for(page: TextResponse) -> type[EngineResponse]:
    if isinstance(page, EngineResponse):
        return type(page)
    cls: type = type(page)
    return StreamHtmlResponse if cls is HtmlResponse else foreign.on_engine(cls)
