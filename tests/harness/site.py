"""A web site on loopback. Any `*.test` name in HOSTS reaches it from the test browsers."""

import mimetypes
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

PAGES = Path(__file__).parent.parent / "pages"
HOSTS = ("jobs.test", "apply.test", "mail.test", "other.test", "tunnel.test")


class Site:
    """Serves what `put` was given, and otherwise the files in `tests/pages`."""

    def __init__(self):
        self._pages = {}
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                status, headers, body = site._respond(urlsplit(self.path).path)
                self.send_response(status)
                for name, value in (headers | {"Content-Length": str(len(body))}).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # Browsers hang up when they please.
        self.port = self._server.server_port

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def url(self, path="/", host="jobs.test"):
        return f"http://{host}:{self.port}{path}"

    def put(
        self,
        path,
        body,
        *,
        content_type="text/html; charset=utf-8",
        headers=None,
        status=200,
        host="jobs.test",
    ):
        """`body` is text, bytes, or a function that gives them. Returns the page's URL."""
        self._pages[path] = (status, {"Content-Type": content_type, **(headers or {})}, body)
        return self.url(path, host)

    def _respond(self, path):
        file = PAGES / path.lstrip("/")
        if path in self._pages:
            status, headers, body = self._pages[path]
            body = body() if callable(body) else body
            return status, headers, body.encode() if isinstance(body, str) else body
        if file.is_file() and ".." not in path:
            return 200, {"Content-Type": f"{mimetypes.guess_type(file)[0]}; charset=utf-8"}, file.read_bytes()
        return 404, {"Content-Type": "text/plain"}, b"Not found"
