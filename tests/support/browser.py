"""Drives headless Chromium through its DevTools pipe. It can reach nothing but 127.0.0.1."""

import base64
import itertools
import json
import os
import select
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

import pytest

from tests.support.sanitizer import SANITIZED

_PATIENCE = 60
_FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--no-sandbox",  # It does not start as root otherwise.
    "--disable-gpu",
    "--hide-scrollbars",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium(profile):
    if SANITIZED:
        pytest.skip("Chromium does not start with the sanitizers' library preloaded")
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium: apt-get install chromium")
    # It reads commands from descriptor 3 and answers on 4.
    script = 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'
    with subprocess.Popen(
        ["sh", "-c", script, "sh", *_FLAGS, f"--user-data-dir={profile}"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
        start_new_session=True,
    ) as process:
        try:
            yield Tab(process)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


class Tab:
    def __init__(self, process):
        self._process = process
        self._ids = itertools.count(1)
        self._unread = b""
        self._session = {}
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)

    def call(self, method, **params):
        message = {"id": next(self._ids), "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        while (reply := self._read()).get("id") != message["id"]:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def visit(self, url, *, width=1000, height=800):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.call("Page.navigate", url=url)
        self.wait_for(f"location.href === {json.dumps(url)} && document.readyState === 'complete'")

    def evaluate(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def each(self, selector, attribute="textContent"):
        found = f"document.querySelectorAll({json.dumps(selector)})"
        return self.evaluate(f"[...{found}].map((element) => element.{attribute})")

    def wait_for(self, expression):
        deadline = time.monotonic() + _PATIENCE
        while not self.evaluate(f"Boolean({expression})"):
            assert time.monotonic() < deadline, f"never true: {expression}"
            time.sleep(0.02)

    def wait_for_element(self, selector):
        self.wait_for(f"document.querySelector({json.dumps(selector)})")

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

    def _read(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], _PATIENCE)[0], "Chromium hangs"
            data = self._process.stdout.read(2**16)
            assert data, "Chromium has ended"
            self._unread += data
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)
