"""The errors that a user can mend, re-exported for programs that use osmleads."""

from sidecar.errors import Failed, OsmleadsError, Refused, WrongCall

__all__ = ["Failed", "OsmleadsError", "Refused", "WrongCall"]
