import json

import pytest

from osmleads.cli import main


class Newcomer:
    """Someone in an empty folder, with none of osmleads' variables set."""

    def __init__(self, folder, capsys):
        self.config = folder / "osmleads.toml"
        self.capsys = capsys

    def says(self, *arguments, exit_code=0):
        code = main(arguments)
        said = "".join(self.capsys.readouterr())
        assert code == exit_code, said
        return said

    def json(self, *arguments, exit_code=0):
        code = main([*arguments, "--json"])
        said = self.capsys.readouterr()
        assert code == exit_code, said
        return json.loads(said.out)

    def findings(self, *arguments, exit_code=0):
        checks = self.json("doctor", *arguments, exit_code=exit_code)["checks"]
        return {check["name"]: f"{check['status']}: {check['message']}" for check in checks}

    def edit(self, old, new):
        assert old in self.config.read_text()
        self.config.write_text(self.config.read_text().replace(old, new))


@pytest.fixture
def newcomer(postgres, tmp_path, capsys, monkeypatch):
    for variable in ("CONFIG", "READ_DSN", "NOCO_TOKEN", "SIDECAR_DSN", "ANALYST_DSN", "ALERT_URLS"):
        monkeypatch.delenv(f"OSMLEADS_{variable}", raising=False)
    monkeypatch.chdir(tmp_path)
    sidecar = postgres.create_database()
    monkeypatch.setenv("SIDECAR", sidecar)
    yield Newcomer(tmp_path, capsys)
    postgres.drop_database(sidecar)
