"""XML in real crawls."""

import copy
import gzip
import logging
import pickle

import pytest
from scrapy import Request
from scrapy.http import Response, XmlResponse
from scrapy.spiders import SitemapSpider, XMLFeedSpider

from corpus.server import Reply
from scrapy_streamhtml import StreamLoader
from scrapy_streamhtml._compat.versions import DownloadCancelledError, data_loss_error
from streamhtml import IncompleteDocument, Query, TooDeep, every, first, rows
from tests.support.crawl import STOCK, crawl, crawling, fetch
from tests.support.streaming import STREAM, Gated, each_row, stream

ITEM = {"name": first("title::text"), "url": first("link::text"), "on": first("pubDate::text")}
FEED = Query({"offers": rows("item", ITEM)})
FROM_TREE = Query({"offers": rows(xpath="//pubDate/..", fields=ITEM)})
OPENING = b'\n<?xml version="1.0" encoding="iso-8859-15"?><rss xmlns:g="urn:g"><channel>'
ENDING = b"</channel></rss>"
XML, GZIP = "application/rss+xml", "application/gzip"
HTML5 = {"STREAMHTML_TREE": "html5"}
DATA_LOSS = type(data_loss_error(""))

streamed_and_buffered = pytest.mark.parametrize(
    "meta", [STREAM, {"streamhtml_stream": False}], ids=["streamed", "buffered"]
)
on_each_lane = pytest.mark.parametrize("query", [FEED, FROM_TREE], ids=["stream", "dom"])


def item(number):
    return (
        f"<item><title><![CDATA[<meta charset=koi8-r>€]]></title><link>/{number}</link>"
        f"<g:id>{number}</g:id><pubDate>Mon</pubDate></item>"
    ).encode("iso-8859-15")


def feed(size):
    return OPENING + b"".join(map(item, range(size))) + ENDING


def offers(size):
    return [{"name": "<meta charset=koi8-r>€", "url": f"/{n}", "on": "Mon"} for n in range(size)]


def rows_of(query):
    return lambda response: each_row(response, query)


ITEMS_IN_UTF8 = b"".join(map(item, range(3))).decode("iso-8859-15").encode()
AS_SERVED = {
    "XML": Reply(feed(3), content_type=XML),
    "compressed": Reply(
        gzip.compress(feed(3)), content_type=XML, headers={"Content-Encoding": "gzip"}
    ),
    "another charset": Reply(
        feed(3).decode("iso-8859-15").encode(), content_type="text/xml; charset=utf-8"
    ),
    "plain text": Reply(feed(3), content_type="text/plain"),
    "called JSON": Reply(feed(3), content_type="application/json"),
    "no type": Reply(feed(3), content_type=None),
    "a gzip file": Reply(gzip.compress(feed(3)), content_type=GZIP),
    "a gzip file called XML": Reply(gzip.compress(feed(3)), content_type="text/xml"),
    "a gzip file in two members": Reply(
        gzip.compress(feed(3)[:99]) + gzip.compress(feed(3)[99:]),
        content_type="application/octet-stream",
    ),
    "a compressed gzip file": Reply(
        gzip.compress(gzip.compress(feed(3))),
        content_type="application/x-gzip",
        headers={"Content-Encoding": "gzip"},
    ),
}


@streamed_and_buffered
@on_each_lane
@crawling
async def test_rows_however_it_is_served(serve, meta, query):
    site = serve({f"/{number}": reply for number, reply in enumerate(AS_SERVED.values())})
    urls = map(site.url, site.routes)
    one_by_one = {**HTML5, "CONCURRENT_REQUESTS": 1}
    result = await stream(*urls, read=rows_of(query), meta=meta, settings=one_by_one)
    assert result.errors == []
    assert sorted(result.items, key=str) == sorted(offers(3) * len(AS_SERVED), key=str)
    assert result.stats["streamhtml/xml_responses"] == len(AS_SERVED)
    assert result.stats.get("streamhtml/streamed", 0) == len(AS_SERVED) * (meta is STREAM)


@crawling
async def test_a_response_is_scrapys_with_more_methods(serve):
    site = serve({f"/{number}": reply for number, reply in enumerate(AS_SERVED.values())})
    urls = list(map(site.url, site.routes))
    stock, ours = await fetch(*urls, settings=STOCK), await fetch(*urls, settings=HTML5)
    for theirs, response in zip(stock.responses, ours.responses, strict=True):
        assert isinstance(response, type(theirs))
        assert type(pickle.loads(pickle.dumps(response.replace(request=None)))) is type(theirs)
        assert b"".join([chunk async for chunk in response.aiter_chunks()]) == theirs.body
        assert response.extract(FEED) == response.extract(FROM_TREE) == {"offers": offers(3)}
        assert copy.copy(response).extract(FEED) == {"offers": offers(3)}
        if isinstance(theirs, XmlResponse):
            assert response.xpath("//*").getall() == theirs.xpath("//*").getall()


