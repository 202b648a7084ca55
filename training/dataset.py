"""The labelled pages, and their split by site into a part to tune on and a part to report on."""

import json
import lzma
import os
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
FOLDER = Path(os.environ.get("STREAMHTML_DATA", PROJECT.parent / "shared" / "data")) / "articles"
SOURCES = ("wcxb", "trafilatura", "htmldate", "readability")
#: One site in this many is held out.
HELD_OUT = 5


@dataclass(frozen=True, eq=False)
class Page:
    """A label that the page's source does not give is None."""

    id: str
    url: str | None
    site: str
    html: str
    page_type: str | None
    text: str | None
    wanted: list[str] | None  # snippets of the main content
    unwanted: list[str] | None  # and of the rest of the page
    title: str | None
    author: str | None
    date: str | None

    @property
    def source(self) -> str:
        return self.id.partition("/")[0]

    @property
    def is_held_out(self) -> bool:
        """Readability's pages are all held out. They are few, and the only news with full text."""
        return self.source == "readability" or self.group(HELD_OUT, "held out") == 0

    def group(self, count: int, salt: str) -> int:
        """Puts the page's site in one of `count` groups, with its namesakes in other countries."""
        return zlib.crc32(f"{salt} {self.site.partition('.')[0]}".encode()) % count


def read_pages(source: str) -> Iterator[Page]:
    with lzma.open(FOLDER / f"{source}.jsonl.xz") as lines:
        for record in map(json.loads, lines):
            record |= {"wanted": record["with"], "unwanted": record["without"]}
            # Some pages have a file's name where their address should be.
            if named := re.fullmatch(r"\w+::(?:blog\.|www\.)?(.+)", record["url"] or ""):
                record |= {"url": None, "site": named[1]}
            yield Page(**{field.name: record[field.name] for field in fields(Page)})


def split_pages() -> tuple[list[Page], list[Page]]:
    """The pages to tune on, and those held out. No site is in both."""
    pages = [page for source in SOURCES for page in read_pages(source)]
    sites = {page.site for page in pages if page.is_held_out}
    return [p for p in pages if p.site not in sites], [p for p in pages if p.site in sites]
