"""A proxy on loopback, in front of a sandbox's NocoDB, that makes chosen requests go wrong."""

import contextlib
import json
import socket
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import httpx

WRITES = ("POST", "PATCH", "DELETE")


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    token: str
    rows: Any
    time: float = field(default_factory=time.monotonic)


Forward = Callable[[Request], httpx.Response]
# Answers a request in place of the server. None drops the connection.
Fault = Callable[[Request, Forward], httpx.Response | None]


def lost_before(request: Request, forward: Forward) -> None:
    return None


def lost_after(request: Request, forward: Forward) -> None:
    forward(request)


def lands_after(seconds: float) -> Fault:
    def late(request: Request, forward: Forward) -> httpx.Response:
        time.sleep(seconds)
        return forward(request)

    return late


def answers(status: int, *, after_commit: bool = False, **reply: Any) -> Fault:
    def answer(request: Request, forward: Forward) -> httpx.Response:
        if after_commit:
            forward(request)
        return httpx.Response(status, **(reply or {"json": {"msg": "Something went wrong"}}))

    return answer


def writes_nothing(request: Request, forward: Forward) -> httpx.Response:
    return httpx.Response(200, json=[{"Id": row.get("Id", 1)} for row in request.rows])


def token_revoked(request: Request, forward: Forward) -> httpx.Response:
    """NocoDB caches a deleted token until it restarts, so it is shown one that it never knew."""
    return forward(replace(request, token="revoked"))


def preceded_by(event: Callable[[], object]) -> Fault:
    def precede(request: Request, forward: Forward) -> httpx.Response:
        event()
        return forward(request)

    return precede


def followed_by(event: Callable[[], object]) -> Fault:
    def follow(request: Request, forward: Forward) -> httpx.Response:
        reply = forward(request)
        event()
        return reply

    return follow


class FaultProxy:
    def __init__(self, upstream: str) -> None:
        self.requests: list[Request] = []
        self.faults_fired = 0
        self._script: list[Fault | None] = []
        self._standing: Fault | None = None
        self._methods: tuple[str, ...] = WRITES
        self._in_flight = 0
        self._turn = threading.Condition()
        limits = httpx.Limits(max_keepalive_connections=0)
        self._upstream = httpx.Client(base_url=upstream, trust_env=False, timeout=60, limits=limits)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self._answer))
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    @property
    def writes(self) -> list[Request]:
        return [request for request in self.requests if request.method in WRITES]

    def inject(self, *faults: Fault | None, then: Fault | None = None, on: tuple[str, ...] = WRITES) -> None:
        """The next requests meet these faults in turn, where None is no fault, and all later ones `then`."""
        with self._turn:
            self._script, self._standing, self._methods = list(faults), then, on

    def heal(self) -> None:
        """Also waits for the requests that are still on their way."""
        self.inject()
        with self._turn:
            self._turn.wait_for(lambda: not self._in_flight)

    def close(self) -> None:
        self.heal()
        self._server.shutdown()
        self._server.server_close()
        self._upstream.close()

    def _answer(self, request: Request) -> httpx.Response | None:
        with self._turn:
            self.requests.append(request)
            fault = None
            if request.method in self._methods:
                fault = self._script.pop(0) if self._script else self._standing
            self.faults_fired += fault is not None
            self._in_flight += 1
        try:
            return fault(request, self.forward) if fault else self.forward(request)
        except httpx.TransportError:
            return httpx.Response(502, html="<h1>502 Bad Gateway</h1>")
        finally:
            with self._turn:
                self._in_flight -= 1
                self._turn.notify_all()

    def forward(self, request: Request) -> httpx.Response:
        headers = {"xc-token": request.token}
        return self._upstream.request(request.method, request.path, headers=headers, json=request.rows)


def _handler(answer: Callable[[Request], httpx.Response | None]) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle(self) -> None:
            # The client may have timed out, or been killed.
            with contextlib.suppress(ConnectionError):
                super().handle()

        def relay(self) -> None:
            length = int(self.headers.get("content-length", 0))
            body = self.rfile.read(length)
            rows = json.loads(body) if length and len(body) == length else None
            request = Request(self.command, self.path, self.headers.get("xc-token", ""), rows)
            if len(body) < length or (reply := answer(request)) is None:
                self.close_connection = True
                with contextlib.suppress(OSError):
                    self.connection.shutdown(socket.SHUT_RDWR)
                return
            self.send_response(reply.status_code)
            for name in ("content-type", "retry-after", "location"):
                if name in reply.headers:
                    self.send_header(name, reply.headers[name])
            self.send_header("content-length", str(len(reply.content)))
            self.end_headers()
            self.wfile.write(reply.content)

        do_GET = do_POST = do_PATCH = do_DELETE = relay

        def log_message(self, format: str, *args: Any) -> None:
            """The tests read `requests`."""

    return Handler
