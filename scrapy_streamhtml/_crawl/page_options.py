"""What a response passes on to its selectors."""

from dataclasses import dataclass, field

from scrapy.settings.default_settings import DOWNLOAD_MAXSIZE
from scrapy.statscollectors import StatsCollector

from scrapy_streamhtml._crawl.call_sites import find_call_site
from scrapy_streamhtml._crawl.misses import OtherTree
from scrapy_streamhtml._crawl.report import Usage
from scrapy_streamhtml._crawl.verifying import Verifier
from scrapy_streamhtml._engine import DEFAULT_LIMITS, Found, check_html_tree, check_limits
from streamhtml import Limits, Query


@dataclass(frozen=True)
class PageOptions:
    """How a page is read, and where that is counted."""

    tree: str = "lxml"
    limits: Limits = DEFAULT_LIMITS
    stats: StatsCollector | None = None
    scripting: bool = False
    #: The page's entry in the report of the crawl that it belongs to.
    usage: Usage | None = field(default=None, compare=False)
    #: The crawl's verifier, if it chose this page.
    verifier: Verifier | None = None
    #: The most bytes that a gzip file may be unpacked to, or 0 for any.
    max_size: float = DOWNLOAD_MAXSIZE

    def __post_init__(self) -> None:
        check_html_tree(self.tree)
        check_limits(self.limits)

    def count(self, stat: str, amount: int = 1) -> None:
        if self.stats is not None:
            self.stats.inc_value(f"streamhtml/{stat}", amount)

    def note_query(self) -> None:
        """The engine is answering something about the page."""
        if self.usage is not None:
            self.usage.note_query()

    def note_found(self, query: Query, found: Found, other_tree: OtherTree | None = None) -> None:
        """For a query's results, or for some of the items of its only field."""
        if usage := self.usage:
            usage.misses.note_fields(query.fields, [found], usage.missed_here(), other_tree)

    def note_xml(self) -> None:
        """The engine is reading the body as XML."""
        if self.usage is not None:
            self.usage.note_xml()

    def note_xml_read_as_html(self, url: str) -> None:
        self.count("xml_read_as_html")
        if self.usage is not None:
            self.usage.note_xml_read_as_html(url)

    def note_lxml_parse(self, seconds_or_page: float | bytes, remedy: str | None = None) -> None:
        """lxml is getting a tree of the page, for whoever called into the plugin."""
        self.count("lxml_handovers")
        if self.usage is not None:
            self.usage.note_lxml_parse(find_call_site(remedy), seconds_or_page)


DEFAULT_OPTIONS = PageOptions()
