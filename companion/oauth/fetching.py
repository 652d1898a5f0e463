"""Fetches a URL that a stranger chose, without letting it reach the person's own network."""

import asyncio
import ipaddress
import re
import socket
from contextlib import aclosing
from functools import cache
from urllib.parse import unquote

import httpx

from companion import __version__

SECONDS = 5
MOST_BYTES = 64 * 1024

_URL = re.compile(
    r"https://[A-Za-z0-9.-]{1,253}(:[0-9]{1,5})?(?P<path>/[\w.~!$&'()*+,;=:@%/-]+)(\?[!$-~]*)?", re.ASCII
)
_GLOBAL_UNICAST = ipaddress.IPv6Network("2000::/3")
_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")
# Older Pythons count most of these as global.
_PROTOCOL_ASSIGNMENTS = ipaddress.IPv4Network("192.0.0.0/24")


class FetchError(Exception):
    """Its text completes "The document could not be fetched: ..."."""


def is_fetchable(url: str) -> bool:
    """HTTPS with a path, and no user name, fragment or dot segment."""
    parts = _URL.fullmatch(url) if len(url) <= 512 else None
    return parts is not None and {".", ".."}.isdisjoint(unquote(parts["path"]).split("/"))


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv4Address):
        return address.is_global and not address.is_multicast and address not in _PROTOCOL_ASSIGNMENTS
    if address in _NAT64:
        return is_public(str(ipaddress.IPv4Address(address.packed[-4:])))
    return address in _GLOBAL_UNICAST and address.is_global and address.sixtofour is None


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(entry[4][0]) for entry in found]


@cache
def transport() -> httpx.AsyncBaseTransport:
    """A bare transport follows no redirect, keeps no cookie and uses no proxy.

    Connections are pooled by address, so one kept alive could serve a name its certificate lacks.
    """
    return httpx.AsyncHTTPTransport(limits=httpx.Limits(max_keepalive_connections=0))


async def fetch(url: str) -> bytes:
    if not is_fetchable(url):
        raise FetchError("its address is not a plain HTTPS URL with a path")
    try:
        async with asyncio.timeout(SECONDS):
            target = httpx.URL(url)
            *earlier, last = await _public_addresses(target.raw_host.decode())
            for address in earlier:
                try:
                    return await _get(target, address)
                except (httpx.ConnectError, httpx.ConnectTimeout):
                    continue
            return await _get(target, last)
    except (TimeoutError, httpx.TimeoutException):
        raise FetchError(f"its server did not answer within {SECONDS} seconds") from None
    except (httpx.HTTPError, httpx.InvalidURL, OSError):
        raise FetchError("no secure connection to its server could be made") from None


async def _public_addresses(host: str) -> list[str]:
    try:
        addresses = await resolve(host)
    except (OSError, UnicodeError):
        addresses = []
    # One answer for both, so that a stranger cannot learn which private names exist.
    if not addresses or not all(map(is_public, addresses)):
        raise FetchError("its host does not resolve to a public address")
    return addresses


async def _get(url: httpx.URL, address: str) -> bytes:
    """Dials the checked address itself, since a second lookup could answer differently."""
    if (url.port or 443) > 65535:
        raise FetchError("its port is out of range")
    request = httpx.Request(
        "GET",
        url.copy_with(host=address),
        headers={
            "Host": url.netloc.decode(),
            "Accept": "application/json",
            "Accept-Encoding": "identity",
            "User-Agent": f"Tabgrant/{__version__}",
        },
        extensions={"sni_hostname": url.raw_host.decode(), "timeout": {"connect": SECONDS / 2}},
    )
    async with aclosing(await transport().handle_async_request(request)) as response:
        if response.status_code != 200:
            raise FetchError(f"its server answered {response.status_code}")
        body = bytearray()
        async for chunk in response.aiter_raw():
            body += chunk
            if len(body) > MOST_BYTES:
                raise FetchError("it is larger than 64 KiB")
        return bytes(body)
