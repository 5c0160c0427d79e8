"""A person's decisions about regions and their objects."""
