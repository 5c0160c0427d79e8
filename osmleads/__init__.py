"""osmleads keeps the OpenStreetMap side of a NocoDB lead table true. These names are its whole Python API."""

from osmleads.api import fetch_relationships, is_safe_to_delete_noco_lead

__all__ = ["fetch_relationships", "is_safe_to_delete_noco_lead"]
