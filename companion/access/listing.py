"""The two tools that read no page: `list_tabs` and `bridge_status`."""

from datetime import UTC, datetime

from companion import __version__
from companion.access.browsers import Page
from companion.access.passage import Result
from companion.access.reach import Reach

NOTHING_SHARED = 'No tab is shared with you. Ask the person to press "Share this page" in the Tabgrant popup.'


def describe(page: Page) -> Result:
    return {"handle": page.grant.handle, "title": page.grant.title, "url": page.grant.url}


async def list_tabs(reach: Reach) -> Result:
    tabs = [describe(page) | {"expires_at": _timestamp(page.grant.expires_at)} for page in reach.listed()]
    return {"tabs": tabs} if tabs else {"tabs": [], "hint": NOTHING_SHARED}


async def bridge_status(reach: Reach) -> Result:
    return {
        "connected": reach.browser.link is not None,
        "paused": reach.browser.paused,
        "shared_tabs": sum(map(reach.is_shared, reach.pages)),
        "policies": reach.connection.policies,
        "version": __version__,
    }


def _timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
