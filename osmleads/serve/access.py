"""Who may ask: someone who has the secret, at one of our addresses, from our own page."""

import hashlib
import os
import re
import secrets
from pathlib import Path
from urllib.parse import urlsplit

from flask import abort, g, redirect, request
from werkzeug.wrappers import Response

from osmleads.deciders import named_person
from osmleads_core.sidecar.errors import WrongCall

LOOPBACK = "127.0.0.1"
MAX_NAME = 200


def read_secret(path: Path | None) -> str:
    secret = secrets.token_urlsafe(24)
    if path is None:
        return secret
    if not path.exists():
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            file.write(f"{secret}\n")
    secret = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    if not re.fullmatch(r"[A-Za-z0-9_-]{20,200}", secret):
        raise WrongCall(f"{path} must hold 20 to 200 letters and digits; remove it, and a new one is made.")
    return secret


class Access:
    def __init__(
        self, secret: str, *, by: str | None, public_url: str | None = None, user_header: str | None = None
    ) -> None:
        self.secret, self.user_header = secret, user_header
        self.by = None if by is None else named_person(by)
        public = re.fullmatch(r"(https?://[A-Za-z0-9.-]+(?::\d+)?)(/[^?#\s]*)?", public_url or "")
        if public_url and not public:
            raise WrongCall("--public-url must be an address such as https://review.example.org/.")
        self.public_url = public_url and f"{public_url.rstrip('/')}/"
        self.public_origin = public and public[1].lower()
        self.hosts = [LOOPBACK, "localhost", *filter(None, [urlsplit(public_url or "").hostname])]
        # Cookies are not kept apart by port, and two servers may run side by side.
        self.cookie = f"osmleads-{hashlib.sha256(secret.encode()).hexdigest()[:8]}"

    def first_url(self, port: int) -> str:
        return f"{self.public_url or f'http://{LOOPBACK}:{port}/'}?secret={self.secret}"

    def admit(self) -> Response | None:
        """Runs before every request, and sets `g.by`."""
        host = request.headers.get("Host", "").lower()
        if re.sub(r":\d+$", "", host) not in self.hosts:
            abort(400, "This server does not answer under that host name; behind a proxy, give --public-url.")
        origin = request.headers.get("Origin")
        is_ours = origin is not None and origin in (f"http://{host}", self.public_origin)
        if not is_ours and (origin or request.method not in ("GET", "HEAD")):
            abort(403, "Only this server's own page may ask that, so nothing was recorded.")
        if request.path == "/" and self._is_secret(request.args.get("secret")):
            return self._signed_in()
        if not self._is_secret(request.cookies.get(self.cookie)):
            abort(403, "Open the address that `osmleads serve` printed last, with its secret.")
        g.by = self.by or self._proxied_user()
        return None

    def _is_secret(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), self.secret.encode())

    def _signed_in(self) -> Response:
        """The secret leaves the address bar, so that a link can be passed on without it."""
        response = redirect("./", 303)
        is_https = (self.public_origin or "").startswith("https:")
        response.set_cookie(self.cookie, self.secret, httponly=True, samesite="Lax", secure=is_https)
        return response

    def _proxied_user(self) -> str:
        # WSGI hands every header over as Latin-1.
        name = request.headers.get(self.user_header or "", "").encode("latin-1").decode(errors="replace")
        if not any(map(str.isalnum, name)) or len(name) > MAX_NAME:
            abort(
                403, f"The proxy must name the user in {self.user_header}, in at most {MAX_NAME} characters."
            )
        return named_person(name)
