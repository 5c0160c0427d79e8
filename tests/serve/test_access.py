"""Who gets an answer, and what a bad request gets."""

import httpx
import pytest

from benchmarks.served.running import served
from osmleads.serve.access import Access
from osmleads.serve.addresses import resolve
from osmleads.serve.app import create_app
from tests.serve.conftest import ORIGIN, PROXY_SECRET, SECRET


def test_only_the_secret_our_host_and_our_origin_are_let_in(desk, ann):
    stranger = ann.client.application.test_client()
    [row] = ann.rows("delete")
    decision = {"decisions": [{"table": "action", "id": row["id"], "seen": 0, "answer": "accept"}]}

    refused = [
        stranger.get("/"),
        stranger.get("/?secret=wröng"),
        stranger.get("/api/groups"),
        stranger.post("/api/decisions", json=decision, headers={"Origin": ORIGIN}),
        ann.client.get(f"/?secret={SECRET}", headers={"Host": "rebound.example"}),
        ann.client.post("/api/decisions", json=decision),
        ann.client.post("/api/decisions", json=decision, headers={"Origin": "http://localhost:8080"}),
        ann.client.get("/api/groups", headers={"Origin": "null"}),
        ann.client.get("/api/decisions"),
    ]

    assert [response.status_code for response in refused] == [403, 403, 403, 403, 400, 403, 403, 403, 405]
    assert desk.decisions() == {}
    signed_in = stranger.get(f"/?secret={SECRET}")
    assert "HttpOnly" in signed_in.headers["Set-Cookie"]
    assert SECRET not in signed_in.location + stranger.get("/").text


def test_a_get_cannot_write(desk, ann):
    desk.town.sql("""
        create or replace function ledger.successor(of_plan bigint) returns bigint language sql
        as 'insert into ledger.page_download values (1, 1, 1) returning 1'
    """)

    assert "read-only transaction" in ann.client.get("/api/list?kind=delete").text


def test_a_bad_request_is_refused_with_its_cause(desk, ann):
    def send(body, content_type="application/json"):
        return ann.client.post(
            "/api/decisions", data=body, content_type=content_type, headers={"Origin": ORIGIN}
        )

    [row] = ann.rows("delete")
    for response, status, words in [
        (send("x" * 70_000), 413, "64 kB at most"),
        (send("{"), 400, "Invalid JSON"),
        (send(b'{"decisions": "\xff"}'), 400, "Invalid JSON"),
        (send("a=1", "application/x-www-form-urlencoded"), 400, "send JSON"),
        (ann.send([row], "maybe"), 400, "decisions.0.answer"),
        (ann.send([row | {"id": 2**63}], "accept"), 400, "decisions.0.id"),
        (ann.send([row | {"id": 10**9}], "accept"), 400, "There is no change 1000000000"),
        (ann.send([row] * 201, "reject"), 400, "at most 200"),
        (ann.send([row] * 2, "reject"), 400, "named twice"),
        (ann.send([row], "replaced"), 400, "cannot have a new tenant"),
        (ann.post("draw", kind="delete", accept=True), 409, "never decided on a sample"),
        (ann.client.get("/api/list?kind=a%00"), 400, "kind is wrong"),
        (ann.client.get("/api/list?kind=match&min_score=nan"), 400, "min_score is wrong"),
        (ann.client.get("/api/find?text=" + "x" * 600), 400, "at most 500"),
        (ann.client.get("/api/story?text=999999"), 422, "There is no lead 999999"),
        (ann.client.get("/osmleads.toml"), 404, "no such page"),
    ]:
        assert (response.status_code, response.mimetype, words in response.text) == (
            status,
            "text/plain",
            True,
        )
    assert desk.decisions() == {}


def test_behind_a_proxy_each_decision_bears_the_name_in_its_header(desk, ann):
    public = "https://review.example.org"
    access = Access(SECRET, by=None, public_url=f"{public}/leads", user_header="X-Forwarded-User")
    client = create_app(desk.town.workspace, access).test_client()
    client.get(f"/?secret={SECRET}", base_url=public)
    decision = {"table": "action", "id": ann.rows("delete")[0]["id"], "seen": 0, "answer": "reject"}

    def send(**headers):
        headers = {"Origin": public} | {name.replace("_", "-"): value for name, value in headers.items()}
        return client.post("/api/decisions", json={"decisions": [decision]}, headers=headers, base_url=public)

    assert access.first_url(1) == f"{public}/leads/?secret={SECRET}"
    assert "must name the user in X-Forwarded-User" in send().text
    assert send(X_Forwarded_User="Zoë".encode().decode("latin-1")).status_code == 200
    assert desk.town.sql("select decided_by from ledger.action_decision") == [{"decided_by": "Zoë"}]


