"""A user's project, written against the first release.

The stored data names the classes and functions of this module, so keep their names and meanings.
"""

from dataclasses import dataclass
from decimal import Decimal

from scrapy import Request, Spider
from scrapy.exceptions import CloseSpider

from scrapy_streamhtml import StreamLoader
from streamhtml import Limits, Query, Rewriter, count, every, first, rows

SITE = "http://shop.example"
HEAD = b"<html><head><title>Tea</title></head>"
PAGE = (
    HEAD
    + (
        "<body><h1> Thé <b>vert</b></h1><!--draft--><p class=price>4.50</p>"
        "<table><tr><td>50 g</table><noscript><a href=/plain>Plain</a></noscript>"
        "<ul><li><a href=/1>One</a><i>1.25</i><li><a href=/2>Two</a><i>2.50</i></ul>"
        "<footer>End</footer></body></html>"
    ).encode()
)
LIMITS = Limits(max_input=10**6, max_nodes=10**5, max_token=10**4, max_depth=100, budget=60.0)


@dataclass
class Offer:
    url: str
    price: Decimal


PRICE = Query(
    {"name": first("h1", text=True), "price": first(".price::text", convert=Decimal)},
    tree="lxml",
    limits=LIMITS,
)
EVERYTHING = Query(
    {
        "colour": first(".colour::text", default="green"),
        "sizes": every(xpath="//tbody//td/text()", convert=str.upper),
        "links": count("li a"),
        "offers": rows(
            "li",
            {"url": first(xpath="a/@href"), "price": first("i::text", convert=Decimal)},
            item=Offer,
        ),
    },
    tree="html5",
    limits=LIMITS,
)


class NameLoader(StreamLoader):
    default_item_class = dict
    fields = {"name": first("h1", text=True)}  # noqa: RUF012


def mark_link(link, state):
    link.set_attribute("rel", "nofollow")


def shout(fragment, state):
    fragment.replace(fragment.text.upper())


def add_length(element, state):
    element.append(f" ({len(element.text)})")


def remove(comment, state):
    comment.remove()


def note_text(element, found):
    found.append(element.text)


REWRITER = (
    Rewriter(scripting=True, limits=LIMITS)
    .on("a[href]", element=mark_link)
    .on("title", text=shout)
    .on("footer", end=add_length, collect_text=True)
    .on(None, comment=remove)
)

#: The meta of each request, by the path of its URL.
META = {
    "whole": {},
    "head": {"streamhtml_stop_after": "head"},
    "selector": {"streamhtml_stop_after": "p.price"},
    "query": {"streamhtml_stop_after": PRICE},
    "html5-query": {"streamhtml_stop_after": EVERYTHING},
    "loader": {"streamhtml_stop_after": NameLoader},
    "rewriter": {"streamhtml_rewriter": REWRITER},
    "rewriter-path": {"streamhtml_rewriter": f"{__name__}.REWRITER"},
    "html5": {"streamhtml_tree": "html5"},
    "off": {"streamhtml": False, "streamhtml_stop_after": "head"},
}
ROUTES = {f"{SITE}/{name}": PAGE for name in [*META, "index"]}
#: The pages in each HTTP cache, by the priority of our middleware. The cache's own is 900.
CACHED = {585: ["whole", "head", "query"], 950: ["html5", "selector", "rewriter"]}


def request_for(name):
    return Request(f"{SITE}/{name}", meta=META[name], cb_kwargs={"name": name})


class ThroughProxy:
    """Sends every request to a loopback server, so that stored URLs need no port."""

    def __init__(self, proxy):
        self.proxy = proxy

    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler.settings["SHOP_PROXY"])

    def process_request(self, request):
        request.meta["proxy"] = self.proxy


def settings_for(site, *, priority=585):
    return {
        "ADDONS": {"scrapy_streamhtml.Addon": 500},
        "DOWNLOADER_MIDDLEWARES": {
            ThroughProxy: 100,
            "scrapy_streamhtml.StreamHtmlMiddleware": priority,
        },
        "HTTPPROXY_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "SHOP_PROXY": site.url(""),
        "TELNETCONSOLE_ENABLED": False,
    }


class ShopSpider(Spider):
    name = "shop"
    pages = tuple(META)

    async def start(self):
        for name in self.pages:
            yield request_for(name)

    def parse(self, response, name):
        item = {
            "page": name,
            "class": type(response).__name__,
            "body": response.body,
            "is_partial": "streamhtml_partial" in response.flags,
            "title": response.css("title::text").get(),
            "has_tbody": bool(response.css("tbody")),
        }
        condition = response.meta.get("streamhtml_stop_after")
        if isinstance(condition, Query):
            item["fields"] = response.extract(condition)
        elif isinstance(condition, type):
            item["fields"] = condition(response=response).load_item()
        yield item


class PausingSpider(ShopSpider):
    """Queues every request of ShopSpider, and closes before any of them is downloaded."""

    async def start(self):
        yield Request(f"{SITE}/index", self.pause)

    def pause(self, response):
        self.crawler.engine.pause()
        for request in self.requests():
            self.crawler.engine.crawl(request)
        raise CloseSpider("paused")

    def requests(self):
        return map(request_for, self.pages)
