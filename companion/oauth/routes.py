"""Every route of the public listener that needs no access token."""

from collections.abc import Sequence

from authlib.oauth2 import OAuth2Error
from authlib.oauth2.rfc6749 import InvalidRequestError
from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from companion.access.sign_ins import SignIns
from companion.addresses import MCP_PATH, Addresses
from companion.clock import Clock
from companion.oauth import authorize, discovery, pages, registration, turnstile
from companion.oauth.assertions import Assertions
from companion.oauth.clients import Clients
from companion.oauth.documents import Documents, Unavailable
from companion.oauth.forms import Form
from companion.oauth.guard import APPROVED, ORIGIN
from companion.oauth.refusals import cannot_store, refuse
from companion.oauth.server import Server
from companion.oauth.tokens import Tokens
from companion.store.database import Database, StoreError


def create_routes(
    addresses: Addresses,
    extra_resources: Sequence[str],
    database: Database,
    tokens: Tokens,
    sign_ins: SignIns,
    clock: Clock,
) -> FastAPI:
    clients = Clients(database, clock)
    documents = Documents(clients, clock)
    servers = {
        origin: Server(
            origin,
            extra_resources,
            database,
            clients,
            tokens,
            sign_ins,
            Assertions(origin, clients, documents, clock),
        )
        for origin in addresses.origins
    }
    turnstiles = {origin: turnstile.Turnstile(turnstile.SIGN_INS_A_SECOND) for origin in addresses.origins}
    app = FastAPI(
        openapi_url=None,
        redirect_slashes=False,
        exception_handlers={
            OAuth2Error: _oauth_error,
            StoreError: _store_error,
            HTTPException: _no_such_route,
        },
    )

    def server_for(request: Request) -> Server:
        return servers[request.scope[ORIGIN]]

    async def wait_turn(request: Request) -> None:
        if not await turnstiles[request.scope[ORIGIN]].admit():
            reason = "Too many registrations and sign-ins are arriving. Try again in a moment."
            raise Unavailable(reason, status_code=429)

    async def metadata(request: Request) -> Response:
        return JSONResponse(discovery.DOCUMENTS[request.scope["path"]](request.scope[ORIGIN]))

    for path in discovery.DOCUMENTS:
        app.add_route(path, metadata)

    @app.post("/register")
    async def register(request: Request) -> Response:
        await wait_turn(request)
        client, answer = registration.register(await request.body(), request.scope[ORIGIN], clock())
        clients.register(client)
        return JSONResponse(answer, 201, pages.PRIVATE)

    @app.get("/authorize")
    async def start_sign_in(request: Request) -> Response:
        try:
            await wait_turn(request)
            return await authorize.start(request, server_for(request), documents)
        except OAuth2Error as error:
            return pages.problem(
                request.scope, error.status_code, "This sign-in cannot start", error.description, error.error
            )

    @app.get("/authorize/{sign_in_id}")
    async def waiting_page(request: Request) -> Response:
        return authorize.waiting_page(request, server_for(request))

    @app.get("/authorize/{sign_in_id}/state")
    async def sign_in_state(request: Request) -> Response:
        return await authorize.state(request, server_for(request))

    @app.post("/token")
    async def token(request: Request) -> Response:
        server = server_for(request)
        response = server.create_token_response(await _posted_form(request, server))
        request.scope[APPROVED] = True  # Refusals are raised.
        return response

    @app.post("/revoke")
    async def revoke(request: Request) -> Response:
        server = server_for(request)
        return server.create_endpoint_response("revocation", await _posted_form(request, server))

    return app


async def _posted_form(request: Request, server: Server) -> Form:
    if not request.headers.get("Content-Type", "").lower().startswith("application/x-www-form-urlencoded"):
        raise InvalidRequestError("The Content-Type must be application/x-www-form-urlencoded.")
    url = server.origin + request.scope["path"]
    form = Form("POST", url, await request.body(), request.headers.get("Authorization", ""))
    await server.assertions.load_keys(form.form)
    return form


async def _oauth_error(request: Request, error: OAuth2Error) -> Response:
    code = error.error or "invalid_request"
    if code == "invalid_client":  # A 401 is what tells clients to register again.
        return refuse(
            request.scope, 401, code, error.description, {"WWW-Authenticate": 'Basic realm="Tabgrant"'}
        )
    headers = {"Retry-After": "5"} if code == "temporarily_unavailable" else None
    return refuse(request.scope, error.status_code, code, error.description, headers)


async def _store_error(request: Request, error: StoreError) -> Response:
    return cannot_store(request.scope, error)


async def _no_such_route(request: Request, error: HTTPException) -> Response:
    if error.status_code == 405:
        return refuse(
            request.scope, 405, "invalid_request", "That method is not allowed here.", error.headers
        )
    reason = f"Nothing is served here. The connector URL is {request.scope[ORIGIN]}{MCP_PATH}"
    if "text/html" in request.headers.get("Accept", ""):
        return pages.problem(request.scope, 404, "Tabgrant is running", reason, start_again=False)
    return refuse(request.scope, 404, "not_found", reason)
