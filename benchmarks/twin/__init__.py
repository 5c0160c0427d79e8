"""How much of an imitation of production's table osmleads keeps true. docs/coverage.md gives the method."""
