"""Connections: each is one approval of one client by one browser."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

from companion.access.policies import Policies, Policy, Tool, changed, strictest
from companion.access.refusals import CommandError
from companion.clock import Clock
from companion.store import connections as stored
from companion.store.database import Database
from companion.store.tables import ConnectionRow

SCOPE = "browser.read"  # The only one: every connection has it.
CONNECTION = "tabgrant.connection"  # Where in an ASGI scope the token check leaves the caller's id.


@dataclass(frozen=True)
class Connection:
    id: str
    browser_id: str
    client_id: str
    name: str
    callback: str
    origin: str
    policies: Policies
    approved_at: float

    @classmethod
    def of(cls, row: ConnectionRow) -> "Connection":
        policies = {tool: Policy(row.policies[tool]) for tool in Tool}
        return cls(
            row.id,
            row.browser_id,
            row.client_id,
            row.name,
            row.callback,
            row.origin,
            policies,
            row.approved_at,
        )


class Connections:
    def __init__(self, database: Database, clock: Clock) -> None:
        self.database = database
        self._clock = clock
        # Each is called with the id of a browser whose connections have changed.
        self.listeners: list[Callable[[str], None]] = []

    def get(self, connection_id: str) -> Connection | None:
        def load(_session: object) -> Connection | None:
            row = stored.get(self.database, connection_id)
            return Connection.of(row) if row else None

        return self.database.cached(("connection", connection_id), load)  # Each call asks several times.

    def of_browser(self, browser_id: str) -> list[Connection]:
        return [Connection.of(row) for row in stored.of_browser(self.database, browser_id)]

    def approve(
        self,
        *,
        browser_id: str,
        client_id: str,
        name: str,
        callback: str,
        origin: str,
        start: Policy,
        replaces_earlier: bool,
    ) -> Connection:
        """Signing in again never loosens a policy.

        `replaces_earlier` is for a dynamically registered id. A metadata document's id is shared by
        every account of that client, so its earlier connections stay.
        """
        earlier = [each for each in self.of_browser(browser_id) if each.client_id == client_id]
        row = ConnectionRow(
            id=secrets.token_hex(8),
            browser_id=browser_id,
            client_id=client_id,
            name=name,
            callback=callback,
            origin=origin,
            policies={tool: strictest([start, *(each.policies[tool] for each in earlier)]) for tool in Tool},
            approved_at=self._clock(),
        )
        stored.add(self.database, row, replacing=[each.id for each in earlier if replaces_earlier])
        self._announce(browser_id)
        return Connection.of(row)

    def set_policy(self, browser_id: str, connection_id: str, tool: Tool, policy: Policy) -> None:
        connection = self.get(connection_id)
        if connection is None or connection.browser_id != browser_id:
            raise CommandError("gone")
        policies = changed(connection.policies, tool, policy)
        stored.set_policies(self.database, connection_id, {str(key): str(policies[key]) for key in Tool})
        self._announce(browser_id)

    def revoke(self, browser_id: str, connection_id: str | None = None) -> None:
        """Revokes one of this browser's connections, or all. Repeating it is harmless."""
        own = [each.id for each in self.of_browser(browser_id) if connection_id in (None, each.id)]
        stored.remove(self.database, own)
        self._announce(browser_id)

    def _announce(self, browser_id: str) -> None:
        for listener in self.listeners:
            listener(browser_id)
