from collections.abc import AsyncIterator, Iterable, Iterator
from typing import Any

from scrapy import Request
from scrapy.exceptions import CloseSpider
from scrapy.http import Response, XmlResponse
from scrapy.spiders import SitemapSpider

from scrapy_streamhtml import StreamHtmlResponse
from streamhtml import Article

RSS_LINKS = "//item/link/text()"
ATOM_LINKS = "//entry/link[not(@rel) or @rel='alternate']/@href"


class ArticlesSpider(SitemapSpider):
    """Run it as ``scrapy crawl articles -a feed=URL -o articles.jsonl``, or with ``-a sitemap=``.

    It has no selectors for the pages, so it works on any site. The feed may be RSS or Atom, and
    the sitemap may be an index of others, or a robots.txt that names them.
    """

    name = "articles"
    custom_settings = {"ROBOTSTXT_OBEY": True}  # noqa: RUF012
    feed = ""
    sitemap = ""

    async def start(self) -> AsyncIterator[Any]:
        if not (self.feed or self.sitemap):
            raise CloseSpider("give -a feed=URL or -a sitemap=URL")
        if self.feed:
            yield Request(self.feed, self.parse_feed)
        self.sitemap_urls = [self.sitemap] if self.sitemap else []
        async for request in super().start():
            yield request

    def parse_feed(self, response: Response) -> Iterator[Request]:
        # Many servers send a feed as HTML or as plain text.
        feed = XmlResponse(response.url, body=response.body).selector
        feed.remove_namespaces()
        for link in feed.xpath(f"{RSS_LINKS} | {ATOM_LINKS}").getall():
            if is_on_the_web(url := response.urljoin(link.strip())):
                yield Request(url)

    def sitemap_filter(self, entries: Iterable[dict[str, Any]]) -> Iterable[dict[str, Any]]:
        return (entry for entry in entries if is_on_the_web(entry["loc"]))

    def parse(self, response: Response) -> Iterator[Article]:
        # A PDF or an image is not one of the plugin's responses.
        if isinstance(response, StreamHtmlResponse):
            article = response.article()
            article.url = article.url or response.url
            if article.text:
                yield article


def is_on_the_web(url: str) -> bool:
    """Scrapy would also fetch a `file:` address, which a feed must not be able to ask for."""
    return url.lower().startswith(("http://", "https://"))
