"""Inter-annotator agreement: the report, its cache and downloads, and comparisons."""
