"""Status, backups and pruning."""
