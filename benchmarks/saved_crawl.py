"""Pages a second from a WARC file of real articles to JSON Lines, each way as a whole process."""

import json
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from warcio import StatusAndHeaders, WARCWriter

from benchmarks.article_site import Article, load_articles
from benchmarks.harness import OURS, Setup, print_table, race

PEER = "warcio and trafilatura"
#: The command reads the archive this many times over, or starting would be much of its time.
_COPIES = 10
_BRIEF_ARTICLES = 40
#: A round takes the peer half a minute.
_MOST_ROUNDS = 2


class Way(NamedTuple):
    module: list[str]
    copies: int


WAYS = {
    OURS: Way(["streamhtml", "--article"], _COPIES),
    f"{OURS} --jobs 2": Way(["streamhtml", "--article", "--jobs", "2"], _COPIES),
    PEER: Way(["benchmarks.warc_peer"], 1),
}


def archive_of(articles: Sequence[Article]) -> bytes:
    writer = WARCWriter(file := BytesIO(), gzip=True)
    for article in articles:
        request = StatusAndHeaders("GET / HTTP/1.1", [], is_http_request=True)
        writer.write_record(writer.create_warc_record(article.url, "request", http_headers=request))
        body = article.html.encode(errors="replace")
        headers = [("Content-Type", "text/html; charset=utf-8"), ("Content-Length", str(len(body)))]
        response = StatusAndHeaders("200 OK", headers, protocol="HTTP/1.1")
        writer.write_record(
            writer.create_warc_record(
                article.url, "response", BytesIO(body), len(body), http_headers=response
            )
        )
    return file.getvalue()


def _checked_run(name: str, path: Path, urls: list[str]) -> Callable[[], object]:
    command = [sys.executable, "-m", *WAYS[name].module, str(path)]
    objects = list(map(json.loads, subprocess.check_output(command).splitlines()))
    with_text = sum(bool(each["text"]) for each in objects)
    if [each["source"] for each in objects] != urls or with_text < len(urls) // 2:
        raise SystemExit(f"{name} did not give the archive's articles.")
    return partial(subprocess.check_call, command, stdout=subprocess.DEVNULL)


def run(setup: Setup) -> None:
    articles = load_articles(setup.pages)[: None if setup.every_page else _BRIEF_ARTICLES]
    articles = [Article(url.strip(), html) for url, html in articles]
    archive, urls = archive_of(articles), [article.url for article in articles]
    rounds = min(setup.rounds, _MOST_ROUNDS if setup.every_page else 1)
    with TemporaryDirectory() as folder:
        (one_page := Path(folder, "page.warc.gz")).write_bytes(archive_of(articles[:1]))
        start_up = race({name: _checked_run(name, one_page, urls[:1]) for name in WAYS}, rounds)
        work = {}
        for name, way in WAYS.items():
            (path := Path(folder, f"{way.copies}.warc.gz")).write_bytes(archive * way.copies)
            work[name] = _checked_run(name, path, urls * way.copies)
        seconds = race(work, rounds)
    pages = {name: len(articles) * way.copies for name, way in WAYS.items()}
    rates = {name: (pages[name] - 1) / (seconds[name] - start_up[name]) for name in WAYS}
    rows = [
        [name, f"{start_up[name]:.2f}", f"{rate:,.0f}", f"{rate / rates[PEER]:.1f}x"]
        for name, rate in rates.items()
    ]
    header = ["", "seconds to start", "pages a second", "speed"]
    print_table(f"From a WARC file of {len(articles)} articles to JSON Lines", header, rows)
