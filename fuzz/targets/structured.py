"""Structured data can be written as JSON, and the lxml tree's microdata is what extruct finds."""

import json
from contextlib import suppress
from random import Random

from extruct.w3cmicrodata import MicrodataExtractor

from fuzz.inputs import pack, unpack
from fuzz.parity import stock_selector
from streamhtml import LimitExceeded, Limits, parse
from tests.support.soup import soup
from tests.support.structured import URL, document, with_gaps_of

DICTIONARY = "html.dict"
LIMITS = Limits(max_result=1_000_000)
BLOCK = '<script type=application/ld+json>//<![CDATA[\n{"a": [1, "\\"",], /* b */}//]]></script>'
GRAPH = """<script type=application/ld+json>[{"@type": "A", "@id": "#a", "b": {"@id": "#b"}},
    {&quot;@id&quot;: "#b", "a": [{"@id": "#a"}]}]</script><meta name=twitter:a content=b>"""
SCRIPT = r"""<script>a = /x=/ + `${b}`; window["x"] = y = {a: [!0,, .5], 1: '\u{41}\ud83d', /* c */
    b: JSON.parse("[1]"), c: void 0}</script>"""
#: extruct ignores <base>, and lxml takes the name of a link for its id.
NOT_COMPARED = "base, a[name]"


def example(rng: Random) -> bytes:
    page = document(rng)
    cut = rng.randrange(len(page))
    return pack(rng, page[:cut] + rng.choice([soup(rng, 5), BLOCK, GRAPH, SCRIPT]) + page[cut:])


def check(data: bytes) -> None:
    _, page = unpack(data)
    with suppress(LimitExceeded):
        on_html5 = parse(page, encoding="utf-8", url=URL, limits=LIMITS)
        for node in [on_html5.root, *on_html5.root.descendants][:30]:
            json.dumps(node.structured_data())
            json.dumps(node.schema_objects())
        try:
            data = on_html5.script_data("x")
        except ValueError as error:
            assert str(error).startswith("script_data() cannot read")  # noqa: PT017
        else:
            json.dumps(data)

        on_lxml = parse(page, tree="lxml", encoding="utf-8", url=URL, limits=LIMITS)
        stock = stock_selector(page)
        if stock is None or len(on_lxml.xpath("/*")) != 1 or on_lxml.css(NOT_COMPARED):
            return
        found = on_lxml.structured_data()["microdata"]
        try:
            expected = MicrodataExtractor().extract_items(stock.root, URL)
        except ValueError:  # a bad URL, or a control character in a text
            return
        assert with_gaps_of(expected, found) == expected
