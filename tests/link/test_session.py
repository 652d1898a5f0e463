"""The link's loops run for as long as the browser does, so they must keep nothing that passed through them."""

import asyncio
import gc
import json

from starlette.websockets import WebSocket

from companion.link import messages
from companion.link.session import Session
from companion.reading.blocks import CaptureRequest

OVERVIEW = messages.Overview(connections=[], held=[], origins=(), public_url=None, local_url="")


async def messages_kept_after_a_read_and_a_preview():
    incoming, outgoing = asyncio.Queue(), asyncio.Queue()

    async def preview(_session, _order):
        return "Page text"

    def say(**message):
        incoming.put_nowait({"type": "websocket.receive", "text": json.dumps(message)})

    async def hear(kind):
        while (message := json.loads((await outgoing.get()).get("text", "{}"))).get("type") != kind:
            pass
        return message

    socket = WebSocket({"type": "websocket"}, incoming.get, outgoing.put)
    incoming.put_nowait({"type": "websocket.connect"})
    await socket.accept()
    session = Session(socket, overview=lambda: OVERVIEW, on_state=lambda *_: None, on_order=preview)
    async with asyncio.TaskGroup() as tasks:
        running = tasks.create_task(session.run())
        reading = tasks.create_task(session.capture("tab", 1, None, CaptureRequest(mode="confirm")))
        say(type="captured", id=(await hear("capture"))["id"], part='{"state": "done"}')
        assert (await reading).state == "done"
        say(type="command", id=1, order={"name": "preview", "handle": "tab", "view": "main"})
        assert (await hear("reply"))["value"] == "Page text"
        gc.collect()
        kept = [each for each in gc.get_objects() if type(each) in (messages.Captured, messages.Reply)]
        running.cancel()
    return kept


def test_the_link_keeps_no_capture_or_preview():
    assert asyncio.run(messages_kept_after_a_read_and_a_preview()) == []
