"""Every module of tests/support is a plugin, so its fixtures reach all tests."""

from pathlib import Path

pytest_plugins = [
    f"tests.support.{module.stem}" for module in sorted((Path(__file__).parent / "support").glob("[!_]*.py"))
]
