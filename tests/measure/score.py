"""Scores `read_page` on saved pages, beside Readability, Defuddle and trafilatura.

FOLDER holds NAME.html.gz, each with NAME.json giving its `main_text`.
The first run installs the other extractors into .cache/score.
"""

import argparse
import gzip
import json
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean, median

from tests.harness.companion import Companion
from tests.harness.firefox import Firefox
from tests.harness.person import Person, handle_of
from tests.harness.site import Site

ROOT = Path(__file__).parents[2]
CACHE = ROOT / ".cache" / "score"
NPM_PEERS = ("@mozilla/readability@0.6.0", "defuddle@0.19.13")
PYPI_PEERS = ("trafilatura==2.4.0",)
NO_FETCHING = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}

# Both return HTML. A space after each block keeps its words from running into the next one's.
TEXT_OF_HTML = """
const textOf = (html) => new DOMParser().parseFromString(
  (html ?? "").replace(/<(\\/(p|div|li|h\\d|t[dh]|d[dt]|pre|figcaption|blockquote)|br)\\b/gi, " $&"), "text/html",
).body.textContent;
"""
IN_BROWSER = {
    "Readability": (
        "@mozilla/readability/Readability.js",
        "new module.exports(document.cloneNode(true)).parse()?.content",
    ),
    "Defuddle": ("defuddle/dist/index.js", "new module.exports(document).parse().content"),
}
TRAFILATURA = """
import gzip, json, sys, trafilatura
print(json.dumps([trafilatura.extract(gzip.open(path).read().decode()) or "" for path in sys.argv[1:]]))
"""


def install_peers():
    if (CACHE / "installed").exists():
        return
    CACHE.mkdir(parents=True, exist_ok=True)
    subprocess.run(
        ["npm", "install", "--silent", "--ignore-scripts", "--prefix", CACHE, *NPM_PEERS], check=True
    )
    subprocess.run([sys.executable, "-m", "venv", CACHE / "venv"], check=True)
    subprocess.run([CACHE / "venv/bin/python", "-m", "pip", "install", "--quiet", *PYPI_PEERS], check=True)
    (CACHE / "installed").touch()


def run_in_browser(tab, name):
    path, call = IN_BROWSER[name]
    source = (CACHE / "node_modules" / path).read_text(encoding="utf-8")
    setup = "const module = { exports: {} }, exports = module.exports;"
    return tab.run(f"{setup}\n{source}\n{TEXT_OF_HTML}\nreturn textOf({call});")


def read_whole(client, handle, view):
    """The text, and how long the first call took."""
    began = time.perf_counter()
    page = client.read(handle, view=view)
    seconds, text = time.perf_counter() - began, page["text"]
    while cursor := page.get("next_cursor"):
        page = client.read(handle, cursor=cursor, max_chars=100_000)
        text += page["text"]
    return re.sub(r"\\(?=[\W_])", "", text).replace("<br>", " "), seconds


def extract(files, peers):
    texts, seconds = defaultdict(list), []
    with (
        tempfile.TemporaryDirectory() as folder,
        Site() as site,
        Companion(Path(folder), TABGRANT_CALLS_PER_MINUTE="100000") as companion,
        Firefox(Path(folder) / "profile") as firefox,
        Person(firefox, companion) as person,
    ):
        client = person.pair().link()
        for number, file in enumerate(files):
            print(f"\r{number + 1} of {len(files)}", end="", file=sys.stderr)
            tab = person.share(
                site.put(f"/{number}/page", gzip.decompress(file.read_bytes()), headers=NO_FETCHING)
            )
            handle = handle_of(client, f"/{number}/page")
            main, took = read_whole(client, handle, "main")
            seconds.append(took)
            texts["Tabgrant main"].append(main)
            texts["Tabgrant full"].append(read_whole(client, handle, "full")[0])
            for name in IN_BROWSER if peers else ():
                texts[name].append(run_in_browser(tab, name))
            tab.close()
    print(file=sys.stderr)
    if peers:
        command = [CACHE / "venv/bin/python", "-c", TRAFILATURA, *files]
        texts["trafilatura"] = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return texts, seconds


def score(text, wanted):
    got, gold = (Counter(re.findall(r"\w+", each.lower())) for each in (text, wanted))
    shared = (got & gold).total()
    precision, recall = shared / (got.total() or 1), shared / (gold.total() or 1)
    return precision, recall, 2 * precision * recall / (precision + recall or 1)


def print_table(scores):
    print("| Extractor | Precision | Recall | F1 | Recall under 0.5 |")
    print("|---" * 5 + "|")
    for extractor, by_name in scores.items():
        rows = by_name.values()
        means = " | ".join(f"{mean(column):.3f}" for column in zip(*rows, strict=True))
        print(f"| {extractor} | {means} | {mean(row[1] < 0.5 for row in rows):.1%} |")


def main():
    parser = argparse.ArgumentParser(
        prog="scripts/score", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--no-peers", action="store_true", help="score Tabgrant alone")
    options = parser.parse_args()
    files = sorted(options.folder.glob("*.html.gz"))
    if not files:
        parser.error(f"{options.folder} holds no NAME.html.gz files")
    names = [file.name.removesuffix(".html.gz") for file in files]
    wanted = [json.loads((options.folder / f"{name}.json").read_bytes())["main_text"] for name in names]
    if not options.no_peers:
        install_peers()

    texts, seconds = extract(files, peers=not options.no_peers)
    scores = {
        extractor: dict(zip(names, map(score, got, wanted), strict=True)) for extractor, got in texts.items()
    }
    print_table(scores)
    ours = scores["Tabgrant main"]
    worst = sorted(names, key=lambda name: ours[name][2])[:10]
    print(f"\nWorst of {len(names)} pages:", ", ".join(f"{name} {ours[name][2]:.2f}" for name in worst))
    print(f"First read of a page: median {median(seconds) * 1000:.0f} ms")


if __name__ == "__main__":
    main()
