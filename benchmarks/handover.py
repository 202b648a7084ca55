"""What a page costs when the spider needs lxml's objects after all."""

from collections.abc import Callable
from typing import Any

from lxml import etree
from scrapy.http import HtmlResponse

from benchmarks.harness import OURS, Engine, Setup, compare
from benchmarks.pages import Page
from scrapy_streamhtml import StreamHtmlResponse
from streamhtml import Limits

#: As in a crawl, where a budget makes the plugin check first that lxml will finish in time.
_LIMITS = Limits(budget=10)


def _root(response: HtmlResponse) -> Any:
    return response.selector.root


def _root_after_queries(response: HtmlResponse) -> Any:
    response.css("title::text").get()
    response.css("h1, h2").getall()
    return response.selector.root


def _engine(cls: type[HtmlResponse], use: Callable[[Any], Any], **options: Any) -> Engine:
    def read(page: Page) -> Any:
        response = cls("https://shop.example/", body=page.body, encoding="utf-8", **options)
        root = use(response)
        # Scrapy's response and selector form a cycle, which would free the tree after the timing.
        response.selector.response = None
        return root

    return read


def _serialized(engine: Engine) -> Engine:
    return lambda page: etree.tostring(engine(page), method="html")


def run(setup: Setup) -> None:
    uses = {"Only selector.root": _root, "Two queries, then selector.root": _root_after_queries}
    for title, use in uses.items():
        engines = {
            OURS: _engine(StreamHtmlResponse, use, limits=_LIMITS),
            "Scrapy": _engine(HtmlResponse, use),
        }
        compare(title, setup, engines, {name: _serialized(each) for name, each in engines.items()})
        setup.headlines.pop(f"{title}, against Scrapy", None)
