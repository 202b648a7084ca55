"""structured_data() for any selector, whichever library holds its tree."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from scrapy_streamhtml._engine import log_problems, structured_data_of
from scrapy_streamhtml._selector import lxml_content

if TYPE_CHECKING:
    from scrapy_streamhtml._selector.page import Page


def structured_data_in(selector: Any) -> dict[str, list[Any]]:
    page: Page | None = getattr(selector, "_page", None)

    def report(url: str | None, problems: list[str]) -> None:
        log_problems(url, problems)
        if page is not None:
            for _ in problems:
                page.source.options.count("json_ld_skipped")

    if page is not None and selector._native_page():
        return structured_data_of(page.arena, page.index_of(selector._value), page.budget, report)
    return structured_data_of(*lxml_content.copy_with_context(selector.root), report)
