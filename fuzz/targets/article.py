"""An article's text is on the page, its metadata is well formed, and the tree is unchanged."""

import json
import re
from contextlib import suppress
from dataclasses import asdict
from datetime import date
from random import Random

from fuzz.inputs import pack, unpack
from streamhtml import LimitExceeded, Limits, parse
from tests.support.articles import URL, varied_page
from tests.support.soup import soup

DICTIONARY = "html.dict"
LIMITS = Limits(max_result=1_000_000)


def example(rng: Random) -> bytes:
    page = varied_page(rng)
    cut = rng.randrange(len(page))
    return pack(rng, page[:cut] + soup(rng, 5) + page[cut:])


def is_subsequence(text: str, page: str) -> bool:
    """White space aside. MathML sets a lone letter in italics, so only ASCII is compared."""
    rest = iter(page)
    return all(character in rest for character in re.sub(r"[^!-~]", "", text))


def check(data: bytes) -> None:
    rng, page = unpack(data)
    for tree in "lxml", "html5":
        with suppress(LimitExceeded):
            document = parse(page, tree=tree, encoding="utf-8", url=URL, limits=LIMITS)
            before = document.html
            for node in document.root, rng.choice([document.root, *document.root.descendants]):
                article = node.article(links=rng.random() < 0.5)
                whole = document if node.name == "html" else node  # <html> stands for the page
                assert is_subsequence(article.text, whole.inner_text(include_hidden=True))
                assert article.date is None or date.fromisoformat(article.date)
                assert not any("://" in name or name.lower() == "by" for name in article.authors)
                json.dumps(asdict(article))
            assert document.html == before
