"""How a callback's output reaches the pipelines and the engine under STREAMHTML_PATCH."""

import asyncio
import json
from contextvars import ContextVar

import pytest
import scrapy
from scrapy import Spider

from tests.support.crawl import STOCK, crawl, crawling, finish, start_scrapy
from tests.support.sites import PATCHED

BOTH = pytest.mark.parametrize("settings", [STOCK, PATCHED], ids=["stock", "patched"])
PAGE = "data:text/html,<p>"


class Yields(Spider):
    name = "yields"
    start_urls = (PAGE,)

    def parse(self, response):
        return self.outputs(self)


@BOTH
@crawling
async def test_items_overlap_up_to_the_limit_each_in_its_own_task(settings):
    tasks, counts = set(), []

    class Pipeline:
        async def process_item(self, item):
            tasks.add(asyncio.current_task())
            counts.append(len(tasks))
            await asyncio.sleep(0.001)
            tasks.remove(asyncio.current_task())
            return item

    settings = settings | {"CONCURRENT_ITEMS": 7, "ITEM_PIPELINES": {Pipeline: 1}}
    result = await crawl(Yields, settings, outputs=lambda _: ({"n": n} for n in range(40)))
    assert (len(result.items), max(counts)) == (40, 7)


@BOTH
@crawling
async def test_a_pipeline_does_not_see_the_callbacks_context(settings):
    variable = ContextVar("variable", default="unset")

    class Pipeline:
        def process_item(self, item):
            return {"value": variable.get()}

    def outputs(spider):
        variable.set("set")
        yield {}

    result = await crawl(Yields, settings | {"ITEM_PIPELINES": {Pipeline: 1}}, outputs=outputs)
    assert result.items == [{"value": "unset"}]


@BOTH
@crawling
async def test_an_error_follows_the_output_before_it_to_the_same_handlers(settings):
    def outputs(spider):
        yield {"n": 1}
        raise KeyError

    result = await crawl(Yields, settings, outputs=outputs)
    assert (result.items, list(map(type, result.errors))) == ([{"n": 1}], [KeyError])
    assert result.stats["spider_exceptions/KeyError"] == 1


class Repeats(Spider):
    name = "repeats"

    def parse(self, response):
        loop, self.turns = asyncio.get_running_loop(), 0

        def count():
            self.turns += 1
            self.counter = loop.call_soon(count)

        count()
        yield from response.follow_all([response.url] * 20_000, callback=self.log)
        self.counter.cancel()


@crawling
async def test_a_flood_of_requests_leaves_the_event_loop_its_turns(serve):
    result = await crawl(Repeats, PATCHED, start_urls=[serve({"/": b"<p>"}).url()])
    assert result.stats["dupefilter/filtered"] == 19_999
    assert result.crawler.spider.turns >= 20_000 / 200


SPIDER = """
from tests.support.sites import YieldsFrom

class Site(YieldsFrom):
    async def start(self):
        yield __import__("scrapy").Request(self.url)

    def closed(self, reason):
        stats = self.crawler.stats.get_stats()
        print(stats["dupefilter/filtered"], stats["offsite/filtered"], stats["item_scraped_count"])
        print(stats.get("streamhtml/short_cuts/requests", 0) > 0)
"""


@pytest.mark.parametrize("reactor", ["twisted.internet.selectreactor.SelectReactor", None])
def test_with_another_reactor_or_none(serve, tmp_path, reactor):
    if not reactor and scrapy.version_info < (2, 19):
        pytest.skip("needs the aiohttp handler of Scrapy 2.19")
    (tmp_path / "site_spider.py").write_text(SPIDER)
    links = "".join(f"<a href=/{n % 4}></a><a href=http://a.invalid/{n}></a>" for n in range(150))
    site = serve({f"/{n}": links.encode() for n in range(4)})
    settings = {"TWISTED_REACTOR": reactor} if reactor else {"TWISTED_REACTOR_ENABLED": False}
    ours = settings | PATCHED | {"ADDONS": json.dumps({"scrapy_streamhtml.Addon": 500})}
    arguments = ("runspider", "site_spider.py", "-a", f"url={site.url('/0')}")
    processes = [start_scrapy(*arguments, cwd=tmp_path, settings=each) for each in (settings, ours)]
    expected, found = (finish(each).splitlines() for each in processes)
    assert (found[0], found[1], expected[1]) == (expected[0], "True", "False")
