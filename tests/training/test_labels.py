import pytest

from training.alignment import shares_in
from training.dataset import Page
from training.metrics import Result, score

FIRST, SECOND = "The boat sails at nine tonight.", "It returns before the sun is up."


def page_of(source, **labels):
    empty = dict.fromkeys("url page_type text wanted unwanted title author date".split())
    return Page(**{"id": f"{source}/1", "site": "a.test", "html": "", **empty, **labels})


def test_a_label_is_found_once_and_in_its_place():
    blocks = ["Fares", "Home", FIRST, "Fares", SECOND, "Read more", FIRST]
    shares, _ = shares_in(blocks, f"{FIRST}\nfares\n{SECOND}")
    assert shares == [0, 0, 1, 1, 1, 0, 0]


def test_the_share_of_a_label_that_is_on_the_page():
    assert shares_in([FIRST], f"{FIRST} {FIRST}") == ([1], 0.5)


def test_namesakes_are_on_the_same_side_of_the_split():
    sites = [f"site{number}" for number in range(50)]
    sides = [
        [page_of("wcxb", site=site + end).is_held_out for site in sites] for end in (".com", ".de")
    ]
    assert sides[0] == sides[1]
    assert 0 < sum(sides[0]) < 25


def test_each_source_is_scored_by_its_own_metric():
    labels = {"title": "A b!", "author": "Ann Lee and Bo", "date": "2026-03-02"}
    snippets = page_of("trafilatura", wanted=["a", "b"], unwanted=["c"], **labels)
    results = {
        page_of("wcxb", text="a b c"): Result("A"),
        page_of("readability", text="a b c d e"): Result("a b c d"),
        snippets: Result("a c", "a B", "Bo; Ann Lee", "2026-03-03"),
    }
    assert score(results) == pytest.approx(
        {"mixed pages": 0.5, "news": 2 / 3, "snippets": 0.5, "title": 1, "authors": 1, "date": 0}
    )
