import random
import re
from urllib.parse import urljoin

import pytest

from streamhtml import Query, first, parse
from tests.support import shared
from tests.support.content import OWN_TAG, PARSER, RENDERERS, blocks, inline, meaning, tokens_of
from tests.support.soup import soup

TREES = ["html5", "lxml"]
with_each_renderer = pytest.mark.parametrize("render", RENDERERS.values(), ids=RENDERERS)

EXAMPLES = {
    "<title>t</title><h2>A <i>b</i></h2>c<hr>": "## A *b*\n\nc\n\n---",
    "<h1>a<br>b<div>C#</div></h1><h2> </h2>": "# a b C\\#",
    "<p>a\n  b<br>c<br><br>d<br><p>&nbsp;": "a b\\\nc\n\nd",
    "<b> a </b><b>b&nbsp;</b><i></i>c": "**a b**\xa0c",
    "<b>a <i>b</i></b> un<em>tie</em>d": "**a _b_** un*tie*d",
    "<b>a</b> <b>b</b>": "**a** **b**",
    '<b>"a"</b>b': '<strong>"a"</strong>b',
    "Station<i>, a</i> b<s>.</s>": "Station<em>, a</em> b<del>.</del>",
    "http://a.test/&lt;b> www.a.test": "http\\://a.test/\\<b> www\\.a.test",
    "<a href=/>http://www.a.test</a>": "[http://www.a.test](/)",
    "<a href='javascript&amp;colon;f'>a</a>": "[a](javascript&amp;colon;f)",
    "<a href=about:blank>a</a> <a href=' ABOUT:blank#b'>b</a>": "a b",
    "<p>\ufeff# a<p>\ufeff": "\\# a",
    "<ul><li><input type=CHECKBOX checked> a<li><p><input type=checkbox>b": "- [x] a\n- [ ] b",
    "<ol><li>a <input type=checkbox><p>b<li><input type=radio>[x] c": "1. a\n\n   b\n2. \\[x\\] c",
    "<ol reversed><li>a<li><li>b<li hidden>c</ol>": "3. a\n1. b",
    "<ol reversed start=1><li>a<li>b<li>c</ol>": "1. a\n0. b\n0. c",
    "<ol reversed><li>a<li value=7>b<li>c</ol>": "3. a\n7. b\n6. c",
    "<ol reversed><li>a<ol reversed><li>b<p>c<li>d</ol><li>e<br>f"
    + "<li>" * 8: "10. a\n\n    2. b\n\n       c\n    1. d\n9. e\\\n   f",
    "10<sup>3</sup> H<sub>2</sub>O": "10<sup>3</sup> H<sub>2</sub>O",
    "2<sup>2<sup>3</sup></sup>": "2<sup>2<sup>3</sup></sup>",
    "1<s>2</s>3<del>4</del><ins>5</ins>6": "1~~2~~3~~4~~<ins>5</ins>6",
    "<a href='/a b(c)'>x</a> <a href=' Java\nScript:go()'>y</a>": "[x](/a%20b\\(c\\)) y",
    "<a href=/><img src=a alt='[b]'></a><img src='data:,' alt=c><img>": "[![\\[b\\]](a)](/) c",
    "<a href=/><h1>a</h1><p>b</a>": "# [a](/)\n\n[b](/)",
    "<code>a`b</code> <kbd>*</kbd>": "``a`b`` `*`",
    "<a href=/><code>a]: b</code></a>": "[<code>a\\]: b</code>](/)",
    "<pre><code class='x language-sh'>a  <b>*</b><br>```\n</code></pre>": "````sh\na  *\n```\n````",
    "<pre class=lang-c++>\n<div>a</div><div>b</div></pre>": "```c++\na\nb\n```",
    "<blockquote><pre class='lang-`'>a&#13;# b\n\nc</pre>": "> ```\n> a\n> # b\n>\n> c\n> ```",
    "<ol start=9><li>a<li>b<ul><li>c</ul><li value=3>d</ol>": "9. a\n10. b\n    - c\n3. d",
    "<ul><li>a</li><ul><li>b</ul></ul><ul><li><li>c</ul>": "- a\n  - b\n\n+ c",
    "<blockquote><p>a</p><ul><li><p>b<p>c</ul></blockquote>": "> a\n>\n> - b\n>\n>   c",
    "<dl><dt>a<dd>b</dl>": "a\n\nb",
    "# a *b* snake_case &lt;i> &amp;lt; AT&T 2.": "\\# a \\*b\\* snake_case \\<i> \\&lt; AT&T 2.",
    "<p>1. a<p>1.5<p>- b<p>-5": "1\\. a\n\n1.5\n\n\\- b\n\n-5",
    "<script>a</script><p hidden><b>b</b></p>c\x1b[0m": "c\\[0m",
    "a <math><mi>x</mi><mn>2</mn></math> b": "a x 2 b",
}

