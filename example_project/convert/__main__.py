"""Prints a page as Markdown or plain text while it is read."""

import argparse
import asyncio
import sys

from example_project.convert import Converter, Markdown, PlainText
from example_project.sample_helpers.fetching import Fetcher, FetchError
from example_project.sample_helpers.news_site import FIRST_ARTICLE, site_or_bundled
from example_project.sample_helpers.urls import web_address
from streamhtml import LimitExceeded


def _print(text: str) -> None:
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()


def _convert_file(path: str, dialect: PlainText) -> None:
    converter = Converter(dialect)
    with open(sys.stdin.fileno() if path == "-" else path, "rb") as file:
        while chunk := file.read1():
            _print(converter.feed(chunk))
    _print(converter.close())


async def _convert_url(url: str, dialect: PlainText) -> None:
    async with Fetcher(site=url, public_web=True).open(url) as download:
        if not download.is_html:
            raise FetchError(f"{download.url} is not HTML.")
        converter = Converter(dialect, url=download.url, encoding=download.encoding)
        async for chunk in download:
            _print(converter.feed(chunk))
    _print(converter.close())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "page", nargs="?", help="a URL, a file or - for standard input; default: a bundled article"
    )
    parser.add_argument("--text", action="store_true", help="plain text instead of Markdown")
    options = parser.parse_args()
    dialect = PlainText() if options.text else Markdown()
    try:
        if options.page and "://" not in options.page:
            _convert_file(options.page, dialect)
            return
        with site_or_bundled(options.page and web_address(options.page), FIRST_ARTICLE) as url:
            asyncio.run(_convert_url(url, dialect))
    except (FetchError, OSError, LimitExceeded, argparse.ArgumentTypeError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
