"""The sources are replaced by a git repository in a temporary folder."""

import shutil
import subprocess
from dataclasses import replace

import pytest

from tests.support import shared
from tools.fetch_test_data import PAGES, SOURCES, main

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

SUITES = {
    "tokenizer/test1.test": b'{"tests": []}',
    "tree-construction/tests1.dat": b"#data\na\r\nb\n",
    "AUTHORS.rst": b"Credits",
    "LICENSE": b"MIT",
}
HOME_PAGES = {f"tests/corpus/{name}.html": f"<title>{name} é\r\n".encode() for name in PAGES}


def commit(repository, files):
    for name, content in files.items():
        (repository / name).parent.mkdir(parents=True, exist_ok=True)
        (repository / name).write_bytes(content)
    git = ["git", "-C", repository, "-c", "core.autocrlf=false"]
    git += ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in ("init -q", "add .", "commit -q --no-gpg-sign -m files"):
        subprocess.run([*git, *command.split()], check=True)
    return subprocess.check_output([*git, "rev-parse", "--short", "HEAD"], text=True).strip()


def sources_with(files, repository):
    pinned = commit(repository, files)
    commit(repository, {"LICENSE": b"a later commit"})
    return [replace(source, url=repository.as_uri(), commit=pinned) for source in SOURCES]


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("STREAMHTML_DATA", str(tmp_path / "shared" / "data"))
    return tmp_path / "shared" / "data"


def test_the_pinned_commit_arrives_byte_for_byte(data, tmp_path, monkeypatch):
    sources = sources_with({**SUITES, **HOME_PAGES, "generated.html": b"<p>"}, tmp_path / "origin")
    # Git for Windows is set up like this.
    (tmp_path / "gitconfig").write_text("[core]\nautocrlf = true\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    main(sources)
    assert sorted(path.name for path in data.iterdir()) == ["html5lib-tests", "pages"]
    assert {name: (data / "html5lib-tests" / name).read_bytes() for name in SUITES} == SUITES
    pages = {f"tests/corpus/{path.stem}": shared.unzip(path) for path in data.glob("pages/*")}
    assert pages == HOME_PAGES


def test_a_part_that_is_there_is_left_alone(data, tmp_path):
    (data / "pages").mkdir(parents=True)
    main(sources_with(SUITES, tmp_path / "origin"))
    assert list(data.glob("pages/*")) == []
    assert (data / "html5lib-tests" / "LICENSE").read_bytes() == b"MIT"


@pytest.mark.parametrize(
    ("change", "cause"), [({}, "no page named 163, 360.cn"), ({"commit": "0123abc"}, "0123abc")]
)
def test_a_failure_names_its_cause_and_leaves_nothing_behind(data, tmp_path, change, cause):
    _, pages = sources_with(SUITES, tmp_path / "origin")
    with pytest.raises(SystemExit, match=f"Could not fetch pages .*: .*{cause}"):
        main([replace(pages, **change)])
    assert list(data.iterdir()) == []


@shared.needs("pages")
def test_the_list_names_the_pages_that_the_tests_use():
    assert {path.name for path in shared.DATA.glob("pages/*")} == {f"{n}.html.gz" for n in PAGES}
