"""The `url` that a caller gives for a page."""

import re
from urllib.parse import urlsplit

_CREDENTIALS = re.compile(r"\A([^/?#]*//)[^/?#]*@")


def check_url(url: object) -> str | None:
    if url is None:
        return None
    if not isinstance(url, str):
        raise TypeError(f"url must be a str or None, not {url!r:.300}")
    try:
        # It refuses only brackets and non-ASCII hosts, and takes as long as parsing 30 kB.
        if not url.isascii() or "[" in url or "]" in url:
            urlsplit(url)
    except ValueError as error:
        raise ValueError(f"url must be the page's address, not {url!r:.300}: {error}") from None
    return str.__str__(url)


def base_for_addresses(url: str | None) -> str:
    """The page's URL as its addresses may repeat it: without the user's name and password."""
    if not url or url[:6].lower() == "about:":
        return ""
    return _CREDENTIALS.sub(r"\1", url, count=1) if "@" in url else url
