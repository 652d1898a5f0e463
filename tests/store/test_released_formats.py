"""What each release stored opens whole in this version."""

import json
import shutil
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel

from companion import __version__, app  # noqa: F401  It imports every table.
from companion.store.database import Database
from tests.harness.companion import Companion
from tests.harness.firefox import Firefox
from tests.harness.person import Person
from tests.oauth.flow import Flow
from tests.store.public import PUBLIC_URL, through_public_url

RELEASED = Path(__file__).parent / "released"
# Spelt out as version 0.1.0 stores them, so that renaming any part breaks this test.
RESTORE = """
const [local, { d, ...point }] = arguments;
const imported = (key, use) => crypto.subtle.importKey(
  "jwk", { ...key, key_ops: [use] }, { name: "ECDSA", namedCurve: "P-256" }, use === "verify", [use]);
return Promise.all([imported({ d, ...point }, "sign"), imported(point, "verify"), browser.storage.local.set(local)])
  .then(([privateKey, publicKey]) => new Promise((resolve) => {
    const opening = indexedDB.open("tabgrant", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("keys").put([{ privateKey, publicKey }], "link");
    opening.onsuccess = () => resolve(opening.result.close());
  }));"""


def test_this_version_has_been_recorded():
    assert (RELEASED / __version__ / "tabgrant.sqlite3").exists(), "Run tests/store/record_release.py"


def test_the_migrations_make_the_tables_that_the_code_expects(tmp_path):
    with Database(tmp_path).read() as session:
        context = MigrationContext.configure(session.connection(), opts={"compare_type": False})
        assert compare_metadata(context, SQLModel.metadata) == []


@pytest.mark.parametrize("release", sorted(RELEASED.iterdir()), ids=lambda path: path.name)
def test_a_released_database_and_extension_storage_still_work_together(tmp_path, release):
    client, extension = (
        json.loads((release / name).read_text()) for name in ("client.json", "extension.json")
    )
    companion = Companion(tmp_path, "--public-url", PUBLIC_URL)
    companion.home.mkdir()
    shutil.copy(release / "tabgrant.sqlite3", companion.home)
    extension["local"]["pairing"]["port"] = companion.link_port  # The recorded port may be taken here.

    with companion, Firefox(tmp_path / "profile") as firefox:
        firefox.options().run(RESTORE, extension["local"], extension["key"])
        firefox.load_extension()
        Person(firefox, companion).wait_until_connected()

        flow = Flow(through_public_url(companion), None)
        flow.client_id, flow.secret, flow.method = client["id"], client["secret"], "client_secret_post"
        assert flow.refresh(client["refresh_token"]).status_code == 200
        status = json.loads(flow.call().json()["result"]["content"][0]["text"])
        assert (status["paused"], status["policies"]["read_page"]) == (True, "ask")
        assert [each["name"] for each in companion.status()["browsers"][0]["connections"]] == ["Kept"]
        with firefox.popup() as popup:
            popup.click("Activity")
            popup.wait_for("Check status")
            popup.wait_for("Connections (1)")
