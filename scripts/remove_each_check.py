"""Takes each of the twelve safety checks out of the SQL in turn, and shows a test that then fails.

Run it from the checkout: python scripts/remove_each_check.py. It changes the function in a test database only.
"""

import re
import sys
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

TESTS = "tests/safety/test_checks.py"
# The model's answers were computed before the change, so this one would fail for any change at all.
LEFT_OUT = "not agree_on_every_row"
DEFINITION = "select pg_get_functiondef('ops_shared.lead_safety'::regproc) as sql"
CHECK = re.compile(r"'(\w+)' as safety_check,.*?from \1\b", re.DOTALL)


class Mutations:
    def __init__(self) -> None:
        self.town: Any = None
        self.caught: dict[str, str | None] = {}

    def pytest_runtest_call(self, item: pytest.Function) -> None:
        self.town = item.funcargs["story_town"]

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if failing := self._first_failure(session.items):
            pytest.exit(f"{failing} fails with all checks in place.")
        (definition,) = (row["sql"] for row in self.town.sql(DEFINITION))
        for check in CHECK.finditer(definition):
            self.town.sql(f"{definition[: check.end()]} where false{definition[check.end() :]}")
            self.caught[check[1]] = self._first_failure(session.items)
        return True

    @staticmethod
    def _first_failure(items: list[pytest.Item]) -> str | None:
        for item in items:
            # Naming a next test keeps the module's story alive.
            following = items[1] if item is items[0] else items[0]
            if any(report.failed for report in runtestprotocol(item, log=False, nextitem=following)):
                return item.name
        return None


def main() -> int:
    mutations = Mutations()
    pytest.main([TESTS, "-k", LEFT_OUT, "-qq", "--tb=no", "-p", "no:cacheprovider"], plugins=[mutations])
    for check, test in mutations.caught.items():
        print(f"without {check:<17} {f'{test} fails' if test else 'NO TEST FAILS'}")
    return 0 if len(mutations.caught) == 12 and all(mutations.caught.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
