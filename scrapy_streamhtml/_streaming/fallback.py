"""Why a request that asks for a stream gets a buffered body, and the count of those that do."""

import logging

from scrapy.crawler import Crawler
from scrapy.http import Headers, Response

from scrapy_streamhtml._compat import parts
from scrapy_streamhtml._compat.streaming import collects_output
from scrapy_streamhtml._crawl.meta import Meta
from scrapy_streamhtml._crawl.settings import Options
from scrapy_streamhtml._http.codings import can_decode, real_codings
from scrapy_streamhtml._http.content_types import may_be_html

logger = logging.getLogger(__name__)

#: By the last part of the name of its stat, how to log each reason and what to say.
_REASONS = {
    "setting": (logging.WARNING, "STREAMHTML_STREAMING is not set"),
    "self_check": (logging.WARNING, "streaming does not work with this version of Scrapy"),
    "handler": (logging.WARNING, "it did not come from Scrapy's HTTP/1.1 handler via the add-on"),
    "rewriter": (logging.WARNING, "a rewriter applies, which meta streamhtml_rewriter=None lifts"),
    "spider_middleware": (logging.WARNING, "a spider middleware has no support for async output"),
    "coding": (logging.WARNING, "its Content-Encoding cannot be undone"),
    "class": (logging.INFO, "a middleware makes a response of its own class from it"),
    "stop_after": (logging.INFO, "its request also has streamhtml_stop_after"),
    "cache": (logging.INFO, "it came from the HTTP cache"),
    "status": (logging.INFO, "its status is not 2xx"),
    "no_body": (logging.INFO, "it has no body"),
}


def obstacle_in_request(meta: Meta, options: Options) -> str | None:
    if not options.streaming:
        return "setting"
    if not (parts.STREAMING.works and parts.CONNECTIONS.works):
        return "self_check"
    if meta.is_for_splash:
        return "class"
    return "stop_after" if meta.condition else None


def obstacle_in_response(meta: Meta, url: str, status: int, headers: Headers) -> str | None:
    # Middlewares and errbacks read error pages, and a redirect should not cost its connection.
    if not 200 <= status < 300:
        return "status"
    if not can_decode(real_codings(headers)):
        return "coding"
    if meta.rewriter and may_be_html(headers, url):
        return "rewriter"
    return None


class Fallbacks:
    """Counts a crawl's buffered responses by their reason, and logs each reason once."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._options = Options.from_settings(crawler.settings)
        self._logged: set[str] = set()

    def note(self, meta: Meta, response: Response) -> None:
        self.count(self._reason(meta, response), response)

    def count(self, reason: str, response: Response) -> None:
        self._crawler.stats.inc_value(f"streamhtml/buffered/{reason}")
        if reason not in self._logged:
            self._logged.add(reason)
            level, cause = _REASONS[reason]
            logger.log(level, "%s was buffered instead of streamed, because %s.", response, cause)

    def _reason(self, meta: Meta, response: Response) -> str:
        if "cached" in response.flags:
            return "cache"
        return (
            obstacle_in_request(meta, self._options)
            or obstacle_in_response(meta, response.url, response.status, response.headers)
            or ("" if response.body else "no_body")
            or ("spider_middleware" if self._collects_output() else "handler")
        )

    def _collects_output(self) -> bool:
        return self._crawler.crawling and collects_output(self._crawler.engine)
