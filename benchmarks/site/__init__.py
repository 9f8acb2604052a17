"""A real site on loopback and annotators to work on it. The tests under tests/server use them too."""
