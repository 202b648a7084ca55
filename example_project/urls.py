"""What the samples need to know about addresses."""

from argparse import ArgumentTypeError
from collections.abc import Container
from urllib.parse import urljoin, urlsplit

from w3lib.url import safe_url_string

_DEFAULT_PORTS = {"http": 80, "https": 443}
_CONTROLS_AND_SPACE = "".join(map(chr, range(0x21)))

#: A scheme, a host and a port.
Origin = tuple[str, str, int]


def absolute(base: str, written: str, schemes: Container[str] = _DEFAULT_PORTS) -> str:
    """A page's link as an ASCII address. Empty if it is malformed or has another scheme."""
    try:
        address = safe_url_string(urljoin(base, written.strip(_CONTROLS_AND_SPACE)))
        parts = urlsplit(address)
    except ValueError:
        return ""
    lacks_host = parts.scheme in _DEFAULT_PORTS and not parts.hostname
    return address if parts.scheme in schemes and not lacks_host else ""


def origin_of(address: str) -> Origin:
    """`address` comes from absolute()."""
    parts = urlsplit(address)
    port = _DEFAULT_PORTS.get(parts.scheme, 0) if parts.port is None else parts.port
    return parts.scheme, parts.hostname or "", port


def web_address(text: str) -> str:
    """An argparse type."""
    if address := absolute("", text):
        return address
    raise ArgumentTypeError(f"{text!r} is not a full address that starts with http:// or https://")
