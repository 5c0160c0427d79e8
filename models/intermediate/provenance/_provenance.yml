models:
  - name: int_leads_in_question
    description: One row a mapped lead that may be refreshed or deleted, or that someone has changed.
  - name: int_baselines_new
    description: One row for each mapped lead that has no baseline yet, with the fields that are proven.
  - name: int_baselines_current
    description: One row for each mapped lead, with its recorded or its new baseline.
  - name: int_changes_offered
    description: One row for each OSM lead whose live object has something new, whoever owns the field.
  - name: int_baselines_renewed
    description: One row for each lead in which a named scraper wrote what OSM says, with the baseline that follows.
