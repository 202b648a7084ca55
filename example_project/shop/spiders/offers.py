from collections.abc import AsyncIterator
from decimal import Decimal
from typing import Any
from urllib.parse import urljoin

from scrapy import Request, Spider

from streamhtml import Query, first, rows

OFFERS = Query(
    {
        "offers": rows(
            "#offers tr",
            {
                "name": first("a", text=True),
                "url": first("a::attr(href)"),
                "price": first(".price::text", convert=Decimal),
            },
        )
    }
)


class OffersSpider(Spider):
    """Run it as ``scrapy crawl offers -a rows=1000000 -o offers.jsonl``.

    It reads the shop's export while that downloads, so its memory does not grow with the rows.
    """

    name = "offers"
    rows = "10000"
    custom_settings = {"STREAMHTML_STREAMING": True}  # noqa: RUF012

    async def start(self) -> AsyncIterator[Request]:
        url = urljoin(self.settings["SHOP_URL"], f"export?rows={int(self.rows)}")
        meta = {"streamhtml_stream": True, "download_maxsize": 0}
        yield Request(url, self.parse_export, meta=meta)

    async def parse_export(self, response: Any) -> AsyncIterator[dict[str, Any]]:
        async for offer in response.aiter_rows(OFFERS, "offers"):
            yield {**offer, "url": response.urljoin(offer["url"])}
