"""Finds a host's IP addresses, and tells which of them are on the public internet."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from ipaddress import IPv6Address, ip_address, ip_network

Resolver = Callable[[str], Awaitable[list[str]]]

# All other IPv6 addresses are local, reserved, or wrap an IPv4 address that could be private.
_GLOBAL_UNICAST = ip_network("2000::/3")
# IETF protocol assignments and 6to4. Older versions of ipaddress wrongly report them as global.
_SPECIAL = (ip_network("192.0.0.0/24"), ip_network("2002::/16"))


async def resolve(host: str) -> list[str]:
    """Looks up the IP addresses of `host`, which may itself be an IP address."""
    found = await asyncio.get_running_loop().getaddrinfo(host, 0, type=socket.SOCK_STREAM)
    return [str(socket_address[0]) for *_, socket_address in found]


def is_public(text: str) -> bool:
    """Whether the IP address `text` is on the public internet."""
    address = ip_address(text)
    if isinstance(address, IPv6Address) and address not in _GLOBAL_UNICAST:
        return False
    is_special = any(address in network for network in _SPECIAL)
    return address.is_global and not address.is_multicast and not is_special
