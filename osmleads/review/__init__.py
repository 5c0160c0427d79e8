"""A plan as files that a person reads and decides in, and those files read back."""
