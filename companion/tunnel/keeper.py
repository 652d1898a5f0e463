"""Runs a program for as long as standard input stays open: `python keeper.py PROGRAM ARGUMENTS...`.

The companion holds the other end of that pipe, and every platform closes it however the companion
ends. A tunnel that outlived it would hand clients' tokens to whoever took the port next.
"""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import threading

GRACE_SECONDS = 2
PR_SET_PDEATHSIG = 1


def die_with_keeper() -> None:
    """Linux can also cover the keeper itself being killed, as `pkill -9 python` does."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def stop(program: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(program.pid)], capture_output=True)
        return
    # The whole group, since package managers install these programs behind wrapper scripts.
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(program.pid, signal.SIGTERM)
        with contextlib.suppress(subprocess.TimeoutExpired):
            program.wait(GRACE_SECONDS)
        os.killpg(program.pid, signal.SIGKILL)


def main(command: list[str]) -> int:
    try:
        program = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            start_new_session=True,
            preexec_fn=None if sys.platform == "win32" else die_with_keeper,
        )
    except OSError as error:
        print(f"error: it could not be started: {error.strerror}")
        return 126
    ended = threading.Event()

    def wait_for_companion() -> None:
        os.read(sys.stdin.fileno(), 1)
        ended.set()

    def wait_for_program() -> None:
        program.wait()
        ended.set()

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    for watch in (wait_for_companion, wait_for_program):
        threading.Thread(target=watch, daemon=True).start()
    try:
        ended.wait()
    finally:
        stop(program)
    code = program.wait()
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
