"""Text and Markdown are the same in a stream as on the DOM, and Markdown holds no stray HTML."""

from contextlib import suppress
from random import Random
from typing import Literal

from lxml.html import fragment_fromstring

from fuzz.inputs import pack, split, unpack
from streamhtml import LimitExceeded, Limits, Query, count, every, parse
from tests.support.content import OWN_TAG, blocks, render_as_github, tokens_of
from tests.support.soup import THEMES, soup, themed_soup

DICTIONARY = "html.dict"
TREES: tuple[Literal["lxml", "html5"], ...] = ("lxml", "html5")
URL = "http://a.test/b/c"
LIMITS = Limits(max_result=1_000_000)
FIELDS = {"text": every("*::inner-text"), "markdown": every("*::markdown")}
STREAMED = Query(FIELDS)
ON_DOM = Query({**FIELDS, "dom": count(xpath="/*/..")})
SPANS = "<table><tr><td rowspan=0><th colspan=2 rowspan=3><base href=/x/><a href=../y>"
#: Parts of what is known by its attributes: hidden text, images, formulas, lists and line numbers.
MARKED = """
    <b style=display:none>|<img data-src=a.png alt=b>|<img src=a.gif srcset='b.png 2x,c'>
    |<img alt=a>|<picture><source srcset=a.png>|<noscript>|</noscript>
    |<span class=katex>|<span class=MathJax>
    |<math alttext='<a b'>|<annotation encoding=tex>|</math>|<script type=math/tex>[a]</script>
    |<span class=mwe-math-mathml-a11y hidden>|<div class=math>|\\(a\\)|$|</span>|</div>|<a href=/>
    |<ol reversed>|<li>|<li value=9>|</ol>|<input type=checkbox>|<table>|<tr>|<td class=gutter>
    |<td class=code>|<th>|</table>|<pre>|</pre>|<span class=ln>|<div class=line-numbers>
    |<p>|1|2|<br>|http://a.test/|www.|&lt;i>|<h1>|<blockquote>|<b>
""".split("|")
#: What Markdown itself can make.
ELEMENTS = """a blockquote br code del div em h1 h2 h3 h4 h5 h6 hr img input ins li ol p pre strong
    sub sup table tbody td th thead tr ul""".split()


def example(rng: Random) -> bytes:
    names = THEMES[rng.choice(["formatting", "tables", "foreign", "selects", "lists"])].split()
    marked = ("".join(rng.choices(MARKED, k=20)) for _ in range(2))
    parts = [soup(rng), themed_soup(rng, names), blocks(rng, 1), SPANS, *marked]
    return pack(rng, "".join(rng.sample(parts, 2)))


def check(data: bytes) -> None:
    rng, page = unpack(data)
    expected = ON_DOM.extract(page, encoding="utf-8", url=URL)
    session = STREAMED.session(encoding="utf-8", url=URL)
    for chunk in split(rng, page):
        session.feed(chunk)
    assert session.close() == {name: expected[name] for name in FIELDS}

    with suppress(LimitExceeded):
        tree = rng.choice(TREES)
        document = parse(page, tree=tree, encoding="utf-8", url=URL, limits=LIMITS)
        options = {name: rng.random() < 0.7 for name in ("include_hidden", "links", "images")}
        document.inner_text(include_hidden=options["include_hidden"])
        check_markdown(document.markdown(**options))
        for table in document.css("table"):
            widths = {len(row) for row in table.table()}
            assert len(widths) <= 1
            assert len({tuple(record) for record in table.records()}) <= 1


def check_markdown(markdown: str) -> None:
    for token in tokens_of(markdown):
        assert "html" not in token.type or OWN_TAG.fullmatch(token.content)
    html = render_as_github(markdown).encode("ascii", "xmlcharrefreplace").decode()
    for element in fragment_fromstring(html, create_parent="div").iter():
        assert element.tag in ELEMENTS
        assert not element.get("href", "").lower().startswith("javascript:")
