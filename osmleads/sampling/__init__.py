"""Groups of like rows, and deciding one on a random sample."""
