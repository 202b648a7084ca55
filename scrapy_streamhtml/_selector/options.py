"""What a response passes on to its selectors."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from scrapy_streamhtml._engine import DEFAULT_LIMITS, check_limits, check_tree
from streamhtml import Limits

if TYPE_CHECKING:
    from scrapy.statscollectors import StatsCollector

    from scrapy_streamhtml._verifying import Verifier

_HINTS_OUTSIDE_CRAWLS: set[str] = set()


@dataclass(frozen=True)
class PageOptions:
    """How a page is read, and where that is counted."""

    tree: str = "lxml"
    limits: Limits = DEFAULT_LIMITS
    stats: StatsCollector | None = None
    scripting: bool = False
    #: The hints that the crawl has logged already.
    hints: set[str] = field(default_factory=lambda: _HINTS_OUTSIDE_CRAWLS, compare=False)
    #: The crawl's, if it chose this page.
    verifier: Verifier | None = None

    def __post_init__(self) -> None:
        check_tree(self.tree)
        check_limits(self.limits)

    def count(self, stat: str) -> None:
        if self.stats is not None:
            self.stats.inc_value(f"streamhtml/{stat}")
