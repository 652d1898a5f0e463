"""Which redirect URIs a client may register and use, and how each is described to the person."""

import re
from urllib.parse import urlsplit

from companion.access.sign_ins import Callback
from companion.addresses import ascii_host

MOST_CHARACTERS = 512

# The whole URI must match: another path on the same site might pass the code on.
KNOWN_CALLBACKS = {
    r"https://chatgpt\.com/(connector_platform_oauth_redirect|connector/oauth/[\w-]+)": "ChatGPT",
    r"https://claude\.(ai|com)/api/mcp/auth_callback": "Claude",
    r"cursor://anysphere\.cursor-mcp/oauth/([\w-]+/)?callback": "Cursor",
    r"https://www\.cursor\.com/agents/mcp/oauth/callback": "Cursor",
    r"https://(insiders\.)?vscode\.dev/redirect": "VS Code",
}

# RFC 3986 characters only, so that no browser can read the URI differently from us.
_URI = re.compile(r"[a-z][a-z0-9+.-]*:/[A-Za-z0-9._~:/?\[\]@!$&'()*+,;=%-]*")
_LOOPBACK = re.compile(r"(http://(?:127\.0\.0\.1|localhost|\[::1\]))(?::[0-9]{1,5})?((?:[/?].*)?)")
# These run script, read files, reach other hosts or open a web address, and are no app's own.
_UNSAFE_SCHEME = re.compile(
    r"javascript|vbscript|data|blob|file(system)?|about|view-source|jar|resource|intent|mailto|tel|sms"
    r"|s?ftps?|wss?|smb|nfs|afp|ssh|telnet|ldaps?|gopher|(web)?davs?|webcal|feed|search(-ms)?|.*http.*"
    r"|(web\+|ext\+|ms-|microsoft-|moz-|chrome|googlechrome|firefox|safari|opera|brave).*"
)


def check_redirect_uri(uri: str) -> None:
    """Raises ValueError with the reason."""
    if len(uri) > MOST_CHARACTERS:
        raise ValueError(f"A redirect URI may have at most {MOST_CHARACTERS} characters.")
    if not _URI.fullmatch(uri):
        raise ValueError("A redirect URI must be an absolute URI in ASCII, with no fragment.")
    try:
        url = urlsplit(uri)
        # With no host, a path that starts with two slashes would become one on the way back.
        if url.netloc or url.scheme == "https" or url.path.startswith("//"):
            host = ascii_host(url.hostname or "")
            if url.netloc.lower() not in (host, f"{host}:{url.port}"):
                raise ValueError
    except ValueError:
        raise ValueError("A redirect URI has a user name, or a malformed host or port.") from None
    if url.scheme == "http" and not _LOOPBACK.fullmatch(uri):
        raise ValueError("A plain http redirect URI must be on 127.0.0.1, [::1] or localhost.")
    if url.scheme not in ("http", "https") and _UNSAFE_SCHEME.fullmatch(url.scheme):
        raise ValueError("A redirect URI must use https, loopback http or an app's own scheme.")


def is_usable(uri: str) -> bool:
    try:
        check_redirect_uri(uri)
    except ValueError:
        return False
    return True


def matches(requested: str, registered: str) -> bool:
    """Exactly, but for the port of a loopback URI (RFC 8252, section 7.3)."""
    ours, theirs = _LOOPBACK.fullmatch(registered), _LOOPBACK.fullmatch(requested)
    if ours and theirs:
        return ours.groups() == theirs.groups() and is_usable(requested)
    return requested == registered


def describe(uri: str) -> Callback:
    url = urlsplit(uri)
    known = next((name for pattern, name in KNOWN_CALLBACKS.items() if re.fullmatch(pattern, uri)), None)
    origin = f"{url.scheme}://{url.netloc.lower()}" if url.netloc else f"{url.scheme}:"
    return Callback(origin=origin, known_client=known, local=url.scheme != "https")
