"""Follows downloads through Scrapy's signals, which come whatever the middleware's priority."""

import logging
from dataclasses import dataclass
from time import monotonic
from typing import Any
from weakref import WeakKeyDictionary

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response
from scrapy.utils.httpobj import urlparse_cached

from scrapy_streamhtml._compat.connections import abort_untapped
from scrapy_streamhtml._compat.downloads import Transport, set_body, transport_of
from scrapy_streamhtml._compat.parts import STOPPING
from scrapy_streamhtml._crawl.conditions import Condition
from scrapy_streamhtml._crawl.meta import meta_of
from scrapy_streamhtml._crawl.neighbours import Neighbours, size_in_stats
from scrapy_streamhtml._crawl.settings import Options, max_size_of
from scrapy_streamhtml._http.codings import (
    PACKAGES,
    TooLarge,
    can_decode,
    codings_of,
    encode,
    real_codings,
    scrapy_decodes,
)
from scrapy_streamhtml._http.content_types import is_another_type, names_xml
from scrapy_streamhtml._http.encodings import header_encoding
from scrapy_streamhtml._http.marks import PARTIAL_FLAG
from scrapy_streamhtml._stopping.cutter import Cutter
from scrapy_streamhtml._stopping.download import Download
from scrapy_streamhtml._stopping.drain import DRAINS, Drain
from scrapy_streamhtml._stopping.errors import Abandoned, too_large
from streamhtml import LimitExceeded

logger = logging.getLogger(__name__)

#: How long to read on after the cut, in the hope of keeping the connection.
_DRAIN_SECONDS = 1.0
_MAX_SIZE = "download_maxsize"


@dataclass
class _Watch:
    condition: Condition
    transport: Transport
    max_size: float
    #: The request's own download_maxsize, if it has one, to put back after it was lifted.
    own_meta: dict[str, Any]
    download: Download | None = None
    drain: Drain | None = None
    #: When the handler will give up on the download, by monotonic().
    deadline: float = 0.0
    stopped: bool = False
    #: Signals name the request alone, so the chunks of two downloads of it cannot be told apart.
    is_shared: bool = False


