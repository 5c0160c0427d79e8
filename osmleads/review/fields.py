"""Which of a lead's fields a review shows, and how much of each."""

from osmleads_core.ownership import owned_by

# They change with every write, and say nothing that a person could judge.
RIDING_FIELDS = owned_by("source_tags", "ride_along")
SHOWN_FIELDS = ("category", "subcategory", "address", "city", "postcode", "phone", "email", "website")
COMPARED_FIELDS = ("name", "category", "address", "city", "postcode", "phone", "email", "website")
MAX_VALUE = 500
