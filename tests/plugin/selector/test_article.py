import json

import pytest
from itemadapter import ItemAdapter, is_item

from scrapy_streamhtml import Selector, StreamHtmlResponse
from streamhtml import parse
from tests.support.articles import HEADLINE, PARAGRAPHS, TEXT, TREES, URL, json_ld, page_with

PAGE = page_with(
    "<p><img src=boat.jpg></p>",
    head="<base href=/media/>" + json_ld(author="Ann Lee"),
    byline="<time datetime=2026-03-02>Monday</time>",
)

pytestmark = [
    pytest.mark.parametrize("tree", TREES),
    pytest.mark.parametrize("handed_over", [False, True], ids=["engine", "lxml"]),
]


def response_of(tree, handed_over, page=PAGE):
    response = StreamHtmlResponse(URL, body=page, encoding="utf-8", tree=tree)
    if handed_over:
        assert response.selector.root is not None
    return response


def test_a_response_and_its_selectors_give_the_engines_article(tree, handed_over):
    response, document = response_of(tree, handed_over), parse(PAGE, url=URL)
    article = response.article()
    assert article == response.selector.article() == document.article()
    assert (article.authors, article.date, article.text) == (["Ann Lee"], "2026-03-02", TEXT)
    assert "https://news.example/media/boat.jpg" in article.markdown
    assert response.article(images=False).markdown == TEXT
    assert response.css("#comments")[0].article() == document.css_first("#comments").article()


def test_what_was_dropped_is_left_out(tree, handed_over):
    response = response_of(tree, handed_over)
    [first, *_] = response.css(".story-body p")
    first.drop()
    response.css("script").drop()
    assert response.article().text == "\n\n".join(PARAGRAPHS[1:])
    assert response.article().authors == []
    assert (first.article().text, first.article().title) == (PARAGRAPHS[0], None)


def test_content_after_a_premature_end_tag_is_found(tree, handed_over):
    response = response_of(tree, handed_over, PAGE.replace("<main>", "</body></html><main>"))
    assert response.article().text == TEXT


def test_an_article_is_an_item(tree, handed_over):
    article = response_of(tree, handed_over).article()
    assert is_item(article)
    assert json.loads(json.dumps(ItemAdapter(article).asdict()))["title"] == HEADLINE


def test_a_selector_of_text_needs_no_response(tree, handed_over):
    selector = Selector(text=PAGE, tree=tree)
    if handed_over:
        assert selector.root is not None
    assert selector.article().text == TEXT
