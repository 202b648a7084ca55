import pickle
import re
from dataclasses import asdict

import pytest

from streamhtml import Article, parse
from tests.support.articles import (
    HEADLINE,
    PARAGRAPHS,
    TEXT,
    URL,
    article_of,
    page,
    page_with,
    paragraphs,
)

BEFORE, AFTER = "\n\n".join(PARAGRAPHS[:2]), "\n\n".join(PARAGRAPHS[2:])


def test_a_news_page_gives_its_paragraphs_and_nothing_else():
    assert article_of(page()) == Article(title=HEADLINE, language="en", text=TEXT, markdown=TEXT)


@pytest.mark.parametrize(
    "clutter",
    [
        '<div class="ad-slot">Advertisement</div>',
        '<aside><h3>Read more</h3><a href="/a">Bridge tolls to rise again next year</a></aside>',
        '<p><strong>Read more:</strong> <a href="/a">Bridge tolls to rise again next year</a></p>',
        '<form class="newsletter"><p>Sign up for our newsletter.</p><input name="mail"></form>',
        '<p style="display:none">A paragraph that no reader sees, though it is a long one.</p>',
        "<script>var text = 'A script is not part of what the reader of this page sees.'</script>",
        '<div class="share"><img src="/mail.png" alt="Mail"></div>',
    ],
)
def test_what_interrupts_the_text_is_left_out(clutter):
    article = article_of(page_with(clutter))
    assert article.text == article.markdown == TEXT


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        ("<h2>Fares</h2>", "## Fares"),
        ("<h2>Fares</h2><h3>2026</h3>", "## Fares\n\n### 2026"),
        (
            "<ul><li>Cars<li>x<li><a href=b>B</a></ul>",
            "- Cars\n- x\n- [B](https://news.example/town/b)",
        ),
        ("<ol start=3><li>Board<ul><li>Wait</ul><li>Sail</ol>", "3. Board\n   - Wait\n4. Sail"),
        (
            "<table><tr><th>Pier<th>Time<tr><td><td>01:30</table>",
            "| Pier | Time |\n| --- | --- |\n|  | 01:30 |",
        ),
        ("<pre><button>Copy</button><code>if x:\n    y()</code></pre>", "```\nif x:\n    y()\n```"),
        (
            "<table><tr><th>a<th>b<tr><td><td><p>1<p>2<p>3<p>4</table>",
            "| a | b |\n| --- | --- |\n|  | 1 2 3 4 |",
        ),
        ("<hr>", "---"),
        (
            "<h2>Sources</h2><ul><li><a href=/a>The report</a></ul>",
            "## Sources\n\n- [The report](https://news.example/a)",
        ),
    ],
)
def test_structures_between_paragraphs_stay_whole(markup, markdown):
    assert article_of(page_with(markup)).markdown == f"{BEFORE}\n\n{markdown}\n\n{AFTER}"


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        (
            "<h2>Fares</h2><table><tr><th>a<tr><td>1</table>",
            "\n\n## Fares\n\n| a |\n| --- |\n| 1 |",
        ),
        ("<pre>x = 1</pre>", "\n\n```\nx = 1\n```"),
        ("<h2>Where next</h2>", ""),
    ],
)
def test_what_ends_the_content(markup, markdown):
    assert article_of(page(paragraphs() + markup)).markdown == TEXT + markdown


def test_a_copy_of_the_headline_is_left_out():
    assert article_of(page(paragraphs([HEADLINE, *PARAGRAPHS]))).text == TEXT


@pytest.mark.parametrize(
    "figure",
    [
        "<p><img src=boat.jpg alt=Boat></p>",
        "<figure><img src=boat.jpg alt=Boat><figcaption>Photo: Ann Lee</figcaption></figure>",
        "<div class=wp-caption><img src=boat.jpg alt=Boat>Photo: Ann Lee / Agency</div>",
    ],
)
def test_an_image_is_kept_without_its_caption(figure):
    article = article_of(page_with(figure, head='<base href="/media/">'))
    assert article.text == TEXT
    assert (
        article.markdown == f"{BEFORE}\n\n![Boat](https://news.example/media/boat.jpg)\n\n{AFTER}"
    )


def test_a_list_of_posts_that_loses_an_item_stays_a_list():
    posts = [
        f"<li>{paragraphs()}</li>",
        "<li class=ad><aside><a href=/buy>Advertisement</a></aside></li>",
    ]
    markdown = article_of(
        page(f"<p>{PARAGRAPHS[0]}</p><ol>{posts[0]}{posts[1]}{posts[0]}</ol>")
    ).markdown
    assert re.findall(r"^\d+\.|Advertisement", markdown, re.MULTILINE) == ["1.", "2."]


def test_links_and_images_can_be_left_out():
    markup = page(paragraphs().replace("Islanders", "<a href=i>Islanders</a><img src=i.png>"))
    assert "[Islanders](https://news.example/town/i)" in article_of(markup, images=False).markdown
    assert "![](https://news.example/town/i.png)" in article_of(markup, links=False).markdown
    assert article_of(markup, links=False, images=False).markdown == TEXT


def test_runs_of_text_stay_apart_when_what_separated_them_is_dropped():
    article = article_of(page('<div class="ad">Advertisement</div>'.join(PARAGRAPHS)))
    assert article.text.splitlines() == PARAGRAPHS
    assert article.markdown == TEXT


