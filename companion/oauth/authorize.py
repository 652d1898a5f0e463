"""The browser's part of a sign-in: the authorization request, and the page that waits for the person."""

import asyncio
import contextlib

from authlib.oauth2 import OAuth2Error
from authlib.oauth2.rfc6749 import InvalidClientError, InvalidRequestError
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response

from companion.access.sign_ins import LIFETIME_SECONDS, Applicant, SignIn
from companion.oauth import pages, redirects
from companion.oauth.clients import Client
from companion.oauth.documents import Documents, names_document
from companion.oauth.forms import Form
from companion.oauth.refusals import REASON, refuse
from companion.oauth.server import Server

MOST_QUERY_BYTES = 8192
POLL_SECONDS = 2  # Short, since a held request delays the companion's exit.

GONE = "This sign-in has expired, or it was started in another browser or with cookies turned off."


async def start(request: Request, server: Server, documents: Documents) -> Response:
    query = request.scope["query_string"]
    if len(query) > MOST_QUERY_BYTES:
        raise InvalidRequestError("The sign-in link is longer than 8 KiB.")
    form = Form("GET", f"{server.origin}/authorize", query)
    form.client = client = await _find_client(form, server, documents)
    redirect_uri = form.payload.redirect_uri or client.get_default_redirect_uri()
    if redirect_uri is None or not client.check_redirect_uri(redirect_uri):
        raise InvalidRequestError("The redirect_uri is missing, or is not one that this client registered.")
    callback = redirects.describe(redirect_uri)

    try:
        grant = server.get_consent_grant(form)
    except OAuth2Error as error:
        if error.error == "unsupported_response_type":
            error.description = "response_type must be code."
        # Anyone can register any site, so errors would make this an open redirector (RFC 9700, 4.11.2).
        if not (callback.known_client or redirect_uri.startswith("http://")):
            raise
        request.scope[REASON] = error.description
        error.redirect_uri = redirect_uri
        return server.handle_error_response(form, error)

    def conclude(connection_id: str | None) -> str:
        response = server.create_authorization_response(form, grant_user=connection_id, grant=grant)
        return response.headers["Location"]

    replaces_earlier = not names_document(client.id)
    sign_in = server.sign_ins.start(
        Applicant(client.id, client.name, callback, server.origin, replaces_earlier, conclude)
    )
    response = RedirectResponse(f"{server.origin}/authorize/{sign_in.id}", 303, pages.PRIVATE)
    name, path = _cookie(server, sign_in.id)
    response.set_cookie(
        name,
        sign_in.cookie,
        max_age=2 * LIFETIME_SECONDS,
        path=path,
        secure=server.origin.startswith("https:"),
        httponly=True,
        samesite="lax",
    )
    return response


def waiting_page(request: Request, server: Server) -> Response:
    sign_in = _held_by_caller(request, server)
    if sign_in is None:
        return pages.problem(request.scope, 404, "This sign-in is over", GONE)
    if sign_in.next_url:
        return Response(None, 303, {"Location": sign_in.next_url, **pages.PRIVATE})
    return pages.waiting(sign_in.card())


async def state(request: Request, server: Server) -> Response:
    """Answers as soon as the person decides, so that the page moves on at once."""
    sign_in = _held_by_caller(request, server)
    if sign_in is None:
        return refuse(request.scope, 404, "gone", GONE)
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(sign_in.decided.wait(), POLL_SECONDS)
    return JSONResponse({"state": sign_in.state}, headers=pages.PRIVATE)


async def _find_client(form: Form, server: Server, documents: Documents) -> Client:
    client_id = form.payload.client_id
    if client_id is None:
        raise InvalidRequestError("The sign-in link has no client_id.")
    client = (
        await documents.client(client_id) if names_document(client_id) else server.query_client(client_id)
    )
    if client is None:
        raise InvalidClientError(
            "This client is not registered at this address. A registration that was never approved "
            "lasts an hour, or until Tabgrant restarts. Remove Tabgrant from the client and add it again."
        )
    return client


def _held_by_caller(request: Request, server: Server) -> SignIn | None:
    sign_in_id = request.path_params["sign_in_id"]
    name, _ = _cookie(server, sign_in_id)
    return server.sign_ins.open(server.origin, sign_in_id, request.cookies.get(name, ""))


def _cookie(server: Server, sign_in_id: str) -> tuple[str, str]:
    """The name and path of a sign-in's cookie.

    The prefix stops a neighbour on the tunnel's domain from planting one. On loopback, where every
    port shares cookies, the unguessable path keeps it from other programs.
    """
    if server.origin.startswith("https:"):
        return f"__Host-sign-in-{sign_in_id}", "/"
    return "sign-in", f"/authorize/{sign_in_id}"
