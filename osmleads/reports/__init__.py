"""The `reports` schema, which analysts, sales and BI tools read, and its export."""
