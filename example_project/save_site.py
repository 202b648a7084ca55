"""Saves a site as Markdown files that link to each other."""

import argparse
import hashlib
import posixpath
import re
import sys
from collections.abc import AsyncIterator, Iterator
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urldefrag, urlsplit

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from scrapy.http import HtmlResponse, Response
from scrapy.linkextractors import IGNORED_EXTENSIONS

from example_project.convert import convert
from example_project.sample_helpers.news_site import site_or_bundled
from example_project.sample_helpers.urls import origin_of, redirect_target, web_address

_PLAIN_PATH = re.compile(r"(/[a-z0-9][a-z0-9_-]{0,80}){0,8}(/|(?<=\w)\.html?)?")
_NOT_PAGES = tuple(f".{extension}" for extension in IGNORED_EXTENSIONS)


def file_for(url: str) -> str:
    """The relative path to save `url` at. It is unique even on a case-insensitive file system."""
    _, _, path, query, _ = urlsplit(url)
    path = path or "/"
    if _PLAIN_PATH.fullmatch(path) and not query and not path.endswith("/index"):
        return path[1:] + ("index.md" if path.endswith("/") else ".md")
    target = f"{path}?{query}"
    words = "-".join(re.findall("[a-z0-9]+", target.lower()))
    return f"{words[:80]}~{hashlib.sha256(target.encode()).hexdigest()[:12]}.md"


class MarkdownSpider(Spider):
    """Saves the pages that share the scheme, host and port of `url` into `folder`.

    A page that fails to download gets a file too, so that links to it are not broken.
    """

    name = "markdown"
    url: str
    folder: str

    async def start(self) -> AsyncIterator[Request]:
        self._requested = {file_for(self.url)}
        yield self._request(self.url)

    def parse(self, response: Response) -> Iterator[Any]:
        """Saves a page, or else a file that says where it moved or why it is missing."""
        succeeded = 200 <= response.status < 300
        if succeeded and isinstance(response, HtmlResponse):
            return self._save(response.url, response.text)
        location = response.headers.get("Location")
        target = location and redirect_target(response.url, location)
        if 300 <= response.status < 400 and target:
            return self._save(response.url, f'<a href="{escape(target)}">Moved here</a>')
        reason = "it is not HTML" if succeeded else f"status {response.status}"
        return self._not_saved(response.url, reason)

    def _failed(self, failure: Any) -> Iterator[Any]:
        return self._not_saved(failure.request.url, failure.getErrorMessage())

    def _request(self, url: str) -> Request:
        # Redirects go to parse(), so that the spider does not follow one off the site.
        # _save() already requests each page once, so Scrapy's duplicate filter is not needed.
        meta = {"handle_httpstatus_all": True}
        return Request(url, errback=self._failed, meta=meta, dont_filter=True)

    def _not_saved(self, url: str, reason: str) -> Iterator[Any]:
        self.logger.warning("%s was not saved: %s", url, reason)
        self._write(url, convert(escape(f"{url} was not saved: {reason}")))
        return iter(())

    def _save(self, url: str, html: str) -> Iterator[Any]:
        linked: dict[str, str] = {}

        def to_file(address: str, *, is_image: bool) -> str:
            page, fragment = urldefrag(address)
            is_page = not is_image and not urlsplit(page).path.lower().endswith(_NOT_PAGES)
            if not is_page or origin_of(page) != origin_of(self.url):
                return address
            linked[file_for(page)] = page
            path = posixpath.relpath(f"/{file_for(page)}", posixpath.dirname(f"/{file_for(url)}"))
            return path + (fragment and f"#{fragment}")

        markdown = convert(html, url=url, map_link=to_file)
        yield {"url": url, "file": str(self._write(url, markdown))}
        for file, page in linked.items():
            if file not in self._requested:
                self._requested.add(file)
                yield self._request(page)

    def _write(self, url: str, markdown: str) -> Path:
        path = Path(self.folder, file_for(url))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(markdown, encoding="utf-8", newline="\n")
        return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", nargs="?", type=web_address, help="default: the bundled site")
    parser.add_argument("--to", default="saved-site", help="a folder; default: %(default)s")
    parser.add_argument("--max-pages", type=int, default=1000, help="default: %(default)s")
    options = parser.parse_args()
    if options.max_pages < 1:
        parser.error("--max-pages must be above 0")
    try:
        Path(options.to).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        sys.exit(f"Cannot make the folder {options.to}: {error.strerror}.")
    process = CrawlerProcess(
        {
            "CLOSESPIDER_PAGECOUNT": options.max_pages,
            "DOWNLOAD_MAXSIZE": 10_000_000,
            "DOWNLOAD_TIMEOUT": 30,
            "HTTPPROXY_ENABLED": bool(options.url),
            "LOG_LEVEL": "WARNING",
            "METAREFRESH_ENABLED": False,
            "ROBOTSTXT_OBEY": True,
            "TELNETCONSOLE_ENABLED": False,
        }
    )
    crawler = process.create_crawler(MarkdownSpider)
    with site_or_bundled(options.url) as url:
        process.crawl(crawler, url=url, folder=options.to)
        process.start()
    saved = crawler.stats.get_value("item_scraped_count")
    if not saved:
        sys.exit("No page was saved.")
    print(f"Saved {saved} pages. The first is {Path(options.to, file_for(url))}")


if __name__ == "__main__":
    main()
