"""LinkExtractor against stock Scrapy's, on a new response, so parsing is included."""

from itertools import count

import scrapy.linkextractors
from scrapy.http import HtmlResponse
from scrapy.link import Link

from benchmarks.harness import OURS, Engine, Setup, compare
from benchmarks.pages import Page
from scrapy_streamhtml import LinkExtractor, StreamHtmlResponse


def _extraction(cls: type[HtmlResponse], extractor: scrapy.linkextractors.LinkExtractor) -> Engine:
    # As in a crawl, each response has a URL that no cache of joined URLs has seen.
    visits = count()

    def extract(page: Page) -> list[Link]:
        url = f"https://shop.example/pages/{next(visits)}"
        return extractor.extract_links(cls(url, body=page.body, encoding="utf-8"))

    return extract


def run(setup: Setup) -> None:
    compare(
        "`LinkExtractor`, parse included",
        setup,
        {
            OURS: _extraction(StreamHtmlResponse, LinkExtractor()),
            "Scrapy": _extraction(HtmlResponse, scrapy.linkextractors.LinkExtractor()),
        },
    )
