import json
import os
import sys

import psutil
import pytest

SCRIPT = """#!{python}
import json, os, signal, sys, time
if {stubborn}:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
with open({record!r}, "w") as record:
    json.dump({{"pid": os.getpid(), "arguments": sys.argv[1:]}}, record)
print({output!r}, file=sys.{stream}, flush=True)
sys.exit({exit_code}) if {exit_code} is not None else time.sleep(120)
"""


class StandIns:
    """Programs on PATH that print what the vendors' own do, and open no tunnel."""

    def __init__(self, folder):
        self.folder = folder
        self._record = folder / "record.json"

    def install(self, name, output, *, exit_code=None, stubborn=False):
        stream = "stderr" if name == "cloudflared" else "stdout"
        values = {"output": output, "exit_code": exit_code, "stubborn": stubborn, "stream": stream}
        (self.folder / name).write_text(
            SCRIPT.format(python=sys.executable, record=str(self._record), **values)
        )
        (self.folder / name).chmod(0o755)

    @property
    def last(self):
        return json.loads(self._record.read_text())

    def is_running(self):
        try:
            return psutil.Process(self.last["pid"]).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False


@pytest.fixture
def stand_ins(tmp_path, monkeypatch):
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setitem(os.environ, "PATH", str(folder))  # No real tunnel program can be found.
    return StandIns(folder)