@streamed_and_buffered
@on_each_lane
@pytest.mark.parametrize(
    ("path", "content_type", "body"),
    [
        ("/map.php", "text/html", feed(3)),
        ("/shop.xml.gz", GZIP, b"<shop>%s</shop>" % ITEMS_IN_UTF8),
    ],
    ids=["called HTML", "known only by its name"],
)
@crawling
async def test_a_gzip_file_is_xml(serve, meta, query, path, content_type, body):
    site = serve({path: Reply(gzip.compress(body), content_type=content_type)})
    result = await stream(site.url(f"{path}?v=1"), read=rows_of(query), meta=meta)
    assert (result.items, result.errors) == (offers(3), [])
    if meta is not STREAM:
        assert result.response.extract(query) == {"offers": offers(3)}


@crawling
async def test_the_cache_stores_an_xml_response(serve, tmp_path):
    site = serve({"/": AS_SERVED["XML"]})
    cache = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(tmp_path)}
    above_cache = {"DOWNLOADER_MIDDLEWARES": {"scrapy_streamhtml.StreamHtmlMiddleware": 950}}
    for settings in (above_cache, {}):
        response = (await fetch(site.url(), settings=cache | settings)).response
        assert response.extract(FEED) == {"offers": offers(3)}
    assert type((await fetch(site.url(), settings=cache | STOCK)).response) is XmlResponse
    assert len(site.visits) == 1


@crawling
async def test_scrapys_spiders_give_what_they_gave(serve):
    class Feed(XMLFeedSpider):
        name = "feed"

        def parse_node(self, response, node):
            yield {"node": node.get()}

    class Sitemap(SitemapSpider):
        name = "sitemap"

        def parse(self, response):
            yield {"url": response.url}

    site = serve({"/": b"<p>", "/feed": Reply(feed(2).strip(), content_type=XML)})
    sitemap = f"<urlset xmlns='urn:s'><url><loc>{site.url()}</loc></url></urlset>".encode()
    site.routes["/map.xml.gz"] = Reply(gzip.compress(sitemap), content_type=GZIP)
    urls = {"start_urls": [site.url("/feed")], "sitemap_urls": [site.url("/map.xml.gz")]}
    for spider in (Feed, Sitemap):
        stock, ours = await crawl(spider, STOCK, **urls), await crawl(spider, **urls)
        assert ours.items == stock.items != []
        assert "streamhtml/xml_responses" not in ours.stats


@pytest.mark.parametrize("content_type", [XML, GZIP])
@crawling
async def test_rows_come_before_the_body_has_ended(serve, content_type):
    body = gzip.compress(feed(9), compresslevel=0) if content_type == GZIP else feed(9)
    route = Gated(body[:-99], body[-99:], content_type=content_type)

    async def read(response):
        async for offer in each_row(response, FEED):
            yield {**offer, "was_early": not route.has_finished}
            route.gate.set()

    result = await stream(serve({"/": route.reply}).url(), read=read)
    assert len(result.items) == 9
    assert result.items[0]["was_early"]


@streamed_and_buffered
@on_each_lane
@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Reply(feed(3)[:-50], content_type=XML), IncompleteDocument),
        (Reply(gzip.compress(feed(3)[:-50]), content_type=GZIP), IncompleteDocument),
        (Reply(gzip.compress(feed(3), compresslevel=0)[:-58], content_type=GZIP), DATA_LOSS),
    ],
    ids=["XML", "XML in a gzip file", "a gzip file"],
)
@crawling
async def test_what_ends_too_soon_raises_after_its_complete_rows(serve, meta, query, reply, error):
    query = Query({"offers": rows("item:not(:lang(fr))", ITEM)}) if query is FROM_TREE else query
    result = await stream(serve({"/": reply}).url(), read=rows_of(query), meta=meta)
    assert result.items == offers(2)
    assert list(map(type, result.errors)) == [error]
    if meta is not STREAM:
        with pytest.raises(error):
            result.responses[0].extract(query)


@streamed_and_buffered
@crawling
async def test_a_wrong_checksum_is_noticed_after_the_root(serve, meta):
    body = gzip.compress(feed(3) + b" " * 99_999)
    site = serve({"/": Reply(body[:-8] + b"\0" * 4 + body[-4:], content_type=GZIP)})
    query = Query({"offers": rows(xpath="channel/item", fields=ITEM)})
    result = await stream(site.url(), read=rows_of(query), meta=meta)
    assert (result.items, list(map(type, result.errors))) == (offers(3), [DATA_LOSS])


@streamed_and_buffered
@crawling
async def test_a_gzip_file_is_held_to_the_size_limit(serve, meta):
    url = serve({"/": Reply(gzip.compress(feed(999)), content_type=GZIP)}).url()
    options = {"read": rows_of(FEED), "settings": {"DOWNLOAD_MAXSIZE": 50_000}}
    result = await stream(url, meta=meta, **options)
    assert 0 < len(result.items) < 999
    assert list(map(type, result.errors)) == [DownloadCancelledError]
    if meta is not STREAM:
        with pytest.raises(DownloadCancelledError):
            result.responses[0].extract(FEED)
    assert len((await stream(url, meta={**meta, "download_maxsize": 0}, **options)).items) == 999


