"""osmleads.toml as people type and save it."""

import pytest

from osmleads.cli import main
from osmleads.config.settings_file import read_settings
from osmleads_core.sidecar.errors import WrongCall

pytestmark = pytest.mark.quick

SETTINGS = """# Société
[noco]
url = "https://noco.example/"
table_id = "m1"
schema = "public"
table = "Café Leads"

[regions.monaco]
countries = ["mc"]
profiles = ["luxeillum"]
"""
TOKEN = "hunter2Ab" + "x" * 31
DSN = "postgresql://reader:hunter2@db.example/leads"


@pytest.fixture
def complaint_about(tmp_path, capsys):
    def complain(text):
        (tmp_path / "osmleads.toml").write_text(text, encoding="utf-8")
        assert main(["--config", str(tmp_path / "osmleads.toml"), "review", "1", "--json"]) == 2
        return "".join(capsys.readouterr())

    return complain


def with_noco(line):
    return SETTINGS.replace("[noco]", f"[noco]\n{line}")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_gives_the_same_settings(tmp_path, encoding, line_end):
    (tmp_path / "osmleads.toml").write_bytes(SETTINGS.replace("\n", line_end).encode(encoding))

    settings = read_settings(tmp_path / "osmleads.toml")

    assert (settings.noco.url, settings.noco.table) == ("https://noco.example", "Café Leads")
    assert settings.regions["monaco"].countries == ["MC"]
    assert settings.sidecar.dir == tmp_path / ".osmleads" / "sidecar"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "noco is missing"),
        (SETTINGS.replace('table_id = "m1"', ""), "noco.table_id is missing"),
        (SETTINGS.replace("table_id", "tabel_id"), "did you mean table_id?"),
        (SETTINGS.replace("profiles", "profile"), "did you mean profiles?"),
        (SETTINGS.replace("[regions.", "[region."), "did you mean regions?"),
        (SETTINGS.replace("regions.monaco", 'regions."Mon aco"'), "is no region name"),
        (SETTINGS.replace('"mc"', '"Monaco"'), "two-letter ISO codes"),
        (SETTINGS.replace('"mc"', '"uk"'), "has UK, which is no ISO 3166 code (say GB)"),
        (SETTINGS.replace('"mc"', '"XK", "ZZ"'), "has ZZ, which is no ISO 3166 code;"),
        (SETTINGS.replace("https://", ""), "must begin with http"),
        (SETTINGS + "downstream = []", "move it above the first section"),
        (SETTINGS + "[safety]\nmin_missing_days = 59", "greater than or equal to 60"),
        (SETTINGS + '[safety]\nmin_missing_days = "90"', "should be a valid integer"),
        (SETTINGS.replace('"m1"', "“m1”"), "curly quotes"),
        (SETTINGS.replace('= "m1"', '=\u00a0"m1"'), "no-break"),
        (with_noco(r'token_file = "C:\secrets\token"'), "single quotes"),
        (SETTINGS.replace('"m1"', "m1"), "line 4"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(complaint_about, text, words):
    assert words in complaint_about(text)


@pytest.mark.parametrize(
    "line",
    [
        f'token = "{TOKEN}"',
        f'token_env = "{TOKEN}"',
        f'token_file = "{TOKEN}"',
        f"token_env = {TOKEN}",
        f'read_dsn = "{DSN}"',
        f'read_dsn_env = "{DSN}"',
        f'read_dsn_file = "{DSN}"',
        'read_dsn_file = "host=db.example password=hunter2"',
        f'acknowledged_columns = "{DSN}"',
        DSN,
    ],
)
def test_a_secret_in_the_wrong_place_is_refused_and_never_echoed(complaint_about, line):
    complaint = complaint_about(with_noco(line))

    assert "osmleads.toml" in complaint
    assert "hunter2" not in complaint


def test_a_variable_may_name_the_file_that_holds_its_secret(tmp_path, monkeypatch):
    (tmp_path / "osmleads.toml").write_text(with_noco('token_env = "SOME_TOKEN"'), encoding="utf-8")
    (tmp_path / "token").write_text(f"{TOKEN}\r\n", encoding="utf-8-sig")
    noco = read_settings(tmp_path / "osmleads.toml").noco
    monkeypatch.setenv("SOME_TOKEN", "")
    assert noco.secret_if_set("token", "[noco]") is None

    monkeypatch.setenv("SOME_TOKEN_FILE", str(tmp_path / "token"))
    assert noco.secret_if_set("token", "[noco]") == TOKEN

    monkeypatch.setenv("SOME_TOKEN_FILE", TOKEN * 200)
    with pytest.raises(WrongCall, match="SOME_TOKEN_FILE names no file") as refusal:
        noco.secret("token", "[noco]")
    assert "hunter2" not in str(refusal.value)
