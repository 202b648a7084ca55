"""A CommonMark parser has to read the Markdown back as what the HTML said."""

import random
import re
from html import escape

import pytest
from lxml.html import fragment_fromstring
from markdown_it import MarkdownIt

from example_project.convert import Converter, PlainText, convert
from tests.support import shared
from tests.support.sanitizer import trials
from tests.support.soup import soup, split

PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
TEXTS = [
    *"\\`*_[]()<>!#+-=|~:&.\"'aab1  é日。€\u0301😀",
    *("word", "a_b", "ab_cd", "**", "```", "~~", "---", "1.", "2) ", "- ", "# ", " #", "]: x"),
    *("&amp;", "&#35;", "<b>", "<!--", "<http://a.test>", "[a](b)", "    ", "\n", "\xa0", ":-:"),
]
ADDRESSES = ["/a", "/b(c", "/d?e&copy;", "/f|g", "/*h*`", "/i]_"]
NAMES = {"b": "strong", "i": "em"}
INLINES = ("strong", "em", "code", "a")


def text(rng):
    return escape("".join(rng.choices(TEXTS, k=rng.randint(1, 3))))


def inline(rng, depth=3, names=("b", "i", "code", "a", "span")):
    parts = []
    for _ in range(rng.randint(1, 3)):
        name, address = rng.choice(names), escape(rng.choice(ADDRESSES))
        if depth and rng.random() < 0.5:
            inner = inline(rng, depth - 1, [each for each in names if each != "a" or name != "a"])
            parts.append(f'<{name} href="{address}">{inner}</{name}>')
        elif rng.random() < 0.08:
            parts.append(rng.choice(["<br>", f'<img src="{address}" alt="{text(rng)}">']))
        else:
            parts.append(text(rng))
    return "".join(parts)


def blocks(rng, depth=3):
    return "".join(block(rng, depth) for _ in range(rng.randint(1, 3)))


def block(rng, depth):
    def filled():
        return rng.choice(["{}x", "x{}"]).format(inline(rng, 1).replace("<br>", ""))

    def several(name, content, count):
        return "".join(f"<{name}>{content()}</{name}>" for _ in range(count))

    name = rng.choice(["p", "p", "h2", "pre", "hr", "table", *["ul", "ol", "blockquote"] * depth])
    count, columns = rng.randint(1, 3), rng.randint(1, 3)
    content = {
        "pre": lambda: f"x{text(rng)}\n{text(rng)}x",
        "table": lambda: several("tr", lambda: several("td", filled, columns), count),
        "ul": lambda: several("li", lambda: blocks(rng, depth - 1), count),
        "ol": lambda: several("li", lambda: blocks(rng, depth - 1), count),
        "blockquote": lambda: blocks(rng, depth - 1),
    }.get(name, filled)
    return "<hr>" if name == "hr" else f"<{name} start={rng.choice([1, 9])}>{content()}</{name}>"


def address_of(element, name):
    return element.get(name).replace("%28", "(").replace("%7C", "|").replace("%60", "`")


def meaning(html):
    """The structure, and each character with its styles. Whitespace only separates."""
    found = []

    def add(characters, styles):
        found.extend(" " if each.isspace() else (each, styles) for each in characters or "")

    def visit(element, styles):
        name = NAMES.get(element.tag, element.tag)
        is_block = name not in (*INLINES, "span", "img", "br", "p", "thead", "tbody")
        if name in INLINES:
            styles |= {address_of(element, "href").replace("%5D", "]") if name == "a" else name}
        if name == "img":
            found.append(("img", address_of(element, "src").replace("%5D", "]")))
        if name == "pre":
            return found.append(f"<pre {element.text_content().rstrip()!r}>")
        if is_block:
            found.append(
                f"<{name.replace('th', 'td')}{element.get('start', '1') * (name == 'ol')}>"
            )
        add(" " * (name in ("p", "br")) + (element.text or ""), styles)
        for child in element:
            visit(child, styles)
            add(child.tail, styles)
        found.append("<end>" if is_block else " " * (name == "p"))
        return None

    visit(fragment_fromstring(html, create_parent="div"), frozenset())
    words = "".join(each if isinstance(each, str) else _spelt(*each) for each in found)
    return re.sub(" ?(<[^>]*>) ?", r"\1", re.sub(" +", " ", words))


def _spelt(character, styles):
    if character == "img":
        return f"[img {styles}]"
    # A code span in a link may be written as text.
    shown = styles - {"code"} if any(style[0] == "/" for style in styles) else styles
    return f"{ord(character):x}({','.join(sorted(shown))})"


def test_text_and_styles_are_read_back():
    rng = random.Random(1)
    for _ in trials(2000):
        html = f"<p>{inline(rng)}</p>"
        assert meaning(PARSER.render(convert(html))) == meaning(html), (html, convert(html))


def test_blocks_are_read_back():
    rng = random.Random(2)
    for _ in trials(300):
        html = blocks(rng, 2)
        assert meaning(PARSER.render(convert(html))) == meaning(html), (html, convert(html))


def test_chunks_do_not_change_the_output():
    rng = random.Random(3)
    for _ in trials(300):
        page = (blocks(rng, 1) + soup(rng)).encode()
        converter = Converter(encoding="utf-8")
        chunked = "".join(map(converter.feed, split(rng, page))) + converter.close()
        assert chunked == convert(page.decode())


def assert_only_ordinary_markup(page):
    markdown = convert(page)
    tokens = [each for token in PARSER.parse(markdown) for each in (token, *(token.children or ()))]
    assert not [token for token in tokens if token.type.startswith("html")], markdown
    shown = (each.content for each in tokens if each.type in ("text", "code_inline", "fence"))
    # Plain text has markers and the descriptions of images too, so it may only have more.
    remaining = iter(convert(page, PlainText()))
    assert all(each in remaining for each in "".join("".join(shown).split())), markdown


def test_tag_soup_gives_no_html_and_no_stray_markup():
    rng = random.Random(4)
    for _ in trials(1000):
        assert_only_ordinary_markup(soup(rng, 10) + inline(rng, 1) + soup(rng, 40))


@pytest.mark.parametrize("path", shared.files("pages/*.html.gz")[:8])
def test_real_pages_give_no_html_and_no_stray_markup(path):
    assert_only_ordinary_markup(shared.unzip(path))
