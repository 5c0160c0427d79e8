"""Who may ask: someone who has the secret, at one of our addresses, from our own page."""

import hashlib
import re
import secrets

from flask import abort, g, redirect, request
from werkzeug.wrappers import Response

from osmleads.deciders import named_person
from osmleads.serve.addresses import LOOPBACK, IpAddress, as_in_url, parse_public_url
from osmleads.serve.secret_values import MAKE_ONE, PROXY_HEADER, PROXY_VARIABLE
from osmleads_core.sidecar.errors import WrongCall

MAX_NAME = 200


class Access:
    """`secret` comes in the address and then in a cookie or, if `is_from_proxy`, only in the proxy's header."""

    def __init__(
        self,
        secret: str,
        *,
        by: str | None,
        public_url: str | None = None,
        user_header: str | None = None,
        is_from_proxy: bool = False,
        address: IpAddress = LOOPBACK,
    ) -> None:
        self.secret, self.user_header, self.is_from_proxy = secret, user_header, is_from_proxy
        self.address = address
        self.by = None if by is None else named_person(by)
        self.public = parse_public_url(public_url) if public_url else None
        self._refuse_unsafe_options()
        self.local_hosts = [str(LOOPBACK), "localhost", *[as_in_url(address)] * address.is_loopback]
        # Cookies are not kept apart by port, and two servers may run side by side.
        self.cookie = f"osmleads-{hashlib.sha256(secret.encode()).hexdigest()[:8]}"

    def _refuse_unsafe_options(self) -> None:
        if not self.address.is_loopback and not self.public:
            raise WrongCall(
                f"Other machines can reach {self.address}; give the address that browsers open with --public-url."
            )
        if not self.user_header:
            return
        if not self.public:
            raise WrongCall("--user-header trusts a proxy; give its address with --public-url.")
        # Waitress drops every header with an underscore, which could else pass for the one with a hyphen.
        if not re.fullmatch(r"[A-Za-z0-9-]+", self.user_header) or self.user_header.title() == PROXY_HEADER:
            raise WrongCall(
                "--user-header must be the header that names the user, such as X-Auth-Request-Email, "
                "in letters, digits and hyphens."
            )
        if not self.address.is_loopback and not self.is_from_proxy:
            raise WrongCall(
                f"Whoever reaches {self.address} could send any name in {self.user_header}. Set {PROXY_VARIABLE} "
                f"to a secret that the proxy sends in {PROXY_HEADER}; {MAKE_ONE}."
            )

    def first_url(self, port: int) -> str:
        url = self.public.url if self.public else f"http://{as_in_url(self.address)}:{port}/"
        return url if self.is_from_proxy else f"{url}?secret={self.secret}"

    def admit(self) -> Response | None:
        """Runs before every request but the health check, and sets `g.by`."""
        self._refuse_other_sites()
        if self.is_from_proxy:
            if not self._is_secret(request.headers.get(PROXY_HEADER)):
                abort(403, f"This page is served only through its proxy, which must send {PROXY_HEADER}.")
        elif request.path == "/" and self._is_secret(request.args.get("secret")):
            return self._signed_in()
        elif not self._is_secret(request.cookies.get(self.cookie)):
            abort(403, "Open the address that `osmleads serve` printed last, with its secret.")
        g.by = self.by or self._proxied_user()
        return None

    def _refuse_other_sites(self) -> None:
        host = request.headers.get("Host", "").lower()
        name = re.sub(r":\d+$", "", host)
        if name not in self.local_hosts and not (self.public and name == self.public.host):
            abort(
                400,
                "This server does not answer under that host name; "
                "a proxy must pass on the Host header, and --public-url must name it.",
            )
        origins = [self.public.origin] if self.public else []
        if name in self.local_hosts and not self.is_from_proxy:
            origins.append(f"http://{host}")
        origin = request.headers.get("Origin")
        if origin not in origins and (origin or request.method not in ("GET", "HEAD")):
            abort(403, "Only this server's own page may ask that, so nothing was recorded.")

    def _is_secret(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), self.secret.encode())

    def _signed_in(self) -> Response:
        """The secret leaves the address bar, so that a link can be passed on without it."""
        response = redirect("./", 303)
        is_https = bool(self.public and self.public.origin.startswith("https:"))
        # Without a path, a browser keeps the cookie from the other applications beside our path prefix.
        response.set_cookie(
            self.cookie, self.secret, path=None, httponly=True, samesite="Lax", secure=is_https
        )
        return response

    def _proxied_user(self) -> str:
        # WSGI hands every header over as Latin-1.
        name = request.headers.get(self.user_header or "", "").encode("latin-1").decode(errors="replace")
        if not any(map(str.isalnum, name)) or len(name) > MAX_NAME:
            abort(
                403, f"The proxy must name the user in {self.user_header}, in at most {MAX_NAME} characters."
            )
        # A repeated header arrives as one with commas, and one of its values may be the visitor's own.
        if self.is_from_proxy and "," in name:
            abort(
                403,
                f"{self.user_header} holds a comma or came twice; the proxy must overwrite it with one name.",
            )
        return named_person(name)
