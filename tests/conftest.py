import os
import re
from contextlib import ExitStack

import pytest

from corpus.server import Site
from corpus.tls import server_context
from tests.support.effort import LONG, QUICK, SLOW, few_cases_of_each
from tests.support.sanitizer import SANITIZED

# Scrapy's cookies and scrapy-poet would have tldextract download the public suffix list.
os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""


def pytest_generate_tests(metafunc):
    # pytest-xdist needs a test to have the same name in every process, so `ids=repr` must not
    # show an object's address.
    for mark in metafunc.definition.iter_markers("parametrize"):
        if mark.kwargs.get("ids") is repr:
            mark.kwargs["ids"] = lambda value: re.sub(r" at 0x\w+>", ">", repr(value))


def pytest_collection_modifyitems(items):
    if QUICK or SANITIZED:
        items[:] = [item for item in items if _parameters(item).get("seed", 0) == 0]
    if QUICK or (SANITIZED and not LONG):
        fast = [item for item in items if not item.nodeid.removeprefix("tests/").startswith(SLOW)]
        items[:] = few_cases_of_each(fast, 1 if QUICK else 2)


def _parameters(item):
    return item.callspec.params if hasattr(item, "callspec") else {}


@pytest.fixture
def serve():
    """Starts a corpus.server.Site on loopback for the rest of the test."""

    def start(routes, *, tls=False, **options):
        site = Site(routes, tls=server_context() if tls else None, **options)
        return sites.enter_context(site.running())

    with ExitStack() as sites:
        yield start
