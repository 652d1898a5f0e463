"""Mozilla's own linter, and the signing script against a stand-in for addons.mozilla.org."""

import email
import json
import os
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


class StandInForMozilla(BaseHTTPRequestHandler):
    """Answers the calls that web-ext makes to sign, and hands back the uploaded file."""

    def do_POST(self):
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        for part in email.message_from_bytes(head + self.body()).get_payload():
            self.server.received[part.get_param("name", header="content-disposition")] = part.get_payload(
                decode=True
            )
        self.answer({"uuid": "upload"})

    def do_PUT(self):
        self.body()
        self.answer({"version": {"id": 1, "edit_url": ""}})

    def do_GET(self):
        if self.path == "/signed.xpi":
            self.answer(self.server.received["upload"])
        elif "/versions/" in self.path:
            self.answer({"file": {"status": "public", "url": f"http://{self.headers['Host']}/signed.xpi"}})
        else:
            self.answer({"processed": True, "valid": True, "uuid": "upload"})

    def body(self):
        return self.rfile.read(int(self.headers["Content-Length"]))

    def answer(self, content):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def mozilla():
    with HTTPServer(("127.0.0.1", 0), StandInForMozilla) as server:
        server.received = {}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def sign(mozilla, *arguments, **credentials):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("WEB_EXT_")}
    environment |= {"WEB_EXT_AMO_BASE_URL": f"http://127.0.0.1:{mozilla.server_port}/", **credentials}
    command = [sys.executable, ROOT / "scripts/sign", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_the_zip_passes_mozillas_linter_with_no_warning(tmp_path):
    package = tmp_path / "tabgrant.zip"
    subprocess.run([Path(sys.executable).with_name("tabgrant"), "extension", "--zip", package], check=True)
    zipfile.ZipFile(package).extractall(tmp_path / "unpacked")
    lint = subprocess.run(
        ["node", ROOT / "node_modules/web-ext/bin/web-ext.js", "lint", "--output", "json"],
        cwd=tmp_path / "unpacked",
        env={**os.environ, "NO_UPDATE_NOTIFIER": "1"},
        capture_output=True,
    )
    found = json.loads(lint.stdout)
    assert found["errors"] + found["warnings"] + found["notices"] == []
    assert found["metadata"]["name"]


def test_signing_uploads_the_extension_unlisted_under_the_given_id(mozilla, tmp_path):
    arguments = ["--id", "tabgrant@example.org", "--out", tmp_path]
    signing = sign(mozilla, *arguments, WEB_EXT_API_KEY="user:1:1", WEB_EXT_API_SECRET="0" * 64)

    assert signing.returncode == 0, signing.stdout + signing.stderr
    assert mozilla.received["channel"] == b"unlisted"
    signed = zipfile.ZipFile(tmp_path / "signed.xpi")
    manifest = json.loads(signed.read("manifest.json"))
    assert manifest["browser_specific_settings"]["gecko"]["id"] == "tabgrant@example.org"
    assert "popup/popup.js" in signed.namelist()
    assert list((ROOT / "firefox").glob(".*")) == []


def test_signing_without_credentials_names_them_and_uploads_nothing(mozilla):
    signing = sign(mozilla, WEB_EXT_API_KEY="user:1:1")

    assert signing.returncode == 1
    assert "WEB_EXT_API_SECRET" in signing.stderr
    assert mozilla.received == {}
