"""The downloader middleware, which cuts pages short on request and puts them on the engine."""

from typing import TypeGuard

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import HtmlResponse, Response

from scrapy_streamhtml import _libxml2 as libxml2
from scrapy_streamhtml._encoding import make_readable
from scrapy_streamhtml._neighbours import Neighbours
from scrapy_streamhtml._rewriting import rewritten
from scrapy_streamhtml._selector.options import PageOptions
from scrapy_streamhtml._settings import Options, is_left_alone
from scrapy_streamhtml._stopping.stopper import Stopper
from scrapy_streamhtml._verifying import Verifier
from scrapy_streamhtml.response import StreamHtmlResponse


class StreamHtmlMiddleware:
    """Swaps each plain HtmlResponse for a StreamHtmlResponse, which parses on its first query.

    The add-on enables it. It also works when listed in DOWNLOADER_MIDDLEWARES, at any priority.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._options = Options.from_settings(crawler.settings)
        if not self._options.enabled:
            raise NotConfigured
        if self._options.tree == "lxml":
            libxml2.warn_if_different()
        self._stats = crawler.stats
        self._hints: set[str] = set()
        self._neighbours = Neighbours.of(type(self), crawler)
        self._stopper = Stopper(crawler, self._options, self._neighbours)
        self._verifier = None
        if self._options.verify:
            self._verifier = Verifier(self._options.verify, crawler.stats)
            crawler.signals.connect(self._verifier.sum_up, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "StreamHtmlMiddleware":
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        if not is_left_alone(request):
            # Wrong meta fails before the download rather than after it.
            self._options.tree_for(request)
            self._options.rewriter_for(request)
            self._stopper.prepare(request)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if is_left_alone(request):
            return response
        page = self._neighbours.decompressed(request, response)
        if isinstance(page, Request) or not _is_plain_html(page):
            return page
        make_readable(page)
        page = self._rewritten(request, self._stopper.cut(request, page))
        self._stats.inc_value("streamhtml/responses")
        adopted = StreamHtmlResponse._adopt(page, self._page_options(request))
        # An earlier middleware has had lxml parse the page, and may have edited that tree.
        if page._cached_selector is not None and adopted.tree == "lxml":
            adopted._keep_selector(page._cached_selector)
            self._stats.inc_value("streamhtml/lxml_handovers")
        return adopted

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._stopper.raise_cause(exception)

    def _page_options(self, request: Request) -> PageOptions:
        tree = self._options.tree_for(request)
        return PageOptions(
            tree=tree,
            limits=self._options.limits,
            stats=self._stats,
            scripting=self._options.scripting,
            hints=self._hints,
            verifier=self._verifier if self._verifier and self._verifier.chooses(tree) else None,
        )

    def _rewritten(self, request: Request, page: HtmlResponse) -> HtmlResponse:
        rewriter = self._options.rewriter_for(request)
        # A cache that responses reach after this middleware holds them as they were rewritten.
        if rewriter is None or (self._neighbours.caches_late and "cached" in page.flags):
            return page
        page = rewritten(page.replace(request=request), rewriter, self._options.limits)
        self._stats.inc_value("streamhtml/rewritten")
        return page


def _is_plain_html(response: Response) -> TypeGuard[HtmlResponse]:
    """A cache that responses reach after this middleware gives them back in our class."""
    return type(response) is HtmlResponse or (
        type(response) is StreamHtmlResponse and "cached" in response.flags
    )
