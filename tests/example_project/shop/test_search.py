import json

import pytest

from example_project.demo_site import shop
from example_project.shop.spiders.search import SearchSpider
from example_project.web import listening
from tests.support.crawl import finish, start_scrapy
from tests.support.shared import PROJECT


@pytest.fixture(scope="module")
def found():
    """The items of one crawl, by search term."""
    with listening(shop(products=0)) as site:
        process = start_scrapy(
            *("crawl", "search", "--output=-:jsonl"),
            *("-a", f"terms={SearchSpider.terms},k & s,É,<p class=error>"),
            cwd=PROJECT / "example_project",
            settings={"SHOP_URL": site},
        )
        lines = finish(process).splitlines()
    return {item.pop("term"): item for item in map(json.loads, lines)}


def test_the_four_kinds_of_page_are_told_apart(found):
    kettles = [
        {"name": "Copper Kettle", "price": "49.00"},
        {"name": "Steel Kettle", "price": "24.95"},
    ]
    assert {term: found[term] for term in SearchSpider.terms.split(",")} == {
        "kettle": {"outcome": "results", "results": kettles},
        "unicorn": {"outcome": "empty"},
        '12" pan': {"outcome": "error", "message": "The search failed: a quote is not closed."},
        "voucher": {"outcome": "unexpected", "heading": "Sign in"},
    }


def test_a_term_stays_text_in_the_url_and_on_the_page(found):
    assert {term: found[term] for term in ("k & s", "É", "<p class=error>")} == {
        "k & s": {
            "outcome": "results",
            "results": [{"name": "Oak & Slate Tray", "price": "31.50"}],
        },
        "É": {"outcome": "results", "results": [{"name": "Bouclé Cushion", "price": "18.99"}]},
        "<p class=error>": {"outcome": "empty"},
    }
