"""A local receiver for apprise's json:// alerts."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support._serving import serving

URL_SECRET = "hook-secret-4711"


class Receiver(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"json://127.0.0.1:{self.server_port}/{URL_SECRET}"
        self.alerts = []
        self.status = 200

    def listen_to(self, town, *other_urls):
        (town.folder / "alert-urls").write_text("\n".join([*other_urls, self.url]))
        town.configure(alerts={"urls_file": "alert-urls"})

    def take(self):
        alerts, self.alerts = self.alerts, []
        return alerts


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.alerts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver():
    with serving(Receiver()) as server:
        yield server
