"""Seeded sites of linked pages, the spiders that follow their links, and all that a crawl shows."""

import logging
import re
from collections import Counter
from pathlib import Path

import scrapy
from scrapy import Request, Spider
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

from corpus.server import Reply
from tests.support.crawl import STOCK, crawl

PATCHED = {"STREAMHTML_PATCH": True}
_PAGES = 9
_ODD_LINKS = [
    *"/1?b=2&a=1 /1?a=1&b=2 /1?a /1?a= /1?a=%41 /1?a=A /1?q=a+b /1?q=a%20b /1? /1;p=1".split(),
    *"/é /%C3%A9 /%c3%a9 /a/../2 /./3 /%32 /4.pdf /4,x ./5 ../6 ?page=2 # /missing".split(),
    *"https://a.invalid https://A.invalid:443/x http://u:p@a.invalid/ //b.a.invalid/é".split(),
    *"http://127.0.0.1.invalid/ http://[x/ ftp://a.invalid/f".split(),
    " /7 ",
    "/8?" + "x" * 300,
]
_POLICIES = [None, None, None, "no-referrer", "same-origin", "Strict-Origin-When-Cross-Origin"]


def random_routes(chance, origin):
    def link():
        roll, page = chance.random(), f"/{chance.randrange(_PAGES)}"
        if roll < 0.15:
            return chance.choice(_ODD_LINKS)
        if roll < 0.45:
            return f"https://site{chance.randrange(4)}.invalid{page}"
        return chance.choice(["", "", origin]) + page + chance.choice(["", f"#{chance.random()}"])

    def route(number):
        roll = chance.random()
        if number and roll < 0.12:
            return Reply(
                b"",
                302,
                headers={
                    "Location": chance.choice([link(), "/1"])
                    .strip()
                    .encode("ascii", "ignore")
                    .decode()
                    .replace("[", "")
                },
            )
        count = chance.choice([3, 3, 30, 30, 30, 120, 250] if number else [30, 120, 450])
        links = "".join(f'<a href="{link()}">{index}</a>' for index in range(count))
        if not number:  # This address makes a callback raise, which would end the crawl here.
            links = links.replace("http://[x/", "/1")
        policy = chance.choice(_POLICIES)
        page = Reply(
            f"<title>{number}</title>{links}".encode(),
            headers={"Referrer-Policy": policy} if policy else {},
        )
        if number and roll > 0.9:
            return lambda visit: (
                page
                if visit.headers["Cookie"]
                else Reply(b"", 503, headers={"Set-Cookie": "tried=1"})
            )
        return page

    return {f"/{number}": route(number) for number in range(_PAGES)}


class Linked(Spider):
    """Each kind follows links in its own way. `arguments` are for its requests."""

    name = "linked"
    allowed_domains = ("127.0.0.1",)
    arguments = {}  # noqa: RUF012

    def items(self, response):
        """Yields one object again and again, which shows how far a callback runs ahead."""
        item = {"url": response.url, "depth": response.meta["depth"]}
        for number in range(len(response.url) % 3 + 1):
            item["number"] = number
            yield item

    def links(self, response):
        return response.follow_all(css="a:not([href*='['])", errback=self.fail, **self.arguments)

    def fail(self, failure):
        yield {"failed": failure.request.url, "error": failure.type.__name__}


class YieldsFrom(Linked):
    def parse(self, response):
        yield from self.items(response)
        yield from self.links(response)
        yield {"end": response.url}


class Returns(Linked):
    def parse(self, response):
        hrefs = response.css("a::attr(href)")
        return response.follow_all(hrefs, errback=self.fail, **self.arguments)


class Loops(Linked):
    async def parse(self, response):
        for number, request in enumerate(self.links(response)):
            yield request
            request.priority += number % 3
        for item in self.items(response):
            yield item


