"""Extracts the links of a verified response twice: by Scrapy's code on lxml, and by ours."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from typing import TYPE_CHECKING, Any

from scrapy.http import HtmlResponse, TextResponse
from scrapy.link import Link
from scrapy.linkextractors.lxmlhtml import LxmlLinkExtractor, _identity

from scrapy_streamhtml._verifying import Answer

if TYPE_CHECKING:
    from scrapy_streamhtml._links.extractor import LinkExtractor
    from scrapy_streamhtml._selector.verified_page import VerifiedPage


def verified_links(
    extractor: LinkExtractor, response: TextResponse, page: VerifiedPage
) -> list[Link]:
    record, replay = _called_once(extractor.link_extractor.process_attr)

    # Both start from the extractor's state, which a subclass's methods may change.
    own, stock = _processing_with(extractor, replay), _processing_with(extractor, record)
    stock._has_fast_filters = False

    def on_lxml(root: Any) -> list[Link]:
        twin = response.replace(cls=HtmlResponse)
        twin._cached_selector, twin._cached_ubody = root, response.text
        try:
            return LxmlLinkExtractor.extract_links(stock, twin)
        finally:
            del stock._has_fast_filters, stock.link_extractor
            vars(extractor).update(vars(stock))

    def on_engine(root: Any) -> list[Link]:
        return own._links_in(root, response)

    query = f"{type(extractor).__name__}.extract_links()"
    links: list[Link] = page.compute(response.selector, query, on_engine, on_lxml)  # type: ignore[arg-type]
    return links


def _processing_with(extractor: LinkExtractor, process: Callable[[Any], Any]) -> LinkExtractor:
    twin = copy(extractor)
    twin.link_extractor = copy(extractor.link_extractor)
    twin.link_extractor.process_attr = process
    return twin


def _called_once(process: Callable[[Any], Any]) -> tuple[Callable[[Any], Any], ...]:
    """A process_value may keep state, so the second extraction gets the answers of the first."""
    if process is _identity:
        return process, process
    answers: dict[str, list[Answer]] = {}

    def record(url: str) -> Any:
        answer = Answer.of(process, url)
        answers.setdefault(url, []).append(answer)
        return answer.result()

    def replay(url: str) -> Any:
        return answers[url].pop(0).result() if answers.get(url) else url

    return record, replay
