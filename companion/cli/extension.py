"""`tabgrant extension`: the extension as a folder or a zip, for Firefox or Chromium."""

import json
import secrets
import zipfile
from pathlib import Path
from typing import Any

from companion.errors import SetupError

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the extension inside the package; a checkout has it beside.
FOLDER = _PACKAGE / "extension" if (_PACKAGE / "extension").is_dir() else _PACKAGE.parent / "firefox"
SHIPPED = {".css", ".html", ".js", ".json", ".png", ".svg"}


def run_extension(*, chromium: bool, zip_file: Path | None) -> Path:
    if not chromium and zip_file is None:
        return FOLDER
    files = {
        path.relative_to(FOLDER).as_posix(): path.read_bytes()
        for path in FOLDER.rglob("*")
        if path.suffix in SHIPPED
    }
    if chromium:
        files["manifest.json"] = json.dumps(
            _for_chromium(json.loads(files["manifest.json"])), indent=2
        ).encode()
    try:
        return _write_zip(files, zip_file.expanduser()) if zip_file else _write_folder(files)
    except OSError as error:
        raise SetupError(f"Cannot write {error.filename}: {error.strerror}.") from None


def _for_chromium(manifest: dict[str, Any]) -> dict[str, Any]:
    del manifest["browser_specific_settings"], manifest["action"]["default_area"]
    return manifest | {
        "minimum_chrome_version": "130",
        "background": {"service_worker": manifest["background"]["scripts"][0], "type": "module"},
    }


def _write_zip(files: dict[str, bytes], target: Path) -> Path:
    """Sorted, undated and stored, so that every machine makes the same bytes."""
    with zipfile.ZipFile(target, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, files[name])
    return target


def _write_folder(files: dict[str, bytes]) -> Path:
    """Chromium derives the extension's id from this path. It stays the same, and sites cannot guess it."""
    from companion.settings import load_settings

    home = load_settings().home
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = next(home.glob("chromium-*"), home / f"chromium-{secrets.token_hex(8)}")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder
