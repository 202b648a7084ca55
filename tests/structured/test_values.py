"""structured_data() against extruct, and where it gives more than extruct does."""

import json
from random import Random

import pytest
from w3lib.html import get_base_url

from streamhtml import DocumentClosed, parse, parse_fragment
from tests.support import shared
from tests.support.effort import LONG
from tests.support.oracle import needs_libxml2_2_14
from tests.support.structured import URL, by_extruct, document, with_gaps_of

on_each_tree = pytest.mark.parametrize("tree", ["lxml", "html5"])
NOTHING = {"json-ld": [], "microdata": [], "opengraph": [], "twitter": []}


def read(html, syntax, **options):
    return parse(html, **options).structured_data()[syntax]


def block(text, media_type="application/ld+json"):
    return f'<script type="{media_type}">{text}</script>'


@needs_libxml2_2_14
@pytest.mark.parametrize(
    "path", shared.files("pages/*.html.gz") + shared.files("traces/*/*.html.gz")
)
def test_real_pages_give_what_extruct_gives(path):
    html = shared.unzip(path).decode(errors="replace")
    expected = by_extruct(html, get_base_url(html, URL))
    assert as_extruct_has_it(parse(html, tree="lxml", url=URL).structured_data(), expected)
    page = parse(html, url=URL)
    if path.name == "chi_buildings.html.gz":  # lxml misses the end of one of its items
        expected = by_extruct(page.html, get_base_url(html, URL))
    assert as_extruct_has_it(page.structured_data(), expected)


def as_extruct_has_it(found, expected):
    """extruct looks for Open Graph only in the head, so ours may go on where its list ends."""
    for graph in expected["opengraph"]:
        [ours] = found["opengraph"]
        assert graph["namespace"].items() <= ours["namespace"].items()
        assert graph["properties"] == ours["properties"][: len(graph["properties"])]
    return all(found[syntax] == expected[syntax] for syntax in ("json-ld", "microdata"))


@needs_libxml2_2_14
@pytest.mark.parametrize("seed", range(100 if LONG else 4))
def test_random_documents_give_what_extruct_gives(seed):
    rng, items = Random(seed), 0
    for _ in range(150):
        html, url = document(rng), rng.choice([URL, None])
        expected = by_extruct(html, url)
        items += len(expected["microdata"])
        for tree in "lxml", "html5":
            found = parse(html, tree=tree, url=url).structured_data()
            assert found.pop("twitter") == []
            # As JSON, so that the order of the keys counts too.
            assert json.dumps(with_gaps_of(expected, found)) == json.dumps(expected), (tree, html)
    assert items > 50


@on_each_tree
@pytest.mark.parametrize(
    "text",
    [
        '{"a": ["x\ny, ] // z"]}',
        '{"a": ["x\\ny, ] // z",],\n}',
        '// one\n{"a": /* "two */ ["x\ny, ] // z"]} // three',
        *(
            wrapper.replace("JSON", '{"a": ["x\\ny, ] // z"]}')
            for wrapper in (
                "<!--JSON-->",
                "\n<!--\nJSON\n//-->\n",
                "<!-- by <b>{a plugin}</b> -->\nJSON",
                "<![CDATA[JSON]]>",
                "//<![CDATA[\nJSON\n//]]>",
                "// <![CDATA[ JSON // ]]>",
                "/*<![CDATA[*/JSON/*]]>*/",
                "<!--//--><![CDATA[//><!--\nJSON\n//--><!]]>",
                "<![CDATA[[JSON]]]>",
                "\ufeff\xa0JSON;\n",
                "[JSON,]",
                "JSON,",
                "JSON\u200b",
                "JSON; // end",
                "JSON\n<!-- by a plugin -->",
                "/* <![CDATA[ */\nJSON;\n/* ]]> */",
            )
        ),
    ],
)
def test_json_ld_as_sites_write_it(text, tree, caplog):
    assert read(block(text), "json-ld", tree=tree) == [{"a": ["x\ny, ] // z"]}]
    assert not caplog.records


@pytest.mark.parametrize("gap", ["", "\n", ",", "; /* next */ "])
def test_a_block_may_have_several_values(gap):
    text = gap.join(['{"n": 1}', '[{"n": 2},]', '{"n": 3}'])
    assert read(block(text), "json-ld") == [{"n": 1}, {"n": 2}, {"n": 3}]


def test_an_apostrophe_may_be_escaped():
    assert read(block(r"""{"a": "it\'s \\' \\\'"}"""), "json-ld") == [{"a": r"it's \' \'"}]


@pytest.mark.parametrize(
    "text",
    [
        "{&quot;a&quot;:&quot;b &amp; c?d&amp;copy=1&quot;}",
        "&#123;&#34;a&#34;: &#x22;b &amp; c?d&amp;copy=1&#x22;,&#125;",
        "{&amp;quot;a&amp;quot;:&amp;quot;b &amp;amp; c?d&amp;amp;copy=1&amp;quot;}",
        '{"a": &quot;b & c?d&copy=1&quot;}',
    ],
)
def test_a_block_may_be_escaped_for_html(text):
    assert read(block(text), "json-ld") == [{"a": "b & c?d&copy=1"}]


def test_references_in_valid_json_stay():
    assert read(block('{"a": "&quot;"}'), "json-ld") == [{"a": "&quot;"}]


