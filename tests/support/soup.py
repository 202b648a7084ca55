"""Seeded tag soup: short pages that try the corners of tokenizing, nesting and serializing."""

from streamhtml.tokenizer.known_names import ELEMENT_NAMES

COMMON = "html head body div p a b i span ul li table tr td dl dt dd h1 form x-y og:title".split()
RARE = [name for name in ELEMENT_NAMES if name != "plaintext"] + ["DIV", "é", "a\0b", "x" * 20]
ATTRIBUTES = "id class href name src action checked SELECTED title data-x xml:lang é a\0 =x".split()
VALUES = [
    *("a", "b", "a b", " b\ta\f", "", "1", "2.5", "é ü", "x/", "/é x?a&b", "it's", 'say "x"'),
    *("&amp;", "&copy=1", "&copy", "&#13;", "&quot;'", "<b>", "&{a<b}", "&{", "<!--a&b-->"),
    *("<!-->", "<!--", "a\r\nb", "\0", "\x01", "\xa0", "&#32;a", "\f a"),
]
TEXTS = [
    *("a", "b", "x y", " ", "\n", "\r\n", "\r", "\t", "\f", "\xa0", "\u3000", "\x1c", "\ufeff"),
    *("é", "日本", "😀", "\0", "1", "2", "<", "< ", "<3", ">", "&", "&amp;", "&lt", "&notit;"),
    *("&#32;", "&#10;", "&Tab;", "&#x80;", "&#0;", "&#xD800;", "&#", "]]>", "-->", "--", '"', "'"),
]
OTHER = [
    *("<!--c-->", "<!---->", "<!-->", "<!--a--!>", "<!--", "<!x>", "<?php a?>", "</>", "</ x>"),
    *("<!DOCTYPE html>", "<![CDATA[a]]>", "<script>", "</script>", "<!--<script>", "</", "<a b='"),
]


def soup(rng, size=25):
    return "".join(_piece(rng) for _ in range(rng.randint(0, size)))


def _piece(rng):
    roll = rng.random()
    name = rng.choice(COMMON if rng.random() < 0.7 else RARE)
    if roll < 0.42:
        attributes = "".join(_attribute(rng) for _ in range(rng.choice([0, 0, 1, 1, 2, 3])))
        return f"<{name}{attributes}{rng.choice(['>'] * 10 + ['/>', ' />', ' >'])}"
    if roll < 0.62:
        return f"</{name}{rng.choice(['>'] * 10 + [' a=b>', '/>'])}"
    return rng.choice(TEXTS if roll < 0.94 else OTHER)


def _attribute(rng):
    value = rng.choice(VALUES)
    forms = ['="{}"'] * 5 + ["='{}'", "={}", "", ' = "{}"']
    gap = rng.choice([" "] * 8 + ["\n", "/", ""])
    return gap + rng.choice(ATTRIBUTES) + rng.choice(forms).format(value)


def split(rng, data):
    """`data` in chunks of random sizes, some of them empty."""
    largest = rng.choice([1, 3, 20, 1000])
    chunks = []
    while data:
        size = rng.randint(0, largest)
        chunks.append(data[:size])
        data = data[size:]
    return chunks
