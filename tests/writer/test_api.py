"""What the API client makes of each answer."""

import socket
import time
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from osmleads_core.noco.shape import Shape
from osmleads_core.sidecar.errors import WrongCall
from osmleads_writer.api import Denied, NocoWriteRepository, NotTaken, Rejected, Unanswered
from osmleads_writer.fields import WRITABLE, request_row
from osmleads_writer.ports import Pace
from osmleads_writer.stopping import Stopped
from tests.support.proxy import FaultProxy, answers, lands_after, lost_before, token_revoked

PACE = Pace(
    50, 25, timeout_seconds=30, retries=3, retry_wait_seconds=0.75, requests_per_second=1000, settle_seconds=0
)
READS = ("GET",)


@pytest.fixture
def proxy(sandbox):
    with closing(FaultProxy(sandbox.noco_url)) as proxy:
        yield proxy


@pytest.fixture
def waits():
    return []


@pytest.fixture
def client(sandbox, proxy, waits):
    made = []

    def make(url=proxy.url, token=sandbox.writer_token, table=sandbox.noco_table_id, **pace):
        made.append(NocoWriteRepository(url, table, token, replace(PACE, **pace), waits.append))
        return made[-1]

    yield make
    for api in made:
        api.close()


@pytest.mark.parametrize(
    ("fault", "meaning"),
    [
        (lost_before, Unanswered),
        (answers(500), Unanswered),
        (answers(502, html="<h1>Bad Gateway</h1>"), Unanswered),
        (answers(200, html="<h1>Sign in</h1>"), Unanswered),
        (answers(408), Unanswered),
        (answers(429), NotTaken),
        (answers(422), Rejected),
        (token_revoked, Denied),
    ],
)
def test_a_write_is_sent_once_whatever_the_answer(client, proxy, fault, meaning):
    proxy.inject(then=fault)

    with pytest.raises(meaning):
        client().create([{"name": "Blue Door"}])

    assert len(proxy.writes) == 1


def test_a_write_that_times_out_is_in_doubt(client, proxy):
    proxy.inject(lands_after(0.3))

    with pytest.raises(Unanswered):
        client(timeout_seconds=0.05).delete(0)


def test_a_write_to_a_closed_port_was_not_taken(client):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(NotTaken, match="cannot be reached"):
            client(url=f"http://127.0.0.1:{closed.getsockname()[1]}").delete(1)


def test_a_read_is_repeated_three_times_with_doubling_waits(client, proxy, waits):
    proxy.inject(*[answers(503)] * 3, on=READS)
    assert client().stamps([0]) == {}
    assert waits == [0.75, 1.5, 3]

    proxy.inject(*[answers(503)] * 4, on=READS)
    with pytest.raises(Stopped, match="answered 503"):
        client().stamps([0])


def test_retry_after_is_kept_in_seconds_and_as_a_date(client, proxy, waits):
    in_two_minutes = format_datetime(datetime.now(UTC) + timedelta(minutes=2), usegmt=True)
    proxy.inject(*(answers(429, headers={"retry-after": h}) for h in ("7", in_two_minutes, "soon")), on=READS)

    client().stamps([0])

    assert waits == [7, pytest.approx(120, abs=30), 3]


def test_a_pause_of_hours_is_not_sat_out(client, proxy, waits):
    proxy.inject(answers(429, headers={"retry-after": "7200"}), on=READS)

    with pytest.raises(Stopped, match="pause of 7200 s"):
        client().stamps([0])

    assert waits == []


def test_a_limiter_that_blocks_for_half_a_minute_is_outlasted(client, proxy, waits):
    proxy.inject(*[answers(429)] * 6, on=READS)

    assert client().stamps([0]) == {}
    assert sum(waits) > 30


def test_requests_keep_to_the_rate_limit(client, proxy):
    proxy.inject(then=answers(200, json={"list": []}), on=READS)
    api = client(requests_per_second=10)

    started = time.monotonic()
    for _ in range(4):
        api.stamps([0])

    assert proxy.requests[-1].time - started >= 0.3


def test_the_token_follows_no_redirect(client, proxy, sandbox):
    with closing(FaultProxy(sandbox.noco_url)) as elsewhere:
        proxy.inject(then=answers(307, headers={"location": elsewhere.url}), on=("GET", "POST"))

        with pytest.raises(Denied):
            client().create([{"name": "Blue Door"}])
        with pytest.raises(Stopped, match=r"redirect.*set \[noco\] url"):
            client().stamps([0])

        assert elsewhere.requests == []


def test_a_server_that_quotes_the_token_is_not_quoted(client, proxy, sandbox):
    proxy.inject(answers(400, json={"msg": f"Bad header {sandbox.writer_token}"}))

    with pytest.raises(Rejected, match=r"Bad header \*\*\*"):
        client().delete(1)


def test_a_token_that_was_pasted_badly_is_refused_unseen(client):
    with pytest.raises(WrongCall) as refusal:
        client(token="secret\u200bsecret")

    assert "secret" not in str(refusal.value)


def test_an_unknown_table_names_the_setting(client):
    with pytest.raises(Stopped, match="table_id"):
        client(table="nosuchtable").stamps([1])


@pytest.mark.quick
def test_a_create_has_the_32_fields_and_no_kind_sets_a_stamp():
    assert len(set(WRITABLE["create"])) == 32
    assert not {"id", "updated_by", "__nc_deleted"} & {name for names in WRITABLE.values() for name in names}
    with pytest.raises(ValueError, match="Email_Found"):
        request_row("refresh", {"phone": "1", "Email_Found": False}, Shape(1, (), {}))
