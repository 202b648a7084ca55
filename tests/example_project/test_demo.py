import os
import re
import shutil
import subprocess
import sys

from parsel import Selector

from example_project.demo_site.product_pages import product_page
from tests.support.shared import PROJECT

DEMO = "from example_project.demo.__main__ import main; main(products=21, page_size=200_000)"


def test_the_demo_runs_without_corpus_and_shows_the_same_items_and_the_bytes_saved(tmp_path):
    shutil.copytree(PROJECT / "example_project", tmp_path / "example_project")
    # An editable install can put the checkout on the path, so this shadows the real package.
    (tmp_path / "corpus.py").write_text("raise ImportError('the demo imported corpus')")
    result = subprocess.run(
        [sys.executable, "-c", DEMO],
        cwd=tmp_path,
        env={**os.environ, "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    assert result.returncode == 0, result.stderr
    assert "Traceback" not in result.stderr
    assert "/products/0" in result.stdout
    assert not re.search(r" 0 values|None", result.stdout)
    assert "all 21 items are the same" in result.stdout
    assert re.search(r"[1-9][\d,]+ of [\d,]+ bytes saved", result.stdout)


def test_no_module_of_the_example_project_imports_corpus():
    sources = {path: path.read_text("utf-8") for path in PROJECT.glob("example_project/**/*.py")}
    assert sources
    imports_corpus = re.compile(r"^\s*(from|import) corpus\b", re.MULTILINE)
    assert [path for path, source in sources.items() if imports_corpus.search(source)] == []


def test_a_product_page_depends_only_on_its_number_and_size():
    page = product_page(1, 20_000)
    assert page == product_page(1, 20_000) != product_page(2, 20_000)
    assert 20_000 <= len(page) < 26_000
    assert Selector(page.decode()).css("h1 small::text").get() == "No. 1"