@pytest.mark.parametrize(
    ("public_url", "origin"),
    [
        ("https://Review.Example.org:443/leads", "https://review.example.org"),
        ("http://review.example.org:80", "http://review.example.org"),
        ("https://[fd00::1]:8443/", "https://[fd00::1]:8443"),
    ],
)
def test_with_the_proxys_secret_only_the_public_page_may_ask(story, public_url, origin):
    access = Access(PROXY_SECRET, by=None, public_url=public_url, user_header="X-User", is_from_proxy=True)
    client = create_app(story.town.workspace, access).test_client()
    host = origin.partition("//")[2]

    def status(host, origin):
        headers = {"Host": host, "Origin": origin, "X-User": "Ann", "X-Osmleads-Proxy-Secret": PROXY_SECRET}
        return client.get("/api/latest", headers=headers).status_code

    other_scheme = f"{'http' if origin.startswith('https') else 'https'}://{host}"
    assert [status(host, origin), status(host, other_scheme), status("localhost", ORIGIN)] == [200, 403, 403]


def test_off_loopback_one_name_for_all_still_needs_the_addresses_secret(story):
    access = Access(SECRET, by="Ann", public_url=ORIGIN, address=resolve("0.0.0.0"))
    client = create_app(story.town.workspace, access).test_client()

    assert client.get("/", headers={"X-Osmleads-Proxy-Secret": SECRET}).status_code == 403
    assert [client.get(url).status_code for url in (access.first_url(1), "/")] == [303, 200]


def test_it_runs_on_loopback_without_token_or_lead_table_and_a_restart_loses_nothing(desk, ann, story):
    noco = {
        key: value for key, value in desk.town.settings["noco"].items() if not key.endswith(("_file", "_env"))
    }
    desk.town.settings["noco"] = noco
    desk.town.configure()
    options = ("--by", "Ann", "--secret-file", desk.town.folder / "secret")
    decision = {"table": "action", "id": ann.rows("delete")[0]["id"], "seen": 0, "answer": "reject"}

    with httpx.Client(trust_env=False) as client:
        with served(desk.town.config, *options) as (url, process):
            [listener] = [each.laddr for each in process.net_connections() if each.status == "LISTEN"]
            origin = f"http://127.0.0.1:{listener.port}"
            client.get(url)
            client.post(f"{origin}/api/decisions", json={"decisions": [decision]}, headers={"Origin": origin})
            process.kill()
        with served(desk.town.config, *options, "--port", listener.port):
            latest = client.get(f"{origin}/api/latest").json()
            told = client.get(f"{origin}/api/story", params={"text": story.leads["Blue Door"]}).text
            taken = desk.town.run("serve", "--by", "Ben", "--port", listener.port)

    assert listener.ip == "127.0.0.1"
    assert [row["values"][2] for row in latest["rows"]] == ["Gone Fishing"]
    assert "from our last copy" in told
    assert (taken.exit_code, "give another --port" in taken.stderr) == (1, True)
    assert (desk.town.folder / "secret").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], "exactly one of"),
        (["--by", "NAME"], "placeholder"),
        (["--user-header", "X-User"], "--public-url"),
        (["--by", "Ann", "--public-url", "review.example.org"], "such as https://"),
        (["--by", "Ann", "--public-url", "https://review.example.org:99999"], "such as https://"),
        (["--by", "Ann", "--host", "0.0.0.0"], "--public-url"),
        (["--by", "Ann", "--host", "::"], "--public-url"),
        (["--by", "Ann", "--host", ""], "no IP address"),
        (["--user-header", "X_User", "--public-url", ORIGIN], "hyphens"),
        (["--user-header", "x-osmleads-proxy-secret", "--public-url", ORIGIN], "names the user"),
    ],
)
def test_a_wrong_call_is_refused(story, options, words):
    ran = story.town.run("serve", *options)

    assert (ran.exit_code, words in ran.stderr) == (2, True)


@pytest.mark.parametrize(
    ("secret", "options", "words"),
    [
        ("", [], "Set OSMLEADS_PROXY_SECRET"),
        (PROXY_SECRET[1:], [], "32 to 200 random"),
        ("changeme" * 4, [], "32 to 200 random"),
        ("${SERVICE_PASSWORD_64_OSMLEADS_PROXY}", [], "32 to 200 random"),
        (PROXY_SECRET, ["--secret-file", "unused"], "leave out --secret-file"),
    ],
)
def test_off_loopback_a_user_header_needs_a_strong_proxy_secret(story, monkeypatch, secret, options, words):
    monkeypatch.setenv("OSMLEADS_PROXY_SECRET", secret)

    ran = story.town.run(
        "serve", "--host", "0.0.0.0", "--public-url", ORIGIN, "--user-header", "X-User", *options
    )

    assert (ran.exit_code, words in ran.stderr) == (2, True)
    assert not secret or secret not in ran.stderr


def test_an_address_that_the_machine_does_not_have_is_named(story):
    ran = story.town.run("serve", "--by", "Ann", "--host", "192.0.2.1", "--public-url", ORIGIN)

    assert (ran.exit_code, "cannot listen on 192.0.2.1" in ran.stderr) == (1, True)
