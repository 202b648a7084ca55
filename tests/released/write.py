"""Has a released commit write what users store, for the tests beside this file to read back.

From the root of this project, with a built checkout of the release in CHECKOUT:

    python -m tests.released.write CHECKOUT tests/released/v3

The folder, which must not exist yet, gets:

    jobdir/            a paused crawl: its pending requests and the fingerprints that it has seen
    jobdir-carrying/   another, whose requests have our objects in their meta: see carrying.py
    cache-585/         an HTTP cache, written with our middleware at its usual priority
    cache-950/         one written at priority 950, where it stores our response class by name
    pickles/           the objects of objects.py
    fingerprints.json  the fingerprint of each request of project.py

v1 was written by commit aec5c3a9401276fd98cf2e1eff383f7e4302cc2e, and v2 by commit
e21eea03c04c690455969d5c4cf937be947833e3, both with Scrapy 2.19 on Python 3.11.
Never write a folder again: add one when a release stores something new. The tests read them all.
"""

import argparse
import json
import os
import pickle
import sys
from pathlib import Path

from scrapy.crawler import CrawlerProcess

from corpus.server import Site

#: The one that Scrapy uses for JOBDIR and the cache.
PICKLE_PROTOCOL = 4


def import_release(checkout):
    sys.path[:0] = [str(checkout / "engine"), str(checkout)]
    for name in ("streamhtml", "scrapy_streamhtml"):
        if not Path(__import__(name).__file__).is_relative_to(checkout):
            raise SystemExit(f"{checkout} has no package {name}")
    del sys.path[:2]  # The tests' own modules must still be ours.


def write_pickles(folder):
    from tests.released import objects

    folder.mkdir(parents=True)
    for make in (objects.values, objects.tools, objects.errors, objects.public_names):
        # Each is pickled apart, so that one which cannot be loaded fails only its own test.
        pickles = {name: pickle.dumps(each, PICKLE_PROTOCOL) for name, each in make().items()}
        (folder / f"{make.__name__}.pickle").write_bytes(pickle.dumps(pickles, PICKLE_PROTOCOL))


def write_crawls(folder):
    from tests.released import carrying, project

    process = CrawlerProcess({"LOG_LEVEL": "WARNING"})

    def add_crawl(spider, settings, **arguments):
        crawler = process.create_crawler(spider)
        crawler.settings.setdict(settings)
        process.crawl(crawler, **arguments)
        return crawler

    with Site(project.ROUTES | carrying.ROUTES).running() as site:
        job = {"JOBDIR": str(folder / "jobdir")}
        paused = add_crawl(project.PausingSpider, project.settings_for(site) | job)
        job = {"JOBDIR": str(folder / "jobdir-carrying"), **carrying.SETTINGS}
        add_crawl(carrying.CarryingSpider, project.settings_for(site) | job)
        for priority, pages in project.CACHED.items():
            cache = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(folder / f"cache-{priority}")}
            settings = project.settings_for(site, priority=priority) | cache
            add_crawl(project.ShopSpider, settings, pages=pages)
        process.start()

    fingerprint = paused.request_fingerprinter.fingerprint
    fingerprints = {name: fingerprint(project.request_for(name)).hex() for name in project.META}
    (folder / "fingerprints.json").write_text(json.dumps(fingerprints, indent=2) + "\n", "utf-8")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    if arguments.folder.exists():
        parser.error(f"{arguments.folder} exists, and what a release wrote is never replaced")
    # Scrapy's cookies would have tldextract download the public suffix list.
    os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""
    import_release(arguments.checkout.resolve())
    write_pickles(arguments.folder / "pickles")
    write_crawls(arguments.folder.resolve())


if __name__ == "__main__":
    main()