class Watcher:
    """Has state for a request only from its reaching the downloader to its leaving it."""

    def __init__(self, crawler: Crawler, options: Options, neighbours: Neighbours) -> None:
        self._crawler = crawler
        self._options = options
        self._neighbours = neighbours
        self._transports: dict[str, Transport] = {}
        self._watches: WeakKeyDictionary[Request, _Watch] = WeakKeyDictionary()
        self._is_listening = False
        self._unreported_codings = {coding for coding in PACKAGES if not can_decode([coding])}
        crawler.signals.connect(self._begin, signals.request_reached_downloader)

    def _listen(self) -> None:
        """Receivers are called for every chunk, which a crawl that never stops need not pay for."""
        self._is_listening = True
        connect = self._crawler.signals.connect
        connect(self._read_headers, signals.headers_received)
        connect(self._read_bytes, signals.bytes_received)
        connect(self._cut_response, signals.response_downloaded)
        connect(self._end, signals.request_left_downloader)

    def _begin(self, request: Request) -> None:
        if watch := self._watches.get(request):
            watch.is_shared = True
            if watch.download:
                watch.download.give_up()
            return
        condition = meta_of(request, self._options).condition
        if not (condition and condition.may_stop and STOPPING.works) or request.method == "HEAD":
            return
        if not self._is_listening:
            self._listen()
        own_meta = {_MAX_SIZE: request.meta[_MAX_SIZE]} if _MAX_SIZE in request.meta else {}
        max_size = max_size_of(request, self._crawler)
        watch = _Watch(condition, self._transport(request), max_size, own_meta)
        self._watches[request] = watch
        if watch.transport is Transport.HTTP11:
            # The handler would refuse a long page by its Content-Length. Download counts instead.
            request.meta[_MAX_SIZE] = 0

    def _end(self, request: Request) -> None:
        watch = self._watches.pop(request, None)
        if watch and _is_tunnelled(request) and not (watch.drain or watch.is_shared):
            abort_untapped(request)
        if watch and watch.transport is Transport.HTTP11:
            request.meta.pop(_MAX_SIZE, None)
            request.meta.update(watch.own_meta)

    def _read_headers(self, headers: Headers, body_length: object, request: Request) -> None:
        watch = self._watches.get(request)
        if watch is None or watch.transport is Transport.HTTP2:
            return
        timeout = request.meta.get("download_timeout") or _DRAIN_SECONDS
        watch.deadline = monotonic() - request.meta.get("download_latency", 0) + timeout
        watch.drain = DRAINS.get(request)
        watch.download = Download(
            length=body_length if isinstance(body_length, int) else None,
            max_size=watch.max_size,
            drain_bytes=self._options.drain_bytes,
        )
        # Nobody reads the body of a redirect, and it must not fail for one of the engine's limits.
        if not (watch.is_shared or watch.download.is_complete or "Location" in headers):
            self._plan(watch.download, watch.condition, headers, request)
        # What cannot be cut may be refused for its length alone, if its connection can be found.
        if watch.drain or not _is_tunnelled(request):
            self._read_bytes(b"", request)

    def _plan(
        self, download: Download, condition: Condition, headers: Headers, request: Request
    ) -> None:
        codings, is_xml = _codings(headers), names_xml(headers, request.url)
        chosen = condition.for_xml() if is_xml else condition
        if condition.wants_only_html and is_another_type(headers, request.url):
            download.kept = b""
        elif is_xml is not None and chosen and not chosen.obstacle:
            self._report_missing_packages(codings, request)
            if self._is_readable(codings):
                cutter = Cutter(chosen, self._options.limits, header_encoding(headers))
                download.search(codings, cutter)

    def _is_readable(self, codings: list[bytes]) -> bool:
        is_undone = self._neighbours.decompresses and scrapy_decodes(codings)
        return not codings or (is_undone and can_decode(codings))

    def _report_missing_packages(self, codings: list[bytes], request: Request) -> None:
        for coding in self._unreported_codings.intersection(codings):
            self._unreported_codings.remove(coding)
            logger.warning(
                "%(request)s and other responses in %(coding)s cannot be stopped early, so they "
                "are downloaded whole. To save their bytes, install %(package)s.",
                {"request": request, "coding": coding.decode(), "package": PACKAGES[coding]},
            )

    def _read_bytes(self, data: bytes, request: Request) -> None:
        watch = self._watches.get(request)
        if watch is None or watch.download is None:
            return
        if error := _feed(watch.download, data, request, watch.max_size):
            watch.download = None
            raise Abandoned(error)
        if watch.download.kept is None or watch.download.is_complete:
            return
        # Reading on is safe only while the download can be ended at will, ahead of its timeout.
        if not (watch.drain and data and watch.download.is_worth_draining()):
            watch.stopped = True
            raise StopDownload(fail=False)
        watch.drain.end_within(max(0, min(_DRAIN_SECONDS, (watch.deadline - monotonic()) / 2)))

    def _cut_response(self, response: Response, request: Request) -> None:
        watch = self._watches.get(request)
        if watch is None:
            return
        if response.status == 304:
            _keep_cached_coding(response, request)
        elif watch.download and watch.download.kept is not None:
            if watch.drain and watch.drain.has_timed_out:
                watch.stopped = True
                response.flags.append("download_stopped")
            self._replace_body(response, request, watch.download.kept)
            if watch.stopped:
                download = watch.download
                self._crawler.stats.inc_value("streamhtml/stopped")
                unread = (download.length or download.received) - download.received
                self._crawler.stats.inc_value("streamhtml/bytes_saved", unread)

    def _replace_body(self, response: Response, request: Request, body: bytes) -> None:
        """Leaves a response that the cache and every middleware can read as any other.

        The stump of a compressed stream would not do: Scrapy loses the end of one in zstd, and any
        may expand past DOWNLOAD_MAXSIZE after the cut.
        """
        received = size_in_stats(response)
        codings = _codings(response.headers)
        set_body(response, encode(body, codings) if self._is_readable(codings) else body)
        # Whatever the connection lost lies after the cut.
        response.flags[:] = [*(flag for flag in response.flags if flag != "dataloss"), PARTIAL_FLAG]
        self._neighbours.prepare_cache(request, response)
        self._neighbours.correct_stats(received, response)

    def _transport(self, request: Request) -> Transport:
        scheme = urlparse_cached(request).scheme
        if scheme not in self._transports:
            transport = transport_of(scheme, self._crawler.settings)
            if transport is Transport.HTTP2 and transport not in self._transports.values():
                logger.warning(
                    "Stopping a download over HTTP/2 stalls later requests, so %(request)s and "
                    "others with streamhtml_stop_after are downloaded whole and then cut. "
                    "To save their bytes, use an HTTP/1.1 download handler.",
                    {"request": request},
                )
            self._transports[scheme] = transport
        return self._transports[scheme]


def _codings(headers: Headers) -> list[bytes]:
    """A body whose only codings are names such as "none" is plain."""
    return codings_of(headers) if real_codings(headers) else []


def _is_tunnelled(request: Request) -> bool:
    """After a StopDownload, such a connection reads on until it is aborted."""
    return bool(request.meta.get("proxy")) and urlparse_cached(request).scheme == "https"


def _keep_cached_coding(response: Response, request: Request) -> None:
    """The cache copies a 304's headers to the cut that it holds, whose coding may be another."""
    cached = request.meta.get("cached_response")
    if cached and PARTIAL_FLAG in cached.flags and "Content-Encoding" in response.headers:
        del response.headers["Content-Encoding"]
        if codings := cached.headers.getlist("Content-Encoding"):
            response.headers.setlist("Content-Encoding", codings)


def _feed(download: Download, data: bytes, request: Request, max_size: float) -> Exception | None:
    """Returns an error without its traceback, which would keep the parser alive in an errback."""
    try:
        download.feed(data)
    except TooLarge:
        return too_large(request, max_size)
    except LimitExceeded as error:
        return error.with_traceback(None)
    except Exception as error:
        # Scrapy would only log it, and go on downloading without a size limit.
        return error
    return None
