"""The two origins that the public listener serves: loopback, and the tunnel's public URL."""

import ipaddress
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

LOOPBACK_HOSTS = ("127.0.0.1", "localhost")
MCP_PATH = "/mcp"

_HOST_NAME = re.compile(r"(?!-)[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*")


def is_loopback_host(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def ascii_host(host: str) -> str:
    """A lower-case host as it stands in a URL. Raises ValueError when it is no host."""
    if ":" in host:
        if "%" in host:
            raise ValueError("an address has no zone in a URL")
        return f"[{ipaddress.IPv6Address(host).compressed}]"
    host = host.removesuffix(".").encode("idna").decode()
    if not _HOST_NAME.fullmatch(host) or not host.encode().decode("idna"):
        raise ValueError("not a host name")
    return host


def normalize_public_url(text: str) -> str:
    """The HTTPS origin in a pasted URL. Raises ValueError, with the reason, when there is none."""
    pasted = text.strip().strip("\"'<>").strip()
    if not pasted:
        raise ValueError("the public URL is empty")
    try:
        parts = urlsplit(pasted if "://" in pasted else f"https://{pasted}")
        host, port = ascii_host(parts.hostname or ""), parts.port
    except ValueError:
        raise ValueError("the public URL must look like https://name.example.com") from None
    if parts.username is not None:
        raise ValueError("the public URL must not hold a user name or password")
    if is_loopback_host(host.strip("[]")):
        raise ValueError("the public URL must be your tunnel's address; clients on this computer need none")
    if parts.scheme != "https":
        raise ValueError("the public URL must use https: plain http would expose tokens and page text")
    if parts.path.lower().rstrip("/") not in ("", MCP_PATH) or parts.query or parts.fragment:
        raise ValueError("the public URL must have no path but /mcp, since clients sign in at its root")
    if port == 0:
        raise ValueError("the public URL's port must be from 1 to 65535")
    return f"https://{host}" if port in (None, 443) else f"https://{host}:{port}"


@dataclass(frozen=True)
class Addresses:
    port: int
    public_url: str | None

    @property
    def loopback(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def origins(self) -> tuple[str, ...]:
        """Every origin at which the waiting page can appear.

        People type `localhost` as often as the address, and clients refuse a resource that differs
        from the URL they were given, so that name is an origin of its own.
        """
        local = tuple(f"http://{host}:{self.port}" for host in LOOPBACK_HOSTS)
        return (*local, self.public_url) if self.public_url else local

    @property
    def local_connector(self) -> str:
        return self.loopback + MCP_PATH

    @property
    def public_connector(self) -> str | None:
        return self.public_url + MCP_PATH if self.public_url else None
