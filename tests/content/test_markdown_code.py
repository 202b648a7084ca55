import pytest

from tests.support.content import markdown_everywhere

LINES = ["if a:", "", "  42"]
CODE = "\n".join(LINES) + "\n"


def each_line(template, lines=LINES):
    return "".join(template.format(n=n, line=line) for n, line in enumerate(lines, 9))


UNSELECTABLE = "<span style='white-space:pre;-webkit-user-select:none'>"
HIGHLIGHTERS = {
    "Pygments": "<pre>" + each_line("<span class=linenos>{n:2}</span>{line}\n") + "</pre>",
    "Pygments table": "<table class=highlighttable><tr><td class=linenos><div class=linenodiv><pre>"
    + each_line("<a href=#l{n}>{n}</a>\n")
    + f"</pre></div></td>\n <td class=code> <div>\n<pre><code>{CODE}</code></pre> </div></table>",
    "Rouge": "<pre><code><table><tbody><tr><td class='rouge-gutter gl'><pre class=lineno>1\n2\n3\n"
    f"</pre></td>\n<td class=rouge-code><pre>{CODE}</pre></td></tr></tbody></table></code></pre>",
    "Chroma": "<pre><code>"
    + each_line("<span class=line><span class=ln>{n}</span><span class=cl>{line}\n</span></span>")
    + "</code></pre>",
    "Chroma table": "<table class=lntable><tr><td class=lntd><pre><code>"
    + each_line("<span class=lnt>{n}\n</span>")
    + f"</code></pre><td class=lntd><pre>{CODE}</pre></table>",
    "Chroma without classes": "<table><tr><td><pre>"
    + each_line(UNSELECTABLE + "{n}\n</span>")
    + f"</pre><td><pre>{CODE}</pre></table>",
    "Hexo": "<table><tr><td class=gutter><pre>"
    + each_line("<span class=line>{n}</span><br>")
    + "</pre><td class=code><pre>"
    + each_line("<span class=line>{line}</span><br>")
    + "</pre></table>",
    "GeSHi": f"<table><tr><td class=line_numbers><pre>1\n2\n3</pre><td><pre>{CODE}</pre></table>",
    "highlight.js": "<pre><code><table class=hljs-ln>"
    + each_line("<tr><td class=hljs-ln-numbers><div class=hljs-ln-n>{n}</div><td>{line}")
    + "</table></code></pre>",
    "Gist": "<table>\n"
    + each_line("<tr>\n <td class='blob-num'></td>\n <td class=blob-code>{line}\n</td>\n</tr>\n")
    + "</table>",
    "SyntaxHighlighter": "<table><tr><td class=gutter>"
    + each_line("<div class='line number{n}'>{n}</div>")
    + "<td class=code><div class=container>\n <div class=line><code>if</code> <code>a:</code></div>"
    "<div class=line><br></div><div class=line><code>&nbsp;&nbsp;</code>42</div></div></table>",
    "styled": "<table><tr><td class=gutter>1<td class=code>if <b>a:</b>\n\n  <b>42</b></table>",
    "Prism": f"<pre class=line-numbers>{CODE}<span class=line-numbers-rows></span></pre>",
    "rehype": "<pre>" + each_line("<span class='code-line line-number'>{line}\n</span>") + "</pre>",
    "Prettify": "<pre><ol class=linenums>" + each_line("<li>{line}\n") + "</ol></pre>",
    "list after": f"<pre><code>{CODE.strip()}</code><ul class=pre-numbering><li>1<li>2</ul></pre>",
    "block after": f"<div class=line-numbers-mode><pre>{CODE}</pre><div class=line-numbers-wrapper>"
    + each_line("<span class=line-number>{n}</span><br>")
    + "</div></div>",
    "code before": f"<pre class=lineno> 9\n10\n11\n</pre><pre>{CODE}</pre>",
    "block before": f"<div><div>7</div><div>8<br>9</div></div> <div><pre>{CODE}</pre></div>",
}


@pytest.mark.parametrize("html", HIGHLIGHTERS.values(), ids=HIGHLIGHTERS)
def test_line_numbers_are_left_out(html):
    block = f"```\n{CODE}```"
    assert markdown_everywhere(html) == block
    assert markdown_everywhere(f"<p>1</p>{html}{html}<p>2") == f"1\n\n{block}\n\n{block}\n\n2"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<pre class=line-numbers><code class=line-numbers>1\n2</code></pre>", "```\n1\n2\n```"),
        ("<pre><span class=ln>a</span> <span class=ln>1</span></pre>", "```\na 1\n```"),
        ("<pre>a</pre><div class=line-numbers><pre>1</pre></div>", "```\na\n```\n\n```\n1\n```"),
        ("<div class=gutter><a href=/>1</a></div>a<pre>b</pre>", "[1](/)\n\na\n\n```\nb\n```"),
        ("<table><tr><td class=line-number>1<td>Tea</table>", "| 1 | Tea |\n| --- | --- |"),
        ("<table><tr><td><pre>1</pre><td><pre>2</pre></table>", "```\n1\n```\n\n```\n2\n```"),
        ("<p>1 2<pre>a</pre><p>1", "1 2\n\n```\na\n```\n\n1"),
        ("<p>Sing <span class=linenum>5</span>", "Sing 5"),
        (
            "<table><tr><th colspan=2>a.py<tr><td class=linenos><pre>1</pre><td class=code>"
            "<pre><code class=language-py>b</code></pre></table>",
            "a.py\n\n```py\nb\n```",
        ),
    ],
)
def test_other_numbers_stay(html, expected):
    assert markdown_everywhere(html) == expected
