"""The pages that a person sees while signing a client in. They decide nothing and load nothing."""

import secrets
from functools import cache
from typing import TYPE_CHECKING

from starlette.responses import HTMLResponse
from starlette.types import Scope

from companion.access.sign_ins import LIFETIME_SECONDS, SignInCard
from companion.oauth.refusals import REASON

if TYPE_CHECKING:
    from jinja2 import Environment

PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}


def waiting(card: SignInCard) -> HTMLResponse:
    return _render("waiting.html", 200, card=card, minutes=LIFETIME_SECONDS // 60)


def problem(
    scope: Scope, status: int, heading: str, reason: str, code: str | None = None, *, start_again: bool = True
) -> HTMLResponse:
    scope[REASON] = reason
    return _render("problem.html", status, heading=heading, reason=reason, code=code, start_again=start_again)


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    return Environment(
        loader=PackageLoader("companion.oauth"), autoescape=True, undefined=StrictUndefined, auto_reload=False
    )


def _render(template: str, status: int, **values: object) -> HTMLResponse:
    nonce = secrets.token_urlsafe(16)
    policy = (
        f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
    headers = {
        "Content-Security-Policy": policy,
        "X-Frame-Options": "DENY",
        "X-Content-Type-Options": "nosniff",
    }
    html = _templates().get_template(template).render(nonce=nonce, **values)
    return HTMLResponse(html, status, PRIVATE | headers)
