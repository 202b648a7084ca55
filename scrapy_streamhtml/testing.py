"""Runs a spider's tests on the engine, as its crawls are.

Make responses with `make_response()`, or run tests that make their own with
`pytest -p scrapy_streamhtml.testing`.
"""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.exceptions import NotConfigured
from scrapy.http import Headers, HtmlResponse, JsonResponse, Response, XmlResponse
from scrapy.responsetypes import responsetypes
from scrapy.settings import BaseSettings
from scrapy.statscollectors import MemoryStatsCollector
from scrapy.utils.project import get_project_settings
from scrapy.utils.request import RequestFingerprinter

from scrapy_streamhtml._components.suite import Suite
from scrapy_streamhtml._http.encodings import header_encoding
from scrapy_streamhtml.middleware import StreamHtmlMiddleware
from scrapy_streamhtml.response import StreamHtmlResponse

__all__ = ["make_response"]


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
    response's, and `meta` is its request's. Without a Content-Type, a body is HTML unless it is XML
    or JSON.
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
    options: dict[str, Any] = {}
    if isinstance(body, str):
        options["encoding"] = header_encoding(headers) or "utf-8"
        data = body.encode(options["encoding"])
    elif isinstance(body, bytes | PathLike):
        data = body if isinstance(body, bytes) else Path(body).read_bytes()
    else:
        raise TypeError(f"body must be bytes, a str or a Path, not {type(body).__name__}")
    response: Any = Response(request.url, headers=headers, body=data, request=request)
    if "Content-Encoding" in headers:
        response = HttpCompressionMiddleware(crawler=crawler).process_response(request, response)
    cls = responsetypes.from_args(response.headers, request.url, body=response.body)
    if "Content-Type" not in headers and cls not in (XmlResponse, JsonResponse):
        cls = HtmlResponse
    fields = {"headers": response.headers, "body": response.body, "request": request}
    return cls(request.url, **fields, **({} if cls is Response else options))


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
