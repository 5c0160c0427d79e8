"""Random histories of two people's decisions in two overlapping regions, against a real NocoDB."""
