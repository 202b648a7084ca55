"""Why a request that asks for a stream gets a buffered body, and the count of those that do."""

import logging

from scrapy import Request
from scrapy.http import Headers, HtmlResponse, Response
from scrapy.responsetypes import responsetypes
from scrapy.statscollectors import StatsCollector

from scrapy_streamhtml._compat import parts
from scrapy_streamhtml._settings import Options
from scrapy_streamhtml._stopping.codings import can_decode
from scrapy_streamhtml._stopping.conditions import condition_of
from scrapy_streamhtml._streaming.stream import real_codings

logger = logging.getLogger("scrapy_streamhtml.streaming")

#: By the last part of the name of its stat, how to log each reason and what to say.
_REASONS = {
    "setting": (logging.WARNING, "STREAMHTML_STREAMING is not set"),
    "self_check": (logging.WARNING, "streaming does not work with this version of Scrapy"),
    "handler": (logging.WARNING, "it did not come from Scrapy's HTTP/1.1 handler via the add-on"),
    "rewriter": (logging.WARNING, "a rewriter applies, which meta streamhtml_rewriter=None lifts"),
    "coding": (logging.WARNING, "its Content-Encoding is unknown"),
    "stop_after": (logging.INFO, "its request also has streamhtml_stop_after"),
    "cache": (logging.INFO, "it came from the HTTP cache"),
    "status": (logging.INFO, "its status is not 2xx"),
    "no_body": (logging.INFO, "it has no body"),
}


def obstacle_in_request(request: Request, options: Options) -> str | None:
    if not options.streaming:
        return "setting"
    if not parts.STREAMING.works:
        return "self_check"
    return "stop_after" if condition_of(request, options) else None


def obstacle_in_response(
    request: Request, status: int, headers: Headers, options: Options
) -> str | None:
    # Middlewares and errbacks read error pages, and a redirect should not cost its connection.
    if not 200 <= status < 300:
        return "status"
    if not can_decode(real_codings(headers)):
        return "coding"
    if options.rewriter_for(request) and _may_be_html(request.url, headers):
        return "rewriter"
    return None


def _may_be_html(url: str, headers: Headers) -> bool:
    """Where the headers and the URL do not decide, Scrapy goes by the body."""
    decoded = headers.copy()
    decoded.pop("Content-Encoding", None)
    return responsetypes.from_args(headers=decoded, url=url) in (HtmlResponse, Response)


class Fallbacks:
    """Counts a crawl's buffered responses by their reason, and logs each reason once."""

    def __init__(self, options: Options, stats: StatsCollector) -> None:
        self._options = options
        self._stats = stats
        self._logged: set[str] = set()

    def note(self, request: Request, response: Response) -> None:
        reason = self._reason(request, response)
        self._stats.inc_value(f"streamhtml/buffered/{reason}")
        if reason not in self._logged:
            self._logged.add(reason)
            level, cause = _REASONS[reason]
            logger.log(level, "%s was buffered instead of streamed, because %s.", response, cause)

    def _reason(self, request: Request, response: Response) -> str:
        if "cached" in response.flags:
            return "cache"
        return (
            obstacle_in_request(request, self._options)
            or obstacle_in_response(request, response.status, response.headers, self._options)
            or ("handler" if response.body else "no_body")
        )
