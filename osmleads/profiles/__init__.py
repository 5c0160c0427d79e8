"""Which businesses become leads."""
