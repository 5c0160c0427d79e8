"""Holds what osmleads did against what the generator knows."""

from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.scale.installation import REGION, Site
from osmleads.dbt.runner import SHARED_SCHEMA
from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.sidecar.errors import Failed

_ANSWERS = {
    "answer (noco_record_id bigint, n bigint, kind text)": "select id, n, kind from answer where n <= {home}",
    "business (n bigint, osm_type text, osm_id bigint, is_mapped boolean, new_phone text)": """
        select n, osm_type_of(n), osm_id_of(n), is_mapped(n, {month}),
            case when {month} >= changes_in(n) then '+' || dial || ' ' || phone end
        from generate_series(1::bigint, ({objects} * (1 + 0.003 * ({month} - 1)))::bigint) as n
        cross join business(n, {month})
    """,
}
_PLAN = "(select * from ledger.action where plan_id = (select max(id) from ledger.plan))"

# Each finds the rows that are wrong.
_PLAN_FAULTS = {
    # Rank 3 cannot tell a chain's only mapped branch from the others on its hotline. `ranks` counts those.
    "a lead is mapped to another business": """
        select from ledger.noco_lead_mapping
        left join answer using (noco_record_id) left join business using (osm_type, osm_id)
        where active and answer.n is distinct from business.n
            and not (adoption_rule = 'rank_3' and evidence_json #>> '{lead,phone}' like '0800 %')
    """,
    "a scraped lead is neither mapped nor in a collision": """
        select noco_record_id from answer where kind = 'scraped'
        except select noco_record_id from ledger.noco_lead_mapping where active
        except select noco_record_id from ledger.adoption_candidate where kind = 'collision'
        except select noco_record_id from ledger.duplicate_in_force
    """,
    "a business that was scraped is created again": f"""
        select from {_PLAN} as action join business using (osm_type, osm_id) join answer using (n)
        where action.kind = 'create' and answer.kind = 'scraped'
    """,
    "a refresh writes a wrong phone, or one that a workflow claims": f"""
        select from {_PLAN} as action
        join business using (osm_type, osm_id) join raw.lead on lead.id = action.noco_record_id
        where values_after ? 'phone'
            and (values_after ->> 'phone' is distinct from new_phone or "Email_Found" and phone <> '')
    """,
    "an untouched lead's new phone is not refreshed": f"""
        select noco_record_id from ledger.noco_lead_mapping as mapping
        join business on (business.osm_type, business.osm_id) = (mapping.osm_type, mapping.osm_id)
        join raw.lead on lead.id = mapping.noco_record_id
        where active and is_mapped and new_phone is not null and source = 'OSM' and raw_tags_json is json
            and not "Email_Found" and not "Blocked" and website_enrichment_status is null
            and raw_tags_json not like '%"brand"%'
            and not exists (select from answer where answer.n = business.n and noco_record_id <> lead.id)
        except select noco_record_id from {_PLAN} as action where values_after ? 'phone'
        except select noco_record_id from ledger.adoption_candidate where holds_lead
    """,
    "a lead is deleted whose business is on the map": f"""
        select from {_PLAN} as action join business using (osm_type, osm_id)
        where kind = 'delete' and is_mapped
    """,
    "an object's presence is wrong": f"""
        select from business
        full join (select * from ledger.osm_source_presence where region_id = '{REGION}') as presence
            using (osm_type, osm_id)
        where coalesce(is_mapped, true) <> coalesce(source_presence_state = 'present', false)
    """,
}


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise Failed(f"Wrong answer: {what} is {found}, not {wanted}.")


@contextmanager
def with_answers(site: Site, month: int) -> Iterator[Connection]:
    """The sidecar, with the temporary tables `answer` and `business`."""
    world = site.world
    with site.connect() as sidecar, world.connect() as source:
        for table, query in _ANSWERS.items():
            name, rows = table.split()[0], query.format(home=world.home, objects=world.objects, month=month)
            sidecar.execute(f"create temporary table {table}")
            with (
                source.cursor().copy(f"copy ({rows}) to stdout") as reading,
                sidecar.cursor().copy(f"copy {name} from stdin") as writing,
            ):
                for data in reading:
                    writing.write(data)
            sidecar.execute(f"analyze {name}")
        yield sidecar


def check_snapshot(site: Site) -> None:
    """The snapshot has the table's values, and every lead is normalised."""
    totals = """
        select count(*) as leads, count(*) filter (where country_code = 'de') as at_home,
            count(*) filter (where source = 'OSM') as with_ids,
            sum(hashtext(concat(id, name, phone, email, website, address))) as checksum
        from {}
    """
    with site.connect() as sidecar, site.world.connect() as source:
        (wanted,) = source.execute(totals.format(site.table.relation))
        expect("the snapshot", sidecar.execute(totals.format("raw.lead")).fetchone(), wanted)
        normalized = sidecar.execute(f"""
            select count(name_key) as leads, count(*) filter (where country = 'DE') as at_home,
                count(osm_id) as with_ids
            from {SHARED_SCHEMA}.normalized_leads
        """).fetchone()
    del wanted["checksum"]
    expect("what is normalised", normalized, wanted)


def check_objects(site: Site, month: int) -> None:
    with with_answers(site, month) as sidecar:
        wrong = scalar(
            sidecar,
            """
            select count(*) from (select * from business where is_mapped) as business
            full join (select * from raw.osm_object where last_seen_at is null) as kept
                using (osm_type, osm_id)
            where n is null or lat is null
                or tags ->> 'phone' is distinct from coalesce(new_phone, tags ->> 'phone')
            """,
        )
    expect("the number of objects that are lost, invented or wrong", wrong, 0)


def check_plan(site: Site, month: int) -> None:
    with with_answers(site, month) as sidecar:
        faults = {
            fault: count
            for fault, rows in _PLAN_FAULTS.items()
            if (count := scalar(sidecar, f"select count(*) from ({rows}) as wrong"))
        }
    expect(f"what is wrong in month {month}", faults, {})


def decisions(site: Site) -> dict[str, int]:
    """Checksums of what is mapped, created and deleted. Releases differ in how they clean and fill values."""
    with site.connect() as sidecar:
        (row,) = sidecar.execute(f"""
            select
                (select sum(hashtext(concat(noco_record_id, osm_type, osm_id, adoption_rule)))
                    from ledger.noco_lead_mapping where active) as mappings,
                (select sum(hashtext(concat(kind, noco_record_id, osm_type, osm_id)))
                    from {_PLAN} as action where kind <> 'refresh') as actions
        """)
    return row
