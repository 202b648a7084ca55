"""The command as a process, with pipes and terminals."""

import fcntl
import json
import os
import pty
import re
import select
import signal
import struct
import subprocess
import sys
import termios
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE

import pytest

from tests.support.warc import response, zipped

COMMAND = [sys.executable, "-m", "streamhtml"]
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}


@contextmanager
def running(*arguments, env=(), **streams):
    streams = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE, **streams}
    with subprocess.Popen(
        [*COMMAND, *arguments],
        bufsize=0,
        env={**ENVIRONMENT, **dict(env)},
        # A test run in the background has inherited an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **streams,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def terminal():
    screen, device = pty.openpty()
    fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    yield screen, device
    os.close(screen)
    os.close(device)


def answer_to(process, chunk):
    process.stdin.write(chunk)
    assert select.select([process.stdout], [], [], 60)[0]
    return process.stdout.readline()


def test_rows_come_while_the_input_is_open_and_ctrl_c_ends_it_quietly():
    with running("--rows", "li", "--list", "a=::text") as process:
        assert answer_to(process, b"<ul><li>1</li><li>") == b'{"a": ["1"]}\n'
        assert answer_to(process, b"2</li>") == b'{"a": ["2"]}\n'
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, b"")


def test_the_first_value_does_not_wait_for_the_end_of_the_input():
    with running("--first", "p::text", "-") as process:
        assert answer_to(process, b"<p>a</p>") == b"a\n"
        assert process.wait(60) == 0


def test_a_closed_pipe_ends_it_quietly():
    with running("p::text") as process:
        assert answer_to(process, b"<p>a</p>") == b"a\n"
        process.stdout.close()
        process.stdin.write(b"<p>b</p>")
        assert (process.wait(60), process.stderr.read()) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_full_disk_is_named():
    with open("/dev/full", "wb") as full, running("p", stdout=full) as process:
        _, error = process.communicate(b"<p>a", timeout=60)
    assert process.returncode == 1
    assert error == b"streamhtml: cannot write the output: No space left on device\n"


def test_what_the_terminals_encoding_lacks_is_escaped_and_json_stays_valid():
    page = "<meta charset=utf-8><p>é日🙂".encode()
    with running("p::text", env={"PYTHONIOENCODING": "latin-1"}) as process:
        assert process.communicate(page, timeout=60) == (b"\xe9\\u65e5\\U0001f642\n", b"")
    with running("--field", "p=p::text", env={"PYTHONIOENCODING": "latin-1"}) as process:
        assert json.loads(process.communicate(page, timeout=60)[0]) == {"p": "é日🙂"}


def test_it_does_not_wait_for_a_page_to_be_typed(terminal):
    with running("page.html", stdin=terminal[1]) as process:
        _, error = process.communicate(timeout=60)
    assert process.returncode == 2
    assert error == b"streamhtml: give a file after the selector, or pipe a page in\n"


def test_long_input_shows_progress_on_a_terminal_and_then_erases_it(terminal):
    screen, device = terminal
    with running("--count", "p", stderr=device) as process:
        for written in range(1, 600):  # noqa: B007
            process.stdin.write(b"<p>a</p>")
            if select.select([screen], [], [], 0.1)[0]:
                break
        assert process.communicate(timeout=60)[0] == b"%d\n" % written
    shown = b""
    while not shown.endswith(b"  \r"):
        assert select.select([screen], [], [], 60)[0], shown
        shown += os.read(screen, 65_536)
    assert re.match(rb"\rstandard input: [\d.]+k?B ", shown)
    assert b"\n" not in shown


def test_short_input_does_not_pay_for_importing_the_progress_bar(terminal):
    script = "import sys; from streamhtml._cli.main import main; main(); print(*sys.modules)"
    command = [sys.executable, "-c", script, "--count", "p"]
    output = subprocess.check_output(command, input=b"<p>", stderr=terminal[1], timeout=60).split()
    assert output[0] == b"1"
    assert b"tqdm" not in output


@pytest.mark.parametrize("pack", [bytes, zipped])
def test_an_archive_may_be_piped_in(pack):
    with running("title::text") as process:
        outputs = process.communicate(pack(response("a")) + pack(response("b")), timeout=60)
    assert outputs == (b"a\nb\n", b"")


@pytest.mark.parametrize(
    ("stop", "status"),
    [
        (lambda process: os.killpg(process.pid, signal.SIGINT), 130),
        (lambda process: process.kill(), -signal.SIGKILL),
        (lambda process: process.stdout.close(), 141),
    ],
    ids=["ctrl-c", "killed", "closed pipe"],
)
def test_the_jobs_end_quietly_with_the_command(tmp_path, stop, status):
    (path := tmp_path / "a.warc").write_bytes(response("a", b"<p>" + b"a" * 2000) * 1000)
    with running("p::text", path, "--jobs", "2", start_new_session=True) as process:
        assert process.stdout.read(1) == b"a"
        stop(process)
        # Standard error stays open for as long as any of the processes lives.
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"", status)


def test_progress_through_a_folder_is_a_share_of_all_its_files(terminal, tmp_path):
    screen, device = terminal
    for name in "ab":
        (tmp_path / f"{name}.warc").write_bytes(response(name) * 70)
    script = (
        "from streamhtml._cli import main, progress;"
        "progress._SECONDS_BEFORE_PROGRESS = 0; main.main()"
    )
    command = [sys.executable, "-c", script, "title::text", ".", "--jobs", "2"]
    output = subprocess.check_output(command, stderr=device, cwd=tmp_path, timeout=60)
    assert output == b"a\n" * 70 + b"b\n" * 70
    total = 140 * len(response("a")) / 1000
    assert re.match(rb"\r\.: +0%%.*/%.1fk " % total, os.read(screen, 65_536))
