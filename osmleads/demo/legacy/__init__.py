"""An imitation of production's lead table, as its scrapers, workflows and owner leave it."""
