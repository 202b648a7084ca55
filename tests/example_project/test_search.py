import json

from example_project.search_pages import search
from tests.support.crawl import finish, start_scrapy
from tests.support.shared import PROJECT


def search_for(site, *arguments):
    process = start_scrapy(
        *("crawl", "search", "--output=-:jsonl", *arguments),
        cwd=PROJECT / "example_project",
        settings={"SHOP_URL": site.url()},
    )
    return {item.pop("term"): item for item in map(json.loads, finish(process).splitlines())}


def test_the_four_kinds_of_page_are_told_apart(serve):
    kettles = [
        {"name": "Copper Kettle", "price": "49.00"},
        {"name": "Steel Kettle", "price": "24.95"},
    ]
    assert search_for(serve({"/search": search})) == {
        "kettle": {"outcome": "results", "results": kettles},
        "unicorn": {"outcome": "empty"},
        '12" pan': {"outcome": "error", "message": "The search failed: a quote is not closed."},
        "voucher": {"outcome": "unexpected", "heading": "Sign in"},
    }


def test_a_term_stays_text_in_the_url_and_on_the_page(serve):
    found = search_for(serve({"/search": search}), "-a", "terms=k & s,É,<p class=error>")
    assert found == {
        "k & s": {
            "outcome": "results",
            "results": [{"name": "Oak & Slate Tray", "price": "31.50"}],
        },
        "É": {"outcome": "results", "results": [{"name": "Bouclé Cushion", "price": "18.99"}]},
        "<p class=error>": {"outcome": "empty"},
    }
