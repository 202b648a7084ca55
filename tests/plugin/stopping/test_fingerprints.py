import os
import pickle
import subprocess
import sys
from decimal import Decimal

import pytest
from scrapy import Request
from scrapy.extensions.httpcache import DbmCacheStorage
from scrapy.utils.request import fingerprint
from scrapy.utils.test import get_crawler

from corpus.server import Reply
from streamhtml import Query, every, first, rows
from tests.support.crawl import crawling, fetch
from tests.support.shared import PROJECT
from tests.support.stopping import (
    AFTER_H1,
    HEAD,
    PAGE,
    PARTIAL,
    STOP_AT_HEAD,
    NameLoader,
    coded,
    stop_after,
)

URL = "http://127.0.0.1/"
ADDON = {"ADDONS": {"scrapy_streamhtml.Addon": 500}}


class ByUrl:
    def fingerprint(self, request):
        return request.url.encode()

    def describe(self):
        return "by URL"


class LaterAddon:
    def update_settings(self, settings):
        settings.set("REQUEST_FINGERPRINTER_CLASS", ByUrl, "addon")


class StorageByUrl(DbmCacheStorage):
    def open_spider(self, spider):
        super().open_spider(spider)
        self._fingerprinter = ByUrl()


@pytest.fixture
def cache(tmp_path):
    return {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(tmp_path)}


def test_only_requests_that_stop_get_a_new_fingerprint():
    ours = get_crawler(settings_dict=ADDON).request_fingerprinter.fingerprint
    for meta in ({}, {"streamhtml_stop_after": None}, {**STOP_AT_HEAD, "streamhtml": False}):
        assert ours(Request(URL, meta=meta)) == fingerprint(Request(URL))
    assert ours(Request(URL, meta={"streamhtml_stop_after": 7})) != fingerprint(Request(URL))
    # Caches and paused jobs keep this from one release to the next.
    assert ours(Request(URL, meta=STOP_AT_HEAD)).hex() == "1e514cff85c600902bde6adf4c3626a562138b89"


def test_the_projects_own_fingerprinter_is_wrapped():
    crawler = get_crawler(settings_dict={**ADDON, "REQUEST_FINGERPRINTER_CLASS": ByUrl})
    ours = crawler.request_fingerprinter
    assert ours.fingerprint(Request(URL)) == URL.encode()
    assert ours.fingerprint(Request(URL, meta=STOP_AT_HEAD)) != URL.encode()
    assert ours.describe() == "by URL"


@pytest.mark.parametrize("addons", [{}, {LaterAddon: 900}])
@crawling
async def test_a_request_for_the_whole_page_is_no_duplicate_of_one_for_its_head(serve, addons):
    url = serve({"/": PAGE}).url()
    head = Request(url, meta=STOP_AT_HEAD)
    result = await fetch(head, url, head, settings={"ADDONS": {**ADDON["ADDONS"], **addons}})
    assert [response.body for response in result.responses] == [HEAD, PAGE]
    assert result.stats["dupefilter/filtered"] == 1


@pytest.mark.parametrize("storage", ["FilesystemCacheStorage", "DbmCacheStorage"])
@pytest.mark.parametrize("codings", [None, "zstd"])
@crawling
async def test_the_cache_serves_a_cut_body_only_to_its_own_kind(serve, cache, storage, codings):
    site = serve({"/": coded(PAGE, codings)})
    settings = {**cache, "HTTPCACHE_STORAGE": f"scrapy.extensions.httpcache.{storage}"}
    for cached in (False, True):
        result = await fetch(Request(site.url(), meta=STOP_AT_HEAD), site.url(), settings=settings)
        seen = [(r.body, PARTIAL in r.flags, "cached" in r.flags) for r in result.responses]
        assert seen == [(HEAD, True, cached), (PAGE, False, cached)]


@crawling
async def test_revalidation_renews_a_cut_body_only_for_its_own_kind(serve, cache):
    def reply(visit):
        if visit.headers["If-None-Match"]:
            return Reply(b"", status=304)
        return Reply(PAGE, headers={"ETag": '"1"', "Cache-Control": "max-age=0"})

    url = serve({"/": reply}).url()
    head = Request(url, meta=STOP_AT_HEAD, dont_filter=True)
    settings = {**cache, "HTTPCACHE_POLICY": "scrapy.extensions.httpcache.RFC2616Policy"}
    result = await fetch(head, head, url, settings=settings)
    assert [response.body for response in result.responses] == [HEAD, HEAD, PAGE]
    assert result.stats["httpcache/revalidate"] == 1


@pytest.mark.parametrize(("priority", "content_type"), [(585, "text/html"), (950, None)])
@crawling
async def test_a_storage_that_ignores_fingerprints_gets_no_cut_body(
    serve, cache, priority, content_type
):
    url = serve({"/": Reply(PAGE, content_type=content_type)}).url()
    head = Request(url, meta=STOP_AT_HEAD, dont_filter=True)
    settings = {
        **cache,
        "HTTPCACHE_STORAGE": StorageByUrl,
        "DOWNLOADER_MIDDLEWARES": {"scrapy_streamhtml.StreamHtmlMiddleware": priority},
    }
    first, whole, again = (await fetch(head, url, head, settings=settings)).responses
    assert (first.body, whole.body, again.body) == (HEAD, PAGE, HEAD)
    assert "cached" in again.flags
    assert "_dont_cache" not in first.meta


@crawling
async def test_an_undeclared_cut_is_still_utf8_from_the_cache(serve, cache):
    url = serve({"/": Reply(b"<head></head>" + PAGE[-300_000:], content_type="text/html")}).url()
    for _ in range(2):
        assert (await fetch(url, settings=cache, meta=STOP_AT_HEAD)).response.encoding == "utf-8"


def fingerprints(*values):
    fingerprinter = get_crawler(settings_dict=ADDON).request_fingerprinter
    requests = [Request(URL, meta=stop_after(value)) for value in values]
    return [fingerprinter.fingerprint(request).hex() for request in requests]


def test_conditions_that_may_cut_elsewhere_have_other_fingerprints():
    in_head = "head[1]/script"
    fields = [first("b"), first(xpath="b"), first("b::text"), first(xpath=in_head)]
    fields += [every(xpath=in_head), rows(xpath=in_head, fields={})]
    fields += [rows(xpath=in_head, fields={"a": first("b")})]
    values = [None, "head", "head ", "h1", *(Query({"it": each}) for each in fields)]
    assert len(set(fingerprints(*values))) == len(values)


def test_names_order_and_conversions_are_no_part_of_a_fingerprint():
    same = Query({"b": first("h1", convert=lambda _: 1), "a": first("title::text", default=0)})
    assert len(set(fingerprints(NameLoader, NameLoader.query, same))) == 1


def test_fingerprints_are_the_same_in_another_process_and_release():
    values = [*AFTER_H1.values(), Query({"price": first(".price::text", convert=Decimal)})]
    script = (
        "import pickle, sys, scrapy.utils.reactor as reactors;"
        "reactors.install_reactor('twisted.internet.asyncioreactor.AsyncioSelectorReactor');"
        "from tests.plugin.stopping.test_fingerprints import fingerprints;"
        "print(*fingerprints(*pickle.load(sys.stdin.buffer)))"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "1"}
    command = [sys.executable, "-c", script]
    output = subprocess.check_output(
        command, input=pickle.dumps(values), cwd=PROJECT, env=environment
    )
    assert output.decode().split() == fingerprints(*values)
    # Caches and paused jobs keep it.
    assert fingerprints("h1") == ["e853e503ab4ca0dbd848ec2830ea4956a94f1d37"]
