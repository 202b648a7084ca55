"""Finds a host's IP addresses, and tells which of them are on the public internet."""

import socket
from collections.abc import Callable
from ipaddress import IPv6Address, ip_address, ip_network

from twisted.internet.defer import Deferred
from twisted.internet.threads import deferToThread

Resolver = Callable[[str], Deferred[list[str]]]

# The rest of IPv6 is local, reserved, or stands for an IPv4 address that could be private.
_GLOBAL_UNICAST = ip_network("2000::/3")
# Protocol assignments and 6to4, which older versions of ipaddress call global.
_SPECIAL = (ip_network("192.0.0.0/24"), ip_network("2002::/16"))


def resolve(host: str) -> Deferred[list[str]]:
    def look_up() -> list[str]:
        return [str(found[4][0]) for found in socket.getaddrinfo(host, 0, type=socket.SOCK_STREAM)]

    return deferToThread(look_up)


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address) and address not in _GLOBAL_UNICAST:
        return False
    is_special = any(address in network for network in _SPECIAL)
    return address.is_global and not address.is_multicast and not is_special
