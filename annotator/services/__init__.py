"""What the site does. Pages, the API and commands all write through these functions."""
