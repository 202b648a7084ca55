"""The tokenizer looks for NULs only a little ahead of where it reads, and must miss none."""

import random

import parsel
import pytest

from streamhtml import Limits, Query, every, parse
from tests.support.fields import in_chunks
from tests.support.oracle import needs_libxml2_2_14
from tests.support.sanitizer import trials

pytestmark = needs_libxml2_2_14

ROOTS = Query({"roots": every(xpath="/*")})
#: Each is longer than the tokenizer looks ahead.
LONG = [
    "x" * 2500,
    "<b>x</b>" * 320,
    f"<script>{'a<b;' * 630}</script>",
    f"<script><!--{'a<b;' * 630}--></script>",
    f"<!--{'x' * 2500}-->",
    f'<p title="{"x" * 2500}">',
    f"<p title='{'x' * 2500}'>",
]
SHORT = ["<script>a</script>", "<title>&amp;</TITLE >", "<a href='x'>", "&eacute;é\r\n", "<!--c-->"]


def assert_reads_as_parsel(page, seam):
    expected = parsel.Selector(page.decode(errors="replace")).xpath("/*").getall()
    assert [
        node.html for node in parse(page, tree="lxml", encoding="utf-8").xpath("/*")
    ] == expected
    assert ROOTS.extract(page, encoding="utf-8") == {"roots": expected}
    assert in_chunks(ROOTS, [page[:seam], page[seam:]]) == {"roots": expected}


@pytest.mark.parametrize("long", LONG, ids=lambda markup: markup[:12])
def test_a_nul_at_each_place_around_the_end_of_a_long_token(long):
    page = f"<body>{long}{''.join(SHORT)}".encode()
    for place in range(len(long) - 12, len(page)):
        assert_reads_as_parsel(page[:place] + b"\0" + page[place:], place - place % 3)


def test_nuls_anywhere_in_long_pages():
    for seed in trials(400):
        rng = random.Random(seed)
        page = bytearray(f"<body>{''.join(rng.choices(LONG + SHORT * 2, k=6))}.".encode())
        for _ in range(rng.randint(1, 4)):
            page.insert(rng.randrange(len(page)), 0)
        assert_reads_as_parsel(bytes(page), rng.randrange(len(page)))


@pytest.mark.parametrize("page", ["\ufeff\0", "\0\ufeffa", "\ufeff\0\ufeffa", "\ufeffa\0b"])
def test_a_byte_order_mark_is_looked_for_once_the_nuls_are_gone(page):
    expected = parsel.Selector(page).xpath("/*").getall()
    assert [root.html for root in parse(page, tree="lxml").xpath("/*")] == expected
    assert ROOTS.extract(page) == {"roots": expected}


@pytest.mark.parametrize("rest", ["", "\0", "\0;"])
def test_max_token_does_not_apply_to_a_trees_text_before_a_nul_or_the_end(rest):
    page = f"<p>&#{'0' * 200}65{rest}"
    assert parse(page, tree="lxml", limits=Limits(max_token=100)).text == "A"
