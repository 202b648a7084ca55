"""A loopback site made of real articles, whose links lead to each other or to no real host."""

import gzip
import json
import lzma
import re
from collections.abc import Sequence
from random import Random
from typing import NamedTuple
from urllib.parse import quote, urljoin, urlsplit

from benchmarks.pages import DATA, Page
from corpus.server import Reply, Site, Visit

#: The sets whose pages still have their scripts.
_SETS = ("htmldate", "trafilatura")
_ARTICLES = 200
_LINK = re.compile(r"""(<(?:a|area)\s[^>]*?\bhref\s*=\s*)("[^"]*"|'[^']*'|[^\s>]+)""", re.I)
_ELSEWHERE = re.compile(r"<base\b[^>]*>|<meta[^>]*refresh[^>]*>", re.I)


class Article(NamedTuple):
    url: str
    html: str


def load_articles(otherwise: Sequence[Page]) -> list[Article]:
    articles = []
    for path in (DATA / "articles" / f"{name}.jsonl.xz" for name in _SETS):
        if path.exists():
            with lzma.open(path, "rt", encoding="utf-8") as lines:
                articles += [Article(r["url"] or "", r["html"]) for r in map(json.loads, lines)]
    articles = [article for article in articles if article.url.startswith("http")]
    if not articles:
        return [Article("https://site.invalid/", page.body.decode()) for page in otherwise]
    return Random(0).sample(articles, _ARTICLES)


class ArticleSite(Site):
    """Page `n` is an article, with each link to its own site led to another of our pages.

    Two of a page's links lead onward, and the rest to earlier pages. With `all_new`, each leads to
    a page that no other link does. A link to another site goes to a host under `.invalid`.
    """

    def __init__(self, articles: Sequence[Article], *, all_new: bool, **options: object) -> None:
        super().__init__({}, **options)  # type: ignore[arg-type]
        self._all_new = all_new
        self._paths = [_path_of(article.url) for article in articles]
        self._templates = [_split_at_links(article) for article in articles]
        self._replies: dict[int, Reply] = {}

    def page_url(self, number: int) -> str:
        return self.url(self._page_path(number))

    def _page_path(self, number: int) -> str:
        return f"/{number}{self._paths[number % len(self._paths)]}"

    def reply_to(self, visit: Visit) -> Reply:
        number = int(visit.path.split("/")[1])
        if number not in self._replies:
            body = gzip.compress(self._page(number).encode(errors="replace"), 6)
            self._replies[number] = Reply(body, headers={"Content-Encoding": "gzip"})
        return self._replies[number]

    def _page(self, number: int) -> str:
        chance = Random(number)
        texts, links = self._templates[number % len(self._templates)]
        onward = "".join(f'<a href="{self._page_path(number + n)}">next</a>' for n in (1, 2))
        pieces = [texts[0]]
        for (is_absolute, fragment), text in zip(links, texts[1:], strict=True):
            target = chance.randrange(10**12 if self._all_new else number + 1)
            url = self.page_url(target) if is_absolute else self._page_path(target)
            pieces += [f'"{url}{fragment}"', text]
        return re.sub(r"(?i)<body\b[^>]*>|$", lambda tag: tag[0] + onward, "".join(pieces), count=1)


def _path_of(url: str) -> str:
    """Without its extension, for which the link extractor might pass it over."""
    parts = urlsplit(url)
    path = quote(parts.path.replace(".", "-") or "/", "/%-_~,")
    return f"{path}?{quote(parts.query, '&=%')}" if parts.query else path


def _split_at_links(article: Article) -> tuple[list[str], list[tuple[bool, str]]]:
    """The texts around the links to the article's own site, and how each link is written."""
    own_host = urlsplit(article.url).hostname
    first, *rest = _LINK.split(_ELSEWHERE.sub("", article.html))
    texts, links = [first], []
    for start, value, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        value = value.strip("\"' \n\t")
        texts[-1] += start
        try:
            url = urlsplit(urljoin(article.url, value))
        except ValueError:
            url = urlsplit(article.url)
        if url.hostname in (own_host, None):
            links.append((value.startswith("http"), f"#{quote(url.fragment)}" * bool(url.fragment)))
            texts.append(text)
        else:
            host = re.sub(r"[^a-z0-9.]+", "-", url.hostname or "").strip(".-")
            moved = url._replace(scheme="https", netloc=f"{host}.invalid").geturl()
            texts[-1] += f'"{moved.replace(chr(34), "%22")}"{text}'
    return texts, links
