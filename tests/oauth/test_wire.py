"""Limits that depend on the HTTP server, tried on a real companion process."""

import socket
from contextlib import suppress

import httpx


def test_oversized_bodies_and_headers_are_cut_off_and_the_companion_carries_on(companion):
    with httpx.Client(base_url=companion.origin, trust_env=False) as http:
        assert http.post("/register", content=iter([b" " * 4096] * 17)).status_code == 413
        assert http.post("/mcp", content=b" " * 65537).status_code == 413
        assert http.post("/mcp", content=b" " * 65536, headers={"Cookie": "c" * 30_000}).status_code == 401

        with socket.create_connection(("127.0.0.1", companion.port), timeout=20) as endless:
            endless.sendall(b"GET / HTTP/1.1\r\nPadding: ")
            sent = 0
            with suppress(ConnectionError):
                while sent < 100_000_000:
                    sent += endless.send(b"a" * 65536)
        assert sent < 100_000_000

        upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
        upgrade |= {"Sec-WebSocket-Key": "A" * 22 + "==", "Sec-WebSocket-Protocol": "tabgrant.v1"}
        assert http.get("/", headers=upgrade).status_code == 403
        assert http.get("/.well-known/oauth-authorization-server").status_code == 200
    assert "Traceback" not in companion.log


def test_a_socket_that_sends_no_request_is_closed(companion):
    with socket.create_connection(("127.0.0.1", companion.port), timeout=30) as idle:
        assert idle.recv(1) == b""
