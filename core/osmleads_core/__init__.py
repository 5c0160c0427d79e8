"""What the loader and the writer share: the lead table's contract, and the sidecar."""
