"""A public URL for recorded connections, which unlike a free port is the same in every run."""

import httpx

PUBLIC_URL = "https://tunnel.test"


def through_public_url(companion):
    class Tunnel(httpx.HTTPTransport):
        def handle_request(self, request):
            local = request.url.copy_with(scheme="http", host="127.0.0.1", port=companion.port)
            return super().handle_request(
                httpx.Request(request.method, local, headers=request.headers, content=request.read())
            )

    return httpx.Client(base_url=PUBLIC_URL, transport=Tunnel())
