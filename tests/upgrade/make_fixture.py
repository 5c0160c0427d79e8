"""Makes a folder of tests/upgrade again, with the code of that release and a real NocoDB.

    python tests/upgrade/make_fixture.py 29cbe5a

It needs the git history. The script unpacks that commit and runs itself there, so every import below is of
that release and must not follow a later rearrangement.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

HERE = Path(__file__).resolve().parent
WORDS = ("Amber", "Birch", "Cedar", "Delta", "Ember", "Fjord", "Grove", "Heron", "Ivory", "Juniper")

# `update of` fires for each column that was sent, changed or not, as production's NocoDB stamps them.
STAMP_ROW_META = """
create function stamp() returns trigger language plpgsql as $$
begin
    new.nc_row_meta := coalesce(new.nc_row_meta::jsonb, '{}') || jsonb_build_object(
        tg_argv[0], jsonb_build_object(
            'modifiedBy', new.updated_by, 'modifiedTime', to_char(new.updated_at, 'YYYY-MM-DD HH24:MI:SS+00:00')
        )
    );
    return new;
end $$;
do $$
declare field record;
begin
    for field in
        select columns.id, column_name, table_name
        from nc_columns_v2 as columns join nc_models_v2 as models on models.id = fk_model_id
        where columns.system is not true and column_name not in ('', 'id', 'nc_row_meta')
            and to_regclass(quote_ident(table_name)) is not null
    loop
        execute format(
            'create trigger %I before update of %I on %I for each row execute function stamp(%L)',
            field.id, field.column_name, field.table_name, field.id
        );
    end loop;
