import pytest

from tests.support.rewriting import outline

CASES = {
    "<p>a<p>b<div>c</div>": "<p>a</p><p>b</p><div>c</div>",
    "<div><p>a<b>b</div>c": "<div><p>a<b>b</b></p></div>c",
    "<p><button><p>a": "<p><button><p>a</p></button></p>",
    "<ul><li>a<ul><li>b</ul><li><p>c<li>d</ul>": (
        "<ul><li>a<ul><li>b</li></ul></li><li><p>c</p></li><li>d</li></ul>"
    ),
    "<li><ul></li>a": "<li><ul>a</ul></li>",
    "<dl><dt>a<dd>b<dt>c</dl>": "<dl><dt>a</dt><dd>b</dd><dt>c</dt></dl>",
    "<table><tr><td>a<th>b<tr><td>c</table>d": (
        "<table><tr><td>a</td><th>b</th></tr><tr><td>c</td></tr></table>d"
    ),
    "<table><caption>a<colgroup><col><thead><tr><tbody><td>b": (
        "<table><caption>a</caption><colgroup><col></col></colgroup><thead><tr></tr></thead>"
        "<tbody><td>b</td></tbody></table>"
    ),
    "<td><table><td>a</table>b<td>": "<td><table><td>a</td></table>b</td><td></td>",
    "<div><td></div>a": "<div><td>a</td></div>",
    "<table><table>": "<table></table><table></table>",
    "<table>a<b>b</b><tr>": "<table>a<b>b</b><tr></tr></table>",
    "<select><optgroup><option>a<option>b<optgroup>c</select>": (
        "<select><optgroup><option>a</option><option>b</option></optgroup>"
        "<optgroup>c</optgroup></select>"
    ),
    "<ruby>a<rp>(<rt>b<rp>)</ruby>": "<ruby>a<rp>(</rp><rt>b</rt><rp>)</rp></ruby>",
    "<head><title>a</title><body>b": "<head><title>a</title></head><body>b</body>",
    "<head> <meta> a": "<head> <meta></meta> </head>a",
    "<body><div>a</body>b": "<body><div>a</div></body>b",
    "<h1>a<h2>b</h3>c": "<h1>a</h1><h2>b</h2>c",
    "<a>a<a>b": "<a>a</a><a>b</a>",
    "<b><i>a</b>b</i>": "<b><i>a</i></b>b",
    "<span><div></span>a": "<span><div>a</div></span>",
    "a</p></br></x>b": "ab",
    "<div/>a<br/>b": "<div>a<br></br>b</div>",
    "<svg><g/><link>a</SVG>b": "<svg><g></g><link>a</link></svg>b",
    "<svg><g><p>a": "<svg><g></g></svg><p>a</p>",
    "<p><svg><desc><p>a": "<p><svg><desc><p>a</p></desc></svg></p>",
    "<template><td>a</template>b": "<template><td>a</td></template>b",
    "<X-y><x-z>a</x-Y>b<x-w>": "<x-y><x-z>a</x-z></x-y>b<x-w></x-w>",
}


@pytest.mark.parametrize("page", CASES)
def test_omitted_end_tags_are_implied_and_nothing_is_invented(page):
    assert outline(page) == CASES[page]


def test_scripting_makes_noscript_text():
    assert outline("<noscript><B></noscript>") == "<noscript><b></b></noscript>"
    assert outline("<noscript><B></noscript>", scripting=True) == "<noscript><B></noscript>"
