import asyncio
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from cssselect import SelectorError

from streamhtml import Parser, Query, count, every, first, parse, parse_fragment, rows
from tests.support import shared
from tests.support.fields import in_chunks, on_each_lane
from tests.support.soup import split

URL = "http://a.test/b/"
PAGE = "<h1 id=t>A <i>b</i></h1><div><p>c<br><a href=d>e</a></p><p hidden>f</p><p></p></div>"
ANSWERS = {
    "h1::inner-text": ["A b"],
    "H1::MARKDOWN": ["# A *b*"],
    "p::inner-text": ["c\ne", "f", ""],
    "a::markdown, div::markdown": ["c\\\n[e](http://a.test/b/d)", "[e](http://a.test/b/d)"],
    "h1 ::markdown": ["# A *b*", "*b*"],
    "h1 > *::markdown": ["*b*"],
    "p:has(a)::inner-text, p:first-child::inner-text": ["c\ne"],
    "p:last-child::inner-text": [""],
    "nav::markdown": [],
}


@pytest.mark.parametrize("tree", ["lxml", "html5"])
@pytest.mark.parametrize(("css", "expected"), ANSWERS.items())
def test_on_a_document(css, expected, tree):
    assert parse(PAGE, tree=tree, url=URL).css(css) == expected


@on_each_lane
@pytest.mark.parametrize(("css", "expected"), ANSWERS.items())
def test_in_a_query(css, expected, query_on_lane):
    query = query_on_lane({"all": every(css), "first": first(css), "count": count(css)})
    found = query.extract(PAGE, url=URL)
    assert found["all"] == expected
    assert (found["first"], found["count"]) == (next(iter(expected), None), len(expected))


@on_each_lane
def test_alone_it_reads_the_element_itself(query_on_lane):
    assert parse(PAGE).css("h1")[0].css("::markdown") == ["# A *b*"]
    assert parse(PAGE).css("::inner-text") == ["A b\n\nc\ne"]
    query = query_on_lane({"rows": rows("h1, div", {"it": every("::inner-text")})})
    assert query.extract(PAGE)["rows"] == [{"it": ["A b"]}, {"it": ["c\ne"]}]


@on_each_lane
def test_text_puts_it_on_one_line(query_on_lane):
    assert query_on_lane({"it": first("div::inner-text", text=True)}).extract(PAGE)["it"] == "c e"


def test_a_list_that_mixes_them_is_in_document_order():
    css = "a::attr(href), h1::markdown, i::text, h1::inner-text"
    expected = ["A b", "# A *b*", "b", "d"]
    assert parse(PAGE).css(css) == Query({"it": every(css)}).extract(PAGE)["it"] == expected


@pytest.mark.parametrize("css", ["p::markdown a", "p::markdown(x)", ":not(::inner-text)"])
def test_they_stand_only_at_the_end(css):
    with pytest.raises(SelectorError):
        parse(PAGE).css(css)


def test_they_are_no_rows():
    with pytest.raises(ValueError, match="needs a selector of elements"):
        Query({"it": rows("p::markdown", {})})


@on_each_lane
def test_every_way_in_takes_a_url(query_on_lane):
    async def from_async():
        async def chunks():
            yield page

        return [item async for item in query.aiter_rows("it", chunks(), url=URL)]

    page, expected = "<a href=c>d</a>", ["[d](http://a.test/b/c)"]
    query = pickle.loads(pickle.dumps(query_on_lane({"it": every("a::markdown")})))
    session, parser = query.session(url=URL), Parser(url=URL)
    session.feed(page)
    parser.feed(page)
    assert session.close()["it"] == expected
    assert list(query.iter_rows("it", page, url=URL)) == expected
    with ThreadPoolExecutor(1) as pool:  # The reactor owns this thread's event loop.
        assert pool.submit(asyncio.run, from_async()).result() == expected
    assert [parser.close().markdown()] == [parse_fragment(page, url=URL).markdown()] == expected
    assert query.extract(page)["it"] == ["[d](c)"]


@pytest.mark.parametrize(("url", "error"), [(b"http://a", TypeError), ("http://[", ValueError)])
def test_a_bad_url_is_refused_at_once(url, error):
    with pytest.raises(error, match="url"):
        parse("", url=url)
    with pytest.raises(error, match="url"):
        Query({}).session(url=url)


@on_each_lane
def test_a_base_counts_from_where_it_stands(query_on_lane):
    page = "<p><a href=a>a</a><template><base href=/t/></template><base href=c/><a href=d>d</a>"
    found = query_on_lane({"it": every("p::markdown, a::markdown")}).extract(page, url=URL)
    links = ["[a](http://a.test/b/a)", "[d](http://a.test/b/c/d)"]
    assert found["it"] == ["".join(links), *links]


@on_each_lane
def test_a_base_anywhere_in_the_head_applies_to_the_whole_body(query_on_lane):
    page = "<head><noscript><img src=p></noscript><base href=c/></head><a href=d>d</a>"
    found = query_on_lane({"it": first("body::markdown")}).extract(page, url=URL)
    assert found["it"] == "[d](http://a.test/b/c/d)"


def test_a_session_is_done_when_the_element_ends():
    session = Query({"it": first("h1::markdown")}).session()
    session.feed(b"<h1>a <a href=b>c</a>")
    assert not session.done
    session.feed(b"</h1><p>")
    assert session.done


@pytest.mark.parametrize("path", shared.files("pages/*.html.gz")[::4])
def test_real_pages_stream_as_they_read_on_the_dom(path):
    page = shared.unzip(path)
    document = parse(page, tree="lxml", encoding="utf-8")
    selectors = [f"{name}::{end}" for name in ("body", "li") for end in ("inner-text", "markdown")]
    query = Query({css: every(css) for css in selectors})
    assert query.streamable
    found = in_chunks(query, [*split(random.Random(1), page[:5000]), page[5000:]])
    assert found == {css: document.css(css) for css in selectors}