class Rules(CrawlSpider, Linked):
    rules = (
        Rule(LinkExtractor(allow="/[1-3]"), callback="items", follow=True, errback="fail"),
        Rule(LinkExtractor(deny="/9", unique=False), callback="both", follow=True),
        Rule(process_request="mark"),
    )

    def both(self, response):
        yield from self.items(response)
        for request in self._requests_to_follow(response):
            yield {"seen": request.url}
            break

    def mark(self, request, response):
        return request.replace(priority=1)


SPIDERS = [YieldsFrom, Returns, Loops, Rules]
#: Times, memory, and the plugin's own. Its report is one more line of INFO.
_OTHER_STATS = re.compile(r"streamhtml/|log_count/INFO|memusage/|.*(time|seconds|minute)$")
_OTHER_LINES = re.compile(r"Enabled |Dumping |Overridden |Versions|Scrapy \d|Crawled \d+ pages")


class _Log(logging.Handler):
    def __init__(self, level):
        super().__init__(level)
        self.lines = []

    def emit(self, record):
        is_scrapys = record.name.startswith("scrapy.") and "remote_control" not in record.name
        if is_scrapys and not _OTHER_LINES.match(message := record.getMessage()):
            message = re.sub(" at 0x[0-9a-f]+", "", message)
            self.lines.append(
                (record.name, record.levelname, message, record.exc_info and record.exc_info[0])
            )


async def observe(site, spider, settings, folder, **arguments):
    """Crawls one page at a time. Components may add to the spider's list `seen`."""
    log, seen = _Log(settings.get("LOG_LEVEL", "INFO")), []
    serial = {
        "CONCURRENT_REQUESTS": 1,
        "RETRY_TIMES": 1,
        "URLLENGTH_LIMIT": 200,
        "LOG_LEVEL": log.level,
    }
    # A download must not race with a callback, or even stock Scrapy's order would vary. In a replay
    # there is no race, except that Scrapy before 2.18 starts its callbacks after a delay.
    if "HTTPCACHE_IGNORE_MISSING" not in settings or scrapy.version_info < (2, 18):
        serial["SCRAPER_SLOT_MAX_ACTIVE_SIZE"] = 1
    if "JOBDIR" in settings:
        settings = settings | {"JOBDIR": str(folder)}
    site.visits.clear()
    logger = logging.getLogger("scrapy")
    level = logger.level
    logger.setLevel(logging.DEBUG)
    logger.addHandler(log)
    try:
        result = await crawl(
            spider, serial | settings, start_urls=[site.url("/0")], seen=seen, **arguments
        )
    finally:
        logger.removeHandler(log)
        logger.setLevel(level)
    seen_file = Path(folder, "requests.seen")
    return result, {
        "requests": [(visit.path, visit.headers.items()) for visit in site.visits],
        "items": result.items,
        "errors": list(map(type, result.errors)),
        "meta": [
            (each.url, _lasting(each.meta), each.request.priority) for each in result.responses
        ],
        "stats": {key: value for key, value in result.stats.items() if not _OTHER_STATS.match(key)},
        "log": log.lines,
        "seen by components": seen,
        "fingerprints": seen_file.exists() and seen_file.read_bytes(),
        "queue": sorted(path.relative_to(folder) for path in Path(folder).rglob("*")),
    }


def _lasting(meta):
    return {
        key: value
        for key, value in meta.items()
        if key not in ("download_latency", "cache_timestamp")
    }


async def assert_same_crawl(site, spider, settings, folder, **arguments):
    """Returns the stats of the crawl with the plugin."""
    _, expected = await observe(site, spider, settings | STOCK, folder / "stock", **arguments)
    result, found = await observe(site, spider, PATCHED | settings, folder / "ours", **arguments)
    for aspect, value in expected.items():
        assert found[aspect] == value, aspect
    return Counter({key: value for key, value in result.stats.items() if "streamhtml" in key})


def note(crawler, *event):
    crawler.spider.seen.append(tuple(map(_describe, event)))


def _describe(value):
    if isinstance(value, Request):
        return value.url, value.priority, _lasting(value.meta), dict(value.headers)
    return dict(value) if isinstance(value, dict) else value
