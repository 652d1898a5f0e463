"""The official MCP client, with its own OAuth flow, behind a blocking interface."""

import json
import queue
from concurrent.futures import Future
from contextlib import ExitStack

import anyio
import httpx2
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.oauth import BrowserAuth, ServerSettings
from mcp.client.streamable_http import streamable_http_client


class Refused(Exception):
    """A tool error."""

    @property
    def code(self):
        return str(self).partition(":")[0]


def refused(code):
    return pytest.raises(Refused, match=f"^{code}: ")


class McpClient:
    """`mode` is "auto" for the newest revision, or "legacy". `http` goes to each httpx2 client."""

    def __init__(self, url, name="Test client", *, mode="auto", redirect_uri=None, **http):
        self.url = url
        self.connection = None  # Its id, once a Person has approved it.
        self.sign_in_urls = queue.Queue()
        self._mode = mode
        self._http = http
        self._stack = ExitStack()
        self._portal = self._stack.enter_context(start_blocking_portal())

        async def open_url(url):
            self.sign_in_urls.put(url)

        fixed = redirect_uri and {
            url: ServerSettings(redirect_uri=redirect_uri, allow_fixed_redirect_uri=True)
        }
        self.auth = BrowserAuth(
            name,
            open_url=open_url,
            server_settings=fixed,
            http_client_factory=lambda: httpx2.AsyncClient(**http),
        )

    def start_connecting(self):
        """Returns a future. The URL to open for the sign-in arrives in `sign_in_urls`."""
        connected = Future()
        self._portal.start_task_soon(self._stay_connected, connected)
        return connected

    def close(self):
        self._portal.call(self._portal.stop, True)
        self._stack.close()

    def start(self, tool, **arguments):
        """Returns the call's future."""
        return self._portal.start_task_soon(self._call, tool, arguments)

    def call(self, tool, **arguments):
        return self.start(tool, **arguments).result(70)

    def run(self, function, *arguments):
        """Awaits `function(self.session, ...)` on the client's own loop."""
        return self._portal.call(function, self.session, *arguments)

    def tabs(self):
        return self.call("list_tabs")["tabs"]

    def read(self, handle, **arguments):
        """The one page of a read."""
        (page,) = self.call("read_page", handle=handle, **arguments)["pages"]
        return page

    async def _call(self, tool, arguments):
        result = await self.session.call_tool(tool, arguments)
        (block,) = result.content
        assert result.structured_content is None
        if result.is_error:
            raise Refused(block.text)
        return json.loads(block.text)

    async def _stay_connected(self, connected):
        try:
            async with httpx2.AsyncClient(auth=self.auth, timeout=70, **self._http) as http:
                transport = streamable_http_client(
                    self.url, http_client=http, keep_open_on_network_error=True
                )
                async with Client(transport, mode=self._mode) as self.session:
                    connected.set_result(self)
                    await anyio.sleep_forever()
        except Exception as error:
            if not connected.done():
                connected.set_exception(error)
