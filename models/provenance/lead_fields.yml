models:
  - name: lead_fields
    description: >
      One row for each of the region's leads and each field that the source may write, with its owner. It is a view, so
      filter it by lead.
    data_tests:
      - grain:
          arguments: {columns: [noco_record_id, field]}
          # All leads would take longer than the rest of the build.
          config: {where: noco_record_id <= 100}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: field
        description: The column of the lead table.
      - name: provenance_class
        description: "{{ doc('leads_provenance_class') }}"
      - name: evidence
        description: Why the field has that class, in words.
      - name: held_value
        description: What the lead holds.
      - name: baseline_value
        description: What the source is proven to have written. Null if nothing is proven.
      - name: reason
        description: "{{ doc('leads_reason') }}"

unit_tests:
  - name: a_field_belongs_to_its_strongest_claim_or_else_to_the_source
    model: lead_fields
    overrides: {macros: {refreshed_fields: [name, phone, email]}}
    given:
      - input: ref('lead_evidence')
        rows: [{noco_record_id: 1, departed_values: {email: a@b.example}}, {noco_record_id: 2}]
      - input: ref('lead_baselines')
        rows: [{noco_record_id: 1, evidence: {proofs: {phone: refresh}}}]
      - input: ref('field_claims')
        rows:
          - {noco_record_id: 2, field: null, provenance_class: unknown, reason: no_baseline}
          - {noco_record_id: 2, field: phone, provenance_class: enrichment_owned, reason: marker_claims}
          - {noco_record_id: 2, field: phone, provenance_class: manual_owned, reason: person_wrote}
      - {input: ref('stg_leads'), rows: []}
    expect:
      rows:
        - {noco_record_id: 1, field: name, provenance_class: unchanged_source_owned, reason: unchanged}
        - {noco_record_id: 1, field: phone, provenance_class: proven_source_refresh, reason: refreshed}
        - {noco_record_id: 1, field: email, provenance_class: proven_source_refresh, reason: scraped_since}
        - {noco_record_id: 2, field: name, provenance_class: unknown, reason: no_baseline}
        - {noco_record_id: 2, field: phone, provenance_class: manual_owned, reason: person_wrote}
        - {noco_record_id: 2, field: email, provenance_class: unknown, reason: no_baseline}
