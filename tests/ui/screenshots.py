"""Takes a screenshot of every state of the real product, in light, dark and high contrast."""

import argparse
import shutil
import tempfile
from pathlib import Path

from tests.ui.tour import LOOKS, stage, wear

ROOT = Path(__file__).parents[2]
FOR_DOCS = {
    "popup.png": "popup-sharing-light.png",
    "preview.png": "popup-preview-light.png",
    "sign-in.png": "popup-sign-in-known-light.png",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/screenshots", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--docs", action="store_true", help="also replace the pictures in docs/images")
    arguments = parser.parse_args()

    arguments.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, stage(Path(scratch)) as tour:
        for name, surface in tour.states():
            for look in LOOKS:
                wear(tour.browser, surface, look)
                surface.screenshot(arguments.folder / f"{name}-{look}.png")
            print(name, flush=True)
    if arguments.docs:
        for name, source in FOR_DOCS.items():
            shutil.copyfile(arguments.folder / source, ROOT / "docs" / "images" / name)


if __name__ == "__main__":
    main()
