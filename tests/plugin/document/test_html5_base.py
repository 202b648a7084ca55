"""On the html5 tree, a page's base URL is the one that the HTML Standard defines."""

import pytest
from scrapy import FormRequest

from scrapy_streamhtml import LinkExtractor, StreamHtmlResponse

URL = "https://shop.example/tea/"
LATE = f"<!--{' ' * 5000}-->"

pytestmark = pytest.mark.filterwarnings("ignore:.*FormRequest")


def page(markup, tree="html5"):
    return StreamHtmlResponse(URL, body=markup, encoding="utf-8", tree=tree)


@pytest.mark.parametrize(
    ("head", "base"),
    [
        (f"{LATE}<base href=/late/>", "https://shop.example/late/"),
        (
            f"{LATE}<base target=a><BASE HREF=' ../é&amp;/ '><base href=/2/>",
            "https://shop.example/%C3%A9&/",
        ),
        (f"<p>{LATE}<base href=//cdn.example>", "https://cdn.example/"),
        ("<template><base href=/1/></template><svg><base href=/2/></svg>", URL),
        ("<script>'<base href=\"/1/\">'</script>", URL),
        ("<base href><base href=/2/>", URL),
        ("<base href=javascript:a>", URL),
        ("<base href=http://[>", URL),
        ("", URL),
    ],
)
def test_the_first_base_counts_wherever_it_is(head, base):
    response = page(f"{head}<a href=a>a</a><form action=a method=post></form>")
    joined_before_parsing = response.urljoin("a")
    [link] = LinkExtractor().extract_links(response)
    urls = [joined_before_parsing, response.follow(response.css("a")[0]).url, link.url]
    assert [*urls, FormRequest.from_response(response).url] == [base + "a"] * 4


def test_on_the_lxml_tree_a_late_base_is_ignored_as_in_scrapy():
    assert page(f"{LATE}<base href=/late/>", tree="lxml").urljoin("a") == URL + "a"
