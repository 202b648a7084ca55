"""What a page declares about itself in its tags and its JSON-LD."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Any

from streamhtml._article.metadata.tags import Tags
from streamhtml._structured.json_ld import read_json_ld
from streamhtml._structured.markup import Markup

#: Characters. No title, name or description is longer.
LONGEST_VALUE = 2000
#: Of a list in JSON-LD. The rest is not read.
MOST_VALUES = 50

_STORY = re.compile(r"Article|Posting|Report|Recipe|Review$|HowTo|Question|Episode")
_PAGE = re.compile(r"Page$|VideoObject|CreativeWork")
_LANGUAGE = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?(?![a-z])", re.I)
_WEB_ADDRESS = re.compile(
    r"https?://(?:[^/?#@]*@)?(?P<host>[^\s/?#@:\[]+|\[[\da-f:.]+\])(?::\d*)?(?![^/?#])(?P<path>[^?#]*)",
    re.IGNORECASE,
)
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\ufeff]")
#: Sites paste a headline's or a byline's markup into JSON-LD. A lone tag may be the subject.
_INLINE_TAGS = re.compile(r"<(a|b|em|i|p|span|strong)(?: [^<>]*)?>([^<>]+)</\1>")

Item = dict[str, Any]


def tidy(text: str) -> str:
    """Sites often escape a value twice, or escape it in JSON, where nothing is unescaped."""
    text = text[:LONGEST_VALUE]
    if "&" in text and ";" in text:
        text = unescape(text)
    return " ".join((text if text.isascii() else _INVISIBLE.sub("", text)).split())


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _full_name(person: Item) -> str:
    parts = person.get("givenName"), person.get("familyName")
    return " ".join(part for part in parts if isinstance(part, str))


class Declared:
    """`stories` are the page's JSON-LD articles, and `pages` its other descriptions of itself."""

    def __init__(self, markup: Markup, url: str | None) -> None:
        self.markup = markup
        self.tags = Tags(markup)
        self.stories: list[Item] = []
        self.pages: list[Item] = []
        self._sites: list[Item] = []
        self._by_id: dict[str, Item] = {}
        # Unreadable JSON-LD is not reported, since it is only one source among several.
        self._sort_items(read_json_ld(markup, []))
        self.title = tidy(self.tags.title or "")
        self.language = self._language()
        self.url = self._web_address(self.tags.canonical, self.meta("og:url"))
        self.description = self.meta(
            "og:description", "description", "twitter:description"
        ) or next(self.texts(self.stories + self.pages, "description"), None)
        self.site_names = self._site_names()
        addresses = [found for each in (self.url, url) if (found := _WEB_ADDRESS.match(each or ""))]
        self.host = addresses[0]["host"].lower() if addresses else ""
        self.paths = [address["path"] for address in addresses]

    def meta(self, *names: str) -> str | None:
        """The first <meta> with the first of these names that the page has."""
        for name in names:
            if name in self.tags.metas:
                return tidy(self.tags.metas[name][0]) or None
        return None

    def values(self, items: list[Item], key: str) -> Iterator[Any]:
        """The values of a property of JSON-LD objects, with references filled in."""
        for item in items[:MOST_VALUES]:
            for value in as_list(item.get(key))[:MOST_VALUES]:
                if isinstance(value, dict) and isinstance(reference := value.get("@id"), str):
                    yield self._by_id.get(reference, value) if len(value) <= 2 else value
                elif value:
                    yield value

    def texts(self, items: list[Item], key: str, inner_key: str = "name") -> Iterator[str]:
        """The values that are strings, and the `inner_key` of those that are objects."""
        for value in self.values(items, key):
            if isinstance(value, dict):
                value = value.get(inner_key) or value.get("@value") or _full_name(value)
            for text in as_list(value)[:MOST_VALUES]:
                if isinstance(text, str) and (text := tidy(text)):
                    yield _INLINE_TAGS.sub(r"\2", text) if "</" in text else text

    def _site_names(self) -> list[str]:
        names = (
            self.meta("og:site_name"),
            next(self.texts(self.stories, "publisher"), None),
            next(self.texts(self._sites, "name"), None),
            self.meta("application-name"),
        )
        return [name for name in names if name and "://" not in name]

    def image(self) -> str | None:
        return self._web_address(
            self.meta("og:image", "og:image:url", "og:image:secure_url"),
            self.meta("twitter:image", "twitter:image:src"),
        ) or self._web_address(next(self.texts(self.stories, "image", "url"), None))

    def genre(self) -> int:
        """How strongly the tags say that the page is an article, from 0 for a product to 4."""
        kind = (self.meta("og:type") or "").lower()
        is_dated = bool(self.meta("article:published_time", "datepublished"))
        return 0 if "product" in kind else 1 + ("article" in kind) + 2 * is_dated

    def _sort_items(self, items: list[Any]) -> None:
        for item in items:
            if not isinstance(item, dict):
                continue
            if isinstance(item.get("@id"), str) and len(item) > 1:
                self._by_id.setdefault(item["@id"], item)
            kinds = [kind for kind in as_list(item.get("@type")) if isinstance(kind, str)]
            if any(map(_STORY.search, kinds)):
                self.stories.append(item)
            elif any(map(_PAGE.search, kinds)) or "datePublished" in item:
                self.pages.append(item)
            elif "WebSite" in kinds:
                self._sites.append(item)
            for key in ("@graph", "mainEntity"):
                if key in item and "FAQPage" not in kinds:
                    self._sort_items(as_list(item[key]))

    def _language(self) -> str | None:
        written = self.tags.language or self.meta("content-language", "og:locale", "dc.language")
        written = written or next(self.texts(self.stories + self.pages, "inLanguage"), "")
        if not (match := _LANGUAGE.match(written.strip())):
            return None
        language, script, region = match.groups("")
        return "-".join(filter(None, [language.lower(), script.title(), region.upper()]))

    def _web_address(self, *written: str | None) -> str | None:
        """The first that can be made an http or https address."""
        for url in (each.strip() for each in written if each and not each.isspace()):
            if _WEB_ADDRESS.match(url) or _WEB_ADDRESS.match(url := self.markup.absolute(url)):
                return url
        return None
