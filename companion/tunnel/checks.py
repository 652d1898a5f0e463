"""Visits one of the companion's origins as a client would, and names the first hop that fails."""

import socket
import ssl
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import httpx

from companion.addresses import MCP_PATH

SECONDS = 10


class Verdict(StrEnum):
    OK = "ok"
    NOTE = "note"
    FAILED = "FAILED"


@dataclass(frozen=True)
class Finding:
    hop: str
    verdict: Verdict
    text: str
    fix: str = ""


class _Failure(Exception):
    def __init__(self, hop: str, text: str, fix: str) -> None:
        self.finding = Finding(hop, Verdict.FAILED, text, fix)


def check_loopback(origin: str) -> Finding:
    try:
        with httpx.Client(timeout=SECONDS, trust_env=False) as http:
            issuer = _json(http.get(f"{origin}/.well-known/oauth-authorization-server")).get("issuer")
    except httpx.HTTPError:
        issuer = None
    if issuer == origin:
        return Finding("Companion", Verdict.OK, f"Clients on this computer use {origin}{MCP_PATH}")
    return Finding("Companion", Verdict.FAILED, f"It runs, but does not answer at {origin}.", "Restart it.")


def check_public(origin: str, port: int) -> Iterator[Finding]:
    aim = f"Point the tunnel at http://127.0.0.1:{port}"
    try:
        with httpx.Client(base_url=origin, timeout=SECONDS) as http:
            response = _send(http, "GET", f"/.well-known/oauth-protected-resource{MCP_PATH}")
            yield Finding("Public URL", Verdict.OK, f"{origin} answers.")
            yield Finding("TLS", Verdict.OK, "Its certificate is valid.")
            _check_target(response, aim)
            yield Finding("Tunnel", Verdict.OK, "It passes requests on.")
            _check_discovery(http, origin, response, aim)
            yield Finding("Discovery", Verdict.OK, "Clients can find where to sign in.")
            _check_challenge(http, origin)
            yield Finding("Challenge", Verdict.OK, f"Hosted clients use {origin}{MCP_PATH}")
    except _Failure as failure:
        yield failure.finding
    if httpx.URL(origin).port:
        yield Finding(
            "Public URL", Verdict.NOTE, "Claude connects only to port 443.", "Use that port for it."
        )


def _send(http: httpx.Client, method: str, path: str, **options: Any) -> httpx.Response:
    try:
        return http.request(method, path, **options)
    except httpx.HTTPError as error:
        raise _explain(error, http.base_url.host) from None


def _explain(error: httpx.HTTPError, host: str) -> _Failure:
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLError | socket.gaierror):
        cause = cause.__cause__ or cause.__context__
    if isinstance(cause, socket.gaierror):
        return _Failure(
            "Public URL",
            f"The name {host} does not resolve.",
            "Check its spelling. A new tunnel's name can take a few minutes to appear.",
        )
    if isinstance(cause, ssl.SSLCertVerificationError):
        return _Failure(
            "TLS",
            f"The certificate is not trusted: {cause.verify_message}",
            f"Serve a certificate for {host} from a public authority, with its full chain.",
        )
    if isinstance(cause, ssl.SSLError):
        return _Failure("TLS", f"{host} does not complete a TLS handshake.", f"Turn on HTTPS for {host}.")
    problem = "does not answer in time" if isinstance(error, httpx.TimeoutException) else "cannot be reached"
    return _Failure(
        "Public URL", f"{host} {problem}.", "Start the tunnel, and check this computer's connection."
    )


def _check_target(response: httpx.Response, aim: str) -> None:
    status = response.status_code
    if response.headers.get("x-tabgrant-listener") == "link":
        raise _Failure("Tunnel", "It is aimed at the link port, which is for the extension alone.", f"{aim}.")
    if _json(response).get("error") == "wrong_host":
        raise _Failure(
            "Tunnel", "It changes the Host header to an unknown name.", "Have it keep the Host header."
        )
    if status >= 500 or "ngrok-error-code" in response.headers:
        text = f"It answers {status}: it is offline or cannot reach the companion."
        raise _Failure("Tunnel", text, f"{aim}, and check that it is running.")
    if status in (401, 403) or response.is_redirect:
        raise _Failure(
            "Tunnel",
            f"It answers {status}: a login page, redirect or bot check stands in front of the companion.",
            "Turn that off for this host. Clients cannot pass it, and Tabgrant has its own sign-in.",
        )


def _check_discovery(http: httpx.Client, origin: str, first: httpx.Response, aim: str) -> None:
    resource = _json(first).get("resource")
    issuer = _json(_send(http, "GET", "/.well-known/oauth-authorization-server")).get("issuer")
    if resource is None or issuer is None:
        text = "The OAuth metadata is missing: another program answers, or /.well-known is not passed on."
        raise _Failure("Discovery", text, f"{aim}, for every path.")
    if (resource, issuer) != (origin + MCP_PATH, origin):
        raise _Failure(
            "Discovery",
            "The metadata names another address, so clients will refuse it.",
            f"Have the tunnel keep the Host header or send X-Forwarded-For. {aim}.",
        )


def _check_challenge(http: httpx.Client, origin: str) -> None:
    response = _send(http, "POST", MCP_PATH, json={}, headers={"Authorization": "Bearer doctor"})
    challenge = response.headers.get("WWW-Authenticate", "")
    if response.status_code != 401:
        text = f"POST {MCP_PATH} without a valid token answers {response.status_code}, not 401."
        raise _Failure(
            "Challenge", text, f"Have the tunnel pass POST {MCP_PATH} and its answer on unchanged."
        )
    if f'resource_metadata="{origin}/' not in challenge:
        text = "The 401 arrives without its WWW-Authenticate header."
        raise _Failure("Challenge", text, "Have the tunnel pass that header on.")
    if "invalid_token" not in challenge:
        text = "The Authorization header does not reach the companion."
        raise _Failure("Challenge", text, "Have the tunnel pass that header on.")


def _json(response: httpx.Response) -> dict[str, Any]:
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}
