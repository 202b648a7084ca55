"""Pages in chunks: when a session is done, encodings, misuse, and rows as they end."""

import asyncio
import gzip
import io
import os
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest
from scrapy.http import HtmlResponse

from corpus import generate_feed
from streamhtml import ConversionError, Limits, Query, TooDeep, count, every, first, rows
from tests.support.fields import in_chunks, on_each_lane
from tests.support.older_libraries import require_label
from tests.support.soup import split

TITLE = Query({"title": first("title::text")})
PRODUCTS = Query({"products": rows("li", {"sku": first("::attr(data-sku)", convert=int)})})


@pytest.mark.parametrize(
    ("fields", "page"),
    [
        ([first("title::text")], "<title>a</title>|<title>b</title>"),
        ([first("h1")], "<h1>a<b>b</b></h1>|c"),
        ([first("a::attr(href)")], "<a>a</a><a href=b>|b</a>"),
        ([first("img")], "<p><img src=a>|b"),
        ([first("li")], "<ul><li>a<li>|b"),
        ([first("li:has(b)::attr(id)")], "<li id=a></li><li id=b><b>|</b></li>"),
        ([first("li:last-child")], "<ul><li>a</li><li>b</li></ul>|c"),
        ([first("div:has(i) b")], "<div><b>a</b><i>|</i></div>"),
        ([first(".a:has(i)::attr(id)")], "<div class=a><p class=a id=b><i>|</i></p></div>"),
        ([first(xpath='//dt[.="a"]/following-sibling::dd[1]')], "<dt>a</dt><dd>b</dd>|<dd>"),
        ([first(xpath="normalize-space(//h1)")], "<h1> a </h1>|b"),
        ([first(xpath="not(//b)")], "<p><b>|a</b>"),
        ([first(xpath="boolean(//p[.='b'])")], "<p>a</p><p>b</p>|<p>b</p>"),
        ([first("p:contains(ab)::attr(id)")], "<p id=a>aab|c</p>"),
        ([first("i"), first("b")], "<b>a</b><i>b</i>|c"),
        ([every(xpath="head[1]/meta")], "<meta><meta></head>|<meta>"),
        ([first("b"), count("b")], "<b>a</b></html>|<b>"),
    ],
    ids=str,
)
def test_done_turns_true_at_the_byte_that_settles_the_result(fields, page):
    query = Query({str(index): field for index, field in enumerate(fields)})
    needed, rest = page.encode().split(b"|")
    session = query.session(encoding="utf-8")
    for index in range(len(needed)):
        assert not session.done, needed[:index]
        session.feed(needed[index : index + 1])
    assert session.done
    session.feed(rest)
    on_dom = Query({**query.fields, "up": first(xpath="..")}).extract(needed + rest)
    assert {**session.close(), "up": None} == on_dom


@pytest.mark.parametrize(
    "field", [every("b"), count("b"), rows("b", {}), first("q"), first(xpath="//b/..")], ids=repr
)
def test_a_session_that_a_later_byte_can_change_is_done_only_when_closed(field):
    session = Query({"it": field}).session()
    session.feed(b"<body><b>a</b></body>")
    assert not session.done
    session.close()
    assert session.done


def test_extract_stops_reading_once_it_is_done():
    page = b"<title>a</title>" + b"<b>" * 99
    assert Query(TITLE.fields, limits=Limits(max_depth=9)).extract(page) == {"title": "a"}


#: The Encoding Standard's, which are those that Scrapy reads.
LABELS = [
    *"utf-8 utf-16le utf-16be ibm866 koi8-r koi8-u macintosh x-mac-cyrillic windows-874".split(),
    *"gbk gb18030 big5 euc-jp iso-2022-jp shift_jis euc-kr x-user-defined iso-2022-kr".split(),
    *(f"iso-8859-{number}" for number in (2, 3, 4, 5, 6, 7, 8, "8-i", 10, 13, 14, 15, 16)),
    *(f"windows-{number}" for number in range(1250, 1259)),
]


