import pytest
from lxml import etree

from tests.support.crawl import crawling, fetch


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
