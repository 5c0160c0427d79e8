"""HTTP that survives a bad line: redirects, retries, and downloads that go on where they broke off."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import httpx
import tenacity
from tqdm import tqdm

from osmleads_core.sidecar.errors import Failed, WrongCall

log = logging.getLogger("osmleads")

MAX_TEXT_BYTES = 50_000_000

_TIMEOUT_SECONDS = 60
_LONGEST_WAIT_SECONDS = 60
_WORTH_A_RETRY = (408, 429, 500, 502, 503, 504)
_AS_STORED = {"Accept-Encoding": "identity"}

Result = TypeVar("Result")


class NotThere(Failed):
    pass


class Declined(Failed):
    pass


class _Busy(Exception):
    pass


class Server:
    def __init__(self, base_url: str, retries: int, retry_wait_seconds: float) -> None:
        try:
            login = httpx.URL(base_url)
        except httpx.InvalidURL:
            raise WrongCall("[geofabrik] base_url is no web address; correct it in the settings.") from None
        # Messages and the ledger show this, so it has no password.
        self.url = str(login.copy_with(userinfo=b"")).rstrip("/")
        self._retries, self._wait = retries, retry_wait_seconds
        self._client = httpx.Client(
            auth=(login.username, login.password) if login.userinfo else None,
            follow_redirects=True,
            timeout=_TIMEOUT_SECONDS,
            headers={"User-Agent": "osmleads"},
        )

    def close(self) -> None:
        self._client.close()

    def pause(self, failures: int) -> None:
        time.sleep(min(self._wait * 2**failures, _LONGEST_WAIT_SECONDS))

    def text(self, path: str) -> str:
        def read() -> str:
            content = bytearray()
            with self._get(path, {}) as response:
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > MAX_TEXT_BYTES:
                        raise Failed(
                            f"{self.url}/{path} is over {MAX_TEXT_BYTES:,} bytes; check [geofabrik] base_url."
                        )
            return content.decode("utf-8-sig", "replace")

        return self._retried(path, read)

    def size(self, path: str) -> int:
        """In bytes, or 0 if the server does not tell. It downloads nothing."""

        def ask(method: str) -> int:
            with self._get(path, _AS_STORED, method) as response:
                return _length(response)

        try:
            return self._retried(path, lambda: ask("HEAD"))
        except Declined:
            # Some mirrors answer only GET, whose body is then left unread.
            return self._retried(path, lambda: ask("GET"))

    def download(self, path: str, part: Path) -> None:
        """Adds to `part` what it lacks. The caller checks the whole."""

        def resume() -> None:
            have = part.stat().st_size if part.exists() else 0
            headers = _AS_STORED | ({"Range": f"bytes={have}-"} if have else {})
            with self._get(path, headers) as response:
                if response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
                    part.touch()
                    return
                if response.status_code != httpx.codes.PARTIAL_CONTENT:
                    have = 0
                total = have + _length(response) if _length(response) else None
                bar = tqdm(
                    desc="Downloading", initial=have, total=total, unit="B", unit_scale=True, disable=None
                )
                with bar, part.open("ab" if have else "wb") as file:
                    for chunk in response.iter_bytes():
                        bar.update(file.write(chunk))

        self._retried(path, resume)

    @contextmanager
    def _get(self, path: str, headers: dict[str, str], method: str = "GET") -> Iterator[httpx.Response]:
        with self._client.stream(method, f"{self.url}/{path}", headers=headers) as response:
            status = response.status_code
            if status in _WORTH_A_RETRY:
                raise _Busy(f"HTTP {status}")
            if status in (httpx.codes.NOT_FOUND, httpx.codes.GONE):
                raise NotThere(f"There is no {self.url}/{path}; check the region's geofabrik setting.")
            if not response.is_success and status != httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
                raise Declined(f"{self.url}/{path} answered HTTP {status}; check [geofabrik] base_url.")
            yield response

    def _retried(self, path: str, request: Callable[[], Result]) -> Result:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type((httpx.TransportError, _Busy)),
            stop=tenacity.stop_after_attempt(self._retries + 1),
            wait=tenacity.wait_exponential(multiplier=self._wait, max=_LONGEST_WAIT_SECONDS),
            before_sleep=lambda _: log.info(f"Trying {self.url}/{path} again"),
            reraise=True,
        )
        try:
            return retrying(request)
        except (httpx.HTTPError, httpx.InvalidURL, _Busy) as error:
            raise Failed(
                f"{self.url}/{path} cannot be fetched ({str(error) or type(error).__name__}); check the "
                "network and [geofabrik] base_url, then load again: a download goes on where it broke off."
            ) from None


def _length(response: httpx.Response) -> int:
    length = response.headers.get("Content-Length", "")
    return int(length) if length.isdecimal() else 0
