"""Tries the installed distribution: its modules, a crawl on loopback and the command.

It needs nothing else of the checkout, so cibuildwheel runs it on every wheel.
"""

import gzip
import importlib
import pkgutil
import subprocess
import sys
import sysconfig
from collections.abc import AsyncIterator, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.crawler import CrawlerProcess
from scrapy.http import Response

import scrapy_streamhtml
import streamhtml

# The filler is long enough for the widest vector scans.
PRODUCT = (
    f"<html><head><title>Café</title><script>{'a<b;' * 500}</script></head>"
    "<body><h1>Tea &amp; cake</h1><table><tr><td class='price net'>4.50</table></body></html>"
)
PAGES = {"/": "<a href='/product'>Product</a>", "/product": PRODUCT}
EXPECTED = {
    "lxml": {"title": "Café", "name": "Tea & cake", "price": "4.50", "tbodies": 0},
    "html5": {"title": "Café", "name": "Tea & cake", "price": "4.50", "tbodies": 1},
    "head": {"title": "Café", "name": None, "price": None, "tbodies": 0},
}
META = {
    "lxml": {},
    "html5": {"streamhtml_tree": "html5"},
    "head": {"streamhtml_stop_after": "head"},
}
TITLE = streamhtml.Query({"title": streamhtml.first("title", text=True)})


class Shop(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        body = gzip.compress(PAGES[self.path].encode())
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Products(Spider):
    name = "products"

    async def start(self) -> AsyncIterator[Request]:
        yield Request(self.settings["SHOP_URL"], self.parse_listing)

    def parse_listing(self, response: Response) -> Iterator[Request]:
        assert isinstance(response, scrapy_streamhtml.StreamHtmlResponse)
        (link,) = scrapy_streamhtml.LinkExtractor().extract_links(response)
        for way, meta in META.items():
            yield Request(link.url, self.parse_product, meta={"way": way, **meta}, dont_filter=True)

    def parse_product(self, response: Response) -> dict[str, Any]:
        assert isinstance(response, scrapy_streamhtml.StreamHtmlResponse)
        fields = {
            **response.extract(TITLE),
            "name": response.xpath("//h1/text()").get(),
            "price": response.css("td.price::text").get(),
            "tbodies": len(response.css("tbody")),
        }
        return {response.meta["way"]: fields}


def expect(what: str, found: object, expected: object) -> None:
    if found != expected:
        sys.exit(f"{what} gave {found!r}, not {expected!r}")


def try_modules() -> None:
    for package in (streamhtml, scrapy_streamhtml):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith("__main__"):
                importlib.import_module(module.name)
    rewriter = streamhtml.Rewriter().on("b", element=lambda element, _: element.unwrap())
    expect("The rewriter", rewriter.rewrite(b"<p><b>Tea</b>"), b"<p>Tea")


def try_crawl() -> None:
    items: dict[str, Any] = {}

    def keep(item: dict[str, Any]) -> None:
        items.update(item)

    with ThreadingHTTPServer(("127.0.0.1", 0), Shop) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        process = CrawlerProcess(
            {
                "ADDONS": {"scrapy_streamhtml.Addon": 500},
                "SHOP_URL": f"http://127.0.0.1:{server.server_port}/",
                "HTTPPROXY_ENABLED": False,
                "TELNETCONSOLE_ENABLED": False,
                "LOG_LEVEL": "WARNING",
            }
        )
        crawler = process.create_crawler(Products)
        crawler.signals.connect(keep, signals.item_scraped)
        process.crawl(crawler)
        process.start()
        server.shutdown()
    expect("The crawl", items, EXPECTED)
    expect("The count of handovers", crawler.stats.get_value("streamhtml/lxml_handovers"), None)


def try_command() -> None:
    command = Path(sysconfig.get_path("scripts"), "streamhtml")
    output = subprocess.check_output([command, "h1::text"], input=PRODUCT.encode())
    expect("The command", output.splitlines(), [b"Tea & cake"])
    block = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n{PRODUCT}".encode()
    header = b"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://shop.test/\r\n"
    archive = gzip.compress(b"%sContent-Length: %d\r\n\r\n%s\r\n\r\n" % (header, len(block), block))
    output = subprocess.check_output([command, "h1::text", "--jobs", "2"], input=archive)
    expect("The command on a WARC file", output.splitlines(), [b"Tea & cake"])


if __name__ == "__main__":
    try_modules()
    try_crawl()
    try_command()
    print(f"The installation in {Path(streamhtml.__file__).parents[1]} works")
