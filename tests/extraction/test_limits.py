"""Each limit just below and just above, however the page is split."""

import random

import pytest

from streamhtml import (
    BudgetExceeded,
    InputTooLarge,
    Limits,
    Query,
    TokenTooLarge,
    TooDeep,
    TooManyNodes,
    count,
    every,
    first,
    rows,
)
from tests.support.fields import in_chunks, on_each_lane
from tests.support.soup import split

ON_DOM = count(xpath="//b/..")


@pytest.mark.parametrize(
    ("field", "page", "error", "needed"),
    [
        (count("b"), "<b>" * 50, TooDeep, 52),
        (ON_DOM, "<b>" * 50, TooDeep, 52),
        (count("b"), f"<b id={'a' * 93}>", TokenTooLarge, 100),
        (first("b::text"), f"<b>{'é' * 50}</b>", TokenTooLarge, 100),
        (first("b"), f"<b>{'a' * 93}</b>", TokenTooLarge, 100),
        (every("b", text=True), f"<b>{'a' * 50}<i>{'a' * 50}</i></b>" * 3, TokenTooLarge, 100),
        (count(xpath="//b[string-length() > 1]"), f"<b>{'a' * 100}</b>", TokenTooLarge, 100),
        (ON_DOM, "<b>é" * 20, InputTooLarge, 100),
        (ON_DOM, "<b></b>" * 50, TooManyNodes, 52),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_page_passes_at_the_limit_and_fails_below_it(field, page, error, needed):
    rng = random.Random(0)
    page = page.encode()
    expected = Query({"it": field}).extract(page)
    enough, tight = (
        Query({"it": field}, limits=Limits(**{error.name: limit})) for limit in (needed, needed - 1)
    )
    assert enough.extract(page) == expected
    with pytest.raises(error):
        tight.extract(page)
    for _ in range(20):
        assert in_chunks(enough, split(rng, page)) == expected
        with pytest.raises(error):
            in_chunks(tight, split(rng, page))


def test_a_stream_is_bounded_only_in_what_it_holds():
    fields = {
        "long": count("p:contains(needle)"),
        "short": count(xpath="//p[.='a']"),
        "rows": rows("p", {"b": first("b::text")}),
    }
    query = Query(fields, limits=Limits(max_input=1, max_nodes=1, max_token=20))
    page = f"<p>{'hay ' * 9999}<b>needle</b></p><p>a</p>"
    assert query.extract(page) == {"long": 1, "short": 1, "rows": [{"b": "needle"}, {"b": None}]}


def test_a_page_that_is_kept_is_refused_as_soon_as_it_is_too_long():
    session = Query({"it": ON_DOM}, limits=Limits(max_input=10)).session()
    with pytest.raises(InputTooLarge):
        session.feed(b"<b>" * 4)


@on_each_lane
def test_the_budget_ends_a_query(query_on_lane):
    query = query_on_lane({"it": count("p:has(b)")}, limits=Limits(budget=1e-6))
    with pytest.raises(BudgetExceeded) as caught:
        query.extract(b"<p><b>a</b></p>" * 99_999)
    assert caught.value.budget == 1e-6
