"""A mock resolver and transport, which stand for the internet when client documents are fetched."""

import json

import httpx

from companion.oauth import fetching

PUBLIC_ADDRESS = "93.184.216.34"


class Web:
    def __init__(self):
        self.pages = {}  # A URL, and its JSON or an async function that answers.
        self.addresses = {}
        self.requests = []

    def install(self, set_attribute):
        set_attribute(fetching, "resolve", self.resolve)
        set_attribute(fetching, "transport", lambda: httpx.MockTransport(self.answer))
        return self

    async def resolve(self, host):
        return self.addresses.get(host, [PUBLIC_ADDRESS])

    async def answer(self, request):
        self.requests.append(request)
        page = self.pages.get(f"https://{request.headers['host']}{request.url.path}")
        if callable(page):
            return await page(request)
        return httpx.Response(200 if page else 404, stream=httpx.ByteStream(json.dumps(page).encode()))
