"""Which of a lead's fields a review shows, and how much of each."""

# They change with every write, and say nothing that a person could judge.
RIDING_FIELDS = ("raw_tags_json", "source_bbox_json", "job_status", "scraped_at", "lead_updated_at")
SHOWN_FIELDS = ("category", "subcategory", "address", "city", "postcode", "phone", "email", "website")
COMPARED_FIELDS = ("name", "category", "address", "city", "postcode", "phone", "email", "website")
MAX_VALUE = 500
