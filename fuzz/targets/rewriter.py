"""Reading changes no byte, chunks change no output, and no text becomes a tag."""

from collections import Counter
from random import Random
from typing import Any

from fuzz.inputs import pack, split, unpack
from streamhtml import Element, Rewriter, StartTag, tokenize
from tests.support.soup import THEMES, soup, themed_soup

DICTIONARY = "html.dict"
ENCODINGS = ["utf-8", "utf-8", "utf-8", "cp1252", "shift_jis", "gb18030"]
SELECTORS = ["*", "*", "p, li, td", "svg *", "[class~=a] > *", ":nth-child(2n)", "* + :not(b)"]
INSERTIONS = ["before", "after", "prepend", "append", "set_inner_content", "replace"]
HOSTILE = "--></script></style></title>]]>\"'><injected>"


def read(part: Any, seen: list[object]) -> None:
    seen.append((part.name, dict(part.attrs)) if isinstance(part, Element) else part.text)


def edit(part: Any, rng: Random) -> None:
    name = rng.choice([*INSERTIONS, "remove", "unwrap", "set_attribute", *["nothing"] * 8])
    if rng.random() < 0.01:
        part.stop()
    elif name in INSERTIONS and hasattr(part, name):
        getattr(part, name)(rng.choice(["a", "<b>", "\n"]), html=rng.random() < 0.3)
    elif name == "set_attribute" and hasattr(part, name):
        part.set_attribute(rng.choice(["id", "class"]), "é\"'")
        part.remove_attribute("href")
    elif hasattr(part, name):
        getattr(part, name)()


def insert_hostile_text(element: Element, rng: Random) -> None:
    getattr(element, rng.choice(INSERTIONS[:4]))(HOSTILE)
    element.set_attribute("title", HOSTILE)


def take_out(part: Any, rng: Random) -> None:
    name = rng.choice(["remove", "unwrap", "nothing"])
    if hasattr(part, name):
        getattr(part, name)()


def start_tags(page: bytes, encoding: str) -> Counter[str]:
    return Counter(
        tag.name for tag in tokenize(page, encoding=encoding) if isinstance(tag, StartTag)
    )


def rewriter(selector: str, handler: Any, **more: Any) -> Rewriter:
    return Rewriter().on(selector, element=handler, text=handler, comment=handler, **more)


def example(rng: Random) -> bytes:
    names = rng.choice(list(THEMES.values())).split()
    return pack(rng, soup(rng) if rng.random() < 0.6 else themed_soup(rng, names))


def check(data: bytes) -> None:
    rng, page = unpack(data)
    if page.startswith((b"\xff\xfe", b"\xfe\xff")):  # UTF-16 cannot be rewritten.
        return
    selector, encoding, seed = rng.choice(SELECTORS), rng.choice(ENCODINGS), rng.random()
    chunks = split(rng, page)

    reader = rewriter(selector, read, end=lambda e, seen: seen.append(e.text), collect_text=True)
    seen, seen_in_chunks = [], []
    assert reader.rewrite(page, seen, encoding=encoding) == page
    assert b"".join(reader.iter_rewrite(chunks, seen_in_chunks, encoding=encoding)) == page
    assert seen == seen_in_chunks

    editor = rewriter(selector, edit, end=lambda e, rng: e.append(rng.choice(["", "x"])))
    output = editor.rewrite(page, Random(seed), encoding=encoding)
    assert b"".join(editor.iter_rewrite(chunks, Random(seed), encoding=encoding)) == output

    if b"injected" not in page.lower():
        inserter = Rewriter().on(selector, element=insert_hostile_text)
        assert "injected" not in start_tags(
            inserter.rewrite(page, rng, encoding=encoding), encoding
        )

    tags = start_tags(page, encoding)
    if not tags.keys() & {"svg", "math"}:  # Without these, the tags inside are read differently.
        output = rewriter(selector, take_out).rewrite(page, rng, encoding=encoding)
        assert start_tags(output, encoding) <= tags
