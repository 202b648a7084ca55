import ssl
from contextlib import ExitStack

import pytest

from corpus.server import Site
from tests.support.older_libraries import IS_OLDEST_PYTHON, unmet_need
from tests.support.sanitizer import SANITIZED
from tests.support.tls import key_and_certificate

# Its queries need cssselect 1.6.
collect_ignore = ["benchmarks/test_feed.py"] if IS_OLDEST_PYTHON else []


def pytest_collection_modifyitems(items):
    for item in items:
        if need := unmet_need(item.name):
            item.add_marker(pytest.mark.skip(f"needs {need}"))
    # The sanitizers make tests several times slower, so there a seeded test takes one seed.
    if SANITIZED:
        items[:] = [item for item in items if _parameters(item).get("seed", 0) == 0]


def _parameters(item):
    return item.callspec.params if hasattr(item, "callspec") else {}


@pytest.fixture
def serve(tmp_path):
    """Starts a corpus.server.Site on loopback for the rest of the test."""

    def tls_context():
        path = tmp_path / "site.pem"
        path.write_bytes(key_and_certificate())
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(path)
        return context

    def start(routes, *, tls=False, **options):
        site = Site(routes, tls=tls_context() if tls else None, **options)
        return sites.enter_context(site.running())

    with ExitStack() as sites:
        yield start
