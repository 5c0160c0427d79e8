"""A package, so that its story ends before another test empties the lead table."""
