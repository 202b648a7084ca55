from itertools import islice

import pytest
from parsel import Selector

from corpus import generate_feed, generate_page, written_pages

COMMON_SELECTORS = [
    "title::text",
    'meta[name="description"]::attr(content)',
    'meta[property="og:title"]::attr(content)',
    'link[rel="canonical"]::attr(href)',
    "h1 ::text",
    "h2::text",
    "img::attr(src)",
    "li > a::text",
    ".title::text",
    'div[class*="content"] p::text',
    'script[type="application/ld+json"]::text',
]


@pytest.mark.parametrize("page", [generate_page(0), written_pages()["product"]], ids=len)
def test_common_selectors_find_something(page):
    selector = Selector(page.decode())
    assert [css for css in COMMON_SELECTORS if not selector.css(css)] == []


@pytest.mark.parametrize("size", [20_000, 500_000])
def test_a_page_has_about_the_size_asked_for(size):
    assert size <= len(generate_page(size)) < size + 8_000


def test_the_seed_decides_the_page():
    assert generate_page(seed=1) == generate_page(seed=1) != generate_page(seed=2)


def test_a_feed_has_its_rows_however_it_is_chunked():
    feed = b"".join(generate_feed(50, chunk_size=7))
    assert feed == b"".join(generate_feed(50))
    assert len(Selector(feed.decode()).css("li.product")) == 50


def test_a_feed_without_a_row_count_goes_on():
    assert [len(chunk) for chunk in islice(generate_feed(chunk_size=999), 300)] == [999] * 300
