"""The base URL of a page on the html5 tree, which is that of its first `<base href>` anywhere.

https://html.spec.whatwg.org/multipage/urls-and-fetching.html#document-base-url
"""

from math import inf
from urllib.parse import urljoin

from w3lib.html import strip_html5_whitespace
from w3lib.url import safe_url_string

from scrapy_streamhtml._engine import Arena, attributes_of, compile_xpath, namespace_of, types_of

_BASES = "//base[@href][not(ancestor::template)]"


def base_url_of_tree(arena: Arena, url: str, encoding: str) -> str:
    bases = compile_xpath(_BASES, (), types_of({})).evaluate(arena, arena.root_element, inf, {})
    first = next((each for each in bases if namespace_of(arena, each) == "html"), None)
    if first is None:
        return url
    href = strip_html5_whitespace(attributes_of(arena, first)["href"])
    try:
        base_url = safe_url_string(urljoin(url, href), encoding)
    except ValueError:
        return url
    return url if base_url.startswith(("data:", "javascript:")) else base_url
