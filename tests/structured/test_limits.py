"""structured_data() on pages that would take quadratic or exponential work, or a deep stack."""

import subprocess
import sys

import pytest

from streamhtml import BudgetExceeded, Limits, ResultTooLarge, parse
from tests.support.sanitizer import slow_when_sanitized

on_each_tree = pytest.mark.parametrize("tree", ["lxml", "html5"])
MANY = 30_000


def block(text):
    return f"<script type=application/ld+json>{text}</script>"


def fan_out(count):
    return "<p itemscope itemref=a></p>" * count + "<div id=a>" + "<i itemprop=a>x</i>" * count


TOO_LARGE = {
    "two names at each level": '<div itemscope itemprop="a b">' * 100,
    "two references at each level": "".join(
        f'<p id={n} itemprop=a itemscope itemref="{n + 1} {n + 1}"></p>' for n in range(100)
    ),
    "many references to many properties": fan_out(2000),
    "nameless properties": fan_out(2000).replace("itemprop=a", "itemprop"),
    "text at each level": "<div itemscope>" + "<div itemprop=a>text" * 3000,
    "many names for a long text": f'<p itemscope><b itemprop="{"a " * 2000}">{"x" * 2000}',
    "a long base": f"<base href=/{'x' * 2000}/><p itemscope>" + "<link itemprop=a href=b>" * 999,
    "many small JSON values": block("[" + "[]," * 50_000 + "1]"),
    "a long JSON string": block(f'["{"x" * 2_000_000}"]'),
    "many Twitter cards": "<meta name=twitter:a content>" * 50_000,
    "a long Open Graph value": f"<meta property=og:title content={'x' * 2_000_000}>",
}


@on_each_tree
@pytest.mark.parametrize("name", TOO_LARGE)
def test_max_result(name, tree):
    document = parse(TOO_LARGE[name], tree=tree, limits=Limits(max_result=1_000_000))
    with pytest.raises(ResultTooLarge):
        document.structured_data()


def test_a_result_that_doubles_at_each_level_is_refused_by_default():
    with pytest.raises(ResultTooLarge):
        parse(TOO_LARGE["two references at each level"]).structured_data()


@pytest.mark.parametrize(
    "html", [fan_out(3000), block("[" + "[1]," * 20_000 + "]") * 50], ids=["microdata", "json-ld"]
)
@slow_when_sanitized
def test_the_budget(html):
    document = parse(html, limits=Limits(budget=0.05))
    with pytest.raises(BudgetExceeded):
        document.structured_data()


@on_each_tree
@pytest.mark.parametrize(
    "html",
    [
        "<div itemscope itemprop=a>" * MANY + "end",
        "".join(f"<p id={n} itemprop=a itemscope itemref={n + 1}>end</p>" for n in range(MANY)),
    ],
    ids=["nested", "referred"],
)
def test_items_go_to_any_depth(html, tree):
    [item] = parse(html, tree=tree).structured_data()["microdata"]
    for _ in range(MANY - 1):
        item = item["properties"]["a"]
    assert item == {"value": "end"}


@on_each_tree
def test_nested_properties_are_not_each_walked(tree):
    html = "<div itemscope>" + "<div itemprop=a>" * 200_000 + "x"
    found = parse(html, tree=tree).structured_data()["microdata"]
    assert found == [{"properties": {"a": ["x"] * 200_000}}]


@on_each_tree
def test_prefixes_are_read_once_however_many_heads_there_are(tree):
    prefixes = " ".join(f"p{n}: urn:{n}" for n in range(5000))
    html = f"<html prefix='{prefixes}'>" + "<head><meta property=og:a content=b></head>" * 5000
    [graph] = parse(html, tree=tree).structured_data()["opengraph"]
    assert (len(graph["namespace"]), len(graph["properties"])) == (5001, 5000)


def test_a_reference_does_not_walk_its_target():
    html = "<p itemscope itemref=a></p>" * MANY + "<div id=a>" + "<br>" * 500_000
    found = parse(html + "<b itemprop=a>x").structured_data()["microdata"]
    assert found == [{"properties": {"a": "x"}}] * MANY


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("[" * 201 + "1" + "]" * 201, "nested more than 200 deep"),
        ('/* " */' + '{"a":' * 100_000, "nested more than 200 deep"),
        ('"' + '\\"' * 400_000, "Unterminated string"),
        ("[" + "/* " * 300_000, "Expecting value"),
        ("<!--" * 200_000 + "x" + " ;" * 90_000, "Expecting value"),
        (f'["{"x" * 1_000_000}",]', "block 1"),
    ],
    ids=["deep", "deep after a comment", "open string", "open comments", "wrappers", "long"],
)
def test_json_past_a_limit_is_left_out_and_reported(text, reason, caplog):
    html = block(text) + block("[" * 200 + "1" + "]" * 200)
    assert len(parse(html).structured_data()["json-ld"]) == 1
    assert reason in caplog.text


def test_the_lenient_library_is_imported_only_when_it_is_needed():
    program = f"""if True:
        import sys, streamhtml
        streamhtml.parse({block("[1]")!r}).structured_data()
        assert "jsonc" not in sys.modules
        streamhtml.parse({block("[1,]")!r}).structured_data()
        assert "jsonc" in sys.modules
    """
    subprocess.run([sys.executable, "-c", program], check=True)
