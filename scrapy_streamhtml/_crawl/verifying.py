"""STREAMHTML_VERIFY: chooses the responses to check against lxml, and reports what differs."""

from __future__ import annotations

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import takewhile
from operator import eq
from typing import Any

from scrapy import Request
from scrapy.statscollectors import StatsCollector

logger = logging.getLogger(__name__)

_SHOWN_ITEMS = 5
_SHOWN_CHARACTERS = 500
_CHARACTERS_BEFORE_DIFFERENCE = 100


@dataclass(frozen=True)
class Answer:
    """What one engine returned or raised."""

    value: Any = None
    error: Exception | None = None
    #: Turns each item of a list into what is compared and logged.
    show: Callable[[Any], Any] = lambda item: item

    @classmethod
    def of(cls, ask: Callable[..., Any], *args: Any) -> Answer:
        try:
            return cls(ask(*args))
        except Exception as error:
            return cls(error=error)

    def result(self) -> Any:
        if self.error is not None:
            raise self.error
        return self.value


class _Sample:
    """Says yes to a share of the calls: the first, and the rest evenly spaced."""

    def __init__(self, share: float) -> None:
        self._share = share
        self._offered = 0
        self._chosen = 0

    def __next__(self) -> bool:
        self._offered += 1
        is_chosen = self._chosen < round(self._offered * self._share, 9)
        self._chosen += is_chosen
        return is_chosen


class Verifier:
    """There is one for each crawl."""

    def __init__(self, share: float, stats: StatsCollector) -> None:
        self._stats = stats
        #: The same as in the stats, which a project may discard.
        self._totals: Counter[str] = Counter()
        self._responses = _Sample(share)
        self._texts = _Sample(share)
        self._drops = _Sample(share)

    def chooses(self, tree: str) -> bool:
        """Whether to check the next response."""
        if tree != "lxml":
            self._add("html5_responses")
            return False
        if not next(self._responses):
            return False
        self._add("responses")
        self._add("differences", 0)  # so that finding none can be told from not looking
        return True

    def chooses_text(self) -> bool:
        """Whether to check the next selector that is made from a str and from no known response."""
        return next(self._texts)

    def confirm_drop(self, request: Request, would_scrapy_drop: Callable[[], bool]) -> bool:
        """Whether a short cut may drop the request. For a share of them, Scrapy's code decides."""
        if not next(self._drops):
            return True
        self._add("drops")
        if would_scrapy_drop():
            return True
        self._add("differences")
        logger.warning("Difference on %s: a short cut would drop it. Scrapy decides.", request)
        return False

    def ask_engine(self, ask: Callable[[], Any]) -> Answer:
        return self._timed("streamhtml_seconds", ask)

    def ask_lxml(self, ask: Callable[[], Any]) -> Answer:
        return self._timed("lxml_seconds", ask)

    def _timed(self, stat: str, ask: Callable[[], Any]) -> Answer:
        started = time.perf_counter()
        answer = Answer.of(ask)
        self._add(stat, time.perf_counter() - started)
        return answer

    def count_query(self) -> None:
        self._add("queries")

    def compare(self, url: str, query: str, ours: Answer, theirs: Answer) -> bool:
        """Counts a query, and returns whether the engines agree on it."""
        self.count_query()
        return self.agree(url, query, ours, theirs)

    def agree(self, url: str, call: str, ours: Answer, theirs: Answer) -> bool:
        start = _first_difference(ours, theirs)
        if start is None:
            return True
        self._add("differences")
        logger.warning(
            "Difference on %s in %s: streamhtml gives %s and lxml gives %s. "
            "The spider gets lxml's.",
            url,
            call,
            *_describe(ours, theirs, start),
        )
        return False

    def sum_up(self) -> None:
        differences, skipped = self._totals["differences"], self._totals["html5_responses"]
        note = (
            f" It left out {skipped} responses with the html5 tree, which differs from lxml's on "
            "purpose."
        )
        if not self._totals["queries"] and not differences:
            logger.warning(
                "STREAMHTML_VERIFY compared nothing, because no query reached the engine on the "
                "%d responses that it chose. This crawl does not show that your items are the "
                "same.%s",
                self._totals["responses"],
                note if skipped else "",
            )
            return
        logger.log(
            logging.WARNING if differences else logging.INFO,
            "STREAMHTML_VERIFY compared %d queries on %d responses and found %d differences; "
            "streamhtml took %.3f s and lxml %.3f s.%s",
            self._totals["queries"],
            self._totals["responses"],
            differences,
            self._totals["streamhtml_seconds"],
            self._totals["lxml_seconds"],
            note if skipped else "",
        )

    def _add(self, stat: str, amount: Any = 1) -> None:
        self._totals[stat] += amount
        self._stats.inc_value(f"streamhtml/verify/{stat}", amount)


def _first_difference(ours: Answer, theirs: Answer) -> int | None:
    """The index at which two lists first differ, or 0 for other answers. None if they are the same.

    Nodes are serialized only up to there, since the engine may have far more than lxml.
    """
    if ours.error or theirs.error:
        return None if type(ours.error) is type(theirs.error) else 0
    if not (isinstance(ours.value, list) and isinstance(theirs.value, list)):
        return None if ours.value == theirs.value else 0
    common = _common_length(map(ours.show, ours.value), map(theirs.show, theirs.value))
    return None if common == len(ours.value) == len(theirs.value) else common


def _common_length(first: Iterable[Any], second: Iterable[Any]) -> int:
    return sum(takewhile(bool, map(eq, first, second)))


def _describe(ours: Answer, theirs: Answer, start: int) -> list[str]:
    """Both answers, with long ones cut down to where they first differ."""
    start = 0 if start < _SHOWN_ITEMS else start
    labels, texts = zip(_label_and_text(ours, start), _label_and_text(theirs, start), strict=True)
    first = 0
    if max(map(len, texts)) > _SHOWN_CHARACTERS:
        first = max(0, _common_length(*texts) - _CHARACTERS_BEFORE_DIFFERENCE)
    last = first + _SHOWN_CHARACTERS
    return [
        f"{label}{'...' if first else ''}{text[first:last]}{'...' if text[last:] else ''}"
        for label, text in zip(labels, texts, strict=True)
    ]


def _label_and_text(answer: Answer, start: int) -> tuple[str, str]:
    if answer.error:
        return "the error ", f"{type(answer.error).__name__}({str(answer.error)!r})"
    if not isinstance(answer.value, list):
        return "", repr(answer.value)
    shown = list(map(answer.show, answer.value[start : start + _SHOWN_ITEMS]))
    is_whole = len(shown) == len(answer.value)
    return "" if is_whole else f"{len(answer.value)} values, from index {start} on ", repr(shown)
