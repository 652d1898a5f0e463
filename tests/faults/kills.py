"""Kills a companion at random moments of sign-in, refresh, revocation and policy changes."""

import json
import random
import signal
import threading
from collections import Counter
from contextlib import suppress

import httpx
from websockets.exceptions import ConnectionClosed

from tests.harness.stand_ins import StandInBrowser


class Ledger:
    """What the companion has acknowledged. A change in flight at the kill may have gone either way."""

    def __init__(self, browser, chance):
        self.browser, self.chance = browser, chance
        self.policies = {}  # For each live flow, the policies that read_page may have.
        self.revoked = []
        self.done = Counter()

    def step(self):
        if len(self.policies) < 3:
            return self.sign_in()
        return self.chance.choice([self.refresh, self.change_policy, self.revoke])(
            self.chance.choice(list(self.policies))
        )

    def sign_in(self):
        self.policies[self.browser.flow().link()] = {"allow"}
        self.done["sign-ins"] += 1

    def refresh(self, flow):
        assert flow.refresh().status_code == 200
        self.done["refreshes"] += 1

    def change_policy(self, flow):
        policy = self.chance.choice(["allow", "ask", "block"])
        self.policies[flow].add(policy)
        assert not self.browser.order(
            "set_policy", connection=flow.connection, tool="read_page", policy=policy
        )["error"]
        self.policies[flow] = {policy}
        self.done["policy changes"] += 1

    def revoke(self, flow):
        del self.policies[flow]
        assert not self.browser.order("revoke", connection=flow.connection)["error"]
        self.revoked = [*self.revoked[-9:], flow]
        self.done["revocations"] += 1

    def audit(self):
        for flow, possible in self.policies.items():
            assert flow.call().status_code == 200, "An acknowledged token was lost"
            assert flow.refresh().status_code == 200, "An acknowledged refresh token was lost"
            policy = json.loads(flow.call().json()["result"]["content"][0]["text"])["policies"]["read_page"]
            assert policy in possible, "An acknowledged policy was lost"
            self.policies[flow] = {policy}
        for flow in self.revoked:
            assert flow.call().status_code == 401, "A revoked access token came back"
            assert flow.refresh().is_client_error, "A revoked refresh token came back"


def kill_repeatedly(companion, rounds, seed=1):
    """Gives the number of acknowledged changes of each kind."""
    chance = random.Random(seed)
    ledger = Ledger(StandInBrowser(companion).pair(), chance)
    while len(ledger.done) < 4:
        ledger.step()
    for _ in range(rounds):
        killer = threading.Timer(chance.uniform(0, 0.4), companion.stop, [signal.SIGKILL])
        killer.start()
        with suppress(httpx.TransportError, ConnectionClosed):
            while True:
                ledger.step()
        killer.join()
        companion.start()
        ledger.browser.resume()
        ledger.audit()
    return ledger.done
