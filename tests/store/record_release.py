"""Records what this version stores, for later versions to open. Run it once for each release:

.venv/bin/python -m tests.store.record_release

The keys and tokens in it were made for this purpose and protect nothing.
"""

import json
import shutil
import tempfile
from pathlib import Path

from companion import __version__
from companion.store import browsers
from companion.store.database import Database
from tests.clients.popup import approve_typed_code
from tests.conftest import unpaired_person
from tests.harness.waiting import until
from tests.oauth.flow import Flow
from tests.store.public import PUBLIC_URL, through_public_url

TARGET = Path(__file__).parent / "released" / __version__
# The real key cannot be exported, which is its point. The companion is told of an exportable one instead.
NEW_KEY = """
const keys = crypto.subtle.generateKey({ name: "ECDSA", namedCurve: "P-256" }, true, ["sign", "verify"]);
return keys.then(async ({ privateKey, publicKey }) => JSON.stringify([
  await crypto.subtle.exportKey("jwk", privateKey), [...new Uint8Array(await crypto.subtle.exportKey("raw", publicKey))],
]));"""

with tempfile.TemporaryDirectory() as folder, unpaired_person(Path(folder)) as person:
    companion = person.companion
    companion.options = ["--public-url", PUBLIC_URL]
    companion.restart()
    person.pair()
    kept, revoked = flows = [
        Flow(through_public_url(companion), lambda code: approve_typed_code(person.browser, code))
        .register(client_name=name, token_endpoint_auth_method="client_secret_post")
        .link()
        for name in ("Kept", "Revoked offline")
    ]
    for flow, connection in zip(flows, companion.status()["browsers"][0]["connections"], strict=True):
        flow.connection = connection["id"]
    person.set_policy(kept, "read_page", "ask")
    kept.call()
    companion.stop()
    person.press("Revoke", f'[data-connection="{revoked.connection}"]')
    person.press("Pause all actions")

    options = person.browser.options()
    until(
        lambda: options.run("return browser.storage.local.get().then((saved) => saved.paused)"), "the pause"
    )
    local = json.loads(options.run("return browser.storage.local.get().then(JSON.stringify)"))
    key, point = json.loads(options.run(NEW_KEY))
    database = Database(companion.home)
    browsers.replace_key(database, *browsers.by_id(database), bytes(point).hex())
    database.close()

    TARGET.mkdir(parents=True, exist_ok=True)
    shutil.copy(database.path, TARGET)
    (TARGET / "extension.json").write_text(json.dumps({"local": local, "key": key}, indent=2) + "\n")
    client = {"id": kept.client_id, "secret": kept.secret, "refresh_token": kept.tokens["refresh_token"]}
    (TARGET / "client.json").write_text(json.dumps(client, indent=2) + "\n")
