"""What the demo walks through: a place, its extracts, and what others do to the lead table meanwhile."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from osmleads.demo.legacy.table import LegacyTable

EXTRACTS_FOLDER = "demo-extracts"


class Story(Protocol):
    region: str
    title: str
    # Equal for two runs on the same data.
    fingerprint: str

    def settings(self) -> dict[str, dict[str, object]]:
        """The sections to add to the sandbox's settings."""

    def extracts(self, folder: Path) -> Sequence[Path]:
        """Oldest first."""

    def play_others(self, table: LegacyTable, month: int) -> None:
        """What scrapers, workflows and people do before this month's run. The first month is 0."""
