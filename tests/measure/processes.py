"""Which process spends a call's processor time."""

from collections import Counter
from contextlib import suppress

import psutil

PAGE, FIREFOX, COMPANION, CLIENT = PARTIES = ("The page", "The rest of Firefox", "Companion", "Client")
CALLS = 300  # The system counts processor time in steps of 10 ms.


def processor_shares(person, call):
    """Milliseconds a call, for each of `PARTIES`."""
    client = psutil.Process()
    parties = {client: CLIENT} | {child: _party(person, child) for child in client.children(recursive=True)}
    before, spent = _seconds(parties), Counter()
    for _ in range(CALLS):
        call()
    for process, seconds in _seconds(before).items():
        spent[parties[process]] += seconds - before[process]
    return [f"{1000 * spent[party] / CALLS:.1f}" for party in PARTIES]


def _party(person, process):
    if process.pid == person.companion.process.pid:
        return COMPANION
    return PAGE if process.name().startswith("Isolated Web") else FIREFOX


def _seconds(processes):
    seconds = {}
    for process in processes:
        with suppress(psutil.NoSuchProcess):  # Firefox ends spare processes when it likes.
            seconds[process] = sum(process.cpu_times()[:2])
    return seconds
