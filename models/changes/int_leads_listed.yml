models:
  - name: int_leads_listed
    description: >
      One row for each lead that may concern the region: it names or is mapped to one of its objects, or lies in one
      of its countries. A lead without a country, or from just over the border, counts if it shares a name, site,
      phone or address with an object. One without a country also counts if it has an id or a problem.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: loaded_in
        description: The number of the load that last changed the lead.
      - name: has_own_id
        description: >
          The lead names an object by a URL, or by the id columns of an `OSM` row. Other scrapers may keep ids of
          their own in those columns.
      - name: mapping_id
        description: The lead's active mapping, in any region. Null if it has none.
      - name: is_own_id_here
        description: The object that the lead names has been seen in this region.
      - name: belongs_elsewhere
        description: The lead's object has been seen in other regions only, so this region leaves the lead alone.
