"""Builds no request for a link that Scrapy would drop, if no code of the project's would see it.

That holds for the links of a CrawlSpider's rules, and of a follow_all() that a callback returns or
yields from, while all spider middlewares are Scrapy's. Links are passed over only after a request
like theirs has gone the whole way, which leaves in the stats and the log all that theirs would.
"""

from collections import Counter, deque
from collections.abc import AsyncIterator, Callable, Iterator
from functools import partial
from types import GeneratorType
from typing import Any

from scrapy import Request
from scrapy.core.scraper import Scraper
from scrapy.http import HtmlResponse, Response
from scrapy.link import Link
from scrapy.spiders import CrawlSpider, Rule
from scrapy.statscollectors import StatsCollector

from scrapy_streamhtml._compat.crawling.cursors import Cursor, cursor_behind
from scrapy_streamhtml._compat.crawling.dropping import BLOCKED, Unbuilt
from scrapy_streamhtml._compat.crawling.spider_chain import Chain
from scrapy_streamhtml._compat.crawling.stock import has_stock_methods
from scrapy_streamhtml._compat.crawling.verdicts import Court, Judge, Obstacle
from scrapy_streamhtml._compat.links.urls import escape_ordinary, join

_RULE_METHODS = ("_callback", "parse_with_rules", "_requests_to_follow", "_build_request")
_KEEPS_REQUEST = Rule().process_request
#: No more links are passed over in one step, so that the event loop gets its turns.
_LONGEST_RUN = 500


class Follower:
    """There is one for each crawl."""

    def __init__(self, chain: Chain, court: Court, stats: StatsCollector) -> None:
        self.chain = chain
        self.court = court
        #: The number of pages on which each made a request of every link.
        self.obstacles: Counter[Obstacle] = Counter()
        self._stats = stats

    def take_over(self, scraper: Any) -> None:
        """Changes only this scraper, whose outputs must have been taken over."""
        if has_stock_methods(scraper, Scraper, "call_spider_async"):
            scraper.call_spider_async = partial(self._call_spider, scraper.call_spider_async)

    def note(self, obstacle: Obstacle) -> None:
        self.obstacles[obstacle] += 1
        self._stats.inc_value(BLOCKED + obstacle.reason)

    async def _call_spider(self, call: Any, result: Any, request: Request) -> Any:
        output = await call(result, request)
        if not isinstance(result, Response):
            return output
        if type(output) is GeneratorType:
            return _Page(result, self).pass_on(output)
        callback = result.request.callback  # type: ignore[union-attr]
        spider = getattr(callback, "__self__", None)
        if isinstance(spider, CrawlSpider) and callback == spider._callback:
            if has_stock_methods(spider, CrawlSpider, *_RULE_METHODS):
                # The output is a generator that has not begun.
                return _Page(result, self).follow_rules(spider)
            self.note(Obstacle("method", "the spider overrides a method of CrawlSpider"))
        return output


class _Page:
    def __init__(self, response: Response, follower: Follower) -> None:
        self._response = response
        self._follower = follower
        self._judge: Judge | None = None
        self._is_noted = False

    def _note(self, obstacle: Obstacle) -> None:
        if not self._is_noted:
            self._is_noted = True
            self._follower.note(obstacle)

    def pass_on(self, outputs: Any) -> Iterator[Any]:
        for output in outputs:
            cursor = cursor_behind(outputs) if type(output) is Request else None
            if cursor and not cursor.first:
                cursor.first = output.copy()
            yield output
            if cursor and (
                unbuilt := self._pass_over(cursor, output, partial(_like_first, cursor))
            ):
                yield unbuilt

    async def follow_rules(self, spider: Any) -> AsyncIterator[Any]:
        """CrawlSpider's _callback() and _requests_to_follow()."""
        response = self._response
        rule = spider._rules[response.meta["rule"]]
        arguments, follows = {**rule.cb_kwargs, **response.cb_kwargs}, rule.follow
        async for output in spider.parse_with_rules(response, rule.callback, arguments, False):
            yield output
        if not (follows and spider._follow_links and isinstance(response, HtmlResponse)):
            return
        seen: list[Link] = []
        for index, rule in enumerate(spider._rules):
            links, earlier = rule.link_extractor.extract_links(response), set(seen)
            links = rule.process_links([x for x in links if x not in earlier] if seen else [*links])
            for output in self._follow_rule(spider, index, links, seen):
                yield output

    def _follow_rule(self, spider: Any, index: int, links: Any, seen: list[Link]) -> Iterator[Any]:
        process = spider._rules[index].process_request
        build = partial(spider._build_request, index)
        if process is not _KEEPS_REQUEST or type(links) is not list:
            self._note(Obstacle("rule", "a rule's own function sees each link or request"))
            for link in links:
                seen.append(link)
                yield process(build(link), self._response)
            return
        seen += links
        for link in (cursor := Cursor(links)):
            yield (request := build(link))
            if unbuilt := self._pass_over(cursor, request, build):
                yield unbuilt

    def _pass_over(
        self, cursor: Cursor, last: Request, build: Callable[[Any], Request]
    ) -> Unbuilt | None:
        """Moves the cursor past the links that would be dropped. `last` is the previous request."""
        response, chain = self._response, self._follower.chain
        if obstacle := chain.obstacle_for(last, response):
            self._note(obstacle)
            return None
        if len(last.url) > (longest := chain.longest_url):
            return None
        judge = self._judge = self._judge or self._follower.court.new_judge()
        verdict_on = judge.for_requests_like(last)
        links, base_url, encoding = cursor.links, cursor.base_url, last.encoding
        dropped: deque[tuple[Any, str]] = deque()
        for position in range(cursor.position, min(len(links), cursor.position + _LONGEST_RUN)):
            link = links[position]
            url = _url_for(link, base_url, encoding)
            if url is None or len(url) > longest or not (verdict := verdict_on(url)):
                break
            dropped.append((link, verdict))
        if not dropped:
            return None
        cursor.position += len(dropped)
        return Unbuilt(dropped, judge, lambda link: chain.process(build(link), response))


def _url_for(link: Any, base_url: str | None, encoding: str) -> str | None:
    """The URL that its request would have, if that is ordinary."""
    url = link.url if type(link) is Link else link
    if type(url) is not str:
        return None
    try:
        return escape_ordinary(join(base_url, url) if base_url else url, encoding)
    except ValueError:
        return None


def _like_first(cursor: Cursor, link: Any) -> Request:
    assert cursor.first
    assert cursor.base_url
    return cursor.first.replace(url=join(cursor.base_url, getattr(link, "url", link)))
