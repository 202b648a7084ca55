"""Turns a page's labelled text into a label for each of its blocks."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

#: Shorter runs of words are too likely to be found by chance.
RUN = 4
#: How many places are tried for a run that the page repeats.
PLACES = 12

words_of = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+").findall


def shares_in(blocks: Sequence[str], label: str) -> tuple[list[float], float]:
    """The share of each block's words that are in the label, and the share of the label found.

    Each word of the label is found once, so a teaser that repeats a sentence does not count.
    """
    split = [words_of(block.lower()) for block in blocks]
    page = [word for words in split for word in words]
    wanted = words_of(label.lower())
    is_found, gaps = _align(page, wanted)
    shares, start = [], 0
    for words in split:
        end = start + len(words)
        count = sum(is_found[start:end])
        if words and not count and _fills_a_gap(words, start, gaps):
            count = len(words)
        shares.append(count / len(words) if words else 0.0)
        start = end
    return shares, sum(is_found) / max(len(wanted), 1)


#: Words of the label that are in no run, and where in the page the runs around them end and start.
Gap = tuple[list[str], int, int]


def _align(page: list[str], wanted: list[str]) -> tuple[list[bool], list[Gap]]:
    places = defaultdict(list)
    for index in range(len(page) - RUN + 1):
        places[tuple(page[index : index + RUN])].append(index)
    is_found = [False] * len(page)

    def length_at(place: int, start: int) -> int:
        length, most = 0, min(len(page) - place, len(wanted) - start)
        while (
            length < most
            and page[place + length] == wanted[start + length]
            and not is_found[place + length]
        ):
            length += 1
        return length

    gaps: list[Gap] = []
    missed: list[str] = []
    position = start = 0
    while start < len(wanted):
        candidates = places.get(tuple(wanted[start : start + RUN]), [])
        first = bisect_left(candidates, position)
        nearest = candidates[first : first + PLACES] + candidates[:first][-PLACES:]
        place = max(nearest, key=lambda each: length_at(each, start), default=0)
        if nearest and (length := length_at(place, start)) >= RUN:
            is_found[place : place + length] = [True] * length
            if missed:
                gaps.append((missed, position, place))
            position, start, missed = place + length, start + length, []
        else:
            missed.append(wanted[start])
            start += 1
    return is_found, [*gaps, (missed, position, position + 50)]


def _fills_a_gap(words: list[str], start: int, gaps: list[Gap]) -> bool:
    """Whether a short block, such as a heading, is in the label at its place. It uses them up."""
    for missed, after, before in gaps:
        if after <= start < before:
            for index in range(len(missed) - len(words) + 1):
                if missed[index : index + len(words)] == words:
                    del missed[index : index + len(words)]
                    return True
    return False
