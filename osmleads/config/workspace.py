"""A settings file and the sidecar that it names: what every command starts from."""

import os
from functools import cached_property
from pathlib import Path

from osmleads.config.settings import RegionSettings, Settings
from osmleads.config.settings_file import read_settings, settings_path
from osmleads.dbt.rules import Rules, prepare_rules
from osmleads_core.sidecar.connection import Connection, connect
from osmleads_core.sidecar.errors import WrongCall
from osmleads_core.sidecar.migrate import migrate


class Workspace:
    def __init__(self, config: str | os.PathLike[str] | None = None) -> None:
        self.path: Path = settings_path(config)
        self.settings: Settings = read_settings(self.path)

    @property
    def folder(self) -> Path:
        return self.path.parent

    @property
    def is_embedded(self) -> bool:
        return not self.settings.sidecar.has_secret("dsn")

    @cached_property
    def rules(self) -> Rules:
        return prepare_rules(self.settings.dbt_project, self.folder / "seeds")

    def review_folder(self, name: str) -> Path:
        return self.folder / "reviews" / name

    def region(self, name: str) -> RegionSettings:
        regions = self.settings.regions
        if name not in regions:
            known = f"it has {', '.join(sorted(regions))}" if regions else "it has none yet"
            raise WrongCall(f"{self.path} has no region {name} ({known}); see `osmleads region add`.")
        return regions[name]

    def sidecar_dsn(self) -> str:
        """Starts the embedded server if it is the one in use."""
        if not self.is_embedded:
            return self.settings.sidecar.secret("dsn", "[sidecar]")
        from osmleads_core.sidecar.server import EmbeddedServer

        server = EmbeddedServer(self.settings.sidecar.dir)
        server.start()
        return server.dsn()

    def connect(self) -> Connection:
        """A connection to a migrated sidecar whose copy of the settings is current."""
        dsn = self.sidecar_dsn()
        connection = connect(dsn)
        try:
            migrate(connection, dsn)
            publish_settings(connection, self.settings)
        except BaseException:
            connection.close()
            raise
        return connection


def publish_settings(connection: Connection, settings: Settings) -> None:
    """The models read the settings from `raw`, so an analyst's build sees what a plan sees."""
    downstream = settings.downstream
    wanted = {
        "noco_table_id": settings.noco.table_id,
        "min_missing_snapshots": settings.safety.min_missing_snapshots,
        "min_missing_days": settings.safety.min_missing_days,
        "hold_score": settings.matching.hold_score,
        "downstream_tables": None if downstream is None else [table.name for table in downstream],
        "scraper_users": [user.lower() for user in settings.users.scrapers],
        "workflow_users": [user.lower() for user in settings.users.workflows],
        "shared_users": [user.lower() for user in settings.users.shared],
    }
    columns, values = ", ".join(wanted), ", ".join(f"excluded.{name}" for name in wanted)
    written = connection.execute(
        f"""
        insert into raw.setting as setting ({columns}) values ({", ".join(f"%({name})s" for name in wanted)})
        on conflict (only_row) do update set ({columns}) = ({values})
        where setting is distinct from excluded
        """,
        wanted,
    )
    if written.rowcount:
        # Else the planner takes its one row for hundreds, in every query that joins it.
        connection.execute("analyze raw.setting")
    with connection.cursor() as cursor:
        cursor.executemany(
            """
            insert into raw.region_setting as region values (%s, %s, %s)
            on conflict (region_id) do update set countries = excluded.countries, profiles = excluded.profiles
            where region is distinct from excluded
            """,
            [(name, region.countries, region.profiles) for name, region in sorted(settings.regions.items())],
        )
