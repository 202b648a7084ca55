from collections.abc import AsyncIterator
from decimal import Decimal
from typing import Any
from urllib.parse import urlencode, urljoin

from scrapy import Request, Spider
from scrapy.http import Response

from scrapy_streamhtml import StreamHtmlResponse
from streamhtml import Query, count, first, rows

# One pass over the page fills in all these fields. Together they show which kind of page it is.
SEARCH_PAGE = Query(
    {
        "results": rows(
            "#results > li",
            {"name": first("a", text=True), "price": first(".price::text", convert=Decimal)},
        ),
        "says_empty": count(".no-results", convert=bool),
        "error": first(".error", text=True),
        "heading": first("h1", text=True),
    }
)


class SearchSpider(Spider):
    """Run it as ``scrapy crawl search -a terms=kettle,tray -o -:jsonl``.

    It reports an empty search only if the page says that nothing was found. Having no result rows
    is not enough, because an error page, a sign-in form or a redesigned page has none either.
    """

    name = "search"
    terms = 'kettle,unicorn,12" pan,voucher'

    async def start(self) -> AsyncIterator[Request]:
        for term in self.terms.split(","):
            url = urljoin(self.settings["SHOP_URL"], f"search?{urlencode({'q': term})}")
            yield Request(url, self.parse_search, cb_kwargs={"term": term})

    def parse_search(self, response: Response, term: str) -> dict[str, Any]:
        assert isinstance(response, StreamHtmlResponse)
        page = response.extract(SEARCH_PAGE)
        if page["error"] is not None:
            return {"term": term, "outcome": "error", "message": page["error"]}
        if page["results"]:
            return {"term": term, "outcome": "results", "results": page["results"]}
        if page["says_empty"]:
            return {"term": term, "outcome": "empty"}
        self.logger.warning("%s is not a kind of search page that this spider knows", response.url)
        return {"term": term, "outcome": "unexpected", "heading": page["heading"]}
