"""The review of all regions in a browser, whose decisions go straight to the ledger."""
