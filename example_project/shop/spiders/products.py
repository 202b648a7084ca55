from collections.abc import AsyncIterator, Iterator
from typing import Any, ClassVar

from scrapy import Request, Spider
from scrapy.http import Response


class ProductsSpider(Spider):
    """An ordinary spider, which knows nothing of the plugin."""

    name = "products"
    product_meta: ClassVar[dict[str, Any]] = {}

    async def start(self) -> AsyncIterator[Request]:
        yield Request(self.settings["SHOP_URL"])

    def parse(self, response: Response) -> Iterator[Request]:
        for link in response.css("a.product::attr(href)").getall():
            yield response.follow(link, self.parse_product, meta=self.product_meta)
        if next_page := response.css("a[rel=next]::attr(href)").get():
            yield response.follow(next_page)

    def parse_product(self, response: Response) -> Iterator[dict[str, Any]]:
        yield {
            "url": response.url,
            "name": response.css("h1 span::text").get(),
            "description": response.css("meta[name=description]::attr(content)").get(),
            "stories": response.css("article h2::text").getall(),
            "images": response.css("figure img::attr(src)").getall(),
            "prices": response.xpath("//table[@class='data']//td[2]/text()").getall(),
            "related": [
                {"name": card.css(".title::text").get(), "price": card.css(".price::text").get()}
                for card in response.css(".card")[:5]
            ],
        }


class HeadsSpider(ProductsSpider):
    """Needs only each product's metadata, so it stops each download once that has arrived."""

    name = "heads"
    product_meta: ClassVar[dict[str, Any]] = {"streamhtml_stop_after": ":metadata"}

    def parse_product(self, response: Response) -> Iterator[dict[str, Any]]:
        yield {
            "url": response.url,
            "name": response.css("meta[property='og:title']::attr(content)").get(),
            "description": response.css("meta[name=description]::attr(content)").get(),
        }
