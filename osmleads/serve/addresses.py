"""Where the server listens, and where a proxy offers its page."""

import errno
import hashlib
import os
import re
import socket
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path

from osmleads_core.sidecar.conda import cache_dir
from osmleads_core.sidecar.errors import Failed, WrongCall

IpAddress = IPv4Address | IPv6Address
LOOPBACK = IPv4Address("127.0.0.1")

_PUBLIC_URL = re.compile(r"(https?)://([a-z0-9._-]+|\[[0-9a-f:]+\])(?::(\d{1,5}))?(/[^?#\s]*)?", re.I | re.A)
# Below those that the system hands out by itself.
_USUAL_PORTS = range(10_000, 20_000)
_DEFAULT_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class PublicUrl:
    host: str
    origin: str
    url: str


def parse_public_url(text: str) -> PublicUrl:
    """Spelt as a browser spells an origin: in lower case, and without a default port."""
    parts = _PUBLIC_URL.fullmatch(text)
    if not parts or int(parts[3] or 0) > 65535:
        raise WrongCall("--public-url must be an address such as https://review.example.org/.")
    scheme, host = parts[1].lower(), parts[2].lower()
    port = int(parts[3] or _DEFAULT_PORTS[scheme])
    origin = f"{scheme}://{host}" if port == _DEFAULT_PORTS[scheme] else f"{scheme}://{host}:{port}"
    return PublicUrl(host, origin, f"{origin}{(parts[4] or '').rstrip('/')}/")


def resolve(host: str) -> IpAddress:
    """Once, so that the address which is judged is the one that is listened on."""
    try:
        return ip_address(socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)[0][4][0])
    except (OSError, UnicodeError):
        raise WrongCall(
            f"--host {host!r} is no IP address and no known name; give one such as 0.0.0.0 or ::, without a port."
        ) from None


def as_in_url(address: IpAddress) -> str:
    return f"[{address}]" if address.version == 6 else str(address)


def usual_address(config: Path, by: str | None) -> tuple[int, Path]:
    """The port and the secret's file that one reviewer's server has each time, so that an open tab finds it again."""
    digest = hashlib.sha256(repr([config.resolve(), by]).encode()).hexdigest()[:16]
    return _USUAL_PORTS[int(digest, 16) % len(_USUAL_PORTS)], cache_dir() / "serve" / f"{digest}.secret"


def listen(address: IpAddress, port: int | None, usual_port: int = 0) -> socket.socket:
    if port is None:
        with suppress(Failed):
            return listen(address, usual_port)
        port = 0
    is_ipv6 = address.version == 6
    try:
        return socket.create_server(
            (str(address), port),
            family=socket.AF_INET6 if is_ipv6 else socket.AF_INET,
            dualstack_ipv6=is_ipv6 and address.is_unspecified and socket.has_dualstack_ipv6(),
        )
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        if error.errno in (errno.EADDRINUSE, errno.EACCES):
            raise Failed(f"Port {port} cannot be used ({cause}); give another --port, or none.") from None
        raise Failed(
            f"This machine cannot listen on {address} ({cause}); give --host one of its addresses, or 0.0.0.0."
        ) from None
