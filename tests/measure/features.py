"""Each feature's time, through the interface that people and clients use."""

import gzip
from functools import partial

import httpx

from tests.clients.popup import approve_typed_code
from tests.harness.person import handle_of
from tests.harness.waiting import until
from tests.measure import pages
from tests.measure.processes import PARTIES, processor_shares
from tests.measure.timing import Samples, print_table, sample, timed_call, timed_to_the_end, wall
from tests.oauth.flow import Flow

# From the click to the moment that the popup shows the text.
WATCH_FOR = """
const text = arguments[0];
document.addEventListener("click", () => {
  const began = performance.now();
  new MutationObserver(() => {
    if (document.body.textContent.includes(text)) window.took ??= performance.now() - began;
  }).observe(document.body, { childList: true, subtree: true });
}, { capture: true, once: true });
"""


def measure_features(person, site, rounds):
    client, columns, shares = person.clients[0], {}, {}
    find = partial(client.run, timed_call, "find_in_page", {"query": pages.NEEDLE})
    sized = {
        "job page": site.url("/job.html"),
        "5,000 elements": site.put("/medium", pages.feed(5_000)),
        "100,000 elements": site.put("/large", pages.feed(100_000)),
    }
    for name, url in sized.items():
        tab = person.share(url)
        tab.run("getSelection().selectAllChildren(document.querySelector('main p'))")
        handle = handle_of(client)

        def read(handle=handle, **arguments):
            return client.run(timed_call, "read_page", {"handle": handle, **arguments})

        count = 3 if "100,000" in name else rounds
        views = ("main", "full", "outline", "selection", "controls", "changes")
        columns[name] = {f"`{view}`": sample(partial(read, view=view), count) for view in views} | {
            "`main` with `links`": sample(partial(read, links=True), count),
            "find": sample(find, count),
            "find, no exact match": sample(
                partial(client.run, timed_call, "find_in_page", {"query": "budget hiring salary zebra"}),
                count,
            ),
            "to the end, 20,000 a call": sample(
                partial(client.run, timed_to_the_end, {"handle": handle, "max_chars": 20_000}), count
            ),
        }
        if "100,000" not in name:
            shares[f"read, {name}"] = processor_shares(person, read)
            shares[f"find, {name}"] = processor_shares(person, find)
        columns[name] |= _popup_times(person, client.read(handle)["text"][:40])
        person.browser.close_tabs()
    rows = ((row, *(column[row] for column in columns.values())) for row in columns["job page"])
    print_table(("Median ms / p95", *columns), *rows)
    shares["list_tabs"] = processor_shares(person, partial(client.run, timed_call, "list_tabs", {}))
    print_table(("Processor ms a call", *PARTIES), *((work, *share) for work, share in shares.items()))
    _measure_commands(person)


def _popup_times(person, previewed):
    opening, preview = Samples(), Samples()
    for _ in range(3):
        with person.browser.popup() as popup:
            popup.wait_for("Stop sharing")
            painted = "return performance.getEntriesByName('first-contentful-paint')[0]?.startTime"
            opening.add((until(partial(popup.run, painted), "the popup to paint"), 0))
            popup.run(WATCH_FOR, previewed)
            popup.click("Preview")
            preview.add((until(partial(popup.run, "return window.took"), "the preview"), 0))
    return {"popup, to first paint": opening, "Preview": preview}


def _measure_commands(person):
    companion, approving = person.companion, []

    def approve(code):
        approving.append(wall(partial(approve_typed_code, person.browser, code))[0])

    flow = Flow(httpx.Client(base_url=companion.origin), approve)
    sign_in = sample(lambda: (wall(lambda: flow.register().link())[0] - approving[-1], 0), 5)
    rows = [
        ("register, sign in and get tokens, less the person's time", sign_in),
        ("refresh", sample(partial(wall, flow.refresh), 20)),
    ]
    for command in (
        "--help",
        "--version",
        "extension",
        f"extension --zip {companion.home}/x.zip",
        "pair",
        "status",
        "doctor",
        "unpair x",
    ):
        run = partial(companion.run, *command.split(), check=False)
        rows.append((f"`tabgrant {' '.join(command.split()[:2])}`", sample(partial(wall, run), 5)))
    print_table(("Work", "Median ms / p95"), *rows)


def measure_real_pages(person, site, folder):
    """The first read of each page, which is the only one that most pages get, and the second."""
    client, first, second = person.clients[0], Samples(), Samples()
    offline = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
    for path in sorted(folder.glob("*.html.gz")):
        person.share(site.put(f"/{path.stem}", gzip.decompress(path.read_bytes()), headers=offline))
        handle = handle_of(client)
        for samples in (first, second):
            samples.add(client.run(timed_call, "read_page", {"handle": handle}))
        person.browser.close_tabs()
    print_table(
        (f"{len(first.milliseconds)} real pages", "Median ms / p95"),
        ("first read after sharing", first),
        ("next read", second),
    )
