"""A crawl that stops at </head> against one that downloads whole pages, over loopback."""

import gzip
from collections.abc import AsyncIterator, Iterator, Mapping
from typing import Any

from scrapy import Request, Spider
from scrapy.http import Response

from benchmarks.harness import Setup, print_table
from corpus.server import Reply, Site
from example_project.demo.runner import Run, crawl

#: 20 Mbit/s, shared by all connections.
_BYTES_PER_SECOND = 2_500_000


class MetadataSpider(Spider):
    name = "metadata"

    async def start(self) -> AsyncIterator[Request]:
        for url in self.settings["URLS"]:
            yield Request(url, meta={"streamhtml_stop_after": self.settings["STOP_AFTER"]})

    def parse(self, response: Response) -> Iterator[dict[str, Any]]:
        yield {
            "url": response.url,
            "title": response.css("head title::text").get(),
            "og_title": response.css("head meta[property='og:title']::attr(content)").get(),
        }


def _crawl(site: Site, **settings: Any) -> tuple[Run, int]:
    """Also returns the bytes that the server sent, including those in transit at a stop."""
    before = site.body_bytes_sent
    result = crawl(MetadataSpider, URLS=list(map(site.url, site.routes)), **settings)
    return result, site.body_bytes_sent - before


def _rows(label: str, routes: Mapping[str, Reply]) -> Iterator[list[str]]:
    with Site(routes, bytes_per_second=_BYTES_PER_SECOND).running() as site:
        whole, whole_bytes = _crawl(site)
        crawls = {
            "whole pages": (whole, whole_bytes),
            "head": _crawl(site, STOP_AFTER="head"),
            "head, no drain": _crawl(site, STOP_AFTER="head", STREAMHTML_DRAIN_BYTES=0),
        }
    for name, (result, sent) in crawls.items():
        if result.items != whole.items or len(result.items) != len(routes):
            raise SystemExit(f"The items of the crawl '{label}, {name}' are wrong.")
        yield [
            f"{label}, {name}",
            str(result.stats.get("streamhtml/stopped", 0)),
            f"{sent / 1e6:.2f}",
            f"{sent / whole_bytes:.0%}",
            f"{result.seconds:.2f}",
            f"{whole.seconds / result.seconds:.2f}x",
        ]


def run(setup: Setup) -> None:
    bodies = {f"/{number}": page.body for number, page in enumerate(setup.pages)}
    plain = {path: Reply(body) for path, body in bodies.items()}
    gzipped = {
        path: Reply(gzip.compress(body, 6), headers={"Content-Encoding": "gzip"})
        for path, body in bodies.items()
    }
    print_table(
        f"Crawling {len(bodies)} pages for their titles at {_BYTES_PER_SECOND * 8 / 1e6:g} Mbit/s",
        ["", "stopped", "MB sent", "of all", "seconds", "speed"],
        [*_rows("uncompressed", plain), *_rows("gzip", gzipped)],
    )
