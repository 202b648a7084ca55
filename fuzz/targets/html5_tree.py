"""The html5 tree equals those of selectolax and turbohtml, wherever those two agree."""

from random import Random

import turbohtml
from selectolax.lexbor import LexborHTMLParser

from fuzz.inputs import pack, split, unpack
from fuzz.walking import walk
from streamhtml import Parser, parse, parse_fragment
from tests.support.soup import THEMES, soup, themed_soup

DICTIONARY = "html.dict"
CONTEXTS = [
    *[(name, "html") for name in "body html head table tr td select template frameset".split()],
    *[(name, "html") for name in "colgroup title script plaintext form x-y".split()],
    *[("svg", "svg"), ("desc", "svg"), ("mi", "math"), ("annotation-xml", "math")],
]


def example(rng: Random) -> bytes:
    names = rng.choice(list(THEMES.values())).split()
    return pack(rng, soup(rng) if rng.random() < 0.3 else themed_soup(rng, names))


def check(data: bytes) -> None:
    rng, page = unpack(data)
    # The peers are given decoded text, so the page must have no byte order mark.
    page = page.lstrip(b"\xef\xbb\xbf\xff\xfe\0")
    scripting = rng.random() < 0.3
    html = parse(page, encoding="utf-8", scripting=scripting).html

    text = page.decode("utf-8", "replace")
    # Both peers get this element wrong, and sometimes they agree on the wrong tree.
    if "<selectedcontent" not in html:
        expected = LexborHTMLParser(text, scripting=scripting).html
        assert html == expected or expected != turbohtml.parse(text, scripting=scripting).html

    context, namespace = rng.choice(CONTEXTS)
    options = {"context": context, "namespace": namespace, "profile": "source_mapped"}
    fragment = parse_fragment(page, encoding="utf-8", **options)
    assert fragment.html == parse_fragment(text, **options).html
    if rng.random() < 0.2:
        parser = Parser(encoding="utf-8", scripting=scripting, profile="diagnostic")
        for chunk in split(rng, page):
            parser.feed(chunk)
        assert parser.close().html == html
        walk(rng.choice([parser.close(), fragment]))
