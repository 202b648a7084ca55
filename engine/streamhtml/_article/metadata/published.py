"""Chooses the day on which a page was published."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import islice

from streamhtml._article.metadata.dates import date_in_path, find_dates, has_number, read_date
from streamhtml._article.metadata.declared import MOST_VALUES, Declared
from streamhtml._article.metadata.shown import AT_THE_END, Passage, Shown
from streamhtml._article.vocabulary import hints

_BEST_METAS = ("article:published_time", "datepublished")
_PUBLISHED_META = re.compile(r"publi[sc]h?|pub.?(?:date|time)|issued|(?:sailthru.|citation_)date")
_VAGUE_META = re.compile(r"created|(?:^|[.:])date$")
#: A time in UTC that is the day before or the day after in much of the world.
_NEAR_MIDNIGHT = re.compile(r"T(?:0[0-7]|2[0-3]):[\d:.]+(?:Z|[+-]00:?00)")
_DATED = hints("time date published")
_UPDATED, _PUBLISHED = hints("updated"), hints("published")
_CAPTION = hints("caption figcaption")
_SAYS_UPDATED = re.compile(
    r"updat|modifi|edited|review|aktuali[sz]|geändert|bearbeitet|ac?tualiz|mis à jour|aggiorna"
    r"|bijgewerkt|uppdater|обновл|更新|수정",
    re.IGNORECASE,
)
_SAYS_PUBLISHED = re.compile(r"publi|post|written|started by|veröffentl|erstellt|опублик", re.I)
_NUMBER = re.compile(r"\d+")
#: A date that follows more words of a sentence is that of an event.
_MOST_WORDS_BEFORE = 3
#: Characters. In a longer line, a date is that of an event unless it opens the line.
_LONGEST_DATELINE = 120
_LONGEST_OPENING = 50
_ENDS_OPENING = re.compile(r"\)?\s*[-–—|:)]|\.\s")
#: A plain line counts as this much further from the headline than an element marked as a date.
_UNMARKED = 4


def choose_date(declared: Declared, shown: Shown) -> str | None:
    language = declared.language or ""
    for value in islice(_declared_values(declared), MOST_VALUES):
        if day := read_date(value, language):
            return _local_day(day, declared, shown) if _NEAR_MIDNIGHT.search(value) else day
    return next(filter(None, _other_days(declared, shown)), None)


def _declared_values(declared: Declared) -> Iterator[str]:
    metas = declared.tags.metas
    yield from declared.texts(declared.stories, "datePublished")
    yield from (metas[name][0] for name in _BEST_METAS if name in metas)
    yield from (values[0] for name, values in metas.items() if _PUBLISHED_META.search(name))
    yield from declared.texts(declared.pages, "datePublished")


def _local_day(day: str, declared: Declared, shown: Shown) -> str:
    """The day that the page shows its readers, if only the time zone can make it another."""
    for passage in _datelines(shown):
        if passage.distance >= AT_THE_END:
            break
        if local := _day_in_text(passage, declared.language or ""):
            gap = date.fromisoformat(local) - date.fromisoformat(day)
            return local if abs(gap.days) == 1 else day
    return day


def _other_days(declared: Declared, shown: Shown) -> Iterator[str | None]:
    language = declared.language or ""
    yield from map(date_in_path, declared.paths)
    for passage in _datelines(shown):
        yield _day_in_attributes(passage, declared) or _day_in_text(passage, language)
    vague = [
        *declared.texts(declared.stories, "dateCreated"),
        *declared.texts(declared.pages, "uploadDate"),
        *(values[0] for name, values in declared.tags.metas.items() if _VAGUE_META.search(name)),
        *declared.tags.times[:1],
    ]
    yield from (read_date(value, language) for value in vague[:MOST_VALUES])


def _datelines(shown: Shown) -> list[Passage]:
    lines = {line.block: line for line in shown.lines()}
    marked = [
        passage
        for passage in shown.marked(_DATED)
        if not _dates_something_else(passage, lines.get(passage.block))
    ]
    return sorted(
        [*marked, *(line for line in lines.values() if not _is_caption(line))],
        key=lambda passage: passage.distance + _UNMARKED * (passage.node is None),
    )


def _dates_something_else(element: Passage, line: Passage | None) -> bool:
    """Whether the words before an element say that it dates an update, or an event in the story."""
    if line is None or element.hints & _PUBLISHED:
        return False
    before, found, _ = line.marked_text.partition(element.marked_text)
    if not found:
        return False
    label = _NUMBER.split(before)[-1]
    if _SAYS_PUBLISHED.search(label):
        return False
    return bool(_SAYS_UPDATED.search(label)) or _is_in_sentence(line.text, len(before))


def _is_in_sentence(line: str, position: int) -> bool:
    return (
        line.endswith(".")
        and not _SAYS_PUBLISHED.search(line)
        and len(line[:position].split()) > _MOST_WORDS_BEFORE
    )


def _is_caption(line: Passage) -> bool:
    return bool(line.hints & _CAPTION) and len(line.text) > _LONGEST_OPENING


def _is_marked_as_update(passage: Passage) -> bool:
    return passage.hints & (_UPDATED | _PUBLISHED) == _UPDATED


def _day_in_attributes(passage: Passage, declared: Declared) -> str | None:
    if passage.node is None or _is_marked_as_update(passage):
        return None
    if _SAYS_UPDATED.search(passage.text, 0, _LONGEST_OPENING):
        return None
    for name in b"datetime", b"content", b"title":
        value = declared.markup.attribute(passage.node, name)
        if day := value and read_date(value, declared.language or ""):
            return day
    return None


def _day_in_text(passage: Passage, language: str) -> str | None:
    """The first date that is not said to be that of an update."""
    text = passage.text
    if not has_number(text):
        return None
    is_long = passage.node is None and len(text) > _LONGEST_DATELINE
    start = 0
    for found in find_dates(text[:_LONGEST_OPENING] if is_long else text, language):
        if is_long and not _ENDS_OPENING.match(text, found.end):
            break
        if passage.node is None and not is_long and _is_in_sentence(text, found.start):
            break
        if not (_is_marked_as_update(passage) or _SAYS_UPDATED.search(text, start, found.start)):
            return found.day
        start = found.end
    return None
