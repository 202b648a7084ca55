"""Seeded tag soup: short pages that try the corners of tokenizing, nesting and serializing."""

from streamhtml._tokenizer.known_names import ELEMENT_NAMES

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

# Few names and no noise, so that the rules of one area meet each other often.
THEMES = {
    "formatting": "a a b b i nobr font em p div li button span object form address table td",
    "tables": "table table tr td th tbody tfoot caption col colgroup template b a form input p",
    "foreign": "svg math mi desc title foreignObject annotation-xml g mglyph p a b font table td",
    "selects": "select option optgroup hr input button div b table td textarea datalist ruby rt rb",
    "selected": "select select selectedcontent option option optgroup button b datalist template",
    "frames": "html head body frameset frame noframes noscript meta template title p b pre br",
    "lists": "ul ol li dl dd dt p div h1 h2 form section span b marquee x-y",
}
THEMED_ATTRIBUTES = [
    *("", "", "", "", "", "", " id=1", " id=2", " type=hidden color=x", " encoding=text/html"),
    *("/", " selected", " disabled"),
]
THEMED_TEXTS = ["x", "y z", " ", "\n", "\0", "<!--c-->", "</>", "&#32;", "<![CDATA[d]]>"]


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


def themed_soup(rng, names):
    def piece():
        roll = rng.random()
        if roll < 0.55:
            return f"<{rng.choice(names)}{rng.choice(THEMED_ATTRIBUTES)}>"
        return f"</{rng.choice(names)}>" if roll < 0.82 else rng.choice(THEMED_TEXTS)

    doctype = rng.choice(["", "<!doctype html>"])
    return doctype + "".join(piece() for _ in range(rng.randint(1, 45)))


def split(rng, data):
    """`data` in chunks of random sizes, some of them empty."""
    largest = rng.choice([1, 3, 20, 1000])
    chunks = []
    while data:
        size = rng.randint(0, largest)
        chunks.append(data[:size])
        data = data[size:]
    return chunks
