"""The public listener: the guard, then the MCP endpoint behind its token check, or the OAuth routes."""

import asyncio
import importlib
from collections.abc import Sequence
from functools import cache

from starlette.types import ASGIApp, Receive, Scope, Send

from companion.access.sign_ins import SignIns
from companion.addresses import MCP_PATH, Addresses
from companion.clock import Clock
from companion.oauth.bearer import Bearer
from companion.oauth.guard import Guard
from companion.oauth.tokens import Tokens
from companion.store.database import Database


def create_public_app(
    *,
    addresses: Addresses,
    extra_resources: Sequence[str],
    database: Database,
    sign_ins: SignIns,
    mcp: ASGIApp,
    clock: Clock,
) -> ASGIApp:
    tokens = Tokens(database, clock)
    protected_mcp = Bearer(mcp, tokens)

    @cache
    def oauth_routes() -> ASGIApp:
        from companion.oauth.routes import create_routes

        return create_routes(addresses, extra_resources, database, tokens, sign_ins, clock)

    async def dispatch(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] in (MCP_PATH, f"{MCP_PATH}/"):
            await protected_mcp(scope, receive, send)
            return
        if not oauth_routes.cache_info().currsize:
            # Calls need none of these libraries, so neither start-up nor a call waits for them.
            await asyncio.to_thread(importlib.import_module, "companion.oauth.routes")
        await oauth_routes()(scope, receive, send)

    return Guard(dispatch, addresses, clock)
