"""The real transport, against a server on loopback. The address guard has its tests in test_documents.py."""

import asyncio

import pytest

from companion.oauth import fetching
from tests.tunnel.proxy import HOST, Proxy


def test_the_certificate_must_be_for_the_documents_name_although_its_address_is_dialled(
    tmp_path, monkeypatch
):
    async def loopback(host):
        return ["127.0.0.1"]

    proxy = Proxy(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(proxy.authority))
    monkeypatch.setattr(fetching, "_public_addresses", loopback)
    monkeypatch.setattr(fetching, "transport", fetching.transport.__wrapped__)
    with proxy.serving("respond {host}{uri}", host=""):
        assert (
            asyncio.run(fetching.fetch(f"{proxy.origin}/client.json?v=1"))
            == f"{HOST}/client.json?v=1".encode()
        )
        with pytest.raises(fetching.FetchError, match="no secure connection"):
            asyncio.run(fetching.fetch(f"https://other.test:{proxy.port}/client.json"))
