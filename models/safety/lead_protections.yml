models:
  - name: lead_protections
    description: >
      One row for each of the region's leads, mapped or not, with what `lead_safety` finds on a lead that bears the
      same marks. Presence, mapping and candidates are left out.
    config: {contract: {enforced: true}}
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        data_type: bigint
        description: "{{ doc('noco_record_id') }}"
      - name: reasons
        data_type: text[]
        description: Short names of the findings, such as `edited`, and then the row's unreadable values.

unit_tests:
  - name: each_finding_of_lead_safety_has_a_short_name
    description: Lead 12 bears the marks of 2, and has a value that cannot be read besides.
    model: lead_protections
    given:
      - input: ref('lead_examples')
        rows:
          - noco_record_id: 1
            example_id: 1
            record: &cafe
              <<:
                - &proven
                  {name: Blue Door, category: cafe, subcategory: "", website: "https://bluedoor.mc", phone: "+377 93 01",
                   email: "", business_status: "", address: "", city: "", area: "", state_region: "", postcode: "",
                   lead_country: "", osm_type: node, osm_id: "7", osm_url: "https://www.openstreetmap.org/node/7",
                   raw_tags_json: '{"name": "Blue Door", "amenity": "cafe", "website": "bluedoor.mc", "phone": "+377 93 01"}'}
                # The other columns, all null.
                - {created_at, updated_at, created_by, updated_by, nc_order, nc_row_meta, job_id, country,
                   country_name, country_code, source_bbox_json, scraped_at, lead_created_at, lead_updated_at,
                   query_name, place_id, cid, data_id, maps_link, all_subcategories, categories_json,
                   complete_address_json, review_count, review_rating, price_range, raw_json, Enriched_Luxeillum,
                   foursquare_id, foursquare_url, Email_Found, Blocked, Enriched_Saas, query_display_name,
                   selector_id, industry_slug, Website_Found_By_Scraper, website_last_checked_at,
                   website_enrichment_status, website_enrichment_reason, Website_Review_Candidates,
                   Website_Review_Summary, Website_Review_Status, Website_Review_Selected_URL, Blocked_SaaS,
                   Offer_URL, Prospect_URL}
              id: 1
              source: OSM
              __nc_deleted: false
              job_status: completed
            relationships: &evidence
              baseline: {values: *proven, evidence: {proofs: {}}}
              snapshot_record: {id: 1}
              changes: []
              comments: 0
              downstream: &downstream {is_configured: true, unreadable: [], hits: []}
          - {noco_record_id: 2, example_id: 2, record: {<<: *cafe, Email_Found: true}, relationships: {<<: *evidence, comments: 1}}
          - noco_record_id: 3
            example_id: 3
            record: {<<: *cafe, source: gmaps, place_id: ChIJ}
            relationships: {<<: *evidence, baseline: null}
          - {noco_record_id: 4, example_id: 4, record: {<<: *cafe, source: "", __nc_deleted: true}, relationships: *evidence}
          - noco_record_id: 5
            example_id: 5
            record: {<<: *cafe, phone: "112"}
            relationships: {<<: *evidence, baseline: {values: {<<: *proven, phone: null}}}
          - noco_record_id: 6
            example_id: 6
            record: *cafe
            relationships: {<<: *evidence, changes: [{role: person, origin: created}]}
          - noco_record_id: 7
            example_id: 7
            record: {<<: *cafe, phone: "112"}
            relationships: {<<: *evidence, changes: [{role: shared, origin: row_meta, fields: [phone]}]}
          - noco_record_id: 8
            example_id: 8
            record: *cafe
            relationships: {<<: *evidence, downstream: {<<: *downstream, hits: [{table: saas_leads}]}}
          - noco_record_id: 9
            example_id: 9
            record: *cafe
            relationships: {<<: *evidence, downstream: {<<: *downstream, is_configured: false}}
          - noco_record_id: 10
            example_id: 10
            record: {<<: *cafe, extra_json: {Notes: Call back}, nc_row_meta: {lock: 1}}
            relationships: *evidence
          - {noco_record_id: 11, example_id: 11, record: *cafe, relationships: {<<: *evidence, comments: null}}
          - {noco_record_id: 12, example_id: 2}
      - input: ref('region_leads')
        format: sql
        rows: |
          select n as noco_record_id, case n when 12 then array['oversized_value'] else '{}' end as problems
          from generate_series(1, 12) as n
    expect:
      rows:
        - {noco_record_id: 1, reasons: []}
        - {noco_record_id: 2, reasons: [commented on, Email_Found is set]}
        - {noco_record_id: 3, reasons: [another source, values of another source, no baseline]}
        - {noco_record_id: 4, reasons: [unknown source, in the trash]}
        - {noco_record_id: 5, reasons: [incomplete baseline]}
        - {noco_record_id: 6, reasons: [edited]}
        - {noco_record_id: 7, reasons: [edited]}
        - {noco_record_id: 8, reasons: [used downstream]}
        - {noco_record_id: 9, reasons: [downstream use unknown]}
        - {noco_record_id: 10, reasons: [a value in an added column, row meta]}
        - {noco_record_id: 11, reasons: [comments or changes could not be read]}
        - {noco_record_id: 12, reasons: [commented on, Email_Found is set, oversized_value]}
