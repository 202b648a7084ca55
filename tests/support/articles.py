"""Pages with a known main content."""

import json

from streamhtml import parse

URL = "https://news.example/town/ferry"
HEADLINE = "Night ferry returns after nine years"
PARAGRAPHS = [
    "The night ferry will sail again from the first of May, the harbour board said on Monday, nine "
    "years after the last boat was sold. Two crossings are planned for each night of the week.",
    "Islanders have asked for the service ever since it closed. Nurses, bakers and dockers who "
    "start early now have to sleep on the mainland, and many of them have moved there for good.",
    "“We counted the cars that wait at the pier all night, and the numbers spoke for themselves,” "
    "said the chair of the board. The first year will be paid for from the harbour's reserves.",
    "The board will decide next spring whether the boat can run through the winter, when storms "
    "close the channel for about twenty days. Tickets will cost the same as they do by day.",
]
TEXT = "\n\n".join(PARAGRAPHS)
_MENU = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in "Town Sport Arts Jobs".split())
_TEASERS = "".join(
    f'<div class="teaser"><h3><a href="/{number}">Other story number {number} of the day</a></h3>'
    f"<p>A short summary of story {number}, which tells you why it is worth a click.</p></div>"
    for number in range(3)
)


def paragraphs(texts=PARAGRAPHS):
    return "".join(f"<p>{text}</p>" for text in texts)


def page(body=None, *, head="", byline="", headline=HEADLINE, language="en"):
    """A news page, with a menu, teasers, comments and a footer around `body`."""
    return f"""<!doctype html><html lang="{language}"><head>{head}
<title>{headline} | The Island Post</title></head><body>
<header><a href="/">The Island Post</a><nav><ul>{_MENU}</ul></nav></header>
<main><article><h1>{headline}</h1>{byline}
<div class="story-body">{paragraphs() if body is None else body}</div>
<div class="share"><a href="/mail">Share by email</a> <a href="/print">Print</a></div></article>
<section class="related"><h2>Related stories</h2>{_TEASERS}</section>
<section id="comments"><h2>Comments</h2><div class="comment"><b class="author">Gull Watcher</b>
<time datetime="2031-01-01">1 January 2031</time>
<p>I will believe it when I see it, since they promised us the same thing years ago.</p></div>
</section></main>
<footer><p>Copyright The Island Post. All rights reserved.</p></footer></body></html>"""


def page_with(middle, **options):
    """The same, with some markup after the second paragraph."""
    return page(paragraphs(PARAGRAPHS[:2]) + middle + paragraphs(PARAGRAPHS[2:]), **options)


def json_ld(**properties):
    data = json.dumps({"@type": "NewsArticle", **properties})
    return f'<script type="application/ld+json">{data}</script>'


def article_of(markup, url=URL, **options):
    """The article, which must be the same on both trees."""
    first, second = (parse(markup, tree=tree, url=url).article(**options) for tree in TREES)
    assert first == second
    return first


TREES = ("lxml", "html5")
_PIECES = [
    "<ul><li>one<li>two<ol><li>three</ol></ul>",
    "<table><tr><th>a<th>b<tr><td><td>2</table>",
    "<pre><button>Copy</button>x = 1\n</pre>",
    "<figure><img src=a.png><figcaption>A boat</figcaption></figure>",
    "<h2>More</h2>text<br><br>more text<hr>",
    "<div class=ad hidden>Buy</div><svg><text>icon</text></svg><select><option>x</select>",
    "<p class=byline>By <a href=/author/a>Ann Lee</a>, <time datetime=2026-03-02>2.3.26</time>",
    json_ld(author=[{"name": "Bo Ek"}], datePublished="2026-03-02T23:00:00Z"),
    "<meta property=og:image content=/a.png><base href=/b/><math><mi>x</mi></math>",
    "<p>夜のフェリーが九年ぶりに戻ってくる。</p>",
    *(f"<p>{text}</p>" for text in PARAGRAPHS[:2]),
]


def varied_page(rng):
    """A short page with some of everything that article() treats in a way of its own."""
    start = rng.choice(["", "<table><tr><td>", "<ul><li>", "<a href=x>", "<article>"])
    return f"<title>A | B</title>{start}<h1>A</h1>" + "".join(rng.choices(_PIECES, k=7))
