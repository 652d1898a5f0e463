"""Python's start-up, garbage collector and threads, set for large captures beside small calls."""

import asyncio
import ctypes
import gc
import platform
import re
import sys

from pydantic import BaseModel

SWEEP_AFTER_SECONDS = 1


def prepare_imports() -> None:
    gc.disable()  # It would spend a quarter of start-up on the libraries. `tune` turns it back on.
    # The libraries define hundreds of models that we never use. Each inherits this, and is built on first use.
    BaseModel.model_config["defer_build"] = True


def tune() -> None:
    # A thread that writes a huge page would otherwise hold other calls up for 5 ms a turn.
    sys.setswitchinterval(0.0005)
    # The libraries' objects never die, and a read makes many that live until it ends. Scanning either is waste.
    gc.freeze()
    gc.set_threshold(50_000, 4, 4)
    gc.enable()


class Sweeper:
    """A capture is a tree with links both ways, so its text stays in memory until the collector runs."""

    def __init__(self) -> None:
        self._timer: asyncio.TimerHandle | None = None

    def soon(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(SWEEP_AFTER_SECONDS, _sweep)


def _sweep() -> None:
    re.purge()  # Compiled queries.
    gc.collect()
    if platform.libc_ver()[0] == "glibc":  # Which keeps freed memory until it is asked for it.
        ctypes.CDLL(None).malloc_trim(0)
