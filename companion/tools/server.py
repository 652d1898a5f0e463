"""The MCP endpoint. It is reached only through the bearer check, which names the connection."""

import logging
from typing import Any, cast

from mcp import MCPError, types
from mcp.server.caching import CacheHint
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from pydantic import ValidationError
from starlette.requests import Request

from companion import __version__
from companion.access.broker import Broker
from companion.access.connections import CONNECTION, SCOPE
from companion.access.refusals import Refusal
from companion.tools.cancellation import Cancellations
from companion.tools.catalogue import CATALOGUE, input_schema

log = logging.getLogger(__name__)

Context = ServerRequestContext[Any, Any]

SECURITY = {"securitySchemes": [{"type": "oauth2", "scopes": [SCOPE]}]}
TOOLS = {
    name: types.Tool(
        name=name,
        title=arguments.title,
        description=arguments.description,
        input_schema=input_schema(arguments),
        annotations=types.ToolAnnotations(read_only_hint=True, destructive_hint=False, open_world_hint=False),
        _meta=SECURITY,
    )
    for name, arguments in CATALOGUE.items()
}


class ToolServer:
    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        self.cancellations = Cancellations()
        server: Server[Any] = Server(
            "tabgrant",
            title="Tabgrant",
            version=__version__,
            cache_hints={"tools/list": CacheHint(ttl_ms=3_600_000)},
            get_tool_input_schema=lambda name: TOOLS[name].input_schema if name in TOOLS else None,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )
        # This replaces the SDK's tracing, which has no place beside page text.
        server.middleware = [self._around]
        self.transport = StreamableHTTPSessionManager(server, stateless=True, json_response=True)

    async def _around(self, ctx: Context, call_next: CallNext) -> HandlerResult:
        if ctx.method == "notifications/cancelled":
            self.cancellations.cancel((_connection_id(ctx), (ctx.params or {}).get("requestId")))
        result = await call_next(ctx)
        if ctx.method == "tools/list":
            # ChatGPT looks for this beside `_meta` too, where the SDK drops fields that it does not know.
            listed = cast(dict[str, Any], result)
            return listed | {"tools": [tool | SECURITY for tool in listed["tools"]]}
        return result

    async def _list_tools(self, _ctx: Context, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(TOOLS.values()))

    async def _call_tool(self, ctx: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in CATALOGUE:
            log.info("Refused a call: no such tool")
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool. The tools are {', '.join(CATALOGUE)}.")
        try:
            arguments = CATALOGUE[params.name].model_validate(params.arguments or {})
        except ValidationError as error:
            log.info("Refused a call to %s: bad arguments", params.name)
            problems = (
                f"{'.'.join(map(str, each['loc']))[:40]}: {each['msg']}" for each in error.errors()[:5]
            )
            return _result(f"bad_arguments: {'; '.join(problems)}.", failed=True)

        connection_id = _connection_id(ctx)
        with self.cancellations.scope((connection_id, ctx.request_id), cast(Request, ctx.request).receive):
            try:
                return _result(await self._broker.call(connection_id, *arguments.plan(connection_id)))
            except Refusal as refusal:
                return _result(str(refusal), failed=True)
            except Exception:
                # The SDK would send the exception's text, which may quote a page.
                log.exception("A call to %s failed", params.name)
                raise MCPError(
                    types.INTERNAL_ERROR, "The companion failed. Its terminal says where."
                ) from None
        return _result("cancelled: The call was cancelled, or the companion is stopping.", failed=True)


def _connection_id(ctx: Context) -> str:
    return cast(str, cast(Request, ctx.request).scope[CONNECTION])


def _result(text: str, *, failed: bool = False) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)
