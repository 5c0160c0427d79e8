-- The snapshot of the lead table and of the evidence around it.
-- depends: 0004_raw_osm

create table raw.lead_snapshot (
    id bigserial primary key,
    noco_table_id text not null,
    taken_at timestamptz not null default now(),
    method text not null,
    schema_fingerprint text not null,
    row_count bigint not null,
    changed_rows bigint not null,
    max_record_id bigint not null,
    -- The last row of the write journal when it was taken.
    journal_mark bigint not null,
    comments_readable boolean not null,
    audit_readable boolean not null,
    detail_json jsonb not null default '{}'::jsonb
);

create table raw.lead (
    id bigint primary key,
    -- These two come first, because every load scans them and a late column is slow to reach.
    row_version bigint,
    -- The snapshot in which the row last changed.
    loaded_in bigint not null,
    created_at timestamp, updated_at timestamp, created_by text, updated_by text,
    nc_order numeric, nc_row_meta jsonb,
    job_id text, country text, country_name text, country_code text, job_status text,
    osm_type text, osm_id text, osm_url text,
    name text, category text, subcategory text, website text, phone text, email text, address text,
    raw_tags_json text, source_bbox_json text,
    scraped_at timestamp, lead_created_at timestamp, lead_updated_at timestamp,
    query_name text, source text, place_id text, cid text, data_id text, maps_link text,
    all_subcategories text, categories_json text, complete_address_json text,
    review_count bigint, review_rating numeric, business_status text, price_range text, raw_json text,
    city text, area text, state_region text, postcode text, lead_country text,
    "Enriched_Luxeillum" boolean, foursquare_id text, __nc_deleted boolean, foursquare_url text,
    "Email_Found" boolean, "Blocked" boolean, "Enriched_Saas" boolean,
    query_display_name text, selector_id text, industry_slug text,
    "Website_Found_By_Scraper" boolean, website_last_checked_at timestamp,
    website_enrichment_status text, website_enrichment_reason text,
    "Website_Review_Candidates" text, "Website_Review_Summary" text, "Website_Review_Status" text,
    "Website_Review_Selected_URL" text, "Blocked_SaaS" boolean, "Offer_URL" text, "Prospect_URL" text,
    -- The values that this row has in acknowledged added columns; null where it has none.
    extra_json jsonb
);
create index on raw.lead (loaded_in);

-- A lead as every function, action and journal row holds it: all columns by name, and `extra_json`.
create function raw.lead_record(lead raw.lead) returns jsonb
language sql stable parallel safe
return to_jsonb(lead) - array['row_version', 'loaded_in'];

create table raw.lead_comment (
    noco_record_id bigint primary key,
    comment_count integer not null
);

create table raw.noco_user (
    user_id text primary key,
    email text
);

create table raw.downstream_table (
    name text primary key,
    is_readable boolean not null,
    failure_reason text
);

-- Distinct rows, as text. `campaign` is the imported mark.
create table raw.downstream_row (
    table_name text not null,
    source_id text,
    domain text,
    email text,
    website text,
    campaign text
);

-- The embedded server has this role. On an external server the operator may create it, or grant the same to another.
do $$
begin
    if exists (select from pg_roles where rolname = 'osmleads_analyst') then
        grant usage on schema raw, ledger to osmleads_analyst;
        grant select on all tables in schema raw, ledger to osmleads_analyst;
        alter default privileges in schema raw, ledger grant select on tables to osmleads_analyst;
    end if;
end
$$;
