update ledger.stored_baseline set superseded_at = now()
where id in (select previous_baseline_id from {{ schema }}.lead_baselines)
