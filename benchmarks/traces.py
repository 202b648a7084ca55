"""The selector calls that real spiders made on their pages, against stock Scrapy."""

import gzip
import json
from collections.abc import Callable
from typing import Any

from scrapy.http import HtmlResponse

from benchmarks.harness import OURS, Setup, print_table, race
from benchmarks.pages import DATA
from scrapy_streamhtml import StreamHtmlResponse


def replay(response: HtmlResponse, calls: list[dict[str, Any]], *, read_all: bool = False) -> Any:
    """Makes the calls, and returns what the spider read of their results."""
    results: list[Any] = []
    values = []
    for call in calls:
        on = call["on"]
        target = response if on == -1 else results[on[0]][on[1]]
        found = target.css(call["query"]) if call["kind"] == "css" else target.xpath(call["query"])
        results.append(found)
        if read_all or call.get("read"):
            values.append(found.get() if call.get("first") and not read_all else found.getall())
        if call.get("attrib"):
            values.append([item.attrib for item in (found[:1] if call.get("first") else found)])
    return values


def load_traces() -> list[tuple[dict[str, Any], bytes]]:
    """Each trace with its page. There are none without the public test data."""
    return [
        (
            json.loads(gzip.decompress(path.read_bytes())),
            gzip.decompress(path.with_name(path.name.replace(".json", ".html")).read_bytes()),
        )
        for path in sorted(DATA.glob("traces/*/*.json.gz"))
    ]


def replay_anew(cls: type[HtmlResponse], trace: dict[str, Any], body: bytes) -> Any:
    """Replays a trace on a new response, so that the page is parsed too."""
    return replay(cls(trace["url"], body=body, encoding=trace["encoding"]), trace["calls"])


def run(setup: Setup) -> None:
    traces = load_traces()
    if not traces:
        print(f"The traces are skipped: {DATA} has none. Set STREAMHTML_DATA.\n")
        return

    def crawl(cls: type[HtmlResponse]) -> Callable[[], list[Any]]:
        return lambda: [replay_anew(cls, trace, body) for trace, body in traces]

    work = {OURS: crawl(StreamHtmlResponse), "Scrapy": crawl(HtmlResponse)}
    if work[OURS]() != work["Scrapy"]():
        raise SystemExit("The traces give other values than in stock Scrapy.")
    # A stock response and its selector form a cycle, so only the collector frees its tree.
    seconds = race(work, setup.rounds, tidy=True)
    setup.headlines["The traces, against Scrapy"] = seconds["Scrapy"] / seconds[OURS]
    calls = sum(len(trace["calls"]) for trace, _ in traces)
    print_table(
        "The traces, from new responses",
        ["", *(f"{name} ms" for name in work), "total"],
        [
            [
                f"{len(traces)} pages, {calls:,} calls",
                *(f"{seconds[name] * 1e3:,.0f}" for name in work),
                f"{seconds['Scrapy'] / seconds[OURS]:.2f}x",
            ]
        ],
    )
