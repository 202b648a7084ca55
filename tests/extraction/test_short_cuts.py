"""The paths that spare common input some work give parsel's answers on uncommon input."""

import gc
import random
import weakref
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import parsel
import pytest

from scrapy_streamhtml import Selector
from streamhtml import Query, count, every, first, parse, rows, tokenize
from tests.extraction.test_same_answers import assert_all_lanes_agree
from tests.support import queries
from tests.support.fields import field, in_chunks
from tests.support.older_libraries import parsel_runs
from tests.support.oracle import needs_libxml2_2_14
from tests.support.sanitizer import SANITIZED, trials
from tests.support.tokens import Collector, read

pytestmark = needs_libxml2_2_14


def test_a_tag_that_ends_in_a_quote_reads_as_it_does_byte_by_byte():
    """One byte at a time, no tag is ever read in one go."""
    for length in range(4 if SANITIZED else 6):
        for middle in product(" a=\"'>/", repeat=length):
            page = f'<p{"".join(middle)}">t">u<br>'
            assert list(tokenize(page)) == read(Collector(), list(page)).tokens, page


def test_quotes_and_angles_in_odd_places_wherever_a_chunk_ends():
    rng = random.Random(0)
    query = Query({"markup": every(xpath="//*"), "b": every("::attr(b)")})
    pieces = [*" \t\r\n\f\x01=\"'>/<", ' b="', '"', '">', '" ', "= ", "b", "x" * 31, "</p", "<p "]
    for _ in trials(1500):
        page = f'<p{"".join(rng.choices(pieces, k=rng.randint(1, 12)))}">t">{"u" * 70}'.encode()
        expected = assert_all_lanes_agree(rng, query, page)
        seam = rng.randrange(len(page) - 68)
        assert in_chunks(query, [page[:seam], page[seam:]]) == expected, (page, seam)


@pytest.mark.parametrize("seed", range(3))
def test_a_query_with_more_steps_than_a_word_has_bits(seed):
    rng = random.Random(seed)
    for idle in range(56, 68):
        fields = {f"idle {n}": count(xpath=f"/absent{n}") for n in range(idle)}
        query = Query({**fields, **{str(n): field(rng) for n in range(5)}})
        for _ in range(4):
            assert_all_lanes_agree(rng, query, queries.page(rng, 60).encode())


@pytest.mark.parametrize(
    "wanted",
    [
        every("b::text"),
        first("li + li ::text"),
        every(xpath="//b/following-sibling::text()[1]"),
        count(xpath="//li/node()[2]"),
        count(xpath="//b[preceding-sibling::node()[1][self::text()]]"),
        count(xpath="//b[count(preceding-sibling::node()) = 1]"),
        count("li:empty"),
        count("b:contains(ab)"),
        rows("li", {"own": first(xpath="text()"), "bold": first("b", text=True)}),
    ],
    ids=repr,
)
def test_text_is_ignored_only_while_nothing_needs_it(wanted):
    rng = random.Random(3)
    pieces = ["<li>", "</li>", "<b>", "</b>", "a", "b", "</q>", "<!--c-->", "<br>", "&amp;"]
    query = Query({"it": wanted})
    assert query.streamable
    for _ in trials(200):
        assert_all_lanes_agree(rng, query, "".join(["<ul>", *rng.choices(pieces, k=16)]).encode())


@pytest.mark.parametrize(
    "wanted",
    [
        *(
            count(css)
            for css in (":disabled", ":enabled", ":lang(en)", ":hover", "b:not(:focus *)")
        ),
        every(":has(:lang(fr)) > :lang(en)"),
        rows("div", {"inputs": count("input:lang(en)")}),
        count(xpath="//input[ancestor::div[1][@lang]]"),
        count(xpath="//node()[ancestor::*[@lang][1]/@disabled]"),
        count(xpath="//*[ancestor-or-self::legend[1]/parent::b]"),
    ],
    ids=repr,
)
def test_what_an_element_inherits_streams(wanted):
    if wanted.css and not parsel_runs(wanted.css):
        pytest.skip("the installed cssselect refuses the selector")
    rng = random.Random(4)
    names = ["fieldset", "fieldset", "legend", "div", "input", "optgroup", "option", "b"]
    attributes = ["", " disabled", " lang=en", " lang=FR disabled"]
    tags = [f"<{name}{each}>" for name in names for each in attributes]
    query = Query({"it": wanted})
    assert query.streamable
    for _ in trials(200):
        page = "".join(rng.choices(tags + [f"</{name}>" for name in names] * 2, k=30))
        assert_all_lanes_agree(rng, query, f"<body>{page}".encode())


def test_documents_that_share_the_pool_never_share_columns():
    def churn(seed):
        rng = random.Random(seed)
        kept = []
        for _ in trials(150):
            size = rng.choice([0, 7, 8, 1790, 2040, 2047, 2100, 5000, 33000]) + rng.randrange(4)
            page = f"<table>{seed}" * rng.randrange(2) + f"<p>{seed}" * size
            kept.append((parse(page, tree=rng.choice(["lxml", "html5"])), size))
            if len(kept) > 4:
                document, size = kept.pop(rng.randrange(len(kept)))
                assert document.xpath(f"count(//p[. = '{seed}'])") == [f"{size}.0"]
                document.close()

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(churn, range(3)))


def test_a_string_result_is_released_in_a_cycle_and_out_of_one():
    found = Selector(text="<p>a<p>b").css("::text")
    references = [weakref.ref(each) for each in found]
    cycle = [found.pop()]
    cycle.append(cycle)
    del found, cycle
    gc.collect()
    assert [reference() for reference in references] == [None, None]


def test_a_session_takes_every_kind_of_buffer_between_chunks_of_bytes():
    chunks = [b"<p>\xc3", bytearray(b"\xa9\xc3"), b"\xa9", memoryview(b"<p>a"), b"", b"b"]
    expected = parsel.Selector(b"".join(chunks).decode()).css("p::text").getall()
    query = Query({"it": every("p::text")})
    assert in_chunks(query, chunks) == {"it": expected}
    session = query.session(encoding="utf-8")
    session.feed(b"<p>abc")
    session.close()
    with pytest.raises(ValueError, match="is closed"):
        session.feed(b"<p>")
