import copy
import gc
import pickle
import weakref

import pytest
from scrapy import Field, Item, Request
from scrapy.http import HtmlResponse, Response
from scrapy.utils import response as response_utils

from scrapy_streamhtml import ItemLoader, Selector, StreamHtmlResponse
from streamhtml import InputTooLarge, Limits, TooDeep, TooManyNodes
from tests.support.oracle import responses

PAGE = '<link href=s.css><h1>Tea</h1><a href=" a ">1</a><a>2</a><img src=i><!--c--><a href=/b>3</a>'


class Product(Item):
    name = Field()


def limited(body, **limits):
    return StreamHtmlResponse("http://shop.example/", body=body, limits=Limits(**limits))


@pytest.mark.parametrize(
    ("limit", "size", "error"),
    [("max_input", 9, InputTooLarge), ("max_nodes", 5, TooManyNodes), ("max_depth", 5, TooDeep)],
)
def test_a_limit_is_met_by_the_first_query_and_names_its_setting(limit, size, error):
    assert len(limited(b"<i><i><i>", **{limit: size}).css("i")) == 3
    response = limited(b"<i><i><i>", **{limit: size - 1})
    assert response.text == "<i><i><i>"
    with pytest.raises(error, match=f"STREAMHTML_{limit.upper()}"):
        response.css("i")


@pytest.mark.parametrize("query", ["a", "link", "img", "a::attr(href)", "*", "nothing"])
def test_following_selectors_is_as_in_scrapy_and_needs_no_handover(query):
    def urls(response):
        found = [[request.url for request in response.follow_all(css=query)]]
        found.append([request.url for request in response.follow_all(response.css(query))])
        for selector in response.css(query) + response.xpath("//comment()"):
            try:
                found.append(response.follow(selector).url)
            except ValueError:
                found.append(None)
        return found + [request.url for request in response.follow_all(xpath="//a")]

    stock, ours, stats = responses(PAGE)
    assert urls(ours) == urls(stock)
    assert not stats
    with pytest.raises(ValueError, match="exactly one"):
        ours.follow_all(css="a", xpath="//a")


def test_the_selector_remembers_its_namespaces_and_edits_while_nobody_holds_it():
    _, response, _ = responses(PAGE)
    response.selector.register_namespace("x", "urn:x")
    response.css("h1").drop()
    assert response.xpath("//x:a | //h1") == []
    assert response.selector is response.selector
    assert response.selector.response is response


def test_loaders_and_new_selectors_see_the_page_as_downloaded_and_keep_their_edits():
    _, response, stats = responses(PAGE)
    response.css("h1").drop()
    loader = ItemLoader(Product(), response=response)
    loader.add_css("name", "h1::text")
    assert loader.load_item() == {"name": ["Tea"]}
    loader.selector.css("a").drop()
    assert not stats
    Selector(response).root.clear()
    assert len(response.css("a")) == 3
    assert Selector(response)._document.native.arena is Selector(response)._document.native.arena


def test_a_loader_takes_a_response_without_text():
    assert ItemLoader(Product(), response=Response("data:,")).selector is None


@pytest.mark.parametrize(
    "use",
    [
        lambda response: response.css("a").getall(),
        lambda response: response.css("a").drop(),
        lambda response: response.css("a")[0].root.tag,
        lambda response: ItemLoader(Product(), response=response).add_css("name", "h1"),
    ],
)
def test_the_document_goes_with_its_response_without_the_cycle_collector(use):
    gc.disable()
    try:
        response = responses(PAGE)[1]
        use(response)
        alive = [weakref.ref(response), weakref.ref(response.selector._document.source)]
        del response
        assert [reference() for reference in alive] == [None, None]
    finally:
        gc.enable()


def through_a_dict(response):
    """Scrapy has response_from_dict() from 2.19 on."""
    from_dict = getattr(response_utils, "response_from_dict", StreamHtmlResponse.from_dict)
    return from_dict(response.to_dict())


@pytest.mark.parametrize(
    "duplicate",
    [
        lambda response: response.replace(status=404),
        through_a_dict,
        lambda response: pickle.loads(pickle.dumps(response)),
        copy.deepcopy,
    ],
)
def test_a_duplicate_keeps_the_options_and_not_the_edits(duplicate):
    response = limited(PAGE.encode(), max_depth=50)
    response.request = Request(response.url)
    response.css("h1").drop()
    other = duplicate(response)
    assert (type(other), other.tree, other.limits) == (type(response), "lxml", response.limits)
    assert other.css("h1::text").get() == "Tea"


def test_replace_changes_the_class_or_the_limits():
    _, response, stats = responses(PAGE)
    assert type(response.replace(cls=HtmlResponse)) is HtmlResponse
    replaced = response.replace(limits=Limits(budget=1))
    assert replaced.limits.budget == 1
    assert replaced.selector.root is not None
    assert stats == {"streamhtml/lxml_handovers": 1}


def test_a_selector_or_a_root_that_is_put_in_is_kept():
    for response in responses(PAGE)[:2]:
        response.selector.root = Selector(text="<h1>Cake").root
        assert response.css("h1::text").get() == "Cake"
    for response in responses(PAGE)[:2]:
        Selector(response).root = Selector(text="<h1>Cake").root
        assert response.css("h1::text").get() == "Tea"
        response._cached_selector = Selector(text="<h1>Jam")
        assert response.css("h1::text").get() == "Jam"


def test_namespaces_may_be_pairs_as_in_parsel():
    pairs = [("regex", "http://exslt.org/regular-expressions")]
    for response in responses(PAGE)[:2]:
        assert len(response.xpath("//a[regex:test(., '[12]')]", namespaces=pairs)) == 2


def test_only_a_shallow_copy_shares_what_was_dropped():
    for response in responses("<p>a<b>c</b>")[:2]:
        response.css("b").drop()
        assert copy.copy(response).css("p").get() == "<p>a</p>"
        assert response.copy().css("p").get() == "<p>a<b>c</b></p>"
