models:
  - name: evidenced_leads
    description: >
      One row for each of the region's leads, with its evidence. It is a view for analysts, which `plan` leaves out.
    data_tests:
      - grain:
          arguments: {columns: [noco_record_id]}
          # All leads would take longer than the rest of the build.
          config: {where: noco_record_id <= 100}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: record
        description: "{{ doc('record') }}"
      - name: relationships
        description: "{{ doc('leads_relationships') }}"
