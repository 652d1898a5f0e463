"""What happens at ten times the size, what a read costs the tab and other clients, and the idle companion."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil

from tests.harness.companion import Companion
from tests.harness.person import handle_of
from tests.harness.stand_ins import StandInBrowser, grant
from tests.measure import pages
from tests.measure.timing import Samples, print_table, sample, timed_call, timed_to_the_end, wall

SHAPES = {
    "elements": (pages.feed, 10_000),
    "depth": (pages.nested, 50),
    "table cells": (pages.table, 10_000),
    "characters in one text node": (pages.one_text_node, 400_000),
}
# The longest gap between two turns of a timer in the page.
WATCH_GAPS = """
window.longest = 0;
let last = performance.now();
setInterval(() => { const now = performance.now(); window.longest = Math.max(window.longest, now - last); last = now; }, 1);
"""


def megabytes(companion):
    return psutil.Process(companion.process.pid).memory_info().rss / 2**20


def measure_growth(person, site):
    client, rows = person.clients[0], []
    for shape, (build, small) in SHAPES.items():
        for size in (small, small * 10):
            before = megabytes(person.companion)
            tab = person.share(site.put("/grown", build(size)))
            arguments = {"handle": handle_of(client), "view": "full"}
            time.sleep(2)  # The browser is still busy with a large page for a while after it loads.
            tab.run(WATCH_GAPS)
            first = sample(partial(client.run, timed_call, "read_page", arguments), 5)
            whole = sample(partial(client.run, timed_to_the_end, arguments), 3)
            blocked, peak = tab.run("return window.longest"), megabytes(person.companion)
            person.browser.close_tabs()
            time.sleep(3)
            memory = f"{before:.0f}, {peak:.0f}, {megabytes(person.companion):.0f}"
            rows.append(
                (
                    f"{size:,} {shape}",
                    f"{first.median:,.0f}",
                    f"{whole.median:,.0f}",
                    f"{blocked:.0f}",
                    memory,
                )
            )
    print_table(
        ("Page", "First part, ms", "To the end, ms", "Tab blocked, ms", "MB before, shared, after"), *rows
    )
    _measure_tabs(person, site)
    _measure_neighbours(person, site)


def _measure_tabs(person, site):
    client, rows = person.clients[0], []
    for count in (3, 30):
        while len(client.tabs()) < count:
            person.share(site.url("/job.html"))
        calls = (("read_page", {}), ("find_in_page", {"query": "salary"}), ("list_tabs", {}))
        rows.append((count, *(sample(partial(client.run, timed_call, *call), 10) for call in calls)))
    print_table(("Job pages in one call, median ms / p95", "read", "find", "list"), *rows)
    person.browser.close_tabs()


def _measure_neighbours(person, site):
    client, neighbour = person.clients[0], person.link("Neighbour")
    person.share(site.url("/job.html", "other.test"))
    person.share(site.put("/large", pages.feed(100_000)))
    small, large = handle_of(client, "job.html"), handle_of(client, "large")
    meanwhile, pausing = Samples(), Samples()
    huge = client.start("find_in_page", handle=large, query="zebra budget")
    while not huge.done():
        meanwhile.add(neighbour.run(timed_call, "read_page", {"handle": small}))
    pausing.add(
        time_pause(person, lambda: client.start("find_in_page", handle=large, query="zebra").exception())
    )
    print_table(
        ("During another client's search of 100,000 elements", "ms"),
        ("a read of the job page, median / p95 / worst", f"{meanwhile} / {max(meanwhile.milliseconds):.0f}"),
        ("Pause, from the click to that search's refusal", f"{pausing.median:.0f}"),
    )
    person.browser.close_tabs()


def time_pause(person, blocking_call):
    """From the click on Pause until `blocking_call` has been refused. Resumes afterwards."""

    def returned_at():
        assert "paused: " in str(blocking_call())
        return time.time() * 1000

    with person.browser.popup() as popup, ThreadPoolExecutor() as pool:
        popup.run(
            "document.addEventListener('click', () => { window.clickedAt = Date.now() }, { capture: true, once: true })"
        )
        returning = pool.submit(returned_at)
        time.sleep(0.2)
        popup.click("Pause all actions")
        took = returning.result() - popup.run("return window.clickedAt")
        popup.click("Resume")
        popup.wait_for("Pause all actions")
    return took, 0


def measure_companion(folder):
    companion = Companion(folder / "idle", TABGRANT_CALLS_PER_MINUTE="100000")
    first_start = wall(companion.start)[0]
    starts = sample(lambda: (companion.stop(), wall(companion.start))[1], 5)
    try:
        browser = StandInBrowser(companion).pair()
        flows, rows = [browser.flow().link()], []
        flows[0].call()
        process = psutil.Process(companion.process.pid)
        time.sleep(6)
        before = sum(process.cpu_times()[:2])
        time.sleep(30)
        idle_cpu, idle_memory = (sum(process.cpu_times()[:2]) - before) / 30, megabytes(companion)
        for count in (20, 200):
            flows += [browser.flow().link() for _ in range(count - len(flows))]
            browser.push(grant("a", *(flow.connection for flow in flows)))
            rows.append(
                (
                    f"a call, with {count} connections",
                    sample(partial(wall, partial(flows[0].call, tool="list_tabs")), 50),
                )
            )
        for count in (500, 5000):
            for _ in range(count):
                flows[0].call()
            rows.append(
                (
                    f"Activity, after {count:,} more calls",
                    sample(partial(wall, partial(browser.order, "activity")), 10),
                )
            )
    finally:
        companion.stop()
    print_table(
        ("Companion", "Median ms / p95, or as stated"),
        ("listening, at the first start", f"{first_start:,.0f}"),
        ("listening, at later starts", starts),
        ("idle memory, paired and linked", f"{idle_memory:.0f} MB"),
        ("idle CPU, over 30 s", f"{idle_cpu:.2%} of one core"),
        *rows,
    )
