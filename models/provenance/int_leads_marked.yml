models:
  - name: int_leads_marked
    description: One row for each of the region's leads, with the marks that safety and provenance weigh.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: pattern
        description: A hash of the marks, without the values and times that are a lead's own.
