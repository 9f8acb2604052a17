"""People, one-time links, tokens and signing in."""
