import re

from corpus.server import Reply
from example_project.save_site import MarkdownSpider, file_for
from tests.support.crawl import crawl, crawling
from tests.support.samples import run


def test_the_command_saves_the_bundled_site_with_links_that_work(tmp_path):
    assert "Saved 17 pages" in run("save_site", f"--to={tmp_path}").stdout
    links = [
        file.parent / target
        for file in tmp_path.rglob("*.md")
        for target in re.findall(r"\]\(([^:)#]+)[)#]", file.read_text("utf-8"))
    ]
    assert len(links) > 50
    assert all(link.is_file() for link in links)
    assert "status 404" in (tmp_path / "articles" / "moved-on.md").read_text()


@crawling
async def test_it_follows_redirects_on_the_site_and_never_leaves_it(serve, tmp_path):
    other = serve({})
    site = serve(
        {
            "/": f"<a href=old#x>a</a> <a href=away>b</a> <a href={other.url()}>c</a>".encode(),
            "/old": Reply(b"", 301, headers={"Location": "/new/"}),
            "/away": Reply(b"", 302, headers={"Location": other.url()}),
            "/new/": Reply(b"<a href=/>\xe9</a>", content_type="text/html; charset=latin-1"),
        }
    )
    await crawl(MarkdownSpider, url=site.url(), folder=str(tmp_path))
    files = {
        str(file.relative_to(tmp_path)): file.read_text("utf-8") for file in tmp_path.rglob("*.md")
    }
    assert files == {
        "index.md": f"[a](old.md#x) [b](away.md) [c]({other.url()})\n",
        "old.md": "[Moved here](new/index.md)\n",
        "away.md": f"[Moved here]({other.url()})\n",
        "new/index.md": "[é](../index.md)\n",
    }
    assert other.visits == []


@crawling
async def test_it_follows_a_latin_1_location_and_saves_a_page_with_status_203(serve, tmp_path):
    moved = Reply(b"", 301, headers={"Location": "/caf\xe9"})
    site = serve({"/": moved, "/caf%E9": Reply(b"<p>Open", 203)})
    await crawl(MarkdownSpider, url=site.url(), folder=str(tmp_path))
    assert (tmp_path / file_for(site.url("/caf%E9"))).read_text() == "Open\n"


def test_each_address_has_a_file_of_its_own_inside_the_folder():
    paths = "/ /index /index.html /a /A /a/ /a.html /a.md/b /a?b /a?c /../a /%2e%2e/a //a".split()
    files = [file_for(f"http://a.test{path}") for path in [*paths, "/" + "x" * 999]]
    assert len({file.lower() for file in files}) == len(files)
    assert all(re.fullmatch(r"([\w-]+/)*[\w~-][\w.~-]{0,99}\.md", file) for file in files)


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (taken := tmp_path / "file").touch()
    result = run("save_site", "--to", str(taken))
    assert result.returncode == 1
    assert result.stderr.startswith(f"Cannot make the folder {taken}: ")
