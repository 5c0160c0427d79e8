"""What the loader relies on in NocoDB's own tables, against the real server."""

import pytest


@pytest.fixture
def loader(bare_loader, noco):
    sandbox = noco.sandbox
    (bare_loader.folder / "read-dsn").write_text(sandbox.noco_read_dsn)
    bare_loader.configure(f"""
        [noco]
        url = "{sandbox.noco_url}"
        table_id = "{sandbox.noco_table_id}"
        schema = "{sandbox.noco_schema}"
        table = "{sandbox.noco_table}"
        read_dsn_file = "read-dsn"
    """)
    return bare_loader


def test_an_edit_that_our_write_covers_is_known_from_the_audit(noco, loader):
    lead = noco.scraper.create(
        source="OSM", name="Blue Door", phone="", scraped_at="2021-01-01T00:00:00.500Z"
    )
    loader.load()
    noco.person.update(lead, {"Email Found": True})
    noco.person.comment(lead, "Call them on Monday")
    ours = {
        "phone": "+377 93 00 00 00",
        "raw_tags_json": '{"phone": "+377 93 00 00 00"}',
        "scraped_at": "2026-07-04T10:11:12.789Z",
        "lead_updated_at": "2026-07-04T10:11:12",
    }
    action = loader.intend("refresh", lead, {name: loader.records()[lead][name] for name in ours}, ours)
    noco.writer.update(lead, ours)
    noco.wait_for_audit(lead, updates=2)
    with loader.live() as live:
        loader.journal(action, "applied", lead, live.records([lead])[lead])
        evidence = live.evidence([lead])[lead]

    loader.load()

    person = noco.sandbox.person_id
    assert [(c["origin"], c["changed_fields"], c["changed_by"]) for c in loader.changes()] == [
        ("snapshot", ["Email_Found"], None),
        ("audit", ["Email_Found"], person),
    ]
    assert (evidence["comments"], [change["changed_by"] for change in evidence["changes"]]) == (1, [person])
    assert loader.sql("table raw.lead_comment") == [{"noco_record_id": lead, "comment_count": 1}]
    assert {"user_id": person, "email": noco.sandbox.person_email} in loader.sql("table raw.noco_user")


def test_a_deleted_comment_no_longer_counts(noco, loader):
    lead = noco.scraper.create(source="OSM", name="Blue Door")
    noco.person.comment(lead, "Never mind")
    (comment,) = noco.sql("select id from nc_comments")

    noco.person.http.delete(f"/api/v2/meta/comment/{comment['id']}").raise_for_status()

    with loader.live() as live:
        assert live.evidence([lead])[lead]["comments"] == 0
