"""lxml's tree has the nodes and the markup that parsel gives."""

from random import Random

from fuzz.inputs import pack, split, unpack
from fuzz.parity import stock_selector
from fuzz.walking import walk
from streamhtml import Parser, parse
from tests.support.soup import soup

DICTIONARY = "html.dict"


def example(rng: Random) -> bytes:
    return pack(rng, soup(rng))


def check(data: bytes) -> None:
    rng, page = unpack(data)
    document = parse(page, tree="lxml", encoding="utf-8")
    parser = Parser(tree="lxml", encoding="utf-8", profile="source_mapped")
    for chunk in split(rng, page):
        parser.feed(chunk)
    assert parser.close().html == document.html
    if rng.random() < 0.2:
        walk(parser.close())
    if (stock := stock_selector(page)) is not None:
        assert [root.html for root in document.xpath("/*")] == stock.xpath("/*").getall()
        for query in ("//text()", "//@*"):
            assert document.xpath(query) == stock.xpath(query).getall()
