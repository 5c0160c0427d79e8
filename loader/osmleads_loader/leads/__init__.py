"""The lead table and the evidence around it, read and never written."""
