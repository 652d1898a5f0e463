"""Tabgrant beside its peers: the same pages, real MCP calls, taking turns."""

import random
from functools import partial
from xml.sax.saxutils import escape

from tests.harness.person import handle_of
from tests.measure import pages
from tests.measure.peers import DevTools, Mozilla, Playwright, install
from tests.measure.timing import Samples, print_table, timed_call, timed_to_the_end

WARM_UP_ROUNDS = 3
SNAPSHOTS = ("Playwright snapshot", "DevTools snapshot", "Mozilla snapshot")
TAB_LISTS = ("Playwright tabs", "DevTools tabs", "Mozilla tabs")
# Page, our call, the peers' calls of which the fastest counts, and how many times faster we aim to be.
TARGETS = [
    ("job page", "read_page", SNAPSHOTS, 4),
    ("5,000 elements", "read_page", SNAPSHOTS, 4),
    ("job page", "find_in_page", ("Playwright find",), 4),
    ("5,000 elements", "find_in_page", ("Playwright find",), 3),
    ("100,000 elements", "read_page", ("Mozilla raw text",), 4),
    ("5,000 elements", "read_page", ("Mozilla raw text",), 1),
    ("job page", "read_page", ("Mozilla raw text",), 1 / 1.5),
    ("job page", "list_tabs", TAB_LISTS, 1),
    ("job page", "bridge_status", TAB_LISTS, 1),
    ("5,000 elements", "read to the end", SNAPSHOTS[:2], 2),  # Mozilla's snapshot is cut short.
]


def compare(person, site, folder, rounds, chart):
    install()
    urls = {
        "job page": (site.url("/job.html"), "salary"),
        "5,000 elements": (site.put("/medium", pages.feed(5_000)), pages.NEEDLE),
        "100,000 elements": (site.put("/large", pages.feed(100_000)), None),
    }
    results = {}
    with Mozilla(folder) as mozilla, Playwright(folder) as playwright, DevTools(folder) as devtools:
        for page, (url, query) in urls.items():
            mozilla.open(url)
            peers = {"Mozilla raw text": partial(mozilla.timed, "get_page_text")}
            if query:  # The Chromium peers overflow their stack or time out on the largest page.
                playwright.open(url)
                devtools.open(url)
                peers |= {
                    "Mozilla snapshot": partial(mozilla.timed, "take_snapshot", maxLines=100_000),
                    "Playwright snapshot": partial(playwright.timed, "browser_snapshot"),
                    "DevTools snapshot": partial(devtools.timed, "take_snapshot", pageId=1),
                    "Playwright find": partial(playwright.timed, "browser_find", text=query),
                }
            if page == "job page":
                peers |= {
                    "Mozilla tabs": partial(mozilla.timed, "list_pages"),
                    "Playwright tabs": partial(playwright.timed, "browser_tabs", action="list"),
                    "DevTools tabs": partial(devtools.timed, "list_pages"),
                }
            first, ours = _our_calls(person, url, query)
            results[page] = {"first read after sharing": first} | _take_turns(ours | peers, rounds)
            person.browser.close_tabs()
    _report(results, chart)


def _our_calls(person, url, query):
    client, first = person.clients[0], Samples()
    for _ in range(5):
        person.browser.close_tabs()
        person.share(url)
        handle = handle_of(client)
        first.add(client.run(timed_call, "read_page", {"handle": handle}))
    calls = {"read_page": partial(client.run, timed_call, "read_page", {"handle": handle})}
    if query:
        calls |= {
            "find_in_page": partial(
                client.run, timed_call, "find_in_page", {"handle": handle, "query": query}
            ),
            "read to the end": partial(client.run, timed_to_the_end, {"handle": handle, "view": "full"}),
            "list_tabs": partial(client.run, timed_call, "list_tabs", {}),
            "bridge_status": partial(client.run, timed_call, "bridge_status", {}),
        }
    return first, calls


def _take_turns(calls, rounds):
    """In a new order each round, so that no call always follows the same neighbour's clean-up."""
    samples, chance = {name: Samples() for name in calls}, random.Random(1)
    for number in range(-WARM_UP_ROUNDS, rounds):
        for name in chance.sample(list(calls), len(calls)):
            timed = calls[name]()
            if number >= 0:
                samples[name].add(timed)
    return samples


def _report(results, chart):
    names = dict.fromkeys(name for samples in results.values() for name in samples)
    cell = lambda samples: f"{samples} / {samples.characters:,}" if samples else ""  # noqa: E731
    print_table(
        ("Median ms / p95 / characters", *results),
        *((name, *(cell(samples.get(name)) for samples in results.values())) for name in names),
    )
    rows, bars = [], []
    for page, call, rivals, target in TARGETS:
        rival = min(rivals, key=lambda name: results[page][name].median)
        ours, theirs = results[page][call].median, results[page][rival].median
        verdict = "met" if theirs / ours >= target else "**missed**"
        rows.append(
            (
                f"{call}, {page}",
                rival,
                f"{ours:.1f}",
                f"{theirs:.1f}",
                f"{theirs / ours:.2f}x",
                f"{target:.2g}x",
                verdict,
            )
        )
        bars.append((f"{call}, {page}", rival, ours, theirs))
    print_table(("Work", "Against", "Tabgrant ms", "Peer ms", "Speed", "Target", ""), *rows)
    if chart:
        chart.write_text(_chart(bars))


def _chart(bars):
    """Each pair is scaled to its own slower bar."""
    shapes = []
    for index, (work, rival, ours, theirs) in enumerate(bars):
        top = 12 + index * 44
        shapes.append(f'<text x="12" y="{top + 21}" font-weight="600">{escape(work)}</text>')
        for y, name, value, colour in (
            (top, "Tabgrant", ours, "#0060df"),
            (top + 17, rival, theirs, "#8f8f9d"),
        ):
            width = 340 * value / max(ours, theirs)
            shapes.append(f'<rect x="250" y="{y}" width="{width:.0f}" height="15" fill="{colour}"/>')
            shapes.append(f'<text x="{256 + width:.0f}" y="{y + 12}">{value:.1f} ms, {escape(name)}</text>')
    font = 'font-family="sans-serif" font-size="12.5"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 820 {16 + len(bars) * 44}" {font}>'
    return "\n".join([opening, '<rect width="100%" height="100%" fill="white"/>', *shapes, "</svg>\n"])
