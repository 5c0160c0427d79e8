models:
  - name: int_leads_placed
    description: >
      One row for each lead without a position whose address, street or postcode some objects have. Their centre tells
      a chain's branches apart, and never counts as the lead's own position.
    data_tests:
      - grain:
          arguments:
            columns: [noco_record_id]
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: likely_lat
        description: The latitude of those objects' centre.
      - name: likely_lon
        description: The longitude of those objects' centre.
      - name: radius_m
        description: How many metres from the centre the lead may be.
