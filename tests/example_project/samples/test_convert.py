import random

import pytest

from example_project.convert import Converter, PlainText, convert
from streamhtml import parse
from tests.support.samples import run
from tests.support.soup import soup, split


@pytest.mark.parametrize(
    "html",
    [
        "<title>t</title><div><h2>A <i>b</i></h2>c</div>d<hr>e<br>&lt;f&gt;",
        "<a href=/><div><h1>a</h1></div><p>b</a><div hidden><p>c</div>",
        "<ul><li><div><p>a</div><li>b</ul><table><tr><td><p>c<td>d</table><pre>\n e</pre>",
        "<script>'<p>'</script><svg><path/><text><![CDATA[<a>]]></text></svg><xmp>&lt;</xmp>",
        "<base href=/b/><p><a href=a>a</a></p><base href=/c/><p><img src=d alt='\"'>",
    ],
)
def test_the_parts_add_up_to_the_whole_page(html):
    url = "http://a.test/"
    assert convert(html, url=url) == parse(html, url=url).markdown() + "\n"


def test_plain_text():
    assert convert("<h1>*A*</h1><a href=/>b</a><br>c", PlainText()) == "*A*\n\nb\nc\n"


def test_a_block_is_written_when_it_ends():
    converter = Converter()
    assert converter.feed(b"<div><h1>a</h1><p>b") == "# a"
    assert converter.feed(b"</p><table><tr><td>c</tr>") == "\n\nb"
    assert converter.close() == "\n\n| c |\n| --- |\n"


def test_chunks_do_not_change_the_output():
    rng = random.Random(3)
    for _ in range(200):
        page = soup(rng).encode()
        converter = Converter(encoding="utf-8")
        chunked = "".join(map(converter.feed, split(rng, page))) + converter.close()
        assert chunked == convert(page.decode())


def test_the_command_converts_a_bundled_article():
    assert "| Processor, asleep | 1.1 µA | 1.1 µA |" in run("convert").stdout


def test_the_command_reads_standard_input_and_files(tmp_path):
    assert run("convert", "-", "--text", input="<b>é").stdout == "é\n"
    (tmp_path / "a.html").write_bytes("<b>é".encode("utf-16"))
    assert run("convert", str(tmp_path / "a.html")).stdout == "**é**\n"


def test_the_command_says_why_it_failed(serve):
    result = run("convert", serve({}).url())
    assert (result.returncode, result.stderr) == (1, "127.0.0.1 answered with status 404.\n")
