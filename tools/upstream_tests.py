"""Runs the tests of parsel, itemloaders and Scrapy with STREAMHTML_PATCH, and lists what differs.

The tests come from the source distributions of the installed releases, which are downloaded into
build/upstream. This file is also the pytest plugin that applies the patch.
"""

import os
import re
import subprocess
import sys
import tarfile
from importlib.metadata import version
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[1]
DOWNLOADS = PROJECT / "build" / "upstream"
#: Patterns for each library's files in tests/.
SUITES = {
    "parsel": "test_selector*.py test_xpathfuncs.py",
    "itemloaders": "test_*.py",
    "scrapy": (
        "test_selector*.py test_loader*.py test_link*.py test_http_response_text.py "
        "test_http_request.py test_utils_request.py test_utils_asyncio.py test_dupefilters.py "
        "test_spidermiddleware_*.py test_spider_crawl.py test_core_scraper.py test_pipelines.py "
        "test_engine_loop.py test_closespider.py test_logformatter.py test_signals.py"
    ),
}
_WANTED = (["tests"], ["conftest.py"])
#: It fails with the patch, since it counts the calls of a function that our extractor skips.
EXPECTED = {"test_canonicalize_once_per_link"}


def pytest_configure() -> None:
    """Every crawl gets the add-on, and a test of a part that we replace gets ours."""
    import scrapy.spidermiddlewares.referer
    import scrapy.utils.asyncio
    from scrapy.settings import default_settings
    from scrapy.utils.asyncgen import as_async_generator

    from scrapy_streamhtml._compat.crawling.outputs import Workers
    from scrapy_streamhtml._compat.crawling.referer import RefererMiddleware
    from scrapy_streamhtml._components import patch

    async def in_parallel(outputs: Any, count: int, process: Any, *args: Any) -> None:
        workers = Workers(lambda output: process(output, *args), lambda queue: None, count)
        await workers.run(as_async_generator(outputs))

    if not patch.apply(__name__):
        raise SystemExit("STREAMHTML_PATCH did not apply.")
    vars(default_settings).update(ADDONS={"scrapy_streamhtml.Addon": 500}, STREAMHTML_PATCH=True)
    vars(scrapy.spidermiddlewares.referer)["RefererMiddleware"] = RefererMiddleware
    vars(scrapy.utils.asyncio)["_parallel_asyncio"] = in_parallel


def fetch_tests(library: str) -> Path:
    """A folder with the library's tests and not its code, so that the installed one is tested."""
    folder = DOWNLOADS / f"{library}-{version(library)}"
    if not (folder / "tests").exists():
        pip = [
            sys.executable,
            "-m",
            "pip",
            "download",
            "--quiet",
            "--no-deps",
            "--dest",
            str(folder),
        ]
        subprocess.run([*pip, "--no-binary", library, f"{library}=={version(library)}"], check=True)
        with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
            tests = [each for each in archive if each.name.split("/")[1:2] in _WANTED]
            for member in tests:
                member.name = member.name.partition("/")[2]
            archive.extractall(folder, tests, filter="data")
    return folder


def outcomes(folder: Path, patterns: str, *options: str) -> dict[str, str]:
    files = [path for pattern in patterns.split() for path in (folder / "tests").glob(pattern)]
    pytest = [sys.executable, "-m", "pytest", "-rA", "--tb=no", "-c", os.devnull, "--rootdir=."]
    done = subprocess.run(
        [*pytest, "-p", "no:web-poet", "--reactor=asyncio", *options, *sorted(files)],
        cwd=folder,
        env={
            **os.environ,
            "PYTHONPATH": str(PROJECT / "tools"),
            "TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS": "",
        },
        capture_output=True,
        encoding="utf-8",
    )
    found = re.findall(r"^(PASSED|FAILED|ERROR) (\S+)", done.stdout, re.MULTILINE)
    if not any(outcome == "PASSED" for outcome, _ in found):
        raise SystemExit(f"No test passed in {folder}:\n{done.stdout}{done.stderr}")
    return {test.removeprefix("tests/"): outcome for outcome, test in found}


def main() -> None:
    differing = set()
    for library, patterns in SUITES.items():
        folder = fetch_tests(library)
        stock = outcomes(folder, patterns)
        patched = outcomes(folder, patterns, "-p", Path(__file__).stem)
        passing = [test for test, outcome in stock.items() if outcome == "PASSED"]
        failing = [test for test in passing if patched.get(test) != "PASSED"]
        print(f"{folder.name}: {len(passing)} of {len(stock)} tests pass without the patch.")
        print(f"With it, {len(failing)} of those fail.", *failing, sep="\n  ")
        differing |= {test.rpartition("::")[2] for test in failing}
    if unexpected := differing - EXPECTED:
        raise SystemExit(f"These were not expected to fail: {', '.join(sorted(unexpected))}")


if __name__ == "__main__":
    main()
