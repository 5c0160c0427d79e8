sources:
  - name: raw
    description: What the loader saw.
    tables:
      - name: setting
        description: The settings that decisions depend on. One row.
      - name: region_setting
        description: Each configured region's countries and profiles.
      - name: area_edge
        description: The sides of each region's `area`, as its last plan read it.
      - name: osm_watch
        description: Ids that loads look for whatever their tags.
      - name: osm_span
        description: One row for each stretch of snapshots in which an object kept its tags and position.
      - name: osm_object
        description: The spans with their tags.
      - name: osm_surroundings
        description: What an extract holds around an object, such as its boundaries and its building.
      - name: osm_position
        description: The countries in which the extracts' own boundaries put each position.
      - name: osm_late_sighting
        description: Absent objects seen later in a partial or out-of-order file.
      - name: lead_snapshot
        description: One row for each `load noco`.
      - name: lead
        description: The lead table as of the newest snapshot.
      - name: lead_comment
        description: How many comments each commented lead has.
      - name: noco_user
        description: NocoDB's users.
      - name: noco_column
        description: The lead table's columns by the ids that row meta uses.
      - name: downstream_table
        description: Whether each downstream table could be read.
      - name: downstream_row
        description: The downstream tables' keys and campaign marks.
  - name: ledger
    description: All that must last. Only migrations shape it.
    tables:
      - name: source_snapshot
        description: Every attempt to load an extract.
      - name: snapshot_boundary
        description: The rings of each snapshot's boundary.
      - name: osm_tags
        description: Each set of tags once, by its hash.
      - name: osm_source_object
        description: The newest recorded payload of each object.
      - name: osm_source_presence
        description: Presence as the last plan of each region recorded it.
      - name: osm_profile_eligibility
        description: Eligibility as the last plan of each region recorded it.
      - name: osm_deletion
        description: Deletions seen in planet change files.
      - name: region_decision
        description: Retirements and reinstatements of regions.
      - name: canonical_region
        description: Objects that a person assigned to one region.
      - name: absence_confirmation
        description: A person's word that an object is gone, and its withdrawal.
      - name: profile_version
        description: Profile versions with their rules and approval.
      - name: eligibility_decision
        description: A person's decisions on single objects.
      - name: noco_lead_mapping
        description: Which lead belongs to which object, now and in the past.
      - name: mapping_in_force
        description: Each lead's active mapping, or its last one if another business has its place.
      - name: duplicate_link
        description: Which row is the business of another lead, now and in the past.
      - name: duplicate_in_force
        description: The links that hold today, one for each duplicate.
      - name: reopened_candidate
        description: Answers to candidates that a person took back.
      - name: adoption_candidate
        description: Questions put to a person, with their answers.
      - name: listed_candidate
        description: The candidates that each region's last plan proposed, without the unmatched leads.
      - name: noco_source_baseline
        description: The values that the source is proven to own.
      - name: lead_change
        description: Changes to leads that our journal does not explain.
      - name: osm_lead_tombstone
        description: Leads that osmleads deleted.
      - name: lead_standing
        description: What the last plan of its region found about each lead.
      - name: withheld_value
        description: What OSM says of fields that are not the source's, as of each region's last plan.
      - name: plan
        description: Frozen plans.
      - name: action
        description: The actions of all plans.
      - name: action_decision
        description: Approvals and rejections of actions.
      - name: rejection
        description: One row for each fingerprint whose newest decision is a rejection, with the action that was rejected.
      - name: suspicion
        description: One row for each action that a plan found suspicious.
      - name: unattended_write
        description: One row for each action that was written on a standing approval alone.
      - name: action_state
        description: Each action with its standing decision and its last journal event.
      - name: write_journal
        description: Intents and outcomes of writes.
