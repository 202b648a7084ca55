import pytest
from scrapy import Request, Spider
from scrapy.exceptions import CloseSpider

from tests.support.crawl import crawl, crawling
from tests.support.stopping import AFTER_H1, HEAD, PAGE, UP_TO_H1

PAGES = 8


class Pausing(Spider):
    name = "pausing"

    async def start(self):
        yield Request(self.site.url())

    def parse(self, response):
        for number in range(PAGES):
            meta = {"streamhtml_stop_after": self.condition, "streamhtml_tree": "lxml"}
            yield response.follow(f"/page?{number}", self.parse_page, meta=meta)

    def parse_page(self, response):
        yield {"url": response.url, "body": response.body}
        if self.pause:
            raise CloseSpider("paused")


@pytest.mark.parametrize(
    ("condition", "body"),
    [("head", HEAD), *((condition, UP_TO_H1) for condition in AFTER_H1.values())],
    ids=["head", *AFTER_H1],
)
@crawling
async def test_requests_still_stop_after_a_pause(serve, tmp_path, condition, body):
    site = serve({"/": b"<p>", "/page": PAGE})
    # Scrapy 2.14 waits 0.1 seconds before a callback, in which all the pages might be downloaded.
    settings = {"JOBDIR": str(tmp_path / "job"), "CONCURRENT_REQUESTS": 1, "DOWNLOAD_DELAY": 0.05}
    first = await crawl(Pausing, settings, site=site, condition=condition, pause=True)
    second = await crawl(Pausing, settings, site=site, condition=None, pause=False)
    assert "scheduler/unserializable" not in first.stats
    assert second.stats["streamhtml/stopped"] == len(second.items) > 0
    items = first.items + second.items
    assert len(items) == len({item["url"] for item in items}) == PAGES
    assert {item["body"] for item in items} == {body}