TABLES = {
    "<tr><th colspan=2>a|b<tr><td>c<p>d<td>-": "| a\\|b | a\\|b |\n| --- | --- |\n| c d | - |",
    "<tr><td rowspan=9>a<td>b<tr><td>c": "| a | b |\n| --- | --- |\n| a | c |",
    "<tr><td>a<tr><td>b<td>c": "| a |  |\n| --- | --- |\n| b | c |",
    "<caption>a</caption><tfoot><tr><td>c<tbody><tr><td>b": "a\n\n| b |\n| --- |\n| c |",
    "<tr><th>a<tr><td><ul><li>b<li>c</ul><pre>d</pre>": "| a |\n| --- |\n| b c `d` |",
    "<tr><th>a<tr><td><table><tr><td>b<td>c</table>": "| a |\n| --- |\n| b c |",
    "<tr><td>- menu<td><h1>a</h1>b<td>c": "\\- menu\n\n# a\n\nb\n\nc",
    "<tr><td>a<table><tr><td>b</table><td>c": "a\n\n| b |\n| --- |\n\nc",
    "<tr><td> <td>": "",
}


def markdown(html, tree="html5", url=None):
    return parse(html, tree=tree, url=url).markdown()


@pytest.mark.parametrize("tree", TREES)
@pytest.mark.parametrize(("html", "expected"), EXAMPLES.items())
def test_examples(html, expected, tree):
    assert markdown(html, tree) == expected


@pytest.mark.parametrize(("html", "expected"), TABLES.items())
def test_tables(html, expected):
    assert markdown(f"<table>{html}</table>") == expected


@pytest.mark.parametrize("tree", TREES)
def test_links_and_images_can_be_left_out(tree):
    page = parse("<p>a <a href=/b><img src=c alt=d> <b>e</b></a> <img src=f> g", tree=tree)
    assert page.markdown(links=False) == "a ![d](c) **e** ![](f) g"
    assert page.markdown(images=False) == "a [**e**](/b) g"
    assert page.root.markdown(links=False, images=False) == "a **e** g"
    assert page.css("p::markdown") == ["a [![d](c) **e**](/b) ![](f) g"]


def test_a_table_that_says_it_is_layout_gives_paragraphs():
    assert markdown("<table role=presentation><tr><th>a<td>b") == "a\n\nb"


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ("li", "- [a](/)"),
        ("a", "[a](/)"),
        ("code", "```c\n b\n```"),
        ("tbody", "| c | d |\n| --- | --- |"),
        ("td", "c"),
    ],
)
def test_the_element_asked_keeps_its_own_form(selector, expected):
    page = "<ol><li><a href=/>a</a></ol><pre><code class=lang-c> b</pre><table><td>c<td>d</table>"
    assert parse(page).css(selector)[0].markdown() == expected


@pytest.mark.parametrize("url", ["https://a.test/b/c?d#e", "http://a.test", "file:///a/b", ""])
def test_addresses_are_resolved_as_urljoin_does(url):
    references = """
        x x/y /x //b.test/x ?q #f ./x ../x ../../../x . .. ../ x/../y /x/./y /.x x?a/../b /
        https://b.test/x mailto:a@b.test é
    """.split()
    for reference in references:
        written = markdown(f'<a href="{reference}">x</a>', url=url)
        assert written == f"[x]({urljoin(url, reference)})", reference


@pytest.mark.parametrize(("tree", "earlier"), [("lxml", "x/a"), ("html5", "x/b/a")])
def test_the_first_base_applies_to_earlier_addresses_only_on_the_html5_tree(tree, earlier):
    page = parse(
        "<template><base href=/t/></template><base target=x><a href=a>a</a> <base href=b/>"
        "<base href=/c/><a href=d>d</a>",
        tree=tree,
        url="http://a.test/x/",
    )
    links = [f"[a](http://a.test/{earlier})", "[d](http://a.test/x/b/d)"]
    assert page.markdown() == " ".join(links)
    assert [link.markdown() for link in page.css("a")] == links


