"""Matching on labelled places, beside Splink."""