@on_each_lane
@pytest.mark.parametrize("label", LABELS)
def test_every_encoding_in_any_chunks_gives_scrapys_text(query_on_lane, label):
    require_label(label)
    rng = random.Random(label)
    query = query_on_lane({"it": every("p::text, p::attr(title)")})
    headers = {"Content-Type": f"text/html; charset={label}"}
    codec = {"x-user-defined": "ascii", "iso-2022-kr": "ascii"}.get(label)
    codec = codec or HtmlResponse("data:,", headers=headers).encoding
    markup = "<p title='é表'>Привет ソ 你好 한 🙂 €</p><p>".encode(codec, "ignore")
    for _ in range(10):
        page = markup + rng.randbytes(rng.randrange(40)) + markup + rng.randbytes(rng.randrange(4))
        expected = HtmlResponse("data:,", body=page, headers=headers).css("p::text, p::attr(title)")
        assert query.extract(page, encoding=label)["it"] == expected.getall(), page
        assert in_chunks(query, split(rng, page), label)["it"] == expected.getall(), page


@pytest.mark.parametrize(
    ("start", "encoding", "given"),
    [
        ("\ufeff", "utf-8", "koi8-r"),
        ("\ufeff<meta charset=koi8-r>", "utf-16-be", None),
        ("<meta charset=koi8-r>", "cp1251", "windows-1251"),
        ("<meta charset=koi8-r>", "koi8-r", None),
        ("", "utf-8", None),
    ],
)
def test_a_mark_comes_before_the_given_encoding_and_that_before_a_declaration(
    start, encoding, given
):
    page = f"{start}<title>Чай</title>".encode(encoding)
    one_by_one = (page[index : index + 1] for index in range(len(page)))
    assert TITLE.extract(page, encoding=given) == {"title": "Чай"}
    assert in_chunks(TITLE, one_by_one, given) == {"title": "Чай"}


@on_each_lane
def test_a_buffer_may_be_reused_between_chunks(query_on_lane):
    session = query_on_lane(TITLE.fields).session()
    buffer = bytearray(b"<title>a")
    session.feed(buffer)
    buffer[:] = b"b</title"
    session.feed(memoryview(buffer))
    buffer[:] = b">"
    session.feed(buffer)
    assert session.close()["title"] == "ab"


@on_each_lane
def test_a_closed_session_repeats_its_result_and_takes_no_more(query_on_lane):
    session = query_on_lane(TITLE.fields).session()
    assert session.close()["title"] is None
    assert session.close()["title"] is None
    with pytest.raises(ValueError, match="this session is closed"):
        session.feed(b"<title>a")


def test_a_failed_conversion_fails_each_close_alike():
    session = Query({"it": first("p::text", convert=int)}).session()
    session.feed(b"<p>a")
    for _ in range(2):
        with pytest.raises(ConversionError):
            session.close()


@pytest.mark.parametrize(
    ("chunk", "error", "message"),
    [
        ("<b>", TypeError, "all str or all bytes"),
        (None, TypeError, "must be str or bytes"),
        (b"<b>" * 9, TooDeep, "max_depth"),
    ],
)
def test_after_an_error_there_is_no_result_that_would_lack_a_chunk(chunk, error, message):
    session = Query(TITLE.fields, limits=Limits(max_depth=5)).session()
    session.feed(b"<p>")
    with pytest.raises(error, match=message):
        session.feed(chunk)
    for call in (lambda: session.feed(b"<p>"), session.close):
        with pytest.raises(ValueError, match="ended by an earlier error"):
            call()


def test_an_unknown_encoding_fails_before_any_input():
    with pytest.raises(LookupError, match="unknown encoding 'klingon'"):
        TITLE.session(encoding="klingon")
    with pytest.raises(LookupError, match="unknown encoding 'klingon'"):
        PRODUCTS.iter_rows("products", [], encoding="klingon")


def test_a_chunk_is_read_whole_or_refused_when_threads_feed_one_session():
    session = Query({"n": count("p:has(b)")}).session(encoding="utf-8")

    def feed(_):
        try:
            session.feed(b"<p><b>a</b></p>" * 10_000)
        except RuntimeError:
            return 0
        return 10_000

    with ThreadPoolExecutor(4) as pool:
        fed = sum(pool.map(feed, range(40)))
    assert session.close() == {"n": fed}


LIST = [b"<ul><li>a</li>", b"<li>b<ul><li>c</li>", b"</ul></li>", b"<li>d", b"</ul>"]
TEXTS = Query({"rows": rows("li", {"t": every(xpath="text()")}), "ignored": first(xpath="..")})
#: The inner row waits for the one around it.
TURNS = [0, ["a"], 1, 2, ["b"], ["c"], 3, 4, ["d"]]


