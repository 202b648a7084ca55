"""Holds the scores on a fixed part of the held-out sites, so that no change lowers them unseen."""

from itertools import islice

import pytest

from streamhtml import parse
from tests.support.articles import TREES
from tests.support.shared import needs
from training.dataset import SOURCES, read_pages
from training.metrics import Result, score

pytestmark = needs("articles")

#: The files take long to unpack, so only their first pages are read.
PAGES_OF_EACH_SOURCE = 400
#: As measured, less 0.002. Raise them when a change does.
FLOORS = {
    "mixed pages": 0.824,
    "news": 0.967,
    "snippets": 0.936,
    "title": 0.918,
    "authors": 0.653,
    "date": 0.894,
}


@pytest.fixture(scope="module")
def results():
    firsts = (islice(read_pages(source), PAGES_OF_EACH_SOURCE) for source in SOURCES)
    pages = [page for first in firsts for page in first if page.is_held_out]
    return {
        tree: {
            page: Result.of(parse(page.html, tree=tree, url=page.url).article()) for page in pages
        }
        for tree in TREES
    }


def test_the_scores_hold_and_the_trees_nearly_agree(results):
    for tree in TREES:
        scores = score(results[tree])
        assert scores.keys() == FLOORS.keys()
        assert {name: value for name, value in scores.items() if value < FLOORS[name]} == {}, tree
    first, second = (results[tree].values() for tree in TREES)
    same = [a.text.split() == b.text.split() for a, b in zip(first, second, strict=True)]
    assert sum(same) > 0.9 * len(same)
