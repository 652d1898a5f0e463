"""An OAuth client that takes one step at a time, so that a test can bend any of them."""

import base64
import hashlib
import re
import secrets
from urllib.parse import parse_qsl, urlsplit

CALLBACK = "https://chatgpt.com/connector_platform_oauth_redirect"


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


def code_on(page):
    return re.search(r'id="sign-in-code"[^>]*>([^<]+)<', page.text)[1]


def _given(values):
    return {name: value for name, value in values.items() if value is not None}


class Flow:
    """`http` keeps cookies and has an origin as its base. `approve` is the person, given the code."""

    def __init__(self, http, approve, redirect_uri=CALLBACK):
        self.http, self.approve, self.redirect_uri = http, approve, redirect_uri
        self.origin = str(http.base_url).rstrip("/")
        self.verifier = secrets.token_urlsafe(48)
        self.client_id = self.secret = self.connection = self.tokens = None
        self.method = "none"

    def try_register(self, **metadata):
        usual = {
            "client_name": "ChatGPT",
            "redirect_uris": [self.redirect_uri],
            "token_endpoint_auth_method": "none",
        }
        return self.http.post("/register", json=_given(usual | metadata))

    def register(self, **metadata):
        response = self.try_register(**metadata)
        assert response.status_code == 201, response.text
        answer = response.json()
        self.client_id, self.secret = answer["client_id"], answer.get("client_secret")
        self.method = answer["token_endpoint_auth_method"]
        return self

    def parameters(self, **changes):
        digest = hashlib.sha256(self.verifier.encode()).digest()
        usual = {
            "response_type": "code",
            "client_id": self.client_id,
            "redirect_uri": self.redirect_uri,
            "state": "the state",
            "code_challenge": base64.urlsafe_b64encode(digest).decode().rstrip("="),
            "code_challenge_method": "S256",
            "resource": f"{self.origin}/mcp",
        }
        return _given(usual | changes)

    def authorize(self, **changes):
        return self.http.get("/authorize", params=self.parameters(**changes))

    def wait(self, **changes):
        """The waiting page."""
        started = self.authorize(**changes)
        assert started.status_code == 303, started.text
        assert started.headers["location"].startswith(f"{self.origin}/authorize/"), started.headers
        return self.http.get(started.headers["location"])

    def sign_in(self, **changes):
        """The URL that the browser is sent on to after approval."""
        page = self.wait(**changes)
        self.connection = self.approve(code_on(page))
        leaving = self.http.get(page.url)
        assert leaving.status_code == 303
        return leaving.headers["location"]

    def code(self, **changes):
        return query_of(self.sign_in(**changes))["code"]

    def post(self, path, **fields):
        credentials = {"client_id": self.client_id}
        if self.method == "client_secret_basic":
            return self.http.post(path, data=_given(fields), auth=(self.client_id, self.secret))
        if self.method == "client_secret_post":
            credentials["client_secret"] = self.secret
        return self.http.post(path, data=_given(credentials | fields))

    def exchange(self, code, **changes):
        usual = {
            "grant_type": "authorization_code",
            "code": code,
            "redirect_uri": self.redirect_uri,
            "code_verifier": self.verifier,
            "resource": f"{self.origin}/mcp",
        }
        return self._keep(self.post("/token", **usual | changes))

    def link(self, **changes):
        if self.client_id is None:
            self.register()
        response = self.exchange(self.code(**changes))
        assert response.status_code == 200, response.text
        return self

    def refresh(self, token=None, **changes):
        usual = {"grant_type": "refresh_token", "refresh_token": token or self.tokens["refresh_token"]}
        return self._keep(self.post("/token", **usual | changes))

    def call(self, token=None, path="/mcp", headers=None, tool="bridge_status"):
        usual = {
            "Authorization": f"Bearer {token or self.tokens['access_token']}",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": "2025-11-25",
        }
        message = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": tool, "arguments": {}},
        }
        return self.http.post(path, json=message, headers=usual | (headers or {}))

    def _keep(self, response):
        if response.status_code == 200:
            self.tokens = response.json()
        return response
