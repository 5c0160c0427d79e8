import pytest

from osmleads_core.sidecar import conda
from osmleads_core.sidecar.errors import Failed

pytestmark = pytest.mark.quick


def test_an_interrupted_install_starts_afresh_and_a_finished_one_is_kept(tmp_path):
    folder = tmp_path / "tool"

    def interrupted():
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        conda.install_once(folder, interrupted)
    conda.install_once(folder, (folder / "whole").touch)
    conda.install_once(folder, interrupted)

    assert (folder / "whole").exists()
    assert not (folder / "half").exists()


def test_a_channel_without_the_package_gets_a_sentence(tmp_path, monkeypatch):
    (tmp_path / "channel").mkdir()
    monkeypatch.setenv("OSMLEADS_CONDA_CHANNEL", (tmp_path / "channel").as_uri())

    with pytest.raises(Failed, match=r"Cannot install postgresql=18 .*name a mirror"):
        conda.install("postgresql", ["postgresql=18"], cache=tmp_path)

    assert not (tmp_path / "postgresql" / conda.COMPLETE).exists()


def test_a_cache_that_cannot_be_made_gets_a_sentence(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("OSMLEADS_CACHE_DIR", str(tmp_path / "file"))

    with pytest.raises(Failed, match="set OSMLEADS_CACHE_DIR"):
        conda.install("postgresql", ["postgresql=18"])
