"""Running osmleads month after month: many regions at once, their state, retention, backups and analysis."""
