"""URL helpers that the samples share."""

from argparse import ArgumentTypeError
from collections.abc import Container
from urllib.parse import urljoin, urlsplit

from w3lib.url import safe_url_string

_DEFAULT_PORTS = {"http": 80, "https": 443}
_CONTROLS_AND_SPACE = "".join(map(chr, range(0x21)))

#: A scheme, a host and a port.
Origin = tuple[str, str, int]


def absolute(base: str, written: str, schemes: Container[str] = _DEFAULT_PORTS) -> str:
    """Resolves the link `written` against `base`, and returns it as an ASCII URL.

    Returns an empty string if the link is malformed or its scheme is not in `schemes`.
    """
    try:
        address = safe_url_string(urljoin(base, written.strip(_CONTROLS_AND_SPACE)))
        parts = urlsplit(address)
    except ValueError:
        return ""
    lacks_host = parts.scheme in _DEFAULT_PORTS and not parts.hostname
    return address if parts.scheme in schemes and not lacks_host else ""


def redirect_target(base: str, location: bytes) -> str:
    """Like absolute(), for a Location header.

    Bytes that are not UTF-8, such as a Latin-1 é, are percent-encoded unchanged, as in browsers.
    """
    try:
        return absolute(base, safe_url_string(location))
    except ValueError:
        return ""


def origin_of(address: str) -> Origin:
    """The scheme, host and port of a URL that absolute() returned."""
    parts = urlsplit(address)
    port = _DEFAULT_PORTS.get(parts.scheme, 0) if parts.port is None else parts.port
    return parts.scheme, parts.hostname or "", port


def web_address(text: str) -> str:
    """Checks a command-line argument that must be an http or https URL."""
    if address := absolute("", text):
        return address
    raise ArgumentTypeError(f"{text!r} is not a full address that starts with http:// or https://")
