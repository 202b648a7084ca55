"""--jobs."""

import multiprocessing
import os
import signal
import tracemalloc

import pytest

from streamhtml._cli import answering, workers
from tests.support.warc import response, url_of, zipped

NAMES = [str(number) for number in range(200)]


def archive(names=NAMES, filler=b""):
    return b"".join(response(name, b"<title>%s</title>" % name.encode() + filler) for name in names)


@pytest.fixture(autouse=True)
def no_process_is_left():
    before = set(multiprocessing.active_children())
    yield
    assert set(multiprocessing.active_children()) <= before


@pytest.fixture
def start_by(monkeypatch):
    def choose(method):
        monkeypatch.setattr(multiprocessing, "Process", multiprocessing.get_context(method).Process)

    return choose


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_values_and_errors_are_the_same_and_in_order(command, monkeypatch, start_by, method):
    start_by(method)
    monkeypatch.setattr(workers, "_LARGEST_SENT", 100_000)
    slow = response("slow", b"<p>a" * 300_000 + b"<title>slow</title>")
    files = {
        "s/a.warc": slow + archive() + response("pdf", b"%PDF-") + b"stray" + archive(),
        "s/b.html.gz": zipped(b"<title>cut</title>" * 9)[:-9],
        "s/c.html": "<title>large</title>" + " " * 200_000,
        "s/d.html": "<title>last</title>",
    }
    line = "--source title::text s absent s/d.html"
    alone = command(line, files)
    assert (alone.status, len(alone.errors)) == (1, 4)
    assert len(alone.lines) > 400
    assert command(f"{line} --jobs 3") == alone


def test_as_many_processes_do_the_work(command, monkeypatch, start_by):
    start_by("fork")
    monkeypatch.setattr(answering, "_values", lambda *_: [os.getpid()])
    processes = set(command("title a.warc --jobs 3", {"a.warc": archive()}).lines)
    assert len(processes - {str(os.getpid())}) == 3


def test_a_page_that_kills_its_process_is_the_only_one_lost(command, monkeypatch, start_by):
    def values(job, page, original=answering._values):
        if job.url == url_of("70"):
            os.kill(os.getpid(), signal.SIGKILL)
        return original(job, page)

    start_by("fork")
    monkeypatch.setattr(answering, "_values", values)
    status, lines, errors = command("title::text a.warc --jobs 2", {"a.warc": archive()})
    assert (status, lines) == (1, [name for name in NAMES if name != "70"])
    assert errors[-1].endswith("/70: the process that was reading it ended with signal 9")


def test_only_a_few_pages_are_read_ahead(command, tmp_path):
    (tmp_path / "a.warc").write_bytes(archive(filler=b" " * 300_000))
    tracemalloc.start()
    try:
        assert command("--first title::text a.warc --jobs 2") == (0, NAMES, [])
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("number", ["0", "-1", "two"])
def test_the_number_must_be_positive(command, number):
    status, _, [error] = command(f"p a.html --jobs={number}")
    assert status == 2
    assert "a number of processes from 1" in error
