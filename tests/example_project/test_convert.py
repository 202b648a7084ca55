import pytest

from example_project.convert import Converter, PlainText, convert
from tests.support.samples import run

EXAMPLES = {
    "<title>t</title><h2>A <i>b</i></h2>c<hr>": "## A *b*\n\nc\n\n---",
    "<p>a\n  b<br>c<br><br>d<br>": "a b\\\nc\n\nd",
    "<b> a </b><b>b</b> <i></i>c": "**a b** c",
    "<b>a <i>b</i></b> un<em>tie</em>d": "**a _b_** un*tie*d",
    '<b>"a"</b>b': '**"a"**&#98;',
    "<a href='/a b(c)'>x</a> <a href='javascript:go()'>y</a>": "[x](/a%20b%28c%29) y",
    "<a href=/><img src=a.png alt='[a]'></a><img src='data:,' alt=b>": "[![\\[a\\]](a.png)](/)b",
    "<a href=/><h1>a</h1><p>b</a>": "# [a](/)\n\n[b](/)",
    "<code>a`b</code> <kbd>*</kbd>": "`` a`b `` `*`",
    "<pre><code class=language-sh>\na  <b>*</b><br>```\n</code></pre>": "````sh\na  *\n```\n````",
    "<ol start=9><li>a<li>b<ul><li>c</ul></ol>": "9. a\n10. b\n    - c",
    "<ul><li>a</li><ul><li>b</ul></ul><ul><li><li>c</ul>": "- a\n  - b\n\n+ c",
    "<blockquote><p>a<ul><li><p>b<p>c</ul></blockquote>": "> a\n>\n> - b\n>\n>   c",
    "<table><tr><th colspan=2>a|b<tr><td>c<p>d<td>e": "| a\\|b |  |\n| --- | --- |\n| c d | e |",
    "<table><tr><td>a<tr><td>b<td>c": "| a |\n| --- |\n\n|  |  |\n| --- | --- |\n| b | c |",
    "<table><tr><td>menu<td><h1>a</h1>b<td>c</table>": "menu\n\n# a\n\nb\n\nc",
    "# a *b* snake_case &lt;i> &amp;lt; & 2.": "\\# a \\*b\\* snake_case \\<i> \\&lt; & 2.",
    "<script>a</script><p hidden><b>b</p><svg><text>c</text></svg>d\x1b[0m": "d\\[0m",
}


@pytest.mark.parametrize(("html", "markdown"), EXAMPLES.items())
def test_markdown(html, markdown):
    assert convert(html) == markdown + "\n"


def test_plain_text():
    html = (
        "<h1>*A*</h1><a href=/>b</a><br><img src=c alt=c><ol><li><b>d</b></ol>"
        "<blockquote>e</blockquote><pre> f</pre><table><tr><td>g<td>h<tr><td>i<td>j"
    )
    assert convert(html, PlainText()) == "*A*\n\nb\nc\n\n1. d\n\n    e\n\n f\n\ng\th\ni\tj\n"


def test_links_are_resolved_against_the_first_base():
    html = "<base href=/b/><base href=/c/><a href=' d?é '>x</a><a href='http://[bad'>y</a>"
    assert convert(html, url="http://a.test/") == "[x](http://a.test/b/d?%C3%A9)y\n"


def test_a_block_is_written_when_it_ends():
    converter = Converter()
    assert converter.feed(b"<h1>a</h1><p>b") == "# a"
    assert converter.feed(b"</p><table><tr><td>c</tr>") == "\n\nb\n\n| c |\n| --- |"
    assert converter.close() == "\n"


@pytest.mark.parametrize("start", ["<p>", "<pre>", "<table><tr><td>", "<b><code>", "<h1>"])
def test_a_long_block_is_written_before_it_ends(start):
    converter = Converter()
    early = converter.feed(start + "word\n" * 50_000)
    assert early.count("word") > 45_000
    assert (early + converter.close()).count("word") == 50_000


def test_a_long_listing_whose_lines_are_tags_is_written_before_it_ends():
    assert Converter().feed("<pre>" + "word<br>" * 10_000).count("word") > 6000


@pytest.mark.parametrize(
    ("start", "unit"),
    [
        ("<a href=/{}>", "<div>a</div>"),
        ("<base href=http://shop.example/{}/>", "<a href=a>a</a> "),
        ("<pre class=language-{}>", "a" * 99 + "\n"),
    ],
)
def test_a_long_attribute_does_not_multiply_the_output(start, unit):
    html = start.format("x" * 100_000) + unit * 1000
    assert len(convert(html)) < len(html)


def test_deep_nesting_does_not_multiply_the_output():
    assert len(convert("<blockquote><ul><li>a" * 2000)) < 2000 * 50


def test_the_command_converts_a_bundled_article():
    assert "| Processor, asleep | 1.1 µA | 1.1 µA |" in run("convert").stdout


def test_the_command_reads_standard_input_and_files(tmp_path):
    assert run("convert", "-", "--text", input="<b>é").stdout == "é\n"
    (tmp_path / "a.html").write_bytes("<b>é".encode("utf-16"))
    assert run("convert", str(tmp_path / "a.html")).stdout == "**é**\n"


def test_the_command_says_why_it_failed(serve):
    result = run("convert", serve({}).url())
    assert (result.returncode, result.stderr) == (1, "127.0.0.1 answered with status 404.\n")