end $$
"""
# What osmleads reads of NocoDB's database, without its passwords and tokens.
COPY_NOCO = """
create schema noco;
create table noco.leads as select * from {leads};
alter table noco.leads add primary key (id);
create table noco.saas_leads as select * from saas_leads;
create table noco.nc_comments as select * from nc_comments;
create table noco.nc_audit_v2 as select * from nc_audit_v2 where op_type like 'DATA%';
create table noco.nc_users_v2 as select id, email from nc_users_v2;
create table noco.nc_models_v2 as select id, base_id, title, table_name from nc_models_v2;
create table noco.nc_columns_v2 as select id, base_id, fk_model_id, title, column_name, uidt from nc_columns_v2
"""
PLANET_CHANGES = """<osmChange version="0.6"><delete>
<node id="2" version="2" timestamp="2026-01-20T00:00:00Z" lat="43.05" lon="7.065"/>
</delete></osmChange>"""


def tell_story(town):
    """Returns the ids of its leads and plans by their fate."""
    by, noco = ("--by", "tester"), town.table

    def lead(name_of_object, name, **tags):
        return town.scraped_lead(town.add(name_of_object, name=name, **tags))

    def namesake(name_of_object, name):
        town.add(name_of_object, name=name, addr__city="Monaco")
        place = town.objects[name_of_object]
        position = json.dumps({"latitude": place.lat, "longitude": place.lon})
        return town.lead(source="gmaps", name=name, city="Monaco", country_code="mc", raw_json=position)

    def decide(plan, subject, *options):
        [action] = plan.actions_for(subject)
        town.must("approve", plan.id, *by, "--id", action["id"], *options)

    leads = {
        "refreshed": lead("n1", "Blue Door", phone="+377 93 00 00 01"),
        "deleted": lead("n2", "Last Orders"),
        "edited": lead("n3", "Kept By Hand", phone="+377 93 00 00 03"),
        "delete_rejected": lead("n4", "Second Thoughts"),
        "detached": lead("n5", "Wrong Door"),
        "restored": lead("n6", "Back Again"),
        "commented": lead("n7", "Talk Of The Town"),
        "sent_downstream": lead("n8", "Café Zoë", website="https://zoe.example"),
        "removed": lead("n9", "Swept Away"),
        "revisited": lead("n10", "Twice Seen", phone="+377 93 00 00 10"),
        "match_accepted": namesake("n11", "Harbour Lights"),
        "match_rejected": namesake("n12", "Golden Anchor"),
        "match_open": namesake("n13", "Velvet Spoon"),
    }
    town.add("n14", name="Steam Room", amenity="public_bath")
    town.add("n15", name="Created Here")
    town.add("n16", name="Never Wanted")
    town.configure(regions={"old_town": {"countries": ["MC"], "profiles": ["luxeillum"]}})
    town.load("2026-01-01", "old_town", objects=[town.objects["n1"]])
    town.must("region", "retire", "old_town", *by)
    january = town.month("2026-01-01")
    town.must("region", "assign", "node/1", "--to", "town", *by)
    town.must("profile", "decide", "luxeillum", "node/14", "--reject", *by)
    decide(january, "n15")
    decide(january, "n16", "--reject")
    town.must("apply", january.id)
    town.resolve(leads["match_accepted"], "n11")
    town.resolve(leads["match_rejected"], "n12", "reject")
    town.must("resolve", *by, "--detach", leads["detached"])

    noco.person.update(leads["edited"], phone="+377 93 99 99 99")
    noco.person.comment(leads["commented"], "Call them on Monday")
    noco.person.delete(leads["removed"])
    noco.scraper.update(leads["revisited"], phone="+377 93 00 00 10", scraped_at="2026-01-15 08:00:00+00:00")
    noco.sql("insert into saas_leads (domain) values ('zoe.example')")
    (town.folder / "planet.osc").write_text(PLANET_CHANGES)
    town.must("load", "changes", town.folder / "planet.osc", "--planet")
    town.remove("n2", "n4", "n6", "n7", "n8")
    town.retag("n1", phone="+377 93 00 00 02")
    town.retag("n3", phone="+377 93 00 00 04")
    town.load("2026-02-01")
    town.add("n17", name="Created And Undone")
    may = town.month("2026-05-01")
    town.load("2026-03-01")
    for subject in (leads["refreshed"], leads["deleted"], leads["restored"], "n17"):
        decide(may, subject)
    decide(may, leads["delete_rejected"], "--reject")
    town.must("apply", may.id)

    undo = town.must("undo", may.id)["plan_id"]
    undone = town.sql("select id from ledger.action where plan_id = %s and osm_id in (6, 17)", [undo])
    town.must("approve", undo, *by, "--id", *(action["id"] for action in undone))
    assert town.must("apply", undo)["applied"] == 2

    town.add("n18", name="Approved And Waiting")
    town.add("n19", name="Undecided")
    june = town.month("2026-06-01")
    decide(june, "n18")
    return {"leads": leads, "plans": {"january": january.id, "may": may.id, "undo": undo, "june": june.id}}


def tell_sequel(town, story):
    """What 29cbe5a can store and 92c0016 cannot."""
    from osmleads.sampling import samples
    from osmleads.sampling.groups import Group

    by, leads = ("--by", "tester"), story["leads"]

    def sample(kind, category=None, answers=99):
        query = "select pattern from ledger.open_row where pattern like %s"
        pattern = category and town.sql(query, [f"{category}%"])[0]["pattern"]
        with town.workspace.connect() as connection:
            drawn = samples.draw(connection, "Ann", Group(kind, pattern), accept=True, tolerance=0.5)
            while drawn.state != "offered" and drawn.answers < answers:
                drawn = samples.answer(connection, "Ann", drawn.id, drawn.shown_id, accept=True)
            if drawn.state == "offered":
                samples.decide_rest(connection, "Ann", drawn.id)
        return drawn.id

    for number, word in enumerate(WORDS):
        site, phone = f"https://{word.lower()}.mc", f"+377 93 25 12 {number:02}"
        town.add(f"n{100 + number}", name=f"{word} House", website=site, phone=phone)
        town.scraped_lead(f"n{100 + number}", osm_id=str(900 + number), osm_url="")
        town.add(f"n{200 + number}", name=f"Quay {word[::-1].title()}", amenity="restaurant")
        town.add(f"n{300 + number}", name=f"{word[1:].title()}ling Arms", amenity="pub")
    town.add("n20", name="Twice Listed", phone="+377 93 00 00 20")
    town.add("n21", name="Approved In Advance", amenity="bar")
    town.add("n22", name="Approved On The Page")
    town.add("n23", name="Refresh Waiting", phone="+377 93 00 00 23")
    town.add("n24", name="Delete Waiting")
    town.add("r25", name="Nowhere Inn")
    leads |= {
        "winner": town.scraped_lead("n20"),
        "duplicate": town.scraped_lead("n20"),
        "refresh_waiting": town.scraped_lead("n23"),
        "delete_waiting": town.scraped_lead("n24"),
        "unmatched": town.lead(source="gmaps", name="Zanzibar Quokka", city="Monaco", country_code="mc"),
    }
    town.scraped_lead("r25")
    story["plans"]["july"] = town.month("2026-07-01").id
    town.resolve(leads["winner"], "n20")
    reopened = town.candidate_id(leads["match_open"], "n13")
    town.must("resolve", *by, "--reject", reopened)
    town.must("resolve", *by, "--reopen", reopened)
    remaps = sample("remap")
    until = datetime.now(UTC).date() + timedelta(days=365)
    town.must("standing", "add", *by, "--cap", 5, "--until", until, "--create", "bar *")

    town.retag("n23", phone="+377 93 00 00 24")
    town.remove("n24", "r25")
    # As when an extract cuts off its members. Only a person can confirm that such an object is gone.
    town.sql("update raw.osm_object set lat = null, lon = null where osm_type = 'relation'")
    town.load("2026-08-01")
    november = town.month("2026-11-01")
    town.must("region", "confirm-gone", "town", "relation/25", *by)
    waiting = [november.actions_for(name)[0]["id"] for name in ("n23", "n24")]
    town.must("approve", november.id, *by, "--id", *waiting)
    story["plans"]["november"] = november.id
    story["samples"] = {
        "remaps": remaps,
        "decided": sample("create", "restaurant"),
        "unfinished": sample("create", "pub", answers=1),
    }

    # The page's downloads are a sheet's rows, with the page and the download's number after the key.
    town.must("review", november.id, "--out", town.folder / "out")
    with (town.folder / "out" / "actions.csv").open(encoding="utf-8-sig", newline="") as file:
        [row] = [row for row in csv.DictReader(file) if row["osm_id"] == "22"]
    with (town.folder / "download.csv").open("w", encoding="utf-8", newline="") as file:
        row |= {"row_key": row["row_key"] + "-p0123abcd-1", "decision": "yes"}
        csv.writer(file).writerows([row, row.values()])
    town.must("approve", november.id, *by, "--file", town.folder / "download.csv")


def make(release, folder):
    import tomlkit

    from osmleads.sandbox import down, up
    from osmleads_core.sidecar.server import program
    from tests.support.sandbox import Noco
    from tests.support.town import Town

    fixture = HERE / release
    fixture.mkdir(exist_ok=True)
    sandbox = up(folder)
    try:
        noco = Noco(sandbox)
        noco.sql(STAMP_ROW_META)
        settings = tomlkit.loads(sandbox.config.read_text()).unwrap()
        town = Town(folder, sandbox.sidecar_dsn, noco, settings)
        story = tell_story(town)
        if release != "92c0016":
            tell_sequel(town, story)
        town.sql("update migrations._yoyo_log set hostname = 'host', username = 'user'")

        (fixture / "sidecar.dump").unlink(missing_ok=True)
        town.must("sidecar", "backup", fixture / "sidecar.dump")
        (fixture / "sidecar.dump").chmod(0o644)
        # A backup lacks what dbt built, which a sidecar that is upgraded in place still has.
        dump = [program("pg_dump"), "--format=custom", "--schema=ops_*", "--schema=reports", "--schema-only"]
        subprocess.run([*dump, f"--file={fixture / 'built.dump'}", sandbox.sidecar_dsn], check=True)
        noco.sql(COPY_NOCO.replace("{leads}", sandbox.noco_relation))
        dump = [program("pg_dump"), "--format=custom", "--schema=noco", f"--file={fixture / 'noco.dump'}"]
        subprocess.run([*dump, sandbox.noco_admin_dsn], check=True)
    finally:
        down(folder)
    town.configure(
        dbt_project=None,
        sidecar=None,
        noco={"url": "https://nocodb.invalid", "schema": "noco", "table": "leads", "meta_schema": "noco"},
        downstream=[settings["downstream"][0] | {"schema": "noco"}],
    )
    (fixture / "osmleads.toml").write_text(town.config.read_text())
    (fixture / "story.json").write_text(json.dumps(story, indent=2) + "\n")


def unpacked(release, folder):
    """The environment in which Python imports that release."""
    archive = subprocess.check_output(["git", "archive", release], cwd=HERE.parents[1])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    paths = [str(Path(folder, part)) for part in ("", "core", "loader", "writer")]
    return os.environ | {"PYTHONPATH": os.pathsep.join(paths)}


if __name__ == "__main__":
    if len(sys.argv) > 2:
        make(sys.argv[1], Path(sys.argv[2]))
    else:
        with tempfile.TemporaryDirectory() as code, tempfile.TemporaryDirectory() as work:
            subprocess.run(
                [sys.executable, __file__, sys.argv[1], work], env=unpacked(sys.argv[1], code), check=True
            )
