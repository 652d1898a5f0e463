"""Installed outside the checkout, Tabgrant needs nothing of it."""

import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.harness.companion import Companion
from tests.harness.firefox import Firefox
from tests.harness.person import Person, handle_of

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    subprocess.run(command, check=True, **options)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_pairs_links_shares_and_reads(tmp_path, site, source):
    copy, environment = tmp_path / "source", tmp_path / "environment"
    for folder in ("companion", "firefox"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, copy)
    uv = [sys.executable, "-m", "uv", "--quiet"]
    if source == "wheel":
        run(*uv, "build", "--wheel", "--out-dir", tmp_path, copy)
        (wanted,) = tmp_path.glob("*.whl")
    else:
        for step in (["init"], ["add", "."], ["commit", "--message", "Copy"]):
            run(
                "git",
                "-c",
                "user.name=Test",
                "-c",
                "user.email=test@localhost",
                *step,
                cwd=copy,
                capture_output=True,
            )
        wanted = f"git+{copy.as_uri()}"
    venv.create(environment, symlinks=True)
    run(*uv, "pip", "install", "--python", environment, "--constraint", ROOT / "constraints.txt", wanted)
    shutil.rmtree(copy)

    with Companion(tmp_path, command=environment / "bin/tabgrant") as companion:
        extension = Path(companion.run("extension").stdout.strip())
        assert extension.is_relative_to(environment)
        with (
            Firefox(tmp_path / "profile", extension=extension) as firefox,
            Person(firefox, companion) as person,
        ):
            client = person.pair().link()
            person.share(site.put("/page", "<p>From an installed copy</p>"))
            assert client.read(handle_of(client))["text"] == "From an installed copy"
