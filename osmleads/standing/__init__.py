"""Approvals that a person gives in advance, for named patterns of creates and refreshes."""
