"""`doctor`'s proof that each downstream table's columns lead back to leads."""

from osmleads.config.settings import DownstreamSettings
from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import SHARED_SCHEMA
from osmleads.jobs.loading_leads import load_noco
from osmleads.onboarding.checks import Finding
from osmleads.terminal import one_line
from osmleads_core.statements import statement

KEYS = ("source_id", "domain", "email", "website")


class DownstreamMatches:
    """Asks the rules that plans use, and so takes a snapshot when it is first asked."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._is_loaded = False

    def check(self, table: DownstreamSettings) -> Finding:
        with self._workspace.connect() as connection:
            if not self._is_loaded:
                load_noco(self._workspace, connection)
                self._is_loaded = True
            query = statement(__file__, "downstream_matches", shared=SHARED_SCHEMA)
            counts = {row["key"]: row for row in connection.execute(query, {"table": table.name})}
        columns = {key: column for key in KEYS if (column := getattr(table, f"{key}_column"))}
        if not counts:
            return "ok", "It is empty."
        rows = counts["source_id"]["all_rows"]
        shares = ", ".join(
            f"{counts[key]['matching']:,} ({counts[key]['matching'] / rows:.0%}) by {column}"
            for key, column in columns.items()
        )
        told = f"Of its {rows:,} different rows, these match a lead: {shares}."
        if "source_id" in columns and not counts["source_id"]["matching"]:
            example = counts["source_id"]["example"]
            holds = f'holds values such as "{one_line(example, 60)}"' if example else "is blank"
            return "failed", (
                f"{told} {columns['source_id']} {holds}, and so protects no lead. "
                "As source_id_column, name the column with the lead's Id, or none."
            )
        if not any(counts[key]["matching"] for key in columns):
            return "warning", f"{told} Check the columns in its [[downstream]] section."
        return "ok", told
