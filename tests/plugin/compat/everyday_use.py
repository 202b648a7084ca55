"""Run as a program: prints what stock Scrapy and the plugin give for the same everyday calls."""

import json
import logging
import sys

logging.basicConfig(format="%(levelname)s %(message)s")

import scrapy  # noqa: E402
import scrapy.linkextractors  # noqa: E402
import scrapy.loader  # noqa: E402
from scrapy.crawler import CrawlerProcess  # noqa: E402

import scrapy_streamhtml  # noqa: E402
from streamhtml import first  # noqa: E402


class TitleLoader(scrapy_streamhtml.StreamLoader):
    default_item_class = dict
    fields = {"title": first("title::text")}  # noqa: RUF012


def describe(response, selector_class, extractor_class, loader_class):
    loader = loader_class({}, response=response)
    loader.add_css("links", "a::text")
    extractors = (extractor_class(), extractor_class(restrict_css="main", canonicalize=True))
    return {
        "css": response.css("a::attr(href)").getall(),
        "repr": [repr(response.css("a")), repr(selector_class(response).xpath("//a/text()"))],
        "urljoin": response.urljoin("next"),
        "follow": [request.url for request in response.follow_all(css="a, area")],
        "links": [repr(each.extract_links(response)) for each in extractors],
        "item": loader.load_item(),
        "base": response.selector.root.base_url,
        "url": response.url,
    }


class Spider(scrapy.Spider):
    name = "everyday"

    async def start(self):
        for name, meta in {
            "stock": {"streamhtml": False},
            "ours": {},
            "head": {"streamhtml_stop_after": "head"},
            "html5": {"streamhtml_tree": "html5"},
        }.items():
            yield scrapy.Request(sys.argv[1], getattr(self, name), meta=meta, dont_filter=True)

    def stock(self, response):
        classes = (scrapy.Selector, scrapy.linkextractors.LinkExtractor, scrapy.loader.ItemLoader)
        results["stock"] = describe(response, *classes)

    def ours(self, response):
        plugin = scrapy_streamhtml
        results["title"] = TitleLoader(response=response).load_item()
        results["ours"] = describe(
            response, plugin.Selector, plugin.LinkExtractor, plugin.ItemLoader
        )

    def head(self, response):
        results["head"] = response.text

    def html5(self, response):
        results["cells"] = response.css("tbody td::text").getall()


results = {}
process = CrawlerProcess(
    {"ADDONS": {"scrapy_streamhtml.Addon": 500}, "HTTPPROXY_ENABLED": False, "EXTENSIONS_BASE": {}},
    install_root_handler=False,
)
logging.getLogger().handlers[0].setLevel(logging.WARNING)
crawler = process.create_crawler(Spider)
process.crawl(crawler)
process.start()
results["failed"] = crawler.stats.get_value("streamhtml/failed_self_checks", 0)
print(json.dumps(results))
