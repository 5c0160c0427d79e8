models:
  - name: int_creates_drafted
    description: One row for each wanted business without a lead, with the 32 fields and what holds it.
  - name: int_refreshes_drafted
    description: One row for each lead that is offered a change, with the fields that the source still owns.
  - name: int_deletes_drafted
    description: One row for each lead whose object is absent or, in a clean-up, out of scope.
