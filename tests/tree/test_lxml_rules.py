"""Each table of tree/lxml_rules.pxi against lxml, for every name or pair of names."""

import pytest
from lxml import etree

from streamhtml._dom.inspection import outer_html
from streamhtml._tokenizer.known_names import ELEMENT_NAMES
from streamhtml._tree.lxml_builder import build_lxml_tree
from tests.support.oracle import needs_libxml2_2_14

pytestmark = needs_libxml2_2_14

NAMES = [*ELEMENT_NAMES, "x-custom", "blink", "command", "multicol", "nextid", "spacer"]
PARSER = etree.HTMLParser(encoding="utf-8")


def differing(pages):
    def differs(page):
        arena = build_lxml_tree(page.encode())
        expected = etree.tostring(etree.fromstring(page, PARSER), method="html", encoding=str)
        return outer_html(arena, arena.root_element) != expected

    return [page for page in pages if differs(page)]


@pytest.mark.parametrize(
    "template",
    [
        pytest.param("<body><x-o><{0} id=o><{1} id=n><!--m-->t", id="start tag over an element"),
        pytest.param("<body><x-o><{1} id=e><x-s><{0}></{1}><!--m-->", id="end tag over an element"),
        pytest.param("<{0} id=o><{1} id=n><!--m--></{0}>t", id="first two tags"),
    ],
)
def test_every_pair_of_names(template):
    assert differing(template.format(one, other) for one in NAMES for other in NAMES) == []


@pytest.mark.parametrize(
    "template",
    [
        pytest.param("<body><x-o><{0}>t</{0}>u", id="void"),
        pytest.param("<body><x-o><{0}/><b>t", id="self-closing"),
        pytest.param("<body><{0}><x-i>&amp;<!--<script></{0}>--></{0}>t", id="text mode"),
        pytest.param("<{0}></{0}><meta>t", id="implied at the start"),
        pytest.param("<html><{0}></{0}><meta>t", id="implied in html"),
        pytest.param("<head><{0}></{0}><meta>t", id="implied in head"),
        pytest.param("<head></head><{0}></{0}><meta>t", id="implied after head"),
        pytest.param("<frameset><{0}></{0}>t", id="implied in a frameset"),
        pytest.param("<body></body><{0}></{0}>t", id="implied after body"),
        pytest.param("<head><x-o><{0}></head><!--m-->t", id="end of head"),
        pytest.param("<body><{0}></body><!--m-->t", id="end of body"),
        pytest.param("<body><{0}></html><!--m-->t", id="end of html"),
        pytest.param("<{0}><head></{0}><!--m-->t", id="rank of head"),
        pytest.param("<frameset><{0}><body></{0}><!--m-->t", id="rank of body"),
        pytest.param("<title></title><{0} a='", id="unfinished tag"),
    ],
)
def test_every_name(template):
    assert differing(template.format(name) for name in NAMES) == []