def test_rows_and_chunks_take_turns():
    events = []

    def chunks():
        for index, chunk in enumerate(LIST):
            events.append(index)
            yield chunk

    found = TEXTS.iter_rows("rows", chunks())
    assert events == []
    for row in found:
        events.append(row["t"])
    assert events == TURNS


def test_rows_and_async_chunks_take_turns():
    events = []

    async def chunks():
        for index, chunk in enumerate(LIST):
            await asyncio.sleep(0)
            events.append(index)
            yield chunk

    async def take():
        async for row in TEXTS.aiter_rows("rows", chunks()):
            events.append(row["t"])

    # The reactor owns this thread's event loop.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, take()).result()
    assert events == TURNS


def test_an_endless_feed_gives_rows():
    found = islice(PRODUCTS.iter_rows("products", generate_feed(chunk_size=999)), 1000)
    assert list(found) == [{"sku": number} for number in range(1000)]


def test_a_file_is_read_only_as_far_as_rows_are_taken():
    file = io.BytesIO(b"<li data-sku=1></li>" * 50_000)
    found = PRODUCTS.iter_rows("products", file)
    assert next(found) == {"sku": 1}
    assert file.tell() == 65_536
    assert sum(1 for _ in found) == 49_999


def test_a_pipe_gives_a_row_without_waiting_for_more():
    reading, writing = os.pipe()
    with open(reading, "rb") as source, open(writing, "wb", buffering=0) as sink:
        sink.write(b"<li data-sku=1></li>")
        assert next(PRODUCTS.iter_rows("products", source)) == {"sku": 1}


@pytest.mark.parametrize(
    "source_of",
    [
        bytes,
        bytes.decode,
        lambda page: io.StringIO(page.decode()),
        lambda page: gzip.open(io.BytesIO(gzip.compress(page))),  # noqa: SIM115
        lambda page: page.splitlines(keepends=True),
    ],
    ids=["bytes", "str", "text file", "gzip file", "lines"],
)
@pytest.mark.parametrize("css", ["li", "li:not(:last-child)", "ul:has(li:last-child) > li"])
def test_rows_from_any_source_are_those_of_extract(source_of, css):
    page = b"".join(generate_feed(400))
    inner = {"name": first(".name::text"), "n": first(xpath="count(*)"), "p": rows("p", {})}
    query = Query({"rows": rows(css, inner), "prices": every(".price::text", convert=len)})
    for name, expected in query.extract(page).items():
        assert len(expected) >= 399
        assert list(query.iter_rows(name, source_of(page))) == expected


def test_input_is_left_unread_once_no_row_can_follow():
    chunks = iter([b"<meta a=1></head>", b"<p>"])
    query = Query({"metas": every(xpath="head[1]/meta/@a")})
    assert (list(query.iter_rows("metas", chunks)), list(chunks)) == (["1"], [b"<p>"])


@pytest.mark.parametrize("size", [1, 1000])
@pytest.mark.parametrize("text", ["a", "é"], ids=["passed on", "held for its encoding"])
@pytest.mark.parametrize(
    ("trouble", "error"), [("<b>" * 9, TooDeep), ("<li data-sku=x></li>", ConversionError)]
)
def test_the_rows_before_an_error_are_given_first(size, text, trouble, error):
    page = f"{text}<li data-sku=1></li><li data-sku=2></li>{trouble}<li data-sku=3>".encode()
    query = Query(PRODUCTS.fields, limits=Limits(max_depth=5))
    found = query.iter_rows("products", (page[i : i + size] for i in range(0, len(page), size)))
    assert [next(found), next(found)] == [{"sku": 1}, {"sku": 2}]
    with pytest.raises(error):
        next(found)


@pytest.mark.parametrize("name", ["ignored", "absent"])
def test_only_a_list_can_be_iterated(name):
    with pytest.raises(ValueError, match=r"not among the query's rows\(\) and every\(\) fields"):
        TEXTS.iter_rows(name, [])


@pytest.mark.parametrize("kind", [bytes, bytearray])
def test_a_mark_in_a_later_chunk_is_text(kind):
    session = TITLE.session(encoding="utf-8")
    session.feed(b"<title>a")
    session.feed(kind("\ufeffb</title>".encode()))
    assert session.close() == {"title": "a\ufeffb"}


def test_str_cannot_follow_bytes_whose_encoding_was_given():
    session = TITLE.session(encoding="utf-8")
    session.feed(b"<title>a")
    with pytest.raises(TypeError, match="all str or all bytes"):
        session.feed("b")
