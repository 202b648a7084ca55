"""Runs a spider's tests on the engine, as its crawls are.

Make responses with `make_response()`, or run tests that make their own with
`pytest -p scrapy_streamhtml.testing`.
"""

import gzip
import json
import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.exceptions import NotConfigured
from scrapy.http import Headers, HtmlResponse, JsonResponse, Response, TextResponse, XmlResponse
from scrapy.responsetypes import responsetypes
from scrapy.settings import BaseSettings
from scrapy.statscollectors import MemoryStatsCollector
from scrapy.utils.project import get_project_settings
from scrapy.utils.request import RequestFingerprinter

from scrapy_streamhtml._components.suite import Suite
from scrapy_streamhtml._engine import is_xml, starts_as_html
from scrapy_streamhtml._http.codings import GZIP_MAGIC
from scrapy_streamhtml._http.encodings import header_encoding
from scrapy_streamhtml.middleware import StreamHtmlMiddleware
from scrapy_streamhtml.response import StreamHtmlResponse

__all__ = ["make_response"]

_TEXT_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:<|[{[]\s*["{])')


def make_response(
    body: bytes | str | PathLike[str],
    *,
    url: str,
    settings: BaseSettings | Mapping[str, Any] | None = None,
    headers: Mapping[str, Any] | None = None,
    meta: Mapping[str, Any] | None = None,
) -> StreamHtmlResponse | Any:
    """The response that a callback would get under `settings`, which are by default the project's.

    `body` is the page as bytes or a str, or the `Path` of a saved one. `headers` are the
    response's, and `meta` is its request's. Without a Content-Type, a body is HTML unless it
    shows itself to be XML or JSON, by its content, its file's name or else its URL.
    """
    crawler = Crawler(Spider, get_project_settings() if settings is None else dict(settings))
    crawler.stats = MemoryStatsCollector(crawler)
    crawler.request_fingerprinter = RequestFingerprinter()
    request = Request(url, meta=dict(meta or {}))
    response = _as_downloaded(body, request, Headers(headers or {}), crawler)
    try:
        middleware = StreamHtmlMiddleware(crawler)
    except NotConfigured:
        return response
    middleware.process_request(request)
    return middleware.process_response(request, response)


def _as_downloaded(body: object, request: Request, headers: Headers, crawler: Crawler) -> Response:
    encoding, file_name = None, ""
    if isinstance(body, str):
        encoding = header_encoding(headers) or "utf-8"
        data = body.encode(encoding)
    elif isinstance(body, bytes):
        data = body
    elif isinstance(body, PathLike):
        data, file_name = Path(body).read_bytes(), Path(body).name.lower()
        if file_name.endswith(".gz") and not _is_sent_gzipped(request.url, headers):
            data = gzip.decompress(data)
    else:
        raise TypeError(f"body must be bytes, a str or a Path, not {type(body).__name__}")
    if isinstance(body, str) or _TEXT_START.match(data):
        # Headers that were recorded with the page may name a coding that has been undone.
        headers.pop("Content-Encoding", None)
    response: Any = Response(request.url, headers=headers, body=data, request=request)
    if "Content-Encoding" in headers:
        response = HttpCompressionMiddleware(crawler=crawler).process_response(request, response)
    cls = _class_for(response, file_name.removesuffix(".gz"))
    options: dict[str, Any] = {"encoding": encoding} if issubclass(cls, TextResponse) else {}
    return cls(
        response.url, headers=response.headers, body=response.body, request=request, **options
    )


def _is_sent_gzipped(url: str, headers: Headers) -> bool:
    """Otherwise a .gz file was compressed only to be stored."""
    is_named = urlsplit(url).path.endswith(".gz") or b"gzip" in (headers.get("Content-Type") or b"")
    return is_named or "Content-Encoding" in headers


def _class_for(response: Response, file_name: str) -> type[Response]:
    """Without a Content-Type, it is the class for the type that a server would have sent."""
    body = response.body
    if "Content-Type" in response.headers:
        return responsetypes.from_args(response.headers, response.url, body=body)
    if body.startswith(GZIP_MAGIC):
        return Response
    if starts_as_html(body):
        return HtmlResponse
    if is_xml(body, None):
        return XmlResponse
    if _is_json(body):
        return JsonResponse
    named = map(responsetypes.from_filename, (file_name, urlsplit(response.url).path))
    kinds = (HtmlResponse, XmlResponse, JsonResponse)
    return next((cls for cls in named if cls in kinds), HtmlResponse)


def _is_json(body: bytes) -> bool:
    try:
        return isinstance(json.loads(body), dict | list)
    except ValueError:
        return False


# The hooks of the pytest plugin

_suite = Suite()


def pytest_load_initial_conftests(early_config: Any) -> None:
    _suite.start()
    early_config.add_cleanup(_suite.stop)


def pytest_configure(config: Any) -> None:
    """For a conftest.py that lists the plugin, and so comes too late for the hook above."""
    pytest_load_initial_conftests(config)


def pytest_report_header() -> str:
    return "scrapy-streamhtml: selectors, loaders and link extractors run on the engine"
