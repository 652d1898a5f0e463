"""How each client is reported to register and sign in. None of them can be run here, so tests replay this."""

from dataclasses import dataclass, field

CHATGPT = "https://chatgpt.com/connector_platform_oauth_redirect"
CHATGPT_KEYS = "https://chatgpt.com/oauth/jwks.json"
CLAUDE = "https://claude.ai/api/mcp/auth_callback"
CURSOR = [
    "cursor://anysphere.cursor-mcp/oauth/callback",
    "https://www.cursor.com/agents/mcp/oauth/callback",
    "http://localhost:8787/callback",
]
VS_CODE = ["http://127.0.0.1:33418/", "https://vscode.dev/redirect"]
PORTLESS = ["http://localhost/callback", "http://127.0.0.1/callback"]
GRANTS = ["authorization_code", "refresh_token"]


@dataclass
class Habit:
    name: str
    redirect_uri: str
    metadata: dict
    document: str | None = None
    hosted: bool = False
    signs: bool = False
    host: str = "127.0.0.1"
    asks: dict = field(default_factory=dict)

    def __post_init__(self):
        usual = {
            "client_name": self.name,
            "redirect_uris": [self.redirect_uri],
            "grant_types": GRANTS,
            "response_types": ["code"],
            "token_endpoint_auth_method": "none",
        }
        self.metadata = usual | self.metadata | ({"client_id": self.document} if self.document else {})


_CHATGPT_DOCUMENT = {
    "token_endpoint_auth_method": "private_key_jwt",
    "token_endpoint_auth_methods_supported": ["none", "private_key_jwt"],
    "jwks_uri": CHATGPT_KEYS,
}
_CHATGPT_ID = "https://chatgpt.com/oauth/client.json"
_VS_CODE = {
    "redirect_uris": VS_CODE,
    "grant_types": [*GRANTS, "urn:ietf:params:oauth:grant-type:device_code"],
}

HABITS = {
    "ChatGPT, document, key": Habit(
        "ChatGPT", CHATGPT, _CHATGPT_DOCUMENT, _CHATGPT_ID, hosted=True, signs=True
    ),
    "ChatGPT, document, none": Habit("ChatGPT", CHATGPT, _CHATGPT_DOCUMENT, _CHATGPT_ID, hosted=True),
    "ChatGPT, dynamic": Habit(
        "ChatGPT",
        "https://chatgpt.com/connector/oauth/aB3_x",
        {"token_endpoint_auth_method": None},
        hosted=True,
        asks={"scope": "browser.read offline_access"},
    ),
    "Claude, dynamic": Habit(
        "Claude",
        CLAUDE,
        {"token_endpoint_auth_method": "client_secret_post", "scope": "claudeai"},
        hosted=True,
    ),
    "Claude, document": Habit(
        "Claude",
        CLAUDE,
        {"grant_types": [*GRANTS, "urn:ietf:params:oauth:grant-type:jwt-bearer"]},
        "https://claude.ai/oauth/mcp-oauth-client-metadata",
        hosted=True,
    ),
    "Claude Code, document": Habit(
        "Claude Code",
        "http://localhost:53682/callback",
        {"redirect_uris": PORTLESS},
        "https://claude.ai/oauth/claude-code-client-metadata",
    ),
    "Claude Code, dynamic": Habit(
        "Claude Code",
        "http://localhost:53682/callback",
        {"redirect_uris": ["http://localhost:50001/callback"]},
        host="localhost",
    ),
    "Cursor, dynamic": Habit("Cursor", CURSOR[0], {"redirect_uris": CURSOR}),
    "VS Code, dynamic": Habit("Visual Studio Code", "http://127.0.0.1:50123/", _VS_CODE),
    "VS Code, document": Habit(
        "Visual Studio Code", VS_CODE[1], _VS_CODE, "https://vscode.dev/oauth/client-metadata.json"
    ),
    "Codex, dynamic": Habit(
        "Codex", "http://127.0.0.1:45891/callback", {}, asks={"scope": None, "resource": None}
    ),
    "Codex, document": Habit(
        "Codex",
        "http://127.0.0.1:45891/callback",
        {"redirect_uris": PORTLESS},
        "https://chatgpt.com/oauth/codex/client.json",
    ),
}
