"""Runs a tunnel program beside the companion and learns the public URL from its output."""

import asyncio
import os
import re
import shutil
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from companion.addresses import normalize_public_url
from companion.errors import SetupError
from companion.tunnel.programs import PROGRAMS

START_SECONDS = 45
STOP_SECONDS = 10
KEEPER = Path(__file__).with_name("keeper.py")

_COMPLAINT = re.compile(r'(?i)\b(err|eror|error|crit|fatal|failed|panic)\b(?!":"<nil>"|":null)')
# ngrok repeats a rejected account token in its error.
_SECRET = re.compile(r"\w{24,}")


class Tunnel:
    url: str

    def __init__(self, name: str, process: asyncio.subprocess.Process) -> None:
        self._name = name
        self._process = process
        self._last_line = self._last_complaint = ""
        self._address: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        # Output is read to the end, since a full pipe would stall the program.
        self._reading = asyncio.create_task(self._read_output())

    async def wait(self) -> None:
        """Raises SetupError when the program ends."""
        await asyncio.shield(self._reading)
        raise SetupError(f"{self._name} stopped with exit code {self._process.returncode}.{self._last_words}")

    async def learn_url(self, seconds: float) -> None:
        either: list[asyncio.Future[Any]] = [self._address, self._reading]
        await asyncio.wait(either, timeout=seconds, return_when="FIRST_COMPLETED")
        if self._address.done():
            self.url = self._address.result()
        elif self._reading.done():
            await self.wait()
        else:
            raise SetupError(
                f"{self._name} gave no public URL in {seconds:g} seconds. "
                f"Check your connection.{self._last_words}"
            )

    async def stop(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        await asyncio.wait([self._reading], timeout=STOP_SECONDS)  # A stray child could hold the pipe open.
        self._reading.cancel()

    @property
    def _last_words(self) -> str:
        line = _SECRET.sub("...", self._last_complaint or self._last_line)
        printable = "".join(filter(str.isprintable, line))[:300]
        return f" It said: {printable}" if printable else ""

    async def _read_output(self) -> None:
        assert self._process.stdout
        while not self._process.stdout.at_eof():
            try:
                line = (await self._process.stdout.readline()).decode(errors="replace").strip()
            except ValueError:  # A line longer than the stream's buffer, which drops it.
                continue
            if line:
                self._last_line = line
            if _COMPLAINT.search(line) and os.devnull not in line:  # The empty configuration is ours.
                self._last_complaint = line
            if not self._address.done():
                self._interpret(line)
        await self._process.wait()

    def _interpret(self, line: str) -> None:
        program = PROGRAMS[self._name]
        for pattern, fix in program.troubles.items():
            if trouble := re.search(pattern, line):
                self._address.set_exception(SetupError(trouble.expand(fix)))
                return
        if found := re.search(program.url_pattern, line):
            self._last_line = self._last_complaint = ""
            try:
                self._address.set_result(normalize_public_url(found[1]))
            except ValueError as error:
                self._address.set_exception(SetupError(f"{self._name} gave an unusable address: {error}."))


@asynccontextmanager
async def run_tunnel(name: str, port: int, start_seconds: float = START_SECONDS) -> AsyncIterator[Tunnel]:
    if name not in PROGRAMS:
        raise SetupError(f"There is no tunnel called {name!r}. Choose from {', '.join(PROGRAMS)}.")
    path = shutil.which(name)
    if path is None:
        raise SetupError(f"{name} is not installed, or not on PATH. Get it from {PROGRAMS[name].download}")
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-I", "-S", KEEPER, path),
        *(argument.format(port=port) for argument in PROGRAMS[name].arguments),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
        # Ctrl-C is for the companion, which then stops the program without calling it a crash.
        start_new_session=True,
    )
    tunnel = Tunnel(name, process)
    try:
        await tunnel.learn_url(start_seconds)
        yield tunnel
    finally:
        await tunnel.stop()
