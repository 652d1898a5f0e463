"""One proven socket to one browser."""

import asyncio
import itertools
import logging
from collections.abc import Awaitable, Callable

from pydantic import ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from companion.access.refusals import Code, CommandError, Refusal
from companion.link import messages
from companion.link.handshake import receive_text
from companion.reading.blocks import CapturePart, CaptureRequest
from companion.store.database import StoreError

log = logging.getLogger(__name__)

SILENT_SECONDS = 60
CAPTURE_SECONDS = 20


class Session:
    """Implements `access.browsers.Browser`."""

    def __init__(
        self,
        socket: WebSocket,
        *,
        overview: Callable[[], messages.Overview],
        on_state: Callable[["Session", messages.State], None],
        on_order: Callable[["Session", messages.Order], Awaitable[object]],
    ) -> None:
        self._socket = socket
        self._overview = overview
        self._on_state = on_state
        self._on_order = on_order
        self._ids = itertools.count(1)
        self._captures: dict[int, asyncio.Future[messages.Captured | messages.NotCaptured]] = {}
        self._outbox: asyncio.Queue[messages.Message | int] = asyncio.Queue()
        self._closing = False

    async def run(self) -> None:
        self._outbox.put_nowait(messages.Welcome())
        self.refresh()
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._send())
                await self._receive(tasks)
        except* WebSocketDisconnect:
            pass

    def close(self, code: int) -> None:
        """From now on the browser is not heard. What was queued is still sent."""
        self._closing = True
        self._outbox.put_nowait(code)

    def refresh(self) -> None:
        self._outbox.put_nowait(self._overview())

    async def capture(
        self, handle: str, document: int, connection_id: str | None, request: CaptureRequest
    ) -> CapturePart:
        number = next(self._ids)
        self._captures[number] = pending = asyncio.get_running_loop().create_future()
        self._outbox.put_nowait(
            messages.Capture(
                id=number, handle=handle, document=document, connection=connection_id, request=request
            )
        )
        try:
            async with asyncio.timeout(CAPTURE_SECONDS):
                answer = await pending
            if isinstance(answer, messages.NotCaptured):
                raise Refusal(Code(answer.code))
            return CapturePart.model_validate_json(answer.part)
        except TimeoutError:
            raise Refusal(Code.PAGE_BUSY) from None
        except ValidationError:
            log.warning("A page sent a malformed capture")
            raise Refusal(Code.PAGE_BUSY) from None
        finally:
            del self._captures[number]
            if pending.cancelled():
                self._outbox.put_nowait(messages.Cancel(id=number))

    async def _send(self) -> None:
        while True:
            await self._transmit(await self._outbox.get())  # In no variable, which would keep a preview.

    async def _transmit(self, message: messages.Message | int) -> None:
        if isinstance(message, int):
            await self._socket.close(message)
            raise WebSocketDisconnect(message)
        await self._socket.send_text(message.model_dump_json())

    async def _receive(self, tasks: asyncio.TaskGroup) -> None:
        while True:
            try:
                async with asyncio.timeout(SILENT_SECONDS):
                    message = messages.INCOMING.validate_json(await receive_text(self._socket))
            except TimeoutError:
                return self.close(1001)
            except ValidationError:
                log.warning("The extension sent a malformed message. Are both from the same version?")
                return self.close(messages.MALFORMED)
            if self._closing:
                return None
            match message:
                case messages.State():
                    self._on_state(self, message)
                case messages.Command():
                    # A preview waits for captures, which arrive through this loop.
                    tasks.create_task(self._obey(message))
                    await asyncio.sleep(0)  # Lets it start, so that orders and states keep their order.
                case messages.Ping():
                    self._outbox.put_nowait(messages.Pong())
                case _:
                    self._deliver(message)

    def _deliver(self, answer: messages.Captured | messages.NotCaptured) -> None:
        # Apart from the loop above, whose variables would keep this text after its grant has ended.
        if (pending := self._captures.get(answer.id)) and not pending.done():
            pending.set_result(answer)

    async def _obey(self, command: messages.Command) -> None:
        reply = messages.Reply(id=command.id)
        try:
            reply.value = await self._on_order(self, command.order)
        except CommandError as error:
            reply.error = error.code
        except StoreError as error:
            log.error("%s", error)
            reply.error = "not_saved"
        self._outbox.put_nowait(reply)
