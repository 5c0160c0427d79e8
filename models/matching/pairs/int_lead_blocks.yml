models:
  - name: int_lead_blocks
    description: >
      One row for each lead and each of its smallest blocks from `int_object_blocks`, a few dozen objects in all. No
      other pair is compared, so the work grows with the rows and not with their square.
    data_tests:
      - grain:
          arguments:
            columns: [noco_record_id, block_number]
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: block_number
        description: The block's place among the lead's, smallest first. Blocks of one size come in any order.
      - name: members
        description: The `object_number` of each object in the block.
