"""Real crawls of loopback servers.

@crawling
async def test_title(serve):
    site = serve({"/": b"<title>Kettle</title>"})
    result = await fetch(site.url("/"))
    assert result.response.css("title::text").get() == "Kettle"
"""

import os
import subprocess
import sys
from dataclasses import dataclass, field

import pytest_twisted
from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler, CrawlerRunner

from tests.support.shared import PROJECT

crawling = pytest_twisted.ensureDeferred

#: Give these as settings for a crawl by stock Scrapy.
STOCK = {"ADDONS": {}}

_SETTINGS = {
    "ADDONS": {"scrapy_streamhtml.Addon": 500},
    "DOWNLOAD_TIMEOUT": 20,
    "HTTPPROXY_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
}


@dataclass
class Crawl:
    crawler: Crawler
    items: list = field(default_factory=list)
    responses: list = field(default_factory=list)
    #: What reached the errback of fetch(), or was raised in a callback.
    errors: list = field(default_factory=list)

    @property
    def stats(self):
        return self.crawler.stats.get_stats()

    @property
    def response(self):
        assert self.errors == []
        [response] = self.responses
        return response

    @property
    def error(self):
        assert self.responses == []
        [error] = self.errors
        return error

    def _keep_item(self, item):
        self.items.append(item)

    def _keep_response(self, response):
        self.responses.append(response)

    def _keep_error(self, failure):
        self.errors.append(failure.value)


class _Fetcher(Spider):
    """Makes its requests one after another."""

    name = "fetcher"

    async def start(self):
        for request in self.next_request():
            yield request

    def next_request(self):
        if self.requests:
            yield self.requests.pop(0).replace(callback=self.parse, errback=self.fail)

    def parse(self, response):
        return self.next_request()

    def fail(self, failure):
        self.crawler.signals.send_catch_log(_request_failed, failure=failure)
        return self.next_request()


_request_failed = object()


async def crawl(spider_class, settings=None, **spider_arguments):
    """Runs a spider to its end, with the add-on unless `settings` has other ADDONS."""
    runner = CrawlerRunner({**_SETTINGS, **(settings or {})})
    result = Crawl(runner.create_crawler(spider_class))
    connect = result.crawler.signals.connect
    connect(result._keep_item, signals.item_scraped)
    connect(result._keep_response, signals.response_received)
    connect(result._keep_error, signals.spider_error)
    connect(result._keep_error, _request_failed)
    await runner.crawl(result.crawler, **spider_arguments)
    return result


async def fetch(*targets, settings=None, meta=None):
    """Downloads URLs, each with `meta`, or Requests, in order."""
    requests = [Request(each, meta=meta) if isinstance(each, str) else each for each in targets]
    return await crawl(_Fetcher, settings, requests=requests)


def start_scrapy(*arguments, cwd, settings=None):
    """Starts the scrapy command, for what needs a process of its own."""
    quiet = {"TELNETCONSOLE_ENABLED": False, "HTTPPROXY_ENABLED": False, "LOG_LEVEL": "INFO"}
    settings = {**quiet, **(settings or {})}
    options = [f"--set={name}={value}" for name, value in settings.items()]
    return subprocess.Popen(
        [sys.executable, "-m", "scrapy", *arguments, *options],
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": str(PROJECT), "PYTHONUTF8": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


def finish(process):
    """The output of a process that has to succeed, and to log no error."""
    try:
        output, log = process.communicate(timeout=120)
    finally:
        process.kill()
    assert process.returncode == 0, log
    assert "ERROR" not in log, log
    return output
