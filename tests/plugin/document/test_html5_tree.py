import pickle
import random
from contextlib import suppress

import pytest
from cssselect import SelectorError
from scrapy.linkextractors import LinkExtractor

from scrapy_streamhtml import ItemLoader, Selector, StreamHtmlResponse
from tests.support import queries, shared
from tests.support.sanitizer import slow_when_sanitized, trials
from tests.support.soup import soup

PAGE = """<!doctype html><?xml-model a?><!--top--><title>t</title><?php echo 1?>
<table><tr><td class=Tide id=First>06:10<td><a href=/next>é&nbsp;</a></table>
<svg viewBox="0 1"><clipPath id=c><use xlink:href=#a /></clipPath><style>a>b{}</style>
<foreignObject><input type=radio checked></foreignObject></svg><math definitionurl=u></math>
<template><p>later</template><script>a>b</script></html><!--end--><!--last-->"""


class Subclass(Selector):
    """Takes the paths that are written in Python."""


def selector(page, way):
    root = (Subclass if way == "subclass" else Selector)(text=page, tree="html5")
    if way == "handed over":
        assert root.root.tag == "html"
    return root


every_way = pytest.mark.parametrize("way", ["plain", "subclass", "handed over"])


@every_way
@pytest.mark.parametrize(
    ("kind", "query", "expected"),
    [
        ("xpath", "/html/body/table/tbody/tr/td[1]/text()", ["06:10"]),
        ("xpath", "//svg/@viewBox", ["0 1"]),
        ("xpath", "//svg[@viewBox='0 1']/clipPath/@id", ["c"]),
        ("xpath", "//*[local-name()='clipPath']/@id", ["c"]),
        ("xpath", "concat(name(//svg/*), ' ', name(//svg/@*))", ["clipPath viewBox"]),
        ("xpath", "//@*[name()='xlink:href']", ["#a"]),
        ("xpath", "//math/@definitionURL", ["u"]),
        ("xpath", "//input/@checked", [""]),
        ("xpath", "//processing-instruction('php')", ["<?php echo 1?>"]),
        ("xpath", "/processing-instruction()", ["<?xml-model a?>"]),
        ("xpath", "name(//head/processing-instruction())", ["php"]),
        ("xpath", "/comment()", ["<!--top-->", "<!--end-->", "<!--last-->"]),
        ("xpath", "count(/node())", ["5.0"]),
        ("css", "svg[viewBox] > clipPath::attr(id)", ["c"]),
        ("css", "svg::attr(viewBox)", ["0 1"]),
        ("css", "SVG::attr(viewbox)", ["0 1"]),
        ("css", r"use::attr(xlink\:href)", ["#a"]),
        ("css", "foreignObject > :checked", ['<input type="radio" checked="">']),
        ("css", "template p::text", ["later"]),
        ("css", "a", ['<a href="/next">é&nbsp;</a>']),
        ("css", "style, script", ["<style>a&gt;b{}</style>", "<script>a>b</script>"]),
        ("css", ".tide, #first", []),
    ],
)
def test_selectors_read_as_a_browsers_user_writes_them(way, kind, query, expected):
    assert getattr(selector(PAGE, way), kind)(query).getall() == expected


@every_way
def test_attrib_has_a_browsers_names(way):
    assert selector(PAGE, way).css("body").css("svg").attrib == {"viewBox": "0 1"}


@every_way
def test_names_match_in_any_case_only_in_this_tree(way):
    query = "//clippath/@ID | //TD[@CLASS='Tide'][1]/text()"
    found = selector(PAGE, way).xpath(query)
    assert found.getall() == ["06:10", "c"]
    assert "//clippath/@ID" in repr(found[0])
    assert Selector(text=PAGE).xpath(query).getall() == []


@every_way
def test_an_svg_name_finds_both_spellings_and_a_comparison_only_one(way):
    root = selector("<svg viewBox=1><clipPath id=2></svg><clipPath id=3 viewBox=4>", way)
    assert root.css("clipPath::attr(ID), [*|viewBox]::attr(viewBox)").getall() == list("1234")
    assert root.xpath("//*[name()='clipPath']/@id").getall() == ["2"]
    assert root.xpath("//*[local-name()='clippath']/@id").getall() == ["3"]
    assert root.xpath("concat('viewBox', $viewBox)", viewBox="!").get() == "viewBox!"
    with pytest.raises(ValueError, match=r"//clipPath\["):
        root.xpath("//clipPath[")


