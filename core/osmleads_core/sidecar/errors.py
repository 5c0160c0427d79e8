"""Errors shown to the user as one sentence with the remedy. Each kind has its exit code."""


class OsmleadsError(Exception):
    exit_code = 1


class Failed(OsmleadsError):
    """The work could not be done: a server is down, a file is broken."""


class WrongCall(OsmleadsError):
    """The command line or the settings are wrong."""

    exit_code = 2


class Refused(OsmleadsError):
    """A guard stopped work that could have been done."""

    exit_code = 3
