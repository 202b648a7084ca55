"""Random documents, and what a page or its Markdown means, to compare the two."""

import re
from html import escape
from urllib.parse import unquote

import cmarkgfm
from lxml.html import fragment_fromstring
from markdown_it import MarkdownIt

from streamhtml import Query, first, parse

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
TEXTS = [
    *"\\`*_[]()<>!#+-=|~:&.\"'aab1  é日。€\u0301😀",
    *("word", "a_b", "ab_cd", "**", "```", "~~", "---", "1.", "2) ", "- ", "# ", " #", "]: x"),
    *("&amp;", "&#35;", "<b>", "<!--", "<http://a.test>", "[a](b)", "    ", "\n", "\xa0", ":-:"),
    *("\u3000", "\t", "-1", "#a", "|a", "\\|", "\ufeff", "$", "“", "⁄", "\u2028"),
    *("http://a.test/", "www.a.test", "FTP:", "//", "ww", "w.", "<img src=x>"),
]
ADDRESSES = ["/a", "/b(c", "/d?e&copy;", "/f|g", "/*h*`", "/i]_", "/j k\\", "/l\\&colon;"]
INLINES = ("b", "i", "s", "code", "a", "sup", "sub", "ins", "span")
SAME_AS = {"strong": "b", "em": "i", "del": "s", "th": "td"}


def render_as_github(markdown):
    return cmarkgfm.github_flavored_markdown_to_html(markdown, cmarkgfm.Options.CMARK_OPT_UNSAFE)


RENDERERS = {"markdown-it": PARSER.render, "cmark-gfm": render_as_github}
#: The only HTML that the Markdown may hold.
OWN_TAG = re.compile("</?(strong|em|del|sup|sub|ins|code)>")


def text(rng):
    return escape("".join(rng.choices(TEXTS, k=rng.randint(1, 3))))


def inline(rng, depth=3, names=INLINES):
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
    return "".join(_block(rng, depth) for _ in range(rng.randint(1, 3)))


def _block(rng, depth):
    def filled():
        return rng.choice(["{}x", "x{}"]).format(inline(rng, 1))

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


def meaning(html):
    """The blocks, and each character with its styles. White space only separates."""
    found = []

    def add(characters, styles):
        found.extend(
            " " if each.isspace() else f"{ord(each):x}{sorted(styles)}".replace(" ", "")
            for each in (characters or "").replace("\ufeff", "")
        )

    def visit(element, styles):
        name = SAME_AS.get(element.tag, element.tag)
        if name == "pre":
            found.append(f"<pre {element.text_content().rstrip().encode().hex()}>")
            return
        if name in INLINES and name != "span":
            styles |= {unquote(element.get("href")) if name == "a" else name}
        if name == "img":
            found.append(f"[img {unquote(element.get('src'))}]")
        is_block = name not in (*INLINES, "img", "br", "p", "thead", "tbody")
        if is_block:
            found.append(f"<{name}{element.get('start', '1') if name == 'ol' else ''}>")
        add(" " * (name in ("p", "br")) + (element.text or ""), styles)
        for child in element:
            visit(child, styles)
            add(child.tail, styles)
        found.append("<end>" if is_block else " " * (name == "p"))

    visit(fragment_fromstring(html, create_parent="div"), frozenset())
    return re.sub(" ?(<[^>]*>) ?", r"\1", re.sub(" +", " ", "".join(found)))


def tokens_of(markdown):
    return [each for token in PARSER.parse(markdown) for each in (token, *(token.children or ()))]


def markdown_everywhere(html, url=None):
    """The Markdown of a page, which must be the same on both trees and however it is streamed."""
    html = f"<!doctype html><body>{html}"
    session = Query({"it": first("body::markdown")}).session(url=url, encoding="utf-8")
    for byte in html.encode():
        session.feed(bytes([byte]))
    streamed = session.close()["it"]
    for tree in "lxml", "html5":
        assert parse(html, tree=tree, url=url).markdown() == streamed, tree
    return streamed
