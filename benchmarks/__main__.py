"""Runs the benchmarks: python -m benchmarks [NAME ...]. Each is a module with `run(setup)`."""

import argparse
import importlib
import platform
from pathlib import Path

from benchmarks.baseline import compare_with_checkout
from benchmarks.chart import draw
from benchmarks.harness import Setup
from benchmarks.pages import load_pages

BENCHMARKS = [
    "parse",
    "html5",
    "tree_memory",
    "query",
    "css",
    "content",
    "article",
    "saved_crawl",
    "traces",
    "fragment",
    "links",
    "article_crawls",
    "crawl",
    "real_projects",
    "handover",
    "head_crawl",
    "rewrite",
    "rewrite_memory",
    "feed",
    "streamed_crawl",
    "xml_feed",
    "scaling",
    "awkward",
    "soak",
    "threads",
    "allocation",
    "first_query",
    "long_table",
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--pages", type=Path, help="a folder of *.html or *.html.gz files")
    parser.add_argument("--rounds", type=int, default=5, help="each runs every engine twice")
    parser.add_argument(
        "--brief", action="store_true", help="no row for each page, and smaller feeds"
    )
    parser.add_argument("--chart", type=Path, help="write the main ratios to this SVG file")
    parser.add_argument(
        "--baseline", type=Path, help="a built checkout of another commit, to report the gain over"
    )
    parser.add_argument("--no-peers", action="store_true", help="time only against --baseline")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark named {unknown[0]}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if arguments.baseline and not (arguments.baseline / "engine" / "streamhtml").is_dir():
        parser.error(f"{arguments.baseline} is not a checkout of this project")
    if arguments.no_peers and not arguments.baseline:
        parser.error("--no-peers needs --baseline")

    pages = load_pages(arguments.pages)
    setup = Setup(pages, arguments.rounds, not arguments.brief, arguments.baseline)
    print(f"Python {platform.python_version()} on {platform.machine()}, {len(setup.pages)} pages\n")
    names = arguments.names or BENCHMARKS
    if arguments.baseline:
        compare_with_checkout(arguments.baseline, names, setup)
    for name in [] if arguments.no_peers else names:
        importlib.import_module(f"benchmarks.{name}").run(setup)
    if arguments.chart and setup.headlines:
        arguments.chart.write_text(draw(setup.headlines), encoding="utf-8")


if __name__ == "__main__":
    main()
