"""The review: questions about what a proposer doubts in a draft, and what follows from each answer."""