@pytest.mark.parametrize(
    "layout",
    [
        "<table><tr><td><a href=/>Home</a><br><a href=/a>About</a><td>{}"
        "<tr><td class=footer><a href=/>Top</a></table>",
        "<ul><li>{}</li></ul>",
        "<blockquote>{}</blockquote>",
    ],
)
def test_what_only_holds_the_content_does_not_shape_its_markdown(layout):
    assert article_of(layout.format("<br><br>".join(PARAGRAPHS))).markdown == TEXT


@pytest.mark.parametrize(
    ("language", "headline", "sentence"),
    [
        (
            "ja",
            "夜行フェリーが復活",
            "港の委員会は月曜日、夜行フェリーを{}月から再び運航すると発表した。",
        ),
        ("zh", "夜间渡轮恢复运营", "港口委员会周一宣布，夜间渡轮将从{}月起恢复运营，每晚两班。"),
    ],
)
def test_languages_without_spaces(language, headline, sentence):
    texts = [sentence.format(month) + sentence.format(month + 4) for month in range(1, 5)]
    article = article_of(page(paragraphs(texts), headline=headline, language=language))
    assert (article.title, article.text) == (headline, "\n\n".join(texts))


@pytest.mark.parametrize(
    "body",
    [
        "",
        '<div id="root"></div>',
        '<div id="app">Loading…</div>',
        "<div id=app><p>Please wait while we load the page.</p></div>",
        "<noscript>You need to enable JavaScript to run this app.</noscript><div id=root></div>",
        "<noscript><strong>We're sorry but this app doesn't work properly without JavaScript "
        "enabled. Please enable it to continue.</strong></noscript><div id=app></div>",
        "<div id=root><p>This site needs JavaScript. Please turn it on in your browser's settings "
        "and reload the page.</p></div>",
        f"<div id=root></div><div class=cookie-modal hidden><h1>App</h1>{paragraphs()}</div>",
        "<nav><a href=/>Home</a> <a href=/a>About</a></nav><main id=app></main>"
        "<footer>© 2026 Example Limited. All rights reserved. Registered in England.</footer>",
    ],
)
def test_a_shell_for_scripts_has_no_content(body):
    article = article_of(f"<title>App</title><body>{body}<script src=app.js></script>")
    assert (article.title, article.text, article.markdown) == ("App", "", "")


@pytest.mark.parametrize("script", ["", "<script src=stats.js></script>"])
@pytest.mark.parametrize("text", ["The pier is closed today.", "JavaScript was made in ten days."])
def test_a_short_page_is_no_shell(script, text):
    assert article_of(f"<h1>Notice</h1><p>{text}</p>{script}").text == text


def test_content_for_readers_without_scripts_is_found():
    markup = f"<div id=app></div><noscript>{paragraphs()}</noscript><script src=app.js></script>"
    assert article_of(markup).text == TEXT


def test_a_short_hidden_text_is_taken_only_if_there_is_no_other():
    hidden = f"<div hidden><h1>Ferry</h1>{paragraphs()}</div><script src=app.js></script>"
    assert article_of(f"<nav><a href=/>Home</a></nav><p>Loading</p>{hidden}").text == TEXT
    shown = PARAGRAPHS[0].replace("ferry", "bus")
    assert article_of(f"<h1>Bus</h1><p>{shown}</p>{hidden}").text == shown


def test_an_article_that_is_sent_hidden_after_its_start_is_whole():
    rest = [f"On day {day}, {text}" for day in range(6) for text in PARAGRAPHS]
    body = f"{paragraphs(PARAGRAPHS[:2])}<div hidden>{paragraphs(rest)}</div>"
    assert article_of(page(body)).text == "\n\n".join(PARAGRAPHS[:2] + rest)


@pytest.mark.parametrize("written", ["2. März 2026", "2 Mar. 2026", "02.03.26, 10:00 Uhr"])
def test_a_dateline_does_not_open_a_short_article(written):
    markup = f"<article><h1>Ferry</h1><p class=date>{written}</p>{paragraphs(PARAGRAPHS[:2])}"
    assert article_of(markup).text == "\n\n".join(PARAGRAPHS[:2])


def test_readings_above_words_are_left_out():
    text = "夜行フェリーが五月から九年ぶりに運航を再開する。{}は長年にわたり再開を求めてきた。"
    ruby = "<ruby>島民<rp>(</rp><rt>とうみん</rt><rp>)</rp></ruby>"
    article = article_of(f"<h1>夜行フェリー</h1><p>{text.format(ruby)}</p>")
    assert article.text == article.markdown == text.format("島民")


def test_a_node_gives_its_own_content_and_the_pages_metadata():
    document = parse(page(), url=URL)
    comment = document.css_first("#comments").article()
    assert comment.text.endswith("the same thing years ago.")
    assert PARAGRAPHS[0] not in comment.text
    assert comment.title == HEADLINE
    assert document.css_first(".story-body").article() == document.article()
    assert document.css_first(".story-body p").article().text == PARAGRAPHS[0]
    assert document.css_first(".story-body p").children[0].article().text == PARAGRAPHS[0]


def test_an_article_is_stored_under_its_public_name():
    article = article_of(page())
    stored = pickle.dumps(article)
    assert b"._" not in stored
    assert pickle.loads(stored) == article == Article(**asdict(article))
