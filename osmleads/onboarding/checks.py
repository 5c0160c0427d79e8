"""One finding of `doctor`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import psycopg

from osmleads_core.sidecar.connection import first_line
from osmleads_core.sidecar.errors import OsmleadsError

Status = Literal["ok", "warning", "failed", "skipped"]
Finding = tuple[Status, str]


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    message: str


def run_check(name: str, check: Callable[..., Finding], *arguments: object) -> Check:
    """A failure is a finding, so that one run shows everything there is to mend."""
    try:
        return Check(name, *check(*arguments))
    except OsmleadsError as error:
        return Check(name, "failed", str(error))
    except (psycopg.Error, OSError) as error:
        return Check(name, "failed", f"{first_line(error)}. Mend that and run `osmleads doctor` again.")