@pytest.mark.parametrize(
    ("base", "href", "expected"),
    [
        ("a", "./javascript:f", "./javascript:f"),
        ("a/", "../javascript:f", "./javascript:f"),
        ("a", "b/../javascript:f", "./javascript:f"),
        ("./javascript:f/", "b", "./javascript:f/b"),
        ("a/", "b", "a/b"),
        ("/a/", "../b", "/b"),
    ],
)
def test_a_relative_base_gives_no_address_a_scheme(base, href, expected):
    assert markdown(f"<base href='{base}'><a href='{href}'>a</a>") == f"[a]({expected})"


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://me:se@cret@a.test/b@c/d", "[x](https://a.test/b@c/e) [y](https://a.test/b@c/d)"),
        ("about:blank", "[x](e) y"),
    ],
)
def test_what_of_the_pages_url_is_not_repeated(url, expected):
    page = "<a href=e>x</a> <a href=''>y</a>"
    assert markdown(page, url=url) == expected
    assert Query({"it": first("body::markdown")}).extract(page, url=url) == {"it": expected}


@pytest.mark.parametrize("base", ["about:blank", "javascript:x", "data:,", "http://[bad"])
def test_a_base_that_is_of_no_use_is_ignored(base):
    page = f"<base href='{base}'><a href=a>a</a>"
    assert markdown(page, url="http://a.test/") == "[a](http://a.test/a)"


@pytest.mark.parametrize("tree", TREES)
@pytest.mark.parametrize(
    ("start", "unit"),
    [
        ("<a href=/{}>", "<div>a</div>"),
        ("<p><a href=/{}>", "a<p>"),
        ("<a href=/{}><div>", "a<a href=b>c</a>"),
        ("<base href=http://shop.example/{}/>", "<a href=a>a</a> "),
        ("<picture><source srcset=/{}>", "<img alt=a>"),
        ("<table><tr><td rowspan=0>{}", "<tr><td>a"),
        ("<table><tr><td>{}", "<tr><td colspan=1000>a"),
    ],
)
def test_what_is_long_or_wide_does_not_multiply_the_output(start, unit, tree):
    html = start.format("x" * 50_000) + unit * 1000
    assert len(markdown(html, tree)) < 2 * len(html)


def test_deep_nesting_does_not_multiply_the_output():
    written = markdown("<blockquote><ul><li>a" * 2000)
    assert len(written) < 2000 * 50
    assert PARSER.render(written).count("<p>a</p>") == 2000


@with_each_renderer
def test_text_and_styles_are_read_back(render):
    rng = random.Random(1)
    for _ in range(2000):
        html = f"<p>{inline(rng)}</p>"
        assert meaning(render(markdown(html))) == meaning(html), (html, markdown(html))


@with_each_renderer
def test_blocks_are_read_back(render):
    rng = random.Random(2)
    for _ in range(200):
        html = blocks(rng, 2)
        assert meaning(render(markdown(html))) == meaning(html), (html, markdown(html))


def visible(text):
    return re.sub(r"[\s\0-\x1f\x7f-\x9f\ufeff]", "", text)


def read_back(document):
    """The text that a parser finds in the Markdown, in which the page made no HTML."""
    tokens = tokens_of(document.markdown())
    html = {token.content for token in tokens if token.type.startswith("html")}
    assert all(OWN_TAG.fullmatch(tag) for tag in html), html
    return visible("".join(t.content for t in tokens if t.type in ("text", "code_inline", "fence")))


@pytest.mark.parametrize("tree", TREES)
def test_tag_soup_loses_no_text_and_gains_none(tree):
    rng = random.Random(3)
    for _ in range(500):
        html = soup(rng, 10) + inline(rng, 1) + soup(rng, 40)
        document = parse(html, tree=tree)
        if not document.css("math, img[alt]"):
            assert sorted(read_back(document)) == sorted(visible(document.inner_text())), html


@pytest.mark.parametrize("path", shared.files("pages/*.html.gz"))
def test_real_pages_keep_their_text(path):
    document = parse(shared.unzip(path), encoding="utf-8", url="https://a.test/")
    text = read_back(document)
    for line in document.inner_text().splitlines():
        assert visible(line) in text


def test_a_page_leaves_nothing_behind_for_the_next():
    left_open = "<ol start=7><li><blockquote><table><tr><th><h2><a href=a><b><pre><code>x"
    parse(left_open, url="https://one.test/").markdown()
    page = parse("<p><a href=a>y</a><ol><li>z", tree="lxml", url="https://two.test/")
    assert page.markdown() == "[y](https://two.test/a)\n\n1. z"
