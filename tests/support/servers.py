"""A real PostgreSQL for each test process, and the public data sets that lie beside the checkout."""

import itertools
import os
import shutil
from pathlib import Path

import psycopg
import pytest
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict

from osmleads_core.sidecar.server import ANALYST, EmbeddedServer

THROWAWAY = {"fsync": "off", "full_page_writes": "off", "shared_buffers": "256MB"}


class Postgres(EmbeddedServer):
    _numbers = itertools.count(1)

    def create_database(self, template=None, locale=None):
        """A new database's DSN. `template` is a DSN or a name; `locale` is "C" or ICU's, as "tr-TR"."""
        name = f"test_{next(self._numbers)}"
        statement = sql.SQL("create database {} template {}").format(
            sql.Identifier(name), sql.Identifier(_name_of(template or "template0"))
        )
        if locale in ("C", "POSIX", "C.UTF-8"):
            statement += sql.SQL(" locale_provider libc locale {}").format(locale)
        elif locale:
            statement += sql.SQL(" locale_provider icu icu_locale {}").format(locale.partition(".")[0])
        self._run(statement, f"grant create on database {name} to {ANALYST}")
        return self.dsn(name)

    def drop_database(self, dsn):
        self._run(sql.SQL("drop database if exists {} (force)").format(sql.Identifier(_name_of(dsn))))

    def _run(self, *statements):
        with psycopg.connect(self.dsn("postgres"), autocommit=True) as connection:
            for statement in statements:
                connection.execute(statement)


def _name_of(database):
    return conninfo_to_dict(database)["dbname"] if "=" in database or "://" in database else database


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    server = Postgres(tmp_path_factory.mktemp("postgres"), settings=THROWAWAY)
    server.start()
    yield server
    server.stop()
    shutil.rmtree(server.dir)


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[3] / "shared" / "data"
    if not folder.is_dir():
        reason = f"The real extracts and labelled places are not in {folder}."
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    return folder
