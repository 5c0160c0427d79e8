"""What the images repeat of the code. `make check-containers` builds and runs them."""

from pathlib import Path

import pytest

from osmleads_core.sidecar.server import MAJOR_VERSION
from osmleads_core.sidecar.tuning import settings_for

pytestmark = pytest.mark.quick

ROOT = Path(__file__).parents[2]


def test_the_sidecar_has_the_version_of_the_pg_dump_in_the_image():
    assert f"ARG POSTGRES=postgres:{MAJOR_VERSION}-" in (ROOT / "Dockerfile").read_text()


def test_the_sidecar_is_tuned_like_the_embedded_server():
    lines = (ROOT / "deploy" / "sidecar" / "postgresql.conf").read_text().splitlines()

    assert {f"{name} = {value}" for name, value in settings_for(8192, 4).items()} <= set(lines)
