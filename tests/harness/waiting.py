"""Waiting on other processes, and ports for them."""

import itertools
import os
import socket
import time

# Each process draws from a range of its own.
_first = 11_000 + os.getpid() % 100 * 200
_candidates = itertools.cycle(range(_first, _first + 200))


def until(probe, what, seconds=20):
    """The first true value of `probe`."""
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what() if callable(what) else what}")
        time.sleep(0.025)
    return value


def free_ports(count):
    """Below the range that the system hands out, so that no outgoing connection takes one during a restart."""
    ports = []
    while len(ports) < count:
        port = next(_candidates)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        ports.append(port)
    return ports
