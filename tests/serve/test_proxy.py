"""Behind a real nginx, configured by the guide's own lines. Only the sign-in is a stand-in."""

import os
import re
import shutil
import socket
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import pytest

from benchmarks.served.running import served
from tests.serve.conftest import PROXY_SECRET, ServedScreen, wait_until
from tests.support.served_rows import decision

GUIDE = Path(__file__).resolve().parents[2] / "docs/guide/reviewing.md"
USER, SECRET = "X-Auth-Request-Email", "X-Osmleads-Proxy-Secret"
ANN = ("Cookie", "signed_in=ann")
FRAME = """
    daemon off; master_process off; pid nginx.pid; events {}
    http {
        access_log off; client_body_temp_path temp; proxy_temp_path temp;
        fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
        # As Traefik does, so that such headers reach the server.
        underscores_in_headers on;
        server { listen 127.0.0.1:%d; %s }
    }
"""


class SignIn(BaseHTTPRequestHandler):
    """Answers as OAuth2 Proxy does, and takes a cookie's word for who has signed in."""

    def do_GET(self):
        who = SimpleCookie(self.headers["Cookie"] or "").get("signed_in")
        if self.path != "/oauth2/auth":
            self.send_response(302)
            self.send_header("Location", "/oauth2/provider")
        else:
            self.send_response(202 if who else 401)
            if who and who.value:
                self.send_header(USER, f"{who.value}@example.org")
        self.end_headers()

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


@contextmanager
def sign_in():
    with ThreadingHTTPServer(("127.0.0.1", 0), SignIn) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server.server_port
        server.shutdown()


@contextmanager
def nginx(program, folder, port, locations):
    (folder / "nginx.conf").write_text(FRAME % (port, locations))
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            # It writes that file once it listens.
            wait_until(lambda: process.poll() is not None or (folder / "nginx.pid").exists())
            yield
        finally:
            process.terminate()


@pytest.fixture
def behind_nginx(desk, tmp_path, monkeypatch):
    """Gives the public address, and the server's own."""
    if not (program := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no nginx to put before the server.")
    (tmp_path / "proxy.secret").write_text(f"{PROXY_SECRET}\n")
    monkeypatch.setenv("OSMLEADS_PROXY_SECRET_FILE", str(tmp_path / "proxy.secret"))

    def start(path):
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        port = listener.getsockname()[1]
        public = f"http://127.0.0.1:{port}{path}"
        options = ("--host", "0.0.0.0", "--public-url", public, "--user-header", USER)
        url, process = stack.enter_context(served(desk.town.config, *options))
        [own] = [each.laddr for each in process.net_connections() if each.status == "LISTEN"]
        assert (url, own.ip) == (public, "0.0.0.0")
        [locations] = re.findall(r"```nginx\n(.*?)```", GUIDE.read_text(), re.DOTALL)
        ours = {
            "location / ": f"location {path} ",
            "THE-SECRET": PROXY_SECRET,
            ":8000": f":{own.port}",
            ":4180": f":{stack.enter_context(sign_in())}",
        }
        locations = re.sub("|".join(ours), lambda found: ours[found[0]], locations)
        listener.close()
        stack.enter_context(nginx(program, tmp_path, port, locations))
        return public, f"http://127.0.0.1:{own.port}/"

    with ExitStack() as stack:
        yield start


def deciders(desk):
    return [row["decided_by"] for row in desk.town.sql("select decided_by from ledger.action_decision")]


def test_only_someone_who_signed_in_decides_and_only_under_their_own_name(desk, ann, behind_nginx):
    public, own = behind_nginx("/")
    body = {"decisions": [decision(ann.rows("delete")[0], "reject")]}
    ben = (USER, "ben@example.org")

    def send(address, *headers, origin=public[:-1]):
        headers = [("Origin", origin), *headers]
        return client.post(f"{address}api/decisions", json=body, headers=headers).status_code

    with httpx.Client(trust_env=False) as client:
        assert send(public, ben) == 302
        assert send(public, ben, ("Cookie", "signed_in=")) == 403
        assert send(public, ANN, origin="https://elsewhere.example") == 403
        assert send(public, ANN, ("Host", "elsewhere.example"), ("X-Forwarded-Host", "127.0.0.1")) == 400
        assert send(own, ben, ("X-Forwarded-For", "127.0.0.1")) == 403
        assert send(own, ben, (SECRET, PROXY_SECRET[:-1])) == 403
        assert send(own, ben, (SECRET.replace("-", "_"), PROXY_SECRET)) == 403
        assert send(own, ben, (SECRET, PROXY_SECRET), (USER, "ann@example.org")) == 403
        assert client.get(own, params={"secret": PROXY_SECRET}, headers=[ben]).status_code == 403
        assert client.get(f"{own}healthz", headers={"Host": "review:8000"}).text == "ok\n"
        assert deciders(desk) == []

        spellings = [(name, ben[1]) for name in (USER, USER.lower(), USER.replace("-", "_"))]
        assert send(public, ANN, *spellings, (SECRET, "her own")) == 200
        page = client.get(public, headers=[ANN])

    assert deciders(desk) == ["ann@example.org"]
    assert (page.status_code, PROXY_SECRET in f"{page.headers.raw}{page.text}") == (200, False)


def test_the_page_works_under_a_path_and_says_when_the_sign_in_has_run_out(desk, behind_nginx, browser):
    public, _ = behind_nginx("/leads/")

    with browser.new_context() as context:
        context.add_cookies([{"name": "signed_in", "value": "ann", "url": public}])
        screen = ServedScreen(context.new_page())
        screen.page.add_init_script("window.clock = 0; performance.now = () => window.clock")
        screen.page.goto(f"{public}#/list?kind=create")
        screen.settled().press("r")
        context.clear_cookies()
        screen.press("r")
        screen.wait_for("#notices", "You are no longer signed in")

    assert deciders(desk) == ["ann@example.org"]
