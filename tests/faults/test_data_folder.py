"""A data folder that cannot be used gives one clear line, and is left as it was."""

import json
import os
import resource
import sqlite3
import stat
import subprocess
from contextlib import closing

import pytest

from companion.store.database import Database
from tests.harness.companion import COMMAND, Companion
from tests.harness.stand_ins import StandInBrowser, grant


@pytest.fixture
def stopped(tmp_path):
    companion = Companion(tmp_path)
    Database(companion.home).close()
    return companion


def assert_refuses(companion, cause, prefix=()):
    path = companion.home / "tabgrant.sqlite3"
    before = path.read_bytes()
    done = subprocess.run(
        [*prefix, COMMAND], env=companion.environment, capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1), done.stderr
    assert cause in done.stderr
    assert path.read_bytes() == before


@pytest.mark.parametrize(("keep", "cause"), [(0, "not a database"), (100, "malformed"), (8192, "malformed")])
def test_a_corrupt_database_is_named_and_kept(stopped, keep, cause):
    path = stopped.home / "tabgrant.sqlite3"
    whole = path.read_bytes()
    path.write_bytes(whole[:keep].ljust(len(whole), b"?"))
    assert_refuses(stopped, cause)


def test_a_newer_database_is_named_and_kept(stopped):
    with closing(sqlite3.connect(stopped.home / "tabgrant.sqlite3")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    assert_refuses(stopped, "newer Tabgrant")


@pytest.mark.parametrize("read_only", [".", "tabgrant.sqlite3"])
def test_a_read_only_folder_is_named(stopped, read_only):
    (stopped.home / read_only).chmod(0o500)
    # Permissions do not bind root until it gives up the power to override them.
    as_owner = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    assert_refuses(stopped, str(stopped.home), as_owner)


def test_a_second_companion_on_the_folder_leaves_the_first_alone(companion):
    second = companion.run("serve", "--port", "1", "--link-port", "2", check=False)

    assert (second.returncode, len(second.stderr.splitlines())) == (1, 1)
    assert "already running" in second.stderr
    assert companion.status()["link_port"] == companion.link_port


def test_the_folder_and_all_in_it_are_the_owners_alone(companion):
    companion.pairing_token()
    paths = [companion.home, *companion.home.iterdir()]
    assert len(paths) > 3
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in paths} == {0}


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Only Linux can limit another process's files")
def test_on_a_full_disk_changes_are_refused_pause_works_and_nothing_is_lost(companion):
    browser = StandInBrowser(companion).pair()
    flow = browser.flow().link()
    browser.push(grant("a", flow.connection))
    block = {"connection": flow.connection, "tool": "read_page", "policy": "block"}
    limits = resource.prlimit(companion.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(companion.process.pid, resource.RLIMIT_FSIZE, (4096, limits[1]))

    assert browser.order("set_policy", **block)["error"] == "not_saved"
    assert flow.refresh().status_code == 503
    browser.push(paused=True)
    assert "paused: " in flow.call(tool="read_page").text

    resource.prlimit(companion.process.pid, resource.RLIMIT_FSIZE, limits)
    assert flow.refresh().status_code == 200
    assert browser.order("set_policy", **block)["error"] is None
    assert json.loads(flow.call().json()["result"]["content"][0]["text"])["policies"]["read_page"] == "block"
    assert "Cannot use" in companion.log