@every_way
def test_classes_and_ids_match_in_any_ascii_case_in_quirks_mode(way):
    page = "<div><p class='x Tide É' id=First>a"
    body = selector(page, way).css("div")
    assert body.css(".tIDE#fIRST:not(.X2)::text").getall() == ["a"]
    assert not body.css(".é, [class~=tide], [id=first]")
    assert not Selector(text=page).css(".tIDE")


@pytest.mark.parametrize(
    "make",
    [
        lambda page: Selector(page, tree="html5"),
        lambda page: Selector(body=page.encode("utf-8-sig"), tree="html5"),
        lambda page: Selector(body=page.encode("utf-16"), encoding="utf-16", tree="html5"),
        lambda page: Selector(response(page, tree="lxml"), tree="html5"),
        lambda page: Selector(response(page)),
    ],
)
def test_every_kind_of_input_gives_the_tree(make):
    page = '<?xml version="1.0"?><title>\0</title><table><td>a'
    assert make(page).css("head ::text, tbody ::text").getall() == ["\ufffd", "a"]


def response(page=PAGE, tree="html5", **options):
    url = "https://shop.example/"
    return StreamHtmlResponse(url, body=page, encoding="utf-8", tree=tree, **options)


def test_scripting_is_kept_by_copies_of_a_response():
    original = response("<p><noscript><img></noscript>", scripting=True)
    for copy in (original, original.replace(status=201), pickle.loads(pickle.dumps(original))):
        assert copy.css("noscript::text").getall() == ["<img>"]
    assert original.replace(scripting=False).css("noscript img")


def test_loaders_links_and_forms_see_the_tree():
    page = response(
        "<base href='/a/'><table><td><a href=b>c</a><form action=d><input name=e value=f>"
    )
    loader = ItemLoader(item={}, response=page)
    loader.add_css("link", "tbody a::text")
    assert loader.load_item() == {"link": ["c"]}
    assert page.follow(page.css("tbody a")[0]).url == "https://shop.example/a/b"
    links = LinkExtractor(restrict_css="tbody").extract_links(page)
    assert [link.url for link in links] == ["https://shop.example/a/b"]
    form = page.css("form")[0].root
    assert (form.action, form.form_values()) == ("https://shop.example/a/d", [("e", "f")])


def test_drops_before_and_after_a_handover_agree():
    root = Selector(text="<table><td>a<b>b</b>c<i>d</i>e", tree="html5")
    italic = root.css("i")[0]
    root.css("b").drop()
    assert root.css("td").get() == "<td>ac<i>d</i>e</td>"
    assert italic.root.getparent().text == "ac"
    italic.drop()
    assert root.css("td").get() == "<td>ace</td>"


def test_what_lxml_cannot_hold_is_substituted():
    root = selector('<p {{a}}="\x01" "b>c\fd<!--e--f---><g<h>', "handed over")
    assert root.css("p").get() == (
        '<p _x007B_{a}}="\ufffd" _x0022_b="">c d<!--e- -f- --><g_x003C_h></g_x003C_h></p>'
    )


def test_a_handover_keeps_any_depth():
    root = selector("<div>" * 20_000 + "end", "handed over")
    assert root.get().count("</div>") == 20_000


def shape(root):
    return [(len(each.xpath("node()")), len(each.attrib)) for each in root.xpath("//*")]


def test_a_handover_keeps_the_shape_of_tag_soup():
    rng = random.Random(0)
    for _ in trials(1500):
        page = soup(rng)
        assert shape(selector(page, "handed over")) == shape(selector(page, "plain")), page


@pytest.mark.parametrize("doctype", ["", "<!doctype html>"])
def test_lxml_gives_the_same_results_on_the_tree_that_it_is_handed(doctype):
    rng = random.Random(doctype)
    for _ in trials(60):
        page = doctype + queries.page(rng).replace("\f", " ")
        ours, theirs = selector(page, "plain"), selector(page, "handed over")
        for _ in range(20):
            query = queries.css(rng)
            with suppress(SelectorError):
                assert ours.css(query).getall() == theirs.css(query).getall(), (page, query)


@shared.needs("pages")
@slow_when_sanitized
def test_real_pages_are_written_the_same_after_a_handover():
    paths = sorted(shared.DATA.glob("pages/*.html.gz"))[::4]
    for path in paths:
        root = Selector(body=shared.unzip(path), tree="html5")
        root.xpath("//comment()[ancestor::html]").drop()
        before = root.get()
        assert root.root.tag == "html"
        assert root.get().replace("_x0022_", '"') == before, path.name
