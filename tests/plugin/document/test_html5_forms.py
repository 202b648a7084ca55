"""A form on the html5 tree posts the controls whose form owner it is in the HTML Standard."""

import gc
import weakref

import pytest
from form2request import form2request
from scrapy import FormRequest

from scrapy_streamhtml import StreamHtmlResponse

URL = "https://shop.example/tea/"
IN_TABLE = "<table><form action=/go><tr><td><input name=q value=1>"

pytestmark = pytest.mark.filterwarnings("ignore:.*FormRequest")


def page(markup):
    return StreamHtmlResponse(URL, body=markup, encoding="utf-8", tree="html5")


@pytest.mark.parametrize(
    ("markup", "queries"),
    [
        (IN_TABLE, ["q=1"]),
        (
            "<table><form><input type=hidden name=h value=0><tr><td><textarea name=t>a</textarea>"
            "<select name=s><option>b<option selected>c</select><input type=checkbox name=no>"
            "<button name=go value=1></button></form><input name=after></table>",
            ["h=0&t=a&s=c&go=1"],
        ),
        (
            "<input name=before><table><form><tr><td><input name=a></td></tr></form>"
            "<form><tr><td><input name=b></td></tr></form></table><input name=after>",
            ["a=", "b="],
        ),
        ("<table><form><input name=fostered></table><input name=a>", ["fostered=&a="]),
        ("<div><form><input name=a></div><input name=b></form><input name=c>", ["a=&b="]),
        (
            "<div><form></div><script></form></script><input name=a><form><input name=b>",
            ["a=&b="],
        ),
        ("<form><div></form><input name=a><form><input name=b>", ["a=", "b="]),
        (
            "<input name=a form=f><form id=f><input name=b><input name=c form=g>"
            "<input name=d form=none></form><form id=g></form>",
            ["a=&b=", "c="],
        ),
        ("<div><form></div><template><input name=a></template><svg><input name=b></svg>", [""]),
        ("<form><input name=a></form><input name=b>", ["a="]),
    ],
)
def test_a_form_posts_the_controls_that_a_browser_ties_to_it(markup, queries):
    response = page(markup)
    forms = response.css("form")
    by_scrapy = [FormRequest.from_response(response, formnumber=n) for n in range(len(forms))]
    for requests in (by_scrapy, map(form2request, forms)):
        assert [request.url.partition("?")[2] for request in requests] == queries


def test_a_button_outside_its_form_can_be_chosen():
    response = page(
        IN_TABLE + "<input type=submit name=a value=2><input type=submit name=b value=3>"
    )
    for choice in ({"name": "b"}, {"nr": 2}):
        assert FormRequest.from_response(response, clickdata=choice).url.endswith("/go?q=1&b=3")


def test_selectors_still_see_the_tree_as_it_is():
    response = page(IN_TABLE)
    before = response.css("table").get()
    assert dict(response.css("form")[0].root.fields) == {"q": "1"}
    assert response.css("table").get() == before
    assert response.css("form").xpath(".//input") == []


def test_a_dropped_control_is_not_posted():
    response = page(IN_TABLE + "<input name=a><input name=b>")
    response.css("[name=a]").drop()
    assert FormRequest.from_response(response).url.endswith("?q=1&b=")
    response.css("[name=b]").drop()
    assert FormRequest.from_response(response).url.endswith("?q=1")


def test_such_a_form_lives_as_long_as_its_tree_and_no_longer():
    root = page(IN_TABLE).selector.root
    gc.collect()
    assert root.forms[0].form_values() == [("q", "1")]
    form = weakref.ref(root.forms[0])
    del root
    gc.collect()
    assert form() is None
