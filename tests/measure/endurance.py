"""The long runs: kills, fuzzing, a flood of strangers and steady load, all against companions that this starts."""

import argparse
import itertools
import multiprocessing
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import httpx

from tests.clients.popup import approve_typed_code
from tests.conftest import unpaired_person
from tests.faults.kills import kill_repeatedly
from tests.harness.companion import Companion
from tests.harness.person import handle_of
from tests.harness.site import Site
from tests.measure.growth import megabytes, time_pause
from tests.measure.timing import Samples, print_table, sample, timed_call, wall
from tests.oauth.flow import Flow

PARTS = ("kills", "fuzz", "flood", "load")
KILLS = 200
CLIENTS = 20
SECONDS_BETWEEN_CALLS = 0.5
FLOOD_SECONDS = 120
TOOLS = ("read_page", "list_tabs", "read_page", "bridge_status")


def keep_calling(flow, until, samples, errors):
    def call(tool):
        response = flow.refresh() if tool is None else flow.call(tool=tool)
        errors["all"] += response.status_code != 200 or '"isError":true' in response.text

    for number in itertools.takewhile(lambda _: time.monotonic() < until, itertools.count(1)):
        samples.add(wall(partial(call, TOOLS[number % len(TOOLS)] if number % 100 else None)))
        time.sleep(SECONDS_BETWEEN_CALLS)


def steady_load(person, site, minutes=10):
    approve = partial(approve_typed_code, person.browser)
    flows = [
        Flow(httpx.Client(base_url=person.companion.origin, timeout=60), approve).link()
        for _ in range(CLIENTS)
    ]
    person.share(site.url("/job.html"), minutes=60)
    samples, errors, memory = Samples(), Counter(), []
    with ThreadPoolExecutor(CLIENTS) as pool:
        until = time.monotonic() + minutes * 60
        running = [pool.submit(keep_calling, flow, until, samples, errors) for flow in flows]
        for _ in range(5):
            time.sleep(minutes * 12)
            memory.append(f"{megabytes(person.companion):.0f}")
        for each in running:
            each.result()
    print_table(
        (f"{CLIENTS} clients for {minutes:g} minutes", ""),
        ("calls and refreshes", f"{len(samples.milliseconds):,}"),
        ("errors", errors["all"]),
        ("median ms / p95", samples),
        ("MB after each fifth", ", ".join(memory)),
    )
    assert not errors["all"]
    person.browser.close_tabs()


def flood(origin, stop, sent):
    def register_and_sign_in():
        flow, until = Flow(httpx.Client(base_url=origin, timeout=60), None), time.monotonic() + FLOOD_SECONDS
        while not stop.is_set() and time.monotonic() < until:
            flow.client_id = flow.try_register().json().get("client_id", flow.client_id)
            flow.authorize()
            flow.http.cookies.clear()
            sent.value += 2

    with ThreadPoolExecutor(16) as pool:
        for each in [pool.submit(register_and_sign_in) for _ in range(16)]:
            each.result()


def under_flood(person, site):
    client = person.clients[0]

    def measure():
        reads, pauses = Samples(), Samples()
        for _ in range(5):
            person.share(site.url("/job.html"))
            arguments = {"handle": handle_of(client)}
            reads.milliseconds += sample(
                partial(client.run, timed_call, "read_page", arguments), 40
            ).milliseconds
            client.call("read_page", view="changes")
            pauses.add(
                time_pause(
                    person, lambda: client.start("read_page", view="changes", wait_seconds=30).exception()
                )
            )
            person.browser.close_tabs()
        return (
            reads,
            f"{pauses.median:.0f} / {max(pauses.milliseconds):.0f}",
            f"{megabytes(person.companion):.0f}",
        )

    quiet = measure()
    processes = multiprocessing.get_context("spawn")
    stop, sent, began = processes.Event(), processes.Value("l", 0), time.monotonic()
    stranger = processes.Process(target=flood, args=(person.companion.origin, stop, sent))
    stranger.start()
    try:
        time.sleep(20)
        flooded = measure()
        assert stranger.is_alive(), "The flood ended before the measurement did"
    finally:
        stop.set()
        stranger.join()
    label = f"{sent.value:,} registrations and sign-ins in {time.monotonic() - began:.0f} s"
    print_table(
        ("Meanwhile", "Read, median ms / p95", "Pause, median ms / worst", "MB"),
        ("nothing", *quiet),
        (label, *flooded),
    )


def main():
    parser = argparse.ArgumentParser(prog="scripts/endure", description=__doc__)
    parser.add_argument("--only", nargs="*", choices=PARTS, default=PARTS)
    parts = parser.parse_args().only
    with tempfile.TemporaryDirectory() as temporary, Site() as site:
        if "kills" in parts:
            with Companion(Path(temporary, "kills"), TABGRANT_CALLS_PER_MINUTE="100000") as companion:
                done = kill_repeatedly(companion, KILLS)
            print_table((f"Acknowledged across {KILLS} kills, none lost", "Count"), *done.items())
        if "fuzz" in parts:
            fuzzing = ["-q", "-m", "hypothesis", "--hypothesis-profile=long", "--timeout=900"]
            subprocess.run([sys.executable, "-m", "pytest", *fuzzing], check=True)
        for part, measure in (("flood", under_flood), ("load", steady_load)):
            if part in parts:
                with unpaired_person(Path(temporary, part)) as person:
                    person.pair().link()
                    measure(person, site)


if __name__ == "__main__":
    main()
