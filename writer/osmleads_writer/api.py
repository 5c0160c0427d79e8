"""NocoDB's records API. A write is sent once: only its caller, who checks the row again, may repeat it."""

import logging
import re
import time
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any

import httpx

from osmleads_core.sidecar.errors import WrongCall
from osmleads_writer.ports import Pace
from osmleads_writer.stopping import Stopped

log = logging.getLogger("osmleads")

LONGEST_WAIT_SECONDS = 600
# NocoDB's own limiter blocks for 30 s without saying so, which three short waits do not outlast.
_EXTRA_TRIES_WHEN_LIMITED = 4
_PAGE = 100
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Trouble(Exception):
    def __init__(self, reason: str, message: str, *, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.reason = reason
        self.retry_after = retry_after


class NotTaken(Trouble):
    """The request was not carried out, and may be later."""


class Unanswered(Trouble):
    """The request may have been carried out, or may still be."""


class Rejected(Trouble):
    """The request was not carried out because of what it holds."""


class Denied(Trouble):
    """No request will be carried out until the settings change."""


class NocoWriteRepository:
    def __init__(
        self, url: str, table_id: str, token: str, pace: Pace, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        if not re.fullmatch(r"[!-~]+", token):
            raise WrongCall(
                "The API token has a space or a character outside ASCII; copy it from NocoDB again."
            )
        try:
            address = httpx.URL(url)
        except httpx.InvalidURL:
            raise WrongCall("[noco] url is no web address; write it as https://HOST.") from None
        self._place = f"NocoDB at {address.netloc.decode()}"
        self._path = f"/api/v2/tables/{table_id}/records"
        self._token, self._pace, self._sleep = token, pace, sleep
        self._interval = 1 / pace.requests_per_second
        self._next_turn = 0.0
        self._http = httpx.Client(
            base_url=address,
            headers={"xc-token": token},
            timeout=pace.timeout_seconds,
            follow_redirects=False,
            trust_env=address.host not in _LOOPBACK,
            # Node drops an idle connection after 5 s, and a write on a dropped one would be in doubt.
            limits=httpx.Limits(keepalive_expiry=2),
        )

    def close(self) -> None:
        self._http.close()

    def create(self, rows: Sequence[Mapping[str, Any]]) -> None:
        self._request("POST", json=rows)

    def restore(self, record_id: int, row: Mapping[str, Any]) -> None:
        self._request("POST", json=[{**row, "Id": record_id}], params={"undo": "true"})

    def update(self, rows: Mapping[int, Mapping[str, Any]]) -> None:
        self._request("PATCH", json=[{**row, "Id": record_id} for record_id, row in rows.items()])

    def delete(self, record_id: int) -> None:
        self._request("DELETE", json=[{"Id": record_id}])

    def stamps(self, ids: Sequence[int]) -> dict[int, tuple[str | None, str | None]]:
        """When each of up to 100 rows was created and updated."""
        listed = ",".join(f"{record_id:d}" for record_id in ids)
        rows = self._list(f"(Id,in,{listed})", "Id,CreatedAt,UpdatedAt")
        return {row["Id"]: (_in_utc(row.get("CreatedAt")), _in_utc(row.get("UpdatedAt"))) for row in rows}

    def ids_after(self, record_id: int) -> list[int]:
        ids: list[int] = []
        while page := self._list(f"(Id,gt,{record_id:d})", "Id"):
            ids += [row["Id"] for row in page]
            if max(ids) <= record_id:
                raise Stopped(f"{self._place} ignores the filter of a request; do not write to this version.")
            record_id = max(ids)
        return ids

    @cached_property
    def user_id(self) -> str:
        """The user that the token writes as."""
        user = self._get("/api/v1/auth/user/me")
        if not (isinstance(user, dict) and user.get("id")):
            raise Stopped(f"{self._place} does not say whose token it is; correct [noco] url.")
        return str(user["id"])

    def wait_turn(self) -> None:
        """Call it before the last check of a write, so that the rate limit does not widen the window."""
        time.sleep(max(0.0, self._next_turn - time.monotonic()))

    def wait_to_repeat(self, trouble: Trouble, repeats: int) -> bool:
        """False when a request has been repeated often enough."""
        is_limited = trouble.reason == "rate_limited"
        if repeats >= self._pace.retries + (_EXTRA_TRIES_WHEN_LIMITED if is_limited else 0):
            return False
        seconds = max(trouble.retry_after or 0, self._pace.retry_wait_seconds * 2**repeats)
        if (trouble.retry_after or 0) > LONGEST_WAIT_SECONDS:
            raise Stopped(
                f"{self._place} asks for a pause of {seconds:.0f} s; run `osmleads apply` after it."
            )
        log.info("%s; trying again in %.1f s", trouble, seconds)
        self._sleep(seconds)
        return True

    def _list(self, where: str, fields: str) -> list[dict[str, Any]]:
        body = self._get(self._path, where=where, fields=fields, sort="Id", limit=_PAGE)
        rows = body.get("list") if isinstance(body, dict) else None
        if isinstance(rows, list) and all(isinstance(row, dict) and "Id" in row for row in rows):
            return rows
        raise Stopped(f"{self._place} does not list rows as NocoDB does; correct [noco] url.")

    def _get(self, path: str, **query: object) -> Any:
        repeats = 0
        while True:
            try:
                return self._request("GET", path, params=query)
            except (Denied, Rejected) as trouble:
                raise Stopped(remedy(trouble)) from None
            except Trouble as trouble:
                if not self.wait_to_repeat(trouble, repeats):
                    raise Stopped(remedy(trouble)) from None
                repeats += 1

    def _request(self, method: str, path: str | None = None, **options: Any) -> Any:
        self.wait_turn()
        self._next_turn = time.monotonic() + self._interval
        try:
            reply = self._http.request(method, path or self._path, **options)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise NotTaken("unreachable", f"{self._place} cannot be reached ({self._quote(error)})") from None
        except httpx.RequestError as error:
            raise Unanswered("no_answer", f"{self._place} did not answer ({self._quote(error)})") from None
        try:
            body = reply.json()
        except ValueError:
            body = None
        if reply.is_success and body is not None:
            # What a 429 took off the rate comes back over some 70 requests.
            self._interval = max(0.99 * self._interval, 1 / self._pace.requests_per_second)
            return body
        raise self._trouble(reply, body)

    def _trouble(self, reply: httpx.Response, body: Any) -> Trouble:
        status = reply.status_code
        said = (body.get("message") or body.get("msg")) if isinstance(body, dict) else None
        answer = f"{self._place} answered {status}" + (f" ({self._quote(said)})" if said else "")
        retry_after = _seconds_in(reply.headers.get("retry-after", ""))
        if status in (401, 403):
            return Denied("token_refused", f"{self._place} refused the API token ({status})")
        if 300 <= status < 400:
            return Denied("redirected", f"{answer}, a redirect, which the token does not follow")
        if status == 429:
            self._interval = min(2 * self._interval, max(1.0, self._interval))
            return NotTaken("rate_limited", answer, retry_after=retry_after)
        if 400 <= status < 500 and status not in (408, 499):
            return Rejected("rejected", answer)
        if reply.is_success:
            return Unanswered("no_answer", f"{answer} with a page that is not its API's")
        return Unanswered("server_error" if status == 500 else "no_answer", answer, retry_after=retry_after)

    def _quote(self, said: object) -> str:
        return " ".join(str(said).replace(self._token, "***").split())[:200] or type(said).__name__


def remedy(trouble: Trouble) -> str:
    remedies = {
        "token_refused": "put an editor's token where [noco] token_env or token_file says",
        "redirected": "set [noco] url to the address that it leads to",
        "rejected": "check [noco] url and table_id",
        "rate_limited": "lower [writer] requests_per_second and run `osmleads apply` again",
    }
    otherwise = "check the server and [noco] url, then run `osmleads apply` again"
    return f"{trouble}; {remedies.get(trouble.reason, otherwise)}."


def _in_utc(time: str | None) -> str | None:
    """One spelling, whichever NocoDB's version uses. What is no time stays as it is."""
    try:
        parsed = datetime.fromisoformat(time or "")
        zoned = parsed.astimezone(UTC) if parsed.tzinfo else parsed.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return time
    return zoned.isoformat(sep=" ", timespec="seconds")


def _seconds_in(retry_after: str) -> float | None:
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", retry_after):
        return float(retry_after)
    try:
        return (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
    except (TypeError, ValueError):
        return None
