"""The two secrets that let a request in: the one in the address, and the one that a proxy sends."""

import os
import re
import secrets
from pathlib import Path

from osmleads.config.variables import secret_in
from osmleads_core.sidecar.errors import WrongCall

PROXY_VARIABLE = "OSMLEADS_PROXY_SECRET"
PROXY_HEADER = "X-Osmleads-Proxy-Secret"
MAKE_ONE = "make one with `openssl rand -hex 32`"

# Refuses a placeholder such as xxxx or 12341234, and next to no random secret.
_FEWEST_KINDS = 8


def read_address_secret(path: Path) -> str:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            file.write(f"{secrets.token_urlsafe(24)}\n")
    secret = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    if not re.fullmatch(r"[A-Za-z0-9_-]{20,200}", secret):
        raise WrongCall(f"{path} must hold 20 to 200 letters and digits; remove it, and a new one is made.")
    return secret


def read_proxy_secret() -> str | None:
    secret = secret_in(PROXY_VARIABLE)
    if secret and not (
        re.fullmatch(r"[A-Za-z0-9_+/=-]{32,200}", secret) and len(set(secret)) >= _FEWEST_KINDS
    ):
        raise WrongCall(f"{PROXY_VARIABLE} must hold 32 to 200 random letters and digits; {MAKE_ONE}.")
    return secret
