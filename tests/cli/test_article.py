import json
from dataclasses import asdict

import pytest

from streamhtml._cli.main import main
from tests.support.articles import TREES, URL, article_of, page_with

PAGES = [page_with("<p><img src=a.png></p>"), "<title>App</title><script src=a.js></script>"]


@pytest.mark.parametrize("tree", TREES)
def test_each_file_gives_a_line_of_json(tree, tmp_path, capsys):
    paths = [tmp_path / f"{number}.html" for number in range(len(PAGES))]
    for path, page in zip(paths, PAGES, strict=True):
        path.write_text(page, encoding="utf-8")
    status = main(["--article", "--url", URL, "--tree", tree, *map(str, paths)])
    output = capsys.readouterr()
    assert (status, output.err) == (0, "")
    assert list(map(json.loads, output.out.splitlines())) == [asdict(article_of(p)) for p in PAGES]


def test_it_takes_no_field(capsys):
    assert main(["--article", "--field", "a=b"]) == 2
    assert "--article reads whole pages" in capsys.readouterr().err
