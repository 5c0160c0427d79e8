"""What became of each region of a `run`, and that in words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from osmleads.planning.summary_text import describe_coverage, plan_counts


@dataclass
class RegionRun:
    outcome: str = "failed"
    """planned, reported, skipped, refused or failed."""
    exit_code: int = 0
    error: str | None = None
    yearly_loads: list[dict[str, Any]] = field(default_factory=list)
    load: dict[str, Any] | None = None
    plan: dict[str, Any] | None = None
    seconds: float = 0

    def in_a_line(self) -> str:
        if self.plan is None:
            return f"{self.outcome}: {self.error}"
        title = "report" if self.plan["plan_id"] is None else f"plan {self.plan['plan_id']}"
        files = f"; see {self.plan['out']}" if "out" in self.plan else ""
        return f"{title}, data of {self.plan['data_time'][:10]}: {plan_counts(self.plan)}{files}"


def describe_run(result: Mapping[str, Any]) -> str:
    runs = {region: RegionRun(**run) for region, run in result["regions"].items()}
    width = max(map(len, runs))
    lines = []
    for region, run in runs.items():
        lines.append(f"{region:<{width}}  {run.in_a_line()}")
        # Regions can share leads, so their coverages have no sum.
        lines += describe_coverage(run.plan["coverage"]) if run.plan and run.outcome == "reported" else []
    return "\n".join(lines)
