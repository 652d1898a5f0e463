"""Stopping wins every race: a seeded walk over all that the person, the pages and the clients can do."""

import asyncio
import json
import re
from collections import Counter
from dataclasses import dataclass

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from companion.access.policies import Policy, Tool
from companion.access.refusals import CommandError, Refusal

SLOTS = st.integers(0, 1)
TOOLS = st.sampled_from([Tool.READ_PAGE, Tool.FIND_IN_PAGE, Tool.LIST_TABS])
# How far the event loop runs after a step, so that a stop lands at every point of a call.
TURNS = st.sampled_from([0, 1, 2, 3, 4, 5, 6, 8, 30])
STRICTNESS = list(Policy)


@dataclass
class Asked:
    connection: str
    tool: Tool
    shown: set
    allowed: bool = False


class World(RuleBasedStateMachine):
    """Keeps its own account of what is permitted, and checks it at the instant that each call returns."""

    def __init__(self, make_desk, tally):
        super().__init__()
        self.loop = asyncio.new_event_loop()
        self.desk, self.tally = make_desk(is_slow=True), tally
        self.clients, self.policies, self.tabs, self.cards = {}, {}, {}, {}
        self.paused, self.online, self.handles, self.calls = False, True, 0, []

    def run(self, turns):
        if self.online:
            self.desk.push(*self.tabs.values(), paused=self.paused)
        self.turn(turns)

    def turn(self, turns):
        for _ in range(turns):
            self.loop.call_soon(self.loop.stop)
            self.loop.run_forever()

    @initialize(start=st.sampled_from([Policy.ALLOW, Policy.ASK]))
    def begin(self, start):
        for slot in (0, 1):
            self.approve(slot, start if slot else Policy.ALLOW)
        for slot in (0, 1):
            self.share(slot, "site" if slot else "page", None, 0)

    @rule(slot=SLOTS, start=st.sampled_from([Policy.ALLOW, Policy.ASK]))
    def approve(self, slot, start):
        if self.clients.get(slot) not in self.policies:
            self.clients[slot] = self.desk.approve(f"client {slot}", start)
            self.policies[self.clients[slot]] = dict.fromkeys(Tool, start)

    @precondition(lambda self: not self.paused)
    @rule(slot=SLOTS, kind=st.sampled_from(["page", "site"]), only=st.none() | SLOTS, turns=TURNS)
    def share(self, slot, kind, only, turns):
        self.handles += 1
        audience = self.policies if only is None else [self.clients[only]]
        self.tabs[slot] = self.desk.grant(
            str(self.handles), *audience, kind=kind, title=f"TEXT{self.handles}x0x"
        )
        self.run(turns)

    @rule(slot=SLOTS, stays=st.booleans(), turns=TURNS)
    def navigate(self, slot, stays, turns):
        grant = self.tabs.pop(slot, None)
        if grant and grant.kind == "site" and stays:
            document = grant.document + 1
            self.tabs[slot] = grant.model_copy(
                update={"document": document, "title": f"TEXT{grant.handle}x{document}x"}
            )
        self.run(turns)

    @rule(seconds=st.sampled_from([10, 61]))
    def let_time_pass(self, seconds):
        self.desk.now += seconds  # Unannounced, as when the computer sleeps.
        self.turn(30)

    @rule(slot=SLOTS, tool=TOOLS, policy=st.sampled_from(Policy), turns=TURNS)
    def change_policy(self, slot, tool, policy, turns):
        if policies := self.policies.get(self.clients[slot]):
            self.desk.connections.set_policy(self.desk.browser_id, self.clients[slot], tool, policy)
            if tool is Tool.READ_PAGE and STRICTNESS.index(policy) > STRICTNESS.index(policies[tool]):
                policies[Tool.FIND_IN_PAGE] = max(policy, policies[Tool.FIND_IN_PAGE], key=STRICTNESS.index)
            policies[tool] = policy
        self.run(turns)

    @rule(turns=TURNS)
    def pause_or_resume(self, turns):
        self.paused = not self.paused
        self.tabs.clear()
        self.run(turns)

    @rule(slot=st.none() | SLOTS, turns=TURNS)
    def revoke_or_disconnect(self, slot, turns):
        self.desk.connections.revoke(self.desk.browser_id, self.clients.get(slot))
        self.policies = (
            {} if slot is None else {k: v for k, v in self.policies.items() if k != self.clients[slot]}
        )
        self.run(turns)

    @rule(turns=TURNS)
    def drop_or_reconnect(self, turns):
        self.online = not self.online
        self.desk.state.drop(self.desk.link, self.desk.now)
        self.desk.link = type(self.desk.link)(is_slow=True)
        self.run(turns)

    @rule(slot=SLOTS, tool=TOOLS, tab=st.none() | SLOTS, turns=TURNS)
    def call(self, slot, tool, tab, turns):
        arguments = {"query": "TEXT"} if tool is Tool.FIND_IN_PAGE else {}
        if tool is not Tool.LIST_TABS and tab in self.tabs:
            arguments["handle"] = self.tabs[tab].handle
        self.calls.append(self.loop.create_task(self.checked_call(self.clients[slot], tool, arguments)))
        self.run(turns)

    @precondition(lambda self: self.desk.state.held)
    @rule(allow=st.sampled_from([True, True, False]), turns=TURNS)
    def answer(self, allow, turns):
        held = next(iter(self.desk.state.held.values()))
        try:
            self.desk.broker.answer(self.desk.browser_id, held.id, allow=allow)
        except CommandError:
            return
        showing = {(each.handle, each.document) for each in self.tabs.values() if each.handle in held.handles}
        self.cards[held.id] = Asked(held.connection, held.tool, showing, allow)
        self.run(turns)

    @precondition(lambda self: self.desk.link.waiting)
    @rule(turns=TURNS)
    def let_pages_answer(self, turns):
        while self.desk.link.waiting:
            self.desk.link.waiting.pop().set()
        self.run(turns)

    @rule(slot=SLOTS, tool=TOOLS, tab=st.none() | SLOTS, turns=st.integers(0, 12))
    def bring_a_call_to_the_brink(self, slot, tool, tab, turns):
        """Whichever step comes next races its return."""
        self.paused = False
        self.online = True
        self.begin(Policy.ASK)
        self.call(slot, tool, tab, 12)
        if self.desk.state.held:
            self.answer(True, 12)
        self.let_pages_answer(turns)

    async def checked_call(self, connection, tool, arguments):
        try:
            result = await self.desk.call(connection, tool, **arguments)
        except Refusal as refusal:
            self.tally[refusal.code] += 1
            return
        released = {
            (handle, int(document))
            for handle, document in re.findall(r"TEXT(\d+)x(\d+)x", json.dumps(result))
        }
        live = {
            (each.handle, each.document)
            for each in self.tabs.values()
            if connection in each.audience and each.expires_at > self.desk.now
        }
        assert self.online and not self.paused and connection in self.policies
        assert released <= live
        governing = {
            self.policies[connection][each]
            for each in ({tool} if "handle" in arguments else {tool, Tool.LIST_TABS})
        }
        assert Policy.BLOCK not in governing
        if Policy.ASK in governing and released:
            # Each approval is spent by the call that it covers.
            covering = [
                key
                for key, card in self.cards.items()
                if card.allowed
                and (card.connection, card.tool) == (connection, tool)
                and released <= card.shown
            ]
            assert covering, "Text was released without an approval"
            del self.cards[min(covering, key=lambda key: len(self.cards[key].shown))]
            self.tally["approved"] += 1
        self.tally["released"] += bool(released)

    @invariant()
    def every_returned_call_was_permitted(self):
        for call in self.calls:
            if call.done():
                call.result()

    def teardown(self):
        self.let_pages_answer(30)
        self.every_returned_call_was_permitted()
        for call in self.calls:
            call.cancel()
        self.run(30)
        assert not self.desk.state.held
        self.loop.close()


def test_no_text_is_released_unless_grant_connection_and_policy_hold_at_the_return(make_desk):
    tally = Counter()

    run_state_machine_as_test(
        lambda: World(make_desk, tally), settings=settings(max_examples=200, stateful_step_count=30)
    )

    for outcome in ("released", "approved", "paused", "blocked", "not_shared", "denied"):
        assert tally[outcome], f"The walk never reached {outcome}: {tally}"
