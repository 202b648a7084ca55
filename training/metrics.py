"""Scores results by the metric that each source of pages uses."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from statistics import fmean, harmonic_mean
from typing import NamedTuple

from streamhtml import Article
from training.dataset import Page

_words = re.compile(r"\w+").findall
_JOINING_WORDS = {"by", "von", "and", "und"}


class Result(NamedTuple):
    text: str
    title: str | None = None
    author: str | None = None
    date: str | None = None

    @classmethod
    def of(cls, article: Article) -> "Result":
        return cls(article.text, article.title, "; ".join(article.authors), article.date)


Pairs = list[tuple[Page, Result]]


def word_f1(pairs: Pairs) -> float:
    """The mean F1 of the pages' bags of words."""
    scores = []
    for page, result in pairs:
        got, wanted = (
            Counter(_words(result.text.lower())),
            Counter(_words((page.text or "").lower())),
        )
        count = got.total() + wanted.total()
        scores.append(2 * (got & wanted).total() / count if count else 1)
    return fmean(scores)


def shingle_f1(pairs: Pairs) -> float:
    """The F1 of the mean precision and the mean recall of runs of four words."""
    precisions, recalls = [], []
    for page, result in pairs:
        got, wanted = _shingles(result.text), _shingles(page.text or "")
        both = (got & wanted).total()
        precisions += [both / got.total()] if got else []
        recalls += [both / wanted.total()] if wanted else []
    return harmonic_mean([fmean(precisions or [0]), fmean(recalls)])


def snippet_f1(pairs: Pairs) -> float:
    """The F1 over all pages of finding the wanted snippets and not the unwanted ones."""
    kept = leaked = wanted = 0
    for page, result in pairs:
        text = " ".join(result.text.split())
        kept += _count_in(text, page.wanted or [])
        leaked += _count_in(text, page.unwanted or [])
        wanted += len(page.wanted or [])
    return 2 * kept / (kept + leaked + wanted)


def title_accuracy(pairs: Pairs) -> float:
    return fmean(_plain(result.title) == _plain(page.title) for page, result in pairs if page.title)


def author_accuracy(pairs: Pairs) -> float:
    """The same words, in any order."""
    return fmean(
        set(_plain(result.author)) ^ set(_plain(page.author)) <= _JOINING_WORDS
        for page, result in pairs
        if page.author
    )


def date_accuracy(pairs: Pairs) -> float:
    return fmean(result.date == page.date for page, result in pairs if page.date)


#: Each score's metric and sources. Metadata is not judged on WCXB, whose scripts were removed.
SCORES: dict[str, tuple[Callable[[Pairs], float], tuple[str, ...]]] = {
    "mixed pages": (word_f1, ("wcxb",)),
    "news": (shingle_f1, ("readability",)),
    "snippets": (snippet_f1, ("trafilatura",)),
    "title": (title_accuracy, ("trafilatura",)),
    "authors": (author_accuracy, ("trafilatura",)),
    "date": (date_accuracy, ("trafilatura", "htmldate")),
}


def score(results: Mapping[Page, Result]) -> dict[str, float]:
    """Leaves out a score that none of the pages is for."""
    return {
        name: metric(pairs)
        for name, (metric, sources) in SCORES.items()
        if (pairs := [pair for pair in results.items() if pair[0].source in sources])
    }


def _shingles(text: str) -> Counter[tuple[str, ...]]:
    words = _words(text)
    return Counter(tuple(words[i : i + 4]) for i in range(max(1, len(words) - 3)) if words)


def _count_in(text: str, snippets: Iterable[str]) -> int:
    return sum(" ".join(snippet.split()) in text for snippet in snippets)


def _plain(value: str | None) -> list[str]:
    text = unicodedata.normalize("NFKC", html.unescape(value or ""))
    return _words(text.replace("\xad", "").casefold())
