import random

import parsel
import pytest

from streamhtml._dom.inspection import outer_html
from streamhtml._tree.lxml_builder import build_lxml_tree
from tests.support import shared
from tests.support.oracle import needs_libxml2_2_14
from tests.support.sanitizer import trials
from tests.support.soup import soup

pytestmark = needs_libxml2_2_14


def assert_same_tree(page):
    arena = build_lxml_tree(page)
    stock = parsel.Selector(text=page.decode("utf-8", "replace"), type="html")
    if stock.type == "html":  # Before 1.12, parsel takes a page such as "2" for JSON.
        assert outer_html(arena, arena.root_element) == stock.get(), page


@pytest.mark.parametrize("seed", range(5))
def test_tag_soup_nests_and_serializes_as_in_lxml(seed):
    rng = random.Random(seed)
    for _ in trials(2000):
        assert_same_tree(soup(rng).encode())


@pytest.mark.parametrize("seed", range(3))
def test_invalid_utf8_reads_as_if_it_were_decoded_first(seed):
    rng = random.Random(seed)
    strays = [b"\xc3", b"\xa9", b"\xe2\x80", b"\xed\xa0\x80", b"\xf0\x9f", b"\xff", b"\0", b"</x>"]
    for _ in trials(2000):
        page = bytearray(soup(rng, 10).encode())
        for _ in range(4):
            index = rng.randint(0, len(page))
            page[index:index] = b"".join(rng.choices(strays, k=rng.randint(1, 3)))
        assert_same_tree(bytes(page))


@pytest.mark.parametrize("path", shared.files("pages/*.html.gz"))
def test_real_pages_nest_and_serialize_as_in_lxml(path):
    assert_same_tree(shared.unzip(path))
