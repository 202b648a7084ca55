"""Counts who parsed a crawl's pages, and says so when the crawl ends."""

import logging
from collections import Counter
from collections.abc import Iterable

from scrapy.statscollectors import StatsCollector

from scrapy_streamhtml._compat.parts import PARTS, RESPONSE_SELECTOR, SELECTOR
from scrapy_streamhtml._compat.self_check import check_replacements
from scrapy_streamhtml._crawl.call_sites import CallSite
from scrapy_streamhtml._crawl.lxml_costs import LxmlCosts
from scrapy_streamhtml._crawl.misses import Misses

logger = logging.getLogger("scrapy_streamhtml.report")

#: Why an HTML response is not put on the engine, by the last part of the name of its stat.
_REASONS_TO_SKIP = {
    "meta": 'their requests have meta={"streamhtml": False}',
    "own_selector": "their class defines its own selector",
    "own_attribute": "they have an attribute named like one of StreamHtmlResponse's",
}


class Usage:
    """What has been done with one response, and with those made from it by replace()."""

    __slots__ = ("_is_parsed_by_lxml", "_is_queried", "_missed", "_report")

    def __init__(self, report: "Report") -> None:
        self._report = report
        self._is_queried = self._is_parsed_by_lxml = False
        self._missed: set[str] = set()
        report.adopted += type(self) is Usage

    @property
    def misses(self) -> Misses:
        return self._report.misses

    def missed_here(self) -> set[str]:
        """The selectors that have been counted as missing on the page."""
        return self._missed

    def note_query(self) -> None:
        if not self._is_queried:
            self._is_queried = True
            self._report.queried += 1
            self._report.stats.inc_value("streamhtml/queried")

    def note_xml(self) -> None:
        self.note_query()

    def note_xml_read_as_html(self, url: str) -> None:
        if not self._report.has_warned_of_xml:
            self._report.has_warned_of_xml = True
            logger.warning(
                "%s looks like XML, but is served as HTML and is read so. To read it and others "
                'like it as XML, give the Query tree="xml".',
                url,
            )

    def note_lxml_parse(self, site: CallSite, seconds_or_page: float | bytes) -> None:
        self._report.lxml_costs.add(site, seconds_or_page)
        self._report.parsed_by_lxml += not self._is_parsed_by_lxml
        self._is_parsed_by_lxml = True


class OtherUsage(Usage):
    """For a response that is not labelled as HTML. It is counted if it is read as XML."""

    __slots__ = ()

    def note_query(self) -> None:
        pass

    def note_xml(self) -> None:
        if not self._is_queried:
            self._is_queried = True
            self._report.queried_xml += 1
            self._report.stats.inc_value("streamhtml/xml_responses")


class TextUsage(Usage):
    """Stands for all the HTML that selectors were given as a str, from no known response."""

    __slots__ = ()

    def note_query(self) -> None:
        self._report.queried_texts += 1

    def missed_here(self) -> set[str]:
        return set()

    def note_lxml_parse(self, site: CallSite, seconds_or_page: float | bytes) -> None:
        self._report.lxml_costs.add(site, seconds_or_page)


class Report:
    """There is one for each crawl. It counts for itself, since a project may discard its stats."""

    def __init__(self, stats: StatsCollector, *, is_patched: bool) -> None:
        self.stats = stats
        self.lxml_costs = LxmlCosts()
        self.misses = Misses(stats)
        self.adopted = 0
        self.queried = 0
        self.parsed_by_lxml = 0
        self.queried_texts = 0
        self.queried_xml = 0
        self.has_warned_of_xml = False
        self._is_patched = is_patched
        self._skipped: Counter[str] = Counter()
        check_replacements()
        self._failed_parts = [part for part in PARTS if not part.works]
        if self._failed_parts:
            stats.inc_value("streamhtml/failed_self_checks", len(self._failed_parts))

    def note_skipped(self, reason: str) -> None:
        self._skipped[reason] += 1
        self.stats.inc_value(f"streamhtml/skipped/{reason}")

    def log(self, more: Iterable[str]) -> None:
        responses, queried = self.adopted + self._skipped.total(), self.queried
        lines = [
            f"Of {responses} HTML responses, the engine answered queries on {queried} and lxml "
            f"parsed {self.parsed_by_lxml}."
        ]
        if self.queried_texts:
            lines.append(f"The engine also read {self.queried_texts} other pieces of HTML.")
        if self.queried_xml:
            lines.append(f"The engine also read {self.queried_xml} XML responses.")
        for reason, number in self._skipped.items():
            lines.append(f"{number} were left to Scrapy, because {_REASONS_TO_SKIP[reason]}.")
        for part in self._failed_parts:
            lines.append(f"The plugin could not rely on {part.name}, so {part.instead}.")
        # No change to a line would help while selectors cannot run on the engine at all.
        if self._can_select:
            lines += self.lxml_costs.report(is_patched=self._is_patched)
        lines += self.misses.report()
        logger.info("%s", "\n  ".join([*lines, *more]))

        uses = ("streamhtml/partial_responses", "streamhtml/rewritten", "streamhtml/streamed")
        other_work = self.queried_texts or self.queried_xml or any(map(self.stats.get_value, uses))
        if not queried and not other_work:
            logger.warning("scrapy-streamhtml did nothing in this crawl: %s", self._why(responses))

    @property
    def _can_select(self) -> bool:
        return {SELECTOR, RESPONSE_SELECTOR}.isdisjoint(self._failed_parts)

    def _why(self, responses: int) -> str:
        if not responses:
            return "no HTML response reached its middleware."
        if not self.adopted:
            reasons = ", or ".join(_REASONS_TO_SKIP[reason] for reason in self._skipped)
            return f"all {responses} HTML responses were left to Scrapy, because {reasons}."
        if not self._can_select:
            return "it could not rely on Scrapy's selectors, so they ran on lxml."
        advice = (
            ""
            if self._is_patched
            else " If your code makes its own selectors, loaders, link extractors or page objects, "
            "set STREAMHTML_PATCH = True."
        )
        return f"no query reached the engine on any of {responses} HTML responses.{advice}"
