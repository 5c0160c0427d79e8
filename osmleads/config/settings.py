"""The shape of `osmleads.toml`. A key that is not here is an error, so a typo cannot pass for a default."""

import csv
import difflib
from functools import cache
from pathlib import Path
from typing import Annotated

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationInfo,
    field_validator,
)

from osmleads.config import variables
from osmleads.dbt.rules import shipped_project
from osmleads_core.noco.shape import CONTRACT_MAPPING
from osmleads_core.sidecar.errors import WrongCall


def _beside_the_settings(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path.cwd())
    return folder / path.expanduser()


def _web_address(url: str) -> str:
    if not url.startswith(("http://", "https://")):
        raise ValueError("must begin with http:// or https://")
    return url.rstrip("/")


@cache
def country_codes() -> dict[str, str]:
    """Each code and each spelling of the seed `countries`, such as UK, with its ISO code."""
    with next((shipped_project() / "seeds").rglob("countries.csv")).open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    spellings = {
        name: row["iso2"] for row in rows for name in (row["english_name"], *row["names"].split("|"))
    }
    return spellings | {row["iso2"]: row["iso2"] for row in rows}


def _iso_code(code: str) -> str:
    meant = country_codes().get(code)
    if meant != code:
        raise ValueError(f"has {code}, which is no ISO 3166 code" + (f" (say {meant})" if meant else ""))
    return code


LocalPath = Annotated[Path, Field(strict=False), AfterValidator(_beside_the_settings)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Url = Annotated[Text, AfterValidator(_web_address)]
Variable = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
MAX_REGION_NAME = 30
RegionName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_-]*$", max_length=MAX_REGION_NAME)]
Country = Annotated[
    str, StringConstraints(pattern=r"^[A-Za-z]{2}$", to_upper=True), AfterValidator(_iso_code)
]


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, strict=True, validate_default=True, use_attribute_docstrings=True
    )

    def has_secret(self, name: str) -> bool:
        return bool(getattr(self, f"{name}_env") or getattr(self, f"{name}_file"))

    def secret_if_set(self, name: str, section: str) -> str | None:
        """A secret that is named but not there yet is no error: the token may come months later."""
        variable, file = getattr(self, f"{name}_env"), getattr(self, f"{name}_file")
        is_there = (variable and variables.is_set(variable)) or (file and file.exists())
        return self.secret(name, section) if is_there else None

    def secret(self, name: str, section: str) -> str:
        """Read only when needed, so that only `apply` asks for the API token."""
        variable, file = getattr(self, f"{name}_env"), getattr(self, f"{name}_file")
        if variable and (value := variables.secret_in(variable)):
            return value
        if file:
            return variables.secret_in_file(file, f"{section} {name}_file")
        if variable:
            raise WrongCall(
                f"The variable {variable}, which {section} {name}_env names, is not set; export it."
            )
        raise WrongCall(f"The settings name no {name}; add {name}_env or {name}_file to {section}.")


class SidecarSettings(Section):
    dir: LocalPath = Path(".osmleads/sidecar")
    """Where the embedded server keeps its data. Unused with a DSN."""
    dsn_env: Variable | None = None
    """The variable with the DSN of an external PostgreSQL, version 16 or later."""
    dsn_file: LocalPath | None = None
    """A file with that DSN."""
    analyst_dsn_env: Variable | None = None
    """With an external server: the variable with the DSN that a bare `dbt` uses."""
    analyst_dsn_file: LocalPath | None = None
    """A file with that DSN."""
    threads: int = Field(default=2, ge=1, le=64)
    """How many models dbt builds at once."""


class NocoSettings(Section):
    url: Url
    """NocoDB's address."""
    table_id: Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]+$")]
    """The lead table's id in NocoDB."""
    db_schema: Text = Field(alias="schema")
    """The lead table's schema in PostgreSQL."""
    table: Text
    """The lead table's name in PostgreSQL."""
    token_env: Variable | None = None
    """The variable with the writer's API token. Only `apply` needs it."""
    token_file: LocalPath | None = None
    """A file with that token."""
    read_dsn_env: Variable | None = None
    """The variable with the DSN of a read-only role in the lead table's database."""
    read_dsn_file: LocalPath | None = None
    """A file with that DSN."""
    meta_dsn_env: Variable | None = None
    """The variable with a read-only DSN for comments, audit and users, if they are in another database."""
    meta_dsn_file: LocalPath | None = None
    """A file with that DSN."""
    meta_schema: Text = "public"
    """The schema of NocoDB's own tables."""
    acknowledged_columns: list[Text] = []
    """Columns that may come and go without `osmleads schema accept`. A value in one protects its lead."""


class UserSettings(Section):
    scrapers: list[Text] = []
    """Emails or ids of the NocoDB users that OSM scrapers write as."""
    workflows: list[Text] = []
    """Emails or ids of the users that enrichment jobs write as."""
    shared: list[Text] = []
    """Users that several scripts, or scripts and people, write as. A user in no list counts as a person."""


class DownstreamSettings(Section):
    name: Text
    """A name for this table, which messages and reports use."""
    dsn_env: Variable | None = None
    """The variable with a read-only DSN. Without a DSN, the lead table's database is read."""
    dsn_file: LocalPath | None = None
    """A file with that DSN."""
    db_schema: Text = Field(default="public", alias="schema")
    """The table's schema."""
    table: Text
    """The table's name."""
    source_id_column: Text | None = None
    """The column with the lead's `Id`."""
    domain_column: Text | None = None
    """The column with a domain."""
    email_column: Text | None = None
    """The column with an email address."""
    website_column: Text | None = None
    """The column with a website."""
    campaign_column: Text | None = None
    """The column that marks a row as imported into a campaign."""


