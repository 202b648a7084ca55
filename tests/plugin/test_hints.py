import pytest
import scrapy.linkextractors
import scrapy.loader
from scrapy import Spider

import scrapy_streamhtml
from tests.support.crawl import crawl, crawling


class UsingSpider(Spider):
    name = "using"

    def parse(self, response):
        yield {"found": self.use(response)}


class ProjectLoader(scrapy.loader.ItemLoader):
    def __init__(self, response):
        super().__init__({}, response=response)


@pytest.mark.parametrize(
    ("use", "name"),
    [
        (scrapy.linkextractors.LinkExtractor().extract_links, "LinkExtractor"),
        (lambda page: scrapy.loader.ItemLoader({}, response=page).get_css("a"), "ItemLoader"),
        (lambda page: ProjectLoader(page).get_css("a"), "ItemLoader"),
        (scrapy_streamhtml.LinkExtractor().extract_links, None),
        (lambda page: scrapy_streamhtml.ItemLoader({}, response=page).get_css("a"), None),
        (lambda page: scrapy.loader.ItemLoader({}, page.selector).get_css("a"), None),
        (lambda page: page.selector.root.tag + page.text, None),
    ],
)
@crawling
async def test_each_crawl_is_told_once_which_import_to_change(serve, caplog, use, name):
    site = serve({"/1": b"<a href=x>", "/2": b"<a href=y>"})
    for _ in range(2):
        caplog.clear()
        result = await crawl(UsingSpider, start_urls=[site.url("/1"), site.url("/2")], use=use)
        assert [bool(item["found"]) for item in result.items] == [True, True]
        hints = [each.getMessage() for each in caplog.records if each.name.endswith(".hints")]
        assert len(hints) == bool(name)
        assert all(f"'from scrapy_streamhtml import {name}'" in hint for hint in hints)
