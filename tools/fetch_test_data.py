"""Fetches the public test data into the folder where the tests and the benchmarks look for it.

That is $STREAMHTML_DATA, by default ../shared/data. A part that is already there is left alone.
This script needs only git and the standard library.
"""

import gzip
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

PROJECT = Path(__file__).resolve().parents[1]

#: The real home pages in the repository of AngleSharp.ReadOnlyDom, which also has generated ones.
PAGES = """
    163 360.cn aliexpress amazon ask baidu bing blogspot codeproject ebay en.wikipedia flickr
    florian-rappl godaddy google html5rocks html5test huffingtonpost imdb kickass.to linkedin live
    mail.ru msn myspace nbc neobux netflix news.google nytimes pcmag peacekeeper.futuremark
    pinterest qq reddit sitepoint spiegel stackoverflow taobao tmall tumblr vk weibo wordpress
    yahoo youtube
""".split()


class FetchError(Exception):
    """A part of the data could not be fetched."""


@dataclass(frozen=True)
class Source:
    folder: str
    url: str
    commit: str
    #: Copies the wanted files from a checkout to an empty folder.
    copy: Callable[[Path, Path], None]


def copy_suites(checkout: Path, target: Path) -> None:
    for suite in ("tokenizer", "tree-construction"):
        shutil.copytree(checkout / suite, target / suite)
    for credit in ("AUTHORS.rst", "LICENSE"):
        shutil.copy(checkout / credit, target)


def copy_pages(checkout: Path, target: Path) -> None:
    found = {path.stem: path for path in sorted(checkout.rglob("*.html"))}
    if missing := [name for name in PAGES if name not in found]:
        raise FetchError(f"the repository has no page named {', '.join(missing)}")
    for name in PAGES:
        (target / f"{name}.html.gz").write_bytes(gzip.compress(found[name].read_bytes(), mtime=0))


SOURCES = [
    Source("html5lib-tests", "https://github.com/html5lib/html5lib-tests", "9329e64", copy_suites),
    Source("pages", "https://github.com/dv00d00/AngleSharp.ReadOnlyDom", "7e912a9", copy_pages),
]


def git(*arguments: str | Path) -> None:
    # The suites test carriage returns, so git must not convert line endings.
    command = ["git", "-c", "core.autocrlf=false", "-c", "core.eol=lf", *arguments]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise FetchError(result.stderr.strip())


def fetch(source: Source, data: Path) -> None:
    """The folder appears whole or not at all, so an interrupted fetch can simply be run again."""
    data.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=data, ignore_cleanup_errors=True) as scratch:
        checkout, files = Path(scratch, "checkout"), Path(scratch, "files")
        git("clone", "--quiet", "--no-checkout", "--filter=blob:none", source.url, checkout)
        git("-C", checkout, "checkout", "--quiet", "--detach", source.commit)
        files.mkdir()
        source.copy(checkout, files)
        files.rename(data / source.folder)


def main(sources: Iterable[Source] = SOURCES) -> None:
    data = Path(os.environ.get("STREAMHTML_DATA", PROJECT.parent / "shared" / "data")).resolve()
    for source in sources:
        if (data / source.folder).exists():
            print(f"{data / source.folder} is already there")
            continue
        print(f"Fetching {data / source.folder} from {source.url}", flush=True)
        try:
            fetch(source, data)
        except (FetchError, OSError) as error:
            sys.exit(f"Could not fetch {source.folder} at commit {source.commit}: {error}")


if __name__ == "__main__":
    main()