class RegionSettings(Section):
    geofabrik: Text | None = None
    """Geofabrik's id or path, such as `europe/monaco`. Not needed with `--file`."""
    countries: list[Country] = []
    """ISO codes of the countries whose leads are compared. Without any, the extract's boundaries give them."""
    profiles: list[Text]
    """The profiles whose businesses become leads. The first that takes one gives its category names."""
    area: Text | None = None
    """Create leads only here: in a polygon file, or in a boundary of the extract, such as `relation/1124039`."""


class SafetySettings(Section):
    min_missing_snapshots: int = Field(default=2, ge=2, le=1000)
    """Monthly snapshots that must lack an object before it is stale."""
    min_missing_days: int = Field(default=60, ge=60, le=36500)
    """Days that must have passed since it was last seen."""
    max_snapshot_age_days: int = Field(default=45, ge=1)
    """`apply` refuses deletes that rest on older data."""


class MatchingSettings(Section):
    hold_score: float = Field(default=0.8, ge=0, le=1)
    """No lead is created for an object while it has an open candidate with at least this score."""


class SamplingSettings(Section):
    tolerance: float = Field(default=0.01, gt=0, le=0.2)
    """You may decide the rest of a group once its sample shows that at most this share of it is wrong."""


class WriterSettings(Section):
    create_batch: int = Field(default=50, ge=1, le=100)
    """Rows in one POST."""
    update_batch: int = Field(default=25, ge=1, le=100)
    """Rows in one PATCH."""
    timeout_seconds: float = Field(default=30, gt=0)
    """How long one request may take."""
    retries: int = Field(default=3, ge=0, le=10)
    """Repeats of a request that is safe to repeat."""
    retry_wait_seconds: float = Field(default=0.75, ge=0)
    """The first wait before a repeat; it doubles each time."""
    requests_per_second: float = Field(default=20, gt=0)
    """The most requests sent in a second."""
    settle_seconds: float = Field(default=60, ge=0)
    """How long a write whose answer was lost may still land before it is sent again."""


class GeofabrikSettings(Section):
    base_url: Url = "https://download.geofabrik.de"
    """Where extracts are downloaded from."""
    cache_dir: LocalPath = Path(".osmleads/extracts")
    """Where downloads are kept."""
    keep_extracts: int = Field(default=2, ge=1)
    """Downloads kept for each region."""
    retries: int = Field(default=3, ge=0, le=10)
    """Repeats of a request that broke off or found the server busy."""
    retry_wait_seconds: float = Field(default=1, ge=0)
    """The first wait before a repeat; it doubles each time."""


class AlertSettings(Section):
    urls_env: Variable = "OSMLEADS_ALERT_URLS"
    """The variable with the apprise URLs that alerts go to, one to a line."""
    urls_file: LocalPath | None = None
    """A file with those URLs."""


class Settings(Section):
    dbt_project: LocalPath | None = None
    """A dbt project to use in place of the one that ships."""
    sidecar: SidecarSettings = Field(default={})  # type: ignore[assignment]
    noco: NocoSettings
    columns: dict[str, Text] = {}
    """For a table of your own: each of our fields that it has, and the title of its column."""
    users: UserSettings = UserSettings()
    downstream: list[DownstreamSettings] | None = None
    """`downstream = []`, above the first section, states that there are no downstream tables."""
    regions: dict[RegionName, RegionSettings] = {}
    safety: SafetySettings = SafetySettings()
    matching: MatchingSettings = MatchingSettings()
    sampling: SamplingSettings = SamplingSettings()
    writer: WriterSettings = WriterSettings()
    alerts: AlertSettings = AlertSettings()
    geofabrik: GeofabrikSettings = Field(default={})  # type: ignore[assignment]

    @field_validator("columns")
    @classmethod
    def _each_field_has_its_column(cls, columns: dict[str, str]) -> dict[str, str]:
        for field, title in columns.items():
            if field not in CONTRACT_MAPPING:
                close = difflib.get_close_matches(field, CONTRACT_MAPPING, 1)
                raise ValueError(
                    f"has {field}, which is none of our fields" + "".join(f" (say {c})" for c in close)
                )
            if list(columns.values()).count(title) > 1:
                raise ValueError(f"gives the column of {field} to another field too")
        if columns and not (
            "name" in columns and ("osm_url" in columns or {"osm_type", "osm_id"} <= set(columns))
        ):
            raise ValueError("must name the columns for name and osm_url")
        return columns

    @field_validator("downstream")
    @classmethod
    def _each_table_can_match(
        cls, tables: list[DownstreamSettings] | None
    ) -> list[DownstreamSettings] | None:
        names = [table.name for table in tables or []]
        for table in tables or []:
            if names.count(table.name) > 1:
                raise ValueError(f"has two tables named {table.name}")
            if not (
                table.source_id_column or table.domain_column or table.email_column or table.website_column
            ):
                raise ValueError(f"names no source id, domain, email or website column for {table.name}")
        return tables

    @field_validator("regions")
    @classmethod
    def _each_region_has_its_schema(cls, regions: dict[str, RegionSettings]) -> dict[str, RegionSettings]:
        if len({name.replace("-", "_") for name in regions}) < len(regions):
            raise ValueError("has two names that differ only in - and _")
        return regions
