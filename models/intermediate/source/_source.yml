models:
  - name: int_profile_rules_parsed
    description: One row a profile rule and value that it lists, with its `requires` cell as JSON.

  - name: int_objects_seen
    description: >
      One row an object that this region has ever seen, with its newest payload across regions and the last
      payload in which it was a business: named, not closed, and with a business key or taken by a profile.
    columns:
      - name: is_live
        description: The region's newest complete snapshot holds it, and no planet change has deleted it since.
      - name: business_until
        description: When it was last seen as a business. Null while it is a live one, and if it never was one.

  - name: int_regions_asked
    description: >
      One row an object that is not live here and a region that has seen it, whose polygon contains its last
      position, or to which a person assigned it.
    columns:
      - name: is_asked
        description: The region must confirm the absence. It is not retired, and no other one is canonical.
      - name: snapshots_elsewhere
        description: The region's snapshots whose boundary left out a position that today's contains.

  - name: int_objects_vanished_together
    description: >
      One row an object and an asked region in which at least five other objects within 250 m, and over half
      of all there, vanished with it and are still absent. That looks like a cut extract, not like closures.

  - name: int_absences
    description: One row an object that is not live here, with its count and all that holds it from being stale.
    columns:
      - name: is_absent
        description: A snapshot looked for it in vain, or a planet change deleted it.
      - name: is_stale
        description: Every condition of `stale_confirmed` holds, but for open remaps, which are not known yet.

  - name: int_objects_wanted
    description: One row a live object that is `active` in a profile, with the taxonomy of the region's first such.
