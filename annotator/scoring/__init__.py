"""Scores against gold, for annotators, proposers and practice; and what the control share shows."""
