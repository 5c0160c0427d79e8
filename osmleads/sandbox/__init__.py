"""A real NocoDB, its PostgreSQL and a sidecar in one folder, to try osmleads on."""

from osmleads.sandbox.client import Client
from osmleads.sandbox.lifecycle import down, up
from osmleads.sandbox.state import Sandbox

__all__ = ["Client", "Sandbox", "down", "up"]
