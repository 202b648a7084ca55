"""The plugin on copies of Scrapy, parsel and w3lib that a future release might be."""

import json
import os
import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from scrapy_streamhtml._compat.parts import PARTS
from scrapy_streamhtml._compat.self_check import VERSIONS
from tests.support.effort import LONG

HEAD = "<html><head><title>Tea</title></head>"
PAGE = f"""{HEAD}<body><main><a href="/a?y=1&x=2">one</a> <a href=/basket/b>two</a>
<a href="c~d">three</a><area href=e></main><table><tr><td>cell</table>
{" " * 5000}<base href=/late/><meta http-equiv=refresh content="0;url=/moved">"""

#: A library's file, the text to replace in it, the new text, and the parts that must notice.
EDITS = {
    "a slot added": (
        "parsel/selector.py",
        r'(?s)("_expr",)(.*self\._expr = _expr)(.*)query=\{self\._expr!r\}',
        r'\1 "_depth",\2; self._depth = 0\3query={self._expr!r} depth={self._depth}',
        ["Selector"],
    ),
    "a filter added that no probe meets": (
        "scrapy/linkextractors/lxmlhtml.py",
        r"if not _is_valid_url\(link\.url\):",
        'if not _is_valid_url(link.url) or "/basket/" in link.url:',
        ["LinkExtractor"],
    ),
    "the windows widened": (
        "scrapy/utils/response.py",
        r"\[0:4096\]",
        "[0:8192]",
        ["urljoin", "MetaRefreshMiddleware"],
    ),
    "another element followed": (
        "scrapy/http/response/text.py",
        r'not in (.)"a", "link"',
        r'not in \1"a", "area", "link"',
        ["follow"],
    ),
    "the loader set up otherwise": (
        "scrapy/loader/__init__.py",
        r"self\.default_selector_class\(response\)",
        "self.default_selector_class(text=response.text)",
        ["ItemLoader"],
    ),
    "a character escaped": (
        "w3lib/url.py",
        r"\Z",
        "\n_safe = safe_url_string\n"
        "def safe_url_string(url, *a, **k):\n    return _safe(url, *a, **k).replace('~', '%7E')\n",
        ["safe_url_string"],
    ),
    "a local variable renamed": ("parsel/selector.py", r"\bnsp\b", "prefixes", []),
    "only a comment added": ("scrapy/utils/response.py", r"\Z", "\n# A comment.\n", []),
}


@pytest.fixture
def run(tmp_path, serve):
    def copy(library):
        shutil.copytree(import_module(library).__path__[0], tmp_path / library)
        return tmp_path / library

    def run_everyday_use(parts):
        site = serve({"/": PAGE.encode(), "/moved": PAGE.replace("refresh", "x").encode()})
        path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
        done = subprocess.run(
            [sys.executable, Path(__file__).with_name("everyday_use.py"), site.url()],
            env={**os.environ, "PYTHONPATH": path},
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert done.returncode == 0, done.stderr
        assert "ERROR" not in done.stderr, done.stderr
        results = json.loads(done.stdout)
        assert results["ours"] == results["stock"]
        assert (results["head"], results["cells"]) == (HEAD, ["cell"])
        assert results["title"] == {"title": ["Tea"]}
        warned = re.findall(r"WARNING .* cannot rely on (\S+) with (.*?), because", done.stderr)
        assert {versions.split(",")[0] for _, versions in warned} <= {
            f"scrapy {VERSIONS['scrapy']}"
        }
        names = [name for name, _ in warned]
        assert len(names) == len(set(names)) == results["failed"]
        assert parts(names), done.stderr
        return results["stock"]

    run_everyday_use.copy = copy
    return run_everyday_use


@pytest.mark.parametrize(
    ("part", "library", "names"),
    [
        pytest.param(part.name, next(iter(part.private)).split(".")[0], each, id=" ".join(each))
        for part in PARTS
        if (names := [name for names in part.private.values() for name in names])
        for each in ([[name] for name in names] if LONG else [names])
    ],
)
def test_private_names_renamed(run, part, library, names):
    """A long run renames one name at a time, and a normal one all the names of a part."""
    pattern = re.compile(rf"\b({'|'.join(names)})\b")
    for file in run.copy(library).rglob("*.py"):
        text, changes = pattern.subn(r"\1_2", file.read_text(encoding="utf-8"))
        if changes:
            file.write_text(text, encoding="utf-8")
    run(lambda failed: part in failed)


@pytest.mark.parametrize("edit", EDITS)
def test_the_logic_changed(run, edit):
    path, old, new, parts = EDITS[edit]
    library, _, rest = path.partition("/")
    file = run.copy(library) / rest
    text, changes = re.subn(old, new, file.read_text(encoding="utf-8"))
    assert changes
    file.write_text(text, encoding="utf-8")
    run(lambda failed: failed == parts)
