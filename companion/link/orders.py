"""Carries out what the person asks for in the extension. An order reaches only its own browser's things."""

import logging
from dataclasses import dataclass

from companion.access import reads
from companion.access.activity import Activity
from companion.access.broker import Broker
from companion.access.browsers import Browser
from companion.access.connections import Connections
from companion.access.refusals import Code, CommandError, Refusal
from companion.access.sign_ins import SignIns
from companion.link import messages
from companion.store import browsers
from companion.store.database import Database

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Orders:
    database: Database
    connections: Connections
    sign_ins: SignIns
    broker: Broker
    activity: Activity

    async def obey(self, browser_id: str, link: Browser, order: messages.Order) -> object:
        if browser_id not in browsers.by_id(self.database):
            raise CommandError("gone")
        match order:
            case messages.LookUpSignIn():
                return self.sign_ins.look_up(order.code, browser_id)
            case messages.ApproveSignIn():
                return self.sign_ins.approve(order.id, browser_id, order.policy)
            case messages.DenySignIn():
                self.sign_ins.deny(order.id, browser_id)
            case messages.AnswerCall():
                self.broker.answer(browser_id, order.id, allow=order.allow)
            case messages.SetPolicy():
                self.connections.set_policy(browser_id, order.connection, order.tool, order.policy)
                log.info("Set %s to %s for a client", order.tool, order.policy)
            case messages.Revoke():
                self.connections.revoke(browser_id, order.connection)
                log.info("Revoked %s", "a client" if order.connection else "every client of a browser")
            case messages.RotateKey():
                if browsers.with_key(self.database, order.key):
                    raise CommandError("not_saved")
                browsers.replace_key(self.database, browser_id, order.key)
            case messages.PreviewPage():
                return await _preview(link, order)
            case messages.Plain(name="forget"):
                browsers.remove(self.database, [browser_id])
            case messages.Plain(name="activity"):
                return self.activity.entries(browser_id)
            case messages.Plain(name="clear_activity"):
                self.activity.clear(browser_id)
        return None


async def _preview(link: Browser, order: messages.PreviewPage) -> reads.Preview:
    try:
        return await reads.preview(link, order.handle, order.view)
    except Refusal as refusal:
        raise CommandError("paused" if refusal.code is Code.PAUSED else "page_busy") from None
