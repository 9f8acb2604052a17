"""The API's plumbing: its error shape, paging, schema and reference page."""
