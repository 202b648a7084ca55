"""CSS that parsel refuses, wherever the plugin takes a selector."""

import random

import pytest
from cssselect import SelectorError
from lxml import etree
from scrapy import Request
from scrapy.http import HtmlResponse, XmlResponse

from scrapy_streamhtml import ItemLoader, LinkExtractor, Selector, StreamHtmlResponse
from scrapy_streamhtml._crawl.page_options import PageOptions
from scrapy_streamhtml._crawl.verifying import Verifier
from scrapy_streamhtml._responses.base import adopt
from scrapy_streamhtml._selector import on_lxml
from streamhtml import Query, every, rows
from tests.support import modern_css
from tests.support.crawl import crawling, fetch
from tests.support.oracle import Counter, needs_libxml2_2_14
from tests.support.sanitizer import trials

pytestmark = needs_libxml2_2_14

URL = "http://shop.example/"
PAGE = b"""<ul><li class=head><a href=/0>Tea</a><li class=offer><a href=/1>Sencha</a>
<li class=offer><a href=/2>Mate</a></ul><select><option>Small<option>Large</select>"""
OFFERS = ".offer:not(.head, .foot):last-of-type"


class Subclass(Selector):
    """Takes the paths that are written in Python."""


def ours(tree="lxml", body=PAGE):
    return StreamHtmlResponse(URL, body=body, encoding="utf-8", tree=tree)


def handed_over(tree="lxml", body=PAGE):
    response = ours(tree, body)
    assert response.selector.root.tag == "html"
    return response


def verified(body=PAGE):
    stats = Counter()
    options = PageOptions(stats=stats, verifier=Verifier(1, stats))
    stock = HtmlResponse(URL, body=body, encoding="utf-8")
    return adopt(stock, StreamHtmlResponse, options), stats


@pytest.mark.parametrize("tree", ["lxml", "html5"])
@pytest.mark.parametrize("make", [ours, handed_over])
def test_every_way_to_select_takes_it(make, tree):
    response = make(tree)
    for root in (response, Subclass(response), on_lxml.Selector(response)):
        assert root.css("ul").css(OFFERS).css("a::text").getall() == ["Mate"]
    assert response.css("a::text").css(OFFERS) == []
    loader = ItemLoader(item={}, response=response)
    loader.nested_css(OFFERS).add_css("name", ":is(:scope > a)::text")
    assert loader.load_item() == {"name": ["Mate"]}
    assert [each.url for each in response.follow_all(css=f"{OFFERS} a")] == [f"{URL}2"]
    assert response.extract(Query({"it": every(OFFERS, text=True)})) == {"it": ["Mate"]}


@pytest.mark.parametrize(
    "make",
    [
        ours,
        handed_over,
        lambda: ours("html5"),
        lambda: verified()[0],
        lambda: HtmlResponse(URL, body=PAGE),
        lambda: XmlResponse(URL, body=etree.tostring(etree.HTML(PAGE))),
    ],
)
@pytest.mark.parametrize("was_queried", [False, True])
def test_a_link_extractor_takes_it(make, was_queried):
    response = make()
    if was_queried:
        assert response.css("a")
    links = LinkExtractor(restrict_css=OFFERS).extract_links(response)
    assert [link.url for link in links] == [f"{URL}2"]


def test_xml_is_left_to_parsel():
    with pytest.raises(SelectorError):
        Selector(text="<a/>", type="xml").css(OFFERS)


@pytest.mark.parametrize("tree", ["lxml", "html5"])
def test_edits_to_lxmls_tree_are_seen(tree):
    response = handed_over(tree)
    chosen = "option:checked:nth-child(n of *)::text"
    assert response.css(chosen).getall() == ["Small"]
    response.css("option")[1].root.set("selected", "")
    etree.SubElement(response.css("ul")[0].root, "li", {"class": "offer"}).text = "Oolong"
    assert response.css(chosen).getall() == ["Large"]
    assert response.css(f"{OFFERS}::text").getall() == ["Oolong"]


@pytest.mark.parametrize("tree", ["lxml", "html5"])
def test_a_handover_changes_no_answer(tree):
    rng = random.Random(tree)
    foreign = "<svg id=s lang=fr><a id=t xlink:href rel=NOFOLLOW /><desc><b id=u></b></desc></svg>"
    pseudo_classes = modern_css.AT_START_TAG + modern_css.LATER
    for _ in trials(6):
        page = modern_css.page(rng).replace("\f", " ").replace("</body>", f"{foreign}</body>")
        before, after = ours(tree, page.encode()), handed_over(tree, page.encode())
        states = [f"{each}:nth-child(n of *)" for each in pseudo_classes]
        for css in [*states, *(modern_css.selector(rng) for _ in range(15))]:
            query = f"{css}::attr(id)"
            assert after.css(query).getall() == before.css(query).getall(), (css, page)


def test_verification_compares_it_and_keeps_the_page_on_the_engine():
    response, stats = verified()
    assert response.css(OFFERS).css("a::text").getall() == ["Mate"]
    query = Query({"offers": rows(OFFERS, {"names": every(":is(:scope > a)::text")})})
    assert response.extract(query) == {"offers": [{"names": ["Mate"]}]}
    assert len(LinkExtractor(restrict_css=OFFERS).extract_links(response)) == 1
    assert stats["streamhtml/verify/queries"] == 4
    assert not stats.get("streamhtml/verify/differences")
    assert response.selector._document.is_verified


@crawling
async def test_a_stop_condition_takes_it(serve):
    site = serve({"/": PAGE})
    meta = {"streamhtml_stop_after": ".offer:not(.head, .foot) > :first-of-type"}
    result = await fetch(Request(site.url(), meta=meta))
    assert result.responses[0].body.endswith(b"Sencha</a>")
