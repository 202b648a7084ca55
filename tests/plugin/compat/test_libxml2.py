import pytest
from lxml import etree

from tests.support.crawl import crawling, fetch
from tests.support.oracle import responses


@pytest.mark.parametrize(
    ("version", "tree", "warnings"),
    [
        ((2, 14, 6), "lxml", 0),
        ((2, 11, 9), "lxml", 1),
        ((2, 15, 4), "lxml", 1),
        ((2, 11, 9), "html5", 0),
    ],
)
@crawling
async def test_another_libxml2_is_named_once(serve, monkeypatch, caplog, version, tree, warnings):
    monkeypatch.setattr(etree, "LIBXML_VERSION", version)
    site = serve({"/a": b"<p>a", "/b": b"<p>b"})
    await fetch(site.url("/a"), site.url("/b"), settings={"STREAMHTML_TREE": tree})
    assert caplog.text.count("lxml has libxml2 {}.{}.{}".format(*version)) == warnings


#: Each of these is parsed or written differently by libxml2 before 2.14, or after it.
TELLING_PAGES = [
    "<p>a\r\nb",
    "<textarea><b></textarea>",
    "<p>&rarrw;",
    "<video><source><b>a",
    "<p title='<é>'>",
]


@crawling
async def test_the_warning_is_given_exactly_if_the_installed_lxml_differs(caplog):
    await fetch()
    pairs = [responses(page)[:2] for page in TELLING_PAGES]
    differs = any(stock.selector.get() != ours.selector.get() for stock, ours in pairs)
    assert ("lxml has libxml2" in caplog.text) == differs
