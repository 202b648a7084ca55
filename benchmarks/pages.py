"""The pages and selectors that the benchmarks run on."""

import gzip
import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from w3lib.encoding import html_to_unicode

from corpus import generate_page, written_pages

PROJECT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("STREAMHTML_DATA", PROJECT.parent / "shared" / "data"))

#: Smaller pages are reported separately, because most of their time is fixed set-up cost.
LARGE = 100_000

LINKS = "a::attr(href)"
TWELVE_FIELDS = {
    "title": "title::text",
    "description": 'meta[name="description"]::attr(content)',
    "og_title": 'meta[property="og:title"]::attr(content)',
    "canonical": 'link[rel="canonical"]::attr(href)',
    "heading": "h1 ::text",
    "subheadings": "h2::text",
    "images": "img::attr(src)",
    "links": LINKS,
    "menu": "li > a::text",
    "titles": ".title::text",
    "paragraphs": 'div[class*="content"] p::text',
    "json_ld": 'script[type="application/ld+json"]::text',
}
#: A selector that starts with a bare class or id has to test every tag.
TWELVE_CLASSES = {
    "name": ".product-name::text",
    "heading": "#main h1::text",
    "price": ".price::text",
    "rating": ".rating::attr(title)",
    "description": ".description p::text",
    "author": ".author a::text",
    "date": ".date::text",
    "tags": ".tags li::text",
    "breadcrumbs": ".breadcrumb a::attr(href)",
    "menu": ".nav a::attr(href)",
    "logo": ".logo img::attr(src)",
    "next": ".pagination .next::attr(href)",
}


@dataclass(frozen=True, eq=False)
class Page:
    name: str
    #: In UTF-8.
    body: bytes

    @cached_property
    def is_mostly_script(self) -> bool:
        inline = re.finditer(rb"<(script|style)\b.*?</\1", self.body, re.DOTALL | re.IGNORECASE)
        return sum(len(found[0]) for found in inline) > len(self.body) / 2


def load_pages(folder: Path | None) -> list[Page]:
    """A folder's pages, or by default the shared ones, or else those of corpus/."""
    if folder is None and not (DATA / "pages").is_dir():
        sizes = (20_000, 60_000, 150_000, 300_000, 600_000, 1_200_000)
        generated = {f"generated-{size}": generate_page(size, seed=size) for size in sizes}
        return [Page(name, body) for name, body in {**written_pages(), **generated}.items()]
    folder = folder or DATA / "pages"
    suffixes = (".html", ".htm", ".html.gz", ".htm.gz")
    paths = sorted(path for path in folder.rglob("*") if path.name.lower().endswith(suffixes))
    if not paths:
        raise SystemExit(f"{folder} has no files named *.html or *.html.gz")
    return [_read(path) for path in paths]


def _read(path: Path) -> Page:
    body = path.read_bytes()
    if path.suffix.lower() == ".gz":
        body = gzip.decompress(body)
    return Page(path.name.partition(".htm")[0], html_to_unicode(None, body)[1].encode())
