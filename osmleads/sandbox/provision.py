"""Furnishes a new sandbox: roles, users, the lead table and a downstream table."""

from typing import Any

import httpx
import psycopg
from psycopg import sql

from osmleads.onboarding.grants import meta_grants
from osmleads.sandbox.client import call
from osmleads.sandbox.state import NOCO_DATABASE, NOCO_ROLE, READ_ROLE, Sandbox
from osmleads_core.noco.contract import COLUMNS, VIRTUAL_COLUMN
from osmleads_core.sidecar.server import OWNER
from osmleads_core.statements import statement

ADDED_BY_SERVER = {"id", "created_at", "updated_at", "created_by", "updated_by", "nc_order"}
# This version has no Deleted type, and a Meta column makes every bulk PATCH fail silently.
STAND_IN_TYPES = {"Deleted": "Checkbox", "Meta": "JSON"}


def create_database(sandbox: Sandbox) -> None:
    """Start from nothing, also where an earlier attempt was interrupted."""
    with psycopg.connect(sandbox.noco_database.dsn("postgres"), autocommit=True) as connection:
        connection.execute(f"drop database if exists {NOCO_DATABASE} (force)")
        connection.execute(f"drop role if exists {NOCO_ROLE}, {READ_ROLE}")
        for role_command, password in (
            (f"alter role {OWNER}", sandbox.admin_password),
            (f"create role {NOCO_ROLE} login", sandbox.noco_password),
            (f"create role {READ_ROLE} login", sandbox.read_password),
        ):
            connection.execute(sql.SQL(role_command + " password {}").format(password))
        connection.execute(f"alter role {READ_ROLE} set default_transaction_read_only = on")
        connection.execute(f"create database {NOCO_DATABASE} owner {NOCO_ROLE}")
        connection.execute(f"revoke temporary on database {NOCO_DATABASE} from public")


def create_users_and_tables(sandbox: Sandbox) -> None:
    with httpx.Client(base_url=sandbox.noco_url, timeout=120, trust_env=False) as http:

        def post(session: str, path: str, body: object) -> Any:
            return call(http, "POST", path, json=body, headers={"xc-auth": session})

        def join(email: str) -> tuple[str, str, str]:
            login = {"email": email, "password": sandbox.login_password}
            session = call(http, "POST", "/api/v1/auth/user/signup", json=login)["token"]
            http.cookies.clear()
            user = call(http, "GET", "/api/v1/auth/user/me", headers={"xc-auth": session})
            return session, user["id"], post(session, "/api/v1/tokens", {"description": "sandbox"})["token"]

        # The first user owns the server.
        owner, sandbox.person_id, sandbox.person_token = join(sandbox.person_email)
        _, sandbox.writer_id, sandbox.writer_token = join(sandbox.writer_email)
        _, sandbox.scraper_id, sandbox.scraper_token = join(sandbox.scraper_email)
        post(owner, "/api/v1/app-settings", {"invite_only_signup": True})

        sandbox.noco_base_id = post(owner, "/api/v2/meta/bases", {"title": "Leads"})["id"]
        base = f"/api/v2/meta/bases/{sandbox.noco_base_id}"
        for email in (sandbox.writer_email, sandbox.scraper_email):
            post(owner, f"{base}/users", {"email": email, "roles": "editor"})
        named = {"title": "Scraper Leads", "table_name": "Scraper Leads"}
        table = post(owner, f"{base}/tables", named | {"columns": lead_columns()})
        virtual = {"title": VIRTUAL_COLUMN.title, "uidt": VIRTUAL_COLUMN.ui_type}
        post(owner, f"/api/v2/meta/tables/{table['id']}/columns", virtual)
    sandbox.noco_table = table["table_name"]
    _create_downstream_and_grant(sandbox)
    sandbox.noco_table_id = table["id"]


def imitate_row_meta(sandbox: Sandbox) -> None:
    """Only NocoDB's own updates are stamped: a script's SQL leaves no trace in production either."""
    update = f"before update on {sandbox.noco_relation}"
    by_nocodb = f"when (session_user = '{NOCO_ROLE}')"
    with psycopg.connect(sandbox.noco_admin_dsn) as connection:
        connection.execute(statement(__file__, "row_meta"), {})
        connection.execute(
            f"""
            create or replace trigger note_sent_columns {update} for each statement {by_nocodb}
                execute function note_sent_columns();
            create or replace trigger stamp_row_meta {update} for each row {by_nocodb}
                execute function stamp_row_meta('{sandbox.noco_table_id}')
            """
        )


def let_the_read_role_see_nocodb(sandbox: Sandbox) -> None:
    with psycopg.connect(sandbox.noco_admin_dsn) as connection:
        connection.execute("".join(meta_grants(READ_ROLE, "public").values()))


def lead_columns() -> list[dict[str, str]]:
    return [
        {
            "title": column.title,
            "column_name": column.name,
            "uidt": STAND_IN_TYPES.get(column.ui_type, column.ui_type),
        }
        for column in COLUMNS
        if column.name not in ADDED_BY_SERVER
    ]


def _create_downstream_and_grant(sandbox: Sandbox) -> None:
    with psycopg.connect(sandbox.noco_admin_dsn) as connection:
        connection.execute(
            statement(
                __file__,
                "downstream_and_grants",
                leads=sandbox.noco_relation,
                downstream=sandbox.downstream_relation,
                read_role=READ_ROLE,
            ),
            {},
        )
