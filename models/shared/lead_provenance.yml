models:
  - name: lead_provenance
    description: >
      One row for each mapped lead and each field that the source may write, with its class and the evidence,
      as the ledger stands. Filter it by lead: a row is worked out when it is asked for.
