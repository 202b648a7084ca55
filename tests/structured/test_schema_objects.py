import json

import pytest

from streamhtml import BudgetExceeded, Limits, ResultTooLarge, parse

on_each_tree = pytest.mark.parametrize("tree", ["lxml", "html5"])


def page_of(*blocks, html="", **options):
    scripts = (f"<script type=application/ld+json>{json.dumps(each)}</script>" for each in blocks)
    return parse(html + "".join(scripts), url="https://a.test/b", **options)


def thing(name, **properties):
    return {"@type": "Thing", "@id": f"#{name}", "name": name, **properties}


def reference(name):
    return {"@id": f"#{name}"}


@pytest.mark.parametrize(
    "written", ["Offer", ["Thing", 1, "Offer"], "http://schema.org/Offer", "schema:Offer"]
)
def test_an_object_is_found_by_its_type_at_any_depth(written):
    offer = {"@type": written, "price": 2}
    page = page_of(
        {"@graph": offer, "@context": {"a": {"@type": "Offer"}}},
        [{"@graph": [{"@type": "Product", "offers": [[offer]]}]}],
        {"@type": "http://example.org/Offer"},
    )
    assert (
        page.schema_objects("Offer")
        == page.schema_objects("https://schema.org/Offer")
        == [offer] * 2
    )
    assert [each["@type"] for each in page.schema_objects("Offer", "Product")] == [
        written,
        "Product",
        written,
    ]
    assert len(page.schema_objects()) == 4


@on_each_tree
def test_microdata_follows_in_the_same_shape(tree):
    html = """<div itemscope itemtype=https://schema.org/Product itemid=urn:1>
        <b itemprop=name>Tea</b><img itemprop=image src=1>
        <img itemprop=http://schema.org/image src=2>
        <p itemprop=offers itemscope itemtype="http://schema.org/Offer x">
        <i itemprop=price>2</div>"""
    offer = {"@type": ["Offer", "x"], "price": "2"}
    images = ["https://a.test/1", "https://a.test/2"]
    assert page_of({"@type": "Offer"}, html=html, tree=tree).schema_objects("Product", "Offer") == [
        {"@type": "Offer"},
        {"@type": "Product", "@id": "urn:1", "name": "Tea", "image": images, "offers": offer},
        offer,
    ]


@pytest.mark.parametrize(
    "written",
    [{"@id": "#b"}, {"@id": "https://a.test/b#b", "@type": "Thing"}, {"@id": "#b", "name": "b"}],
)
def test_references_are_filled_in(written):
    page = page_of(thing("a", to=[written, reference("c")]), thing("b", size=1))
    filled = thing("b", size=1)
    assert page.schema_objects("Thing") == [thing("a", to=[filled, reference("c")]), filled]


def test_a_reference_that_would_make_a_cycle_stays():
    a, b, c = map(reference, "abc")
    [first, second, _] = page_of(
        thing("a", to=[a, b, c]), thing("b", to=c), thing("c", to=b)
    ).schema_objects()
    assert first["to"] == [a, thing("b", to=thing("c", to=b)), thing("c", to=thing("b", to=c))]
    assert second == first["to"][1]


def test_depth_needs_no_recursion():
    chain = [{"@id": f"#{n}", "next": reference(n + 1)} for n in range(5000)]
    html = "<p itemscope itemtype=Thing>" + "<b itemscope itemprop=next>" * 5001
    for each in page_of(thing("a", next=reference(0)), chain, html=html).schema_objects("Thing"):
        for _ in range(5001):
            each = each["next"]
        assert "next" not in each


def test_references_that_multiply_are_refused():
    doubling = [thing(str(n), to=[reference(n + 1)] * 2) for n in range(100)]
    with pytest.raises(ResultTooLarge):
        page_of(doubling).schema_objects("Thing")
    clique = [thing(str(n), to=[reference(other) for other in range(40)]) for n in range(40)]
    with pytest.raises(ResultTooLarge):
        page_of(clique, limits=Limits(max_result=10**7)).schema_objects("Thing")
    with pytest.raises(BudgetExceeded):
        page_of(clique, limits=Limits(budget=0.01)).schema_objects("Thing")


def test_a_list_of_types_is_a_mistake():
    with pytest.raises(TypeError, match="takes names of types"):
        page_of().schema_objects(["Product"])
