"""extruct as the oracle for structured_data(), and seeded documents to ask it about."""

import json
import re

import extruct

SYNTAXES = ["json-ld", "microdata", "opengraph"]
URL = "https://shop.example/a/b.html?q=1"


def by_extruct(html, base_url=URL):
    """It raises an error for an empty JSON-LD block, which some real pages have."""
    html = re.sub(r"<script type=.application/ld\+json[^>]*></script>", "", html)
    found = extruct.extract(html, base_url=base_url, syntaxes=SYNTAXES)
    return {syntax: found[syntax] for syntax in SYNTAXES}


def with_gaps_of(theirs, ours):
    """Ours, with None where extruct has None in place of an item that it has already given."""
    if theirs is None and isinstance(ours, dict):
        return None
    if isinstance(theirs, dict) and isinstance(ours, dict):
        return {key: with_gaps_of(theirs.get(key, ""), value) for key, value in ours.items()}
    if isinstance(theirs, list) and isinstance(ours, list) and len(theirs) == len(ours):
        return [with_gaps_of(*pair) for pair in zip(theirs, ours, strict=True)]
    return ours


# Both trees nest these as they are written, in any order.
_CONTAINERS = "div span section article blockquote ul figure time data meter object video x-y"
_LEAVES = ["<img{}>", "<meta{}>", "<link{}>", "<br{}>", "<hr{}>", "<input{}>", "<i><embed{}></i>"]
_LEAVES += ["<a{}>link</a>", "<p{}>a <b>b</b></p>", "<h2{}>h</h2>", "<script{}>1</script>"]
_LEAVES += ["<style{}>p{{}}</style>", "<textarea{}>t</textarea>", "<iframe{}></iframe>"]
_TEXTS = [
    "a",
    "b c",
    " ",
    "\n",
    " d\t",
    "(",
    ")",
    ", e",
    ".",
    '"',
    "\xa0",
    "é😀",
    "&amp;",
    "\u2003f",
]
_TEXTS += ["<!--c-->", "\r\n", "g(", " !"]
_URLS = ["", "x", " /y ", "../z?a&amp;b", "#f", "//cdn.example/é", "mailto:a@b", "HTTP://H/./p"]
_ATTRIBUTES = {
    "itemscope": (0.25, ["", "itemscope"]),
    "itemprop": (0.55, ["a", "b", "c", "a b", " a\ta ", "", "query-input", "é"]),
    "itemtype": (0.2, ["https://schema.org/Thing", "t u", " "]),
    "itemid": (0.15, [" urn:1 ", "", "rel"]),
    "itemref": (0.15, ["i", "j", "k i", "i i", "missing", ""]),
    "id": (0.2, ["i", "j", "k"]),
    "content": (0.1, ["", " 9.99 ", "&lt;"]),
    "href": (0.3, _URLS),
    "src": (0.3, _URLS),
    "data": (0.1, _URLS),
    "value": (0.1, ["1", ""]),
    "datetime": (0.1, ["2020-01-01"]),
    "required": (0.05, [""]),
    "name": (0.05, ["q", ""]),
}
_PROPERTIES = ["og:title", "og:image", "og", "article:tag", "fb:app_id", "x:y", "OG:url", ""]
_PREFIXES = ["", "fb: http://ogp.me/ns/fb#", "og: other x:urn:x", "\n x:  a b-c: d e", "x"]
_JSON = [{"@type": "Thing", "n": [1, 2.5, None]}, [{"a": "é\n"}, {}, 0, "s", [1]], {}, [], 3, "x"]


def document(rng):
    head = "".join(
        f'<meta property="{rng.choice(_PROPERTIES)}"'
        + rng.choice([' content="a &amp; b">', " content>", ">", " CONTENT=é>"])
        for _ in range(rng.randint(0, 4))
    )
    return (
        f'<!doctype html><html prefix="{rng.choice(_PREFIXES)}">'
        f'<head prefix="{rng.choice(_PREFIXES)}">{head}</head>'
        f"<body>{_content(rng, 4)}</body></html>"
    )


def _content(rng, depth):
    return "".join(_piece(rng, depth) for _ in range(rng.randint(1, 4)))


def _piece(rng, depth):
    roll = rng.random()
    if roll < 0.03:
        return f'<script type="application/ld+json">{json.dumps(rng.choice(_JSON))}</script>'
    if roll < 0.35:
        return rng.choice(_TEXTS)
    attributes = "".join(
        f' {rng.choice([name, name, name.upper(), name.title()])}="{rng.choice(values)}"'
        for name, (chance, values) in _ATTRIBUTES.items()
        if rng.random() < chance
    )
    if roll < 0.6 or not depth:
        return rng.choice(_LEAVES).format(attributes)
    name = rng.choice(_CONTAINERS.split())
    return f"<{name}{attributes}>{_content(rng, depth - 1)}</{name}>"
