"""Carries approved actions out through NocoDB's API. It makes no decision about a lead."""
