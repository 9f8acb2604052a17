"""What every feature builds on: errors, who may see what, and the plumbing of pages and the API."""
