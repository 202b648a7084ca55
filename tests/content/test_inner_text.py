import json
import random
from functools import cache

import pytest

from streamhtml import Rewriter, parse, parse_fragment
from tests.support import shared
from tests.support.browser import chromium

TREES = ["html5", "lxml"]

# Each is what Chromium 156 gives.
EXAMPLES = {
    "<p>one</p><p>two</p>": "one\n\ntwo",
    " a \n <b> b </b> <i></i> c<div> d </div>e ": "a b c\nd\ne",
    "a <br> b<br><br> <p>c<br></p>d<br>": "a\nb\n\n\n\nc\n\n\nd\n",
    "a<script>b</script><style>c</style><template>d</template><title>e</title>f": "af",
    "a <p hidden>b</p><i HIDDEN=''>c</i><b popover>d</b> <i aria-hidden=true>e</i>": "a e",
    "<p style='display: none'>a</p><noscript>b</noscript>": "b",
    "a <div hidden=until-found>b</div> c <i hidden=until-found>d</i>": "ac d",
    "a <img alt=b> c <input type=HIDDEN> d <audio>e</audio> f <video>g</video> h": "a  c d f  h",
    "a <embed src=b> c <wbr> d <object> </object> e <object>f</object>": "a  c d  e f",
    "a <button> b </button> <q> c </q> <textarea>d</textarea> e": "a b  c   e",
    "a <img align=left> b <img align=RIGHT> <div>c</div>": "a \nb\nc",
    "a <dialog>b</dialog><dialog open> c </dialog> d": "a \nc\nd",
    "<details> a <summary> b </summary> c <summary>d</summary></details>": "a \nb\nc\nd",
    "<pre>\n\n a  <b> b</b><nobr>c  d</nobr>\n</pre>e": "\n a   bc d\n\ne",
    "a&nbsp; b&#12;c &#13; d\u200b\ne\n\u200bf": "a\xa0 b\fc d\u200be\u200bf",
    "a<table><caption>b</caption><tr><th> c <th>d<tr><td><td hidden>e</table>f": "a\nb\nc\td\n\nf",
    "<table><tr><td><table><tr><td>a<td>b</table><td><p>c</table>": "a\tb\n\t\n\nc",
    "a <select>b<optgroup label=c><option> d  e <option hidden>f</select> g": "a \nd e\nf\n g",
    "<svg>a<title>b</title><g><text> c <tspan>d</tspan></text></g><text>e</text></svg>": "c d\ne",
    "<svg><switch><foreignObject><b>a</b></foreignObject><text>b</text></switch></svg>": "a",
    "<svg><g><p>a": "a",
    "<math><mi>h</mi><mo>+</mo><mi>sin</mi><mi mathvariant=normal>x</mi></math>": "ℎ\n+\nsin\nx",
    "<math><semantics><mn>1</mn><annotation>one</annotation></semantics></math>": "1",
    "<ruby>a<rp>(</rp><rt>b</rt><rp>)</rp></ruby>": "ab",
}


@pytest.mark.parametrize("tree", TREES)
@pytest.mark.parametrize(("html", "text"), EXAMPLES.items())
def test_examples(html, text, tree):
    assert parse(f"<!doctype html><body>{html}", tree=tree).inner_text() == text


@cache
def recorded():
    return json.loads(shared.unzip(shared.DATA / "inner_text.json.gz"))


@pytest.mark.parametrize("path", shared.files("pages/*.html.gz"))
def test_real_pages_read_as_in_chromium(path):
    """Chromium was given none of the pages' styles."""
    unstyled = Rewriter().on("[style]", element=lambda each, _: each.remove_attribute("style"))
    [body] = parse(unstyled.rewrite(shared.unzip(path), encoding="utf-8"), encoding="utf-8").css(
        "body"
    )
    assert body.inner_text() == recorded()[path.name.removesuffix(".html.gz")]


def test_random_pages_read_as_in_chromium(tmp_path):
    names = "div p span b pre nobr button h1 ul li table tr td th select textarea label svg".split()
    pieces = [
        *(f"<{slash}{name}>" for name in names for slash in ("", "/")),
        *("<br>", "<hr>", "<img>", "<input>", "<wbr>", "<div hidden>", "<td hidden>", "<!--c-->"),
        *(f"<{name} style=display:none>" for name in ("p", "b", "br", "img", "tr", "svg")),
        *["a", "b", " ", "\n", " c ", "\t", "&nbsp;"] * 6,
    ]
    rng = random.Random(1)
    pages = ["".join(rng.choices(pieces, k=20)) for _ in range(500)]
    with chromium(tmp_path) as tab:
        tab.evaluate("document.write('<!doctype html><body>')")
        read = "(page) => (document.body.innerHTML = page, document.body.innerText)"
        texts = tab.evaluate(f"{json.dumps(pages)}.map({read})")
    for page, text in zip(pages, texts, strict=True):
        assert parse_fragment(page).inner_text() == text, page


@pytest.mark.parametrize("tree", TREES)
@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<div hidden><p id=x hidden>a <i hidden>b</i> c</div>", "a c"),
        ("<title id=x> a \n b </title>", "a b"),
        ("<template id=x><p>a<p>b</template>", "a\n\nb"),
        ("<dialog id=x>a</dialog>", "a"),
        ("<pre><span><code id=x> a  b</code></span></pre>", " a  b"),
        ("<pre><nobr><code id=x> a  b</code></nobr></pre>", "a b"),
        ("a <span id=x> b </span> c", "b"),
        ("<table><tr><td>a<tr id=x><td>b<td>c<tr><td>d</table>", "b\tc"),
        ("a<br id=x>b", ""),
    ],
)
def test_the_element_asked_is_read_on_its_own(html, text, tree):
    assert parse(html, tree=tree).css("#x")[0].inner_text() == text


def test_cells_inherit_preformatting_except_in_quirks_mode():
    page = "<pre><table>\n<tr>\n<td>a  b<td nowrap>c  d"
    assert parse(f"<!doctype html>{page}").inner_text() == "a  b\tc d"
    assert parse(page).inner_text() == "a b\tc d"


def test_what_lxml_leaves_in_the_head_is_read():
    assert parse("<title>a</title><main>b</main>", tree="lxml").inner_text() == "b"


def test_nodes_that_are_not_elements():
    text, comment = parse_fragment(" a  b <!--c-->").root.children
    assert (text.inner_text(), comment.inner_text()) == ("a b", "")
