"""Timing MCP calls from inside the client's own loop, and printing what was found."""

import json
import statistics
import time
from dataclasses import dataclass, field


@dataclass
class Samples:
    milliseconds: list = field(default_factory=list)
    characters: int = 0

    def add(self, timed):
        milliseconds, self.characters = timed
        self.milliseconds.append(milliseconds)

    @property
    def median(self):
        return statistics.median(self.milliseconds)

    @property
    def p95(self):
        return sorted(self.milliseconds)[round(0.95 * (len(self.milliseconds) - 1))]

    def __str__(self):
        return f"{self.median:,.1f} / {self.p95:,.1f}"


async def timed_call(session, tool, arguments):
    """Milliseconds, and the characters that a model would be given."""
    began = time.perf_counter()
    result = await session.call_tool(tool, arguments)
    milliseconds = (time.perf_counter() - began) * 1000
    text = "".join(block.text for block in result.content)
    assert not result.is_error, text[:300]
    return milliseconds, len(text)


async def timed_to_the_end(session, arguments):
    """A read of one tab, following its cursors."""
    began, characters, arguments = time.perf_counter(), 0, {"max_chars": 100_000} | arguments
    while arguments.get("cursor", True):
        result = await session.call_tool("read_page", arguments)
        assert not result.is_error, result.content[0].text
        characters += len(result.content[0].text)
        cursor = json.loads(result.content[0].text)["pages"][0].get("next_cursor")
        arguments = {"cursor": cursor, "max_chars": arguments["max_chars"]}
    return (time.perf_counter() - began) * 1000, characters


def sample(measure, rounds):
    samples = Samples()
    for _ in range(rounds):
        samples.add(measure())
    return samples


def wall(action):
    began = time.perf_counter()
    action()
    return (time.perf_counter() - began) * 1000, 0


def print_table(heading, *rows):
    print("\n| " + " | ".join(heading) + " |\n" + "|---" * len(heading) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
