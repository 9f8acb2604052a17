"""The editor's server side: applying edits, its state and its review."""
