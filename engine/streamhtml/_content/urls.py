"""Checks the `url` that a caller gives for a page."""

from urllib.parse import urlsplit


def check_url(url: object) -> str | None:
    if url is None:
        return None
    if not isinstance(url, str):
        raise TypeError(f"url must be a str or None, not {url!r:.300}")
    try:
        urlsplit(url)
    except ValueError as error:
        raise ValueError(f"url must be the page's address, not {url!r:.300}: {error}") from None
    return str.__str__(url)
