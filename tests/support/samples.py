"""Runs the sample servers, in this process or as commands, and talks to them."""

import http.client
import subprocess
import sys
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

from example_project.sample_helpers.fetching import Fetcher
from example_project.web import listening
from tests.support.shared import PROJECT

PATIENCE = 20


def serving(handler_class, site, **options):
    """A context manager that gives the server's address, without a path."""
    return listening(handler_class(Fetcher(site=site, **options)))


async def loopback(host):
    """A resolver that asks no DNS server."""
    return ["127.0.0.1"]


@contextmanager
def opened(server, target, **headers):
    with closing(http.client.HTTPConnection(urlsplit(server).netloc, timeout=PATIENCE)) as client:
        client.request("GET", target, headers=headers)
        with client.getresponse() as response:
            yield response


def get(server, target):
    with opened(server, target) as response:
        return response.status, response.read().decode()


def command(sample, *arguments):
    return [sys.executable, "-m", f"example_project.{sample}", *arguments]


def run(sample, *arguments, **options):
    return subprocess.run(
        command(sample, *arguments),
        cwd=PROJECT,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        **options,
    )


@contextmanager
def started(sample, *arguments):
    """Runs a server's command on a free port, and gives the address that it prints."""
    line = command(sample, *arguments, "--port=0")
    with subprocess.Popen(line, cwd=PROJECT, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.kill()
