"""Twelve `response.css` calls on a new response, against stock Scrapy."""

from scrapy.http import HtmlResponse

from benchmarks.harness import OURS, Engine, Setup, compare
from benchmarks.pages import TWELVE_FIELDS, Page
from scrapy_streamhtml import StreamHtmlResponse


def _callback(cls: type[HtmlResponse]) -> Engine:
    def parse(page: Page) -> dict[str, list[str]]:
        response = cls("https://shop.example/", body=page.body, encoding="utf-8")
        return {name: response.css(query).getall() for name, query in TWELVE_FIELDS.items()}

    return parse


CALLBACKS = {OURS: _callback(StreamHtmlResponse), "Scrapy": _callback(HtmlResponse)}


def run(setup: Setup) -> None:
    compare("`response.css`, twelve fields, parse included", setup, CALLBACKS)
