"""Times Tabgrant beside its peers, then alone, and prints Markdown tables. Run it on an idle machine."""

import argparse
import tempfile
from pathlib import Path

from tests.conftest import unpaired_person
from tests.harness.site import Site
from tests.measure.features import measure_features, measure_real_pages
from tests.measure.growth import measure_companion, measure_growth
from tests.measure.side_by_side import compare

PARTS = ("peers", "features", "growth", "companion")

parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
parser.add_argument("--only", nargs="*", choices=PARTS, default=PARTS)
parser.add_argument("--rounds", type=int, default=30)
parser.add_argument("--chart", type=Path, help="Write the comparison as an SVG file.")
parser.add_argument("--real-pages", type=Path, metavar="FOLDER", help="Also time each NAME.html.gz in it.")
options = parser.parse_args()

with tempfile.TemporaryDirectory() as temporary, Site() as site:
    folder = Path(temporary)
    if "companion" in options.only:
        measure_companion(folder)
    with unpaired_person(folder) as person:
        person.pair().link()
        if "peers" in options.only:
            compare(person, site, folder, options.rounds, options.chart)
        if options.real_pages:
            measure_real_pages(person, site, options.real_pages)
        if "features" in options.only:
            measure_features(person, site, options.rounds)
        if "growth" in options.only:
            measure_growth(person, site)
