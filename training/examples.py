"""A page as the trainer sees it: its blocks, what each should score, and how much that matters."""

from functools import cache
from math import inf
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

import streamhtml
from streamhtml._article import reading
from streamhtml._article.outline import Outline
from streamhtml._article.words import Lexicon
from streamhtml._dom.arena import Arena
from streamhtml._dom.editing import drop
from training.alignment import shares_in, words_of
from training.dataset import Page

Floats = NDArray[np.float64]

FOLDS = 5
#: A page is not used if less of its label than this is in its markup.
LEAST_FOUND = 0.6
#: A page's content weighs about 1 in all. These bound the weight of a block and of the whole page.
HEAVIEST_BLOCK, HEAVIEST_PAGE = 0.25, 3.0
SNIPPET_WEIGHT = 0.05
NEWS_WEIGHT = 2.0
UNSURE = 0.5
#: How many words a shortened article keeps, and how much it weighs beside the whole one.
SHORTENED_WORDS, SHORTENED_WEIGHT = (40, 250), 0.5

DOCUMENT = 0
NO_WORDS = Lexicon(())


class Example:
    """`targets` and `weights` have a value for each block. An unlabelled block weighs nothing."""

    def __init__(self, page: Page, arena: Arena) -> None:
        self.page = page
        self.fold = page.group(FOLDS, "fold")
        self.reading = reading.Page(arena, DOCUMENT, inf)
        self._arena = arena
        outline = self.outline(NO_WORDS)
        blocks = outline.blocks_for_training()
        self.texts = [" ".join(text.split()) for text, _ in blocks]
        self.nodes = [node for _, node in blocks]
        self.parts = outline.parts_for_training(NO_WORDS)
        self.sizes = np.array([len(words_of(text)) for text in self.texts], float)
        self.targets: Floats = np.zeros(len(blocks))
        self.weights: Floats = np.zeros(len(blocks))
        self.is_fully_labelled = False
        self.is_shortened = False

    @classmethod
    def labelled(cls, page: Page) -> "Example":
        example = cls(page, streamhtml.parse(page.html, tree="lxml", url=page.url)._arena())
        if page.id in _news_labels():
            body, unsure = _news_labels()[page.id]
            targets = [
                _is_in(node, body) or UNSURE * _is_in(node, unsure) for node in example.nodes
            ]
            example._label_all(targets, NEWS_WEIGHT)
        elif page.source == "wcxb" and page.text:
            targets, found = shares_in(example.texts, page.text)
            if found > LEAST_FOUND:
                example._label_all(targets, 1)
        if page.source == "trafilatura":
            example._label_snippets(page.wanted or [], 1)
            example._label_snippets(page.unwanted or [], 0)
        return example

    def shortened(self, rng: Random) -> "Example | None":
        """The same article with only its first few paragraphs, or None if it is no article.

        The worst mistakes are on short articles among long teasers or comments, and the labelled
        pages have few of those.
        """
        is_news = self.page.id in _news_labels()
        if not self.is_fully_labelled or not (is_news or self.page.page_type == "article"):
            return None
        content = np.cumsum(self.targets * self.sizes)
        start = int(np.searchsorted(content, rng.randint(*SHORTENED_WORDS))) + 1
        end = int(np.searchsorted(content, content[-1])) + 1
        arena, dropped_until = self._arena.copy(), start
        for first, last, _, node in self.parts:
            if dropped_until <= first and last <= end:
                drop(arena, node)
                dropped_until = last
        if dropped_until == start:
            return None
        short = Example(self.page, arena)
        short.is_shortened = True
        targets = dict(zip(self.nodes, self.targets, strict=True))
        weight = SHORTENED_WEIGHT * (NEWS_WEIGHT if is_news else 1)
        short._label_all([targets.get(node, UNSURE) for node in short.nodes], weight)
        return short

    def outline(self, lexicon: Lexicon) -> Outline:
        return Outline(self.reading.markup, DOCUMENT, lexicon)

    def _label_all(self, targets: list[float], weight: float) -> None:
        """A block weighs about as much as a mistake on it would lower the page's F1."""
        self.is_fully_labelled = True
        self.targets = np.array(targets, float)
        weights = np.minimum((self.sizes + 2) / (self.targets @ self.sizes + 100), HEAVIEST_BLOCK)
        self.weights = weight * weights / max(1, weights.sum() / HEAVIEST_PAGE)

    def _label_snippets(self, snippets: list[str], target: int) -> None:
        for snippet in (" ".join(snippet.split()) for snippet in snippets):
            found = [index for index, text in enumerate(self.texts) if snippet in text]
            if self.is_fully_labelled:
                if len(found) == 1 and self.targets[found[0]] == UNSURE:
                    self.targets[found] = target
            # Of a wanted snippet's several places, any one may be the content.
            elif len(found) == 1 or (found and not target):
                self.targets[found] = target
                self.weights[found] = SNIPPET_WEIGHT / len(found)


@cache
def _news_labels() -> dict[str, tuple[list[range], list[range]]]:
    lines = Path(__file__).with_name("news_labels.tsv").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {page: (_ranges(body), _ranges(unsure)) for page, body, unsure in rows}


def _ranges(written: str) -> list[range]:
    pairs = (pair.split("-") for pair in written.split() if pair != "-")
    return [range(int(first), int(last) + 1) for first, last in pairs]


def _is_in(node: int, ranges: list[range]) -> bool:
    return any(node in each for each in ranges)
