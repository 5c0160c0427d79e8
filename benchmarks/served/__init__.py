"""Times `serve` on a generated ledger of many regions."""
