"""A real companion process, on a folder and ports of its own."""

import json
import os
import signal
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from tests.harness.waiting import free_ports, until

COMMAND = Path(sys.executable).with_name("tabgrant")


class Companion:
    def __init__(self, folder, *options, command=COMMAND, **environment):
        self.home = folder / "home"
        self.log_path = folder / "companion.log"
        self.port, self.link_port = free_ports(2)
        self.origin = f"http://127.0.0.1:{self.port}"
        self.url = f"{self.origin}/mcp"
        self.command = command
        self.options = options
        own = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("TABGRANT_", "PUBLIC_URL"))
        }
        self.environment = own | {
            "TABGRANT_HOME": str(self.home),
            "TABGRANT_PORT": str(self.port),
            "TABGRANT_LINK_PORT": str(self.link_port),
            **environment,
        }
        self.process = None
        folder.mkdir(parents=True, exist_ok=True)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def start(self, **popen):
        with self.log_path.open("a") as log:
            self.process = subprocess.Popen(
                [self.command, "serve", *self.options], env=self.environment, stdout=log, stderr=log, **popen
            )
        until(self._answers, lambda: f"the companion to listen:\n{self.log}", 60)
        return self

    def stop(self, how=signal.SIGTERM):
        if self.process and self.process.poll() is None:
            self.process.send_signal(how)
            self.process.wait(20)

    def restart(self):
        self.stop()
        self.start()

    def run(self, *arguments, check=True):
        """Another `tabgrant` command, on the same folder."""
        return subprocess.run(
            [self.command, *arguments],
            env=self.environment,
            capture_output=True,
            text=True,
            check=check,
            timeout=90,
        )

    def pairing_token(self):
        return self.run("pair").stdout.strip()

    def status(self):
        return json.loads(self.run("status", "--json").stdout)

    @property
    def log(self):
        return self.log_path.read_text()

    def _answers(self):
        assert self.process.poll() is None, f"The companion stopped:\n{self.log}"
        try:
            with closing(HTTPConnection("127.0.0.1", self.link_port, timeout=60)) as link:
                link.request("GET", "/")
                return link.getresponse().status == 421
        except OSError:
            return False
