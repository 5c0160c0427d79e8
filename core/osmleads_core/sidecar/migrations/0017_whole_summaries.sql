-- Every plan's summary gets the keys that pages and commands read. No stored key changes.
-- depends: 0014_unstamped_rows

alter table ledger.plan disable trigger user;

update ledger.plan set summary_json = jsonb_build_object(
    -- Such a plan did not tell findings apart, and did not count its coverage.
    'questions', (select coalesce(sum(value::bigint), 0) from jsonb_each_text(summary_json -> 'open_candidates')),
    'findings', 0,
    'coverage', '{"osm_leads": null, "kept_current": null, "outside_profiles": null, "limits": []}'::jsonb
) || case kind
    -- Its profile was not kept, so the command that plans it again has a blank to fill in.
    when 'cleanup' then '{"cleanup_profile": "PROFILE", "include_uncovered": false}'::jsonb
    else '{}'::jsonb
end || summary_json
where not summary_json ? 'coverage';

alter table ledger.plan enable trigger user;
