import json
import shutil
import socket
import subprocess
import threading
from collections import Counter

import pytest
from scrapy import Request

from corpus.server import Reply
from example_project.demo_site import routes
from tests.support.crawl import crawling, fetch, finish, start_scrapy
from tests.support.shared import PROJECT
from tests.support.stopping import AFTER_H1, PAGE, UP_TO_H1, stop_after

PRODUCTS = 40


@pytest.fixture
def redis_url(tmp_path):
    pytest.importorskip("scrapy_redis")
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any("Ready to accept" in line for line in server.stdout)
            yield f"redis://127.0.0.1:{port}"
        finally:
            server.terminate()


def start_worker(output, **settings):
    project = PROJECT / "example_project"
    return start_scrapy("crawl", "heads", "-o", str(output), cwd=project, settings=settings)


def read_items(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_two_workers_scrape_each_page_exactly_once(serve, redis_url, tmp_path, monkeypatch):
    pages = routes(PRODUCTS, page_size=200_000)
    workers_seen = set()
    one_has_come, both_have_come = threading.Event(), threading.Event()

    def product(visit):
        """Holds the first worker back until the second is at work."""
        workers_seen.add(visit.headers["User-Agent"])
        one_has_come.set()
        if len(workers_seen) == 2:
            both_have_come.set()
        both_have_come.wait(60)
        return Reply(pages[visit.path])

    products = [path for path in pages if path.startswith("/products/")]
    site = serve({**pages, **dict.fromkeys(products, product)})
    monkeypatch.setenv("SCRAPY_PROJECT", "distributed")
    monkeypatch.delenv("SCRAPY_SETTINGS_MODULE", raising=False)
    settings = {
        "SHOP_URL": site.url(),
        "REDIS_URL": redis_url,
        "CONCURRENT_REQUESTS": 4,
        "SHOP_IDLE_SECONDS": 0,
    }
    outputs = [tmp_path / "a.jsonl", tmp_path / "b.jsonl"]
    workers = []
    for path in outputs:
        workers.append(start_worker(path, USER_AGENT=path.stem, **settings))
        # The second starts when there is work in the queue, however slow this machine is.
        assert one_has_come.wait(60)
    for worker in workers:
        finish(worker)

    shares = [read_items(path) for path in outputs]
    assert all(shares)
    scraped = Counter(item["url"] for share in shares for item in share if item["name"])
    assert scraped == Counter(map(site.url, products))
    assert Counter(visit.path for visit in site.visits) == Counter(list(pages))
    # Requests that stop early make the same offer as the others.
    assert len({visit.headers["Accept-Encoding"] for visit in site.visits}) == 1


# scrapy-redis 0.9 still passes the spider to Scrapy's stats collector.
@pytest.mark.filterwarnings("ignore:Passing a 'spider' argument:Warning:scrapy_redis")
@crawling
async def test_conditions_pass_through_redis_whose_filter_needs_dont_filter(serve, redis_url):
    site = serve({"/": PAGE})
    settings = {
        "REDIS_URL": redis_url,
        "SCHEDULER": "scrapy_redis.scheduler.Scheduler",
        "DUPEFILTER_CLASS": "scrapy_redis.dupefilter.RFPDupeFilter",
    }
    parts = [Request(site.url(f"/?{kind}"), meta=stop_after(AFTER_H1[kind])) for kind in AFTER_H1]
    whole = Request(parts[0].url)
    result = await fetch(*parts, whole.replace(dont_filter=True), whole, settings=settings)
    assert [response.body for response in result.responses] == [UP_TO_H1] * 3 + [PAGE]
    assert result.stats["scheduler/dequeued/redis"] == 4
