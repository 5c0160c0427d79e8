"""Every module of tests/support is a plugin, so its fixtures reach all tests."""

import functools
import gc
import os
import ssl
from pathlib import Path

# With dbt and Dagster imported, each full collection scans millions of objects.
gc.set_threshold(50_000)
# No test reads dbt's debug log.
os.environ["DBT_LOG_LEVEL_FILE"] = "none"
# Each httpx client would read all certificates again, and the tests make thousands of clients.
ssl.create_default_context = functools.cache(ssl.create_default_context)

pytest_plugins = [
    f"tests.support.{module.stem}" for module in sorted((Path(__file__).parent / "support").glob("[!_]*.py"))
]
