"""From a dbt build to a frozen plan, and a person's decisions on it."""

from osmleads.planning.planner import plan

__all__ = ["plan"]