@on_each_tree
def test_meta_tags_are_read_wherever_they_stand(tree):
    data = parse(
        "<html prefix='a: urn:a'><meta name=twitter:card content=1><meta name=og:b content=2>"
        "<body><div><meta property=og:b content=3><meta property=twitter:b value=4></div>"
        "<meta property=a:c name=twitter:c content=5><meta name=twitter:d></html>"
        "<html><head><meta property=og:d content=6>",
        tree=tree,
    ).structured_data()
    [graph] = data["opengraph"]
    assert graph["properties"] == [("og:b", "3"), ("a:c", "5"), ("og:d", "6")]
    assert data["twitter"] == [("twitter:card", "1"), ("twitter:b", "4"), ("twitter:c", "5")]


def test_open_graph_may_be_written_with_name_throughout():
    [graph] = read("<meta name=og:title content=a><meta name=dc:title content=b>", "opengraph")
    assert graph["properties"] == [("og:title", "a")]


def test_the_type_of_a_block_is_read_as_a_media_type():
    types = ["Application/LD+JSON", " application/ld+json; charset=utf-8", "application/json", ""]
    html = "".join(block(f'{{"n": {number}}}', name) for number, name in enumerate(types))
    assert read(html + "<script>{}</script>", "json-ld") == [{"n": 0}, {"n": 1}]


@pytest.mark.parametrize(
    "broken",
    [
        *('{"a": "5" nails"}', '{"a": 1', "}", "{{ data }}", "[1 /*"),
        *('{"a": 1}, "b": 2}', '{"a": 1} {"b"', '{"a": 1} <!-- b --> {"c": 2}'),
    ],
)
def test_a_broken_block_is_reported_and_loses_no_other(broken, caplog):
    html = block('{"n": 1}') + block(broken) + block(" ") + block('{"n": 2}') + block(broken)
    assert read(html, "json-ld", url=URL) == [{"n": 1}, {"n": 2}]
    [record] = caplog.records
    assert (record.name, record.levelname) == ("streamhtml", "WARNING")
    assert URL in record.message
    assert "block 2: " in record.message
    assert "and 1 more" in record.message


@on_each_tree
def test_an_item_is_given_to_all_that_refer_to_it(tree):
    product = "<div itemscope itemref=brand></div>"
    brand = "<div id=brand itemprop=brand itemscope><b itemprop=name>Acme</b></div>"
    expected = {"properties": {"brand": {"properties": {"name": "Acme"}}}}
    assert read(product * 2 + brand, "microdata", tree=tree) == [expected, expected]


@on_each_tree
def test_a_cycle_of_references_ends_in_none(tree):
    html = (
        "<div id=a itemprop=a itemscope itemref=b></div>"
        "<div id=b itemprop=b itemscope itemref=a></div>"
    )
    assert read(html, "microdata", tree=tree) == [
        {"properties": {"b": {"properties": {"a": None}}}}
    ]


@pytest.mark.parametrize(
    ("url", "head", "href", "expected"),
    [
        (None, "", "x", "x"),
        (URL, "<base target=_top><base href=/c/><base href=/d/>", "x", "https://shop.example/c/x"),
        (None, "<base href=http://b.example/>", "x", "http://b.example/x"),
        (URL, "<base href=http://[>", "x", "https://shop.example/a/x"),
        ("http://me:secret@a.test/", "", "x", "http://a.test/x"),
        (URL, "", "http://[", "http://["),
        pytest.param(URL, f"<base href={'/b' * 1025}>", "x", "https://shop.example/a/x", id="long"),
    ],
)
def test_urls_follow_the_base_and_a_bad_one_stays_as_written(url, head, href, expected):
    html = f"{head}<p itemscope><a itemprop=url href={href}>"
    assert read(html, "microdata", url=url) == [{"properties": {"url": expected}}]


@on_each_tree
@pytest.mark.parametrize("scripting", [False, True])
def test_a_tracking_pixel_in_the_head_hides_no_open_graph(tree, scripting):
    html = (
        "<html><head><meta property=og:a content=1><noscript><img src=pixel></noscript>"
        "<meta property=og:b content=2></head><body><p>text"
    )
    [found] = read(html, "opengraph", tree=tree, scripting=scripting and tree == "html5")
    assert found["properties"] == [("og:a", "1"), ("og:b", "2")]


@on_each_tree
def test_a_node_gives_what_is_at_or_below_it_and_follows_references_out(tree):
    inside = block('{"n": 1}')
    page = parse(
        f"<meta property=og:title content=t>{block('[{}, 2]')}<b id=shop itemprop=shop>Acme</b>"
        f"<div itemscope><div itemprop=offer itemscope itemref=shop>{inside}text</div></div>"
        "<p itemscope>other</p>",
        tree=tree,
    )
    [offer] = page.css("[itemprop=offer]")
    assert offer.structured_data() == {
        "json-ld": [{"n": 1}],
        "microdata": [{"properties": {"shop": "Acme"}}],
        "opengraph": [],
        "twitter": [],
    }
    assert offer.children[0].structured_data() == NOTHING | {"json-ld": [{"n": 1}]}
    assert offer.children[1].structured_data() == NOTHING
    assert page.css("head")[0].structured_data()["opengraph"][0]["properties"] == [
        ("og:title", "t")
    ]


def test_fragments_empty_pages_and_closed_documents():
    fragment = parse_fragment("<td itemscope>a", context="tr")
    assert fragment.structured_data() == NOTHING | {"microdata": [{"value": "a"}]}
    assert parse("").structured_data() == parse("", tree="lxml").structured_data() == NOTHING
    fragment.close()
    with pytest.raises(DocumentClosed):
        fragment.structured_data()


def test_an_item_is_found_at_any_offset_and_in_any_case():
    for offset in range(600):
        assert read(" " * offset + "<p iTemSCope>", "microdata") == [{"value": ""}]
