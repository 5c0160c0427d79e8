# What reads the models from outside dbt. Each model named here has a contract; dbt-bouncer.yml sees to that.
exposures:
  - name: recording_of_a_plan
    label: The recording of a plan
    type: application
    description: >
      Once the build's tests have passed, `osmleads plan` sums these models up and copies presence, mappings,
      baselines, candidates and actions to the ledger in one transaction. It then drops the region's schema.
    owner: {name: Whoever plans the month}
    depends_on:
      - ref('actions')
      - ref('candidates')
      - ref('held_actions')
      - ref('lead_assessments')
      - ref('lead_baselines')
      - ref('renewed_baselines')
      - ref('region_leads')
      - ref('region_objects')
      - ref('lead_duplicates')
      - ref('lead_mappings')
      - ref('lead_protections')
      - ref('lead_standings')
      - ref('mappings_in_doubt')
      - ref('profile_eligibility')
      - ref('questions')
      - ref('source_presence')

  - name: review
    label: The review page and sheets
    type: dashboard
    description: >
      `osmleads review` shows a plan's actions, what was held back and the questions for a person, as a page and as
      spreadsheets. It reads the ledger's copy of a recorded plan, and the models' tables for a report.
    owner: {name: Whoever reviews plans}
    depends_on:
      - ref('actions')
      - ref('candidates')
      - ref('held_actions')
      - ref('lead_mappings')
      - ref('lead_protections')
      - ref('questions')

  - name: writer
    label: The writer
    type: application
    description: >
      `osmleads apply` sends the approved actions, as the ledger recorded them, to NocoDB's API. Before each write it
      asks the safety functions again about the live row.
    owner: {name: Whoever applies plans}
    depends_on:
      - ref('actions')

  - name: explanation
    label: The explanation of a lead or object
    type: application
    description: >
      `osmleads explain` tells the history of one lead or object from the ledger, and finds leads and objects in
      an index of their names, addresses and contacts.
    owner: {name: Whoever reviews plans}
    depends_on:
      - ref('normalized_leads')
      - ref('payload_keys')
      - ref('region_objects')

  - name: doctor
    label: The proof of the downstream settings
    type: application
    description: "`osmleads doctor` counts the rows of each downstream table that match a lead."
    owner: {name: Whoever sets osmleads up}
    depends_on:
      - ref('downstream_uses')
      - ref('normalized_leads')

  - name: demo_summary
    label: The demo's summary
    type: application
    description: "`osmleads demo` shows which values were kept and which leads were not deleted, with the reasons."
    owner: {name: Whoever tries osmleads}
    depends_on:
      - ref('lead_assessments')

  - name: reports
    label: BI tools, NocoDB and the export
    type: dashboard
    description: >
      Sales and analysts read the `reports` schema, and `osmleads export` writes `lead_status` to a file. A released
      column keeps its name, type and place.
    owner: {name: Whoever owns the leads}
    depends_on:
      - ref('duplicate_leads')
      - ref('lead_status')
      - ref('leads_gone_but_kept')
      - ref('region_months')
      - ref('withheld_values')
