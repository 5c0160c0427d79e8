"""Runs the month when it is due, and between months applies what people approve."""
