"""OpenStreetMap evidence in: downloads, extracts and change files."""
