"""Follows downloads through Scrapy's signals, which come whatever the middleware's priority."""

import gzip
import logging
from dataclasses import dataclass
from urllib.parse import urldefrag
from weakref import WeakKeyDictionary

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, StopDownload
from scrapy.http import Headers, HtmlResponse, Response
from scrapy.responsetypes import responsetypes
from scrapy.utils.httpobj import urlparse_cached

from scrapy_streamhtml._compat.downloads import Transport, set_body, transport_of
from scrapy_streamhtml._compat.parts import STOPPING
from scrapy_streamhtml._compat.text import header_encoding
from scrapy_streamhtml._compat.versions import DownloadCancelledError
from scrapy_streamhtml._neighbours import Neighbours
from scrapy_streamhtml._settings import Options
from scrapy_streamhtml._stopping.codings import PACKAGES, TooLarge, can_decode, codings_of
from scrapy_streamhtml._stopping.conditions import META_KEY, Condition, condition_of
from scrapy_streamhtml._stopping.cutter import Cutter
from scrapy_streamhtml._stopping.download import Download
from streamhtml import LimitExceeded

logger = logging.getLogger(__name__)

PARTIAL_FLAG = "streamhtml_partial"


class Abandoned(StopDownload):
    """Carries an error out of a signal, through which only a StopDownload can pass."""

    def __init__(self, error: Exception) -> None:
        super().__init__(fail=True)
        self.error = error


@dataclass
class _Watch:
    condition: Condition
    transport: Transport
    max_size: float
    #: The request's own download_maxsize, while that is lifted.
    own_max_size: float | None
    download: Download | None = None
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
        condition = condition_of(request, self._options)
        if condition is None or condition.obstacle or not STOPPING.works:
            return
        if not self._is_listening:
            self._listen()
        own_max_size = request.meta.get("download_maxsize")
        max_size = self._default_max_size() if own_max_size is None else own_max_size
        watch = _Watch(condition, self._transport(request), max_size, own_max_size)
        self._watches[request] = watch
        if watch.transport is Transport.HTTP11:
            # The handler would refuse a long page by its Content-Length. Download counts instead.
            request.meta["download_maxsize"] = 0

    def _end(self, request: Request) -> None:
        watch = self._watches.pop(request, None)
        if watch is None:
            return
        if watch.own_max_size is None:
            request.meta.pop("download_maxsize", None)
        else:
            request.meta["download_maxsize"] = watch.own_max_size

    def _read_headers(self, headers: Headers, body_length: object, request: Request) -> None:
        watch = self._watches.get(request)
        if watch is None or watch.transport is Transport.HTTP2:
            return
        watch.download = Download(
            length=body_length if isinstance(body_length, int) else None,
            max_size=watch.max_size,
            drain_bytes=self._options.drain_bytes,
        )
        codings = codings_of(headers)
        self._report_missing_packages(codings, request)
        is_readable = not codings or (self._neighbours.decompresses and can_decode(codings))
        if is_readable and not watch.is_shared and _is_html(headers, request.url):
            cutter = Cutter(watch.condition, self._options.limits, header_encoding(headers))
            watch.download.search(codings, cutter)
        # What cannot be cut may be refused for its length alone.
        self._read_bytes(b"", request)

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
        if error := _feed(watch.download, data, request):
            watch.download = None
            raise Abandoned(error)
        if watch.download.is_worth_stopping():
            watch.stopped = True
            raise StopDownload(fail=False)

    def _cut_response(self, response: Response, request: Request) -> None:
        watch = self._watches.get(request)
        if watch is None or watch.download is None or watch.download.cut is None:
            return
        download = watch.download
        _replace_body(response, watch.download.cut.body)
        response.flags.append(PARTIAL_FLAG)
        self._neighbours.shield_cache(request)
        if watch.stopped:
            self._crawler.stats.inc_value("streamhtml/stopped")
            unread = (download.length or download.received) - download.received
            self._crawler.stats.inc_value("streamhtml/bytes_saved", unread)

    def _default_max_size(self) -> int:
        setting = self._crawler.settings.getint("DOWNLOAD_MAXSIZE")
        return getattr(self._crawler.spider, "download_maxsize", setting)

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


def _is_html(headers: Headers, url: str) -> bool:
    """Whether Scrapy will make an HtmlResponse of it, whatever the body turns out to be."""
    decompressed = headers.copy()
    decompressed.pop("Content-Encoding", None)
    return responsetypes.from_args(headers=decompressed, url=urldefrag(url).url) is HtmlResponse


def _replace_body(response: Response, body: bytes) -> None:
    """Leaves a response that the cache and every middleware can read as any other.

    The stump of a compressed stream would not do: Scrapy loses the end of one in zstd, and any
    may expand past DOWNLOAD_MAXSIZE after the cut.
    """
    if codings_of(response.headers):
        # HttpCompressionMiddleware chooses the response's class only if it has a coding to undo.
        response.headers["Content-Encoding"] = "gzip"
        body = gzip.compress(body, compresslevel=1, mtime=0)
    set_body(response, body)


def _feed(download: Download, data: bytes, request: Request) -> Exception | None:
    """Returns a limit's error with no traceback, which would keep the page alive in an errback."""
    try:
        download.feed(data)
    except LimitExceeded as error:
        return error.with_traceback(None)
    except TooLarge as excess:
        message = (
            f"Gave up on {request}: more than DOWNLOAD_MAXSIZE ({download.max_size} B) would have "
            f"to be {'decompressed' if excess.decompressed else 'read'} to meet {META_KEY}."
        )
        logger.warning(message)
        # These are what Scrapy raises when it enforces the limit itself.
        return IgnoreRequest(message) if excess.decompressed else DownloadCancelledError(message)
    except Exception as error:
        # Scrapy would only log it, and go on downloading without a size limit.
        return error
    return None
