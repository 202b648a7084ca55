import shutil

import pytest

from scrapy_streamhtml._compat import opening, parts, self_check
from scrapy_streamhtml._compat.originals import Library
from tests.support.shared import PROJECT
from tools.check_private_names import violations

SOURCE = """
WINDOW = 4096
UNUSED = 1

def clip(text):
    start = text[:WINDOW]
    words = [word for word in start.split()]
    return start, words

class Page:
    def start(self, text):
        return clip(text)
"""


@pytest.mark.parametrize("part", parts.PARTS, ids=lambda part: part.name)
def test_each_part_passes_on_the_installed_libraries(part):
    assert list(self_check.problems_of(part, self_check.installed_libraries())) == []


def test_a_probe_notices_a_copy_that_disagrees(monkeypatch):
    monkeypatch.setattr(opening, "_OPENING_LENGTH", 2048)
    problems = self_check.problems_of(parts.BASE_URL, self_check.installed_libraries())
    assert list(problems) == ["it behaves differently"]


@pytest.mark.parametrize(
    ("old", "new", "matters"),
    [
        ("4096", "8192", True),
        ("[:WINDOW]", "[WINDOW:]", True),
        ("clip(text)\n", "clip(text) or None\n", True),
        ("def start", "def begin", True),
        ("return start, words", "return words, start", True),
        ("(text):\n    start = text", "(page):\n    start = page", True),
        ("UNUSED = 1", "UNUSED = 2", False),
        ("words", "parts", False),
        ("word for word", "each for each", False),
        ("(self, text):", '(self, text: str) -> str:\n        """Docs."""  # and a note', False),
    ],
)
def test_a_digest_covers_the_logic_and_nothing_else(tmp_path, old, new, matters):
    def digest(source):
        (tmp_path / "pages.py").write_text(source, encoding="utf-8")
        return Library(tmp_path).digest_of_logic("library.pages", "Page.start")

    assert old in SOURCE
    assert (digest(SOURCE.replace(old, new)) != digest(SOURCE)) == matters


@pytest.mark.parametrize(
    ("file", "line", "name"),
    [
        ("addon.py", "selector._expr", "_expr"),
        ("addon.py", "getattr(response, '_cached_ubody')", "_cached_ubody"),
        ("addon.py", "from scrapy.linkextractors import _is_valid_url", "_is_valid_url"),
        ("_compat/text.py", "response._cached_benc", "_cached_benc"),
    ],
)
def test_the_linter_finds_a_private_name_out_of_place(tmp_path, file, line, name):
    ignored = shutil.ignore_patterns("*.so", "__pycache__")
    plugin = shutil.copytree(PROJECT / "scrapy_streamhtml", tmp_path / "plugin", ignore=ignored)
    with (plugin / file).open("a", encoding="utf-8") as source:
        print(line, file=source)
    [violation] = violations(plugin)
    assert violation.startswith(f"{plugin / file}: {name} is private")
