"""Each contract in .importlinter fails when a source of any kind breaks it."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.support.shared import PROJECT
from tools.check_imports import ENGINE, PLUGIN, imports_in

pytest.importorskip("importlinter", reason="needs the dev extra")

#: A new file, its content, and what the report must then say.
FAULTS = [
    (f"{ENGINE}/_dom/a.py", "import streamhtml._api", "_dom.a -> streamhtml._api"),
    (f"{ENGINE}/_dom/b.py", "import streamhtml._stream.head", "_dom.b -> streamhtml._stream.head"),
    (f"{ENGINE}/_dom/c.pyx", "from streamhtml._stream.pool cimport (\n  A,\n)", "_dom.c_pyx ->"),
    (f"{ENGINE}/_base/d.pxd", "cimport streamhtml._dom.arena as arena", "_base.d_pxd ->"),
    (f"{ENGINE}/_base/new/e.pxi", "cdef f():\n    from streamhtml import _dom", "new.e_pxi ->"),
    (f"{ENGINE}/_base/f.pyi", "from .._dom.arena import Arena", "_base.f_pyi ->"),
    (f"{ENGINE}/_unlisted.py", "", "- streamhtml._unlisted"),
    (f"{ENGINE}/_cli/g.py", "from scrapy.http import Response", "_cli.g -> scrapy "),
    (f"{ENGINE}/_cli/h.pyx", "import twisted.internet  # why", "_cli.h_pyx -> twisted "),
    (f"{ENGINE}/_cli/i.py", "import scrapy_streamhtml", "_cli.i -> scrapy_streamhtml "),
    (f"{PLUGIN}/j.py", "from streamhtml._dom.arena import Arena", ".j -> streamhtml._dom.arena"),
    (f"{PLUGIN}/k.py", "from streamhtml import _tree", ".k -> streamhtml._tree"),
    (f"{PLUGIN}/m.pyx", "from streamhtml._tree import TREES", ".m_pyx -> streamhtml._tree"),
    (f"{PLUGIN}/_unlisted.py", "", "- scrapy_streamhtml._unlisted"),
    (f"{PLUGIN}/_http/n.py", "if TYPE_CHECKING:\n  from .. import loader", "_http.n -> scrapy_"),
    (f"{PLUGIN}/_compat/o.pyx", f"from {PLUGIN}._document.state cimport A", "_compat.o_pyx ->"),
    (f"{PLUGIN}/_links/p.py", "from .. import _stopping", "_links.p -> scrapy_streamhtml._stop"),
    (
        f"{PLUGIN}/_crawl/q.py",
        "from . import r",
        "No cycles are allowed in scrapy_streamhtml._crawl",
    ),
    (f"{PLUGIN}/_crawl/r.pyx", "from . import q", "No cycles are allowed"),
]
ALLOWED = {
    f"{ENGINE}/_stream/allowed.pyx": "from streamhtml._dom.arena cimport Arena",
    f"{PLUGIN}/_http/allowed.pyx": "from streamhtml._dom.arena cimport Arena",
    f"{PLUGIN}/_http/allowed_too.py": "from streamhtml import Query",
}


def test_every_fault_is_reported_and_nothing_that_is_allowed(tmp_path):
    for package in (ENGINE, PLUGIN):
        compiled = shutil.ignore_patterns("*.so", "*.pyd", "__pycache__")
        shutil.copytree(PROJECT / package, tmp_path / package, ignore=compiled)
    for name, content, *_ in [*FAULTS, *ALLOWED.items()]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    command = [sys.executable, PROJECT / "tools" / "check_imports.py", tmp_path]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    report = " ".join(result.stdout.split())
    assert result.returncode == 1
    assert [name for name, _, message in FAULTS if message not in report] == []
    assert not re.search(r"\.allowed", report)


def test_an_import_keeps_its_line():
    source = (
        '"""Prose, from which we\nimport nothing at all."""\nfrom a.z cimport (\n b,\n)\nimport c'
    )
    assert imports_in(source) == "\n\nfrom a.z import (\n b,\n)\nimport c"
    assert imports_in(source, skipped_cimports="a") == "\n\n\n\n\nimport c"
