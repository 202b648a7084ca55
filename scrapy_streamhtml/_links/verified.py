"""Extracts the links of a verified response twice: by Scrapy's code on lxml, and by ours."""

from collections.abc import Callable
from copy import copy
from typing import Any

from scrapy.http import HtmlResponse, TextResponse
from scrapy.link import Link
from scrapy.linkextractors import LinkExtractor

from scrapy_streamhtml._compat.links import lists, steps
from scrapy_streamhtml._compat.responses import cache_selector
from scrapy_streamhtml._crawl.verifying import Answer
from scrapy_streamhtml._document.document import Document
from scrapy_streamhtml._document.lxml.selector import LxmlSelector
from scrapy_streamhtml._selector.fast import root_selector_of


def verified_links(
    extractor: LinkExtractor,
    response: TextResponse,
    document: Document,
    extract: Callable[[LinkExtractor, Any, TextResponse], list[Link]],
) -> list[Link]:
    """`extract` is the engine's way, given an extractor, a root selector and the response."""
    record, replay = _called_once(extractor.link_extractor.process_attr)

    # Both start from the extractor's state, which a subclass's methods may change.
    own, stock = _processing_with(extractor, replay), _processing_with(extractor, record)
    vars(stock)[steps.IS_ORACLE] = True

    def on_lxml(root: Any) -> list[Link]:
        twin = HtmlResponse(response.url, body=response.body, encoding=response.encoding)
        cache_selector(twin, LxmlSelector(root=root, type="html"))
        try:
            return steps.STOCK["extract_links"](stock, twin)  # type: ignore[no-any-return]
        finally:
            del vars(stock)[steps.IS_ORACLE], stock.link_extractor
            vars(extractor).update(vars(stock))

    def on_engine(unverified: Document) -> list[Link]:
        return extract(own, root_selector_of(unverified), response)

    query = f"{type(extractor).__name__}.extract_links()"
    links: list[Link] = document.cross_check(query, on_engine, on_lxml)
    return links


def _processing_with(extractor: LinkExtractor, process: Callable[[Any], Any]) -> LinkExtractor:
    twin = copy(extractor)
    twin.link_extractor = copy(extractor.link_extractor)
    twin.link_extractor.process_attr = process
    return twin


def _called_once(process: Callable[[Any], Any]) -> tuple[Callable[[Any], Any], ...]:
    """A process_value may keep state, so the second extraction gets the answers of the first."""
    if process is lists.default_processor():
        return process, process
    answers: dict[str, list[Answer]] = {}

    def record(url: str) -> Any:
        answer = Answer.of(process, url)
        answers.setdefault(url, []).append(answer)
        return answer.result()

    def replay(url: str) -> Any:
        return answers[url].pop(0).result() if answers.get(url) else url

    return record, replay