@crawling
async def test_the_crawls_limits_apply_also_after_replace(serve):
    url = serve({"/": AS_SERVED["XML"]}).url()
    response = (await fetch(url, settings={"STREAMHTML_MAX_DEPTH": 3})).response
    with pytest.raises(TooDeep):
        response.replace(status=201).extract(FEED)


@pytest.mark.parametrize("settings", [{}, HTML5], ids=["lxml", "html5"])
@pytest.mark.parametrize("condition", ["item:nth-of-type(2) > g|id", "item + item > pubDate"])
@crawling
async def test_a_download_that_is_stopped_is_no_error(serve, caplog, settings, condition):
    body = feed(20_000)
    url = serve({"/": Reply(body, content_type=XML)}).url()
    result = await fetch(url, meta={"streamhtml_stop_after": condition}, settings=settings)
    response, last = result.response, b"</g:id>" if "id" in condition else b"</pubDate>"
    assert isinstance(response, XmlResponse)
    assert response.body == body[: body.index(last, body.index(item(1))) + len(last)]
    assert result.stats["streamhtml/stopped"] == 1
    expected = [offers(2)[0], {**offers(2)[1], "on": None if "id" in condition else "Mon"}]
    assert response.extract(FEED)["offers"] == expected
    assert [offer async for offer in response.aiter_rows(FEED, "offers")] == expected
    assert response.extract(FROM_TREE)["offers"] == [each for each in expected if each["on"]]
    assert "can never stop" not in caplog.text


@pytest.mark.parametrize(
    ("condition", "reply"),
    [
        ("head", AS_SERVED["XML"]),
        ("absent", AS_SERVED["XML"]),
        ("absent", Reply(feed(3)[:-9], content_type=XML)),
        (Query({"it": first("item")}, tree="lxml"), AS_SERVED["XML"]),
        ("item::markdown", AS_SERVED["XML"]),
        ("item", Reply(gzip.compress(feed(3), 0), content_type="text/xml; charset=latin1")),
        ("g|id", Reply(b"<p><g:id>1</g:id><p>")),
    ],
)
@crawling
async def test_a_condition_that_is_not_met_leaves_it_whole(serve, condition, reply):
    result = await fetch(serve({"/": reply}).url(), meta={"streamhtml_stop_after": condition})
    assert (result.response.body, result.response.flags) == (reply.body, [])


@streamed_and_buffered
@crawling
async def test_a_feed_that_is_served_as_html_needs_its_tree_named(serve, caplog, meta):
    url = serve({"/": Reply(feed(3), content_type="text/html")}).url()
    result = await stream(url, url, read=rows_of(FEED), meta=meta)
    assert {offer["url"] for offer in result.items} == {None}
    assert caplog.text.count('give the Query tree="xml"') == 1
    assert result.stats["streamhtml/xml_read_as_html"] == 2

    as_xml = Query(FEED.fields, tree="xml")
    result = await stream(url, read=rows_of(as_xml), meta=meta)
    assert result.items == offers(3)
    if meta is not STREAM:
        assert result.response.extract(as_xml) == {"offers": offers(3)}


@crawling
async def test_a_query_that_names_a_tree_of_html_gets_it(serve):
    response = (await fetch(serve({"/": AS_SERVED["XML"]}).url())).response
    for tree in ("lxml", "html5"):
        query = Query({"dates": every("pubdate::text")}, tree=tree)
        assert response.extract(query) == {"dates": ["Mon"] * 3}
        assert [date async for date in response.aiter_rows(query, "dates")] == ["Mon"] * 3


@crawling
async def test_a_prefix_is_an_error_on_html(serve):
    response = (await fetch(serve({"/": b"<g:id>1</g:id>"}).url())).response
    query = Query({"ids": every("g|id::text")})
    with pytest.raises(ValueError, match="read as HTML"):
        response.extract(query)
    with pytest.raises(ValueError, match="read as HTML"):
        response.aiter_rows(query, "ids")


@crawling
async def test_xml_is_no_tree_for_a_request(serve):
    request = Request(serve({}).url(), meta={"streamhtml_tree": "xml"})
    assert "'lxml' or 'html5'" in str((await fetch(request)).error)


@pytest.mark.parametrize(
    "response",
    [XmlResponse("data:,", body=feed(2)), Response("data:,", body=gzip.compress(feed(2)))],
    ids=["XML", "a gzip file"],
)
def test_a_loader(response):
    class Loader(StreamLoader):
        default_item_class = dict
        fields = {"ids": every("g|id::text"), "on": first("pubDate::text")}  # noqa: RUF012

    assert Loader(response=response).load_item() == {"ids": ["0", "1"], "on": ["Mon"]}


@streamed_and_buffered
@crawling
async def test_the_report_counts_it(serve, caplog, meta):
    caplog.set_level(logging.INFO)
    await stream(serve({"/": AS_SERVED["XML"]}).url(), read=rows_of(FEED), meta=meta)
    assert "Of 0 HTML responses" in caplog.text
    assert "The engine also read 1 XML responses." in caplog.text
    assert "did nothing" not in caplog.text
